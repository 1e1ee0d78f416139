"""Chapter 2's exercises on the densities of one variable, and on the central limit theorem."""

from collections.abc import Callable

import numpy as np

from lib267 import probability
from lib267.arguments import Array
from lib267.course.cases import FAR_OFF, balanced, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def uniform_pdf(x: Array, a: float, b: float) -> Array:
    inside = (a <= x) & (x <= b)
    return inside / (b - a)


def uniform_cases(rng: Rng) -> Cases:
    yield np.array([-1.0, 0.25, 1.0]), 0.0, 0.5
    for width in (0.2, 1.5, 4.0):
        a = round(rng.uniform(-3, 3), 1)
        b = round(a + width, 1)
        yield np.array([a - 1, a, a + width / 4, a + width / 2, b, b + 0.1]), a, b
    yield balanced(rng, 7), -2.0, 0.0
    yield np.zeros(4), -3.0, -1.0


def density_cases(rng: Rng) -> Cases:
    yield np.array([-1.0, 1.0, 2.0]), 1.0, 4.0
    yield np.array([-1.0, 0.0, 0.5, 2.0]), 0.0, 1.0
    for var in (0.04, 0.5, round(rng.uniform(5, 9), 1)):
        mu = round(rng.uniform(-3, 3), 1)
        yield (mu + np.sqrt(var) * np.linspace(-3, 3, 25)).round(2), mu, var
    yield np.zeros(4), -1.5, 2.0
    x = np.array([-2.0, -2.0, 0.0, 0.5, 3.5])
    for shift, scale in FAR_OFF:
        yield shift + scale * x, shift, 3 * scale**2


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
    yield balanced(rng, 6, 3), 0.0, 3.0
    yield balanced(rng, 6, 3).T.copy(), -1.5, 2.0  # every run's mean is 0


def _gaussian_with(exponent: Callable[[Array, float, float], Array]) -> Callable[..., Array]:
    return lambda x, mu, var: np.exp(exponent(x, mu, var)) / np.sqrt(2 * np.pi * var)


def _laplace_with(density: Callable[[Array, float], Array]) -> Callable[..., Array]:
    """A faulty `density(distance, b)` that has the right scale b."""
    return lambda x, mu, var: density(np.abs(x - mu), np.sqrt(var / 2))


