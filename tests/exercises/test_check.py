"""`check`, `hint` and `progress`, as a learner calls them outside Jupyter."""

import math

import numpy as np
import pytest
from numpy import vander as disguised

from lib267 import check, hint, notebook, progress, regression, yours
from lib267.common.errors import UserError
from lib267.exercises.session import Session

from support import COURSE, full_marks


@pytest.fixture(autouse=True)
def _fresh_session(monkeypatch):
    monkeypatch.setattr(notebook, "session", Session())


def gradient(w, X, y):
    return X.T @ (X @ w - y) / len(y)


def loops(w, X, y):
    return [
        sum((row @ w - t) * row[j] for row, t in zip(X, y, strict=True)) / len(y)
        for j in range(len(w))
    ]


def noisy(w, X, y):
    print("debugging")
    np.log(np.zeros(1))
    return tuple(gradient(w, X, y))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("answer", [gradient, loops, noisy])
def test_right_answers_pass_in_any_style(answer, capsys):
    result = check("mse_gradient", answer)
    assert (result.status, result.mistake) == ("passed", None)
    assert capsys.readouterr().out == ""


def test_a_named_mistake_is_recognised_however_it_is_written():
    result = check("mse_gradient", lambda w, X, y: [-g for g in loops(w, X, y)])
    assert (result.status, result.mistake) == ("failed", "flipped_residual")
    assert dict(result.example)["w"] == "[ 2., -1.]"


def stub(w, X, y):
    """Not written."""
    ...


def unimplemented(w, X, y):
    raise NotImplementedError


@pytest.mark.parametrize("answer", [stub, unimplemented, ..., None, lambda w, X, y: ...])
def test_unwritten_answers_are_todo(answer):
    assert check("mse_gradient", answer).status == "todo"


def prints(w, X, y):
    print(gradient(w, X, y))


def in_place(w, X, y):
    y -= X @ w
    return -X.T @ y / len(y)


def misspelt(w, X, y):
    return X.T @ residual  # noqa: F821


class Agreeable:
    __hash__ = None

    def __eq__(self, other):
        return True


NOTEBOOK_Y = np.array([1.0, 4.0, 2.0])


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda w, X, y: 3 * gradient(w, X, y), "always 3 times"),
        (lambda w, X, y: gradient(w, X, y) + 0.5, "0.5 above"),
        (lambda w, X, y: gradient(w, X, y) / len(y), "divided by `len(X)`"),
        (lambda w, X, y: gradient(w, X, y)[::-1], "reverse order"),
        (lambda w, X, y: gradient(w, X, y).round(2), "rounded"),
        (lambda w, X, y: np.r_[0, gradient(w, X, y)[1:]], "except for its first entry"),
        (lambda w, X, y: gradient(w, X, y)[:, None], "axis of length 1"),
        (lambda w, X, y: gradient(w, X, y) * np.exp(1000), "overflow"),
        (lambda w, X, y: w, "just `w`"),
        (lambda w, X, y: gradient(w, X, 0 * X[:, 0]), "never uses its argument `y`"),
        (lambda w, X, y: gradient(w, X, NOTEBOOK_Y), "reads `NOTEBOOK_Y` from the notebook"),
        (lambda w, X, y: "gradient", "is text"),
        (lambda w, X, y: Agreeable(), "`Agreeable` object"),
        (lambda w, X, y: iter(int, 1), "more than 2,000,000 values"),
        (lambda w, X, y: np.array(g for g in gradient(w, X, y)), "one `generator` object"),
        (lambda w, X, y: np.array(map(float, gradient(w, X, y))), "`list(...)`"),
        (lambda w, X, y: np.array(dict(enumerate(gradient(w, X, y))).values()), "`list(...)`"),
        (lambda w, X, y: input(), "`input()`"),
        (lambda w, X, y: __import__("sys").exit(), "`exit()`"),
        (lambda w, X, y: regression.mse_gradient(w, X, y), "lib267's own version"),
        (regression.mse_gradient, "lib267's own version"),
        (prints, "Printing a value does not return it"),
        (in_place, "modifies its input `y`"),
        (misspelt, "`NameError` at `return X.T @ residual"),
        (7, "should be a function"),
    ],
)
def test_other_faults_get_a_general_diagnosis(answer, words):
    result = check("mse_gradient", answer)
    assert (result.status, result.mistake) == ("failed", None)
    assert words in result.message


def test_a_transpose_is_named():
    result = check("polynomial_features", lambda x, p: np.array([x**k for k in range(p + 1)]))
    assert "transpose" in result.message


