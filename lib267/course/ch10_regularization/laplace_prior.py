"""Chapter 10's exercises on the lasso."""

from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, TOY_Y, design, numbers
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.lasso import Proximal, soft_threshold
from lib267.optimize import descend
from lib267.regression import mse_gradient


def threshold_cases(rng: Rng) -> Cases:
    yield np.array([5.0, 1.0, -1.0, -5.0]), 2.0
    yield np.array([1.5, -1.5, 0.0, 4.0, -0.25]), 1.5
    yield numbers(rng, 5), 0.0
    for size in (6, 11):
        yield numbers(rng, size), round(rng.uniform(0.3, 1.9), 2)


def lasso_descent(X: Array, y: Array, lam: float, eta: float, steps: int) -> Array:
    start, rule = np.zeros(X.shape[1]), Proximal(eta, lam, len(y))
    return descend(lambda w: mse_gradient(w, X, y), start, rule, steps)[-1]


def descent_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y, 6.0, 0.1, 1
    yield TOY_DESIGN, TOY_Y, 6.0, 0.1, 2
    yield TOY_DESIGN, TOY_Y, 60.0, 0.1, 3
    yield TOY_DESIGN, TOY_Y, 0.6, 0.1, 4
    for n, d, steps in [(6, 2, 3), (9, 4, 5), (12, 3, 20)]:
        yield design(rng, n, d), numbers(rng, n, mean=1), round(rng.uniform(3, 9), 1), 0.05, steps


def _faulty_descent(X: Array, y: Array, lam: float, eta: float, steps: int, fault: str) -> Array:
    w = np.zeros(X.shape[1])
    t = np.full(len(w), eta * lam / (2 * len(y)))
    t[0] *= fault == "intercept"
    for step in range(steps):
        u = w - eta * mse_gradient(w, X, y)
        if fault == "sign":
            w = u - t * np.sign(w)
        elif fault == "at the end" and step < steps - 1:
            w = u
        else:
            w = soft_threshold(u, t)
    return w


def lasso_lambda_max(X: Array, y: Array) -> float:
    pulls = X[:, 1:].T @ (y - y.mean())
    return 2 * np.abs(pulls).max()


def lambda_max_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y
    for n, d in [(5, 2), (8, 3), (12, 4)]:
        X, y = design(rng, n, d), numbers(rng, n, mean=3)
        # Each way up, so that the strongest pull is negative once.
        yield X, y
        yield X[:, [0, *range(d, 0, -1)]], -y


