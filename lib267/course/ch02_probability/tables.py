"""Chapter 2's exercises on several variables and their joint table."""

import numpy as np

from lib267 import probability
from lib267.arguments import Array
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
    for keep in (0, 1):
        yield np.array([[0.25, 0.0, 0.25], [0.0, 0.0, 0.0], [0.125, 0.0, 0.375]]), keep


def joint_cases(rng: Rng) -> Cases:
    yield (TOY_JOINT,)
    yield (np.array([[0.2, 0.2, 0.0], [0.1, 0.1, 0.4]]),)
    for shape in [(2, 2), (3, 3), (4, 4), (5, 5), (4, 2), (3, 5)]:
        yield (random_pmf(rng, *shape),)


def chain_rule_joint(p_x: Array, p_y_given_x: Array, p_z_given_xy: Array) -> Array:
    p_xy = p_x[:, np.newaxis] * p_y_given_x
    return p_xy[:, :, np.newaxis] * p_z_given_xy


def chain_cases(rng: Rng) -> Cases:
    # Swapped indices raise an error unless the sizes are equal, and only values can name a mistake.
    for r, c, s in [(2, 2, 2), (3, 3, 3), (4, 4, 4), (2, 3, 4), (4, 2, 3)]:
        p_y_given_x = np.array([random_pmf(rng, c) for _ in range(r)])
        p_z_given_xy = np.array([[random_pmf(rng, s) for _ in range(c)] for _ in range(r)])
        yield random_pmf(rng, r), p_y_given_x, p_z_given_xy
    p_y_given_x = np.array([[4, 0, 0], [1, 2, 1], [0, 3, 1]]) / 4
    p_z_given_xy = np.array([[[0.0, 0.5, 0.5], random_pmf(rng, 3), [1.0, 0.0, 0.0]]] * 3)
    yield np.array([0.5, 0.5, 0.0]), p_y_given_x, p_z_given_xy


def bayes_cases(rng: Rng) -> Cases:
    yield np.array([0.2, 0.8]), np.array([0.9, 0.3])
    yield np.array([0.5, 0.3, 0.2]), np.array([0.4, 0.0, 1.0])
    for size in (2, 4, 7):
        yield random_pmf(rng, size), rng.uniform(0.05, 1, size).round(2)
    yield np.array([0.25, 0.0, 0.25, 0.5]), np.array([0.4, 0.9, 0.4, 0.2])


def _sum_in_turn(joint: Array, keep: int) -> Array:
    for axis in range(joint.ndim):
        if axis != keep:
            joint = joint.sum(axis=axis)
    return joint


