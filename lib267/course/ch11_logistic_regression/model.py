"""Chapter 11's exercises on the logistic model."""

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.classification import sigmoid
from lib267.course.cases import balanced_design, design, extremes, far, numbers
from lib267.course.structured import MODERATE, small_weights
from lib267.exercises import Cases, Code, Mistake, Rng


def labelled(rng: Rng, n: int, d: int) -> tuple[Array, Array]:
    """A design matrix, and labels of both classes that follow its first feature loosely."""
    X = design(rng, n, d)
    leaning = X[:, 1] + rng.normal(0, 3, n)
    return X, (leaning > np.quantile(leaning, 0.3)).astype(int)


def sigmoid_cases(rng: Rng) -> Cases:
    yield (np.array([-2.0, 0.0, 2.0]),)
    yield (np.linspace(-6, 6, 25) + numbers(rng, 25, sd=0.05),)
    yield (numbers(rng, 8, sd=12),)
    yield (np.array([-1000.0, -750.0, -15.0, 40.0, 750.0, 1000.0]),)
    yield (np.zeros(2),)
    yield (np.array([3.0, 3.0, -3.0]),)
    for u in extremes(rng, 4):
        yield (u,)


def class_probabilities(w: Array, X: Array) -> Array:
    return sigmoid(X @ w)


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


def score_cases(rng: Rng) -> Cases:
    for w, X, _ in fit_cases(rng):
        yield w, X


def simulate_labels(w: Array, X: Array, rng: Rng) -> Array:
    p = class_probabilities(w, X)
    return (rng.random(len(p)) < p).astype(int)


def simulation_cases(rng: Rng) -> Cases:
    for w in ([0.8, -0.7], [-1.0, 0.6, 0.4]):
        yield w + numbers(rng, len(w), sd=0.05), design(rng, 4000, len(w) - 1), rng
    yield small_weights(rng), np.tile(balanced_design(rng, 8, 5), (250, 1)), rng
    yield np.zeros(2), design(rng, 1000, 1), rng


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


def label_likelihoods(p: Array, y: Array) -> Array:
    return p**y * (1 - p) ** (1 - y)


def likelihood_cases(rng: Rng) -> Cases:
    yield np.array([0.8, 0.8]), np.array([1, 0])
    for n in (3, 6, 11):
        yield rng.uniform(0.02, 0.98, n).round(2), rng.permutation(np.arange(n) % 2)
    yield np.array([0.0, 0.0, 1.0, 1.0, 0.5, 0.5]), np.array([0, 1, 0, 1, 0, 1])
    yield np.zeros(2), np.array([0, 0])


def xor_weights(a: float, b: float) -> Array:
    return np.array([-a * b, b, a, -1])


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


