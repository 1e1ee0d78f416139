"""Chapter 13's exercises on Gaussian processes."""

from functools import partial

import numpy as np
import scipy

from lib267 import gaussian_process
from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, balanced, far, not_uniform, numbers, positive
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.gaussian_process import Kernel, RadialKernel


def impostor_cases(rng: Rng) -> Cases:
    yield (np.array([[1.0, 1.0, 0.0], [1.0, 1.0, 1.0], [0.0, 1.0, 1.0]]),)
    # One barely negative direction among large positive ones defeats a guess. In the last two,
    # the eigenvalue nearest to zero is positive, and more than one may be negative.
    for n, lowest in ((4, [-0.1]), (6, [-0.1]), (9, [-0.1]), (4, [-2, 0.5]), (5, [-3, -2, 0.5])):
        directions = np.linalg.qr(rng.normal(size=(n, n)))[0]
        K = directions * np.append(lowest, rng.uniform(5, 20, n - len(lowest))) @ directions.T
        yield (((K + K.T) / 2).round(2),)


def negative_variance(K: Array) -> Array:
    return np.linalg.eigh(K).eigenvectors[:, 0]


def _nearest_to_zero(K: Array) -> Array:
    values, vectors = np.linalg.eigh(K)
    return vectors[:, np.abs(values).argmin()]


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


def _mixed(factor: Array, count: int, rng: Rng) -> Array:
    return rng.normal(size=(count, len(factor))) @ factor.T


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


def _faulty_prediction(
    kernel: Kernel, x: Array, y: Array, var: float, x_new: Array, fault: str
) -> tuple[Array, Array]:
    K, cross, prior = kernel(x, x), kernel(x, x_new), kernel(x_new, x_new)
    diagonal = {"squared": var**2, "root": np.sqrt(var), "none": 0}.get(fault, var)
    B = K + (var if fault == "everywhere" else diagonal * np.eye(len(x)))
    explained = cross.T @ np.linalg.solve(B, cross)
    variance = (prior - explained).diagonal()
    variances = {
        "target": variance + var,
        "unit prior": 1 - explained.diagonal(),
        "matrix": prior - explained,
        "prior matrix": prior - explained.diagonal(),
        "sd": np.sqrt(np.abs(variance)),
        "adds": (prior + explained).diagonal(),
        "explained": explained.diagonal(),
        "no axis": prior.diagonal() - explained.trace(),
    }
    return cross.T @ np.linalg.solve(B, y), variances.get(fault, variance)


def _faulty_solves(
    kernel: Kernel, x: Array, y: Array, var: float, x_new: Array, fault: str
) -> tuple[Array, Array]:
    B, cross = kernel(x, x) + var * np.eye(len(x)), kernel(x, x_new)
    L = np.linalg.cholesky(B)
    factor = {"diagonal": np.diag(L.diagonal()), "upper": L.T, "B": B}.get(fault, L)
    u, V = np.linalg.solve(factor, y), np.linalg.solve(factor, cross)
    if fault == "products":
        u, V = L @ y, L @ cross
    mean = (cross if fault == "half mean" else V).T @ (y if fault == "raw targets" else u)
    explained = {"unsquared": V.sum(axis=0), "square of sum": V.sum(axis=0) ** 2}.get(
        fault, np.sum(V**2, axis=int(fault == "axis"))
    )
    return mean, kernel(x_new, x_new).diagonal() - explained


