"""The L1 penalty (λ/2)·Σ|w_j|, whose kink at 0 sets weights to exactly zero."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lib267.arguments import NONNEGATIVE, POSITIVE, Array, checked
from lib267.regression import least_squares

#: A pull below this share of the terms that were summed to get it is rounding error.
ROUNDING = 1e-14
ROUNDS_PER_WEIGHT = 100


@checked(u="...", t=NONNEGATIVE["..."])
def soft_threshold(u: Array, t: float | Array) -> Array:
    """sign(u)·max(|u| - t, 0): each entry moves t towards 0, and stops there."""
    return u - np.clip(u, -t, t)


@dataclass(frozen=True)
class Proximal:
    """w ← soft(w - ηg, ηλ/(2n)): the step rule for a mean loss over n points, with an L1 penalty.

    g is the gradient of the mean loss alone. With an intercept, w[0] is not thresholded.
    """

    eta: float
    lam: float
    n: int
    intercept: bool = True

    def __post_init__(self) -> None:
        for name, rule in (("eta", POSITIVE), ("lam", NONNEGATIVE), ("n", POSITIVE)):
            rule.convert(name, getattr(self, name), {})

    def __call__(self, w: Array, g: Array, memory: Any) -> tuple[Array, Any]:
        u = w - self.eta * g
        if not np.isfinite(u).all():
            return u, memory  # for `descend` to report as divergence
        t = np.full(u.shape, self.eta * self.lam / (2 * self.n))
        if self.intercept:
            t[0] = 0
        return soft_threshold(u, t), memory


@checked(X="n d", y="n", lam=NONNEGATIVE)
def lasso(X: Array, y: Array, lam: float, intercept: bool = True) -> Array:
    """The w that minimises ½‖Xw - y‖² + (λ/2)·Σ|w_j|. With an intercept, w[0] is unpenalised.

    Where redundant columns make several w equally good, this gives one that uses no redundant set.
    It works on XᵀX, so it loses accuracy if λ is tiny and the columns agree to many digits.
    """
    if intercept and (X[:, 0] != 1).any():
        raise ValueError("X must start with a column of ones, or pass intercept=False")
    if lam == 0:
        return least_squares(X, y)
    if not intercept:
        return _active_set(X, y, lam / 2)
    means = X[:, 1:].mean(axis=0)
    slopes = _active_set(X[:, 1:] - means, y - y.mean(), lam / 2)
    return np.concatenate([[y.mean() - means @ slopes], slopes])


def _active_set(X: Array, y: Array, t: float) -> Array:
    """Minimise ½‖Xw - y‖² + t·Σ|w_j| exactly, by letting in one weight at a time.

    The data pull on the weights with Xᵀ(y - Xw). At the minimum, that is t·sign(w_j) on each
    non-zero weight, and at most t in size on the rest. Descent would crawl on collinear columns.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        gram, pull_at_zero = X.T @ X, y @ X
    if not (np.isfinite(gram).all() and np.isfinite(pull_at_zero).all()):
        raise ValueError("X is too large to square: scale its columns down")
    lengths, w = np.sqrt(gram.diagonal()), np.zeros(len(gram))
    for _ in range(ROUNDS_PER_WEIGHT * (len(w) + 1)):
        pull = pull_at_zero - gram @ w
        noise = ROUNDING * (np.abs(pull_at_zero) + lengths * (lengths @ np.abs(w)))
        excess = np.where(w == 0, np.abs(pull) - t, 0)
        if (excess <= noise).all():
            return w
        j = int(np.argmax(excess - noise))
        w = _let_in(gram, w, j, np.sign(pull[j]), excess[j])
    raise ValueError("X is too nearly redundant for so small a lam: raise lam, or drop features")


def _let_in(gram: Array, w: Array, j: int, sign: float, excess: float) -> Array:
    """Grow w[j] until its excess pull is spent, keeping the pull on the other non-zero weights."""
    while True:
        others = np.flatnonzero(w)
        others = others[others != j]
        direction = np.zeros(len(w))
        direction[j] = sign
        direction[others] = -sign * np.linalg.solve(gram[others][:, others], gram[others, j])
        # Zero if column j is a combination of the others. Then one of them must make way.
        curvature = sign * gram[j] @ direction
        shrinking = others[w[others] * direction[others] < 0]
        to_zero = -w[shrinking] / direction[shrinking]
        step = to_zero.min(initial=np.inf)
        if curvature > 0 and excess < step * curvature:
            return w + excess / curvature * direction
        if step == np.inf:
            return w
        w = w + step * direction
        w[shrinking[to_zero <= step * (1 + ROUNDING)]] = 0
        excess -= step * curvature
