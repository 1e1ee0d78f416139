"""Chapter 9's exercises on the binomial test and its power."""

from math import comb

import numpy as np
import scipy

from lib267.arguments import Array
from lib267.course.cases import balanced, positive
from lib267.exercises import Cases, Rng, code

NO_SUCH_COUNT = "comb(m, m + 1) is 0"


def win_cases(rng: Rng) -> Cases:
    yield np.array([3.0, 2.0, 5.0, 1.0]), np.array([1.0, 2.0, 4.0, 6.0])
    yield np.array([1, 1, 0, 1, 0, 1]), np.array([0, 1, 1, 0, 0, 0])
    yield np.array([0.5, 0.2]), np.array([0.5, 0.2])
    for m in (9, 30):
        yield rng.integers(0, 5, m) / 4, rng.integers(0, 4, m) / 4
    yield balanced(rng, 7), np.zeros(7)
    yield np.zeros(6), balanced(rng, 6)
    yield (
        np.array([1.0, 1.0, 1e-9, 3.0]),
        np.array([0.999999, 1.000001, 0.0, 3.0]),
    )  # near, not tied
    yield np.array([-1.0, -2.0, -3.0, -0.5]), np.array([-1.0, -2.5, -1.0, -4.0])
    yield np.array([3.0]), np.array([1.0])


@code(cases=win_cases, topics="9.8")
def count_wins(baseline: Array, new: Array) -> tuple[int, int]:
    """On how many points the new model has the lower error, and on how many the errors differ.

    baseline, new: the two models' errors, two 1-D arrays of the same length.
    Returns two whole numbers: (wins, m), where m counts the points that are not ties.
    """
    return int(np.sum(new < baseline)), int(np.sum(new != baseline))


def binomial_cases(rng: Rng) -> Cases:
    yield from [(3, 4), (9, 10), (5, 5), (0, 6), (2, 7), (1, 1)]
    for m in (25, 100):
        yield m // 2 + int(rng.integers(1, 10)), m
    yield 0, 0  # every point was a tie
    yield 2, 100  # the first terms are tiny, and the sum is nearly 1


@code(
    cases=binomial_cases,
    topics="9.7 9.8",
    forbid="binomtest",
    equivalent={"m + 1 -> m + 2": NO_SUCH_COUNT},
)
def binomial_p(wins: int, m: int) -> float:
    """The probability of at least this many wins in m tosses of a fair coin.

    wins, m: whole numbers with 0 <= wins <= m. Returns a number.
    """
    return sum(comb(m, i) for i in range(wins, m + 1)) / 2**m


def power_cases(rng: Rng) -> Cases:
    yield from [(5, 0.8, 0.05), (10, 0.5, 0.05), (4, 0.9, 0.05), (6, 0.3, 0.99)]
    for m, alpha in [(17, 0.1), (40, 0.01)]:
        yield m, round(rng.uniform(0.6, 0.8), 2), alpha
    # p equals alpha, at a value that every way of computing p gets exactly.
    yield 1, 0.7, 0.5
    yield 8, 0.0, 0.05
    yield 60, 0.7, 0.001


@code(
    cases=power_cases,
    topics="9.10 9.11",
    inapplicable=positive("m alpha"),
    equivalent={
        "range(m + 1) -> range(1, m + 1)": "0 wins have p = 1, and never reject",
        "range(m + 1) -> range(m + 1 + 1)": NO_SUCH_COUNT,
        "m + 1 -> m + 2": NO_SUCH_COUNT,
    },
)
def binomial_power(m: int, rate: float, alpha: float) -> float:
    """The probability that the one-sided binomial test rejects, if the true win rate is `rate`.

    m: a whole number of untied points. rate, alpha: numbers between 0 and 1. Returns a number.
    """
    rejecting = [s for s in range(m + 1) if binomial_p(s, m) <= alpha]
    return sum(comb(m, s) * rate**s * (1 - rate) ** (m - s) for s in rejecting)


def least_significant_wins(m: int, alpha: float) -> int:
    """The fewest wins that reject the null hypothesis, or m + 1 if none do."""
    wins = np.arange(1, m + 1)
    return 1 + int(np.sum(scipy.special.betainc(wins, m - wins + 1, 0.5) > alpha))
