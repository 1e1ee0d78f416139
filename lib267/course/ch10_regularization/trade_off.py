"""Chapter 10's exercises on bias and variance."""

from collections.abc import Callable

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import TOY_X, far, not_uniform, numbers
from lib267.exercises import Cases, Code, Mistake, Rng

Pair = tuple[float, float]


def simulate_slopes(
    x: Array, omega: float, var: float, lam: float, repeats: int, rng: Rng
) -> Array:
    noise = rng.normal(0, np.sqrt(var), size=(repeats, len(x)))
    y = omega * x + noise  # one dataset in each row
    return y @ x / (x @ x + lam)


def map_slope_moments(x: Array, omega: float, var: float, lam: float) -> Pair:
    S = x @ x
    return -omega * lam / (S + lam), var * S / (S + lam) ** 2


def simulation_cases(rng: Rng) -> Cases:
    yield TOY_X, 2.0, 4.0, 7.0, 3000, rng
    yield np.array([0.5, 1.0, 1.5, 2.0]), round(rng.uniform(-4, -2), 1), 0.25, 3.0, 2500, rng
    yield np.array([2.0, -1.0]), round(rng.uniform(2, 4), 1), 9.0, 0.0, 2000, rng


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
    if not centred_on(omega + bias):
        if centred_on(omega):
            return "no_penalty"
        if centred_on(omega + map_slope_moments(x, omega, var, lam * len(x))[0]):
            return "lambda_per_point"
        return f"Your slopes average {slopes.mean():.3g}, but should average {omega + bias:.3g}."
    if not has_variance(variance):
        if has_variance(variance * var):
            return "variance_as_scale"
        if has_variance(variance * x.sum() ** 2 / (x @ x)):
            return "shared_noise"
        return f"Your slopes have variance {slopes.var():.3g}, but should have {variance:.3g}."
    if not_uniform(scipy.special.ndtr((slopes - omega - bias) / np.sqrt(variance))):
        return "Your slopes have the right mean and variance, but their noise is not Gaussian."
    return None


def _shared_noise(x: Array, omega: float, var: float, lam: float, repeats: int, rng: Rng) -> Array:
    return (omega * x + rng.normal(0, np.sqrt(var), (repeats, 1))) @ x / (x @ x + lam)


def moment_cases(rng: Rng) -> Cases:
    yield TOY_X, 3.0, 2.0, 6.0
    yield TOY_X, 3.0, 2.0, 0.0
    for n in (1, 4, 9):
        var, lam = rng.uniform(1.5, 6, 2).round(1).tolist()
        yield numbers(rng, n, mean=1), numbers(rng, 1).item(), var, lam


def _other_bias(bias: Callable[[float, float], float]) -> Callable[..., Pair]:
    """The right variance, with `bias(true bias, omega)`."""

    def moments(x: Array, omega: float, var: float, lam: float) -> Pair:
        right, variance = map_slope_moments(x, omega, var, lam)
        return bias(right, omega), variance

    return moments


def _other_variance(variance: Callable[[float, float, float], float]) -> Callable[..., Pair]:
    """The right bias, with `variance(S, var, lam)`."""
    return lambda x, omega, var, lam: (
        map_slope_moments(x, omega, var, lam)[0],
        variance(x @ x, var, lam),
    )


def slope_that_backfires(x: Array, var: float, lam: float) -> float:
    S = x @ x
    variance = var * S / (S + lam) ** 2
    bias_squared = 2 * var / S - variance  # what it takes to reach twice the MLE's error
    return np.sqrt(bias_squared) * (S + lam) / lam


def backfire_cases(rng: Rng) -> Cases:
    yield TOY_X, 4.0, 7.0
    for n, var, lam in [(2, 0.25, 3.0), (4, 9.0, 0.5), (6, 2.5, 40.0)]:
        yield rng.uniform(0.5, 2, n).round(1), var, lam


def verify_backfire(omega: float, x: Array, var: float, lam: float) -> str | None:
    bias, variance = map_slope_moments(x, omega, var, lam)
    mle_error = var / (x @ x)
    ratio = (bias**2 + variance) / mle_error
    if abs(ratio - 2) <= 0.02:
        return None
    if np.isclose(ratio, 1):
        return "breaks_even"
    if np.isclose(bias**2, 2 * mle_error):
        return "bias_alone"
    return f"At your slope the MAP's mean squared error is {ratio:.3g} times the MLE's, not twice."


def _slope_with_bias(x: Array, lam: float, bias_squared: float) -> float:
    return np.sqrt(bias_squared) * (x @ x + lam) / lam


def random_input_moments(S: Array, omega: float, var: float, lam: float) -> Pair:
    r = S / (S + lam)
    v = var * S / (S + lam) ** 2
    return omega * (r.mean() - 1), v.mean() + omega**2 * r.var()


def random_input_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 4.0]), 2.0, 1.0, 1.0
    for k in (3, 5, 8):
        omega, var, lam = rng.uniform(1.5, 5, 3).round(1).tolist()
        yield rng.uniform(0.2, 12, k).round(1), omega * (-1) ** (k % 2), var, lam


def _with_spread(spread: Callable[[Array, float], float]) -> Callable[..., Pair]:
    """The right bias, with `spread(r, omega)` in place of ω²Var[r]."""

    def moments(S: Array, omega: float, var: float, lam: float) -> Pair:
        r = S / (S + lam)
        return omega * (r.mean() - 1), np.mean(var * r / (S + lam)) + spread(r, omega)

    return moments