EXERCISES = [
    Code(
        "soft_threshold",
        soft_threshold,
        threshold_cases,
        topics="10.5",
        hints=[
            "Shorten each entry's size by t, but not below 0. Then give it its sign back.",
            "`np.maximum(a, 0)` compares entry by entry, whereas `np.max` finds the largest entry.",
            "Multiply `np.sign(u)` by the entrywise maximum of `np.abs(u) - t` and 0.",
        ],
        mistakes=[
            Mistake(
                "hard_threshold",
                lambda u, t: np.where(np.abs(u) > t, u, 0),
                "You zero the small entries but leave the rest alone. They move towards 0 too.",
            ),
            Mistake(
                "overshoots",
                lambda u, t: u - t * np.sign(u),
                "Small entries jump past 0 and change sign. They should stop at exactly 0.",
                "M10.5",
            ),
            Mistake(
                "loses_sign",
                lambda u, t: np.maximum(np.abs(u) - t, 0),
                "The sizes are right, but negative entries come back positive.",
            ),
            Mistake(
                "positive_side_only",
                lambda u, t: np.maximum(u - t, 0),
                "Every negative entry becomes 0. It is an entry's size that is compared with t.",
            ),
            Mistake(
                "largest_entry",
                lambda u, t: np.sign(u) * np.max(np.abs(u) - t, 0),
                "`np.max(a, 0)` finds the largest entry along axis 0. You need the function that "
                "compares each entry with 0.",
            ),
            Mistake(
                "python_max",
                lambda u, t: np.sign(u) * max(np.abs(u) - t, 0),
                "Python's `max` compares single numbers. You need numpy's entry-by-entry version.",
            ),
        ],
    ),
    Code(
        "lasso_descent",
        lasso_descent,
        descent_cases,
        topics="10.4 10.5",
        forbid="Proximal Lasso",
        hints=[
            "Each round has two moves: a gradient step that ignores the penalty, then a threshold.",
            "The threshold is ηλ/(2n), and it applies to `w[1:]` only.",
            "In the loop: `w = w - eta * mse_gradient(w, X, y)`, and then "
            "`w[1:] = soft_threshold(w[1:], ...)`.",
        ],
        mistakes=[
            Mistake(
                "thresholds_intercept",
                partial(_faulty_descent, fault="intercept"),
                "You threshold the intercept too. It takes the gradient step, and nothing more.",
            ),
            Mistake(
                "descends_the_kink",
                partial(_faulty_descent, fault="sign"),
                "You put the penalty's slope into the gradient. That hops across 0 and never "
                "lands on it. Threshold after the step instead.",
                "M10.5",
            ),
            Mistake(
                "thresholds_once",
                partial(_faulty_descent, fault="at the end"),
                "You threshold only at the end. The penalty must act after every step.",
            ),
            Mistake(
                "threshold_doubled",
                lambda X, y, lam, eta, steps: lasso_descent(X, y, 2 * lam, eta, steps),
                "Your threshold is twice too large. There is no square to cancel the ½ in λ/2.",
                "M10.4",
            ),
            Mistake(
                "threshold_not_shared",
                lambda X, y, lam, eta, steps: lasso_descent(X, y, lam * len(y), eta, steps),
                "Your threshold is n times too large. The step is on the mean loss, so the "
                "penalty is divided by n too.",
                "M10.1",
            ),
            Mistake(
                "threshold_ignores_step",
                lambda X, y, lam, eta, steps: lasso_descent(X, y, lam / eta, eta, steps),
                "Your threshold ignores η. A smaller step on the loss needs a smaller step on "
                "the penalty.",
            ),
            Mistake(
                "times_n",
                lambda X, y, lam, eta, steps: lasso_descent(X, y, lam * len(y) ** 2, eta, steps),
                "You multiply the threshold by n. Python reads `a / 2 * n` as `(a / 2) * n`.",
            ),
            Mistake(
                "summed_gradient",
                lambda X, y, lam, eta, steps: lasso_descent(
                    X, y, lam / len(y), eta * len(y), steps
                ),
                "You step along the gradient of the summed loss, but the step is on the mean loss.",
            ),
        ],
    ),
    Code(
        "lasso_lambda_max",
        lasso_lambda_max,
        lambda_max_cases,
        equivalent={
            "y - y.mean() -> y.mean() - y": "only the sizes of the pulls count",
            "1: -> 0:": "the pull on the best intercept is 0",
        },
        topics="10.4",
        hints=[
            "With every slope at 0, what is the best intercept? That gives you every prediction.",
            "The pull on slope j is column j dotted with `y - y.mean()`. The kink must hold "
            "against the strongest pull, in either direction.",
            "Find the largest entry of `np.abs(X.T @ (y - y.mean()))`, and set it equal to λ/2.",
        ],
        mistakes=[
            Mistake(
                "gives_pull",
                lambda X, y: lasso_lambda_max(X, y) / 2,
                "That is the strongest pull. The kink holds against pulls up to λ/2, not λ.",
                "M10.4",
            ),
            Mistake(
                "halves_pull",
                lambda X, y: lasso_lambda_max(X, y) / 4,
                "You halve the strongest pull. It is λ that is halved: solve for λ.",
            ),
            Mistake(
                "intercept_zeroed",
                lambda X, y: 2 * np.abs(X[:, 1:].T @ y).max(),
                "You set the intercept to 0 as well. It is unpenalised, so it still fits the data.",
                "M10.2",
            ),
            Mistake(
                "intercept_penalised",
                lambda X, y: 2 * np.abs(X.T @ y).max(),
                "You treat the intercept as one more weight to be held at 0. It is unpenalised, "
                "so it still fits the data.",
                "M10.2",
            ),
            Mistake(
                "upward_pulls_only",
                lambda X, y: 2 * (X[:, 1:].T @ (y - y.mean())).max(),
                "You look only at the most positive pull. A negative pull frees a slope just as well.",
            ),
            Mistake(
                "mean_pull",
                lambda X, y: lasso_lambda_max(X, y) / len(y),
                "You average over the points, but J sums over them.",
            ),
        ],
    ),
]
