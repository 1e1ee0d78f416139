"""Chapter 13's exercises on stumps and boosting."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.exercises import Cases, Code, Mistake, Rng

Stump = tuple[float, float, float]
OFF_THE_POINTS = "no training input lies on a threshold"


def best_stump(x: Array, y: Array) -> Stump:
    order = np.argsort(x)
    x, centred = x[order], y[order] - y.mean()
    # Cutting after k of the n points lowers the squared error by n S² / (k (n - k)), where S is
    # the sum of their centred targets. So one running sum scores every cut.
    k = np.flatnonzero(np.diff(x)) + 1
    sums = np.cumsum(centred)[k - 1]
    best = k[np.argmax(sums**2 / (k * (len(x) - k)))]
    return (x[best - 1] + x[best]) / 2, y[order[:best]].mean(), y[order[best:]].mean()


def _stump_by(x: Array, y: Array, cost: Callable[[Array], float]) -> Stump:
    values = np.unique(x)
    cuts = (values[:-1] + values[1:]) / 2
    cut = min(cuts, key=lambda t: cost(y[x < t]) + cost(y[x > t]))
    return cut, y[x < cut].mean(), y[x > cut].mean()


def _stump_among(x: Array, y: Array, cuts: Array) -> Stump:
    def error(t: float) -> float:
        return sum(len(side) * side.var() for side in (y[x <= t], y[x > t]) if len(side))

    cut = min(cuts, key=error)
    return cut, y[x <= cut].mean(), y[x > cut].mean()


def _in_given_order(x: Array, y: Array) -> Stump:
    return _stump_among(x, y, (x[:-1] + x[1:]) / 2)


def _by_position(x: Array, y: Array) -> Stump:
    order = np.argsort(x, kind="stable")
    cut, left, right = best_stump(np.arange(len(x)), y[order])
    return x[order][int(cut) : int(cut) + 2].mean(), left, right


def stump_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 4.0, 5.0]), np.array([1.0, 2.0, 6.0, 8.0])
    # The best cut is the first; the last; one that absolute errors miss; one that mean errors miss.
    yield np.array([3.0, 0.0, 1.0]), np.array([1.0, 9.0, 2.0])
    yield np.array([2.0, 7.0, 1.0, 2.0]), np.array([0.0, 9.0, 1.0, 3.0])
    yield np.arange(6.0), np.array([0.0, 0.0, 0.0, 5.0, 5.0, 12.0])
    yield np.arange(6.0), np.array([0.0, 0.0, 0.0, 5.0, 5.0, 11.0])
    # Cutting between the two points at x = 2 would be best, but no threshold can.
    yield np.array([1.0, 2.0, 2.0, 3.0]), np.array([0.0, 1.0, 7.0, 9.0])
    # Unrounded targets leave no ties between cuts.
    for n in (9, 14, 25):
        yield rng.permutation(np.arange(n) // 2 * 1.5), rng.normal(3, 2, n)


def boosted_predictions(x: Array, y: Array, rounds: int, eta: float, x_new: Array) -> Array:
    f, f_new = np.full(len(x), y.mean()), np.full(len(x_new), y.mean())
    for _ in range(rounds):
        threshold, left, right = best_stump(x, y - f)
        f = f + eta * np.where(x <= threshold, left, right)
        f_new = f_new + eta * np.where(x_new <= threshold, left, right)
    return f_new


def _faulty_boosting(
    x: Array, y: Array, rounds: int, eta: float, x_new: Array, fault: str
) -> Array:
    both = np.concatenate([x, x_new])
    f = np.full(len(both), 0.0 if fault == "zero" else y.mean())
    for _ in range(rounds):
        left_over = y - f[: len(x)]
        targets = {"targets": y, "stale": y - y.mean(), "sign": -left_over}.get(fault, left_over)
        threshold, left, right = best_stump(x, targets)
        f = f + eta * np.where(
            both < threshold if fault == "tie" else both <= threshold, left, right
        )
    return f[len(x) :]


def boosting_cases(rng: Rng) -> Cases:
    x, y = np.array([1.0, 2.0, 4.0, 5.0]), np.array([1.0, 2.0, 6.0, 8.0])
    yield x, y, 1, 0.5, np.array([0.0, 3.0, 6.0])
    for n, rounds, eta, m in [(5, 0, 0.5, 2), (6, 2, 1.0, 3), (9, 3, 0.3, 4), (10, 5, 0.6, 10)]:
        yield rng.permutation(n) - n / 2, rng.normal(5, 2, n), rounds, eta, numbers(rng, m)


EXERCISES = [
    Code(
        "best_stump",
        best_stump,
        stump_cases,
        topics="13.11",
        forbid="DecisionTreeRegressor",
        equivalent={"x <= t -> x < t": OFF_THE_POINTS, "x > t -> x >= t": OFF_THE_POINTS},
        hints=[
            "Try every threshold, and keep the one with the least total of squared errors.",
            "With `values = np.unique(x)`, the thresholds are `(values[:-1] + values[1:]) / 2`.",
            "For a threshold t, the sides are `y[x <= t]` and `y[x > t]`, and each adds "
            "`np.sum((side - side.mean()) ** 2)` to the error.",
        ],
        mistakes=[
            Mistake(
                "unweighted_sides",
                partial(_stump_by, cost=np.var),
                "You add the two sides' mean squared errors, so one point on its own counts as much "
                "as all the rest. Add up the squared error of every point.",
            ),
            Mistake(
                "absolute_errors",
                partial(_stump_by, cost=lambda side: np.abs(side - side.mean()).sum()),
                "You compare thresholds by absolute error. Our likelihood calls for squared error.",
            ),
            Mistake(
                "threshold_at_a_point",
                lambda x, y: _stump_among(x, y, np.unique(x)[:-1]),
                "The split is right, but your threshold sits on a training input. Put it half-way "
                "to the next one.",
            ),
            Mistake(
                "unsorted_inputs",
                _in_given_order,
                "You take midpoints of inputs that are next to each other in the array, but `x` "
                "need not be sorted.",
            ),
            Mistake(
                "keeps_repeats",
                lambda x, y: _in_given_order(np.sort(x), y[np.argsort(x)]),
                "When an input is repeated, your threshold can land on it. Take midpoints between "
                "distinct values.",
            ),
            Mistake(
                "splits_equal_inputs",
                _by_position,
                "You cut the sorted list between two equal inputs, but no threshold can send them "
                "different ways.",
            ),
        ],
    ),
    Code(
        "boosted_predictions",
        boosted_predictions,
        boosting_cases,
        topics="13.11",
        forbid="GradientBoostingRegressor",
        equivalent={"x <= threshold -> x < threshold": OFF_THE_POINTS},
        hints=[
            "Keep two running predictions: one at `x`, to know what is left over, and one at `x_new`.",
            "Each round calls `best_stump(x, y - f)`, and adds `eta` times the stump to both.",
            "The stump's values at `x` are `np.where(x <= threshold, left, right)`.",
        ],
        mistakes=[
            Mistake(
                "fits_the_targets",
                partial(_faulty_boosting, fault="targets"),
                "Every stump is fitted to y itself. It should fit what the model so far has missed.",
            ),
            Mistake(
                "stale_left_overs",
                partial(_faulty_boosting, fault="stale"),
                "You add the same stump in every round. Update the predictions at `x` too, so that "
                "the next stump sees what is left.",
            ),
            Mistake(
                "flipped_residuals",
                partial(_faulty_boosting, fault="sign"),
                "You fit f - y and add it, which makes every miss larger.",
            ),
            Mistake(
                "starts_from_zero",
                partial(_faulty_boosting, fault="zero"),
                "Your predictions start from 0. They should start from the mean target.",
            ),
            Mistake(
                "full_steps",
                lambda x, y, rounds, eta, new: boosted_predictions(x, y, rounds, 1.0, new),
                "You add each stump in full. Only a fraction `eta` of it goes in.",
            ),
            Mistake(
                "threshold_goes_right",
                partial(_faulty_boosting, fault="tie"),
                "An input exactly on the threshold belongs to the left side.",
            ),
        ],
    ),
]
