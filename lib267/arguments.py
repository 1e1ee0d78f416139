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


@dataclass(frozen=True)
class Rule:
    """What an argument may hold: one number, or with `RULE["n d"]` an array of that shape.

    A letter is one size throughout a call. `RULE["..."]` allows any shape.
    """

    wanted: str = "finite"
    holds: Callable[[Array], Any] | None = None
    whole: bool = False
    shape: str = ""

    def __getitem__(self, shape: str) -> "Rule":
        return replace(self, shape=shape)

    def convert(self, name: str, value: Any, sizes: dict[str, tuple[int, str]]) -> Any:
        try:
            array = np.asarray(value)
            array = array.astype(
                float, casting="same_kind" if array.dtype.kind == "c" else "unsafe", copy=False
            )
        except (TypeError, ValueError):
            raise ValueError(f"{name} must be numeric, and real") from None
        if self.shape != "...":
            self._check_shape(name, array.shape, sizes)
        if not np.isfinite(array).all():
            raise ValueError(f"{name} must not contain NaN or infinity")
        if (self.holds and not np.all(self.holds(array))) or (self.whole and (array % 1).any()):
            raise ValueError(f"{name} must be {self.wanted}")
        if self.whole:
            array = array.astype(int)
        return array if self.shape else array.item()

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


REAL = Rule()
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
