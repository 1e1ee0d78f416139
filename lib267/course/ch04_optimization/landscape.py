"""Chapter 4's exercises on the shape of an objective: its minima, curvature and convexity."""

import itertools
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.course.ch04_optimization.objectives import Function, described, symmetric
from lib267.exercises import Cases, Code, Mistake, Rng


def _lowest(a: float, b: float, candidates: list[float]) -> tuple[float, float]:
    w = min(candidates, key=lambda w: a * w**2 + b * w)
    return w, a * w**2 + b * w


def quadratic_on_interval(a: float, b: float, low: float, high: float) -> tuple[float, float]:
    inside = [-b / (2 * a)] if a != 0 and low < -b / (2 * a) < high else []
    return _lowest(a, b, [low, high, *inside])


def interval_cases(rng: Rng) -> Cases:
    yield 1.0, -6.0, 0.0, 5.0
    yield 0.0, 1.0, 0.0, 1.0
    yield 0.0, -2.0, -1.0, 3.0
    for sign, offset in itertools.product((1, -1), (-3.5, -0.7, 0.4, 3.0)):
        a, centre = sign * round(rng.uniform(1.2, 3), 1), round(rng.uniform(4, 7), 1)
        centre *= float(rng.choice([-1, 1]))
        yield a, round(-2 * a * (centre + offset), 1), round(centre - 2, 1), round(centre + 2, 1)


def taylor_polynomial(derivatives: Array, a: float, w: Array) -> Array:
    total = np.zeros(len(w))
    for j, derivative in enumerate(derivatives):
        total = total + derivative * (w - a) ** j / math.factorial(j)
    return total


def taylor_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 2.0, 4.0, 6.0]), 1.0, np.array([1.0, 2.0, 3.0])
    for order, m in ((0, 5), (1, 4), (2, 6), (4, 7), (9, 12)):
        yield numbers(rng, order + 1), round(rng.uniform(-2, 2), 1), np.sort(numbers(rng, m))


def _factorials(derivatives: Array) -> Array:
    return np.array([math.factorial(j) for j in range(len(derivatives))])


def _verdict(values: Array, tiny: float = 1e-9) -> str:
    if values.min() > tiny:
        return "minimum"
    if values.max() < -tiny:
        return "maximum"
    return "saddle" if values.min() < -tiny and values.max() > tiny else "undecided"


def classify_stationary(H: Array) -> str:
    return _verdict(np.linalg.eigvalsh(H))


def hessian_cases(rng: Rng) -> Cases:
    for sign in (1, -1):
        yield (sign * np.array([[2.0]]),)
        for rows in ([[1, 3], [3, 1]], [[2, 0], [0, 0]], [[2, 0], [0, 1e-12]], [[2, -1], [-1, 2]]):
            yield (sign * np.array(rows, dtype=float),)
    yield (np.zeros((1, 1)),)
    patterns = [(1, 1, 1), (-1, -1, -1), (1, -1, -1), (1, 1, 0), (-1, -1, 0), (1, 0, -1), (1, -1)]
    for signs in [*patterns, (1e-3, 1), (-1e-3, -1), (1e-3, -1e-3), (1, 1, 1, -1)]:
        yield (symmetric(rng, signs * rng.uniform(1, 4, len(signs))),)


def _zero_decides_first(H: Array) -> str:
    return "undecided" if abs(np.linalg.eigvalsh(H)).min() < 1e-9 else classify_stationary(H)


def _zero_takes_a_side(H: Array) -> str:
    values = np.linalg.eigvalsh(H)
    return "minimum" if values[0] > -1e-9 else "maximum" if values[-1] < 1e-9 else "saddle"


def _gaps(c: Function, points: Array) -> Array:
    return np.array([[c((a + b) / 2) - (c(a) + c(b)) / 2 for a in points] for b in points])


def worst_chord(c: Function, points: Array) -> float:
    return _gaps(c, points).max()


