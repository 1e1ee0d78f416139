"""Chapter 4's exercises on gradient descent."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from lib267 import optimize
from lib267.arguments import Array
from lib267.course.cases import balanced, hilltop, numbers, positive, variants
from lib267.course.ch04_optimization.objectives import (
    SQUARE_GRADIENT,
    TWO_VALLEYS_GRADIENT,
    Function,
    bowl,
    described,
    rippled,
)
from lib267.exercises import Cases, Code, Mistake, Rng


def gradient_descent(grad: Function, w0: Array, eta: float, steps: int) -> Array:
    w = w0
    for _ in range(steps):
        w = w - eta * grad(w)
    return w


def descent_cases(rng: Rng) -> Cases:
    yield SQUARE_GRADIENT, np.array([4.0, -8.0]), 0.25, 2
    yield SQUARE_GRADIENT, numbers(rng, 2), 1.1, 5
    for d, steps in ((1, 1), (2, 0), (3, 4), (5, 7), (4, 30)):
        yield rippled(rng, d)[1], numbers(rng, d), round(rng.uniform(0.03, 0.1), 2), steps
    for w0 in (np.zeros(3), balanced(rng, 6)):
        yield rippled(rng, len(w0))[1], w0, 0.05, 3
    yield TWO_VALLEYS_GRADIENT, hilltop(rng, 3), 0.5, 100


def _faulty_descent(grad: Function, w0: Array, eta: float, steps: int, fault: str) -> Array | None:
    if fault == "returns_in_loop":
        return w0 - eta * grad(w0) if steps else None
    w = w0
    for _ in range(steps):
        g = grad(w)
        w = {
            "steps_from_start": w0 - eta * g,
            "move_for_weights": -eta * g,
            "scales_w_too": eta * (w - g),
            "gradient_missing": w - eta,
            "shrinks_weights": w - eta * w,
            "divides_by_eta": w - g / eta,
        }[fault]
    return w


def difference_cases(rng: Rng) -> Cases:
    yield described("c(w) = w[0]³ w[1]", lambda w: w[0] ** 3 * w[1]), np.array([1.0, 2.0]), 0.5
    for d, h in ((1, 0.1), (2, 0.3), (3, 0.01), (5, 1e-5)):
        yield rippled(rng, d)[0], numbers(rng, d), h
    for w in (np.zeros(3), balanced(rng, 6)):
        yield rippled(rng, len(w))[0], w, 0.1


def _along_axes(c: Function, w: Array, nudge: float) -> Array:
    return np.array([c(w + step) for step in nudge * np.eye(len(w))])


def _never_restored(c: Function, w: Array, h: float) -> Array:
    left_behind = h * np.tri(len(w))
    nudges = 2 * h * np.eye(len(w))
    pairs = zip(w - left_behind, nudges, strict=True)
    return np.array([c(low + nudge) - c(low) for low, nudge in pairs]) / (2 * h)


def _faulty_differences(c: Function, w: Array, h: float, fault: str) -> Array:
    d = len(w)
    nudges = {
        "nudge_never_reset": h * np.tri(d),
        "all_in_each_entry": np.full((d, d), h),
        "nudges_by_one": np.eye(d),
        "half_nudges": h / 2 * np.eye(d),
    }.get(fault, h * np.eye(d))
    up, down = (np.array([c(w + sign * nudge) for nudge in nudges]) for sign in (1, -1))
    slopes = (up - down) / (2 * h)
    return {
        "nudged_back_only": (up - c(w)) / (2 * h),
        "divides_one_value": up - down / (2 * h),
        "adds_the_values": (up + down) / (2 * h),
        "not_divided": up - down,
        "first_entry_only": slopes * np.eye(d)[0],
    }.get(fault, slopes)


def _until(
    grad: Function, w0: Array, eta: float, tol: float, max_steps: int, size: Callable[..., float]
) -> tuple[Array, int]:
    w, steps = w0, 0
    while steps < max_steps and not size(g := grad(w)) < tol:  # a size of NaN never stops it
        w, steps = w - eta * g, steps + 1
    return w, steps


def descend_until_flat(
    grad: Function, w0: Array, eta: float, tol: float, max_steps: int
) -> tuple[Array, int]:
    return _until(grad, w0, eta, tol, max_steps, np.linalg.norm)


def stops_too_soon(
    grad: Function, w0: Array, eta: float, tol: float, max_steps: int
) -> tuple[Array, int]:
    w = w0
    for step in range(max_steps):
        g = grad(w)
        if np.sum(g) < tol:
            return w, step
        w = w - eta * g
    return w, max_steps


def stopping_cases(rng: Rng) -> Cases:
    yield SQUARE_GRADIENT, np.array([4.0, -4.0]), 0.25, 0.6, 50
    yield SQUARE_GRADIENT, np.array([-4.0]), 0.25, 0.6, 50
    yield SQUARE_GRADIENT, np.zeros(2), 0.25, 0.1, 50
    yield SQUARE_GRADIENT, np.array([2.0]), 0.25, 1.0, 50  # the length passes through tol exactly
    yield SQUARE_GRADIENT, np.array([3.0, -4.0, 4.0]), 0.05, 0.01, 200
    for d, max_steps in ((1, 200), (3, 200), (4, 3), (5, 200)):
        yield bowl(rng, d)[1], numbers(rng, d, mean=3), 0.1, 0.01, max_steps
    yield SQUARE_GRADIENT, balanced(rng, 6), 0.25, 0.1, 0
    yield TWO_VALLEYS_GRADIENT, hilltop(rng, 3), 0.5, 0.0, 70


def _faulty_stop(
    grad: Function, w0: Array, eta: float, tol: float, max_steps: int, fault: str
) -> tuple[Array, int]:
    w = w0
    for step in range(max_steps):
        g = grad(w)
        tested: Any = {"length_of_w": w, "length_of_move": eta * g}.get(fault, g)
        length = np.linalg.norm(tested)
        if length > tol if fault == "test_reversed" else length < tol:
            late = fault == "steps_before_testing"
            return w - late * eta * g, step + (late or fault == "counts_the_test")
        w = w - eta * g
    return w, max_steps


EXERCISES = [
    Code(
        "gradient_descent",
        gradient_descent,
        descent_cases,
        inapplicable=positive("eta"),
        topics="4.5",
        forbid="descend",
        hints=[
            "Start at `w0`, and repeat one line `steps` times.",
            "`grad` is a function: `grad(w)` is the gradient at the current weights.",
            "Inside the loop: `w = w - eta * grad(w)`.",
        ],
        mistakes=[
            Mistake(
                "climbs",
                lambda grad, w0, eta, steps: gradient_descent(grad, w0, -eta, steps),
                "You step along the gradient, which points uphill.",
            ),
            Mistake(
                "stale_gradient",
                lambda grad, w0, eta, steps: w0 - steps * eta * grad(w0),
                "All your steps use the gradient at the start. The slope changes as you move.",
            ),
            Mistake(
                "one_step_only",
                lambda grad, w0, eta, steps: gradient_descent(grad, w0, eta, min(steps, 1)),
                "You end up one step from the start. Is `return` inside the loop, or does each "
                "step begin from `w0` again?",
            ),
            Mistake(
                "one_step_short",
                lambda grad, w0, eta, steps: gradient_descent(grad, w0, eta, steps - 1),
                "You take one step too few. The starting point does not count as a step.",
            ),
            Mistake(
                "one_step_extra",
                lambda grad, w0, eta, steps: gradient_descent(grad, w0, eta, steps + 1),
                "You take one step too many. With `steps = 0` the weights should not move.",
            ),
            Mistake(
                "no_step_size",
                lambda grad, w0, eta, steps: gradient_descent(grad, w0, 1, steps),
                "You subtract the whole gradient. The step size says what share of it to take.",
            ),
            Mistake(
                "whole_path",
                lambda grad, w0, eta, steps: optimize.descend(
                    grad, w0, optimize.Constant(eta), steps
                ),
                "You return every iterate. Here we want only the last.",
            ),
            *variants(
                _faulty_descent,
                returns_in_loop="You stop after the first step. Your `return` is inside the loop.",
                steps_from_start="You subtract every step from `w0`. Each should start where the "
                "last one ended.",
                move_for_weights="You replace the weights by the move -ηg. The move should be added to them.",
                scales_w_too="You multiply the weights by η too. It scales only the gradient.",
                gradient_missing="You subtract η itself. The move is η times the gradient.",
                shrinks_weights="You subtract η times the weights. The gradient there is `grad(w)`.",
                divides_by_eta="You divide the gradient by η. A smaller step size should mean a "
                "shorter step.",
            ),
        ],
    ),
    Code(
        "finite_difference_gradient",
        optimize.finite_difference_gradient,
        difference_cases,
        topics="4.5",
        hints=[
            "Loop over the weights. Nudge one at a time, and leave the others as they are.",
            "The rows of `h * np.eye(len(w))` are the nudges.",
            "For each nudge, the entry is `(c(w + nudge) - c(w - nudge)) / (2 * h)`.",
        ],
        mistakes=[
            Mistake(
                "one_sided",
                lambda c, w, h: (_along_axes(c, w, h) - c(w)) / h,
                "You compare with c(w) itself. Nudging both ways cancels the error from curvature.",
            ),
            Mistake(
                "half_the_distance",
                lambda c, w, h: (_along_axes(c, w, h) - _along_axes(c, w, -h)) / h,
                "Your slopes are twice too steep. How far apart are the two points?",
            ),
            Mistake(
                "times_h",
                lambda c, w, h: (_along_axes(c, w, h) - _along_axes(c, w, -h)) / 2 * h,
                "You multiply by h. Python reads `a / 2 * h` as `(a / 2) * h`.",
            ),
            Mistake(
                "all_at_once",
                lambda c, w, h: (c(w + h) - c(w - h)) / (2 * h),
                "`w + h` moves every weight at once. A partial derivative moves only one.",
            ),
            Mistake(
                "shared_array",
                lambda c, w, h: np.zeros(len(w)),
                "All your differences are zero. `up = w` makes no copy, so both nudges may be "
                "landing on the same array.",
            ),
            Mistake(
                "nudges_pile_up",
                _never_restored,
                "A weight stays nudged when you go on to the next. Each entry should start from `w`.",
            ),
            *variants(
                _faulty_differences,
                nudge_never_reset="Entry j nudges all the weights up to j. Start from a fresh "
                "vector of zeros, or a fresh copy of `w`, for each.",
                all_in_each_entry="Your entries are all alike, because you nudge every weight at "
                "once. Entry j moves only weight j.",
                nudged_back_only="Your second point is `w` itself: adding h and then taking h away "
                "only brings you back. It should be h below.",
                nudges_by_one="You nudge each weight by 1. The nudge is h times e_j.",
                half_nudges="You nudge by h / 2 each way, but divide by 2h.",
                divides_one_value="You divide only the second value by 2h. The difference needs brackets.",
                adds_the_values="You add the two values. A slope comes from their difference.",
                not_divided="That is the rise alone. A slope divides it by the distance between "
                "the two points.",
                first_entry_only="Only your first entry is filled in. Is `return` inside the loop?",
            ),
        ],
    ),
    Code(
        "descend_until_flat",
        descend_until_flat,
        stopping_cases,
        starter=stops_too_soon,
        inapplicable=positive("eta"),
        topics="4.5",
        hints=[
            "Try the test on g = (8, -8), and on g = (-100,). Is the ground flat there?",
            "The length of g is √(Σ g_j²), or `np.linalg.norm(g)`.",
        ],
        mistakes=[
            Mistake(
                "entries_cancel",
                partial(_until, size=lambda g: abs(g.sum())),
                "Positive and negative entries still cancel in your sum. Make each one positive, "
                "by squaring it, before you add.",
            ),
            Mistake(
                "squared_length",
                partial(_until, size=lambda g: g @ g),
                "You compare the squared length with `tol`, so a small `tol` stops you too soon.",
            ),
            Mistake(
                "sum_of_sizes",
                partial(_until, size=lambda g: np.abs(g).sum()),
                "Σ|g_j| would be a workable test, but it is not the Euclidean length asked for.",
            ),
            Mistake(
                "largest_entry",
                partial(_until, size=lambda g: np.abs(g).max()),
                "You look only at the largest entry. The length of g depends on all of them.",
            ),
            Mistake(
                "stops_at_tol",
                lambda grad, w0, eta, tol, most: descend_until_flat(
                    grad, w0, eta, np.nextafter(tol, np.inf), most
                ),
                "You stop when the length equals `tol`. It has to be less.",
            ),
            Mistake(
                "counts_entries",
                partial(_until, size=len),
                "You never stop early. `len(g)` counts the entries; the length of a vector is ‖g‖.",
            ),
            Mistake(
                "squares_the_sum",
                partial(_until, size=lambda g: g.sum() ** 2),
                "You square after adding, when the entries have cancelled already. The root is missing too.",
            ),
            Mistake(
                "root_of_the_sum",
                partial(_until, size=lambda g: np.sqrt(g.sum())),
                "You take the root of the plain sum. Square the entries first.",
            ),
            Mistake(
                "root_of_sizes",
                partial(_until, size=lambda g: np.sqrt(np.abs(g).sum())),
                "Under your root are the absolute values of the entries. It should be their squares.",
            ),
            Mistake(
                "smallest_entry",
                partial(_until, size=lambda g: np.abs(g).min()),
                "You stop when any one entry is small. The length of g depends on all of them.",
            ),
            Mistake(
                "signed_entries",
                partial(_until, size=np.max),
                "You compare the entries with their signs, so a steep negative slope counts as flat.",
            ),
            Mistake(
                "mean_entry",
                partial(_until, size=np.mean),
                "In a mean, as in a sum, the entries cancel, and a negative slope counts as flat.",
            ),
            Mistake(
                "mean_size",
                partial(_until, size=lambda g: np.abs(g).mean()),
                "You average the sizes of the entries. The length is the root of the sum of their squares.",
            ),
            Mistake(
                "mean_square",
                partial(_until, size=lambda g: np.sqrt(np.mean(g**2))),
                "You average the squares. The length adds them up.",
            ),
            *variants(
                _faulty_stop,
                length_of_w="You test the length of the weights. It is the gradient that vanishes "
                "at a minimum.",
                length_of_move="You test the length of the move ηg. We want the length of g itself.",
                test_reversed="You stop when the gradient is longer than `tol`. Turn the comparison round.",
                counts_the_test="Your count is one too high. The pass that stops the loop takes no step.",
                steps_before_testing="You take one more step after the gradient has passed the "
                "test. Test first, then step.",
            ),
        ],
    ),
]
