"""Chapter 7's exercises on the best prediction of a number, and the error that remains."""

from collections.abc import Callable

import numpy as np

from lib267 import decisions
from lib267.arguments import Array
from lib267.course.cases import balanced, numbers
from lib267.course.ch07_prediction.costs import distributions
from lib267.exercises import Cases, Code, Mistake, Rng

Cost = Callable[[float, Array], Array]


def cheapest_constant(y: Array, candidates: Array, cost: Cost) -> float:
    mean_costs = [np.mean(cost(y_hat, y)) for y_hat in candidates]
    return candidates[np.argmin(mean_costs)]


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


def _chosen_by(score: Callable[..., float]) -> Callable[..., float]:
    return lambda y, candidates, cost: min(candidates, key=lambda c: score(c, y, cost))


def three_summaries(mode: int, median: int, mean: int) -> Array:
    last = 5 * mean - (2 * mode + median + mean)
    return np.array([mode, mode, median, mean, last], dtype=float)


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
            numbers(rng, k),
        )
    # At every input, the target's mean is 0.
    probs = np.array([[2, 2, 2, 2], [0, 8, 0, 0], [2, 0, 6, 0]] * 2) / 8
    for f in (balanced(rng, 6), np.zeros(6)):
        yield f, np.array([1, 1, 0, 2, 1, 3]) / 8, probs, np.array([-3.0, 0.0, 1.0, 2.0])


def _variances(probs: Array, values: Array) -> Array:
    return probs @ values**2 - (probs @ values) ** 2


def _replacing(part: int, formula: Callable[..., float]) -> Callable[..., list[float]]:
    """The right split, but for one of its two parts."""

    def split(f: Array, p_x: Array, probs: Array, values: Array) -> list[float]:
        parts = list(decisions.split_squared_error(f, p_x, probs, values))
        parts[part] = formula(f, p_x, probs, values)
        return parts

    return split


