"""Arithmetic that keeps its digits where the plain formula would lose them."""

import decimal
from contextlib import AbstractContextManager
from decimal import Decimal
from functools import partial
from typing import Any

import numpy as np
import scipy

from lib267.arguments import Array

EPS = float(np.finfo(float).eps)
DIGITS = 160
#: `exact_gram` ignores what lies this many bits below the largest entry of a column.
BITS = 140


def offsets(A: Array) -> Array:
    """For each column, a common offset that can be subtracted with no rounding at all, or else 0.

    Floats within a factor of 2 of each other subtract exactly.
    """
    return np.where((np.abs(A / 2 - A[0] / 2) <= np.abs(A[0]) / 4).all(axis=0), A[0], 0)


def deviations(A: Array) -> Array:
    """Each column minus its mean. A large offset goes first, so it costs the mean no digits."""
    shifted = A - A[0]
    shifted -= np.ones(len(A)) @ shifted / len(A)
    return shifted


def column_lengths(A: Array) -> Array:
    """√Σa² for each column, even where the squares would overflow or underflow."""
    exponents = np.frexp(np.abs(A).max(axis=0))[1]
    return np.ldexp(np.linalg.norm(np.ldexp(A, -exponents), axis=0), exponents)


def moments(values: Array, p: Array) -> tuple[Any, Any]:
    """The mean and variance of `values` under each row of p, whose total may be a little off 1."""
    p = p / p.sum(axis=-1, keepdims=True)
    likeliest = values[p.argmax(axis=-1)]
    shifted = values - likeliest[..., np.newaxis]
    gaps = shifted - np.sum(p * shifted, axis=-1, keepdims=True)
    return p @ values, np.sum(p * gaps**2, axis=-1)


def log_gamma_density(u: Array | float, shape: Array | float) -> Array:
    """ln(u^(shape - 1) e^(-u) / Γ(shape))."""
    special, k = scipy.special, np.subtract(shape, 1.0)
    plain = special.xlogy(k, u) - u - special.gammaln(shape)
    if not (large := k > 1e4).any():
        return plain
    # Those three terms are huge and nearly cancel. With Stirling's series they cancel on paper.
    k = np.where(large, k, 1)
    excess = u - k
    stirling = special.xlog1py(k, excess / k) - excess - np.log(2 * np.pi * k) / 2 - 1 / (12 * k)
    return np.where(large, stirling, plain)


def log_beta_density(x: Array | float, a: Array | float, b: Array | float) -> Array:
    """ln(x^(a - 1) (1 - x)^(b - 1) / B(a, b)), through the Gammas whose share a Beta is."""
    scale = np.maximum(a + b, 1)
    parts = log_gamma_density(scale * x, a) + log_gamma_density(scale * (1 - x), b)
    return np.log(scale) + parts - log_gamma_density(scale, a + b)


def inverse_beta_cdf(q: Array | float, a: float, b: float) -> Array:
    """scipy's inverse, which is far out for some large a and b, mended by bisection if need be."""
    cdf = partial(scipy.special.betainc, a, b)
    x = scipy.special.betaincinv(a, b, q)
    margin = 1e-9 * np.minimum(x, 1 - x) + 4 * np.spacing(x)
    right = (cdf(np.maximum(x - margin, 0)) <= q) & (q <= cdf(np.minimum(x + margin, 1)))
    if right.all():
        return x
    # The bits of positive floats, read as whole numbers, are in the same order as the floats.
    low, high = (np.full(np.shape(q), end).view(np.int64) for end in (0.0, 1.0))
    while (high - low > 1).any():
        middle = (low + high) // 2
        short = cdf(middle.view(float)) < q
        low, high = np.where(short, middle, low), np.where(short, high, middle)
    return np.where(right, x, high.view(float))[()]


def two_sided_t(df: float, delta: float) -> Any:
    """The t that leaves δ/2 in each tail. It comes from the lower, as 1 - δ/2 could round δ away."""
    t = -scipy.special.stdtrit(df, delta / 2)
    if not abs(2 * scipy.special.stdtr(df, -t) / delta - 1) < 1e-5:
        raise ValueError("delta is too small for so few degrees of freedom: t is out of reach")
    return t


def many_digits() -> AbstractContextManager[decimal.Context]:
    """The context for all work on arrays of decimals, whatever the caller's own settings are."""
    traps = [decimal.DivisionByZero, decimal.InvalidOperation]
    return decimal.localcontext(decimal.Context(DIGITS, decimal.ROUND_HALF_EVEN, traps=traps))


def decimals(A: Array) -> Array:
    return np.frompyfunc(Decimal, 1, 1)(A)


def exact_gram(A: Array) -> Array:
    """AᵀA as decimals, with no rounding in its sums.

    A is cut into slices of whole numbers, so short that floats multiply and add them exactly.
    """
    bits = (53 - len(A).bit_length()) // 2
    count, d = -(-BITS // bits), A.shape[1]
    exponents = np.frexp(np.abs(A).max(axis=0))[1]
    levels = np.zeros((2 * count - 1, d, d), np.int64)
    for start in range(0, len(A), 2048):
        rest = np.ldexp(A[start : start + 2048], -exponents)
        slices: list[Array] = []
        while len(slices) < count and rest.any():
            rest *= 2.0**bits
            slices.append(np.rint(rest))
            rest -= slices[-1]
        for i, left in enumerate(slices):
            for j, right in enumerate(slices[: i + 1]):
                product = (left.T @ right).astype(np.int64)
                levels[i + j] += product if i == j else product + product.T
    total = np.zeros((d, d), object)
    for level in levels:
        total = (total << bits) + level.astype(object)
    units = np.array([Decimal(2) ** (int(exponent) - count * bits) for exponent in exponents])
    return total * units * units[:, np.newaxis]


def exact_weighted_gram(A: Array, weights: Array) -> Array:
    """Aᵀ diag(weights) A, with the weights rounded to seven digits and no rounding after that."""
    roots, high = _first_half(np.sqrt(weights))[:, np.newaxis], _first_half(A)
    halves = exact_gram(np.hstack([high * roots, (A - high) * roots]))
    return halves.reshape(2, A.shape[1], 2, -1).sum(axis=(0, 2))


def _first_half(A: Array) -> Array:
    """The leading 26 of a float's 53 bits. Such halves multiply exactly."""
    fractions, exponents = np.frexp(A)
    return np.ldexp(np.rint(fractions * 2**26), exponents - 26)


def eliminate(system: Array) -> Array | None:
    """Solve Aw = b in decimals, from the rows [A b]. None unless A is positive definite."""
    rows, d = system.copy(), len(system)
    for j in range(d):
        # A is symmetric, so only the part from the diagonal rightwards is needed.
        rows[j, j:] -= rows[:j, j] / rows.diagonal()[:j] @ rows[:j, j:]
        if rows[j, j] <= system[j, j].scaleb(30 - DIGITS):
            return None
    w = rows[:, d]
    for j in reversed(range(d)):
        w[j] = (w[j] - rows[j, j + 1 : d] @ w[j + 1 :]) / rows[j, j]
    return w.astype(float)