EXERCISES = [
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
                "Your density goes on outside the interval, where X never falls. Is the test "
                "missing, or does it use `|` where both limits must hold?",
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
            Mistake(
                "no_brackets",
                lambda x, a, b: ((a <= x) & (x <= b)) * (1 / b - a),
                "Python reads `1 / b - a` as `(1 / b) - a`. The width needs brackets.",
            ),
            Mistake(
                "height_is_width",
                lambda x, a, b: ((a <= x) & (x <= b)) * (b - a),
                "Your height is the width itself. Height times width must be 1.",
            ),
            Mistake(
                "ignores_lower_end",
                lambda x, a, b: (x <= b) / (b - a),
                "Your density goes on below `a`. Both limits must hold.",
            ),
            Mistake(
                "ignores_upper_end",
                lambda x, a, b: (a <= x) / (b - a),
                "Your density goes on above `b`. Both limits must hold.",
            ),
            Mistake(
                "open_upper_end",
                lambda x, a, b: ((a <= x) & (x < b)) / (b - a),
                "You leave out the end `b`. Here both ends are inside.",
            ),
            Mistake(
                "open_lower_end",
                lambda x, a, b: ((a < x) & (x <= b)) / (b - a),
                "You leave out the end `a`. Here both ends are inside.",
            ),
            Mistake(
                "inside_out",
                lambda x, a, b: ((x < a) | (b < x)) / (b - a),
                "Your density is 0 inside the interval and positive outside. The two are swapped.",
            ),
            Mistake(
                "grows_with_x",
                lambda x, a, b: x * uniform_pdf(x, a, b),
                "Your height is multiplied by x. A uniform density is level.",
            ),
            Mistake(
                "cumulative",
                lambda x, a, b: (x - a) * uniform_pdf(x, a, b),
                "That is the area to the left of x, the CDF. The density is its derivative.",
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
            Mistake(
                "distance_not_squared",
                _gaussian_with(lambda x, mu, var: -(x - mu) / (2 * var)),
                "The distance from μ is not squared, so your curve does not fall on both sides.",
            ),
            Mistake(
                "sd_in_exponent",
                _gaussian_with(lambda x, mu, var: -((x - mu) ** 2) / (2 * np.sqrt(var))),
                "Your exponent divides by σ. It should divide by σ², which is `var` itself.",
            ),
            Mistake(
                "exponent_squares_variance",
                _gaussian_with(lambda x, mu, var: -((x - mu) ** 2) / (2 * var**2)),
                "Your exponent squares `var`, which is σ² already.",
            ),
            Mistake(
                "exponent_without_variance",
                _gaussian_with(lambda x, mu, var: -((x - mu) ** 2) / 2),
                "Your exponent is not divided by the variance, so the bell never widens.",
            ),
            Mistake(
                "squares_mean",
                _gaussian_with(lambda x, mu, var: -(x - mu**2) / (2 * var)),
                "Only μ is squared. The square belongs outside the brackets of x - μ.",
            ),
            Mistake(
                "divides_outside",
                lambda x, mu, var: np.exp(-((x - mu) ** 2)) / (2 * var) / np.sqrt(2 * np.pi * var),
                "You divide by 2σ² after the exponential. It belongs inside.",
            ),
            Mistake(
                "times_constant",
                lambda x, mu, var: _bell(x, mu, var) * np.sqrt(2 * np.pi * var),
                "You multiply by √(2πσ²), but should divide by it.",
            ),
            Mistake(
                "times_sd",
                lambda x, mu, var: _bell(x, mu, var) / np.sqrt(2 * np.pi) * np.sqrt(var),
                "Your constant is multiplied by σ. Python reads `1 / a * b` as `(1 / a) * b`.",
            ),
            Mistake(
                "constant_without_variance",
                lambda x, mu, var: _bell(x, mu, var) / np.sqrt(2 * np.pi),
                "Your constant leaves out the variance. A wider bell must be lower, to keep its "
                "area.",
            ),
            Mistake(
                "root_as_variance",
                lambda x, mu, var: probability.gaussian_pdf(x, mu, np.sqrt(var)),
                "You put the root of `var` where the formula has σ². That is `var` itself.",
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
            Mistake(
                "doubles_variance",
                lambda x, mu, var: probability.laplace_pdf(x, mu, np.sqrt(2 * var)),
                "You double the variance before the root. To solve 2b² = var, divide by 2.",
            ),
            Mistake(
                "times_scale",
                _laplace_with(lambda r, b: np.exp(-r / b) / 2 * b),
                "Your constant is multiplied by b. Python reads `1 / 2 * b` as `(1 / 2) * b`.",
            ),
            Mistake(
                "constant_without_scale",
                _laplace_with(lambda r, b: np.exp(-r / b) / 2),
                "Your constant leaves out b. A wider curve must be lower, to keep its area.",
            ),
            Mistake(
                "squared_distance",
                _laplace_with(lambda r, b: np.exp(-(r**2) / b) / (2 * b)),
                "You square the distance, as the Gaussian does. The Laplace takes its absolute "
                "value.",
            ),
            Mistake(
                "two_in_exponent",
                _laplace_with(lambda r, b: np.exp(-r / (2 * b)) / (2 * b)),
                "Your exponent divides by 2b. The 2 belongs only in the constant.",
            ),
            Mistake(
                "scale_as_rate",
                _laplace_with(lambda r, b: np.exp(-r * b) / (2 * b)),
                "Your exponent multiplies by b, as if it were a rate. A scale divides.",
            ),
            Mistake(
                "grows_outwards",
                _laplace_with(lambda r, b: np.exp(r / b) / (2 * b)),
                "Your density grows away from μ. The minus sign is missing, or inside the "
                "absolute value.",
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
            Mistake(
                "divides_by_root_n",
                lambda draws, mu, var: standardized_means(draws, mu, var) / draws.shape[1],
                "You divide by √n. The denominator is σ / √n, which needs its own brackets.",
            ),
            Mistake(
                "no_brackets",
                lambda draws, mu, var: draws.mean(axis=1) - mu / np.sqrt(var / draws.shape[1]),
                "Only μ is divided. Put the difference in brackets.",
            ),
            Mistake(
                "sum_minus_one_mean",
                lambda draws, mu, var: (draws.sum(axis=1) - mu) / np.sqrt(var / draws.shape[1]),
                "You take each row's sum, where the formula has its mean.",
            ),
            Mistake(
                "counts_all_draws",
                lambda draws, mu, var: standardized_means(draws, mu, var) * np.sqrt(len(draws)),
                "Your n counts all the draws of all the runs. It is the number in one row.",
            ),
            Mistake(
                "sample_sd",
                lambda draws, mu, var: (
                    (draws.mean(axis=1) - mu) / draws.std(axis=1) * np.sqrt(draws.shape[1])
                ),
                "You estimate σ from each row. Use the true variance that you are given.",
            ),
            Mistake(
                "sample_centre",
                lambda draws, mu, var: standardized_means(draws, draws.mean(), var),
                "You centre on the mean of the draws. Use the true `mu` that you are given.",
            ),
            Mistake(
                "one_mean",
                lambda draws, mu, var: (draws.mean() - mu) / np.sqrt(var / draws.shape[1]),
                "You average the whole table. Each row needs its own mean, so name an axis.",
            ),
        ],
    ),
]
