"""Chapter 5's exercises on posteriors without a formula: grids and descent."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lib267 import inference, optimize
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.course.ch05_parameter_estimation.likelihood import waits
from lib267.exercises import Cases, Code, Mistake, Rng


def posterior_cases(rng: Rng) -> Cases:
    yield np.array([0.5, 0.25, 0.25]), np.array([-2.0, -1.0, -3.0])
    for m, level in [(2, -3), (5, 1), (8, -10), (6, -2000)]:
        yield rng.uniform(0.1, 3, m).round(2), numbers(rng, m, mean=level)
    # So wide a spread overflows if the smallest or the mean is subtracted.
    yield rng.uniform(0.1, 3, 5).round(2), numbers(rng, 5, mean=-900) - [4000, 0, 0, 0, 1500]


def _normalised(weights: Array) -> Array:
    return weights / weights.sum()


def interval_cases(rng: Rng) -> Cases:
    yield np.arange(1, 6) / 10, np.array([0.04, 0.11, 0.5, 0.28, 0.07]), 0.2
    # Sixteenths add without rounding, so these totals land exactly on both levels.
    yield np.arange(1, 6) / 2, np.array([1, 1, 4, 8, 2]) / 16, 0.25
    for m, delta in [(7, 0.5), (12, 0.3), (40, 0.1), (150, 0.05)]:
        grid = (round(rng.uniform(1, 5), 1) + np.arange(m) / 4).round(2)
        bump = np.sin(np.linspace(0.3, 2.9, m)) ** 2
        yield grid, _normalised(bump * rng.uniform(0.3, 1, m)), delta


def _positions(probabilities: Array, delta: float) -> Array:
    return np.searchsorted(np.cumsum(probabilities), [delta / 2, 1 - delta / 2])


def _nearest(grid: Array, probabilities: Array, delta: float) -> Array:
    gaps = np.abs(np.cumsum(probabilities) - [[delta / 2], [1 - delta / 2]])
    return grid[gaps.argmin(axis=1)]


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


def _descending(gradient: Callable[..., Any]) -> Callable[..., float]:
    """The exercise's loop around another gradient."""

    def answer(x: Array, mu: float, var: float, eta: float, steps: int) -> float:
        u = mu
        for _ in range(steps):
            u = u - eta * gradient(u, x, mu, var)
        return u

    return answer


EXERCISES = [
    Code(
        "grid_posterior",
        inference.grid_posterior,
        posterior_cases,
        topics="5.7 5.9",
        forbid="softmax",
        hints=[
            "Multiply prior by likelihood, then divide by the total. Any common factor cancels.",
            "So you may subtract the largest log-likelihood from all of them before `np.exp`.",
            "`weights = prior * np.exp(log_likelihood - log_likelihood.max())`, and then normalise.",
        ],
        mistakes=[
            Mistake(
                "underflows",
                lambda prior, logs: _normalised(prior * np.exp(logs)),
                "When the log-likelihoods are very negative, all their exponentials round to 0 "
                "and you divide 0 by 0. Shift them first.",
            ),
            Mistake(
                "not_normalised",
                lambda prior, logs: prior * np.exp(logs - logs.max()),
                "Your weights have the right proportions, but do not sum to 1.",
            ),
            Mistake(
                "ignores_prior",
                lambda prior, logs: inference.grid_posterior(prior**0, logs),
                "That is the likelihood rescaled, which is the posterior only for a flat prior.",
            ),
            Mistake(
                "prior_as_log",
                lambda prior, logs: inference.grid_posterior(np.exp(prior), logs),
                "You add the prior to the log-likelihood, but the prior is not a log yet.",
            ),
            Mistake(
                "log_as_likelihood",
                lambda prior, logs: _normalised(prior * logs),
                "You multiply the prior by the log of the likelihood, not by the likelihood.",
            ),
            Mistake(
                "shifts_by_smallest",
                lambda prior, logs: _normalised(prior * np.exp(logs - logs.min())),
                "Your shift leaves some logs far above 0, and their exponentials overflow. After "
                "the shift, none should be positive.",
            ),
        ],
    ),
    Code(
        "grid_credible_interval",
        inference.grid_credible_interval,
        interval_cases,
        topics="5.8",
        hints=[
            "`np.cumsum(probabilities)` is the running total.",
            "`grid[totals >= level]` holds the points at which it has reached a level. You want "
            "the first of them, for each of two levels.",
        ],
        mistakes=[
            Mistake(
                "one_tailed",
                lambda grid, p, delta: grid[_positions(p, 2 * delta)],
                "Your interval leaves δ in each tail, so it misses 2δ in all.",
                "M5.7",
            ),
            Mistake(
                "returns_positions",
                lambda grid, p, delta: _positions(p, delta),
                "Those are positions in the grid. We want the values of the parameter there.",
            ),
            Mistake(
                "stops_short",
                lambda grid, p, delta: grid[_positions(p, delta) - 1],
                "You take the last point before the total reaches each level, one step too early.",
            ),
            Mistake(
                "must_pass",
                lambda grid, p, d: grid[np.searchsorted(p.cumsum(), [d / 2, 1 - d / 2], "right")],
                "You wait for the total to pass each level. Landing exactly on it counts too.",
            ),
            Mistake(
                "nearest_total",
                _nearest,
                "You take the point whose total is nearest to the level, but it may fall short. "
                "The total has to reach the level.",
            ),
            Mistake(
                "quantiles_of_grid",
                lambda grid, p, delta: np.quantile(grid, [delta / 2, 1 - delta / 2]),
                "Those are quantiles of the grid points, as if all were equally probable.",
            ),
        ],
    ),
    Code(
        "log_rate_map",
        log_rate_map,
        descent_cases,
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
        ],
    ),
]
