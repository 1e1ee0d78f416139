"""Chapter 10's exercises on bias and variance."""

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import (
    TOY_X,
    TOY_Y,
    balanced,
    far,
    negatives,
    non_negative,
    not_uniform,
    numbers,
    positive,
)
from lib267.course.ch10_regularization.moments import Pair, map_slope_moments
from lib267.exercises import Cases, Rng, code


def simulation_cases(rng: Rng) -> Cases:
    yield TOY_X, 2.0, 4.0, 7.0, 3000, rng
    yield np.array([0.5, 1.0, 1.5, 2.0]), round(rng.uniform(-4, -2), 1), 0.25, 3.0, 2500, rng
    yield np.array([2.0, -1.0]), round(rng.uniform(2, 4), 1), 9.0, 0.0, 2000, rng
    yield balanced(rng, 6), 0.0, 4.0, 5.0, 2000, rng
    yield -TOY_X, -2.0, 4.0, 7.0, 2000, rng
    yield np.array([2.0]), 1.5, 4.0, 3.0, 2000, rng


def _mistaken_moments(x: Array, omega: float, var: float, lam: float) -> dict[str, Pair]:
    """The mean and the variance of each mistake's slopes, however its noise is drawn."""
    S = x @ x
    denominators = {
        "no_penalty": S,
        "lambda_per_point": S + lam * len(x),
        "square_of_sum": x.sum() ** 2 + lam,
        "inputs_not_squared": x.sum() + lam,
        "counts_inputs": len(x) + lam,
    }
    variances_of_sum = {  # of Σxy
        "variance_as_scale": var**2 * S,
        "ignores_variance": S,
        "shared_noise": var * x.sum() ** 2,
        "noise_on_inputs": omega**2 * var * S,
        "noise_on_slope": var * S**2,
    }
    right = S + lam
    return {
        **{name: (omega * S / d, var * S / d**2) for name, d in denominators.items()},
        "lambda_outside": (omega + lam, var / S),
        **{name: (omega * S / right, v / right**2) for name, v in variances_of_sum.items()},
    }


def verify_slopes(
    slopes: Array, x: Array, omega: float, var: float, lam: float, repeats: int, _: Rng
) -> str | None:
    bias, variance = map_slope_moments(x, omega, var, lam)

    def centred_on(mean: float) -> bool:
        return not far(slopes.mean(), mean, slopes.std() / np.sqrt(repeats))

    def has_variance(expected: float) -> bool:
        return not far(np.log(slopes.var() / expected), 0, np.sqrt(2 / repeats))

    if np.ptp(slopes) < 1e-9:
        return "one_dataset"
    if centred_on(omega + bias) and has_variance(variance):
        if not_uniform(scipy.special.ndtr((slopes - omega - bias) / np.sqrt(variance))):
            return "Your slopes have the right mean and variance, but their noise is not Gaussian."
        return None
    # Independent slopes differ from their neighbours with twice their variance.
    if np.diff(slopes).var() < slopes.var() / 2:
        return "noise_piles_up"
    for name, (their_mean, their_variance) in _mistaken_moments(x, omega, var, lam).items():
        if centred_on(their_mean) and has_variance(their_variance):
            return name
    if not centred_on(omega + bias):
        return f"Your slopes average {slopes.mean():.3g}, but should average {omega + bias:.3g}."
    return f"Your slopes have variance {slopes.var():.3g}, but should have {variance:.3g}."


@code(
    cases=simulation_cases,
    topics="10.6 10.7",
    verify=verify_slopes,
    inapplicable=positive("var")
    | non_negative("lam")
    | {"all zeros in x": "no noise would reach the slope"},
    equivalent={"omega * x + noise -> omega * x - noise": "the noise is symmetric"},
)
def simulate_slopes(
    x: Array, omega: float, var: float, lam: float, repeats: int, rng: Rng
) -> Array:
    """The MAP slope for each of `repeats` independent datasets y = omega * x + noise.

    x: shape (n,). omega, var, lam: numbers. repeats: a whole number. rng: a generator.
    Returns shape (repeats,).
    """
    noise = rng.normal(0, np.sqrt(var), size=(repeats, len(x)))
    y = omega * x + noise  # one dataset in each row
    return y @ x / (x @ x + lam)


def backfire_cases(rng: Rng) -> Cases:
    yield TOY_X, 4.0, 7.0
    for n, var, lam in [(2, 0.25, 3.0), (4, 9.0, 0.5), (6, 2.5, 40.0)]:
        yield rng.uniform(0.5, 2, n).round(1), var, lam
    yield balanced(rng, 6), 2.5, 6.0
    yield negatives(rng, 3), 4.0, 7.0
    yield np.array([2.0]), 9.0, 3.0
    yield np.array([1.0, 2.0]), 2.0, 0.01  # a weak prior backfires only on a steep slope


def verify_backfire(omega: float, x: Array, var: float, lam: float) -> str | None:
    bias, variance = map_slope_moments(x, omega, var, lam)
    mle_error = var / (x @ x)
    ratio = (bias**2 + variance) / mle_error
    if abs(ratio - 2) <= 0.02:
        return None
    if np.isclose(ratio, 1):
        return "breaks_even"
    if np.isclose(ratio, 4):
        return "doubles_the_root"
    if np.isclose(bias**2, 2 * mle_error):
        return "bias_alone"
    return f"At your slope the MAP's mean squared error is {ratio:.3g} times the MLE's, not twice."


@code(
    cases=backfire_cases,
    topics="10.7 10.9",
    verify=verify_backfire,
    inapplicable=positive("var lam"),
)
def slope_that_backfires(x: Array, var: float, lam: float) -> float:
    """A true slope at which the MAP slope has twice the mean squared error of the MLE.

    x: shape (n,). var, lam: positive numbers. Returns a number.
    """
    # The MLE is unbiased, so its error is all variance. The MAP's also has a squared bias.
    # Only the bias depends on omega: it is omega times (r - 1), where r is the shrinkage factor.
    # So find the squared bias that is needed, take its root, and solve for omega.
    S = x @ x
    variance = var * S / (S + lam) ** 2
    bias_squared = 2 * var / S - variance  # what it takes to reach twice the MLE's error
    return np.sqrt(bias_squared) * (S + lam) / lam


def split_cases(rng: Rng) -> Cases:
    yield np.array([[1.0, 0.0], [2.0, 0.0], [6.0, 3.0]]), np.array([1.0, 4.0])
    for fits, m in [(2, 3), (5, 4), (12, 7)]:
        yield numbers(rng, fits, m), numbers(rng, m)
    yield balanced(rng, 7, 6), balanced(rng, 6)
    yield np.tile(TOY_Y, (2, 1)), np.zeros(3)  # all bias
    yield balanced(rng, 6, 3), np.zeros(3)  # all variance
    yield negatives(rng, 4, 3), negatives(rng, 3)
    yield np.array([[1.0], [2.0], [6.0]]), np.array([1.0])
    yield np.array([[1.0, 2.0, 6.0]]), TOY_Y
    yield numbers(rng, 4, 4), numbers(rng, 4)  # as many fits as inputs


@code(cases=split_cases, topics="10.9")
def bias_variance_split(predictions: Array, truth: Array) -> Pair:
    """The squared bias and the variance of the fits, each averaged over the test inputs.

    predictions: shape (fits, m). truth: shape (m,), the true curve, without noise.
    Returns two numbers: (squared bias, variance).
    """
    average_fit = predictions.mean(axis=0)
    return np.mean((average_fit - truth) ** 2), np.mean(predictions.var(axis=0))
