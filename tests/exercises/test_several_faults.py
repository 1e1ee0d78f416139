"""One of several faults is found whatever the others are: by units, by steps, or by a partial cure."""

import linecache
import math
import textwrap

import numpy as np
import pytest

from lib267.exercises.function_text import def_line
from lib267.exercises.session import Session
from lib267.runtime.observing import MISSING
from lib267.runtime.search import steps, variants

from support import COURSE
from support.search import KEY, cell


@pytest.fixture(autouse=True)
def _time_for_every_guess(monkeypatch):
    monkeypatch.setattr(variants, "SEARCH_SECONDS", 3)


def message(name, body):
    header = def_line(COURSE.chapter_of(name).exercises[name].reference)
    names = cell(f"{header}\n{textwrap.indent(body.strip(), '    ')}", math=math)
    result = Session().check(name, MISSING, names, 5)
    assert result.status == "failed"
    return result.message


FOUND = {
    "a root, and other weights": (
        "mean_squared_error",
        "return np.average((y_hat - y) ** 2, weights=1 + np.arange(len(y)) % 2) ** 0.5",
        "should be multiplied by 4, but yours is doubled. That is how the square root",
    ),
    "a sum, of the wrong thing": (
        "cross_entropy_gradient",
        "return np.tanh(X @ w - 3 * y) @ np.sin(X)",
        "given twice, the result should be unchanged, but yours is doubled",
    ),
    "unlike terms": (
        "newton_direction",
        "return -np.linalg.solve(H + 0.37 * np.eye(len(g)), g[::-1] + 2 * g)",
        "`H + 0.37 * np.eye(len(g))` joins terms in different units: `H` is doubled",
    ),
    "an exponent with units": (
        "radial_basis",
        "return 1.3 * np.exp(-np.abs(x[:, None] - centres) ** 3 / 70 / length)",
        "needs an input without units",
    ),
    "a bracket, beside a named mistake": (
        "regression_nll",
        "misfit = np.sum((y - X @ w) ** 2)\nreturn misfit / 2 * var + len(w) / 2 * np.log(2 * np.pi * var)",
        "where do the brackets belong in `misfit / 2 * var`",
    ),
    "a total that is never reset, and the wrong sign": (
        "mse_gradient",
        """
slopes, total = [], 0
for column in X.T:
    total += np.mean((y - X @ w) * column)
    slopes.append(total)
return np.array(slopes)""",
        "mend a part of it. Look at `total += np.mean((y - X @ w) * column)`: should this build",
    ),
    "a result that is thrown away": (
        "mean_squared_error",
        "misses = np.zeros(0)\nfor a, b in zip(y_hat, y):\n    np.append(misses, (a - b) ** 2)\n"
        "return np.sum(np.r_[misses, np.cos(y[0]) * (not len(misses))]) / len(y)",
        "Look at `np.append(misses, (a - b) ** 2)`: is the result of that call kept",
    ),
    "the step that gives nan": (
        "mean_standard_error",
        "gap = -1 - np.ptp(x)\nreturn np.sqrt(gap) / np.cos(len(x))",
        "It starts at `np.sqrt(gap)`, where `gap` is -",
    ),
    "probabilities that are none": (
        "bayes_rule",
        "joint = prior * likelihood\nreturn np.sqrt(joint / joint.sum()) + np.cos(9 * prior) ** 2",
        "should add up to 1, but it does not",
    ),
    "a descent in place of a formula": (
        "conditional_slope_mle",
        "w = 0.3\nfor _ in range(700):\n    w -= 1e-6 * np.mean((w * x - y) * x)\nreturn w",
        "here a formula gives it exactly",
    ),
    "a size that is fixed in two places": (
        "sample_variance",
        "mean = np.sum(x) / 25\nreturn (np.sum(x**2) - 25 * mean**2) / (25 - 1)",
        "should the number `25` be fixed",
    ),
    "new points scaled by themselves": (
        "polynomial_predictions",
        "w = np.polyfit(x - x.mean(), y, degree)\nreturn np.polyval(w, np.sinh(x_new - x_new.mean()) + 1)",
        "point in `x_new` changes your result for the",
    ),
    "a rounding, beside a larger fault": (
        "mean_squared_error",
        "return round(np.mean((y_hat - y) ** 2 * (1 + np.cos(np.arange(len(y))) ** 2)) * 1.1, 3)",
        "Your result is rounded",
    ),
    "a mean that is still moving": (
        "sample_variance",
        "means = np.cumsum(x) / np.arange(1, len(x) + 1)\nreturn np.sum((x - means) ** 2) / len(x)",
        "Reversing the order of the points changes your result",
    ),
    "a column that is skipped, and the wrong scale": (
        "standardize",
        "scaled = (new - np.median(train, 0)) / np.ptp(train, 0)\nreturn np.c_[new[:, 0], scaled[:, 1:]]",
        "the first column of `new` unchanged",
    ),
    "a fixed size, where the handiest case has it": (
        "mse_gradient",
        "return [np.sum(np.cos(X @ w - y) * X[:, -j]) for j in (0, 1)]",
        "It has 2 entries whatever the input",
    ),
    "what a round hands on": (
        "gradient_descent",
        """
w = start
for k in range(steps):
    w = w * np.cos(k) - eta * grad(w) * np.cos(2 * k) + k
return w""",
        "It is right when `steps` is 1",
    ),
}


