"""Chapter 10's exercises on the formulas for the MAP slope's bias and variance."""

from collections.abc import Callable

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_X, balanced, non_negative, numbers, positive
from lib267.exercises import Cases, Code, Mistake, Rng

Pair = tuple[float, float]


def map_slope_moments(x: Array, omega: float, var: float, lam: float) -> Pair:
    S = x @ x
    return -omega * lam / (S + lam), var * S / (S + lam) ** 2


def moment_cases(rng: Rng) -> Cases:
    yield TOY_X, 3.0, 2.0, 6.0
    yield TOY_X, 3.0, 2.0, 0.0
    yield TOY_X, -2.0, 3.0, 7.0
    for n in (1, 4, 9):
        var, lam = rng.uniform(1.5, 6, 2).round(1).tolist()
        yield numbers(rng, n, mean=1), numbers(rng, 1).item(), var, lam
    yield balanced(rng, 6), 1.5, 3.0, 7.0
    yield TOY_X, 0.0, 3.0, 7.0


def _other_bias(
    bias: Callable[[float, float], float], reference: Callable[..., Pair] = map_slope_moments
) -> Callable[..., Pair]:
    """The right variance, with `bias(true bias, omega)`."""

    def moments(x: Array, omega: float, var: float, lam: float) -> Pair:
        right, variance = reference(x, omega, var, lam)
        return bias(right, omega), variance

    return moments


def _other_variance(variance: Callable[[float, float, float], float]) -> Callable[..., Pair]:
    """The right bias, with `variance(S, var, lam)`."""
    return lambda x, omega, var, lam: (
        map_slope_moments(x, omega, var, lam)[0],
        variance(x @ x, var, lam),
    )


def _other_sum(S: Callable[[Array], float]) -> Callable[..., Pair]:
    """The right formulas, with `S(x)` in place of the sum of squares."""
    return lambda x, omega, var, lam: (
        -omega * lam / (S(x) + lam),
        var * S(x) / (S(x) + lam) ** 2,
    )


def random_input_moments(S: Array, omega: float, var: float, lam: float) -> Pair:
    r = S / (S + lam)
    v = var * S / (S + lam) ** 2
    return omega * (r.mean() - 1), v.mean() + omega**2 * r.var()


def random_input_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 4.0]), 2.0, 1.0, 1.0
    for k in (3, 5, 8):
        omega, var, lam = rng.uniform(1.5, 5, 3).round(1).tolist()
        yield rng.uniform(0.2, 12, k).round(1), omega * (-1) ** (k % 2), var, lam
    yield np.array([2.0, 7.0, 2.0]), 0.0, 3.0, 4.0
    yield np.array([2.0, 7.0, 2.0]), -1.5, 3.0, 0.0


def _with_spread(spread: Callable[[Array, float], float]) -> Callable[..., Pair]:
    """The right bias, with `spread(r, omega)` in place of ω²Var[r]."""

    def moments(S: Array, omega: float, var: float, lam: float) -> Pair:
        r = S / (S + lam)
        return omega * (r.mean() - 1), np.mean(var * r / (S + lam)) + spread(r, omega)

    return moments


def _with_noise_part(part: Callable[[Array, float, float], float]) -> Callable[..., Pair]:
    """The right bias, with `part(S, var, lam)` in place of E[v]."""

    def moments(S: Array, omega: float, var: float, lam: float) -> Pair:
        bias, spread = random_input_moments(S, omega, 0, lam)
        return bias, part(S, var, lam) + spread

    return moments


