"""Chapter 11's exercises on finding the weights, with and without a penalty."""

from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.classification import cross_entropy_gradient, sigmoid
from lib267.course.cases import numbers
from lib267.course.ch11_logistic_regression.model import (
    cross_entropy_hessian,
    fit_cases,
    labelled,
)
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.lasso import Proximal, soft_threshold


def logistic_epoch(w: Array, X: Array, y: Array, eta: float) -> Array:
    for i in range(len(y)):
        w = w - eta * (sigmoid(X[i] @ w) - y[i]) * X[i]
    return w


def epoch_cases(rng: Rng) -> Cases:
    for w, X, y in fit_cases(rng):
        yield w, X, y, round(rng.uniform(0.1, 0.4), 1)


def _faulty_epoch(w: Array, X: Array, y: Array, eta: float, fault: str) -> Array:
    for x, label in zip(X, y, strict=True):
        prediction = x @ w if fault == "no sigmoid" else sigmoid(x @ w)
        w = w - eta * (prediction - label) * (1 if fault == "no features" else x)
    return w


def logistic_l2_gradient(w: Array, X: Array, y: Array, lam: float) -> Array:
    shrunk = w.copy()
    shrunk[0] = 0
    return cross_entropy_gradient(w, X, y) + lam / len(y) * shrunk


def careless_l2_gradient(w: Array, X: Array, y: Array, lam: float) -> Array:
    p = 1 / (1 + np.exp(-X @ w))
    return X.T @ (p - y) / len(y) + lam * w


def penalty_cases(rng: Rng) -> Cases:
    for w, X, y in fit_cases(rng):
        yield w, X, y, round(rng.uniform(1.5, 6), 1)


def _slopes_only(w: Array) -> Array:
    return w * (np.arange(len(w)) > 0)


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


def _faulty_newton(X: Array, y: Array, lam: float, steps: int, fault: str) -> Array:
    w, share = np.zeros(X.shape[1]), lam / len(y)
    penalties = {"flat": 0, "not over n": lam}.get(fault, share) * _slopes_only(w + 1)
    penalties[0] = share * (fault == "intercept")
    for _ in range(steps):
        hessian = cross_entropy_hessian(w * (fault != "stale"), X) + np.diag(penalties)
        gradient = logistic_l2_gradient(w, X, y, lam * (fault != "plain gradient"))
        w = w + np.linalg.solve(hessian, gradient) * (1 if fault == "uphill" else -1)
    return w


def logistic_l1_step(w: Array, X: Array, y: Array, lam: float, eta: float) -> Array:
    return Proximal(eta, lam, len(y))(w, cross_entropy_gradient(w, X, y), None)[0]


def l1_cases(rng: Rng) -> Cases:
    for w, X, y in fit_cases(rng):
        yield w, X, y, 0.6 * len(y), 0.4
    yield numbers(rng, 7, sd=0.5), *labelled(rng, 10, 6), 30.0, 0.3


def _l1_with(w: Array, X: Array, y: Array, eta: float, t: float | Array) -> Array:
    return soft_threshold(w - eta * cross_entropy_gradient(w, X, y), t)


def _spare_intercept(w: Array, t: float) -> Array:
    return _slopes_only(np.full(len(w), t))


EXERCISES = [
    Code(
        "logistic_epoch",
        logistic_epoch,
        epoch_cases,
        topics="11.3",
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
        ],
    ),
    Code(
        "logistic_l2_gradient",
        logistic_l2_gradient,
        penalty_cases,
        starter=careless_l2_gradient,
        topics="11.4",
        hints=[
            "Compare the last term with the formula. Which weights does it touch, and how hard?",
            "Copy `w`, set the copy's first entry to 0, and multiply it by `lam / len(y)`.",
        ],
        mistakes=[
            Mistake(
                "shrinks_intercept",
                lambda w, X, y, lam: cross_entropy_gradient(w, X, y) + lam / len(y) * w,
                "The strength is right now, but you still penalise the intercept, which drags "
                "every probability towards ½.",
                "M11.5",
            ),
            Mistake(
                "n_times_too_strong",
                lambda w, X, y, lam: logistic_l2_gradient(w, X, y, lam * len(y)),
                "The intercept is free now, but the penalty is still too strong. The loss is a "
                "mean, so the penalty must be shared among the points too.",
            ),
            Mistake(
                "keeps_the_half",
                lambda w, X, y, lam: logistic_l2_gradient(w, X, y, lam / 2),
                "The 2 from differentiating the square should cancel the ½ in the penalty.",
            ),
            Mistake(
                "zeroes_intercept_first",
                lambda w, X, y, lam: logistic_l2_gradient(_slopes_only(w), X, y, lam),
                "You zero the intercept before you compute the probabilities. It leaves the "
                "penalty, not the model. Is your second name for `w` really a copy?",
            ),
            Mistake(
                "freezes_intercept",
                lambda w, X, y, lam: _slopes_only(logistic_l2_gradient(w, X, y, lam)),
                "Your intercept's partial derivative is 0, so it could never be learned. Only "
                "the penalty's part should vanish.",
            ),
        ],
    ),
    Code(
        "logistic_newton",
        logistic_newton,
        newton_cases,
        topics="11.3 11.4",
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
        ],
    ),
    Code(
        "logistic_l1_step",
        logistic_l1_step,
        l1_cases,
        topics="11.4",
        hints=[
            "First step as if there were no penalty. Then shrink every entry but the first.",
            "The threshold is `eta * lam / (2 * len(y))`.",
            "If `v` holds the weights after the gradient step, replace `v[1:]` by "
            "`soft_threshold(v[1:], t)`.",
        ],
        mistakes=[
            Mistake(
                "shrinks_intercept",
                lambda w, X, y, lam, eta: _l1_with(w, X, y, eta, eta * lam / (2 * len(y))),
                "You threshold the intercept too. It takes the gradient step and nothing more.",
                "M11.5",
            ),
            Mistake(
                "no_half",
                lambda w, X, y, lam, eta: logistic_l1_step(w, X, y, 2 * lam, eta),
                "Your threshold is twice too large. The penalty has λ/2, and no square cancels it.",
            ),
            Mistake(
                "not_over_n",
                lambda w, X, y, lam, eta: logistic_l1_step(w, X, y, lam * len(y), eta),
                "Your threshold is n times too large. We descend J/n, so the penalty is over n too.",
            ),
            Mistake(
                "no_step_size",
                lambda w, X, y, lam, eta: logistic_l1_step(w, X, y, lam / eta, eta),
                "Your threshold ignores the step size. A smaller step should shrink less.",
            ),
            Mistake(
                "steps_past_zero",
                lambda w, X, y, lam, eta: (
                    _l1_with(w, X, y, eta, 0)
                    - np.sign(w) * _spare_intercept(w, eta * lam / (2 * len(y)))
                ),
                "You add the slope of |w| to the gradient, so weights hop over zero and never "
                "rest there. Threshold after the step.",
            ),
            Mistake(
                "freezes_intercept",
                lambda w, X, y, lam, eta: np.append(w[0], logistic_l1_step(w, X, y, lam, eta)[1:]),
                "Your intercept never moves. It is spared the threshold, but not the gradient step.",
            ),
        ],
    ),
]
