"""The audit names the structured cases that an exercise lacks."""

import numpy as np
import pytest

from lib267.course.cases import (
    balanced,
    extremes,
    hilltop,
    negatives,
    non_negative,
    numbers,
    positive,
    several,
)
from lib267.exercises import Code, Secret
from lib267.exercises.impostors.gaps import gaps

from support import each_chapter


def gaps_of(reference, *cases, **options):
    return gaps(Code("example", reference, lambda rng: iter(cases), **options))


@each_chapter
def test_the_course_has_no_gaps(chapter):
    coding = [exercise for exercise in chapter.exercises.values() if isinstance(exercise, Code)]
    assert {exercise.name: absent for exercise in coding if (absent := gaps(exercise))} == {}


@pytest.mark.parametrize("kind", [np.array, list])
def test_plain_cases_lack_every_structure(kind):
    assert gaps_of(lambda x, c: np.mean(x) + c, (kind([1.0, 2.0, 6.0]), 3.0, Secret(0.0))) == [
        "zero in x",
        "negative in x",
        "zero mean in x",
        "negative mean in x",
        "all zeros in x",
        "ties in x",
        "zero in c",
        "negative in c",
        "fewest rows in x",
    ]


def test_four_cases_close_them_on_any_draw():
    for seed in range(50):
        x = balanced(np.random.default_rng(seed), 6)
        below = negatives(np.random.default_rng(seed), 1), 1.0
        assert gaps_of(lambda x, c: x.mean() + c, (x, 0.0), (x, -2.0), (0 * x, 1.0), below) == []


def test_what_the_reference_cannot_answer_does_not_apply():
    cases = (np.array([1.0, 2.0, 6.0]),), (np.array([2.0]),)
    assert gaps_of(lambda x: np.log(x).sum(), *cases) == ["ties in x"]
    assert gaps_of(lambda n: 1 / n, (3,)) == []


def test_an_author_can_rule_a_structure_out_with_a_reason():
    case = np.array([1.0, 2.0, 2.0]), 3.0
    reference = lambda x, c: x.sum() * c  # noqa: E731
    reasons = positive("x") | non_negative("c") | several("x", "it is a sum")
    assert gaps_of(reference, case, inapplicable=reasons) == ["zero in c"]
    assert "zero in c" in gaps_of(reference, case, inapplicable={"zero in c": ""})


def test_a_lucky_draw_does_not_count_and_a_private_case_does():
    def cases(rng):
        yield (int(rng.integers(2)),)

    assert gaps(Code("example", lambda n: n + 1, cases)) == ["zero in n"]
    assert gaps(Code("example", lambda n: n + 1, cases, private_cases=lambda _: [(0,)])) == []


def descend(grad, w, steps):
    for _ in range(steps):
        w = w - grad(w) / 2
    return w


def test_convergence_counts_only_if_stopping_early_would_fail():
    gap, rng = "early convergence in steps", np.random.default_rng(0)
    assert gap in gaps_of(descend, (lambda w: w - 1, numbers(rng, 3), 200))
    assert gap not in gaps_of(descend, (lambda w: -2 * w, hilltop(rng, 3), 45))


def test_extremes_are_wanted_apart_and_together_where_there_is_an_exponential():
    def large(reference, *cases):
        return [gap for gap in gaps_of(reference, *cases) if gap.startswith("large")]

    def softplus(w, X):
        return np.logaddexp(0, X @ w)

    up, down, both = ((np.ones(1), u[:, None]) for u in extremes(np.random.default_rng(0), 4))
    assert large(softplus, both) == ["large positive", "large negative"]
    assert large(softplus, up, down) == ["large of both signs"]
    assert large(softplus, up, down, both) == []
    assert large(lambda w, X: X @ w, both) == []


def test_a_number_beside_an_array_of_zeros_closes_no_gap():
    x = balanced(np.random.default_rng(0), 6)
    cases = (x, -2.0), (np.array([-1.0]), 1.0), (np.zeros(3), 0.0)
    assert gaps_of(lambda x, c: x.mean() + c, *cases) == ["zero in c"]


def test_a_structure_that_is_ruled_out_must_not_come_by_luck():
    def cases(rng):
        yield (rng.normal(size=4).round(1),)

    promise = {"ties in x": "a PMF lists each value once"}
    found = gaps(Code("example", lambda x: x.sum(), cases, inapplicable=promise))
    assert "ties in x is ruled out but drawn" in found


def sizes_of(reference, *cases):
    return [gap for gap in gaps_of(reference, *cases) if gap.startswith(("fewest", "one"))]


def test_arrays_that_share_a_length_are_cut_together():
    x, y = numbers(np.random.default_rng(0), 2, 5)
    assert sizes_of(lambda x, y: x @ y, (x, y)) == ["fewest rows in x"]
    assert sizes_of(lambda x, y: x @ y, (x, y), (x[:2], y[:2])) == ["fewest rows in x"]
    assert sizes_of(lambda x, y: x @ y, (x, y), (x[:1], y[:1])) == []


def test_the_fewest_rows_are_two_if_the_reference_warns_on_one():
    def reference(x):
        return np.nan_to_num(x.var(ddof=1))

    x = np.array([1.0, 2.0, 6.0])
    assert sizes_of(reference, (x,)) == ["fewest rows in x"]
    assert sizes_of(reference, (x,), (x[:2],)) == []


def test_a_result_for_each_point_needs_no_case_of_one_point():
    assert sizes_of(lambda x: 2 * x, (np.array([1.0, 2.0, 6.0]),)) == []


def test_a_column_of_ones_is_no_feature_and_a_square_matrix_is_no_table():
    def predict(w, X):
        return X @ w

    rng = np.random.default_rng(0)
    plain, with_ones = ([(numbers(rng, d), numbers(rng, 5, d)) for d in (3, 2, 1)] for _ in "ab")
    for _, X in with_ones:
        X[:, 0] = 1
    assert sizes_of(predict, *plain[:2]) == sizes_of(predict, with_ones[0]) == ["one feature in X"]
    assert sizes_of(predict, *plain) == sizes_of(predict, *with_ones[:2]) == []
    assert sizes_of(lambda H: np.trace(H), (numbers(rng, 3, 3),)) == []
