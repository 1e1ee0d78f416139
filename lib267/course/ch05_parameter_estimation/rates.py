"""Chapter 5's exercises on a rate with a Gamma prior, and its lab."""

import numpy as np

from lib267 import datasets, inference
from lib267.arguments import Array
from lib267.course.cases import non_negative, positive
from lib267.course.ch05_parameter_estimation.coins import parameter
from lib267.course.ch05_parameter_estimation.likelihood import waits
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.inference import gamma_quantile


def count_cases(rng: Rng) -> Cases:
    yield 2.0, 1.0, np.array([3, 0, 4])
    for n, rate in [(1, 6), (4, 0), (6, 3), (25, 2)]:
        yield parameter(rng), parameter(rng, 0.2, 4), rng.poisson(rate, n)


def summary_cases(rng: Rng) -> Cases:
    yield 3.0, 2.0
    yield 1.0, 4.0
    for low, high in [(0.3, 0.9), (1.1, 1.9), (3, 9), (20, 90)]:
        yield parameter(rng, low, high), parameter(rng, 1.5, 6)


def _with_mode(mode: float, alpha: float, beta: float) -> tuple[float, float, float]:
    """The summaries with another formula for the mode, and the right 0 where α ≤ 1."""
    _, median, mean = inference.gamma_summaries(alpha, beta)
    return mode if alpha > 1 else 0.0, median, mean


def _with_median(median: float, alpha: float, beta: float) -> tuple[float, float, float]:
    mode, _, mean = inference.gamma_summaries(alpha, beta)
    return mode, median, mean


def long_wait_chance(
    x: Array, t: float, alpha: float, beta: float, delta: float
) -> tuple[float, float, float]:
    slow, fast = inference.gamma_credible_interval(alpha + len(x), beta + x.sum(), delta)
    return np.exp(-inference.exponential_mle(x) * t), np.exp(-fast * t), np.exp(-slow * t)


def lab_cases(rng: Rng) -> Cases:
    yield np.array([10.0, 20.0, 60.0]), 30.0, 2.0, 50.0, 0.1
    # With long waits, many wrong posteriors give a chance of 0. Short waits tell them apart.
    yield np.array([0.5, 2.5, 1.0, 3.0]), 0.5, 3.0, 1.5, 0.2
    days = datasets.load("strikes")["days"]
    for n, t, delta in [(5, 14.0, 0.2), (20, 45.0, 0.05), (50, 90.0, 0.01)]:
        yield rng.choice(days, n, replace=False), t, parameter(rng), parameter(rng, 5, 60), delta
    yield np.array([4.0, 9.0, 4.0, 1.0]), 0.0, 2.0, 5.0, 0.1
    yield waits(rng, 5, 400) + 800, 900.0, 2.0, 1500.0, 0.1


def _from_posterior(x: Array, t: float, alpha: float, beta: float, delta: float) -> Array:
    """The lab's result, had the posterior been Gamma(alpha, beta)."""
    slow, fast = inference.gamma_credible_interval(alpha, beta, delta)
    return np.exp(-t * np.array([1 / x.mean(), fast, slow]))


def _at_rate(w: float, x: Array, t: float, alpha: float, beta: float, delta: float) -> Array:
    """The lab's result, had the MLE been w."""
    return np.array([np.exp(-w * t), *long_wait_chance(x, t, alpha, beta, delta)[1:]])


def _at_levels(levels: list[float], x: Array, t: float, alpha: float, beta: float) -> Array:
    """The lab's result, had the interval's ends come from these quantiles of the rate."""
    rates = gamma_quantile(np.array(levels), alpha + len(x), beta + x.sum())
    return np.exp(-t * np.append(1 / x.mean(), rates))


