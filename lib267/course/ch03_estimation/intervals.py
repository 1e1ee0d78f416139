"""Chapter 3's exercises on intervals, bounds and sample sizes, and its lab."""

import math
from functools import partial

import numpy as np

from lib267 import datasets, estimation
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def interval_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 4.0, 5.0]), 9.0, 0.05
    for n, delta in [(3, 0.1), (7, 0.01), (20, 0.32), (5, 0.05)]:
        yield numbers(rng, n, mean=3), round(rng.uniform(2, 8), 1), delta


def coverage_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 4.0]), np.array([3.0, 5.0, 6.0]), 2.0
    yield np.array([2.0, 0.0, 1.0, 3.0, -1.0]), np.array([4.0, 2.0, 3.0, 5.0, 1.0]), 2.0
    for count in (7, 12, 40):
        mu = round(rng.uniform(-3, 3), 3)
        centres, margins = numbers(rng, count, mean=mu), rng.uniform(1, 3, count).round(2)
        yield (centres - margins).round(2), (centres + margins).round(2), mu


def margin_cases(rng: Rng) -> Cases:
    yield 4.0, 20, 0.05
    for n, delta in [(1, 0.25), (50, 0.1), (300, 0.01)]:
        yield round(rng.uniform(2, 30), 1), n, delta


def chebyshev_worst_case(k: float) -> tuple[Array, Array]:
    tail = 1 / (2 * k**2)
    return np.array([-k, 0, k]), np.array([tail, 1 - 2 * tail, tail])


def distance_cases(rng: Rng) -> Cases:
    yield (3.0,)
    for low in (1.5, 2.2, 4):
        yield (round(low + rng.uniform(0, 0.4), 2),)


def verify_worst_case(got: tuple[Array, Array], k: float) -> str | None:
    values, probs = got
    if len(values) != len(probs):
        return "There should be one probability for each value."
    if (probs < -1e-12).any():
        return "A probability is negative. Return the values first, and then the probabilities."
    if not np.isclose(probs.sum(), 1):
        return "mass_missing" if probs.sum() < 1 else "Your probabilities sum to more than 1."
    if abs(probs @ values) > 1e-6:
        return "off_centre"
    variance, tail = probs @ values**2, probs[np.abs(values) >= k * (1 - 1e-9)].sum()
    if not np.isclose(tail, 1 / k**2):
        if np.isclose(tail, 2 / k**2):
            return "bound_in_each_tail"
        if np.isclose(tail, 1):
            return "all_in_the_tails"
        return f"Your P(|X| ≥ k) is {tail:.3g}, but it should be 1/k² = {1 / k**2:.3g}."
    return None if np.isclose(variance, 1) else "variance_wasted"


def one_tail_for_bits(n: int, eps: float, low: float, high: float) -> float:
    exponent = -2 * n * eps**2
    return np.exp(exponent)


def bound_cases(rng: Rng) -> Cases:
    yield 100, 0.1, 0.0, 1.0
    # Every bound is below 1, so it does not matter whether an answer caps it there.
    for n, low, high in [(40, 0.0, 5.0), (25, -1.0, 2.0), (60, 3.0, 7.0)]:
        yield n, round((high - low) * rng.uniform(0.15, 0.25), 2), low, high


def size_cases(rng: Rng) -> Cases:
    yield 0.1, 0.05, 0.0, 1.0
    yield 0.5, 0.1, 1.0, 5.0
    for delta, low, high in [(0.01, -1.0, 2.0), (0.2, 10.0, 30.0), (0.05, 0.0, 0.5)]:
        yield round((high - low) * rng.uniform(0.03, 0.09), 3), delta, low, high


def _unrounded(eps: float, delta: float, low: float, high: float) -> float:
    return (high - low) ** 2 * np.log(2 / delta) / (2 * eps**2)


def two_stage_survey(
    records: Array, pilot: int, eps: float, delta: float
) -> tuple[int, float, float]:
    n = estimation.gaussian_samples(eps, delta, estimation.sample_variance(records[:pilot]))
    main = records[pilot : pilot + n]
    return n, *estimation.gaussian_interval(main, estimation.sample_variance(main), delta)


def _faulty_survey(
    records: Array, pilot: int, eps: float, delta: float, fault: str
) -> tuple[int, float, float]:
    planning = records if fault == "peeks" else records[:pilot]
    var = planning.var(ddof=0 if fault == "ddof" else 1)
    n = estimation.gaussian_samples(eps, delta, var) - (fault == "rounds down")
    main = records[:n] if fault == "reuses" else records[pilot : pilot + n]
    if fault == "planned margin":
        return n, main.mean() - eps, main.mean() + eps
    if fault != "pilot variance":
        var = main.var(ddof=0 if fault == "ddof" else 1)
    return n, *estimation.gaussian_interval(main, var, delta)


