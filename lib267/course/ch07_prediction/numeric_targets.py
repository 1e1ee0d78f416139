"""Chapter 7's exercises on the best prediction of a number, and the error that remains."""

from collections.abc import Callable

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, distinct, numbers
from lib267.course.ch07_prediction.costs import distributions
from lib267.exercises import Cases, Rng, code


def squared(y_hat: float, y: Array) -> Array:
    """the squared cost"""
    return (y_hat - y) ** 2


def absolute(y_hat: float, y: Array) -> Array:
    """the absolute cost"""
    return np.abs(y_hat - y)


def dear_when_low(y_hat: float, y: Array) -> Array:
    """1 for each unit too high, and 5 for each unit too low"""
    return np.maximum(y_hat - y, 5 * (y - y_hat))


def constant_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 9.0]), np.array([1.0, 2.0, 4.0, 9.0]), squared
    yield np.array([1.0, 5.0]), np.array([7.0, 3.0, 2.0, 4.0]), absolute
    yield np.array([0.0, 0.0, 9.0]), np.array([2.5, 5.0, 12.0]), dear_when_low
    for n, cost in [(7, absolute), (11, dear_when_low), (9, squared), (13, dear_when_low)]:
        y = rng.exponential(60, n).round() + 10
        grid = np.arange(5.0, 200, 7)
        # No ties here, since rounding error could settle them either way.
        _, untied = np.unique([cost(y_hat, y).sum() for y_hat in grid], return_index=True)
        yield y, rng.permutation(grid[untied]), cost
    yield balanced(rng, 6), balanced(rng, 7), squared  # the best is 0
    yield np.zeros(4), balanced(rng, 7), absolute  # and so is its cost
    yield numbers(rng, 7), np.zeros(1), squared
    yield balanced(rng, 6) - 3, np.array([0.0, 3.0, -3.0, -5.0]), squared
    yield np.array([2.5]), np.array([0.0, 3.0, 5.0]), squared


Cost = Callable[[float, Array], Array]


@code(
    cases=constant_cases,
    topics="7.6 7.8",
    equivalent={"np.mean(cost(y_hat, y)) -> np.sum(cost(y_hat, y))": "same minimiser"},
)
def cheapest_constant(y: Array, candidates: Array, cost: Cost) -> float:
    """The candidate prediction with the least mean cost on the targets y.

    y: shape (n,). candidates: a 1-D array. cost: a function of (y_hat, y). Returns a number.
    """
    mean_costs = [np.mean(cost(y_hat, y)) for y_hat in candidates]
    return candidates[np.argmin(mean_costs)]


def summary_cases(rng: Rng) -> Cases:
    yield 0, 1, 3
    yield 4, 5, 6
    for _ in range(3):
        yield tuple(np.cumsum(rng.integers(1, 9, 3)).tolist())


def verify_summaries(y: Array, mode: int, median: int, mean: int) -> str | None:
    if not len(y):
        return "Your dataset is empty, so it has no mode, median or mean."
    values, counts = np.unique(y, return_counts=True)
    commonest = values[counts == counts.max()]
    fault = None
    if len(commonest) > 1:
        fault = "no_single_mode"
    elif commonest[0] != mode:
        fault = "other_mode"
    elif not np.isclose(np.median(y), median):
        fault = "median_moved"
    if np.isclose(y.mean(), mean):
        return fault
    total = f"Your {len(y)} values add up to {y.sum():g}, not {len(y)} × {mean}."
    if fault:
        # A miscalculated last value can land among the others, and spoil their summaries too.
        other = "the median is off" if fault == "median_moved" else "`mode` is not the only mode"
        return f"The mean is not right, and {other}. {total} Mend the total first."
    if y.max() <= mean + 1:
        return "mean_not_reached"
    return (
        f"The mode and median are right, but the mean is not. {total} "
        "The largest should be that total minus all the others."
    )


@code(
    cases=summary_cases,
    topics="7.8",
    verify=verify_summaries,
    any_size=True,
    inapplicable=dict.fromkeys(
        ["zero in median", "zero in mean"], "both are above the mode, which is 0 or more"
    ),
)
def three_summaries(mode: int, median: int, mean: int) -> Array:
    """A dataset with this mode, this median and this mean.

    mode < median < mean: whole numbers. Returns a 1-D array of any length.
    """
    # Two copies make the mode, and the third of five sorted values is the median.
    # The fifth value brings the total to five times the mean. It is above the fourth,
    # because the other four are all at or below the mean, and three are below it.
    last = 5 * mean - (2 * mode + median + mean)
    return np.array([mode, mode, median, mean, last], dtype=float)


def split_cases(rng: Rng) -> Cases:
    yield (
        np.array([1.0, 1.0]),
        np.array([0.75, 0.25]),
        np.array([[0.5, 0.5, 0.0], [0.0, 0.5, 0.5]]),
        np.array([0.0, 4.0, 6.0]),
    )
    for n, k in [(1, 4), (3, 2), (4, 5), (6, 3)]:
        yield (
            numbers(rng, n),
            distributions(rng, 1, n)[0],
            distributions(rng, n, k),
            distinct(rng, k),
        )
    # At every input, the target's mean is 0.
    probs = np.array([[2, 2, 2, 2], [0, 8, 0, 0], [2, 0, 6, 0]] * 2) / 8
    for f in (balanced(rng, 6), np.zeros(6)):
        yield f, np.array([1, 1, 0, 2, 1, 3]) / 8, probs, np.array([-3.0, 0.0, 1.0, 2.0])
    # As many inputs as values.
    yield numbers(rng, 3), distributions(rng, 1, 3)[0], distributions(rng, 3, 3), distinct(rng, 3)


@code(
    cases=split_cases,
    topics="7.9",
    inapplicable=dict.fromkeys(
        ["ties in values", "all zeros in values"], "a PMF lists each value once"
    ),
)
def split_squared_error(f: Array, p_x: Array, probs: Array, values: Array) -> tuple[float, float]:
    """The two parts of E[(f(X) - Y)^2].

    f: the prediction at each input, shape (n,). p_x: shape (n,). probs: shape (n, k).
    values: shape (k,). Returns two numbers: (reducible, irreducible).
    """
    means = probs @ values
    variances = np.sum(probs * (values - means[:, np.newaxis]) ** 2, axis=1)
    return p_x @ (f - means) ** 2, p_x @ variances
