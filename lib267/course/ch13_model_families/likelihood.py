"""Chapter 13's exercises on the shared likelihood and the link."""

from collections.abc import Callable
from functools import partial

import numpy as np
import scipy

from lib267 import regression
from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, balanced, balanced_design, design, numbers
from lib267.course.structured import MODERATE, small_weights
from lib267.exercises import Cases, Code, Mistake, Rng

TWO_PI = 2 * np.pi


def fitted_noise(y: Array, f: Array) -> tuple[float, float]:
    var = np.mean((y - f) ** 2)
    return var, len(y) / 2 * (1 + np.log(2 * np.pi * var))


def _nll_at(y: Array, f: Array, var: float) -> tuple[float, float]:
    return var, np.sum((y - f) ** 2 / var + np.log(2 * np.pi * var)) / 2


def _with_nll(nll: Callable[[int, float], float]) -> Callable[[Array, Array], tuple[float, float]]:
    """The right variance, and a wrong NLL in terms of n and that variance."""

    def answer(y: Array, f: Array) -> tuple[float, float]:
        var = fitted_noise(y, f)[0]
        return var, nll(len(y), var)

    return answer


def noise_cases(rng: Rng) -> Cases:
    yield np.array([3.0, -1.0]), np.array([1.0, 1.0])
    for n in (3, 5, 8, 600):
        yield numbers(rng, n, mean=3), numbers(rng, n, mean=2)
    yield balanced(rng, 6), np.zeros(6)
    yield np.zeros(6), balanced(rng, 6)


def link_gradient(w: Array, X: Array, y: Array) -> Array:
    f = 1 / (1 + np.exp(-X @ w))
    return X.T @ ((f - y) * f * (1 - f)) / len(y)


def _chain(
    w: Array,
    X: Array,
    y: Array,
    slope: Callable[[Array, Array], Array | float] = lambda u, f: f * (1 - f),
    link: Callable[[Array], Array] = scipy.special.expit,
) -> Array:
    f = link(X @ w)
    return X.T @ ((f - y) * slope(X @ w, f)) / len(y)


def _sigmoid_slope(u: Array) -> Array:
    return scipy.special.expit(u) * scipy.special.expit(-u)


def link_cases(rng: Rng) -> Cases:
    yield np.zeros(2), TOY_DESIGN, np.array([0.9, 0.6, 0.2])
    for n, d in [(5, 1), (6, 2), (4, 4), (30, 3)]:
        yield numbers(rng, d + 1, sd=0.5), design(rng, n, d), rng.random(n).round(2)
    yield small_weights(rng), balanced_design(rng, 7, 5), rng.integers(0, 3, 7) / 2
    yield np.array([0.5, -1.0]), TOY_DESIGN, np.zeros(3)


