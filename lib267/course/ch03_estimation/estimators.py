"""Chapter 3's exercises on estimators, their bias and their variance."""

import functools
from collections.abc import Callable, Iterable
from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np

from lib267 import estimation
from lib267.arguments import Array
from lib267.course.cases import FALSE_ALARM, far, numbers
from lib267.exercises import Cases, Code, Mistake, Rng

Estimator = Callable[[Array], float]


def simulate_means(population: Array, n: int, repeats: int, rng: Rng) -> Array:
    samples = rng.choice(population, size=(repeats, n))
    return samples.mean(axis=1)


def survey_cases(rng: Rng) -> Cases:
    for size, n, repeats in [(4, 2, 1200), (5, 3, 1500), (3, 3, 1400)]:
        # Uneven gaps, so that a mean of several values is seldom a value itself.
        yield rng.permutation(3.0 ** np.arange(size) + rng.integers(20)), n, repeats, rng


def _among(values: Array, allowed: Iterable[float]) -> bool:
    return bool(np.isclose(values[:, np.newaxis], np.array(list(allowed))).any(axis=1).all())


def verify_means(got: Array, population: Array, n: int, repeats: int, _: Rng) -> str | None:
    """Compare with the exact sampling distribution, which is small enough to list."""
    if len(got) != repeats:
        if len(got) == n:
            return "wrong_axis"
        return f"There should be one mean for each survey: {repeats}, not {len(got)}."
    totals = functools.reduce(np.add.outer, [population] * n)
    means, ways = np.unique(totals / n, return_counts=True)
    if np.ptp(got) < 1e-9:
        return "no_variation"
    if _among(got, population):
        return "single_draws"
    if _among(got, (sum(sample) / n for sample in combinations(population, n))):
        return "without_replacement"
    if not _among(got, means):
        if _among(got / n, means):
            return "totals"
        if got[-100:].std() < 0.1 * totals.std() / n:
            return "sample_keeps_growing"
        return "Some of your results cannot be the mean of `n` values from `population`."
    seen = np.isclose(got[:, np.newaxis], means).mean(axis=0)
    wanted = ways / ways.sum()
    if (seen[wanted * repeats > 25] == 0).any():
        return "Some likely means never turn up. Can every value be drawn, the last one too?"
    if np.abs(np.cumsum(seen - wanted)).max() > np.sqrt(np.log(2 / FALSE_ALARM) / (2 * repeats)):
        return "Some means turn up too often. Every draw should pick each value equally often."
    if far(np.corrcoef(got[1:], got[:-1])[0, 1], 0, 1 / np.sqrt(repeats)):
        return "Each of your means resembles the one before. Every survey needs fresh draws."
    return None


def exact_bias(estimator: Estimator, population: Array, n: int, truth: float) -> float:
    estimates = [estimator(np.array(sample)) for sample in product(population, repeat=n)]
    return np.mean(estimates) - truth


def largest(sample: Array) -> float:
    """the largest value"""
    return np.max(sample)


def spread(sample: Array) -> float:
    """the mean squared distance from the sample mean"""
    return np.var(sample)


def first_squared(sample: Array) -> float:
    """the square of the first value"""
    return sample[0] ** 2


def bias_cases(rng: Rng) -> Cases:
    yield largest, np.array([1.0, 2.0, 3.0]), 2, 3.0
    for estimator, size, n in [(spread, 4, 2), (largest, 4, 3), (first_squared, 3, 1)]:
        population = numbers(rng, size, mean=3)
        yield estimator, population, n, estimator(population)
    yield first_squared, numbers(rng, 3, mean=3), 2, 1.5


def _bias_over(
    listing: Callable[[Array, int], Iterable[tuple[float, ...]]],
) -> Callable[..., float]:
    return lambda estimator, population, n, truth: (
        np.mean([estimator(np.array(sample)) for sample in listing(population, n)]) - truth
    )


def sample_cases(rng: Rng) -> Cases:
    yield (np.array([1.0, 2.0, 6.0]),)
    for n in (2, 5, 8, 30):
        yield (numbers(rng, n, mean=3),)


