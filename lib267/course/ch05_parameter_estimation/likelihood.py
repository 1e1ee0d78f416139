"""Chapter 5's exercises on maximum likelihood."""

import numpy as np
import scipy

from lib267 import inference
from lib267.arguments import Array
from lib267.course.cases import far, not_uniform, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def waits(rng: Rng, n: int, mean: float = 4.0) -> Array:
    """Positive waiting times with one decimal."""
    return (0.1 + rng.exponential(mean, n)).round(1)


def exponential_nll(w: float, x: Array) -> float:
    return -len(x) * np.log(w) + w * x.sum()


def nll_cases(rng: Rng) -> Cases:
    yield 0.5, np.array([1.0, 2.0, 6.0])
    # The product of 500 of these densities underflows to 0.
    for n, mean in [(1, 3), (5, 0.3), (12, 8), (500, 40)]:
        yield round(rng.uniform(0.5, 0.8) / mean, 3), waits(rng, n, mean)


def most_likely_die(dice: Array, rolls: Array) -> int:
    log_likelihoods = np.log(dice[:, rolls]).sum(axis=1)
    return int(np.argmax(log_likelihoods))


def dice_cases(rng: Rng) -> Cases:
    yield np.array([[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]]), np.array([0, 1, 0])
    for k, faces, n in [(2, 3, 5), (4, 3, 8), (3, 6, 12), (5, 4, 7), (6, 3, 20), (7, 4, 30)]:
        # Two dice may tie, and then rounding would pick the winner.
        while True:
            dice = (1 + rng.multinomial(100 - faces, rng.dirichlet(np.ones(faces), k))) / 100
            rolls = rng.integers(0, faces, n)
            if np.diff(np.sort(np.log(dice[:, rolls]).sum(axis=1))).min() > 1e-6:
                break
        yield dice, rolls
    # Every product underflows here, and the winner is neither the first die nor the last.
    dice, winner = np.full((5, 6), 0.15), rng.integers(1, 4)
    np.fill_diagonal(dice, 0.25)
    yield dice, rng.permutation(np.repeat(np.arange(6), (600 * dice[winner]).round().astype(int)))


def wait_cases(rng: Rng) -> Cases:
    yield (np.array([1.0, 2.0, 9.0]),)
    for n, mean in [(1, 5), (4, 0.4), (7, 3), (30, 40)]:
        yield (waits(rng, n, mean),)


def window_cases(rng: Rng) -> Cases:
    yield np.array([3, 1]), np.array([2.0, 0.5])
    for n in (1, 4, 7, 20):
        lengths = rng.uniform(0.3, 5, n).round(1)
        yield rng.poisson(3 * lengths) + (np.arange(n) == 0), lengths
    yield np.array([0, 4, 0]), waits(rng, 3)


def gaussian_cases(rng: Rng) -> Cases:
    yield (np.array([1.0, 2.0, 6.0]),)
    for n, mean in [(2, -3), (5, 10), (8, 1), (30, 200)]:
        yield (numbers(rng, n, mean=mean) + np.arange(n) / 8,)


def simulate_rate_mles(w: float, n: int, repeats: int, rng: Rng) -> Array:
    samples = rng.exponential(1 / w, size=(repeats, n))
    return 1 / samples.mean(axis=1)


def simulation_cases(rng: Rng) -> Cases:
    for w, n in [(4.0, 3), (0.2, 5), (round(rng.uniform(2.5, 6), 1), 2)]:
        yield w, n, 3000, rng


def verify_rate_mles(got: Array, w: float, n: int, repeats: int, _: Rng) -> str | None:
    """n w / ŵ is the sum of n exponentials of rate 1, which is Gamma(n, 1)."""

    def is_gamma(totals: Array) -> bool:
        off_centre = far(totals.mean(), n, np.sqrt(n / repeats))
        return not (off_centre or not_uniform(scipy.special.gammainc(n, totals)))

    if np.ptp(got) == 0:
        return "one_dataset"
    if (got <= 0).any():
        return "Some of your estimates are not positive, but waiting times and rates always are."
    if is_gamma(n * w / got):
        return None
    for name, totals in [
        ("rate_as_scale", n / (w * got)),
        ("returns_means", n * w * got),
        ("one_over_sum", w / got),
    ]:
        if is_gamma(totals):
            return name
    if is_gamma(n * got / w):
        return "two_inversions"
    return (
        "Your estimates are not distributed as the MLE is. Each should come from its own "
        "n exponential waiting times."
    )


