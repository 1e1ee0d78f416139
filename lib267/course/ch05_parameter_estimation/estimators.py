"""Chapter 5's exercises on maximum-likelihood estimates that have a formula."""

import numpy as np
import scipy

from lib267 import inference
from lib267.arguments import Array
from lib267.course.cases import balanced, far, not_uniform, numbers
from lib267.course.ch05_parameter_estimation.likelihood import exponential_nll, waits
from lib267.exercises import Cases, Code, Mistake, Rng


def wait_cases(rng: Rng) -> Cases:
    yield (np.array([1.0, 2.0, 9.0]),)
    for n, mean in [(1, 5), (4, 0.4), (7, 3), (30, 40)]:
        yield (waits(rng, n, mean),)
    yield (np.array([2.0, 5.0, 2.0, 2.0]),)


def window_cases(rng: Rng) -> Cases:
    yield np.array([3, 1]), np.array([2.0, 0.5])
    for n in (1, 4, 7, 20):
        lengths = rng.uniform(0.3, 5, n).round(1)
        yield rng.poisson(3 * lengths) + (np.arange(n) == 0), lengths
    yield np.array([0, 4, 0]), waits(rng, 3)
    yield np.zeros(4, int), waits(rng, 4)


def gaussian_cases(rng: Rng) -> Cases:
    yield (np.array([1.0, 2.0, 6.0]),)
    for n, mean in [(2, -3), (5, 10), (8, 1), (30, 200)]:
        yield (numbers(rng, n, mean=mean) + np.arange(n) / 8,)
    yield (balanced(rng, 6),)


def simulate_rate_mles(w: float, n: int, repeats: int, rng: Rng) -> Array:
    samples = rng.exponential(1 / w, size=(repeats, n))
    return 1 / samples.mean(axis=1)


def simulation_cases(rng: Rng) -> Cases:
    for w, n in [(4.0, 3), (0.2, 5), (round(rng.uniform(2.5, 6), 1), 2)]:
        # Few enough that an answer whose dataset keeps growing still finishes in time.
        yield w, n, 1000, rng


def verify_rate_mles(got: Array, w: float, n: int, repeats: int, _: Rng) -> str | None:
    """n w / ŵ is the sum of n exponentials of rate 1, which is Gamma(n, 1)."""

    def is_gamma(totals: Array) -> bool:
        off_centre = far(totals.mean(), n, np.sqrt(n / repeats))
        return not (off_centre or not_uniform(scipy.special.gammainc(n, totals)))

    if np.ptp(got) == 0:
        return "one_dataset"
    if (got == 0).any():
        return "Some of your estimates are 0. Is every entry filled, and can the array hold floats?"
    if (got < 0).any():
        return "Some of your estimates are not positive, but waiting times and rates always are."
    if is_gamma(n * w / got):
        return None
    for name, totals in [
        ("rate_as_scale", n / (w * got)),
        ("returns_means", n * w * got),
        ("one_over_sum", w / got),
        ("ignores_rate", n / got),
        ("dataset_grows", np.diff(n * w * np.arange(repeats + 1) / np.append(1, got))),
    ]:
        if is_gamma(totals):
            return name
    if is_gamma(n * got / w):
        return "two_inversions"
    if not not_uniform(np.exp(-w / got)):
        return "one_wait_each"
    if got.std() < 0.2 * got.mean():
        return (
            "Your estimates vary too little, as if each came from far more than n waits. Is a "
            "dataset's size `repeats`, or does it keep growing?"
        )
    return (
        "Your estimates are not distributed as the MLE is. Each should come from its own "
        "n exponential waiting times."
    )


