"""Chapter 13's exercises on basis functions."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import (
    TOY_X,
    balanced,
    constant_design,
    extremes,
    negatives,
    numbers,
    positive,
)
from lib267.course.structured import MODERATE, structured_splits
from lib267.exercises import Cases, Rng, code
from lib267.features import design_matrix
from lib267.regression import ridge

SIZES = [(4, 1), (3, 5), (6, 2), (25, 4)]


def tanh_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 2.0]), np.array([0.0, -1.0]), 1
    for (n, k), power in zip(SIZES, (2, 3, 1, 2), strict=True):
        yield numbers(rng, n, sd=1), numbers(rng, k, sd=1), power
    yield balanced(rng, 7), balanced(rng, 6), 3
    yield np.zeros(2), np.array([-30.0, 0.5, 30.0]), 1
    yield np.array([-30.0, 0.5, 30.0]), np.zeros(2), 2


@code(cases=tanh_cases, topics="13.5 13.6", inapplicable=MODERATE | positive("power"))
def tanh_basis(x: Array, shifts: Array, power: int) -> Array:
    """One row for each input, and one column for each shift.

    x: shape (n,). shifts: shape (q,). power: a whole number, 1 or more. Returns shape (n, q).
    """
    return np.tanh(x[:, np.newaxis] + shifts) ** power


def radial_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 3.0]), np.array([0.0, 2.0]), 2.0
    for (n, k), length in zip(SIZES, (0.6, 1.5, 3.0, 0.8), strict=True):
        yield numbers(rng, n, sd=1), numbers(rng, k, sd=1), length
    yield balanced(rng, 7), balanced(rng, 6), 1.5
    yield np.zeros(2), TOY_X, 1.5
    yield TOY_X, np.zeros(2), 1.5
    for x in extremes(rng, 3):
        yield x, np.array([3.0, -2.5]), 1.5


@code(
    cases=radial_cases,
    topics="13.5 13.7",
    forbid="rbf_kernel RBF",
    equivalent={"x[:, np.newaxis] - centres -> centres - x[:, np.newaxis]": "it is squared"},
    inapplicable=positive("length"),
)
def radial_basis(x: Array, centres: Array, length: float) -> Array:
    """One row for each input, and one column for each centre.

    x: shape (n,). centres: shape (q,). length: a positive number. Returns shape (n, q).
    """
    distances = (x[:, np.newaxis] - centres) / length
    return np.exp(-(distances**2) / 2)


def fourier_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 0.125, 0.25]), np.array([1.0, 2.0])
    for n, k in SIZES:
        yield numbers(rng, n), rng.uniform(0.1, 3, k).round(2)
    yield balanced(rng, 7), balanced(rng, 6) / 4
    yield np.zeros(2), TOY_X
    yield TOY_X, np.zeros(1)
    yield negatives(rng, 3), negatives(rng, 2)


@code(cases=fourier_cases, topics="13.5 13.8")
def fourier_basis(x: Array, frequencies: Array) -> Array:
    """One row for each input: q sines, then q cosines.

    x: shape (n,). frequencies: shape (q,), in cycles per unit. Returns shape (n, 2q).
    """
    angles = 2 * np.pi * np.outer(x, frequencies)
    return np.hstack([np.sin(angles), np.cos(angles)])


def basis_cases(rng: Rng) -> Cases:
    yield TOY_X[:, np.newaxis], np.array([1.0, 4.0, 2.0]), 2.0, np.array([[0.0], [4.0]])
    for n, k, m, lam in [(7, 2, 3, 0.5), (9, 4, 5, 3.0), (12, 3, 2, 0.0), (6, 3, 6, 10.0)]:
        yield numbers(rng, n, k, mean=1), numbers(rng, n, mean=5), lam, numbers(rng, m, k)
    for Phi, y, Phi_new, _ in structured_splits(rng):
        yield Phi, y, 1.5, Phi_new
    yield negatives(rng, 6, 2), negatives(rng, 6), 1.5, negatives(rng, 3, 2)
    yield np.array([[1.0, 3.0]]), np.array([2.5]), 1.5, numbers(rng, 3, 2)
    for n, k in [(3, 3), (3, 5)]:  # square, then wide
        yield numbers(rng, n, k), numbers(rng, n, mean=5), 1.5, numbers(rng, 3, k)
    yield constant_design(rng, 5)[:, 1:], numbers(rng, 5, mean=5), 1.5, numbers(rng, 3, 2)


@code(cases=basis_cases, topics="13.3 13.5", forbid="Ridge")
def basis_predictions(Phi: Array, y: Array, lam: float, Phi_new: Array) -> Array:
    """The ridge fit to (Phi, y), evaluated on the rows of Phi_new.

    Phi: shape (n, q). y: shape (n,). lam: a number. Phi_new: shape (m, q).
    Neither matrix has a column of ones. Returns shape (m,).
    """
    w = ridge(design_matrix(Phi), y, lam)
    return design_matrix(Phi_new) @ w
