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
from lib267.course.cases import balanced, hilltop, numbers, positive, variants
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.optimize import StepRule
from lib267.stochastic import BatchGradient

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
    for start in range(0, len(batches), per_epoch):
        epoch = batches[start : start + per_epoch]
        orders.append(np.concatenate(epoch).tolist())
        if sorted(orders[-1]) != list(range(n)) or any(len(rows) != b for rows in epoch[:-1]):
            return "Each epoch should use every point exactly once, in batches of b with any short one last."
    if n >= 30 and len(set(map(tuple, orders))) < epochs:
        return "one_shuffle"
    return None


def _only_match(got: Array, replay: Callable[[str], Array], mistakes: list[Mistake]) -> str | None:
    """None if `got` is what the recorded batches lead to; else the fault that explains it."""

    def explains(fault: str) -> bool:
        wanted = replay(fault)
        return got.shape == wanted.shape and np.allclose(got, wanted, rtol=1e-6, atol=1e-9)

    if explains(""):
        return None
    # With one epoch, or one batch in each, different faults coincide. Such a case names none.
    faults = [mistake.name for mistake in mistakes if explains(mistake.name)]
    if len(faults) == 1:
        return faults[0]
    if got.shape != replay("").shape:
        return f"Your result has shape {got.shape}, but it should have shape {replay('').shape}."
    return f"Your batches are right, but they should lead to {replay('').round(4).tolist()}."


def _draw(n: int, b: int, epochs: int, rng: Rng, fault: str) -> list[Array]:
    if fault == "one_shuffle":
        return stochastic.minibatches(n, b, rng) * epochs
    if (calls := _miscounts(math.ceil(n / b), epochs).get(fault)) is not None:
        return _draw(n, b, epochs + 1, rng, "")[:calls]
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
    for w0 in (np.zeros(2), balanced(rng, 6)):
        yield _towards(numbers(rng, 5, len(w0))), w0, 5, 2, 3, 0.3, rng
    yield _off_the_top, hilltop(rng, 3), 6, 1, 6, 0.5, rng


def _replay(
    rule: StepRule,
    grad: BatchGradient,
    w0: Array,
    G: Any,
    batches: list[Array],
    per_epoch: int,
    fault: str,
) -> list[Array]:
    """The weights before and after each batch, with the faults that either loop can have."""
    path = [w0]
    for t, rows in enumerate(batches):
        first, last = t % per_epoch == 0, (t + 1) % per_epoch == 0
        w = w0 if first and fault == "weights_reset" else path[-1]
        if fault == "memory_dropped" or (first and fault == "memory_reset"):
            G = 0 * G
        stale = {"stale_gradient": w0, "gradient_at_epoch_start": path[t - t % per_epoch]}
        g = grad(stale.get(fault, w), rows)
        if last or fault != "update_outside_loop":
            w, G = rule(w0 if fault == "steps_from_start" else w, g, G)
        path.append(w0 if fault == "never_moves" else w)
    return path


def _replay_decay(
    grad: BatchGradient, w0: Array, batches: list[Array], per_epoch: int, eta0: float, fault: str
) -> Array:
    def rule(w: Array, g: Array, t: int) -> tuple[Array, int]:
        p = t + 1 if fault == "update_outside_loop" else t // per_epoch + 1
        divisor = {
            "no_decay": 1,
            "decays_every_update": t + 1,
            "decays_within_epochs": t % per_epoch + 1,
            "decay_compounds": math.factorial(p),
            "decays_by_root": math.sqrt(p),
            "halves": 2 ** (p - 1),
            "divides_by_epochs": len(batches) / per_epoch,
            "step_grows": 1 / p,
            "eta0_missing": p * eta0,
            "counts_from_two": p + 1,
            "counts_from_zero": p - 1,
            "averages_twice": p * len(batches[t]),
            "divides_by_b": p * len(batches[0]),
            "climbs": -p,
        }.get(fault, p)
        return w - eta0 / divisor * g, t + 1

    return _replay(rule, grad, w0, 0, batches, per_epoch, fault)[-1]


def _faulty_decay(
    grad: BatchGradient, w0: Array, n: int, b: int, epochs: int, eta0: float, rng: Rng, fault: str
) -> Array:
    return _replay_decay(grad, w0, _draw(n, b, epochs, rng, fault), math.ceil(n / b), eta0, fault)


