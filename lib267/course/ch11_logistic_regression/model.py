"""Chapter 11's exercises on the logistic model."""

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import balanced_design, constant_design, design, extremes, far, numbers
from lib267.course.structured import MODERATE, small_weights
from lib267.exercises import Cases, Rng, code


def sigmoid_cases(rng: Rng) -> Cases:
    yield (np.array([-2.0, 0.0, 2.0]),)
    yield (np.linspace(-6, 6, 25) + numbers(rng, 25, sd=0.05),)
    yield (numbers(rng, 8, sd=12),)
    yield (np.array([-1000.0, -750.0, -15.0, 40.0, 750.0, 1000.0]),)
    yield (np.zeros(2),)
    yield (np.array([3.0, 3.0, -3.0]),)
    for u in extremes(rng, 4):
        yield (u,)


@code(
    cases=sigmoid_cases,
    topics="11.1",
    forbid="expit",
    equivalent={"u >= 0 -> u > 0": "both forms give ½ at 0"},
)
def sigmoid(u: Array) -> Array:
    """The sigmoid of each score.

    u: shape (n,). Returns shape (n,).
    """
    # This is exp(-u) for a positive score and exp(u) for a negative one, so it never exceeds 1.
    e = np.exp(-np.abs(u))
    return np.where(u >= 0, 1, e) / (1 + e)


def labelled(rng: Rng, n: int, d: int) -> tuple[Array, Array]:
    """A design matrix, and labels of both classes that follow its first feature loosely."""
    X = design(rng, n, d)
    leaning = X[:, 1] + rng.normal(0, 3, n)
    return X, (leaning > np.quantile(leaning, 0.3)).astype(int)


def fit_cases(rng: Rng) -> Cases:
    yield np.array([1.0, -1.5]), np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([1, 0, 1])
    for n, d in [(5, 1), (6, 2), (7, 3), (30, 4)]:
        yield numbers(rng, d + 1, mean=0.1, sd=0.4), *labelled(rng, n, d)
    yield small_weights(rng), balanced_design(rng, 7, 5), rng.permutation(np.arange(7) % 2)
    yield np.zeros(3), *labelled(rng, 5, 2)
    for label in (0, 1):
        yield numbers(rng, 2, sd=0.4), design(rng, 4, 1), np.full(4, label)
    # Confidently right and wrong, each way, yet no probability rounds to 0 or 1.
    X = np.column_stack([np.ones(4), [1.0, -1.0, 0.75, -1.25]])
    yield np.array([0.5, 14.0]), X, np.array([0, 1, 1, 0])
    yield np.array([1.0, -1.5]), np.array([[1.0, 2.0]]), np.array([1])
    for n, d in [(3, 2), (3, 4)]:  # square, then wide
        yield numbers(rng, d + 1, sd=0.3), design(rng, n, d), np.array([1, 0, 1])
    # The slopes equal the intercept, and one input is constant.
    yield np.full(3, 0.5), constant_design(rng, 4), np.array([0, 1, 1, 0])


def score_cases(rng: Rng) -> Cases:
    for w, X, _ in fit_cases(rng):
        if len(X) > 1:  # a right answer may drop an axis of length 1
            yield w, X


@code(cases=score_cases, topics="11.1", inapplicable=MODERATE)
def class_probabilities(w: Array, X: Array) -> Array:
    """P(y = 1) for each row of X.

    w: shape (d + 1,). X: shape (n, d + 1). Returns shape (n,).
    """
    return sigmoid(X @ w)


def simulation_cases(rng: Rng) -> Cases:
    for w in ([0.8, -0.7], [-1.0, 0.6, 0.4]):
        yield w + numbers(rng, len(w), sd=0.05), design(rng, 4000, len(w) - 1), rng
    yield small_weights(rng), np.tile(balanced_design(rng, 8, 5), (250, 1)), rng
    yield np.zeros(2), design(rng, 1000, 1), rng
    yield np.array([-0.5, -0.8]), design(rng, 2000, 1) * [1, -1], rng


