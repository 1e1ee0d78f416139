"""Chapter 11's exercises on finding the weights, by SGD and by Newton's method."""

from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.classification import cross_entropy_gradient, sigmoid
from lib267.course.cases import balanced_design, design, non_negative, positive
from lib267.course.ch11_logistic_regression.loss import cross_entropy_hessian
from lib267.course.ch11_logistic_regression.model import fit_cases, labelled
from lib267.course.ch11_logistic_regression.penalties import logistic_l2_gradient
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Code, Mistake, Rng


def logistic_epoch(w: Array, X: Array, y: Array, eta: float) -> Array:
    for i in range(len(y)):
        w = w - eta * (sigmoid(X[i] @ w) - y[i]) * X[i]
    return w


def epoch_cases(rng: Rng) -> Cases:
    for w, X, y in fit_cases(rng):
        yield w, X, y, round(rng.uniform(0.1, 0.4), 1)


def _faulty_epoch(w: Array, X: Array, y: Array, eta: float, fault: str) -> Array:
    for x, label in zip(X, y, strict=True):
        p = sigmoid(x @ w)
        steps = {
            "no sigmoid": (x @ w - label) * x,
            "no features": p - label,
            "rounded": ((p > 0.5) * 1.0 - label) * x,
            "brackets": p - label * x,
            "all rows": cross_entropy_gradient(w, X, y),
        }
        w = w - eta * steps[fault]
    return w


def _epoch_over(w: Array, X: Array, y: Array, eta: float, rows: slice) -> Array:
    return logistic_epoch(w, X[rows], y[rows], eta)


def logistic_newton(X: Array, y: Array, lam: float, steps: int) -> Array:
    w, D = np.zeros(X.shape[1]), np.eye(X.shape[1])
    D[0, 0] = 0
    for _ in range(steps):
        hessian = cross_entropy_hessian(w, X) + lam / len(y) * D
        w = w - np.linalg.solve(hessian, logistic_l2_gradient(w, X, y, lam))
    return w


def newton_cases(rng: Rng) -> Cases:
    yield np.array([[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]]), np.array([0, 1, 1]), 2.0, 1
    for n, d, lam, steps in [(8, 1, 0.5, 2), (12, 2, 3.0, 3), (20, 1, 0.0, 2), (40, 3, 1.5, 8)]:
        yield *labelled(rng, n, d), lam, steps
    yield balanced_design(rng, 9, 2), rng.permutation(np.arange(9) % 2), 1.5, 2
    yield design(rng, 5, 1), np.zeros(5, int), 1.5, 2
    yield *labelled(rng, 5, 1), 1.5, 0


def _faulty_newton(X: Array, y: Array, lam: float, steps: int, fault: str) -> Array:
    w = start = np.full(X.shape[1], float(fault == "from ones"))
    slopes, share = 1.0 * (np.arange(len(w)) > 0), lam / len(y)
    penalty = {
        "flat": 0,
        "not over n": lam * np.diag(slopes),
        "intercept": share * np.eye(len(w)),
        "vector": share * slopes,
        "number": share,
        "ones": share * np.maximum.outer(slopes, slopes),
        "block of ones": share * np.outer(slopes, slopes),
    }.get(fault, share * np.diag(slopes))
    strength = {"plain gradient": 0, "over n twice": share}.get(fault, lam)
    for _ in range(steps):
        hessian = cross_entropy_hessian(start if fault == "stale" else w, X) + penalty
        gradient = logistic_l2_gradient(start if fault == "stale gradient" else w, X, y, strength)
        step = -hessian @ gradient if fault == "product" else -np.linalg.solve(hessian, gradient)
        w = {"uphill": w - step, "step only": step}.get(fault, w + step)
    return w


