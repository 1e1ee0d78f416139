"""Chapter 2's exercises on the named distributions of one variable."""

import math

import numpy as np
import scipy

from lib267 import probability
from lib267.arguments import Array
from lib267.course.cases import not_uniform, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def binomial_cases(rng: Rng) -> Cases:
    yield 1, 3, 0.2
    yield 0, 1, 0.3
    yield 4, 4, 0.9
    for n in (5, 8, 15):
        yield int(rng.integers(2, n - 1)), n, round(rng.uniform(0.25, 0.45), 2)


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


def uniform_pdf(x: Array, a: float, b: float) -> Array:
    inside = (a <= x) & (x <= b)
    return inside / (b - a)


def uniform_cases(rng: Rng) -> Cases:
    yield np.array([-1.0, 0.25, 1.0]), 0.0, 0.5
    for width in (0.2, 1.5, 4.0):
        a = round(rng.uniform(-3, 3), 1)
        b = round(a + width, 1)
        yield np.array([a - 1, a, a + width / 4, a + width / 2, b, b + 0.1]), a, b


def waiting_times(alpha: int, rate: float, size: int, rng: Rng) -> Array:
    gaps = rng.exponential(1 / rate, size=(size, alpha))
    return gaps.sum(axis=1)


def waiting_cases(rng: Rng) -> Cases:
    for alpha, rate in [(1, 2.0), (3, 0.4), (5, round(rng.uniform(2.5, 4), 1))]:
        yield alpha, rate, 3000, rng


def verify_waits(times: Array, alpha: int, rate: float, size: int, _: Rng) -> str | None:
    def is_gamma(shape: int, rate: float) -> bool:
        return not not_uniform(scipy.special.gammainc(shape, rate * np.maximum(times, 0)))

    if np.ptp(times) == 0:
        return "All your waiting times are equal. Each needs its own random gaps."
    if (times % 1 == 0).all():
        return "counts"
    if is_gamma(alpha, rate):
        return None
    for mistake, law in {
        "rate_as_scale": (alpha, 1 / rate),
        "one_gap": (1, rate),
        "one_gap_repeated": (1, rate / alpha),
        "mean_gap": (alpha, rate * alpha),
    }.items():
        if is_gamma(*law):
            return mistake
    return (
        f"Your times do not follow the Gamma distribution. Their mean is {times.mean():.3g} and "
        f"their variance {times.var():.3g}; it has {alpha / rate:.3g} and {alpha / rate**2:.3g}."
    )


def density_cases(rng: Rng) -> Cases:
    yield np.array([-1.0, 1.0, 2.0]), 1.0, 4.0
    yield np.array([-1.0, 0.0, 0.5, 2.0]), 0.0, 1.0
    for var in (0.04, 0.5, round(rng.uniform(5, 9), 1)):
        mu = round(rng.uniform(-3, 3), 1)
        yield (mu + np.sqrt(var) * np.linspace(-3, 3, 25)).round(2), mu, var


def _bell(x: Array, mu: float, var: float) -> Array:
    return np.exp(-((x - mu) ** 2) / (2 * var))


def matched_laplace_pdf(x: Array, mu: float, var: float) -> Array:
    b = np.sqrt(var / 2)
    return np.exp(-np.abs(x - mu) / b) / (2 * b)


def standardized_means(draws: Array, mu: float, var: float) -> Array:
    n = draws.shape[1]
    return (draws.mean(axis=1) - mu) / np.sqrt(var / n)


def mean_cases(rng: Rng) -> Cases:
    yield np.array([[1.0, 2.0, 3.0, 6.0], [0.0, 1.0, 1.0, 0.0]]), 1.0, 9.0
    for runs, n in [(3, 1), (3, 2), (4, 7), (9, 5)]:
        yield numbers(rng, runs, n), round(rng.uniform(0.5, 2), 1), round(rng.uniform(2, 5), 1)


