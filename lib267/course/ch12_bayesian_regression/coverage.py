"""Chapter 12's exercise on how often a credible interval holds the truth."""

from functools import partial
from typing import Any

import numpy as np
import scipy

from lib267 import bayes
from lib267.arguments import Array
from lib267.course import cases
from lib267.course.cases import TOY_X, balanced, numbers
from lib267.course.ch12_bayesian_regression.known_noise import NEEDS_A_SLOPE
from lib267.exercises import Cases, Code, Mistake, Rng


def _misses(truths: Array, x: Array, noise: Array, lam: float) -> Array:
    """How far each repeat's posterior mean lands from its true slope."""
    return (truths * (x @ x) + noise @ x) / (x @ x + lam) - truths


def credible_coverage(truths: Array, x: Array, noise: Array, var: float, lam: float) -> float:
    _, half_width = bayes.posterior_interval(0, var / (x @ x + lam))
    return float(np.mean(np.abs(_misses(truths, x, noise, lam)) <= half_width))


def coverage_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 1.0]), TOY_X, np.array([[0.0, 0, 0], [1, 1, 1]]), 1.0, 14.0
    for x, var, lam in [(TOY_X, 4.0, 9.0), (numbers(rng, 5, mean=1, sd=0.5), 0.25, 3.0)]:
        truths = numbers(rng, 200, mean=0.3, sd=2 * np.sqrt(var / lam))
        noise = numbers(rng, 200, len(x), sd=np.sqrt(var))
        # Leave out near ties, so that z = 1.96 is as good as the exact quantile.
        z = np.abs(_misses(truths, x, noise, lam)) / np.sqrt(var / (x @ x + lam))
        clear = np.abs(z - 1.96) > 0.001
        yield truths[clear], x, noise[clear], var, lam
    # Even a far too wide interval misses the last truth.
    yield np.array([0.0, 1.0, 9.0]), TOY_X[:2], np.zeros((3, 2)), 1.0, 5.0
    yield balanced(rng, 7), balanced(rng, 6), balanced(rng, 7, 6), 4.0, 9.0
    # Every interval holds its truth, and then none does.
    yield np.zeros(2), TOY_X, np.zeros((2, 3)), 1.0, 5.0
    yield np.array([9.0, -9.0]), TOY_X, np.zeros((2, 3)), 1.0, 5.0


def _faulty_coverage(*case: Any, fault: str) -> float:
    truths, x, noise, var, lam = case
    sd, z = np.sqrt(var / (x @ x + lam)), scipy.special.ndtri(0.975)
    misses = _misses(truths, x, noise, lam)
    reaches = {
        "variance": z * sd**2,
        "noise sd": z * np.sqrt(var),
        "no z": sd,
        "delta 0.95": scipy.special.ndtri(0.525) * sd,
        "one tail": scipy.special.ndtri(0.95) * sd,
        "halved twice": scipy.special.ndtri(0.9875) * sd,
    }
    hits = np.abs(misses) <= reaches.get(fault, z * sd)
    shares = {
        "no abs": np.mean(misses <= z * sd),
        "no abs, reversed": np.mean(-misses <= z * sd),
        "first": hits[0] / len(hits),
        "over n": hits.sum() / len(x),
    }
    return float(shares.get(fault, hits.mean()))


EXERCISES = [
    Code(
        "credible_coverage",
        credible_coverage,
        coverage_cases,
        equivalent={
            "strict=True -> strict=False": "the two have the same length",
            "abs(w - mu_n) <= 1.96 * np.sqrt(var_n) -> abs(w - mu_n) < 1.96 * np.sqrt(var_n)": (
                "no truth lies exactly on an end"
            ),
        },
        topics="12.3",
        inapplicable=cases.positive("var lam") | NEEDS_A_SLOPE,
        hints=[
            "In each repeat: make the targets, find the posterior, form the interval, and see "
            "whether that repeat's truth is inside.",
            "Loop over `zip(truths, noise)`. The targets are `w * x + errors`, and the posterior "
            "is `slope_posterior(x, y, var, 0, lam)`.",
        ],
        mistakes=[
            Mistake(
                "always_as_stated",
                lambda truths, x, noise, var, lam: 0.95,
                "95% is the interval's share of the posterior. How often it catches a given truth "
                "is another matter: count it.",
                "M12.2",
            ),
            Mistake(
                "prior_centred_on_truth",
                lambda w, x, noise, var, lam: credible_coverage(0 * w, x, noise, var, lam),
                "Your prior is centred on the true slope, which it could not know. Its mean is 0.",
            ),
            Mistake(
                "no_prior",
                lambda w, x, noise, var, lam: credible_coverage(w, x, noise, var, 0),
                "You check the confidence interval, which has no prior. Use the posterior's.",
                "M12.2",
            ),
            Mistake(
                "scales_noise_again",
                lambda w, x, noise, var, lam: credible_coverage(w, x, noise * var**0.5, var, lam),
                "You multiply the noise by σ, but it has variance `var` already.",
            ),
            Mistake(
                "counts_misses",
                lambda *case: 1 - credible_coverage(*case),
                "That is the share of intervals that miss.",
            ),
            Mistake(
                "variance_as_scale",
                partial(_faulty_coverage, fault="variance"),
                "Your intervals reach z variances to each side, not z standard deviations.",
            ),
            Mistake(
                "noise_as_doubt",
                partial(_faulty_coverage, fault="noise sd"),
                "Your intervals use the noise's variance. They need the posterior's.",
            ),
            Mistake(
                "no_quantile",
                partial(_faulty_coverage, fault="no z"),
                "Your intervals reach one standard deviation to each side. Multiply by z.",
            ),
            Mistake(
                "level_as_delta",
                partial(_faulty_coverage, fault="delta 0.95"),
                "Your intervals hold only 5% of the posterior. δ is the share that they may miss.",
            ),
            Mistake(
                "one_tail",
                partial(_faulty_coverage, fault="one tail"),
                "You leave 5% in each tail, which makes a 90% interval.",
            ),
            Mistake(
                "halved_twice",
                partial(_faulty_coverage, fault="halved twice"),
                "You halve δ twice. `slope_interval` shares it between the tails itself.",
            ),
            Mistake(
                "lower_end_only",
                partial(_faulty_coverage, fault="no abs"),
                "You check only that the truth is above the lower end. It can miss on either side.",
            ),
            Mistake(
                "upper_end_only",
                partial(_faulty_coverage, fault="no abs, reversed"),
                "You check only that the truth is below the upper end. It can miss on either side.",
            ),
            Mistake(
                "always_hits",
                lambda w, x, noise, var, lam: 1.0,
                "Every repeat counts as a hit. Do you join the two comparisons with `or`, or test "
                "the posterior mean in place of the truth?",
            ),
            Mistake(
                "first_repeat_only",
                partial(_faulty_coverage, fault="first"),
                "You count only the first repeat. Is your `return` inside the loop?",
            ),
            Mistake(
                "divides_by_points",
                partial(_faulty_coverage, fault="over n"),
                "You divide the hits by the number of inputs. The share is of the repeats.",
            ),
            Mistake(
                "no_noise",
                lambda w, x, noise, var, lam: credible_coverage(w, x, 0 * noise, var, lam),
                "Your targets have no noise in them. Add that repeat's row of `noise`.",
            ),
            Mistake(
                "same_noise",
                lambda w, x, noise, var, lam: credible_coverage(
                    w, x, 0 * noise + noise[0], var, lam
                ),
                "Every repeat uses the first row of `noise`. Each has a row of its own.",
            ),
        ],
    ),
]
