"""All that is known about a wrong function, before any experiment."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from lib267.exercises.exercise import Context
from lib267.exercises.function_key import Failure, FunctionKey
from lib267.runtime.observations import Attempt
from lib267.runtime.tables import Table

#: With these flaws, a call gave nothing to compare.
BROKEN = ("raised", "none", "not finite")
#: An ordinary case has no number beyond the first, and about as many as the second.
MODERATE, HANDY_SIZE = 30, 20
#: An experiment is tried on one failure, and if it works there, on this many more.
CONFIRMATIONS = 5
LARGEST_CASE = 2_000


@dataclass(frozen=True)
class Evidence:
    key: FunctionKey
    seen: Attempt
    context: Context
    #: The failures that are being explained: all broken alike, or all with a result.
    found: Sequence[Failure]
    #: The cases on which that does not happen.
    spared: Sequence[int]
    #: What one explanation has worked out, and another needs too.
    notes: dict[Any, Any] = field(default_factory=dict)

    @cached_property
    def smallest(self) -> Failure:
        def rank(failure: Failure) -> tuple[bool, bool, bool, int]:
            # Where an axis happens to have length 1, or two are equal, one wrong shape looks like another.
            is_lone = getattr(failure.expected, "size", 0) == 1 or "length 1" in failure.detail
            shapes = [getattr(argument, "shape", ()) for argument in failure.arguments.values()]
            is_square = any(len(set(shape)) < len(shape) for shape in shapes)
            is_blurred = failure.flaw == "misfit" and (is_lone or is_square)
            return not failure.shown, is_blurred, _has_one_row(failure), failure.size

        return min(self.found, key=rank)

    @property
    def is_broken(self) -> bool:
        return self.smallest.flaw in BROKEN

    @cached_property
    def telling(self) -> list[Failure]:
        """The failures that a message may draw on, the most ordinary first."""

        def oddness(failure: Failure) -> tuple[bool, bool, float]:
            extreme = largest(failure.arguments) > MODERATE or _is_degenerate(failure)
            return extreme, not failure.shown, abs(np.log(max(failure.size, 1) / HANDY_SIZE))

        return sorted((f for f in self.found if f.index < self.key.tellable), key=oddness)

    @cached_property
    def usable(self) -> list[Failure]:
        """The failures to experiment on."""
        small = [f for f in self.telling if f.size <= LARGEST_CASE][: 1 + CONFIRMATIONS]
        return [failure for failure in small if not _is_degenerate(failure)] or small


def _is_degenerate(failure: Failure) -> bool:
    """A change to such an input, like a penalty of 0, may leave it with no one right result."""
    tables = (array for _, array in floats(failure.arguments) if array.ndim == 2)
    is_short = (np.isfinite(a).all() and np.linalg.matrix_rank(a[:50]) < a.shape[1] for a in tables)
    return _has_one_row(failure) or any(is_short)


def _has_one_row(failure: Failure) -> bool:
    """Such an input shows a general fault badly."""
    return any(getattr(a, "shape", ())[:1] == (1,) for a in failure.arguments.values())


def floats(arguments: Mapping[str, Any]) -> Iterator[tuple[str, np.ndarray]]:
    for name, value in arguments.items():
        if isinstance(value, np.ndarray) and value.dtype.kind == "f" and value.size:
            yield name, value


def is_binary(value: Any) -> bool:
    return np.ndim(value) == 1 and bool(np.isin(value, (0, 1)).all())


def largest(arguments: Mapping[str, Any]) -> float:
    return max((np.abs(array).max() for _, array in floats(arguments)), default=0)


def flat(value: Any) -> np.ndarray | None:
    """All the numbers in a result, in a row. A text counts as one number."""
    if isinstance(value, Table):
        value = value.unlabelled()
    if isinstance(value, np.ndarray | np.generic | int | float):
        array = np.asarray(value)
        return array.astype(float).ravel() if array.dtype.kind in "biuf" else None
    if isinstance(value, str):
        return np.array([float(int.from_bytes(value.encode(errors="replace")) % 1_000_003)])
    if isinstance(value, dict):
        value = [value[key] for key in sorted(value, key=repr)]
    if isinstance(value, list | tuple) and value:
        with suppress(ValueError, TypeError):  # a part that is None
            return np.concatenate(list(map(flat, value)))
    return None


def inexact(numbers: np.ndarray) -> np.ndarray:
    """Those that nothing gives by chance, as it might a whole number or a short decimal."""
    return np.unique(numbers[np.abs(numbers - numbers.round(2)) > 1e-9])


def listed(words: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


Explanation = Callable[[Evidence], str | None]


def first_said(explanations: Sequence[Explanation], evidence: Evidence) -> str | None:
    for explanation in explanations:
        with suppress(Exception):  # an answer can return what no explanation expects
            if said := explanation(evidence):
                return said
    return None
