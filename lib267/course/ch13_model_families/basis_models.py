"""Chapter 13's exercises on basis functions."""

import numpy as np
import scipy

from lib267 import bases, features, regression
from lib267.arguments import Array
from lib267.course.cases import TOY_X, balanced, extremes, numbers
from lib267.course.structured import MODERATE, structured_splits
from lib267.exercises import Cases, Code, Mistake, Rng

SIZES = [(4, 1), (3, 5), (6, 2), (25, 4)]
NO_TABLE = (
    "Two flat arrays are paired off entry by entry. For a table of every pair, make `x` a column "
    "first."
)
EXTRA_ONES = "Your first column is all ones. Leave it out: `basis_predictions` will add it."


def tanh_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 2.0]), np.array([0.0, -1.0]), 1
    for (n, k), power in zip(SIZES, (2, 3, 1, 2), strict=True):
        yield numbers(rng, n, sd=1), numbers(rng, k, sd=1), power
    yield balanced(rng, 7), balanced(rng, 6), 3
    yield np.zeros(2), np.array([-30.0, 0.5, 30.0]), 1
    yield np.array([-30.0, 0.5, 30.0]), np.zeros(2), 2


def radial_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 3.0]), np.array([0.0, 2.0]), 2.0
    for (n, k), length in zip(SIZES, (0.6, 1.5, 3.0, 0.8), strict=True):
        yield numbers(rng, n, sd=1), numbers(rng, k, sd=1), length
    yield balanced(rng, 7), balanced(rng, 6), 1.5
    yield np.zeros(2), TOY_X, 1.5
    yield TOY_X, np.zeros(2), 1.5
    for x in extremes(rng, 3):
        yield x, np.array([3.0, -2.5]), 1.5


def _gaps(x: Array, centres: Array) -> Array:
    return x[:, np.newaxis] - centres


def fourier_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 0.125, 0.25]), np.array([1.0, 2.0])
    for n, k in SIZES:
        yield numbers(rng, n), rng.uniform(0.1, 3, k).round(2)
    yield balanced(rng, 7), balanced(rng, 6) / 4
    yield np.zeros(2), TOY_X
    yield TOY_X, np.zeros(1)


def _interleaved(x: Array, frequencies: Array) -> Array:
    return np.hstack([bases.fourier_basis(x, np.array([omega])) for omega in frequencies])


def basis_cases(rng: Rng) -> Cases:
    yield TOY_X[:, np.newaxis], np.array([1.0, 4.0, 2.0]), 2.0, np.array([[0.0], [4.0]])
    for n, k, m, lam in [(7, 2, 3, 0.5), (9, 4, 5, 3.0), (12, 3, 2, 0.0), (6, 3, 6, 10.0)]:
        yield numbers(rng, n, k, mean=1), numbers(rng, n, mean=5), lam, numbers(rng, m, k)
    for Phi, y, Phi_new, _ in structured_splits(rng):
        yield Phi, y, 1.5, Phi_new


def _sines_and_cosines(x: Array, frequencies: Array) -> list[Array]:
    return np.hsplit(bases.fourier_basis(x, frequencies), 2)


def _weights(Phi: Array, y: Array, lam: float) -> Array:
    return regression.ridge(features.design_matrix(Phi), y, lam)


