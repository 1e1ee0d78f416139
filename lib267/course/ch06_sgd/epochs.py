"""Chapter 6's exercises on shuffling, epochs and the work that they do."""

import math

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, negatives, numbers, positive
from lib267.exercises import Cases, Rng, code


def shuffles_apart(X: Array, y: Array, rng: Rng) -> tuple[Array, Array]:
    shuffled_X = rng.permutation(X)
    shuffled_y = rng.permutation(y)
    return shuffled_X, shuffled_y


def shuffle_cases(rng: Rng) -> Cases:
    yield np.arange(1.0, 5)[:, np.newaxis] * [1, 10], np.arange(1.0, 5), rng
    for n, d in ((7, 1), (60, 3)):
        yield numbers(rng, n, d), rng.permutation(n) + 0.5, rng
    yield balanced(rng, 8, 2), balanced(rng, 8), rng
    yield numbers(rng, 6, 2), np.zeros(6), rng
    yield negatives(rng, 7, 2), negatives(rng, 7), rng
    yield numbers(rng, 6, 6), rng.permutation(6) + 0.5, rng  # a square table


def verify_shuffle(got: tuple[Array, Array], X: Array, y: Array, _: Rng) -> str | None:
    new_X, new_y = got
    if sorted(new_y) != sorted(y):
        if set(new_y) <= set(y):
            return "draws_with_replacement"
        return "Your targets are not the ones that you were given."
    if sorted(np.column_stack(got).tolist()) != sorted(np.column_stack([X, y]).tolist()):
        if not np.isin(new_X, X).all():
            return "Your inputs hold numbers that you were not given. A shuffle moves them, and changes none."
        if set(map(tuple, new_X)) != set(map(tuple, X)):
            return "entries_mixed"
        alone = np.array_equal(new_X, X) or np.array_equal(new_y, y)
        return "one_array_shuffled" if alone else "two_orders"
    order = [list(y).index(target) for target in new_y]  # in the long case, no two are equal
    if len(y) > 50 and np.mean(np.abs(np.diff(order)) == 1) > 0.5:
        return "not_shuffled"
    return None


@code(cases=shuffle_cases, topics="6.3", verify=verify_shuffle, starter=shuffles_apart)
def shuffle_together(X: Array, y: Array, rng: Rng) -> tuple[Array, Array]:
    """The same points in a random order. Row i of X belongs with y[i].

    X: shape (n, d). y: shape (n,). rng: a generator. Returns (shuffled X, shuffled y).
    """
    order = rng.permutation(len(y))
    return X[order], y[order]


def epoch_cases(rng: Rng) -> Cases:
    for n, b in ((10, 4), (6, 3), (5, 1), (4, 4), (3, 8), (int(rng.integers(201, 209)), 10)):
        yield n, b, rng


def verify_batches(batches: list[Array], n: int, b: int, _: Rng) -> str | None:
    sizes, order = [len(rows) for rows in batches], np.concatenate([np.empty(0), *batches])
    wanted = [len(range(n)[start : start + b]) for start in range(0, n, b)]
    if sizes == [*wanted, 0]:
        return "empty_batch"
    if sizes == [0, *wanted]:
        return "empty_first_batch"
    if len(sizes) > 1 and sizes[0] and not any(sizes[1:]):
        return "slices_end_at_b"
    if len(wanted) > 2 and sizes == [b]:
        return "first_batch_only"
    if len(sizes) > 1 and b > 2 and np.array_equal(batches[0][1:], batches[1][:-1]):
        return "slices_overlap"
    if sorted(order) == list(range(1, n + 1)):
        return "counts_from_one"
    if n % b and sizes == wanted[:-1]:
        return "drops_short_batch"
    if len(set(order)) < len(order) and all(sizes):
        return "repeats_points"
    if sizes != wanted:
        if len(sizes) == b != len(wanted) and len(order) == n:
            return "b_batches"
        if len(order) < n and sizes[:1] == [b - 1]:
            return "slices_one_short"
        if len(sizes) == len(wanted) and np.ptp(sizes) <= 1:
            return "even_split"
        return f"With n = {n} and b = {b}, the batch sizes should be {wanted}, not {sizes}."
    if sorted(order) != list(range(n)):
        return f"Your batches should hold each of the indices 0 to {n - 1} exactly once."
    # After a fair shuffle, about b - 1 of the pairs (i, i + 1) share a batch, whatever n is.
    if n > 200 and sum(np.sum(np.diff(np.sort(rows)) == 1) for rows in batches) > n / 2:
        return "neighbours_stay_together"
    return None


@code(
    cases=epoch_cases,
    topics="6.3",
    verify=verify_batches,
    any_size=True,
    inapplicable=positive("n"),
)
def epoch_batches(n: int, b: int, rng: np.random.Generator) -> list[Array]:
    """One epoch's batches, which between them hold each index exactly once.

    n, b: whole numbers, 1 or more. rng: a generator. Returns a list of arrays of indices.
    """
    order = rng.permutation(n)
    return [order[start : start + b] for start in range(0, n, b)]


def budget_cases(rng: Rng) -> Cases:
    for budget in (0, 3, 8, 9, 10, 17, 25, 40):
        yield budget, 10, 4
    yield 17, 6, 3
    for n, b in ((12, 3), (7, 7), (9, 1), (103, 10)):
        yield int(rng.integers(200, 900)), n, b
    yield 0, 5, 1


@code(cases=budget_cases, topics="6.3 6.8")
def affordable_updates(budget: int, n: int, b: int) -> int:
    """How many updates SGD can complete with this many one-point gradients.

    budget: a whole number, 0 or more. n, b: whole numbers, 1 <= b <= n. Returns a whole number.
    """
    # A whole epoch uses n gradients, and makes ceil(n / b) updates.
    epochs, left = divmod(budget, n)
    # What is left cannot finish an epoch, so it never reaches the short batch.
    return epochs * math.ceil(n / b) + left // b
