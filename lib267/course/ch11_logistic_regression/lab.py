"""Chapter 11's lab."""

import numpy as np

from lib267 import datasets
from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, non_negative, positive, several
from lib267.course.ch11_logistic_regression.decisions import confusion_counts, threshold_labels
from lib267.course.ch11_logistic_regression.fitting import logistic_newton
from lib267.course.ch11_logistic_regression.loss import cross_entropy
from lib267.course.ch11_logistic_regression.model import class_probabilities
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Rng, code
from lib267.features import design_matrix, standardize

QUESTIONS = ["self_lr", "clinton_lr", "dole_lr", "age", "education", "income", "tv_news"]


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
    yield negatives(rng, 13, 1), labels, negatives(rng, 7, 1), labels[:7], 2.0, 1.0, 2.5
    yield (
        np.array([[1.0], [4.0]]),
        np.array([0, 1]),
        np.array([[5.0], [2.0]]),
        np.array([1, 0]),
        2.0,
        1.0,
        3.0,
    )


FIT = "logistic_newton(design_matrix(standardize(train, train)), y_train, lam, {})"


@code(
    cases=lab_cases,
    topics="11.2 11.4 11.5 11.6",
    points=5,
    rtol=1e-4,
    forbid="LogisticRegression logistic_regression",
    inapplicable=MODERATE
    | {"all zeros in y_test": "scikit-learn's metrics are allowed, and need both labels"}
    | non_negative("lam")
    | positive("cost_fp cost_fn")
    | {"all zeros in y_train": "one label alone has no finite fit"}
    | several("test", "a library's metrics may refuse a set with one class"),
    equivalent={
        FIT.format(10) + " -> " + FIT.format(9): "Newton's method has converged by then",
        FIT.format(10) + " -> " + FIT.format(11): "Newton's method has converged by then",
        "p > 0.5 -> p >= 0.5": "no fitted probability is exactly ½",
    },
)
def classifier_report(
    train: Array,
    y_train: Array,
    test: Array,
    y_test: Array,
    lam: float,
    cost_fp: float,
    cost_fn: float,
) -> tuple[float, float, float]:
    """How L2 logistic regression does on the test set.

    train: shape (n, d). y_train: shape (n,). test: shape (m, d). y_test: shape (m,).
    Returns three numbers: (cross-entropy, accuracy as a share of 1, mean cost).
    """
    w = logistic_newton(design_matrix(standardize(train, train)), y_train, lam, 10)
    X_test = design_matrix(standardize(train, test))
    p = class_probabilities(w, X_test)
    counts = confusion_counts(threshold_labels(p, cost_fp, cost_fn), y_test)
    cost = (cost_fp * counts[1, 0] + cost_fn * counts[0, 1]) / len(y_test)
    return cross_entropy(w, X_test, y_test), np.mean((p > 0.5) == y_test), cost
