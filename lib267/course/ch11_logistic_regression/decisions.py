"""Chapter 11's exercises on using and judging probabilities, and its lab."""

from functools import partial
from typing import Any

import numpy as np

from lib267 import classification, datasets, features
from lib267.arguments import Array
from lib267.classification import confusion_matrix, sigmoid
from lib267.exercises import Cases, Code, Mistake, Rng

QUESTIONS = ["self_lr", "clinton_lr", "dole_lr", "age", "education", "income", "tv_news"]


def threshold_labels(p: Array, cost_fp: float, cost_fn: float) -> Array:
    return (p > classification.cost_threshold(cost_fp, cost_fn)).astype(int)


def cost_cases(rng: Rng) -> Cases:
    yield np.array([0.125, 0.25, 0.375, 0.875]), 1.0, 3.0
    yield np.array([0.25, 0.5, 0.75]), 2.0, 2.0
    for cost_fp, cost_fn in [(5.0, 2.0), (0.5, 4.0), (2.0, 7.0)]:
        yield rng.uniform(0.01, 0.99, 40).round(2), cost_fp, cost_fn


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


def _group_means(p: Array, y: Array, k: int) -> tuple[Array, Array]:
    return p.reshape(k, -1).mean(axis=1), y.reshape(k, -1).mean(axis=1)


def classifier_report(
    train: Array,
    y_train: Array,
    test: Array,
    y_test: Array,
    lam: float,
    cost_fp: float,
    cost_fn: float,
) -> tuple[float, float, float]:
    X_test, w = _fit(train, y_train, test, lam)
    p = sigmoid(X_test @ w)
    cost = _mean_cost(threshold_labels(p, cost_fp, cost_fn), y_test, cost_fp, cost_fn)
    return classification.cross_entropy(w, X_test, y_test), np.mean((p > 0.5) == y_test), cost


def _fit(train: Array, y_train: Array, test: Array, lam: float) -> tuple[Array, Array]:
    X_train, X_test = (
        features.design_matrix(features.standardize(train, a)) for a in (train, test)
    )
    return X_test, classification.logistic_regression(X_train, y_train, lam)


def _mean_cost(y_hat: Array, y: Array, cost_fp: float, cost_fn: float) -> float:
    return float(np.mean(cost_fp * (y_hat > y) + cost_fn * (y_hat < y)))


def _faulty_report(*case: Any, fault: str) -> tuple[float, float, float]:
    train, y_train, test, y_test, lam, fp, fn = case
    if fault == "scale":
        train, test = (features.standardize(a, a) for a in (train, test))
    loss, accuracy, cost = classifier_report(train, y_train, test, y_test, lam, fp, fn)
    p = sigmoid(np.matmul(*_fit(train, y_train, test, lam)))
    cheaper = threshold_labels(p, fp, fn)
    if fault == "accuracy at threshold":
        accuracy = np.mean(cheaper == y_test)
    costs = {
        "cost at half": _mean_cost(p > 0.5, y_test, fp, fn),
        "costs swapped": _mean_cost(cheaper, y_test, fn, fp),
        "total": cost * len(y_test),
    }
    return loss, accuracy, costs.get(fault, cost)


def lab_cases(rng: Rng) -> Cases:
    voters = datasets.load("anes96")
    inputs, vote = np.column_stack([voters[name] for name in QUESTIONS]), voters["vote"].astype(int)
    for n, m, d, lam, fp, fn in [
        (30, 12, 1, 2.0, 1.0, 3.0),
        (80, 50, 3, 0.5, 5.0, 2.0),
        (150, 90, 5, 4.0, 2.0, 7.0),
    ]:
        train, test = np.split(rng.permutation(len(vote))[: n + m], [n])
        yield inputs[train, :d], vote[train], inputs[test, :d], vote[test], lam, fp, fn


FIT = "logistic_newton(design_matrix(standardize(train, train)), y_train, lam, {})"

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
        ],
    ),
    Code(
        "calibration_groups",
        calibration_groups,
        calibration_cases,
        topics="11.6",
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
        ],
    ),
    Code(
        "classifier_report",
        classifier_report,
        lab_cases,
        points=5,
        rtol=1e-4,
        equivalent={
            FIT.format(10) + " -> " + FIT.format(9): "Newton's method has converged by then",
            FIT.format(10) + " -> " + FIT.format(11): "Newton's method has converged by then",
            "p > 0.5 -> p >= 0.5": "no fitted probability is exactly ½",
        },
        topics="11.2 11.4 11.5 11.6",
        forbid="LogisticRegression logistic_regression",
        hints=[
            "Fit once. Then turn the same test probabilities into labels twice, with two "
            "thresholds.",
            "Make both matrices with `design_matrix(standardize(train, ...))`.",
            "In `confusion_counts(labels, y_test)`, entry [1, 0] costs `cost_fp` and entry [0, 1] "
            "costs `cost_fn`. Divide their total by the number of test points.",
        ],
        mistakes=[
            Mistake(
                "test_scaled_alone",
                partial(_faulty_report, fault="scale"),
                "You scale the test inputs by their own statistics, so they are not in the units "
                "that the weights were fitted in.",
            ),
            Mistake(
                "cost_at_half",
                partial(_faulty_report, fault="cost at half"),
                "Your cost is that of the likelier labels. It should come from the cheaper ones.",
            ),
            Mistake(
                "accuracy_at_threshold",
                partial(_faulty_report, fault="accuracy at threshold"),
                "Your accuracy uses the threshold from the costs. Accuracy treats both mistakes "
                "alike, so its threshold is ½.",
            ),
            Mistake(
                "costs_swapped",
                partial(_faulty_report, fault="costs swapped"),
                "You charge each kind of mistake the other's cost. A false positive predicts 1 "
                "when the label is 0.",
            ),
            Mistake(
                "total_cost",
                partial(_faulty_report, fault="total"),
                "Your third number is the total cost. We want the mean over the test points.",
            ),
            Mistake(
                "scores_training_set",
                lambda a, y, b, z, *settings: classifier_report(a, y, a, y, *settings),
                "You score the model on the points that it was fitted to.",
            ),
        ],
    ),
]
