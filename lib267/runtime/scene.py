"""What the variables held in the expression at which an answer crashed, or the loop that held it."""

import ast
import difflib
import linecache
import re
import traceback
from types import ModuleType
from typing import Any

import numpy as np

from lib267.runtime.inspection import is_learners
from lib267.runtime.plain import is_frame

MOST_VARIABLES = 4


def scene(error: BaseException) -> str:
    """A sentence, or nothing. It calls none of the learner's methods."""
    walked = zip(
        traceback.walk_tb(error.__traceback__),
        traceback.extract_tb(error.__traceback__),
        strict=False,
    )
    own = [(frame, at) for (frame, _), at in walked if is_learners(at.filename)]
    if not own:
        return ""
    frame, at = own[-1]
    # A comprehension may have a frame of its own, and the innermost name counts.
    nearby = [outer for outer, _ in own[-2:-1] if frame.f_code.co_name.startswith("<")]
    variables = {name: v for each in [*nearby, frame] for name, v in each.f_locals.items()}
    if isinstance(error, NameError):
        return _alike(error.name, [*variables, *frame.f_globals], 0.7)
    if isinstance(error, AttributeError) and (
        said := _alike(error.name, dir(type(error.obj)), 0.8)
    ):
        return said
    line = linecache.getline(at.filename, at.lineno or 0).encode()
    piece = line[at.colno : at.end_colno] if at.lineno == at.end_lineno else line
    names = dict.fromkeys(re.findall(r"(?<![\w.])[^\W\d]\w*", piece.decode(errors="ignore")))
    told = [f"`{n}` {said}" for n in names if n in variables and (said := _told(variables[n]))]
    said = f"At that moment {', '.join(told[:MOST_VARIABLES])}." if told else ""
    source = "".join(linecache.getlines(at.filename))
    for name in re.findall(r"\[(\w+)[],]", piece.decode(errors="ignore")):
        loop = re.search(rf"for {name} in (\w+)(?=[]:)])", source)
        if loop and isinstance(variables.get(name), float):
            return f"{said} `{loop[0]}` gives the values in `{loop[1]}`, not their positions."
    return said


def loop_around(stop: BaseException, course: str) -> str:
    """The first line of the learner's `while` loop that was running, if only one was."""
    found = set()
    for frame, number in traceback.walk_tb(stop.__traceback__):
        filename, package = frame.f_code.co_filename, str(frame.f_globals.get("__name__"))
        if is_learners(filename) and package.partition(".")[0] != course:
            lines = linecache.getlines(filename)
            found |= {
                lines[node.lineno - 1].strip()
                for node in ast.walk(ast.parse("".join(lines)))
                if isinstance(node, ast.While) and node.lineno <= number <= (node.end_lineno or 0)
            }
    return found.pop() if len(found) == 1 else ""


def _alike(name: str | None, known: list[str], cutoff: float) -> str:
    public = [other for other in known if not other.startswith("_")]
    alike = difflib.get_close_matches(name or "", public, n=1, cutoff=cutoff)
    return f"There is a `{alike[0]}`: did you mean that?" if alike else ""


def _told(value: Any) -> str:
    kind = type(value)
    if kind in (np.ndarray, np.matrix):
        return f"had shape {value.shape}"
    if is_frame(value) and kind.__module__.partition(".")[0] == "pandas":
        labels = ", ".join(
            f"`{label!r}`" for label in value.axes[-1][:6] if type(label) in (str, int)
        )
        has = f" with the columns {labels}{', ...' * (value.shape[-1] > 6)}"
        return f"was a {kind.__name__}{has if value.ndim > 1 and labels else ''}"
    if kind is list and value and {*map(type, value)} <= {list, np.ndarray}:
        shapes = dict.fromkeys(
            (len(row),) if type(row) is list else row.shape for row in value[:1000]
        )
        if len(shapes) > 1:
            return "held items of shapes {} and {}".format(*shapes)
    if kind in (list, tuple, dict, set):
        return f"was a {kind.__name__} of {len(value)} item{'s' * (len(value) != 1)}"
    if kind is int and value.bit_length() > 60:
        return "was a huge whole number"
    if kind is int or issubclass(kind, np.integer):
        return f"was {value}"
    if kind is float or issubclass(kind, np.floating):
        return f"was the single number {float(f'{value:.5g}')}"
    if kind is str:
        return "was text"
    if callable(value) or kind is ModuleType:
        return ""
    return "was `None`" if value is None else f"was a `{kind.__name__}`"
