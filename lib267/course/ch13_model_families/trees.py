"""Chapter 13's exercises on stumps and boosting."""

from typing import no_type_check

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, numbers, positive, several
from lib267.exercises import Cases, Rng, code

OFF_THE_POINTS = "no training input lies on a threshold"
NO_BEST_CUT = {"all zeros in y": "every cut would tie, and the prompt promises a single best one"}
CENTRED_X = np.array([2.0, -1.0, 1.0, -3.0, -1.0, 2.0])


def stump_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 4.0, 5.0]), np.array([1.0, 2.0, 6.0, 8.0])
    # This case is also tried at a tiny scale, where a tolerance would merge the close inputs.
    yield np.array([1.25, 3.0, 0.1, 1.2, 1.3]), np.array([7.0, 8.0, 1.0, 2.0, 9.0])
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
    yield negatives(rng, 8), rng.uniform(-6, -1, 8)
    # Two distinct inputs leave one threshold.
    yield np.array([3.0, 1.0]), np.array([2.0, 7.0])
    yield np.array([4.0, 1.0, 4.0, 1.0, 4.0]), np.array([6.0, 1.0, 9.0, 2.0, 3.0])


@code(
    cases=stump_cases,
    topics="13.11",
    forbid="DecisionTreeRegressor",
    inapplicable=NO_BEST_CUT,
    equivalent={"x <= t -> x < t": OFF_THE_POINTS, "x > t -> x >= t": OFF_THE_POINTS},
)
@no_type_check  # the body is a notebook's cell, which has no annotations
def best_stump(x: Array, y: Array) -> tuple[float, float, float]:
    """The least-squares stump.

    x, y: shape (n,). Returns three numbers: (threshold, left value, right value).
    """

    def error(t):
        return sum(len(side) * side.var() for side in (y[x <= t], y[x > t]))

    values = np.unique(x)
    t = min((values[:-1] + values[1:]) / 2, key=error)
    return t, y[x <= t].mean(), y[x > t].mean()


def boosting_cases(rng: Rng) -> Cases:
    x, y = np.array([1.0, 2.0, 4.0, 5.0]), np.array([1.0, 2.0, 6.0, 8.0])
    yield x, y, 1, 0.5, np.array([0.0, 3.0, 6.0])
    for n, rounds, eta, m in [(6, 2, 1.0, 3), (9, 3, 0.3, 4), (10, 5, 0.6, 10), (5, 0, 0.5, 2)]:
        yield rng.permutation(n) - n / 2, rng.normal(5, 2, n), rounds, eta, numbers(rng, m)
    y = np.array([3.5, -1.0, 0.0, -4.25, -1.0, 2.75])
    yield CENTRED_X, y, 2, 0.5, balanced(rng, 6)
    # Every round is tiny, as if it had converged, but together they count.
    yield CENTRED_X, y, 20, 1e-9, np.zeros(2)
    yield -x, rng.uniform(-6, -1, 4), 2, 0.5, np.array([-0.5, -2.2, -4.2])
    yield np.array([3.0, 1.0]), np.array([2.0, 7.0]), 2, 0.5, np.array([0.0, 2.5, 4.0])


@code(
    cases=boosting_cases,
    topics="13.11",
    forbid="GradientBoostingRegressor",
    inapplicable=NO_BEST_CUT
    | positive("eta")
    | {"all zeros in x": "a stump needs two distinct inputs"}
    | several("x", "a stump needs two points"),
    equivalent={"x <= threshold -> x < threshold": OFF_THE_POINTS},
)
def boosted_predictions(x: Array, y: Array, rounds: int, eta: float, x_new: Array) -> Array:
    """The mean of y plus `rounds` boosted stumps, evaluated at x_new.

    x, y: shape (n,). rounds: a whole number, 0 or more. eta: a number. x_new: shape (m,).
    Returns shape (m,).
    """
    f, f_new = np.full(len(x), y.mean()), np.full(len(x_new), y.mean())
    for _ in range(rounds):
        threshold, left, right = best_stump(x, y - f)
        f = f + eta * np.where(x <= threshold, left, right)
        f_new = f_new + eta * np.where(x_new <= threshold, left, right)
    return f_new