EXERCISES = [
    Code(
        "negative_variance",
        negative_variance,
        impostor_cases,
        verify=verify_witness,
        topics="13.12",
        hints=[
            "If Ka = ea for a number e, what is aᵀKa?",
            "`values, vectors = np.linalg.eigh(K)` sorts the eigenvalues upwards, and column j of "
            "`vectors` goes with `values[j]`.",
        ],
        mistakes=[
            Mistake(
                "row_for_column",
                lambda K: np.linalg.eigh(K).eigenvectors[0],
                "You took a row of numpy's matrix of eigenvectors. The eigenvectors are its columns.",
            ),
            Mistake(
                "wrong_eigenvector",
                lambda K: np.linalg.eigh(K).eigenvectors[:, -1],
                "That is an eigenvector, but its eigenvalue is positive. `eigh` sorts them upwards, "
                "and `eig` does not sort them at all.",
            ),
            Mistake(
                "nearest_to_zero",
                _nearest_to_zero,
                "That eigenvector has the eigenvalue nearest to zero, which here is positive. Keep "
                "the signs when you compare them: you need one below zero.",
            ),
            Mistake(
                "eigenvalues",
                np.linalg.eigvalsh,
                "Those are the eigenvalues. They show that such weights exist, but are not the weights.",
            ),
            Mistake(
                "all_eigenvectors",
                lambda K: np.linalg.eigh(K).eigenvectors,
                "Those are all the eigenvectors. Return one column, whose eigenvalue is negative.",
            ),
            Mistake(
                "least_eigenvalue",
                lambda K: np.linalg.eigvalsh(K)[0],
                "That is the negative variance itself. Return the weights that give it, its "
                "eigenvector.",
            ),
        ],
    ),
    Code(
        "gp_draws",
        gaussian_process.gp_draws,
        draw_cases,
        verify=verify_draws,
        topics="13.12",
        forbid="multivariate_normal",
        hints=[
            "One draw is `L @ z`, where z holds n independent standard Gaussians.",
            "If the rows of `Z` are the z's, the rows of `Z @ L.T` are the draws.",
        ],
        mistakes=[
            Mistake(
                "independent_values",
                lambda K, count, rng: _mixed(np.diag(np.sqrt(K.diagonal())), count, rng),
                "Each value has the right variance, but the values are independent. It is the rest "
                "of K that ties them into a curve.",
                "M13.7",
            ),
            Mistake(
                "transposed_factor",
                lambda K, count, rng: _mixed(np.linalg.cholesky(K).T, count, rng),
                "Your covariance is LᵀL, not LLᵀ. A column Lz becomes the row zᵀLᵀ. (And scipy's "
                "`cholesky`, unlike numpy's, returns Lᵀ by default.)",
            ),
            Mistake(
                "multiplies_by_K",
                _mixed,
                "You multiply by K itself, which gives covariance K². That is like scaling noise by "
                "its variance in place of its standard deviation.",
            ),
            Mistake(
                "entrywise_root",
                lambda K, count, rng: _mixed(np.sqrt(K), count, rng),
                "`np.sqrt` works entry by entry. We need a root under matrix multiplication.",
            ),
            Mistake(
                "uniform",
                lambda K, count, rng: rng.random((count, len(K))) @ np.linalg.cholesky(K).T,
                "Your z is uniform between 0 and 1, as from `rng.random`. It should be standard "
                "Gaussian.",
            ),
            Mistake(
                "no_factor",
                lambda K, count, rng: rng.normal(size=(count, len(K))),
                "Those are the independent z's themselves. Multiplying by L gives them covariance "
                "K.",
            ),
            Mistake(
                "one_z_for_each_draw",
                lambda K, count, rng: (
                    rng.normal(size=(count, 1)) * np.linalg.cholesky(K).sum(axis=1)
                ),
                "Within each draw, all the entries of your z are the same number. It needs n "
                "independent ones.",
            ),
        ],
    ),
    Code(
        "gp_predict",
        gaussian_process.gp_predict,
        prediction_cases,
        topics="13.13",
        forbid="inv pinv GaussianProcessRegressor",
        inapplicable=positive("var"),
        hints=[
            "You need the kernel three times: for (x, x), (x, x_new) and (x_new, x_new).",
            "Factor `kernel(x, x) + var * np.eye(len(x))`, then solve Lu = y and LV = K*.",
            "The means are `V.T @ u`. The variances are the diagonal of `kernel(x_new, x_new)` "
            "minus `np.sum(V**2, axis=0)`.",
        ],
        mistakes=[
            Mistake(
                "adds_noise_to_variance",
                partial(_faulty_prediction, fault="target"),
                "That is the variance of a new target, noise included. We want that of f.",
            ),
            Mistake(
                "noise_everywhere",
                partial(_faulty_prediction, fault="everywhere"),
                "`K + var` adds to every entry, as if all points shared one noise. Independent noise "
                "adds to the diagonal only.",
            ),
            Mistake(
                "squares_var",
                partial(_faulty_prediction, fault="squared"),
                "You square `var`, which is σ² already.",
            ),
            Mistake(
                "prior_variance_one",
                partial(_faulty_prediction, fault="unit prior"),
                "You take the prior variance k(x, x) to be 1. That holds for some kernels only.",
            ),
            Mistake(
                "whole_covariance",
                partial(_faulty_prediction, fault="matrix"),
                "You return the whole covariance matrix. The variances are its diagonal.",
            ),
            Mistake(
                "returns_sd",
                partial(_faulty_prediction, fault="sd"),
                "Those are standard deviations, not variances.",
            ),
            Mistake(
                "no_noise",
                partial(_faulty_prediction, fault="none"),
                "You solve with K alone, as if the targets had no noise. B adds σ² to its "
                "diagonal.",
            ),
            Mistake(
                "adds_sd",
                partial(_faulty_prediction, fault="root"),
                "You add σ to the diagonal. B adds the variance σ², which is `var` as it stands.",
            ),
            Mistake(
                "adds_explained",
                partial(_faulty_prediction, fault="adds"),
                "You add what the data explain to the prior variance. Data can only lower it.",
            ),
            Mistake(
                "no_prior_variance",
                partial(_faulty_prediction, fault="explained"),
                "Your variances are the part that the data explain. Subtract that from the prior "
                "variance.",
            ),
            Mistake(
                "whole_prior",
                partial(_faulty_prediction, fault="prior matrix"),
                "`kernel(x_new, x_new)` is a matrix. The prior variances are its diagonal.",
            ),
            Mistake(
                "sums_over_all",
                partial(_faulty_prediction, fault="no axis"),
                "You subtract one total from every variance. Each new input has its own column v, "
                "so sum with `axis=0`.",
            ),
            Mistake(
                "sums_over_new_inputs",
                partial(_faulty_solves, fault="axis"),
                "You sum the squares over the new inputs. Each v is a column, so sum down the "
                "columns.",
            ),
            Mistake(
                "unsquared",
                partial(_faulty_solves, fault="unsquared"),
                "You subtract the sum of the entries of v, but vᵀv is the sum of their squares.",
            ),
            Mistake(
                "square_of_sum",
                partial(_faulty_solves, fault="square of sum"),
                "You square the sum of the entries of v, but vᵀv is the sum of their squares.",
            ),
            Mistake(
                "wrong_triangle",
                partial(_faulty_solves, fault="diagonal"),
                "`solve_triangular` is reading the empty triangle of your factor. Numpy's "
                "`cholesky` is lower triangular, and needs `lower=True`. Scipy's is upper unless "
                "you ask.",
            ),
            Mistake(
                "upper_factor",
                partial(_faulty_solves, fault="upper"),
                "You solve with Lᵀ in place of L. (Scipy's `cholesky`, unlike numpy's, returns Lᵀ "
                "by default.)",
            ),
            Mistake(
                "solves_with_B",
                partial(_faulty_solves, fault="B"),
                "You solve for both u and v with B, which applies B⁻¹ twice. Use its Cholesky "
                "factor L.",
            ),
            Mistake(
                "multiplies_by_L",
                partial(_faulty_solves, fault="products"),
                "You multiply by L. To get u from Lu = y, solve with it.",
            ),
            Mistake(
                "mean_from_k",
                partial(_faulty_solves, fault="half mean"),
                "Your mean is k*ᵀu, which applies only half of B⁻¹. It should be vᵀu.",
            ),
            Mistake(
                "mean_from_y",
                partial(_faulty_solves, fault="raw targets"),
                "Your mean is vᵀy, which applies only half of B⁻¹. It should be vᵀu.",
            ),
        ],
    ),
]
