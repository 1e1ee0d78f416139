"""The exercises of chapter 4's lab."""

from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, distinct, hilltop, negatives, numbers
from lib267.course.ch04_optimization.objectives import (
    SQUARE,
    SQUARE_GRADIENT,
    TWO_VALLEYS,
    TWO_VALLEYS_GRADIENT,
    Function,
    described,
    rippled,
)
from lib267.course.ch04_optimization.step_sizes import backtracking_step
from lib267.exercises import Cases, Rng, code


def wave_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 0.5]), np.array([1.0, 2.0]), np.array([1.0, -1.0])
    for n in (4, 7, 30):
        yield numbers(rng, 3, mean=2, sd=0.5), numbers(rng, n), numbers(rng, n)
    # At such late times the wave is too sensitive to ω for a central difference.
    yield numbers(rng, 3, mean=2, sd=0.5), numbers(rng, 8, sd=1e5).round(), numbers(rng, 8)
    yield np.array([-1.0, -1.0, 2.0]), balanced(rng, 6), balanced(rng, 6)
    yield np.array([1.5, -2.0, 0.0]), numbers(rng, 4), np.zeros(4)
    yield np.zeros(3), np.zeros(4), numbers(rng, 4)
    yield negatives(rng, 3) / 2, negatives(rng, 4), negatives(rng, 4)
    yield np.array([1.0, 2.0, 0.5]), np.array([1.5]), np.array([-1.0])


@code(cases=wave_cases, topics="4.5", forbid="finite_difference_gradient")
def wave_gradient(w: Array, x: Array, y: Array) -> Array:
    """The gradient of the wave's mean squared error.

    w: shape (3,), holding a, b and omega. x, y: shape (n,).
    Returns shape (3,), in that order.
    """
    cos, sin = np.cos(w[2] * x), np.sin(w[2] * x)
    residuals = w[0] * cos + w[1] * sin - y
    # df/da and df/db are the two waves. For omega, the inner derivative is x.
    partials = np.array([cos, sin, x * (w[1] * cos - w[0] * sin)])
    return 2 * partials @ residuals / len(x)


def multistart_cases(rng: Rng) -> Cases:
    text = "c(w) = w⁴ / 4 - w² + w / 2"
    c = described(text, lambda w: np.sum(w**4 / 4 - w**2 + w / 2))
    grad = described(f"the gradient of {text}", lambda w: w**3 - 2 * w + 1 / 2)
    yield c, grad, np.array([[1.3], [-0.1], [0.9]]), 3
    for d, count, steps in ((1, 4, 2), (2, 5, 3), (3, 2, 1), (2, 1, 4), (2, 6, 0), (4, 3, 5)):
        yield *rippled(rng, d), distinct(rng, count, d, sd=3), steps
    # η = 2 lowers both of these, but by enough for κ = 0.1 only in the second.
    for h in (0.95, 0.85):
        c = described(f"c(w) = {h} w² / 2", partial(lambda w, h: h * np.sum(w**2) / 2, h=h))
        yield (
            c,
            described(f"c′(w) = {h} w", partial(np.multiply, h)),
            distinct(rng, 2, 1, mean=9),
            2,
        )
    yield SQUARE, SQUARE_GRADIENT, np.array([[1.0, -3.0], [0.0, 0.0], [2.0, 1.0], [-3.0, 2.0]]), 0
    yield TWO_VALLEYS, TWO_VALLEYS_GRADIENT, hilltop(rng, 4)[np.newaxis], 25
    yield *rippled(rng, 3), distinct(rng, 3, 3, sd=3), 2  # as many starts as weights


SEARCH = "backtracking_step(c, w, g, 2, 0.5, 0.1, {})"


@code(
    cases=multistart_cases,
    topics="4.7 4.9",
    points=5,
    atol=1e-6,
    forbid="descend",
    inapplicable={"ties in starts": "the prompt promises no ties"},
    equivalent={
        f"{SEARCH.format(30)} -> {SEARCH.format(tries)}": "only a step of about 1e-9 could differ"
        for tries in (29, 31)
    },
)
def best_of_starts(c: Function, grad: Function, starts: Array, steps: int) -> tuple[Array, float]:
    """The lowest point that backtracking descent reaches from any of the starts.

    c, grad: functions of shape (d,). starts: shape (m, d).
    steps: a whole number, 0 or more.
    Returns (weights of shape (d,), the value of c there).
    """
    ends = []
    for w in starts:
        for _ in range(steps):
            g = grad(w)
            w = w - backtracking_step(c, w, g, 2, 0.5, 0.1, 30) * g
        ends.append(w)
    best = min(ends, key=c)
    return best, c(best)