def chord_cases(rng: Rng) -> Cases:
    yield described("c(w) = w⁴ - 2w²", lambda w: w**4 - 2 * w**2), np.array([-2.0, -1.0, 0.5, 1.0])
    yield described("c(w) = w²", lambda w: w**2), np.array([0.0, 1.0, 3.0])
    yield described("c(w) = -w²", lambda w: -(w**2)), np.sort(numbers(rng, 4))
    yield described("c(w) = |w|", np.abs), np.sort(numbers(rng, 5))
    yield described("c(w) = w³", lambda w: w**3), np.array([-3.0, -1.0, 4.0])
    for m in (6, 9):
        yield described("c(w) = sin 2w", lambda w: np.sin(2 * w)), np.sort(numbers(rng, m))


def _over_gaps(c: Function, points: Array, pick: Callable[[Array], float]) -> float:
    return pick(_gaps(c, points))


def twin_weights(w: Array, k: float) -> Array:
    return w + np.array([k, -1])


def twin_cases(rng: Rng) -> Cases:
    yield np.array([3.0, 1.0]), 10.0
    for w in ([2.0, 0.0], [0.0, 3.0], [4.0, 2.0]):
        yield np.array(w), 2.0
    for k in (0.1, -3.0, round(rng.uniform(2, 9), 1)):
        yield rng.uniform([1, -4], [4, -1]).round(1), k


def verify_twin(v: Array, w: Array, k: float) -> str | None:
    if np.array_equal(v, w):
        return "same_weights"
    slope, wanted = v @ [1, k], w @ [1, k]
    if abs(slope - wanted) < 1e-6:
        return None
    if np.isclose(v.sum(), w.sum()):
        return "ignores_k"
    if np.isclose(v @ [k, 1], w @ [k, 1]):
        return "k_on_wrong_weight"
    if np.isclose(v @ [1, -k], w @ [1, -k]):
        return "changes_add_up"
    return f"Your weights predict {slope:.4g}x, but `w` predicts {wanted:.4g}x."


