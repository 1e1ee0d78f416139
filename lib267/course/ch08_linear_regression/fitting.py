"""Chapter 8's exercises on the linear model and how to fit it."""

from functools import partial

import numpy as np
import scipy

from lib267 import features, regression
from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, TOY_Y, design, far, not_uniform, numbers
from lib267.exercises import Cases, Code, Mistake, Rng

SIZES = [(5, 1), (6, 2), (4, 3), (9, 4), (40, 5)]


def input_cases(rng: Rng) -> Cases:
    yield (np.array([[2.0], [5.0], [7.0]]),)
    for n, d in SIZES:
        yield (numbers(rng, n, d),)


def fit_cases(rng: Rng) -> Cases:
    yield np.array([2.0, -1.0]), TOY_DESIGN, TOY_Y
    for n, d in SIZES:
        yield numbers(rng, d + 1), design(rng, n, d), numbers(rng, n)


def predict_cases(rng: Rng) -> Cases:
    for w, X, _ in fit_cases(rng):
        yield w, X


def simulate_targets(w: Array, X: Array, var: float, rng: Rng) -> Array:
    noise = rng.normal(0, np.sqrt(var), size=len(X))
    return X @ w + noise


def simulation_cases(rng: Rng) -> Cases:
    for d, var in ((1, 4.0), (2, 0.09), (3, round(rng.uniform(6, 12), 1))):
        yield numbers(rng, d + 1, mean=3, sd=0.5), design(rng, 8000, d), var, rng


def verify_targets(y: Array, w: Array, X: Array, var: float, _: Rng) -> str | None:
    noise, n = y - X @ w, len(y)
    if np.ptp(noise) < 1e-9:
        return "no_noise" if abs(noise[0]) < 1e-9 else "one_shared_draw"
    if far(noise.mean(), 0, noise.std() / np.sqrt(n)) or far(
        np.corrcoef(noise, X @ w)[0, 1], 0, 1 / np.sqrt(n)
    ):
        return "Your targets are not centred on `X @ w`. The noise is added to it, and has mean 0."
    if far(np.log(noise.var() / var), 0, np.sqrt(2 / n)):
        if not far(np.log(noise.var() / var**2), 0, np.sqrt(2 / n)):
            return "variance_as_scale"
        return f"Your noise has variance {noise.var():.3g}, but it should have {var:g}."
    if not_uniform(scipy.special.ndtr(noise / np.sqrt(var))):
        return "Your noise has the right mean and variance, but it is not Gaussian."
    return None


def nll_cases(rng: Rng) -> Cases:
    for w, X, y in fit_cases(rng):
        yield w, X, y, round(rng.uniform(1.5, 5), 1)
    # The product of this many densities underflows to 0.
    yield numbers(rng, 3), design(rng, 600, 2), numbers(rng, 600), 0.5


def _densities(w: Array, X: Array, y: Array, var: float) -> Array:
    return np.exp(-((X @ w - y) ** 2) / (2 * var)) / np.sqrt(2 * np.pi * var)


def solve_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y
    for n, d in [(5, 1), (7, 2), (12, 3), (40, 5)]:
        yield design(rng, n, d), numbers(rng, n)
    yield numbers(rng, 8, 2), numbers(rng, 8)


def regression_epoch(w: Array, X: Array, y: Array, eta: float, b: int) -> Array:
    for start in range(0, len(y), b):
        w = w - eta * regression.mse_gradient(w, X[start : start + b], y[start : start + b])
    return w


def epoch_cases(rng: Rng) -> Cases:
    yield np.zeros(2), TOY_DESIGN, TOY_Y, 0.1, 2
    for n, d, b in [(6, 1, 2), (7, 2, 3), (5, 3, 1), (4, 2, 4), (10, 3, 4), (3, 1, 8)]:
        yield numbers(rng, d + 1), design(rng, n, d), numbers(rng, n), 0.05, b


def _faulty_epoch(w: Array, X: Array, y: Array, eta: float, b: int, fault: str) -> Array:
    first = w
    for start in range(0, len(y), b):
        rows = slice(None) if fault == "all rows" else slice(start, start + b)
        gradient = regression.mse_gradient(first if fault == "stale" else w, X[rows], y[rows])
        count = len(y[rows])
        w = w - eta * gradient * {"over b": count / b, "sum": count, "uphill": -1}.get(fault, 1)
    return w