def running_means(x: Array) -> Array:
    counts = np.arange(1, len(x) + 1)
    return np.cumsum(x) / counts


def _halfway_each_time(x: Array) -> Array:
    means = [x[0]]
    for value in x[1:]:
        means.append((means[-1] + value) / 2)
    return np.array(means)


EXERCISES = [
    Code(
        "simulate_means",
        simulate_means,
        survey_cases,
        verify=verify_means,
        any_size=True,
        topics="3.1 3.2",
        hints=[
            "One survey is `n` random values and their mean. You need `repeats` surveys.",
            "`rng.choice(population, size=(repeats, n))` draws with replacement, one survey to a "
            "row. Now average each row.",
        ],
        mistakes=[
            Mistake(
                "single_draws",
                lambda population, n, repeats, rng: rng.choice(population, repeats),
                "Your results are single values from the population. The mean of n values has "
                "a distribution of its own.",
                "M3.1",
            ),
            Mistake(
                "no_variation",
                lambda population, n, r, rng: np.full(r, rng.choice(population, n).mean()),
                "All your means are equal. Each survey should average a fresh random sample.",
            ),
            Mistake(
                "without_replacement",
                lambda population, n, r, rng: rng.permuted(np.tile(population, (r, 1)), axis=1)[
                    :, :n
                ].mean(axis=1),
                "No value is ever drawn twice in a survey, so your draws are not independent. "
                "Draw with replacement.",
            ),
            Mistake(
                "wrong_axis",
                lambda population, n, r, rng: rng.choice(population, (r, n)).mean(axis=0),
                "You return `n` means, but we want one for each survey. The axis that you "
                "average over is the one that disappears.",
            ),
            Mistake(
                "totals",
                lambda population, n, r, rng: rng.choice(population, (r, n)).sum(axis=1),
                "Those are the totals of the samples, not their means.",
            ),
            Mistake(
                "sample_keeps_growing",
                lambda population, n, r, rng: running_means(simulate_means(population, n, r, rng)),
                "Your later means hardly vary, as if each survey kept the draws of those before "
                "it. Start every survey from nothing.",
            ),
        ],
    ),
    Code(
        "exact_bias",
        exact_bias,
        bias_cases,
        topics="3.1",
        hints=[
            "All ordered samples are equally likely, so the expectation is a plain average.",
            "Collect `estimator(sample)` for each `sample` in `product(population, repeat=n)`. "
            "Then compare their mean with `truth`.",
        ],
        mistakes=[
            Mistake(
                "truth_minus_estimate",
                lambda *args: -exact_bias(*args),
                "The sign is reversed. An estimator that is too low on average has negative bias.",
            ),
            Mistake(
                "expectation_only",
                lambda estimator, population, n, truth: exact_bias(estimator, population, n, 0),
                "That is the estimator's expectation. Bias is how far that lies from the truth.",
            ),
            Mistake(
                "drops_sign",
                lambda *args: abs(exact_bias(*args)),
                "Bias has a sign, which tells whether the estimator runs high or low.",
            ),
            Mistake(
                "no_repeats",
                _bias_over(permutations),
                "Your samples never hold a value twice, but independent draws can repeat.",
            ),
            Mistake(
                "unordered_samples",
                _bias_over(combinations_with_replacement),
                "You count (1, 2) and (2, 1) as one sample. Together they are twice as likely "
                "as (1, 1).",
            ),
            Mistake(
                "whole_population",
                lambda estimator, population, n, truth: estimator(population) - truth,
                "You apply the estimator to the population. It only ever sees a sample of n.",
            ),
        ],
    ),
    Code(
        "sample_variance",
        estimation.sample_variance,
        sample_cases,
        equivalent={"x - x.mean() -> x.mean() - x": "the deviations are squared"},
        topics="3.3",
        forbid="var std nanvar nanstd cov variance stdev pvariance pstdev tvar tstd",
        hints=[
            "Find each value's distance from the sample mean, and square it.",
            "Add up `(x - x.mean()) ** 2`, and divide by one less than `len(x)`.",
        ],
        mistakes=[
            Mistake(
                "divides_by_n",
                lambda x: np.var(x),
                "You divide by n. Distances from the sample's own mean run small, so that "
                "estimate is biased low.",
            ),
            Mistake(
                "standard_deviation",
                lambda x: np.std(x, ddof=1),
                "That is S, the standard deviation. The variance is S², with no root.",
            ),
            Mistake(
                "missing_brackets",
                lambda x: np.var(x) - 1,
                "You subtract 1 from the result. Python reads `a / n - 1` as `(a / n) - 1`.",
            ),
            Mistake(
                "not_centred",
                lambda x: np.sum(x**2) / (len(x) - 1),
                "You square the values themselves, which measures spread around 0, not around "
                "their mean.",
            ),
            Mistake(
                "not_squared",
                lambda x: np.sum(np.abs(x - x.mean())) / (len(x) - 1),
                "You add up plain distances. A variance is built from squared ones.",
            ),
            Mistake(
                "sum_before_square",
                lambda x: np.sum(x - x.mean()) ** 2 / (len(x) - 1),
                "You get 0, because deviations from the mean cancel. Square each one before "
                "you add them up.",
            ),
        ],
    ),
    Code(
        "mean_standard_error",
        estimation.mean_standard_error,
        sample_cases,
        topics="3.2 3.3",
        forbid="sem",
        hints=[
            "The variance of the mean is σ²/n. Put your estimate in place of σ².",
            "Divide `sample_variance(x)` by `len(x)`, then take the root.",
        ],
        mistakes=[
            Mistake(
                "spread_of_data",
                lambda x: np.std(x, ddof=1),
                "That is the spread of single values. Their mean varies less than they do.",
                "M3.1",
            ),
            Mistake(
                "variance_of_mean",
                lambda x: np.var(x, ddof=1) / len(x),
                "That is the variance of the mean. A standard error is in the units of the data.",
            ),
            Mistake(
                "sd_over_n",
                lambda x: np.std(x, ddof=1) / len(x),
                "It is the variance that falls like 1/n. The standard deviation falls more slowly.",
            ),
            Mistake(
                "variance_over_root_n",
                lambda x: np.var(x, ddof=1) / np.sqrt(len(x)),
                "You use S² where the formula has S.",
            ),
            Mistake(
                "biased_variance",
                lambda x: np.std(x) / np.sqrt(len(x)),
                "Your S divides by n, as `np.std` and `np.var` do unless you pass `ddof=1`.",
            ),
        ],
    ),
    Code(
        "running_means",
        running_means,
        sample_cases,
        topics="3.7",
        hints=[
            "Entry 0 is the mean of one value, entry 1 the mean of two, and so on.",
            "`np.cumsum(x)` gives the running totals. Divide them by 1, 2, ..., n.",
        ],
        mistakes=[
            Mistake(
                "running_totals",
                lambda x: np.cumsum(x),
                "Those are running totals. Each needs dividing by the number of values in it.",
            ),
            Mistake(
                "divides_by_all",
                lambda x: np.cumsum(x) / len(x),
                "You divide every total by the final n, but the early ones hold fewer values.",
            ),
            Mistake(
                "counts_from_zero",
                lambda x: np.cumsum(x) / np.arange(len(x)),
                "Your counts start at 0, but the first total holds one value already.",
            ),
            Mistake(
                "stops_short",
                lambda x: running_means(x)[:-1],
                "The mean of all n values is missing. A range stops before its end.",
            ),
            Mistake(
                "leaves_out_newest",
                lambda x: np.append(np.nan, running_means(x)[:-1]),
                "Each mean leaves out the newest value, and the first is of nothing: `x[:i]` "
                "stops before `x[i]`.",
            ),
            Mistake(
                "halfway_each_time",
                _halfway_each_time,
                "You average the last mean with the new value, so that one value counts as much "
                "as all those before it.",
            ),
        ],
    ),
]
