"""Chapter 2's exercises on the densities of one variable, and on the central limit theorem."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import FAR_OFF, balanced, numbers
from lib267.exercises import Cases, Rng, code


def uniform_cases(rng: Rng) -> Cases:
    yield np.array([-1.0, 0.25, 1.0]), 0.0, 0.5
    for width in (0.2, 1.5, 4.0):
        a = round(rng.uniform(-3, 3), 1)
        b = round(a + width, 1)
        yield np.array([a - 1, a, a + width / 4, a + width / 2, b, b + 0.1]), a, b
    yield balanced(rng, 7), -2.0, 0.0
    yield np.zeros(4), -3.0, -1.0
    yield np.array([-4.0, -2.5, 0.5]), -3.0, -1.0


@code(cases=uniform_cases, topics="2.4 2.5", forbid="pdf logpdf")
def uniform_pdf(x: Array, a: float, b: float) -> Array:
    """The uniform density on [a, b], ends included, and 0 outside.

    x: shape (n,). a, b: numbers, a < b. Returns shape (n,).
    """
    inside = (a <= x) & (x <= b)
    return inside / (b - a)


def density_cases(rng: Rng) -> Cases:
    yield np.array([-1.0, 1.0, 2.0]), 1.0, 4.0
    yield np.array([-1.0, 0.0, 0.5, 2.0]), 0.0, 1.0
    for var in (0.04, 0.5, round(rng.uniform(5, 9), 1)):
        mu = round(rng.uniform(-3, 3), 1)
        yield (mu + np.sqrt(var) * np.linspace(-3, 3, 25)).round(2), mu, var
    yield np.zeros(4), -1.5, 2.0
    x = np.array([-2.0, -2.0, 0.0, 0.5, 3.5])
    for shift, scale in FAR_OFF:
        yield shift + scale * x, shift, 3 * scale**2
    yield 1e-7 * x, 1e-7, 3e-14  # so that no floor under the variance goes unseen


@code(cases=density_cases, topics="2.8", forbid="pdf logpdf gaussian_log_pdf")
def gaussian_pdf(x: Array | float, mu: Array | float, var: Array | float) -> Array:
    """The density of N(mu, var) at each x. var is the variance.

    x: shape (n,). mu, var: numbers. Returns shape (n,).
    """
    return np.exp(-((x - mu) ** 2) / (2 * var)) / np.sqrt(2 * np.pi * var)


@code(cases=density_cases, topics="2.9", forbid="pdf logpdf laplace_pdf")
def matched_laplace_pdf(x: Array, mu: float, var: float) -> Array:
    """The density at each x of the Laplace distribution with mean mu and variance var.

    x: shape (n,). mu, var: numbers. Returns shape (n,).
    """
    # The variance is 2 b^2, so solve that for the scale.
    b = np.sqrt(var / 2)
    return np.exp(-np.abs(x - mu) / b) / (2 * b)


def mean_cases(rng: Rng) -> Cases:
    yield np.array([[1.0, 2.0, 3.0, 6.0], [0.0, 1.0, 1.0, 0.0]]), 1.0, 9.0
    for runs, n in [(3, 1), (3, 2), (4, 7), (9, 5)]:
        yield numbers(rng, runs, n), round(rng.uniform(0.5, 2), 1), round(rng.uniform(2, 5), 1)
    yield balanced(rng, 6, 3), 0.0, 3.0
    yield balanced(rng, 6, 3).T.copy(), -1.5, 2.0  # every run's mean is 0
    yield numbers(rng, 4, 4), 0.5, 3.0  # as many runs as draws


@code(cases=mean_cases, topics="2.8 2.15")
def standardized_means(draws: Array, mu: float, var: float) -> Array:
    """The standardised mean of each row.

    draws: shape (runs, n). mu, var: the mean and variance of one draw. Returns shape (runs,).
    """
    n = draws.shape[1]
    return (draws.mean(axis=1) - mu) / np.sqrt(var / n)
