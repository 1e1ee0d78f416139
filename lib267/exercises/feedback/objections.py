"""Why a function with the right values still does not pass."""

import re

import numpy as np

from lib267.exercises.function_key import FunctionKey
from lib267.runtime.inspection import mentions
from lib267.runtime.observations import Attempt
from lib267.runtime.plain import is_frame


def objection(key: FunctionKey, seen: Attempt) -> str | None:
    return _handed_over(key, seen) or _misused_input(key, seen) or key.twins.complaint(seen)


def _handed_over(key: FunctionKey, seen: Attempt) -> str | None:
    itself = ".".join(getattr(key.reference, part, "") for part in ("__module__", "__qualname__"))
    namesake = re.compile(rf"lib267\.\w+\.{key.name}")
    if itself in seen.library or any(map(namesake.fullmatch, seen.library)):
        return "This hands the job to lib267's own version. Write it yourself."
    delegates = [o.delegate for o in seen.outcomes if o.delegate]
    delegates = [name for name in delegates if not mentions(key.reference, name)]
    # A call in which a library is first imported is too long to be watched to its end.
    if delegates and len(delegates) >= 0.75 * len(seen.outcomes):
        return f"This hands the job to lib267's `{min(delegates)}`. Write it yourself."
    name = ruled_out_call(key, seen)
    return name and f"This hands the job to `{name}`, which this exercise rules out."


def ruled_out_call(key: FunctionKey, seen: Attempt) -> str | None:
    return next((name for name in key.forbid.split() if name in seen.library), None)


def modified_input(key: FunctionKey, seen: Attempt) -> str | None:
    for i, (expected, outcome) in enumerate(zip(key.expected, seen.outcomes, strict=True)):
        for position, (name, value) in enumerate(key.arguments(i).items()):
            is_changed = position in outcome.changed and position not in expected.changed
            if is_changed and not isinstance(value, np.random.Generator):
                return name
    return None


def _misused_input(key: FunctionKey, seen: Attempt) -> str | None:
    if name := modified_input(key, seen):
        remedy = (
            "Work on a copy: `b = a` makes none, and `a[i] = 0` and `a -= 1` change `a` itself."
        )
        if is_frame(key.arguments(0).get(name)):
            remedy = f"Start with `{name} = {name}.copy()`."
        return (
            f"The values are right, but your function modifies its input `{name}`, which would"
            f" corrupt the caller's data. {remedy}"
        )
    for i, expected in enumerate(key.expected):
        for position, (name, value) in enumerate(key.arguments(i).items()):
            is_drawn = isinstance(value, np.random.Generator) and position in expected.changed
            if is_drawn and not any(position in other.changed for other in seen.outcomes):
                return f"Draw from `{name}`, the generator passed in, so that runs can repeat."
    return None