EXERCISES = [
    Code(
        "sigmoid",
        sigmoid,
        sigmoid_cases,
        topics="11.1",
        forbid="expit",
        equivalent={"u >= 0 -> u > 0": "both forms give ½ at 0"},
        hints=[
            "`np.exp` works on a whole array, and gives `inf` above about 709.",
            "1 / (1 + inf) is 0, which is right. But inf / inf is `nan`.",
            "To avoid even a warning, let `e = np.exp(-np.abs(u))`. The result is `1 / (1 + e)` "
            "where u ≥ 0, and `e / (1 + e)` elsewhere.",
        ],
        mistakes=[
            Mistake(
                "exponent_sign",
                lambda u: sigmoid(-u),
                "Your curve falls from 1 to 0. A large score should give a probability near 1: "
                "look at the sign of the exponent.",
                "M11.1",
            ),
            Mistake(
                "infinity_over_infinity",
                lambda u: np.exp(u) / (1 + np.exp(u)),
                "Your formula is right on paper, but for large scores an exponential overflows, "
                "and arithmetic on `inf` gives `nan`. Use a form that stays finite there.",
            ),
            Mistake(
                "missing_brackets",
                lambda u: 1 / 1 + np.exp(-u),
                "Your values exceed 1. Python divides before it adds, so the denominator needs "
                "brackets.",
            ),
            Mistake(
                "minus_in_denominator",
                lambda u: 1 / (1 - np.exp(-u)),
                "Your denominator is a difference, so it can be zero or negative. It should "
                "always exceed 1.",
            ),
            Mistake(
                "one_half_only",
                lambda u: sigmoid(np.abs(u)),
                "You treat u and -u alike. Negative scores should give probabilities below ½.",
            ),
            Mistake(
                "lower_half_only",
                lambda u: sigmoid(-np.abs(u)),
                "You treat u and -u alike. Positive scores should give probabilities above ½.",
            ),
            Mistake(
                "zero_left_out",
                lambda u: sigmoid(u) * (u != 0),
                "Your cases cover u > 0 and u < 0, but neither takes u = 0.",
            ),
            Mistake(
                "forms_mixed",
                lambda u: np.where(u >= 0, sigmoid(u), np.exp(u) * sigmoid(u)),
                "For negative scores you put eᵘ over 1 + e⁻ᵘ, which mixes the two forms.",
            ),
            Mistake(
                "negative_side_brackets",
                lambda u: np.where(u >= 0, sigmoid(u), 2 * np.exp(u)),
                "For negative scores you divide by 1 and then add eᵘ. The denominator needs "
                "brackets.",
            ),
        ],
    ),
    Code(
        "class_probabilities",
        class_probabilities,
        score_cases,
        topics="11.1",
        inapplicable=MODERATE,
        hints=[
            "There are two stages: a score for each row, then a probability for each score.",
            "The scores are `X @ w`, as in linear regression.",
        ],
        mistakes=[
            Mistake(
                "squashes_features",
                lambda w, X: sigmoid(X) @ w,
                "You apply the sigmoid to the features, as if it were a feature map. It acts on "
                "the output, after the weighted sum.",
                "M11.3",
            ),
            Mistake(
                "raw_scores",
                lambda w, X: X @ w,
                "Those are the scores, which can be any real numbers. They are not yet "
                "probabilities.",
            ),
            Mistake(
                "hard_labels",
                lambda w, X: X @ w > 0,
                "Those are labels. Keep the probabilities, which also say how sure the model is.",
            ),
            Mistake(
                "other_class",
                lambda w, X: sigmoid(-X @ w),
                "That is the probability of label 0. `sigmoid` has the minus sign inside already.",
            ),
            Mistake(
                "entrywise_product",
                lambda w, X: sigmoid(X * w),
                "`*` multiplies each feature by its weight but never adds the products up.",
            ),
            Mistake(
                "intercept_twice",
                lambda w, X: sigmoid(X @ w + w[0]),
                "You add the intercept twice. The column of ones puts it into `X @ w` already.",
            ),
            Mistake(
                "no_intercept",
                lambda w, X: sigmoid(X[:, 1:] @ w[1:]),
                "Your scores leave out the intercept, which is the weight on the column of ones.",
            ),
            Mistake(
                "squashes_each_term",
                lambda w, X: sigmoid(X * w).sum(axis=1),
                "You apply the sigmoid to each product, and then add. Add first.",
            ),
            Mistake(
                "squashes_weights",
                lambda w, X: X @ sigmoid(w),
                "You apply the sigmoid to the weights. It acts on the score.",
            ),
            Mistake(
                "gives_odds",
                lambda w, X: np.exp(X @ w),
                "Those are the odds p / (1 - p). Turn them into probabilities.",
            ),
            Mistake(
                "shared_among_rows",
                lambda w, X: sigmoid(X @ w) / sigmoid(X @ w).sum(),
                "You scale the results to add up to 1. Each row has a probability of its own.",
            ),
        ],
    ),
    Code(
        "simulate_labels",
        simulate_labels,
        simulation_cases,
        verify=verify_labels,
        equivalent={"rng.random(len(p)) < p -> rng.random(len(p)) <= p": "ties have no chance"},
        topics="11.1",
        inapplicable=MODERATE,
        hints=[
            "Each point tosses its own coin, which lands on 1 with that point's probability.",
            "A uniform draw from `rng.random` falls below p with probability p.",
        ],
        mistakes=[
            Mistake(
                "likelier_label",
                lambda w, X, rng: X @ w > 0,
                "You always give the likelier label. A point with p = 0.7 should still come out "
                "0 three times in ten.",
            ),
            Mistake(
                "one_shared_draw",
                lambda w, X, rng: rng.random() < sigmoid(X @ w),
                "All your points share one random number, so their labels are not independent.",
            ),
            Mistake(
                "classes_swapped",
                lambda w, X, rng: rng.random(len(X)) > sigmoid(X @ w),
                "Your labels are 1 with probability 1 - p. Is your comparison with a uniform draw "
                "reversed, or are the chances of 0 and 1 listed the wrong way round?",
            ),
            Mistake(
                "score_as_chance",
                lambda w, X, rng: rng.random(len(X)) < X @ w,
                "You use the score as a probability. It must go through the sigmoid first.",
            ),
            Mistake(
                "returns_probabilities",
                lambda w, X, rng: sigmoid(X @ w),
                "Those are the probabilities. Now draw a 0 or a 1 from each.",
            ),
            Mistake(
                "gaussian_draws",
                lambda w, X, rng: rng.normal(size=len(X)) < sigmoid(X @ w),
                "You compare p with a Gaussian draw. It is a uniform draw from 0 to 1 that falls "
                "below p with probability p.",
            ),
            Mistake(
                "gaussian_noise",
                lambda w, X, rng: X @ w + rng.normal(size=len(X)) > 0,
                "You add Gaussian noise to the score, as in linear regression. Here the only "
                "randomness is a coin that shows 1 with probability p.",
            ),
            Mistake(
                "sigmoid_twice",
                lambda w, X, rng: rng.random(len(X)) < sigmoid(sigmoid(X @ w)),
                "You apply the sigmoid twice. `class_probabilities` has applied it already.",
            ),
            Mistake(
                "one_chance_for_all",
                lambda w, X, rng: rng.random(len(X)) < 0.5,
                "All your points have the same chance of a 1. Each should use its own row's p.",
            ),
        ],
    ),
    Code(
        "label_likelihoods",
        label_likelihoods,
        likelihood_cases,
        topics="11.1",
        hints=[
            "Where y is 1 the answer is p. What is it where y is 0?",
            "Anything to the power 0 is 1, so each exponent switches one factor on or off.",
        ],
        mistakes=[
            Mistake(
                "exponent_reversed",
                lambda p, y: p**y * (1 - p) ** (y - 1),
                "Where y is 0 your probabilities exceed 1. Your second exponent is -1 there, "
                "which divides by 1 - p.",
                "M11.2",
            ),
            Mistake(
                "labels_swapped",
                lambda p, y: label_likelihoods(p, 1 - y),
                "You give the probability of the label that did not occur.",
            ),
            Mistake(
                "multiplied_together",
                lambda p, y: label_likelihoods(p, y).prod(),
                "That is the likelihood of the whole dataset. Return one number for each point.",
            ),
            Mistake(
                "factors_added",
                lambda p, y: p**y + (1 - p) ** (1 - y),
                "A factor that is switched off equals 1. That vanishes from a product, but not "
                "from a sum.",
            ),
            Mistake(
                "takes_logarithm",
                lambda p, y: np.log(label_likelihoods(p, y)),
                "Those are the logarithms. Here we want the probabilities themselves.",
            ),
            Mistake(
                "exponent_brackets",
                lambda p, y: p**y * (1 - p) ** 1 - y,
                "`** 1 - y` raises to the power 1, and then subtracts y. The exponent needs "
                "brackets.",
            ),
            Mistake(
                "base_brackets",
                lambda p, y: p**y * 1 - p ** (1 - y),
                "Python takes powers and products before it subtracts, so 1 - p needs brackets.",
            ),
            Mistake(
                "times_for_power",
                lambda p, y: 0 * p,
                "Every result is 0, as when you multiply by y and by 1 - y. They are exponents: "
                "use `**`.",
            ),
            Mistake(
                "first_factor_only",
                lambda p, y: p**y,
                "Where y is 0 you return 1. The factor for label 0 is missing.",
            ),
            Mistake(
                "same_exponent",
                lambda p, y: (p * (1 - p)) ** y,
                "Both your factors have the exponent y. The second should be on when y is 0.",
            ),
            Mistake(
                "ignores_labels",
                lambda p, y: p,
                "That is the probability of label 1, even where label 0 occurred.",
            ),
        ],
    ),
    Code(
        "xor_weights",
        xor_weights,
        crossing_cases,
        verify=verify_xor,
        topics="11.7",
        hints=[
            "What is the sign of (x₁ - a)(x₂ - b) in each of the four regions?",
            "You want the opposite sign. Multiply out, and read off the four coefficients.",
        ],
        mistakes=[
            Mistake(
                "straight_boundary",
                lambda a, b: np.array([-a - b, 1, 1, 0]),
                "With no weight on x₁x₂ the boundary is a straight line. The sigmoid does not "
                "bend it: only the features can.",
                "M11.3",
            ),
            Mistake(
                "other_quadrants",
                lambda a, b: -xor_weights(a, b),
                "Your boundary is right, but class 1 is on the wrong side of it.",
            ),
            Mistake(
                "crosses_at_origin",
                lambda a, b: np.array([0, 0, 0, -1]),
                "Your four regions meet at the origin. They should meet at (a, b).",
            ),
            Mistake(
                "swapped_thresholds",
                lambda a, b: xor_weights(b, a),
                "Your regions meet at (b, a). When you multiply out, which constant lands on x₁?",
            ),
        ],
    ),
]
