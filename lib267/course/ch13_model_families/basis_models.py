"""Chapter 13's exercises on the shared likelihood, the bases and the link."""

import numpy as np
import scipy

from lib267 import bases, features, regression
from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, TOY_X, design, numbers
from lib267.exercises import Cases, Code, Mistake, Rng

SIZES = [(4, 1), (3, 5), (6, 2), (25, 4)]


def fitted_noise(y: Array, f: Array) -> tuple[float, float]:
    var = np.mean((y - f) ** 2)
    return var, len(y) / 2 * (1 + np.log(2 * np.pi * var))


def _nll_at(y: Array, f: Array, var: float) -> tuple[float, float]:
    return var, np.sum((y - f) ** 2 / var + np.log(2 * np.pi * var)) / 2


def noise_cases(rng: Rng) -> Cases:
    yield np.array([3.0, -1.0]), np.array([1.0, 1.0])
    for n in (3, 5, 8, 600):
        yield numbers(rng, n, mean=3), numbers(rng, n, mean=2)


def tanh_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 2.0]), np.array([0.0, -1.0]), 1
    for (n, k), power in zip(SIZES, (2, 3, 1, 2), strict=True):
        yield numbers(rng, n, sd=1), numbers(rng, k, sd=1), power


def radial_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 3.0]), np.array([0.0, 2.0]), 2.0
    for (n, k), length in zip(SIZES, (0.6, 1.5, 3.0, 0.8), strict=True):
        yield numbers(rng, n, sd=1), numbers(rng, k, sd=1), length


def _gaps(x: Array, centres: Array) -> Array:
    return x[:, np.newaxis] - centres


def fourier_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 0.125, 0.25]), np.array([1.0, 2.0])
    for n, k in SIZES:
        yield numbers(rng, n), rng.uniform(0.1, 3, k).round(2)


def _interleaved(x: Array, frequencies: Array) -> Array:
    return np.hstack([bases.fourier_basis(x, np.array([omega])) for omega in frequencies])


def basis_cases(rng: Rng) -> Cases:
    yield TOY_X[:, np.newaxis], np.array([1.0, 4.0, 2.0]), 2.0, np.array([[0.0], [4.0]])
    for n, k, m, lam in [(7, 2, 3, 0.5), (9, 4, 5, 3.0), (12, 3, 2, 0.0), (6, 3, 6, 10.0)]:
        yield numbers(rng, n, k, mean=1), numbers(rng, n, mean=5), lam, numbers(rng, m, k)


def link_gradient(w: Array, X: Array, y: Array) -> Array:
    f = 1 / (1 + np.exp(-X @ w))
    return X.T @ ((f - y) * f * (1 - f)) / len(y)


def _chain(w: Array, X: Array, y: Array, fault: str) -> Array:
    u = X @ w
    f = scipy.special.expit(u)
    residuals = (u if fault == "residual" else f) - y
    slopes = {"no slope": 1, "slope of u": u * (1 - u), "twice": scipy.special.expit(f)}
    slope = slopes.get(fault, f * (1 - f))
    return X.T @ (residuals * (slope * (1 - slope) if fault == "twice" else slope)) / len(y)


