"""Chapter 4's exercises on gradient descent."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, hilltop, numbers, positive
from lib267.course.ch04_optimization.objectives import (
    SQUARE_GRADIENT,
    TWO_VALLEYS,
    TWO_VALLEYS_GRADIENT,
    Function,
    bowl,
    described,
    rippled,
)
from lib267.exercises import Cases, Rng, code


def descent_cases(rng: Rng) -> Cases:
    yield SQUARE_GRADIENT, np.array([4.0, -8.0]), 0.25, 2
    yield SQUARE_GRADIENT, numbers(rng, 2), 1.1, 5
    for d, steps in ((1, 1), (2, 0), (3, 4), (5, 7), (4, 30)):
        yield rippled(rng, d)[1], numbers(rng, d), round(rng.uniform(0.03, 0.1), 2), steps
    for start in (np.zeros(3), balanced(rng, 6)):
        yield rippled(rng, len(start))[1], start, 0.05, 3
    yield TWO_VALLEYS_GRADIENT, hilltop(rng, 3), 0.5, 100


@code(cases=descent_cases, topics="4.5", forbid="descend", inapplicable=positive("eta"))
def gradient_descent(grad: Function, start: Array, eta: float, steps: int) -> Array:
    """The weights after this many steps of gradient descent.

    grad: a function from weights to their gradient, both of shape (d,).
    start: shape (d,). eta: a number. steps: a whole number, 0 or more.
    Returns shape (d,).
    """
    w = start
    for _ in range(steps):
        w = w - eta * grad(w)
    return w


def difference_cases(rng: Rng) -> Cases:
    yield described("c(w) = w[0]³ w[1]", lambda w: w[0] ** 3 * w[1]), np.array([1.0, 2.0]), 0.5
    for d, h in ((1, 0.1), (2, 0.3), (3, 0.01), (5, 1e-5)):
        yield rippled(rng, d)[0], numbers(rng, d), h
    for w in (np.zeros(3), balanced(rng, 6)):
        yield rippled(rng, len(w))[0], w, 0.1
    yield TWO_VALLEYS, np.array([0.5, -1.2]), 0.1  # c is negative there


@code(cases=difference_cases, topics="4.5")
def finite_difference_gradient(c: Function, w: Array, h: float) -> Array:
    """The gradient of c at w, estimated by central differences.

    c: a function from shape (d,) to a number. w: shape (d,). h: a number.
    Returns shape (d,).
    """
    shifts = h * np.eye(len(w))  # row j moves weight j alone
    return np.array([(c(w + shift) - c(w - shift)) / (2 * h) for shift in shifts])


def stops_too_soon(
    grad: Function, start: Array, eta: float, tol: float, max_steps: int
) -> tuple[Array, int]:
    w = start
    for step in range(max_steps):
        g = grad(w)
        if np.sum(g) < tol:
            return w, step
        w = w - eta * g
    return w, max_steps


def stopping_cases(rng: Rng) -> Cases:
    yield SQUARE_GRADIENT, np.array([4.0, -4.0]), 0.25, 0.6, 50
    yield SQUARE_GRADIENT, np.array([-4.0]), 0.25, 0.6, 50
    yield SQUARE_GRADIENT, np.zeros(2), 0.25, 0.1, 50
    yield SQUARE_GRADIENT, np.array([2.0]), 0.25, 1.0, 50  # the length passes through tol exactly
    yield SQUARE_GRADIENT, np.array([3.0, -4.0, 4.0]), 0.05, 0.01, 200
    for d, max_steps in ((1, 200), (3, 200), (4, 3), (5, 200)):
        yield bowl(rng, d)[1], numbers(rng, d, mean=3), 0.1, 0.01, max_steps
    yield SQUARE_GRADIENT, balanced(rng, 6), 0.25, 0.1, 0
    yield TWO_VALLEYS_GRADIENT, hilltop(rng, 3), 0.5, 0.0, 70


@code(cases=stopping_cases, topics="4.5", starter=stops_too_soon, inapplicable=positive("eta"))
def descend_until_flat(
    grad: Function, start: Array, eta: float, tol: float, max_steps: int
) -> tuple[Array, int]:
    """Descend until the gradient's length is less than tol, for at most max_steps steps.

    grad: a function. start: shape (d,).
    Returns (the last weights, the number of steps taken).
    """
    w = start
    for step in range(max_steps):
        g = grad(w)
        if np.linalg.norm(g) < tol:
            return w, step
        w = w - eta * g
    return w, max_steps
