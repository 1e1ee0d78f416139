"""Chapter 4's exercises on Taylor polynomials and Newton's method."""

import math

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, numbers
from lib267.course.ch04_optimization.objectives import Function, described, symmetric
from lib267.exercises import Cases, Rng, code


def taylor_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 4.0, 6.0]), 1.0, np.array([1.0, 2.0, 3.0])
    for order, m in ((0, 5), (1, 4), (2, 6), (4, 7), (9, 12)):
        yield numbers(rng, order + 1), round(rng.uniform(-2, 2), 1), np.sort(numbers(rng, m))
    yield balanced(rng, 6), 0.0, balanced(rng, 7)
    yield np.zeros(4), 1.5, numbers(rng, 5)
    yield numbers(rng, 4), -1.5, np.zeros(5)


@code(cases=taylor_cases, topics="4.4")
def taylor_polynomial(derivatives: Array, u: float, w: Array) -> Array:
    """The Taylor polynomial of order k about u, at each w.

    derivatives: shape (k + 1,), holding c(u), c'(u), c''(u), ...
    u: a number. w: shape (m,). Returns shape (m,).
    """
    w = w.astype(float)  # high powers of integers would overflow
    total = np.zeros(len(w))
    for j, derivative in enumerate(derivatives):
        total = total + derivative * (w - u) ** j / math.factorial(j)
    return total


def newton_cases(rng: Rng) -> Cases:
    slope = described("c′(w) = w³ - 3w", lambda w: w**3 - 3 * w)
    curvature = described("c″(w) = 3w² - 3", lambda w: 3 * w**2 - 3)
    yield slope, curvature, 3.0, 2
    for low, high, steps in ((0.4, 0.7, 3), (-5, -3, 4), (2, 4, 0), (2, 4, 1), (3, 6, 9)):
        yield slope, curvature, round(rng.uniform(low, high), 2), steps
    yield slope, curvature, 0.0, 3  # stationary from the start, but the path must go on
    yield slope, curvature, 4, 2  # an array made from this start holds integers


@code(cases=newton_cases, topics="4.4")
def newton_path(slope: Function, curvature: Function, start: float, steps: int) -> Array:
    """The start, and the iterate after each Newton step.

    slope, curvature: functions of one number. start: a number.
    steps: a whole number, 0 or more. Returns shape (steps + 1,).
    """
    path = [start]
    for _ in range(steps):
        w = path[-1]
        path.append(w - slope(w) / curvature(w))
    return np.array(path)


def curvature_cases(rng: Rng) -> Cases:
    yield np.array([[2.0, 1.0], [1.0, 3.0]]), np.array([3.0, -4.0])
    for d in (1, 2, 3, 5):
        yield symmetric(rng, rng.uniform(1, 6, d)).round(2), numbers(rng, d, mean=4, sd=1)
    yield np.diag([2.0, 5.0, 2.0, 1.0]), np.array([1.0, 1.0, -2.0, 0.0])
    # Well conditioned, though the determinant is tiny.
    yield symmetric(rng, rng.uniform(1, 3, 6)).round(2) / 1000, numbers(rng, 6, mean=4, sd=1)


def direction_cases(rng: Rng) -> Cases:
    yield from curvature_cases(rng)
    yield np.array([[1.0, 3.0], [3.0, 2.0]]), numbers(rng, 2, mean=4, sd=1)  # a saddle
    yield np.array([[0.0, 2.0], [2.0, 1.0]]), numbers(rng, 2, mean=4, sd=1)
    yield symmetric(rng, rng.uniform(1, 6, 3)).round(2), np.zeros(3)


@code(cases=direction_cases, topics="4.11")
def newton_direction(H: Array, g: Array) -> Array:
    """The step s that Newton's method adds to the weights.

    H: shape (d, d), invertible. g: shape (d,). Returns shape (d,).
    """
    return np.linalg.solve(H, -g)
