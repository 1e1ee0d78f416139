"""Chapter 1's coding exercises."""

import numpy as np

from lib267 import regression
from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, far, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def line(x: Array, w0: float, w1: float) -> Array:
    return w0 + w1 * x


def line_cases(rng: Rng) -> Cases:
    yield TOY_X, 10.0, 2.0
    yield np.linspace(-2, 2, 21), 1.5, -0.5
    for n in (4, 7):
        yield numbers(rng, n), *numbers(rng, 2).tolist()


def error_cases(rng: Rng) -> Cases:
    yield np.array([2.0, 2.0, 5.0]), TOY_Y
    for n in (4, 5, 9, 30):
        yield numbers(rng, n, mean=1), numbers(rng, n)


def best_slope(x: Array, y: Array, w0: float, slopes: Array) -> float:
    errors = [np.mean((w0 + w1 * x - y) ** 2) for w1 in slopes]
    return slopes[np.argmin(errors)]


def slope_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y, 1.0, np.array([0.0, 0.5, 1.0, 1.5])
    yield TOY_X, 300 * TOY_X, 0.0, np.array([-10.0, 20.0, 50.0])
    yield TOY_X, TOY_Y, 0.0, np.array([1.0, 3.0, 5.0])
    for n in (5, 6, 8, 12):
        slopes = rng.permutation(np.linspace(-3, 3, 61).round(1))
        yield rng.uniform(0, 4, n).round(2), numbers(rng, n, mean=2), rng.uniform(1, 3), slopes


def center_columns(X: Array) -> Array:
    return X - X.mean(axis=0)


def table_cases(rng: Rng) -> Cases:
    yield (np.array([[1.0, 10.0], [2.0, 20.0], [6.0, 60.0]]),)
    for shape in ((4, 4), (5, 3), (3, 6), (7, 1)):
        yield (numbers(rng, *shape, mean=3),)


def share_within(errors: Array, margin: float) -> float:
    return np.mean(np.abs(errors) <= margin)


def share_cases(rng: Rng) -> Cases:
    yield np.array([-3.0, -1.0, 0.5, 2.0, 4.0]), 2.0
    yield np.array([-2.0, -2.0, 0.0, 1.0, 7.0, -9.0]), 2.0
    for n in (8, 11, 40):
        yield numbers(rng, n), round(rng.uniform(1.2, 2.5), 1)


def draw_rows(n: int, size: int, rng: Rng) -> Array:
    return rng.integers(0, n, size=size)


def row_cases(rng: Rng) -> Cases:
    yield 4, 3000, rng
    yield int(rng.integers(5, 12)), 4000, rng
    yield 50, 3, rng


def verify_rows(rows: Array, n: int, size: int, _: Rng) -> str | None:
    if rows.min() < 0 or rows.max() >= n:
        return "counts_from_one" if rows.min() == 1 else f"Every row must be from 0 to {n - 1}."
    if size < 100:
        return None
    counts = np.bincount(rows, minlength=n)
    if counts[-1] == 0 and counts[:-1].all():
        return "never_last_row"
    spread = np.sqrt(size / n * (1 - 1 / n))
    if far(counts, size / n, spread):
        return "The rows do not come up equally often. Each draw should be a new, uniform one."
    if far(np.sum(rows[1:] == rows[:-1]), (size - 1) / n, spread):
        return "Each draw should be independent of the one before, but yours follow a pattern."
    return None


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
        ],
    ),
    Code(
        "share_within",
        share_within,
        share_cases,
        topics="1.2",
        hints=[
            "An error of -150 is as large a miss as +150, so compare sizes.",
            "A comparison gives True or False for each entry, and their mean is the share of Trues.",
        ],
        mistakes=[
            Mistake(
                "one_sided",
                lambda errors, margin: np.mean(errors <= margin),
                "Every negative error counts as a hit in your version, however large it is.",
            ),
            Mistake(
                "count_not_share",
                lambda errors, margin: np.sum(np.abs(errors) <= margin),
                "That is how many errors are within the margin. A share lies between 0 and 1.",
            ),
            Mistake(
                "excludes_boundary",
                lambda errors, margin: np.mean(np.abs(errors) < margin),
                "An error of exactly the margin should count as within it.",
            ),
        ],
    ),
    Code(
        "draw_rows",
        draw_rows,
        row_cases,
        verify=verify_rows,
        topics="1.2",
        hints=[
            "One method of `rng` from the example above does this in a single call.",
            "`rng.integers(low, high, size=...)` includes `low` and leaves out `high`.",
        ],
        mistakes=[
            Mistake(
                "never_last_row",
                lambda n, size, rng: rng.integers(0, n - 1, size),
                "The last row is never drawn. Like `range`, `rng.integers` already stops one "
                "short of its upper limit.",
            ),
            Mistake(
                "counts_from_one",
                lambda n, size, rng: rng.integers(1, n + 1, size),
                "Your rows run from 1 to n, but Python numbers them from 0.",
            ),
        ],
    ),
]
