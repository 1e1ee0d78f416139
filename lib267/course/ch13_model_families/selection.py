"""Chapter 13's exercises on choosing a family and reporting on it."""

from collections.abc import Callable

import numpy as np

from lib267 import evaluation
from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, numbers
from lib267.exercises import Cases, Rng, code

Family = Callable[[Array, Array, Array], Array]


def polynomial(degree: int) -> Family:
    def family(x: Array, y: Array, x_new: Array) -> Array:
        return np.polynomial.Polynomial.fit(x, y, degree)(x_new)

    family.__doc__ = f"a polynomial of degree {degree}"
    return family


def choice_cases(rng: Rng) -> Cases:
    for degrees, truth in [
        ((0, 1, 5), [0, 2]),
        ((2, 6, 1, 0), [1, 0, 2]),
        ((1, 0, 3), [0, -3, 0, 2]),
    ]:
        x, x_val = np.linspace(-2, 2, 9), numbers(rng, 6, sd=1.5)
        y, y_val = (np.polyval(truth[::-1], t) + numbers(rng, len(t), sd=0.5) for t in (x, x_val))
        yield [polynomial(degree) for degree in degrees], x, y, x_val, y_val
    families = [polynomial(2), polynomial(0)]
    yield families, balanced(rng, 9), balanced(rng, 9), balanced(rng, 6), balanced(rng, 6)
    yield families, x, y, np.zeros(2), np.zeros(2)
    yield families, *(negatives(rng, n) for n in (9, 9, 6, 6))
    yield families, x, y, np.array([0.75]), np.array([2.5])


@code(
    cases=choice_cases,
    topics="13.2 13.11",
    inapplicable=dict.fromkeys(
        ("all zeros in x", "all zeros in y"), "the families would tie, against the prompt"
    ),
)
def choose_family(
    families: list[Family], x: Array, y: Array, x_val: Array, y_val: Array
) -> tuple[int, float]:
    """The best of the families on the validation set, when each is fitted to (x, y).

    families: a list of functions. x, y: shape (n,). x_val, y_val: shape (m,).
    Returns (index, mse): a whole number and a number.
    """
    errors = [np.mean((family(x, y, x_val) - y_val) ** 2) for family in families]
    return int(np.argmin(errors)), min(errors)


def report_cases(rng: Rng) -> Cases:
    mean = np.array([2.0, 2.0, 5.0, 4.0, 6.0])
    yield np.array([1.0, 3.0, 3.0, 4.0, 6.0]), mean, mean - 1, mean + 1, np.full(5, 3.0)
    for m, sd in [(8, 2.0), (15, 0.8), (40, 1.3)]:
        y = numbers(rng, m, mean=5)
        mean = y + numbers(rng, m, sd=1)
        reach = rng.uniform(0.5, 2, m).round(3)
        yield y, mean, mean - reach, mean + reach, y + numbers(rng, m, sd=sd)
    y, mean, zeros = balanced(rng, 8), balanced(rng, 8), np.zeros(8)
    yield y, mean, mean.copy(), mean.copy(), balanced(rng, 8)
    yield y, zeros, zeros.copy(), zeros.copy(), mean
    yield zeros, mean, mean - 1, mean + 1, zeros.copy()
    y, mean = negatives(rng, 6), negatives(rng, 6)
    yield y, mean, mean - 1.005, mean + 1.005, negatives(rng, 6)
    yield (
        np.array([1.0, 4.0]),
        np.array([2.0, 1.5]),
        np.array([0.5, 0.0]),
        np.array([3.5, 3.0]),
        np.array([3.0, 0.0]),
    )
    y = numbers(rng, 150, mean=5)  # t is near the Gaussian, but is not it
    mean = y + numbers(rng, 150, sd=1)
    yield y, mean, mean - 1.005, mean + 1.005, y + numbers(rng, 150, sd=1.1)


Report = tuple[float, float, float, float | np.floating]


@code(cases=report_cases, topics="13.2", points=5)
def capstone_report(y: Array, mean: Array, low: Array, high: Array, baseline: Array) -> Report:
    """How the predictions `mean` and their intervals did on the test targets y.

    baseline holds the baseline's predictions. All five have shape (m,).
    Returns four numbers: (mse_low, mse_high, p, coverage).
    """
    errors = (mean - y) ** 2
    mse_low, mse_high = evaluation.t_interval(errors)
    _, p = evaluation.paired_t_test((baseline - y) ** 2, errors)
    return mse_low, mse_high, p, np.mean((low <= y) & (y <= high))
