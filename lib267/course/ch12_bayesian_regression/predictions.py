"""Chapter 12's exercises on predicting, when the noise variance is known."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_X, balanced, extremes, negatives, numbers, positive
from lib267.course.ch12_bayesian_regression.known_noise import above_zero
from lib267.exercises import Cases, Rng, code
from lib267.probability import gaussian_pdf


def averaging_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 2.0, 4.0]), 2.0, np.array([0.0, 2.0]), np.array([0.25, 0.75]), 4.0
    for m, k in [(4, 3), (2, 5), (9, 6)]:
        probs = rng.dirichlet(np.full(k, 2))
        yield (
            numbers(rng, m),
            -above_zero(rng, 1.2, 2),
            numbers(rng, k, sd=1),
            probs,
            above_zero(rng),
        )
    probs = np.array([0.25, 0.0, 0.125, 0.25, 0.3125, 0.0625])
    yield balanced(rng, 7), 0.5, balanced(rng, 6), probs, 4.0
    yield np.zeros(2), 0.0, TOY_X, np.array([0.5, 0.2, 0.3]), 2.5
    yield np.array([-1.0, 2.0]), 0.0, TOY_X, np.array([0.5, 0.2, 0.3]), 2.5
    for y_new in extremes(rng, 3):
        yield y_new, 1.5, TOY_X, np.array([0.5, 0.2, 0.3]), 4.0
    yield np.array([0.0, 2.5]), 2.0, np.array([1.5]), np.ones(1), 4.0
    # Far from the likely slope, the unlikely one gives all the density.
    yield np.array([0.0, 10.0]), 2.0, np.array([0.0, 5.0]), np.array([1 - 5e-7, 5e-7]), 0.25


@code(
    cases=averaging_cases,
    topics="12.9",
    inapplicable={"all zeros in grid": "the candidates differ"},
    equivalent={
        "gaussian_pdf(y, grid * x_new, var) -> gaussian_pdf(grid * x_new, y, var)": (
            "the density depends only on the distance between the two"
        )
    },
)
def averaged_density(y_new: Array, x_new: float, grid: Array, probs: Array, var: float) -> Array:
    """The predictive density of each y_new, at the one input x_new.

    y_new: shape (m,). x_new, var: numbers. grid: shape (k,), the candidate slopes.
    probs: shape (k,), their posterior probabilities, which add up to 1. Returns shape (m,).
    """
    return np.array([probs @ gaussian_pdf(y, grid * x_new, var) for y in y_new])


def plug_in_predictive(x_new: Array, mu_n: float, var_n: float, var: float) -> tuple[Array, Array]:
    means = x_new * mu_n
    variances = np.full(len(x_new), var)
    return means, variances


def predictive_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 3.0]), 2.0, 0.5, 4.0
    for m in (2, 7):
        yield numbers(rng, m), -above_zero(rng), above_zero(rng, 0.1, 0.8), above_zero(rng)
    yield balanced(rng, 6), 0.0, 0.5, 3.0
    yield np.zeros(2), 1.5, 0.5, 3.0
    yield negatives(rng, 3), 1.5, 0.5, 3.0


@code(
    cases=predictive_cases,
    topics="12.8 12.9",
    starter=plug_in_predictive,
    inapplicable=positive("var_n var"),
)
def slope_predictive(x_new: Array, mu_n: float, var_n: float, var: float) -> tuple[Array, Array]:
    """The posterior predictive distribution of a new y at each input.

    x_new: shape (m,). mu_n, var_n: the posterior's mean and variance. var: the noise variance.
    Returns two arrays of shape (m,): (means, variances).
    """
    means = x_new * mu_n
    variances = x_new**2 * var_n + var
    return means, variances
