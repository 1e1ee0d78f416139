"""Chapter 13's exercises on the shared likelihood and the link."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, balanced, balanced_design, design, negatives, numbers
from lib267.course.structured import MODERATE, small_weights
from lib267.exercises import Cases, Rng, code


def noise_cases(rng: Rng) -> Cases:
    yield np.array([3.0, -1.0]), np.array([1.0, 1.0])
    for n in (3, 5, 8, 600):
        yield numbers(rng, n, mean=3), numbers(rng, n, mean=2)
    yield balanced(rng, 6), np.zeros(6)
    yield np.zeros(6), balanced(rng, 6)
    # So close a fit has densities above 1, and a negative NLL.
    yield negatives(rng, 5) / 50, negatives(rng, 5) / 50
    yield np.array([3.0]), np.array([1.5])


@code(cases=noise_cases, topics="13.1 13.2 13.4")
def fitted_noise(y: Array, f: Array) -> tuple[float, float]:
    """The maximum-likelihood noise variance, and the NLL at it, summed over the points.

    y, f: shape (n,), the targets and the predictions. Returns two numbers: (var, nll).
    """
    var = np.mean((y - f) ** 2)
    # At this variance S is n times var, so the NLL's first term is n/2.
    return var, len(y) / 2 * (1 + np.log(2 * np.pi * var))


def link_cases(rng: Rng) -> Cases:
    yield np.zeros(2), TOY_DESIGN, np.array([0.9, 0.6, 0.2])
    for n, d in [(5, 1), (6, 2), (4, 4), (30, 3)]:
        yield numbers(rng, d + 1, sd=0.5), design(rng, n, d), rng.random(n).round(2)
    yield small_weights(rng), balanced_design(rng, 7, 5), rng.integers(0, 3, 7) / 2
    yield np.array([0.5, -1.0]), TOY_DESIGN, np.zeros(3)
    yield np.array([0.5, -1.0]), TOY_DESIGN[2:], np.array([0.6])
    yield numbers(rng, 3, sd=0.5), design(rng, 3, 2), rng.random(3).round(2)  # a square X


@code(cases=link_cases, topics="13.9", inapplicable=MODERATE)
def link_gradient(w: Array, X: Array, y: Array) -> Array:
    """The gradient of ||sig(Xw) - y||^2 / (2n).

    w: shape (d + 1,). X: shape (n, d + 1), ones first. y: shape (n,). Returns shape (d + 1,).
    """
    f = 1 / (1 + np.exp(-X @ w))
    return X.T @ ((f - y) * f * (1 - f)) / len(y)
