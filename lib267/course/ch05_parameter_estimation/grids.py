"""Chapter 5's exercises on a posterior held on a grid."""

import numpy as np

from lib267 import inference
from lib267.arguments import Array
from lib267.course.cases import balanced, extremes, numbers, positive
from lib267.exercises import Cases, Code, Mistake, Rng


def posterior_cases(rng: Rng) -> Cases:
    yield np.array([0.5, 0.25, 0.25]), np.array([-2.0, -1.0, -3.0])
    for m, level in [(2, -3), (5, 1), (8, -10), (6, -2000)]:
        yield rng.uniform(0.1, 3, m).round(2), numbers(rng, m, mean=level)
    # So wide a spread overflows if the smallest or the mean is subtracted.
    yield rng.uniform(0.1, 3, 5).round(2), numbers(rng, 5, mean=-900) - [4000, 0, 0, 0, 1500]
    for log_likelihood in (np.zeros(4), balanced(rng, 6), *extremes(rng, 4)):
        yield rng.uniform(0.1, 3, len(log_likelihood)).round(2), log_likelihood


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
    # First the lower end is 0, and then the upper.
    for sixteenths in ([0, 1, 0, 6, 4, 4, 1], [1, 4, 0, 10, 0, 1, 0]):
        yield np.arange(-3.0, 4), np.array(sixteenths) / 16, 0.25


def _positions(probabilities: Array, delta: float) -> Array:
    return np.searchsorted(np.cumsum(probabilities), [delta / 2, 1 - delta / 2])


def _nearest(grid: Array, probabilities: Array, delta: float) -> Array:
    gaps = np.abs(np.cumsum(probabilities) - [[delta / 2], [1 - delta / 2]])
    return grid[gaps.argmin(axis=1)]


EXERCISES = [
    Code(
        "grid_posterior",
        inference.grid_posterior,
        posterior_cases,
        inapplicable=positive("prior"),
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
                "and you divide 0 by 0. Subtract the largest log first.",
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
                "Your shift leaves some logs far above 0, and their exponentials overflow. "
                "Subtract the largest, so that none is positive.",
            ),
            Mistake(
                "divides_by_likelihoods",
                lambda prior, logs: prior * inference.grid_posterior(prior**0, logs),
                "You divide by the total of the likelihoods alone. The evidence is the total of "
                "prior × likelihood.",
            ),
            Mistake(
                "prior_inside_exp",
                lambda prior, logs: inference.grid_posterior(prior**0, prior * logs),
                "You multiply the log-likelihood by the prior before `np.exp`. Multiply "
                "afterwards, or add the prior's log.",
            ),
            Mistake(
                "prior_times_shifted_log",
                lambda prior, logs: _normalised(prior * (logs - logs.max())),
                "You shift the logs, but never turn them back into likelihoods with `np.exp`.",
            ),
            Mistake(
                "adds_prior",
                lambda prior, logs: _normalised(prior + np.exp(logs - logs.max())),
                "You add the prior to the likelihood. Bayes' rule multiplies them.",
            ),
            Mistake(
                "log_prior_times_likelihood",
                lambda prior, logs: _normalised(np.log(prior) * np.exp(logs - logs.max())),
                "You multiply by the log of the prior. Multiply plain values, or add logs.",
            ),
            Mistake(
                "logs_as_nll",
                lambda prior, logs: inference.grid_posterior(prior, -logs),
                "The worst candidates get the most weight. These are log-likelihoods, not NLLs, "
                "so check the sign inside `np.exp`, and the order of your subtraction.",
            ),
            Mistake(
                "divides_by_largest",
                lambda prior, logs: _normalised(prior * np.exp(logs / logs.max())),
                "You divide the logs by the largest. To divide likelihoods, subtract their logs.",
            ),
            Mistake(
                "shifts_after_exp",
                lambda prior, logs: _normalised(prior * (np.exp(logs) - logs.max())),
                "You subtract the largest log after `np.exp`. The shift belongs inside it.",
            ),
            Mistake(
                "normalises_logs",
                lambda prior, logs: _normalised(np.log(prior) + logs),
                "You divide the logs by their total. Turn them back into plain weights first.",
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
            Mistake(
                "overwrites_low",
                lambda grid, p, d: grid[_positions(p, d)[[1, 1]]],
                "Your `low` equals your `high`. Once the total has reached δ/2 it stays there, so "
                "set `low` only the first time.",
            ),
            Mistake(
                "overwrites_high",
                lambda grid, p, d: (grid[_positions(p, d)[0]], grid[-1]),
                "Your `high` is always the last grid point. Stop at the first that reaches its "
                "level.",
            ),
            Mistake(
                "overwrites_both",
                lambda grid, p, d: (grid[-1], grid[-1]),
                "Both your ends are the last grid point. Every later total passes the levels too, "
                "so keep the first point that reaches each.",
            ),
            Mistake(
                "low_one_before_high",
                lambda grid, p, d: grid[_positions(p, d)[1] - np.array([1, 0])],
                "Your `low` follows the walk until just before `high`. Set it only the first time.",
            ),
            Mistake(
                "no_running_total",
                lambda grid, p, d: grid[[np.argmax(p >= d / 2), np.argmax(p >= 1 - d / 2)]],
                "You compare single probabilities with the levels. Compare their running total.",
            ),
            Mistake(
                "one_step_late",
                lambda grid, p, d: grid.take(_positions(p, d) + 1, mode="clip"),
                "Your ends are one step too late. Add the current point's probability before you "
                "compare.",
            ),
            Mistake(
                "returns_totals",
                lambda grid, p, d: p.cumsum()[_positions(p, d)],
                "Those are the running totals at the two ends. We want the grid values there.",
            ),
            Mistake(
                "returns_probabilities",
                lambda grid, p, d: p[_positions(p, d)],
                "Those are the probabilities of the two ends. We want the grid values there.",
            ),
            Mistake(
                "halves_the_level",
                lambda grid, p, d: grid[np.searchsorted(p.cumsum(), [d / 2, (1 - d) / 2])],
                "Your upper level is (1 - δ) / 2, but only δ should be halved.",
            ),
            Mistake(
                "upper_tail_too_big",
                lambda grid, p, d: grid[np.searchsorted(p.cumsum(), [d / 2, 1 - d])],
                "The lower end is right, but your upper level is 1 - δ, which leaves out too much.",
            ),
            Mistake(
                "fixed_level",
                lambda grid, p, d: grid[_positions(p, 0.05)],
                "Your interval always holds 95%. Work out its levels from `delta`.",
            ),
            Mistake(
                "interpolates",
                lambda grid, p, d: np.interp([d / 2, 1 - d / 2], p.cumsum(), grid),
                "You interpolate between grid points. Return values of the grid itself.",
            ),
        ],
    ),
]
