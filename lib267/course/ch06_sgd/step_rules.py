"""Chapter 6's exercises on step sizes that adapt."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lib267 import optimize
from lib267.arguments import Array
from lib267.course.cases import balanced, non_negative, numbers, variants
from lib267.exercises import Cases, Code, Mistake, Rng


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
    yield np.zeros(6), balanced(rng, 6), np.array([3.0, 3.0, 1.0, 0.0, 8.0, 3.0])
    yield balanced(rng, 6), np.zeros(6), np.zeros(6)


def scalar_cases(rng: Rng) -> Cases:
    for w, g, G in vector_cases(rng):
        yield w, g, float(G[0])


def rmsprop_cases(rng: Rng) -> Cases:
    for w, g, G in vector_cases(rng):
        yield w, g, G, round(rng.uniform(0.1, 0.5), 2), float(rng.choice([0.8, 0.9, 0.99]))
    # So small a gradient shows where the 1e-8 goes.
    yield np.zeros(4), np.array([1e-4, -2e-4, 0.0, 3e-4]), np.zeros(4), 0.1, 0.9
    yield numbers(rng, 6), balanced(rng, 6), rng.uniform(0.5, 9, 6).round(2), 0.1, 0.0


def _scaled(w: Array, g: Array, G: Any, eps: float = 1) -> tuple[Array, Any]:
    """The step, once G has been updated."""
    return w - g / np.sqrt(eps + G), G


def _faulty_step(w: Array, g: Array, old: Any, G: Any, eta0: float, eps: float, fault: str) -> Any:
    """What follows the update of G from `old`, in any of the three rules."""
    eta = eta0 / {
        "steps_before_updating": np.sqrt(eps + old),
        "no_square_root": eps + G,
        "halves_for_root": (eps + G) / 2,
        "epsilon_outside_root": eps + np.sqrt(G),
        "times_the_root": 1 / np.sqrt(eps + G),
        "total_squared": np.sqrt(eps + G**2),
    }.get(fault, np.sqrt(eps + G))
    moved = w - eta * g
    return {
        "climbs": (w + eta * g, G),
        "gradient_missing": (w - eta, G),
        "steps_by_square": (w - eta * g**2, G),
        "move_for_weights": (-eta * g, G),
        "scales_w_too": (eta * (w - g), G),
        "returns_old_weights": (w, G),
        "returns_old_total": (moved, old),
        "returns_step_size": (moved, eta),
        "returns_the_root": (moved, np.sqrt(eps + G)),
        "epsilon_in_total": (moved, eps + G),
        "results_swapped": (G, moved),
        "weights_only": moved,
    }.get(fault, (moved, G))


def _step_mistakes(faulty: Callable[..., Any]) -> list[Mistake]:
    return [
        Mistake(
            "returns_old_total",
            partial(faulty, fault="returns_old_total"),
            "Your step is right, but you return the old G, so the next step would forget this gradient.",
            "M6.5",
        ),
        *variants(
            faulty,
            steps_before_updating="Your step uses the old G. Update G first, so that a huge "
            "gradient damps its own step.",
            no_square_root="G is made of squares. Without the root, it is not in the units of the gradient.",
            halves_for_root="You halve ε + G. Python reads `a ** 1 / 2` as `(a ** 1) / 2`; use `np.sqrt`.",
            epsilon_outside_root="You add ε after taking the root. In this course it goes inside.",
            times_the_root="You multiply by the root. A larger G should mean a smaller step size.",
            total_squared="You square G under the root. It is made of squares already.",
            climbs="You step along the gradient, which is uphill.",
            gradient_missing="You subtract the step size itself. The move is the step size times "
            "the gradient.",
            steps_by_square="You step along g², which has lost its signs. The squares belong only in G.",
            move_for_weights="Your first result is the move. Add it to the weights.",
            scales_w_too="You multiply the weights by the step size too. It scales only the gradient.",
            returns_old_weights="Your G is right, but you return the old weights.",
            returns_step_size="Your second result is the step size. The caller needs the new G.",
            returns_the_root="Your second result is √(ε + G). The caller needs G itself.",
            epsilon_in_total="The G that you return includes ε, which would pile up. It is added "
            "only under the root.",
            results_swapped="Your two results are swapped. The weights come first.",
            weights_only="You return only the weights. The caller needs the new G too.",
        ),
    ]


def _faulty_adagrad(w: Array, g: Array, G: Any, fault: str) -> Any:
    gain = g**2 if np.ndim(G) else np.mean(g**2)
    new = gain if fault == "forgets_the_past" else G + gain
    return _faulty_step(w, g, G, new, 1, 1e-8 if fault == "epsilon_too_small" else 1, fault)


#: The slips that both forms of AdaGrad invite.
ADAGRAD_MISTAKES = [
    Mistake(
        "forgets_the_past",
        partial(_faulty_adagrad, fault="forgets_the_past"),
        "Your G holds only the latest gradient. It should keep all that it had.",
        "M6.5",
    ),
    Mistake(
        "epsilon_too_small",
        partial(_faulty_adagrad, fault="epsilon_too_small"),
        "Your ε is tiny or missing. Libraries use a tiny one, but here it is 1.",
    ),
    *_step_mistakes(_faulty_adagrad),
]


def _faulty_rmsprop(w: Array, g: Array, G: Array, eta0: float, beta: float, fault: str) -> Any:
    kept, taken = beta * G, (1 - beta) * g**2
    new = {
        "shares_swapped": (1 - beta) * G + beta * g**2,
        "not_an_average": kept + g**2,
        "never_forgets": G + taken,
        "adds_the_average": G + kept + taken,
        "old_average_dropped": taken,
        "brackets_missing": kept + 1 - beta * g**2,
        "share_squared": kept + (1 - beta) * taken,
        "not_squared": kept + (1 - beta) * g,
        "scalar_form": kept + taken.mean(),
        "dot_product": kept + taken.sum(),
    }.get(fault, kept + taken)
    eps = {
        "epsilon_of_one": 1,
        "epsilon_tenfold": 1e-7,
        "epsilon_from_exp": np.exp(-8),
        "epsilon_missing": 0,
    }.get(fault, 1e-8)
    eta0 = {"eta0_missing": 1, "eta0_under_root": eta0**0.5}.get(fault, eta0)
    return _faulty_step(w, g, G, new, eta0, eps, fault)


EXERCISES = [
    Code(
        "scalar_adagrad_step",
        scalar_adagrad_step,
        scalar_cases,
        inapplicable=non_negative("G"),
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
            Mistake(
                "not_squared",
                lambda w, g, G: _scaled(w, g, G + np.mean(g)),
                "You add the mean of the gradient itself to G, so opposite slopes cancel. Square "
                "the entries first.",
            ),
            Mistake(
                "absolute_values",
                lambda w, g, G: _scaled(w, g, G + np.mean(np.abs(g))),
                "G gains the absolute values of the entries. It should gain their squares.",
            ),
            Mistake(
                "length_not_squared",
                lambda w, g, G: _scaled(w, g, G + np.linalg.norm(g) / len(g)),
                "G gains the length of g, over d. The sum of the squares is the length squared.",
            ),
            Mistake(
                "squares_the_sum",
                lambda w, g, G: _scaled(w, g, G + g.sum() ** 2 / len(g)),
                "You add before squaring, so positive and negative slopes cancel.",
            ),
            Mistake(
                "divides_the_total",
                lambda w, g, G: _scaled(w, g, (G + g @ g) / len(g)),
                "You divide the old G by d too. Only the new squares are averaged.",
            ),
        ],
    ),
    Code(
        "adagrad_step",
        adagrad_step,
        vector_cases,
        inapplicable=non_negative("G"),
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
            Mistake(
                "divides_by_d",
                lambda w, g, G: _scaled(w, g, G + g**2 / len(g)),
                "You divide the squares by d. That belongs to the scalar form, which averages over "
                "the weights.",
            ),
            Mistake(
                "absolute_values",
                lambda w, g, G: _scaled(w, g, G + np.abs(g)),
                "G gains the absolute values of the entries. It should gain their squares.",
            ),
            Mistake(
                "squares_the_total",
                lambda w, g, G: _scaled(w, g, (G + g) ** 2),
                "You square G along with g. G is a sum of squares already.",
            ),
            Mistake(
                "one_step_size",
                lambda w, g, G: (w - g / np.sqrt(1 + np.sum(G + g**2)), G + g**2),
                "Your G is right, but you add up its entries to get one step size. Each weight "
                "uses its own entry.",
            ),
            Mistake(
                "mean_step_size",
                lambda w, g, G: (w - g / np.sqrt(1 + np.mean(G + g**2)), G + g**2),
                "Your G is right, but you average its entries to get one step size. Each weight "
                "uses its own entry.",
            ),
        ],
    ),
    Code(
        "rmsprop_step",
        rmsprop_step,
        rmsprop_cases,
        inapplicable=non_negative("G"),
        topics="6.7",
        forbid="RMSProp",
        hints=[
            "It is your `adagrad_step` with a different first line, a factor `eta0` and a tiny ε.",
            "The new G is a share `beta` of the old one, plus a share `1 - beta` of `g**2`.",
        ],
        mistakes=[
            *_step_mistakes(_faulty_rmsprop),
            *variants(
                _faulty_rmsprop,
                shares_swapped="Your shares are swapped. β is how much of the past is kept.",
                not_an_average="You add the whole of g². The two shares should add up to 1, so "
                "that G is an average.",
                never_forgets="The old G is kept in full, so it can only grow, as in AdaGrad.",
                adds_the_average="You add the moving average to the old G. It should replace it: "
                "`=`, not `+=`.",
                old_average_dropped="Your G holds only the latest gradient. It should keep a share "
                "β of its old value.",
                brackets_missing="Python reads `1 - beta * g**2` as `1 - (beta * g**2)`. The share "
                "1 - β needs brackets.",
                share_squared="You square the share 1 - β along with g. Only g is squared.",
                not_squared="You average the gradient itself, so opposite slopes cancel and G can "
                "go negative. Square it.",
                scalar_form="You average the squares over the weights. Each weight keeps its own G.",
                dot_product="Every entry of your G takes in the sum of all the squares. Each "
                "should take only its own.",
                eta0_missing="Your step leaves out the factor `eta0`.",
                eta0_under_root="Your `eta0` is under the root. It multiplies the whole step.",
                epsilon_of_one="You kept AdaGrad's ε = 1. Here it is 1e-8.",
                epsilon_tenfold="Your ε is 10⁻⁷. `10e-8` means 10 × 10⁻⁸; write `1e-8`.",
                epsilon_from_exp="Your ε is exp(-8). The e in `1e-8` stands for a power of ten.",
                epsilon_missing="Without ε, a weight whose G is 0 divides by zero.",
            ),
        ],
    ),
]
