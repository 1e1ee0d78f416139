"""Chapter 6's exercises on shuffling, epochs and what they cost."""

import math

import numpy as np

from lib267 import stochastic
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def epoch_cases(rng: Rng) -> Cases:
    for n, b in ((10, 4), (6, 3), (5, 1), (4, 4), (3, 8), (int(rng.integers(201, 209)), 10)):
        yield n, b, rng


def verify_batches(batches: list[Array], n: int, b: int, _: Rng) -> str | None:
    sizes, order = [len(rows) for rows in batches], np.concatenate([np.empty(0), *batches])
    wanted = [len(range(n)[start : start + b]) for start in range(0, n, b)]
    if 0 in sizes:
        return "empty_batch"
    if n % b and sizes == wanted[:-1]:
        return "drops_short_batch"
    if len(set(order)) < len(order):
        return "repeats_points"
    if sorted(order) != list(range(n)):
        return f"Your batches should hold each of the indices 0 to {n - 1} exactly once."
    if sizes != wanted:
        if len(sizes) == b != len(wanted):
            return "b_batches"
        if len(sizes) == len(wanted) and np.ptp(sizes) <= 1:
            return "even_split"
        return f"With n = {n} and b = {b}, the batch sizes should be {wanted}, not {sizes}."
    # After a fair shuffle, about b - 1 of the pairs (i, i + 1) share a batch, whatever n is.
    if n > 200 and sum(np.sum(np.diff(np.sort(rows)) == 1) for rows in batches) > n / 2:
        return "neighbours_stay_together"
    return None


def shuffle_together(X: Array, y: Array, rng: Rng) -> tuple[Array, Array]:
    order = rng.permutation(len(y))
    return X[order], y[order]


def shuffles_apart(X: Array, y: Array, rng: Rng) -> tuple[Array, Array]:
    shuffled_X = rng.permutation(X)
    shuffled_y = rng.permutation(y)
    return shuffled_X, shuffled_y


def shuffle_cases(rng: Rng) -> Cases:
    yield np.arange(1.0, 5)[:, np.newaxis] * [1, 10], np.arange(1.0, 5), rng
    for n, d in ((7, 1), (60, 3)):
        yield numbers(rng, n, d), rng.permutation(n) + 0.5, rng


def verify_shuffle(got: tuple[Array, Array], X: Array, y: Array, _: Rng) -> str | None:
    new_X, new_y = got
    if len(set(new_y)) < len(y):
        return "draws_with_replacement"
    if sorted(new_y) != sorted(y):
        return "Your targets are not the ones that you were given."
    order = np.array([list(y).index(target) for target in new_y])
    if not np.array_equal(new_X, X[order]):
        alone = np.array_equal(new_X, X) or np.array_equal(new_y, y)
        return "one_array_shuffled" if alone else "two_orders"
    if len(y) > 50 and np.mean(np.abs(np.diff(order)) == 1) > 0.5:
        return "not_shuffled"
    return None


def affordable_updates(budget: int, n: int, b: int) -> int:
    epochs, left = divmod(budget, n)
    return epochs * math.ceil(n / b) + left // b


def budget_cases(rng: Rng) -> Cases:
    for budget in (0, 3, 9, 10, 25, 40):
        yield budget, 10, 4
    for n, b in ((12, 3), (7, 7), (9, 1), (103, 10)):
        yield int(rng.integers(200, 900)), n, b


EXERCISES = [
    Code(
        "shuffle_together",
        shuffle_together,
        shuffle_cases,
        verify=verify_shuffle,
        starter=shuffles_apart,
        topics="6.3",
        hints=[
            "Each call of `rng.permutation` picks a new order. How many orders do you need?",
            "`rng.permutation(len(y))` gives shuffled indices, and `X[order]` picks rows in that order.",
        ],
        mistakes=[
            Mistake(
                "two_orders",
                lambda X, y, rng: (rng.permutation(X[::-1]), rng.permutation(y)),
                "The rows and the targets still go into different orders, so the pairs are broken.",
            ),
            Mistake(
                "one_array_shuffled",
                lambda X, y, rng: (rng.permutation(X), y),
                "One array moves and the other stays, so each row gets another point's target.",
            ),
            Mistake(
                "draws_with_replacement",
                lambda X, y, rng: (X[rows := rng.integers(len(y), size=len(y))], y[rows]),
                "Some points appear twice and others not at all. A shuffle uses each exactly once.",
                "M6.2",
            ),
            Mistake(
                "not_shuffled",
                lambda X, y, rng: (X, y),
                "The pairs are intact, but their order is not random.",
            ),
        ],
    ),
    Code(
        "epoch_batches",
        stochastic.minibatches,
        epoch_cases,
        verify=verify_batches,
        any_size=True,
        topics="6.3",
        hints=[
            "Shuffle the indices once, then cut them into slices.",
            "`range(0, n, b)` gives the start of each slice, and a slice may run past the end.",
        ],
        mistakes=[
            Mistake(
                "drops_short_batch",
                lambda n, b, rng: stochastic.minibatches(n, b, rng)[: n // b],
                "You leave out the last, shorter batch. An epoch uses every point.",
            ),
            Mistake(
                "repeats_points",
                lambda n, b, rng: [rng.integers(n, size=b) for _ in range(0, n, b)],
                "Some point appears more than once. Draw one order for the whole epoch, and walk through it.",
                "M6.2",
            ),
            Mistake(
                "neighbours_stay_together",
                lambda n, b, rng: np.split(np.arange(n), range(b, n, b)),
                "Your batches are runs of neighbouring indices. Shuffle the points before you cut them up.",
            ),
            Mistake(
                "b_batches",
                lambda n, b, rng: np.array_split(rng.permutation(n), b),
                "You make b batches. b is the number of points in each batch.",
            ),
            Mistake(
                "even_split",
                lambda n, b, rng: np.array_split(rng.permutation(n), math.ceil(n / b)),
                "You share the points out evenly. Here every batch has exactly b points, except "
                "perhaps the last.",
            ),
            Mistake(
                "empty_batch",
                lambda n, b, rng: np.split(rng.permutation(n), range(b, n + 1, b)),
                "One of your batches is empty. When b divides n, nothing is left over for a short one.",
            ),
        ],
    ),
    Code(
        "affordable_updates",
        affordable_updates,
        budget_cases,
        topics="6.3 6.8",
        hints=[
            "Count the whole epochs first. Each costs n, and gives ceil(n / b) updates.",
            "`budget % n` is left over. That cannot reach the end of an epoch, so it buys only full batches.",
        ],
        mistakes=[
            Mistake(
                "every_batch_costs_b",
                lambda budget, n, b: budget // b,
                "You charge b for every update, but the short batch at the end of an epoch costs less.",
            ),
            Mistake(
                "short_batch_uncounted",
                lambda budget, n, b: budget // n * (n // b) + budget % n // b,
                "You pay for each epoch's short batch, but do not count its update.",
            ),
            Mistake(
                "whole_epochs_only",
                lambda budget, n, b: budget // n * math.ceil(n / b),
                "You stop at the last whole epoch. What is left may pay for some batches of the next.",
            ),
            Mistake(
                "overspends",
                lambda budget, n, b: budget // n * math.ceil(n / b) + math.ceil(budget % n / b),
                "You count a last batch that the budget covers only in part.",
            ),
            Mistake(
                "one_update_an_epoch",
                lambda budget, n, b: budget // n,
                "That is one update for each epoch, which is right only when b = n.",
                "M6.1",
            ),
        ],
    ),
]
