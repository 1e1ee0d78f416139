"""Estimate a model's error on new data, and test whether one model beats another."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
import scipy

from lib267._precise import EPS, two_sided_t
from lib267.arguments import COUNT, OPEN_UNIT, POSITIVE_COUNT, Array, checked
from lib267.estimation import mean_standard_error
from lib267.regression import mean_squared_error

#: `fit_predict(X_train, y_train, X_new)` fits a model afresh and returns its predictions for X_new.
FitPredict: TypeAlias = Callable[[Array, Array, Array], Array]


@checked(n=POSITIVE_COUNT, n_validation=COUNT, n_test=COUNT)
def split_rows(
    n: int, n_validation: int, n_test: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """The row numbers 0 to n - 1, dealt at random into (train, validation, test)."""
    n_train = n - n_validation - n_test
    if n_train < 1:
        raise ValueError("n_validation and n_test must leave at least one of the n rows to fit")
    train, validation, test = np.split(rng.permutation(n), [n_train, n_train + n_validation])
    return train, validation, test


@checked(n=POSITIVE_COUNT, k=POSITIVE_COUNT)
def k_folds(n: int, k: int) -> list[Array]:
    """The row numbers 0 to n - 1 in k consecutive blocks. The first n % k have one row more."""
    if not 2 <= k <= n:
        raise ValueError(f"k must be between 2 and the number of rows, {n}")
    return np.array_split(np.arange(n), k)


@checked(X="...", y="n")
def cross_validate(
    fit_predict: FitPredict,
    X: Array,
    y: Array,
    k: int,
    score: Callable[[Array, Array], float] = mean_squared_error,
) -> Array:
    """Each fold's `score(y_hat, y)`, from a fit to the other folds. Average them for the estimate.

    The folds are consecutive blocks, so shuffle the rows first if their order means anything.
    """
    if X.shape[:1] != y.shape:
        raise ValueError(f"X has shape {X.shape}, but y calls for {len(y)} rows")
    scores = []
    for fold in k_folds(len(y), k):
        y_hat = fit_predict(np.delete(X, fold, axis=0), np.delete(y, fold), X[fold])
        scores.append(score(y_hat, y[fold]))
    return np.array(scores)


@checked(errors="m", delta=OPEN_UNIT)
def t_interval(errors: Array, delta: float = 0.05) -> tuple[float, float]:
    """ē ± t S / √m, where t is the 1 - δ/2 quantile of Student's t with m - 1 degrees of freedom."""
    if len(errors) < 2:
        raise ValueError("errors must hold at least two values to show any spread")
    half_width = two_sided_t(len(errors) - 1, delta) * mean_standard_error(errors)
    return errors.mean() - half_width, errors.mean() + half_width


@checked(baseline="m", new="m")
def count_wins(baseline: Array, new: Array) -> tuple[int, int]:
    """On how many points the new model's error is the lower, and on how many the two differ."""
    return int(np.sum(new < baseline)), int(np.sum(new != baseline))


@checked(wins=COUNT, m=COUNT)
def binomial_p(wins: int, m: int) -> float:
    """The chance of at least this many heads in m fair tosses: Σ_{i ≥ wins} C(m, i) / 2^m."""
    if wins > m:
        raise ValueError("wins must be at most m")
    # The tail is an incomplete beta function, which needs neither huge integers nor 1 - CDF.
    return scipy.special.betainc(wins, m - wins + 1, 0.5) if wins else 1.0


@checked(baseline="m", new="m")
def paired_t_test(baseline: Array, new: Array) -> tuple[float, float]:
    """t = d̄ / (S_d / √m) for d = baseline - new, and the one-sided p that the new errors are lower.

    For the two-sided p, take 2 min(p, 1 - p).
    """
    differences = baseline - new
    spread = mean_standard_error(differences)
    rounding = 2 * EPS * np.maximum(np.abs(baseline), np.abs(new))
    if (differences - rounding).max() <= (differences + rounding).min():
        raise ValueError("baseline - new is the same on every point, so t is undefined")
    t = differences.mean() / spread
    return t, scipy.special.stdtr(len(differences) - 1, -t)