EXERCISES = [
    Code(
        "exponential_mle",
        inference.exponential_mle,
        wait_cases,
        topics="5.3",
        forbid="fit",
        hints=[
            "Differentiate the NLL with respect to w, treating n and Σx as constants.",
            "The derivative of -n ln w is -n / w, and that of w Σx is Σx.",
            "Solve -n / w + Σx = 0 for w. Long waits should give a low rate.",
        ],
        mistakes=[
            Mistake(
                "returns_mean",
                lambda x: x.mean(),
                "That is the mean waiting time, in days per event. A rate is in events per day.",
            ),
            Mistake(
                "mean_of_reciprocals",
                lambda x: np.mean(1 / x),
                "You average the points' own rates, so one very short wait can swamp the rest. "
                "The NLL depends on the waits only through their sum.",
            ),
            Mistake(
                "loses_n",
                lambda x: 1 / x.sum(),
                "Your rate falls towards 0 as data arrive. A factor of n went missing on the way.",
            ),
            Mistake(
                "negative_rate",
                lambda x: -1 / x.mean(),
                "A rate is positive. Check the signs of the two terms of your derivative.",
            ),
            Mistake(
                "unbiased_rate",
                lambda x: (len(x) - 1) / x.sum(),
                "Using n - 1 corrects the bias, but the likelihood peaks elsewhere.",
            ),
            Mistake(
                "n_twice",
                lambda x: len(x) / x.mean(),
                "You divide n by the mean wait, but the mean has n in it already.",
            ),
            Mistake(
                "no_brackets",
                lambda x: 1 / x.sum() / len(x),
                "You divide by the sum and then by n as well. To divide by the mean, put it in "
                "brackets.",
            ),
            Mistake(
                "returns_nll",
                lambda x: exponential_nll(1 / x.mean(), x),
                "That is the least value of the NLL. We want the rate at which it occurs.",
            ),
        ],
    ),
    Code(
        "poisson_rate_mle",
        inference.poisson_rate_mle,
        window_cases,
        topics="5.3",
        hints=[
            "Put w × length in place of the mean in the Poisson NLL, and drop terms without w.",
            "What is left is w Σ lengths - (Σ counts) ln w. Set its derivative to zero.",
        ],
        mistakes=[
            Mistake(
                "ignores_lengths",
                lambda counts, lengths: counts.mean(),
                "That is the rate for windows of length 1. A longer window collects more events "
                "at the same rate.",
            ),
            Mistake(
                "mean_of_rates",
                lambda counts, lengths: np.mean(counts / lengths),
                "You average the windows' own rates, so a short window counts as much as a long "
                "one. It holds less evidence.",
            ),
            Mistake(
                "upside_down",
                lambda counts, lengths: lengths.sum() / counts.sum(),
                "That is time per event. A rate is events per unit of time.",
            ),
            Mistake(
                "weights_by_length",
                lambda counts, lengths: counts @ lengths / lengths.sum(),
                "You weight each count by its window's length, but a count already grows with "
                "its window.",
            ),
            Mistake(
                "mean_count_over_total_time",
                lambda counts, lengths: counts.mean() / lengths.sum(),
                "You divide the mean count by the total time. Both should be totals.",
            ),
            Mistake(
                "total_count_over_mean_time",
                lambda counts, lengths: counts.sum() / lengths.mean(),
                "You divide the total count by the mean length. Both should be totals.",
            ),
            Mistake(
                "sum_of_rates",
                lambda counts, lengths: np.sum(counts / lengths),
                "You divide window by window, and then add. A ratio of sums is not a sum of "
                "ratios.",
            ),
            Mistake(
                "multiplies_by_length",
                lambda counts, lengths: np.mean(counts * lengths),
                "You multiply the counts by the lengths. A count is about w × length, so finding "
                "w takes a division.",
            ),
            Mistake(
                "windows_for_events",
                lambda counts, lengths: len(counts) / lengths.sum(),
                "You count the windows, as if each held one event. The events are in `counts`.",
            ),
            Mistake(
                "least_squares",
                lambda counts, lengths: counts @ lengths / (lengths @ lengths),
                "That is the least-squares slope, the MLE for Gaussian noise. These counts are "
                "Poisson.",
            ),
        ],
    ),
    Code(
        "gaussian_mle",
        inference.gaussian_mle,
        gaussian_cases,
        topics="5.3",
        forbid="var std cov fit pvariance",
        hints=[
            "Find the mean first, because the variance is measured around it.",
            "With `mu = x.mean()`, the variance is the mean of `(x - mu) ** 2`. Return both.",
        ],
        mistakes=[
            Mistake(
                "unbiased_variance",
                lambda x: (x.mean(), x.var(ddof=1)),
                "Dividing by n - 1 gives the unbiased estimate. The likelihood peaks elsewhere.",
            ),
            Mistake(
                "returns_sd",
                lambda x: (x.mean(), x.std()),
                "Your second number is σ. Our Gaussians take the variance σ².",
            ),
            Mistake(
                "not_averaged",
                lambda x: (x.mean(), len(x) * x.var()),
                "You add up the squared deviations, but the variance is their average.",
            ),
            Mistake(
                "not_centred",
                lambda x: (x.mean(), np.mean(x**2)),
                "You square the points themselves, not their distances from the mean.",
            ),
            Mistake(
                "square_of_sum",
                lambda x: (x.mean(), 0.0),
                "Your variance is 0, up to rounding. Deviations from the mean cancel when added, "
                "so square each one before the sum.",
            ),
            Mistake(
                "absolute_deviations",
                lambda x: (x.mean(), np.abs(x - x.mean()).mean()),
                "You average the distances from the mean. The variance averages their squares.",
            ),
            Mistake(
                "squares_only_the_mean",
                lambda x: (x.mean(), np.mean(x - x.mean() ** 2)),
                "You square only the mean. Put brackets round the whole deviation.",
            ),
            Mistake(
                "sum_for_mean",
                lambda x: (x.sum(), np.mean((x - x.sum()) ** 2)),
                "Your first number is the total of the points. It has yet to be divided by n.",
            ),
            Mistake(
                "minus_one_outside",
                lambda x: (x.mean(), x.var() - 1),
                "Your variance is 1 too small: `/ n - 1` divides and then subtracts. The MLE "
                "needs no -1.",
            ),
            Mistake(
                "last_point_only",
                lambda x: (x.mean(), (x[-1] - x.mean()) ** 2 / len(x)),
                "Only the last point counts in your variance. Does your loop have `=` in place of "
                "`+=`?",
            ),
        ],
    ),
    Code(
        "simulate_rate_mles",
        simulate_rate_mles,
        simulation_cases,
        verify=verify_rate_mles,
        topics="5.3",
        hints=[
            "Each estimate needs a fresh dataset of n waiting times.",
            "`rng.exponential(scale, size=(repeats, n))` gives one dataset in each row. Its "
            "`scale` is the mean wait.",
            "Take the mean along `axis=1`, and turn each mean into a rate.",
        ],
        mistakes=[
            Mistake(
                "rate_as_scale",
                lambda w, n, repeats, rng: simulate_rate_mles(1 / w, n, repeats, rng),
                "You give numpy the rate, but `rng.exponential` asks for the mean waiting time.",
            ),
            Mistake(
                "returns_means",
                lambda w, n, repeats, rng: 1 / simulate_rate_mles(w, n, repeats, rng),
                "Those are the datasets' mean waits. Each still has to be turned into a rate.",
            ),
            Mistake(
                "two_inversions",
                lambda w, n, repeats, rng: rng.exponential(w, (repeats, n)).mean(axis=1),
                "You draw waits whose mean is `w`, and return their averages. But `w` is a rate, "
                "and so is the estimate. The two slips do not cancel.",
            ),
            Mistake(
                "one_over_sum",
                lambda w, n, repeats, rng: simulate_rate_mles(w, n, repeats, rng) / n,
                "Your estimates are n times too small, as if built from sums in place of means.",
            ),
            Mistake(
                "one_dataset",
                lambda w, n, repeats, rng: np.repeat(simulate_rate_mles(w, n, 1, rng), repeats),
                "All your estimates are equal. Each repeat needs a new dataset.",
            ),
            Mistake(
                "wrong_axis",
                lambda w, n, repeats, rng: 1 / rng.exponential(1 / w, (repeats, n)).mean(axis=0),
                "You have n estimates, so you average across the datasets and not within each.",
            ),
            Mistake(
                "one_wait_each",
                lambda w, n, repeats, rng: simulate_rate_mles(w, 1, repeats, rng),
                "Each of your estimates rests on a single wait. A dataset needs n of them.",
            ),
            Mistake(
                "dataset_grows",
                lambda w, n, repeats, rng: (
                    np.arange(1, repeats + 1)
                    / np.cumsum(1 / simulate_rate_mles(w, n, repeats, rng))
                ),
                "Each of your estimates uses all the earlier waits too. Start every dataset "
                "empty, inside the loop.",
            ),
            Mistake(
                "ignores_rate",
                lambda w, n, repeats, rng: simulate_rate_mles(1, n, repeats, rng),
                "Your waits have the rate 1, whatever `w` is. Give `rng.exponential` a `scale`.",
            ),
            Mistake(
                "mean_of_reciprocals",
                lambda w, n, repeats, rng: np.mean(
                    1 / rng.exponential(1 / w, (repeats, n)), axis=1
                ),
                "You invert each wait and then average. The MLE averages first.",
            ),
        ],
    ),
]
