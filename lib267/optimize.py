"""One descent loop, and the step rules that plug into it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from lib267.arguments import COUNT, POSITIVE, Array, checked

Gradient: TypeAlias = Callable[[Array], Array]
#: rule(w, g, memory) gives the next w, and what to remember for the next step. Memory starts at 0.
StepRule: TypeAlias = Callable[[Array, Array, Any], tuple[Array, Any]]

RUNAWAY = 1e100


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
        POSITIVE["..."].convert("eta", self.eta, {})

    def __call__(self, w: Array, g: Array, memory: Any) -> tuple[Array, Any]:
        return w - self.eta * g, memory


@checked(w0="...", steps=COUNT)
def descend(grad: Gradient, w0: Array, rule: StepRule, steps: int) -> Array:
    """The path w0, w1, ..., one row per iterate. Raises Diverged if it runs away."""
    path, memory = [w0], 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        for _ in range(steps):
            g = np.asarray(grad(path[-1]))
            if g.shape != w0.shape:
                raise ValueError(f"grad returned shape {g.shape}, but w0 has shape {w0.shape}")
            w, memory = rule(path[-1], g, memory)
            if not np.abs(w).max() < RUNAWAY:  # written so that NaN counts too
                raise Diverged(np.array(path))
            path.append(w)
    return np.array(path)