EXERCISES = [
    Code(
        "cheapest_constant",
        cheapest_constant,
        constant_cases,
        equivalent={"np.mean(cost(y_hat, y)) -> np.sum(cost(y_hat, y))": "same minimiser"},
        topics="7.6 7.8",
        hints=[
            "Score each candidate by its mean cost over all of `y`, and keep the best.",
            "`np.mean(cost(y_hat, y))` scores one. `np.argmin` gives the position of the first "
            "lowest score.",
        ],
        mistakes=[
            Mistake(
                "returns_position",
                lambda y, candidates, cost: np.argmin([cost(c, y).mean() for c in candidates]),
                "That is the best candidate's position. Return the candidate itself.",
            ),
            Mistake(
                "returns_cost",
                lambda y, candidates, cost: min(cost(c, y).mean() for c in candidates),
                "That is the lowest mean cost. Return the candidate that achieves it.",
            ),
            Mistake(
                "arguments_swapped",
                _chosen_by(lambda c, y, cost: np.mean(cost(y, c))),
                "You pass the truths as the prediction. Too high and too low can cost different "
                "amounts, so the order matters.",
            ),
            Mistake(
                "cost_of_the_mean",
                _chosen_by(lambda c, y, cost: cost(c, y.mean())),
                "You score each candidate against the mean of `y`. The cost at the mean is not "
                "the mean of the costs.",
            ),
            Mistake(
                "always_squared",
                _chosen_by(lambda c, y, cost: np.mean(squared(c, y))),
                "You always pick the candidate nearest the mean. That is best for squared cost, "
                "but `cost` may be another.",
            ),
            Mistake(
                "last_of_tie",
                lambda y, candidates, cost: cheapest_constant(y, candidates[::-1], cost),
                "When candidates tie you pick the last. We asked for the first.",
            ),
            Mistake(
                "dearest",
                _chosen_by(lambda c, y, cost: -np.mean(cost(c, y))),
                "You pick the candidate with the highest mean cost. We want the lowest.",
            ),
            Mistake(
                "last_candidate",
                lambda y, candidates, cost: candidates[-1],
                "You always return the last candidate. Do you update the lowest cost so far, and "
                "return the best candidate, not the loop's variable?",
            ),
            Mistake(
                "first_candidate",
                lambda y, candidates, cost: candidates[0],
                "You always return the first candidate. Does your lowest cost start at 0, or is "
                "your `return` inside the loop?",
            ),
            Mistake(
                "smallest_of_tie",
                lambda y, candidates, cost: cheapest_constant(y, np.sort(candidates), cost),
                "When candidates tie you pick the smallest. We asked for the first, and they need "
                "not be in order.",
            ),
            Mistake(
                "ignores_candidates",
                lambda y, candidates, cost: cheapest_constant(y, y, cost),
                "You search among the values of `y`. The prediction must come from `candidates`.",
            ),
            Mistake(
                "always_absolute",
                _chosen_by(lambda c, y, cost: np.mean(absolute(c, y))),
                "You always pick by absolute cost, but `cost` may be another.",
            ),
            Mistake(
                "least_single_cost",
                _chosen_by(lambda c, y, cost: np.min(cost(c, y))),
                "You score each candidate by its lowest cost on any one target. Use its mean over "
                "them all.",
            ),
            Mistake(
                "last_target_only",
                _chosen_by(lambda c, y, cost: cost(c, y[-1])),
                "You score each candidate on the last target alone. Have you written `=` for `+=`?",
            ),
        ],
    ),
    Code(
        "three_summaries",
        three_summaries,
        summary_cases,
        verify=verify_summaries,
        any_size=True,
        inapplicable=dict.fromkeys(
            ["zero in median", "zero in mean"], "both are above the mode, which is 0 or more"
        ),
        topics="7.8",
        hints=[
            "The mode depends on repeats, and the median on order. Only the mean feels how large "
            "the largest value is.",
            "Try five values: the mode twice, the median, and two different larger ones.",
            "Take `mean` as the fourth, and choose the fifth so that the total is `5 * mean`.",
        ],
        mistakes=[
            Mistake(
                "no_single_mode",
                lambda mode, median, mean: [mode, median, 3 * mean - mode - median],
                "Several values tie for most frequent. The mode must occur more often than any "
                "other.",
            ),
            Mistake(
                "other_mode",
                lambda mode, median, mean: [mode, median, median, 4 * mean - mode - 2 * median],
                "Another value occurs more often than `mode` does.",
            ),
            Mistake(
                "median_moved",
                lambda mode, median, mean: [mode, mode, median, 4 * mean - 2 * mode - median],
                "The mode is right, but the median is not. In sorted order, `median` needs as "
                "many values above it as below, and each copy of the mode counts.",
            ),
            Mistake(
                "total_of_four",
                lambda mode, median, mean: (
                    [mode, mode, median, median + 1, 4 * mean - 2 * mode - 2 * median - 1]
                ),
                "Your five values add up to only 4 × `mean`. The value that you add last counts "
                "towards their number too.",
            ),
            Mistake(
                "mean_not_reached",
                lambda mode, median, mean: [mode, mode, median, mean, mean + 1],
                "The mode and median are right, but the mean is not. You can move the largest "
                "value without disturbing them.",
            ),
        ],
    ),
    Code(
        "split_squared_error",
        decisions.split_squared_error,
        split_cases,
        inapplicable=dict.fromkeys(
            ["ties in values", "all zeros in values"], "a PMF lists each value once"
        ),
        topics="7.9",
        hints=[
            "First find the mean and the variance of Y at each input. Then average over inputs, "
            "with weights `p_x`.",
            "The conditional means are `probs @ values`. At input x the variance is "
            "`probs[x] @ (values - means[x]) ** 2`.",
        ],
        mistakes=[
            Mistake(
                "gap_to_own_average",
                _replacing(0, lambda f, p_x, probs, values: p_x @ (f - p_x @ f) ** 2),
                "You compare f with its own average. Reducible error is its gap to the best "
                "predictor, E[Y | x].",
                "M7.3",
            ),
            Mistake(
                "total_as_reducible",
                _replacing(0, lambda *args: sum(decisions.split_squared_error(*args))),
                "Your first number compares f with Y itself, so it is the whole error, noise "
                "included.",
            ),
            Mistake(
                "overall_variance",
                _replacing(1, lambda f, p_x, probs, v: p_x @ probs @ (v - p_x @ probs @ v) ** 2),
                "Your second number is the overall variance of Y, some of which x can explain. "
                "Measure the spread around each input's own mean.",
            ),
            Mistake(
                "second_moment",
                _replacing(1, lambda f, p_x, probs, values: p_x @ probs @ values**2),
                "Your second number is E[Y²]. A variance is measured from the mean.",
            ),
            Mistake(
                "inputs_equally_likely",
                lambda f, p_x, *rest: decisions.split_squared_error(
                    f, np.ones(len(f)) / len(f), *rest
                ),
                "You give every input the same weight, but common ones should count for more.",
            ),
            Mistake(
                "parts_swapped",
                lambda *args: decisions.split_squared_error(*args)[::-1],
                "Your two numbers are swapped. The reducible part is the one that depends on f.",
            ),
            Mistake(
                "gap_not_squared",
                _replacing(0, lambda f, p_x, probs, values: p_x @ (f - probs @ values)),
                "Your first number averages the gaps to E[Y | x] without squaring them.",
            ),
            Mistake(
                "gap_averaged_first",
                _replacing(0, lambda f, p_x, probs, v: (p_x @ (f - probs @ v)) ** 2),
                "Your first number squares the average gap, so gaps cancel. Square each one first.",
            ),
            Mistake(
                "gap_to_overall_mean",
                _replacing(0, lambda f, p_x, probs, v: p_x @ (f - p_x @ probs @ v) ** 2),
                "Your first number compares f with the overall mean of Y. Each input has a mean "
                "of its own.",
            ),
            Mistake(
                "gaps_equally_likely",
                _replacing(0, lambda f, p_x, probs, v: ((f - probs @ v) ** 2).mean()),
                "Your first number gives every input the same weight. Weight them by `p_x`.",
            ),
            Mistake(
                "variances_equally_likely",
                _replacing(1, lambda f, p_x, probs, v: _variances(probs, v).mean()),
                "Your second number gives every input the same weight. Weight them by `p_x`.",
            ),
            Mistake(
                "variances_not_weighted",
                _replacing(1, lambda f, p_x, probs, v: np.sum(_variances(probs, v))),
                "Your second number adds up the variances without weighting them by `p_x`.",
            ),
            Mistake(
                "values_equally_likely",
                _replacing(1, lambda f, p_x, probs, values: values.var()),
                "Your second number is `np.var(values)`, which treats the values as equally "
                "likely. Each input weights them by its row of `probs`.",
            ),
            Mistake(
                "deviations_equally_likely",
                _replacing(
                    1,
                    lambda f, p_x, probs, v: p_x @ np.mean((v - (probs @ v)[:, None]) ** 2, axis=1),
                ),
                "Your variances take a plain mean of the squared deviations. Weight them by "
                "`probs`.",
            ),
            Mistake(
                "deviations_not_weighted",
                _replacing(
                    1,
                    lambda f, p_x, probs, v: p_x @ np.sum((v - (probs @ v)[:, None]) ** 2, axis=1),
                ),
                "Your variances add up the squared deviations without weighting them by `probs`.",
            ),
            Mistake(
                "mean_not_squared",
                _replacing(1, lambda f, p_x, probs, values: p_x @ probs @ (values**2 - values)),
                "Your variances subtract the mean from E[Y²]. It is the squared mean that comes "
                "off.",
            ),
            Mistake(
                "spread_around_f",
                _replacing(1, lambda *args: sum(decisions.split_squared_error(*args))),
                "Your second number measures the spread around f, so it is the whole error. "
                "Measure it around E[Y | x].",
            ),
            Mistake(
                "standard_deviations",
                _replacing(1, lambda f, p_x, probs, v: p_x @ np.sqrt(_variances(probs, v))),
                "Your second number averages standard deviations. We want variances.",
            ),
            Mistake(
                "variance_of_means",
                _replacing(1, lambda f, p_x, probs, v: p_x @ (probs @ v - p_x @ probs @ v) ** 2),
                "Your second number is the variance of the conditional means. We want the mean of "
                "the conditional variances.",
            ),
            Mistake(
                "inputs_not_weighted",
                lambda f, p_x, probs, v: (np.sum((f - probs @ v) ** 2), _variances(probs, v).sum()),
                "You add up the inputs' errors without weighting them by `p_x`.",
            ),
            Mistake(
                "divides_again",
                lambda f, *rest: np.divide(decisions.split_squared_error(f, *rest), len(f)),
                "You weight by `p_x` and then divide by the number of inputs too. The weighted "
                "sum is an average already.",
            ),
            Mistake(
                "last_input_only",
                lambda f, p_x, probs, v: (
                    p_x[-1]
                    * np.array(decisions.split_squared_error(f[-1:], np.ones(1), probs[-1:], v))
                ),
                "Your totals hold only the last input's terms. Have you written `=` for `+=`?",
            ),
        ],
    ),
]
