"""Chapter 9's exercises on choosing a polynomial's degree."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.course.ch09_evaluation.folds import cross_validated_mse
from lib267.course.ch09_evaluation.models import MASS, RULER, polynomial
from lib267.course.structured import negative_split, structured_splits
from lib267.exercises import Cases, Rng, code


def degree_cases(rng: Rng) -> Cases:
    line = np.array([[0.0], [1.0], [2.0]])
    yield line, np.array([0.0, 2.0, 2.0]), np.array([[3.0], [4.0]]), np.array([3.0, 4.0]), 2
    for n, m, d, max_degree in [(12, 7, 1, 3), (20, 9, 2, 2), (5, 3, 1, 0)]:
        yield numbers(rng, n, d), numbers(rng, n), numbers(rng, m, d), numbers(rng, m), max_degree
    for split, max_degree in zip(structured_splits(rng), (2, 1, 0), strict=True):
        yield *split, max_degree
    yield line[:2], np.array([1.0, 4.0]), np.array([[3.0]]), np.array([5.0]), 1


@code(cases=degree_cases, topics="9.2", rtol=1e-5)
def degree_errors(
    train: Array, y_train: Array, validation: Array, y_validation: Array, max_degree: int
) -> tuple[Array, Array]:
    """The training MSEs and the validation MSEs of degrees 0, 1, ..., max_degree.

    train: shape (n, d). y_train: shape (n,). validation: shape (m, d). y_validation: shape (m,).
    Returns two arrays, each of shape (max_degree + 1,): (training, validation).
    """
    on_train, on_validation = [], []
    for degree in range(max_degree + 1):
        model = polynomial(degree)
        on_train.append(np.mean((model(train, y_train, train) - y_train) ** 2))
        on_validation.append(np.mean((model(train, y_train, validation) - y_validation) ** 2))
    return np.array(on_train), np.array(on_validation)


def lab_cases(rng: Rng) -> Cases:
    # On these birds, the training error, the test error and another k each favour another degree.
    fixed = np.random.default_rng(110).permutation(len(MASS))
    for rows, n, m, d, degrees, k in [
        (fixed, 14, 4, 1, [1, 2, 3], 3),
        (fixed, 29, 6, 1, [2, 1], 5),  # k is 5, yet the test error still disagrees
        (rng.permutation(len(MASS)), 42, 9, 2, [3, 1, 0], 4),
        (rng.permutation(len(MASS)), 60, 20, 3, [0, 2], 5),
    ]:
        train, test = rows[:n], rows[n : n + m]
        yield RULER[train, :d], MASS[train], RULER[test, :d], MASS[test], degrees, k
    # Every degree fits targets of 0 equally well, so that case offers only one.
    for split, degrees in zip(structured_splits(rng), ([2, 0, 1], [0], [1, 0]), strict=True):
        yield *split, degrees, 3
    yield *negative_split(rng), [1, 0], 3


@code(
    cases=lab_cases,
    topics="9.3 9.4",
    points=5,
    rtol=1e-4,
    atol=1e-7,
    inapplicable={"ties in degrees": "the prompt promises that there are no ties"},
)
def choose_and_test(
    train: Array, y_train: Array, test: Array, y_test: Array, degrees: list[int], k: int
) -> tuple[int, Array]:
    """The degree that cross-validation picks, and its squared errors on the test points.

    train: shape (n, d). y_train: shape (n,). test: shape (m, d). y_test: shape (m,).
    degrees: a list of whole numbers, in any order. k: a whole number.
    Returns (degree, errors), where errors has shape (m,).
    """
    scores = [cross_validated_mse(polynomial(degree), train, y_train, k) for degree in degrees]
    best = degrees[np.argmin(scores)]
    return best, (polynomial(best)(train, y_train, test) - y_test) ** 2
