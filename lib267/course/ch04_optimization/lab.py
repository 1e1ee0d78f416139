"""The exercises of chapter 4's lab."""

from functools import partial
from typing import Any

import numpy as np

from lib267 import optimize
from lib267.arguments import Array
from lib267.course.cases import balanced, hilltop, numbers, variants
from lib267.course.ch04_optimization.objectives import (
    SQUARE,
    SQUARE_GRADIENT,
    TWO_VALLEYS,
    TWO_VALLEYS_GRADIENT,
    Function,
    described,
    rippled,
)
from lib267.exercises import Cases, Code, Mistake, Rng


def wave_gradient(w: Array, t: Array, y: Array) -> Array:
    cos, sin = np.cos(w[2] * t), np.sin(w[2] * t)
    misses = w[0] * cos + w[1] * sin - y
    partials = np.array([cos, sin, t * (w[1] * cos - w[0] * sin)])
    return 2 * partials @ misses / len(t)


def wave_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 0.5]), np.array([1.0, 2.0]), np.array([1.0, -1.0])
    for n in (4, 7, 30):
        yield numbers(rng, 3, mean=2, sd=0.5), numbers(rng, n), numbers(rng, n)
    # At such late times the wave is too sensitive to ω for a central difference.
    yield numbers(rng, 3, mean=2, sd=0.5), numbers(rng, 8, sd=1e5).round(), numbers(rng, 8)
    yield np.array([-1.0, -1.0, 2.0]), balanced(rng, 6), balanced(rng, 6)
    yield np.array([1.5, -2.0, 0.0]), numbers(rng, 4), np.zeros(4)
    yield np.zeros(3), np.zeros(4), numbers(rng, 4)


def _faulty_wave(w: Array, t: Array, y: Array, fault: str) -> Array:
    (a, b, omega), cos, sin = w, np.cos(w[2] * t), np.sin(w[2] * t)
    f = a * cos + b * sin
    heights = {
        "heights_swapped": (sin, cos),
        "heights_kept": (a * cos, b * sin),
        "differentiates_the_waves": (-sin, cos),
    }.get(fault, (cos, sin))
    frequency = {
        "no_inner_derivative": b * cos - a * sin,
        "differentiates_by_time": omega * (b * cos - a * sin),
        "cosine_sign": t * (b * cos + a * sin),
        "both_signs": t * (a * sin - b * cos),
        "heights_dropped": t * (cos - sin),
        "heights_crossed": t * (a * cos - b * sin),
        "sine_term_missing": -t * a * sin,
        "cosine_term_missing": t * b * cos,
        "t_on_first_term": b * cos - t * a * sin,
        "t_on_second_term": t * b * cos - a * sin,
    }.get(fault, t * (b * cos - a * sin))
    misses = {
        "misses_missing": 1,
        "targets_missing": f,
        "misses_squared": (f - y) ** 2,
        "averages_apart": np.mean(f - y),
    }.get(fault, f - y)
    terms = 2 * np.array([*heights, frequency]) * misses
    return terms / len(t) if fault == "not_summed" else terms.mean(axis=1)


def _ends(c: Function, grad: Function, starts: Array, steps: int) -> list[Array]:
    rule = optimize.Backtracking(c, 2, 0.5, 0.1, 30)
    return [optimize.descend(grad, w0, rule, steps)[-1] for w0 in starts]


def best_of_starts(c: Function, grad: Function, starts: Array, steps: int) -> tuple[Array, float]:
    w = min(_ends(c, grad, starts, steps), key=c)
    return w, c(w)


def multistart_cases(rng: Rng) -> Cases:
    text = "c(w) = w⁴ / 4 - w² + w / 2"
    c = described(text, lambda w: np.sum(w**4 / 4 - w**2 + w / 2))
    grad = described(f"the gradient of {text}", lambda w: w**3 - 2 * w + 1 / 2)
    yield c, grad, np.array([[1.3], [-0.1], [0.9]]), 3
    for d, count, steps in ((1, 4, 2), (2, 5, 3), (3, 2, 1), (2, 1, 4), (2, 6, 0), (4, 3, 5)):
        yield *rippled(rng, d), numbers(rng, count, d, sd=3), steps
    # η = 2 lowers both of these, but by enough for κ = 0.1 only in the second.
    for h in (0.95, 0.85):
        c = described(f"c(w) = {h} w² / 2", partial(lambda w, h: h * np.sum(w**2) / 2, h=h))
        yield c, described(f"c′(w) = {h} w", partial(np.multiply, h)), numbers(rng, 2, 1, mean=9), 2
    yield SQUARE, SQUARE_GRADIENT, np.array([[1.0, -3.0], [0.0, 0.0], [2.0, 1.0], [-3.0, 2.0]]), 0
    yield TWO_VALLEYS, TWO_VALLEYS_GRADIENT, hilltop(rng, 4)[np.newaxis], 25


