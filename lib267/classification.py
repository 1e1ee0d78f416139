"""Logistic regression, and decisions from its probabilities. Labels are 0 or 1."""

import math

import numpy as np
import scipy

from lib267._precise import EPS, decimals, eliminate, exact_gram, exact_weighted_gram, many_digits
from lib267._solvers import DECIMAL_COLUMNS, orthonormal, scaled_cholesky, without_offsets
from lib267.arguments import BINARY, NONNEGATIVE, POSITIVE, Array, checked
from lib267.lasso import lasso

#: A fit ends when its next step would move no score by more than this share of 1 + |score|.
TOLERANCE = 1e-5
MAX_STEPS = 100


@checked(u="...")
def sigmoid(u: Array) -> Array:
    """sig(u) = 1 / (1 + e⁻ᵘ), arranged so that no exponent is positive."""
    return np.exp(np.minimum(u, 0)) / (1 + np.exp(-np.abs(u)))


@checked(w="d", X="n d", y=BINARY["n"])
def cross_entropy(w: Array, X: Array, y: Array) -> float:
    """c(w) = -mean(y ln p + (1 - y) ln(1 - p)), where p = sig(Xw)."""
    margins = (2 * y - 1) * (X @ w)
    return np.mean(np.logaddexp(0, -margins))


@checked(w="d", X="n d", y=BINARY["n"])
def cross_entropy_gradient(w: Array, X: Array, y: Array) -> Array:
    """∇c(w) = Xᵀ(p - y) / n."""
    p = sigmoid(X @ w)
    return X.T @ (p - y) / len(y)


@checked(cost_fp=POSITIVE, cost_fn=POSITIVE)
def cost_threshold(cost_fp: float, cost_fn: float) -> float:
    """Predicting 1 has the lower expected cost just when p exceeds this."""
    return cost_fp / (cost_fp + cost_fn)


@checked(y_hat=BINARY["n"], y=BINARY["n"])
def confusion_matrix(y_hat: Array, y: Array) -> Array:
    """Entry [i, j] counts the points predicted i whose label is j, as in a cost matrix."""
    return np.array([[np.sum((y_hat == i) & (y == j)) for j in (0, 1)] for i in (0, 1)])


@checked(X="n d", y=BINARY["n"], lam=NONNEGATIVE)
def logistic_regression(X: Array, y: Array, lam: float = 0, penalty: str = "l2") -> Array:
    """The w that minimises n c(w) + (λ/2) R(w), where R is Σw_j² or, for "l1", Σ|w_j|.

    With a penalty, X must start with a column of ones, whose weight is left out of R.
    """
    if penalty not in ("l1", "l2"):
        raise ValueError(f'penalty must be "l1" or "l2", not {penalty!r}')
    entries = X.ravel("K")
    if not np.isfinite(np.vdot(entries, entries)):
        raise ValueError("X is too large to square: scale its columns down")
    signs = 2 * y - 1
    if lam == 0:
        return _unpenalized(X, signs)
    if (X[:, 0] != 1).any():
        raise ValueError("X must start with a column of ones when lam > 0")
    if y.min() == y.max():
        raise ValueError("y holds only one class, so the best intercept is infinite")
    if penalty == "l2" and (w := _newton(X, signs, lam, power=2)) is not None:
        return w
    shifted, T = without_offsets(X)
    w = _newton(shifted, signs, lam, power=2 if penalty == "l2" else 1)
    if w is None and penalty == "l2" and X.shape[1] <= DECIMAL_COLUMNS // 2:
        w = _newton(shifted, signs, lam, power=2, exact=True)
    # Weights that cancel too finely leave the scores, and so the fit, to rounding.
    if (
        w is None
        or EPS * (np.abs(shifted) @ np.abs(w) / (1 + np.abs(shifted @ w))).max() > TOLERANCE
    ):
        raise ValueError("lam is too small to settle the weights: raise it, or standardize X")
    return T @ w


def _unpenalized(X: Array, signs: Array) -> Array:
    """Rule out redundant columns. After that, only separable classes leave no best fit."""
    T, factored = np.eye(X.shape[1]), scaled_cholesky(X.T @ X)
    if not factored or factored[2] > 1e5:
        # Nearly redundant: fit on orthonormal columns that span the same scores.
        X, T = orthonormal("X", X, ", or use a penalty, lam > 0")
    if (w := _newton(X, signs, 0, power=2)) is None:
        raise ValueError(
            "the classes are separable (perhaps with points on the boundary, or to within "
            "rounding), so larger weights keep fitting better: use a penalty, lam > 0"
        )
    return T @ w


