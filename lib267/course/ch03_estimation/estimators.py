"""Chapter 3's exercises on the distribution of an estimator, its bias and its limit."""

import functools
from collections.abc import Callable, Iterable
from itertools import combinations, combinations_with_replacement, permutations, product

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import FALSE_ALARM, balanced, far, numbers
from lib267.course.ch03_estimation.spread import sample_cases
from lib267.exercises import Cases, Code, Mistake, Rng

Estimator = Callable[[Array], float]


def simulate_means(population: Array, n: int, repeats: int, rng: Rng) -> Array:
    samples = rng.choice(population, size=(repeats, n))
    return samples.mean(axis=1)


def survey_cases(rng: Rng) -> Cases:
    for size, n, repeats in [(4, 2, 1200), (5, 3, 1500), (3, 3, 1400)]:
        # Uneven gaps, so that a mean of several values is seldom a value itself.
        yield rng.permutation(3.0 ** np.arange(size) + rng.integers(20)), n, repeats, rng
    yield rng.permutation([-7.0, -7.0, 0.0, 1.0, 13.0]), 2, 1200, rng


def _among(values: Array, allowed: Iterable[float]) -> bool:
    return bool(np.isclose(values[:, np.newaxis], np.array(list(allowed))).any(axis=1).all())


def verify_means(got: Array, population: Array, n: int, repeats: int, _: Rng) -> str | None:
    """Compare with the exact sampling distribution, which is small enough to list."""
    if len(got) != repeats:
        if len(got) == n:
            return "wrong_axis"
        advice = " Is your `return` inside the loop?" * (len(got) == 1)
        return f"There should be one mean for each survey: {repeats}, not {len(got)}.{advice}"
    totals = functools.reduce(np.add.outer, [population] * n)
    means, ways = np.unique(totals / n, return_counts=True)
    if np.ptp(got) < 1e-9:
        return "no_variation"
    if np.ptp(got[repeats // 2 :]) < 1e-9 and got[-1] and _among(got[-1:], population):
        return "population_overwritten"
    if not got[:-1].any() or not got[1:].any():
        return "All but one of your means are 0. Is each one stored inside the loop, in its place?"
    if _among(got, population):
        return "single_draws"
    if _among(got, (sum(sample) / n for sample in combinations(population, n))):
        return "without_replacement"
    if not _among(got, means):
        if _among(got / n, means):
            return "totals"
        if _among(got * repeats / n, means):
            return "divides_by_repeats"
        if _among(got * len(population) / n, means):
            return "You divide each total by the size of the population. A survey holds n values."
        if _among(got, np.floor(means)):
            return "Your means have lost their fractions. Look for `//`, or an array of integers."
        if _among(got * n, range(n * len(population))) and got.mean() < len(population):
            return "You average positions in the population. Look up the values at those positions."
        if got[-100:].std() < 0.1 * totals.std() / n:
            return "sample_keeps_growing"
        if got.std() < 0.2 * totals.std() / n:
            return "Your means vary far too little. Does each one average more than `n` draws?"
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


def _each_from_the_last(population: Array, n: int, repeats: int, rng: Rng) -> Array:
    # Distinct values to begin with, or the means might never vary at all.
    samples = [population[:n]]
    while len(samples) < repeats:
        samples.append(rng.choice(samples[-1], n))
    return np.mean(samples, axis=1)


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
    yield largest, balanced(rng, 6), 2, 0.0
    yield spread, np.zeros(4), 2, -1.5


def _bias_over(
    listing: Callable[[Array, int], Iterable[tuple[float, ...]]],
) -> Callable[..., float]:
    return lambda estimator, population, n, truth: (
        np.mean([estimator(np.array(sample)) for sample in listing(population, n)]) - truth
    )


def _bias_from(
    combine: Callable[[Array, Array, int, float], float],
) -> Callable[..., float]:
    """Find every sample's estimate, then `combine(estimates, population, n, truth)`."""
    return lambda estimator, population, n, truth: combine(
        np.array([estimator(np.array(s)) for s in product(population, repeat=n)]),
        population,
        n,
        truth,
    )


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
        inapplicable={"all zeros in population": "the means could not show that they are random"},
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
                "All your means are equal. Each survey needs a fresh sample: do you draw only "
                "once, make a new generator each time, or overwrite `population` with a sample?",
            ),
            Mistake(
                "population_overwritten",
                _each_from_the_last,
                "Your means get stuck on one value, as if each survey drew from the sample before "
                "it. Do you overwrite `population` inside the loop?",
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
            Mistake(
                "divides_by_repeats",
                lambda population, n, r, rng: rng.choice(population, (r, n)).sum(axis=1) / r,
                "You divide each total by `repeats`, the number of surveys. A survey holds n "
                "values.",
            ),
            Mistake(
                "one_overall_mean",
                lambda population, n, r, rng: rng.choice(population, (r, n)).mean(),
                "You average all the surveys into one number. Keep a mean for each, with `axis`.",
            ),
            Mistake(
                "returns_samples",
                lambda population, n, r, rng: rng.choice(population, (r, n)),
                "Those are the samples themselves. Reduce each one to its mean.",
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
            Mistake(
                "subsets",
                _bias_over(combinations),
                "You list subsets, with no repeats and no order. Independent draws have both.",
            ),
            Mistake(
                "always_two_draws",
                lambda estimator, population, n, truth: exact_bias(estimator, population, 2, truth),
                "Your samples always hold two draws, as in the example. They should hold `n`.",
            ),
            Mistake(
                "always_the_mean",
                lambda estimator, *rest: exact_bias(np.mean, *rest),
                "You take each sample's mean. Apply `estimator`, which may be another rule.",
            ),
            Mistake(
                "truth_is_the_mean",
                _bias_from(lambda e, population, n, truth: e.mean() - population.mean()),
                "You compare with the population's mean. The parameter being estimated is `truth`.",
            ),
            Mistake(
                "size_times_n",
                _bias_from(lambda e, population, n, truth: e.sum() / (len(population) * n) - truth),
                "You divide by the population's size times n. Choices multiply, so the number of "
                "samples is that size to the power n.",
            ),
            Mistake(
                "divides_by_n",
                _bias_from(lambda e, population, n, truth: e.sum() / n - truth),
                "You divide by n, the size of one sample. Divide by the number of samples.",
            ),
            Mistake(
                "divides_by_population",
                _bias_from(lambda e, population, n, truth: e.sum() / len(population) - truth),
                "You divide by the size of the population. Divide by the number of samples.",
            ),
            Mistake(
                "total_of_estimates",
                _bias_from(lambda e, population, n, truth: e.sum() - truth),
                "You add up the estimates, but an expectation is their average.",
            ),
            Mistake(
                "total_of_errors",
                _bias_from(lambda e, population, n, truth: np.sum(e - truth)),
                "You add up the errors, but the bias is their average.",
            ),
            Mistake(
                "absolute_errors",
                _bias_from(lambda e, population, n, truth: np.abs(e - truth).mean()),
                "You average the sizes of the errors. In a bias, high and low errors cancel.",
            ),
            Mistake(
                "squared_errors",
                _bias_from(lambda e, population, n, truth: np.mean((e - truth) ** 2)),
                "You square the errors. In a bias they keep their signs, so that they can cancel.",
            ),
            Mistake(
                "first_sample_only",
                _bias_from(lambda e, population, n, truth: e[0] - truth),
                "Only the first sample counts. Is your `return` inside the loop?",
            ),
            Mistake(
                "last_sample_only",
                _bias_from(lambda e, population, n, truth: e[-1] - truth),
                "Only the last sample counts. Does each estimate overwrite the one before?",
            ),
            Mistake(
                "last_sample_over_count",
                _bias_from(lambda e, population, n, truth: e[-1] / len(e) - truth),
                "Your total holds only the last estimate. Have you written `=` for `+=`?",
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
            Mistake(
                "counts_one_too_many",
                lambda x: np.cumsum(x) / np.arange(2, len(x) + 2),
                "You divide each total by one more than the number of values in it.",
            ),
            Mistake(
                "total_lags_behind",
                lambda x: (np.cumsum(x) - x) / np.arange(1, len(x) + 1),
                "Your count includes the newest value, but your total does not yet.",
            ),
            Mistake(
                "no_running_total",
                lambda x: x / np.arange(1, len(x) + 1),
                "You divide each value alone by the count. Divide the total of all the values so "
                "far.",
            ),
            Mistake(
                "whole_total",
                lambda x: x.sum() / np.arange(1, len(x) + 1),
                "You divide the total of all n values each time. Each entry needs the total so "
                "far.",
            ),
            Mistake(
                "first_mean_missing",
                lambda x: running_means(x)[1:],
                "The first mean, of one value alone, is missing.",
            ),
            Mistake(
                "final_mean_only",
                lambda x: x.mean(),
                "That is only the last of the means. Return all n of them.",
            ),
            Mistake(
                "means_of_the_rest",
                lambda x: running_means(x[::-1])[::-1],
                "You average from each value to the end. We want from the start up to each value.",
            ),
        ],
    ),
]
