"""Chapter 11's exercises on using and judging probabilities."""

from functools import partial

import numpy as np

from lib267 import classification
from lib267.arguments import Array
from lib267.classification import confusion_matrix
from lib267.exercises import Cases, Code, Mistake, Rng


def threshold_labels(p: Array, cost_fp: float, cost_fn: float) -> Array:
    return (p > classification.cost_threshold(cost_fp, cost_fn)).astype(int)


def cost_cases(rng: Rng) -> Cases:
    yield np.array([0.125, 0.25, 0.375, 0.875]), 1.0, 3.0
    yield np.array([0.25, 0.5, 0.75]), 2.0, 2.0
    for cost_fp, cost_fn in [(5.0, 2.0), (0.5, 4.0), (2.0, 7.0)]:
        yield rng.uniform(0.01, 0.99, 40).round(2), cost_fp, cost_fn
    yield np.array([0.0, 1.0, 0.75]), 3.0, 1.0
    yield np.zeros(2), 1.0, 9.0


def label_cases(rng: Rng) -> Cases:
    yield np.array([1, 1, 1, 0]), np.array([1, 0, 0, 0])
    yield np.array([0, 0, 0]), np.array([0, 0, 0])
    for n in (9, 25, 60):
        yield (rng.random(n) < 0.7).astype(int), (rng.random(n) < 0.4).astype(int)


def calibration_groups(p: Array, y: Array, k: int) -> tuple[Array, Array]:
    groups = np.split(np.argsort(p), k)
    promised = np.array([p[rows].mean() for rows in groups])
    observed = np.array([y[rows].mean() for rows in groups])
    return promised, observed


def calibration_cases(rng: Rng) -> Cases:
    yield np.array([0.9, 0.1, 0.6, 0.3, 0.7, 0.2]), np.array([1, 0, 0, 1, 1, 0]), 2
    for n, k in [(12, 3), (8, 4), (60, 5)]:
        p = rng.choice(np.arange(1, 100), n, replace=False) / 100
        yield p, (rng.random(n) < p).astype(int), k
    yield np.array([0.5, 0.0, 1.0, 0.25]), np.zeros(4, int), 2


def _group_means(p: Array, y: Array, k: int) -> tuple[Array, Array]:
    return p.reshape(k, -1).mean(axis=1), y.reshape(k, -1).mean(axis=1)


def _faulty_groups(p: Array, y: Array, k: int, fault: str) -> tuple[Array, ...]:
    order, m = np.argsort(p), len(p) // k
    groups = {
        "dealt": [order[i::k] for i in range(k)],
        "one short": [order[i * m : (i + 1) * m - 1] for i in range(k)],
        "sliding": [order[i : i + m] for i in range(k)],
        "k each": [order[i * k : (i + 1) * k] for i in range(k)],
        "equal width": [np.flatnonzero((i / k <= p) & (p < (i + 1) / k)) for i in range(k)],
    }[fault]
    return tuple(np.array([values[rows].mean() for rows in groups]) for values in (p, y))


