"""Regression data with the structure that random data lack: zeros, ties and a mean of 0."""

from collections.abc import Iterator

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, balanced_design, design, negatives, numbers
from lib267.exercises import Rng

#: For `inapplicable`, where a right answer may use the formula as it is printed.
MODERATE = dict.fromkeys(
    ("large positive", "large negative", "large of both signs"),
    "the textbook formula overflows there, and the prompt does not ask for a stable one",
)


def small_weights(rng: Rng) -> Array:
    """Six balanced weights, small enough that no density or exponential leaves a float's range."""
    return balanced(rng, 6) / 8


def structured_data(rng: Rng) -> Iterator[tuple[Array, Array]]:
    """Pairs (X, y) of full rank. X and y are centred apart, or the intercept would cancel to 0."""
    yield balanced_design(rng, 8, 2), numbers(rng, 8, mean=3)
    yield design(rng, 8, 2), balanced(rng, 8)
    yield design(rng, 6, 2), np.zeros(6)


def structured_fits(rng: Rng) -> Iterator[tuple[Array, Array, Array]]:
    """Triples (w, X, y). In the last, every residual is exactly 0."""
    w, X = small_weights(rng), balanced_design(rng, 7, 5)
    yield w, X, balanced(rng, 7)
    yield np.zeros(3), design(rng, 5, 2), numbers(rng, 5)
    yield numbers(rng, 3, sd=1), design(rng, 5, 2), np.zeros(5)
    yield w, X, X @ w


def structured_splits(rng: Rng) -> Iterator[tuple[Array, Array, Array, Array]]:
    """Training inputs and targets, then held-out ones: all balanced, then with zeros for targets."""
    yield balanced(rng, 18, 2), balanced(rng, 18), balanced(rng, 6, 2), balanced(rng, 6)
    yield numbers(rng, 12, 2), np.zeros(12), numbers(rng, 4, 2), numbers(rng, 4)
    yield numbers(rng, 12, 2), numbers(rng, 12, mean=3), numbers(rng, 4, 2), np.zeros(4)


def negative_split(rng: Rng) -> tuple[Array, Array, Array, Array]:
    """One more such split, in which every input and target is below 0."""
    return negatives(rng, 12, 1), negatives(rng, 12), negatives(rng, 4, 1), negatives(rng, 4)
