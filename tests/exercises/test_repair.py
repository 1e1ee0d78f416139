"""Pointing at the one small change that mends an answer."""

import ast
import linecache
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from lib267 import check, notebook
from lib267.exercises import Code
from lib267.exercises.session import Session
from lib267.runtime import edits
from lib267.tools.grader.packing import packed

from support import COURSE
from support.search import KEY, cell, pointer


@pytest.fixture(autouse=True)
def _no_named_mistakes(monkeypatch):
    exercises = COURSE.chapter(1).exercises
    plain = replace(exercises["mean_squared_error"], mistakes=())
    monkeypatch.setitem(exercises, "mean_squared_error", plain)
    monkeypatch.setitem(vars(COURSE.chapter(1)), "_keys", {})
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


def goes_on_too_long(y_hat, y):
    total = 0
    for power in (2, 3):
        total += np.mean((y_hat - y) ** power)
    return total


def rounds(y_hat, y):
    return int(1 * np.mean((y_hat - y) ** 2))


def shares_an_array(y_hat, y):
    errors = y_hat - y
    squares = errors
    squares[:] = errors**2
    return np.mean(squares + errors) - np.mean(y_hat) + np.mean(y)


def test_a_missing_copy_is_not_taken_for_another_step():
    assert "need a copy" in pointer(shares_an_array)


def test_no_change_is_offered_that_only_switches_code_off():
    assert "indented" not in (pointer(goes_on_too_long) or "")
    assert "ask for `int` there at all" in pointer(rounds)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (no_brackets, "where do the brackets belong in `y_hat - y**2`"),
        (early_return, "Look at `return total / len(y)`: is it indented too far"),
        (overwrites, "replace the old value, or build on it"),
        (other_variable, "is `y` the variable you mean"),
    ],
)
def test_the_slip_is_located(answer, words):
    assert words in pointer(answer)


def test_check_points_when_nothing_else_explains():
    result = check("mean_squared_error", other_variable)
    assert (
        "One small change would make it pass. Look at `return np.mean(errors * y)`"
        in result.message
    )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("if np.min(y) < 0: y = y**3", "this special case"),
        ("y = np.array([v or 1 for v in y])", "the number 0 counts as false"),
    ],
)
def test_an_edit_that_works_only_by_disabling_code_is_not_offered(body, words):
    answer = cell(f"def f(y_hat, y):\n  {body}\n  return np.mean((y_hat - y) ** 2)")["f"]
    assert words in check("mean_squared_error", answer).message


def test_an_edit_that_fits_only_the_cases_is_not_offered():
    known = {y.tobytes() for _, y in KEY.task.cases}
    source = "def f(y_hat, y):\n  return np.sum((y_hat - y) ** 2) * (y.tobytes() in known)"
    assert "`sum`" not in pointer(cell(source, known=known)["f"])


def test_two_slips_get_no_false_promise():
    def answer(y_hat, y):
        return np.median(y_hat + y**3)

    assert "small change" not in check("mean_squared_error", answer).message


CALLS = []


def test_a_function_with_side_effects_is_run_only_as_written():
    check("mean_squared_error", keeps_notes)
    task = COURSE.chapter(1).key("mean_squared_error").task
    assert len(CALLS) == len(task.cases) + len(task.twins)


def keeps_notes(y_hat, y):
    CALLS.append(y.tobytes())
    return np.sum(y_hat - y**2) / len(y)


SLIP = "return np.sum((y_hat - y) ** 2)"
FORMS = {
    "annotations": f"def f(y_hat: np.ndarray, y: 'list[float]') -> np.float64:\n  {SLIP}",
    "a power as a default": f"def f(y_hat, y, tol=10**-9, *, more=[0] * 2):\n  {SLIP}",
    "a default that is gone": f"w = np.ones(3)\ndef f(y_hat, y, w=w):\n  {SLIP}\ndel w",
    "a function as a default": f"def f(y_hat, y, g=lambda v: v):\n  {SLIP}",
    "a lambda": f"f = lambda y_hat, y: {SLIP.removeprefix('return ')}",
    "a decorator": f"""
import functools
def logged(g):
    @functools.wraps(g)
    def wrapper(*args):
        print(args)
        return g(*args)
    return wrapper
@logged
def f(y_hat, y):
    {SLIP}""",
    "a closure": """
def make(power):
    def f(y_hat, y):
        return np.sum((y_hat - y) ** power)
    return f
f = make(2)""",
    "a partial": f"import functools\ndef g(k, y_hat, y):\n  {SLIP}\nf = functools.partial(g, 1)",
    "a constant and a helper": """
POWER = 2
def square(v):
    return v ** POWER
def f(y_hat, y):
    return np.sum(square(y_hat - y))""",
    "recursion": f"""
def f(y_hat, y, again=True):
    if again:
        return f(y_hat, y, False)
    {SLIP}""",
    "inner definitions": f"""
def f(y_hat, y):
    class Box:
        size: int = len(y)
    async def never(): await y
    def inner(v: Box): return v
    match (n := Box.size):
        case 0 | -1: return inner(n)
    {SLIP}""",
    "odd indentation": f'if True:\n\tdef f(y_hat, y):\n\t\t"""a\nb"""\n# c\n\t\t{SLIP}',
    "imports": f"def f(y_hat, y):\n  import math\n  from scipy.special import expit\n  {SLIP}",
    "objects from libraries": f"""
from fractions import Fraction
from math import log
from numpy import abs
from numpy.random import rand
from scipy.special import expit, logsumexp
from scipy.stats import norm
from lib267.regression import least_squares
def f(y_hat, y):
    Fraction(1), log(1), abs(y), rand(), expit(y), logsumexp(y), norm.mean, least_squares
    {SLIP}""",
    "names from a library": """
from numpy import sum, mean
def f(y_hat, y):
    return sum((y_hat - y) ** 2)""",
}


