"""Chapter 4's exercises on choosing the step size."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, numbers, positive
from lib267.course.ch04_optimization.newton import curvature_cases
from lib267.course.ch04_optimization.objectives import (
    SQUARE,
    TWO_VALLEYS,
    TWO_VALLEYS_GRADIENT,
    Function,
    bowl,
    described,
)
from lib267.exercises import Cases, Rng, code, mistakes_of


@code(cases=curvature_cases, topics="4.7")
def exact_step_size(H: Array, g: Array) -> float:
    """The eta that makes c(w - eta * g) least, for a quadratic c.

    H: its Hessian, shape (d, d). g: its gradient at w, shape (d,). Returns a number.
    """
    # Along the line, c changes by -eta g'g + eta^2 g'Hg / 2, a parabola that opens upwards.
    # Its slope in eta is -g'g + eta g'Hg. Set that to zero, and solve.
    return (g @ g) / (g @ H @ g)


def backtracking_cases(rng: Rng) -> Cases:
    w, g = np.array([1.0]), np.array([2.0])
    for eta_max, kappa, tries in ((2.0, 0.0, 9), (0.9, 0.0, 9), (0.9, 0.3, 9), (6.0, 0.1, 4)):
        yield SQUARE, w, g, eta_max, 0.5, kappa, tries
    yield SQUARE, w, g, 6.0, 0.5, 0.1, 3  # one try too few
    yield SQUARE, w, g, 0.25, 0.5, 0.1, 5
    yield SQUARE, w / 8, g / 8, 0.9, 0.5, 0.3, 9
    # With a second valley, a step that is longer still can pass.
    yield described("c(w) = -cos w", lambda w: -np.cos(w).sum()), w, np.sin(w), 4.0, 0.5, 0.0, 9
    yield SQUARE, 0 * w, 0 * g, 1.0, 0.5, 0.1, 5
    yield SQUARE, np.array([3.0, -4.0]), np.array([6.0, -8.0]), 1.5, 0.9, 0.5, 30
    for d, tau, kappa in ((2, 0.5, 0.0), (3, 0.8, 0.4), (4, 0.9, 0.6), (5, 0.7, 0.2)):
        (c, grad), w = bowl(rng, d), numbers(rng, d, mean=3)
        yield c, w, grad(w), round(rng.uniform(2, 5), 1), tau, kappa, 40
    w = balanced(rng, 6)
    yield SQUARE, w, 2 * w, 1.0, 0.5, 0.0, 9  # the first try lands at the same height
    w = np.array([1.2])  # c is negative there, and the first try climbs
    yield TWO_VALLEYS, w, TWO_VALLEYS_GRADIENT(w), 2.0, 0.5, 0.0, 9


@code(
    cases=backtracking_cases,
    topics="4.7",
    forbid="Backtracking",
    equivalent={
        "fall >= kappa * eta * (g @ g) -> fall > kappa * eta * (g @ g)": "rounding decides a tie"
    },
    inapplicable=positive("eta_max tau tries"),
)
def backtracking_step(
    c: Function, w: Array, g: Array, eta_max: float, tau: float, kappa: float, tries: int
) -> float:
    """The first step size that lowers c by enough, or 0 if none does.

    c: a function from shape (d,) to a number. w: shape (d,).
    g: the gradient at w, shape (d,). eta_max, tau, kappa: numbers.
    tries: a whole number. Returns a number.
    """
    eta = eta_max
    for _ in range(tries):
        fall = c(w) - c(w - eta * g)
        if fall > 0 and fall >= kappa * eta * (g @ g):
            return eta
        eta = tau * eta
    return 0.0


def heuristic_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 1.0]), np.array([3.0, -4.0]), 1.0
    yield np.array([2.0, 5.0, 1.0]), np.zeros(3), 1.0
    for d in (1, 3, 6):
        yield numbers(rng, d), numbers(rng, d), round(rng.uniform(0.1, 0.9), 3)
    for w in (np.zeros(6), balanced(rng, 6)):
        yield w, balanced(rng, 6), 0.5


@code(cases=heuristic_cases, topics="4.8", forbid="Heuristic", inapplicable=positive("eps"))
def heuristic_update(w: Array, g: Array, eps: float) -> Array:
    """The weights after one step of size 1 / (eps + sum of |g_j|).

    w, g: shape (d,). eps: a positive number. Returns shape (d,).
    """
    eta = 1 / (eps + np.sum(np.abs(g)))
    return w - eta * g


def cycle_cases(rng: Rng) -> Cases:
    yield 10.0, 1.0
    for eps in (0.5, 2.0, round(rng.uniform(0.1, 0.9), 1)):
        yield round(eps * rng.uniform(5, 12), 1), eps


def verify_cycle(w: float, h: float, eps: float) -> str | None:
    if abs(w) < 1e-6:
        return "at_the_minimum"
    eta = 1 / (eps + h * abs(w))
    if abs(eta * h - 2) < 1e-6:
        return None
    for mistake in mistakes_of(heuristic_cycle):
        if np.isclose(abs(w), mistake.answer(h, eps)):
            return mistake.name
    return (
        f"From w = {w:.4g}, one step leads to {w - eta * h * w:.4g}, not to {-w:.4g}. There "
        f"ηh = h / (ε + h|w|) is {eta * h:.3g}. What must it be, for 1 - ηh to flip the sign?"
    )


@code(
    cases=cycle_cases,
    topics="4.6 4.8",
    verify=verify_cycle,
    inapplicable=positive("h eps"),
    equivalent={"1 / 2 - eps / h -> eps / h - 1 / 2": "that is the other end of the cycle"},
)
def heuristic_cycle(h: float, eps: float) -> float:
    """A start w, not 0, that one heuristic step on h * w^2 / 2 takes to -w.

    h, eps: positive numbers, with h > 2 * eps. Returns a number.
    """
    # A step multiplies w by 1 - eta h. That factor is -1 when eta h = 2.
    # For w > 0, eta = 1 / (eps + h w). So h = 2 (eps + h w), which we solve for w.
    return 1 / 2 - eps / h
