"""Chapter 10's exercises on using a penalty in practice: scaling the features and choosing λ."""

# A worked solution is a notebook's cell, so its inner functions have no annotations.
# mypy: allow-untyped-defs

from collections.abc import Callable

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, distinct, negatives, non_negative, numbers
from lib267.course.structured import negative_split, structured_data, structured_splits
from lib267.evaluation import cross_validate
from lib267.exercises import Cases, Rng, code
from lib267.features import design_matrix
from lib267.lasso import lasso
from lib267.regression import ridge

Fit = Callable[[Array, Array, float], Array]


def _sample(rng: Rng, n: int, d: int) -> tuple[Array, Array]:
    """Inputs on different scales, and noisy targets that depend on the first of them."""
    inputs = numbers(rng, n, d, mean=3) * np.arange(1, d + 1)
    return inputs, (inputs[:, 0] + rng.normal(2, 1.5, n)).round(2)


def scaling_cases(rng: Rng) -> Cases:
    yield ridge, 10 * TOY_X[:, np.newaxis], TOY_Y, 3.0
    for fit, n, d in [(ridge, 6, 2), (lasso, 9, 3), (ridge, 14, 4)]:
        yield fit, *_sample(rng, n, d), round(rng.uniform(2, 5), 1)
    for (X, y), lam in zip(structured_data(rng), (3.0, 0.0, 3.0), strict=True):
        yield ridge, X[:, 1:], y, lam
    yield ridge, negatives(rng, 7, 2), negatives(rng, 7), 3.0
    yield ridge, np.array([[10.0], [40.0]]), np.array([1.0, 4.0]), 3.0
    for n, d in [(3, 3), (3, 5)]:  # square, then wide
        yield ridge, distinct(rng, n * d).reshape(n, d), numbers(rng, n, mean=3), 3.0


@code(
    cases=scaling_cases,
    topics="10.3",
    equivalent={
        "inputs.mean(axis=0) -> inputs.sum(axis=0)": "the unpenalised intercept absorbs any shift"
    },
)
def fit_standardized(fit: Fit, inputs: Array, y: Array, lam: float) -> Array:
    """Fit on standardised inputs, and return the same model's weights for the raw inputs.

    fit: a function (X, y, lam) -> weights. inputs: shape (n, d), with no column of ones.
    y: shape (n,). lam: a number. Returns shape (d + 1,), intercept first.
    """
    mean, sd = inputs.mean(axis=0), inputs.std(axis=0)
    a = fit(design_matrix((inputs - mean) / sd), y, lam)
    slopes = a[1:] / sd
    return np.concatenate([[a[0] - mean @ slopes], slopes])


def lab_cases(rng: Rng) -> Cases:
    # The folds are of equal size, so pooling their errors is right too.
    for fit, n, m, d, k in [(ridge, 6, 4, 1, 2), (lasso, 12, 7, 4, 3), (ridge, 16, 9, 6, 4)]:
        yield fit, *_sample(rng, n, d), *_sample(rng, m, d), np.array([0.1, 1.5, 6, 40]), k
    yield ridge, *_sample(rng, 15, 3), *_sample(rng, 8, 3), np.array([200, 0.5, 30]), 5
    # With targets of 0, in the second, every λ has an error of exactly 0, and the first must win.
    offers = [5.0, 0.0, 5.0, 40.0], [6.0, 0.5, 30.0], [0.0]
    for split, lams in zip(structured_splits(rng), offers, strict=True):
        yield ridge, *split, np.array(lams), 3
    yield ridge, *negative_split(rng), np.array([0.5, 30.0]), 3
    yield ridge, *_sample(rng, 9, 2), *_sample(rng, 1, 2), np.array([0.5, 30.0]), 3


@code(
    cases=lab_cases,
    topics="10.1 10.11",
    points=5,
    inapplicable=non_negative("lams"),
    equivalent={"predictions - y_test -> y_test - predictions": "the residuals are squared"},
)
def tune_penalty(
    fit: Fit, train: Array, y_train: Array, test: Array, y_test: Array, lams: Array, k: int
) -> tuple[Array, float, float]:
    """Choose lam by k-fold cross-validation, refit, and score on the test set.

    fit: a function (X, y, lam) -> weights. train: shape (n, d). y_train: shape (n,).
    test: shape (m, d). y_test: shape (m,). Neither table has a column of ones. lams: shape (L,).
    Returns (cross-validated MSEs of shape (L,), the chosen lam, the test RMSE).
    """

    def model(lam):
        """A function for cross_validate, which always uses this lam."""

        def fit_predict(inputs, y, new):
            w = fit_standardized(fit, inputs, y, lam)
            return w[0] + new @ w[1:]

        return fit_predict

    errors = np.array([cross_validate(model(lam), train, y_train, k).mean() for lam in lams])
    best = lams[np.argmin(errors)]
    # Only after the choice is made do we look at the test set.
    predictions = model(best)(train, y_train, test)
    residuals = predictions - y_test
    return errors, best, np.sqrt(np.mean(residuals**2))
