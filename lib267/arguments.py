"""Check a function's arguments from outside it, so that its body can be just the formula."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, ParamSpec, TypeAlias, TypeVar

import numpy as np

Array: TypeAlias = np.ndarray
P = ParamSpec("P")
R = TypeVar("R")

#: Up to here, a float holds every whole number.
EXACT_INTEGERS = 2.0**53


@dataclass(frozen=True)
class Rule:
    """What an argument may hold: one number, or with `RULE["n d"]` an array of that shape.

    A letter is one size throughout a call. `RULE["..."]` allows any shape.
    """

    wanted: str = "finite"
    holds: Callable[[Array], Any] | None = None
    whole: bool = False
    finite: bool = True
    shape: str = ""

    def __getitem__(self, shape: str) -> "Rule":
        return replace(self, shape=shape)

    def convert(self, name: str, value: Any, sizes: dict[str, tuple[int, str]]) -> Any:
        array = _floats(name, value)
        if self.shape != "...":
            self._check_shape(name, array.shape, sizes)
        if self.finite and not np.isfinite(array).all():
            raise ValueError(f"{name} must not contain NaN or infinity")
        if (self.holds and not np.all(self.holds(array))) or (self.whole and (array % 1).any()):
            raise ValueError(f"{name} must be {self.wanted}")
        if not self.shape:
            return int(array) if self.whole else array.item()
        if self.whole and array.sum() >= 2.0**62:
            raise ValueError(f"{name} is too large: its total would overflow")
        return array.astype(int) if self.whole else array

    def _check_shape(
        self, name: str, shape: tuple[int, ...], sizes: dict[str, tuple[int, str]]
    ) -> None:
        letters = self.shape.split()
        if len(shape) != len(letters):
            wanted = f"a {len(letters)}-D array" if letters else "a single number"
            raise ValueError(f"{name} must be {wanted}, but its shape is {shape}")
        for letter, size in zip(letters, shape, strict=True):
            expected, origin = sizes.setdefault(letter, (size, name))
            if size == 0:
                raise ValueError(f"{name} must not be empty")
            if size != expected:
                raise ValueError(f"{name} has shape {shape}, but {origin} calls for {expected}")


def _floats(name: str, value: Any) -> Array:
    """A plain array of floats, provided that it means what `value` meant."""
    if type(value) is np.ndarray and value.dtype == float:
        return value
    if _hides_values(value):
        raise ValueError(f"{name} has masked values: drop them, or fill them in")
    try:
        given = np.asarray(value)
        # Complex numbers would lose a part, and dates and durations their unit.
        casting: Any = "same_kind" if given.dtype.kind in "cmM" else "unsafe"
        array = given.astype(float, casting=casting, copy=False)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be numeric, and real") from None
    except OverflowError:
        raise ValueError(f"{name} is too large for a float") from None
    if given.dtype.kind in "iuO" and array.ndim and (np.abs(array) >= EXACT_INTEGERS).any():
        blurred = np.ptp(array, axis=0) < 1e6 * np.spacing(np.abs(array).max(axis=0))
        rounded = (given.astype(object) != array.astype(object)).any(axis=0)
        if (blurred & rounded & (given != given[0]).any(axis=0)).any():
            raise ValueError(
                f"{name} holds whole numbers too large for a float to tell apart: "
                "subtract their common offset"
            )
    return array


def _hides_values(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(_hides_values(item) for item in value if not isinstance(item, float | int))
    return isinstance(value, np.ndarray) and np.ma.is_masked(value)


REAL = Rule()
ANY_FLOAT = Rule(finite=False)
SQUARABLE = Rule("small enough to square: scale it down", lambda a: np.abs(a) < 1e145)
POSITIVE = Rule("positive", lambda a: a > 0)
NONNEGATIVE = Rule("zero or more", lambda a: a >= 0)
PROBABILITY = Rule("between 0 and 1", lambda a: (a >= 0) & (a <= 1))
OPEN_UNIT = Rule("strictly between 0 and 1", lambda a: (a > 0) & (a < 1))
BINARY = Rule("0 or 1", lambda a: (a == 0) | (a == 1))
COUNT = Rule("a whole number, zero or more", lambda a: a >= 0, whole=True)
POSITIVE_COUNT = Rule("a whole number, one or more", lambda a: a >= 1, whole=True)


def checked(**rules: Rule | str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Convert and check the named arguments. A bare shape such as "n d" means `REAL["n d"]`."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        parameters = list(inspect.signature(function).parameters)
        plan = [
            (parameters.index(name), name, REAL[rule] if isinstance(rule, str) else rule)
            for name, rule in rules.items()
        ]

        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> R:
            values = list(args)
            sizes: dict[str, tuple[int, str]] = {}
            for position, name, rule in plan:
                if position < len(values):
                    values[position] = rule.convert(name, values[position], sizes)
                elif name in kwargs:
                    kwargs[name] = rule.convert(name, kwargs[name], sizes)
            return function(*values, **kwargs)

        return call

    return decorate


def prepared(prepare: Callable[..., tuple[Any, ...]]) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Pass the arguments through `prepare` first, which checks or adjusts several together."""

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        body: Callable[..., R] = function

        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> R:
            return body(*prepare(*args, **kwargs))

        return call

    return decorate


def check_fields(record: object, **rules: Rule) -> None:
    """Check the named fields of a frozen dataclass, and keep them in their converted form."""
    for name, rule in rules.items():
        object.__setattr__(record, name, rule.convert(name, getattr(record, name), {}))