def _divide_in_place(joint: Array) -> Array:
    table = joint.copy()
    for i, j in np.ndindex(table.shape):
        table[i, j] /= table[i].sum()
    return table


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
            Mistake(
                "reshapes",
                lambda joint, keep: joint.reshape(joint.shape[keep], -1).sum(axis=1),
                "`reshape` keeps the cells in their order, so it groups them by the first variable "
                "whatever `keep` is. It does not move an axis.",
            ),
            Mistake(
                "three_variables_only",
                lambda joint, keep: joint.sum(axis=tuple({0, 1, 2} - {keep})),
                "You sum over axis 2 even when there are only two axes. `joint.ndim` counts them.",
            ),
            Mistake(
                "axes_shift",
                _sum_in_turn,
                "After each sum, the later axes move down by one. Sum over them all at once, with "
                "a tuple.",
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
            Mistake(
                "column_totals_for_rows",
                lambda joint: joint / joint.sum(axis=0)[:, np.newaxis],
                "You divide each row by a column's total. The axis that you name disappears, so "
                "p(x) sums over axis 1.",
            ),
            Mistake(
                "both_marginals",
                lambda joint: joint / np.outer(*probability.marginals(joint)),
                "You divide by p(y) as well. Only x is given.",
            ),
            Mistake(
                "total_changes",
                _divide_in_place,
                "A row's total changes while you divide its cells. Work it out once, beforehand.",
            ),
            Mistake(
                "first_total",
                lambda joint: joint / joint[0].sum(),
                "You divide every row by the first row's total. Each has its own.",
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
            Mistake(
                "x_along_y",
                lambda p_x, p_y, p_z: p_x[:, None] * p_y[:, :, None] * p_z,
                "Your p(x) runs along the axis of y. In a loop, give it the index of x. If you "
                "broadcast, numpy lines arrays up by their last axes, so it needs one more new "
                "axis on its right.",
            ),
            Mistake(
                "x_along_z",
                lambda p_x, p_y, p_z: p_x * p_y[:, :, None] * p_z,
                "Your p(x) runs along the axis of z. In a loop, give it the index of x. If you "
                "broadcast, it needs two new axes on its right.",
            ),
            Mistake(
                "pair_along_last_axes",
                lambda p_x, p_y, p_z: p_x[:, None] * p_y * p_z,
                "Your p(x, y) lies along the axes of y and z. In a loop, give it the indices of x "
                "and y. If you broadcast, it needs a new axis on its right.",
            ),
            Mistake(
                "conditional_transposed",
                lambda p_x, p_y, p_z: p_x[:, None, None] * p_y.T[:, :, None] * p_z,
                "You index p(y | x) as `[j, i]`. Though y is written first, the table has one row "
                "for each x.",
            ),
            Mistake(
                "conditional_along_z",
                lambda p_x, p_y, p_z: p_x[:, None, None] * p_y[:, None, :] * p_z,
                "Your p(y | x) lies along the axes of x and z. In a loop, give it the indices of x "
                "and y. If you broadcast, the new axis belongs last.",
            ),
            Mistake(
                "last_axes_reversed",
                lambda p_x, p_y, p_z: (p_x[:, None] * p_y)[:, :, None] * np.moveaxis(p_z, 0, 2),
                "You index p(z | x, y) as `[k, i, j]`. Though z is written first, its axis comes "
                "last.",
            ),
            Mistake(
                "adds_factors",
                lambda p_x, p_y, p_z: p_x[:, None, None] + p_y[:, :, None] + p_z,
                "You add the three probabilities. The chain rule multiplies them.",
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
                "The prior has no effect, as if every x were equally likely to begin with. Is it "
                "left out, or does it cancel because it stands outside the sum that you divide by?",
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
            Mistake(
                "denominator_brackets",
                lambda prior, likelihood: prior * likelihood**2,
                "The likelihood multiplies your result twice. In the denominator, it belongs "
                "inside the sum.",
            ),
            Mistake(
                "prior_outside_sum",
                lambda prior, likelihood: prior**2 * likelihood / likelihood.sum(),
                "The prior multiplies your result twice. In the denominator, it belongs inside "
                "the sum.",
            ),
            Mistake(
                "denominator_not_summed",
                lambda prior, likelihood: prior * likelihood / (prior * likelihood),
                "You divide each product by itself. p(y) is one number: the sum of them all.",
            ),
            Mistake(
                "running_denominator",
                lambda prior, likelihood: prior * likelihood / np.cumsum(prior * likelihood),
                "You divide by a total that is still growing. Finish the sum before you divide.",
            ),
            Mistake(
                "last_term_only",
                lambda prior, likelihood: prior * likelihood / (prior[-1] * likelihood[-1]),
                "Your p(y) holds only its last term. Each should add to the total, not replace it.",
            ),
            Mistake(
                "adds_factors",
                lambda prior, likelihood: (prior + likelihood) / (prior + likelihood).sum(),
                "You add the prior and the likelihood. The chain rule multiplies them.",
            ),
            Mistake(
                "complement_as_likelihood",
                lambda prior, likelihood: (
                    1 / (1 + (1 - prior) * (1 - likelihood) / (prior * likelihood))
                ),
                "1 - p(y | x) is not the likelihood of the other values of x. Each has its own "
                "entry.",
            ),
        ],
    ),
]
