"""Chapter 3's exercises on the Gaussian interval and its coverage."""

from collections.abc import Callable

import numpy as np
import scipy

from lib267 import estimation
from lib267.arguments import Array
from lib267.course.cases import balanced, numbers, positive
from lib267.exercises import Cases, Code, Mistake, Rng


def interval_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 4.0, 5.0]), 9.0, 0.05
    for n, delta in [(3, 0.1), (7, 0.01), (20, 0.32), (5, 0.05)]:
        yield numbers(rng, n, mean=3), round(rng.uniform(2, 8), 1), delta
    yield balanced(rng, 6), 3.0, 0.1
    yield np.zeros(5), 2.0, 0.2


def _with_z(z: Callable[[float], float]) -> Callable[..., Array]:
    """The interval that takes its z from delta in some other way."""
    return lambda x, var, delta: x.mean() + np.array([-1, 1]) * z(delta) * np.sqrt(var / len(x))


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


EXERCISES = [
    Code(
        "gaussian_interval",
        estimation.gaussian_interval,
        interval_cases,
        inapplicable=positive("var"),
        topics="3.4",
        forbid="interval",
        hints=[
            "The interval is the sample mean, minus and plus z standard errors.",
            "z is `scipy.special.ndtri(1 - delta / 2)`, and the standard error is "
            "`np.sqrt(var / len(x))`.",
        ],
        mistakes=[
            Mistake(
                "one_tail",
                lambda x, var, delta: estimation.gaussian_interval(x, var, 2 * delta),
                "Your z leaves δ in each tail, so you miss with probability 2δ. The two tails "
                "must share δ.",
            ),
            Mistake(
                "spread_of_data",
                lambda x, var, delta: estimation.gaussian_interval(x, var * len(x), delta),
                "Your interval uses the spread of one draw. The mean of n varies less.",
                "M3.1",
            ),
            Mistake(
                "variance_as_sd",
                lambda x, var, delta: estimation.gaussian_interval(x, var**2, delta),
                "You treat `var` as σ, but it is σ².",
            ),
            Mistake(
                "fixed_z",
                _with_z(lambda delta: 1.96),
                "1.96 is z for δ = 0.05 only. Compute z from `delta`.",
            ),
            Mistake(
                "ends_swapped",
                lambda x, var, delta: estimation.gaussian_interval(x, var, delta)[::-1],
                "Your ends are swapped. Is your z negative? The δ/2 quantile lies below zero.",
            ),
            Mistake(
                "sd_over_n",
                lambda x, var, delta: estimation.gaussian_interval(x, var / len(x), delta),
                "You divide σ by n. It is the variance that is divided by n, before the root.",
            ),
            Mistake(
                "halves_the_level",
                _with_z(lambda delta: scipy.special.ndtri((1 - delta) / 2)),
                "You use the (1 - δ)/2 quantile, which lies just below the middle. Only δ is "
                "halved.",
            ),
            Mistake(
                "lower_quantile_of_delta",
                _with_z(lambda delta: scipy.special.ndtri(delta)),
                "You use the δ quantile, which is negative. z has δ/2 above it, and the rest "
                "below.",
            ),
            Mistake(
                "delta_as_level",
                _with_z(lambda delta: scipy.special.ndtri((1 + delta) / 2)),
                "Your interval holds μ with probability δ. That is how often it should miss.",
            ),
            Mistake(
                "probability_as_z",
                _with_z(lambda delta: 1 - delta / 2),
                "You use the probability 1 - δ/2 as z. z is the point with that probability below "
                "it.",
            ),
            Mistake(
                "cdf_for_quantile",
                _with_z(lambda delta: scipy.special.ndtr(1 - delta / 2)),
                "You use the function that turns a point into a probability. A quantile goes the "
                "other way: `ndtri`, with an i.",
            ),
            Mistake(
                "half_margin",
                _with_z(lambda delta: estimation.two_sided_z(delta) / 2),
                "You go half the margin each way. The whole of ε belongs on each side.",
            ),
            Mistake(
                "no_z",
                _with_z(lambda delta: 1),
                "You go one standard error each way. The margin is z of them.",
            ),
            Mistake(
                "no_root",
                lambda x, var, delta: estimation.gaussian_interval(x, var**2 / len(x), delta),
                "You multiply z by σ²/n, the variance of the mean. The margin needs its root.",
            ),
            Mistake(
                "sample_variance",
                lambda x, var, delta: estimation.gaussian_interval(x, x.var(ddof=1), delta),
                "You estimate the variance from `x`. Here it is known: use `var`.",
            ),
            Mistake(
                "plain_variance",
                lambda x, var, delta: estimation.gaussian_interval(x, x.var(), delta),
                "You measure the spread of `x`. Here the variance is known: use `var`.",
            ),
            Mistake(
                "n_minus_one",
                lambda x, var, delta: estimation.gaussian_interval(
                    x, var / (1 - 1 / len(x)), delta
                ),
                "You divide by n - 1. That belongs in S² only: the mean's variance is σ²/n.",
            ),
            Mistake(
                "not_centred",
                lambda x, var, delta: estimation.gaussian_interval(0 * x, var, delta),
                "Your interval is centred on 0. It belongs around the sample mean.",
            ),
            Mistake(
                "around_each_value",
                lambda x, *rest: tuple(
                    x + end for end in estimation.gaussian_interval(0 * x, *rest)
                ),
                "You put the margin around every value of `x`. It belongs around their mean.",
            ),
        ],
    ),
    Code(
        "interval_coverage",
        estimation.interval_coverage,
        coverage_cases,
        topics="3.4",
        hints=[
            "An interval holds μ when its low end is not above μ and its high end is not below.",
            "Join two array comparisons with `&`, each in brackets. The mean of an array of "
            "True and False is the share that are True.",
        ],
        mistakes=[
            Mistake(
                "counts",
                lambda lows, highs, mu: np.sum((lows <= mu) & (mu <= highs)),
                "That is how many intervals hold μ. Coverage is their share of all the intervals.",
            ),
            Mistake(
                "either_end",
                lambda lows, highs, mu: np.mean((lows <= mu) | (mu <= highs)),
                "You count every interval as a hit. Do you join the two conditions with `|` or "
                "`or`, or take the `len` of a mask, which counts its False entries too?",
            ),
            Mistake(
                "miss_rate",
                lambda *args: 1 - estimation.interval_coverage(*args),
                "That is the share that miss, which estimates δ. Coverage is the share that hit.",
            ),
            Mistake(
                "ends_excluded",
                lambda lows, highs, mu: np.mean((lows < mu) & (mu < highs)),
                "You count a miss when μ is exactly on an end. The ends belong to the interval.",
            ),
            Mistake(
                "chained_comparison",
                lambda lows, highs, mu: np.mean(lows <= mu <= highs),
                "`a <= b <= c` and `and` need single truth values. For arrays, make the two "
                "comparisons separately and join them with `&`.",
            ),
            Mistake(
                "low_end_only",
                lambda lows, highs, mu: np.mean(lows <= mu),
                "You test only the low end. An interval that lies wholly below μ misses too.",
            ),
            Mistake(
                "high_end_only",
                lambda lows, highs, mu: np.mean(mu <= highs),
                "You test only the high end. An interval that lies wholly above μ misses too.",
            ),
            Mistake(
                "high_end_excluded",
                lambda lows, highs, mu: np.mean((lows <= mu) & (mu < highs)),
                "You count a miss when μ is exactly on the high end. Both ends belong to the "
                "interval.",
            ),
            Mistake(
                "low_end_excluded",
                lambda lows, highs, mu: np.mean((lows < mu) & (mu <= highs)),
                "You count a miss when μ is exactly on the low end. Both ends belong to the "
                "interval.",
            ),
            Mistake(
                "comparisons_reversed",
                lambda lows, highs, mu: np.mean((lows >= mu) & (mu >= highs)),
                "You always get 0. Are your comparisons reversed, or does `//` drop the fraction?",
            ),
            Mistake(
                "both_ends_below",
                lambda lows, highs, mu: np.mean((lows <= mu) & (highs <= mu)),
                "Your test of the high end is reversed. It should be at or above μ.",
            ),
            Mistake(
                "both_ends_above",
                lambda lows, highs, mu: np.mean((lows >= mu) & (highs >= mu)),
                "Your test of the low end is reversed. It should be at or below μ.",
            ),
            Mistake(
                "multiplies_shares",
                lambda lows, highs, mu: np.mean(lows <= mu) * np.mean(mu <= highs),
                "You multiply the shares for the two ends, as if they were independent. Test both "
                "ends of each interval, and then take one share.",
            ),
            Mistake(
                "every_low_with_every_high",
                lambda lows, highs, mu: np.sum(lows <= mu) * np.mean(mu <= highs),
                "You pair every low end with every high end. Is one loop inside another? "
                "`lows[i]` belongs with `highs[i]` alone.",
            ),
            Mistake(
                "first_interval_only",
                lambda lows, highs, mu: (lows[0] <= mu <= highs[0]) / len(lows),
                "Only the first interval counts. Is your `return` inside the loop?",
            ),
        ],
    ),
]
