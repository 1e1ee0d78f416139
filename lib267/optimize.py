"""One descent loop, and the step rules that plug into it."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from lib267._differences import central_differences
from lib267._solvers import CONDITION_LIMIT
from lib267.arguments import (
    ANY_FLOAT,
    COUNT,
    OPEN_UNIT,
    POSITIVE,
    POSITIVE_COUNT,
    Array,
    Rule,
    check_fields,
    checked,
)

Objective: TypeAlias = Callable[[Array], float]
Gradient: TypeAlias = Callable[[Array], Array]
#: rule(w, g, memory) gives the next w, and what to remember for the next step. Memory starts at 0.
StepRule: TypeAlias = Callable[[Array, Array, Any], tuple[Array, Any]]

RUNAWAY = 1e100
BELOW_ONE = Rule("at least 0 and less than 1", lambda a: (a >= 0) & (a < 1))

# NaN and infinity pass, for `descend` to report as divergence.
step_rule = checked(w=ANY_FLOAT["..."], g=ANY_FLOAT["..."])


class Diverged(ArithmeticError):
    """The iterates ran away. `path` holds those before that, for plotting."""

    def __init__(self, path: Array) -> None:
        super().__init__(f"descent diverged at step {len(path)}: try a smaller step size")
        self.path = path


@dataclass(frozen=True)
class Constant:
    """w ← w - ηg, where η is one number or one per coordinate."""

    eta: float | Array

    def __post_init__(self) -> None:
        check_fields(self, eta=POSITIVE["..."] if np.ndim(self.eta) else POSITIVE)

    @step_rule
    def __call__(self, w: Array, g: Array, memory: Any) -> tuple[Array, Any]:
        return w - self.eta * g, memory


@checked(w0="...", steps=COUNT)
def descend(grad: Gradient, w0: Array, rule: StepRule, steps: int) -> Array:
    """The path w0, w1, ..., one row per iterate. Raises Diverged if it runs away."""
    path, memory, gradients = [w0], 0.0, ANY_FLOAT["..."]
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(steps):
            g = gradients.convert("the gradient", grad(path[-1]), {})
            if g.shape != w0.shape:
                raise ValueError(f"grad returned shape {g.shape}, but w0 has shape {w0.shape}")
            w, memory = rule(path[-1], g, memory)
            if np.shape(w) != w0.shape:
                raise ValueError(f"rule returned shape {np.shape(w)}, but w0 has shape {w0.shape}")
            if not np.abs(w).max() < RUNAWAY:  # written so that NaN counts too
                raise Diverged(np.array(path))
            path.append(w)
    return np.array(path)


@dataclass(frozen=True)
class Backtracking:
    """Try η = η_max, τη_max, τ²η_max, ... until c falls, and by at least κη‖g‖² (Armijo's rule).

    κ = 0 accepts any fall. If every try fails, as at a minimum, w stays where it is. Unless `tries`
    caps them, the tries go on until the step is too small to show.
    """

    c: Objective
    eta_max: float = 1.0
    tau: float = 0.5
    kappa: float = 1e-4
    tries: int | None = None

    def __post_init__(self) -> None:
        check_fields(self, eta_max=POSITIVE, tau=OPEN_UNIT, kappa=BELOW_ONE)
        if self.tries is not None:
            check_fields(self, tries=POSITIVE_COUNT)

    @step_rule
    def step_size(self, w: Array, g: Array) -> float:
        """The first η that passes, or 0. A trial point where c is NaN or infinite fails."""
        here, eta = self.c(w), self.eta_max
        if not np.isfinite(here) or not np.isfinite(g).all():
            raise ValueError("c and its gradient must be finite where a line search starts")
        for _ in range(self.tries) if self.tries else itertools.count():
            fall, promised = float(here) - self.c(w - eta * g), np.sum(eta * g * g)
            if 0 < fall < np.inf and fall >= self.kappa * promised:
                return eta
            if promised <= np.spacing(abs(here)) / 4 or eta < 1e-300:
                break
            eta *= self.tau
        return 0.0

    @step_rule
    def __call__(self, w: Array, g: Array, memory: Any) -> tuple[Array, Any]:
        return w - self.step_size(w, g) * g, memory


@dataclass(frozen=True)
class Heuristic:
    """η = 1 / (ε + Σ|g_j|). It never runs away, but it need not converge."""

    eps: float = 1.0

    def __post_init__(self) -> None:
        check_fields(self, eps=POSITIVE)

    @step_rule
    def __call__(self, w: Array, g: Array, memory: Any) -> tuple[Array, Any]:
        return w - g / (self.eps + np.abs(g).sum()), memory


@dataclass(frozen=True)
class Newton:
    """w ← w + s, where Hs = -g and H = hessian(w). It is drawn to maxima and saddles too."""

    hessian: Callable[[Array], Array]

    @step_rule
    def __call__(self, w: Array, g: Array, memory: Any) -> tuple[Array, Any]:
        H = np.atleast_2d(ANY_FLOAT["..."].convert("the Hessian", self.hessian(w), {}))
        if H.shape != (w.size, w.size) or not np.isfinite(H).all():
            raise ValueError(
                "Newton's step needs a finite, square Hessian with a row for each weight"
            )
        try:
            s = np.linalg.solve(H, -g.ravel())
            # How much rounding H can change its determinant. The weights' units do not affect it.
            condition = np.abs(np.linalg.inv(H) * H.T).sum()
        except np.linalg.LinAlgError:
            condition = np.inf
        if not condition < CONDITION_LIMIT:
            raise ValueError("the Hessian is singular or nearly so, so Newton's step is undefined")
        return w + s.reshape(w.shape), memory


@dataclass(frozen=True)
class Decay:
    """η = η0 / p in epoch p = 1, 2, ..., where an epoch lasts `per_epoch` updates."""

    eta0: float = 1.0
    per_epoch: int = 1

    def __post_init__(self) -> None:
        check_fields(self, eta0=POSITIVE, per_epoch=POSITIVE_COUNT)

    @step_rule
    def __call__(self, w: Array, g: Array, updates: float) -> tuple[Array, float]:
        p = updates // self.per_epoch + 1
        return w - self.eta0 / p * g, updates + 1


@dataclass(frozen=True)
class AdaGrad:
    """G_j ← G_j + g_j², then w_j ← w_j - η0 g_j / √(ε + G_j).

    With `scalar`, all coordinates share one G, which gains the mean of the g_j².
    """

    eta0: float = 1.0
    eps: float = 1.0
    scalar: bool = False

    def __post_init__(self) -> None:
        check_fields(self, eta0=POSITIVE, eps=POSITIVE)

    @step_rule
    def __call__(self, w: Array, g: Array, G: Any) -> tuple[Array, Any]:
        G = G + (np.mean(g**2) if self.scalar else g**2)
        return w - self.eta0 * g / _root(self.eps + G), G


@dataclass(frozen=True)
class RMSProp:
    """G_j ← βG_j + (1 - β)g_j², then w_j ← w_j - η0 g_j / √(ε + G_j)."""

    eta0: float = 0.01
    beta: float = 0.9
    eps: float = 1e-8

    def __post_init__(self) -> None:
        check_fields(self, eta0=POSITIVE, beta=BELOW_ONE, eps=POSITIVE)

    @step_rule
    def __call__(self, w: Array, g: Array, G: Any) -> tuple[Array, Any]:
        G = self.beta * G + (1 - self.beta) * g**2
        return w - self.eta0 * g / _root(self.eps + G), G


def _root(G: Array) -> Array:
    """√G. Where G has overflowed the step would be 0 for ever, so NaN reports it as divergence."""
    return np.sqrt(np.where(np.isinf(G), np.nan, G))


@checked(w="d")
def finite_difference_gradient(c: Objective, w: Array, h: float | None = None) -> Array:
    """Entry j is (c(w + h e_j) - c(w - h e_j)) / (2h), where e_j is the jth unit vector.

    Without h, the nudge is 1e-5, or shorter where c bends within that. Either way it is lengthened
    where w_j or c is so large that rounding would swallow it.
    """
    return central_differences(c, w, None if h is None else POSITIVE.convert("h", h, {}))
