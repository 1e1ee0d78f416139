"""Chapter 11's exercises on using and judging probabilities."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import positive
from lib267.exercises import Cases, Rng, code


def cost_cases(rng: Rng) -> Cases:
    yield np.array([0.125, 0.25, 0.375, 0.875]), 1.0, 3.0
    yield np.array([0.25, 0.5, 0.75]), 2.0, 2.0
    for cost_fp, cost_fn in [(5.0, 2.0), (0.5, 4.0), (2.0, 7.0)]:
        yield rng.uniform(0.01, 0.99, 40).round(2), cost_fp, cost_fn
    yield np.array([0.0, 1.0, 0.75]), 3.0, 1.0
    yield np.zeros(2), 1.0, 9.0
    yield np.array([0.33332, 0.33334, 0.9]), 1.0, 2.0  # either side of a third


@code(cases=cost_cases, topics="11.5", inapplicable=positive("cost_fp cost_fn"))
def threshold_labels(p: Array, cost_fp: float, cost_fn: float) -> Array:
    """The cheaper prediction for each probability of label 1.

    p: shape (n,). cost_fp, cost_fn: positive numbers. Returns shape (n,), zeros and ones.
    """
    return (p > cost_fp / (cost_fp + cost_fn)).astype(int)


def label_cases(rng: Rng) -> Cases:
    yield np.array([1, 1, 1, 0]), np.array([1, 0, 0, 0])
    yield np.array([0, 0, 0]), np.array([0, 0, 0])
    for n in (9, 25, 60):
        yield (rng.random(n) < 0.7).astype(int), (rng.random(n) < 0.4).astype(int)
    yield np.array([1]), np.array([1])
    yield (np.arange(320) >= 10).astype(int), (np.arange(320) < 300).astype(int)  # over a byte


@code(cases=label_cases, topics="11.5 11.6", forbid="confusion_matrix")
def confusion_counts(y_hat: Array, y: Array) -> Array:
    """Entry [i, j] is the number of points that were predicted i and have label j.

    y_hat, y: shape (n,), the integers 0 and 1. Returns shape (2, 2).
    """
    return np.array([[np.sum((y_hat == i) & (y == j)) for j in (0, 1)] for i in (0, 1)])


def calibration_cases(rng: Rng) -> Cases:
    yield np.array([0.9, 0.1, 0.6, 0.3, 0.7, 0.2]), np.array([1, 0, 0, 1, 1, 0]), 2
    for n, k in [(12, 3), (8, 4), (60, 5)]:
        p = rng.choice(np.arange(1, 100), n, replace=False) / 100
        yield p, (rng.random(n) < p).astype(int), k
    yield np.array([0.5, 0.0, 1.0, 0.25]), np.zeros(4, int), 2
    yield np.array([0.7, 0.2]), np.array([1, 0]), 2


@code(
    cases=calibration_cases,
    topics="11.6",
    inapplicable=dict.fromkeys(
        ("ties in p", "all zeros in p"), "the prompt promises that no two are equal"
    ),
)
def calibration_groups(p: Array, y: Array, k: int) -> tuple[Array, Array]:
    """The mean of p and the mean of y in each of k equal groups, in order of p.

    p, y: shape (n,). k: a whole number. Returns two arrays of shape (k,): (promised, observed).
    """
    groups = np.split(np.argsort(p), k)
    promised = np.array([p[rows].mean() for rows in groups])
    observed = np.array([y[rows].mean() for rows in groups])
    return promised, observed


def rare_class_cases(rng: Rng) -> Cases:
    yield np.array([1, 1, 1, 0, 0, 0, 0]), np.array([1, 0, 0, 1, 0, 0, 0])
    for n, predicted, present in [(12, 5, 4), (40, 3, 9), (60, 20, 6)]:
        y_hat, y = (np.r_[1, rng.permutation(n - 1) < ones] for ones in (predicted, present))
        yield y_hat, y
    yield np.array([0, 0, 0]), np.array([0, 1, 0])
    yield np.array([0, 1, 0]), np.array([0, 1, 0])
    yield np.array([1, 0, 0, 0]), np.array([0, 0, 1, 1])
    yield np.array([0]), np.array([1])
    yield np.array([1, 1, 1]), np.array([1, 0, 1])
    yield np.array([1, 0, 1]), np.array([1, 1, 1])


@code(
    cases=rare_class_cases,
    topics="11.5 11.6",
    forbid="precision_score recall_score precision_recall_fscore_support",
    inapplicable={"all zeros in y": "the prompt promises that some label is 1"},
)
def precision_and_recall(y_hat: Array, y: Array) -> tuple[float, float]:
    """The precision and the recall. If nothing is predicted 1, the precision is 0.

    y_hat, y: shape (n,), the integers 0 and 1. Returns two numbers: (precision, recall).
    """
    found, predicted = np.sum((y_hat == 1) & (y == 1)), np.sum(y_hat)
    precision = found / predicted if predicted else 0.0
    return precision, found / np.sum(y)
