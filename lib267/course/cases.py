"""Inputs, mistakes and statistical tests that several chapters' exercises share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lib267.arguments import Array
from lib267.exercises import Mistake, Rng

#: The three points that the course works by hand.
TOY_X, TOY_Y = np.array([1.0, 2.0, 3.0]), np.array([1.0, 4.0, 2.0])
TOY_DESIGN = np.column_stack([np.ones(3), TOY_X])

#: A right answer fails one of these tests less than once in 10⁹ runs.
FALSE_ALARM = 1e-9
STANDARD_ERRORS = 6.5


def numbers(rng: Rng, *shape: int, mean: float = 0.0, sd: float = 2.0) -> Array:
    """Random values with two decimals, so that they read well on a feedback card."""
    return rng.normal(mean, sd, shape).round(2)


def design(rng: Rng, n: int, d: int) -> Array:
    """A random matrix of n points: a column of ones, then d features."""
    return np.column_stack([np.ones(n), numbers(rng, n, d, mean=0.5)])


def variants(faulty: Callable[..., Any], **messages: str) -> list[Mistake]:
    """One mistake for each fault that `faulty` can be asked to commit."""
    return [Mistake(name, partial(faulty, fault=name), text) for name, text in messages.items()]


def far(observed: float | Array, expected: float | Array, standard_error: float | Array) -> bool:
    """Is a roughly Gaussian statistic further from its expectation than chance explains?"""
    return bool(np.any(np.abs(observed - expected) > STANDARD_ERRORS * standard_error))


def not_uniform(u: Array) -> bool:
    """Test draws put through their supposed CDF, by the Dvoretzky-Kiefer-Wolfowitz bound."""
    n = len(u)
    gap = np.abs(np.sort(u) - (np.arange(n) + 0.5) / n).max() + 0.5 / n
    return bool(gap > np.sqrt(np.log(2 / FALSE_ALARM) / (2 * n)))
