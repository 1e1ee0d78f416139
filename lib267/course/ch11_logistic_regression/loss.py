"""Chapter 11's exercises on the cross-entropy and its derivatives."""

import numpy as np

from lib267 import classification
from lib267.arguments import Array
from lib267.classification import sigmoid
from lib267.course.cases import extremes
from lib267.course.ch11_logistic_regression.model import fit_cases, score_cases
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Code, Mistake, Rng


def loss_cases(rng: Rng) -> Cases:
    yield from fit_cases(rng)
    X = np.array([[1.0, -1.0], [1.0, 1.0]])
    for slope, y in [(50.0, [1, 0]), (1000.0, [1, 0]), (1000.0, [0, 1])]:
        yield np.array([0.0, slope]), X, np.array(y)
    # Unlike those, these have an intercept and no symmetry, so that no error cancels.
    for u in extremes(rng, 4):
        yield np.array([0.5, 2.0]), np.column_stack([np.ones(4), u / 2]), np.array([0, 1, 0, 1])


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


EXERCISES = [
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
            Mistake(
                "logaddexp_of_one",
                lambda w, X, y: np.mean(np.logaddexp(1, X @ w) - y * (X @ w)),
                "`np.logaddexp` exponentiates both arguments, so your 1 becomes e. Which power of "
                "e is 1?",
            ),
            Mistake(
                "exponentiates_twice",
                lambda w, X, y: np.mean(np.logaddexp(0, np.exp(X @ w)) - y * (X @ w)),
                "You pass eᵘ to `np.logaddexp`, which exponentiates its arguments itself.",
            ),
            Mistake(
                "terms_as_arguments",
                lambda w, X, y: np.mean(np.logaddexp(1, np.exp(X @ w)) - y * (X @ w)),
                "You pass 1 and eᵘ to `np.logaddexp`. It wants the exponents of those two terms.",
            ),
            Mistake(
                "exponent_sign",
                lambda w, X, y: np.mean(np.logaddexp(0, -X @ w) - y * (X @ w)),
                "You have ln(1 + e⁻ᵘ), as in the sigmoid. The form with -yu needs the exponent +u.",
            ),
            Mistake(
                "adds_label_term",
                lambda w, X, y: np.mean(np.logaddexp(0, X @ w) + y * (X @ w)),
                "You add yu. A high score should lower the loss when y is 1.",
            ),
            Mistake(
                "probabilities_as_scores",
                lambda w, X, y: np.mean(np.logaddexp(0, sigmoid(X @ w)) - y * sigmoid(X @ w)),
                "You put probabilities where the formula has u. That is the score, before the "
                "sigmoid.",
            ),
            Mistake(
                "label_times_probability",
                lambda w, X, y: np.mean(np.logaddexp(0, X @ w) - y * sigmoid(X @ w)),
                "You subtract y times the probability. The formula has y times the score.",
            ),
            Mistake(
                "label_term_summed",
                lambda w, X, y: np.mean(np.logaddexp(0, X @ w)) - y @ (X @ w),
                "You average the logarithms, but add up the terms yu. Both belong inside the mean.",
            ),
            Mistake(
                "label_term_inside",
                lambda w, X, y: np.mean(np.logaddexp(0, (1 - y) * (X @ w))),
                "You subtract yu inside the logarithm. It comes afterwards.",
            ),
            Mistake(
                "labels_as_signs",
                lambda w, X, y: np.mean(np.logaddexp(0, -y * (X @ w))),
                "ln(1 + exp(-yu)) is the loss for labels of -1 and 1. Ours are 0 and 1.",
            ),
        ],
    ),
    Code(
        "cross_entropy_gradient",
        classification.cross_entropy_gradient,
        fit_cases,
        topics="11.3",
        inapplicable=MODERATE,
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
            Mistake(
                "divides_by_weights",
                lambda w, X, y: X.T @ (sigmoid(X @ w) - y) / len(w),
                "You divide by the number of weights. The mean is over the points.",
            ),
            Mistake(
                "averages_partials",
                lambda w, X, y: np.mean(X.T @ (sigmoid(X @ w) - y)),
                "`np.mean` averages your partial derivatives into one number. The product has "
                "summed over the points already, so divide it by n.",
            ),
            Mistake(
                "label_inside_sigmoid",
                lambda w, X, y: X.T @ sigmoid(X @ w - y) / len(y),
                "You subtract y from the score. Subtract it from the probability, after the "
                "sigmoid.",
            ),
        ],
    ),
    Code(
        "cross_entropy_hessian",
        cross_entropy_hessian,
        score_cases,
        topics="11.2",
        inapplicable=MODERATE,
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
            Mistake(
                "scores_as_probabilities",
                lambda w, X: (X.T * (X @ w * (1 - X @ w))) @ X / len(X),
                "You weight by u(1 - u). The scores must go through the sigmoid first.",
            ),
            Mistake(
                "mean_weight",
                lambda w, X: _slopes(w, X).mean() * X.T @ X / len(X),
                "You give every row the mean of p(1 - p). Each has a weight of its own.",
            ),
            Mistake(
                "divides_by_weights",
                lambda w, X: cross_entropy_hessian(w, X) * len(X) / len(w),
                "You divide by the number of weights. The mean is over the points.",
            ),
            Mistake(
                "outer_weights",
                lambda w, X: np.outer(sigmoid(X @ w) @ X, sigmoid(-X @ w) @ X) / len(X),
                "Your S pairs every p with every 1 - p. It should be diagonal.",
            ),
            Mistake(
                "missing_brackets",
                lambda w, X: 0 * X.T @ X,
                "Every entry is 0, as with `p * 1 - p`. The factor 1 - p needs brackets.",
            ),
        ],
    ),
]