EXERCISES = [
    Code(
        "gamma_update",
        inference.gamma_update,
        count_cases,
        topics="5.9 5.10",
        hints=[
            "Multiply the two lines: powers of w add, and so do the factors of -w in the exponent.",
            "The product is w to the power α + Σx - 1, times exp(-(β + n)w). Compare it with the "
            "prior's form.",
        ],
        mistakes=[
            Mistake(
                "swaps_statistics",
                lambda alpha, beta, counts: (alpha + len(counts), beta + counts.sum()),
                "You have the total and the number of counts the wrong way round. Which one is "
                "the power of w in the likelihood?",
            ),
            Mistake(
                "adds_mean",
                lambda alpha, beta, counts: (alpha + counts.mean(), beta + len(counts)),
                "You add the mean count to α, but every count brings its own power of w.",
            ),
            Mistake(
                "one_window",
                lambda alpha, beta, counts: (alpha + counts.sum(), beta + 1),
                "You add 1 to β, but every count brings its own factor of exp(-w).",
            ),
            Mistake(
                "returns_exponent",
                lambda alpha, beta, counts: (alpha + counts.sum() - 1, beta + len(counts)),
                "Your first number is the power of w. A Gamma's shape is not quite that power.",
            ),
            Mistake(
                "returns_scale",
                lambda alpha, beta, counts: (alpha + counts.sum(), 1 / (beta + len(counts))),
                "Your second number is scipy's `scale`. Our Gamma takes a rate.",
            ),
            Mistake(
                "multiplies_rate",
                lambda alpha, beta, x: (alpha + x.sum(), beta * len(x)),
                "You multiply β by n. When exponentials are multiplied, their exponents add.",
            ),
            Mistake(
                "subtracts_n",
                lambda alpha, beta, x: (alpha + x.sum(), beta - len(x)),
                "You take n from β. Both exponents have the same sign, so they build up.",
            ),
            Mistake(
                "negative_rate",
                lambda alpha, beta, x: (alpha + x.sum(), -beta - len(x)),
                "Your rate is negative. The minus sign in exp(-βw) is not part of β.",
            ),
            Mistake(
                "total_to_both",
                lambda alpha, beta, x: (alpha + x.sum(), beta + x.sum()),
                "You add the total count to β too. What multiplies -w in the likelihood's "
                "exponent?",
            ),
            Mistake(
                "n_to_both",
                lambda alpha, beta, x: (alpha + len(x), beta + len(x)),
                "You add n to α too. What is the power of w in the likelihood?",
            ),
            Mistake(
                "rate_unchanged",
                lambda alpha, beta, x: (alpha + x.sum(), beta),
                "Your β never changes, but every count brings a factor of exp(-w).",
            ),
            Mistake(
                "both_less_one",
                lambda alpha, beta, x: (alpha + x.sum() - 1, beta + len(x) - 1),
                "Both your numbers are 1 too small. The prior and the posterior have the same -1 "
                "in the power of w, and the rate has none.",
            ),
            Mistake(
                "rate_less_one",
                lambda alpha, beta, x: (alpha + x.sum(), beta + len(x) - 1),
                "Your rate is 1 too small. Only the power of w has a -1.",
            ),
            Mistake(
                "as_for_a_beta",
                lambda alpha, beta, x: (alpha + x.sum(), beta + len(x) - x.sum()),
                "That is the Beta's update, with n - k. Here the likelihood has exp(-nw).",
            ),
            Mistake(
                "skips_zeros",
                lambda alpha, beta, x: (alpha + x.sum(), beta + np.count_nonzero(x)),
                "You skip the counts of 0, but they too are time spent watching.",
            ),
            Mistake(
                "forgets_prior",
                lambda alpha, beta, x: (x.sum(), len(x)),
                "Those are the data alone. The posterior also carries the prior's α and β.",
            ),
        ],
    ),
    Code(
        "gamma_summaries",
        inference.gamma_summaries,
        summary_cases,
        topics="5.8 5.10",
        hints=[
            "For the mode, set the derivative of (α - 1) ln w - βw to zero. What if that w is "
            "negative?",
            "The median is the quantile at 0.5, and the mean is α / β.",
        ],
        mistakes=[
            Mistake(
                "negative_mode",
                lambda a, b: ((a - 1) / b, *inference.gamma_summaries(a, b)[1:]),
                "For α < 1 your mode is negative, where w cannot be. That density falls all the "
                "way from its left edge.",
            ),
            Mistake(
                "mode_is_mean",
                lambda a, b: (a / b, *inference.gamma_summaries(a, b)[1:]),
                "Your mode is the mean. A Gamma is skewed, so its peak lies to the left of that.",
            ),
            Mistake(
                "rate_as_scale",
                lambda a, b: inference.gamma_summaries(a, 1 / b),
                "You treat β as a scale, but it is a rate: a larger β means smaller values.",
            ),
            Mistake(
                "median_with_scale",
                lambda a, b: _with_median(gamma_quantile(0.5, a, 1 / b), a, b),
                "Your median mixes up rate and scale. `gamma_quantile` takes the rate β, and "
                "scipy takes `scale=1 / beta`.",
            ),
            Mistake(
                "mean_before_median",
                lambda a, b: np.array(inference.gamma_summaries(a, b))[[0, 2, 1]],
                "The numbers are right, but the order is mode, median, mean.",
            ),
            Mistake(
                "mode_without_brackets",
                lambda a, b: _with_mode(a - 1 / b, a, b),
                "Your mode is α - 1/β. Python divides first, so put brackets round α - 1.",
            ),
            Mistake(
                "clipped_without_brackets",
                lambda a, b: (max(a - 1 / b, 0), *inference.gamma_summaries(a, b)[1:]),
                "Your mode divides only the 1 by β. Put brackets round α - 1.",
            ),
            Mistake(
                "mode_upside_down",
                lambda a, b: _with_mode(np.divide(b, a - 1), a, b),
                "Your mode is upside down. Solve (α - 1) / w = β for w again.",
            ),
            Mistake(
                "mode_times_rate",
                lambda a, b: _with_mode((a - 1) * b, a, b),
                "Your mode multiplies by β. A larger rate means smaller values.",
            ),
            Mistake(
                "mode_not_divided",
                lambda a, b: _with_mode(a - 1, a, b),
                "Your mode has no β in it. The derivative of -βw is -β.",
            ),
            Mistake(
                "mode_without_minus_one",
                lambda a, b: _with_mode(a / b, a, b),
                "For α > 1 your mode is the mean. The log density has α - 1, not α.",
            ),
            Mistake(
                "condition_reversed",
                lambda a, b: (min(a - 1, 0) / b, *inference.gamma_summaries(a, b)[1:]),
                "Your mode is 0 when α > 1, and negative when α < 1. The two cases are swapped.",
            ),
            Mistake(
                "all_zero",
                lambda a, b: np.multiply(inference.gamma_summaries(a, b), a > 1),
                "For α ≤ 1 you return three zeros, but only the mode is 0.",
            ),
            Mistake(
                "median_swaps_parameters",
                lambda a, b: _with_median(gamma_quantile(0.5, b, a), a, b),
                "Your median has α and β swapped. The order is `gamma_quantile(q, alpha, beta)`.",
            ),
            Mistake(
                "median_is_mean",
                lambda a, b: _with_median(a / b, a, b),
                "Your median is the mean. For a skewed distribution they differ.",
            ),
            Mistake(
                "mean_times_rate",
                lambda a, b: (*inference.gamma_summaries(a, b)[:2], a * b),
                "Your mean multiplies by β, as if it were a scale. It is a rate.",
            ),
            Mistake(
                "mean_upside_down",
                lambda a, b: (*inference.gamma_summaries(a, b)[:2], b / a),
                "Your mean is upside down. A larger shape means larger values.",
            ),
            Mistake(
                "mean_of_a_beta",
                lambda a, b: (*inference.gamma_summaries(a, b)[:2], a / (a + b)),
                "Your mean is that of a Beta distribution. This is a Gamma.",
            ),
        ],
    ),
    Code(
        "long_wait_chance",
        long_wait_chance,
        lab_cases,
        points=5,
        inapplicable=non_negative("t") | positive("alpha beta"),
        topics="5.3 5.8 5.9",
        hints=[
            "The likelihood is w to the power n, times exp(-w Σx). Which Gamma parameter does "
            "each factor add to?",
            "The posterior is Gamma(α + n, β + Σx). `gamma_quantile` gives the ends of its interval.",
            "Put each of the three rates through `np.exp(-w * t)`. The highest rate gives the "
            "lowest chance.",
        ],
        mistakes=[
            Mistake(
                "poisson_update",
                lambda x, t, a, b, d: _from_posterior(x, t, a + x.sum(), b + len(x), d),
                "You use the update for Poisson counts. For waiting times the likelihood is "
                "different: look again at the power of w.",
            ),
            Mistake(
                "ends_reversed",
                lambda *args: np.array(long_wait_chance(*args))[[0, 2, 1]],
                "Your `low` is above your `high`. A higher rate makes a long wait less likely.",
            ),
            Mistake(
                "one_tailed",
                lambda x, t, a, b, d: long_wait_chance(x, t, a, b, 2 * d),
                "Your interval leaves δ in each tail, so it misses 2δ in all.",
                "M5.7",
            ),
            Mistake(
                "interval_for_rate",
                lambda x, t, a, b, d: (
                    np.exp(-t / x.mean()),
                    *inference.gamma_credible_interval(a + len(x), b + x.sum(), d),
                ),
                "Your interval is for the rate. Its ends still have to be turned into chances.",
            ),
            Mistake(
                "prior_interval",
                _from_posterior,
                "Your interval comes from the prior. Update α and β with the data first.",
            ),
            Mistake(
                "map_for_mle",
                lambda x, t, a, b, d: (
                    np.exp(-t * (a + len(x) - 1) / (b + x.sum())),
                    *long_wait_chance(x, t, a, b, d)[1:],
                ),
                "Your first number uses the MAP rate. The MLE takes no notice of the prior.",
                "M5.3",
            ),
            Mistake(
                "mean_as_rate",
                lambda x, t, a, b, d: _at_rate(x.mean(), x, t, a, b, d),
                "Your first number uses the mean wait as the rate. The MLE is 1 over it.",
            ),
            Mistake(
                "loses_n",
                lambda x, t, a, b, d: _at_rate(1 / x.sum(), x, t, a, b, d),
                "Your first number uses the rate 1 / Σx. The MLE has lost its factor n.",
            ),
            Mistake(
                "posterior_mean_for_mle",
                lambda x, t, a, b, d: _at_rate((a + len(x)) / (b + x.sum()), x, t, a, b, d),
                "Your first number uses the posterior's mean rate. The MLE takes no notice of the "
                "prior.",
            ),
            Mistake(
                "returns_rate",
                lambda x, t, a, b, d: (1 / x.mean(), *long_wait_chance(x, t, a, b, d)[1:]),
                "Your first number is the MLE of the rate. It still has to be turned into a "
                "chance.",
            ),
            Mistake(
                "share_of_data",
                lambda x, t, a, b, d: (np.mean(x > t), *long_wait_chance(x, t, a, b, d)[1:]),
                "Your first number counts the long waits in the data. Use the fitted exponential.",
            ),
            Mistake(
                "exponent_as_shape",
                lambda x, t, a, b, d: _from_posterior(x, t, a + len(x) - 1, b + x.sum(), d),
                "Your posterior's shape is 1 too small. The power of w is the shape minus 1.",
            ),
            Mistake(
                "adds_mean_wait",
                lambda x, t, a, b, d: _from_posterior(x, t, a + len(x), b + x.mean(), d),
                "You add the mean wait to β, but every wait brings its own factor of exp(-wx).",
            ),
            Mistake(
                "forgets_prior",
                lambda x, t, a, b, d: _from_posterior(x, t, len(x), x.sum(), d),
                "Your posterior leaves out the prior's α and β.",
            ),
            Mistake(
                "swaps_parameters",
                lambda x, t, a, b, d: _from_posterior(x, t, b + x.sum(), a + len(x), d),
                "Your posterior has shape and rate swapped. The order is `gamma_quantile(q, "
                "alpha, beta)`.",
            ),
            Mistake(
                "scale_for_rate",
                lambda x, t, a, b, d: _from_posterior(x, t, a + len(x), 1 / (b + x.sum()), d),
                "Your posterior mixes up rate and scale. `gamma_quantile` takes the rate.",
            ),
            Mistake(
                "fixed_level",
                lambda x, t, a, b, d: long_wait_chance(x, t, a, b, 0.05),
                "Your interval always holds 95%. Work out its tails from `delta`.",
            ),
            Mistake(
                "halves_the_level",
                lambda x, t, a, b, d: _at_levels([(1 - d) / 2, d / 2], x, t, a, b),
                "You halve 1 - δ for the upper quantile, but only δ is shared out.",
            ),
            Mistake(
                "short_wait",
                lambda x, t, a, b, d: np.subtract(1, long_wait_chance(x, t, a, b, d))[[0, 2, 1]],
                "Those are the chances that the wait is over by t. We want the chance that it is "
                "not.",
            ),
            Mistake(
                "positive_exponent",
                lambda x, t, a, b, d: np.divide(1, long_wait_chance(x, t, a, b, d)),
                "Your chances exceed 1. The exponent has lost its minus sign.",
            ),
            Mistake(
                "density_for_chance",
                lambda x, t, a, b, d: (
                    -np.log(c := np.array(long_wait_chance(x, t, a, b, d))) / t * c
                ),
                "Those are densities at t, with a factor w in front. The chance of exceeding t "
                "has none.",
            ),
        ],
    ),
]
