"""Linear regression. X has one row per point, and its own column of ones first if it needs one."""

import numpy as np
import scipy

from lib267.arguments import NONNEGATIVE, POSITIVE, Array, checked

# The normal equations lose twice the digits that QR does, so they serve only below this.
GRAM_CONDITION_LIMIT = 1e5


@checked(w="d", X="n d")
def predict(w: Array, X: Array) -> Array:
    """f(x) = xᵀw for each row x of X."""
    return X @ w


@checked(y_hat="n", y="n")
def mean_squared_error(y_hat: Array, y: Array) -> float:
    """The mean of (ŷ - y)²."""
    return np.mean((y_hat - y) ** 2)


@checked(w="d", X="n d", y="n", var=POSITIVE)
def regression_nll(w: Array, X: Array, y: Array, var: float) -> float:
    """-Σ ln N(y_i; x_iᵀw, var)."""
    residuals = X @ w - y
    return residuals @ residuals / (2 * var) + len(y) / 2 * np.log(2 * np.pi * var)


@checked(w="d", X="n d", y="n")
def squared_loss(w: Array, X: Array, y: Array) -> float:
    """c(w) = ‖Xw - y‖² / (2n)."""
    residuals = X @ w - y
    return residuals @ residuals / (2 * len(y))


@checked(w="d", X="n d", y="n")
def mse_gradient(w: Array, X: Array, y: Array) -> Array:
    """∇c(w) = Xᵀ(Xw - y) / n."""
    residuals = X @ w - y
    return X.T @ residuals / len(y)


@checked(X="n d", y="n")
def least_squares(X: Array, y: Array) -> Array:
    """The w that solves XᵀXw = Xᵀy. X must have full column rank."""
    return _solve(X, y, np.zeros(X.shape[1]))


@checked(X="n d", y="n", lam=NONNEGATIVE)
def ridge(X: Array, y: Array, lam: float, intercept: bool = True) -> Array:
    """The w that solves (XᵀX + λD)w = Xᵀy. With an intercept, D leaves w[0] unpenalised."""
    penalties = np.full(X.shape[1], lam)
    if intercept:
        if X[0, 0] != 1 or np.ptp(X[:, 0]):
            raise ValueError("X must start with a column of ones, or pass intercept=False")
        penalties[0] = 0
    return _solve(X, y, penalties)


def _solve(X: Array, y: Array, penalties: Array) -> Array:
    """Minimise ‖Xw - y‖² + Σ penalties_j w_j², on columns scaled to length 1."""
    lapack = scipy.linalg.lapack
    gram = X.T @ X + np.diag(penalties)
    lengths = np.sqrt(gram.diagonal())
    if not np.isfinite(lengths).all() or not np.isfinite(y @ y):
        raise ValueError("X or y is too large to square: scale it down")
    lengths[lengths == 0] = 1
    gram /= lengths * lengths[:, np.newaxis]
    factor, failed = lapack.dpotrf(gram)
    norm = np.abs(gram).sum(axis=0).max()
    if not failed and lapack.dpocon(factor, norm)[0] * GRAM_CONDITION_LIMIT > 1:
        return lapack.dpotrs(factor, y @ X / lengths)[0] / lengths

    # The penalty is one extra point per weight, with target 0. Powers of 2 scale without rounding.
    scales = np.exp2(np.round(np.log2(lengths)))
    rows = np.vstack([X, np.diag(np.sqrt(penalties))]) / scales
    targets = np.concatenate([y, np.zeros(len(scales))])
    cutoff = np.finfo(float).eps * len(scales) * np.sqrt(len(rows))
    w, _, rank, _ = scipy.linalg.lstsq(rows, targets, cutoff, lapack_driver="gelsy")
    if rank < len(w):
        raise ValueError(
            f"X has rank {rank} but {len(w)} columns, so many weights fit equally well: "
            "drop redundant features, add points, or use ridge with a larger lam"
        )
    return w / scales
