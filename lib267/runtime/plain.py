"""Plain data: all that a judge ever sees of an answer, so that no learner's method runs there."""

import base64
import math
import numbers
import sys
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from lib267.runtime.atoms import Atom, atom_of
from lib267.runtime.tables import Column, RowOrder, Table

MAX_VALUES = 2_000_000
MAX_DEPTH = 12
#: What text, and a table's column besides its cells, count for.
CHARACTERS_IN_A_VALUE, VALUES_IN_A_COLUMN = 4, 200
TOO_LARGE = f"more than {MAX_VALUES:,} values"
#: What `np.array` makes of a generator, a set or a dict's values. It has none of their entries.
WRAPPED = "an array of shape () that holds one"


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not data, such as a function."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


class _Overflow(Exception):
    pass


def is_frame(value: Any) -> bool:
    """Is it a DataFrame or a Series? It never imports pandas."""
    pandas: Any = sys.modules.get("pandas")
    return hasattr(pandas, "Series") and isinstance(value, pandas.DataFrame | pandas.Series)


def to_plain(value: Any, order: RowOrder = "exact") -> Any:
    """Copy `value` into numbers, text, dates, arrays, tables and built-in containers."""
    return _copied(value, order, [])


def unfaithful(value: Any) -> str:
    """The name of the first type in `value` that plain data cannot carry faithfully, or "".

    Values of such a type could not be told apart, or not from a wrong one.
    """
    lost: list[str] = []
    _copied(value, "exact", lost)
    return lost[0] if lost else ""


def _copied(value: Any, order: RowOrder, lost: list[str]) -> Any:
    room = MAX_VALUES

    def take(count: int) -> None:
        nonlocal room
        room -= count
        if room < 0:
            raise _Overflow

    def copy(item: Any, depth: int) -> Any:
        nonlocal room
        room -= 1
        if room < 0 or depth > MAX_DEPTH:
            raise _Overflow
        if item is None or type(item) in (float, bool):
            return item
        if type(item) is int and item.bit_length() < 64:
            return item
        if isinstance(item, np.bool_):
            return bool(item)
        if isinstance(item, numbers.Integral) and not isinstance(item, np.timedelta64):
            whole = int(item)
            return whole if abs(whole) < 2**63 else float(Decimal(whole))
        if isinstance(item, numbers.Real | Decimal) and not isinstance(item, np.timedelta64):
            return float(item)
        if isinstance(item, str):
            take(len(item) // CHARACTERS_IN_A_VALUE)
            return item if type(item) is str else str.__str__(item)
        is_usual = type(item) in (np.ndarray, list, tuple, dict)
        if not is_usual and (special := copy_special(item, depth)) is not None:
            return special
        if hasattr(item, "__array__") and not isinstance(item, type):
            array = np.asarray(item)
            take(_extent(array.shape))
            if array.dtype.names:
                lost.append("structured array")
            if array.dtype.kind in "mM":
                return copy(list(array) if array.ndim else array[()], depth + 1)
            if not array.ndim and isinstance(held := array[()], Iterable) and not np.isscalar(held):
                lost.append("array of one object")
                return Opaque(f"{WRAPPED} `{type(held).__name__}` object")
            is_huge = array.dtype == np.uint64 and (array >= 2**63).any()
            if array.dtype.kind not in "biuf" or array.ndim == 0 or is_huge:
                return copy(array.tolist(), depth + 1)
            return array.astype({"b": bool, "f": float}.get(array.dtype.kind, np.int64))
        if isinstance(item, Mapping):
            return {_hashable(copy(k, depth + 1)): copy(v, depth + 1) for k, v in item.items()}
        if isinstance(item, Iterable):
            parts = [copy(part, depth + 1) for part in item]
            if isinstance(item, Set):
                return {_hashable(part) for part in parts}
            return tuple(parts) if isinstance(item, tuple) else parts
        lost.append(type(item).__name__)
        if item is Ellipsis:
            return Opaque("...")
        return Opaque("a function" if callable(item) else f"a `{type(item).__name__}` object")

    def copy_special(item: Any, depth: int) -> Any:
        """What would lose its meaning if it were taken for an array or a list."""
        if is_frame(item):
            from lib267.runtime.frames import table_of

            if _extent(item.shape) > room:
                raise _Overflow
            take(VALUES_IN_A_COLUMN * math.prod(item.shape[1:]))
            return table_of(item, lambda part: copy(part, depth + 1), order)
        pandas = sys.modules.get("pandas")
        if (atom := atom_of(item, pandas if hasattr(pandas, "Series") else None)) is not None:
            return atom
        if isinstance(item, numbers.Complex):
            lost.append("complex")
            return Opaque("a complex number")
        kind = type(item)
        if hasattr(kind, "toarray"):
            lost.append(kind.__name__)
            return Opaque("a sparse matrix")
        # A masked array, or another library's table.
        if hasattr(kind, "__array__") and any(
            hasattr(kind, a) for a in ("mask", "columns", "dims")
        ):
            lost.append(f"{kind.__module__.partition('.')[0]}.{kind.__name__}")
        return None

    try:
        return copy(value, 0)
    except _Overflow:
        lost.append(f"{type(value).__name__} of {TOO_LARGE}")
        return Opaque(TOO_LARGE)


def _extent(shape: Iterable[int]) -> int:
    """An empty array counts too, since its rows can be gone through."""
    return math.prod(max(size, 1) for size in shape)


def unlabelled(plain: Any) -> Any:
    """With an array for each table."""
    if isinstance(plain, Table):
        return plain.unlabelled()
    if isinstance(plain, dict):
        return {key: unlabelled(part) for key, part in plain.items()}
    if isinstance(plain, list | tuple) and not {*map(type, plain)} <= {float, int, bool, str}:
        return type(plain)(map(unlabelled, plain))
    return plain


def _hashable(item: Any) -> Any:
    if isinstance(item, set):
        return frozenset(item)
    if isinstance(item, list | tuple):
        return tuple(map(_hashable, item))
    return item


def to_json(value: Any) -> Any:
    """Plain data as something that `json.dumps` takes."""
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.tobytes()).decode()
        return {"array": [value.dtype.kind, value.shape, data]}
    if isinstance(value, Opaque):
        return {"opaque": value.description}
    if isinstance(value, Atom):
        return {"atom": [value.kind, value.text]}
    if isinstance(value, Column):
        return {"column": to_json([value.name, value.cells, value.dtype, value.detail])}
    if isinstance(value, Table):
        return {"table": to_json([value.index, value.header, value.columns, value.order])}
    if isinstance(value, dict):
        return {"dict": [[to_json(k), to_json(v)] for k, v in value.items()]}
    if isinstance(value, set | frozenset):
        return {"set": [to_json(part) for part in value]}
    if isinstance(value, tuple):
        return {"tuple": [to_json(part) for part in value]}
    if isinstance(value, list):
        return [to_json(part) for part in value]
    return value


