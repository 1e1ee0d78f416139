"""Chapter 4's exercises on convexity and tied minimisers."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, numbers, variants
from lib267.course.ch04_optimization.objectives import Function, described
from lib267.exercises import Cases, Code, Mistake, Rng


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
    yield described("c(w) = cos w", np.cos), np.array([-7.0, -3.0, 2.5, 6.0, 7.0])
    for m in (6, 9):
        yield described("c(w) = sin 2w", lambda w: np.sin(2 * w)), np.sort(numbers(rng, m))
    for points in (balanced(rng, 6), np.zeros(5)):
        yield described("c(w) = cos w", np.cos), points


def _over_gaps(c: Function, points: Array, pick: Callable[[Array], float]) -> float:
    return pick(_gaps(c, points))


def _faulty_chords(c: Function, points: Array, fault: str) -> float:
    x = np.arange(len(points)) if fault == "positions" else points
    a, b = x[:, np.newaxis], x
    curve = {
        "halves_b_only": c(a + b / 2),
        "half_the_width": c((b - a) / 2),
        "midpoint_not_halved": c(a + b),
        "halves_outside": c(a + b) / 2,
        "midpoint_rounded": c((a + b) // 2),
    }.get(fault, c((a + b) / 2))
    chord = {
        "chord_not_halved": c(a) + c(b),
        "halves_one_end": c(a) + c(b) / 2,
        "one_end_added": (c(a) - c(b)) / 2,
        "brackets_missing": c(a) - c(b) / 2,
    }.get(fault, (c(a) + c(b)) / 2)
    gaps = curve - chord
    kept = {
        "first_point_only": gaps[0],
        "last_point_only": gaps[-1],
        "outer_chord_only": np.array([0, gaps[0, -1]]),
        "last_point_missed": gaps[:-1, :-1],
        "always_zero": gaps.diagonal(),
    }.get(fault, gaps)
    return kept.max()


def twin_weights(w: Array, k: float) -> Array:
    return w + np.array([k, -1])


def twin_cases(rng: Rng) -> Cases:
    yield np.array([3.0, 1.0]), 10.0
    for w in ([2.0, 0.0], [0.0, 3.0], [4.0, 2.0], [0.0, 0.0]):
        yield np.array(w), 2.0
    for k in (0.1, -3.0, round(rng.uniform(2, 9), 1)):
        yield rng.uniform([1, -4], [4, -1]).round(1), k
    for k in (1.0, 3.0):  # with the first, every prediction is 0
        yield np.array([2.0, -2.0]), k


def verify_twin(v: Array, w: Array, k: float) -> str | None:
    if np.array_equal(v, w):
        return "same_weights"
    slope, wanted = v @ [1, k], w @ [1, k]
    if abs(slope - wanted) < 1e-6:
        return None
    if np.sum(v == w) == 1:
        return "one_weight_changed"
    if np.isclose(v.sum(), w.sum()):
        return "ignores_k"
    if np.isclose(v @ [k, 1], w @ [k, 1]):
        return "k_on_wrong_weight"
    if np.isclose(v @ [1, -k], w @ [1, -k]):
        return "changes_add_up"
    if w.all() and np.isclose(v.prod(), w.prod()):
        return "keeps_the_product"
    return (
        f"Your weights predict {slope:.4g}x, but `w` predicts {wanted:.4g}x. You change w₁ by "
        f"{v[0] - w[0]:.4g} and k w₂ by {k * (v[1] - w[1]):.4g}, and those two should cancel."
    )


EXERCISES = [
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
            *variants(
                _faulty_chords,
                halves_b_only="You take `a + b / 2` for the middle, which halves only b. The sum "
                "needs brackets.",
                half_the_width="You take (b - a) / 2 for the middle. That is half the distance "
                "between the points.",
                midpoint_not_halved="You evaluate c at a + b. The middle is at half of that.",
                halves_outside="You halve c(a + b). The halving belongs inside the call of c.",
                midpoint_rounded="`//` rounds the middle down to a whole number. Divide with `/`.",
                chord_not_halved="You subtract c(a) + c(b). The middle of the chord is at half of "
                "that height.",
                halves_one_end="You halve only one end of the chord. `c(a) + c(b)` needs brackets.",
                one_end_added="You subtract one end of the chord and add the other. The chord's "
                "height is their mean.",
                brackets_missing="Without brackets round `c(a) + c(b)`, you subtract c(a) and add "
                "half of c(b).",
                positions="You use the positions 0, 1, 2, ... as a and b, not the points at those positions.",
                first_point_only="You try only the chords from the first point. Is `return` inside "
                "the outer loop?",
                last_point_only="Only the chords from the last point count. Do you reset the "
                "largest gap inside the outer loop?",
                outer_chord_only="You try only the chord from the first point to the last. Every "
                "pair counts.",
                last_point_missed="You never use the last point. Does a range stop one short?",
                always_zero="You always return 0, the gap of a point paired with itself. Do you "
                "pair each point with every other, and keep the largest gap, not the latest?",
            ),
        ],
    ),
    Code(
        "twin_weights",
        twin_weights,
        twin_cases,
        verify=verify_twin,
        equivalent={"w + np.array([k, -1]) -> w - np.array([k, -1])": "that is another twin"},
        inapplicable={"zero in k": "the prompt says that k is not 0"},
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
                "different pair every time, even when a weight is 0.",
            ),
            Mistake(
                "ignores_k",
                lambda w, k: w + np.array([1, -1]),
                "You keep the sum of the weights. That would do for identical inputs, but the "
                "second is k times the first.",
            ),
            Mistake(
                "k_on_wrong_weight",
                lambda w, k: w + np.array([1, -k]),
                "You keep k w₁ + w₂ fixed, but it is the second input that carries the k.",
            ),
            Mistake(
                "changes_add_up",
                lambda w, k: w + np.array([k, 1]),
                "Your two changes push the prediction the same way. They should cancel.",
            ),
            Mistake(
                "one_weight_changed",
                lambda w, k: w + np.array([k, 0]),
                "You change only one weight, which must change the prediction. The other has to "
                "make up for it.",
            ),
            Mistake(
                "keeps_the_product",
                lambda w, k: w * np.array([k, 1 / k]),
                "You keep the product of the weights. The prediction depends on a sum, w₁ + k w₂.",
            ),
        ],
    ),
]
