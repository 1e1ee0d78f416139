"""Chapter 1's exercises on fitting a line, and on tables."""

from collections.abc import Callable

import numpy as np

from lib267 import regression
from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, balanced, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def line(x: Array, w0: float, w1: float) -> Array:
    return w0 + w1 * x


def line_cases(rng: Rng) -> Cases:
    yield TOY_X, 10.0, 2.0
    yield np.linspace(-2, 2, 21), 1.5, -0.5
    for n in (4, 7):
        yield numbers(rng, n), *numbers(rng, 2).tolist()
    yield balanced(rng, 6), 0.0, -1.5
    yield balanced(rng, 6), 2.5, 0.0
    yield np.zeros(4), -2.0, 3.0


def error_cases(rng: Rng) -> Cases:
    yield np.array([2.0, 2.0, 5.0]), TOY_Y
    for n in (4, 5, 9, 30):
        yield numbers(rng, n, mean=1), numbers(rng, n)
    y = balanced(rng, 6)
    yield from [(np.zeros(6), y), (y, np.zeros(6)), (y, y.copy())]


def best_slope(x: Array, y: Array, w0: float, slopes: Array) -> float:
    errors = [np.mean((w0 + w1 * x - y) ** 2) for w1 in slopes]
    return slopes[np.argmin(errors)]


def slope_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y, 1.0, np.array([0.0, 0.5, 1.0, 1.5])
    yield TOY_X, 300 * TOY_X, 0.0, np.array([-10.0, 20.0, 50.0])
    yield TOY_X, TOY_Y, 0.0, np.array([1.0, 3.0, 5.0])
    yield -TOY_X, TOY_Y, 0.0, np.array([-3.0, -1.0, 2.0, 0.5])
    for n in (5, 6, 8, 12):
        slopes = rng.permutation(np.linspace(-3, 3, 61).round(1))
        yield rng.uniform(0, 4, n).round(2), numbers(rng, n, mean=2), rng.uniform(1, 3), slopes
    x = balanced(rng, 6)
    yield x, np.zeros(6), 0.0, balanced(rng, 7)  # the best slope and its error are both 0
    yield x, 2 * x, 1.5, np.array([3.0, 2.0, -1.0, 2.0, 0.0])
    for w0 in (0.0, -2.0):
        yield np.array([0.0, 0, 1, 3, 2]), np.array([3.0, -2, 2, 4, 0]), w0, np.arange(20) / 8
    yield x, numbers(rng, 6), 1.0, np.zeros(1)


def center_columns(X: Array) -> Array:
    return X - X.mean(axis=0)


def table_cases(rng: Rng) -> Cases:
    yield (np.array([[1.0, 10.0], [2.0, 20.0], [6.0, 60.0]]),)
    for shape in ((4, 4), (5, 3), (3, 6), (7, 1)):
        yield (numbers(rng, *shape, mean=3),)
    yield (balanced(rng, 6, 2),)
    yield (np.column_stack([np.zeros(4), np.full(4, 2.5), numbers(rng, 4, mean=3)]),)


def _search(score: Callable[[Array], float]) -> Callable[..., float]:
    """A search that scores each line's errors by something other than their mean square."""
    return lambda x, y, w0, slopes: min(slopes, key=lambda w1: score(w0 + w1 * x - y))