def lab_cases(rng: Rng) -> Cases:
    visits = datasets.load("randhie")["visits"]
    for pilot, delta, size in [(20, 0.05, 30), (35, 0.1, 60), (50, 0.01, 150)]:
        records = rng.choice(visits, 300)
        # A margin that calls for a little over `size` records, so that only rounding up is right.
        eps = estimation.two_sided_z(delta) * records[:pilot].std(ddof=1) / np.sqrt(size + 0.3)
        yield records, pilot, round(float(eps), 4), delta


EXERCISES = [
    Code(
        "gaussian_interval",
        estimation.gaussian_interval,
        interval_cases,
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
                lambda x, var, delta: x.mean() + np.array([-1.96, 1.96]) * np.sqrt(var / len(x)),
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
                "You always get 1. Every interval meets one of the two conditions, so ask for both.",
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
        ],
    ),
    Code(
        "chebyshev_margin",
        estimation.chebyshev_margin,
        margin_cases,
        topics="3.6",
        hints=[
            "Set the right-hand side of the inequality equal to δ.",
            "From σ²/(nε²) = δ, get ε² on its own, and then take the root.",
        ],
        mistakes=[
            Mistake(
                "no_root",
                lambda var, n, delta: var / (n * delta),
                "That is ε². A margin is in the units of the data.",
            ),
            Mistake(
                "variance_as_sd",
                lambda var, n, delta: var / np.sqrt(n * delta),
                "You treat `var` as σ, but it is σ².",
            ),
            Mistake(
                "confidence_for_miss",
                lambda var, n, delta: np.sqrt(var / (n * (1 - delta))),
                "The inequality bounds the probability of a miss, which is δ, not 1 - δ.",
            ),
            Mistake(
                "halves_delta",
                lambda var, n, delta: np.sqrt(2 * var / (n * delta)),
                "There is no need to split δ. The absolute value covers both tails already.",
            ),
            Mistake(
                "one_draw",
                lambda var, n, delta: np.sqrt(var / delta),
                "That margin is for a single draw. The mean of n has a smaller variance.",
                "M3.1",
            ),
            Mistake(
                "times_delta",
                lambda var, n, delta: np.sqrt(var / n * delta),
                "Your margin narrows as δ falls, but fewer misses need a wider one. Python "
                "reads `a / n * delta` as `(a / n) * delta`.",
            ),
        ],
    ),
    Code(
        "chebyshev_worst_case",
        chebyshev_worst_case,
        distance_cases,
        verify=verify_worst_case,
        any_size=True,
        topics="3.6",
        hints=[
            "The proof loses something at every value of X except where X² is 0 or exactly k².",
            "Use the values -k, 0 and k. The outer two share 1/k² equally.",
        ],
        mistakes=[
            Mistake(
                "all_in_the_tails",
                lambda k: ([-k, k], [0.5, 0.5]),
                "All your probability lies k or more from the mean, so the variance is at least "
                "k². Only 1/k² of it belongs out there.",
            ),
            Mistake(
                "bound_in_each_tail",
                lambda k: ([-k, 0, k], [1 / k**2, 1 - 2 / k**2, 1 / k**2]),
                "You put 1/k² in each tail, but |X| ≥ k counts both tails together.",
            ),
            Mistake(
                "off_centre",
                lambda k: ([0, k], [1 - 1 / k**2, 1 / k**2]),
                "Your mean is not 0. Probability on one side needs balancing on the other.",
            ),
            Mistake(
                "mass_missing",
                lambda k: ([-k, k], [0.5 / k**2, 0.5 / k**2]),
                "Your probabilities sum to less than 1. Where can the rest go without adding to "
                "the variance?",
            ),
            Mistake(
                "variance_wasted",
                lambda k: ([-2 * k, 0, 2 * k], chebyshev_worst_case(k)[1]),
                "The tail probability is right, but the variance is above 1. Each value should "
                "add as little to the variance as it can.",
            ),
        ],
    ),
    Code(
        "hoeffding_bound",
        estimation.hoeffding_bound,
        bound_cases,
        starter=one_tail_for_bits,
        atol=0,
        topics="3.5",
        hints=[
            "There are two faults. Which arguments does the code ignore, and in how many "
            "directions can a mean miss?",
            "Measure ε as a share of the range, `eps / (high - low)`, and count both tails.",
        ],
        mistakes=[
            Mistake(
                "one_tail",
                lambda *args: estimation.hoeffding_bound(*args) / 2,
                "The range is right now, but this bounds a miss on one side only.",
            ),
            Mistake(
                "unit_range",
                lambda n, eps, low, high: estimation.hoeffding_bound(n, eps, 0, 1),
                "Both tails count now, but you still assume that the draws span a range of 1.",
            ),
            Mistake(
                "range_not_squared",
                lambda n, eps, low, high: 2 * np.exp(-2 * n * eps**2 / (high - low)),
                "Your bound changes with the units of the data. ε is squared, so the range must "
                "be too.",
            ),
            Mistake(
                "ignores_low",
                lambda n, eps, low, high: estimation.hoeffding_bound(n, eps, 0, high),
                "You use `high` as the width of the range, which it is only when `low` is 0.",
            ),
            Mistake(
                "range_multiplies",
                lambda n, eps, low, high: 2 * np.exp(-2 * n * (eps * (high - low)) ** 2),
                "Your bound gets smaller as the range widens. A wider range makes misses easier.",
            ),
        ],
    ),
    Code(
        "hoeffding_samples",
        estimation.hoeffding_samples,
        size_cases,
        topics="3.5 3.8",
        hints=[
            "Ask that the bound be at most δ. Divide by 2, take logs, and solve for n.",
            "You should reach n ≥ (b - a)² ln(2/δ) / (2ε²). `math.ceil` rounds up.",
        ],
        mistakes=[
            Mistake(
                "rounds_down",
                lambda *args: int(_unrounded(*args)),
                "You round down, as `int` does, and that n falls just short of the guarantee.",
            ),
            Mistake(
                "rounds_to_nearest",
                lambda *args: round(_unrounded(*args)),
                "The nearest whole number is sometimes below the threshold, and then too few.",
            ),
            Mistake(
                "not_rounded",
                _unrounded,
                "That is the threshold, but a sample size is a whole number at or above it.",
            ),
            Mistake(
                "one_tail",
                lambda eps, delta, low, high: math.ceil(_unrounded(eps, 2 * delta, low, high)),
                "You have lost the 2 in front of the exponential, which counts both tails.",
            ),
            Mistake(
                "range_not_squared",
                lambda eps, d, low, high: math.ceil(_unrounded(eps, d, low, high) / (high - low)),
                "The range should be squared, like ε, so that the units cancel.",
            ),
            Mistake(
                "unit_range",
                lambda eps, delta, low, high: math.ceil(_unrounded(eps, delta, 0, 1)),
                "That is right only for a range of width 1. A wider range needs more draws.",
            ),
        ],
    ),
    Code(
        "two_stage_survey",
        two_stage_survey,
        lab_cases,
        points=5,
        equivalent={"1 - delta / 2 -> delta / 2": "that gives -z, and z is squared"},
        topics="3.3 3.4 3.8",
        hints=[
            "The pilot only decides n. The interval comes from the main sample alone.",
            "n is z²S²/ε², rounded up by `math.ceil`, with `sample_variance(records[:pilot])`.",
            "With `main = records[pilot : pilot + n]`, the ends are "
            "`gaussian_interval(main, sample_variance(main), delta)`.",
        ],
        mistakes=[
            Mistake(
                "plans_with_everything",
                partial(_faulty_survey, fault="peeks"),
                "You plan with the variance of all the records, but so far only the pilot has "
                "been read.",
            ),
            Mistake(
                "reuses_pilot",
                partial(_faulty_survey, fault="reuses"),
                "Your main sample starts at the first record. It should start after the pilot.",
            ),
            Mistake(
                "rounds_down",
                partial(_faulty_survey, fault="rounds down"),
                "Your n is one too few. Sample sizes are rounded up.",
            ),
            Mistake(
                "pilot_variance",
                partial(_faulty_survey, fault="pilot variance"),
                "Your interval uses the pilot's variance. The main sample has its own estimate.",
            ),
            Mistake(
                "planned_margin",
                partial(_faulty_survey, fault="planned margin"),
                "`eps` is the margin that you hoped for. Report the one that the main sample "
                "supports.",
            ),
            Mistake(
                "biased_variance",
                partial(_faulty_survey, fault="ddof"),
                "Your variances divide by the count, as `np.var` does. Use the sample variance.",
            ),
        ],
    ),
]
