"""Run an answer on its cases and report what happened. Nothing here knows what is right."""

import copy
import functools
import re
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any, Literal

import numpy as np

from lib267.exercises import quiet
from lib267.exercises.forms import (
    Form,
    Forms,
    bound,
    earlier_answers,
    has_form,
    in_form,
    is_single,
    through,
)
from lib267.exercises.inspection import Reach, is_learners, is_stub, unused_parameters
from lib267.exercises.plain import TOO_LARGE, Opaque, from_json, to_json, to_plain
from lib267.exercises.timing import TimeUp
from lib267.exercises.watching import Watcher

MISSING: Any = object()


@dataclass(frozen=True)
class Request:
    """All that the learner's process is told about a coding exercise."""

    cases: Sequence[tuple[Any, ...]]
    driver: Callable[..., Any] | None = None
    form: Form = None
    #: The package that the driver and any functions among the inputs come from.
    package: str = ""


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

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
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
    value: Any = None
    outcomes: list[Outcome] = field(default_factory=list)
    helpers: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    #: Library functions: bare names that the code mentions, and full names that it called.
    library: list[str] = field(default_factory=list)
    #: If an earlier answer that it calls is loose: the outcomes with that one's types put right.
    adapted: list[Outcome] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        runs = {key: [o.to_json() for o in getattr(self, key)] for key in ("outcomes", "adapted")}
        return vars(self) | runs | {"value": to_json(self.value)}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Attempt":
        runs: Any = {
            k: list(map(Outcome.from_json, data.get(k, ()))) for k in ("outcomes", "adapted")
        }
        return cls(**data | runs | {"value": from_json(data["value"])})


def attempt(answer: Any, request: Request | None, forms: Forms = lambda _: None) -> Attempt:
    """Run a coding answer, or read a question's (`request` is None)."""
    if answer is MISSING:
        return Attempt("missing")
    if answer is None or answer is Ellipsis or is_stub(answer):
        return Attempt("stub")
    if request is None or not callable(answer):
        with suppress(Exception, SystemExit):  # a value may raise when it is read
            # Reading an iterator would use it up, and might never end.
            if not isinstance(answer, Iterator):
                return Attempt("value", to_plain(answer))
        return Attempt("value", Opaque(f"a `{type(answer).__name__}` object"))

    reach, watcher, loose = Reach.of(answer), Watcher(), set()
    earlier = earlier_answers(answer, reach, forms)

    def notice(value: Any, form: Form) -> Any:
        loose.add(not has_form(value, form))
        return value

    def run(handle: Callable[[Any, Form], Any]) -> list[Outcome]:
        with quiet.repeatable(), quiet.off_screen(), bound(through(reach, earlier, handle)):
            outcomes = run_cases(answer, request, watcher)
        for outcome in outcomes:
            outcome.single |= "float32" in reach.library_names
        return outcomes

    if any(module.startswith("matplotlib") for module in reach.imports):
        import_module("matplotlib.pyplot")  # now, so that it can be kept off the screen
    return Attempt(
        "ran",
        outcomes=run(notice),
        adapted=run(in_form) if True in loose else [],
        helpers=list(reach.helpers),
        variables=reach.variables,
        unused=unused_parameters(answer),
        library=sorted(reach.library_names | watcher.called),
    )


def run_cases(
    function: Callable[..., Any], request: Request, watcher: Watcher | None = None
) -> list[Outcome]:
    """Call `function` on a copy of each case."""
    call = functools.partial(request.driver, function) if request.driver else function
    printed = quiet.Head()
    outcomes = []
    with quiet.unattended(printed) as warned:
        for case in request.cases:
            args = copy.deepcopy(case)
            outcome = Outcome()
            try:
                with watcher.watching() if watcher else nullcontext():
                    value = call(*args)
                outcome.value = to_plain(value)
                if watcher:
                    outcome.single = is_single(value)
                    outcome.loose = bool(request.driver) or not has_form(value, request.form)
                    outcome.delegate = watcher.delegate(args, outcome.value)
                outcome.changed = [i for i, arg in enumerate(args) if _differs(case[i], arg)]
            except (KeyboardInterrupt, TimeUp):
                raise
            except BaseException as error:
                outcome.value, outcome.raised = None, Raised.of(error)
                outcome.in_course = _raiser(error) == request.package
            outcome.printed, printed.text = printed.text, ""
            outcome.warning = warned.pop("first", "")
            outcomes.append(outcome)
            if isinstance(outcome.value, Opaque) and outcome.value.description == TOO_LARGE:
                return outcomes + [outcome] * (len(request.cases) - len(outcomes))
    return outcomes


def _raiser(error: BaseException) -> str | None:
    """The package of the last code that is not a library's."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    own = [frame.f_globals for frame in frames if is_learners(frame.f_code.co_filename)]
    return str(own[-1].get("__name__")).partition(".")[0] if own else None


def _differs(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return before.shape != after.shape or before.tobytes() != after.tobytes()
    if isinstance(before, np.random.Generator):
        states = [
            (bits.state, getattr(bits.seed_seq, "n_children_spawned", 0))
            for bits in (before.bit_generator, after.bit_generator)
        ]
        return states[0] != states[1]
    if type(before) is not type(after):
        return True
    if isinstance(before, list | tuple):
        return len(before) != len(after) or any(map(_differs, before, after))
    if isinstance(before, dict):
        return _differs(list(before.items()), list(after.items()))
    return isinstance(before, set | int | float | str) and before is not after and before != after
