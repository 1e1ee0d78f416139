"""Chapter 9's exercises on training error, and on the ways in which an error can flatter."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, design, far, numbers
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.regression import least_squares

Predictor = Callable[[Array], Array]
Cost = Callable[[Array, Array], Array]


def empirical_error(f: Predictor, cost: Cost, x: Array, y: Array) -> float:
    return cost(f(x), y).mean()


def _doubled(x: Array) -> Array:
    """2 * x"""
    return 2 * np.asarray(x)


def _is_positive(x: Array) -> Array:
    """1 where x > 0, else 0"""
    return 1 * (np.asarray(x) > 0)


def _squared(y_hat: Array, y: Array) -> Array:
    """(y_hat - y) ** 2"""
    return np.subtract(y_hat, y) ** 2


def _lopsided(y_hat: Array, y: Array) -> Array:
    """3 for each unit too low, 1 for each unit too high"""
    miss = np.subtract(y_hat, y)
    return np.maximum(miss, -3 * miss)


def cost_cases(rng: Rng) -> Cases:
    yield _doubled, _squared, TOY_X, TOY_Y
    yield _doubled, _lopsided, TOY_X, TOY_Y
    yield _is_positive, _lopsided, numbers(rng, 9), rng.integers(0, 2, 9)
    yield _doubled, _lopsided, numbers(rng, 6), numbers(rng, 6)


def optimism_trial(X: Array, w: Array, var: float, rng: Rng) -> tuple[float, float]:
    y = X @ w + rng.normal(0, np.sqrt(var), len(X))
    y_fresh = X @ w + rng.normal(0, np.sqrt(var), len(X))
    y_hat = X @ least_squares(X, y)
    return np.mean((y_hat - y) ** 2), np.mean((y_hat - y_fresh) ** 2)


TRIALS = 400


def average_of_trials(answer: Callable[..., Any], X: Array, w: Array, var: float, rng: Rng) -> Any:
    results = [answer(X, w, var, rng) for _ in range(TRIALS)]
    if results[0] is None:
        return None
    return {"averages": np.mean(results, axis=0), "sds": np.std(results, axis=0)}


def optimism_cases(rng: Rng) -> Cases:
    for n, d, var in [(5, 2, 9.0), (60, 0, round(rng.uniform(0.05, 0.15), 2))]:
        yield design(rng, n, d), numbers(rng, d + 1, mean=3, sd=0.5), var, rng


def verify_optimism(
    summary: dict[str, Array], X: Array, _: Array, var: float, __: Rng
) -> str | None:
    got, sds = summary["averages"], summary["sds"]
    n, q = X.shape
    means = var * np.array([n - q, n + q]) / n
    # The residuals have covariance σ²(I - H), and σ²(I + H) on fresh targets; H projects onto X.
    errors = var * np.sqrt(2 * np.array([n - q, n + 3 * q]) / TRIALS) / n
    if not far(got, means, errors):
        # With many points an MSE is nearly Gaussian, so its log sd has a known standard error.
        if n >= 50 and far(np.log(sds / errors / np.sqrt(TRIALS)), 0, np.sqrt(0.6 / TRIALS)):
            return (
                "Your errors are right on average, but not in spread. Is every noise draw separate?"
            )
        return None
    if np.isclose(*got):
        return "same_targets"
    if got[0] < 1e-9 * var:
        return "one_shared_draw"
    signatures = {
        "variance_as_scale": var * means,
        "sums": n * means,
        "wrong_order": means[::-1],
        "true_weights": [var, var],
        "refits": [means[0], means[0]],
        "no_fresh_noise": [means[0], var * q / n],
        "noise_on_noise": [means[0], means[0] + var],
        "takes_root": np.sqrt(means),
    }
    gaps = {name: np.abs(np.log(np.divide(got, pair))).max() for name, pair in signatures.items()}
    nearest = min(gaps, key=gaps.__getitem__)
    if gaps[nearest] < 0.2:
        return nearest
    return (
        f"Over {TRIALS} calls your two errors average {got[0]:.3g} and {got[1]:.3g}, but they "
        f"should be near {means[0]:.3g} and {means[1]:.3g}. Check that each point gets noise of "
        "its own, and that both results are mean squared errors."
    )


def _trial_scoring(
    scored: Callable[..., tuple[Array, Array]], X: Array, w: Array, var: float, rng: Rng
) -> tuple[float, ...]:
    """A trial whose two sets of misses are `scored(fit, truth, y, y_fresh)`."""
    y, y_fresh = X @ w + rng.normal(0, np.sqrt(var), (2, len(X)))
    misses = scored(lambda targets: X @ np.linalg.lstsq(X, targets)[0], X @ w, y, y_fresh)
    return tuple(np.mean(np.square(misses), axis=1))


def best_guesser(y: Array, candidates: int, rng: Rng) -> float:
    guesses = rng.integers(0, 2, (candidates, len(y)))
    return np.mean(guesses == y, axis=1).max()


def best_score_chances(candidates: int, m: int) -> Array:
    """The chance that the best of some coin-flippers gets 0, 1, ..., m labels right."""
    at_most = scipy.special.bdtr(np.arange(m + 1), m, 0.5) ** candidates
    return np.diff(at_most, prepend=0)


def contests(answer: Callable[..., Any], y: Array, candidates: int, rng: Rng, calls: int) -> Any:
    results = [answer(y, candidates, rng) for _ in range(calls)]
    return None if results[0] is None else np.ravel(results)


def guesser_cases(rng: Rng) -> Cases:
    for candidates, zeros, ones, calls in [(8, 2, 5, 120), (1, 4, 1, 600), (3, 3, 8, 150)]:
        yield rng.permutation([0] * zeros + [1] * ones), candidates, rng, calls


def verify_guessers(got: Array, y: Array, candidates: int, _: Rng, calls: int) -> str | None:
    m = len(y)
    shares, chances = np.arange(m + 1) / m, best_score_chances(candidates, m)
    mean = chances @ shares
    sd = np.sqrt(chances @ (shares - mean) ** 2)
    if len(got) != calls:
        return "several_numbers"
    if np.ptp(got) == 0:
        return "never_varies"
    if got.max() > m:
        return "Return the accuracy as a share between 0 and 1, not as a percentage."
    if got.max() > 1:
        return "returns_position" if got.min() == 0 and candidates > 1 else "returns_count"
    possible = np.allclose(got * m, np.round(got * m))
    if possible and not far(got.mean(), mean, sd / np.sqrt(calls)):
        return None
    if not far(got.mean(), 0.5, got.std() / np.sqrt(calls)):
        return "one_set_of_guesses" if possible else "averages_candidates"
    if not possible and np.allclose(got * candidates, np.round(got * candidates)):
        return "wrong_axis"
    if not possible:
        return f"With {m} labels, an accuracy is a whole number of right guesses divided by {m}."
    return (
        f"Over {calls} calls with `candidates = {candidates}` your result averages "
        f"{got.mean():.2f}, but it should be near {mean:.2f}. Is every guess a fair 0 or 1, and "
        "do you keep the highest accuracy?"
    )


def _hits(y: Array, candidates: int, rng: Rng) -> Array:
    return rng.integers(0, 2, (candidates, len(y))) == y


EXERCISES = [
    Code(
        "empirical_error",
        empirical_error,
        cost_cases,
        topics="9.1",
        hints=[
            "There are three steps: predict, price each prediction, and average.",
            "`f(x)` holds the predictions. They are the first argument of `cost`.",
        ],
        mistakes=[
            Mistake(
                "total_cost",
                lambda f, cost, x, y: np.sum(cost(f(x), y)),
                "That is the total cost. It doubles if you list every point twice, so it cannot "
                "be compared between sets of different sizes.",
                "M9.12",
            ),
            Mistake(
                "swapped_arguments",
                lambda f, cost, x, y: np.mean(cost(y, f(x))),
                "You pass the target where `cost` expects the prediction. Too high and too low "
                "need not cost the same.",
            ),
            Mistake(
                "always_squared",
                lambda f, cost, x, y: np.mean((f(x) - y) ** 2),
                "You always use the squared cost. The function `cost` says what a miss costs here.",
            ),
            Mistake(
                "no_prediction",
                lambda f, cost, x, y: np.mean(cost(x, y)),
                "You compare the inputs with the targets. It is the predictions that are judged.",
            ),
            Mistake(
                "cost_of_means",
                lambda f, cost, x, y: cost(f(x).mean(), y.mean()),
                "You average before taking the cost, so misses in opposite directions cancel.",
            ),
            Mistake(
                "not_averaged",
                lambda f, cost, x, y: cost(f(x), y),
                "Those are the costs of the separate points. The error is one number.",
            ),
        ],
    ),
    Code(
        "optimism_trial",
        optimism_trial,
        optimism_cases,
        driver=average_of_trials,
        verify=verify_optimism,
        equivalent={
            "X @ w + rng.normal(0, np.sqrt(var), len(X)) -> "
            "X @ w - rng.normal(0, np.sqrt(var), len(X))": "the noise is symmetric"
        },
        topics="9.1",
        hints=[
            "There are two sets of targets, but only one fit.",
            "Each set of targets is `X @ w + rng.normal(0, np.sqrt(var), len(X))`.",
            "`y_hat = X @ least_squares(X, y)`. Score that same `y_hat` against both sets.",
        ],
        mistakes=[
            Mistake(
                "same_targets",
                partial(_trial_scoring, lambda fit, truth, y, new: (fit(y) - y, fit(y) - y)),
                "Your two errors are equal. The fresh targets need a second draw of the noise.",
            ),
            Mistake(
                "refits",
                partial(_trial_scoring, lambda fit, truth, y, new: (fit(y) - y, fit(new) - new)),
                "You seem to fit again on the fresh targets, which makes both results training "
                "errors. The second should score the first fit.",
            ),
            Mistake(
                "true_weights",
                partial(_trial_scoring, lambda fit, truth, y, new: (truth - y, truth - new)),
                "Both errors average σ², as those of the true `w` would. Use `w` only to make the "
                "targets, and predict with fitted weights.",
            ),
            Mistake(
                "no_fresh_noise",
                partial(_trial_scoring, lambda fit, truth, y, new: (fit(y) - y, fit(y) - truth)),
                "Your second error seems to be measured against `X @ w`. Fresh targets are noisy too.",
            ),
            Mistake(
                "noise_on_noise",
                partial(
                    _trial_scoring,
                    lambda fit, truth, y, new: (fit(y) - y, fit(y) - y - new + truth),
                ),
                "Your fresh targets seem to be the old ones plus more noise. Start again from `X @ w`.",
            ),
            Mistake(
                "one_shared_draw",
                lambda X, w, var, rng: (0.0, 2 * var * rng.normal() ** 2),
                "Your fit is perfect, so its targets have no scatter. Each point needs a noise draw "
                "of its own: give `rng.normal` a size.",
            ),
            Mistake(
                "takes_root",
                lambda *args: np.sqrt(optimism_trial(*args)),
                "Those look like RMSEs. The formulas are for mean squared errors.",
            ),
            Mistake(
                "variance_as_scale",
                lambda X, w, var, rng: optimism_trial(X, w, var**2, rng),
                "Your noise has variance `var` squared: `rng.normal` takes a standard deviation.",
            ),
            Mistake(
                "sums",
                lambda X, w, var, rng: len(X) * np.array(optimism_trial(X, w, var, rng)),
                "Your errors are n times too large. Average the squared misses over the points.",
                "M9.12",
            ),
            Mistake(
                "wrong_order",
                lambda *args: optimism_trial(*args)[::-1],
                "Your first error is the larger. The training error comes first, and it is the "
                "one that the fit has pushed down.",
                "M9.1",
            ),
        ],
    ),
    Code(
        "best_guesser",
        best_guesser,
        guesser_cases,
        driver=contests,
        verify=verify_guessers,
        any_size=True,
        equivalent={"guesses == y -> guesses != y": "the opposite of a fair guess is a fair guess"},
        topics="9.3",
        hints=[
            "Give each candidate its own row of guesses, score each row, and keep the highest.",
            "`rng.integers(0, 2, (candidates, len(y)))` makes all the guesses at once.",
            "`(guesses == y).mean(axis=1)` has one accuracy for each candidate.",
        ],
        mistakes=[
            Mistake(
                "averages_candidates",
                lambda y, c, rng: _hits(y, c, rng).mean(),
                "That is the average candidate's accuracy. Selection reports the best one's.",
            ),
            Mistake(
                "one_set_of_guesses",
                lambda y, c, rng: _hits(y, 1, rng).mean(),
                "Your winner scores like a single guesser. Each candidate needs guesses of its "
                "own, and all of them must be compared.",
            ),
            Mistake(
                "never_varies",
                lambda y, c, rng: np.mean(rng.integers(0, 1, len(y)) == y),
                "Every call gives the same result. Each label needs its own random guess, exactly 0 "
                "or 1. Mind that `rng.integers` leaves out its upper limit.",
            ),
            Mistake(
                "several_numbers",
                lambda y, c, rng: _hits(y, c, rng).mean(axis=1),
                "Each call returns several numbers. We want just one, the winner's accuracy.",
            ),
            Mistake(
                "returns_count",
                lambda y, c, rng: _hits(y, c, rng).sum(axis=1).max(),
                "That is a number of right guesses. An accuracy is their share of all the labels.",
            ),
            Mistake(
                "returns_position",
                lambda y, c, rng: _hits(y, c, rng).sum(axis=1).argmax(),
                "That says which candidate won. We want the winner's accuracy.",
            ),
            Mistake(
                "wrong_axis",
                lambda y, c, rng: _hits(y, c, rng).mean(axis=0).max(),
                "You average over the candidates and pick the best label. It should be the other "
                "way round.",
            ),
        ],
    ),
]
