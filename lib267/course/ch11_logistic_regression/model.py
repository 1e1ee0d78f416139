"""Chapter 11's exercises on the logistic model and its loss."""

import numpy as np

from lib267 import classification
from lib267.arguments import Array
from lib267.classification import sigmoid
from lib267.course.cases import design, far, numbers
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


def class_probabilities(w: Array, X: Array) -> Array:
    return sigmoid(X @ w)


def fit_cases(rng: Rng) -> Cases:
    yield np.array([1.0, -1.5]), np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([1, 0, 1])
    for n, d in [(5, 1), (6, 2), (7, 3), (30, 4)]:
        yield numbers(rng, d + 1, mean=0.1, sd=0.4), *labelled(rng, n, d)


def score_cases(rng: Rng) -> Cases:
    for w, X, _ in fit_cases(rng):
        yield w, X


def simulate_labels(w: Array, X: Array, rng: Rng) -> Array:
    p = class_probabilities(w, X)
    return (rng.random(len(p)) < p).astype(int)


def simulation_cases(rng: Rng) -> Cases:
    for w in ([0.8, -0.7], [-1.0, 0.6, 0.4]):
        yield w + numbers(rng, len(w), sd=0.05), design(rng, 4000, len(w) - 1), rng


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
    if not strays(1 - p):
        return "classes_swapped"
    if not strays(np.clip(X @ w, 0, 1)):
        return "score_as_chance"
    return "Your labels are random, but each should be 1 with probability sig(xᵀw)."


def label_likelihoods(p: Array, y: Array) -> Array:
    return p**y * (1 - p) ** (1 - y)


def likelihood_cases(rng: Rng) -> Cases:
    yield np.array([0.8, 0.8]), np.array([1, 0])
    for n in (3, 6, 11):
        yield rng.uniform(0.02, 0.98, n).round(2), rng.permutation(np.arange(n) % 2)


def loss_cases(rng: Rng) -> Cases:
    yield from fit_cases(rng)
    X = np.array([[1.0, -1.0], [1.0, 1.0]])
    for slope, y in [(50.0, [1, 0]), (1000.0, [1, 0]), (1000.0, [0, 1])]:
        yield np.array([0.0, slope]), X, np.array(y)


def verify_loss(loss: float, w: Array, X: Array, y: Array) -> str | None:
    """Compare as usual, but recognise clipping whatever tiny number it uses."""
    wanted = classification.cross_entropy(w, X, y)
    if np.isclose(loss, wanted, rtol=1e-6, atol=1e-9):
        return None
    return "clips_probabilities" if wanted > 500 and 9 < loss < 50 else ""


def _from_probabilities(p: Array, y: Array) -> float:
    return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))


def _slopes(w: Array, X: Array) -> Array:
    return sigmoid(X @ w) * sigmoid(-X @ w)


def cross_entropy_hessian(w: Array, X: Array) -> Array:
    p = sigmoid(X @ w)
    return (X.T * (p * (1 - p))) @ X / len(X)


def xor_weights(a: float, b: float) -> Array:
    return np.array([-a * b, b, a, -1])


