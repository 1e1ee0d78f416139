"""Chapter 5's exercise on finding a MAP estimate by descent."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lib267 import optimize
from lib267.arguments import Array
from lib267.course.cases import non_negative, positive
from lib267.course.ch05_parameter_estimation.likelihood import waits
from lib267.exercises import Cases, Code, Mistake, Rng


def log_rate_gradient(u: float | Array, x: Array, mu: float, var: float) -> float | Array:
    """c'(u) for exponential waits of rate exp(u), under the prior u ~ N(mu, var)."""
    return np.exp(u) * x.mean() - 1 + (u - mu) / (len(x) * var)


def log_rate_map(x: Array, mu: float, var: float, eta: float, steps: int) -> float:
    def gradient(u: Array) -> Array:
        return np.asarray(log_rate_gradient(u, x, mu, var))

    return optimize.descend(gradient, np.array([mu]), optimize.Constant(eta), steps)[-1, 0]


def descent_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 3.0]), 0.0, 2.0, 0.5, 2
    for n, eta, steps in [(3, 0.3, 1), (5, 0.2, 4), (8, 0.1, 7), (4, 0.5, 60)]:
        mu, var = round(rng.uniform(-3.5, -2.5), 1), round(rng.uniform(0.4, 0.8), 1)
        yield waits(rng, n, 3), mu, var, eta, steps
    yield np.array([2.0, 0.0, 2.0, 7.0]), -1.0, 0.5, 0.2, 0
    yield np.zeros(3), -1.0, 0.5, 0.2, 3
    yield waits(rng, 4, 400) + 800, -6.0, 0.5, 0.1, 5
    yield np.array([2.0, 0.0, 2.0, 7.0]), 0.0, 0.5, 1e-9, 60  # every move is tiny, but they add up


def _descending(gradient: Callable[..., Any], start: float | None = None) -> Callable[..., float]:
    """The exercise's loop around another gradient, or from another start."""

    def answer(x: Array, mu: float, var: float, eta: float, steps: int) -> float:
        u = mu if start is None else start
        for _ in range(steps):
            u = u - eta * gradient(u, x, mu, var)
        return u

    return answer


def _with_nll_slope(slope: Callable[[float, Array], float]) -> Callable[..., float]:
    """Descent with `slope(u, x)` in place of x̄ exp(u) - 1."""
    return _descending(lambda u, x, mu, var: slope(u, x) + (u - mu) / (len(x) * var))


def _with_prior_slope(slope: Callable[[float, int, float], float]) -> Callable[..., float]:
    """Descent with `slope(u - μ, n, σ²)` in place of (u - μ) / (nσ²)."""
    return _descending(lambda u, x, mu, var: np.exp(u) * x.mean() - 1 + slope(u - mu, len(x), var))


