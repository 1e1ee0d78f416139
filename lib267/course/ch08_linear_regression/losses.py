"""Chapter 8's exercises on the likelihood, the squared loss and its gradient."""

from collections.abc import Callable

import numpy as np

from lib267 import regression
from lib267.arguments import Array
from lib267.course.cases import design, numbers
from lib267.course.ch08_linear_regression.model import fit_cases
from lib267.exercises import Cases, Code, Mistake, Rng


def nll_cases(rng: Rng) -> Cases:
    for w, X, y in fit_cases(rng):
        yield w, X, y, round(rng.uniform(1.5, 5), 1)
    # The product of this many densities underflows to 0.
    yield numbers(rng, 3), design(rng, 600, 2), numbers(rng, 600), 0.5


def _densities(w: Array, X: Array, y: Array, var: float) -> Array:
    return np.exp(-((X @ w - y) ** 2) / (2 * var)) / np.sqrt(2 * np.pi * var)


def _nll_with(
    misfit: Callable[[Array, float], float] = lambda r, var: r @ r / (2 * var),
    constant: Callable[[int, float], float] = lambda n, var: n / 2 * np.log(2 * np.pi * var),
) -> Callable[..., float]:
    """The NLL with one of its two terms replaced."""
    return lambda w, X, y, var: misfit(X @ w - y, var) + constant(len(y), var)


