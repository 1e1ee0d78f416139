"""Chapter 11's exercises on the cross-entropy and its derivatives."""

import numpy as np

from lib267 import classification
from lib267.arguments import Array
from lib267.course.cases import extremes, several
from lib267.course.ch11_logistic_regression.model import fit_cases, score_cases, sigmoid
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Rng, code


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


@code(cases=loss_cases, topics="11.2", verify=verify_loss, forbid="log_loss")
def cross_entropy(w: Array, X: Array, y: Array) -> float:
    """The mean cross-entropy c(w).

    w: shape (d + 1,). X: shape (n, d + 1). y: shape (n,), zeros and ones. Returns a number.
    """
    u = X @ w
    return np.mean(np.logaddexp(0, u) - y * u)


@code(cases=fit_cases, topics="11.3", inapplicable=MODERATE)
def cross_entropy_gradient(w: Array, X: Array, y: Array) -> Array:
    """The gradient of the mean cross-entropy.

    w: shape (d + 1,). X: shape (n, d + 1). y: shape (n,). Returns shape (d + 1,).
    """
    p = sigmoid(X @ w)
    return X.T @ (p - y) / len(y)


@code(
    cases=score_cases,
    topics="11.2",
    inapplicable=MODERATE
    | several("X", "a lone probability may lose its axis, which `np.diag` needs"),
)
def cross_entropy_hessian(w: Array, X: Array) -> Array:
    """The matrix of second partial derivatives of the mean cross-entropy.

    w: shape (d + 1,). X: shape (n, d + 1). Returns shape (d + 1, d + 1).
    """
    p = sigmoid(X @ w)
    return (X.T * (p * (1 - p))) @ X / len(X)
