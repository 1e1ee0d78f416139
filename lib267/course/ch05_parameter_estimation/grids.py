"""Chapter 5's exercises on a posterior held on a grid."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, extremes, numbers, positive
from lib267.exercises import Cases, Rng, code


def posterior_cases(rng: Rng) -> Cases:
    yield np.array([0.5, 0.25, 0.25]), np.array([-2.0, -1.0, -3.0])
    for m, level in [(2, -3), (5, 1), (8, -10), (6, -2000)]:
        yield rng.uniform(0.1, 3, m).round(2), numbers(rng, m, mean=level)
    # So wide a spread overflows if the smallest or the mean is subtracted.
    yield rng.uniform(0.1, 3, 5).round(2), numbers(rng, 5, mean=-900) - [4000, 0, 0, 0, 1500]
    for log_likelihood in (np.zeros(4), balanced(rng, 6), *extremes(rng, 4)):
        yield rng.uniform(0.1, 3, len(log_likelihood)).round(2), log_likelihood


@code(cases=posterior_cases, topics="5.7 5.9", forbid="softmax", inapplicable=positive("prior"))
def grid_posterior(prior: Array, log_likelihood: Array) -> Array:
    """The posterior probability of each grid point.

    prior: positive, shape (m,). log_likelihood: shape (m,). Returns shape (m,), summing to 1.
    """
    # The shift divides every likelihood by one factor, which cancels in the last line.
    weights = prior * np.exp(log_likelihood - log_likelihood.max())
    return weights / weights.sum()


def interval_cases(rng: Rng) -> Cases:
    yield np.arange(1, 6) / 10, np.array([0.04, 0.11, 0.5, 0.28, 0.07]), 0.2
    # Sixteenths add without rounding, so these totals land exactly on both levels.
    yield np.arange(1, 6) / 2, np.array([1, 1, 4, 8, 2]) / 16, 0.25
    for m, delta in [(7, 0.5), (12, 0.3), (40, 0.1), (150, 0.05)]:
        grid = (round(rng.uniform(1, 5), 1) + np.arange(m) / 4).round(2)
        bump = np.sin(np.linspace(0.3, 2.9, m)) ** 2 * rng.uniform(0.3, 1, m)
        yield grid, bump / bump.sum(), delta
    # First the lower end is 0, and then the upper.
    for sixteenths in ([0, 1, 0, 6, 4, 4, 1], [1, 4, 0, 10, 0, 1, 0]):
        yield np.arange(-3.0, 4), np.array(sixteenths) / 16, 0.25
    yield np.arange(-5.0, 0), np.array([0.04, 0.11, 0.5, 0.28, 0.07]), 0.2
    yield np.array([0.5]), np.ones(1), 0.2
    grid = np.arange(1.0, 6)
    yield grid, np.array([0.01, 0.02, 0.94, 0.02, 0.01]), 0.1  # both ends are one point
    for delta in (0.001, 0.8):
        yield grid, np.array([0.002, 0.3, 0.2, 0.496, 0.002]), delta


@code(
    cases=interval_cases,
    topics="5.8",
    inapplicable=positive("delta")
    | dict.fromkeys(("all zeros in grid", "ties in grid"), "the grid increases"),
)
def grid_credible_interval(grid: Array, probabilities: Array, delta: float) -> tuple[float, float]:
    """The equal-tailed credible interval of a posterior on a grid.

    grid: increasing, shape (m,). probabilities: shape (m,), summing to 1. delta: between 0 and 1.
    Returns two grid values: (low, high).
    """
    totals = np.cumsum(probabilities)
    low, high = np.searchsorted(totals, [delta / 2, 1 - delta / 2])
    return grid[low], grid[high]