EXERCISES = [
    Code(
        "log_rate_map",
        log_rate_map,
        descent_cases,
        inapplicable=non_negative("x")
        | positive("var")
        | {"large negative": "no rate is as small as exp(-750)"},
        topics="5.6 5.11",
        hints=[
            "Differentiate c term by term. The derivative of exp(u) is exp(u).",
            "c′(u) = x̄ exp(u) - 1 + (u - μ) / (nσ²).",
            "Start from `u = mu`, and repeat `u = u - eta * gradient`, with the gradient worked "
            "out afresh each time.",
        ],
        mistakes=[
            Mistake(
                "ignores_prior",
                _descending(lambda u, x, mu, var: np.exp(u) * x.mean() - 1),
                "You descend the NLL alone, which leads to the MLE. The prior's term is missing.",
                "M5.3",
            ),
            Mistake(
                "prior_not_divided",
                _descending(lambda u, x, mu, var: log_rate_gradient(u, x, mu, var / len(x))),
                "Your prior pulls n times too hard. When the NLL is divided by n, its term is too.",
            ),
            Mistake(
                "summed_objective",
                _descending(lambda u, x, mu, var: len(x) * log_rate_gradient(u, x, mu, var)),
                "Your steps are n times too long. c is the objective divided by n.",
            ),
            Mistake(
                "keeps_the_half",
                _descending(lambda u, x, mu, var: log_rate_gradient(u, x, mu, 2 * var)),
                "Your prior pulls half as hard as it should. Differentiating the square gives a 2.",
            ),
            Mistake(
                "squares_variance",
                _descending(lambda u, x, mu, var: log_rate_gradient(u, x, mu, var**2)),
                "You treat `var` as σ and square it. It is σ² already.",
            ),
            Mistake(
                "returns_rate",
                lambda *args: np.exp(log_rate_map(*args)),
                "That is the rate exp(u). Return u itself.",
            ),
            Mistake(
                "stale_gradient",
                _descending(lambda u, x, mu, var: log_rate_gradient(mu, x, mu, var)),
                "Every step uses the slope at the start. Work it out afresh inside the loop, at "
                "the current u.",
            ),
            Mistake(
                "ascends",
                _descending(lambda *args: -log_rate_gradient(*args)),
                "You step uphill. Subtract η times the slope.",
            ),
            Mistake(
                "steps_by_value",
                _descending(
                    lambda u, x, mu, v: x.mean() * np.exp(u) - u + (u - mu) ** 2 / (2 * len(x) * v)
                ),
                "You step by c(u) itself. Descent needs its derivative.",
            ),
            Mistake(
                "starts_at_zero",
                _descending(log_rate_gradient, start=0.0),
                "You start from 0. Start from u = μ.",
            ),
            Mistake(
                "one_step_short",
                lambda x, mu, var, eta, steps: log_rate_map(x, mu, var, eta, steps - 1),
                "You take one step too few. The start does not count as a step.",
            ),
            Mistake(
                "one_step_extra",
                lambda x, mu, var, eta, steps: log_rate_map(x, mu, var, eta, steps + 1),
                "You take one step too many.",
            ),
            Mistake(
                "one_step_only",
                lambda x, mu, var, eta, steps: log_rate_map(x, mu, var, eta, 1),
                "You get only one step from the start. Is `return` inside the loop, or is u never "
                "updated?",
            ),
            Mistake(
                "sum_for_mean",
                _with_nll_slope(lambda u, x: x.sum() * np.exp(u) - 1),
                "Your slope has the sum of the waits, where c has their mean.",
            ),
            Mistake(
                "keeps_u",
                _with_nll_slope(lambda u, x: x.mean() * np.exp(u) - u),
                "Your slope still has the term -u. That needs differentiating too.",
            ),
            Mistake(
                "loses_minus_one",
                _with_nll_slope(lambda u, x: x.mean() * np.exp(u)),
                "Your slope has nothing from the term -u, whose derivative is not 0.",
            ),
            Mistake(
                "plus_one",
                _with_nll_slope(lambda u, x: x.mean() * np.exp(u) + 1),
                "The derivative of the term -u has lost its minus sign.",
            ),
            Mistake(
                "power_rule_on_exp",
                _with_nll_slope(lambda u, x: x.mean() * u * np.exp(u) - 1),
                "You bring down a factor u, but exp(u) is its own derivative.",
            ),
            Mistake(
                "multiplies_by_variance",
                _with_prior_slope(lambda gap, n, var: gap / n * var),
                "Your prior's term is multiplied by σ². `/ n * var` needs brackets: `/ (n * var)`.",
            ),
            Mistake(
                "prior_pushes",
                _with_prior_slope(lambda gap, n, var: -gap / (n * var)),
                "Your prior's term has the wrong sign, so it pushes u away from μ.",
            ),
            Mistake(
                "doubles_prior",
                _with_prior_slope(lambda gap, n, var: 2 * gap / (n * var)),
                "Your prior pulls twice as hard as it should. The square's 2 cancels the one "
                "below.",
            ),
            Mistake(
                "keeps_square",
                _with_prior_slope(lambda gap, n, var: gap**2 / (n * var)),
                "Your slope still squares u - μ. Differentiating lowers the power.",
            ),
            Mistake(
                "sd_for_variance",
                _with_prior_slope(lambda gap, n, var: gap / (n * np.sqrt(var))),
                "Your prior's term divides by σ, where c has σ².",
            ),
        ],
    ),
]