EXERCISES = [
    Code(
        "tanh_basis",
        bases.tanh_basis,
        tanh_cases,
        topics="13.5 13.6",
        inapplicable=MODERATE,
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
            Mistake(
                "multiplies_by_shift",
                lambda x, shifts, power: np.tanh(np.outer(x, shifts)) ** power,
                "You multiply x by γ, which changes a step's steepness. A shift is added.",
            ),
            Mistake(
                "multiplies_by_power",
                lambda x, shifts, power: bases.tanh_basis(x, shifts) * power,
                "You multiply by `power`. To raise to a power, write `**`.",
            ),
            Mistake(
                "tangent",
                lambda x, shifts, power: np.tan(_gaps(x, -shifts)) ** power,
                "`np.tan` is the tangent of an angle. The smooth step is `np.tanh`.",
            ),
            Mistake(
                "sigmoid",
                lambda x, shifts, power: scipy.special.expit(_gaps(x, -shifts)) ** power,
                "That is the sigmoid, which runs from 0 to 1. The tanh runs from -1 to 1.",
            ),
            Mistake("no_table", lambda x, shifts, power: np.tanh(x + shifts) ** power, NO_TABLE),
            Mistake(
                "ones",
                lambda x, shifts, power: features.design_matrix(bases.tanh_basis(x, shifts, power)),
                EXTRA_ONES,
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
            Mistake(
                "no_minus",
                lambda x, c, length: np.exp(_gaps(x, c) ** 2 / (2 * length**2)),
                "Your functions grow away from their centres. The exponent needs a minus sign, "
                "outside the square.",
            ),
            Mistake(
                "adds_centre",
                lambda x, c, length: bases.radial_basis(x, -c, length),
                "You add the centre, so each bump peaks at -c. A distance is a difference.",
            ),
            Mistake(
                "squares_the_two",
                lambda x, c, length: np.exp(-((_gaps(x, c) / (2 * length)) ** 2)),
                "Your bumps are too wide: in 2ℓ², only ℓ is squared, and not the 2.",
            ),
            Mistake(
                "divides_by_gamma",
                lambda x, c, length: np.exp(-(_gaps(x, c) ** 2) * 2 * length**2),
                "Your exponent is multiplied by 2ℓ². It should be divided by it.",
            ),
            Mistake(
                "signed_difference",
                lambda x, c, length: np.exp(-_gaps(x, c) / (2 * length**2)),
                "The difference x - c is not squared, so your functions blow up to the left of "
                "their centres.",
            ),
            Mistake(
                "square_outside",
                lambda x, c, length: np.exp(-_gaps(x, c) / length**2),
                "You square the exponential. It is the distance, inside it, that is squared.",
            ),
            Mistake(
                "norm_of_the_table",
                lambda x, c, length: np.exp(-np.sum(_gaps(x, c) ** 2) / (2 * length**2)),
                "A norm or sum has merged all the distances into one. With one input, each "
                "distance is just the size of one difference, so square the table entry by entry.",
            ),
            Mistake(
                "no_table", lambda x, c, length: np.exp(-((x - c) ** 2) / (2 * length**2)), NO_TABLE
            ),
            Mistake(
                "ones",
                lambda x, c, length: features.design_matrix(bases.radial_basis(x, c, length)),
                EXTRA_ONES,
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
                lambda x, omega: sum(_sines_and_cosines(x, omega)),
                "You add each sine to its cosine, which fixes where the wave peaks. They need "
                "separate columns, to get separate weights.",
            ),
            Mistake(
                "half_cycles",
                lambda x, omega: bases.fourier_basis(x, omega / 2),
                "Your waves are half as fast as they should be. A whole cycle is 2π radians, not "
                "π.",
            ),
            Mistake(
                "adds_frequency",
                lambda x, omega: np.hstack(
                    [g(2 * np.pi * _gaps(x, -omega)) for g in (np.sin, np.cos)]
                ),
                "You add ω to x, which only shifts a wave. A frequency multiplies x.",
            ),
            Mistake(
                "two_pi_outside",
                lambda x, omega: 2 * np.pi * bases.fourier_basis(x, omega / (2 * np.pi)),
                "Your 2π multiplies the wave's height. It belongs inside, with the angle.",
            ),
            Mistake(
                "stacked_rows",
                lambda x, omega: np.vstack(_sines_and_cosines(x, omega)),
                "Your cosines are below the sines, as extra rows. Put them beside, with "
                "`np.hstack` or `axis=1`.",
            ),
            Mistake(
                "not_joined",
                _sines_and_cosines,
                "Your sines and cosines are two separate tables. Join them side by side into one.",
            ),
            Mistake(
                "sines_only",
                lambda x, omega: _sines_and_cosines(x, omega)[0],
                "Those are the sines alone. The cosines follow, in K more columns.",
            ),
            Mistake(
                "no_table",
                lambda x, omega: np.hstack([g(2 * np.pi * x * omega) for g in (np.sin, np.cos)]),
                NO_TABLE,
            ),
            Mistake(
                "ones",
                lambda x, omega: features.design_matrix(bases.fourier_basis(x, omega)),
                EXTRA_ONES,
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
                lambda Phi, y, lam, new: _weights(Phi, y, lam),
                "Those are the fitted weights. Now use them to predict for `Phi_new`.",
            ),
            Mistake(
                "drops_intercept",
                lambda Phi, y, lam, new: new @ _weights(Phi, y, lam)[1:],
                "You fit an intercept, the first weight, but leave it out of the predictions.",
            ),
            Mistake(
                "no_ones_on_new_rows",
                lambda Phi, y, lam, new: new @ _weights(Phi, y, lam),
                "The weights include the intercept, so `Phi_new` needs its column of ones too.",
            ),
            Mistake(
                "intercept_last",
                lambda Phi, y, lam, new: (
                    features.design_matrix(new) @ np.roll(_weights(Phi, y, lam), 1)
                ),
                "You take the last weight for the intercept. The ones come first, so it is the "
                "first.",
            ),
            Mistake(
                "mean_as_intercept",
                lambda Phi, y, lam, new: y.mean() + new @ _weights(Phi, y, lam)[1:],
                "The mean of y is the intercept only if the columns are centred. Use the fitted "
                "one.",
            ),
            Mistake(
                "penalty_times_n",
                lambda Phi, y, lam, new: bases.basis_predictions(Phi, y, lam * len(y), new),
                "Your penalty is n times too strong. The squared errors are summed, so `lam` goes "
                "in as it is.",
            ),
            Mistake(
                "penalty_over_n",
                lambda Phi, y, lam, new: bases.basis_predictions(Phi, y, lam / len(y), new),
                "Your penalty is n times too weak. The squared errors are summed, so `lam` goes "
                "in as it is.",
            ),
        ],
    ),
]