def _newton(X: Array, signs: Array, lam: float, power: int, exact: bool = False) -> Array | None:
    """Newton's method, with the penalty (λ/2) Σ|w_j|^power. None if it never settles.

    A point's margin is its score times the sign of its label, ±1. `moves` are a step's changes
    to the margins. With `exact`, each step is solved for in decimals.
    """
    n, d = X.shape
    w, margins, objective = np.zeros(d), np.zeros(n), n * np.log(2)
    penalties = lam * (np.arange(d) > 0)
    # With many points, the fit to a sixteenth of them is a cheap and excellent first step.
    rough = _newton(X[::16].copy(), signs[::16], lam / 16, power) if n > 400 * d + 4000 else None
    step = np.zeros(d) if rough is None else rough
    moves, downhill, hessian = signs * (X @ step), np.zeros(d), np.zeros((d, d))
    for _ in range(MAX_STEPS):
        while True:  # halve the step until the objective falls, give or take rounding
            losses, misses = _losses(margins + moves)
            trial = losses + penalties @ np.abs(w + step) ** power / 2
            if not trial > objective * (1 + 1e-13):
                break
            step, moves = step / 2, moves / 2
        w, margins, objective = w + step, margins + moves, trial
        if power == 1:
            step = _weighted_lasso(X, signs, margins, misses, lam) - w
        elif exact:
            if (solved := _exact_step(X, signs, misses, penalties, w)) is None:
                return None
            step = solved
        else:
            before, downhill = downhill, (signs * misses) @ X - penalties * w
            # A large Hessian is dear. While the gradient falls fast, patch the last one (BFGS).
            if X.size > 5000 and 5 * abs(step @ downhill) < step @ before:
                fall, pull = before - downhill, hessian @ step
                hessian += np.outer(fall, fall / (step @ fall)) - np.outer(
                    pull, pull / (step @ pull)
                )
            else:
                hessian = _weighted_gram(X, misses * (1 - misses)) + np.diag(penalties)
            _, step, singular = scipy.linalg.lapack.dposv(hessian, downhill)
            if singular:
                return None
        moves = signs * (X @ step)
        if (np.abs(moves) < TOLERANCE * (1 + np.abs(margins))).all():
            doubtful = lam and power == 2 and not exact and _blurred(hessian, misses, w + step)
            return None if doubtful else w + step
        if lam == 0 and moves.min() > -1e-10 * moves.max():
            return None  # this direction helps some points and harms none, however far we go
    return None


def _blurred(hessian: Array, misses: Array, w: Array) -> bool:
    """Whether rounding in the gradient may have moved w, in a direction with little curvature."""
    if not (factored := scaled_cholesky(hessian)):
        return True
    _, lengths, condition = factored
    size = math.sqrt((w * lengths) @ (w * lengths) / (misses @ misses + EPS))
    return EPS * condition > 10 * TOLERANCE * min(max(size, 1e-3), 1e3)


def _exact_step(X: Array, signs: Array, misses: Array, penalties: Array, w: Array) -> Array | None:
    """Newton's step. In floats, the gradient's rounding error can outweigh a small penalty."""
    d = len(w)
    with many_digits():
        system = exact_gram(np.column_stack([X, signs * misses]))[:d]
        system[:, d] -= decimals(penalties) * decimals(w)
        system[:, :d] = exact_weighted_gram(X, misses * (1 - misses))
        system[range(d), range(d)] += decimals(penalties)
        return eliminate(system)


def _losses(margins: Array) -> tuple[float, Array]:
    """The summed cross-entropy, and the probability that each point gives its wrong label."""
    small, right_side = np.exp(-np.abs(margins)), np.maximum(margins, 0)
    return (np.log1p(small) + (right_side - margins)).sum(), np.exp(-right_side) / (1 + small)


def _weighted_gram(X: Array, weights: Array) -> Array:
    """Xᵀ diag(weights) X, in blocks of rows that stay in the processor's cache."""
    total = np.zeros((X.shape[1], X.shape[1]))
    for start in range(0, len(X), 1024):
        block = X[start : start + 1024] * np.sqrt(weights[start : start + 1024, np.newaxis])
        total += block.T @ block
    return total


def _weighted_lasso(X: Array, signs: Array, margins: Array, misses: Array, lam: float) -> Array:
    """Newton's quadratic is a weighted sum of squares. With the L1 penalty, that is a lasso."""
    weights = np.maximum(misses * (1 - misses), 1e-15)
    targets = signs * (margins + misses / weights)
    means, mean = weights @ X[:, 1:] / weights.sum(), weights @ targets / weights.sum()
    roots = np.sqrt(weights)
    centred = np.column_stack([np.zeros(len(X)), X[:, 1:] - means]) * roots[:, np.newaxis]
    w = lasso(centred, (targets - mean) * roots, lam, intercept=False)
    w[0] = mean - means @ w[1:]
    return w
