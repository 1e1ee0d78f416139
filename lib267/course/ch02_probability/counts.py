"""Chapter 2's exercises on counts and waiting times."""

import math

import numpy as np
import scipy

from lib267 import probability
from lib267.arguments import Array
from lib267.course.cases import not_uniform, positive
from lib267.exercises import Cases, Code, Mistake, Rng


def binomial_cases(rng: Rng) -> Cases:
    yield 1, 3, 0.2
    yield 0, 1, 0.3
    yield 4, 4, 0.9
    for n in (5, 8, 15):
        yield int(rng.integers(2, n - 1)), n, round(rng.uniform(0.25, 0.45), 2)
    yield 0, 0, 0.4


def count_probability(k: int, rate: float, length: float) -> float:
    return float(probability.poisson_pmf(k, rate * length))


def count_ignoring_length(k: int, rate: float, length: float) -> float:
    lam = rate
    return lam**k * math.exp(-lam) / math.factorial(k)


def window_cases(rng: Rng) -> Cases:
    yield 1, 2.0, 3.0
    yield 0, 2.0, 1.0
    for k, length in [(0, 0.5), (2, 0.25), (3, 1.5), (7, 4.0)]:
        yield k, round(rng.uniform(1.2, 3), 1), length


def waiting_times(alpha: int, rate: float, size: int, rng: Rng) -> Array:
    gaps = rng.exponential(1 / rate, size=(size, alpha))
    return gaps.sum(axis=1)


def waiting_cases(rng: Rng) -> Cases:
    for alpha, rate in [(1, 2.0), (3, 0.4), (5, round(rng.uniform(2.5, 4), 1))]:
        yield alpha, rate, 3000, rng


def verify_waits(times: Array, alpha: int, rate: float, size: int, _: Rng) -> str | None:
    def is_gamma(shape: int, rate: float) -> bool:
        return not not_uniform(scipy.special.gammainc(shape, rate * np.maximum(times, 0)))

    if not times.any():
        return "one_gap_short"
    if np.ptp(times) == 0:
        return "All your waiting times are equal. Each needs its own random gaps."
    if (times % 1 == 0).all():
        return "counts"
    if (np.diff(times) >= 0).all():
        return "clock_runs_on"
    if is_gamma(alpha, rate):
        return None
    for mistake, law in {
        "rate_as_scale": (alpha, 1 / rate),
        "one_gap": (1, rate),
        "one_gap_repeated": (1, rate / alpha),
        "mean_gap": (alpha, rate * alpha),
        "one_gap_short": (max(alpha - 1, 1), rate),
        "one_gap_extra": (alpha + 1, rate),
        "unit_rate": (alpha, 1),
    }.items():
        if is_gamma(*law):
            return mistake
    if not not_uniform((-np.expm1(-rate * np.maximum(times, 0))) ** alpha):
        return "longest_gap"
    return (
        f"Your times do not follow the Gamma distribution. Their mean is {times.mean():.3g} and "
        f"their variance {times.var():.3g}; it has {alpha / rate:.3g} and {alpha / rate**2:.3g}."
    )


