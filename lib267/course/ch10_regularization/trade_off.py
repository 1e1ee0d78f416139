"""Chapter 10's exercises on bias and variance."""

from collections.abc import Callable

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import (
    TOY_X,
    TOY_Y,
    balanced,
    far,
    non_negative,
    not_uniform,
    numbers,
    positive,
)
from lib267.course.ch10_regularization.moments import Pair, map_slope_moments
from lib267.exercises import Cases, Code, Mistake, Rng


def simulate_slopes(
    x: Array, omega: float, var: float, lam: float, repeats: int, rng: Rng
) -> Array:
    noise = rng.normal(0, np.sqrt(var), size=(repeats, len(x)))
    y = omega * x + noise  # one dataset in each row
    return y @ x / (x @ x + lam)


def simulation_cases(rng: Rng) -> Cases:
    yield TOY_X, 2.0, 4.0, 7.0, 3000, rng
    yield np.array([0.5, 1.0, 1.5, 2.0]), round(rng.uniform(-4, -2), 1), 0.25, 3.0, 2500, rng
    yield np.array([2.0, -1.0]), round(rng.uniform(2, 4), 1), 9.0, 0.0, 2000, rng
    yield balanced(rng, 6), 0.0, 4.0, 5.0, 2000, rng


#: The mean and the variance of a mistake's slopes, from x, S = Σx², ω, σ² and λ.
Moments = Callable[[Array, float, float, float, float], Pair]


def _over(denominator: Callable[[Array, float, float], float]) -> Moments:
    """Slopes that divide Σxy by `denominator(x, S, lam)`."""
    return lambda x, S, omega, var, lam: (
        omega * S / denominator(x, S, lam),
        var * S / denominator(x, S, lam) ** 2,
    )


def _scattered(variance: Callable[[Array, float, float], float]) -> Moments:
    """Slopes with the right mean, for which Σxy has the variance `variance(x, omega, var)`."""
    return lambda x, S, omega, var, lam: (
        omega * S / (S + lam),
        variance(x, omega, var) / (S + lam) ** 2,
    )


FAULTY_SLOPES: dict[str, Moments] = {
    "no_penalty": _over(lambda x, S, lam: S),
    "lambda_per_point": _over(lambda x, S, lam: S + lam * len(x)),
    "square_of_sum": _over(lambda x, S, lam: x.sum() ** 2 + lam),
    "inputs_not_squared": _over(lambda x, S, lam: x.sum() + lam),
    "counts_inputs": _over(lambda x, S, lam: len(x) + lam),
    "lambda_outside": lambda x, S, omega, var, lam: (omega + lam, var / S),
    "variance_as_scale": _scattered(lambda x, omega, var: var**2 * x @ x),
    "ignores_variance": _scattered(lambda x, omega, var: x @ x),
    "shared_noise": _scattered(lambda x, omega, var: var * x.sum() ** 2),
    "noise_on_inputs": _scattered(lambda x, omega, var: omega**2 * var * x @ x),
    "noise_on_slope": _scattered(lambda x, omega, var: var * (x @ x) ** 2),
}


def _slopes_of(name: str) -> Callable[..., Array]:
    def slopes(x: Array, omega: float, var: float, lam: float, repeats: int, rng: Rng) -> Array:
        mean, variance = FAULTY_SLOPES[name](x, x @ x, omega, var, lam)
        return rng.normal(mean, np.sqrt(variance), repeats)

    return slopes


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
    for name, moments in FAULTY_SLOPES.items():
        their_mean, their_variance = moments(x, x @ x, omega, var, lam)
        if centred_on(their_mean) and has_variance(their_variance):
            return name
    if not centred_on(omega + bias):
        return f"Your slopes average {slopes.mean():.3g}, but should average {omega + bias:.3g}."
    return f"Your slopes have variance {slopes.var():.3g}, but should have {variance:.3g}."


def _piling_noise(x: Array, omega: float, var: float, lam: float, repeats: int, rng: Rng) -> Array:
    noise = rng.normal(0, np.sqrt(var), (repeats, len(x))).cumsum(axis=0)
    return (omega * x + noise) @ x / (x @ x + lam)


