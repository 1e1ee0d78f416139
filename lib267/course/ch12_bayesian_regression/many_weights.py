"""Chapter 12's exercises on many weights."""

from functools import partial

import numpy as np

from lib267 import bayes
from lib267.arguments import Array
from lib267.course import cases
from lib267.course.cases import TOY_DESIGN, TOY_Y, balanced_design, design, numbers
from lib267.course.ch12_bayesian_regression.known_noise import positive
from lib267.course.structured import structured_data
from lib267.exercises import Cases, Code, Mistake, Rng


def weights_mean_and_cov(X: Array, y: Array, var: float, lam: float) -> tuple[Array, Array]:
    posterior = bayes.weights_posterior(X, y, var, lam)
    return posterior.mean, posterior.covariance


def posterior_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y, 4.0, 2.0
    for n, d in [(6, 2), (2, 3), (15, 4)]:
        yield design(rng, n, d), numbers(rng, n, mean=3), positive(rng), positive(rng, 0.2, 0.8)
    for X, y in structured_data(rng):
        yield X, y, 2.5, 3.0


def _prior_on_intercept(X: Array, y: Array, var: float, lam: float) -> tuple[Array, Array]:
    posterior = bayes.weights_posterior(X, y, var, lam, intercept=False)
    return posterior.mean, posterior.covariance


def _with_covariance(X: Array, y: Array, var: float, lam: float, fault: str) -> tuple[Array, Array]:
    mean, cov = weights_mean_and_cov(X, y, var, lam)
    A = X.T @ X + np.diag(lam * (np.arange(len(mean)) > 0))
    return mean, {"diagonal": cov.diagonal(), "entrywise": var / A, "not inverted": var * A}[fault]


def _faulty_system(X: Array, y: Array, var: float, lam: float, fault: str) -> tuple[Array, Array]:
    identity = np.eye(X.shape[1])
    D = identity * (np.arange(len(identity)) > 0)
    penalty = {
        "vector": lam * D.diagonal(),
        "number": lam,
        "ones": lam * (1 - identity + D),
        "over var": lam / var * D,
        "times var": lam * var * D,
        "over n": lam / len(y) * D,
    }.get(fault, lam * D)
    A = X.T @ X + penalty
    mean, cov = np.linalg.solve(A, X.T @ y), var * np.linalg.solve(A, identity)
    return mean * (var if fault == "mean" else 1), cov / (var**2 if fault == "inside" else 1)


def new_target_variances(X_new: Array, cov: Array, var: float) -> Array:
    return np.array([x @ cov @ x + var for x in X_new])


def variance_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, np.array([[2.0, -1.0], [-1.0, 1.0]]), 4.0
    for m, d in [(1, 2), (5, 2), (3, 4)]:
        root = rng.integers(-3, 4, (d + 1, d + 1))
        yield design(rng, m, d), root @ root.T / 10 + np.eye(d + 1), positive(rng)
    yield balanced_design(rng, 6, 1), np.array([[0.5, -0.25], [-0.25, 3.0]]), 2.5


