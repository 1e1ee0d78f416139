"""Chapter 1's exercises on fitting a line, and on tables."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, balanced, negatives, numbers
from lib267.exercises import Cases, Rng, code


def line_cases(rng: Rng) -> Cases:
    yield TOY_X, 10.0, 2.0
    yield np.linspace(-2, 2, 21), 1.5, -0.5
    for n in (4, 7):
        yield numbers(rng, n), *numbers(rng, 2).tolist()
    yield balanced(rng, 6), 0.0, -1.5
    yield balanced(rng, 6), 2.5, 0.0
    yield np.zeros(4), -2.0, 3.0
    yield negatives(rng, 4), -1.0, -2.5


@code(cases=line_cases, topics="1.1")
def line(x: Array, w0: float, w1: float) -> Array:
    """The prediction w0 + w1 x for each input.

    x: shape (n,). w0, w1: numbers. Returns shape (n,).
    """
    return w0 + w1 * x


def error_cases(rng: Rng) -> Cases:
    yield np.array([2.0, 2.0, 5.0]), TOY_Y
    for n in (4, 5, 9, 30):
        yield numbers(rng, n, mean=1), numbers(rng, n)
    y = balanced(rng, 6)
    yield from [(np.zeros(6), y), (y, np.zeros(6)), (y, y.copy())]
    yield negatives(rng, 5), negatives(rng, 5)
    yield np.array([2.5]), np.array([-1.0])


@code(cases=error_cases, topics="1.1", forbid="mean_squared_error")
def mean_squared_error(y_hat: Array, y: Array) -> float:
    """The mean of the squared differences.

    y_hat, y: shape (n,). Returns a number.
    """
    return np.mean((y_hat - y) ** 2)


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
    yield TOY_X, -2 * TOY_Y, -1.0, np.array([-0.5, -4.0, -2.0])
    yield np.array([2.0]), np.array([4.0]), 1.0, np.array([0.0, 3.0, 1.25, 2.0])


@code(
    cases=slope_cases,
    topics="1.1",
    inapplicable={"all zeros in x": "every slope would tie, and the prompt breaks no ties"},
    equivalent={
        "mean_squared_error(line(x, w0, w1), y) -> mean_squared_error(y, line(x, w0, w1))": (
            "the error is symmetric"
        )
    },
)
def best_slope(x: Array, y: Array, w0: float, slopes: Array) -> float:
    """The entry of slopes whose line has the least mean squared error.

    x, y: shape (n,). w0: a number. slopes: shape (k,). Returns a number.
    """
    errors = [mean_squared_error(line(x, w0, w1), y) for w1 in slopes]
    return slopes[np.argmin(errors)]


def table_cases(rng: Rng) -> Cases:
    yield (np.array([[1.0, 10.0], [2.0, 20.0], [6.0, 60.0]]),)
    for shape in ((4, 4), (5, 3), (3, 6), (7, 1)):
        yield (numbers(rng, *shape, mean=3),)
    yield (balanced(rng, 6, 2),)
    yield (np.column_stack([np.zeros(4), np.full(4, 2.5), numbers(rng, 4, mean=3)]),)
    yield (negatives(rng, 4, 2),)


@code(cases=table_cases, topics="1.1")
def center_columns(X: Array) -> Array:
    """X with each column's mean subtracted from that column.

    X: shape (n, d). Returns shape (n, d).
    """
    return X - X.mean(axis=0)
