"""Chapter 6's exercises on whole training loops.

Any shuffle is right, so the check records the batches that an answer used, and replays them.
"""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from lib267 import optimize
from lib267.arguments import Array
from lib267.course.cases import balanced, hilltop, numbers, positive
from lib267.course.ch06_sgd.epochs import epoch_batches
from lib267.exercises import Cases, Rng, code, mistakes_of
from lib267.optimize import StepRule
from lib267.stochastic import BatchGradient

Loop = Callable[..., Any]
#: What a loop returned, and the batches that it gave to `grad`.
Record = dict[str, Any]


#: (n, b, epochs). Two fair shuffles of 30 points almost never agree.
SIZES = [(5, 2, 2), (4, 4, 3), (3, 1, 1), (6, 3, 4), (30, 7, 3)]


def _towards(targets: Array) -> BatchGradient:
    def grad(w: Array, rows: Array) -> Array:
        return np.asarray(w) - targets[np.asarray(rows)].mean(axis=0)

    grad.__doc__ = f"w minus the mean of these rows of {targets.tolist()}"
    return grad


def _off_the_top(w: Array, rows: Array) -> Array:
    """-6w for any rows: the gradient of a hill whose top is at 0"""
    return -6 * np.asarray(w)


def decay_cases(rng: Rng) -> Cases:
    for d, (n, b, epochs) in zip((1, 2, 2, 4, 2), SIZES, strict=True):
        eta0 = round(rng.uniform(0.1, 0.4), 2)
        yield _towards(numbers(rng, n, d)), numbers(rng, d), n, b, epochs, eta0, rng
    for start in (np.zeros(2), balanced(rng, 6)):
        yield _towards(numbers(rng, 5, len(start))), start, 5, 2, 3, 0.3, rng
    yield _off_the_top, hilltop(rng, 3), 6, 1, 6, 0.5, rng
    yield _towards(numbers(rng, 3, 2)), numbers(rng, 2), 3, 5, 2, 0.3, rng  # b is more than n


def _record(run: Callable[[BatchGradient], Any], grad: BatchGradient) -> Any:
    batches = []

    def watched(w: Array, rows: Array) -> Array:
        batches.append(np.array(rows, ndmin=1))
        return grad(w, batches[-1])

    result = run(watched)
    return result if result is None or result is ... else {"returned": result, "batches": batches}


def _miscounts(per_epoch: int, epochs: int) -> dict[str, int]:
    """How many batches each faulty loop uses."""
    return {
        "one_epoch_short": (epochs - 1) * per_epoch,
        "one_epoch_extra": (epochs + 1) * per_epoch,
        "one_epoch_only": per_epoch,
        "one_batch_an_epoch": epochs,
        "one_update_only": 1,
    }


def _batch_fault(batches: list[Array], n: int, b: int, epochs: int) -> str | None:
    per_epoch = math.ceil(n / b)
    if b < n and batches and all(len(rows) == n for rows in batches):
        return "full_batches"
    if n % b and len(batches) == epochs * (per_epoch - 1):
        return "drops_short_batch"
    if len(batches) != epochs * per_epoch:
        for name, calls in _miscounts(per_epoch, epochs).items():
            if len(batches) == calls:
                return name
        return (
            f"With n = {n}, b = {b} and epochs = {epochs}, `grad` should be called "
            f"{epochs * per_epoch} times, once for each batch, but you call it {len(batches)} times."
        )
    orders = []
    for first in range(0, len(batches), per_epoch):
        epoch = batches[first : first + per_epoch]
        orders.append(np.concatenate(epoch).tolist())
        if sorted(orders[-1]) != list(range(n)) or any(len(rows) != b for rows in epoch[:-1]):
            return "Each epoch should use every point exactly once, in batches of b with any short one last."
    if n >= 30 and len(set(map(tuple, orders))) < epochs:
        return "one_shuffle"
    return None


def _replay_fault(
    got: Record, right: Loop, run: Callable[[Loop, BatchGradient], Array], grad: BatchGradient
) -> str | None:
    """None if the result is what the recorded batches lead to; else the fault that explains it."""

    def replay(loop: Loop) -> Array | None:
        """None if the loop fails, or wants another number of batches."""
        batches = deque(got["batches"])
        try:
            result = run(loop, lambda w, _: grad(w, batches.popleft()))
        except (IndexError, ZeroDivisionError):
            return None
        return None if batches else result

    def explains(result: Array | None) -> bool:
        if result is None or result.shape != returned.shape:
            return False
        return np.allclose(returned, result, rtol=1e-6, atol=1e-9)

    returned, wanted = got["returned"], replay(right)
    assert wanted is not None, "the batches have been checked"
    if explains(wanted):
        return None
    # With one epoch, or one batch in each, different faults coincide. Such a case names none.
    faults = [mistake.name for mistake in mistakes_of(right) if explains(replay(mistake.answer))]
    if len(faults) == 1:
        return faults[0]
    if returned.shape != wanted.shape:
        return f"Your result has shape {returned.shape}, but it should have shape {wanted.shape}."
    return (
        f"Your batches are right, but they should lead to {wanted.round(4).tolist()}. So look at the"
        " update, and at its step size."
    )