EXERCISES = [
    Code(
        "exponential_nll",
        exponential_nll,
        nll_cases,
        topics="5.2",
        hints=[
            "There are two terms. One needs only the number of points, the other only their sum.",
            "`len(x)` is n, `np.log` is the natural log, and `x.sum()` adds the waiting times.",
        ],
        mistakes=[
            Mistake(
                "log_likelihood",
                lambda w, x: -exponential_nll(w, x),
                "That is the log-likelihood, where higher is better. We minimise its negative.",
            ),
            Mistake(
                "log_rate_once",
                lambda w, x: -np.log(w) + w * x.sum(),
                "You count ln w once, but every point's density has its own factor of w.",
            ),
            Mistake(
                "averaged",
                lambda w, x: exponential_nll(w, x) / len(x),
                "That is the average over the points. Densities multiply, so their logs add up.",
            ),
            Mistake(
                "rate_as_scale",
                lambda w, x: exponential_nll(1 / w, x),
                "You treat `w` as the mean waiting time, which scipy calls `scale`. It is the rate.",
            ),
            Mistake(
                "sign_of_one_term",
                lambda w, x: -len(x) * np.log(w) - w * x.sum(),
                "The minus sign in front of the log-likelihood applies to both of its terms.",
            ),
            Mistake(
                "product_underflows",
                lambda w, x: -np.log(np.prod(w * np.exp(-w * x))),
                "The product of many densities rounds to 0 before you take its log. Use the "
                "formula in which the log has already been taken.",
            ),
        ],
    ),
    Code(
        "most_likely_die",
        most_likely_die,
        dice_cases,
        equivalent={
            "np.log(dice[:, rolls]).sum(axis=1) -> np.log(dice[:, rolls]).mean(axis=1)": (
                "dividing every score by n keeps the winner"
            )
        },
        topics="5.1 5.2",
        hints=[
            "Give each die a score, its log-likelihood, and find where the best score is.",
            "`dice[j, rolls]` holds the probability that die j gives to each roll.",
            "`np.log(dice[:, rolls])` has one row for each die. Sum each row, then use `np.argmax`.",
        ],
        mistakes=[
            Mistake(
                "product_underflows",
                lambda dice, rolls: np.argmax(dice[:, rolls].prod(axis=1)),
                "With hundreds of rolls every product rounds to 0, and all the dice seem to tie. "
                "Compare logs.",
            ),
            Mistake(
                "adds_probabilities",
                lambda dice, rolls: np.argmax(dice[:, rolls].sum(axis=1)),
                "You add the rolls' probabilities. Independent probabilities multiply; it is "
                "their logs that add.",
            ),
            Mistake(
                "least_likely",
                lambda dice, rolls: np.argmin(np.log(dice[:, rolls]).sum(axis=1)),
                "That is the least likely die. Maximise the log-likelihood, or minimise its negative.",
            ),
            Mistake(
                "returns_score",
                lambda dice, rolls: np.log(dice[:, rolls]).sum(axis=1).max(),
                "That is the best log-likelihood. We want the index of the die that achieves it.",
            ),
            Mistake(
                "ignores_repeats",
                lambda dice, rolls: most_likely_die(dice, np.unique(rolls)),
                "You count each face once, however often it came up. Every roll is evidence.",
            ),
            Mistake(
                "faces_from_one",
                lambda dice, rolls: most_likely_die(dice, rolls - 1),
                "You subtract 1 from the rolls, but the faces are numbered from 0 already.",
            ),
        ],
    ),
    Code(
        "exponential_mle",
        inference.exponential_mle,
        wait_cases,
        topics="5.3",
        forbid="fit",
        hints=[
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
                lambda w, n, repeats, rng: simulate_rate_mles(w, repeats, n, rng),
                "You have n estimates, so you average across the datasets and not within each.",
            ),
        ],
    ),
]
