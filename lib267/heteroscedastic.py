"""Gaussian noise whose variance depends on the input."""

import numpy as np

from lib267._precise import EPS, column_lengths, offsets
from lib267._solvers import constant_column, orthonormal, without_offsets
from lib267.arguments import Array, checked
from lib267.regression import least_squares

MAX_ROUNDS = 500
# Noise this small, relative to a point's target, is rounding error.
SMALLEST_NOISE = 1e-13
COLLAPSE = (
    "the mean passes exactly through some points, whose variance then shrinks to zero, so the "
    "likelihood has no maximum: add points, or drop columns of X or Z"
)


@checked(y="n", mu="n", log_var="n")
def heteroscedastic_nll(y: Array, mu: Array, log_var: Array) -> float:
    """½ Σ [ln σ² + (y - μ)²/σ² + ln 2π], where ln σ² = log_var."""
    return np.sum(log_var + _squared_scores(y - mu, log_var) + np.log(2 * np.pi)) / 2


@checked(X="n d", Z="n k", y="n")
def heteroscedastic_fit(X: Array, Z: Array, y: Array) -> tuple[Array, Array]:
    """The (w, v) at a minimum of the NLL, for the mean Xw and the log-variance Zv.

    From the constant-noise fit, it improves v and w in turn. The NLL is convex in each alone but
    not in both together, so the minimum is a local one.
    """
    # Fit on columns that span the same means and variances, but cost no digits to work with.
    orthonormal("X", X)
    Q, to_v = orthonormal("Z", Z)
    shifted, to_w = without_offsets(X)
    constant = constant_column(X)
    level = 0 if constant is None else offsets(y)
    w, v = _alternate(shifted, Q, y - level, np.abs(y))
    if constant is not None:
        w[constant] += level / X[0, constant]
    return to_w @ w, to_v @ v


def _alternate(X: Array, Z: Array, y: Array, sizes: Array) -> tuple[Array, Array]:
    """The fit, for a Z with orthonormal columns. `sizes` are those of the targets as given."""
    w, n = least_squares(X, y), len(y)
    if (spread := column_lengths(X @ w - y)) <= 4 * EPS * column_lengths(sizes):
        raise ValueError(COLLAPSE)
    v, nll = Z.T @ np.full(n, 2 * np.log(spread) - np.log(n)), np.inf
    for _ in range(MAX_ROUNDS):
        v = _newton_step(Z, y - X @ w, v)
        sd, terms = np.exp(Z @ v / 2), np.abs(y) + np.abs(X) @ np.abs(w)
        if (sd <= SMALLEST_NOISE * terms + EPS * sizes + 1e-40 * spread).any():
            raise ValueError(COLLAPSE)
        try:
            w = least_squares(X * (sd.min() / sd)[:, np.newaxis], y * (sd.min() / sd))
        except ValueError:  # X has full rank, so a few points now carry all the weight
            raise ValueError(COLLAPSE) from None
        scores = (y - X @ w) / sd
        before, nll = nll, heteroscedastic_nll(y, X @ w, Z @ v)
        # A small fall alone could mean that the step failed. The gradient must vanish too.
        flat = np.linalg.norm(Z.T @ (scores**2 - 1)) < np.linalg.norm(1e-6 + EPS * terms / sd)
        if flat and before - nll < 1e-13 * n:
            _require_minimum(X * (sd.min() / sd)[:, np.newaxis], Z, scores)
            return w, v
    raise ValueError(f"the fit has not settled after {MAX_ROUNDS} rounds: drop columns of X or Z")


def _require_minimum(X: Array, Z: Array, scores: Array) -> None:
    """The NLL must curve upwards in v, even when w follows it."""
    weighted = Z * scores[:, np.newaxis]
    coupling = np.linalg.qr(X)[0].T @ weighted
    if np.linalg.eigvalsh(weighted.T @ weighted / 2 - coupling.T @ coupling)[0] < -1e-6:
        raise ValueError(
            "the fit stopped at a saddle point, between answers that fit equally well: "
            "add columns to X, or drop columns of Z"
        )


def _squared_scores(misses: Array, log_var: Array) -> Array:
    """misses² / σ², in log space so that neither part overflows alone."""
    with np.errstate(divide="ignore", over="ignore"):
        return np.exp(2 * np.log(np.abs(misses)) - log_var)


def _newton_step(Z: Array, misses: Array, v: Array) -> Array:
    """Move v by Newton's method, halving the step until it does not raise the NLL."""
    scores = _squared_scores(misses, Z @ v)
    if not np.isfinite(scores).all():
        raise ValueError("Z cannot give a variance as large as y's: add a column of ones to it")
    # The slight damping keeps the step downhill where tiny scores leave no curvature.
    hessian = Z.T * scores @ Z + 1e-12 * max(scores.max(), 1) * np.eye(len(v))
    step = np.linalg.solve(hessian, Z.T @ (scores - 1))
    # The change in the NLL is summed directly, since the NLL itself would round it away.
    with np.errstate(over="ignore", invalid="ignore"):
        while not np.sum(Z @ step + scores * np.expm1(-Z @ step)) <= 0:
            step /= 2
    return v + step