EXERCISES = [
    Code(
        "binomial_probability",
        probability.binomial_pmf,
        binomial_cases,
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
        ],
    ),
    Code(
        "count_probability",
        count_probability,
        window_cases,
        starter=count_ignoring_length,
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
        ],
    ),
    Code(
        "uniform_pdf",
        uniform_pdf,
        uniform_cases,
        topics="2.4 2.5",
        forbid="pdf logpdf",
        hints=[
            "The graph is a rectangle of area 1 over the interval, and 0 elsewhere.",
            "`(a <= x) & (x <= b)` marks the entries inside. `np.where` can pick a value for each.",
        ],
        mistakes=[
            Mistake(
                "capped_at_one",
                lambda x, a, b: np.minimum(uniform_pdf(x, a, b), 1),
                "You cap the density at 1. Only areas are probabilities: a narrow density is tall.",
                "M2.2",
            ),
            Mistake(
                "height_one",
                lambda x, a, b: 1.0 * ((a <= x) & (x <= b)),
                "Your rectangle has height 1 whatever its width. It is the area that must be 1.",
                "M2.2",
            ),
            Mistake(
                "nonzero_outside",
                lambda x, a, b: np.full(len(x), 1 / (b - a)),
                "Your density goes on outside the interval, where X never falls.",
            ),
            Mistake(
                "open_ends",
                lambda x, a, b: ((a < x) & (x < b)) / (b - a),
                "You leave out the two ends. No probability changes, but here we include them.",
            ),
            Mistake(
                "counts_values",
                lambda x, a, b: ((a <= x) & (x <= b)) / (b - a + 1),
                "b - a + 1 counts whole numbers, as for a die. An interval has a length.",
            ),
            Mistake(
                "one_number",
                lambda x, a, b: 1 / (b - a),
                "That is the height inside the interval. Return a density for each entry of `x`.",
            ),
        ],
    ),
    Code(
        "waiting_times",
        waiting_times,
        waiting_cases,
        verify=verify_waits,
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
        ],
    ),
    Code(
        "gaussian_pdf",
        probability.gaussian_pdf,
        density_cases,
        topics="2.8",
        forbid="pdf logpdf gaussian_log_pdf",
        hints=[
            "There are two parts: the bell, and the constant that makes its area 1. Wherever the "
            "formula has σ², write `var`.",
            "The bell is `np.exp(-(x - mu) ** 2 / (2 * var))`. The constant needs `np.sqrt` and "
            "`np.pi`.",
        ],
        mistakes=[
            Mistake(
                "variance_as_sd",
                lambda x, mu, var: probability.gaussian_pdf(x, mu, var**2),
                "You treat `var` as the standard deviation σ. It is the variance σ² already.",
            ),
            Mistake(
                "not_normalised",
                _bell,
                "Your bell has height 1, but it is the area that must be 1. The normalising "
                "constant is missing.",
                "M2.2",
            ),
            Mistake(
                "variance_outside_root",
                lambda x, mu, var: _bell(x, mu, var) / (var * np.sqrt(2 * np.pi)),
                "The bell is right, but your normalising constant has the variance where the "
                "standard deviation belongs.",
            ),
            Mistake(
                "no_root",
                lambda x, mu, var: _bell(x, mu, var) / (2 * np.pi * var),
                "The bell is right, but your normalising constant lacks its square root.",
            ),
            Mistake(
                "no_half",
                lambda x, mu, var: _bell(x, mu, var / 2) / np.sqrt(2 * np.pi * var),
                "Your bell is too narrow: a factor of 2 is missing from the exponent.",
            ),
            Mistake(
                "times_variance",
                lambda x, mu, var: _bell(x, mu, 1 / var) / np.sqrt(2 * np.pi * var),
                "Your exponent is multiplied by the variance. Python reads `a / 2 * var` as "
                "`(a / 2) * var`.",
            ),
            Mistake(
                "grows_outwards",
                lambda x, mu, var: _bell(x, mu, -var) / np.sqrt(2 * np.pi * var),
                "Your density grows away from the mean. The exponent has lost its minus sign, or "
                "has it inside the square.",
            ),
        ],
    ),
    Code(
        "matched_laplace_pdf",
        matched_laplace_pdf,
        density_cases,
        topics="2.9",
        forbid="pdf logpdf laplace_pdf",
        hints=[
            "You are given the variance, but the formula needs the scale b.",
            "Solve 2b² = var for b. Then the density is `np.exp(-np.abs(x - mu) / b) / (2 * b)`.",
        ],
        mistakes=[
            Mistake(
                "variance_as_scale",
                lambda x, mu, var: probability.laplace_pdf(x, mu, var),
                "You use `var` as the scale b. Work out which b gives that variance.",
            ),
            Mistake(
                "sd_as_scale",
                lambda x, mu, var: probability.laplace_pdf(x, mu, np.sqrt(var)),
                "Your b is the standard deviation, which makes the variance twice too large.",
            ),
            Mistake(
                "no_root",
                lambda x, mu, var: probability.laplace_pdf(x, mu, var / 2),
                "You have solved for b², and used it as b.",
            ),
            Mistake(
                "halved_after_root",
                lambda x, mu, var: probability.laplace_pdf(x, mu, np.sqrt(var) / 2),
                "You solved (2b)² = var. In 2b², only the b is squared.",
            ),
            Mistake(
                "signed_distance",
                lambda x, mu, var: np.exp(-(x - mu) / np.sqrt(var / 2)) / np.sqrt(2 * var),
                "Your density keeps growing to the left of μ. It should fall on both sides.",
            ),
            Mistake(
                "area_two",
                lambda x, mu, var: 2 * matched_laplace_pdf(x, mu, var),
                "Each side of your curve has area 1, so the whole has area 2.",
            ),
        ],
    ),
    Code(
        "standardized_means",
        standardized_means,
        mean_cases,
        topics="2.8 2.15",
        hints=[
            "Take the mean of each row. What are its expectation and its standard deviation?",
            "n is `draws.shape[1]`. Subtract `mu` from the row means, and divide by √(var / n).",
        ],
        mistakes=[
            Mistake(
                "spread_of_one_draw",
                lambda draws, mu, var: (draws.mean(axis=1) - mu) / np.sqrt(var),
                "You divide by the spread of a single draw. A mean of n draws varies less.",
            ),
            Mistake(
                "variance_as_sd",
                lambda draws, mu, var: standardized_means(draws, mu, var**2),
                "You use `var` as σ. It is σ².",
            ),
            Mistake(
                "counts_runs",
                lambda draws, mu, var: (draws.mean(axis=1) - mu) / np.sqrt(var / len(draws)),
                "Your n is the number of rows. It should be the number of draws in each mean.",
            ),
            Mistake(
                "n_without_root",
                lambda draws, mu, var: (draws - mu).sum(axis=1) / np.sqrt(var),
                "You scale by n. The mean's variance falls like 1/n, but its standard deviation "
                "falls more slowly.",
            ),
            Mistake(
                "divides_by_variance",
                lambda draws, mu, var: (draws - mu).sum(axis=1) / var,
                "You divide by the variance of the mean. Standardising uses its square root.",
            ),
            Mistake(
                "column_means",
                lambda draws, mu, var: (draws.mean(axis=0) - mu) / np.sqrt(var / draws.shape[1]),
                "You average down the columns, but each run is a row.",
            ),
        ],
    ),
]
