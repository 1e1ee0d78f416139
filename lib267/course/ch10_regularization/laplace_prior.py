"""Chapter 10's exercises on the lasso."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import (
    TOY_DESIGN,
    TOY_Y,
    constant_design,
    design,
    negatives,
    non_negative,
    numbers,
    positive,
    several,
)
from lib267.course.structured import structured_data
from lib267.exercises import Cases, Rng, code
from lib267.regression import mse_gradient


def threshold_cases(rng: Rng) -> Cases:
    yield np.array([5.0, 1.0, -1.0, -5.0]), 2.0
    yield np.array([1.5, -1.5, 0.0, 4.0, -0.25]), 1.5
    yield numbers(rng, 5), 0.0
    for size in (6, 11):
        yield numbers(rng, size), round(rng.uniform(0.3, 1.9), 2)
    yield np.array([1e6, 2.0, 2.0, -1e6]), 3.0
    yield np.zeros(3), 0.5
    yield np.array([0.0, 1.5, -2.0]), 0.0


@code(cases=threshold_cases, topics="10.5", inapplicable=non_negative("t"))
def soft_threshold(u: Array, t: float | Array) -> Array:
    """Each entry of u, moved towards 0 by t, but not past it.

    u: shape (k,). t: a number, 0 or more. Returns shape (k,).
    """
    return np.sign(u) * np.maximum(np.abs(u) - t, 0)


def descent_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y, 6.0, 0.1, 1
    yield TOY_DESIGN, TOY_Y, 6.0, 0.1, 2
    yield TOY_DESIGN, TOY_Y, 60.0, 0.1, 3
    yield TOY_DESIGN, TOY_Y, 0.3, 0.1, 4
    for n, d, steps in [(6, 2, 3), (9, 4, 5), (12, 3, 20)]:
        yield design(rng, n, d), numbers(rng, n, mean=1), round(rng.uniform(3, 9), 1), 0.05, steps
    for X, y in structured_data(rng):
        yield X, y, 4.0, 0.05, 3
    yield TOY_DESIGN, TOY_Y, 6.0, 0.1, 0
    # Every step is tiny, as if it had converged, but together they count.
    yield TOY_DESIGN, 1e-7 * TOY_Y, 0.0, 0.01, 40
    yield design(rng, 6, 2), negatives(rng, 6), 4.0, 0.05, 3
    yield TOY_DESIGN[2:], TOY_Y[2:], 3.0, 0.05, 2
    yield constant_design(rng, 5), numbers(rng, 5, mean=3), 4.0, 0.05, 3
    for n, d in [(3, 2), (3, 5)]:  # square, then wide
        yield design(rng, n, d), numbers(rng, n, mean=3), 4.0, 0.05, 3


@code(
    cases=descent_cases,
    topics="10.4 10.5",
    forbid="Proximal Lasso",
    inapplicable=non_negative("lam") | positive("eta"),
)
def lasso_descent(X: Array, y: Array, lam: float, eta: float, steps: int) -> Array:
    """The weights after `steps` rounds of proximal gradient descent, starting from zeros.

    X: shape (n, d + 1). y: shape (n,). lam, eta: numbers. steps: a whole number.
    Returns shape (d + 1,).
    """
    w = np.zeros(X.shape[1])
    for _ in range(steps):
        w = w - eta * mse_gradient(w, X, y)
        w[1:] = soft_threshold(w[1:], eta * lam / (2 * len(y)))
    return w


def lambda_max_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y
    yield TOY_DESIGN, -TOY_Y
    for n, d in [(5, 2), (8, 3), (12, 4)]:
        X, y = design(rng, n, d), numbers(rng, n, mean=3)
        # Each way up, so that the largest derivative is negative once.
        yield X, y
        yield X[:, [0, *range(d, 0, -1)]], -y
    yield from structured_data(rng)
    yield TOY_DESIGN[1:], TOY_Y[1:]
    yield design(rng, 3, 5), numbers(rng, 3, mean=3)  # more features than points


@code(
    cases=lambda_max_cases,
    topics="10.4",
    equivalent={
        "y - y.mean() -> y.mean() - y": "only the sizes of the derivatives count",
        "1: -> 0:": "the derivative for the best intercept is 0",
    },
    inapplicable=several("X", "one point leaves the slopes open at lam = 0"),
)
def lasso_lambda_max(X: Array, y: Array) -> float:
    """The least lam at which all the lasso's slopes are 0. The intercept is unpenalised.

    X: shape (n, d + 1), not necessarily centred. y: shape (n,). Returns a number.
    """
    # With every slope at 0, the best intercept is the mean target, so that is every prediction.
    # Below are the summed loss's partial derivatives there, apart from their sign.
    # A slope stays at 0 while its own is at most half of lam in size, and all must stay.
    derivatives = X[:, 1:].T @ (y - y.mean())
    return 2 * np.abs(derivatives).max()
