"""Chapter 6's exercises on shuffling, epochs and what they cost."""

import math

import numpy as np

from lib267 import stochastic
from lib267.arguments import Array
from lib267.course.cases import balanced, numbers, variants
from lib267.exercises import Cases, Code, Mistake, Rng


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
    if len(set(order)) < len(order):
        return "repeats_points"
    if sizes != wanted:
        if len(sizes) == b != len(wanted):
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


def _faulty_cuts(n: int, b: int, rng: Rng, fault: str) -> list[Array]:
    order, starts = rng.permutation(n), range(0, n, b)
    return {
        "empty_first_batch": np.split(order, starts),
        "slices_overlap": [order[i : i + b] for i in range(len(starts))],
        "slices_end_at_b": [order[i:b] for i in starts],
        "slices_one_short": [order[i : i + b - 1] for i in starts],
        "first_batch_only": [order[:b]],
        "counts_from_one": np.split(order + 1, starts[1:]),
    }[fault]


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
    yield balanced(rng, 8, 2), balanced(rng, 8), rng
    yield numbers(rng, 6, 2), np.zeros(6), rng


def verify_shuffle(got: tuple[Array, Array], X: Array, y: Array, _: Rng) -> str | None:
    new_X, new_y = got
    if sorted(new_y) != sorted(y):
        if set(new_y) <= set(y):
            return "draws_with_replacement"
        return "Your targets are not the ones that you were given."
    if sorted(np.column_stack(got).tolist()) != sorted(np.column_stack([X, y]).tolist()):
        if set(map(tuple, new_X)) != set(map(tuple, X)):
            return "entries_mixed"
        alone = np.array_equal(new_X, X) or np.array_equal(new_y, y)
        return "one_array_shuffled" if alone else "two_orders"
    order = [list(y).index(target) for target in new_y]  # in the long case, no two are equal
    if len(y) > 50 and np.mean(np.abs(np.diff(order)) == 1) > 0.5:
        return "not_shuffled"
    return None


def affordable_updates(budget: int, n: int, b: int) -> int:
    epochs, left = divmod(budget, n)
    return epochs * math.ceil(n / b) + left // b


def budget_cases(rng: Rng) -> Cases:
    for budget in (0, 3, 8, 9, 10, 17, 25, 40):
        yield budget, 10, 4
    yield 17, 6, 3
    for n, b in ((12, 3), (7, 7), (9, 1), (103, 10)):
        yield int(rng.integers(200, 900)), n, b
    yield 0, 5, 1


def _faulty_spending(budget: int, n: int, b: int, fault: str) -> int:
    updates, left, short = affordable_updates(budget, n, b), budget % n, n % b
    return {
        "skips_to_short_batch": updates + (0 < short <= left % b),
        "short_batch_needs_b": updates - (budget >= n and 0 < short < b - left),
        "returns_spending": budget - left % b,
    }[fault]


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
            Mistake(
                "order_is_none",
                lambda X, y, rng: (X[None], y[None]),
                "You index with `None`, which adds an axis. `rng.shuffle` works in place and "
                "returns `None`; `rng.permutation` returns the new order.",
            ),
            Mistake(
                "returns_none",
                lambda X, y, rng: (None, None),
                "You return `None` twice. `rng.shuffle` works in place and returns `None`; "
                "`rng.permutation` returns a new array.",
            ),
            Mistake(
                "targets_first",
                lambda X, y, rng: shuffle_together(X, y, rng)[::-1],
                "Your two results are swapped. X comes first.",
            ),
            Mistake(
                "counts_columns",
                lambda X, y, rng: (X[rows := rng.permutation(X.shape[1])], y[rows]),
                "You shuffle d indices, one for each column. There are n points, one in each row.",
            ),
            Mistake(
                "entries_mixed",
                lambda X, y, rng: (
                    rng.permuted(X[rows := rng.permutation(len(y))], axis=1),
                    y[rows],
                ),
                "The entries of a row do not stay together in their order. Move whole rows.",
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
            *variants(
                _faulty_cuts,
                empty_first_batch="Your first batch is empty. A cut at 0 has nothing before it.",
                slices_overlap="Each batch starts just one place after the last. It should start b "
                "places after.",
                slices_end_at_b="Every slice of yours ends at position b, so all but the first are "
                "empty. A slice takes a start and an end, not a start and a length.",
                slices_one_short="Your slices hold b - 1 indices. The end of a slice is left out already.",
                first_batch_only="You return only the first batch. Is `return` inside the loop?",
                counts_from_one="Your indices run from 1 to n. They should run from 0 to n - 1.",
            ),
            Mistake(
                "too_few_batches",
                lambda n, b, rng: np.array_split(rng.permutation(n), n // b),
                "You make n // b batches, so some hold more than b. What is left over makes a "
                "short batch of its own.",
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
            Mistake(
                "always_a_short_batch",
                lambda budget, n, b: budget // n * (n // b + 1) + budget % n // b,
                "You count n // b + 1 updates in an epoch. When b divides n there is no short batch.",
            ),
            Mistake(
                "leftover_undivided",
                lambda budget, n, b: budget // n * math.ceil(n / b) + budget % n,
                "You count each leftover gradient as an update. A batch needs b of them.",
            ),
            Mistake(
                "rounds_budget_up",
                lambda budget, n, b: math.ceil(budget / b),
                "You divide the whole budget by b and round up. Only the last batch of an epoch is "
                "short, and each must be paid for in full.",
            ),
            Mistake(
                "average_price",
                lambda budget, n, b: budget * math.ceil(n / b) // n,
                "You charge each update the average price. In an unfinished epoch every batch is "
                "full, and costs b.",
            ),
            Mistake(
                "one_epoch_only",
                lambda budget, n, b: affordable_updates(min(budget, n), n, b),
                "You stop after one epoch. SGD goes on for as long as the budget lasts.",
            ),
            Mistake(
                "exact_budget_refused",
                lambda budget, n, b: affordable_updates(max(budget - 1, 0), n, b),
                "You refuse a batch that uses up the budget exactly. That one can be paid for.",
            ),
            Mistake(
                "one_update_extra",
                lambda budget, n, b: affordable_updates(budget, n, b) + 1,
                "You count the batch that could not be paid for. Test the price before you count.",
            ),
            *variants(
                _faulty_spending,
                skips_to_short_batch="You skip a batch that is too dear, and buy the short one "
                "after it. SGD stops at the first that it cannot pay for.",
                short_batch_needs_b="You ask for b in hand before every batch, but a short batch "
                "costs only its own size.",
                returns_spending="You return the number of one-point gradients spent. We want the "
                "number of updates.",
            ),
        ],
    ),
]
