"""Chapter 10's exercises on the Gaussian prior, and the penalty that it gives."""

from collections.abc import Callable

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, TOY_Y, design, non_negative, numbers
from lib267.course.structured import small_weights, structured_fits
from lib267.exercises import Cases, Code, Mistake, Rng

SIZES = [(5, 1), (6, 2), (7, 3), (12, 4), (30, 5)]


def strength(rng: Rng) -> float:
    """A λ that is neither 1 nor 2, where several mistakes would not show."""
    return round(rng.uniform(2.5, 9), 1)


def weight_prior_nll(w: Array, var: float, lam: float) -> float:
    slopes, prior_var = w[1:], var / lam
    return len(slopes) / 2 * np.log(2 * np.pi * prior_var) + slopes @ slopes / (2 * prior_var)


def prior_cases(rng: Rng) -> Cases:
    yield np.array([5.0, 1.0, -2.0]), 2.0, 4.0
    for _, d in SIZES:
        yield numbers(rng, d + 1), round(rng.uniform(1.3, 2.4), 1), strength(rng)
    yield small_weights(rng), 1.5, strength(rng)
    yield np.zeros(3), 1.5, strength(rng)


def _prior_constant(var: float, lam: float) -> float:
    return np.log(2 * np.pi * var / lam) / 2


def _prior_with(
    constant: Callable[[float, float], float] = _prior_constant,
    squares: Callable[[Array, float, float], float] = lambda s, var, lam: lam * s @ s / (2 * var),
) -> Callable[[Array, float, float], float]:
    """The prior's cost, with one slope's constant or the term in the slopes replaced."""
    return lambda w, var, lam: (len(w) - 1) * constant(var, lam) + squares(w[1:], var, lam)


def ridge_objective(w: Array, X: Array, y: Array, lam: float) -> float:
    return np.sum((X @ w - y) ** 2) / 2 + lam / 2 * np.sum(w[1:] ** 2)


def objective_cases(rng: Rng) -> Cases:
    yield np.array([2.0, -3.0]), TOY_DESIGN, TOY_Y, 4.0
    for n, d in SIZES:
        yield numbers(rng, d + 1), design(rng, n, d), numbers(rng, n), strength(rng)
    for fit in structured_fits(rng):
        yield *fit, strength(rng)
    yield np.array([2.0, -3.0]), TOY_DESIGN, TOY_Y, 0.0


def _objective_with(
    loss: Callable[[Array], float] = lambda residuals: residuals @ residuals,
    penalty: Callable[[Array], float] = lambda slopes: slopes @ slopes,
) -> Callable[[Array, Array, Array, float], float]:
    """J, with one of its two sums of squares replaced."""
    return lambda w, X, y, lam: loss(X @ w - y) / 2 + lam / 2 * penalty(w[1:])