EXERCISES = [
    Code(
        "threshold_labels",
        threshold_labels,
        cost_cases,
        topics="11.5",
        hints=[
            "Work out one threshold from the two costs, and compare every probability with it.",
            "`(p > t).astype(int)` turns the comparisons into zeros and ones.",
        ],
        mistakes=[
            Mistake(
                "always_half",
                lambda p, fp, fn: p > 0.5,
                "You pick the likelier label, which is cheapest only when the two costs are equal.",
            ),
            Mistake(
                "costs_swapped",
                lambda p, fp, fn: p > fn / (fp + fn),
                "Your threshold moves the wrong way. When false negatives are dear, it should "
                "take less evidence to predict 1.",
            ),
            Mistake(
                "ratio_of_costs",
                lambda p, fp, fn: p > fp / fn,
                "The ratio of the costs is a threshold for the odds p / (1 - p), not for p.",
            ),
            Mistake(
                "tie_goes_to_one",
                lambda p, fp, fn: p >= fp / (fp + fn),
                "Exactly at the threshold both labels cost the same, and we agreed on 0.",
            ),
            Mistake(
                "dearer_label",
                lambda p, fp, fn: p < fp / (fp + fn),
                "You choose the label with the higher expected cost.",
            ),
            Mistake(
                "never_one",
                lambda p, fp, fn: p > 1 + fn,
                "You never predict 1, so your threshold is too high for any p. Has the sum of the "
                "costs got brackets round it?",
            ),
            Mistake(
                "ratio_upside_down",
                lambda p, fp, fn: p > fn / fp,
                "You compare p with the ratio of the costs. The threshold is the false positive's "
                "share of their sum.",
            ),
            Mistake(
                "costs_on_wrong_chances",
                lambda p, fp, fn: p * fp < (1 - p) * fn,
                "You charge a false positive with probability p. Predicting 1 is wrong when the "
                "label is 0, which has probability 1 - p.",
            ),
            Mistake(
                "gives_expected_cost",
                lambda p, fp, fn: np.minimum((1 - p) * fp, p * fn),
                "That is the lower expected cost. Return the label that achieves it.",
            ),
        ],
    ),
    Code(
        "confusion_counts",
        confusion_matrix,
        label_cases,
        topics="11.5 11.6",
        forbid="confusion_matrix",
        hints=[
            "Entry [i, j] counts the points where `y_hat` is i and `y` is j.",
            "`np.sum((y_hat == 1) & (y == 0))` counts the false positives. Mind the brackets.",
        ],
        mistakes=[
            Mistake(
                "truth_in_rows",
                lambda y_hat, y: confusion_matrix(y, y_hat),
                "Your false positives and false negatives have changed places. Our rows are the "
                "predictions, as in a cost matrix.",
            ),
            Mistake(
                "ones_first",
                lambda y_hat, y: confusion_matrix(1 - y_hat, 1 - y),
                "Your table starts with label 1. Row 0 and column 0 belong to label 0.",
            ),
            Mistake(
                "shares",
                lambda y_hat, y: confusion_matrix(y_hat, y) / len(y),
                "Those are shares of the points. We want the counts.",
            ),
            Mistake(
                "counts_once",
                lambda y_hat, y: np.minimum(confusion_matrix(y_hat, y), 1),
                "No count of yours exceeds 1. `table[rows, columns] += 1` adds only once to an "
                "entry, however often it is named.",
            ),
            Mistake(
                "diagonal_swapped",
                lambda y_hat, y: confusion_matrix(1 - y, 1 - y_hat),
                "Your true positives and true negatives have changed places. Entry [0, 0] is for "
                "label 0.",
            ),
            Mistake(
                "rows_are_one_list",
                lambda y_hat, y: np.tile(confusion_matrix(y_hat, y).sum(axis=0), (2, 1)),
                "Your two rows are the same, and each counts all the points. `[[0, 0]] * 2` makes "
                "two names for one list.",
            ),
            Mistake(
                "either_condition",
                lambda y_hat, y: len(y) - confusion_matrix(1 - y_hat, 1 - y),
                "You count the points that meet either condition. They must meet both: use `&`.",
            ),
            Mistake(
                "first_point_only",
                lambda y_hat, y: confusion_matrix(y_hat[:1], y[:1]),
                "You count only the first point. Is your `return` inside the loop?",
            ),
            Mistake(
                "skips_last_point",
                lambda y_hat, y: confusion_matrix(y_hat[:-1], y[:-1]),
                "You skip the last point. `range(n)` stops at n - 1 already.",
            ),
        ],
    ),
    Code(
        "calibration_groups",
        calibration_groups,
        calibration_cases,
        topics="11.6",
        inapplicable=dict.fromkeys(
            ("ties in p", "all zeros in p"), "the prompt promises that no two are equal"
        ),
        hints=[
            "Sort the row numbers, so that each label stays with its own probability.",
            "`np.split(np.argsort(p), k)` gives the rows of each group. Average `p` and `y` over "
            "each.",
        ],
        mistakes=[
            Mistake(
                "not_sorted",
                _group_means,
                "You group the points as they come, so every group mixes high and low "
                "probabilities.",
            ),
            Mistake(
                "labels_left_behind",
                lambda p, y, k: _group_means(np.sort(p), y, k),
                "You sort the probabilities but not the labels, so they no longer pair up.",
            ),
            Mistake(
                "sorted_apart",
                lambda p, y, k: _group_means(np.sort(p), np.sort(y), k),
                "You sort the labels by their own values. They must follow their probabilities.",
            ),
            Mistake(
                "group_accuracy",
                lambda p, y, k: calibration_groups(p, (p > 0.5) == y, k),
                "Your second array is each group's accuracy. We want its share of ones.",
            ),
            Mistake(
                "counts_ones",
                lambda p, y, k: calibration_groups(p, y * len(y) / k, k),
                "You count each group's ones. To compare with a probability, we need their share.",
            ),
            Mistake(
                "groups_of_k",
                lambda p, y, k: calibration_groups(p, y, len(p) // k),
                "You make groups of k points, but k is the number of groups.",
            ),
            Mistake(
                "dealt_in_turn",
                partial(_faulty_groups, fault="dealt"),
                "Each of your groups takes every k-th point. Groups are runs of neighbours: look "
                "at the shape and the axis that you average over.",
            ),
            Mistake(
                "slices_one_short",
                partial(_faulty_groups, fault="one short"),
                "Each group loses its last point. A slice leaves out its end already.",
            ),
            Mistake(
                "groups_overlap",
                partial(_faulty_groups, fault="sliding"),
                "Group i starts at point i, so your groups overlap. Each starts where the last "
                "ended.",
            ),
            Mistake(
                "k_points_each",
                partial(_faulty_groups, fault="k each"),
                "Your groups hold k points each. There are k groups, of n / k points.",
            ),
            Mistake(
                "equal_widths",
                partial(_faulty_groups, fault="equal width"),
                "You cut the range from 0 to 1 into equal widths. We want equal numbers of points.",
            ),
            Mistake(
                "highest_first",
                lambda p, y, k: tuple(means[::-1] for means in calibration_groups(p, y, k)),
                "Your groups run from the highest p down. Put the lowest first.",
            ),
            Mistake(
                "probabilities_left_behind",
                lambda p, y, k: _group_means(p, y[np.argsort(p)], k),
                "You put the labels in order of p, but leave the probabilities unsorted.",
            ),
            Mistake(
                "divides_by_k",
                lambda p, y, k: tuple(a * len(p) / k**2 for a in calibration_groups(p, y, k)),
                "You divide each group's total by k, but a group has n / k points.",
            ),
        ],
    ),
]
