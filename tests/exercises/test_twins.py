"""A function must not change its mind for integers, or for tiny numbers."""

import json
from types import FunctionType

import numpy as np
import pytest

from lib267.exercises import Code
from lib267.exercises.assess import assess
from lib267.exercises.twins import ALONE, BESIDE, FLOORED, TRUNCATED, TYPED_WHOLE
from lib267.runtime.observing import observe


def shares(x):
    return x / np.abs(x).sum()


def stored_in_its_like(x):
    result = np.empty_like(x)
    result[:] = x / np.abs(x).sum()
    return result


def padded(x):
    return x / (np.abs(x).sum() + 1e-8)


def padded_by_default(x, small=1e-8):
    return x / (np.abs(x).sum() + small)


def padded_by_keyword(x, *, small=1e-8):
    return x / (np.abs(x).sum() + small)


def floored(x):
    return x / max(np.abs(x).sum(), 0.005)


def through_a_cut_off(x):
    print(round(x.mean(), 2), 1e-8)
    inverse = np.linalg.pinv(np.diag([1, np.abs(x).sum()]) ** 3)
    return x * inverse.diagonal().prod() ** (1 / 3)


def in_place(x):
    x = x.copy()
    x /= np.abs(x).sum()
    return x


def hangs_on_integers(x):
    while x.dtype.kind == "i":
        pass
    return x / np.abs(x).sum()


def verdict(reference, answer, handed_out=False):
    exercise = Code("shares", reference, lambda rng: rng.uniform(2, 9, (4, 1, 5)))
    if handed_out:
        saved = json.loads(json.dumps(exercise.saved(exercise.draw(public=True))))
        exercise = Code.load("shares", saved | {"points": 3, "hints": []})
    key = exercise.draw()
    return assess(exercise, key, observe(answer, key.task))


@pytest.mark.parametrize("handed_out", [False, True])
@pytest.mark.parametrize(("answer", "cause"), [(stored_in_its_like, TRUNCATED), (padded, FLOORED)])
def test_a_silent_difference_fails(answer, cause, handed_out):
    result = verdict(shares, answer, handed_out)
    assert (result.status, result.message) == ("failed", cause)


@pytest.mark.parametrize("answer", [padded_by_default, padded_by_keyword, floored])
def test_a_floor_fails_however_it_is_written(answer):
    assert verdict(shares, answer).message == FLOORED


def test_bad_conditioning_passes_whatever_else_the_code_says():
    assert not through_a_cut_off(np.full(5, 1e-7)).any()
    assert verdict(shares, through_a_cut_off).status == "passed"


@pytest.mark.parametrize("answer", [in_place, hangs_on_integers])
def test_giving_no_result_for_integers_is_allowed(answer):
    assert verdict(shares, answer).status == "passed"


@pytest.mark.parametrize("reference", [stored_in_its_like, padded])
def test_no_more_is_asked_than_the_reference_does(reference):
    answer = FunctionType(reference.__code__.replace(co_qualname="answer"), globals())
    assert verdict(reference, answer).status == "passed"


def test_a_truncated_mean_fails_though_the_first_case_has_a_whole_one():
    def reference(x):
        return x.mean() + 0.25

    exercise = Code("centre", reference, lambda _: [(np.array([2.0, k]),) for k in (4, 5)])
    key = exercise.draw()
    seen = observe(lambda x: x.mean().astype(x.dtype) + 0.25, key.task)
    assert assess(exercise, key, seen).message == TRUNCATED


def test_integer_inputs_are_tried_beside_fractional_weights():
    def scores(w, X):
        return X @ w

    exercise = Code("scores", scores, lambda rng: [(rng.normal(0, 3, 2), rng.normal(0, 3, (5, 2)))])
    key = exercise.draw()
    seen = observe(lambda w, X: (X @ w).astype(X.dtype), key.task)
    assert assess(exercise, key, seen).message == TRUNCATED


def test_a_number_beside_integer_inputs_is_given_a_fraction():
    def shifted(x, c):
        return x / 3 + c

    exercise = Code("shifted", shifted, lambda rng: [(rng.normal(0, 3, 5), 2.0)])
    key = exercise.draw()
    seen = observe(lambda x, c: x / 3 + np.full_like(x, c), key.task)
    assert assess(exercise, key, seen).message == TRUNCATED


def test_a_single_number_may_come_as_an_integer():
    def halvings(start, steps):
        return start / 2.0 ** np.arange(steps)

    def stored_like_the_start(start, steps):
        path = np.full(steps, start)
        path[1:] = start / 2.0 ** np.arange(1, steps)
        return path

    def refuses(start, steps):
        return float.fromhex(start.hex()) / 2.0 ** np.arange(steps)

    exercise = Code("halvings", halvings, lambda rng: ((x, 4) for x in rng.uniform(2, 7, 4)))
    key = exercise.draw()
    assert assess(exercise, key, observe(stored_like_the_start, key.task)).message == TYPED_WHOLE
    assert assess(exercise, key, observe(refuses, key.task)).status == "passed"


@pytest.mark.parametrize("handed_out", [False, True])
def test_a_result_for_each_point_is_needed_for_one_point_too(handed_out):
    def third(x):
        return x / 3

    assert verdict(third, lambda x: x / 3 if len(x) > 1 else None, handed_out).message == ALONE
    assert verdict(third, lambda x: np.squeeze(x / 3), handed_out).status == "passed"
    assert verdict(third, lambda x: x / 3 + 0 * x[1], handed_out).status == "passed"


def test_a_part_of_a_table_of_probabilities_is_not_tried():
    def rows(p):
        return p.sum(1)

    exercise = Code("rows", rows, lambda rng: rng.dirichlet([1] * 6, 4).reshape(4, 1, 2, 3))
    key = exercise.draw()
    assert assess(exercise, key, observe(lambda p: p.sum(1) / p.sum(), key.task)).status == "passed"


def test_a_far_point_may_not_spoil_the_others():
    def bell(x):
        return np.exp(-(x**2) / 50)

    def guarded(x):
        heights = np.exp(-(x**2) / 50)
        return heights if heights.all() else np.full_like(heights, 1e-9)

    assert verdict(bell, guarded).message == BESIDE
    assert verdict(bell, lambda x: np.exp(-np.minimum(x**2 / 50, 30))).status == "passed"