@pytest.mark.parametrize(("name", "body", "words"), FOUND.values(), ids=FOUND)
def test_one_fault_is_found(name, body, words):
    assert words in message(name, body)


def test_the_start_of_an_iteration_is_not_blamed_for_its_units():
    body = "w = 0.3\nfor _ in range(3):\n    w -= 1e-4 * np.mean((w * x - y) * x)\nreturn w"
    assert "`w * x - y`" not in message("conditional_slope_mle", body)


def test_the_candidates_of_a_search_are_not_blamed_for_their_units():
    body = "grid = np.linspace(0.013, 7, 5_000)\n"
    body += "return grid[np.argmax(len(x) * np.log(grid) - grid * x.sum())]"
    assert "units" not in message("exponential_mle", body)


def test_a_harmless_overflow_is_not_taken_for_the_origin():
    body = "tiny = 1 / np.exp(900 + x[0] ** 2)\nreturn np.log(tiny) * np.cos(len(x))"
    assert "It starts at `np.log(tiny)`, where `tiny` is 0" in message("mean_standard_error", body)


def test_a_change_that_puts_a_mistake_in_is_not_offered():
    body = """
squares = (y_hat - y) ** 2
return np.sum(np.where(squares > 3, np.log(squares + 1), squares)) / len(y)"""
    assert "a part of it" not in message("mean_squared_error", body)


def test_a_warning_that_is_not_about_numbers_is_not_quoted():
    said = message("mean_standard_error", "return np.sqrt(-1 - np.matrix(x).var())")
    assert "subclass" not in said
    assert "invalid value encountered in sqrt" in said


def test_a_fraction_lost_on_the_way_to_a_choice_fails():
    body = """
def error(t):
    sides = y[x <= t], y[x > t]
    return sum(np.sum((side - np.full_like(side, side.mean())) ** 2) for side in sides)
values = np.unique(x)
t = min((values[1:] + values[:-1]) / 2, key=error)
return t, y[x <= t].mean(), y[x > t].mean()"""
    assert "come as integers" in message("best_stump", body)


def test_an_empty_list_of_columns_is_not_called_a_clash_of_shapes():
    body = "return np.c_[x**0, np.column_stack([x**k for k in range(1, degree + 1)])]"
    assert "The list of arrays to join is empty" in message("polynomial_features", body)


def test_steps_hold_what_each_operand_was_at_the_time():
    source = "def f(y_hat, y):\n  y_hat -= y\n  y_hat *= 0\n  return max(*y_hat, 1) + y.sum()"
    y_hat, y = KEY.task.cases[0]
    first, *_, last = steps.steps_of(cell(source)["f"], KEY.task, (0, {}))
    assert first.whole.text == "`y_hat -= y`"
    assert np.array_equal(first.operands[0].numbers, y_hat)
    assert np.array_equal(first.whole.numbers, y_hat - y)
    assert last.whole.numbers == 1 + y.sum()


def test_text_that_has_changed_since_it_ran_is_not_followed(tmp_path):
    answer = cell("def f(y_hat, y):\n  return y_hat - y")["f"]
    filename, mark = answer.__code__.co_filename, tmp_path / "mark"
    lines = ["def f(y_hat, y):\n", f"  return y_hat - open({str(mark)!r}, 'w').write('x')"]
    linecache.cache[filename] = (0, None, lines, filename)
    assert not steps.steps_of(answer, KEY.task, (0, {}))
    assert not mark.exists()


def test_a_long_loop_keeps_only_its_first_steps():
    source = "def f(y_hat, y):\n  return sum(k + 1 for k in range(5_000))"
    assert len(steps.steps_of(cell(source)["f"], KEY.task, (0, {}))) == steps.MOST_STEPS
