"""Gaussian processes of one input, with mean zero."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import scipy

from lib267._precise import EPS
from lib267._solvers import CONDITION_LIMIT, ROUNDING, covariance_root, scaled_cholesky
from lib267.arguments import (
    NONNEGATIVE,
    POSITIVE,
    POSITIVE_COUNT,
    REAL,
    Array,
    check_fields,
    checked,
)
from lib267.bases import radial_basis

#: kernel(a, b) is the matrix of k(a_i, b_j).
Kernel: TypeAlias = Callable[[Array, Array], Array]


@dataclass(frozen=True)
class RadialKernel:
    """k(x, x') = sd² exp(-(x - x')² / (2 length²))."""

    length: float
    sd: float = 1.0

    def __post_init__(self) -> None:
        check_fields(self, length=POSITIVE, sd=POSITIVE)

    def __call__(self, a: Array, b: Array) -> Array:
        return self.sd**2 * radial_basis(a, b, self.length)


@checked(K="n n", count=POSITIVE_COUNT)
def gp_draws(K: Array, count: int, rng: np.random.Generator) -> Array:
    """`count` rows drawn from N(0, K). K may be singular, as it is for close inputs."""
    root = covariance_root("K", K, same_units=True)
    return rng.normal(size=(count, len(K))) @ root.T


@checked(x="n", y="n", var=NONNEGATIVE, x_new="m")
def gp_predict(kernel: Kernel, x: Array, y: Array, var: float, x_new: Array) -> tuple[Array, Array]:
    """The posterior mean k*ᵀB⁻¹y and variance k** - k*ᵀB⁻¹k* of f, where B = K + var·I.

    Add `var` to the variance for a new target.
    """
    K = _evaluate(kernel, x, x)
    if type(kernel) is not RadialKernel:  # adding var could hide a negative variance
        covariance_root("kernel", K, same_units=True)
    L, condition = _cholesky(K + var * np.eye(len(K)))
    V = scipy.linalg.solve_triangular(L, _evaluate(kernel, x, x_new), lower=True)
    u = scipy.linalg.solve_triangular(L, y, lower=True)
    # Only the diagonal is wanted, so work in blocks and never build an m × m matrix.
    blocks = np.split(x_new, range(100, len(x_new), 100))
    prior = np.concatenate([_evaluate(kernel, block, block).diagonal() for block in blocks])
    variance = prior - np.sum(V**2, axis=0)
    if (variance < -(ROUNDING + EPS * condition) * prior).any():
        raise ValueError("kernel is not positive semi-definite: it implies a negative variance")
    # The two terms nearly cancel where the data leave little doubt. Errors below 1e-10 are harmless.
    if var and (EPS * prior > np.maximum(1e-3 * (variance + var), 1e-10)).any():
        raise ValueError(
            "the kernel's variance is so far above var that rounding hides the posterior variance: "
            "standardize x and y, or raise var"
        )
    return V.T @ u, np.maximum(variance, 0)


def _evaluate(kernel: Kernel, a: Array, b: Array) -> Array:
    sizes = {"a": (len(a), "a"), "b": (len(b), "b")}
    return REAL["a b"].convert("kernel(a, b)", kernel(a, b), sizes)


def _cholesky(B: Array) -> tuple[Array, float]:
    """The lower triangular L with LLᵀ = B, and its condition number, if a solve can be trusted."""
    if factored := scaled_cholesky(B):
        factor, sd, condition = factored
        if condition < CONDITION_LIMIT:
            return (factor * sd).T, condition
    raise ValueError(
        "K + var·I is singular or nearly so, because the kernel can hardly tell some inputs "
        "apart: raise var, shorten the length scale, or merge repeated inputs"
    )
