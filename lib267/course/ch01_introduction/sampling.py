"""Chapter 1's exercises on random draws and on shares."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, far, non_negative, numbers
from lib267.exercises import Cases, Rng, code


def row_cases(rng: Rng) -> Cases:
    yield 4, 3000, rng
    yield int(rng.integers(5, 12)), 4000, rng
    yield 50, 3, rng


def verify_rows(rows: Array, n: int, size: int, _: Rng) -> str | None:
    if (rows.min(), rows.max()) == (0, n):
        return "includes_n"
    if rows.min() < 0 or rows.max() >= n:
        return "counts_from_one" if rows.min() == 1 else f"Every row must be from 0 to {n - 1}."
    if size < 100:
        return None
    counts = np.bincount(rows, minlength=n)
    if counts[-1] == 0 and counts[:-1].all():
        return "never_last_row"
    if counts[0] == 0 and counts[1:].all():
        return "never_first_row"
    if counts.max() == size:
        return "one_draw_repeated"
    spread = np.sqrt(size / n * (1 - 1 / n))
    if far(counts, size / n, spread):
        halved_ends = np.r_[0.5, np.ones(n - 2), 0.5] * size / (n - 1)
        if not far(counts, halved_ends, np.sqrt(halved_ends)):
            return "rounds"
        return "The rows do not come up equally often. Each draw should be a new, uniform one."
    if far(np.sum(rows[1:] == rows[:-1]), (size - 1) / n, spread):
        return "Each draw should be independent of the one before, but yours follow a pattern."
    return None


@code(cases=row_cases, topics="1.2", verify=verify_rows)
def draw_rows(n: int, size: int, rng: Rng) -> Array:
    """Independent, uniformly random whole numbers from 0 to n - 1.

    n, size: whole numbers. rng: a numpy generator. Returns shape (size,).
    """
    return rng.integers(0, n, size=size)


def share_cases(rng: Rng) -> Cases:
    yield np.array([-3.0, -1.0, 0.5, 2.0, 4.0]), 2.0
    yield np.array([-2.0, -2.0, 0.0, 1.0, 7.0, -9.0]), 2.0
    for n in (8, 11, 40):
        yield numbers(rng, n), round(rng.uniform(1.2, 2.5), 1)
    yield balanced(rng, 7), 0.0
    yield np.zeros(6), 1.5
    yield np.array([-1.0]), 2.0


@code(cases=share_cases, topics="1.2", inapplicable=non_negative("margin"))
def share_within(errors: Array, margin: float) -> float:
    """The fraction of errors that lie between -margin and margin, ends included.

    errors: shape (n,). margin: a number. Returns a number from 0 to 1.
    """
    return np.mean(np.abs(errors) <= margin)
