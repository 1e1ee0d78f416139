"""Chapter 9's exercise on selecting features without leakage."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, distinct, negatives, numbers, positive
from lib267.course.ch09_evaluation.models import best_columns, linear_model
from lib267.evaluation import FitPredict
from lib267.exercises import Cases, Rng, code


def selection_cases(rng: Rng) -> Cases:
    # Each half favours its own column, and all six rows together favour the third.
    inputs = np.array([[1, 3, 1], [2, 1, 3], [4, 2, 3], [3, 1, 4], [1, 2, 6], [2, 4, 6]], float)
    yield linear_model, inputs, np.array([1.0, 2.0, 4.0, 5.0, 6.0, 8.0]), 1, 2
    for n, d, keep, k in [(14, 9, 2, 3), (23, 30, 3, 5)]:
        yield linear_model, numbers(rng, n, d), numbers(rng, n), keep, k
    yield linear_model, balanced(rng, 16, 5), balanced(rng, 16), 2, 4
    yield linear_model, numbers(rng, 9, 4), np.zeros(9), 1, 3
    yield linear_model, negatives(rng, 12, 4), negatives(rng, 12), 1, 3
    yield linear_model, distinct(rng, 9, 1), numbers(rng, 9), 1, 3


@code(
    cases=selection_cases,
    topics="9.3 9.4",
    forbid="cross_validate cross_val_score",
    inapplicable=positive("keep k"),
)
def cv_with_selection(model: FitPredict, inputs: Array, y: Array, keep: int, k: int) -> float:
    """The cross-validated MSE of the procedure: select `keep` columns, then fit the model.

    model(train, y_train, new) returns predictions for the rows of new.
    inputs: shape (n, d), shuffled already. y: shape (n,). keep, k: whole numbers.
    Returns a number.
    """
    scores = []
    for fold in np.array_split(np.arange(len(y)), k):
        rest = np.delete(np.arange(len(y)), fold)
        # Selecting is part of fitting, so it may see only the rows that the fit sees.
        columns = best_columns(inputs[rest], y[rest], keep)
        y_hat = model(inputs[rest][:, columns], y[rest], inputs[fold][:, columns])
        scores.append(np.mean((y_hat - y[fold]) ** 2))
    return float(np.mean(scores))
