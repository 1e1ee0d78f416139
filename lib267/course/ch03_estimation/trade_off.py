"""Chapter 3's exercises on trading bias for variance."""

from collections.abc import Callable

import numpy as np

from lib267 import estimation
from lib267.course.cases import balanced, non_negative, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def estimate_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 6.0]), 5.0
    for repeats, truth in [(4, -1.5), (7, 0.0), (20, 6.5)]:
        yield numbers(rng, repeats, mean=2), truth
    yield balanced(rng, 6), 0.0
    yield np.zeros(4), 1.5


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
    yield -0.5, 0.0, 6.0, 4
    yield -0.5, 3.0, 0.0, 4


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
            Mistake(
                "bias_without_sign",
                _altered_parts(lambda bias, variance, mse: (abs(bias), variance, mse)),
                "Your bias has lost its sign, which tells whether the estimates run high or low.",
            ),
            Mistake(
                "mean_absolute_error",
                lambda e, t: (np.abs(e - t).mean(), e.var(), np.mean((e - t) ** 2)),
                "Your bias averages the sizes of the errors. High and low errors should cancel.",
            ),
            Mistake(
                "bias_of_each",
                lambda e, t: (e - t, e.var(), np.mean((e - t) ** 2)),
                "Your first item holds every estimate's error. The bias is their mean.",
            ),
            Mistake(
                "sd_for_variance",
                _altered_parts(lambda bias, variance, mse: (bias, variance**0.5, mse)),
                "Your second number is the standard deviation. The variance is its square.",
            ),
            Mistake(
                "sd_in_both",
                _altered_parts(lambda bias, v, mse: (bias, v**0.5, v**0.5 + bias**2)),
                "You use the standard deviation as the variance, there and in the MSE.",
            ),
            Mistake(
                "variance_over_count",
                lambda e, t: (e.mean() - t, e.var() / len(e), np.mean((e - t) ** 2)),
                "You divide the variance by the count again. We want the spread of the estimates, "
                "not of their mean.",
            ),
            Mistake(
                "bias_counted_twice",
                _altered_parts(lambda bias, variance, mse: (bias, mse, mse + bias**2)),
                "Your variance is measured from the truth, so it holds bias² already. Measure it "
                "from the estimates' own mean.",
            ),
            Mistake(
                "averages_before_squaring",
                _altered_parts(lambda bias, variance, mse: (bias, variance, bias**2)),
                "Your MSE squares the mean error, which gives bias². Square each error, and then "
                "average.",
            ),
            Mistake(
                "mse_around_mean",
                _altered_parts(lambda bias, variance, mse: (bias, variance, variance)),
                "Your MSE is measured from the estimates' mean, which makes it the variance. "
                "Measure it from the truth.",
            ),
            Mistake(
                "variance_squared",
                _altered_parts(lambda bias, variance, mse: (bias, variance, variance**2 + bias**2)),
                "Your MSE squares the variance, which is in squared units already.",
            ),
        ],
    ),
    Code(
        "shrunken_mean_mse",
        shrunken_mean_mse,
        shrinkage_cases,
        equivalent={"c - 1 -> 1 - c": "the bias is squared"},
        inapplicable=non_negative("var"),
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
            Mistake(
                "shortfall_not_squared",
                lambda c, mu, var, n: c**2 * var / n + (1 - c) * mu,
                "You add the size of the bias. The MSE holds its square.",
            ),
            Mistake(
                "mean_not_squared",
                lambda c, mu, var, n: c**2 * var / n + (c - 1) ** 2 * mu,
                "You square c - 1 but not μ. The whole bias is squared.",
            ),
            Mistake(
                "only_mean_squared",
                lambda c, mu, var, n: c**2 * var / n + (c - 1) * mu**2,
                "You square μ but not c - 1. Put brackets round the whole bias.",
            ),
            Mistake(
                "bias_without_mean",
                lambda c, mu, var, n: c**2 * var / n + (c - 1) ** 2,
                "Your bias is c - 1, whatever μ is. Compare the expectation cμ with μ.",
            ),
            Mistake(
                "squares_separately",
                lambda c, mu, var, n: c**2 * var / n + (c**2 - 1) * mu**2,
                "You subtract μ² from (cμ)². Subtract first, and then square.",
            ),
            Mistake(
                "variance_as_sd",
                lambda c, mu, var, n: shrunken_mean_mse(c, mu, var**2, n),
                "You treat `var` as σ, but it is σ².",
            ),
            Mistake(
                "n_squared",
                lambda c, mu, var, n: shrunken_mean_mse(c, mu, var, n**2),
                "You divide by n². The sum has variance nσ², so one n cancels.",
            ),
            Mistake(
                "root_n",
                lambda c, mu, var, n: shrunken_mean_mse(c, mu, var, n**0.5),
                "√n divides the standard deviation. The variance is divided by n.",
            ),
            Mistake(
                "no_variance",
                lambda c, mu, var, n: ((c - 1) * mu) ** 2,
                "That is bias² alone. A shrunken mean still varies from sample to sample.",
            ),
        ],
    ),
]