@pytest.mark.parametrize(
    "answer",
    [
        lambda x, p: np.vander(x, p + 1, increasing=True),
        lambda x, p: disguised(x, p + 1, increasing=True),
        lambda x, p: getattr(np, "van" + "der")(x, p + 1, increasing=True),
    ],
)
def test_a_ruled_out_call_fails_under_any_name(answer):
    assert "hands the job to `vander`" in check("polynomial_features", answer).message


def test_a_learners_helper_may_share_a_ruled_out_name():
    def vander(x, p):
        return np.column_stack([x**k for k in range(p + 1)])

    assert check("polynomial_features", lambda x, p: vander(x, p))


def test_a_sampler_must_use_its_generator():
    own = np.random.default_rng(1)
    assert check("draw_rows", lambda n, size, rng: [int(rng.random() * n) for _ in range(size)])
    assert (
        "Draw from `rng`"
        in check("draw_rows", lambda n, size, rng: own.integers(n, size=size)).message
    )


def test_a_hidden_case_is_never_shown():
    seen, shown = [], COURSE.chapter(1).key("mean_squared_error").shown

    def spy(y_hat, y):
        seen.append(y[0] + 1234.5)
        if len(seen) > shown:
            print(seen[-1])
            raise ValueError(seen[-1])
        return np.mean((y_hat - y) ** 2)

    result = check("mean_squared_error", spy)
    assert result.status == "failed"
    assert not [value for value in seen[shown:] if str(value) in repr(result)]


def test_a_failing_helper_is_blamed():
    names = {"np": np}
    exec("def line(x, w0, w1): return w0 - w1 * x", names)
    exec(
        "def best(x, y, w0, s): return s[np.argmin([np.mean((line(x, w0, k) - y) ** 2) for k in s])]",
        names,
    )
    assert "calls `line`, which does not pass yet" in check("best_slope", names["best"]).message


def test_an_endless_loop_times_out_and_only_check_runs_it_again():
    calls = []

    def line(x, w0, w1):
        calls.append(1)
        while True:
            try:
                math.sqrt(2)
            except Exception:
                continue

    assert "timed out" in check("line", time_factor=0.1).message
    assert yours("line") is not line
    assert calls == [1]
    assert "timed out" in check("line", time_factor=0.1).message
    assert calls == [1, 1]


@pytest.mark.parametrize(
    ("value", "status", "mistake"),
    [
        (4 / 3, "passed", None),
        (1.33, "passed", None),
        (np.float32(1.3333), "passed", None),
        (1.3, "failed", None),
        (0.5, "failed", "gives_slope"),
        ("1.33", "failed", None),
        ((1, 33), "failed", None),
        (math.nan, "failed", None),
        (10**400, "failed", None),
        (Agreeable(), "failed", None),
        (..., "todo", None),
    ],
)
def test_number_questions(value, status, mistake):
    result = check("toy_intercept", value)
    assert (result.status, result.mistake) == (status, mistake)


def test_a_count_must_be_exact():
    assert check("monomial_count", 165.0)
    assert not check("monomial_count", 165.4)


def test_choice_questions():
    assert all(check("noise_floor", letter) for letter in ("c", "C", " (c) ", "c."))
    assert check("noise_floor", "a").mistake == "noise_averages_out"
    for value in ("abcd", "z", "", 3, ["c"], Agreeable()):
        assert "one letter" in check("noise_floor", value).message


def test_the_card_escapes_what_the_learner_wrote():
    def answer(x, w0, w1):
        print("<script>a</script>")
        raise ValueError("<img src=x>")

    html = check("line", answer)._repr_html_()
    assert "<script>" not in html
    assert "&lt;img src=x&gt;" in html
    assert "<code>ValueError</code>" in html


def test_a_wrong_curve_is_plotted():
    assert "image/svg+xml" in check("line", lambda x, w0, w1: w1 * x)._repr_html_()


def test_hints_come_one_at_a_time():
    titles = [hint("line").title for _ in range(3)]
    assert titles == ["Hint 1 of 2.", "Hint 2 of 2.", "All the hints."]


def test_names_are_found_in_the_callers_scope(capsys):
    def line(x, w0, w1):
        return w0 + w1 * x

    error_by_hand = 14 / 3  # noqa: F841
    assert check("line")
    assert (progress().score, progress().max_score) == (4, full_marks(1))
    assert yours("line") is line
    assert yours("predict") is COURSE.chapter(8).exercises["predict"].reference
    assert "library's `predict`" in capsys.readouterr().out


def test_a_misspelt_exercise_gets_a_suggestion():
    with pytest.raises(UserError, match="Did you mean 'mse_gradient'"):
        check("mse_gradeint", gradient)
