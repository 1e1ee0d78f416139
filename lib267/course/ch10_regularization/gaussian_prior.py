"""Chapter 10's exercises on the Gaussian prior, and the penalty that it gives."""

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
    several,
)
from lib267.course.structured import small_weights, structured_fits
from lib267.exercises import Cases, Rng, code

SIZES = [(5, 1), (6, 2), (7, 3), (12, 4), (30, 5)]


def strength(rng: Rng) -> float:
    """A λ that is neither 1 nor 2, where several mistakes would not show."""
    return round(rng.uniform(2.5, 9), 1)


def prior_cases(rng: Rng) -> Cases:
    yield np.array([5.0, 1.0, -2.0]), 2.0, 4.0
    for _, d in SIZES:
        yield numbers(rng, d + 1), round(rng.uniform(1.3, 2.4), 1), strength(rng)
    yield small_weights(rng), 1.5, strength(rng)
    yield np.zeros(3), 1.5, strength(rng)
    yield negatives(rng, 3) / 100, 0.1, 20.0  # a density above 1, so the result is negative
    yield np.array([1.5, 1.5, -2.0]), 2.0, 3.0  # a slope that equals the intercept


@code(
    cases=prior_cases,
    topics="10.2",
    inapplicable=several("w", "the prior is on the slopes, so there is one"),
)
def weight_prior_nll(w: Array, var: float, lam: float) -> float:
    """Minus the log density of the slopes, under independent N(0, var / lam) priors.

    w: shape (d + 1,), intercept first. var, lam: positive numbers. Returns a number.
    """
    slopes, prior_var = w[1:], var / lam
    return len(slopes) / 2 * np.log(2 * np.pi * prior_var) + slopes @ slopes / (2 * prior_var)


def objective_cases(rng: Rng) -> Cases:
    yield np.array([2.0, -3.0]), TOY_DESIGN, TOY_Y, 4.0
    for n, d in SIZES:
        yield numbers(rng, d + 1), design(rng, n, d), numbers(rng, n), strength(rng)
    for fit in structured_fits(rng):
        yield *fit, strength(rng)
    yield np.array([2.0, -3.0]), TOY_DESIGN, TOY_Y, 0.0
    yield np.array([2.0, -3.0]), TOY_DESIGN[2:], TOY_Y[2:], 4.0
    # The slopes equal the intercept, and one input is constant. Both are penalised.
    yield np.full(3, 1.5), constant_design(rng, 4), numbers(rng, 4), 3.0
    for n, d in [(3, 2), (3, 4)]:  # square, then wide
        yield numbers(rng, d + 1), design(rng, n, d), numbers(rng, n), 3.0


@code(cases=objective_cases, topics="10.1 10.2", inapplicable=non_negative("lam"))
def ridge_objective(w: Array, X: Array, y: Array, lam: float) -> float:
    """J(w): half the summed squared residuals, plus lam / 2 times the summed squared slopes.

    w: shape (d + 1,). X: shape (n, d + 1). y: shape (n,). lam: a number. Returns a number.
    """
    return np.sum((X @ w - y) ** 2) / 2 + lam / 2 * np.sum(w[1:] ** 2)