def from_json(value: Any) -> Any:
    """It may come from a learner's process, so what `to_json` never gives raises an exception."""
    match value:
        case list():
            return [from_json(part) for part in value]
        case {"array": [kind, shape, data]}:
            dtype = {"b": "?", "i": "i8", "f": "f8"}[kind]
            if len(shape) > 64 or _extent(map(int, shape)) > MAX_VALUES:
                raise ValueError("a garbled array")
            return np.frombuffer(base64.b64decode(data), dtype).reshape(shape).copy()
        case {"opaque": description}:
            return Opaque(str(description))
        case {"atom": [str(kind), str(text)]}:
            return Atom(kind[:20], text[:100])
        case {"table": [list(index), list(header), list(columns), str(order)]}:
            return _table(index, header, columns, order)
        case {"table": _} | {"column": _} | {"atom": _}:
            raise ValueError("a garbled table")
        case {"dict": pairs}:
            return {_hashable(from_json(k)): from_json(v) for k, v in pairs}
        case {"set": parts}:
            return {_hashable(from_json(part)) for part in parts}
        case {"tuple": parts}:
            return tuple(from_json(part) for part in parts)
    return value


def _table(index: list[Any], header: list[Any], columns: list[Any], order: RowOrder) -> Table:
    if max(len(index), len(header), len(columns)) > MAX_VALUES // VALUES_IN_A_COLUMN:
        raise ValueError("a garbled table")
    index, header, columns = (list(map(_column, part)) for part in (index, header, columns))
    heights = {len(column.cells) for column in [*index, *columns]}
    widths = {len(level.cells) for level in header} or {1}
    if not index or len(heights) != 1 or widths != {len(columns)}:
        raise ValueError("a garbled table")
    return Table(index, header, columns, order)


def _column(value: Any) -> Column:
    match value:
        case {"column": [name, cells, str(dtype), detail]}:
            cells = from_json(cells)
            detail = detail if detail is None or isinstance(detail, str) else _column(detail)
            if isinstance(cells, list) or (isinstance(cells, np.ndarray) and cells.ndim == 1):
                return Column(from_json(name), cells, dtype, detail)
    raise ValueError("a garbled table")
