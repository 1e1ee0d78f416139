"""Chapter 2's exercises on independence and covariance."""

from functools import partial

import numpy as np

from lib267 import probability
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.course.ch02_probability.events import random_pmf
from lib267.course.ch02_probability.tables import TOY_JOINT, joint_cases
from lib267.exercises import Cases, Code, Mistake, Rng


def dependence_gap(joint: Array) -> float:
    product = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    return np.abs(joint - product).max()


def independence_cases(rng: Rng) -> Cases:
    yield from joint_cases(rng)
    yield (np.outer([0.3, 0.7], [0.2, 0.3, 0.5]),)
    yield (np.diag([0.2, 0.3, 0.5]),)
    # The largest gap is a shortfall, and the first row and column show none.
    yield (
        np.array([[1, 1, 1, 1], [1, 0, 1.5, 1.5], [1, 1.5, 0.75, 0.75], [1, 1.5, 0.75, 0.75]]) / 16,
    )


def _gaps(joint: Array) -> Array:
    return joint - np.outer(*probability.marginals(joint))


def covariance_and_correlation(xs: Array, ys: Array, joint: Array) -> tuple[float, float]:
    cov, var_x, var_y = _spreads(xs, ys, joint)
    return cov, cov / np.sqrt(var_x * var_y)


def _spreads(xs: Array, ys: Array, joint: Array) -> tuple[float, float, float]:
    mean_x, var_x = probability.mean_and_variance(xs, joint.sum(axis=1))
    mean_y, var_y = probability.mean_and_variance(ys, joint.sum(axis=0))
    return (xs - mean_x) @ joint @ (ys - mean_y), var_x, var_y


def _faulty_correlation(xs: Array, ys: Array, joint: Array, fault: str) -> tuple[float, float]:
    cov, var_x, var_y = _spreads(xs, ys, joint)
    cov = {
        "uncentred": xs @ joint @ ys,
        "unweighted means": (xs - xs.mean()) @ joint @ (ys - ys.mean()),
        "plain means": xs @ joint @ ys - xs.mean() * ys.mean(),
        "unsigned": abs(cov),
        "adds means": 2 * xs @ joint @ ys - cov,
        "unweighted cells": (xs - xs @ joint.sum(axis=1)).mean()
        * (ys - joint.sum(axis=0) @ ys).mean(),
    }.get(fault, cov)
    sd_x, sd_y = np.sqrt([var_x, var_y])
    divisor = {
        "variances": var_x * var_y,
        "no brackets": sd_x / sd_y,
        "one root": sd_x * var_y,
        "adds deviations": sd_x + sd_y,
        "adds variances": np.sqrt(var_x + var_y),
        "x twice": var_x,
        "moments": np.sqrt(xs**2 @ joint.sum(axis=1) * (joint.sum(axis=0) @ ys**2)),
    }.get(fault, sd_x * sd_y)
    return cov, cov / divisor


def _swapped_marginals(
    xs: Array, ys: Array, joint: Array, centred: bool = False
) -> tuple[float, float]:
    p_y, p_x = probability.marginals(joint)
    mean_x, mean_y = np.sum(xs * p_x), np.sum(ys * p_y)
    cov = (xs - mean_x) @ joint @ (ys - mean_y) if centred else xs @ joint @ ys - mean_x * mean_y
    return cov, cov / np.sqrt((xs - mean_x) ** 2 @ p_x * ((ys - mean_y) ** 2 @ p_y))


def covariance_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0]), np.array([0.0, 1.0]), TOY_JOINT
    yield np.array([1.0, 3.0]), np.array([0.0, 5.0]), np.array([[0.2, 0.0], [0.0, 0.8]])
    for r, c in [(2, 2), (3, 3), (4, 4), (2, 3), (4, 2), (3, 5)]:
        xs, ys = (np.cumsum(0.5 + np.abs(numbers(rng, size))) - 3 for size in (r, c))
        yield xs, ys, random_pmf(rng, r, c)
    # Both means are 0, and in the second table the covariance is too.
    xs, ys = np.array([-1.0, 0.0, 1.0]), np.array([-2.0, 2.0])
    yield xs, ys, np.array([[2, 0], [2, 2], [0, 2]]) / 8
    yield xs, ys, np.array([[2, 0], [0, 4], [2, 0]]) / 8


