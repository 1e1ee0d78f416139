"""Chapter 12's exercises on the posterior of one weight, when the noise variance is known."""

from typing import Any

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, balanced, negatives, numbers, positive
from lib267.exercises import Cases, Rng, code, mistakes_of


def above_zero(rng: Rng, low: float = 1.5, high: float = 5) -> float:
    return round(rng.uniform(low, high), 1)


def grid_cases(rng: Rng) -> Cases:
    grid = np.array([0.0, 1.0, 2.0, 3.0])
    yield grid, TOY_X, TOY_Y, 4.0, 2.0, 2.0
    for m, n in [(5, 2), (6, 9)]:
        x, y = numbers(rng, n, mean=1), numbers(rng, n)
        yield (
            np.linspace(-1, 1.5, m),
            x,
            y,
            above_zero(rng),
            -above_zero(rng),
            above_zero(rng, 0.2, 0.8),
        )
    # The likelihood itself underflows here.
    yield grid, TOY_X, TOY_Y, 0.002, 2.0, 2.0
    grid = np.linspace(-1, 1, 5)
    yield grid, balanced(rng, 6), balanced(rng, 6), 4.0, 0.0, 3.0
    yield grid, np.zeros(3), TOY_Y, 4.0, 0.5, 3.0
    yield grid, TOY_X, np.zeros(3), 4.0, 0.5, 3.0
    yield grid - 2, negatives(rng, 4), negatives(rng, 4), 4.0, -0.5, 3.0
    yield grid, np.array([2.0]), np.array([3.0]), 4.0, 0.5, 3.0


def verify_log_posterior(got: Array, *case: Any) -> str | None:
    """Any additive constant is right."""

    def matches(wanted: Array) -> bool:
        # Without the shift, a huge constant would round `wanted` away, and match anything.
        return bool(np.ptp(got - got[0] - wanted) <= 1e-6 * np.ptp(wanted))

    if matches(slope_log_posterior(*case)):
        return None
    if np.ptp(got) == 0:
        return "Every candidate gets the same value. Each should depend on its own w."
    named = (m.name for m in mistakes_of(slope_log_posterior) if matches(m.answer(*case)))
    return next(named, "Your values differ from the log-posterior by more than a constant.")


@code(
    cases=grid_cases,
    topics="12.1",
    verify=verify_log_posterior,
    inapplicable=positive("var lam")
    | dict.fromkeys(("ties in grid", "all zeros in grid"), "the candidates differ"),
)
def slope_log_posterior(
    grid: Array, x: Array, y: Array, var: float, mu0: float, lam: float
) -> Array:
    """ln p(w | data), up to a constant, for each w in grid.

    grid: shape (k,). x, y: shape (n,). var, mu0, lam: numbers. Returns shape (k,).
    """
    misfit = np.array([np.sum((y - w * x) ** 2) for w in grid])
    return -(misfit + lam * (grid - mu0) ** 2) / (2 * var)


#: For `inapplicable`. The notebook also writes μₙ as a weighted average of ŵ and μ₀.
NEEDS_A_SLOPE = {"all zeros in x": "the least-squares slope ŵ is then 0/0"}


def posterior_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y, 4.0, 2.0, 2.0
    yield TOY_X, TOY_Y, 1.0, 0.0, 1.0
    for n in (1, 4, 12):
        x = numbers(rng, n, mean=1)
        yield x, numbers(rng, n), above_zero(rng), -above_zero(rng), above_zero(rng, 0.2, 0.8)
    yield balanced(rng, 6), balanced(rng, 6), 4.0, 0.5, 3.0
    yield TOY_X, np.zeros(3), 4.0, 0.0, 3.0
    yield negatives(rng, 4), negatives(rng, 4), 4.0, 0.5, 3.0


@code(cases=posterior_cases, topics="12.2", inapplicable=NEEDS_A_SLOPE | positive("var lam"))
def slope_posterior(x: Array, y: Array, var: float, mu0: float, lam: float) -> tuple[float, float]:
    """The posterior of w, when the noise variance is known.

    x, y: shape (n,). var, mu0, lam: numbers. Returns two numbers: (mean, variance).
    """
    lam_n = x @ x + lam
    mu_n = (x @ y + lam * mu0) / lam_n
    return mu_n, var / lam_n
