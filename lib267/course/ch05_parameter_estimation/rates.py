"""Chapter 5's exercises on a rate with a Gamma prior, and its lab."""

import numpy as np

from lib267 import datasets
from lib267.arguments import Array
from lib267.course.cases import non_negative, positive
from lib267.course.ch05_parameter_estimation.coins import parameter
from lib267.course.ch05_parameter_estimation.estimators import exponential_mle
from lib267.course.ch05_parameter_estimation.likelihood import waits
from lib267.exercises import Cases, Rng, code
from lib267.inference import gamma_quantile


def count_cases(rng: Rng) -> Cases:
    yield 2.0, 1.0, np.array([3, 0, 4])
    for n, rate in [(1, 6), (4, 0), (6, 3), (25, 2)]:
        yield parameter(rng), parameter(rng, 0.2, 4), rng.poisson(rate, n)


@code(cases=count_cases, topics="5.9 5.10", inapplicable=positive("alpha beta"))
def gamma_update(alpha: float, beta: float, counts: Array) -> tuple[float, float]:
    """The parameters of the Gamma posterior after Poisson counts, from a Gamma(alpha, beta) prior.

    alpha, beta: the prior's shape and rate. counts: whole numbers, shape (n,).
    Returns two numbers: the new (shape, rate).
    """
    # With the total S, the likelihood is proportional to w^S exp(-n w).
    # Multiplying by the prior adds S to the shape, and n to the rate.
    return alpha + counts.sum(), beta + counts.size


def summary_cases(rng: Rng) -> Cases:
    yield 3.0, 2.0
    yield 1.0, 4.0
    for low, high in [(0.3, 0.9), (1.1, 1.9), (3, 9), (20, 90)]:
        yield parameter(rng, low, high), parameter(rng, 1.5, 6)


@code(cases=summary_cases, topics="5.8 5.10")
def gamma_summaries(alpha: float, beta: float) -> tuple[float, float, float]:
    """Three point estimates from a Gamma distribution.

    alpha, beta: its shape and rate, both positive. Returns three numbers: (mode, median, mean).
    """
    # The log density has the derivative (shape-1)/w - rate, which is zero at the mode.
    # If that w is not positive, the density is highest at the boundary.
    mode = max(alpha - 1, 0) / beta
    return mode, gamma_quantile(0.5, alpha, beta), alpha / beta


def lab_cases(rng: Rng) -> Cases:
    yield np.array([10.0, 20.0, 60.0]), 30.0, 2.0, 50.0, 0.1
    # With long waits, many wrong posteriors give a chance of 0. Short waits tell them apart.
    yield np.array([0.5, 2.5, 1.0, 3.0]), 0.5, 3.0, 1.5, 0.2
    days = datasets.load("strikes")["days"]
    for n, t, delta in [(5, 14.0, 0.2), (20, 45.0, 0.05), (50, 90.0, 0.01)]:
        yield rng.choice(days, n, replace=False), t, parameter(rng), parameter(rng, 5, 60), delta
    yield np.array([4.0, 9.0, 4.0, 1.0]), 0.0, 2.0, 5.0, 0.1
    yield waits(rng, 5, 400) + 800, 900.0, 2.0, 1500.0, 0.1
    yield np.array([4.0]), 3.0, 2.0, 5.0, 0.1
    for delta in (0.001, 0.8):
        yield np.array([4.0, 9.0, 2.0]), 3.0, 2.0, 5.0, delta


@code(
    cases=lab_cases,
    topics="5.3 5.8 5.9",
    points=5,
    inapplicable=non_negative("t") | positive("alpha beta") | positive("x delta"),
)
def long_wait_chance(
    x: Array, t: float, alpha: float, beta: float, delta: float
) -> tuple[float, float, float]:
    """The chance that an exponential wait exceeds t: its MLE, and a credible interval.

    x: waiting times, shape (n,). t: a number. alpha, beta: the prior's shape and rate.
    delta: between 0 and 1. Returns three numbers: (mle, low, high).
    """
    # With the total S, the likelihood is w^n exp(-S w): n adds to the shape, S to the rate.
    shape, rate = alpha + len(x), beta + x.sum()
    slow = gamma_quantile(delta / 2, shape, rate)
    fast = gamma_quantile(1 - delta / 2, shape, rate)
    # A higher rate gives a lower chance, so the two ends change places.
    return np.exp(-exponential_mle(x) * t), np.exp(-fast * t), np.exp(-slow * t)
