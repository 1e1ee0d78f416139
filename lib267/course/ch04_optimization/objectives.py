"""What chapter 4's exercises share: chiefly their objectives, whose docstrings a card shows."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.exercises import Rng

Function: TypeAlias = Callable[[Any], Any]


def described(text: str, formula: Function) -> Function:
    """The formula, with this text for a docstring. It takes lists as well as arrays."""

    def function(w: Any) -> Any:
        return formula(np.asarray(w, dtype=float))

    function.__doc__ = text
    return function


SQUARE = described("c(w) = Σ w_j²", lambda w: np.sum(w**2))
SQUARE_GRADIENT = described("the gradient of Σ w_j²", lambda w: 2 * w)
#: It has a maximum at 0. From close by, descent moves very little at first, and then a long way.
TWO_VALLEYS = described("c(w) = Σ w_j⁴ / 4 - w_j² / 2", lambda w: np.sum(w**4 / 4 - w**2 / 2))
TWO_VALLEYS_GRADIENT = described("the gradient of Σ w_j⁴ / 4 - w_j² / 2", lambda w: w**3 - w)


def rippled(rng: Rng, d: int) -> tuple[Function, Function]:
    """A random objective of d weights with several valleys, and its gradient."""
    a = rng.uniform(0.8, 1.6, d).round(1)
    text = f"c(w) = Σ w_j² / 4 + 2 sin(aᵀw), with a = {a.tolist()}"
    return (
        described(text, lambda w: np.sum(w**2) / 4 + 2 * np.sin(a @ w)),
        described(f"the gradient of {text}", lambda w: w / 2 + 2 * np.cos(a @ w) * a),
    )


def bowl(rng: Rng, d: int) -> tuple[Function, Function]:
    """A random convex quadratic of d weights, and its gradient."""
    h, m = rng.uniform(1, 4, d).round(1), numbers(rng, d)
    text = f"c(w) = Σ h_j (w_j - m_j)² / 2, with h = {h.tolist()} and m = {m.tolist()}"
    return (
        described(text, lambda w: np.sum(h * (w - m) ** 2) / 2),
        described(f"the gradient of {text}", lambda w: h * (w - m)),
    )


def symmetric(rng: Rng, eigenvalues: Array) -> Array:
    """A random symmetric matrix with these eigenvalues."""
    directions = np.linalg.qr(rng.normal(size=(len(eigenvalues),) * 2))[0]
    H = directions * eigenvalues @ directions.T
    return (H + H.T) / 2
