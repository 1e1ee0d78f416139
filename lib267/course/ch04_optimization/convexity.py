"""Chapter 4's exercises on convexity and tied minimisers."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, numbers, several
from lib267.course.ch04_optimization.objectives import Function, described
from lib267.exercises import Cases, Rng, code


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
    yield described("c(w) = -w²", lambda w: -(w**2)), np.array([-1.0, 2.0])


@code(cases=chord_cases, topics="4.9", inapplicable=several("points", "a chord joins two points"))
def worst_chord(c: Function, points: Array) -> float:
    """The most by which c rises above the middle of a chord between two of the points.

    c: a function of one number. points: shape (m,). Returns a number, 0 or more.
    """
    return max(c((u + w) / 2) - (c(u) + c(w)) / 2 for u in points for w in points)


def twin_cases(rng: Rng) -> Cases:
    yield np.array([3.0, 1.0]), 10.0
    for w in ([2.0, 0.0], [0.0, 3.0], [4.0, 2.0], [0.0, 0.0]):
        yield np.array(w), 2.0
    for k in (0.1, -3.0, round(rng.uniform(2, 9), 1)):
        yield rng.uniform([1, -4], [4, -1]).round(1), k
    for k in (1.0, 3.0):  # with the first, every prediction is 0
        yield np.array([2.0, -2.0]), k
    yield negatives(rng, 2), 0.5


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


@code(
    cases=twin_cases,
    topics="4.9",
    verify=verify_twin,
    inapplicable={"zero in k": "the prompt says that k is not 0"}
    | several("w", "there are always two weights"),
    equivalent={"w + np.array([k, -1]) -> w - np.array([k, -1])": "that is another twin"},
)
def twin_weights(w: Array, k: float) -> Array:
    """Other weights that predict exactly as w does, from the inputs x and k * x.

    w: shape (2,), holding w1 and w2. k: a number, not 0. Returns shape (2,).
    """
    # The prediction is (w1 + k w2) x, so only that bracket matters.
    # Lowering w2 by one takes k from it, and raising w1 by k puts that back.
    return w + np.array([k, -1])