def link_cases(rng: Rng) -> Cases:
    yield np.zeros(2), TOY_DESIGN, np.array([0.9, 0.6, 0.2])
    for n, d in [(5, 1), (6, 2), (4, 4), (30, 3)]:
        yield numbers(rng, d + 1, sd=0.5), design(rng, n, d), rng.random(n).round(2)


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
        ],
    ),
    Code(
        "tanh_basis",
        bases.tanh_basis,
        tanh_cases,
        topics="13.5 13.6",
        hints=[
            "Entry (i, k) pairs input i with shift k.",
            "`x[:, np.newaxis] + shifts` is the table of all the sums. Apply `np.tanh`, then the power.",
        ],
        mistakes=[
            Mistake(
                "subtracts_shift",
                lambda x, shifts, power: bases.tanh_basis(x, -shifts, power),
                "You subtract the shift. Here it is added, so the step is centred at minus γ.",
            ),
            Mistake(
                "power_inside",
                lambda x, shifts, power: np.tanh(_gaps(x, -shifts) ** power),
                "You take the power before the tanh. It applies to the tanh's result.",
            ),
            Mistake(
                "shift_outside",
                lambda x, shifts, power: _gaps(np.tanh(x), -shifts) ** power,
                "Added after the tanh, a shift moves the step up. It should move it sideways.",
            ),
            Mistake(
                "ignores_power",
                lambda x, shifts, power: bases.tanh_basis(x, shifts),
                "That is right for power 1 only. Raise each entry to `power`.",
            ),
        ],
    ),
    Code(
        "radial_basis",
        bases.radial_basis,
        radial_cases,
        topics="13.5 13.7",
        forbid="rbf_kernel RBF",
        equivalent={"x[:, np.newaxis] - centres -> centres - x[:, np.newaxis]": "it is squared"},
        hints=[
            "Start from the table of differences between every input and every centre.",
            "That table is `x[:, np.newaxis] - centres`. Square it, and mind the brackets in "
            "`/ (2 * length**2)`.",
        ],
        mistakes=[
            Mistake(
                "length_as_gamma",
                lambda x, c, length: np.exp(-length * _gaps(x, c) ** 2),
                "You use `length` as γ, so a longer length makes your bumps narrower.",
            ),
            Mistake(
                "missing_brackets",
                lambda x, c, length: np.exp(-(_gaps(x, c) ** 2) / 2 * length**2),
                "You multiply by ℓ² where you should divide: `a / 2 * b` means `(a / 2) * b`.",
            ),
            Mistake(
                "length_not_squared",
                lambda x, c, length: np.exp(-(_gaps(x, c) ** 2) / (2 * length)),
                "ℓ is a length, like a standard deviation, so it is squared just as the distance is.",
            ),
            Mistake(
                "no_half",
                lambda x, c, length: np.exp(-((_gaps(x, c) / length) ** 2)),
                "Your bumps are too narrow, because the 2 in 2ℓ² is missing.",
            ),
            Mistake(
                "distance_not_squared",
                lambda x, c, length: np.exp(-np.abs(_gaps(x, c)) / (2 * length**2)),
                "The distance is not squared, so your bumps have sharp peaks.",
            ),
            Mistake(
                "normalised",
                lambda x, c, ell: bases.radial_basis(x, c, ell) / (np.sqrt(2 * np.pi) * ell),
                "That is a Gaussian density. A bump need not integrate to 1: its peak is 1.",
            ),
        ],
    ),
    Code(
        "fourier_basis",
        bases.fourier_basis,
        fourier_cases,
        topics="13.5 13.8",
        hints=[
            "Make the table of angles once, then take its sine and its cosine.",
            "`np.outer(x, frequencies)` holds every product, and `np.hstack` joins two tables.",
        ],
        mistakes=[
            Mistake(
                "radians_per_unit",
                lambda x, omega: bases.fourier_basis(x, omega / (2 * np.pi)),
                "Your waves are too slow. ω counts whole cycles, and one cycle is 2π radians.",
            ),
            Mistake(
                "frequency_as_period",
                lambda x, omega: bases.fourier_basis(x, 1 / omega),
                "You divide by ω, as if it were a period. A higher frequency is a faster wave.",
            ),
            Mistake(
                "interleaved",
                _interleaved,
                "Your sines and cosines alternate. That fits as well, but we want all the sines first.",
            ),
            Mistake(
                "cosines_first",
                lambda x, omega: np.roll(bases.fourier_basis(x, omega), len(omega), axis=1),
                "Your cosines come first. That fits as well, but we want the sines first.",
            ),
            Mistake(
                "adds_the_pair",
                lambda x, omega: sum(np.hsplit(bases.fourier_basis(x, omega), 2)),
                "You add each sine to its cosine, which fixes where the wave peaks. They need "
                "separate columns, to get separate weights.",
            ),
        ],
    ),
    Code(
        "basis_predictions",
        bases.basis_predictions,
        basis_cases,
        topics="13.3 13.5",
        forbid="Ridge",
        hints=[
            "`ridge` expects a first column of ones, and so do the weights that it returns.",
            "Fit on `design_matrix(Phi)`, and multiply `design_matrix(Phi_new)` by the weights.",
        ],
        mistakes=[
            Mistake(
                "no_ones",
                lambda Phi, y, lam, new: new @ regression.ridge(Phi, y, lam, intercept=False),
                "Your model has no intercept. `Phi` holds only the basis functions, so the column "
                "of ones is yours to add.",
            ),
            Mistake(
                "ridge_without_ones",
                lambda Phi, y, lam, new: new @ regression.ridge(Phi, y, lam),
                "`ridge` needs a column of ones first, for the intercept, and `Phi` has none.",
            ),
            Mistake(
                "penalises_intercept",
                lambda Phi, y, lam, new: (
                    features.design_matrix(new)
                    @ regression.ridge(features.design_matrix(Phi), y, lam, intercept=False)
                ),
                "You penalise the intercept too, which drags every prediction towards zero.",
            ),
            Mistake(
                "ignores_penalty",
                lambda Phi, y, lam, new: bases.basis_predictions(Phi, y, 0, new),
                "That is the plain least-squares fit: `lam` has no effect on it.",
            ),
            Mistake(
                "predicts_at_training_inputs",
                lambda Phi, y, lam, new: bases.basis_predictions(Phi, y, lam, Phi),
                "Those are the predictions for the training rows, not for `Phi_new`.",
            ),
            Mistake(
                "returns_weights",
                lambda Phi, y, lam, new: regression.ridge(features.design_matrix(Phi), y, lam),
                "Those are the fitted weights. Now use them to predict for `Phi_new`.",
            ),
        ],
    ),
    Code(
        "link_gradient",
        link_gradient,
        link_cases,
        topics="13.9",
        hints=[
            "Compute the predictions f first. Both the residual and the link's slope come from them.",
            "Multiply the residuals by `f * (1 - f)`, entry by entry, before `X.T @` sums them.",
        ],
        mistakes=[
            Mistake(
                "residual_omits_link",
                lambda w, X, y: _chain(w, X, y, "residual"),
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
                lambda w, X, y: _chain(w, X, y, "no slope"),
                "The link's slope is missing. It cancels for cross-entropy, but not for squared loss.",
            ),
            Mistake(
                "slope_from_input",
                lambda w, X, y: _chain(w, X, y, "slope of u"),
                "You compute the slope as u(1 - u), from the sigmoid's input. It needs its output.",
            ),
            Mistake(
                "sigmoid_twice",
                lambda w, X, y: _chain(w, X, y, "twice"),
                "Your slope puts f through the sigmoid a second time. f is sig(u) already.",
            ),
            Mistake(
                "sums",
                lambda w, X, y: link_gradient(w, X, y) * len(y),
                "You sum over the points, but c is a mean.",
            ),
        ],
    ),
]