EXERCISES = [
    Code(
        "fitted_noise",
        fitted_noise,
        noise_cases,
        topics="13.1 13.2 13.4",
        hints=[
            "Find the variance first, then put it into the NLL.",
            "The variance is `np.mean((y - f) ** 2)`. With it, the NLL's first term is just n/2.",
        ],
        mistakes=[
            Mistake(
                "log_likelihood",
                lambda y, f: (fitted_noise(y, f)[0], -fitted_noise(y, f)[1]),
                "Your second number is the log-likelihood, which rewards a good fit. A loss has "
                "the opposite sign.",
                "M13.1",
            ),
            Mistake(
                "unsquared",
                lambda y, f: _nll_at(y, f, np.mean(np.abs(y - f))),
                "Your variance averages the sizes of the residuals. Each must be squared.",
                "M13.2",
            ),
            Mistake(
                "drops_normaliser",
                lambda y, f: (fitted_noise(y, f)[0], len(y) / 2),
                "Without the term in ln σ², every model gets the same score, n/2. That term is no "
                "longer a constant once σ² is fitted.",
                "M13.3",
            ),
            Mistake(
                "centres_residuals",
                lambda y, f: (np.var(y - f), len(y) / 2 * (1 + np.log(2 * np.pi * np.var(y - f)))),
                "`np.var` subtracts the mean residual first, which forgives a model for being too "
                "high or too low everywhere. Our noise has mean 0.",
            ),
            Mistake(
                "centres_residuals_in_full_formula",
                lambda y, f: _nll_at(y, f, np.var(y - f)),
                "Your variance is measured around the mean residual, as `np.var` does. Our noise "
                "has mean 0, so measure it around 0.",
            ),
            Mistake(
                "divides_by_n_minus_1",
                lambda y, f: _nll_at(y, f, np.sum((y - f) ** 2) / (len(y) - 1)),
                "You divide by n - 1, but the variance that maximises the likelihood divides by n.",
            ),
            Mistake(
                "per_point",
                lambda y, f: (fitted_noise(y, f)[0], fitted_noise(y, f)[1] / len(y)),
                "That is the NLL of an average point. We want the sum over all n.",
            ),
            Mistake(
                "summed_variance",
                lambda y, f: _nll_at(y, f, np.sum((y - f) ** 2)),
                "Your variance is the sum of the squared residuals. It should be their mean.",
            ),
            Mistake(
                "norm_not_squared",
                lambda y, f: (
                    var := np.linalg.norm(y - f) / len(y),
                    len(y) / 2 * (1 + np.log(TWO_PI * var)),
                ),
                "`np.linalg.norm` gives ‖y - f‖, and the formulas need its square.",
            ),
            Mistake(
                "squares_the_mean",
                lambda y, f: _nll_at(y, f, np.mean(y - f) ** 2),
                "You square after averaging, so misses above and below cancel. Square each one "
                "first.",
            ),
            Mistake(
                "missing_brackets",
                _with_nll(lambda n, var: n / 2 * (var**2 + np.log(TWO_PI * var))),
                "Your first term multiplies by σ² where it should divide: `a / 2 * b` means `(a / "
                "2) * b`.",
            ),
            Mistake(
                "squares_var",
                lambda y, f: (var := fitted_noise(y, f)[0], _nll_at(y, f, var**2)[1]),
                "Your NLL treats the variance as σ. It is σ² already, while scipy's `scale` wants "
                "σ.",
            ),
            Mistake(
                "sd_in_log",
                _with_nll(lambda n, var: n / 2 * (1 + np.log(TWO_PI * np.sqrt(var)))),
                "Your logarithm holds σ, but the normalising term has σ².",
            ),
            Mistake(
                "drops_two_pi",
                _with_nll(lambda n, var: n / 2 * (1 + np.log(var))),
                "The 2π is missing from your logarithm.",
            ),
            Mistake(
                "normaliser_once",
                _with_nll(lambda n, var: (n + np.log(TWO_PI * var)) / 2),
                "You count the normalising term once, but each of the n points brings its own.",
            ),
            Mistake(
                "mean_in_first_term",
                _with_nll(lambda n, var: (1 + n * np.log(TWO_PI * var)) / 2),
                "Your first term uses the mean of the squared residuals. ‖y - f‖² is their sum.",
            ),
            Mistake(
                "normaliser_only",
                _with_nll(lambda n, var: n / 2 * np.log(TWO_PI * var)),
                "That is the normalising term alone. At the best variance the first term is n/2, "
                "not 0.",
            ),
            Mistake(
                "first_term_doubled",
                _with_nll(lambda n, var: n + n / 2 * np.log(TWO_PI * var)),
                "Your first term is twice too large. It divides by 2σ².",
            ),
            Mistake(
                "subtracts_normaliser",
                _with_nll(lambda n, var: n / 2 * (1 - np.log(TWO_PI * var))),
                "You subtract the normalising term. In the NLL both terms are added.",
            ),
            Mistake(
                "base_ten",
                _with_nll(lambda n, var: n / 2 * (1 + np.log10(TWO_PI * var))),
                "Your logarithm is to base 10. The natural logarithm is `np.log`.",
            ),
        ],
    ),
    Code(
        "link_gradient",
        link_gradient,
        link_cases,
        topics="13.9",
        inapplicable=MODERATE,
        hints=[
            "Compute the predictions f first. Both the residual and the link's slope come from them.",
            "Multiply the residuals by `f * (1 - f)`, entry by entry, before `X.T @` sums them.",
        ],
        mistakes=[
            Mistake(
                "residual_omits_link",
                partial(_chain, slope=lambda u, f: _sigmoid_slope(u), link=np.positive),
                "Your residual compares y with xᵀw. The model's mean is all of f, link included.",
                "M13.6",
            ),
            Mistake(
                "linear_gradient",
                regression.mse_gradient,
                "That is the gradient for the linear model. The link appears nowhere in it.",
                "M13.6",
            ),
            Mistake(
                "no_slope",
                partial(_chain, slope=lambda u, f: 1),
                "The link's slope is missing. It cancels for cross-entropy, but not for squared loss.",
            ),
            Mistake(
                "slope_from_input",
                partial(_chain, slope=lambda u, f: u * (1 - u)),
                "You compute the slope as u(1 - u), from the sigmoid's input. It needs its output.",
            ),
            Mistake(
                "sigmoid_twice",
                partial(_chain, slope=lambda u, f: _sigmoid_slope(f)),
                "Your slope puts f through the sigmoid a second time. f is sig(u) already.",
            ),
            Mistake(
                "sums",
                lambda w, X, y: link_gradient(w, X, y) * len(y),
                "You sum over the points, but c is a mean.",
            ),
            Mistake(
                "no_sigmoid",
                partial(_chain, link=np.positive),
                "Your f is `X @ w`, which is only u. Put it through the sigmoid first.",
            ),
            Mistake(
                "sigmoid_of_minus_u",
                partial(_chain, link=lambda u: scipy.special.expit(-u)),
                "Your sigmoid falls as u rises. The exponent in 1 / (1 + exp(-u)) has a minus "
                "sign.",
            ),
            Mistake(
                "sigmoid_without_brackets",
                partial(_chain, link=lambda u: 1 + np.exp(-u)),
                "Your sigmoid needs brackets: `1 / 1 + a` means `(1 / 1) + a`.",
            ),
            Mistake(
                "slope_lacks_f",
                partial(_chain, slope=lambda u, f: 1 - f),
                "Your slope is 1 - f. The sigmoid's slope has a second factor.",
            ),
            Mistake(
                "slope_is_f",
                partial(_chain, slope=lambda u, f: f),
                "You multiply by the sigmoid itself. The chain rule wants its slope, f(1 - f).",
            ),
            Mistake(
                "slope_of_tanh",
                partial(_chain, slope=lambda u, f: 1 - f**2),
                "1 - f² is the slope of tanh. The sigmoid's is f(1 - f).",
            ),
            Mistake(
                "slope_summed",
                partial(_chain, slope=lambda u, f: f @ (1 - f)),
                "`f @ (1 - f)` adds the slopes of all the points. Each residual needs its own, so "
                "use `*`.",
            ),
            Mistake(
                "slope_from_targets",
                lambda w, X, y: _chain(w, X, y, lambda u, f: y * (1 - y)),
                "You compute the slope from the targets y. It comes from the predictions f.",
            ),
            Mistake(
                "divides_by_weights",
                lambda w, X, y: link_gradient(w, X, y) * len(y) / len(w),
                "You divide by the number of weights, but n is the number of points.",
            ),
            Mistake(
                "returns_loss",
                lambda w, X, y: np.mean((scipy.special.expit(X @ w) - y) ** 2) / 2,
                "That is the loss c itself. Its gradient has one entry for each weight.",
            ),
        ],
    ),
]
