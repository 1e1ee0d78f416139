"""Chapter 8's exercises on the likelihood, the squared loss and its gradient."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, design, numbers
from lib267.course.ch08_linear_regression.model import fit_cases
from lib267.exercises import Cases, Rng, code


def nll_cases(rng: Rng) -> Cases:
    for w, X, y in fit_cases(rng):
        yield w, X, y, round(rng.uniform(1.5, 5), 1)
    # The product of this many densities underflows to 0, though none of them does.
    yield numbers(rng, 3, sd=0.5), design(rng, 600, 2), numbers(rng, 600), 0.5
    # With so little noise the densities are above 1, and the result is negative.
    yield np.array([1.0, 2.0]), TOY_DESIGN, np.array([3.1, 4.9, 7.0]), 0.02


@code(
    cases=nll_cases,
    topics="8.2",
    equivalent={"X @ w - y -> y - X @ w": "the residuals are squared"},
)
def regression_nll(w: Array, X: Array, y: Array, var: float) -> float:
    """The negative log-likelihood of the targets, summed over the points.

    w: shape (d + 1,). X: shape (n, d + 1). y: shape (n,). var: a number. Returns a number.
    """
    residuals = X @ w - y
    return residuals @ residuals / (2 * var) + len(y) / 2 * np.log(2 * np.pi * var)


@code(
    cases=fit_cases,
    topics="8.3",
    equivalent={"X @ w - y -> y - X @ w": "the residuals are squared"},
)
def squared_loss(w: Array, X: Array, y: Array) -> float:
    """The objective c(w): half the mean squared residual.

    w: shape (d + 1,). X: shape (n, d + 1). y: shape (n,). Returns a number.
    """
    residuals = X @ w - y
    return residuals @ residuals / (2 * len(y))


@code(cases=fit_cases, topics="8.3")
def mse_gradient(w: Array, X: Array, y: Array) -> Array:
    """The gradient of c(w) = ||Xw - y||^2 / (2n).

    w: shape (d + 1,). X: shape (n, d + 1). y: shape (n,). Returns shape (d + 1,).
    """
    residuals = X @ w - y
    return X.T @ residuals / len(y)