def slope_that_backfires(x: Array, var: float, lam: float) -> float:
    S = x @ x
    variance = var * S / (S + lam) ** 2
    bias_squared = 2 * var / S - variance  # what it takes to reach twice the MLE's error
    return np.sqrt(bias_squared) * (S + lam) / lam


def backfire_cases(rng: Rng) -> Cases:
    yield TOY_X, 4.0, 7.0
    for n, var, lam in [(2, 0.25, 3.0), (4, 9.0, 0.5), (6, 2.5, 40.0)]:
        yield rng.uniform(0.5, 2, n).round(1), var, lam
    yield balanced(rng, 6), 2.5, 6.0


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


def _slope_with_bias(x: Array, lam: float, bias_squared: float) -> float:
    return np.sqrt(bias_squared) * (x @ x + lam) / lam


def _solving(bias_squared: Callable[[float, float, float], float]) -> Callable[..., float]:
    """The slope whose squared bias is `bias_squared(MLE's variance, MAP's variance, var)`."""
    return lambda x, var, lam: _slope_with_bias(
        x, lam, bias_squared(var / (x @ x), map_slope_moments(x, 0, var, lam)[1], var)
    )


def bias_variance_split(predictions: Array, truth: Array) -> Pair:
    average_fit = predictions.mean(axis=0)
    return np.mean((average_fit - truth) ** 2), np.mean(predictions.var(axis=0))


def split_cases(rng: Rng) -> Cases:
    yield np.array([[1.0, 0.0], [2.0, 0.0], [6.0, 3.0]]), np.array([1.0, 4.0])
    for fits, m in [(2, 3), (5, 4), (12, 7)]:
        yield numbers(rng, fits, m), numbers(rng, m)
    yield balanced(rng, 7, 6), balanced(rng, 6)
    yield np.tile(TOY_Y, (2, 1)), np.zeros(3)  # all bias
    yield balanced(rng, 6, 3), np.zeros(3)  # all variance


