"""Chapter 10's exercises on solving ridge regression."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import (
    TOY_DESIGN,
    TOY_Y,
    constant_design,
    design,
    faint_design,
    non_negative,
    numbers,
)
from lib267.course.ch10_regularization.gaussian_prior import SIZES, strength
from lib267.course.structured import structured_data, structured_fits
from lib267.exercises import Cases, Rng, code


def ridge_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y, 1.0
    for n, d in [*SIZES, (3, 5)]:
        yield design(rng, n, d), numbers(rng, n, mean=3), strength(rng)
    yield design(rng, 8, 2), numbers(rng, 8), 0.0
    yield design(rng, 7, 2)[:, [0, 1, 2, 2]], numbers(rng, 7), 0.5
    for X, y in structured_data(rng):
        yield X, y, strength(rng)
    yield TOY_DESIGN[2:], TOY_Y[2:], 1.5
    yield constant_design(rng, 5), numbers(rng, 5, mean=3), 1.5
    yield faint_design(rng, 9, 3), numbers(rng, 9), 0.0
    yield design(rng, 3, 2), numbers(rng, 3, mean=3), 1.5  # a square X


@code(
    cases=ridge_cases,
    topics="10.3",
    forbid="Ridge RidgeCV ridge_regression",
    inapplicable=non_negative("lam"),
)
def ridge(X: Array, y: Array, lam: float) -> Array:
    """The weights that minimise J. The first column of X is ones, and its weight is unpenalised.

    X: shape (n, d + 1). y: shape (n,). lam: a number, 0 or more. Returns shape (d + 1,).
    If lam is 0, the columns of X are linearly independent.
    """
    D = np.eye(X.shape[1])
    D[0, 0] = 0
    return np.linalg.solve(X.T @ X + lam * D, X.T @ y)


def faulty_batch_gradient(w: Array, X_batch: Array, y_batch: Array, lam: float, n: int) -> Array:
    data_part = X_batch.T @ (X_batch @ w - y_batch) / len(y_batch)
    return data_part + lam * w


def batch_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0]), TOY_DESIGN[:1], TOY_Y[:1], 6.0, 3
    for b, d, n in [(3, 1, 10), (1, 2, 7), (5, 3, 40), (6, 2, 6)]:
        yield numbers(rng, d + 1), design(rng, b, d), numbers(rng, b), strength(rng), n
    for fit in structured_fits(rng):
        yield *fit, strength(rng), 20
    yield np.array([1.0, 2.0]), TOY_DESIGN, TOY_Y, 0.0, 9
    # A square batch. The slopes equal the intercept, and one input is constant.
    yield np.full(3, 1.5), constant_design(rng, 3), numbers(rng, 3), 3.0, 12


@code(
    cases=batch_cases,
    topics="10.3",
    starter=faulty_batch_gradient,
    inapplicable=non_negative("lam"),
)
def ridge_batch_gradient(w: Array, X_batch: Array, y_batch: Array, lam: float, n: int) -> Array:
    """One mini-batch's estimate of the gradient of J / n.

    w: shape (d + 1,). X_batch: shape (b, d + 1). y_batch: shape (b,). lam: a number.
    n: the number of points in the whole training set. Returns shape (d + 1,).
    """
    data_part = X_batch.T @ (X_batch @ w - y_batch) / len(y_batch)
    w_tilde = np.concatenate([[0.0], w[1:]])
    return data_part + lam / n * w_tilde
