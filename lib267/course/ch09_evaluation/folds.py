"""Chapter 9's exercises on splits, folds and cross-validation."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, not_uniform, numbers, positive
from lib267.course.ch09_evaluation.models import linear_model, mean_model
from lib267.evaluation import FitPredict
from lib267.exercises import Cases, Rng, code


def split_cases(rng: Rng) -> Cases:
    for sizes in [(10, 3, 2), (7, 1, 4), (900, 200, 300 + int(rng.integers(50)))]:
        yield *sizes, rng


def _miscut(sizes: list[int], wanted: list[int]) -> str:
    return (
        f"Your parts have {sizes} rows, but should have {wanted}. Work out from those sizes "
        "where each part starts and stops."
    )


def verify_split(got: tuple[Array, ...], n: int, n_val: int, n_test: int, _: Rng) -> str | None:
    sizes, wanted = [len(part) for part in got], [n - n_val - n_test, n_val, n_test]
    rows = np.concatenate(got)
    if sizes != wanted and sorted(sizes) == sorted(wanted):
        return "wrong_order"
    if ((rows < 0) | (rows >= n)).any():
        return f"Row numbers run from 0 to n - 1, which is {n - 1} here."
    if any(len(set(part)) < len(part) for part in got):
        return "with_replacement"
    if len(set(rows)) < len(rows) and sizes[1:] == wanted[1:]:
        return "parts_overlap"
    if sizes != wanted:
        return _miscut(sizes, wanted)
    return "not_shuffled" if any(not_uniform((part + 0.5) / n) for part in got) else None


@code(
    cases=split_cases, topics="9.3", verify=verify_split, any_size=True, forbid="train_test_split"
)
def split_rows(
    n: int, n_validation: int, n_test: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """A random split of the row numbers 0 to n - 1.

    n, n_validation, n_test: whole numbers that leave no part empty. rng: a generator.
    Returns three arrays of row numbers, each in any order: (train, validation, test).
    """
    rows = rng.permutation(n)
    n_train = n - n_validation - n_test
    return rows[:n_train], rows[n_train : n - n_test], rows[n - n_test :]


def fold_cases(rng: Rng) -> Cases:
    yield from [(6, 3), (7, 3), (11, 4), (5, 5), (9, 2)]
    yield 7 * int(rng.integers(2, 9)) + int(rng.integers(2, 6)), 7


@code(cases=fold_cases, topics="9.4", forbid="array_split KFold", inapplicable=positive("k"))
def k_folds(n: int, k: int) -> list[Array]:
    """The row numbers 0 to n - 1, in order, in k blocks.

    n, k: whole numbers with 2 <= k <= n. Returns a list of k arrays of row numbers.
    """
    folds, start = [], 0
    for i in range(k):
        size = n // k + (i < n % k)
        folds.append(np.arange(start, start + size))
        start += size
    return folds


def leaky_cross_validation(model: FitPredict, inputs: Array, y: Array, k: int) -> float:
    scores = []
    for fold in np.array_split(np.arange(len(y)), k):
        y_hat = model(inputs, y, inputs[fold])
        scores.append(np.mean((y_hat - y[fold]) ** 2))
    return float(np.mean(scores))


def validation_cases(rng: Rng) -> Cases:
    yield mean_model, np.arange(4.0)[:, np.newaxis], np.array([1.0, 3.0, 5.0, 9.0]), 2
    for n, d, k in [(11, 1, 3), (22, 2, 5), (6, 1, 6)]:
        yield linear_model, numbers(rng, n, d), numbers(rng, n), k
    yield linear_model, balanced(rng, 10, 1), balanced(rng, 10), 3
    yield linear_model, numbers(rng, 6, 1), np.zeros(6), 2
    yield linear_model, negatives(rng, 9, 1), negatives(rng, 9), 3
    yield mean_model, np.array([[0.0], [1.0]]), np.array([1.0, 4.0]), 2


@code(
    cases=validation_cases,
    topics="9.4",
    starter=leaky_cross_validation,
    forbid="cross_validate cross_val_score",
)
def cross_validated_mse(model: FitPredict, inputs: Array, y: Array, k: int) -> float:
    """The mean of the k folds' MSEs, each from a fit to the other folds.

    model(train, y_train, new) returns predictions for the rows of new.
    inputs: shape (n, d), shuffled already. y: shape (n,). k: a whole number. Returns a number.
    """
    scores = []
    for fold in np.array_split(np.arange(len(y)), k):
        rest = np.delete(np.arange(len(y)), fold)
        y_hat = model(inputs[rest], y[rest], inputs[fold])
        scores.append(np.mean((y_hat - y[fold]) ** 2))
    return float(np.mean(scores))
