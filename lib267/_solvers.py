"""The linear algebra behind the fits and the draws. No tolerance here depends on a column's units.

A fit works in floats and estimates the error in each weight. If that is too large, it starts again
in decimals with many digits.
"""

import numpy as np
import scipy

from lib267._precise import (
    EPS,
    column_lengths,
    decimals,
    eliminate,
    exact_gram,
    many_digits,
    offsets,
)
from lib267.arguments import Array

#: The largest estimated error that a weight may have, as a share of its size.
ACCURACY = 1e-7
#: The same, as a share of y's spread, for a problem that is too large for decimals.
ROUGH_ACCURACY = 1e-4
#: In an X with this many entries, an error of this share of y's spread is let stand.
LARGE, NEGLIGIBLE = 20_000, 1e-11
#: The normal equations lose twice the digits that QR does, so they serve only below this.
GRAM_CONDITION_LIMIT = 1e5
#: A solve can lose log10(condition number) of a float's 16 digits. This keeps four or more.
CONDITION_LIMIT = 1e12
#: Work in decimals grows with the cube of the columns, and takes a few seconds at this many.
DECIMAL_COLUMNS = 400
#: Smaller sums of squares may have lost digits to underflow.
SMALLEST_SQUARE = 1e-280
#: How far rounding may take a correlation from a valid one.
ROUNDING = 1e-8
REMEDY = "standardize the columns, drop nearly redundant ones, or raise lam"


def penalised_least_squares(X: Array, y: Array, penalties: Array) -> Array:
    """Minimise ‖Xw - y‖² + Σ penalties_j w_j²."""
    with np.errstate(over="ignore", invalid="ignore"):
        gram, y_squared = X.T @ X + np.diag(penalties), y @ y
    if not (np.isfinite(gram).all() and np.isfinite(y_squared)):
        raise ValueError("X or y is too large to square: scale it down")
    if y_squared > SMALLEST_SQUARE and (factored := scaled_cholesky(gram)):
        factor, lengths, condition = factored
        w = scipy.linalg.lapack.dpotrs(factor, y @ X / lengths)[0]
        error = EPS * condition * np.sqrt(y_squared + w @ w)
        if condition < GRAM_CONDITION_LIMIT and (
            error < ACCURACY * np.abs(w).min()
            # A weight of zero has no digits to get right, and a large X takes long to refit.
            or (X.size > LARGE and error < NEGLIGIBLE * np.std(y) * np.sqrt(len(y)))
        ):
            return w / lengths
    return _by_qr(X, y, penalties)


def scaled_cholesky(gram: Array) -> tuple[Array, Array, float] | None:
    """(upper factor, lengths, condition number) for columns scaled to length 1, if there is one."""
    lapack = scipy.linalg.lapack
    if not gram.diagonal().min() > SMALLEST_SQUARE:
        return None
    lengths = np.sqrt(gram.diagonal())
    scaled = gram / (lengths * lengths[:, np.newaxis])
    factor, failed = lapack.dpotrf(scaled)
    if failed or not (reciprocal := lapack.dpocon(factor, lapack.dlange("1", scaled))[0]):
        return None
    return factor, lengths, 1 / reciprocal


def _by_qr(X: Array, y: Array, penalties: Array) -> Array:
    lapack, d = scipy.linalg.lapack, X.shape[1]
    # The penalty is one extra point per weight, with target 0. Powers of 2 scale without rounding.
    table = np.block([[X, y[:, np.newaxis]], [np.diag(np.sqrt(penalties)), np.zeros((d, 1))]])
    exponents = np.frexp(column_lengths(table) * np.sqrt(0.5))[1]
    rows, targets = np.hsplit(np.ldexp(table, -exponents), [d])
    cutoff = EPS * d * np.sqrt(len(rows))
    space = int(lapack.dgelsy_lwork(len(rows), d, 1, cutoff)[0])
    R, w, order, rank, _ = lapack.dgelsy(rows, targets, np.zeros(d, np.int32), cutoff, space)
    if rank < d and not penalties.any():
        raise ValueError(too_low_a_rank("X", rank, d) + ", or use ridge with lam > 0")
    if rank == d:
        w, inverse = w[:d, 0], lapack.dtrtri(np.triu(R[:d]))[0][np.argsort(order)]
        misfit = np.linalg.norm(rows @ w - targets[:, 0])
        error = EPS * np.linalg.norm(inverse, axis=1) * (1 + np.linalg.norm(w))
        error += EPS * np.linalg.norm(inverse @ inverse.T, axis=1) * misfit
        # With too many columns for decimals, a weight that is small beside y's spread may be rough.
        allowance = np.std(targets[: len(y)]) * np.sqrt(len(y)) if d > DECIMAL_COLUMNS else 0
        if (error <= ACCURACY * np.abs(w) + ROUGH_ACCURACY * allowance).all():
            return _representable(np.ldexp(w, exponents[d] - exponents[:d]))
    if (w := _in_decimals(X, y, penalties)) is None:
        raise ValueError(f"X is too nearly redundant to settle the weights: {REMEDY}")
    if rank < d:
        require_no_cancelling(X, y, _representable(w), penalties * w @ w)
    return _representable(w)


