"""Chapter 2's exercises on several variables and their joint table."""

import numpy as np

from lib267 import probability
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.course.ch02_probability.events import random_pmf
from lib267.exercises import Cases, Code, Mistake, Rng

#: The joint table that the chapter works by hand.
TOY_JOINT = np.array([[0.1, 0.2], [0.3, 0.4]])


def marginal_pmf(joint: Array, keep: int) -> Array:
    others = tuple(axis for axis in range(joint.ndim) if axis != keep)
    return joint.sum(axis=others)


def marginal_cases(rng: Rng) -> Cases:
    for joint in (TOY_JOINT, random_pmf(rng, 2, 3), random_pmf(rng, 3, 4, 2)):
        for keep in range(joint.ndim):
            yield joint, keep


def joint_cases(rng: Rng) -> Cases:
    yield (TOY_JOINT,)
    yield (np.array([[0.2, 0.2, 0.0], [0.1, 0.1, 0.4]]),)
    for shape in [(3, 3), (4, 2), (3, 5)]:
        yield (random_pmf(rng, *shape),)


def chain_rule_joint(p_x: Array, p_y_given_x: Array, p_z_given_xy: Array) -> Array:
    p_xy = p_x[:, np.newaxis] * p_y_given_x
    return p_xy[:, :, np.newaxis] * p_z_given_xy


def chain_cases(rng: Rng) -> Cases:
    for r, c, s in [(2, 2, 2), (3, 3, 3), (2, 3, 4), (4, 2, 3)]:
        p_y_given_x = np.array([random_pmf(rng, c) for _ in range(r)])
        p_z_given_xy = np.array([[random_pmf(rng, s) for _ in range(c)] for _ in range(r)])
        yield random_pmf(rng, r), p_y_given_x, p_z_given_xy


def bayes_cases(rng: Rng) -> Cases:
    yield np.array([0.2, 0.8]), np.array([0.9, 0.3])
    yield np.array([0.5, 0.3, 0.2]), np.array([0.4, 0.0, 1.0])
    for size in (2, 4, 7):
        yield random_pmf(rng, size), rng.uniform(0.05, 1, size).round(2)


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
        "unsigned": abs(cov),
    }.get(fault, cov)
    return cov, cov / (var_x * var_y if fault == "variances" else np.sqrt(var_x * var_y))


def covariance_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0]), np.array([0.0, 1.0]), TOY_JOINT
    yield np.array([1.0, 3.0]), np.array([0.0, 5.0]), np.array([[0.2, 0.0], [0.0, 0.8]])
    for r, c in [(2, 3), (4, 2), (3, 5)]:
        xs, ys = (np.cumsum(0.5 + np.abs(numbers(rng, size))) - 3 for size in (r, c))
        yield xs, ys, random_pmf(rng, r, c)


def uncorrelated_partner(x: Array) -> Array:
    return (x - x.mean()) ** 2


def partner_cases(rng: Rng) -> Cases:
    yield (np.array([-1.0, 0.0, 1.0]),)
    yield (np.array([1.0, 2.0, 3.0, 4.0]),)
    for size in (5, 8, int(rng.integers(9, 20))):
        yield (rng.integers(1, 30) + rng.choice([0.5, 1.0, 2.0]) * np.arange(size),)


def verify_partner(y: Array, x: Array) -> str | None:
    if np.ptp(y) <= 1e-12 * np.abs(y).max():
        return "constant"
    correlation = np.corrcoef(x, y)[0, 1]
    if abs(correlation) > 1 - 1e-9:
        return "straight_line"
    if abs(correlation) > 1e-6:
        return f"Your Y depends on X, but their correlation is {correlation:.3g}, not 0."
    return None


