"""Chapter 11's exercise on cross-validating a classifier."""

from collections.abc import Callable

import numpy as np

from lib267.arguments import Array
from lib267.classification import logistic_regression
from lib267.course.cases import balanced, negatives, non_negative, numbers
from lib267.course.structured import MODERATE
from lib267.evaluation import k_folds
from lib267.exercises import Cases, Rng, code
from lib267.features import design_matrix, standardize

Fit = Callable[[Array, Array, float], Array]


def l2_fit(X: Array, y: Array, lam: float) -> Array:
    """Logistic regression with the L2 penalty."""
    return logistic_regression(X, y, lam)


def l1_fit(X: Array, y: Array, lam: float) -> Array:
    """Logistic regression with the L1 penalty."""
    return logistic_regression(X, y, lam, "l1")


def fold_cases(rng: Rng) -> Cases:
    yield l2_fit, np.array([[1.0], [3.0], [2.0], [6.0]]), np.array([0, 1, 0, 1]), 2.0, 2
    for fit, n, d, lam, k in [(l2_fit, 11, 2, 1.5, 3), (l1_fit, 18, 3, 0.5, 4)]:
        y = (np.arange(n) % 3 == 0).astype(int)  # so that every fit sees both labels
        yield fit, numbers(rng, n, d, mean=3) + 2 * y[:, np.newaxis], y, lam, k
    yield l2_fit, balanced(rng, 15, 2), np.arange(15) % 2, 3.0, 5
    # Each input has both labels in every fold, so the fit is finite with no penalty.
    yield l2_fit, np.tile([[1.0], [4.0]], (6, 1)), np.tile([0, 0, 1, 1, 0, 1], 2), 0.0, 2
    yield l2_fit, negatives(rng, 9, 1), np.arange(9) % 2, 2.0, 3


@code(
    cases=fold_cases,
    topics="11.2 11.4",
    rtol=1e-4,
    atol=1e-6,
    equivalent={"np.zeros(len(y)) -> np.ones(len(y))": "every entry is overwritten"},
    inapplicable=MODERATE
    | non_negative("lam")
    | {
        "all zeros in y": "one label alone has no finite fit",
        "all zeros in inputs": "a constant input cannot be standardised",
    },
)
def held_out_scores(fit: Fit, inputs: Array, y: Array, lam: float, k: int) -> Array:
    """Each point's score, from the model that was fitted without that point's fold.

    fit: a function (X, y, lam) -> weights. inputs: shape (n, d), with no column of ones.
    y: shape (n,). lam: a number. k: the number of folds. Returns shape (n,).
    """
    scores = np.zeros(len(y))
    for fold in k_folds(len(y), k):
        # The held-out fold must influence neither the scaling nor the weights.
        rest, y_rest = np.delete(inputs, fold, axis=0), np.delete(y, fold)
        w = fit(design_matrix(standardize(rest, rest)), y_rest, lam)
        scores[fold] = design_matrix(standardize(rest, inputs[fold])) @ w
    return scores