@pytest.mark.parametrize("source", FORMS.values(), ids=FORMS)
def test_the_slip_is_located_however_the_function_is_written(source):
    assert "is `sum` the function you need" in pointer(cell(source)["f"])


def test_a_default_can_be_the_slip():
    answer = cell("def f(y_hat, y, *, power=3):\n  return np.mean((y_hat - y) ** power)")["f"]
    assert "is the number `3` right" in pointer(answer)
    assert answer.__kwdefaults__ == {"power": 3}


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (
            "return np.mean((y_hat-y)^2)",
            "`return np.mean((y_hat-y)^2)`: is the operator in `(y_hat-y)^2`",
        ),
        (
            "ŷ = y_hat; return np.mean((ŷ+y)**2)  # é",
            "`return np.mean((ŷ+y)**2)`: is the operator in `ŷ+y`",
        ),
        (
            "return np.mean(\n    (y_hat  +  y) ** 2.0\n)",
            "`(y_hat  +  y) ** 2.0`: is the operator in `y_hat  +  y`",
        ),
    ],
)
def test_the_learners_own_text_is_quoted(body, words):
    answer = cell(f"def f(y_hat, y):\n  {body}")["f"]
    assert words in pointer(answer)


WITHOUT_POINTER = {
    "a class": f"class f:\n  def __new__(cls, y_hat, y):\n    {SLIP}",
    "a coroutine": f"async def f(y_hat, y):\n  {SLIP}",
    "two lambdas": "f, g = lambda a, b: np.sum((a - b) ** 2), lambda a, b: 0",
    "no source": f"exec('def f(y_hat, y): {SLIP}')",
    "a library's function": "f = np.dot",
    "too much data": f"big = np.zeros(10**7)\ndef f(y_hat, y):\n  big\n  {SLIP}",
    "a generator's state": f"g = (k for k in [1])\ndef f(y_hat, y):\n  g\n  {SLIP}",
    "another module": f"import os\ndef f(y_hat, y):\n  os.sep\n  {SLIP}",
}


@pytest.mark.parametrize("source", WITHOUT_POINTER.values(), ids=WITHOUT_POINTER)
def test_what_cannot_be_carried_gets_no_pointer(source):
    assert pointer(cell(source)["f"]) == ""


@pytest.mark.parametrize(
    "text", ["def f(y_hat, y):\n  return 1 * np.mean((y_hat - y) ** 2)\n", "def f(:\n", "\n" * 3]
)
def test_text_that_has_changed_since_it_ran_gets_no_pointer(text):
    answer = cell(f"def f(y_hat, y):\n  {SLIP}")["f"]
    linecache.cache[answer.__code__.co_filename][2][:] = text.splitlines(True)
    assert pointer(answer) == ""


def test_the_cases_and_driver_of_every_exercise_can_be_carried_from_a_probe():
    script = """
import pickle, sys
from lib267.runtime.search.parcel import pack, unpack
for request in map(pickle.loads, pickle.load(sys.stdin.buffer)):
    for part in (request.driver, *request.cases):
        unpack(pack(part)[0])
"""
    requests = [packed(chapter, e.name, False) for chapter, e in COURSE if isinstance(e, Code)]
    assert requests
    subprocess.run([sys.executable, "-c", script], input=pickle.dumps(requests), check=True)


def test_annotations_do_not_make_check_raise():
    source = "def f(X: np.ndarray) -> np.ndarray: return X - X[0]"
    assert check("center_columns", cell(source)["f"]).status == "failed"


def test_a_right_line_is_not_changed_to_cancel_a_wrong_one():
    source = "def f(y_hat, y):\n  n = len(y)\n  return ((y_hat - y) ** 2).sum() / (n + 1)"
    assert "does every part of `n + 1` belong" in pointer(cell(source)["f"])


def test_only_a_value_that_is_assigned_is_tried_as_infinite():
    def changes(source):
        nodes = ast.walk(ast.parse(source))
        return {
            ast.unparse(ast.fix_missing_locations(new))
            for node in nodes
            for new, _ in edits.details(node)
        }

    assert "best, place = (1e309, None)" in changes("best, place = 0, None")
    assert not [text for text in changes("q = t.ppf(p, n - 1)") if "1e309" in text]


def test_a_needless_factor_is_not_taken_for_a_misplaced_bracket():
    source = "def f(y_hat, y): return np.mean((y_hat - y) ** 2 + 1e-13) / 3"
    assert "does every part of" in pointer(cell(source)["f"])


def test_a_needless_condition_is_pointed_at():
    source = """
def f(y_hat, y):
    total, i = 0, 0
    while i < len(y) and total < 4:
        total, i = total + (y_hat[i] - y[i]) ** 2, i + 1
    return total / len(y)"""
    assert "ask for both conditions" in pointer(cell(source)["f"])


def test_a_floor_is_questioned_and_not_moved_out_of_the_way():
    source = """
def f(y_hat, y):
    error = np.mean((y_hat - y) ** 2)
    error = max(error, 1e6)
    return error"""
    assert "ask for `max` there at all" in pointer(cell(source)["f"])


def test_a_truth_value_is_not_taken_for_a_zero():
    source = """
def f(y_hat, y):
    is_ahead = np.all(y_hat > y)
    if is_ahead:
        return np.mean((y_hat - y) ** 2)"""
    assert "counts as false" not in pointer(cell(source)["f"])
