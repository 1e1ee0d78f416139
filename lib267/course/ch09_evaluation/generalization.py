"""Chapter 9's exercises on the empirical error, and on selection bias."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, balanced, far, negatives, numbers, several
from lib267.exercises import Cases, Rng, code

Predictor = Callable[[Array], Array]
Cost = Callable[[Array, Array], Array]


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
    residual = np.subtract(y_hat, y)
    return np.maximum(residual, -3 * residual)


def cost_cases(rng: Rng) -> Cases:
    yield _doubled, _squared, TOY_X, TOY_Y
    yield _doubled, _lopsided, TOY_X, TOY_Y
    yield _is_positive, _lopsided, numbers(rng, 9), rng.integers(0, 2, 9)
    yield _doubled, _lopsided, numbers(rng, 6), numbers(rng, 6)
    yield _doubled, _lopsided, balanced(rng, 6), balanced(rng, 6)
    yield _doubled, _squared, np.zeros(3), np.zeros(3)
    yield _doubled, _lopsided, negatives(rng, 5), negatives(rng, 5)
    yield _doubled, _lopsided, np.array([1.5]), np.array([5.0])


@code(cases=cost_cases, topics="9.1")
def empirical_error(f: Predictor, cost: Cost, x: Array, y: Array) -> float:
    """The mean cost of the predictor f on the points (x, y).

    f(x) gives one prediction for each point, and cost(y_hat, y) one cost for each.
    x, y: shape (n,). Returns a number.
    """
    return cost(f(x), y).mean()


def contests(answer: Callable[..., Any], y: Array, candidates: int, rng: Rng, calls: int) -> Any:
    results = [answer(y, candidates, rng) for _ in range(calls)]
    return None if results[0] is None else np.ravel(results)


def guesser_cases(rng: Rng) -> Cases:
    # The lone candidate comes first: if it is unfair, that explains the other failures.
    for candidates, zeros, ones, calls in [(1, 4, 1, 600), (8, 2, 5, 120), (3, 3, 8, 150)]:
        yield rng.permutation([0] * zeros + [1] * ones), candidates, rng, calls
    yield np.zeros(6, int), 4, rng, 150


def best_score_chances(candidates: int, m: int) -> Array:
    """The chance that the best of some coin-flippers gets 0, 1, ..., m labels right."""
    at_most = scipy.special.bdtr(np.arange(m + 1), m, 0.5) ** candidates
    return np.diff(at_most, prepend=0)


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


@code(
    cases=guesser_cases,
    topics="9.3",
    driver=contests,
    verify=verify_guessers,
    any_size=True,
    equivalent={"guesses == y -> guesses != y": "the opposite of a fair guess is a fair guess"},
    inapplicable=several("y", "with one label, nearly every best guesser is right"),
)
def best_guesser(y: Array, candidates: int, rng: Rng) -> float:
    """The accuracy of the best of several classifiers that guess at random.

    y: labels 0 and 1, shape (m,). candidates: a whole number, 1 or more. rng: a generator.
    Returns a number between 0 and 1.
    """
    guesses = rng.integers(0, 2, (candidates, len(y)))
    return np.mean(guesses == y, axis=1).max()