def _faulty_run(c: Function, grad: Function, w0: Array, steps: int, fault: str) -> Array:
    w = w0
    tau, kappa = {"tau_for_kappa": (0.1, 0.5), "any_fall": (0.5, 0)}.get(fault, (0.5, 0.1))
    for step in range(
        {
            "one_step_short": steps - 1,
            "one_step_extra": steps + 1,
            "one_step_only": min(steps, 1),
        }.get(fault, steps)
    ):
        g = grad(w0 if fault == "stale_gradient" else w)
        if step == 0 or fault != "searches_once":
            eta = optimize.Backtracking(c, 2, tau, kappa, 30).step_size(w, g)
        w = {
            "climbs": w + eta * g,
            "gradient_missing": w - eta,
            "steps_from_start": w0 - eta * g,
        }.get(fault, w - eta * g)
    return w


def _faulty_starts(c: Function, grad: Function, starts: Array, steps: int, fault: str) -> Any:
    ends = [_faulty_run(c, grad, w0, steps, fault) for w0 in starts]
    values = [c(w) for w in ends]
    best = int(np.argmax(values) if fault == "highest_end" else np.argmin(values))
    return {
        "returns_the_start": (starts[best], values[best]),
        "returns_the_position": (best, values[best]),
        "last_weights": (ends[-1], values[best]),
        "last_value": (ends[best], values[-1]),
        "value_at_start": (ends[best], c(starts[best])),
        "weights_only": ends[best],
    }.get(fault, (ends[best], values[best]))


SEARCH = "backtracking_step(c, w, g, 2, 0.5, 0.1, {})"


