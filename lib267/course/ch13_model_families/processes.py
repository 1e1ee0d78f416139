"""Chapter 13's exercises on Gaussian processes."""

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import (
    TOY_X,
    TOY_Y,
    balanced,
    far,
    negatives,
    not_uniform,
    numbers,
    positive,
)
from lib267.exercises import Cases, Rng, code
from lib267.gaussian_process import Kernel, RadialKernel


def impostor_cases(rng: Rng) -> Cases:
    yield (np.array([[1.0, 1.0, 0.0], [1.0, 1.0, 1.0], [0.0, 1.0, 1.0]]),)
    # One barely negative direction among large positive ones defeats a guess. In the last two,
    # the eigenvalue nearest to zero is positive, and more than one may be negative.
    for n, lowest in ((4, [-0.1]), (6, [-0.1]), (9, [-0.1]), (4, [-2, 0.5]), (5, [-3, -2, 0.5])):
        directions = np.linalg.qr(rng.normal(size=(n, n)))[0]
        K = directions * np.append(lowest, rng.uniform(5, 20, n - len(lowest))) @ directions.T
        yield (((K + K.T) / 2).round(2),)


def verify_witness(a: Array, K: Array) -> str | None:
    direction = a / (np.abs(a).max() or 1)  # so that the product neither overflows nor underflows
    if direction @ K @ direction < 0:
        return None
    variance = a @ K @ a
    values, vectors = np.linalg.eig(K)
    if np.allclose(np.sort(a), np.sort(values)):
        return "eigenvalues"
    if a.any() and np.allclose(K @ a, variance / (a @ a) * a):
        nearest = np.isclose(variance / (a @ a), np.abs(values).min())
        return "nearest_to_zero" if nearest else "wrong_eigenvector"
    rows = np.vstack([vectors, np.linalg.eigh(K).eigenvectors])
    if np.isclose(np.abs(a), np.abs(rows)).all(axis=1).any():
        return "row_for_column"
    return f"Your weights give aᵀKa = {variance:.3g}, which is not negative."


@code(cases=impostor_cases, topics="13.12", verify=verify_witness)
def negative_variance(K: Array) -> Array:
    """Any vector a for which a @ K @ a is negative.

    K: shape (n, n), symmetric but not positive semi-definite. Returns shape (n,).
    """
    # For an eigenvector of length one, a @ K @ a equals its eigenvalue. This matrix has a
    # negative eigenvalue, and they are sorted upwards, so the first column will do.
    return np.linalg.eigh(K).eigenvectors[:, 0]


def draw_cases(rng: Rng) -> Cases:
    yield np.array([[4.0, 1.8], [1.8, 1.0]]), 4000, rng
    x = np.arange(4) + numbers(rng, 4, sd=0.1)
    yield RadialKernel(1.5, 3)(x, x).round(2) + 0.5 * np.eye(4), 3000, rng


def verify_draws(draws: Array, K: Array, count: int, _: Rng) -> str | None:
    def has_covariance(C: Array) -> bool:
        spread = np.sqrt((np.outer(C.diagonal(), C.diagonal()) + C**2) / count)
        return not far(draws.T @ draws / count, C, spread)

    L = np.linalg.cholesky(K)
    if not np.ptp(draws, axis=0).any():
        return "Your rows are all the same. Each needs a fresh z."
    mean, standard_error = draws.mean(axis=0), draws.std(axis=0) / np.sqrt(count)
    if far(mean, 0, standard_error):
        if not far(mean, L.sum(axis=1) / 2, standard_error):
            return "uniform"
        return "Your draws do not have mean 0. Is z standard Gaussian?"
    if not has_covariance(K):
        suspects = {
            "independent_values": np.diag(K.diagonal()),
            "transposed_factor": L.T @ L,
            "multiplies_by_K": K @ K,
            "entrywise_root": np.sqrt(K) @ np.sqrt(K),
            "no_factor": np.eye(len(K)),
            "one_z_for_each_draw": np.outer(L.sum(axis=1), L.sum(axis=1)),
        }
        named = (name for name, C in suspects.items() if has_covariance(C))
        return next(named, "The covariance of your draws is not K.")
    if not_uniform(scipy.special.ndtr(np.linalg.solve(L, draws.T).ravel())):
        return "Your draws have the right mean and covariance, but they are not Gaussian."
    return None


@code(cases=draw_cases, topics="13.12", verify=verify_draws, forbid="multivariate_normal")
def gp_draws(K: Array, count: int, rng: np.random.Generator) -> Array:
    """Draws from the Gaussian with mean 0 and covariance K.

    K: shape (n, n), positive definite. count: a whole number. rng: a generator.
    Returns shape (count, n).
    """
    L = np.linalg.cholesky(K)
    return rng.normal(size=(count, len(K))) @ L.T


def _radial(length: float, sd: float) -> Kernel:
    def kernel(a: Array, b: Array) -> Array:
        return sd**2 * np.exp(-(np.subtract.outer(a, b) ** 2) / (2 * length**2))

    kernel.__doc__ = f"k(a, b) = {sd**2:g} exp(-(a - b)² / {2 * length**2:g})"
    return kernel


def _linear(a: Array, b: Array) -> Array:
    """k(a, b) = ab"""
    return np.multiply.outer(a, b)


def prediction_cases(rng: Rng) -> Cases:
    yield _linear, TOY_X, TOY_Y, 2.0, np.array([2.0, 4.0])
    for n, m, length, sd, var in [(4, 3, 1, 1, 0.25), (6, 6, 2, 3, 0.5), (9, 5, 0.5, 2, 0.1)]:
        yield _radial(length, sd), numbers(rng, n), numbers(rng, n, mean=1), var, numbers(rng, m)
    kernel = _radial(1.5, 2)
    yield kernel, balanced(rng, 7), balanced(rng, 7), 0.5, balanced(rng, 6)
    yield kernel, np.zeros(3), TOY_Y, 0.5, np.zeros(2)
    yield kernel, TOY_X, np.zeros(3), 0.5, numbers(rng, 2)
    yield _linear, TOY_X, negatives(rng, 3), 2.0, negatives(rng, 2)  # negative covariances
    yield kernel, np.array([1.0]), np.array([2.5]), 0.5, np.array([0.0, 1.5, 3.0])


@code(
    cases=prediction_cases,
    topics="13.13",
    forbid="inv pinv GaussianProcessRegressor",
    inapplicable=positive("var"),
)
def gp_predict(kernel: Kernel, x: Array, y: Array, var: float, x_new: Array) -> tuple[Array, Array]:
    """The posterior of f at x_new, for a prior with mean 0 and noise of variance var.

    kernel: a function. x, y: shape (n,). var: a positive number. x_new: shape (m,).
    Returns (means, variances), each of shape (m,).
    """
    L = np.linalg.cholesky(kernel(x, x) + var * np.eye(len(x)))
    u = scipy.linalg.solve_triangular(L, y, lower=True)
    V = scipy.linalg.solve_triangular(L, kernel(x, x_new), lower=True)
    return V.T @ u, np.diag(kernel(x_new, x_new)) - np.sum(V**2, axis=0)