EXERCISES = [
    Code(
        "marginal_pmf",
        marginal_pmf,
        marginal_cases,
        topics="2.11",
        hints=[
            "The axes that you sum over disappear, and axis `keep` must be the only one left.",
            "`joint.ndim` counts the axes. Make a tuple of all but `keep`, and pass it as `axis`.",
        ],
        mistakes=[
            Mistake(
                "sums_the_kept_variable",
                lambda joint, keep: joint.sum(axis=keep),
                "You sum away the very variable that should remain. Sum away the others.",
                "M2.5",
            ),
            Mistake(
                "two_variables_only",
                lambda joint, keep: joint.sum(axis=1 - keep),
                "With three variables, your result still depends on one that should be summed away.",
                "M2.5",
            ),
            Mistake(
                "averages",
                lambda joint, keep: marginal_pmf(joint, keep) * joint.shape[keep] / joint.size,
                "You average the cells. They are disjoint events, so their probabilities add.",
            ),
            Mistake(
                "slices",
                lambda joint, keep: np.moveaxis(joint, keep, 0).reshape(joint.shape[keep], -1)[
                    :, 0
                ],
                "You fix the other variables at one value. A marginal covers all their values.",
            ),
        ],
    ),
    Code(
        "conditional_table",
        probability.conditional,
        joint_cases,
        topics="2.12",
        hints=[
            "Given x, only one row is still possible. Rescale each row so that it sums to 1.",
            "`joint.sum(axis=1, keepdims=True)` holds p(x) as a column, ready to divide the rows.",
        ],
        mistakes=[
            Mistake(
                "x_given_y",
                lambda joint: joint / joint.sum(axis=0),
                "Your columns sum to 1, so this is p(x | y). What is given stands after the bar.",
                "M2.6",
            ),
            Mistake(
                "totals_along_columns",
                lambda joint: joint / joint.sum(axis=1),
                "You have the right totals, but numpy lines a 1-D array up with the columns. To "
                "divide the rows, the totals must stand in a column.",
            ),
            Mistake(
                "grand_total",
                lambda joint: joint / joint.sum(),
                "That is still the joint. The whole table sums to 1 already; each row must.",
            ),
            Mistake(
                "multiplies",
                lambda joint: joint * joint.sum(axis=1, keepdims=True),
                "Multiplying by p(x) leads from a conditional to the joint. We go the other way.",
            ),
        ],
    ),
    Code(
        "chain_rule_joint",
        chain_rule_joint,
        chain_cases,
        topics="2.11 2.12",
        hints=[
            "Each entry is a product of three numbers, one from each argument.",
            "Entry `[i, j, k]` is `p_x[i] * p_y_given_x[i, j] * p_z_given_xy[i, j, k]`. Three "
            "loops will do, or `np.newaxis`.",
        ],
        mistakes=[
            Mistake(
                "axes_misaligned",
                lambda p_x, p_y_given_x, p_z_given_xy: p_x * p_y_given_x * p_z_given_xy,
                "Numpy lines arrays up by their last axes, so your p(x) runs along z. Add axes of "
                "length 1 on the right.",
            ),
            Mistake(
                "middle_misaligned",
                lambda p_x, p_y_given_x, p_z_given_xy: (
                    p_x[:, None, None] * p_y_given_x * p_z_given_xy
                ),
                "Your p(y | x) lies along the axes of y and z. It should lie along x and y.",
            ),
            Mistake(
                "leaves_out_x",
                lambda p_x, p_y_given_x, p_z_given_xy: p_y_given_x[:, :, None] * p_z_given_xy,
                "That is p(y, z | x). It still takes x as given.",
            ),
            Mistake(
                "leaves_out_y",
                lambda p_x, p_y_given_x, p_z_given_xy: p_x[:, None, None] * p_z_given_xy,
                "p(z | x, y) takes y as given, so it does not hold the chance of reaching that y.",
            ),
        ],
    ),
    Code(
        "bayes_rule",
        probability.bayes_rule,
        bayes_cases,
        topics="2.12",
        hints=[
            "You are not given p(y), but it is the number that makes the posterior sum to 1.",
            "Multiply `prior` by `likelihood`, and divide the products by their own sum.",
        ],
        mistakes=[
            Mistake(
                "not_normalised",
                lambda prior, likelihood: prior * likelihood,
                "That is the joint p(x, y). It sums to p(y), but a posterior sums to 1.",
            ),
            Mistake(
                "ignores_prior",
                lambda prior, likelihood: likelihood / likelihood.sum(),
                "You ignore the base rates, as if every x were equally likely to begin with.",
            ),
            Mistake(
                "returns_likelihood",
                lambda prior, likelihood: likelihood,
                "That is p(y | x). We want p(x | y), which is a different thing.",
                "M2.6",
            ),
            Mistake(
                "unweighted_evidence",
                lambda prior, likelihood: prior * likelihood / likelihood.sum(),
                "Your p(y) adds up the likelihoods. Each must be weighted by how likely its x is.",
            ),
        ],
    ),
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
        ],
    ),
    Code(
        "covariance_and_correlation",
        covariance_and_correlation,
        covariance_cases,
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
        ],
    ),
    Code(
        "uncorrelated_partner",
        uncorrelated_partner,
        partner_cases,
        verify=verify_partner,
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
        ],
    ),
]
