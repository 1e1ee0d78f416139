"""Chapter 10's exercises on the Gaussian prior and ridge regression."""

import numpy as np

from lib267 import regression
from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, TOY_Y, design, numbers
from lib267.exercises import Cases, Code, Mistake, Rng

SIZES = [(5, 1), (6, 2), (7, 3), (12, 4), (30, 5)]


def strength(rng: Rng) -> float:
    """A λ that is neither 1 nor 2, where several mistakes would not show."""
    return round(rng.uniform(2.5, 9), 1)


def without_intercept(w: Array) -> Array:
    return np.concatenate([[0.0], w[1:]])


def weight_prior_nll(w: Array, var: float, lam: float) -> float:
    slopes, prior_var = w[1:], var / lam
    return len(slopes) / 2 * np.log(2 * np.pi * prior_var) + slopes @ slopes / (2 * prior_var)


def prior_cases(rng: Rng) -> Cases:
    yield np.array([5.0, 1.0, -2.0]), 2.0, 4.0
    for _, d in SIZES:
        yield numbers(rng, d + 1), round(rng.uniform(1.3, 2.4), 1), strength(rng)


def _prior_constant(var: float, lam: float) -> float:
    return np.log(2 * np.pi * var / lam) / 2


def ridge_objective(w: Array, X: Array, y: Array, lam: float) -> float:
    return np.sum((X @ w - y) ** 2) / 2 + lam / 2 * np.sum(w[1:] ** 2)


def objective_cases(rng: Rng) -> Cases:
    yield np.array([2.0, -3.0]), TOY_DESIGN, TOY_Y, 4.0
    for n, d in SIZES:
        yield numbers(rng, d + 1), design(rng, n, d), numbers(rng, n), strength(rng)


def ridge_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y, 1.0
    for n, d in [*SIZES, (3, 5)]:
        yield design(rng, n, d), numbers(rng, n, mean=3), strength(rng)
    yield design(rng, 8, 2), numbers(rng, 8), 0.0
    yield design(rng, 7, 2)[:, [0, 1, 2, 2]], numbers(rng, 7), 0.5


def _solve_with(X: Array, y: Array, penalty: Array | float) -> Array:
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


def _slopes_only(X: Array) -> Array:
    return np.diag(without_intercept(np.ones(X.shape[1])))


def ridge_batch_gradient(w: Array, X_batch: Array, y_batch: Array, lam: float, n: int) -> Array:
    data_part = X_batch.T @ (X_batch @ w - y_batch) / len(y_batch)
    w_tilde = np.concatenate([[0.0], w[1:]])
    return data_part + lam / n * w_tilde


def faulty_batch_gradient(w: Array, X_batch: Array, y_batch: Array, lam: float, n: int) -> Array:
    data_part = X_batch.T @ (X_batch @ w - y_batch) / len(y_batch)
    return data_part + lam * w


def batch_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0]), TOY_DESIGN[:1], TOY_Y[:1], 6.0, 3
    for b, d, n in [(3, 1, 10), (1, 2, 7), (5, 3, 40), (6, 2, 6)]:
        yield numbers(rng, d + 1), design(rng, b, d), numbers(rng, b), strength(rng), n


def _zeroes_intercept_first(w: Array, X: Array, y: Array, lam: float, n: int) -> Array:
    return ridge_batch_gradient(without_intercept(w), X, y, lam, n)


