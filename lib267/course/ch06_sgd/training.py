"""Chapter 6's exercises on whole training loops.

Any shuffle is right, so the check records the batches that an answer used, and replays them.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lib267 import optimize, stochastic
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.optimize import StepRule
from lib267.stochastic import BatchGradient

Record = dict[str, Any]

#: (n, b, epochs). Two fair shuffles of 30 points almost never agree.
SIZES = [(5, 2, 2), (4, 4, 3), (3, 1, 1), (6, 3, 2), (30, 7, 3)]


def _towards(targets: Array) -> BatchGradient:
    def grad(w: Array, rows: Array) -> Array:
        return np.asarray(w) - targets[np.asarray(rows)].mean(axis=0)

    grad.__doc__ = f"w minus the mean of these rows of {targets.tolist()}"
    return grad


def _record(run: Callable[[BatchGradient], Any], grad: BatchGradient) -> Any:
    batches = []

    def watched(w: Array, rows: Array) -> Array:
        batches.append(np.array(rows, ndmin=1))
        return grad(w, batches[-1])

    result = run(watched)
    return result if result is None or result is ... else {"returned": result, "batches": batches}


def _batch_fault(batches: list[Array], n: int, b: int, epochs: int) -> str | None:
    per_epoch = math.ceil(n / b)
    if b < n and batches and all(len(rows) == n for rows in batches):
        return "full_batches"
    if n % b and len(batches) == epochs * (per_epoch - 1):
        return "drops_short_batch"
    if len(batches) != epochs * per_epoch:
        return (
            f"With n = {n}, b = {b} and epochs = {epochs}, `grad` should be called "
            f"{epochs * per_epoch} times, once for each batch, but you call it {len(batches)} times."
        )
    orders = []
    for start in range(0, len(batches), per_epoch):
        epoch = batches[start : start + per_epoch]
        orders.append(np.concatenate(epoch).tolist())
        if sorted(orders[-1]) != list(range(n)) or any(len(rows) != b for rows in epoch[:-1]):
            return "Each epoch should use every point exactly once, in batches of b with any short one last."
    if n >= 30 and len(set(map(tuple, orders))) < epochs:
        return "one_shuffle"
    return None


def _first_match(got: Array, replay: Callable[[str], Array], mistakes: list[Mistake]) -> str | None:
    """None if `got` is what the recorded batches lead to; else the fault that explains it."""
    for fault in ["", *(mistake.name for mistake in mistakes)]:
        wanted = replay(fault)
        if got.shape == wanted.shape and np.allclose(got, wanted, rtol=1e-6, atol=1e-9):
            return fault or None
    if got.shape != replay("").shape:
        return f"Your result has shape {got.shape}, but it should have shape {replay('').shape}."
    return f"Your batches are right, but they should lead to {replay('').round(4).tolist()}."


def _draw(n: int, b: int, epochs: int, rng: Rng, fault: str) -> list[Array]:
    if fault == "one_shuffle":
        return stochastic.minibatches(n, b, rng) * epochs
    size = n if fault == "full_batches" else b
    kept = n // b if fault == "drops_short_batch" else None
    return [rows for _ in range(epochs) for rows in stochastic.minibatches(n, size, rng)[:kept]]


def sgd_with_decay(
    grad: BatchGradient, w0: Array, n: int, b: int, epochs: int, eta0: float, rng: Rng
) -> Array:
    return stochastic.sgd(grad, w0, optimize.Decay(eta0, math.ceil(n / b)), n, b, epochs, rng)[-1]


def watch_decay(
    answer: Callable[..., Any],
    grad: BatchGradient,
    w0: Array,
    n: int,
    b: int,
    epochs: int,
    eta0: float,
    rng: Rng,
) -> Any:
    return _record(lambda watched: answer(watched, w0, n, b, epochs, eta0, rng), grad)


def decay_cases(rng: Rng) -> Cases:
    for d, (n, b, epochs) in zip((1, 2, 2, 4, 2), SIZES, strict=True):
        eta0 = round(rng.uniform(0.1, 0.4), 2)
        yield _towards(numbers(rng, n, d)), numbers(rng, d), n, b, epochs, eta0, rng


def _replay_decay(
    grad: BatchGradient, w: Array, batches: list[Array], per_epoch: int, eta0: float, fault: str
) -> Array:
    for t, rows in enumerate(batches):
        p = t // per_epoch + 1
        divisor = {
            "no_decay": 1,
            "decays_every_update": t + 1,
            "decay_compounds": math.factorial(p),
            "counts_from_two": p + 1,
            "counts_from_zero": p - 1,
            "averages_twice": p * len(rows),
            "climbs": -p,
        }.get(fault, p)
        w = w - eta0 / divisor * grad(w, rows)
    return w


def _faulty_decay(
    grad: BatchGradient, w0: Array, n: int, b: int, epochs: int, eta0: float, rng: Rng, fault: str
) -> Array:
    return _replay_decay(grad, w0, _draw(n, b, epochs, rng, fault), math.ceil(n / b), eta0, fault)


def verify_decay(
    got: Record, grad: BatchGradient, w0: Array, n: int, b: int, epochs: int, eta0: float, _: Rng
) -> str | None:
    replay = partial(_replay_decay, grad, w0, got["batches"], math.ceil(n / b), eta0)
    return _batch_fault(got["batches"], n, b, epochs) or _first_match(
        got["returned"], replay, DECAY_MISTAKES
    )


def train_by_epochs(
    rule: StepRule, grad: BatchGradient, w0: Array, n: int, b: int, epochs: int, rng: Rng
) -> Array:
    def from_zeros(w: Array, g: Array, G: Any) -> tuple[Array, Any]:
        return rule(w, g, G + np.zeros(len(w)))

    return stochastic.sgd(grad, w0, from_zeros, n, b, epochs, rng)[:: math.ceil(n / b)]


def watch_training(
    answer: Callable[..., Any],
    rule: StepRule,
    grad: BatchGradient,
    w0: Array,
    n: int,
    b: int,
    epochs: int,
    rng: Rng,
) -> Any:
    return _record(lambda watched: answer(rule, watched, w0, n, b, epochs, rng), grad)


def _adagrad(eta0: float) -> StepRule:
    def rule(w: Array, g: Array, G: Array) -> tuple[Array, Array]:
        return optimize.AdaGrad(eta0)(w, g, G)

    rule.__doc__ = f"vector AdaGrad with η0 = {eta0}"
    return rule


def training_cases(rng: Rng) -> Cases:
    for grad, w0, n, b, epochs, eta0, _ in decay_cases(rng):
        yield _adagrad(eta0), grad, w0, n, b, epochs, rng


def _replay_training(
    rule: StepRule, grad: BatchGradient, w: Array, batches: list[Array], per_epoch: int, fault: str
) -> Array:
    path, G = [w], np.full(len(w), float(fault == "memory_starts_at_one"))
    for t, rows in enumerate(batches):
        if fault == "memory_dropped" or (fault == "memory_reset" and t % per_epoch == 0):
            G = 0 * G
        w, G = rule(w, grad(w, rows), G)
        path.append(w)
    return np.array(path)[:: 1 if fault == "every_update" else per_epoch][
        int(fault == "start_missing") :
    ]


def _faulty_training(
    rule: StepRule,
    grad: BatchGradient,
    w0: Array,
    n: int,
    b: int,
    epochs: int,
    rng: Rng,
    fault: str,
) -> Array:
    return _replay_training(
        rule, grad, w0, _draw(n, b, epochs, rng, fault), math.ceil(n / b), fault
    )


def verify_training(
    got: Record, rule: StepRule, grad: BatchGradient, w0: Array, n: int, b: int, epochs: int, _: Rng
) -> str | None:
    replay = partial(_replay_training, rule, grad, w0, got["batches"], math.ceil(n / b))
    return _batch_fault(got["batches"], n, b, epochs) or _first_match(
        got["returned"], replay, TRAINING_MISTAKES
    )


def _mistakes(faulty: Callable[..., Array], **messages: str) -> list[Mistake]:
    """Each fault as a mistake, after those that any loop over epochs invites."""
    return [
        Mistake(
            "one_shuffle",
            partial(faulty, fault="one_shuffle"),
            "Your epochs all use the same order. Each needs a new shuffle.",
            "M6.2",
        ),
        Mistake(
            "full_batches",
            partial(faulty, fault="full_batches"),
            "Each of your updates uses all n points, which is ordinary gradient descent. It "
            "should see only its own batch.",
            "M6.1",
        ),
        Mistake(
            "drops_short_batch",
            partial(faulty, fault="drops_short_batch"),
            "You skip each epoch's last, shorter batch. An epoch uses every point.",
        ),
        *(Mistake(name, partial(faulty, fault=name), text) for name, text in messages.items()),
    ]


DECAY_MISTAKES = _mistakes(
    _faulty_decay,
    no_decay="Your step size stays at `eta0` in every epoch.",
    decays_every_update="You shrink the step after every update. Here p counts epochs, and η is "
    "fixed within each.",
    decay_compounds="You divide the last epoch's step size by p, so the divisions pile up. Start "
    "from `eta0` each time.",
    counts_from_two="Your first epoch already uses half of `eta0`. It has p = 1.",
    averages_twice="You divide by the batch size, but `grad` returns a mean already.",
    climbs="You step along the gradient, which is uphill.",
)

TRAINING_MISTAKES = _mistakes(
    _faulty_training,
    memory_dropped="You give the rule zeros for G every time. It needs the G that it last returned.",
    memory_reset="You set G back to zero in each epoch, so the steps grow again. It should last "
    "for the whole run.",
    memory_starts_at_one="Your G starts at 1. It starts at 0, and the rule adds its own ε.",
    start_missing="Your first row is missing: it should be `w0`, before any update.",
    every_update="You record the weights after every update. We want them once an epoch, at its end.",
)

EXERCISES = [
    Code(
        "sgd_with_decay",
        sgd_with_decay,
        decay_cases,
        driver=watch_decay,
        verify=verify_decay,
        any_size=True,
        forbid="sgd",
        topics="6.1 6.3 6.4",
        hints=[
            "Use two loops: one over the epochs p = 1, ..., `epochs`, and inside it one over the batches.",
            "Call `epoch_batches(n, b, rng)` inside the outer loop, so that each epoch is shuffled anew.",
            "The update is `w = w - eta0 / p * grad(w, rows)`.",
        ],
        mistakes=[
            *DECAY_MISTAKES,
            Mistake(
                "counts_from_zero",
                partial(_faulty_decay, fault="counts_from_zero"),
                "You divide by zero in the first epoch. `range` starts at 0, but p starts at 1.",
            ),
        ],
    ),
    Code(
        "train_by_epochs",
        train_by_epochs,
        training_cases,
        driver=watch_training,
        verify=verify_training,
        any_size=True,
        points=5,
        forbid="sgd",
        topics="6.3 6.6 6.8",
        hints=[
            "Start from the two loops of `sgd_with_decay`. Set up G and a list `[w0]` before both.",
            "The update is `w, G = rule(w, grad(w, rows), G)`. Append `w` when the inner loop ends.",
        ],
        mistakes=TRAINING_MISTAKES,
    ),
]
