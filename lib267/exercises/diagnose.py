"""Describe a failing case: the example on the card, its plot, and what the values suggest."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any

import numpy as np

from lib267.exercises import patterns
from lib267.exercises.compare import (
    RESULT,
    Misfit,
    agree,
    capitalised,
    close,
    conform,
    is_numeric,
    leaves,
)
from lib267.exercises.declare import Code
from lib267.exercises.result import Curve, show_value
from lib267.exercises.running import Outcome

CURVE_POINTS = range(15, 1001)
LEAD_SIZE = 500
NEAR_MISS = 1e-3


@dataclass(frozen=True)
class Failure:
    index: int
    shown: bool
    arguments: dict[str, Any]
    expected: Any
    outcome: Outcome
    problem: str

    @property
    def size(self) -> int:
        return sum(getattr(leaf, "size", 1) for _, leaf in leaves(self.arguments))


def lead(found: Sequence[Failure]) -> int | None:
    """Guessed variants of the answer are run on this case, so all its sizes must be small."""

    def is_small(failure: Failure) -> bool:
        sizes = [
            v if isinstance(v, int) else getattr(v, "size", 1) for _, v in leaves(failure.arguments)
        ]
        return max(sizes, default=0) <= LEAD_SIZE

    usable = [failure for failure in found if failure.shown and is_small(failure)]
    # The very smallest cases are too easy to get right by luck.
    return (
        sorted(usable, key=lambda failure: failure.size)[len(usable) // 2].index if usable else None
    )


def example(failure: Failure, exercise: Code) -> list[tuple[str, str]]:
    if not failure.shown:
        return []
    rows = [(name, show_value(value)) for name, value in failure.arguments.items()]
    if not exercise.verify:
        rows.append(("expected", show_value(failure.expected)))
    if not failure.outcome.raised:
        rows.append(("you returned", show_value(failure.outcome.value)))
    if printed := failure.outcome.printed.strip():
        rows.append(("you printed", printed))
    return rows


def curve(found: Sequence[Failure], listed: Failure, exercise: Code) -> Curve | None:
    """A plot of the first failing case that maps an increasing input to as many values."""
    for failure in [listed, *found]:
        expected = failure.expected
        if exercise.verify or not failure.shown or failure.problem:
            continue
        if not isinstance(expected, np.ndarray) or expected.ndim != 1:
            continue
        for name, x in failure.arguments.items():
            along = isinstance(x, np.ndarray) and x.shape == expected.shape
            if along and len(x) in CURVE_POINTS and (np.diff(x) > 0).all():
                got = conform(expected, failure.outcome.value)
                if np.isfinite(expected).all():
                    caption = "" if failure is listed else _caption(failure, name)
                    return Curve(name, x, expected.astype(float), got.astype(float), caption)
    return None


def _caption(failure: Failure, along: str) -> str:
    others = [
        f"`{name} = {textwrap.shorten(show_value(value), 60)}`"
        for name, value in failure.arguments.items()
        if name != along
    ]
    count = len(failure.arguments[along])
    return f"Another input, plotted: {', '.join([f'{count} values of `{along}`', *others])}."


def near_miss(found: Sequence[Failure], exercise: Code) -> str | None:
    """A sentence for results that are wrong only from their fourth digit on."""
    gaps = []
    for failure in found:
        if failure.problem or exercise.verify:
            return None
        expected = conform(failure.expected, failure.expected)
        got = conform(expected, failure.outcome.value)
        for (_, want), (_, leaf) in zip(leaves(expected), leaves(got), strict=True):
            if not close(want, leaf, exercise.rtol, exercise.atol).all():
                if not is_numeric(want) or want.dtype.kind != "f":
                    return None
                with np.errstate(all="ignore"):
                    gaps.append(np.abs(leaf - want).max() / (np.abs(want).max() or 1))
    if not np.max(gaps) < NEAR_MISS:
        return None
    cause = "`float32`, a rounded constant, a small number added, or a loop that ends early"
    if any(failure.outcome.single for failure in found):
        cause = "`float32`, which keeps only seven digits. Use `float`"
    return (
        f"A near miss: your result is off by at most {np.max(gaps):.0e} of its size, and the check"
        f" needs more digits than that. Look for {cause}."
    )


def explain_values(
    failure: Failure, cases: Sequence[tuple[dict[str, Any], Any, Outcome]], exercise: Code
) -> str | None:
    """Say how the values of a result with the right shape are wrong, if a pattern shows."""
    expected = conform(failure.expected, failure.expected)
    got = conform(expected, failure.outcome.value)
    tolerance = exercise.rtol, exercise.atol
    if isinstance(expected, tuple) and len(expected) <= 5:
        for order in permutations(range(len(expected))):
            if all(_reordered(want, outcome, order, tolerance) for _, want, outcome in cases):
                return "You return the right items in the wrong order."

    pairs = zip(leaves(expected), leaves(got), strict=True)
    part, leaf = next(e for e, g in pairs if not close(e[1], g[1], *tolerance).all())
    samples = []
    for arguments, want, outcome in cases:
        try:
            wanted = dict(leaves(conform(want, want)))
            returned = dict(leaves(conform(want, outcome.value)))
        except Misfit:
            continue
        if is_numeric(wanted.get(part)) and np.isfinite([wanted[part], returned[part]]).all():
            as_floats = [np.asarray(side[part], dtype=float) for side in (wanted, returned)]
            samples.append(patterns.Sample(arguments, *as_floats))
    if is_numeric(leaf) and samples and (pattern := patterns.explain(part, samples)):
        return pattern
    return None if part == RESULT else f"{capitalised(part)} is the first that is wrong."


def _reordered(
    expected: Any, outcome: Outcome, order: Sequence[int], tolerance: tuple[float, float]
) -> bool:
    if not isinstance(expected, tuple) or len(expected) != len(order) or sorted(order) == [*order]:
        return False
    return agree(tuple(expected[i] for i in order), outcome.value, *tolerance)
