"""Chapter 3's exercises on trading bias for variance."""

from collections.abc import Callable

import numpy as np

from lib267 import estimation
from lib267.course.cases import numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def estimate_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 6.0]), 5.0
    for repeats, truth in [(4, -1.5), (7, 0.0), (20, 6.5)]:
        yield numbers(rng, repeats, mean=2), truth


def _altered_parts(change: Callable[..., tuple[float, ...]]) -> Callable[..., tuple[float, ...]]:
    return lambda estimates, truth: change(*estimation.estimator_error_parts(estimates, truth))


def shrunken_mean_mse(c: float, mu: float, var: float, n: int) -> float:
    bias = (c - 1) * mu
    variance = c**2 * var / n
    return variance + bias**2


def shrinkage_cases(rng: Rng) -> Cases:
    yield 0.5, 3.0, 8.0, 2
    for c, n in [(1.0, 5), (0.0, 3), (0.8, 10), (0.3, 1), (1.2, 7)]:
        yield c, round(rng.choice([-1, 1]) * rng.uniform(1.2, 4), 1), round(rng.uniform(2, 9), 1), n


EXERCISES = [
    Code(
        "estimator_error_parts",
        estimation.estimator_error_parts,
        estimate_cases,
        topics="3.1 3.9",
        hints=[
            "The variance compares the estimates with their own mean. The MSE compares them "
            "with the truth.",
            "With `centre = estimates.mean()`, average `(estimates - centre) ** 2` for one and "
            "`(estimates - truth) ** 2` for the other.",
        ],
        mistakes=[
            Mistake(
                "bias_squared",
                _altered_parts(lambda bias, variance, mse: (bias**2, variance, mse)),
                "You return bias². Give the bias itself, with its sign.",
            ),
            Mistake(
                "truth_minus_estimate",
                _altered_parts(lambda bias, variance, mse: (-bias, variance, mse)),
                "Your bias has the wrong sign. Estimates that run low have negative bias.",
            ),
            Mistake(
                "variance_around_truth",
                _altered_parts(lambda bias, variance, mse: (bias, mse, mse)),
                "Your variance is measured from the truth, which makes it the MSE. Variance is "
                "spread around the estimates' own mean.",
            ),
            Mistake(
                "bias_not_squared",
                _altered_parts(lambda bias, variance, mse: (bias, variance, variance + bias)),
                "You add the bias to the variance, but they are in different units.",
            ),
            Mistake(
                "unbiased_variance",
                lambda e, t: (e.mean() - t, e.var(ddof=1), np.mean((e - t) ** 2)),
                "Your variance divides by one less than the count. Here we want the plain "
                "average, so that the parts add up exactly.",
            ),
            Mistake(
                "unbiased_variance_in_both",
                lambda e, t: (e.mean() - t, e.var(ddof=1), e.var(ddof=1) + (e.mean() - t) ** 2),
                "Your variance divides by one less than the count, and so your sum overshoots "
                "the MSE. Here we want the plain average.",
            ),
        ],
    ),
    Code(
        "shrunken_mean_mse",
        shrunken_mean_mse,
        shrinkage_cases,
        equivalent={"c - 1 -> 1 - c": "the bias is squared"},
        topics="3.9",
        hints=[
            "Find the expectation and the variance of c times the mean, then use "
            "MSE = variance + bias².",
            "E[cZ] = c E[Z] and Var[cZ] = c² Var[Z]. The mean has expectation μ and variance σ²/n.",
            "The bias is `c * mu - mu`.",
        ],
        mistakes=[
            Mistake(
                "variance_not_shrunk",
                lambda c, mu, var, n: var / n + ((c - 1) * mu) ** 2,
                "In your formula shrinking only adds bias. It also changes the variance, which "
                "is the point of doing it.",
                "M3.5",
            ),
            Mistake(
                "factor_not_squared",
                lambda c, mu, var, n: c * var / n + ((c - 1) * mu) ** 2,
                "Multiplying by c scales the standard deviation by c. What about the variance?",
            ),
            Mistake(
                "variance_of_one_draw",
                lambda c, mu, var, n: shrunken_mean_mse(c, mu, var, 1),
                "`var` is the variance of one draw. We are shrinking the mean of n.",
                "M3.1",
            ),
            Mistake(
                "bias_not_squared",
                lambda c, mu, var, n: c**2 * var / n + (c - 1) * mu,
                "You add the bias itself. The MSE holds its square.",
            ),
            Mistake(
                "expectation_as_bias",
                lambda c, mu, var, n: c**2 * var / n + (c * mu) ** 2,
                "cμ is the estimator's expectation. The bias is its distance from the truth.",
            ),
            Mistake(
                "no_bias",
                lambda c, mu, var, n: c**2 * var / n,
                "That is the variance alone. A shrunken mean is also off centre.",
            ),
        ],
    ),
]
