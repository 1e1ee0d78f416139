"""The L1 penalty (λ/2)·Σ|w_j|, whose kink at 0 sets weights to exactly zero."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lib267._active_set import l1_least_squares
from lib267.arguments import NONNEGATIVE, POSITIVE, Array, check_fields, checked
from lib267.optimize import step_rule
from lib267.regression import least_squares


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
        check_fields(self, eta=POSITIVE, lam=NONNEGATIVE, n=POSITIVE)

    @step_rule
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
    """
    if intercept and (X[:, 0] != 1).any():
        raise ValueError("X must start with a column of ones, or pass intercept=False")
    if lam == 0:
        return least_squares(X, y)
    return l1_least_squares(X, y, lam / 2, intercept)
