"""Chapter 6's exercises on step sizes that decay or adapt."""

from functools import partial
from typing import Any

import numpy as np

from lib267 import optimize
from lib267.arguments import Array
from lib267.course.cases import TOY_Y, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def streaming_path(w0: float, y: Array, etas: Array) -> Array:
    path = [w0]
    for target, eta in zip(y, etas, strict=True):
        w = path[-1]
        path.append(w - eta * (w - target))
    return np.array(path)


def stream_cases(rng: Rng) -> Cases:
    yield 0.0, TOY_Y, np.array([0.5, 0.5, 0.25])
    for m in (1, 5, 40):
        yield round(rng.uniform(1, 5), 1), numbers(rng, m), rng.uniform(0.05, 0.9, m).round(2)


def scalar_adagrad_step(w: Array, g: Array, G: float) -> tuple[Array, float]:
    return optimize.AdaGrad(scalar=True)(w, g, G)


def adagrad_step(w: Array, g: Array, G: Array) -> tuple[Array, Array]:
    return optimize.AdaGrad()(w, g, G)


def rmsprop_step(w: Array, g: Array, G: Array, eta0: float, beta: float) -> tuple[Array, Array]:
    return optimize.RMSProp(eta0, beta)(w, g, G)


def vector_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 1.0]), np.array([3.0, 4.0]), np.zeros(2)
    yield np.array([2.0, -1.0, 5.0]), np.array([0.0, 0.0, -2.0]), np.array([9.0, 0.0, 4.0])
    for d in (1, 3, 6):
        yield numbers(rng, d), numbers(rng, d), rng.uniform(0.5, 9, d).round(2)


def scalar_cases(rng: Rng) -> Cases:
    for w, g, G in vector_cases(rng):
        yield w, g, float(G[0])


def rmsprop_cases(rng: Rng) -> Cases:
    for w, g, G in vector_cases(rng):
        yield w, g, G, round(rng.uniform(0.1, 0.5), 2), float(rng.choice([0.8, 0.9, 0.99]))
    # So small a gradient shows where the 1e-8 goes.
    yield np.zeros(4), np.array([1e-4, -2e-4, 0.0, 3e-4]), np.zeros(4), 0.1, 0.9


def _scaled(w: Array, g: Array, G: Any, eps: float = 1) -> tuple[Array, Any]:
    """The step, once G has been updated."""
    return w - g / np.sqrt(eps + G), G


def _faulty_adagrad(w: Array, g: Array, G: Any, fault: str) -> tuple[Array, Any]:
    gain = g**2 if np.ndim(G) else np.mean(g**2)
    new = gain if fault == "forgets" else G + gain
    divisor = {
        "old G": np.sqrt(1 + G),
        "no root": 1 + new,
        "outside": 1 + np.sqrt(new),
        "tiny": np.sqrt(1e-8 + new),
        "uphill": -np.sqrt(1 + new),
    }.get(fault, np.sqrt(1 + new))
    return w - g / divisor, G if fault == "returns old" else new


#: The slips that both forms of AdaGrad invite.
ADAGRAD_MISTAKES = [
    Mistake(name, partial(_faulty_adagrad, fault=fault), message, misconception)
    for name, fault, message, misconception in [
        (
            "forgets_the_past",
            "forgets",
            "Your G holds only the latest gradient. It should keep all that it had.",
            "M6.5",
        ),
        (
            "steps_before_adding",
            "old G",
            "Your step uses the old G. Update G first, so that a huge gradient damps its own step.",
            None,
        ),
        (
            "returns_old_total",
            "returns old",
            "Your step is right, but you return the old G, so the next step would forget this gradient.",
            "M6.5",
        ),
        (
            "no_square_root",
            "no root",
            "G is a sum of squares. Without the root, it is not in the units of the gradient.",
            None,
        ),
        (
            "epsilon_outside_root",
            "outside",
            "You add ε after taking the root. In this course it goes inside.",
            None,
        ),
        (
            "epsilon_too_small",
            "tiny",
            "Your ε is tiny or missing. Libraries use a tiny one, but here it is 1.",
            None,
        ),
        ("climbs", "uphill", "You step along the gradient, which is uphill.", None),
    ]
]


def _faulty_rmsprop(
    w: Array, g: Array, G: Array, eta0: float, beta: float, fault: str
) -> tuple[Array, Array]:
    keep, take = {"swapped": (1 - beta, beta), "sum": (beta, 1), "keeps": (1, 1 - beta)}.get(
        fault, (beta, 1 - beta)
    )
    new = keep * G + take * g**2
    divisor = {
        "old G": np.sqrt(1e-8 + G),
        "outside": 1e-8 + np.sqrt(new),
        "one": np.sqrt(1 + new),
    }.get(fault, np.sqrt(1e-8 + new))
    return w - eta0 * g / divisor, new


