"""Chapter 5's exercises on priors whose posteriors have a formula, and its lab."""

import numpy as np
import scipy

from lib267 import datasets, inference
from lib267.arguments import Array
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.inference import beta_quantile, gamma_quantile


def _parameter(rng: Rng, low: float = 1.2, high: float = 9) -> float:
    return round(rng.uniform(low, high), 1)


def _flips(rng: Rng, n: int, k: int) -> Array:
    return rng.permutation((np.arange(n) < k).astype(int))


def flip_cases(rng: Rng) -> Cases:
    yield 2.0, 3.0, np.array([1, 1, 0, 1])
    for n, k in [(1, 0), (3, 3), (7, 2), (30, 19)]:
        yield _parameter(rng), _parameter(rng), _flips(rng, n, k)


def bernoulli_map(a: float, b: float, flips: Array) -> float:
    return (flips.sum() + a - 1) / (len(flips) + a + b - 2)


def count_cases(rng: Rng) -> Cases:
    yield 2.0, 1.0, np.array([3, 0, 4])
    for n, rate in [(1, 6), (4, 0), (6, 3), (25, 2)]:
        yield _parameter(rng), _parameter(rng, 0.2, 4), rng.poisson(rate, n)


def summary_cases(rng: Rng) -> Cases:
    yield 3.0, 2.0
    yield 1.0, 4.0
    for low, high in [(0.3, 0.9), (1.1, 1.9), (3, 9), (20, 90)]:
        yield _parameter(rng, low, high), _parameter(rng, 1.5, 6)


def _with_median(median: float, alpha: float, beta: float) -> tuple[float, float, float]:
    mode, _, mean = inference.gamma_summaries(alpha, beta)
    return mode, median, mean


def one_tailed_interval(a: float, b: float, delta: float) -> tuple[float, float]:
    low = beta_quantile(delta, a, b)
    high = beta_quantile(1 - delta, a, b)
    return low, high


def interval_cases(rng: Rng) -> Cases:
    yield 1.0, 1.0, 0.1
    for delta in (0.05, 0.01, 0.2, 0.4):
        yield _parameter(rng, 0.8, 5), _parameter(rng, 6, 30), delta
    yield _parameter(rng, 6, 30), _parameter(rng, 1, 5), 0.05


def _beta_variance(a: float, b: float) -> float:
    return a * b / ((a + b) ** 2 * (a + b + 1))


def _symmetric_interval(a: float, b: float, delta: float) -> tuple[float, float]:
    half = scipy.special.ndtri(1 - delta / 2) * np.sqrt(_beta_variance(a, b))
    return a / (a + b) - half, a / (a + b) + half


def unsettling_flips(a: float, b: float) -> Array:
    return np.array([1 if a < b else 0])


def lopsided_cases(rng: Rng) -> Cases:
    yield 1.0, 10.0
    for small in (1.0, 2.0, _parameter(rng, 1, 6)):
        large = round(small * rng.uniform(6, 12), 1)
        yield large, small
        yield small, large


def verify_unsettling(flips: Array, a: float, b: float) -> str | None:
    if not np.isin(flips, (0, 1)).all():
        return "Every flip must be 0 or 1."
    if len(flips) == 0:
        return "no_data"
    before, after = _beta_variance(a, b), _beta_variance(*inference.beta_update(a, b, flips))
    if after > before:
        return None
    if (flips == (a > b)).all():
        return "confirms_prior"
    if (flips == (a < b)).all():
        return "too_much_data"
    return "mixed_flips"


def long_wait_chance(
    x: Array, t: float, alpha: float, beta: float, delta: float
) -> tuple[float, float, float]:
    slow, fast = inference.gamma_credible_interval(alpha + len(x), beta + x.sum(), delta)
    return np.exp(-inference.exponential_mle(x) * t), np.exp(-fast * t), np.exp(-slow * t)


def lab_cases(rng: Rng) -> Cases:
    yield np.array([10.0, 20.0, 60.0]), 30.0, 2.0, 50.0, 0.1
    days = datasets.load("strikes")["days"]
    for n, t, delta in [(5, 14.0, 0.2), (20, 45.0, 0.05), (50, 90.0, 0.01)]:
        yield rng.choice(days, n, replace=False), t, _parameter(rng), _parameter(rng, 5, 60), delta


def _from_posterior(x: Array, t: float, alpha: float, beta: float, delta: float) -> Array:
    """The lab's result, had the posterior been Gamma(alpha, beta)."""
    slow, fast = inference.gamma_credible_interval(alpha, beta, delta)
    return np.exp(-t * np.array([1 / x.mean(), fast, slow]))