def bias_variance_split(predictions: Array, truth: Array) -> Pair:
    average_fit = predictions.mean(axis=0)
    return np.mean((average_fit - truth) ** 2), np.mean(predictions.var(axis=0))


def split_cases(rng: Rng) -> Cases:
    yield np.array([[1.0, 0.0], [2.0, 0.0], [6.0, 3.0]]), np.array([1.0, 4.0])
    for fits, m in [(2, 3), (5, 4), (12, 7)]:
        yield numbers(rng, fits, m), numbers(rng, m)


EXERCISES = [
    Code(
        "simulate_slopes",
        simulate_slopes,
        simulation_cases,
        verify=verify_slopes,
        equivalent={"omega * x + noise -> omega * x - noise": "the noise is symmetric"},
        topics="10.6 10.7",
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
                lambda x, omega, var, lam, repeats, rng: simulate_slopes(
                    x, omega, var, 0, repeats, rng
                ),
                "Your slopes are centred on the truth, as the MLE's are. The penalty is missing.",
            ),
            Mistake(
                "lambda_per_point",
                lambda x, omega, var, lam, repeats, rng: simulate_slopes(
                    x, omega, var, lam * len(x), repeats, rng
                ),
                "You add λ once for every point. It is added once, outside the sum.",
                "M10.1",
            ),
            Mistake(
                "variance_as_scale",
                lambda x, omega, var, lam, repeats, rng: simulate_slopes(
                    x, omega, var**2, lam, repeats, rng
                ),
                "Your noise has standard deviation `var`. That is σ², but numpy asks for σ.",
            ),
            Mistake(
                "shared_noise",
                _shared_noise,
                "All the points of a dataset get the same noise. Each needs its own draw.",
            ),
        ],
    ),
    Code(
        "map_slope_moments",
        map_slope_moments,
        moment_cases,
        topics="10.6 10.7",
        hints=[
            "Both depend on the inputs only through S, the sum of their squares.",
            "The mean is ωr, with r = S/(S + λ). The bias is the mean minus the truth.",
            "The variance is `var * S / (S + lam) ** 2`.",
        ],
        mistakes=[
            Mistake(
                "mean_for_bias",
                _other_bias(lambda bias, omega: bias + omega),
                "Your first number is the estimate's mean. The bias is its gap from the truth.",
            ),
            Mistake(
                "bias_reversed",
                _other_bias(lambda bias, omega: -bias),
                "Your bias has the wrong sign. It is the mean estimate minus the truth.",
            ),
            Mistake(
                "bias_squared",
                _other_bias(lambda bias, omega: bias**2),
                "You return the squared bias. Return the bias itself, with its sign.",
            ),
            Mistake(
                "factor_not_squared",
                _other_variance(lambda S, var, lam: var * S / (S + lam)),
                "Dividing a random quantity by a constant divides its variance by that constant "
                "squared.",
            ),
            Mistake(
                "variance_of_mle",
                _other_variance(lambda S, var, lam: var / S),
                "That is the MLE's variance. Shrinking the estimate shrinks its spread too.",
                "M10.8",
            ),
            Mistake(
                "squares_variance",
                _other_variance(lambda S, var, lam: var**2 * S / (S + lam) ** 2),
                "You treat `var` as σ and square it. It is σ² already.",
            ),
            Mistake(
                "square_of_sum",
                lambda x, omega, var, lam: map_slope_moments(x.sum(keepdims=True), omega, var, lam),
                "You add the inputs and then square. S is the sum of their squares.",
            ),
        ],
    ),
    Code(
        "slope_that_backfires",
        slope_that_backfires,
        backfire_cases,
        verify=verify_backfire,
        topics="10.7 10.9",
        hints=[
            "The MLE's error is all variance, and does not depend on ω. Nor does the MAP's "
            "variance. Only the MAP's bias does.",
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
        ],
    ),
    Code(
        "random_input_moments",
        random_input_moments,
        random_input_cases,
        topics="10.8",
        hints=[
            "Work out r and v for each value in `S`. An expectation is then a plain mean.",
            "The bias is ωE[r] - ω. The variance has two terms: E[v] and ω²Var[r].",
            "With arrays `r` and `v`, the variance is `v.mean() + omega**2 * r.var()`.",
        ],
        mistakes=[
            Mistake(
                "noise_only",
                _with_spread(lambda r, omega: 0),
                "You count only the spread that the noise causes. The estimate's centre ωr also "
                "moves from one set of inputs to the next.",
                "M10.6",
            ),
            Mistake(
                "omega_not_squared",
                _with_spread(lambda r, omega: omega * r.var()),
                "Multiplying r by ω multiplies its variance by the square of ω.",
            ),
            Mistake(
                "sample_variance",
                _with_spread(lambda r, omega: omega**2 * r.var(ddof=1)),
                "`S` lists every possible value, not a sample, so Var[r] divides by their number.",
            ),
            Mistake(
                "averages_first",
                lambda S, omega, var, lam: random_input_moments(
                    S.mean(keepdims=True), omega, var, lam
                ),
                "You average S first. But r and v are not linear in S, so find them for each "
                "value, and average afterwards.",
            ),
            Mistake(
                "mean_for_bias",
                lambda S, omega, var, lam: tuple(
                    np.add(random_input_moments(S, omega, var, lam), [omega, 0])
                ),
                "Your first number is the estimate's mean. The bias is its gap from the truth.",
            ),
            Mistake(
                "bias_reversed",
                lambda S, omega, var, lam: random_input_moments(S, -omega, var, lam),
                "Your bias has the wrong sign. It is the mean estimate minus the truth.",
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
        ],
    ),
]
