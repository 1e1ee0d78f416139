"""Chapter 8's exercises on finding the best weights, by solving and by descent."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, TOY_Y, design, faint_design, numbers, positive, several
from lib267.course.ch08_linear_regression.losses import mse_gradient
from lib267.course.structured import structured_data, structured_fits
from lib267.exercises import Cases, Rng, code


def solve_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y
    for n, d in [(5, 1), (7, 2), (12, 3), (40, 5)]:
        yield design(rng, n, d), numbers(rng, n)
    yield numbers(rng, 8, 2), numbers(rng, 8)
    yield from structured_data(rng)
    yield TOY_DESIGN[1:], TOY_Y[1:]
    yield faint_design(rng, 9, 3), numbers(rng, 9)
    groups = np.eye(6)[np.arange(12) % 6]  # of equal size, so an eigenvalue is repeated
    yield np.c_[np.ones(12), groups[:, 1:]], numbers(rng, 12)


@code(
    cases=solve_cases,
    topics="8.4",
    forbid="LinearRegression",
    inapplicable=several("X", "one point does not determine a line"),
)
def least_squares(X: Array, y: Array) -> Array:
    """The weights that minimise the squared loss.

    X: shape (n, d + 1). y: shape (n,). Returns shape (d + 1,).
    """
    return np.linalg.solve(X.T @ X, X.T @ y)


def epoch_cases(rng: Rng) -> Cases:
    yield np.zeros(2), TOY_DESIGN, TOY_Y, 0.1, 2
    for n, d, b in [(6, 1, 2), (7, 2, 3), (5, 3, 1), (4, 2, 4), (10, 3, 4), (3, 1, 8)]:
        yield numbers(rng, d + 1), design(rng, n, d), numbers(rng, n), 0.05, b
    for w, X, y in structured_fits(rng):
        yield w, X, y, 0.05, 3
    # The first batch is fitted already, so its step is 0. The second still has to be taken.
    yield np.array([-2.0, 3.0]), TOY_DESIGN, TOY_Y, 0.1, 2
    yield np.array([2.0, -1.0]), TOY_DESIGN[2:], TOY_Y[2:], 0.1, 1


@code(cases=epoch_cases, topics="8.4", inapplicable=positive("eta"))
def regression_epoch(w: Array, X: Array, y: Array, eta: float, b: int) -> Array:
    """The weights after one epoch of mini-batch descent on the squared loss.

    w: shape (d + 1,). X: shape (n, d + 1). y: shape (n,). eta: a number. b: a whole number.
    Returns shape (d + 1,).
    """
    for start in range(0, len(y), b):
        rows = slice(start, start + b)
        w = w - eta * mse_gradient(w, X[rows], y[rows])
    return w