EXERCISES = [
    Code(
        "simulate_slopes",
        simulate_slopes,
        simulation_cases,
        verify=verify_slopes,
        equivalent={"omega * x + noise -> omega * x - noise": "the noise is symmetric"},
        topics="10.6 10.7",
        inapplicable=positive("var")
        | non_negative("lam")
        | {"all zeros in x": "no noise would reach the slope"},
        hints=[
            "For each repeat, make new targets at the same inputs, and fit the one weight to them.",
            "One dataset is `y = omega * x + noise`, with a separate draw for every point. "
            "`rng.normal` takes a standard deviation.",
            "Its slope is `x @ y / (x @ x + lam)`. Collect `repeats` of those.",
        ],
        mistakes=[
            Mistake(
                "one_dataset",
                lambda x, omega, var, lam, repeats, rng: np.repeat(
                    simulate_slopes(x, omega, var, lam, 1, rng), repeats
                ),
                "All your slopes are the same. Each repeat needs a new dataset, with fresh noise.",
            ),
            Mistake(
                "no_penalty",
                _slopes_of("no_penalty"),
                "Your slopes are centred on the truth, as the MLE's are. The penalty is missing.",
            ),
            Mistake(
                "lambda_per_point",
                _slopes_of("lambda_per_point"),
                "You add λ once for every point. It is added once, outside the sum.",
                "M10.1",
            ),
            Mistake(
                "variance_as_scale",
                _slopes_of("variance_as_scale"),
                "Your noise has standard deviation `var`. That is σ², but numpy asks for σ.",
            ),
            Mistake(
                "shared_noise",
                _slopes_of("shared_noise"),
                "All the points of a dataset get the same noise. Each needs its own draw.",
            ),
            Mistake(
                "square_of_sum",
                _slopes_of("square_of_sum"),
                "You seem to add the inputs and then square. S is the sum of their squares.",
            ),
            Mistake(
                "inputs_not_squared",
                _slopes_of("inputs_not_squared"),
                "Your denominator seems to add the inputs themselves. S is the sum of their "
                "squares.",
            ),
            Mistake(
                "counts_inputs",
                _slopes_of("counts_inputs"),
                "You seem to divide by n + λ. The denominator has the sum of the squared inputs, "
                "and not their number.",
            ),
            Mistake(
                "lambda_outside",
                _slopes_of("lambda_outside"),
                "You add λ to the slope. It belongs in the denominator, so that needs brackets.",
            ),
            Mistake(
                "ignores_variance",
                _slopes_of("ignores_variance"),
                "Your noise has variance 1, whatever `var` is.",
            ),
            Mistake(
                "noise_on_inputs",
                _slopes_of("noise_on_inputs"),
                "Your noise seems to be multiplied by ω. Add it after multiplying the inputs.",
            ),
            Mistake(
                "noise_on_slope",
                _slopes_of("noise_on_slope"),
                "You seem to add the noise to ω, once for each dataset. Each target gets a draw "
                "of its own.",
            ),
            Mistake(
                "noise_piles_up",
                _piling_noise,
                "Each of your slopes is close to the one before, as when new noise is added to "
                "the old targets. Start each dataset again from `omega * x`.",
            ),
        ],
    ),
    Code(
        "slope_that_backfires",
        slope_that_backfires,
        backfire_cases,
        verify=verify_backfire,
        topics="10.7 10.9",
        inapplicable=positive("var lam"),
        hints=[
            "The MLE's error is all variance, and does not depend on ω. Nor does the MAP's "
            "variance. Only the MAP's bias does.",
            "The MAP's error is its squared bias plus its variance. Set that equal to 2σ²/S.",
            "Solve ω²λ²/(S + λ)² + σ²S/(S + λ)² = 2σ²/S for ω.",
        ],
        mistakes=[
            Mistake(
                "breaks_even",
                lambda x, var, lam: np.sqrt(var * (2 / lam + 1 / (x @ x))),
                "At your slope the two estimators tie. Go further, until the MAP's error is double.",
            ),
            Mistake(
                "bias_alone",
                lambda x, var, lam: _slope_with_bias(x, lam, 2 * var / (x @ x)),
                "You make the squared bias alone twice the MLE's error. The MAP has variance too.",
            ),
            Mistake(
                "no_root",
                lambda x, var, lam: slope_that_backfires(x, var, lam) ** 2,
                "That is ω². Return the slope itself.",
            ),
            Mistake(
                "gives_bias",
                lambda x, var, lam: slope_that_backfires(x, var, lam) * lam / (x @ x + lam),
                "That is the size of the bias that you need. Which true slope produces it?",
            ),
            Mistake(
                "doubles_the_root",
                _solving(lambda mle, v, var: 4 * mle - v),
                "At your slope the root of the error doubles, so the mean squared error is four "
                "times the MLE's.",
            ),
            Mistake(
                "variance_added",
                _solving(lambda mle, v, var: 2 * mle + v),
                "You add the MAP's variance to the target. It is part of the error already, so "
                "the bias has less to make up.",
            ),
            Mistake(
                "variance_of_mle",
                _solving(lambda mle, v, var: mle),
                "You give the MAP the variance of the MLE. Its own is smaller.",
            ),
            Mistake(
                "doubles_own_variance",
                _solving(lambda mle, v, var: v),
                "At your slope the MAP's error is twice its own variance. The target is twice the "
                "MLE's.",
            ),
            Mistake(
                "noise_as_mle_error",
                _solving(lambda mle, v, var: 2 * var - v),
                "You take σ² as the MLE's error. Its variance is σ²/S.",
            ),
            Mistake(
                "lambda_not_squared",
                lambda x, var, lam: slope_that_backfires(x, var, lam) * np.sqrt(lam),
                "Your slope is √λ times too large. The squared bias has λ² in it.",
            ),
            Mistake(
                "lambda_squared_twice",
                lambda x, var, lam: slope_that_backfires(x, var, lam) / lam,
                "Your slope is divided by λ once too often. Outside the root, λ² becomes λ.",
            ),
            Mistake(
                "not_divided_by_lambda",
                lambda x, var, lam: slope_that_backfires(x, var, lam) * lam,
                "That is ωλ. Divide by λ to get the slope.",
            ),
            Mistake(
                "squares_variance",
                lambda x, var, lam: slope_that_backfires(x, var**2, lam),
                "You treat `var` as σ and square it. It is σ² already.",
            ),
            Mistake(
                "square_of_sum",
                lambda x, var, lam: slope_that_backfires(x.sum(keepdims=True), var, lam),
                "You add the inputs and then square. S is the sum of their squares.",
            ),
            Mistake(
                "best_slope",
                lambda x, var, lam: np.sqrt(var / lam),
                "That is the slope for which this λ is the best of all. A penalty backfires on "
                "larger ones.",
            ),
        ],
    ),
    Code(
        "bias_variance_split",
        bias_variance_split,
        split_cases,
        topics="10.9",
        hints=[
            "Take one column at a time: it holds every fit's prediction at one input.",
            "A column's bias is its mean minus the truth there. Square that before you average "
            "over the columns.",
            "`predictions.mean(axis=0)` and `predictions.var(axis=0)` do all the columns at once.",
        ],
        mistakes=[
            Mistake(
                "whole_error_as_bias",
                lambda p, truth: (np.mean((p - truth) ** 2), p.var(axis=0).mean()),
                "Your first number is the whole error, variance included. Bias compares the "
                "average fit with the truth.",
            ),
            Mistake(
                "biases_cancel",
                lambda p, truth: (np.mean(p - truth) ** 2, p.var(axis=0).mean()),
                "You average over the inputs before squaring, so too high here cancels too low there.",
            ),
            Mistake(
                "variance_along_curve",
                lambda p, truth: (bias_variance_split(p, truth)[0], p.var(axis=1).mean()),
                "You measure how each fit varies from input to input. We want how the fits differ "
                "from one another at one input.",
            ),
            Mistake(
                "variance_of_everything",
                lambda p, truth: (bias_variance_split(p, truth)[0], p.var()),
                "You pool all the predictions, so the curve's own shape counts as variance. Take "
                "the variance at each input, then average.",
            ),
            Mistake(
                "variance_about_truth",
                lambda p, truth: (bias_variance_split(p, truth)[0], np.mean((p - truth) ** 2)),
                "You measure the spread around the truth. Variance is spread around the average fit.",
            ),
            Mistake(
                "sample_variance",
                lambda p, truth: (bias_variance_split(p, truth)[0], p.var(axis=0, ddof=1).mean()),
                "You divide by one less than the number of fits. With `ddof=0` the two parts add "
                "up to the whole error exactly.",
            ),
            Mistake(
                "bias_not_squared",
                lambda p, truth: (np.mean(p - truth), p.var(axis=0).mean()),
                "Your first number is the mean bias. Square it at each input before you average.",
            ),
            Mistake(
                "size_of_bias",
                lambda p, truth: (np.abs(p.mean(axis=0) - truth).mean(), p.var(axis=0).mean()),
                "You average the sizes of the biases. Average their squares.",
            ),
            Mistake(
                "one_mean_for_all",
                lambda p, truth: (np.mean((p.mean() - truth) ** 2), p.var(axis=0).mean()),
                "Your average fit is one number for the whole table. Each input needs its own, so "
                "give the mean an axis.",
            ),
            Mistake(
                "difference_of_squares",
                lambda p, truth: (np.mean(p.mean(axis=0) ** 2 - truth**2), p.var(axis=0).mean()),
                "You square the average fit and the truth separately. Square their difference.",
            ),
            Mistake(
                "sd_for_variance",
                lambda p, truth: (bias_variance_split(p, truth)[0], p.std(axis=0).mean()),
                "You average standard deviations. We need variances.",
            ),
            Mistake(
                "variance_of_average_fit",
                lambda p, truth: (bias_variance_split(p, truth)[0], p.mean(axis=0).var()),
                "You average the fits first, which removes their differences. Take the variance "
                "at each input, then average.",
            ),
            Mistake(
                "variance_of_fit_means",
                lambda p, truth: (bias_variance_split(p, truth)[0], p.mean(axis=1).var()),
                "You average each fit over the inputs first. Take the variance at each input, "
                "then average.",
            ),
            Mistake(
                "variance_of_misses",
                lambda p, truth: (bias_variance_split(p, truth)[0], (p - truth).var()),
                "You pool all the misses, so biases that differ between inputs count as variance. "
                "Take the variance at each input, then average.",
            ),
            Mistake(
                "not_averaged",
                lambda p, truth: ((p.mean(axis=0) - truth) ** 2, p.var(axis=0)),
                "Those are the values at each input. Return the mean of each over the inputs.",
            ),
        ],
    ),
]
