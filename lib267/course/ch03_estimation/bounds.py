"""Chapter 3's exercises on Chebyshev's and Hoeffding's bounds."""

import math
from collections.abc import Callable

import numpy as np

from lib267 import estimation
from lib267.arguments import Array
from lib267.course.cases import positive
from lib267.exercises import Cases, Code, Mistake, Rng


def margin_cases(rng: Rng) -> Cases:
    yield 4.0, 20, 0.05
    for n, delta in [(1, 0.25), (50, 0.1), (300, 0.01)]:
        yield round(rng.uniform(2, 30), 1), n, delta
    yield 0.0, 10, 0.1


def chebyshev_worst_case(k: float) -> tuple[Array, Array]:
    tail = 1 / (2 * k**2)
    return np.array([-k, 0, k]), np.array([tail, 1 - 2 * tail, tail])


def distance_cases(rng: Rng) -> Cases:
    yield (3.0,)
    for low in (1.5, 2.2, 4):
        yield (round(low + rng.uniform(0, 0.4), 2),)


def verify_worst_case(got: tuple[Array, Array], k: float) -> str | None:
    values, probs = got
    if len(values) != len(probs):
        return "There should be one probability for each value."
    if (probs < -1e-12).any():
        if (values >= 0).all() and np.isclose(values.sum(), 1):
            return "Return the values first, and then the probabilities."
        if np.isclose(probs.max(), k**2 / 2):
            return "You put k²/2 in each tail. Python reads `1 / 2 * k**2` as `(1 / 2) * k**2`."
        return "One of your probabilities is negative."
    if not np.isclose(probs.sum(), 1):
        if probs.sum() < 1:
            return "mass_missing"
        outer = probs[values != 0].sum()
        if np.isclose(outer, 2 / k**2):
            return "bound_in_each_tail"
        return (
            f"Your probabilities sum to {probs.sum():.3g}. The values other than 0 hold "
            f"{outer:.3g} together, and only what that leaves of 1 can go to 0."
        )
    if abs(probs @ values) > 1e-6:
        return "off_centre"
    variance, tail = probs @ values**2, probs[np.abs(values) >= k * (1 - 1e-9)].sum()
    if not np.isclose(tail, 1 / k**2):
        if np.isclose(tail, 2 / k**2):
            return "bound_in_each_tail"
        if np.isclose(tail, 1):
            return "all_in_the_tails"
        if np.isclose(tail, 1 / k):
            return "Your two tails hold 1/k together. The bound has k squared."
        if tail == 0:
            return "None of your values is as far as k from 0, so P(|X| ≥ k) is 0."
        return f"Your P(|X| ≥ k) is {tail:.3g}, but it should be 1/k² = {1 / k**2:.3g}."
    return None if np.isclose(variance, 1) else "variance_wasted"


def one_tail_for_bits(n: int, eps: float, low: float, high: float) -> float:
    exponent = -2 * n * eps**2
    return np.exp(exponent)


def bound_cases(rng: Rng) -> Cases:
    yield 100, 0.1, 0.0, 1.0
    # Every bound is below 1, so it does not matter whether an answer caps it there.
    for n, low, high in [(40, 0.0, 5.0), (25, -1.0, 2.0), (60, 3.0, 7.0)]:
        yield n, round((high - low) * rng.uniform(0.15, 0.25), 2), low, high
    for low, high in [(0.0, 1000.0), (-1000.0, 0.0), (-1200.0, -200.0)]:
        yield 30, float(rng.integers(150, 250)), low, high


def size_cases(rng: Rng) -> Cases:
    yield 0.1, 0.05, 0.0, 1.0
    yield 0.5, 0.1, 1.0, 5.0
    for delta, low, high in [(0.01, -1.0, 2.0), (0.2, 10.0, 30.0), (0.05, 0.0, 0.5)]:
        yield round((high - low) * rng.uniform(0.03, 0.09), 3), delta, low, high
    yield 0.3, 0.1, -4.0, 0.0
    yield 0.2, 0.05, -5.0, -2.0