EXERCISES = [
    Code(
        "line",
        line,
        line_cases,
        topics="1.1",
        hints=[
            "Arithmetic on an array acts on every entry, so you need no loop.",
            "Multiply `x` by the slope, add the intercept, and `return` the result.",
        ],
        mistakes=[
            Mistake(
                "swapped_weights",
                lambda x, w0, w1: w1 + w0 * x,
                "The two weights have swapped roles: `w0` is the line's height at x = 0, and "
                "`w1` is its slope.",
            ),
            Mistake(
                "no_intercept",
                lambda x, w0, w1: w1 * x,
                "Your line always passes through the origin. The intercept should lift it.",
            ),
            Mistake(
                "first_input_only",
                lambda x, w0, w1: w0 + w1 * x[0],
                "You return the first prediction only. A `return` inside a loop ends the function "
                "at once. `x` can be multiplied whole, with no loop.",
            ),
            Mistake(
                "last_input_only",
                lambda x, w0, w1: w0 + w1 * x[-1],
                "Only the last prediction is left: each replaces the one before. `x` can be "
                "multiplied whole, with no loop.",
            ),
            Mistake(
                "intercept_times_x",
                lambda x, w0, w1: (w0 + w1) * x,
                "You multiply both weights by `x`. The intercept is added on its own.",
            ),
            Mistake(
                "slope_times_intercept",
                lambda x, w0, w1: w1 * (w0 + x),
                "You add the intercept before you multiply by the slope. It comes afterwards.",
            ),
            Mistake(
                "all_multiplied",
                lambda x, w0, w1: w0 * w1 * x,
                "You multiply by the intercept, but it should be added.",
            ),
            Mistake(
                "all_added",
                lambda x, w0, w1: w0 + w1 + x,
                "You add the slope to `x`. In the formula, w₁x is a product.",
            ),
            Mistake(
                "subtracts_intercept",
                lambda x, w0, w1: w1 * x - w0,
                "You subtract the intercept, so your line meets x = 0 at -w₀.",
            ),
            Mistake(
                "subtracts_slope",
                lambda x, w0, w1: w0 - w1 * x,
                "Your line slopes the opposite way: the term w₁x should be added.",
            ),
        ],
    ),
    Code(
        "mean_squared_error",
        regression.mean_squared_error,
        error_cases,
        topics="1.1",
        forbid="mean_squared_error",
        hints=[
            "There are three steps: subtract, square, average. The order matters.",
            "`** 2` squares each entry, and `np.mean` averages an array.",
        ],
        mistakes=[
            Mistake(
                "sum_not_mean",
                lambda y_hat, y: np.sum((y_hat - y) ** 2),
                "That is the sum of the squared errors, which grows with the number of points "
                "even if the fit is no worse.",
            ),
            Mistake(
                "square_of_mean",
                lambda y_hat, y: np.mean(y_hat - y) ** 2,
                "You average before you square, so errors above and below the data cancel.",
            ),
            Mistake(
                "absolute_error",
                lambda y_hat, y: np.mean(np.abs(y_hat - y)),
                "That is the mean absolute error: a fair objective, but this one squares.",
            ),
            Mistake(
                "difference_of_squares",
                lambda y_hat, y: np.mean(y_hat**2 - y**2),
                "You square each value and then subtract. It is the difference that is squared.",
            ),
            Mistake(
                "squares_target",
                lambda y_hat, y: np.mean(y_hat - y**2),
                "Only `y` is squared, because `**` acts before `-`. Put the difference in "
                "brackets.",
            ),
            Mistake(
                "squares_prediction",
                lambda y_hat, y: np.mean(y - y_hat**2),
                "Only `y_hat` is squared, because `**` acts before `-`. Put the difference in "
                "brackets.",
            ),
            Mistake(
                "not_squared",
                lambda y_hat, y: np.mean(y_hat - y),
                "You never square the errors, so those above and below the data cancel.",
            ),
            Mistake(
                "doubled",
                lambda y_hat, y: np.mean((y_hat - y) * 2),
                "`* 2` doubles the errors. Squaring takes two stars.",
            ),
            Mistake(
                "square_of_sum",
                lambda y_hat, y: np.sum(y_hat - y) ** 2 / len(y),
                "You square the total of the errors. Square each one before you add them.",
            ),
            Mistake(
                "adds_values",
                lambda y_hat, y: np.mean((y_hat + y) ** 2),
                "You add the prediction and the target. An error is their difference.",
            ),
            Mistake(
                "skips_first",
                lambda y_hat, y: np.sum((y_hat - y)[1:] ** 2) / len(y),
                "You miss the first point. The formula counts from 1, but Python counts from 0.",
            ),
            Mistake(
                "skips_last",
                lambda y_hat, y: np.sum((y_hat - y)[:-1] ** 2) / len(y),
                "You miss the last point. `range(n)` already stops at n - 1.",
            ),
            Mistake(
                "last_point_only",
                lambda y_hat, y: (y_hat[-1] - y[-1]) ** 2 / len(y),
                "Only the last point counts. Each square should add to the total, not replace it.",
            ),
            Mistake(
                "first_point_only",
                lambda y_hat, y: (y_hat[0] - y[0]) ** 2 / len(y),
                "Only the first point counts. Is your `return` inside the loop?",
            ),
        ],
    ),
    Code(
        "best_slope",
        best_slope,
        slope_cases,
        equivalent={
            "mean_squared_error(line(x, w0, w1), y) -> mean_squared_error(y, line(x, w0, w1))": (
                "the error is symmetric"
            )
        },
        inapplicable={"all zeros in x": "every slope would tie, and the prompt breaks no ties"},
        topics="1.1",
        hints=[
            "Work out one error for each candidate slope, and keep them in a list.",
            "`np.argmin(errors)` is the position of the smallest. Look that up in `slopes`.",
        ],
        mistakes=[
            Mistake(
                "returns_error",
                lambda x, y, w0, slopes: min(np.mean((w0 + s * x - y) ** 2) for s in slopes),
                "That is the smallest error. We want the slope that achieves it.",
            ),
            Mistake(
                "returns_position",
                lambda x, y, w0, slopes: np.argmax(slopes == best_slope(x, y, w0, slopes)),
                "That is the position of the best slope in the list, not the slope itself.",
            ),
            Mistake(
                "ignores_intercept",
                lambda x, y, w0, slopes: best_slope(x, y, 0, slopes),
                "You judge each slope on a line through the origin. The lines start at `w0`.",
            ),
            Mistake(
                "swapped_weights",
                lambda x, y, w0, slopes: min(slopes, key=lambda s: np.mean((s + w0 * x - y) ** 2)),
                "You try each candidate as the intercept, with `w0` as the slope. Look at the "
                "order of the arguments of `line`.",
            ),
            Mistake(
                "always_last",
                lambda x, y, w0, slopes: slopes[-1],
                "You always return the last slope. Is the least error so far never updated, or do "
                "you return the loop's own variable?",
            ),
            Mistake(
                "always_first",
                lambda x, y, w0, slopes: slopes[0],
                "You always return the first slope. Look for a `return` inside the loop, a least "
                "error that starts at 0, or an `argmin` of errors that are all the same or just "
                "one number.",
            ),
            Mistake(
                "worst_slope",
                _search(lambda errors: -np.mean(errors**2)),
                "You pick the slope with the largest error. Lower is better.",
            ),
            Mistake(
                "signed_errors",
                _search(np.mean),
                "You do not square the errors, so the line that lies lowest wins.",
            ),
            Mistake(
                "square_of_mean",
                _search(lambda errors: np.mean(errors) ** 2),
                "You combine the errors before you square, so those above and below the data "
                "cancel.",
            ),
            Mistake(
                "absolute_errors",
                _search(lambda errors: np.mean(np.abs(errors))),
                "You score each line by its absolute errors. Our objective squares them.",
            ),
            Mistake(
                "swapped_data",
                lambda x, y, w0, slopes: best_slope(y, x, w0, slopes),
                "You predict `x` from `y`. The line takes `x`, and is compared with `y`.",
            ),
            Mistake(
                "smallest_slope",
                lambda x, y, w0, slopes: slopes.min(),
                "That is the smallest slope. We want the slope with the smallest error.",
            ),
        ],
    ),
    Code(
        "center_columns",
        center_columns,
        table_cases,
        topics="1.1",
        hints=[
            "You need one mean for each column: an array of shape (d,).",
            "`X.mean(axis=0)` averages down the rows. Subtracting it from `X` broadcasts.",
        ],
        mistakes=[
            Mistake(
                "overall_mean",
                lambda X: X - X.mean(),
                "You subtract one mean, that of the whole table. Each column needs its own.",
            ),
            Mistake(
                "row_means",
                lambda X: X - X.mean(axis=1, keepdims=True),
                "You subtract each row's mean. The axis that you name is the one that "
                "disappears, and here the rows should.",
            ),
            Mistake(
                "wrong_axis",
                lambda X: X - X.mean(axis=1),
                "With `axis=1` you get one mean for each row, which does not line up with the "
                "columns. The axis that you name is the one that disappears.",
            ),
            Mistake(
                "subtracts_sums",
                lambda X: X - X.sum(axis=0),
                "You subtract each column's total, not its mean.",
            ),
            Mistake(
                "divides_by_columns",
                lambda X: X - X.sum(axis=0) / X.shape[1],
                "You divide each total by the number of columns. A column has one entry for each "
                "row.",
            ),
            Mistake(
                "returns_means",
                lambda X: X.mean(axis=0),
                "Those are the means. Now subtract them from the table.",
            ),
            Mistake(
                "divides_by_means",
                lambda X: X / X.mean(axis=0),
                "You divide by the means, so the columns average 1. Subtract them to reach 0.",
            ),
            Mistake(
                "also_scales",
                lambda X: center_columns(X) / X.std(axis=0),
                "You also divide by each column's spread. Here we only subtract the mean.",
            ),
            Mistake(
                "first_mean",
                lambda X: X - X[:, 0].mean(),
                "You subtract the first column's mean from every column. Each needs its own.",
            ),
            Mistake(
                "first_column_only",
                lambda X: np.column_stack([center_columns(X)[:, 0], X[:, 1:]]),
                "Only the first column is centred. Is your `return` inside the loop?",
            ),
        ],
    ),
]
