"""Gaussian processes of one input, with mean zero."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import scipy

from lib267.arguments import NONNEGATIVE, POSITIVE, POSITIVE_COUNT, REAL, Array, checked
from lib267.bases import radial_basis

#: kernel(a, b) is the matrix of k(a_i, b_j).
Kernel: TypeAlias = Callable[[Array, Array], Array]

# A solve can lose log10(condition number) of a float's 16 digits. This keeps four or more.
CONDITION_LIMIT = 1e12
# Relative to the largest covariance, anything smaller than this may be rounding error.
ROUNDING = 1e-8
NOT_A_COVARIANCE = "is not positive semi-definite: it implies a negative variance"


@dataclass(frozen=True)
class RadialKernel:
    """k(x, x') = sd² exp(-(x - x')² / (2 length²))."""

    length: float
    sd: float = 1.0

    def __post_init__(self) -> None:
        POSITIVE.convert("length", self.length, {})
        POSITIVE.convert("sd", self.sd, {})

    def __call__(self, a: Array, b: Array) -> Array:
        return self.sd**2 * radial_basis(a, b, self.length)


@checked(K="n n", count=POSITIVE_COUNT)
def gp_draws(K: Array, count: int, rng: np.random.Generator) -> Array:
    """`count` rows drawn from N(0, K). K may be singular, as it is for close inputs."""
    _check_symmetric("K", K)
    variances, directions = np.linalg.eigh(K)
    if variances[0] < -ROUNDING * variances[-1]:
        raise ValueError(f"K {NOT_A_COVARIANCE}")
    root = directions * np.sqrt(np.maximum(variances, 0)) @ directions.T
    return rng.normal(size=(count, len(K))) @ root


@checked(x="n", y="n", var=NONNEGATIVE, x_new="m")
def gp_predict(kernel: Kernel, x: Array, y: Array, var: float, x_new: Array) -> tuple[Array, Array]:
    """The posterior mean k*ᵀB⁻¹y and variance k** - k*ᵀB⁻¹k* of f, where B = K + var·I.

    Add `var` to the variance for a new target.
    """
    L = _cholesky(_evaluate(kernel, x, x), var)
    V = scipy.linalg.solve_triangular(L, _evaluate(kernel, x, x_new), lower=True)
    u = scipy.linalg.solve_triangular(L, y, lower=True)
    # Only the diagonal is wanted, so work in blocks and never build an m × m matrix.
    blocks = np.split(x_new, range(100, len(x_new), 100))
    prior = np.concatenate([_evaluate(kernel, block, block).diagonal() for block in blocks])
    variance = prior - np.sum(V**2, axis=0)
    if (variance < -np.finfo(float).eps * CONDITION_LIMIT * prior).any():
        raise ValueError(f"kernel {NOT_A_COVARIANCE}")
    return V.T @ u, np.maximum(variance, 0)


def _evaluate(kernel: Kernel, a: Array, b: Array) -> Array:
    sizes = {"a": (len(a), "a"), "b": (len(b), "b")}
    return REAL["a b"].convert("kernel(a, b)", kernel(a, b), sizes)


def _check_symmetric(name: str, K: Array) -> None:
    if np.abs(K - K.T).max() > ROUNDING * np.abs(K).max():
        raise ValueError(f"{name} must be symmetric")


def _cholesky(K: Array, var: float) -> Array:
    """The lower triangular L with LLᵀ = K + var·I, if solving with it can be trusted."""
    _check_symmetric("kernel", K)
    B = K + var * np.eye(len(K))
    L, failed = scipy.linalg.lapack.dpotrf(B, lower=True)
    norm = np.abs(B).sum(axis=0).max()
    if not failed and scipy.linalg.lapack.dpocon(L, norm, uplo="L")[0] * CONDITION_LIMIT > 1:
        return L
    if np.linalg.eigvalsh(K)[0] < -ROUNDING * norm:
        raise ValueError(f"kernel {NOT_A_COVARIANCE}")
    raise ValueError(
        "K + var·I is singular or nearly so, because the kernel can hardly tell some inputs "
        "apart: raise var, shorten the length scale, or merge repeated inputs"
    )
