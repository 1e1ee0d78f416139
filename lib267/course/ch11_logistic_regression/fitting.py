"""Chapter 11's exercises on finding the weights, by SGD and by Newton's method."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import (
    balanced_design,
    constant_design,
    design,
    non_negative,
    positive,
    several,
)
from lib267.course.ch11_logistic_regression.loss import cross_entropy_hessian
from lib267.course.ch11_logistic_regression.model import fit_cases, labelled, sigmoid
from lib267.course.ch11_logistic_regression.penalties import logistic_l2_gradient
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Rng, code


def epoch_cases(rng: Rng) -> Cases:
    for w, X, y in fit_cases(rng):
        yield w, X, y, round(rng.uniform(0.1, 0.4), 1)


@code(cases=epoch_cases, topics="11.3", inapplicable=MODERATE | positive("eta"))
def logistic_epoch(w: Array, X: Array, y: Array, eta: float) -> Array:
    """The weights after one step of SGD for each row, from first to last.

    w: shape (d + 1,). X: shape (n, d + 1). y: shape (n,). eta: a number. Returns shape (d + 1,).
    """
    for i in range(len(y)):
        w = w - eta * (sigmoid(X[i] @ w) - y[i]) * X[i]
    return w


def newton_cases(rng: Rng) -> Cases:
    yield np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([0, 1, 1]), 2.0, 1
    for n, d, lam, steps in [(8, 1, 0.5, 2), (12, 2, 3.0, 3), (20, 1, 0.0, 2), (40, 3, 1.5, 8)]:
        yield *labelled(rng, n, d), lam, steps
    yield balanced_design(rng, 9, 2), rng.permutation(np.arange(9) % 2), 1.5, 2
    yield design(rng, 5, 1), np.zeros(5, int), 1.5, 2
    yield *labelled(rng, 5, 1), 1.5, 0
    yield np.array([[1.0, 2.0], [1.0, -1.0]]), np.array([1, 0]), 1.5, 2
    yield constant_design(rng, 6), np.arange(6) % 2, 1.5, 3
    yield design(rng, 3, 4), np.array([1, 0, 1]), 1.5, 2  # more features than points


@code(
    cases=newton_cases,
    topics="11.3 11.4",
    inapplicable=MODERATE
    | non_negative("lam")
    | {"early convergence in steps": "after one tiny Newton step, the rest are tinier"}
    | several("X", "with one point, J has no minimum"),
)
def logistic_newton(X: Array, y: Array, lam: float, steps: int) -> Array:
    """The weights after this many Newton steps on J(w) / n, from w = 0.

    X: shape (n, d + 1). y: shape (n,). lam: a number. steps: a whole number.
    Returns shape (d + 1,).
    """
    w, D = np.zeros(X.shape[1]), np.eye(X.shape[1])
    D[0, 0] = 0
    for _ in range(steps):
        hessian = cross_entropy_hessian(w, X) + lam / len(y) * D
        w = w - np.linalg.solve(hessian, logistic_l2_gradient(w, X, y, lam))
    return w