EXERCISES = [
    Code(
        "binomial_probability",
        probability.binomial_pmf,
        binomial_cases,
        inapplicable=positive("alpha"),
        topics="2.5 2.17",
        forbid="pmf logpmf",
        hints=[
            "Find the probability of one sequence with k successes, then count such sequences.",
            "`math.comb(n, k)` counts them. Each has k factors α and n - k factors 1 - α.",
        ],
        mistakes=[
            Mistake(
                "one_sequence",
                lambda k, n, alpha: alpha**k * (1 - alpha) ** (n - k),
                "That is the probability of one particular order. The successes can fall anywhere.",
            ),
            Mistake(
                "ignores_failures",
                lambda k, n, alpha: math.comb(n, k) * alpha**k,
                "Exactly k successes also needs the other trials to fail.",
            ),
            Mistake(
                "counts_failures",
                lambda k, n, alpha: probability.binomial_pmf(k, n, 1 - alpha),
                "That is the probability of k failures. `alpha` is the chance of a success.",
            ),
            Mistake(
                "ordered_successes",
                lambda k, n, alpha: probability.binomial_pmf(k, n, alpha) * math.factorial(k),
                "You count each sequence k! times. Swapping two successes changes nothing.",
            ),
            Mistake(
                "n_failures",
                lambda k, n, alpha: probability.binomial_pmf(k, n, alpha) * (1 - alpha) ** k,
                "You have n failures as well as k successes, but there are only n trials.",
            ),
            Mistake(
                "comb_reversed",
                lambda k, n, alpha: math.comb(k, n) * alpha**k * (1 - alpha) ** (n - k),
                "You choose n things from k, which is 0 unless they are equal. `math.comb` takes "
                "n first.",
            ),
            Mistake(
                "exponent_brackets",
                lambda k, n, alpha: math.comb(n, k) * alpha**k * (1 - alpha) ** n - k,
                "You subtract k from the whole product. The exponent n - k needs brackets.",
            ),
            Mistake(
                "base_brackets",
                lambda k, n, alpha: math.comb(n, k) * alpha**k * (1 - alpha ** (n - k)),
                "Your second power acts on α alone. It is 1 - α, in brackets, that is raised to "
                "it.",
            ),
            Mistake(
                "bernoulli_exponent",
                lambda k, n, alpha: math.comb(n, k) * alpha**k * (1 - alpha) ** (1 - k),
                "Your exponent 1 - k is that of a single trial. Here there are n.",
            ),
            Mistake(
                "k_failures",
                lambda k, n, alpha: math.comb(n, k) * (alpha * (1 - alpha)) ** k,
                "You have k failures as well as k successes. The failures are all the other "
                "trials.",
            ),
            Mistake(
                "exponent_reversed",
                lambda k, n, alpha: math.comb(n, k) * alpha**k * (1 - alpha) ** (k - n),
                "Your number of failures is k - n, which is negative.",
            ),
            Mistake(
                "multiples",
                lambda k, n, alpha: math.comb(n, k) * alpha * k * (1 - alpha) * (n - k),
                "You multiply by the exponents. A power takes two stars.",
            ),
            Mistake(
                "factorial_brackets",
                lambda k, n, alpha: (
                    probability.binomial_pmf(k, n, alpha) * math.factorial(n - k) ** 2
                ),
                "You multiply by (n - k)!. Python reads `a / b * c` as `(a / b) * c`.",
            ),
        ],
    ),
    Code(
        "count_probability",
        count_probability,
        window_cases,
        starter=count_ignoring_length,
        inapplicable=positive("rate length")
        | {"large positive": "the textbook formula overflows for a large mean"},
        topics="2.6",
        hints=[
            "Which argument does the function never use?",
            "λ is the expected count in the window. At 2 an hour, how many do you expect in 3 hours?",
        ],
        mistakes=[
            Mistake(
                "scales_probability",
                lambda k, rate, length: length * count_probability(k, rate, 1),
                "You scale the probability by the length, which could take it above 1. It is the "
                "expected count that grows with the window.",
                "M2.3",
            ),
            Mistake(
                "divides_by_length",
                lambda k, rate, length: count_probability(k, rate, 1 / length),
                "Your λ shrinks as the window grows, but a longer window holds more events.",
            ),
            Mistake(
                "length_in_power_only",
                lambda k, rate, length: length**k * count_probability(k, rate, 1),
                "The length reaches your power, but not your exponential. Both hold the same λ.",
                "M2.3",
            ),
            Mistake(
                "length_in_exponential_only",
                lambda k, rate, length: count_probability(k, rate, length) / length**k,
                "The length reaches your exponential, but not your power. Both hold the same λ.",
                "M2.3",
            ),
            Mistake(
                "power_of_hourly",
                lambda k, rate, length: count_probability(k, rate, 1) ** length,
                "You raise one hour's probability to the length, which asks for k events in every "
                "hour. We want k in all.",
            ),
            Mistake(
                "shrinks_probability",
                lambda k, rate, length: count_probability(k, rate, 1) / length,
                "You divide the probability by the length. It is the expected count λ that "
                "depends on the window.",
            ),
            Mistake(
                "adds_length",
                lambda k, rate, length: count_probability(k, rate + length, 1),
                "You add hours to events per hour. The expected count is their product.",
            ),
            Mistake(
                "rate_to_the_length",
                lambda k, rate, length: count_probability(k, rate**length, 1),
                "You raise the rate to a power. Twice the window expects just twice the events.",
            ),
            Mistake(
                "length_over_rate",
                lambda k, rate, length: count_probability(k, 1 / rate, length),
                "You divide by the rate, as if it were the time between events. It is events per "
                "hour.",
            ),
            Mistake(
                "whole_day",
                lambda k, rate, length: count_probability(k, rate, 24),
                "Your window is always 24 hours. Its length is given in `length`.",
            ),
            Mistake(
                "length_in_days",
                lambda k, rate, length: count_probability(k, rate, 24 * length),
                "You multiply by 24, but `length` is in hours already.",
            ),
        ],
    ),
    Code(
        "waiting_times",
        waiting_times,
        waiting_cases,
        verify=verify_waits,
        inapplicable=positive("alpha"),
        topics="2.7",
        forbid="gamma standard_gamma",
        hints=[
            "The wait for the third event is the first gap, plus the second, plus the third.",
            "Draw a table of gaps with shape `(size, alpha)`, each with mean `1 / rate`.",
        ],
        mistakes=[
            Mistake(
                "rate_as_scale",
                lambda alpha, rate, size, rng: rng.exponential(rate, (size, alpha)).sum(axis=1),
                "Your waits grow with the rate. Numpy asks for the mean gap, which is not the rate.",
            ),
            Mistake(
                "counts",
                lambda alpha, rate, size, rng: rng.poisson(rate, size),
                "Your results are whole numbers, like counts of events. We want the time that "
                "passes until an event.",
                "M2.4",
            ),
            Mistake(
                "one_gap",
                lambda alpha, rate, size, rng: rng.exponential(1 / rate, size),
                "That is the wait for the first event. We wait for event number `alpha`.",
            ),
            Mistake(
                "one_gap_repeated",
                lambda alpha, rate, size, rng: alpha * rng.exponential(1 / rate, size),
                "The mean is right, but you stretch one gap. Separate gaps partly cancel each "
                "other's luck, so their sum varies less.",
            ),
            Mistake(
                "mean_gap",
                lambda alpha, rate, size, rng: rng.exponential(1 / rate, (size, alpha)).mean(1),
                "You average the gaps, but the wait lasts through all of them.",
            ),
            Mistake(
                "one_gap_short",
                lambda alpha, rate, size, rng: rng.exponential(1 / rate, (size, alpha - 1)).sum(
                    axis=1
                ),
                "You add one gap too few. The wait for the first event is a gap as well.",
            ),
            Mistake(
                "one_gap_extra",
                lambda alpha, rate, size, rng: waiting_times(alpha + 1, rate, size, rng),
                "You add one gap too many. The wait for event number `alpha` has `alpha` gaps.",
            ),
            Mistake(
                "clock_runs_on",
                lambda alpha, rate, size, rng: waiting_times(alpha, rate, size, rng).cumsum(),
                "Your times only ever grow. Each draw should start its clock from 0.",
            ),
            Mistake(
                "unit_rate",
                lambda alpha, rate, size, rng: waiting_times(alpha, 1, size, rng),
                "Your gaps have mean 1 whatever the rate. Give numpy the mean gap.",
            ),
            Mistake(
                "longest_gap",
                lambda alpha, rate, size, rng: rng.exponential(1 / rate, (size, alpha)).max(axis=1),
                "You take the longest gap. The gaps follow one another, so they add.",
            ),
            Mistake(
                "sums_over_draws",
                lambda alpha, rate, size, rng: rng.exponential(1 / rate, (size, alpha)).sum(axis=0),
                "You sum over the draws, and keep the gaps apart. The axis that you name "
                "disappears.",
            ),
        ],
    ),
]