def verify_labels(y: Array, w: Array, X: Array, _: Rng) -> str | None:
    p = sigmoid(X @ w)
    if not np.isin(y, (0, 1)).all():
        return "Every label should be 0 or 1."
    if (y == (p > 0.5)).all():
        return "likelier_label"
    if (np.diff(y[np.argsort(p)]) >= 0).all():
        return "one_shared_draw"

    def strays(chances: Array) -> bool:
        groups = [*np.split(np.argsort(p), 4), np.arange(len(p))]
        return any(
            far(y[rows].sum(), chances[rows].sum(), np.sqrt(p[rows] @ (1 - p[rows])))
            for rows in groups
        )

    if not strays(p):
        return None
    wrong_chances = {
        "classes_swapped": 1 - p,
        "score_as_chance": np.clip(X @ w, 0, 1),
        "gaussian_draws": scipy.special.ndtr(p),
        "gaussian_noise": scipy.special.ndtr(X @ w),
        "sigmoid_twice": sigmoid(p),
        "one_chance_for_all": np.full(len(y), y.mean()),
    }
    fitting = [name for name, chances in wrong_chances.items() if not strays(chances)]
    return min(
        fitting,
        key=lambda name: np.sum((y - wrong_chances[name]) ** 2),
        default="Your labels are random, but each should be 1 with probability sig(xᵀw).",
    )


@code(
    cases=simulation_cases,
    topics="11.1",
    verify=verify_labels,
    inapplicable=MODERATE,
    equivalent={"rng.random(len(p)) < p -> rng.random(len(p)) <= p": "ties have no chance"},
)
def simulate_labels(w: Array, X: Array, rng: Rng) -> Array:
    """Independent labels, each 1 with the model's probability and 0 otherwise.

    w: shape (d + 1,). X: shape (n, d + 1). rng: a generator. Returns shape (n,).
    """
    p = class_probabilities(w, X)
    return (rng.random(len(p)) < p).astype(int)


def likelihood_cases(rng: Rng) -> Cases:
    yield np.array([0.8, 0.8]), np.array([1, 0])
    for n in (3, 6, 11):
        yield rng.uniform(0.02, 0.98, n).round(2), rng.permutation(np.arange(n) % 2)
    yield np.array([0.0, 0.0, 1.0, 1.0, 0.5, 0.5]), np.array([0, 1, 0, 1, 0, 1])
    yield np.zeros(2), np.array([0, 0])


@code(cases=likelihood_cases, topics="11.1")
def label_likelihoods(p: Array, y: Array) -> Array:
    """The probability that the model gave to each observed label.

    p: shape (n,), the probabilities of label 1. y: shape (n,), zeros and ones. Returns shape (n,).
    """
    return p**y * (1 - p) ** (1 - y)


def crossing_cases(rng: Rng) -> Cases:
    yield 1.0, 2.0
    yield 0.0, 0.0
    for _ in range(3):
        yield round(rng.uniform(1, 4), 1), round(rng.uniform(-9, -5), 1)
    yield -2.5, 0.0


def verify_xor(w: Array, a: float, b: float) -> str | None:
    offsets = np.array([-1e3, -3, -1e-3, 1e-3, 3, 1e3])
    x1, x2 = np.meshgrid(a + offsets, b + offsets)
    scores = w[0] + w[1] * x1 + w[2] * x2 + w[3] * x1 * x2
    wanted = np.where((x1 > a) != (x2 > b), 1, -1)
    wrong = np.sign(scores) != wanted
    if not wrong.any():
        return None
    if w[3] == 0:
        return "straight_boundary"
    if (np.sign(scores) == -wanted).all():
        return "other_quadrants"
    if np.allclose(w[:3], 0):
        return "crosses_at_origin"
    if np.allclose(w / -w[3], xor_weights(b, a)):
        return "swapped_thresholds"
    where = f"Your score has the wrong sign at ({x1[wrong][0]:g}, {x2[wrong][0]:g})."
    if w[3] > 0:
        return (
            f"{where} When both inputs are large x₁x₂ decides, so what sign must its weight have?"
        )
    # Every right answer is a positive multiple of the reference.
    is_off = ~np.isclose(w / -w[3], xor_weights(a, b), rtol=1e-9)[:3]
    terms = " and on ".join(np.array(["1", "x₁", "x₂"])[is_off])
    return f"{where} Multiply out again, minding the signs, and look at your weight on {terms}."


@code(cases=crossing_cases, topics="11.7", verify=verify_xor)
def xor_weights(a: float, b: float) -> Array:
    """Weights on (1, x1, x2, x1 * x2) that classify the whole plane correctly.

    a, b: numbers. Returns shape (4,).
    """
    # Where both conditions hold, x1 - a and x2 - b are both positive. Where neither holds, both
    # are negative. Either way their product is positive. Where exactly one holds, the signs
    # differ, and the product is negative. We want the opposite, so take the score
    #     -(x1 - a)(x2 - b) = -ab + b x1 + a x2 - x1 x2.
    # Its four coefficients are the weights. Any positive multiple has the same signs.
    return np.array([-a * b, b, a, -1])
