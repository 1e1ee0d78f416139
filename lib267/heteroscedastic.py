"""Gaussian noise whose variance depends on the input."""

import numpy as np

from lib267.arguments import Array, checked
from lib267.regression import least_squares

MAX_ROUNDS = 500
# Noise this small, relative to the targets, is rounding error.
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
    w = least_squares(X, y)
    floor = SMALLEST_NOISE * np.abs(y).max()
    if (spread := np.sqrt(np.mean((X @ w - y) ** 2))) <= floor:
        raise ValueError(COLLAPSE)
    try:
        v = least_squares(Z, np.full(len(y), 2 * np.log(spread)))
    except ValueError as error:
        raise ValueError(str(error).replace("X", "Z")) from None
    nll = np.inf
    for _ in range(MAX_ROUNDS):
        try:
            v = _newton_step(Z, y - X @ w, v)
            sd = np.exp(Z @ v / 2)
            if sd.min() <= floor:
                raise ValueError(COLLAPSE)
            w = least_squares(X / sd[:, np.newaxis], y / sd)
        except ValueError:  # X and Z have full rank, so a few points now carry all the weight
            raise ValueError(COLLAPSE) from None
        before, nll = nll, heteroscedastic_nll(y, X @ w, Z @ v)
        if before - nll < 1e-13 * len(y):
            return w, v
    raise ValueError(f"the fit has not settled after {MAX_ROUNDS} rounds: drop columns of X or Z")


def _squared_scores(misses: Array, log_var: Array) -> Array:
    """misses² / σ², in log space so that neither part overflows alone."""
    with np.errstate(divide="ignore", over="ignore"):
        return np.exp(2 * np.log(np.abs(misses)) - log_var)


def _newton_step(Z: Array, misses: Array, v: Array) -> Array:
    """Move v by Newton's method, halving the step until it does not raise the NLL."""
    scores = _squared_scores(misses, Z @ v)
    step = np.linalg.solve(Z.T * scores @ Z, Z.T @ (scores - 1))
    zero = np.zeros(len(Z))
    nll = heteroscedastic_nll(misses, zero, Z @ v)
    while heteroscedastic_nll(misses, zero, Z @ (v + step)) > nll:
        step /= 2
    return v + step