def uncorrelated_partner(x: Array) -> Array:
    return (x - x.mean()) ** 2


def partner_cases(rng: Rng) -> Cases:
    yield (np.array([-1.0, 0.0, 1.0]),)
    yield (np.array([1.0, 2.0, 3.0, 4.0]),)
    for size in (5, 8, int(rng.integers(9, 20))):
        yield (rng.integers(1, 30) + rng.choice([0.5, 1.0, 2.0]) * np.arange(size),)


def verify_partner(y: Array, x: Array) -> str | None:
    y = y / (np.abs(y).max() or 1)  # or a huge Y's variance would overflow, and hide a correlation
    if np.ptp(y) <= 1e-12:
        return "constant"
    correlation = np.corrcoef(x, y)[0, 1]
    # Many curves pass through three points in a line.
    if abs(correlation) > 1 - 1e-9 and len(x) > 3:
        return "straight_line"
    if abs(correlation) > 1e-6:
        return _why_correlated(y, x, correlation)
    return None


def _why_correlated(y: Array, x: Array, correlation: float) -> str:
    def follows(shape: Array) -> bool:
        return abs(np.corrcoef(shape, y)[0, 1]) > 1 - 1e-9

    if follows(x**2):
        return "square_about_zero"
    if follows((-1.0) ** np.arange(len(x))):
        return "alternates"
    if np.allclose(y - y.mean(), y.mean() - y[::-1]):
        return "mirrored_signs"
    for centre in (x[len(x) // 2], x[(len(x) - 1) // 2], len(x) / 2, np.ptp(x) / 2):
        if follows((x - centre) ** 2) or follows(np.abs(x - centre)) or follows(x == centre):
            return "off_centre"
    side = "above" if correlation > 0 else "below"
    return (
        f"Your Y depends on X, but their correlation is {correlation:.3g}, not 0. On balance Y is "
        f"higher {side} the mean of X, so the products on the two sides do not cancel."
    )


def _entrywise_moment(xs: Array, ys: Array, joint: Array) -> tuple[float, float]:
    cov, var_x, var_y = _spreads(xs, ys, joint)
    cov += np.sum(xs * ys * joint) - xs @ joint @ ys
    return cov, cov / np.sqrt(var_x * var_y)


EXERCISES = [
    Code(
        "dependence_gap",
        dependence_gap,
        independence_cases,
        topics="2.13",
        hints=[
            "Build the table that X and Y would have if they were independent, and compare.",
            "`np.outer(p_x, p_y)` has `p_x[i] * p_y[j]` at `[i, j]`.",
        ],
        mistakes=[
            Mistake(
                "excess_only",
                lambda joint: _gaps(joint).max(),
                "You notice only cells above the product. Falling below it is dependence too.",
            ),
            Mistake(
                "shortfall_only",
                lambda joint: -_gaps(joint).min(),
                "You notice only cells below the product. Rising above it is dependence too.",
            ),
            Mistake(
                "one_cell",
                lambda joint: abs(_gaps(joint)[0, 0]),
                "You test the first cell only. Independence is a claim about every cell.",
            ),
            Mistake(
                "total_gap",
                lambda joint: np.abs(_gaps(joint)).sum(),
                "You add up the gaps. We want the largest one.",
            ),
            Mistake(
                "entrywise_product",
                lambda joint: np.abs(joint - joint.sum(axis=1) * joint.sum(axis=0)).max(),
                "`p_x * p_y` pairs the first x with the first y, and so on. You need every x "
                "with every y.",
            ),
            Mistake(
                "marginals_swapped",
                lambda joint: np.abs(joint - np.outer(joint.sum(axis=0), joint.sum(axis=1))).max(),
                "Your marginals are swapped. Summing over the rows leaves p(y), not p(x).",
                "M2.5",
            ),
            Mistake(
                "mean_gap",
                lambda joint: np.abs(_gaps(joint)).mean(),
                "You average the gaps. We want the largest one.",
            ),
            Mistake(
                "smallest_gap",
                lambda joint: np.abs(_gaps(joint)).min(),
                "That is the smallest gap. We want the largest one.",
            ),
            Mistake(
                "last_cell",
                lambda joint: abs(_gaps(joint)[-1, -1]),
                "Only the last cell counts. Keep the largest gap so far as you go.",
            ),
            Mistake(
                "first_row",
                lambda joint: np.abs(_gaps(joint)[0]).max(),
                "You test the first row only. Is your `return` inside the loop?",
            ),
            Mistake(
                "whole_table",
                lambda joint: np.abs(_gaps(joint)),
                "That is the table of all the gaps. Return the largest of them.",
            ),
            Mistake(
                "dot_product",
                lambda joint: np.abs(joint - joint.sum(axis=1) @ joint.sum(axis=0)).max(),
                "The dot product of the marginals is one number. You need a table, with every x "
                "against every y.",
            ),
            Mistake(
                "adds_marginals",
                lambda joint: np.abs(joint - np.add.outer(*probability.marginals(joint))).max(),
                "You add the marginals. Under independence they multiply.",
            ),
            Mistake(
                "averaged_marginals",
                lambda joint: np.abs(
                    joint - np.outer(joint.mean(axis=1), joint.mean(axis=0))
                ).max(),
                "Your marginals average the cells. They should add them up.",
            ),
        ],
    ),
    Code(
        "covariance_and_correlation",
        covariance_and_correlation,
        covariance_cases,
        inapplicable=dict.fromkeys(["ties in xs", "ties in ys"], "a table lists each value once"),
        topics="2.14 2.16",
        hints=[
            "The means and variances come from the marginals. Only E[XY] needs the whole table.",
            "E[XY] is `np.sum(np.outer(xs, ys) * joint)`. Subtract the product of the means.",
        ],
        mistakes=[
            Mistake(
                "uncentred",
                lambda xs, ys, joint: _faulty_correlation(xs, ys, joint, "uncentred"),
                "That is E[XY]. Covariance is about distances from the means, not from zero.",
            ),
            Mistake(
                "divides_by_variances",
                lambda xs, ys, joint: _faulty_correlation(xs, ys, joint, "variances"),
                "The covariance is right. But dividing by the variances does not cancel its units.",
            ),
            Mistake(
                "unsigned",
                lambda xs, ys, joint: _faulty_correlation(xs, ys, joint, "unsigned"),
                "Covariance is not a distance. Its sign says which way the two move together.",
                "M2.8",
            ),
            Mistake(
                "unweighted_means",
                lambda xs, ys, joint: _faulty_correlation(xs, ys, joint, "unweighted means"),
                "Your means treat the values as equally likely. Weight them by the marginals.",
            ),
            Mistake(
                "assumes_independence",
                lambda xs, ys, joint: (0.0, 0.0),
                "You always get 0, which is what weighting by p(x)p(y) gives. That assumes "
                "independence: E[XY] needs the joint.",
            ),
            Mistake(
                "unweighted_deviations",
                lambda xs, ys, joint: (
                    _spreads(xs, ys, joint)[0] / np.array([1, xs.std() * ys.std()])
                ),
                "The covariance is right, but your standard deviations treat the values as "
                "equally likely.",
            ),
            Mistake(
                "adds_product_of_means",
                partial(_faulty_correlation, fault="adds means"),
                "You add E[X]E[Y] to E[XY]. It should be subtracted.",
            ),
            Mistake(
                "unweighted_cells",
                partial(_faulty_correlation, fault="unweighted cells"),
                "You treat the cells as equally likely. Weight each by its entry of `joint`.",
            ),
            Mistake(
                "no_brackets",
                partial(_faulty_correlation, fault="no brackets"),
                "Your correlation is multiplied by the sd of Y. Python reads `c / a * b` as `(c / "
                "a) * b`.",
            ),
            Mistake(
                "one_root",
                partial(_faulty_correlation, fault="one root"),
                "Your square root covers the variance of X only. It should cover both.",
            ),
            Mistake(
                "adds_deviations",
                partial(_faulty_correlation, fault="adds deviations"),
                "You divide by the sum of the standard deviations. Only their product cancels the "
                "units.",
            ),
            Mistake(
                "adds_variances",
                partial(_faulty_correlation, fault="adds variances"),
                "You add the variances under the root. Only their product cancels the units.",
            ),
            Mistake(
                "x_twice",
                partial(_faulty_correlation, fault="x twice"),
                "You divide by the sd of X twice, and never by that of Y.",
            ),
            Mistake(
                "uncentred_variances",
                partial(_faulty_correlation, fault="moments"),
                "The covariance is right, but your variances are E[X²] and E[Y²], without the "
                "means taken off.",
            ),
            Mistake(
                "marginals_swapped",
                _swapped_marginals,
                "Your marginals are swapped. Summing over axis 0 removes x, and leaves p(y).",
            ),
            Mistake(
                "centres_swapped",
                partial(_swapped_marginals, centred=True),
                "You weight `xs` by p(y) and `ys` by p(x). Summing over axis 0 removes x.",
            ),
            Mistake(
                "subtracts_plain_means",
                partial(_faulty_correlation, fault="plain means"),
                "The means that you subtract treat the values as equally likely. Weight them by "
                "the marginals.",
            ),
            Mistake(
                "entrywise_product",
                _entrywise_moment,
                "`xs * ys` pairs the first x with the first y, and so on. E[XY] needs every x "
                "with every y.",
            ),
        ],
    ),
    Code(
        "uncorrelated_partner",
        uncorrelated_partner,
        partner_cases,
        verify=verify_partner,
        inapplicable=dict.fromkeys(["ties in x", "all zeros in x"], "x increases"),
        topics="2.13 2.16",
        hints=[
            "The products on the left of the mean of X must cancel those on its right.",
            "Give the same y to any two values of x that are equally far from `x.mean()`.",
        ],
        mistakes=[
            Mistake(
                "constant",
                lambda x: np.zeros(len(x)),
                "A constant has zero covariance with X, but it is independent of X too.",
            ),
            Mistake(
                "straight_line",
                lambda x: -x,
                "Your Y is a straight line in X, so the correlation is 1 or -1. A falling line "
                "gives a negative covariance, not a zero one.",
                "M2.8",
            ),
            Mistake(
                "square_about_zero",
                lambda x: x**2,
                "X² works when X is symmetric about 0. Where is this X's centre of symmetry?",
            ),
            Mistake(
                "distance_from_zero",
                lambda x: np.abs(x),
                "|X| works when X is symmetric about 0. Where is this X's centre of symmetry?",
            ),
            Mistake(
                "off_centre",
                lambda x: (x - x[len(x) // 2]) ** 2,
                "Your Y is symmetric, but not about the mean of X. With an even number of "
                "entries, the mean lies between the middle two.",
            ),
            Mistake(
                "alternates",
                lambda x: (-1.0) ** np.arange(len(x)),
                "Your Y alternates. With an even number of entries, its two ends differ, and the "
                "products do not cancel.",
            ),
            Mistake(
                "mirrored_signs",
                lambda x: (x - x.mean()) ** 3,
                "Your Y changes sign when X is mirrored about its mean. So does X - μ, and the "
                "products on the two sides add up in place of cancelling.",
            ),
        ],
    ),
]
