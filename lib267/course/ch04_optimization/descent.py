"""Chapter 4's exercises on Newton's method and gradient descent."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267 import optimize
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.course.ch04_optimization.objectives import (
    SQUARE_GRADIENT,
    Function,
    bowl,
    described,
    rippled,
    symmetric,
)
from lib267.exercises import Cases, Code, Mistake, Rng


def newton_path(slope: Function, curvature: Function, w0: float, steps: int) -> Array:
    path = [w0]
    for _ in range(steps):
        w = path[-1]
        path.append(w - slope(w) / curvature(w))
    return np.array(path)


def newton_cases(rng: Rng) -> Cases:
    slope = described("c′(w) = w³ - 3w", lambda w: w**3 - 3 * w)
    curvature = described("c″(w) = 3w² - 3", lambda w: 3 * w**2 - 3)
    yield slope, curvature, 3.0, 2
    for low, high, steps in ((0.4, 0.7, 3), (-5, -3, 4), (2, 4, 0), (2, 4, 1), (3, 6, 9)):
        yield slope, curvature, round(rng.uniform(low, high), 2), steps


def newton_direction(H: Array, g: Array) -> Array:
    return np.linalg.solve(H, -g)


def curvature_cases(rng: Rng) -> Cases:
    yield np.array([[2.0, 1.0], [1.0, 3.0]]), np.array([3.0, -4.0])
    for d in (1, 2, 3, 5):
        yield symmetric(rng, rng.uniform(1, 6, d)).round(2), numbers(rng, d, mean=4, sd=1)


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


def difference_cases(rng: Rng) -> Cases:
    yield described("c(w) = w[0]³ w[1]", lambda w: w[0] ** 3 * w[1]), np.array([1.0, 2.0]), 0.5
    for d, h in ((1, 0.1), (2, 0.3), (3, 0.01), (5, 1e-5)):
        yield rippled(rng, d)[0], numbers(rng, d), h


def _along_axes(c: Function, w: Array, nudge: float) -> Array:
    return np.array([c(w + step) for step in nudge * np.eye(len(w))])


def _never_restored(c: Function, w: Array, h: float) -> Array:
    left_behind = h * np.tri(len(w))
    nudges = 2 * h * np.eye(len(w))
    pairs = zip(w - left_behind, nudges, strict=True)
    return np.array([c(low + nudge) - c(low) for low, nudge in pairs]) / (2 * h)


def _until(
    grad: Function, w0: Array, eta: float, tol: float, max_steps: int, size: Callable[..., float]
) -> tuple[Array, int]:
    w, steps = w0, 0
    while steps < max_steps and size(g := grad(w)) >= tol:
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


def _wrong_frequency_entry(w: Array, t: Array, y: Array, fault: str) -> Array:
    cos, sin = np.cos(w[2] * t), np.sin(w[2] * t)
    inner = {"no t": 1, "frequency": w[2]}.get(fault, t)
    slope = inner * (w[1] * cos + (1 if fault == "sign" else -1) * w[0] * sin)
    last = 2 * np.mean((w[0] * cos + w[1] * sin - y) * slope)
    return np.append(wave_gradient(w, t, y)[:2], last)


EXERCISES = [
    Code(
        "newton_path",
        newton_path,
        newton_cases,
        topics="4.4",
        hints=[
            "Keep a list that starts as `[w0]`, and append one number for each step.",
            "If the latest entry is `w`, the next is `w - slope(w) / curvature(w)`.",
        ],
        mistakes=[
            Mistake(
                "start_missing",
                lambda slope, curvature, w0, steps: newton_path(slope, curvature, w0, steps)[1:],
                "Your path leaves out the starting point.",
            ),
            Mistake(
                "last_iterate_only",
                lambda slope, curvature, w0, steps: newton_path(slope, curvature, w0, steps)[-1],
                "You return only the last iterate. Here we want the whole path.",
            ),
            Mistake(
                "adds_the_ratio",
                lambda slope, curvature, *rest: newton_path(lambda w: -slope(w), curvature, *rest),
                "You move away from the parabola's stationary point. Check the sign of the step.",
            ),
            Mistake(
                "ratio_upside_down",
                lambda slope, curvature, w0, steps: newton_path(curvature, slope, w0, steps),
                "Your ratio is upside down. The step should vanish where the slope does.",
            ),
            Mistake(
                "stale_curvature",
                lambda slope, curvature, w0, steps: newton_path(
                    slope, lambda w: curvature(w0), w0, steps
                ),
                "You keep the curvature of the starting point. Each step fits a new parabola.",
            ),
            Mistake(
                "one_step_short",
                lambda slope, curvature, w0, steps: newton_path(slope, curvature, w0, steps - 1),
                "You take one step too few. The starting point does not count as a step.",
            ),
        ],
    ),
    Code(
        "newton_direction",
        newton_direction,
        curvature_cases,
        topics="4.11",
        hints=[
            "Hs = -g is a square system of linear equations in s.",
            "`np.linalg.solve(A, b)` returns the s for which `A @ s` equals `b`.",
        ],
        mistakes=[
            Mistake(
                "points_uphill",
                lambda H, g: np.linalg.solve(H, g),
                "You solve Hs = g. We add s to w, so it has to cancel the gradient.",
            ),
            Mistake(
                "divides_by_matrix",
                lambda H, g: -g / H,
                "`/` divides entry by entry, which does not undo a matrix product.",
            ),
            Mistake(
                "diagonal_only",
                lambda H, g: -g / np.diag(H),
                "You treat each weight alone. The entries off the diagonal say how moving one "
                "weight changes the slope along another.",
            ),
            Mistake(
                "multiplies_by_hessian",
                lambda H, g: -H @ g,
                "You multiply by H. As in one dimension, more curvature should mean a shorter step.",
            ),
            Mistake(
                "entrywise_inverse",
                lambda H, g: -(1 / H) @ g,
                "`1 / H` and `H ** -1` invert each entry separately. That is not the matrix inverse.",
            ),
        ],
    ),
    Code(
        "gradient_descent",
        gradient_descent,
        descent_cases,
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
        ],
    ),
    Code(
        "descend_until_flat",
        descend_until_flat,
        stopping_cases,
        starter=stops_too_soon,
        topics="4.5",
        hints=[
            "Try the test on g = (8, -8), and on g = (-100,). Is the ground flat there?",
            "The length of g is √(Σ g_j²), or `np.linalg.norm(g)`.",
        ],
        mistakes=[
            Mistake(
                "entries_cancel",
                partial(_until, size=lambda g: abs(g.sum())),
                "Positive and negative entries still cancel before you take the absolute value.",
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
        ],
    ),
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
                "no_inner_derivative",
                partial(_wrong_frequency_entry, fault="no t"),
                "Your entry for ω lacks the inner derivative: the angle is ωt, not ω.",
            ),
            Mistake(
                "differentiates_by_time",
                partial(_wrong_frequency_entry, fault="frequency"),
                "Your last entry differentiates with respect to t. The times are data; ω is the weight.",
            ),
            Mistake(
                "cosine_sign",
                partial(_wrong_frequency_entry, fault="sign"),
                "In the entry for ω, look again at the sign of the derivative of the cosine.",
            ),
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
        ],
    ),
]
