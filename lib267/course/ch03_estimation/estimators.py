"""Chapter 3's exercises on the distribution of an estimator, its bias and its limit."""

import functools
from collections.abc import Callable, Iterable
from itertools import combinations, product

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import FALSE_ALARM, balanced, far, numbers, several
from lib267.course.ch03_estimation.spread import sample_cases
from lib267.exercises import Cases, Rng, code


def survey_cases(rng: Rng) -> Cases:
    for size, n, repeats in [(4, 2, 1200), (5, 3, 1500), (3, 3, 1400)]:
        # Uneven gaps, so that a mean of several values is seldom a value itself.
        yield rng.permutation(3.0 ** np.arange(size) + rng.integers(20)), n, repeats, rng
    yield rng.permutation([-7.0, -7.0, 0.0, 1.0, 13.0]), 2, 1200, rng
    yield -rng.permutation(3.0 ** np.arange(4)), 2, 1200, rng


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
            return "Your means have lost their fractions. They must be worked out and stored as floats."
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


@code(
    cases=survey_cases,
    topics="3.1 3.2",
    verify=verify_means,
    any_size=True,
    inapplicable={"all zeros in population": "the means could not show that they are random"}
    | several("population", "one value leaves nothing random to test"),
)
def simulate_means(population: Array, n: int, repeats: int, rng: Rng) -> Array:
    """The means of many independent samples, each of n draws with replacement.

    population: a 1-D array. n, repeats: whole numbers. rng: a generator. Returns shape (repeats,).
    """
    samples = rng.choice(population, size=(repeats, n))
    return samples.mean(axis=1)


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
    yield largest, np.array([-3.0, -2.0, -0.5]), 2, -0.5
    yield largest, np.array([2.5]), 2, 1.0


Estimator = Callable[[Array], float]


@code(cases=bias_cases, topics="3.1")
def exact_bias(estimator: Estimator, population: Array, n: int, truth: float) -> float:
    """E[estimator(sample)] - truth, for samples of n draws with replacement.

    estimator: a function from one sample (a tuple or an array) to a number.
    population: a 1-D array. n: a whole number. truth: the parameter. Returns a number.
    """
    # All ordered samples are equally likely, so the expectation is a plain average.
    estimates = [estimator(np.array(sample)) for sample in product(population, repeat=n)]
    return np.mean(estimates) - truth


def stream_cases(rng: Rng) -> Cases:
    yield from sample_cases(rng)
    yield (numbers(rng, 300),)


@code(cases=stream_cases, topics="3.7")
def running_means(x: Array) -> Array:
    """The mean so far, after each value of x.

    x: shape (n,). Returns shape (n,).
    """
    counts = np.arange(1, len(x) + 1)
    return np.cumsum(x) / counts