def _scaled_size(factor: Callable[[float, float], float]) -> Callable[..., int]:
    """The sample size, but off by `factor(eps, delta)` before it is rounded."""
    return lambda eps, delta, *limits: math.ceil(
        _unrounded(eps, delta, *limits) * factor(eps, delta)
    )


def _unrounded(eps: float, delta: float, low: float, high: float) -> float:
    return (high - low) ** 2 * np.log(2 / delta) / (2 * eps**2)


EXERCISES = [
    Code(
        "chebyshev_margin",
        estimation.chebyshev_margin,
        margin_cases,
        topics="3.6",
        hints=[
            "Set the right-hand side of the inequality equal to δ.",
            "From σ²/(nε²) = δ, get ε² on its own, and then take the root.",
        ],
        mistakes=[
            Mistake(
                "no_root",
                lambda var, n, delta: var / (n * delta),
                "That is ε². A margin is in the units of the data.",
            ),
            Mistake(
                "variance_as_sd",
                lambda var, n, delta: var / np.sqrt(n * delta),
                "You treat `var` as σ, but it is σ².",
            ),
            Mistake(
                "confidence_for_miss",
                lambda var, n, delta: np.sqrt(var / (n * (1 - delta))),
                "The inequality bounds the probability of a miss, which is δ, not 1 - δ.",
            ),
            Mistake(
                "halves_delta",
                lambda var, n, delta: np.sqrt(2 * var / (n * delta)),
                "There is no need to split δ. The absolute value covers both tails already.",
            ),
            Mistake(
                "one_draw",
                lambda var, n, delta: np.sqrt(var / delta),
                "That margin is for a single draw. The mean of n has a smaller variance.",
                "M3.1",
            ),
            Mistake(
                "times_delta",
                lambda var, n, delta: np.sqrt(var / n * delta),
                "Your margin narrows as δ falls, but fewer misses need a wider one. Python "
                "reads `a / n * delta` as `(a / n) * delta`.",
            ),
            Mistake(
                "delta_outside_root",
                lambda var, n, delta: np.sqrt(var / n) / delta,
                "Your δ is outside the root, or squared inside it. In the bound it is ε that is "
                "squared.",
            ),
            Mistake(
                "n_outside_root",
                lambda var, n, delta: np.sqrt(var / delta) / n,
                "Your n is outside the root. The margin falls like 1/√n, not 1/n.",
            ),
            Mistake(
                "root_of_variance_only",
                lambda var, n, delta: np.sqrt(var) / (n * delta),
                "You take the root of the variance alone. It should cover n and δ too.",
            ),
            Mistake(
                "times_n",
                lambda var, n, delta: np.sqrt(var * n / delta),
                "Your margin widens as n grows. Python reads `a / delta * n` as `(a / delta) * n`.",
            ),
            Mistake(
                "returns_bound",
                lambda var, n, delta: var / (n * delta**2),
                "That is the bound, with δ in the place of ε. Set the bound equal to δ, and solve "
                "for ε.",
            ),
            Mistake(
                "upside_down",
                lambda var, n, delta: np.sqrt(n * delta / var),
                "Your fraction is upside down. More variance should need a wider margin.",
            ),
        ],
    ),
    Code(
        "chebyshev_worst_case",
        chebyshev_worst_case,
        distance_cases,
        verify=verify_worst_case,
        any_size=True,
        inapplicable=positive("k"),
        topics="3.6",
        hints=[
            "The proof loses something at every value of X except where X² is 0 or exactly k².",
            "Use the values -k, 0 and k. The outer two share 1/k² equally.",
        ],
        mistakes=[
            Mistake(
                "all_in_the_tails",
                lambda k: ([-k, k], [0.5, 0.5]),
                "All your probability lies k or more from the mean, so the variance is at least "
                "k². Only 1/k² of it belongs out there.",
            ),
            Mistake(
                "bound_in_each_tail",
                lambda k: ([-k, 0, k], [1 / k**2, 1 - 2 / k**2, 1 / k**2]),
                "You put 1/k² in each tail, but |X| ≥ k counts both tails together.",
            ),
            Mistake(
                "off_centre",
                lambda k: ([0, k], [1 - 1 / k**2, 1 / k**2]),
                "Your mean is not 0. Probability on one side needs balancing on the other.",
            ),
            Mistake(
                "mass_missing",
                lambda k: ([-k, k], [0.5 / k**2, 0.5 / k**2]),
                "Your probabilities sum to less than 1. Where can the rest go without adding to "
                "the variance?",
            ),
            Mistake(
                "variance_wasted",
                lambda k: ([-2 * k, 0, 2 * k], chebyshev_worst_case(k)[1]),
                "The tail probability is right, but the variance is above 1. Each value should "
                "add as little to the variance as it can.",
            ),
        ],
    ),
    Code(
        "hoeffding_bound",
        estimation.hoeffding_bound,
        bound_cases,
        starter=one_tail_for_bits,
        atol=0,
        inapplicable=positive("eps"),
        topics="3.5",
        hints=[
            "There are two faults. Which arguments does the code ignore, and in how many "
            "directions can a mean miss?",
            "Measure ε as a share of the range, `eps / (high - low)`, and count both tails.",
        ],
        mistakes=[
            Mistake(
                "one_tail",
                lambda *args: estimation.hoeffding_bound(*args) / 2,
                "The range is right now, but this bounds a miss on one side only.",
            ),
            Mistake(
                "unit_range",
                lambda n, eps, low, high: estimation.hoeffding_bound(n, eps, 0, 1),
                "Both tails count now, but you still assume that the draws span a range of 1.",
            ),
            Mistake(
                "range_not_squared",
                lambda n, eps, low, high: 2 * np.exp(-2 * n * eps**2 / (high - low)),
                "Your bound changes with the units of the data. ε is squared, so the range must "
                "be too.",
            ),
            Mistake(
                "ignores_low",
                lambda n, eps, low, high: estimation.hoeffding_bound(n, eps, 0, high),
                "You use `high` as the width of the range, which it is only when `low` is 0.",
            ),
            Mistake(
                "range_multiplies",
                lambda n, eps, low, high: 2 * np.exp(-2 * n * (eps * (high - low)) ** 2),
                "Your bound gets smaller as the range widens. A wider range makes misses easier.",
            ),
            Mistake(
                "range_outside",
                lambda n, eps, low, high: 2 * np.exp(-2 * n * eps**2) / (high - low) ** 2,
                "You divide the whole bound by the squared range. It belongs inside the exponent.",
            ),
            Mistake(
                "two_inside",
                lambda n, *rest: estimation.hoeffding_bound(2 * n, *rest) / 2,
                "You double the exponent. Adding the two tails doubles the whole bound.",
            ),
            Mistake(
                "exponent_halved",
                lambda n, eps, low, high: 2 * np.exp(-n * (eps / (high - low)) ** 2),
                "The exponent has lost its 2. There is one 2 inside, and another in front.",
            ),
            Mistake(
                "squares_each_limit",
                lambda n, eps, low, high: 2 * np.exp(-2 * n * eps**2 / (high**2 - low**2)),
                "You square the two limits separately. Subtract first, and then square the width.",
            ),
            Mistake(
                "squares_low_only",
                lambda n, eps, low, high: 2 * np.exp(-2 * n * eps**2 / (high - low**2)),
                "You square only `low`. Put brackets round the whole width.",
            ),
            Mistake(
                "adds_limits",
                lambda n, eps, low, high: 2 * np.exp(-2 * n * (eps / (high + low)) ** 2),
                "You add the two limits. The width of the range is their difference.",
            ),
            Mistake(
                "sign_lost",
                lambda *args: 4 / estimation.hoeffding_bound(*args),
                "Your exponent is positive, so the bound grows with n. It needs its minus sign.",
            ),
            Mistake(
                "one_tail_range_not_squared",
                lambda n, eps, low, high: np.exp(-2 * n * eps**2 / (high - low)),
                "The range should be squared, like ε. And this still bounds a miss on one side "
                "only.",
            ),
        ],
    ),
    Code(
        "hoeffding_samples",
        estimation.hoeffding_samples,
        size_cases,
        topics="3.5 3.8",
        hints=[
            "Ask that the bound be at most δ. Divide by 2, take logs, and solve for n.",
            "You should reach n ≥ (b - a)² ln(2/δ) / (2ε²). `math.ceil` rounds up.",
        ],
        mistakes=[
            Mistake(
                "rounds_down",
                lambda *args: int(_unrounded(*args)),
                "You round down, as `int` does, and that n falls just short of the guarantee.",
            ),
            Mistake(
                "rounds_to_nearest",
                lambda *args: round(_unrounded(*args)),
                "The nearest whole number is sometimes below the threshold, and then too few.",
            ),
            Mistake(
                "not_rounded",
                _unrounded,
                "That is the threshold, but a sample size is a whole number at or above it.",
            ),
            Mistake(
                "one_tail",
                lambda eps, delta, low, high: math.ceil(_unrounded(eps, 2 * delta, low, high)),
                "You have lost the 2 in front of the exponential, which counts both tails.",
            ),
            Mistake(
                "range_not_squared",
                lambda eps, d, low, high: math.ceil(_unrounded(eps, d, low, high) / (high - low)),
                "The range should be squared, like ε, so that the units cancel.",
            ),
            Mistake(
                "unit_range",
                lambda eps, delta, low, high: math.ceil(_unrounded(eps, delta, 0, 1)),
                "That is right only for a range of width 1. A wider range needs more draws.",
            ),
            Mistake(
                "ignores_low",
                lambda eps, delta, low, high: math.ceil(_unrounded(eps, delta, 0, high)),
                "You use `high` as the width of the range, which it is only when `low` is 0.",
            ),
            Mistake(
                "squares_each_limit",
                lambda eps, d, low, high: math.ceil(_unrounded(eps, d, 0, 1) * (high**2 - low**2)),
                "You square the two limits separately. Subtract first, and then square the width.",
            ),
            Mistake(
                "times_margin",
                _scaled_size(lambda eps, delta: eps**4),
                "You multiply by ε². Python reads `a / 2 * eps**2` as `(a / 2) * eps**2`.",
            ),
            Mistake(
                "margin_not_squared",
                _scaled_size(lambda eps, delta: eps),
                "You divide by ε, but the bound has ε².",
            ),
            Mistake(
                "two_missing",
                _scaled_size(lambda eps, delta: 2),
                "Your n is twice what is needed. The exponent has a 2, which ends up underneath.",
            ),
            Mistake(
                "two_squared",
                _scaled_size(lambda eps, delta: 1 / 2),
                "Your n is half what is needed. Have you squared the 2 along with ε?",
            ),
            Mistake(
                "log_base_ten",
                _scaled_size(lambda eps, delta: 1 / math.log(10)),
                "Your logarithm has base 10. Only the natural one, `log`, undoes `exp`.",
            ),
            Mistake(
                "log_base_two",
                _scaled_size(lambda eps, delta: 1 / math.log(2)),
                "Your logarithm has base 2. Only the natural one, `log`, undoes `exp`.",
            ),
            Mistake(
                "negative_size",
                _scaled_size(lambda eps, delta: -1),
                "Your n is negative. ln(δ/2) is below zero, and the exponent's minus sign turns "
                "it over.",
            ),
            Mistake(
                "level_for_miss",
                lambda eps, delta, *limits: math.ceil(_unrounded(eps, 1 - delta, *limits)),
                "You use 1 - δ. The bound is on the probability of a miss, which is δ.",
            ),
            Mistake(
                "one_too_many",
                lambda *args: math.ceil(_unrounded(*args)) + 1,
                "Your n is one more than the least. Do you add 1 after rounding up, or after the "
                "test passes?",
            ),
        ],
    ),
]
