"""Chapter 10's exercises on the formulas for the MAP slope's bias and variance."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_X, balanced, negatives, non_negative, numbers, positive
from lib267.exercises import Cases, Rng, code

Pair = tuple[float, float]


def moment_cases(rng: Rng) -> Cases:
    yield TOY_X, 3.0, 2.0, 6.0
    yield TOY_X, 3.0, 2.0, 0.0
    yield TOY_X, -2.0, 3.0, 7.0
    for n in (1, 4, 9):
        var, lam = rng.uniform(1.5, 6, 2).round(1).tolist()
        yield numbers(rng, n, mean=1), numbers(rng, 1).item(), var, lam
    yield balanced(rng, 6), 1.5, 3.0, 7.0
    yield TOY_X, 0.0, 3.0, 7.0
    yield negatives(rng, 4), -1.5, 3.0, 7.0


@code(
    cases=moment_cases,
    topics="10.6 10.7",
    inapplicable=positive("var")
    | non_negative("lam")
    | {"all zeros in x": "the form r²σ²/S is then 0/0"},
)
def map_slope_moments(x: Array, omega: float, var: float, lam: float) -> Pair:
    """The bias and the variance of the MAP slope, for fixed inputs x.

    x: shape (n,). omega, var, lam: numbers. Returns two numbers: (bias, variance).
    """
    S = x @ x
    return -omega * lam / (S + lam), var * S / (S + lam) ** 2


def random_input_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 4.0]), 2.0, 1.0, 1.0
    for k in (3, 5, 8):
        omega, var, lam = rng.uniform(1.5, 5, 3).round(1).tolist()
        yield rng.uniform(0.2, 12, k).round(1), omega * (-1) ** (k % 2), var, lam
    yield np.array([2.0, 7.0, 2.0]), 0.0, 3.0, 4.0
    yield np.array([2.0, 7.0, 2.0]), -1.5, 3.0, 0.0
    yield np.array([4.0]), 2.5, 3.0, 2.0


@code(cases=random_input_cases, topics="10.8", inapplicable=positive("S var") | non_negative("lam"))
def random_input_moments(S: Array, omega: float, var: float, lam: float) -> Pair:
    """The bias and the variance of the MAP slope, when S_n is drawn uniformly from S.

    S: shape (k,), positive. omega, var, lam: numbers. Returns two numbers: (bias, variance).
    """
    r = S / (S + lam)
    v = var * S / (S + lam) ** 2
    return omega * (r.mean() - 1), v.mean() + omega**2 * r.var()
