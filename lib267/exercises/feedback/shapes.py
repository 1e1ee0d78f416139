"""A result's size in terms of the inputs: "one entry for each row of `X`"."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from lib267.exercises.feedback.evidence import Evidence

LARGE = 20


class Size(NamedTuple):
    """An axis of an argument or, without one, an argument that is a count."""

    name: str
    axis: int | None
    unit: str = ""

    @property
    def code(self) -> str:
        if self.axis is None:
            return self.name
        return f"{self.name}.shape[{self.axis}]" if self.axis else f"len({self.name})"

    def of(self, case: Mapping[str, Any]) -> int:
        value = case[self.name]
        if self.axis is None:
            return int(value)
        return int(np.shape(value)[self.axis] if self.axis else len(value))


def sizes(case: Mapping[str, Any]) -> list[Size]:
    found = []
    for name, value in case.items():
        if isinstance(value, np.ndarray) and value.ndim > 1:
            found += [Size(name, 0, "row"), Size(name, 1, "column")]
        elif isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim):
            found.append(Size(name, 0, "entry"))
        elif type(value) is int:
            found.append(Size(name, None))
    return found


def in_symbols(evidence: Evidence) -> str | None:
    """Say how the first axis that is wrong depends on the inputs, and how it should."""
    key, smallest = evidence.key, evidence.smallest
    if smallest.flaw != "misfit" or key.any_size:
        return None
    indices = [f.index for f in evidence.telling] + [i for i in evidence.spared if i < key.tellable]
    cases = [key.arguments(i) for i in indices]
    pairs = [(key.expected[i].value, evidence.seen.outcomes[i].value) for i in indices]
    if isinstance(smallest.expected, tuple):
        shapes = (map(_shape, value) for value in (smallest.expected, smallest.outcome.value))
        item = [ours == theirs for ours, theirs in zip(*shapes, strict=True)].index(False)
        pairs = [(want[item], value[item]) for want, value in pairs]
    wanted, got = ([_shape(value) for value in side] for side in zip(*pairs, strict=True))
    if len(cases) < 3 or len(set(map(len, wanted))) > 1:
        return None
    units = (
        [("entry", "entries")] if len(wanted[0]) == 1 else [("row", "rows"), ("column", "columns")]
    )
    for axis, (one, many) in enumerate(units[: len(wanted[0])]):
        needs = _rule([shape[axis] for shape in wanted], cases, one, many)
        if set(map(len, got)) != {len(wanted[0])}:
            return f"It needs {needs}." if needs and len(wanted[0]) == 1 else None
        if any(ours[axis] != theirs[axis] for ours, theirs in zip(got, wanted, strict=True)):
            has = _rule([shape[axis] for shape in got], cases, one, many)
            if has and needs:
                return f"It has {has}, but it needs {needs}."
            return needs and f"It needs {needs}."
    return None


def _shape(value: Any) -> tuple[int, ...]:
    if isinstance(value, list | tuple):
        inner = set(map(_shape, value))
        return (len(value), *(inner.pop() if len(inner) == 1 else ()))
    return getattr(value, "shape", ())


def _rule(
    counts: Sequence[int], cases: Sequence[Mapping[str, Any]], one: str, many: str
) -> str | None:
    is_fixed = len(set(counts)) == 1
    # A small fixed size equals some rule's by chance. A large one comes from an argument.
    for words, count in (
        () if is_fixed and counts[0] < LARGE else _rules(sizes(cases[0]), one, many)
    ):
        with suppress(Exception):  # an argument's type may differ from case to case
            if list(map(count, cases)) == counts:
                return words
    return f"{counts[0]} {one if counts[0] == 1 else many} whatever the input" if is_fixed else None


def _rules(known: Sequence[Size], one: str, many: str) -> Iterator[tuple[str, Callable[..., int]]]:
    for size in known:
        each = f"one {one} for each {size.unit} of `{size.name}`"
        yield each if size.unit else f"`{size.name}` {many}", size.of
    for a in known:
        for step in (-1, 1):
            code = f"{a.code} {'+' if step > 0 else '-'} 1"
            yield f"`{code}` {many}", lambda case, a=a, step=step: a.of(case) + step
        yield f"`2 * {a.code}` {many}", lambda case, a=a: 2 * a.of(case)
        yield f"`2 * {a.code} + 1` {many}", lambda case, a=a: 2 * a.of(case) + 1
    for symbol, join in (("-", int.__sub__), ("//", int.__floordiv__), ("*", int.__mul__)):
        for a, b in ((a, b) for a in known for b in known if a is not b):
            code = f"{a.code} {symbol} {b.code}"
            yield f"`{code}` {many}", lambda case, a=a, b=b, join=join: join(a.of(case), b.of(case))
