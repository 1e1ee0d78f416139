"""Chapter 12's exercises on many weights."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import (
    TOY_DESIGN,
    TOY_Y,
    balanced_design,
    constant_design,
    design,
    negatives,
    numbers,
    positive,
)
from lib267.course.ch12_bayesian_regression.known_noise import above_zero
from lib267.course.structured import structured_data
from lib267.exercises import Cases, Rng, code


def posterior_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y, 4.0, 2.0
    for n, d in [(6, 2), (15, 4), (2, 3)]:
        yield design(rng, n, d), numbers(rng, n, mean=3), above_zero(rng), above_zero(rng, 0.2, 0.8)
    for X, y in structured_data(rng):
        yield X, y, 2.5, 3.0
    yield design(rng, 5, 2), negatives(rng, 5), 2.5, 3.0
    yield TOY_DESIGN[2:], TOY_Y[2:], 4.0, 2.0
    yield constant_design(rng, 5), numbers(rng, 5, mean=3), 2.5, 1.5
    yield design(rng, 3, 2), numbers(rng, 3, mean=3), 2.5, 1.5  # a square X


@code(
    cases=posterior_cases,
    topics="12.10",
    forbid="weights_posterior",
    inapplicable=positive("lam var"),
)
def weights_mean_and_cov(X: Array, y: Array, var: float, lam: float) -> tuple[Array, Array]:
    """The Gaussian posterior of the weights, with a flat prior on the intercept.

    X: shape (n, d + 1), ones first. y: shape (n,). var, lam: positive numbers.
    Returns (mean, covariance), of shapes (d + 1,) and (d + 1, d + 1).
    """
    identity = np.eye(X.shape[1])
    D = identity.copy()
    D[0, 0] = 0
    A = X.T @ X + lam * D
    return np.linalg.solve(A, X.T @ y), var * np.linalg.solve(A, identity)


def variance_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, np.array([[2.0, -1.0], [-1.0, 1.0]]), 4.0
    for m, d in [(1, 2), (5, 2), (3, 4)]:
        root = rng.integers(-3, 4, (d + 1, d + 1))
        yield design(rng, m, d), root @ root.T / 10 + np.eye(d + 1), above_zero(rng)
    yield balanced_design(rng, 6, 1), np.array([[0.5, -0.25], [-0.25, 3.0]]), 2.5
    yield TOY_DESIGN[1:], np.array([[2.0, -1.0], [-1.0, 1.0]]), 2.5  # a square X_new


@code(cases=variance_cases, topics="12.10", inapplicable=positive("var"))
def new_target_variances(X_new: Array, cov: Array, var: float) -> Array:
    """The variance of a new y at each row of X_new.

    X_new: shape (m, d + 1). cov: shape (d + 1, d + 1), the covariance of the weights.
    var: the noise variance. Returns shape (m,).
    """
    return np.array([x @ cov @ x + var for x in X_new])
