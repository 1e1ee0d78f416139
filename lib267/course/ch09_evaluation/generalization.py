"""Chapter 9's exercises on the empirical error, and on how selection flatters it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, balanced, far, numbers
from lib267.exercises import Cases, Code, Mistake, Rng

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
    yield _doubled, _lopsided, balanced(rng, 6), balanced(rng, 6)
    yield _doubled, _squared, np.zeros(3), np.zeros(3)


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
    # The lone candidate comes first: if it is unfair, that explains the other failures.
    for candidates, zeros, ones, calls in [(1, 4, 1, 600), (8, 2, 5, 120), (3, 3, 8, 150)]:
        yield rng.permutation([0] * zeros + [1] * ones), candidates, rng, calls
    yield np.zeros(6, int), 4, rng, 150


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
    if np.isclose(np.abs(got - 0.5), abs(y.mean() - 0.5)).all():
        return "one_guess_for_all"
    possible = np.allclose(got * m, np.round(got * m))
    if possible and not far(got.mean(), mean, sd / np.sqrt(calls)):
        return None
    if not far(got.mean(), 0.5, got.std() / np.sqrt(calls)):
        return "one_set_of_guesses" if possible else "averages_candidates"
    if possible and not far(got.mean(), 1 - mean, sd / np.sqrt(calls)):
        return "keeps_the_worst"
    if possible and candidates == 1:
        return "guesses_from_labels" if got.mean() > 0.5 else "impossible_guesses"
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
            Mistake(
                "squares_the_cost",
                lambda f, cost, x, y: np.mean(cost(f(x), y) ** 2),
                "You square the costs. `cost` has done any squaring that is needed.",
            ),
            Mistake(
                "first_point_only",
                lambda f, cost, x, y: cost(f(x), y)[0] / len(y),
                "Only the first point's cost counts. Is your `return` inside the loop?",
            ),
            Mistake(
                "last_point_only",
                lambda f, cost, x, y: cost(f(x), y)[-1] / len(y),
                "Only the last point's cost counts. Does your loop overwrite the total, and not "
                "add to it?",
            ),
            Mistake(
                "skips_first_point",
                lambda f, cost, x, y: cost(f(x), y)[1:].sum() / len(y),
                "You leave out the first point. The formula counts from 1, but Python counts from "
                "0.",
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
            Mistake(
                "one_guess_for_all",
                lambda y, c, rng: (rng.integers(0, 2, (c, 1)) == y).mean(axis=1).max(),
                "Each candidate tosses one coin, and gives that answer for every label. Each "
                "label needs a toss of its own.",
            ),
            Mistake(
                "keeps_the_worst",
                lambda y, c, rng: _hits(y, c, rng).mean(axis=1).min(),
                "Your winner scores like the worst candidate. Keep the highest accuracy, and not "
                "the highest share of wrong guesses.",
            ),
            Mistake(
                "guesses_from_labels",
                lambda y, c, rng: (rng.choice(y, (c, len(y))) == y).mean(axis=1).max(),
                "Even a lone candidate beats 50% on average, so its guesses are no fair tosses. "
                "Draw them from 0 and 1 with equal chances, and not from `y`.",
            ),
            Mistake(
                "impossible_guesses",
                lambda y, c, rng: (rng.integers(0, 3, (c, len(y))) == y).mean(axis=1).max(),
                "A lone candidate scores below 50% on average. Can a guess be something other "
                "than 0 or 1? Check the limits that you give to `rng`.",
            ),
        ],
    ),
]
