"""Chapter 11's exercises on the two penalties."""

from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.classification import cross_entropy_gradient
from lib267.course.cases import non_negative, numbers
from lib267.course.ch11_logistic_regression.model import fit_cases, labelled
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.lasso import Proximal, soft_threshold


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
    yield numbers(rng, 3, sd=0.4), *labelled(rng, 6, 2), 0.0


def _slopes_only(w: Array) -> Array:
    return w * (np.arange(len(w)) > 0)


def logistic_l1_step(w: Array, X: Array, y: Array, lam: float, eta: float) -> Array:
    return Proximal(eta, lam, len(y))(w, cross_entropy_gradient(w, X, y), None)[0]


def l1_cases(rng: Rng) -> Cases:
    for w, X, y in fit_cases(rng):
        yield w, X, y, 0.6 * len(y), 0.4
    yield numbers(rng, 7, sd=0.5), *labelled(rng, 10, 6), 30.0, 0.3
    yield numbers(rng, 3, sd=0.4), *labelled(rng, 6, 2), 0.0, 0.3


def _l1_with(w: Array, X: Array, y: Array, eta: float, t: float | Array) -> Array:
    return soft_threshold(w - eta * cross_entropy_gradient(w, X, y), t)


def _spare_intercept(w: Array, t: float) -> Array:
    return _slopes_only(np.full(len(w), t))


def _faulty_l1(w: Array, X: Array, y: Array, lam: float, eta: float, fault: str) -> Array:
    t = _spare_intercept(w, eta * lam / (2 * len(y)))
    step = eta * cross_entropy_gradient(w, X, y)
    v = w - step
    return {
        "old weights": np.append(v[0], soft_threshold(w, t)[1:]),
        "never stored": v,
        "uphill": soft_threshold(w + step, t),
        "l2 too": soft_threshold(w - eta * logistic_l2_gradient(w, X, y, lam), t),
        "hard": v * (np.abs(v) > t),
        "no stop": v - np.sign(v) * t,
        "no sign": np.append(v[0], np.maximum(np.abs(v) - t, 0)[1:]),
    }[fault]


EXERCISES = [
    Code(
        "logistic_l2_gradient",
        logistic_l2_gradient,
        penalty_cases,
        starter=careless_l2_gradient,
        topics="11.4",
        inapplicable=MODERATE | non_negative("lam"),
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
            Mistake(
                "divides_by_weights",
                lambda w, X, y, lam: logistic_l2_gradient(w, X, y, lam * len(y) / len(w)),
                "You divide the penalty by the number of weights. n is the number of points.",
            ),
            Mistake(
                "rewards_size",
                lambda w, X, y, lam: logistic_l2_gradient(w, X, y, -lam),
                "You subtract the penalty's gradient. The minus sign belongs to the descent step.",
            ),
            Mistake(
                "keeps_the_two",
                lambda w, X, y, lam: logistic_l2_gradient(w, X, y, 2 * lam),
                "Your penalty term is twice too large. The ½ in J cancels the 2 from the square.",
            ),
            Mistake(
                "averages_twice",
                lambda w, X, y, lam: logistic_l2_gradient(w, X, y, lam * len(y)) / len(y),
                "You divide the whole gradient by n, though its first term was a mean already.",
            ),
            Mistake(
                "spares_last_weight",
                lambda w, X, y, lam: (
                    cross_entropy_gradient(w, X, y) + lam / len(y) * np.append(w[:-1], 0)
                ),
                "You spare the last weight. The intercept is the first.",
            ),
        ],
    ),
    Code(
        "logistic_l1_step",
        logistic_l1_step,
        l1_cases,
        topics="11.4",
        inapplicable=MODERATE,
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
            Mistake(
                "missing_brackets",
                lambda w, X, y, lam, eta: logistic_l1_step(w, X, y, lam * len(y) ** 2, eta),
                "Your threshold is multiplied by n. `/ 2 * n` divides by 2 alone: bracket the 2n.",
            ),
            Mistake(
                "divides_by_weights",
                lambda w, X, y, lam, eta: logistic_l1_step(w, X, y, lam * len(y) / len(w), eta),
                "Your threshold divides by the number of weights. n is the number of points.",
            ),
            Mistake(
                "threshold_is_lam",
                lambda w, X, y, lam, eta: _l1_with(w, X, y, eta, _spare_intercept(w, lam)),
                "You threshold by λ itself. The distance t depends on η and n too.",
            ),
            Mistake(
                "zeroes_intercept",
                lambda w, X, y, lam, eta: _slopes_only(logistic_l1_step(w, X, y, lam, eta)),
                "Your intercept comes back as 0. It should keep its value from the gradient step.",
            ),
            Mistake(
                "thresholds_old_weights",
                partial(_faulty_l1, fault="old weights"),
                "You threshold the old slopes, so their gradient step is lost. Threshold v.",
            ),
            Mistake(
                "never_thresholds",
                partial(_faulty_l1, fault="never stored"),
                "That is the gradient step alone. `soft_threshold` returns a new array: store it.",
            ),
            Mistake(
                "climbs",
                partial(_faulty_l1, fault="uphill"),
                "Your gradient step goes uphill. Subtract the gradient.",
            ),
            Mistake(
                "both_penalties",
                partial(_faulty_l1, fault="l2 too"),
                "Your gradient has the L2 penalty in it. Step on the cross-entropy alone.",
            ),
            Mistake(
                "hard_threshold",
                partial(_faulty_l1, fault="hard"),
                "You zero the small weights, but leave the large ones. They move by t too.",
            ),
            Mistake(
                "does_not_stop",
                partial(_faulty_l1, fault="no stop"),
                "Your small weights pass through zero. They should stop there.",
            ),
            Mistake(
                "loses_sign",
                partial(_faulty_l1, fault="no sign"),
                "You shrink each weight's size, but do not give it back its sign.",
            ),
        ],
    ),
]
