"""What is asked about an answer, and the plain data that comes back."""

import re
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from lib267.runtime.forms import Form, Forms
from lib267.runtime.inspection import is_learners
from lib267.runtime.plain import from_json, to_json
from lib267.runtime.tables import RowOrder

CAUSES = {
    "InputCalled": "calls `input()`, but nobody is there to type",
    "StdinNotImplementedError": "calls `input()`, but nobody is there to type",
    "SystemExit": "calls `exit()`",
}

#: The number of a case, and new values for some of its arguments, by position.
Variation: TypeAlias = tuple[int, Mapping[int, Any]]


def varied(case: Sequence[Any], changes: Mapping[int, Any]) -> tuple[Any, ...]:
    return tuple(changes.get(position, value) for position, value in enumerate(case))


def _no_form(_: str) -> Form:
    return None


@dataclass(frozen=True)
class Task:
    """All that the learner's process is told about an exercise."""

    #: The kind's own way to look at an answer.
    observe: Callable[[Any, "Task"], "Attempt"]
    cases: Sequence[tuple[Any, ...]] = ()
    driver: Callable[..., Any] | None = None
    form: Form = None
    #: The package that the driver and any functions among the inputs come from.
    package: str = ""
    #: The forms of the chapter's other answers, which the learner's process fills in.
    forms: Forms = _no_form
    #: Forms of one input, on which the answer is compared only with itself.
    twins: Sequence[tuple[Any, ...]] = ()
    row_order: RowOrder = "exact"
    #: The time limit, where it is known. The learner's process fills it in.
    seconds: float = 0


@dataclass(frozen=True)
class Raised:
    """An exception, and the learner's own line that led to it."""

    kind: str
    text: str
    line: str = ""
    #: What this machine does not have, if that is the cause: "the package `pandas`".
    lack: str = ""

    def __post_init__(self) -> None:
        if not all(isinstance(part, str) for part in vars(self).values()):
            raise TypeError("a garbled report")

    @classmethod
    def of(cls, error: BaseException) -> "Raised":
        kind = type(error).__name__
        if isinstance(error, SyntaxError):
            kind = "SyntaxError" if kind.startswith("_") else kind  # a private subclass
            return cls(kind, str(error.msg)[:300], str(error.text or "").strip()[:200])
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.line for frame in frames if frame.line and is_learners(frame.filename)]
        text = lack = ""
        with suppress(Exception):
            text = str(error)[:300]
            chain = filter(None, (error, error.__cause__, error.__context__))
            lack = next(filter(None, map(_lack, chain)), "")[:200]
        return cls(kind, text, lines[-1][:200] if lines else "", lack)

    def cause(self, quote: bool = True) -> str:
        """The rest of a sentence that starts with "Your function" or "This cell"."""
        where = f" at `{self.line}`" if self.line else ""
        if self.kind in CAUSES:
            return f"{CAUSES[self.kind]}{where}."
        text = f": {self.text.strip().rstrip('.')}" if quote and self.text.strip() else ""
        return f"raises `{self.kind}`{where}{text}."

    @property
    def undefined(self) -> str:
        """The name that could not be found, in the notebook or in a module."""
        found = re.match(
            r"(?:name|cannot import name|module '[\w.]+' has no attribute) '(\w+)'", self.text
        )
        return found[1] if found else ""


def _lack(error: BaseException) -> str:
    if isinstance(error, ModuleNotFoundError):
        return f"the package or module `{error.name or error}`"
    if isinstance(error, FileNotFoundError) and error.filename:
        return f"the file `{error.filename}`"
    if isinstance(error, MemoryError):
        return "more memory"
    if not isinstance(error, OSError):
        return ""
    if named := re.match(r"(?:File )?[`'\"]*(.+?)[`'\"]* not found", str(error)):  # numpy, %run
        return f"the file `{named[1]}`"
    return "the network" if type(error).__name__ in ("URLError", "ConnectionError") else ""


@dataclass
class Outcome:
    """What one call did."""

    value: Any = None
    raised: Raised | None = None
    #: Positions of the arguments that the call changed, generators included.
    changed: list[int] = field(default_factory=list)
    printed: str = ""
    warning: str = ""
    #: It was worked out in single precision.
    single: bool = False
    #: It came in other types than the reference's, such as a list for an array.
    loose: bool = False
    #: The function of lib267's that did all the work, if one did.
    delegate: str = ""
    #: It was the course's code that raised, though the answer may have called it.
    in_course: bool = False
    #: After an exception: a sentence on what the variables held.
    scene: str = ""

    def to_json(self) -> dict[str, Any]:
        """Most of the fields are empty, as their defaults are, and those are left out."""
        return {name: part for name, part in vars(self).items() if name != "value" and part} | {
            "value": to_json(self.value),
            "raised": self.raised and vars(self.raised),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Outcome":
        raised: Any = Raised(**data["raised"]) if data["raised"] else None
        return cls(**data | {"value": from_json(data["value"]), "raised": raised})


@dataclass
class Attempt:
    """One answer as it stood at one moment."""

    state: Literal["missing", "value", "stub", "ran", "timeout", "died"]
    #: What a question's name was bound to. After a time-out, the limit in seconds.
    value: Any = None
    outcomes: list[Outcome] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    #: Library functions: bare names that the code mentions, and full names that it called.
    library: list[str] = field(default_factory=list)
    #: The global names, attributes and numbers in its code, and the constants that may cost it digits.
    words: list[str] = field(default_factory=list)
    constants: list[float] = field(default_factory=list)
    #: If an earlier answer that it calls is loose: the outcomes with that one's types put right.
    adapted: list[Outcome] = field(default_factory=list)
    twins: list[Outcome] = field(default_factory=list)
    adapted_twins: list[Outcome] = field(default_factory=list)
    #: Every name in its own body, which tells it from other code that behaves alike.
    names: list[str] = field(default_factory=list)
    #: After a time-out: the first line of the `while` loop that it was in.
    loop: str = ""

    RUNS = ("outcomes", "adapted", "twins", "adapted_twins")

    def to_json(self) -> dict[str, Any]:
        runs = {key: [o.to_json() for o in getattr(self, key)] for key in self.RUNS}
        return vars(self) | runs | {"value": to_json(self.value)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Attempt":
        runs: Any = {k: list(map(Outcome.from_json, data.get(k, ()))) for k in cls.RUNS}
        return cls(**data | runs | {"value": from_json(data["value"])})
