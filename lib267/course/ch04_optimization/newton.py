"""Chapter 4's exercises on Taylor polynomials and Newton's method."""

import math
from typing import Any

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, numbers, variants
from lib267.course.ch04_optimization.objectives import Function, described, symmetric
from lib267.exercises import Cases, Code, Mistake, Rng


def taylor_polynomial(derivatives: Array, a: float, w: Array) -> Array:
    total = np.zeros(len(w))
    for j, derivative in enumerate(derivatives):
        total = total + derivative * (w - a) ** j / math.factorial(j)
    return total


def taylor_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 4.0, 6.0]), 1.0, np.array([1.0, 2.0, 3.0])
    for order, m in ((0, 5), (1, 4), (2, 6), (4, 7), (9, 12)):
        yield numbers(rng, order + 1), round(rng.uniform(-2, 2), 1), np.sort(numbers(rng, m))
    yield balanced(rng, 6), 0.0, balanced(rng, 7)
    yield np.zeros(4), 1.5, numbers(rng, 5)
    yield numbers(rng, 4), -1.5, np.zeros(5)


def _factorials(derivatives: Array) -> Array:
    return np.array([math.factorial(j) for j in range(len(derivatives))])


def _faulty_terms(derivatives: Array, a: float, w: Array, fault: str) -> Any:
    j, factorials = np.arange(len(derivatives))[:, np.newaxis], _factorials(derivatives)
    powers = {
        "power_on_a": w - a**j,
        "powers_apart": w**j - a**j,
        "times_j": (w - a) * j,
        "no_power": (w - a) * j**0,
        "power_too_high": (w - a) ** (j + 1),
        "factorial_too_high": (w - a) ** j / (j + 1),
    }.get(fault, (w - a) ** j)
    scale = {"times_factorial": factorials, "one_factorial": 1 / factorials[-1]}.get(
        fault, 1 / factorials
    )
    terms = (derivatives * scale)[:, np.newaxis] * powers
    return {
        "total_overwritten": terms[-1],
        "constant_only": terms[0],
        "constant_twice": terms[0] + terms.sum(axis=0),
        "stops_at_the_parabola": terms[:3].sum(axis=0),
        "sums_everything": terms.sum(),
        "sums_over_w": terms.sum(axis=1),
    }.get(fault, terms.sum(axis=0))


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
    yield slope, curvature, 0.0, 3  # stationary from the start, but the path must go on


def _faulty_newton(
    slope: Function, curvature: Function, w0: float, steps: int, fault: str
) -> Array:
    path = [w0]
    for _ in range(steps):
        w = w0 if fault == "never_moves_on" else path[-1]
        g = slope(w0 if fault in ("stale_slope", "stale_step") else w)
        h = curvature(w0 if fault == "stale_step" else w)
        slips = {
            "no_curvature": w - g,
            "times_curvature": w - g * h,
            "divides_w_too": (w - g) / h,
            "step_for_iterate": -g / h,
        }
        path.append(slips.get(fault, w - g / h))
    return np.array({"start_twice": [w0, *path[:-1]], "last_missing": path[:-1]}.get(fault, path))


def newton_direction(H: Array, g: Array) -> Array:
    return np.linalg.solve(H, -g)


def curvature_cases(rng: Rng) -> Cases:
    yield np.array([[2.0, 1.0], [1.0, 3.0]]), np.array([3.0, -4.0])
    for d in (1, 2, 3, 5):
        yield symmetric(rng, rng.uniform(1, 6, d)).round(2), numbers(rng, d, mean=4, sd=1)
    yield np.diag([2.0, 5.0, 2.0, 1.0]), np.array([1.0, 1.0, -2.0, 0.0])


def direction_cases(rng: Rng) -> Cases:
    yield from curvature_cases(rng)
    yield np.array([[1.0, 3.0], [3.0, 2.0]]), numbers(rng, 2, mean=4, sd=1)  # a saddle
    yield np.array([[0.0, 2.0], [2.0, 1.0]]), numbers(rng, 2, mean=4, sd=1)
    yield symmetric(rng, rng.uniform(1, 6, 3)).round(2), np.zeros(3)


