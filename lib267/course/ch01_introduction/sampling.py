"""Chapter 1's exercises on random draws and on shares."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, far, non_negative, numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def share_within(errors: Array, margin: float) -> float:
    return np.mean(np.abs(errors) <= margin)


def share_cases(rng: Rng) -> Cases:
    yield np.array([-3.0, -1.0, 0.5, 2.0, 4.0]), 2.0
    yield np.array([-2.0, -2.0, 0.0, 1.0, 7.0, -9.0]), 2.0
    for n in (8, 11, 40):
        yield numbers(rng, n), round(rng.uniform(1.2, 2.5), 1)
    yield balanced(rng, 7), 0.0
    yield np.zeros(6), 1.5


def draw_rows(n: int, size: int, rng: Rng) -> Array:
    return rng.integers(0, n, size=size)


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


EXERCISES = [
    Code(
        "share_within",
        share_within,
        share_cases,
        inapplicable=non_negative("margin"),
        topics="1.2",
        hints=[
            "An error of -150 is as large a miss as +150, so compare sizes.",
            "A comparison gives True or False for each entry, and their mean is the share of Trues.",
        ],
        mistakes=[
            Mistake(
                "one_sided",
                lambda errors, margin: np.mean(errors <= margin),
                "Every negative error counts as a hit in your version, however large it is.",
            ),
            Mistake(
                "count_not_share",
                lambda errors, margin: np.sum(np.abs(errors) <= margin),
                "That is how many errors are within the margin. A share lies between 0 and 1.",
            ),
            Mistake(
                "excludes_boundary",
                lambda errors, margin: np.mean(np.abs(errors) < margin),
                "An error of exactly the margin should count as within it.",
            ),
            Mistake(
                "excludes_lower_end",
                lambda errors, margin: np.mean((-margin < errors) & (errors <= margin)),
                "An error of exactly `-margin` should count as within it too.",
            ),
            Mistake(
                "excludes_upper_end",
                lambda errors, margin: np.mean((-margin <= errors) & (errors < margin)),
                "An error of exactly `margin` should count as within it too.",
            ),
            Mistake(
                "positive_only",
                lambda errors, margin: np.mean((errors >= 0) & (errors <= margin)),
                "You count no negative errors. Small ones are within the margin too.",
            ),
            Mistake(
                "always_one",
                lambda errors, margin: 1.0,
                "Every error counts as a hit. Do you join the two limits with `or` where both "
                "must hold, or take `len` of a comparison, which counts the Falses too?",
            ),
            Mistake(
                "share_outside",
                lambda errors, margin: np.mean(np.abs(errors) >= margin),
                "You count the errors that reach the margin or pass it. Turn the comparison round.",
            ),
            Mistake(
                "mean_of_hits",
                lambda errors, margin: np.mean(errors[np.abs(errors) <= margin]),
                "You average the errors that are within the margin. We want how many they are, as "
                "a share of all.",
            ),
            Mistake(
                "adds_hits",
                lambda errors, margin: np.sum(errors[np.abs(errors) <= margin]) / len(errors),
                "You add up the errors that are within the margin. Each should count as 1.",
            ),
            Mistake(
                "tests_the_mean",
                lambda errors, margin: np.mean(np.abs(errors)) <= margin,
                "You compare the average error with the margin. Compare each error, and then "
                "average.",
            ),
        ],
    ),
    Code(
        "draw_rows",
        draw_rows,
        row_cases,
        verify=verify_rows,
        topics="1.2",
        hints=[
            "One method of `rng` from the example above does this in a single call.",
            "`rng.integers(low, high, size=...)` includes `low` and leaves out `high`.",
        ],
        mistakes=[
            Mistake(
                "never_last_row",
                lambda n, size, rng: rng.integers(0, n - 1, size),
                "The last row is never drawn. Like `range`, `rng.integers` already stops one "
                "short of its upper limit.",
            ),
            Mistake(
                "counts_from_one",
                lambda n, size, rng: rng.integers(1, n + 1, size),
                "Your rows run from 1 to n, but Python numbers them from 0.",
            ),
            Mistake(
                "never_first_row",
                lambda n, size, rng: rng.integers(1, n, size),
                "Row 0 is never drawn. A die starts at 1, but Python numbers rows from 0.",
            ),
            Mistake(
                "includes_n",
                lambda n, size, rng: rng.integers(0, n + 1, size),
                "You sometimes draw n itself, but the last of n rows is number n - 1.",
            ),
            Mistake(
                "rounds",
                lambda n, size, rng: rng.uniform(0, n - 1, size).round(),
                "The first and last rows come up half as often as the others. Rounding gives each "
                "of them only half an interval.",
            ),
            Mistake(
                "one_draw_repeated",
                lambda n, size, rng: np.full(size, rng.integers(n)),
                "You draw one row and repeat it. Each entry needs a draw of its own.",
            ),
            Mistake(
                "one_number",
                lambda n, size, rng: rng.integers(n),
                "You draw a single row. Tell the generator how many you want, with `size=`.",
            ),
            Mistake(
                "size_as_limit",
                lambda n, size, rng: rng.integers(n, size),
                "The second argument of `rng.integers` is the upper limit, so you draw one number "
                "between `n` and `size`. Pass the count by name, as `size=`.",
            ),
            Mistake(
                "swapped_arguments",
                lambda n, size, rng: rng.integers(0, size, n),
                "You draw `n` numbers below `size`. We want `size` numbers below `n`.",
            ),
        ],
    ),
]
