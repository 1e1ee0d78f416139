"""Chapter 11's lab."""

from functools import partial
from typing import Any

import numpy as np

from lib267 import classification, datasets, features
from lib267.arguments import Array
from lib267.classification import sigmoid
from lib267.course.cases import balanced
from lib267.course.ch11_logistic_regression.decisions import threshold_labels
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Code, Mistake, Rng

QUESTIONS = ["self_lr", "clinton_lr", "dole_lr", "age", "education", "income", "tv_news"]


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
    scale, pooled = features.standardize, np.vstack([train, test])
    inputs = {
        "scale": (scale(train, train), scale(test, test)),
        "raw": (train, test),
        "raw test": (scale(train, train), test),
        "pooled": (scale(pooled, train), scale(pooled, test)),
        "ddof": [(a - train.mean(axis=0)) / train.std(axis=0, ddof=1) for a in (train, test)],
    }.get(fault, (scale(train, train), scale(train, test)))
    X, X_test = map(features.design_matrix, inputs)
    fitted_to = (X_test, y_test) if fault == "fits test" else (X, y_train)
    w = classification.logistic_regression(*fitted_to, lam)
    p = sigmoid(X_test @ w)
    loss, cheaper = classification.cross_entropy(w, X_test, y_test), threshold_labels(p, fp, fn)
    cost = _mean_cost(cheaper, y_test, fp, fn)
    losses = {
        "training loss": classification.cross_entropy(w, X, y_train),
        "penalised": loss + lam / 2 * (w[1:] @ w[1:]) / len(y_test),
    }
    labels = {"accuracy at threshold": cheaper, "score at half": X_test @ w > 0.5, "unrounded": p}
    costs = {
        "cost at half": _mean_cost(p > 0.5, y_test, fp, fn),
        "costs swapped": _mean_cost(cheaper, y_test, fn, fp),
        "threshold swapped": _mean_cost(threshold_labels(p, fn, fp), y_test, fp, fn),
        "cost from scores": _mean_cost(X_test @ w > fp / (fp + fn), y_test, fp, fn),
        "total": cost * len(y_test),
        "over n": cost * len(y_test) / len(y_train),
        "brackets": _mean_cost(cheaper, y_test, fp * len(y_test), fn),
    }
    accuracy = np.mean(labels.get(fault, p > 0.5) == y_test)
    return losses.get(fault, loss), accuracy, costs.get(fault, cost)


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
    yield inputs[:200, :2], vote[:200], inputs[200:240, :2], vote[200:240], 0.0, 2.0, 3.0
    labels = (np.arange(13) % 3 == 0).astype(int)
    yield balanced(rng, 13, 2), labels, balanced(rng, 7, 2), labels[:7], 2.0, 1.0, 3.0


FIT = "logistic_newton(design_matrix(standardize(train, train)), y_train, lam, {})"


EXERCISES = [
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
        inapplicable=MODERATE
        | {"all zeros in y_test": "scikit-learn's metrics are allowed, and need both labels"},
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
            Mistake(
                "not_standardized",
                partial(_faulty_report, fault="raw"),
                "You fit the raw inputs. Standardise first, so that the penalty treats them alike.",
            ),
            Mistake(
                "test_not_standardized",
                partial(_faulty_report, fault="raw test"),
                "You standardise the training inputs, but apply the weights to raw test inputs.",
            ),
            Mistake(
                "pooled_statistics",
                partial(_faulty_report, fault="pooled"),
                "Your means and standard deviations include the test set. Use the training set's "
                "alone.",
            ),
            Mistake(
                "sample_sd",
                partial(_faulty_report, fault="ddof"),
                "Your standard deviations divide by n - 1. `standardize` divides by n.",
            ),
            Mistake(
                "fits_test_set",
                partial(_faulty_report, fault="fits test"),
                "You fit the weights to the test set. It is only for scoring.",
            ),
            Mistake(
                "training_loss",
                partial(_faulty_report, fault="training loss"),
                "Your cross-entropy is that of the training set. All three numbers are for the "
                "test set.",
            ),
            Mistake(
                "penalty_in_loss",
                partial(_faulty_report, fault="penalised"),
                "Your cross-entropy includes the penalty, which is only for fitting.",
            ),
            Mistake(
                "score_at_half",
                partial(_faulty_report, fault="score at half"),
                "Your accuracy compares the score with ½. That threshold is for the probability.",
            ),
            Mistake(
                "scores_at_cost_threshold",
                partial(_faulty_report, fault="cost from scores"),
                "Your cheaper labels compare the scores with the threshold from the costs. That "
                "threshold is for probabilities, so apply the sigmoid first.",
            ),
            Mistake(
                "probabilities_as_labels",
                partial(_faulty_report, fault="unrounded"),
                "Your accuracy is 0, as when probabilities are compared with labels. Threshold "
                "them first.",
            ),
            Mistake(
                "threshold_swapped",
                partial(_faulty_report, fault="threshold swapped"),
                "Your threshold has the two costs the wrong way round.",
            ),
            Mistake(
                "divides_by_training_size",
                partial(_faulty_report, fault="over n"),
                "You divide the test set's cost by the number of training points.",
            ),
            Mistake(
                "missing_brackets",
                partial(_faulty_report, fault="brackets"),
                "You divide only the false negatives' cost by the number of points. Bracket the "
                "sum.",
            ),
        ],
    ),
]