EXERCISES = [
    Code(
        "design_matrix",
        features.design_matrix,
        input_cases,
        topics="8.1",
        hints=[
            "You need one 1 for each row of `inputs`.",
            "`np.ones(n)` makes the column, and `np.column_stack([a, b])` puts arrays side by side.",
        ],
        mistakes=[
            Mistake(
                "ones_last",
                lambda inputs: np.column_stack([inputs, np.ones(len(inputs))]),
                "Your ones come last. That fits as well, but we want `w[0]` to be the intercept.",
            ),
            Mistake(
                "row_of_ones",
                lambda inputs: np.vstack([np.ones(inputs.shape[1]), inputs]),
                "You added a row, which is an extra data point. A feature is a column.",
            ),
            Mistake(
                "column_of_zeros",
                lambda inputs: np.column_stack([np.zeros(len(inputs)), inputs]),
                "Your new column holds zeros, so its weight would have no effect on anything.",
            ),
        ],
    ),
    Code(
        "predict",
        regression.predict,
        predict_cases,
        topics="8.1",
        hints=[
            "Each prediction is the dot product of one row of `X` with `w`.",
            "A matrix times a vector takes all those dot products at once. Numpy writes it `@`.",
        ],
        mistakes=[
            Mistake(
                "entrywise_product",
                lambda w, X: X * w,
                "`*` multiplies each feature by its weight but never adds the products up.",
            ),
            Mistake(
                "intercept_twice",
                lambda w, X: X @ w + w[0],
                "The intercept counts twice. The column of ones in `X` already brings it in.",
            ),
            Mistake(
                "wrong_order",
                lambda w, X: w @ X,
                "Your product pairs `w` with the columns of `X`, but each point is a row.",
            ),
        ],
    ),
    Code(
        "simulate_targets",
        simulate_targets,
        simulation_cases,
        verify=verify_targets,
        equivalent={"X @ w + noise -> X @ w - noise": "the noise is symmetric"},
        topics="8.1",
        hints=[
            "Start from the predictions, and add a separate random number to each.",
            "`rng.normal(mean, sd, size=n)` takes a standard deviation, but you are given a variance.",
        ],
        mistakes=[
            Mistake(
                "variance_as_scale",
                lambda w, X, var, rng: X @ w + rng.normal(0, var, len(X)),
                "Your noise has standard deviation `var`. N(0, σ²) is written with a variance, "
                "but numpy asks for σ.",
            ),
            Mistake(
                "one_shared_draw",
                lambda w, X, var, rng: X @ w + rng.normal(0, np.sqrt(var)),
                "Every point gets the same noise, which just shifts the line. Each needs its own.",
            ),
            Mistake(
                "no_noise",
                lambda w, X, var, rng: X @ w,
                "Your targets lie exactly on the line. That is their mean; they also have noise.",
                "M8.1",
            ),
        ],
    ),
    Code(
        "regression_nll",
        regression.regression_nll,
        nll_cases,
        equivalent={"X @ w - y -> y - X @ w": "the residuals are squared"},
        topics="8.2",
        hints=[
            "There are two terms. Only the first depends on `w`.",
            "With `r = X @ w - y`, the first term is `np.sum(r**2) / (2 * var)`. In the second, "
            "n is `len(y)`.",
        ],
        mistakes=[
            Mistake(
                "drops_constant",
                lambda w, X, y, var: np.sum((X @ w - y) ** 2) / (2 * var),
                "The term from the density's normalising constant is missing. It does not move "
                "the best `w`, but it is part of the likelihood.",
            ),
            Mistake(
                "constant_once",
                lambda w, X, y, var: (
                    np.sum((X @ w - y) ** 2) / (2 * var) + np.log(2 * np.pi * var) / 2
                ),
                "You count the normalising constant once, but every point's density has one.",
            ),
            Mistake(
                "squares_variance",
                lambda w, X, y, var: regression.regression_nll(w, X, y, var**2),
                "You treat `var` as σ and square it. It is σ² already.",
            ),
            Mistake(
                "log_likelihood",
                lambda w, X, y, var: -regression.regression_nll(w, X, y, var),
                "That is the log-likelihood, where higher is better. We minimise its negative.",
            ),
            Mistake(
                "product_underflows",
                lambda w, X, y, var: -np.log(np.prod(_densities(w, X, y, var))),
                "Densities this small round to 0 before you take the log. Use the formula in "
                "which the log has already been taken.",
            ),
        ],
    ),
    Code(
        "squared_loss",
        regression.squared_loss,
        fit_cases,
        equivalent={"X @ w - y -> y - X @ w": "the residuals are squared"},
        topics="8.3",
        hints=[
            "‖r‖² is the sum of the squared entries of r.",
            "Form the residuals `X @ w - y`, add up their squares, and divide by `2 * len(y)`.",
        ],
        mistakes=[
            Mistake(
                "no_half",
                lambda w, X, y: np.mean((X @ w - y) ** 2),
                "That is the mean squared error. The objective c also has a factor that cancels "
                "when we differentiate.",
            ),
            Mistake(
                "not_averaged",
                lambda w, X, y: np.sum((X @ w - y) ** 2) / 2,
                "Your loss grows with the number of points, but c is an average over them.",
            ),
            Mistake(
                "norm_not_squared",
                lambda w, X, y: np.linalg.norm(X @ w - y) / (2 * len(y)),
                "You use the length of the residual vector, but c uses its squared length.",
            ),
            Mistake(
                "times_n",
                lambda w, X, y: np.sum((X @ w - y) ** 2) / 2 * len(y),
                "You multiply by n. Python reads `a / 2 * n` as `(a / 2) * n`.",
            ),
        ],
    ),
    Code(
        "mse_gradient",
        regression.mse_gradient,
        fit_cases,
        topics="8.3",
        hints=[
            "The result has one entry for each weight, so it has the shape of `w`.",
            "Entry j is column j of `X`, dotted with the residuals, over n.",
            "With `r = X @ w - y`, the product `X.T @ r` takes all those dot products.",
        ],
        mistakes=[
            Mistake(
                "flipped_residual",
                lambda w, X, y: X.T @ (y - X @ w) / len(y),
                "Your vector points downhill, but a gradient points uphill. Look at the order of "
                "the subtraction in your residuals.",
            ),
            Mistake(
                "not_averaged",
                lambda w, X, y: X.T @ (X @ w - y),
                "That is the gradient of the summed loss, but c is an average over the points.",
            ),
            Mistake(
                "extra_two",
                lambda w, X, y: 2 * X.T @ (X @ w - y) / len(y),
                "The 2 from differentiating the square should cancel the ½ in c.",
            ),
            Mistake(
                "one_number",
                lambda w, X, y: np.sum(X.T @ (X @ w - y)) / len(y),
                "You add the partial derivatives together. A gradient keeps one for each weight.",
                "M8.2",
            ),
            Mistake(
                "skips_intercept",
                lambda w, X, y: X[:, 1:].T @ (X @ w - y) / len(y),
                "You have d partial derivatives, but the intercept is a weight too.",
                "M8.2",
            ),
            Mistake(
                "divides_by_weights",
                lambda w, X, y: X.T @ (X @ w - y) / len(w),
                "You divide by the number of weights, but c averages over the points.",
            ),
        ],
    ),
    Code(
        "least_squares",
        regression.least_squares,
        solve_cases,
        topics="8.4",
        forbid="LinearRegression",
        hints=[
            "The normal equations have the form Aw = b, with a square matrix A.",
            "`np.linalg.solve(A, b)` solves them. Here `A` is `X.T @ X`; what is `b`?",
        ],
        mistakes=[
            Mistake(
                "one_feature_at_a_time",
                lambda X, y: X.T @ y / np.diag(X.T @ X),
                "You fit each weight as if the others did not exist. The equations are coupled, "
                "so they must be solved together.",
            ),
            Mistake(
                "divides_by_matrix",
                lambda X, y: (X.T @ y) / (X.T @ X),
                "`/` divides entry by entry, which does not undo a matrix product.",
            ),
            Mistake(
                "solves_for_exact_fit",
                lambda X, y: np.linalg.solve(X, y),
                "Xw = y asks for a line through every point, and has more equations than "
                "unknowns. The normal equations are a square system.",
            ),
            Mistake(
                "whole_lstsq_result",
                lambda X, y: np.linalg.lstsq(X, y),
                "`lstsq` returns four things, and only the first is the weights.",
            ),
        ],
    ),
    Code(
        "regression_epoch",
        regression_epoch,
        epoch_cases,
        topics="8.4",
        hints=[
            "Loop over the batches. For each, take one step with that batch's gradient.",
            "`range(0, len(y), b)` gives each batch's first row, and a slice may run past the end.",
            "Inside the loop: `w = w - eta * mse_gradient(w, X[rows], y[rows])`.",
        ],
        mistakes=[
            Mistake(
                "drops_short_batch",
                lambda w, X, y, eta, b: regression_epoch(w, X, y[: len(y) // b * b], eta, b),
                "You skip the last, shorter batch. An epoch uses every point.",
            ),
            Mistake(
                "short_batch_over_b",
                partial(_faulty_epoch, fault="over b"),
                "You divide the last batch by `b`, though it holds fewer points than that.",
            ),
            Mistake(
                "stale_weights",
                partial(_faulty_epoch, fault="stale"),
                "All your gradients are taken at the starting weights. Each step should begin "
                "where the last one ended.",
            ),
            Mistake(
                "full_gradient",
                partial(_faulty_epoch, fault="all rows"),
                "Each of your steps uses all the rows. It should see only its own batch.",
            ),
            Mistake(
                "summed_batch",
                partial(_faulty_epoch, fault="sum"),
                "You step along the sum of the batch's gradients, not their mean.",
            ),
            Mistake(
                "climbs",
                partial(_faulty_epoch, fault="uphill"),
                "You step along the gradient, which is uphill.",
            ),
        ],
    ),
]
