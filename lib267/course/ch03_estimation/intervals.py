"""Chapter 3's exercises on the Gaussian interval and its coverage."""

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, numbers, positive
from lib267.exercises import Cases, Rng, code


def interval_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 4.0, 5.0]), 9.0, 0.05
    for n, delta in [(3, 0.1), (7, 0.01), (20, 0.32), (5, 0.05)]:
        yield numbers(rng, n, mean=3), round(rng.uniform(2, 8), 1), delta
    yield balanced(rng, 6), 3.0, 0.1
    yield np.zeros(5), 2.0, 0.2
    yield negatives(rng, 9), 0.5, 0.1
    yield np.array([2.5]), 4.0, 0.1
    for delta in (0.001, 0.8):
        yield numbers(rng, 4, mean=3), 2.5, delta


@code(cases=interval_cases, topics="3.4", forbid="interval", inapplicable=positive("var"))
def gaussian_interval(x: Array, var: float, delta: float) -> tuple[float, float]:
    """The Gaussian confidence interval for the mean, at level 1 - delta.

    x: shape (n,). var: the variance of one draw. delta: a number. Returns two numbers: (low, high).
    """
    z = scipy.special.ndtri(1 - delta / 2)
    eps = z * np.sqrt(var / len(x))
    return x.mean() - eps, x.mean() + eps


def coverage_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 4.0]), np.array([3.0, 5.0, 6.0]), 2.0
    yield np.array([2.0, 0.0, 1.0, 3.0, -1.0]), np.array([4.0, 2.0, 3.0, 5.0, 1.0]), 2.0
    yield np.array([1.0, 1.0, -2.0, 4.0]), np.array([2.0, 3.0, 1.0, 6.0]), 1.0
    for count in (7, 12, 40):
        mu = round(rng.uniform(-3, 3), 3)
        centres, margins = numbers(rng, count, mean=mu), rng.uniform(1, 3, count).round(2)
        yield (centres - margins).round(2), (centres + margins).round(2), mu
    ends = balanced(rng, 7)
    yield from [(ends, ends + 2, 0.0), (ends - 2, ends, 0.5), (np.zeros(4), np.zeros(4), 0.0)]
    yield np.array([-6.0, -5.0, -3.0]), np.array([-4.5, -2.0, -1.0]), -4.0
    yield np.array([1.0]), np.array([3.0]), 2.5


@code(cases=coverage_cases, topics="3.4")
def interval_coverage(lows: Array, highs: Array, mu: float) -> np.floating:
    """The proportion of the intervals [lows[i], highs[i]] that contain mu.

    lows, highs: shape (repeats,). mu: a number. Returns a number between 0 and 1.
    """
    return np.mean((lows <= mu) & (mu <= highs))
