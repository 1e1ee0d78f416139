"""Chapter 3's exercises on Chebyshev's and Hoeffding's bounds."""

import math

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import positive
from lib267.exercises import Cases, Rng, code


def margin_cases(rng: Rng) -> Cases:
    yield 4.0, 20, 0.05
    for n, delta in [(1, 0.25), (50, 0.1), (300, 0.01)]:
        yield round(rng.uniform(2, 30), 1), n, delta
    yield 0.0, 10, 0.1
    for delta in (0.001, 0.8):
        yield 6.0, 40, delta


@code(cases=margin_cases, topics="3.6")
def chebyshev_margin(var: float, n: int, delta: float) -> float:
    """Chebyshev's margin for the mean of n draws, with failure probability delta.

    var: the variance of one draw. n: a whole number. delta: a number. Returns a number.
    """
    # Set the bound equal to the failure probability, solve for eps squared, and take the root.
    return np.sqrt(var / (n * delta))


def distance_cases(rng: Rng) -> Cases:
    yield (3.0,)
    for low in (1.5, 2.2, 4):
        yield (round(low + rng.uniform(0, 0.4), 2),)


def verify_worst_case(got: tuple[Array, Array], k: float) -> str | None:
    values, probs = got
    if len(values) != len(probs):
        return "There should be one probability for each value."
    if (probs < -1e-12).any():
        if (values >= 0).all() and np.isclose(values.sum(), 1):
            return "Return the values first, and then the probabilities."
        if np.isclose(probs.max(), k**2 / 2):
            return "You put k²/2 in each tail. Python reads `1 / 2 * k**2` as `(1 / 2) * k**2`."
        return "One of your probabilities is negative."
    if not np.isclose(probs.sum(), 1):
        if probs.sum() < 1:
            return "mass_missing"
        outer = probs[values != 0].sum()
        if np.isclose(outer, 2 / k**2):
            return "bound_in_each_tail"
        return (
            f"Your probabilities sum to {probs.sum():.3g}. The values other than 0 hold "
            f"{outer:.3g} together, and only what that leaves of 1 can go to 0."
        )
    if abs(probs @ values) > 1e-6:
        return "off_centre"
    variance, tail = probs @ values**2, probs[np.abs(values) >= k * (1 - 1e-9)].sum()
    if not np.isclose(tail, 1 / k**2):
        if np.isclose(tail, 2 / k**2):
            return "bound_in_each_tail"
        if np.isclose(tail, 1):
            return "all_in_the_tails"
        if np.isclose(tail, 1 / k):
            return "Your two tails hold 1/k together. The bound has k squared."
        if tail == 0:
            return "None of your values is as far as k from 0, so P(|X| ≥ k) is 0."
        return f"Your P(|X| ≥ k) is {tail:.3g}, but it should be 1/k² = {1 / k**2:.3g}."
    return None if np.isclose(variance, 1) else "variance_wasted"


@code(
    cases=distance_cases,
    topics="3.6",
    verify=verify_worst_case,
    any_size=True,
    inapplicable=positive("k"),
)
def chebyshev_worst_case(k: float) -> tuple[Array, Array]:
    """A distribution with mean 0, variance 1 and P(|X| >= k) = 1 / k^2.

    k: a number above 1. Returns two 1-D arrays of one length: (values, probabilities).
    """
    # Markov's inequality for X^2 is an equality only if X^2 is always zero or k^2.
    # So X is -k, zero or k. For a mean of zero, the two tails share 1/k^2 equally.
    # The variance is then k^2 times 1/k^2, which is 1 as required.
    tail = 1 / (2 * k**2)
    return np.array([-k, 0, k]), np.array([tail, 1 - 2 * tail, tail])


def one_tail_for_bits(n: int, eps: float, low: float, high: float) -> float:
    exponent = -2 * n * eps**2
    return np.exp(exponent)


def bound_cases(rng: Rng) -> Cases:
    yield 100, 0.1, 0.0, 1.0
    # Every bound is below 1, so it does not matter whether an answer caps it there.
    for n, low, high in [(40, 0.0, 5.0), (25, -1.0, 2.0), (60, 3.0, 7.0)]:
        yield n, round((high - low) * rng.uniform(0.15, 0.25), 2), low, high
    for low, high in [(0.0, 1000.0), (-1000.0, 0.0), (-1200.0, -200.0)]:
        yield 30, float(rng.integers(150, 250)), low, high


@code(
    cases=bound_cases,
    topics="3.5",
    starter=one_tail_for_bits,
    atol=0,
    inapplicable=positive("eps") | positive("n"),
)
def hoeffding_bound(n: int, eps: Array | float, low: float, high: float) -> Array:
    """Hoeffding's bound on P(|mean - mu| >= eps), for n draws between low and high.

    n: a whole number. eps, low, high: numbers. Returns a number.
    """
    exponent = -2 * n * eps**2 / (high - low) ** 2
    return 2 * np.exp(exponent)


def size_cases(rng: Rng) -> Cases:
    yield 0.1, 0.05, 0.0, 1.0
    yield 0.5, 0.1, 1.0, 5.0
    for delta, low, high in [(0.01, -1.0, 2.0), (0.2, 10.0, 30.0), (0.05, 0.0, 0.5)]:
        yield round((high - low) * rng.uniform(0.03, 0.09), 3), delta, low, high
    yield 0.3, 0.1, -4.0, 0.0
    yield 0.2, 0.05, -5.0, -2.0
    for delta in (0.001, 0.8):
        yield 0.2, delta, 0.0, 2.0
    yield 0.79, 0.1, 0.0, 5.0  # 60.001 must still be rounded up


@code(cases=size_cases, topics="3.5 3.8")
def hoeffding_samples(eps: float, delta: float, low: float, high: float) -> int:
    """The least n for which Hoeffding guarantees margin eps with failure probability delta.

    eps, delta: numbers. low, high: the limits of one draw. Returns a whole number.
    """
    # Hoeffding's margin must be at most the one that we want. Square both sides,
    # and solve for n. Round up, so that the inequality still holds.
    return math.ceil((high - low) ** 2 * math.log(2 / delta) / (2 * eps**2))
