"""Chapter 2's exercises on counts and waiting times."""

import math

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import not_uniform, positive
from lib267.exercises import Cases, Rng, code


def binomial_cases(rng: Rng) -> Cases:
    yield 1, 3, 0.2
    yield 0, 1, 0.3
    yield 4, 4, 0.9
    for n in (5, 8, 15):
        yield int(rng.integers(2, n - 1)), n, round(rng.uniform(0.25, 0.45), 2)
    yield 0, 0, 0.4
    yield int(rng.integers(110, 130)), 400, 0.3  # 400! is too large for a float


@code(cases=binomial_cases, topics="2.5 2.17", forbid="pmf logpmf", inapplicable=positive("alpha"))
def binomial_probability(k: int, n: int, alpha: float) -> float:
    """The probability of exactly k successes in n independent trials.

    k, n: whole numbers, 0 <= k <= n. alpha: strictly between 0 and 1. Returns a number.
    """
    return math.comb(n, k) * alpha**k * (1 - alpha) ** (n - k)


def count_ignoring_length(k: int, rate: float, length: float) -> float:
    lam = rate
    return lam**k * math.exp(-lam) / math.factorial(k)


def window_cases(rng: Rng) -> Cases:
    yield 1, 2.0, 3.0
    yield 0, 2.0, 1.0
    for k, length in [(0, 0.5), (2, 0.25), (3, 1.5), (7, 4.0)]:
        yield k, round(rng.uniform(1.2, 3), 1), length
    yield 24, 4.5, 5.0  # 24! is too large for numpy's integers
    yield 25, 3, 8  # and so is 24 ** 25, where the rate and the length are integers


@code(
    cases=window_cases,
    topics="2.6",
    starter=count_ignoring_length,
    inapplicable=positive("rate length")
    | {"large positive": "the textbook formula overflows for a large mean"},
)
def count_probability(k: int, rate: float, length: float) -> float:
    """The probability of exactly k events in a window of a Poisson process.

    k: a whole number. rate: events per hour. length: hours. Returns a number.
    """
    lam = float(rate * length)  # a high power of an integer can overflow in numpy
    return lam**k * math.exp(-lam) / math.factorial(k)


def waiting_cases(rng: Rng) -> Cases:
    for alpha, rate in [(1, 2.0), (3, 0.4), (5, round(rng.uniform(2.5, 4), 1))]:
        yield alpha, rate, 3000, rng


def verify_waits(times: Array, alpha: int, rate: float, size: int, _: Rng) -> str | None:
    def is_gamma(shape: int, rate: float) -> bool:
        return not not_uniform(scipy.special.gammainc(shape, rate * np.maximum(times, 0)))

    if not times.any():
        return "one_gap_short"
    if np.ptp(times) == 0:
        return "All your waiting times are equal. Each needs its own random gaps."
    if (times % 1 == 0).all():
        return "counts"
    if (np.diff(times) >= 0).all():
        return "clock_runs_on"
    if is_gamma(alpha, rate):
        return None
    for mistake, law in {
        "rate_as_scale": (alpha, 1 / rate),
        "one_gap": (1, rate),
        "one_gap_repeated": (1, rate / alpha),
        "mean_gap": (alpha, rate * alpha),
        "one_gap_short": (max(alpha - 1, 1), rate),
        "one_gap_extra": (alpha + 1, rate),
        "unit_rate": (alpha, 1),
    }.items():
        if is_gamma(*law):
            return mistake
    if not not_uniform((-np.expm1(-rate * np.maximum(times, 0))) ** alpha):
        return "longest_gap"
    return (
        f"Your times do not follow the Gamma distribution. Their mean is {times.mean():.3g} and "
        f"their variance {times.var():.3g}; it has {alpha / rate:.3g} and {alpha / rate**2:.3g}."
    )


@code(
    cases=waiting_cases,
    topics="2.7",
    verify=verify_waits,
    forbid="gamma standard_gamma",
    inapplicable=positive("alpha"),
)
def waiting_times(alpha: int, rate: float, size: int, rng: Rng) -> Array:
    """Independent draws of the time until event number alpha of a Poisson process.

    alpha, size: whole numbers, 1 or more. rate: events per hour. rng: a generator.
    Returns shape (size,), in hours.
    """
    # One row of gaps for each wait. The mean gap is the inverse of the rate.
    gaps = rng.exponential(1 / rate, size=(size, alpha))
    return gaps.sum(axis=1)
