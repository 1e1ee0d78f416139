"""Inputs and statistical tests that several chapters' exercises share."""

from collections.abc import Iterator

import numpy as np

from lib267.arguments import Array
from lib267.exercises import Rng

#: The three points that the course works by hand.
TOY_X, TOY_Y = np.array([1.0, 2.0, 3.0]), np.array([1.0, 4.0, 2.0])
TOY_DESIGN = np.column_stack([np.ones(3), TOY_X])

#: Shifts and scales that put a density's inputs beyond the range of `exp`, but not its exponent.
FAR_OFF = [(900.0, 1.0), (-900.0, 1.0), (0.0, 500.0)]

#: A right answer fails one of these tests less than once in 10⁹ runs.
FALSE_ALARM = 1e-9
STANDARD_ERRORS = 6.5


def numbers(rng: Rng, *shape: int, mean: float = 0.0, sd: float = 2.0) -> Array:
    """Random values with two decimals, so that they read well on a feedback card."""
    return rng.normal(mean, sd, shape).round(2)


def distinct(rng: Rng, *shape: int, mean: float = 0.0, sd: float = 2.0) -> Array:
    """Like `numbers`, but with no value or row twice."""
    while len(np.unique(drawn := numbers(rng, *shape, mean=mean, sd=sd), axis=0)) < len(drawn):
        pass
    return drawn


def negatives(rng: Rng, *shape: int) -> Array:
    """Values that are all below 0, with none twice."""
    return rng.choice(np.arange(-600, -50), shape, replace=False) / 100


def design(rng: Rng, n: int, d: int) -> Array:
    """A random matrix of n points: a column of ones, then d features."""
    return np.column_stack([np.ones(n), numbers(rng, n, d, mean=0.5)])


def balanced(rng: Rng, n: int, *columns: int) -> Array:
    """Six or more values with a zero, a tie and a mean of 0, or a table of such columns.

    They are quarters, so the mean is exactly 0 in any order of addition. They are not symmetric.
    """
    quarters = rng.integers(1, 12, (n, *columns)) * rng.choice([-1, 1], (n, *columns))
    quarters[0], quarters[1] = 0, quarters[2]
    quarters[-1] -= quarters.sum(axis=0)
    return rng.permutation(quarters / 4)


def balanced_design(rng: Rng, n: int, d: int) -> Array:
    """A column of ones, then d balanced features."""
    return np.column_stack([np.ones(n), balanced(rng, n, d)])


def constant_design(rng: Rng, n: int) -> Array:
    """A column of ones, a feature, and a feature that is constant but is not the intercept."""
    return np.column_stack([design(rng, n, 1), np.full(n, 2.0)])


def faint_design(rng: Rng, n: int, d: int) -> Array:
    """A design whose features are thousandths, so that XᵀX is invertible with a tiny determinant."""
    return np.column_stack([np.ones(n), numbers(rng, n, d) / 1000])


def extremes(rng: Rng, n: int) -> Iterator[Array]:
    """Three arrays whose ends overflow `exp`: positive, negative, and one of each."""
    for signs in ([1, 1], [-1, -1], [1, -1]):
        first, last = rng.integers(800, 1000, 2) * signs
        yield np.r_[first, numbers(rng, n - 2), last]


def hilltop(rng: Rng, d: int) -> Array:
    """A start so near 0 that, if 0 is a maximum, descent seems to have converged and has not."""
    return rng.integers(1, 10, d) * rng.choice([-1e-14, 1e-14], d)


def positive(names: str) -> dict[str, str]:
    """For `inapplicable`: these arguments are above zero by their meaning."""
    return {
        f"{kind} in {name}": f"{name} is positive"
        for name in names.split()
        for kind in ("zero", "negative")
    }


def non_negative(names: str) -> dict[str, str]:
    """For `inapplicable`: these arguments are zero or more by their meaning."""
    return {f"negative in {name}": f"{name} is never negative" for name in names.split()}


def several(names: str, reason: str) -> dict[str, str]:
    """For `inapplicable`: these arguments need more rows than the reference does."""
    return {f"fewest rows in {name}": reason for name in names.split()}


def far(observed: float | Array, expected: float | Array, standard_error: float | Array) -> bool:
    """Is a roughly Gaussian statistic further from its expectation than chance explains?"""
    # Written so that NaN, from an overflow, counts as far.
    return not np.all(np.abs(observed - expected) <= STANDARD_ERRORS * standard_error)


def not_uniform(u: Array) -> bool:
    """Test draws put through their supposed CDF, by the Dvoretzky-Kiefer-Wolfowitz bound."""
    n = len(u)
    gap = np.abs(np.sort(u) - (np.arange(n) + 0.5) / n).max() + 0.5 / n
    return not gap <= np.sqrt(np.log(2 / FALSE_ALARM) / (2 * n))  # NaN is not uniform either