EXERCISES = [
    Code(
        "logistic_epoch",
        logistic_epoch,
        epoch_cases,
        topics="11.3",
        inapplicable=MODERATE | positive("eta"),
        hints=[
            "Loop over the rows. Each row's probability uses the weights as they are by then.",
            "For row i, the step is `eta * (p - y[i]) * X[i]`, where p is one number.",
        ],
        mistakes=[
            Mistake(
                "stale_probabilities",
                lambda w, X, y, eta: w - eta * len(y) * cross_entropy_gradient(w, X, y),
                "All your probabilities come from the starting weights. Each step should begin "
                "where the last one ended.",
            ),
            Mistake(
                "one_full_step",
                lambda w, X, y, eta: w - eta * cross_entropy_gradient(w, X, y),
                "That is one step along the full gradient. An epoch takes a step for each point.",
            ),
            Mistake(
                "divides_by_n",
                lambda w, X, y, eta: logistic_epoch(w, X, y, eta / len(y)),
                "You divide each step by n. A batch is averaged over its own size, here 1.",
            ),
            Mistake(
                "climbs",
                lambda w, X, y, eta: logistic_epoch(w, X, y, -eta),
                "You step uphill. When p is too high, the score should come down.",
            ),
            Mistake(
                "no_sigmoid",
                partial(_faulty_epoch, fault="no sigmoid"),
                "You compare the label with the score, but it is the probability that predicts it.",
            ),
            Mistake(
                "no_features",
                partial(_faulty_epoch, fault="no features"),
                "All your weights move by the same amount. Each should move in proportion to its "
                "own feature.",
            ),
            Mistake(
                "first_row_only",
                partial(_epoch_over, rows=slice(1)),
                "You stop after the first row. Is your `return` inside the loop?",
            ),
            Mistake(
                "last_row_only",
                partial(_epoch_over, rows=slice(-1, None)),
                "Only the last row's step survives. Update `w` itself, inside the loop.",
            ),
            Mistake(
                "skips_first_row",
                partial(_epoch_over, rows=slice(1, None)),
                "You skip the first row. Rows are numbered from 0.",
            ),
            Mistake(
                "skips_last_row",
                partial(_epoch_over, rows=slice(-1)),
                "You skip the last row. `range(n)` stops at n - 1 already.",
            ),
            Mistake(
                "full_gradient_each_time",
                partial(_faulty_epoch, fault="all rows"),
                "Each of your steps uses the gradient of all the rows. It should use row i alone.",
            ),
            Mistake(
                "rounded_predictions",
                partial(_faulty_epoch, fault="rounded"),
                "You round each probability to a label. The step needs p itself.",
            ),
            Mistake(
                "missing_brackets",
                partial(_faulty_epoch, fault="brackets"),
                "You multiply only the label by the features. p - y needs brackets.",
            ),
        ],
    ),
    Code(
        "logistic_newton",
        logistic_newton,
        newton_cases,
        topics="11.3 11.4",
        inapplicable=MODERATE
        | non_negative("lam")
        | {"early convergence in steps": "after one tiny Newton step, the rest are tinier"},
        hints=[
            "In each pass, compute the penalised gradient and Hessian at the current weights.",
            "D is `np.eye(X.shape[1])` with its first entry set to 0.",
            "With `H = cross_entropy_hessian(w, X) + lam / len(y) * D` and the gradient `g`, the "
            "update is `w = w - np.linalg.solve(H, g)`.",
        ],
        mistakes=[
            Mistake(
                "hessian_without_penalty",
                partial(_faulty_newton, fault="flat"),
                "Your Hessian leaves out the penalty, which adds curvature of its own.",
            ),
            Mistake(
                "hessian_penalises_intercept",
                partial(_faulty_newton, fault="intercept"),
                "Your Hessian adds the penalty along the whole diagonal, but the intercept has none.",
                "M11.5",
            ),
            Mistake(
                "hessian_not_over_n",
                partial(_faulty_newton, fault="not over n"),
                "The penalty in your Hessian is n times as strong as the one in your gradient.",
            ),
            Mistake(
                "gradient_without_penalty",
                partial(_faulty_newton, fault="plain gradient"),
                "Your gradient leaves out the penalty, so the steps head for the unpenalised fit.",
            ),
            Mistake(
                "stale_hessian",
                partial(_faulty_newton, fault="stale"),
                "You keep the first Hessian. It depends on the weights, so it changes every step.",
            ),
            Mistake(
                "climbs",
                partial(_faulty_newton, fault="uphill"),
                "You step away from the minimum. Look at the sign in Hs = -g.",
            ),
            Mistake(
                "one_step_short",
                lambda X, y, lam, steps: logistic_newton(X, y, lam, steps - 1),
                "You take one step too few. Look at where your range starts and stops.",
            ),
            Mistake(
                "one_step_over",
                lambda X, y, lam, steps: logistic_newton(X, y, lam, steps + 1),
                "You take one step too many. Look at where your range starts and stops.",
            ),
            Mistake(
                "first_step_only",
                lambda X, y, lam, steps: logistic_newton(X, y, lam, 1),
                "Your result is that of a single step. Is the `return` inside the loop, or the "
                "update outside it?",
            ),
            Mistake(
                "no_penalty",
                lambda X, y, lam, steps: logistic_newton(X, y, 0, steps),
                "You leave the penalty out of both the gradient and the Hessian.",
            ),
            Mistake(
                "stale_gradient",
                partial(_faulty_newton, fault="stale gradient"),
                "You keep the first gradient. It depends on the weights, so it changes every step.",
            ),
            Mistake(
                "gradient_over_n_twice",
                partial(_faulty_newton, fault="over n twice"),
                "Your gradient divides λ by n twice. `logistic_l2_gradient` does that itself.",
            ),
            Mistake(
                "vector_for_matrix",
                partial(_faulty_newton, fault="vector"),
                "Your D is a vector, so numpy adds it to every row of H. It belongs on the "
                "diagonal.",
            ),
            Mistake(
                "number_for_matrix",
                partial(_faulty_newton, fault="number"),
                "You add λ/n to every entry of H. Multiply it by D first.",
            ),
            Mistake(
                "ones_for_identity",
                partial(_faulty_newton, fault="ones"),
                "Your D has ones off its diagonal. The identity matrix is `np.eye`, not `np.ones`.",
            ),
            Mistake(
                "penalty_off_diagonal",
                partial(_faulty_newton, fault="block of ones"),
                "You add λ/n to the whole block `H[1:, 1:]`. It belongs on the diagonal alone.",
            ),
            Mistake(
                "multiplies_by_hessian",
                partial(_faulty_newton, fault="product"),
                "You multiply the gradient by the Hessian. The step solves a linear system.",
            ),
            Mistake(
                "step_replaces_weights",
                partial(_faulty_newton, fault="step only"),
                "You replace the weights by the step s. Add it to them.",
            ),
            Mistake(
                "starts_from_ones",
                partial(_faulty_newton, fault="from ones"),
                "You start from ones. Start from zeros.",
            ),
        ],
    ),
]
