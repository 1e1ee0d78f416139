"""Chapter 13's exercises on stumps and boosting."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, numbers, positive
from lib267.exercises import Cases, Code, Mistake, Rng

Stump = tuple[float, float, float]
OFF_THE_POINTS = "no training input lies on a threshold"

CENTRED_X = np.array([2.0, -1.0, 1.0, -3.0, -1.0, 2.0])
NO_BEST_CUT = {"all zeros in y": "every cut would tie, and the prompt promises a single best one"}


def best_stump(x: Array, y: Array) -> Stump:
    order = np.argsort(x)
    x, centred = x[order], y[order] - y.mean()
    # Cutting after k of the n points lowers the squared error by n S² / (k (n - k)), where S is
    # the sum of their centred targets. So one running sum scores every cut.
    k = np.flatnonzero(np.diff(x)) + 1
    sums = np.cumsum(centred)[k - 1]
    best = k[np.argmax(sums**2 / (k * (len(x) - k)))]
    return (x[best - 1] + x[best]) / 2, y[order[:best]].mean(), y[order[best:]].mean()


def _midpoints(x: Array) -> Array:
    values = np.unique(x)
    return (values[:-1] + values[1:]) / 2


def _squares(side: Array) -> float:
    return len(side) * side.var() if len(side) else 0.0


def _stump_at(x: Array, y: Array, cut: float) -> Stump:
    return cut, y[x <= cut].mean(), y[x > cut].mean()


def _stump_by(x: Array, y: Array, cost: Callable[[Array], float]) -> Stump:
    return _stump_at(x, y, min(_midpoints(x), key=lambda t: cost(y[x < t]) + cost(y[x > t])))


def _stump_among(x: Array, y: Array, cuts: Array) -> Stump:
    return _stump_at(x, y, min(cuts, key=lambda t: _squares(y[x <= t]) + _squares(y[x > t])))


def _last_constants(x: Array, y: Array) -> Stump:
    return best_stump(x, y)[0], *_stump_at(x, y, _midpoints(x)[-1])[1:]


def _with_medians(x: Array, y: Array) -> Stump:
    cut, _, _ = _stump_by(x, y, lambda side: np.sum((side - np.median(side)) ** 2))
    return cut, np.median(y[x < cut]), np.median(y[x > cut])


def _mean_inputs(x: Array, y: Array) -> Stump:
    return _stump_at(x, x, best_stump(x, y)[0])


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
    # The best threshold is 0, and so is its error. Later cuts must not replace it.
    yield CENTRED_X, np.sign(CENTRED_X)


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
    is_new = np.arange(len(both)) >= len(x)
    f = np.full(len(both), 0.0 if fault == "zero" else y.mean())
    steps = {"full new": np.where(is_new, 1, eta), "full old": np.where(is_new, eta, 1)}
    for _ in range(rounds):
        left_over = y - f[~is_new]
        targets = {"targets": y, "stale": y - y.mean(), "sign": -left_over}.get(fault, left_over)
        threshold, left, right = best_stump(x, targets)
        goes_left = {"tie": both < threshold, "sides": both > threshold}
        stump = np.where(goes_left.get(fault, both <= threshold), left, right)
        kept = {
            "forgets": y.mean(),
            "forgets new": np.where(is_new, y.mean(), f),
            "shrinks": eta * f,
        }
        f = kept.get(fault, f) + steps.get(fault, eta) * stump
    return f[is_new]


def boosting_cases(rng: Rng) -> Cases:
    x, y = np.array([1.0, 2.0, 4.0, 5.0]), np.array([1.0, 2.0, 6.0, 8.0])
    yield x, y, 1, 0.5, np.array([0.0, 3.0, 6.0])
    for n, rounds, eta, m in [(5, 0, 0.5, 2), (6, 2, 1.0, 3), (9, 3, 0.3, 4), (10, 5, 0.6, 10)]:
        yield rng.permutation(n) - n / 2, rng.normal(5, 2, n), rounds, eta, numbers(rng, m)
    y = np.array([3.5, -1.0, 0.0, -4.25, -1.0, 2.75])
    yield CENTRED_X, y, 2, 0.5, balanced(rng, 6)
    # Every round is tiny, as if it had converged, but together they count.
    yield CENTRED_X, y, 20, 1e-9, np.zeros(2)


EXERCISES = [
    Code(
        "best_stump",
        best_stump,
        stump_cases,
        topics="13.11",
        forbid="DecisionTreeRegressor",
        equivalent={"x <= t -> x < t": OFF_THE_POINTS, "x > t -> x >= t": OFF_THE_POINTS},
        inapplicable=NO_BEST_CUT,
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
            Mistake(
                "last_constants",
                _last_constants,
                "The threshold is right, but the constants are those of the last threshold tried. "
                "Save all three together.",
            ),
            Mistake(
                "last_threshold",
                lambda x, y: _stump_at(x, y, _midpoints(x)[-1]),
                "You always return the last threshold. Do you record the least error whenever you "
                "beat it, and return the threshold that went with it?",
            ),
            Mistake(
                "first_threshold",
                lambda x, y: _stump_at(x, y, _midpoints(x)[0]),
                "You always return the first threshold. Is the `return` inside the loop, or does "
                "the error never change with t?",
            ),
            Mistake(
                "largest_error",
                partial(_stump_by, cost=lambda side: -_squares(side)),
                "You keep the threshold with the largest error. The least wins.",
            ),
            Mistake(
                "skips_last_threshold",
                lambda x, y: _stump_among(x, y, _midpoints(x)[:-1]),
                "You never try the last threshold, between the two largest inputs.",
            ),
            Mistake(
                "skips_first_threshold",
                lambda x, y: _stump_among(x, y, _midpoints(x)[1:]),
                "You never try the first threshold, between the two smallest inputs.",
            ),
            Mistake(
                "sorts_x_alone",
                lambda x, y: best_stump(np.sort(x), y),
                "You sort `x` but not `y`, so the targets lose their inputs. Reorder both with "
                "`np.argsort(x)`.",
            ),
            Mistake(
                "sorts_both",
                lambda x, y: best_stump(np.sort(x), np.sort(y)),
                "You sort `y` by its own values, so the targets lose their inputs. Reorder both "
                "with `np.argsort(x)`.",
            ),
            Mistake(
                "midpoint_without_brackets",
                lambda x, y: _stump_among(x, y, np.unique(x)[:-1] + np.unique(x)[1:] / 2),
                "Your thresholds are not midpoints: `a + b / 2` halves only b.",
            ),
            Mistake(
                "half_gaps",
                lambda x, y: _stump_among(x, y, np.diff(np.unique(x)) / 2),
                "Your thresholds are half the gaps between inputs. A midpoint is half their sum.",
            ),
            Mistake(
                "medians",
                _with_medians,
                "Your constants are medians. The constant with the least squared error is the "
                "mean.",
            ),
            Mistake(
                "mean_inputs",
                _mean_inputs,
                "Your constants are the means of `x` on each side. A prediction is a mean of `y`.",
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
        inapplicable=NO_BEST_CUT
        | positive("eta")
        | {"all zeros in x": "a stump needs two distinct inputs"},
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
            Mistake(
                "full_steps_at_new_inputs",
                partial(_faulty_boosting, fault="full new"),
                "You scale each stump by `eta` at `x`, but add it in full at `x_new`. They must "
                "be the same model.",
            ),
            Mistake(
                "full_steps_at_old_inputs",
                partial(_faulty_boosting, fault="full old"),
                "You scale each stump by `eta` at `x_new`, but take it in full from the "
                "left-overs. They must be the same model.",
            ),
            Mistake(
                "sides_swapped",
                partial(_faulty_boosting, fault="sides"),
                "Your sides are swapped. The left value is for inputs up to the threshold.",
            ),
            Mistake(
                "forgets_stumps",
                partial(_faulty_boosting, fault="forgets"),
                "Each round starts again from the mean. Add the new stump to the model so far.",
            ),
            Mistake(
                "last_stump_only",
                partial(_faulty_boosting, fault="forgets new"),
                "Your predictions at `x_new` use only the last stump. Every round adds one.",
            ),
            Mistake(
                "shrinks_the_model",
                partial(_faulty_boosting, fault="shrinks"),
                "You multiply the whole model by `eta`. Only the new stump is scaled.",
            ),
            Mistake(
                "mean_left_out",
                lambda x, y, rounds, eta, new: boosted_predictions(
                    x, y - y.mean(), rounds, eta, new
                ),
                "Your predictions add up the stumps, but leave out the mean that they were added "
                "to.",
            ),
            Mistake(
                "one_round_short",
                lambda x, y, rounds, eta, new: boosted_predictions(x, y, rounds - 1, eta, new),
                "You add one stump too few. The starting constant is not a round.",
            ),
            Mistake(
                "one_round_over",
                lambda x, y, rounds, eta, new: boosted_predictions(x, y, rounds + 1, eta, new),
                "You add one stump too many.",
            ),
            Mistake(
                "one_round_only",
                lambda x, y, rounds, eta, new: boosted_predictions(x, y, min(rounds, 1), eta, new),
                "You stop after one stump. Is the `return` inside the loop?",
            ),
            Mistake(
                "predicts_at_training_inputs",
                lambda x, y, rounds, eta, new: boosted_predictions(x, y, rounds, eta, x),
                "Those are the predictions at `x`. Apply the same stumps to `x_new`.",
            ),
        ],
    ),
]