EXERCISES = [
    Code(
        "taylor_polynomial",
        taylor_polynomial,
        taylor_cases,
        topics="4.4",
        hints=[
            "Add up one term for each entry of `derivatives`. Entry 0 is c(a) itself.",
            "Term j is `derivatives[j] * (w - a) ** j / math.factorial(j)`.",
        ],
        mistakes=[
            Mistake(
                "no_factorial",
                lambda d, a, w: taylor_polynomial(d * _factorials(d), a, w),
                "Differentiating (w - a)ʲ j times brings down a factor j!, and nothing in your "
                "terms cancels it.",
            ),
            Mistake(
                "divides_by_j",
                lambda d, a, w: taylor_polynomial(
                    d * _factorials(d) / np.maximum(np.arange(len(d)), 1), a, w
                ),
                "You divide term j by j. That equals j! only up to j = 2.",
            ),
            Mistake(
                "powers_of_w",
                lambda d, a, w: taylor_polynomial(d, 0, w),
                "You take powers of w, as if the derivatives had been measured at 0. They were "
                "measured at `a`.",
            ),
            Mistake(
                "distance_reversed",
                lambda d, a, w: taylor_polynomial(d, -a, -w),
                "You take powers of a - w, so every odd term has the wrong sign.",
            ),
            Mistake(
                "last_term_missing",
                lambda d, a, w: taylor_polynomial(d[:-1], a, w),
                "Your last term is missing. Order k has k + 1 terms, one for each entry.",
            ),
            Mistake(
                "constant_missing",
                lambda d, a, w: taylor_polynomial(d, a, w) - d[0],
                "The term j = 0 is missing. At w = a the polynomial should equal c(a).",
            ),
            *variants(
                _faulty_terms,
                total_overwritten="You return only the last term. Does your loop overwrite the "
                "total where it should add to it?",
                constant_only="You return only the first term. Is `return` inside the loop?",
                constant_twice="You count c(a) twice. The term j = 0 is c(a) already.",
                stops_at_the_parabola="You stop at order 2. Every entry of `derivatives` has a term.",
                power_on_a="You raise only a to the power j. `w - a` needs brackets.",
                powers_apart="You take wʲ - aʲ, which is not (w - a)ʲ.",
                times_j="You multiply w - a by j. A power is `**`.",
                no_power="Every term of yours has w - a just once. Term j has its jth power.",
                power_too_high="Your powers are one too high. The first term has j = 0.",
                factorial_too_high="You divide term j by (j + 1)!. The first term has j = 0.",
                times_factorial="You multiply by j!. It belongs in the denominator.",
                one_factorial="You divide every term by k!. Term j has its own j!.",
                sums_everything="You add over the entries of `w` as well as the terms. Each w has "
                "its own total.",
                sums_over_w="You have one total for each term. Add over the terms, and keep the "
                "entries of `w` apart.",
            ),
        ],
    ),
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
            Mistake(
                "one_step_extra",
                lambda slope, curvature, w0, steps: newton_path(slope, curvature, w0, steps + 1),
                "You take one step too many. The path has `steps + 1` entries because it includes the start.",
            ),
            Mistake(
                "start_never_stored",
                lambda slope, curvature, w0, steps: newton_path(slope, curvature, 0.0, steps),
                "Your path starts at 0. Put `w0` in its first entry.",
            ),
            *variants(
                _faulty_newton,
                start_twice="Your path has the start twice, and lacks the last iterate. Append "
                "after the update, not before it.",
                last_missing="Your path lacks the last iterate. After `steps` steps it has "
                "`steps + 1` entries.",
                never_moves_on="Every step starts from `w0` again. It should start where the last one ended.",
                stale_step="You keep the slope and curvature of the start, so all your steps are "
                "alike. Work both out again at each iterate.",
                stale_slope="You keep the slope of the starting point. It changes as you move.",
                no_curvature="You subtract the whole slope. Newton's method divides it by the curvature.",
                times_curvature="You multiply by the curvature. More curvature should mean a shorter step.",
                divides_w_too="You divide w by the curvature too. Only the slope is divided.",
                step_for_iterate="You replace w by the step. The step should be added to w.",
            ),
        ],
    ),
    Code(
        "newton_direction",
        newton_direction,
        direction_cases,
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
            Mistake(
                "entrywise_product",
                lambda H, g: -np.linalg.inv(H) * g,
                "`*` multiplies entry by entry, so you get a matrix. A matrix times a vector is `@`.",
            ),
            Mistake(
                "hessian_ignored",
                lambda H, g: -g,
                "That is the direction of gradient descent. Newton's step depends on H too.",
            ),
            Mistake(
                "arguments_swapped",
                lambda H, g: np.linalg.solve(-g, H),
                "`np.linalg.solve` takes the matrix first, and the right-hand side second.",
            ),
            Mistake(
                "divides_by_determinant",
                lambda H, g: -g / np.linalg.det(H),
                "Dividing by the determinant does not undo a matrix product. Solve the equations.",
            ),
            Mistake(
                "subtracts_from_g",
                lambda H, g: g + newton_direction(H, g),
                "You add the step to g, which is the gradient and not the weights. Return the step alone.",
            ),
        ],
    ),
]
