"""Chapter 13's exercise on bagging."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, numbers
from lib267.course.ch13_model_families.selection import Family
from lib267.exercises import Cases, Rng, code


def nearest_target(x: Array, y: Array, x_new: Array) -> Array:
    """the target of the nearest input"""
    return y[np.abs(np.subtract.outer(x_new, x)).argmin(axis=1)]


def weighted_target(x: Array, y: Array, x_new: Array) -> Array:
    """a mean of the targets, with the weights 1 / (1 + distance²)"""
    weights = 1 / (1 + np.subtract.outer(x_new, x) ** 2)
    return weights @ y / weights.sum(axis=1)


def bagging_cases(rng: Rng) -> Cases:
    x, y = np.array([1.0, 2.0, 3.0, 4.0]), np.array([1.0, 3.0, 8.0, 4.0])
    samples = np.array([[0, 0, 2, 3], [0, 1, 2, 2], [1, 1, 3, 3]])
    yield nearest_target, x, y, samples, np.array([1.2, 2.8])
    for n, count, m in [(5, 1, 3), (6, 4, 4), (9, 7, 2)]:
        drawn = rng.integers(n, size=(count, n))
        yield weighted_target, numbers(rng, n), numbers(rng, n, mean=3), drawn, numbers(rng, m)
    drawn = rng.integers(6, size=(3, 6))
    yield weighted_target, balanced(rng, 6), balanced(rng, 6), drawn, balanced(rng, 7)
    yield weighted_target, x, y, samples[[0, 1, 0]], numbers(rng, 2)
    yield weighted_target, np.zeros(4), y, samples, np.zeros(2)
    yield weighted_target, x, np.zeros(4), np.zeros((2, 4), int), numbers(rng, 3)
    yield weighted_target, negatives(rng, 4), negatives(rng, 4), samples, negatives(rng, 2)
    yield weighted_target, x[1:2], y[1:2], np.zeros((3, 1), int), np.array([1.5, 3.0])
    yield weighted_target, x, y, np.vstack([samples, [0, 3, 3, 3]]), numbers(rng, 2)  # T equals n


@code(cases=bagging_cases, topics="13.11", forbid="BaggingRegressor RandomForestRegressor")
def bagged_predictions(family: Family, x: Array, y: Array, samples: Array, x_new: Array) -> Array:
    """The mean prediction at x_new of the family's fits to the bootstrap samples.

    family: a function. x, y: shape (n,). samples: whole numbers, shape (T, n). x_new: shape (m,).
    Returns shape (m,).
    """
    predictions = [family(x[rows], y[rows], x_new) for rows in samples]
    return np.mean(predictions, axis=0)
