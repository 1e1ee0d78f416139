"""Chapter 3's exercises on trading bias for variance."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, non_negative, numbers
from lib267.exercises import Cases, Rng, code


def estimate_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 6.0]), 5.0
    for repeats, truth in [(4, -1.5), (7, 0.0), (20, 6.5)]:
        yield numbers(rng, repeats, mean=2), truth
    yield balanced(rng, 6), 0.0
    yield np.zeros(4), 1.5
    yield negatives(rng, 5), -1.0
    yield np.array([2.5]), 4.0


@code(cases=estimate_cases, topics="3.1 3.9")
def estimator_error_parts(estimates: Array, truth: float) -> tuple[float, float, float]:
    """The bias, variance and mean squared error of these estimates.

    estimates: shape (repeats,). truth: the parameter.
    Returns three numbers: (bias, variance, mse).
    """
    centre = estimates.mean()
    variance = np.mean((estimates - centre) ** 2)
    return centre - truth, variance, np.mean((estimates - truth) ** 2)


def shrinkage_cases(rng: Rng) -> Cases:
    yield 0.5, 3.0, 8.0, 2
    for c, n in [(1.0, 5), (0.0, 3), (0.8, 10), (0.3, 1), (1.2, 7)]:
        yield c, round(rng.choice([-1, 1]) * rng.uniform(1.2, 4), 1), round(rng.uniform(2, 9), 1), n
    yield -0.5, 0.0, 6.0, 4
    yield -0.5, 3.0, 0.0, 4


@code(
    cases=shrinkage_cases,
    topics="3.9",
    inapplicable=non_negative("var"),
    equivalent={"c - 1 -> 1 - c": "the bias is squared"},
)
def shrunken_mean_mse(c: float, mu: float, var: float, n: int) -> float:
    """The MSE of c times the mean of n draws, as an estimator of mu.

    c, mu: numbers. var: the variance of one draw. n: a whole number. Returns a number.
    """
    # The expectation is c times mu, and the bias is that minus mu.
    bias = (c - 1) * mu
    # The factor c comes out of the sample mean's variance squared.
    variance = c**2 * var / n
    return variance + bias**2