EXERCISES = [
    Code(
        "wave_gradient",
        wave_gradient,
        wave_cases,
        topics="4.5",
        forbid="finite_difference_gradient",
        hints=[
            "Each entry is the mean of 2 × miss × (the derivative of f with respect to that weight).",
            "∂f/∂a is cos(ωt). For ω, the chain rule turns cos(ωt) into -t sin(ωt).",
            "The last entry is `2 * np.mean(misses * t * (b * cos - a * sin))`.",
        ],
        mistakes=[
            Mistake(
                "two_missing",
                lambda w, t, y: wave_gradient(w, t, y) / 2,
                "Differentiating a square brings down a 2, and this objective has no ½ to cancel it.",
            ),
            Mistake(
                "not_averaged",
                lambda w, t, y: wave_gradient(w, t, y) * len(t),
                "That is the gradient of the sum of the squared misses, but c is their mean.",
            ),
            Mistake(
                "flipped_miss",
                lambda w, t, y: -wave_gradient(w, t, y),
                "Your vector points downhill. A miss here is the prediction minus the target.",
            ),
            Mistake(
                "divides_by_weights",
                lambda w, t, y: wave_gradient(w, t, y) * len(t) / len(w),
                "You divide by the number of weights, but n is the number of points.",
            ),
            Mistake(
                "averaged_twice",
                lambda w, t, y: wave_gradient(w, t, y) / len(t),
                "You divide by n twice. A mean has divided by it already.",
            ),
            *variants(
                _faulty_wave,
                no_inner_derivative="Your entry for ω lacks the inner derivative: the angle is ωt, not ω.",
                differentiates_by_time="Your last entry differentiates with respect to t. The "
                "times are data; ω is the weight.",
                cosine_sign="In the entry for ω, look again at the sign of the derivative of the cosine.",
                both_signs="Your entry for ω has the wrong sign. It is the cosine whose derivative "
                "has a minus, not the sine.",
                heights_dropped="Your entry for ω has lost a and b. Constant factors stay when you "
                "differentiate.",
                heights_crossed="In your entry for ω, a and b have changed places. a belongs with "
                "the derivative of the cosine.",
                sine_term_missing="Your entry for ω leaves out b sin(ωt), which depends on ω too.",
                cosine_term_missing="Your entry for ω leaves out a cos(ωt), which depends on ω too.",
                t_on_first_term="In your entry for ω, only the term in a has the factor t. Both "
                "angles are ωt.",
                t_on_second_term="In your entry for ω, only the term in b has the factor t. Both "
                "angles are ωt.",
                heights_swapped="Your entries for a and b are swapped. a multiplies the cosine.",
                heights_kept="Your first two entries keep the factors a and b. The derivative of a "
                "× (anything) with respect to a has no a.",
                differentiates_the_waves="You differentiate the cosine and sine in the first two "
                "entries. As a or b varies, they are constants.",
                misses_missing="You average the derivatives of f alone. By the chain rule, each is "
                "multiplied by its miss.",
                targets_missing="You multiply by the predictions. It should be the misses, f(t) - y.",
                misses_squared="Your misses are still squared. The derivative of a square is twice "
                "the thing itself.",
                averages_apart="You average the misses before multiplying. Each miss goes with the "
                "derivative at its own point.",
                not_summed="You have one column for each point. Add them up, to leave one number "
                "for each weight.",
            ),
        ],
    ),
    Code(
        "best_of_starts",
        best_of_starts,
        multistart_cases,
        equivalent={
            f"{SEARCH.format(30)} -> {SEARCH.format(tries)}": "only a step of about 1e-9 could differ"
            for tries in (29, 31)
        },
        points=5,
        atol=1e-6,
        inapplicable={"ties in starts": "the prompt promises no ties"},
        topics="4.7 4.9",
        forbid="descend",
        hints=[
            "Use two loops: one over the starts, and inside it one over the steps.",
            "Each step is `g = grad(w)`, then `w = w - backtracking_step(c, w, g, 2, 0.5, 0.1, 30) * g`.",
            "Collect the end points in a list. `min(ends, key=c)` picks the lowest.",
        ],
        mistakes=[
            Mistake(
                "last_run",
                lambda c, grad, starts, steps: best_of_starts(c, grad, starts[-1:], steps),
                "You return the last run, whether or not it was the best.",
            ),
            Mistake(
                "first_run",
                lambda c, grad, starts, steps: best_of_starts(c, grad, starts[:1], steps),
                "You return the first run. Is `return` inside the loop over the starts?",
            ),
            Mistake(
                "lowest_start",
                lambda c, grad, starts, steps: best_of_starts(
                    c, grad, np.array([min(starts, key=c)]), steps
                ),
                "You back the start that is lowest, but a high start can lead to a deeper valley.",
            ),
            Mistake(
                "value_first",
                lambda *args: best_of_starts(*args)[::-1],
                "Your two results are swapped. First comes the place (argmin), then the value (min).",
                "M4.3",
            ),
            *variants(
                _faulty_starts,
                highest_end="You keep the run that ends highest. We are minimising.",
                returns_the_start="You return where the best run began, not where it ended.",
                returns_the_position="You return the number of the best run. We want the weights "
                "at which it ended.",
                last_weights="Your value is the best run's, but your weights are the last run's. "
                "Keep the two together.",
                last_value="Your weights are the best run's, but your value is the last run's. "
                "Keep the two together.",
                value_at_start="Your value is c where the best run began. We want c where it ended.",
                weights_only="You return only the weights. Return the value of c there too.",
                searches_once="You search for a step size once, and keep it for the whole run. "
                "Every step needs its own search.",
                stale_gradient="All the steps of a run use the gradient at its start. Work it out "
                "again at each step.",
                steps_from_start="You subtract every step from the start. Each should begin where "
                "the last one ended.",
                climbs="You step along the gradient, which points uphill.",
                gradient_missing="You subtract η itself. `backtracking_step` returns a step size, "
                "and the move is η times the gradient.",
                one_step_only="You take just one step from each start. Each run should take `steps`.",
                one_step_short="Each of your runs takes one step too few.",
                one_step_extra="Each of your runs takes one step too many.",
                tau_for_kappa="You pass `tau` and `kappa` to `backtracking_step` in the wrong order.",
                any_fall="Your search accepts any fall. Pass it `kappa=0.1`.",
            ),
        ],
    ),
]