EXERCISES = [
    Code(
        "quadratic_on_interval",
        quadratic_on_interval,
        interval_cases,
        equivalent={
            "np.clip(-b / (2 * a), low, high) -> np.clip(low, -b / (2 * a), high)": "max is symmetric"
        },
        topics="4.1 4.2",
        hints=[
            "List the candidates, work out c at each, and keep the lowest.",
            "Both ends are always candidates. So is -b / (2a), if a is not 0 and it lies between them.",
            "`min(candidates, key=c)` returns the candidate at which a function `c` is least.",
        ],
        mistakes=[
            Mistake(
                "stationary_point_only",
                lambda a, b, low, high: _lowest(a, b, [-b / (2 * a)]),
                "You always return the stationary point. It may be out of bounds, or a maximum, "
                "or not exist at all. Where else can a minimum be?",
                "M4.2",
            ),
            Mistake(
                "value_first",
                lambda a, b, low, high: quadratic_on_interval(a, b, low, high)[::-1],
                "Your two results are swapped. First comes the place (argmin), then the value (min).",
                "M4.3",
            ),
            Mistake(
                "ends_only",
                lambda a, b, low, high: _lowest(a, b, [low, high]),
                "You only ever return an end. The bottom of the parabola may lie between the ends: "
                "check where c′ = 0.",
            ),
            Mistake(
                "divides_by_zero",
                lambda a, b, low, high: _lowest(
                    a, b, [low, high, min(max(-b / (2 * a), low), high)]
                ),
                "When a = 0 the objective is a straight line, with no stationary point to compute.",
            ),
            Mistake(
                "out_of_bounds",
                lambda a, b, low, high: _lowest(a, b, [low, high, -b / (2 * a) if a else low]),
                "Your stationary point competes even when it lies outside the interval.",
            ),
            Mistake(
                "assumes_a_bowl",
                lambda a, b, low, high: _lowest(
                    a, b, [min(max(-b / (2 * a), low), high)] if a else [low, high]
                ),
                "You take the allowed point nearest to the stationary one. When a < 0, that is "
                "the highest point.",
                "M4.1",
            ),
        ],
    ),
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
        ],
    ),
    Code(
        "classify_stationary",
        classify_stationary,
        hessian_cases,
        equivalent={
            f"abs(value) > 1e-09 -> abs(value) {test}": "no case sits at the edge of the tolerance"
            for test in (">= 1e-09", "> 2e-09")
        },
        topics="4.3 4.11",
        hints=[
            "Only the signs of the eigenvalues matter. Count the positive and the negative ones.",
            "`np.sum(values > 1e-9)` counts the positive ones. Are they all positive? All "
            "negative? Is there at least one of each?",
        ],
        mistakes=[
            Mistake(
                "signs_swapped",
                lambda H: classify_stationary(-H),
                "Your minima and maxima are swapped. Think of w²: which way does it curve?",
                "M4.1",
            ),
            Mistake(
                "reads_the_diagonal",
                lambda H: _verdict(np.diag(H)),
                "The diagonal gives the curvature along the axes only. The surface may curve the "
                "other way along a direction in between.",
            ),
            Mistake(
                "trusts_rounding",
                lambda H: _verdict(np.linalg.eigvalsh(H), 0),
                "You give a sign to eigenvalues that are within 1e-9 of zero. That much can be "
                "rounding error.",
            ),
            Mistake(
                "zero_hides_saddle",
                _zero_decides_first,
                "A zero eigenvalue does not always leave us undecided. If one direction curves up "
                "and another down, the rest cannot matter.",
            ),
            Mistake(
                "zero_takes_a_side",
                _zero_takes_a_side,
                "You count a zero eigenvalue as agreeing with the others. Along its direction c "
                "could be like w⁴, -w⁴ or w³.",
                "M4.1",
            ),
            Mistake(
                "zero_makes_saddle",
                lambda H: classify_stationary(H).replace("undecided", "saddle"),
                "You call everything else a saddle, but a saddle needs eigenvalues of both signs.",
            ),
        ],
    ),
    Code(
        "worst_chord",
        worst_chord,
        chord_cases,
        topics="4.9",
        hints=[
            "Use two nested loops over `points`, and keep the largest gap so far.",
            "The curve's height is `c((a + b) / 2)`. The chord's is `(c(a) + c(b)) / 2`.",
        ],
        mistakes=[
            Mistake(
                "chord_minus_curve",
                partial(_over_gaps, pick=lambda gaps: (-gaps).max()),
                "You measure how far the chord is above the curve. Convexity allows that; it is "
                "the opposite that breaks it.",
            ),
            Mistake(
                "absolute_gap",
                partial(_over_gaps, pick=lambda gaps: np.abs(gaps).max()),
                "You drop the sign of the gap, so even w² fails your test. Only one side of the "
                "chord counts.",
            ),
            Mistake(
                "neighbours_only",
                partial(_over_gaps, pick=lambda gaps: max(0, gaps.diagonal(1).max())),
                "You only join neighbouring points. The worst chord may be a long one.",
            ),
            Mistake(
                "distinct_pairs_only",
                partial(_over_gaps, pick=lambda gaps: gaps[np.triu_indices(len(gaps), 1)].max()),
                "Your result can be negative. The pairs with a = b count too, and their gap is 0.",
            ),
            Mistake(
                "smallest_gap",
                partial(_over_gaps, pick=np.min),
                "You keep the smallest gap, but the evidence against convexity is the largest.",
            ),
        ],
    ),
    Code(
        "twin_weights",
        twin_weights,
        twin_cases,
        verify=verify_twin,
        equivalent={"w + np.array([k, -1]) -> w - np.array([k, -1])": "that is another twin"},
        topics="4.9",
        hints=[
            "The prediction is (w₁ + k w₂) x, so only that one combination must stay the same.",
            "Lower w₂ by 1. How much must w₁ rise to make up for it?",
        ],
        mistakes=[
            Mistake(
                "same_weights",
                lambda w, k: w.copy(),
                "In at least one case you return the weights that you were given. We want a "
                "different pair every time, even when one weight is 0.",
            ),
            Mistake(
                "ignores_k",
                lambda w, k: w + np.array([1, -1]),
                "You keep the sum of the weights. That would do for identical features, but the "
                "second is k times the first.",
            ),
            Mistake(
                "k_on_wrong_weight",
                lambda w, k: w + np.array([1, -k]),
                "You keep k w₁ + w₂ fixed, but it is the second feature that carries the k.",
            ),
            Mistake(
                "changes_add_up",
                lambda w, k: w + np.array([k, 1]),
                "Your two changes push the prediction the same way. They should cancel.",
            ),
        ],
    ),
]
