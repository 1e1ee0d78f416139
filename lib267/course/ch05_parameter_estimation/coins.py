"""Chapter 5's exercises on a coin with a Beta prior."""

import numpy as np

from lib267 import inference
from lib267.arguments import Array
from lib267.course.cases import positive
from lib267.exercises import Cases, Rng, code
from lib267.inference import beta_quantile


def parameter(rng: Rng, low: float = 1.2, high: float = 9) -> float:
    return round(rng.uniform(low, high), 1)


def _flips(rng: Rng, n: int, k: int) -> Array:
    return rng.permutation((np.arange(n) < k).astype(int))


def flip_cases(rng: Rng) -> Cases:
    yield 2.0, 3.0, np.array([1, 1, 0, 1])
    yield 4.0, 1.5, np.array([0, 1, 0, 0, 1])
    for n, k in [(1, 0), (3, 3), (7, 2), (30, 19)]:
        yield parameter(rng), parameter(rng), _flips(rng, n, k)


@code(cases=flip_cases, topics="5.6", forbid="beta_mode", inapplicable=positive("a b"))
def bernoulli_map(a: float, b: float, flips: Array) -> float:
    """The MAP estimate of the chance of a 1, under a Beta(a, b) prior.

    a, b: numbers above 1. flips: zeros and ones, shape (n,). Returns a number.
    """
    # J is the coin's NLL with the pseudo-counts added to the ones and the zeros.
    # So its minimum is at the share of ones, real and imaginary together.
    return (flips.sum() + a - 1) / (len(flips) + a + b - 2)


@code(cases=flip_cases, topics="5.9 5.10", inapplicable=positive("a b"))
def beta_update(a: float, b: float, flips: Array) -> tuple[float, float]:
    """The parameters of the Beta posterior, from a Beta(a, b) prior.

    a, b: positive numbers. flips: zeros and ones, shape (n,). Returns two numbers: the new (a, b).
    """
    # Each one raises the power of w, and each zero raises the power of 1-w.
    k = flips.sum()
    return a + k, b + (flips.size - k)


def one_tailed_interval(a: float, b: float, delta: float) -> tuple[float, float]:
    low = beta_quantile(delta, a, b)
    high = beta_quantile(1 - delta, a, b)
    return low, high


def interval_cases(rng: Rng) -> Cases:
    yield 1.0, 1.0, 0.1
    for delta in (0.05, 0.01, 0.2, 0.4):
        yield parameter(rng, 0.8, 5), parameter(rng, 6, 30), delta
    yield parameter(rng, 6, 30), parameter(rng, 1, 5), 0.05
    for delta in (0.001, 0.8):
        yield 3.0, 4.5, delta


@code(
    cases=interval_cases,
    topics="5.8",
    starter=one_tailed_interval,
    forbid="interval",
    inapplicable=positive("delta"),
)
def beta_credible_interval(a: float, b: float, delta: float) -> tuple[float, float]:
    """The interval that holds 1 - delta of Beta(a, b), with equal tails left out.

    a, b: positive numbers. delta: between 0 and 1. Returns two numbers: (low, high).
    """
    low = beta_quantile(delta / 2, a, b)
    high = beta_quantile(1 - delta / 2, a, b)
    return low, high


def lopsided_cases(rng: Rng) -> Cases:
    yield 1.0, 10.0
    # The least lopsided priors allowed are the hardest to unsettle.
    yield 1.0, 5.0
    yield 5.0, 1.0
    for small in (1.0, 2.0, parameter(rng, 1, 6)):
        large = round(small * rng.uniform(6, 12), 1)
        yield large, small
        yield small, large


def _beta_variance(a: float, b: float) -> float:
    return a * b / ((a + b) ** 2 * (a + b + 1))


def verify_unsettling(flips: Array, a: float, b: float) -> str | None:
    if not np.isin(flips, (0, 1)).all():
        return "Every flip must be 0 or 1."
    if len(flips) == 0:
        return "no_data"
    before, after = _beta_variance(a, b), _beta_variance(*inference.beta_update(a, b, flips))
    if after > before:
        return None
    if (flips == (a > b)).all():
        return "confirms_prior"
    if (flips == (a < b)).all():
        return "too_much_data"
    return "mixed_flips"


@code(
    cases=lopsided_cases,
    topics="5.8 5.10",
    verify=verify_unsettling,
    any_size=True,
    inapplicable=positive("a b"),
    equivalent={"a < b -> a <= b": "a and b are never equal"},
)
def unsettling_flips(a: float, b: float) -> Array:
    """Flips that raise the variance of a Beta(a, b) belief.

    a, b: numbers, 1 or more. Returns a list or 1-D array of zeros and ones, of any length.
    """
    # The variance is m(1-m)/(a+b+1), where m is the mean. One flip of the rarer kind
    # moves m towards one half, which raises the numerator by a larger factor than
    # the denominator. Many flips would make the denominator win.
    return np.array([1 if a < b else 0])
