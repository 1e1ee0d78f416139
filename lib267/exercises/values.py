"""Compare plain data with what was expected: type, then shape, finiteness and value."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from lib267.runtime.atoms import Atom
from lib267.runtime.plain import WRAPPED, Opaque, unlabelled
from lib267.runtime.tables import Table

RESULT = "your result"


class Misfit(Exception):
    """The value has the wrong type or shape. The message is a sentence for the learner."""


def describe(value: Any) -> str:
    if value is None:
        return "`None`"
    if isinstance(value, Opaque):
        return value.description
    if isinstance(value, Atom):
        return value.kind
    if isinstance(value, Table):
        return f"a {value.kind} of shape {value.shape}"
    if isinstance(value, np.ndarray) and value.ndim:
        return f"an array of shape {value.shape}"
    if isinstance(value, list) and (table := _numeric(value)) is not None and table.ndim > 1:
        return f"a nested list of shape {table.shape}"
    if isinstance(value, list | tuple | set | dict):
        return f"a {type(value).__name__} of {len(value)} item{'s' * (len(value) != 1)}"
    return "text" if isinstance(value, str) else "a single number"


def _numeric(value: Any) -> np.ndarray | None:
    value = unlabelled(value)
    # Numpy would give every entry as much room as the longest text.
    if isinstance(value, list | tuple) and _has_text(value):
        return None
    try:
        array = np.asarray(value)
    except ValueError:  # ragged
        return None
    return array if array.dtype.kind in "biuf" else None


def _has_text(items: Any) -> bool:
    kinds = set(map(type, items))
    nested = (item for item in items if isinstance(item, list | tuple))
    return str in kinds or (not kinds.isdisjoint((list, tuple)) and any(map(_has_text, nested)))


def conform(expected: Any, got: Any, any_size: bool = False, part: str = RESULT) -> Any:
    """Return `got` in the same containers as `expected`, or raise Misfit. Nothing broadcasts."""

    def misfit(wanted: str, advice: str = "") -> Misfit:
        return Misfit(f"{capitalised(part)} is {describe(got)}, but it should be {wanted}.{advice}")

    if isinstance(expected, Table):
        from lib267.exercises import tables  # few courses have any

        if not isinstance(got, Table) or got.kind != expected.kind:
            raise misfit(f"a pandas {expected.kind}", _table_advice(got))
        if said := tables.misfit(expected, got, any_size):
            raise Misfit(f"{capitalised(part)} {said}")
        return tables.aligned(expected, got)
    if isinstance(expected, dict):
        if not isinstance(got, dict):
            raise misfit("a dict")
        if odd := expected.keys() ^ got.keys():
            key = min(odd, key=repr)
            state = "lacks the" if key in expected else "has the unexpected"
            raise Misfit(f"{capitalised(part)} {state} key `{key!r:.200}`.")
        return {k: conform(v, got[k], any_size, f"entry `{k!r}`") for k, v in expected.items()}
    if isinstance(expected, set):
        if not isinstance(got, set):
            raise misfit("a set")
        return got
    if expected is None or isinstance(expected, str | Atom):
        if type(got) is not type(expected):
            raise misfit(describe(expected))
        return got
    if isinstance(got, Table):
        got = got.unlabelled()
    if isinstance(expected, tuple) or (isinstance(expected, list) and not _is_flat(expected)):
        if not (isinstance(got, list | tuple) or (isinstance(got, np.ndarray) and got.ndim)):
            raise misfit(describe(expected), _type_advice(got))
        if any_size and isinstance(expected, list):
            expected = expected[:1] * len(got)
        if len(got) != len(expected):
            raise misfit(describe(expected))
        return type(expected)(
            conform(e, g, any_size, f"item {i + 1} of {part}")
            for i, (e, g) in enumerate(zip(expected, got, strict=True))
        )

    wanted, array = np.asarray(expected), _numeric(got)
    if array is None:
        raise misfit(describe(wanted), _type_advice(got))
    if array.ndim != wanted.ndim or (array.shape != wanted.shape and not any_size):
        raise misfit(describe(wanted), _shape_advice(wanted.shape, array.shape))
    if wanted.dtype.kind == "f":
        return array.astype(float)[()]
    with np.errstate(invalid="ignore"):
        whole = array.astype(wanted.dtype)
    return (whole if np.array_equal(whole, array) else array.astype(float))[()]


def _is_flat(items: list[Any]) -> bool:
    return all(isinstance(item, int | float) for item in items)


def _table_advice(got: Any) -> str:
    if isinstance(got, Table):
        is_one = got.shape[1:] in ((), (1,))
        return ' `df["a"]` is a Series, and `df[["a"]]` a DataFrame.' * is_one
    return " Without labels, nothing says which value is which." * isinstance(
        got, np.ndarray | list
    )


def _type_advice(got: Any) -> str:
    if got == Opaque("a function"):
        return " Are the brackets of a call missing, as in `x.sum` for `x.sum()`?"
    if isinstance(got, Opaque) and got.description.startswith(WRAPPED):
        return " `np.array` does not look inside that: make a `list(...)` of it first."
    if isinstance(got, list | tuple):
        return " Its items are not all numbers, or not all of one length."
    return ""


def _shape_advice(wanted: tuple[int, ...], got: tuple[int, ...]) -> str:
    if len(wanted) > 1 and got == wanted[::-1]:
        return " That is the shape of its transpose."
    if [size for size in got if size != 1] == [size for size in wanted if size != 1]:
        return " They differ only by an axis of length 1, which broadcasts differently."
    if not wanted:
        return " Its entries should be combined into one number."
    if len(wanted) == 1 and len(got) == 2 and got[0] == got[1]:
        return " Combining shapes (n, 1) and (n,) broadcasts to (n, n)."
    return ""


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def leaves(value: Any, part: str = RESULT) -> Iterator[tuple[str, Any]]:
    """The arrays, tables, numbers, texts and sets in a conformed value, each with its name."""
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, f"entry `{key!r}`")
    elif isinstance(value, list | tuple):
        for i, item in enumerate(value):
            yield from leaves(item, f"item {i + 1} of {part}")
    else:
        yield part, value


def has_table(value: Any) -> bool:
    return any(isinstance(leaf, Table) for _, leaf in leaves(value))


def is_numeric(leaf: Any) -> bool:
    return isinstance(leaf, np.ndarray | np.generic)


def is_finite(value: Any) -> bool:
    return all(np.isfinite(leaf).all() for _, leaf in leaves(value) if is_numeric(leaf))


def close(expected: Any, got: Any, rtol: float, atol: float) -> np.ndarray:
    """Which entries of one leaf agree. Counts and labels must be exact."""
    if isinstance(expected, Table):
        from lib267.exercises.tables import difference

        return np.asarray(not difference(expected, got, partial(close, rtol=rtol, atol=atol)))
    if not is_numeric(expected):
        return np.asarray(expected == got)
    if expected.dtype.kind != "f":
        rtol, atol = 0.0, 1e-9
    expected, got = expected.astype(float), got.astype(float)
    with np.errstate(all="ignore"):
        near = (np.abs(got - expected) <= atol + rtol * np.abs(expected)) & np.isfinite(expected)
    return np.asarray(near | (got == expected) | (np.isnan(got) & np.isnan(expected)))


def _is_copy(expected: Any, got: Any) -> bool:
    if type(expected) is not type(got):
        return False
    if isinstance(expected, np.ndarray):
        alike = (expected.shape, expected.dtype) == (got.shape, got.dtype)
        return bool(alike and expected.tobytes() == got.tobytes())
    if isinstance(expected, list | tuple):
        return len(expected) == len(got) and all(map(_is_copy, expected, got))
    return isinstance(expected, int | float) and bool(expected == got)


def agree(expected: Any, got: Any, rtol: float, atol: float) -> bool:
    """Is the plain value `got` the same as the plain value `expected`?"""
    if _is_copy(expected, got):  # as most right answers are
        return True
    try:
        pairs = zip(
            leaves(conform(expected, expected)), leaves(conform(expected, got)), strict=True
        )
    except Misfit:
        return False
    return all(close(e, g, rtol, atol).all() for (_, e), (_, g) in pairs)