def _in_decimals(X: Array, y: Array, penalties: Array) -> Array | None:
    """The solution of the normal equations, correctly rounded. None if that is out of reach."""
    if (d := X.shape[1]) > DECIMAL_COLUMNS:
        return None
    with many_digits():
        system = exact_gram(np.column_stack([X, y]))[:d]
        system[range(d), range(d)] += decimals(penalties)
        return eliminate(system)


def _representable(w: Array) -> Array:
    if not np.isfinite(w).all():
        raise ValueError("the weights are too large for a float: scale X up, or y down")
    return w


def require_no_cancelling(X: Array, y: Array, w: Array, penalty: float) -> None:
    """Refuse weights so finely balanced that rounding them to floats spoils the fit."""
    drift = EPS * column_lengths(X) @ np.abs(w)
    misfit = np.hypot(column_lengths(X @ w - y), np.sqrt(penalty))
    if drift > 1e-2 * misfit + 1e-8 * column_lengths(y):
        raise ValueError(f"the best weights cancel too finely for a float to hold them: {REMEDY}")


def too_low_a_rank(name: str, rank: int, columns: int) -> str:
    return (
        f"{name} has rank {rank} but {columns} columns, to within rounding, so many weights fit "
        "equally well: drop redundant features, subtract any large offset, add points"
    )


def triangular_factor(A: Array) -> Array | None:
    """The upper triangular R with RᵀR = AᵀA, if solving with it can be trusted."""
    # Not scipy's QR: its threads would fight those that numpy has just used on A.
    R = np.asarray(np.linalg.qr(A, "r"))
    inverse, singular = scipy.linalg.lapack.dtrtri(R / np.abs(R).max(axis=0))
    return R if not singular and np.abs(inverse).max() < CONDITION_LIMIT else None


def without_offsets(X: Array) -> tuple[Array, Array]:
    """(XT, T), where T lets a constant column, if X has one, take over the others' offsets."""
    T = np.eye(X.shape[1])
    if (j := constant_column(X)) is None:
        return X, T
    shifts = offsets(X) * (1 - T[j])
    T[j] -= shifts / X[0, j]
    return X - shifts, T


def constant_column(X: Array) -> int | None:
    found = np.flatnonzero((X[0] == X).all(axis=0) & (X[0] != 0))
    return int(found[0]) if len(found) else None


def orthonormal(name: str, X: Array, remedy: str = "") -> tuple[Array, Array]:
    """(Q, T), where Q = XT has orthonormal columns. X must have full column rank."""
    shifted, T = without_offsets(X)
    Q, R = scipy.linalg.qr(shifted, mode="economic")
    lengths, whole = (np.where(size, size, 1) for size in map(column_lengths, (R, X)))
    # A column is redundant if QR cannot tell it apart, or if only the rounding of its entries can.
    rank = min(
        np.linalg.matrix_rank(R / lengths, rtol=1 / CONDITION_LIMIT),
        np.linalg.matrix_rank(R / whole, tol=10 * EPS),
    )
    if rank < len(T):
        raise ValueError(too_low_a_rank(name, rank, len(T)) + remedy)
    return Q, scipy.linalg.solve_triangular(R, T.T, trans="T").T


def covariance_root(name: str, cov: Array, same_units: bool = False) -> Array:
    """An L with LLᵀ = cov, each entry judged against the two variances that it joins.

    With `same_units`, L is the symmetric root if that is accurate, since it changes smoothly with
    cov. Then, too, an entry may be rounding error left over from the largest variance linked to it.
    """
    sd = np.sqrt(np.maximum(cov.diagonal(), 0))
    slack = ROUNDING * np.outer(sd, sd)
    largest = (((cov != 0) | (cov.T != 0)) * sd).max(axis=1)
    allowed = slack + same_units * np.outer(largest, largest) / CONDITION_LIMIT
    if (np.abs(cov - cov.T) > allowed).any():
        raise ValueError(f"{name} must be symmetric")
    if not same_units:
        factor, failed = scipy.linalg.lapack.dpotrf(cov, lower=True)
        if not failed:
            return factor
    # Cholesky needs some variance in every direction. The symmetric square root does not.
    plain = _symmetric_root(cov) * (largest > 0)[:, np.newaxis]
    if (np.abs(plain @ plain.T - cov) <= slack).all():
        return plain
    units = np.where(sd, sd, 1)
    scaled = sd[:, np.newaxis] * _symmetric_root(cov / units / units[:, np.newaxis])
    for root in (scaled, plain):
        if (np.abs(root @ root.T - cov) <= allowed).all():
            return root
    raise ValueError(
        f"{name} is not positive semi-definite: it implies a negative variance. "
        "If that is only rounding error, add a little to the diagonal"
    )


def _symmetric_root(cov: Array) -> Array:
    variances, directions = np.linalg.eigh(cov)
    return directions * np.sqrt(np.maximum(variances, 0)) @ directions.T
