"""Chapter 6's exercises on mini-batches and their noise."""

import itertools
from collections.abc import Callable

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import (
    FALSE_ALARM,
    TOY_X,
    TOY_Y,
    balanced,
    non_negative,
    numbers,
    positive,
    several,
)
from lib267.exercises import Cases, Rng, code

PointGradient = Callable[[Array, int], Array]


def _squared_loss_gradient(X: Array, y: Array) -> PointGradient:
    def point_grad(w: Array, i: int) -> Array:
        return (X[i] @ w - y[i]) * X[i]

    point_grad.__doc__ = (
        f"the gradient of (x_iᵀw - y_i)² / 2, for x = {X.tolist()}, y = {y.tolist()}"
    )
    return point_grad


def batch_gradient_cases(rng: Rng) -> Cases:
    yield _squared_loss_gradient(TOY_X[:, np.newaxis], TOY_Y), np.zeros(1), np.array([1, 2])
    for d, rows in ((2, [4, 0, 3]), (3, [2]), (2, [1, 4, 1, 3]), (4, [3, 0, 4, 1, 2])):
        yield (
            _squared_loss_gradient(numbers(rng, 5, d), numbers(rng, 5)),
            numbers(rng, d),
            np.array(rows),
        )
    yield (
        _squared_loss_gradient(numbers(rng, 5, 6), numbers(rng, 5)),
        balanced(rng, 6),
        np.zeros(2, int),
    )


@code(cases=batch_gradient_cases, topics="6.1")
def minibatch_gradient(point_grad: PointGradient, w: Array, rows: Array) -> Array:
    """The mean of the one-point gradients of a batch.

    point_grad: a function (w, i) that returns shape (d,). w: shape (d,).
    rows: the batch's indices, shape (b,). Returns shape (d,).
    """
    return np.mean([point_grad(w, i) for i in rows], axis=0)


def majority_cases(rng: Rng) -> Cases:
    yield 0.0, 3
    for sign, n in ((1, 4), (-1, 9), (1, 200), (-1, 1500)):
        yield sign * round(rng.uniform(20, 90), 1), n


def verify_majority(y: Array, w: float, n: int) -> str | None:
    g = w - y
    against = int(np.sum(g < 0))
    if np.sum(g > 0) == n - 1 and against == 1:
        return "signs_reversed"
    if against != n - 1:
        if against == n and np.sum(y > 0) != n - 1:
            return "no_odd_point"
        if np.sum(y > 0) == n - 1:
            return "ignores_w"
        return f"{against} of your {n} points have a negative gradient w - y, but {n - 1} should."
    if abs(g.sum()) < 1e-9:
        return "exact_balance"
    return None if g.mean() > 0 else "outlier_too_mild"


@code(
    cases=majority_cases,
    topics="6.1",
    verify=verify_majority,
    equivalent={f"y[0] -> y[{i}]": "any point may be the odd one" for i in (1, -1)},
)
def misleading_majority(w: float, n: int) -> Array:
    """Targets y for which mean(w - y) > 0, though w - y < 0 for all but one of them.

    w: a number. n: a whole number, 3 or more. Returns shape (n,).
    """
    # Targets 1 above w have the gradient -1, so n - 1 of them add up to -(n - 1).
    y = np.full(n, w + 1)
    # One target n below w has the gradient n. The total is then 1, which is positive.
    y[0] = w - n
    return y


def batch_mean_cases(rng: Rng) -> Cases:
    for n, b, replace in ((4, 2, False), (5, 3, True), (5, 3, False)):
        # Each value is far above the last, so that a mean reveals which values went into it.
        yield (4.0 ** np.arange(n) + rng.uniform(0.1, 0.4, n)).round(2), b, replace, 500, rng
    yield np.array([-19.0, -19.0, 0.0, 3.0, 35.0]), 2, False, 500, rng
    yield -(4.0 ** np.arange(4)), 2, False, 500, rng


def _every_mean(values: Array, b: int, replace: bool) -> Array:
    batches = itertools.product(values, repeat=b) if replace else itertools.combinations(values, b)
    return np.sort(np.mean(list(batches), axis=1))


def _all_among(means: Array, possible: Array) -> bool:
    return bool(np.abs(means[:, np.newaxis] - possible).min(axis=1).max() < 1e-6)


def verify_batch_means(
    means: Array, values: Array, b: int, replace: bool, repeats: int, _: Rng
) -> str | None:
    distinct, any_batch = _every_mean(values, b, False), _every_mean(values, b, True)
    if not _all_among(means, any_batch):
        divisors = {"sums": 1, "divides_by_n": len(values), "divides_by_repeats": repeats}
        for name, divisor in divisors.items():
            if _all_among(means * divisor / b, any_batch):
                return name
        if _all_among(means, np.unique(_every_mean(values, len(values), True))):
            return "batches_of_n"
        if _all_among(means, _every_mean(np.arange(len(values)), b, True)):
            return "averages_indices"
        return "Some of your results are not the mean of any `b` of the values."
    if np.ptp(means) < 1e-9:
        return "one_batch"
    if _all_among(means, values):
        return "one_value_each"
    if _all_among(means, _every_mean(values[:-1], b, True)):
        return "last_value_never_drawn"
    if _all_among(means, distinct) == replace:
        return "never_replaces" if replace else "always_replaces"
    # The Dvoretzky-Kiefer-Wolfowitz bound holds for discrete distributions too.
    possible = any_batch if replace else distinct
    cdfs = [np.mean(x[:, np.newaxis] <= possible + 1e-6, axis=0) for x in (means, possible)]
    if np.abs(cdfs[0] - cdfs[1]).max() > np.sqrt(np.log(2 / FALSE_ALARM) / (2 * repeats)):
        return "Some batches come up too often. Every value should be equally likely at each draw."
    return None


@code(
    cases=batch_mean_cases,
    topics="6.1 6.2",
    verify=verify_batch_means,
    inapplicable={"all zeros in values": "the means could not show how they were drawn"}
    | several("values", "so few values leave nothing random to test"),
)
def simulate_batch_means(values: Array, b: int, replace: bool, repeats: int, rng: Rng) -> Array:
    """The means of many random batches of b values, drawn with or without replacement.

    values: shape (n,). b, repeats: whole numbers. replace: True or False. rng: a generator.
    Returns shape (repeats,).
    """
    means = [rng.choice(values, b, replace=replace).mean() for _ in range(repeats)]
    return np.array(means)


def variance_cases(rng: Rng) -> Cases:
    for replace in (True, False):
        yield 12.0, 10, 4, replace
        for n, b in ((7, 1), (6, 6), (2, 1), (200, 32)):
            yield round(rng.uniform(2, 9), 1), n, b, replace
    yield 0.0, 10, 4, False


@code(cases=variance_cases, topics="6.2", inapplicable=non_negative("V") | positive("n"))
def batch_variance(V: float, n: int, b: int, replace: bool) -> float:
    """The variance of the mean of b values drawn from n, whose own variance is V.

    V: a number. n: a whole number, 2 or more. b: a whole number from 1 to n.
    replace: True or False. Returns a number.
    """
    if replace:
        return V / b
    return V / b * (n - b) / (n - 1)