EXERCISES = [
    Code(
        "map_slope_moments",
        map_slope_moments,
        moment_cases,
        topics="10.6 10.7",
        inapplicable=positive("var")
        | non_negative("lam")
        | {"all zeros in x": "the form r²σ²/S is then 0/0"},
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
            Mistake(
                "size_of_bias",
                _other_bias(lambda bias, omega: abs(bias)),
                "You return the size of the bias. Keep its sign.",
            ),
            Mistake(
                "bias_without_omega",
                _other_bias(lambda bias, omega: bias / omega),
                "Your bias is r - 1, the share that is lost. Multiply it by the true slope.",
            ),
            Mistake(
                "truth_taken_as_one",
                _other_bias(lambda bias, omega: bias + omega - 1),
                "You subtract 1 from the mean ωr. The truth is ω.",
            ),
            Mistake(
                "shrunk_once",
                _other_variance(lambda S, var, lam: var / (S + lam)),
                "You multiply the MLE's variance by r. Shrinking an estimate by r shrinks its "
                "variance by r².",
            ),
            Mistake(
                "numerator_lacks_sum",
                _other_variance(lambda S, var, lam: var / (S + lam) ** 2),
                "Your variance lacks a factor S. The noise enters as Σxε, whose variance is σ²S.",
            ),
            Mistake(
                "shrinks_the_noise",
                _other_variance(lambda S, var, lam: var * (S / (S + lam)) ** 2),
                "You multiply σ² by r². It is the MLE's variance, σ²/S, that shrinks.",
            ),
            Mistake(
                "squares_lambda_only",
                _other_variance(lambda S, var, lam: var * S / (S + lam**2)),
                "You square only λ. The whole of S + λ is squared.",
            ),
            Mistake(
                "root_of_variance",
                _other_variance(lambda S, var, lam: np.sqrt(var) * S / (S + lam) ** 2),
                "You take the root of `var`. The formula has σ², which is `var` itself.",
            ),
            Mistake(
                "error_for_variance",
                lambda *args: (
                    map_slope_moments(*args)[0],
                    map_slope_moments(*args)[0] ** 2 + map_slope_moments(*args)[1],
                ),
                "Your second number is the mean squared error. The variance leaves out the "
                "squared bias.",
            ),
            Mistake(
                "inputs_not_squared",
                _other_sum(np.sum),
                "You add the inputs themselves. S is the sum of their squares.",
            ),
            Mistake(
                "mean_of_squares",
                _other_sum(lambda x: np.mean(x**2)),
                "You average the squared inputs. S is their sum.",
            ),
            Mistake(
                "length_not_squared",
                _other_sum(lambda x: np.sqrt(x @ x)),
                "You use the length of `x`, which is the root of S.",
            ),
            Mistake(
                "counts_inputs",
                _other_sum(len),
                "You use the number of inputs as S. It is the sum of their squares.",
            ),
        ],
    ),
    Code(
        "random_input_moments",
        random_input_moments,
        random_input_cases,
        topics="10.8",
        inapplicable=positive("S var") | non_negative("lam"),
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
                _other_bias(lambda bias, omega: bias + omega, random_input_moments),
                "Your first number is the estimate's mean. The bias is its gap from the truth.",
            ),
            Mistake(
                "bias_reversed",
                lambda S, omega, var, lam: random_input_moments(S, -omega, var, lam),
                "Your bias has the wrong sign. It is the mean estimate minus the truth.",
            ),
            Mistake(
                "size_of_bias",
                _other_bias(lambda bias, omega: abs(bias), random_input_moments),
                "You return the size of the bias. Keep its sign.",
            ),
            Mistake(
                "truth_taken_as_one",
                _other_bias(lambda bias, omega: bias + omega - 1, random_input_moments),
                "You subtract 1 from the mean ωE[r]. The truth is ω.",
            ),
            Mistake(
                "spread_without_omega",
                _with_spread(lambda r, omega: r.var()),
                "You add Var[r], but the estimate's centre is ωr. Multiplying by ω changes a "
                "variance too.",
            ),
            Mistake(
                "sd_for_variance",
                _with_spread(lambda r, omega: omega**2 * r.std()),
                "You use the standard deviation of r, where its variance belongs.",
            ),
            Mistake(
                "mean_square",
                _with_spread(lambda r, omega: omega**2 * np.mean(r**2)),
                "You use E[r²] for Var[r]. Subtract the square of the mean.",
            ),
            Mistake(
                "squared_mean",
                _with_spread(lambda r, omega: omega**2 * r.mean() ** 2),
                "You use E[r]² for Var[r]. That is what the variance subtracts from E[r²].",
            ),
            Mistake(
                "spread_subtracted",
                _with_spread(lambda r, omega: -(omega**2) * r.var()),
                "You subtract ω²Var[r]. The two sources of spread add.",
            ),
            Mistake(
                "inputs_only",
                _with_noise_part(lambda S, var, lam: 0),
                "You count only the spread that the inputs cause. The noise adds E[v].",
            ),
            Mistake(
                "factor_not_squared",
                _with_noise_part(lambda S, var, lam: np.mean(var * S / (S + lam))),
                "In v, the denominator S + λ is squared.",
            ),
            Mistake(
                "variance_of_mle",
                _with_noise_part(lambda S, var, lam: np.mean(var / S)),
                "Your v is the MLE's variance. Shrinking the estimate shrinks its spread too.",
            ),
            Mistake(
                "sums_v",
                _with_noise_part(lambda S, var, lam: np.sum(var * S / (S + lam) ** 2)),
                "You add up the values of v. E[v] is their mean.",
            ),
            Mistake(
                "v_at_mean",
                _with_noise_part(lambda S, var, lam: var * S.mean() / (S.mean() + lam) ** 2),
                "You find v at the mean of S. It is not linear in S, so find it for each value, "
                "and average afterwards.",
            ),
            Mistake(
                "v_not_averaged",
                _with_noise_part(lambda S, var, lam: var * S / (S + lam) ** 2),
                "Your variance has one entry for each value of S. Average v over them.",
            ),
            Mistake(
                "squares_variance",
                lambda S, omega, var, lam: random_input_moments(S, omega, var**2, lam),
                "You treat `var` as σ and square it. It is σ² already.",
            ),
            Mistake(
                "squares_the_sums",
                lambda S, omega, var, lam: random_input_moments(S**2, omega, var, lam),
                "You square the entries of `S`. Each is a sum of squares already.",
            ),
        ],
    ),
]