EXERCISES = [
    Code(
        "bernoulli_map",
        bernoulli_map,
        flip_cases,
        topics="5.6",
        forbid="beta_mode",
        hints=[
            "The objective is the Bernoulli NLL for k + a - 1 ones and n - k + b - 1 zeros.",
            "The Bernoulli MLE is ones / (ones + zeros). Use it with those enlarged counts.",
        ],
        mistakes=[
            Mistake(
                "ignores_prior",
                lambda a, b, flips: flips.mean(),
                "That minimises the NLL alone, so it is the MLE. MAP also listens to the prior.",
                "M5.3",
            ),
            Mistake(
                "posterior_mean",
                lambda a, b, flips: (flips.sum() + a) / (len(flips) + a + b),
                "You add a and b imaginary flips, which gives the posterior's mean, not its peak. "
                "Look at the exponents in the Beta density.",
            ),
            Mistake(
                "one_off_the_total",
                lambda a, b, flips: (flips.sum() + a - 1) / (len(flips) + a + b - 1),
                "Your total is one too large. Both the ones and the zeros have a -1.",
            ),
            Mistake(
                "swaps_a_and_b",
                lambda a, b, flips: bernoulli_map(b, a, flips),
                "You have a and b the wrong way round: a goes with the ones.",
            ),
            Mistake(
                "prior_mode",
                lambda a, b, flips: (a - 1) / (a + b - 2),
                "That is the peak of the prior. The flips have had no say.",
            ),
        ],
    ),
    Code(
        "beta_update",
        inference.beta_update,
        flip_cases,
        topics="5.9 5.10",
        hints=[
            "Beta(A, B) has the exponents A - 1 and B - 1. Which A and B match the product?",
            "The first parameter gains the number of ones, and the second the number of zeros.",
        ],
        mistakes=[
            Mistake(
                "adds_all_flips",
                lambda a, b, flips: (a + flips.sum(), b + len(flips)),
                "You add every flip to b, but only the zeros bring a factor of 1 - w.",
            ),
            Mistake(
                "swaps_outcomes",
                lambda a, b, flips: inference.beta_update(a, b, 1 - flips),
                "You add the zeros to a and the ones to b. Which parameter is in the power of w?",
            ),
            Mistake(
                "returns_exponents",
                lambda a, b, flips: np.subtract(inference.beta_update(a, b, flips), 1),
                "Those are the exponents of w and 1 - w. A Beta's parameters are not quite its "
                "exponents.",
            ),
            Mistake(
                "forgets_prior",
                lambda a, b, flips: (flips.sum(), len(flips) - flips.sum()),
                "Those are the counts alone. The posterior also carries the prior's a and b.",
            ),
        ],
    ),
    Code(
        "beta_credible_interval",
        inference.beta_credible_interval,
        interval_cases,
        starter=one_tailed_interval,
        topics="5.8",
        forbid="interval",
        hints=[
            "How much probability does the code leave below `low`, and how much above `high`?",
            "The two tails together may hold only `delta`, in equal parts.",
        ],
        mistakes=[
            Mistake(
                "upper_tail_too_big",
                lambda a, b, d: (beta_quantile(d / 2, a, b), beta_quantile(1 - d, a, b)),
                "The lower end is right, but the upper tail still holds the whole of δ.",
                "M5.7",
            ),
            Mistake(
                "lower_tail_too_big",
                lambda a, b, d: (beta_quantile(d, a, b), beta_quantile(1 - d / 2, a, b)),
                "The upper end is right, but the lower tail still holds the whole of δ.",
                "M5.7",
            ),
            Mistake(
                "halves_the_level",
                lambda a, b, d: (beta_quantile(d / 2, a, b), beta_quantile((1 - d) / 2, a, b)),
                "Your upper end lies below the median. You halve 1 - δ, but only δ is shared out.",
            ),
            Mistake(
                "gaussian_interval",
                _symmetric_interval,
                "The mean ± z standard deviations is for a Gaussian posterior. A Beta is skewed, "
                "and stays between 0 and 1.",
            ),
        ],
    ),
    Code(
        "unsettling_flips",
        unsettling_flips,
        lopsided_cases,
        verify=verify_unsettling,
        any_size=True,
        equivalent={"a < b -> a <= b": "a and b are never equal"},
        topics="5.8 5.10",
        hints=[
            "What would surprise someone who holds this prior? It depends on whether a < b.",
            "Enough data of any kind narrows the posterior in the end, so keep the surprise short.",
        ],
        mistakes=[
            Mistake(
                "no_data",
                lambda a, b: np.array([], dtype=int),
                "With no flips the variance stays as it was. Some data really do raise it.",
                "M5.6",
            ),
            Mistake(
                "confirms_prior",
                lambda a, b: np.array([int(a > b)]),
                "For this prior your flips are just what it expects, so they make it surer. The "
                "prior's mean is a / (a + b), and it may be high or low.",
            ),
            Mistake(
                "too_much_data",
                lambda a, b: np.full(2000, int(a < b)),
                "Your flips are surprising, but so many that they settle the matter the other way.",
            ),
            Mistake(
                "mixed_flips",
                lambda a, b: np.arange(2000) % 2,
                "Your mixture of ones and zeros narrows the posterior. The flips that the prior "
                "expects work against you, and so does sheer quantity.",
            ),
        ],
    ),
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
        ],
    ),
    Code(
        "long_wait_chance",
        long_wait_chance,
        lab_cases,
        points=5,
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
        ],
    ),
]