EXERCISES = [
    Code(
        "streaming_path",
        streaming_path,
        stream_cases,
        equivalent={"strict=True -> strict=False": "the lengths are equal"},
        topics="6.1 6.4",
        hints=[
            "Keep a list that starts as `[w0]`, and append one number for each target.",
            "`zip(y, etas)` pairs each target with its step size. The gradient is `w - target`.",
        ],
        mistakes=[
            Mistake(
                "start_missing",
                lambda w0, y, etas: streaming_path(w0, y, etas)[1:],
                "Your path leaves out the starting point.",
            ),
            Mistake(
                "last_iterate_only",
                lambda w0, y, etas: streaming_path(w0, y, etas)[-1],
                "You return only the last iterate. Here we want the whole path.",
            ),
            Mistake(
                "climbs",
                lambda w0, y, etas: streaming_path(w0, y, -etas),
                "Each of your steps moves away from its target. The gradient is w - y, and we subtract it.",
            ),
            Mistake(
                "full_gradient",
                lambda w0, y, etas: streaming_path(w0, np.full(len(y), y.mean()), etas),
                "Each of your steps looks at all the targets. With b = 1 it sees only its own.",
                "M6.1",
            ),
            Mistake(
                "never_moves_on",
                lambda w0, y, etas: np.append(w0, w0 - etas * (w0 - y)),
                "Every step starts from `w0` again. It should start where the last one ended.",
            ),
            Mistake(
                "stale_gradient",
                lambda w0, y, etas: np.append(w0, w0 - np.cumsum(etas * (w0 - y))),
                "All your gradients are taken at `w0`, not at the current weight.",
            ),
        ],
    ),
    Code(
        "scalar_adagrad_step",
        scalar_adagrad_step,
        scalar_cases,
        topics="6.5",
        forbid="AdaGrad",
        hints=[
            "First update G, then work out η from the new G, then step.",
            "G gains `np.mean(g**2)`, and η is `1 / np.sqrt(1 + G)`.",
        ],
        mistakes=[
            Mistake(
                "sums_the_squares",
                lambda w, g, G: _scaled(w, g, G + np.sum(g**2)),
                "You add up the squares over the weights. This form adds their mean.",
            ),
            Mistake(
                "squares_the_mean",
                lambda w, g, G: _scaled(w, g, G + np.mean(g) ** 2),
                "You average before squaring, so positive and negative slopes cancel.",
            ),
            Mistake(
                "vector_form",
                lambda w, g, G: _scaled(w, g, G + g**2),
                "Your G has an entry for each weight. In this form they all share one number.",
                "M6.4",
            ),
            *ADAGRAD_MISTAKES,
        ],
    ),
    Code(
        "adagrad_step",
        adagrad_step,
        vector_cases,
        topics="6.6",
        forbid="AdaGrad",
        hints=[
            "Every operation is entry by entry, so you need no sum, mean or dot product.",
            "G gains `g**2`. Then divide `g` by `np.sqrt(1 + G)`, and subtract that from `w`.",
        ],
        mistakes=[
            Mistake(
                "scalar_form",
                lambda w, g, G: _scaled(w, g, G + np.mean(g**2)),
                "Averaging over the weights gives them all the same gain: that is the scalar "
                "form. Each should keep its own total.",
                "M6.4",
            ),
            Mistake(
                "dot_product",
                lambda w, g, G: _scaled(w, g, G + g @ g),
                "Every entry of your G gains the sum of all the squares. Each should gain only its own.",
                "M6.4",
            ),
            Mistake(
                "not_squared",
                lambda w, g, G: _scaled(w, g, G + g),
                "You add the gradient itself to G, so opposite slopes cancel and G can go negative.",
            ),
            *ADAGRAD_MISTAKES,
        ],
    ),
    Code(
        "rmsprop_step",
        rmsprop_step,
        rmsprop_cases,
        topics="6.7",
        forbid="RMSProp",
        hints=[
            "It is your `adagrad_step` with a different first line, a factor `eta0` and a tiny ε.",
            "The new G is a share `beta` of the old one, plus a share `1 - beta` of `g**2`.",
        ],
        mistakes=[
            Mistake(name, partial(_faulty_rmsprop, fault=fault), message)
            for name, fault, message in [
                (
                    "shares_swapped",
                    "swapped",
                    "Your shares are swapped. β is how much of the past is kept.",
                ),
                (
                    "not_an_average",
                    "sum",
                    "You add the whole of g². The two shares should add up to 1, so that G is an average.",
                ),
                (
                    "never_forgets",
                    "keeps",
                    "The old G is kept in full, so it can only grow, as in AdaGrad.",
                ),
                (
                    "steps_before_averaging",
                    "old G",
                    "Your step uses the old G, which is 0 at the start. Update G first.",
                ),
                (
                    "epsilon_outside_root",
                    "outside",
                    "You add ε after taking the root. In this course it goes inside.",
                ),
                ("epsilon_of_one", "one", "You kept AdaGrad's ε = 1. Here it is 1e-8."),
            ]
        ],
    ),
]
