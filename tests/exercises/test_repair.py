"""Pointing at the one small change that mends an answer."""

import ast
import time
from dataclasses import replace

import numpy as np
import pytest

from lib267 import check, notebook
from lib267.exercises.guarded import Guard, TooMuch
from lib267.exercises.judge import exam
from lib267.exercises.session import Session

from support import COURSE


@pytest.fixture(autouse=True)
def _no_named_mistakes(monkeypatch):
    exercises = COURSE.chapter(1).exercises
    plain = replace(exercises["mean_squared_error"], mistakes=())
    monkeypatch.setitem(exercises, "mean_squared_error", plain)
    monkeypatch.setattr(notebook, "session", Session())


def no_brackets(y_hat, y):
    return np.sum(y_hat - y**2) / len(y)


def early_return(y_hat, y):
    total = 0
    for i in range(len(y)):
        total += (y_hat[i] - y[i]) ** 2
        return total / len(y)
    return None


def overwrites(y_hat, y):
    total, i = 0, 0
    while i < len(y):
        total = (y_hat[i] - y[i]) ** 2
        i += 1
    return total / len(y)


def other_variable(y_hat, y):
    errors = y_hat - y
    return np.mean(errors * y)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (no_brackets, "where do the brackets belong in `y_hat - y ** 2`"),
        (early_return, "Look at `return total / len(y)`: is it indented too far"),
        (overwrites, "replace the old value, or build on it"),
        (other_variable, "is `y` the variable you mean"),
    ],
)
def test_the_slip_is_located(answer, words):
    result = check("mean_squared_error", answer)
    assert result.status == "failed"
    assert words in result.message


def test_two_slips_get_no_false_promise():
    def answer(y_hat, y):
        return np.median(y_hat + y**3)

    assert "small change" not in check("mean_squared_error", answer).message


CALLS = []


def test_a_function_with_side_effects_is_run_only_as_written():
    check("mean_squared_error", keeps_notes)
    assert len(CALLS) == len(exam(COURSE.chapter(1).exercises["mean_squared_error"]).request.cases)


def keeps_notes(y_hat, y):
    CALLS.append(y.tobytes())
    return np.sum(y_hat - y**2) / len(y)


@pytest.mark.parametrize(
    "body",
    [
        "while True: pass",
        "return 9 ** 9 ** 9",
        "return [0] * 10**10",
        "return np.ones((9999, 9999))",
        "return np.arange(0, 1, 1e-9)",
        "return list(itertools.product(range(9), repeat=99))",
    ],
)
def test_a_guessed_variant_cannot_run_away(body):
    guard = Guard({"np": np, "itertools": __import__("itertools")})
    function = guard.define(ast.parse(f"def f():\n    {body}").body[0])
    guard.deadline = time.thread_time() + 0.01
    with pytest.raises(TooMuch):
        function()
