"""Chapter 8's exercises on the linear model and its noise."""

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import (
    TOY_DESIGN,
    TOY_Y,
    balanced,
    balanced_design,
    design,
    far,
    negatives,
    not_uniform,
    numbers,
    positive,
)
from lib267.course.structured import small_weights, structured_fits
from lib267.exercises import Cases, Rng, code

SIZES = [(5, 1), (6, 2), (4, 3), (9, 4), (40, 5)]


def input_cases(rng: Rng) -> Cases:
    yield (np.array([[2.0], [5.0], [7.0]]),)
    for n, d in SIZES:
        yield (numbers(rng, n, d),)
    yield (balanced(rng, 6, 2),)
    yield (design(rng, 3, 1),)  # an input that happens to be constant is still an input
    yield (numbers(rng, 3, 3),)  # a square table


@code(cases=input_cases, topics="8.1")
def design_matrix(inputs: Array) -> Array:
    """The inputs, with a column of ones first.

    inputs: shape (n, d). Returns shape (n, d + 1).
    """
    ones = np.ones(len(inputs))
    return np.column_stack([ones, inputs])


def fit_cases(rng: Rng) -> Cases:
    yield np.array([2.0, -1.0]), TOY_DESIGN, TOY_Y
    for n, d in SIZES:
        yield numbers(rng, d + 1), design(rng, n, d), numbers(rng, n)
    yield from structured_fits(rng)
    yield np.array([2.0, -1.0]), TOY_DESIGN[2:], TOY_Y[2:]
    yield numbers(rng, 5, sd=0.5), design(rng, 3, 4), numbers(rng, 3)  # more features than points


def predict_cases(rng: Rng) -> Cases:
    for w, X, _ in fit_cases(rng):
        if len(X) > 1:  # a right answer may drop an axis of length 1
            yield w, X


@code(cases=predict_cases, topics="8.1")
def predict(w: Array, X: Array) -> Array:
    """One prediction for each row of X.

    w: shape (d + 1,). X: shape (n, d + 1). Returns shape (n,).
    """
    return X @ w


def simulation_cases(rng: Rng) -> Cases:
    for d, var in ((1, 4.0), (2, 0.09), (3, round(rng.uniform(6, 12), 1))):
        yield numbers(rng, d + 1, mean=3, sd=0.5), design(rng, 8000, d), var, rng
    yield small_weights(rng), np.tile(balanced_design(rng, 8, 5), (250, 1)), 2.25, rng
    yield np.zeros(2), design(rng, 2000, 1), 0.25, rng
    yield negatives(rng, 2), design(rng, 2000, 1) * [1, -1], 4.0, rng


def _noise_symptom(y: Array, w: Array, X: Array, var: float) -> str | None:
    noise, n = y - X @ w, len(y)
    if np.ptp(noise) < 1e-9:
        return "no_noise" if abs(noise[0]) < 1e-9 else "one_shared_draw"
    # The noise should be orthogonal to a constant, and to the predictions even if they are constant.
    trends = np.array([np.ones(n), X @ w - np.mean(X @ w)])
    if far(trends @ noise, 0, noise.std() * np.linalg.norm(trends, axis=1)):
        return "Your targets are not centred on `X @ w`. The noise is added to it, and has mean 0."
    if far(np.log(noise.var() / var), 0, np.sqrt(2 / n)):
        if not far(np.log(noise.var() / var**2), 0, np.sqrt(2 / n)):
            return "variance_as_scale"
        return f"Your noise has variance {noise.var():.3g}, but it should have {var:g}."
    if not_uniform(scipy.special.ndtr(noise / np.sqrt(var))):
        return "Your noise has the right mean and variance, but it is not Gaussian."
    return None


def verify_targets(y: Array, w: Array, X: Array, var: float, _: Rng) -> str | None:
    symptom = _noise_symptom(y, w, X, var)
    noise = y - X @ w
    if symptom is None or np.ptp(noise) < 1e-9:
        return symptom
    if not not_uniform((noise - noise.min()) / np.ptp(noise)):
        return "uniform_noise"
    for mistake, z in {
        "squares_variance": noise / var**2,
        "unit_noise": noise - noise.mean(),
        "noise_only": y / np.sqrt(var),
        "predictions_twice": (noise - X @ w) / np.sqrt(var),
        "multiplies_noise": y / (X @ w + 1e-12) / np.sqrt(var),
    }.items():
        if not not_uniform(scipy.special.ndtr(z)):
            return mistake
    return symptom


@code(
    cases=simulation_cases,
    topics="8.1",
    verify=verify_targets,
    inapplicable=positive("var"),
    equivalent={"X @ w + noise -> X @ w - noise": "the noise is symmetric"},
)
def simulate_targets(w: Array, X: Array, var: float, rng: Rng) -> Array:
    """Targets drawn from the model: the predictions plus independent N(0, var) noise.

    w: shape (d + 1,). X: shape (n, d + 1). var: a number. rng: a generator. Returns shape (n,).
    """
    noise = rng.normal(0, np.sqrt(var), size=len(X))
    return X @ w + noise