def watch_decay(
    answer: Loop,
    grad: BatchGradient,
    start: Array,
    n: int,
    b: int,
    epochs: int,
    eta0: float,
    rng: Rng,
) -> Any:
    return _record(lambda watched: answer(watched, start, n, b, epochs, eta0, rng), grad)


def verify_decay(
    got: Record, grad: BatchGradient, start: Array, n: int, b: int, epochs: int, eta0: float, _: Rng
) -> str | None:
    def run(loop: Loop, replayed: BatchGradient) -> Array:
        return loop(replayed, start, n, b, epochs, eta0, np.random.default_rng(0))

    fault = _batch_fault(got["batches"], n, b, epochs)
    return fault or _replay_fault(got, sgd_with_decay, run, grad)


@code(
    cases=decay_cases,
    topics="6.1 6.3 6.4",
    driver=watch_decay,
    verify=verify_decay,
    any_size=True,
    forbid="sgd",
    inapplicable=positive("epochs") | positive("n eta0"),
)
def sgd_with_decay(
    grad: BatchGradient, start: Array, n: int, b: int, epochs: int, eta0: float, rng: Rng
) -> Array:
    """The weights after this many epochs of SGD, with step size eta0 / p in epoch p.

    grad: a function (w, rows) that returns shape (d,). start: the first weights, shape (d,).
    n: the number of points. b: the batch size. epochs: 1 or more. eta0: a number.
    rng: a generator. Returns shape (d,).
    """
    w = start
    for p in range(1, epochs + 1):
        for rows in epoch_batches(n, b, rng):  # a new shuffle in every epoch
            w = w - eta0 / p * grad(w, rows)
    return w


def _adagrad(eta0: float) -> StepRule:
    step = optimize.AdaGrad(eta0)

    def rule(w: Array, g: Array, G: Array) -> tuple[Array, Array]:
        return step(w, g, G)

    rule.__doc__ = f"vector AdaGrad with η0 = {eta0}"
    return rule


def training_cases(rng: Rng) -> Cases:
    for grad, start, n, b, epochs, eta0, _ in decay_cases(rng):
        yield _adagrad(eta0), grad, start, n, b, epochs, rng


def watch_training(
    answer: Loop,
    rule: StepRule,
    grad: BatchGradient,
    start: Array,
    n: int,
    b: int,
    epochs: int,
    rng: Rng,
) -> Any:
    return _record(lambda watched: answer(rule, watched, start, n, b, epochs, rng), grad)


def verify_training(
    got: Record,
    rule: StepRule,
    grad: BatchGradient,
    start: Array,
    n: int,
    b: int,
    epochs: int,
    _: Rng,
) -> str | None:
    def run(loop: Loop, replayed: BatchGradient) -> Array:
        return loop(rule, replayed, start, n, b, epochs, np.random.default_rng(0))

    fault = _batch_fault(got["batches"], n, b, epochs)
    return fault or _replay_fault(got, train_by_epochs, run, grad)


@code(
    cases=training_cases,
    topics="6.3 6.6 6.8",
    driver=watch_training,
    verify=verify_training,
    any_size=True,
    points=5,
    forbid="sgd",
    inapplicable=positive("epochs") | positive("n"),
)
def train_by_epochs(
    rule: StepRule, grad: BatchGradient, start: Array, n: int, b: int, epochs: int, rng: Rng
) -> Array:
    """The start, and the weights after each epoch of SGD with this step rule.

    rule: a function (w, g, G) that returns (new w, new G). grad: a function (w, rows).
    start: shape (d,). n, b, epochs: whole numbers. rng: a generator. Returns shape (epochs + 1, d).
    """
    w, G, ends = start, np.zeros(len(start)), [start]
    for _ in range(epochs):
        for rows in epoch_batches(n, b, rng):
            w, G = rule(w, grad(w, rows), G)
        ends.append(w)
    return np.array(ends)
