"""Chapter 10's exercises on solving ridge regression."""

from collections.abc import Callable

import numpy as np

from lib267 import regression
from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, TOY_Y, design, non_negative, numbers
from lib267.course.ch10_regularization.gaussian_prior import SIZES, strength
from lib267.course.structured import structured_data, structured_fits
from lib267.exercises import Cases, Code, Mistake, Rng


def without_intercept(w: Array) -> Array:
    return np.concatenate([[0.0], w[1:]])


def ridge_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y, 1.0
    for n, d in [*SIZES, (3, 5)]:
        yield design(rng, n, d), numbers(rng, n, mean=3), strength(rng)
    yield design(rng, 8, 2), numbers(rng, 8), 0.0
    yield design(rng, 7, 2)[:, [0, 1, 2, 2]], numbers(rng, 7), 0.5
    for X, y in structured_data(rng):
        yield X, y, strength(rng)


def _solve_with(X: Array, y: Array, penalty: Array | float) -> Array:
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


def _slopes_only(X: Array) -> Array:
    return np.diag(without_intercept(np.ones(X.shape[1])))


def _with_matrix(D: Callable[[int], Array]) -> Callable[[Array, Array, float], Array]:
    """Ridge, with `D(number of weights)` as its matrix D."""
    return lambda X, y, lam: _solve_with(X, y, lam * D(X.shape[1]))


def _with_intercept(w0: Callable[[Array, Array, Array], float]) -> Callable[..., Array]:
    """The right slopes, with the intercept `w0(inputs, y, slopes)`."""

    def fit(X: Array, y: Array, lam: float) -> Array:
        slopes = regression.ridge(X, y, lam)[1:]
        return np.r_[w0(X[:, 1:], y, slopes), slopes]

    return fit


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
    for fit in structured_fits(rng):
        yield *fit, strength(rng), 20
    yield np.array([1.0, 2.0]), TOY_DESIGN, TOY_Y, 0.0, 9


def _zeroes_intercept_first(w: Array, X: Array, y: Array, lam: float, n: int) -> Array:
    return ridge_batch_gradient(without_intercept(w), X, y, lam, n)


def _penalty_times(factor: Callable[[int, int], float]) -> Callable[..., Array]:
    """The batch gradient, with its penalty multiplied by `factor(batch size, n)`."""
    return lambda w, X, y, lam, n: ridge_batch_gradient(w, X, y, lam * factor(len(y), n), n)


EXERCISES = [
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
            Mistake(
                "matrix_of_ones",
                _with_matrix(lambda q: without_intercept(np.ones(q * q)).reshape(q, q)),
                "Your D is full of ones, but for its corner. Off the diagonal it should be 0: "
                "start from `np.eye`.",
            ),
            Mistake(
                "block_of_ones",
                _with_matrix(lambda q: np.pad(np.ones((q - 1, q - 1)), (1, 0))),
                "You add λ to the whole block of the slopes. It belongs only on the diagonal.",
            ),
            Mistake(
                "spares_last_weight",
                _with_matrix(lambda q: np.diag(np.arange(q) != q - 1)),
                "You spare the last weight. The intercept is the first.",
            ),
            Mistake(
                "spares_first_slope",
                _with_matrix(lambda q: np.diag(np.arange(q) != 1)),
                "You spare the first slope. The top left entry of a matrix is `[0, 0]`.",
            ),
            Mistake(
                "intercept_only",
                _with_matrix(lambda q: np.diag(np.arange(q) == 0)),
                "You penalise only the intercept. It is the one weight that should be spared.",
            ),
            Mistake(
                "no_penalty",
                lambda X, y, lam: _solve_with(X, y, 0),
                "That is plain least squares. Is λD added, and does D have ones on its diagonal?",
            ),
            Mistake(
                "penalty_subtracted",
                lambda X, y, lam: _solve_with(X, y, -lam * _slopes_only(X)),
                "You subtract λD, which rewards large slopes. Add it.",
            ),
            Mistake(
                "lambda_squared",
                lambda X, y, lam: regression.ridge(X, y, lam**2),
                "Your penalty has the strength λ². If you add extra rows to `X`, they get "
                "squared, so they need √λ.",
            ),
            Mistake(
                "not_solved",
                lambda X, y, lam: (X.T @ X + lam * _slopes_only(X)) @ X.T @ y,
                "You multiply Xᵀy by the matrix. To get w, solve the equations.",
            ),
            Mistake(
                "intercept_sign",
                _with_intercept(lambda x, y, slopes: y.mean() + x.mean(axis=0) @ slopes),
                "Your slopes are right, but the intercept adds their effect at the mean input. It "
                "must take it away.",
            ),
            Mistake(
                "intercept_zeroed",
                _with_intercept(lambda x, y, slopes: 0),
                "Your slopes are right, but your intercept is 0. Unpenalised means that it is "
                "free to fit the data.",
            ),
        ],
    ),
    Code(
        "ridge_batch_gradient",
        ridge_batch_gradient,
        batch_cases,
        starter=faulty_batch_gradient,
        topics="10.3",
        inapplicable=non_negative("lam"),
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
            Mistake(
                "divided_twice",
                _penalty_times(lambda b, n: 1 / b),
                "You divide the penalty by both n and the batch size. Every point has the same "
                "share, so the batch's mean is that share.",
            ),
            Mistake(
                "summed_over_batch",
                _penalty_times(lambda b, n: b),
                "You add the shares of all the batch's points. The batch uses their mean.",
            ),
            Mistake(
                "times_n",
                _penalty_times(lambda b, n: n**2),
                "You multiply the penalty by n. Each point gets one share in n.",
            ),
            Mistake(
                "penalty_halved",
                _penalty_times(lambda b, n: 0.5),
                "Your penalty is half as strong as it should be. Differentiating removes its ½.",
            ),
            Mistake(
                "penalty_doubled",
                _penalty_times(lambda b, n: 2),
                "Your penalty is twice too strong. Its ½ cancels the 2 from differentiating.",
            ),
            Mistake(
                "penalty_subtracted",
                _penalty_times(lambda b, n: -1),
                "You subtract the penalty's gradient. The minus sign comes later, in the step.",
            ),
            Mistake(
                "no_penalty",
                _penalty_times(lambda b, n: 0),
                "The penalty has gone altogether. The slopes still need their share of it.",
            ),
            Mistake(
                "intercept_frozen",
                lambda *args: without_intercept(ridge_batch_gradient(*args)),
                "You zero the intercept's whole gradient, so it could never learn. Only its "
                "penalty is 0.",
            ),
            Mistake(
                "everything_over_n",
                lambda w, X, y, lam, n: ridge_batch_gradient(w, X, y, lam, 1) / n,
                "You divide the data part by n as well, but it is a mean already.",
            ),
            Mistake(
                "slopes_broadcast",
                lambda w, X, y, lam, n: faulty_batch_gradient(w, X, y, 0, n) + lam / n * w[1:],
                "`w[1:]` is one entry shorter than the gradient. Put a 0 in the intercept's place.",
            ),
        ],
    ),
]
