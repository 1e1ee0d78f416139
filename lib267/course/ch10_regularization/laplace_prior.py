"""Chapter 10's exercises on the lasso."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, TOY_Y, design, numbers
from lib267.course.structured import structured_data
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.lasso import Proximal, soft_threshold
from lib267.optimize import descend
from lib267.regression import least_squares, mse_gradient


def threshold_cases(rng: Rng) -> Cases:
    yield np.array([5.0, 1.0, -1.0, -5.0]), 2.0
    yield np.array([1.5, -1.5, 0.0, 4.0, -0.25]), 1.5
    yield numbers(rng, 5), 0.0
    for size in (6, 11):
        yield numbers(rng, size), round(rng.uniform(0.3, 1.9), 2)
    yield np.array([1e6, 2.0, 2.0, -1e6]), 3.0
    yield np.zeros(3), 0.5


def lasso_descent(X: Array, y: Array, lam: float, eta: float, steps: int) -> Array:
    start, rule = np.zeros(X.shape[1]), Proximal(eta, lam, len(y))
    return descend(lambda w: mse_gradient(w, X, y), start, rule, steps)[-1]


def descent_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y, 6.0, 0.1, 1
    yield TOY_DESIGN, TOY_Y, 6.0, 0.1, 2
    yield TOY_DESIGN, TOY_Y, 60.0, 0.1, 3
    yield TOY_DESIGN, TOY_Y, 0.3, 0.1, 4
    for n, d, steps in [(6, 2, 3), (9, 4, 5), (12, 3, 20)]:
        yield design(rng, n, d), numbers(rng, n, mean=1), round(rng.uniform(3, 9), 1), 0.05, steps
    for X, y in structured_data(rng):
        yield X, y, 4.0, 0.05, 3
    yield TOY_DESIGN, TOY_Y, 6.0, 0.1, 0
    # Every step is tiny, as if it had converged, but together they count.
    yield TOY_DESIGN, 1e-7 * TOY_Y, 0.0, 0.01, 40


def _faulty_descent(X: Array, y: Array, lam: float, eta: float, steps: int, fault: str) -> Array:
    w = np.full(X.shape[1], float(fault == "ones"))
    t = np.full(len(w), eta * lam / (2 * len(y)))
    t[0] *= fault == "intercept"
    for step in range(steps):
        u = w - eta * mse_gradient(w, X, y)
        if fault == "sign":
            w = u - t * np.sign(w)
        elif fault == "at the end" and step < steps - 1:
            w = u
        elif fault == "threshold first":
            w = soft_threshold(w, t)
            w = w - eta * mse_gradient(w, X, y)
        else:
            w = soft_threshold(u, t)
        w[0] *= fault != "frozen"
    return w


def _threshold_times(factor: Callable[[Array, float], float]) -> Callable[..., Array]:
    """The descent, with its threshold multiplied by `factor(X, eta)`."""
    return lambda X, y, lam, eta, steps: lasso_descent(X, y, lam * factor(X, eta), eta, steps)


def _step_times(factor: Callable[[Array], float]) -> Callable[..., Array]:
    """The descent, with its step on the loss multiplied by `factor(X)`."""

    def descent(X: Array, y: Array, lam: float, eta: float, steps: int) -> Array:
        w = np.zeros(X.shape[1])
        for _ in range(steps):
            w = w - factor(X) * eta * mse_gradient(w, X, y)
            w[1:] = soft_threshold(w[1:], eta * lam / (2 * len(y)))
        return w

    return descent


def _rounds(count: Callable[[int], int]) -> Callable[..., Array]:
    return lambda X, y, lam, eta, steps: lasso_descent(X, y, lam, eta, count(steps))


def lasso_lambda_max(X: Array, y: Array) -> float:
    pulls = X[:, 1:].T @ (y - y.mean())
    return 2 * np.abs(pulls).max()


def _from_pulls(summary: Callable[[Array], float | Array]) -> Callable[..., float | Array]:
    return lambda X, y: 2 * summary(X[:, 1:].T @ (y - y.mean()))


def _from_prediction(y_hat: Callable[[Array, Array], float | Array]) -> Callable[..., float]:
    return lambda X, y: 2 * np.abs(X[:, 1:].T @ (y - y_hat(X, y))).max()


def lambda_max_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y
    yield TOY_DESIGN, -TOY_Y
    for n, d in [(5, 2), (8, 3), (12, 4)]:
        X, y = design(rng, n, d), numbers(rng, n, mean=3)
        # Each way up, so that the strongest pull is negative once.
        yield X, y
        yield X[:, [0, *range(d, 0, -1)]], -y
    yield from structured_data(rng)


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
            Mistake(
                "size_of_difference",
                lambda u, t: np.sign(u) * np.abs(u - t),
                "You take the size of u - t. Take the size of u first, then subtract t, and stop "
                "at 0.",
            ),
            Mistake(
                "bounces_back",
                lambda u, t: np.abs(np.abs(u) - t) * np.sign(u),
                "Small entries bounce back from 0. They should stop there.",
            ),
            Mistake(
                "minimum_for_maximum",
                lambda u, t: np.sign(u) * np.minimum(np.abs(u) - t, 0),
                "You keep the smaller of the shortened size and 0. A size is never negative, so "
                "keep the larger.",
            ),
            Mistake(
                "always_subtracts",
                lambda u, t: np.where(np.abs(u) > t, u - t, 0),
                "You subtract t from negative entries too, which moves them away from 0.",
            ),
            Mistake(
                "always_subtracts_at_t",
                lambda u, t: np.where(np.abs(u) >= t, u - t, 0),
                "You subtract t from negative entries too, which moves them away from 0.",
            ),
            Mistake(
                "small_entries_kept",
                lambda u, t: np.where(np.abs(u) > t, u - t * np.sign(u), u),
                "You leave the small entries as they are. They should become 0.",
            ),
            Mistake(
                "keeps_the_clipped_part",
                lambda u, t: np.clip(u, -t, t),
                "That is the part of each entry that should be taken away. Return what is left.",
            ),
            Mistake(
                "times_entry",
                lambda u, t: u * np.maximum(np.abs(u) - t, 0),
                "You multiply by the entry itself. Only its sign should come back.",
            ),
            Mistake(
                "threshold_halved",
                lambda u, t: soft_threshold(u, t / 2),
                "You halve t. The ½ belongs to λ/2, which the caller passes as t.",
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
                _threshold_times(lambda X, eta: 2),
                "Your threshold is twice too large. There is no square to cancel the ½ in λ/2.",
                "M10.4",
            ),
            Mistake(
                "threshold_not_shared",
                _threshold_times(lambda X, eta: len(X)),
                "Your threshold is n times too large. The step is on the mean loss, so the "
                "penalty is divided by n too.",
                "M10.1",
            ),
            Mistake(
                "threshold_ignores_step",
                _threshold_times(lambda X, eta: 1 / eta),
                "Your threshold ignores η. A smaller step on the loss needs a smaller step on "
                "the penalty.",
            ),
            Mistake(
                "times_n",
                _threshold_times(lambda X, eta: len(X) ** 2),
                "You multiply the threshold by n. Python reads `a / 2 * n` as `(a / 2) * n`.",
            ),
            Mistake(
                "summed_gradient",
                _step_times(len),
                "You step along the gradient of the summed loss, but the step is on the mean loss.",
            ),
            Mistake(
                "intercept_frozen",
                partial(_faulty_descent, fault="frozen"),
                "Your intercept stays at 0. It skips the threshold, but it must still take the "
                "gradient step.",
            ),
            Mistake(
                "thresholds_first",
                partial(_faulty_descent, fault="threshold first"),
                "You threshold before the gradient step, which then moves the zeros again. "
                "Threshold last.",
            ),
            Mistake(
                "starts_from_ones",
                partial(_faulty_descent, fault="ones"),
                "You start with every weight at 1. Start at 0.",
            ),
            Mistake(
                "no_threshold",
                _threshold_times(lambda X, eta: 0),
                "That is plain gradient descent. Is the result of the threshold stored back in "
                "the weights?",
            ),
            Mistake(
                "threshold_is_half_lambda",
                _threshold_times(lambda X, eta: len(X) / eta),
                "Your threshold is λ/2, as for a whole fit. One step on the mean loss scales it "
                "by η/n.",
            ),
            Mistake(
                "threshold_is_lambda",
                _threshold_times(lambda X, eta: 2 * len(X) / eta),
                "Your threshold is λ itself. One step on the mean objective scales it by η/(2n).",
            ),
            Mistake(
                "threshold_is_eta_lambda",
                _threshold_times(lambda X, eta: 2 * len(X)),
                "Your threshold is ηλ. In the mean objective the penalty is divided by 2n.",
            ),
            Mistake(
                "slopes_stay_at_zero",
                _threshold_times(lambda X, eta: 1e12),
                "Your slopes never leave 0. Do you threshold the old weights, in place of those "
                "after the step?",
            ),
            Mistake(
                "climbs",
                _step_times(lambda X: -1),
                "You step uphill. The gradient has `X @ w - y` in it, and is subtracted.",
            ),
            Mistake(
                "gradient_doubled",
                _step_times(lambda X: 2),
                "Your gradient is twice too large. The loss has a ½ that cancels the 2.",
            ),
            Mistake(
                "averaged_twice",
                _step_times(lambda X: 1 / len(X)),
                "You divide the gradient by n twice. `mse_gradient` is a mean already.",
            ),
            Mistake(
                "one_round",
                _rounds(lambda steps: 1),
                "Your result is that of one round. Is `return` inside the loop, or does each "
                "round start from the same weights?",
            ),
            Mistake(
                "one_round_short", _rounds(lambda steps: steps - 1), "You do one round too few."
            ),
            Mistake(
                "one_round_over", _rounds(lambda steps: steps + 1), "You do one round too many."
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
            Mistake(
                "size_of_the_highest",
                _from_pulls(lambda pulls: abs(pulls.max())),
                "You take the highest pull, and then its size. A negative pull may be stronger, "
                "so take the sizes first.",
            ),
            Mistake(
                "keeps_sign",
                _from_pulls(lambda pulls: pulls[np.abs(pulls).argmax()]),
                "You find the strongest pull, but keep its sign. λ depends on its size.",
            ),
            Mistake(
                "weakest_pull",
                _from_pulls(lambda pulls: np.abs(pulls).min()),
                "That silences only the slope with the weakest pull. To hold them all, λ must "
                "match the strongest.",
            ),
            Mistake(
                "adds_pulls",
                _from_pulls(lambda pulls: np.abs(pulls).sum()),
                "You add up the pulls. Each slope has a kink of its own, so only the strongest "
                "matters.",
            ),
            Mistake(
                "one_for_each_slope",
                _from_pulls(np.abs),
                "That is one λ for each slope. Return the one that silences them all.",
            ),
            Mistake(
                "last_slope_only",
                _from_pulls(lambda pulls: abs(pulls[-1])),
                "Only the last slope's pull counts. Keep the strongest of them all.",
            ),
            Mistake(
                "skips_last_slope",
                _from_pulls(lambda pulls: np.abs(pulls[:-1]).max(initial=0)),
                "You leave out the last column. Does a loop stop one short?",
            ),
            Mistake(
                "sizes_before_sum",
                lambda X, y: 2 * (np.abs(X[:, 1:].T) @ np.abs(y - y.mean())).max(),
                "You take each point's size before summing. Points that pull in opposite "
                "directions should cancel.",
            ),
            Mistake(
                "least_squares_intercept",
                _from_prediction(lambda X, y: least_squares(X, y)[0]),
                "You use the intercept of the full least-squares fit. With every slope at 0, "
                "another one is best.",
            ),
            Mistake(
                "least_squares_fit",
                _from_prediction(lambda X, y: X @ least_squares(X, y)),
                "You get 0, as for the least-squares fit, where every pull vanishes. Find the "
                "pulls with all the slopes at 0.",
            ),
        ],
    ),
]