def verify_decay(
    got: Record, grad: BatchGradient, w0: Array, n: int, b: int, epochs: int, eta0: float, _: Rng
) -> str | None:
    replay = partial(_replay_decay, grad, w0, got["batches"], math.ceil(n / b), eta0)
    return _batch_fault(got["batches"], n, b, epochs) or _only_match(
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
    step = optimize.AdaGrad(eta0)

    def rule(w: Array, g: Array, G: Array) -> tuple[Array, Array]:
        return step(w, g, G)

    rule.__doc__ = f"vector AdaGrad with η0 = {eta0}"
    return rule


def training_cases(rng: Rng) -> Cases:
    for grad, w0, n, b, epochs, eta0, _ in decay_cases(rng):
        yield _adagrad(eta0), grad, w0, n, b, epochs, rng


def _replay_training(
    rule: StepRule, grad: BatchGradient, w0: Array, batches: list[Array], per_epoch: int, fault: str
) -> Array:
    rules: dict[str, StepRule] = {
        "ignores_the_rule": optimize.AdaGrad(),
        "subtracts_new_weights": lambda w, g, G: (w - rule(w, g, G)[0], rule(w, g, G)[1]),
    }
    G = w0**0 if fault == "memory_starts_at_one" else 0 * w0
    path = np.array(_replay(rules.get(fault, rule), grad, w0, G, batches, per_epoch, fault))
    ends = path[::per_epoch]
    return {
        "every_update": path,
        "start_missing": ends[1:],
        "start_not_stored": np.vstack([0 * w0, ends[1:]]),
        "start_twice": np.vstack([w0, ends[:-1]]),
        "last_missing": ends[:-1],
        "last_weights_only": ends[-1],
        "rows_share_an_array": np.tile(ends[-1], (len(ends), 1)),
        "records_after_the_run": ends[[0, -1]],
    }.get(fault, ends)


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
    return _batch_fault(got["batches"], n, b, epochs) or _only_match(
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
        *variants(
            faulty,
            one_epoch_short="You run one epoch too few. `range(1, epochs)` stops before `epochs`.",
            one_epoch_extra="You run one epoch too many. The start is not an epoch.",
            one_epoch_only="You get through only one epoch's batches. Is `return` inside the loop "
            "over the epochs?",
            one_batch_an_epoch="You use only one batch in each epoch. An epoch makes an update for "
            "every batch.",
            one_update_only="You stop after the first batch. Is `return` inside the loops?",
            stale_gradient="All your gradients are taken at `w0`, not at the current weights.",
            gradient_at_epoch_start="All of an epoch's gradients are taken at the weights with "
            "which it began. Give `grad` the weights from the latest update.",
            steps_from_start="Every update starts from `w0` again. It should start where the last one ended.",
            weights_reset="You go back to `w0` in each epoch. The weights should carry on.",
            update_outside_loop="Only the last batch of each epoch moves the weights. The update "
            "belongs inside the loop over the batches.",
            never_moves="Your weights stay at `w0`. Assign the result of each update to them.",
        ),
        *variants(faulty, **messages),
    ]


DECAY_MISTAKES = _mistakes(
    _faulty_decay,
    no_decay="Your step size stays at `eta0` in every epoch.",
    decays_every_update="You shrink the step after every update. Here p counts epochs, and η is "
    "fixed within each.",
    decay_compounds="You divide the last epoch's step size by p, so the divisions pile up. Start "
    "from `eta0` each time.",
    decays_within_epochs="You divide by the number of the batch within its epoch. p is the number "
    "of the epoch.",
    decays_by_root="You divide by √p. Here the step size is `eta0 / p`.",
    halves="You halve the step size in each epoch. It should be `eta0 / p`, which falls more slowly.",
    divides_by_epochs="You divide by the total number of epochs. p is the number of the current one.",
    step_grows="You multiply by p, so your steps grow. They should decay.",
    eta0_missing="Your step size is 1 / p. The factor `eta0` is missing.",
    counts_from_two="Your first epoch already uses half of `eta0`. It has p = 1.",
    averages_twice="You divide by the batch size, but `grad` returns a mean already.",
    divides_by_b="You divide by b, but `grad` returns a mean already.",
    climbs="You step along the gradient, which is uphill.",
)

TRAINING_MISTAKES = _mistakes(
    _faulty_training,
    memory_dropped="You give the rule zeros for G every time. It needs the G that it last returned.",
    memory_reset="You set G back to zero in each epoch, so the steps grow again. It should last "
    "for the whole run.",
    memory_starts_at_one="Your G starts at 1. It starts at 0, and the rule adds its own ε.",
    start_missing="Your first row is missing: it should be `w0`, before any update.",
    start_not_stored="Your first row is all zeros. It should be `w0`.",
    start_twice="You have the start twice, and lack the last epoch. Record the weights after each "
    "epoch, not before it.",
    last_missing="The weights after the last epoch are missing. There should be `epochs + 1` rows.",
    last_weights_only="You return only the last weights. We want the start and the end of every epoch.",
    rows_share_an_array="All your rows hold the last weights. You record one array many times, and "
    "then change it in place.",
    records_after_the_run="You record only the start and the very end. The `append` belongs inside "
    "the loop over the epochs.",
    ignores_the_rule="You always use `adagrad_step`. Use the `rule` that is passed in.",
    subtracts_new_weights="You subtract what the rule returns. It returns the new weights, not a move.",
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
        inapplicable=positive("epochs"),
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
        inapplicable=positive("epochs"),
        topics="6.3 6.6 6.8",
        hints=[
            "Start from the two loops of `sgd_with_decay`. Set up G and a list `[w0]` before both.",
            "The update is `w, G = rule(w, grad(w, rows), G)`. Append `w` when the inner loop ends.",
        ],
        mistakes=TRAINING_MISTAKES,
    ),
]