def crossing_cases(rng: Rng) -> Cases:
    yield 0.0, 0.0
    yield 1.0, 2.0
    for _ in range(3):
        yield round(rng.uniform(1, 4), 1), round(rng.uniform(-9, -5), 1)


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
    return f"Your score has the wrong sign at ({x1[wrong][0]:g}, {x2[wrong][0]:g})."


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
        ],
    ),
    Code(
        "class_probabilities",
        class_probabilities,
        score_cases,
        topics="11.1",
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
        ],
    ),
    Code(
        "simulate_labels",
        simulate_labels,
        simulation_cases,
        verify=verify_labels,
        equivalent={"rng.random(len(p)) < p -> rng.random(len(p)) <= p": "ties have no chance"},
        topics="11.1",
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
                "Your labels are 1 with probability 1 - p. How often does a uniform draw exceed p?",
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
        ],
    ),
    Code(
        "cross_entropy",
        classification.cross_entropy,
        loss_cases,
        verify=verify_loss,
        topics="11.2",
        forbid="log_loss",
        hints=[
            "Work from the scores `u = X @ w`, and never form the probabilities.",
            "One point's loss is ln(1 + eᵘ) - yu.",
            "`np.logaddexp(0, u)` is ln(1 + eᵘ), without overflow. Subtract `y * u`, and average.",
        ],
        mistakes=[
            Mistake(
                "exponential_overflows",
                lambda w, X, y: np.mean(np.log(1 + np.exp(X @ w)) - y * (X @ w)),
                "For a large score eᵘ overflows, though its logarithm is an ordinary number. "
                "Numpy has a function that does both steps at once.",
            ),
            Mistake(
                "log_of_zero",
                lambda w, X, y: _from_probabilities(sigmoid(X @ w), y),
                "A confident probability rounds to exactly 0 or 1, and then you take ln 0. Use "
                "the form of the loss that works from the scores.",
            ),
            Mistake(
                "clips_probabilities",
                lambda w, X, y: _from_probabilities(np.clip(sigmoid(X @ w), 1e-15, 1 - 1e-15), y),
                "Keeping p away from 0 and 1 avoids `inf`, but caps the loss. A mistake with a "
                "score of 1000 should cost 1000. Work from the scores.",
            ),
            Mistake(
                "not_averaged",
                lambda w, X, y: classification.cross_entropy(w, X, y) * len(y),
                "That is the total over the points. The objective c is their mean.",
            ),
            Mistake(
                "log_likelihood",
                lambda w, X, y: -classification.cross_entropy(w, X, y),
                "That is the mean log-likelihood, where higher is better. A loss is its negative.",
            ),
            Mistake(
                "ignores_zeros",
                lambda w, X, y: np.mean(y * np.logaddexp(0, -X @ w)),
                "Only the points with y = 1 count in your loss, so always saying p = 1 would be "
                "perfect. The points with y = 0 have a term too.",
            ),
            Mistake(
                "labels_swapped",
                lambda w, X, y: classification.cross_entropy(w, X, 1 - y),
                "You score the label that did not occur. A large positive score should be cheap "
                "when y is 1.",
            ),
        ],
    ),
    Code(
        "cross_entropy_gradient",
        classification.cross_entropy_gradient,
        fit_cases,
        topics="11.3",
        hints=[
            "It is the gradient of linear regression, with probabilities as the predictions.",
            "With `p = sigmoid(X @ w)`, multiply `p - y` by `X.T`, and divide by n.",
        ],
        mistakes=[
            Mistake(
                "one_term_per_point",
                lambda w, X, y: (sigmoid(X @ w) - y)[:, np.newaxis] * X,
                "Each of your entries is one point's term in one partial derivative. The "
                "gradient averages them over the points.",
                "M11.4",
            ),
            Mistake(
                "no_sigmoid",
                lambda w, X, y: X.T @ (X @ w - y) / len(y),
                "That is linear regression's gradient. Here the prediction is a probability.",
            ),
            Mistake(
                "flipped_residual",
                lambda w, X, y: X.T @ (y - sigmoid(X @ w)) / len(y),
                "That is the gradient of the log-likelihood. The loss rises the opposite way.",
            ),
            Mistake(
                "not_averaged",
                lambda w, X, y: X.T @ (sigmoid(X @ w) - y),
                "That is the gradient of the summed loss, but c is an average over the points.",
            ),
            Mistake(
                "extra_sigmoid_slope",
                lambda w, X, y: X.T @ ((sigmoid(X @ w) - y) * _slopes(w, X)) / len(y),
                "You multiply by the sigmoid's slope p(1 - p). That belongs to squared error. "
                "With cross-entropy, the logarithm cancels it.",
            ),
            Mistake(
                "rounded_predictions",
                lambda w, X, y: X.T @ ((X @ w > 0) - y) / len(y),
                "You round the probabilities to labels. The gradient needs p itself.",
            ),
        ],
    ),
    Code(
        "cross_entropy_hessian",
        cross_entropy_hessian,
        score_cases,
        topics="11.2",
        hints=[
            "It is XᵀX / n, except that row i counts with the weight p(1 - p) of that row.",
            "With `s = p * (1 - p)`, the product `X.T * s` scales each point by its weight.",
        ],
        mistakes=[
            Mistake(
                "unweighted",
                lambda w, X: X.T @ X / len(X),
                "That is the Hessian of the squared loss. Here each point's share depends on p.",
            ),
            Mistake(
                "not_averaged",
                lambda w, X: cross_entropy_hessian(w, X) * len(X),
                "That is the Hessian of the summed loss, but c is an average over the points.",
            ),
            Mistake(
                "weights_of_p",
                lambda w, X: (X.T * sigmoid(X @ w)) @ X / len(X),
                "You weight each point by p, but the weight is the derivative of p.",
            ),
            Mistake(
                "weighted_twice",
                lambda w, X: (X.T * _slopes(w, X) ** 2) @ X / len(X),
                "You scale both copies of X, so each point's weight is squared.",
            ),
            Mistake(
                "one_shared_weight",
                lambda w, X: _slopes(w, X).sum() * X.T @ X / len(X),
                "You add the weights p(1 - p) into one number. Each belongs to its own row of X.",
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