def _length(v: Array) -> float:
    return np.sqrt(v @ v)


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
            Mistake(
                "times_variance",
                _prior_with(squares=lambda s, var, lam: lam / 2 * var * s @ s),
                "Your second term is multiplied by `var`. Python reads `lam / 2 * var` as `(lam / "
                "2) * var`.",
            ),
            Mistake(
                "squares_not_halved",
                _prior_with(squares=lambda s, var, lam: lam / var * s @ s),
                "Your second term is twice too large. A Gaussian's exponent has a ½.",
            ),
            Mistake(
                "squares_without_variance",
                _prior_with(squares=lambda s, var, lam: lam / 2 * s @ s),
                "Your second term is not divided by `var`. That goes only later, when we multiply "
                "through by σ².",
            ),
            Mistake(
                "squares_without_lambda",
                _prior_with(squares=lambda s, var, lam: s @ s / (2 * var)),
                "Your second term lacks λ. The prior's variance is σ²/λ in both terms.",
            ),
            Mistake(
                "square_of_sum",
                _prior_with(squares=lambda s, var, lam: lam * s.sum() ** 2 / (2 * var)),
                "You add the slopes and then square, so opposite signs cancel. Square each first.",
            ),
            Mistake(
                "not_squared",
                _prior_with(squares=lambda s, var, lam: lam * s.sum() / (2 * var)),
                "You add the slopes without squaring them.",
            ),
            Mistake(
                "length_not_squared",
                _prior_with(squares=lambda s, var, lam: lam * _length(s) / (2 * var)),
                "You use the length of the slopes, which is the root of their sum of squares. "
                "Square it.",
            ),
            Mistake(
                "mean_of_squares",
                _prior_with(squares=lambda s, var, lam: lam * np.mean(s**2) / (2 * var)),
                "You average the squared slopes. Each has its own density, so they add.",
            ),
            Mistake(
                "squares_subtracted",
                _prior_with(squares=lambda s, var, lam: -lam * s @ s / (2 * var)),
                "You subtract the second term. Large slopes are unlikely, so they add to the cost.",
            ),
            Mistake(
                "constant_subtracted",
                _prior_with(lambda var, lam: -_prior_constant(var, lam)),
                "Your first term has the wrong sign. The density divides by the root, so minus "
                "its log adds.",
            ),
            Mistake(
                "constant_not_halved",
                _prior_with(lambda var, lam: 2 * _prior_constant(var, lam)),
                "Your first term is twice too large. The root in the density becomes a ½ in its "
                "log.",
            ),
            Mistake(
                "constant_without_lambda",
                _prior_with(lambda var, lam: _prior_constant(var, 1)),
                "Your first term lacks λ. The prior's variance is σ²/λ in both terms.",
            ),
            Mistake(
                "constant_times_lambda",
                _prior_with(lambda var, lam: _prior_constant(var, 1 / lam)),
                "You multiply by λ inside the logarithm. The prior's variance is σ² divided by λ.",
            ),
            Mistake(
                "lambda_outside_log",
                _prior_with(lambda var, lam: _prior_constant(var, 1) / lam),
                "You divide by λ after taking the logarithm. It belongs inside.",
            ),
            Mistake(
                "no_logarithm",
                _prior_with(lambda var, lam: np.pi * var / lam),
                "Your first term lacks its logarithm.",
            ),
            Mistake(
                "base_ten",
                _prior_with(lambda var, lam: _prior_constant(var, lam) / np.log(10)),
                "You use the logarithm to base 10. We need the natural one, `np.log`.",
            ),
        ],
    ),
    Code(
        "ridge_objective",
        ridge_objective,
        objective_cases,
        topics="10.1 10.2",
        inapplicable=non_negative("lam"),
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
            Mistake(
                "slopes_length",
                _objective_with(penalty=_length),
                "Your penalty uses the length of the slopes, which is the root of their sum of "
                "squares. Square it.",
            ),
            Mistake(
                "residuals_length",
                _objective_with(loss=_length),
                "Your loss uses the length of the residuals, which is the root of their sum of "
                "squares. Square it.",
            ),
            Mistake(
                "both_lengths",
                _objective_with(_length, _length),
                "`np.linalg.norm` gives the root of a sum of squares. Both terms need it squared.",
            ),
            Mistake(
                "slopes_not_squared",
                _objective_with(penalty=np.sum),
                "Your penalty adds the slopes without squaring them, so it rewards negative ones.",
            ),
            Mistake(
                "absolute_slopes",
                _objective_with(penalty=lambda slopes: np.abs(slopes).sum()),
                "Your penalty adds the sizes of the slopes. Ridge adds their squares.",
            ),
            Mistake(
                "mean_penalty",
                _objective_with(penalty=lambda slopes: np.mean(slopes**2)),
                "You average the squared slopes, but J sums them.",
            ),
            Mistake(
                "skips_first_slope",
                _objective_with(penalty=lambda slopes: slopes[1:] @ slopes[1:]),
                "Your penalty leaves out the first slope too. Only `w[0]` is exempt.",
            ),
            Mistake(
                "residuals_cancel",
                _objective_with(loss=lambda residuals: residuals.sum() ** 2),
                "You add the residuals and then square, so opposite signs cancel. Square each "
                "first.",
            ),
            Mistake(
                "residuals_not_squared",
                _objective_with(loss=np.sum),
                "You add the residuals without squaring them.",
            ),
            Mistake(
                "penalty_per_point",
                lambda w, X, y, lam: ridge_objective(w, X, y, lam * len(y)),
                "You add the penalty once for each point. It belongs outside the sum over the "
                "points.",
            ),
            Mistake(
                "penalty_over_n",
                lambda w, X, y, lam: ridge_objective(w, X, y, lam / len(y)),
                "You divide the penalty by n. In J neither term is averaged.",
            ),
            Mistake(
                "penalty_subtracted",
                lambda w, X, y, lam: ridge_objective(w, X, y, -lam),
                "You subtract the penalty, which rewards large slopes.",
            ),
            Mistake(
                "intercept_lost",
                lambda w, X, y, lam: ridge_objective(np.r_[0, w[1:]], X, y, lam),
                "Your predictions lack the intercept. Only the penalty leaves it out.",
            ),
        ],
    ),
]
