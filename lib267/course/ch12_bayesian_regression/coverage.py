"""Chapter 12's exercise on how often a credible interval contains the true slope."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_X, balanced, numbers, positive
from lib267.course.ch12_bayesian_regression.known_noise import NEEDS_A_SLOPE, slope_posterior
from lib267.exercises import Cases, Rng, code


def _misses(truths: Array, x: Array, noise: Array, lam: float) -> Array:
    """How far each repeat's posterior mean lands from its true slope."""
    return (truths * (x @ x) + noise @ x) / (x @ x + lam) - truths


def coverage_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 1.0]), TOY_X, np.array([[0.0, 0, 0], [1, 1, 1]]), 1.0, 14.0
    for x, var, lam in [(TOY_X, 4.0, 9.0), (numbers(rng, 5, mean=1, sd=0.5), 0.25, 3.0)]:
        truths = numbers(rng, 200, mean=0.3, sd=2 * np.sqrt(var / lam))
        noise = numbers(rng, 200, len(x), sd=np.sqrt(var))
        # Leave out near ties, so that z = 1.96 is as good as the exact quantile.
        z = np.abs(_misses(truths, x, noise, lam)) / np.sqrt(var / (x @ x + lam))
        clear = np.abs(z - 1.96) > 0.001
        yield truths[clear], x, noise[clear], var, lam
    # Even a far too wide interval misses the last truth.
    yield np.array([0.0, 1.0, 9.0]), TOY_X[:2], np.zeros((3, 2)), 1.0, 5.0
    yield balanced(rng, 7), balanced(rng, 6), balanced(rng, 7, 6), 4.0, 9.0
    # Every interval holds its truth, and then none does.
    yield np.zeros(2), TOY_X, np.zeros((2, 3)), 1.0, 5.0
    yield np.array([9.0, -9.0]), TOY_X, np.zeros((2, 3)), 1.0, 5.0
    yield np.array([-0.5, -1.0, -9.0]), -TOY_X, -np.ones((3, 3)), 1.0, 5.0
    yield np.array([0.5]), np.array([2.0]), np.array([[0.5]]), 1.0, 5.0
    # As many repeats as points. Read by columns, this noise would spoil two repeats, and not one.
    yield np.zeros(3), TOY_X, np.array([[0.0, 0, 0], [0, 0, 0], [4, 4, 0]]), 1.0, 5.0


@code(
    cases=coverage_cases,
    topics="12.3",
    inapplicable=positive("var lam") | NEEDS_A_SLOPE,
    equivalent={
        "strict=True -> strict=False": "the two have the same length",
        "abs(w - mu_n) <= 1.96 * np.sqrt(var_n) -> abs(w - mu_n) < 1.96 * np.sqrt(var_n)": (
            "no truth lies exactly on an end"
        ),
    },
)
def credible_coverage(truths: Array, x: Array, noise: Array, var: float, lam: float) -> float:
    """The share of repeats whose 95% credible interval contains that repeat's true slope.

    truths: shape (repeats,). x: shape (n,). noise: shape (repeats, n), drawn from N(0, var).
    var, lam: numbers. Returns a number from 0 to 1.
    """
    hits = []
    for w, errors in zip(truths, noise, strict=True):
        mu_n, var_n = slope_posterior(x, w * x + errors, var, 0, lam)
        hits.append(abs(w - mu_n) <= 1.96 * np.sqrt(var_n))
    return np.mean(hits)