EXERCISES = [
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
            Mistake(
                "times_variance",
                _nll_with(misfit=lambda r, var: r @ r / 2 * var),
                "Your squares are multiplied by the variance. Python reads `a / 2 * var` as `(a / "
                "2) * var`.",
            ),
            Mistake(
                "no_half_in_misfit",
                _nll_with(misfit=lambda r, var: r @ r / var),
                "Your first term is twice too large: the squares are divided by 2σ², not by σ².",
            ),
            Mistake(
                "no_variance_in_misfit",
                _nll_with(misfit=lambda r, var: r @ r / 2),
                "Your first term is not divided by the variance. A miss counts for less when the "
                "noise is large.",
            ),
            Mistake(
                "misfit_squares_variance",
                _nll_with(misfit=lambda r, var: r @ r / (2 * var**2)),
                "Your first term squares `var`, which is σ² already.",
            ),
            Mistake(
                "misfit_averaged",
                _nll_with(misfit=lambda r, var: np.mean(r**2) / (2 * var)),
                "Your first term averages the squared residuals. The NLL adds them up.",
            ),
            Mistake(
                "square_of_sum",
                _nll_with(misfit=lambda r, var: r.sum() ** 2 / (2 * var)),
                "You square the sum of the residuals. Square each one before you add them.",
            ),
            Mistake(
                "not_squared",
                _nll_with(misfit=lambda r, var: r.sum() / (2 * var)),
                "Your residuals are not squared, so misses above and below cancel.",
            ),
            Mistake(
                "norm_not_squared",
                _nll_with(misfit=lambda r, var: np.sqrt(r @ r) / (2 * var)),
                "You use the length of the residual vector. The sum of squares is its squared "
                "length.",
            ),
            Mistake(
                "constant_subtracted",
                _nll_with(constant=lambda n, var: -n / 2 * np.log(2 * np.pi * var)),
                "Your second term has the wrong sign. The density divides by √(2πσ²), so its "
                "negative log adds.",
            ),
            Mistake(
                "no_half_in_constant",
                _nll_with(constant=lambda n, var: n * np.log(2 * np.pi * var)),
                "Your second term is twice too large. The log of a square root is half the log.",
            ),
            Mistake(
                "half_twice",
                _nll_with(constant=lambda n, var: n / 4 * np.log(2 * np.pi * var)),
                "Your second term is half what it should be. The ½ in front replaces the square "
                "root.",
            ),
            Mistake(
                "no_two_pi",
                _nll_with(constant=lambda n, var: n / 2 * np.log(var)),
                "The factor 2π is missing inside your logarithm.",
            ),
            Mistake(
                "sd_in_constant",
                _nll_with(constant=lambda n, var: n / 2 * np.log(2 * np.pi * np.sqrt(var))),
                "Your logarithm holds σ where the formula has σ², which is `var` itself.",
            ),
            Mistake(
                "constant_squares_variance",
                _nll_with(constant=lambda n, var: n / 2 * np.log(2 * np.pi * var**2)),
                "Your logarithm holds the square of `var`, which is σ² already.",
            ),
            Mistake(
                "base_ten",
                _nll_with(constant=lambda n, var: n / 2 * np.log10(2 * np.pi * var)),
                "Your logarithm is to base 10. The natural one, ln, is `np.log`.",
            ),
            Mistake(
                "counts_weights",
                lambda w, X, y, var: (
                    regression.squared_loss(w, X, y) * len(y) / var
                    + len(w) / 2 * np.log(2 * np.pi * var)
                ),
                "Your n is the number of weights. It should be the number of points.",
            ),
            Mistake(
                "variance_as_sd",
                lambda w, X, y, var: regression.regression_nll(w, X, y, np.sqrt(var)),
                "You put the root of `var` where the formula has σ². That is `var` itself.",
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
            Mistake(
                "square_of_sum",
                lambda w, X, y: np.sum(X @ w - y) ** 2 / (2 * len(y)),
                "You square the sum of the residuals. Square each one before you add them.",
            ),
            Mistake(
                "square_of_mean",
                lambda w, X, y: np.mean(X @ w - y) ** 2 / 2,
                "You average before you square, so misses above and below cancel.",
            ),
            Mistake(
                "not_squared",
                lambda w, X, y: np.mean(X @ w - y) / 2,
                "Your residuals are not squared, so misses above and below cancel.",
            ),
            Mistake(
                "absolute_residuals",
                lambda w, X, y: np.mean(np.abs(X @ w - y)) / 2,
                "You add up the sizes of the residuals. ‖r‖² adds up their squares.",
            ),
            Mistake(
                "squares_targets",
                lambda w, X, y: np.mean(X @ w - y**2) / 2,
                "Only `y` is squared, because `**` acts before `-`. Put the difference in "
                "brackets.",
            ),
            Mistake(
                "divides_by_weights",
                lambda w, X, y: np.sum((X @ w - y) ** 2) / (2 * len(w)),
                "You divide by the number of weights, but c averages over the points.",
            ),
            Mistake(
                "averaged_twice",
                lambda w, X, y: np.mean((X @ w - y) ** 2) / (2 * len(y)),
                "You divide by n twice: a mean has divided by it already.",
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
            Mistake(
                "mean_of_partials",
                lambda w, X, y: np.mean(X.T @ (X @ w - y)),
                "`np.mean` averages your partial derivatives into one number. The product has "
                "summed over the points already, so only divide it by n.",
            ),
            Mistake(
                "divides_by_entries",
                lambda w, X, y: X.T @ (X @ w - y) / X.size,
                "You divide by the number of entries of `X`. n is its number of rows.",
            ),
            Mistake(
                "keeps_half",
                lambda w, X, y: X.T @ (X @ w - y) / (2 * len(y)),
                "You keep the ½ of c, but the 2 from differentiating the square cancels it.",
            ),
            Mistake(
                "divides_one_term",
                lambda w, X, y: X.T @ X @ w - X.T @ y / len(y),
                "Only your second term is divided by n. Put the difference in brackets.",
            ),
            Mistake(
                "squared_residuals",
                lambda w, X, y: X.T @ (X @ w - y) ** 2 / len(y),
                "Your residuals are still squared. Differentiating r² leaves 2r.",
            ),
            Mistake(
                "averaged_apart",
                lambda w, X, y: X.mean(axis=0) * np.mean(X @ w - y),
                "You combine the features and the residuals separately. Multiply each point's "
                "features by its own residual first.",
            ),
            Mistake(
                "no_features",
                lambda w, X, y: (X @ w - y) / len(y),
                "Those are the residuals over n. The chain rule also multiplies each by its "
                "point's features.",
            ),
        ],
    ),
]
