"""Chapter 12's exercises on intervals, from a Gaussian or a t."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, numbers, positive
from lib267.course.ch12_bayesian_regression.known_noise import above_zero
from lib267.course.deferred import stats
from lib267.exercises import Cases, Rng, code


def interval_cases(rng: Rng) -> Cases:
    yield 1.0, 4.0, 0.05
    for delta in (0.01, 0.2, 0.4):
        yield -above_zero(rng), above_zero(rng, 0.1, 0.8), delta
    yield 0.0, 2.25, 0.1
    for delta in (0.001, 0.8):
        yield 1.5, 2.5, delta


@code(
    cases=interval_cases,
    topics="12.3",
    rtol=1e-4,
    atol=1e-4,
    forbid="posterior_interval",
    inapplicable=positive("var_n"),
)
def slope_interval(mu_n: float, var_n: float, delta: float) -> tuple[Array, Array]:
    """The central interval that holds 1 - delta of N(mu_n, var_n).

    All three are numbers. Returns two numbers: (low, high).
    """
    half_width = stats.norm.ppf(1 - delta / 2) * np.sqrt(var_n)
    return mu_n - half_width, mu_n + half_width


def nig_cases(rng: Rng) -> Cases:
    yield 1.0, 15.0, 4.0, 6.0, 0.05
    for delta in (0.01, 0.2, 0.4):
        yield -above_zero(rng), above_zero(rng), above_zero(rng), above_zero(rng, 6, 9), delta
    yield 0.0, 3.0, 2.5, 7.0, 0.1
    yield 1.5, 3.0, 75.0, 90.0, 0.001  # t is near the Gaussian, but is not it
    yield 1.5, 3.0, 2.5, 7.0, 0.8


@code(
    cases=nig_cases,
    topics="12.7",
    rtol=1e-4,
    atol=1e-4,
    forbid="nig_marginal",
    inapplicable=positive("b"),
)
def nig_interval(mu: float, lam: float, a: float, b: float, delta: float) -> tuple[Array, Array]:
    """The central 1 - delta interval for w under NIG(mu, lam, a, b).

    All five are numbers. Returns two numbers: (low, high).
    """
    half_width = stats.t.ppf(1 - delta / 2, 2 * a) * np.sqrt(b / (a * lam))
    return mu - half_width, mu + half_width


def band_cases(rng: Rng) -> Cases:
    inputs = [np.array([-2.0, 0.0, 2.0]), *(numbers(rng, m) for m in (1, 4, 7)), balanced(rng, 6)]
    inputs += [np.array([1.0, 2.5]), np.array([-1.0, 3.0])]
    for x_new, case in zip(inputs, nig_cases(rng), strict=True):
        yield x_new, *case
    yield np.zeros(2), 1.5, 3.0, 2.5, 7.0, 0.1
    yield negatives(rng, 3), 1.5, 3.0, 2.5, 7.0, 0.1


@code(
    cases=band_cases,
    topics="12.8 12.9",
    rtol=1e-4,
    atol=1e-4,
    forbid="nig_predictive",
    inapplicable=positive("lam b"),
)
def nig_band(
    x_new: Array, mu: float, lam: float, a: float, b: float, delta: float
) -> tuple[Array, Array]:
    """The central 1 - delta interval for a new y at each input, under NIG(mu, lam, a, b).

    x_new: shape (m,). The others are numbers. Returns two arrays of shape (m,): (low, high).
    """
    scale = np.sqrt(b / a * (1 + x_new**2 / lam))
    half_width = stats.t.ppf(1 - delta / 2, 2 * a) * scale
    return x_new * mu - half_width, x_new * mu + half_width