EXERCISES = [
    Code(
        "weight_prior_nll",
        weight_prior_nll,
        prior_cases,
        topics="10.2",
        hints=[
            "Each slope has its own Gaussian density, with variance `var / lam`. Add their "
            "negative logs.",
            "The slopes are `w[1:]`, and d is how many of them there are.",
            "With `t = var / lam`, one slope adds `np.log(2 * np.pi * t) / 2 + w_j**2 / (2 * t)`.",
        ],
        mistakes=[
            Mistake(
                "includes_intercept",
                lambda w, var, lam: weight_prior_nll(np.r_[0, w], var, lam),
                "You give the intercept a Gaussian prior too. Its prior is flat, and adds nothing.",
            ),
            Mistake(
                "counts_intercept",
                lambda w, var, lam: weight_prior_nll(w, var, lam) + _prior_constant(var, lam),
                "Your constant counts every entry of `w`, but d is the number of slopes.",
            ),
            Mistake(
                "squares_intercept",
                lambda w, var, lam: weight_prior_nll(w, var, lam) + lam * w[0] ** 2 / (2 * var),
                "Your sum of squares includes the intercept. It starts at j = 1.",
            ),
            Mistake(
                "drops_constant",
                lambda w, var, lam: lam * np.sum(w[1:] ** 2) / (2 * var),
                "The term from the normalising constants is missing. It does not move the best "
                "`w`, but it is part of the prior.",
            ),
            Mistake(
                "constant_once",
                lambda w, var, lam: _prior_constant(var, lam) + lam * np.sum(w[1:] ** 2) / var / 2,
                "You count the normalising constant once, but every slope's density has one.",
            ),
            Mistake(
                "squares_variance",
                lambda w, var, lam: weight_prior_nll(w, var**2, lam),
                "You treat `var` as σ and square it. It is σ² already.",
            ),
            Mistake(
                "variance_as_scale",
                lambda w, var, lam: weight_prior_nll(w, var**2, lam**2),
                "You use σ²/λ as the prior's standard deviation, but it is its variance.",
            ),
        ],
    ),
    Code(
        "ridge_objective",
        ridge_objective,
        objective_cases,
        topics="10.1 10.2",
        hints=[
            "There are two sums of squares: one over the points, one over the slopes.",
            "The residuals are `X @ w - y` and the slopes are `w[1:]`. Each sum has its own ½.",
        ],
        mistakes=[
            Mistake(
                "penalises_intercept",
                lambda w, X, y, lam: ridge_objective(w, X, y, lam) + lam / 2 * w[0] ** 2,
                "Your penalty includes the intercept. Only the slopes are penalised.",
            ),
            Mistake(
                "penalty_doubled",
                lambda w, X, y, lam: ridge_objective(w, X, y, 2 * lam),
                "Your penalty is twice too large. The prior enters once, with a ½ of its own.",
                "M10.11",
            ),
            Mistake(
                "mean_loss",
                lambda w, X, y, lam: ridge_objective(w, X, y, lam * len(y)) / len(y),
                "You average the loss over the points, but J sums it, so that more data can "
                "outweigh the prior.",
            ),
            Mistake(
                "no_halves",
                lambda w, X, y, lam: 2 * ridge_objective(w, X, y, lam),
                "That has the same minimiser, but it is 2J. Both terms carry a ½.",
            ),
            Mistake(
                "loss_not_halved",
                lambda w, X, y, lam: 2 * ridge_objective(w, X, y, lam / 2),
                "Your penalty has its ½, but the sum of squared residuals needs one too.",
            ),
            Mistake(
                "square_of_sum",
                lambda w, X, y, lam: ridge_objective(w, X, y, 0) + lam / 2 * w[1:].sum() ** 2,
                "You add the slopes and then square, so opposite signs cancel. Square each first.",
            ),
        ],
    ),
    Code(
        "ridge",
        regression.ridge,
        ridge_cases,
        topics="10.3",
        forbid="Ridge RidgeCV ridge_regression",
        hints=[
            "These are the normal equations, with something added to the diagonal of XᵀX.",
            "D is square, with one row for each column of `X`. It is the identity matrix, except "
            "for its top left entry.",
            "Make `D = np.eye(X.shape[1])`, set `D[0, 0] = 0`, and call `np.linalg.solve`.",
        ],
        mistakes=[
            Mistake(
                "penalises_intercept",
                lambda X, y, lam: _solve_with(X, y, lam * np.eye(X.shape[1])),
                "You shrink the intercept along with the slopes. D is not quite the identity.",
                "M10.2",
            ),
            Mistake(
                "adds_everywhere",
                lambda X, y, lam: _solve_with(X, y, lam),
                "Adding a number to a matrix adds it to every entry. λ belongs on the diagonal.",
            ),
            Mistake(
                "adds_a_row",
                lambda X, y, lam: _solve_with(X, y, lam * _slopes_only(X).diagonal()),
                "Your D is a vector, so numpy adds it to every row of XᵀX. It should be a matrix.",
            ),
            Mistake(
                "lambda_per_point",
                lambda X, y, lam: regression.ridge(X, y, lam * len(y)),
                "Your penalty is n times too strong. XᵀX is a sum over the points, and λ is "
                "added to that sum once.",
                "M10.1",
            ),
            Mistake(
                "lambda_over_n",
                lambda X, y, lam: regression.ridge(X, y, lam / len(y)),
                "Your penalty is n times too weak. λ/n goes with the mean loss, but XᵀX is a sum.",
            ),
            Mistake(
                "penalty_doubled",
                lambda X, y, lam: regression.ridge(X, y, 2 * lam),
                "Your penalty is twice too strong. It enters once, and its ½ cancels the 2 from "
                "differentiating.",
                "M10.11",
            ),
            Mistake(
                "penalty_halved",
                lambda X, y, lam: regression.ridge(X, y, lam / 2),
                "Your penalty is half as strong as it should be. Differentiating removes its ½.",
            ),
            Mistake(
                "mean_as_intercept",
                lambda X, y, lam: np.r_[y.mean(), regression.ridge(X, y, lam)[1:]],
                "Your slopes are right, but the mean of y is the intercept only for centred "
                "features. These are not centred.",
                "M10.2",
            ),
        ],
    ),
    Code(
        "ridge_batch_gradient",
        ridge_batch_gradient,
        batch_cases,
        starter=faulty_batch_gradient,
        topics="10.3",
        hints=[
            "The data part is right. Compare the penalty part with the formula: two things differ.",
            "The one penalty is shared among all n training points, and one weight is exempt.",
            "Copy `w`, set the copy's first entry to 0, and multiply it by `lam / n`.",
        ],
        mistakes=[
            Mistake(
                "whole_penalty_per_point",
                lambda w, X, y, lam, n: ridge_batch_gradient(w, X, y, lam, 1),
                "The intercept is spared now, but every point still carries the whole penalty, "
                "so it is n times too strong.",
                "M10.1",
            ),
            Mistake(
                "penalises_intercept",
                lambda w, X, y, lam, n: faulty_batch_gradient(w, X, y, lam / n, n),
                "The penalty has the right strength now, but it still pulls on the intercept.",
            ),
            Mistake(
                "shared_over_batch",
                lambda w, X, y, lam, n: ridge_batch_gradient(w, X, y, lam, len(y)),
                "You share the penalty among the batch, so its strength depends on the batch "
                "size. It is shared among all the training points.",
                "M10.1",
            ),
            Mistake(
                "batch_share_and_intercept",
                lambda w, X, y, lam, n: faulty_batch_gradient(w, X, y, lam / len(y), n),
                "You share the penalty among the batch, not among all the training points, and "
                "it still pulls on the intercept.",
                "M10.1",
            ),
            Mistake(
                "intercept_lost",
                _zeroes_intercept_first,
                "You zero the intercept before computing the residuals. The predictions need it; "
                "only the penalty leaves it out.",
            ),
            Mistake(
                "data_part_over_n",
                lambda w, X, y, lam, n: ridge_batch_gradient(w, X, y, lam, len(y)) * len(y) / n,
                "You divide the data part by n too. It is an average over the batch's own points.",
            ),
        ],
    ),
]