EXERCISES = [
    Code(
        "weights_mean_and_cov",
        weights_mean_and_cov,
        posterior_cases,
        topics="12.10",
        forbid="weights_posterior",
        inapplicable=cases.positive("lam"),
        hints=[
            "Build A once. D is the identity matrix with its first entry set to 0.",
            "The mean is `np.linalg.solve(A, X.T @ y)`. The covariance solves the same system, "
            "with `var` times the identity on the right.",
        ],
        mistakes=[
            Mistake(
                "prior_on_intercept",
                _prior_on_intercept,
                "You add λ along the whole diagonal, but the intercept's prior is flat.",
            ),
            Mistake(
                "unit_noise",
                lambda X, y, var, lam: weights_mean_and_cov(X, y, 1, lam),
                "Your covariance ignores the noise. Noisier data should leave you less sure.",
            ),
            Mistake(
                "squares_variance",
                lambda X, y, var, lam: weights_mean_and_cov(X, y, var**2, lam),
                "You treat `var` as σ and square it. It is σ² already.",
            ),
            Mistake(
                "entrywise_reciprocal",
                partial(_with_covariance, fault="entrywise"),
                "`/` and `** -1` act entry by entry, which does not invert a matrix.",
            ),
            Mistake(
                "not_inverted",
                partial(_with_covariance, fault="not inverted"),
                "Your covariance grows with the data. A measures evidence, and the covariance is "
                "its inverse, times σ².",
            ),
            Mistake(
                "variances_only",
                partial(_with_covariance, fault="diagonal"),
                "You return each weight's variance. Predictions need the covariances too.",
            ),
            Mistake(
                "vector_for_matrix",
                partial(_faulty_system, fault="vector"),
                "Your D is a vector, so numpy adds it to every row of XᵀX. It belongs on the "
                "diagonal.",
            ),
            Mistake(
                "number_for_matrix",
                partial(_faulty_system, fault="number"),
                "You add λ to every entry of XᵀX. Multiply it by D first.",
            ),
            Mistake(
                "ones_for_identity",
                partial(_faulty_system, fault="ones"),
                "Your D is full of ones. Start from `np.eye`, which is 0 off the diagonal.",
            ),
            Mistake(
                "lam_over_variance",
                partial(_faulty_system, fault="over var"),
                "Your A has λ/σ². The prior and the likelihood share σ², so it stays outside A.",
            ),
            Mistake(
                "lam_times_variance",
                partial(_faulty_system, fault="times var"),
                "Your A has λσ², as if the prior's variance were 1/λ. It is σ²/λ.",
            ),
            Mistake(
                "lam_over_n",
                partial(_faulty_system, fault="over n"),
                "You divide λ by n. XᵀX is a sum here, not a mean.",
            ),
            Mistake(
                "mean_times_variance",
                partial(_faulty_system, fault="mean"),
                "Your mean is σ² times too large. It needs A⁻¹, and Σ has σ² in it as well.",
            ),
            Mistake(
                "divides_by_variance",
                partial(_faulty_system, fault="inside"),
                "Your covariance is divided by σ². Multiply by it after inverting A.",
            ),
        ],
    ),
    Code(
        "new_target_variances",
        new_target_variances,
        variance_cases,
        topics="12.10",
        inapplicable=cases.positive("var"),
        hints=[
            "Treat each row x separately: the doubt about xᵀw, plus the noise.",
            "For one row it is `x @ cov @ x + var`.",
        ],
        mistakes=[
            Mistake(
                "no_noise",
                lambda X, cov, var: new_target_variances(X, cov, 0),
                "That is the variance of the mean response xᵀw. A new y has noise on top.",
                "M12.5",
            ),
            Mistake(
                "noise_counted_twice",
                lambda X, cov, var: new_target_variances(X, var * cov, var),
                "You multiply xᵀΣx by σ², but the covariance Σ contains that factor already.",
            ),
            Mistake(
                "independent_weights",
                lambda X, cov, var: X**2 @ cov.diagonal() + var,
                "You use only the weights' own variances. Their errors are correlated, and can "
                "cancel or add up.",
            ),
            Mistake(
                "whole_matrix",
                lambda X, cov, var: X @ cov @ X.T + var,
                "You pair every row with every other. Each row needs pairing only with itself.",
            ),
            Mistake(
                "returns_sd",
                lambda *case: np.sqrt(new_target_variances(*case)),
                "Those are standard deviations. We want the variances.",
            ),
            Mistake(
                "sums_whole_rows",
                lambda X, cov, var: np.sum(X @ cov @ X.T, axis=1) + var,
                "You add up the rows of XΣXᵀ, which pair each point with all the others. Only its "
                "diagonal pairs a point with itself.",
            ),
            Mistake(
                "wrong_axis",
                lambda X, cov, var: np.sum(X @ cov * X, axis=0) + var,
                "You add over the points, which leaves a number for each weight. Add along each "
                "row.",
            ),
            Mistake(
                "one_factor_of_x",
                lambda X, cov, var: np.sum(X @ cov, axis=1) + var,
                "You multiply Σ by x once. A variance needs x on both sides.",
            ),
            Mistake(
                "noise_inside_sum",
                lambda X, cov, var: np.sum(X @ cov * X + var, axis=1),
                "You add the noise once for every weight. It belongs outside the sum.",
            ),
            Mistake(
                "noise_inside_covariance",
                lambda X, cov, var: new_target_variances(X, cov + var, 0),
                "You add the noise to Σ. It comes after the product, since x does not multiply it.",
            ),
            Mistake(
                "squares_noise",
                lambda X, cov, var: new_target_variances(X, cov, var**2),
                "You square `var`, which is a variance already.",
            ),
            Mistake(
                "squares_product",
                lambda X, cov, var: np.sum((X @ cov) ** 2, axis=1) + var,
                "You square Σx, which uses Σ twice. It is x that appears twice.",
            ),
        ],
    ),
]
