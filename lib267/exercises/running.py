"""Run an answer on its cases and report what happened. Nothing here knows what is right."""

import builtins
import copy
import io
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from types import FrameType
from typing import Any, Literal, NoReturn

import numpy as np

from lib267.exercises.inspection import Reach, is_learners, is_stub, unused_parameters
from lib267.exercises.plain import TOO_LARGE, Opaque, from_json, to_json, to_plain
from lib267.exercises.timing import TimeUp

MISSING: Any = object()
MAX_PRINTED = 400
# Watching calls slows a loop severalfold, and handing the job over happens early.
WATCHED_EVENTS = 2_000


class InputCalled(Exception):
    pass


@dataclass(frozen=True)
class Request:
    """All that the learner's process is told about a coding exercise."""

    cases: Sequence[tuple[Any, ...]]
    driver: Callable[..., Any] | None = None


@dataclass(frozen=True)
class Raised:
    """An exception, and the learner's own line that led to it."""

    kind: str
    text: str
    line: str = ""

    @classmethod
    def of(cls, error: BaseException) -> "Raised":
        kind = type(error).__name__
        if isinstance(error, SyntaxError):
            kind = "SyntaxError" if kind.startswith("_") else kind  # a private subclass
            return cls(kind, str(error.msg)[:300], (error.text or "").strip()[:200])
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.line for frame in frames if frame.line and is_learners(frame.filename)]
        try:
            text = str(error)[:300]
        except Exception:
            text = ""
        return cls(kind, text, lines[-1][:200] if lines else "")


@dataclass
class Outcome:
    """What one call did."""

    value: Any = None
    raised: Raised | None = None
    #: Positions of the arguments that the call changed, generators included.
    changed: list[int] = field(default_factory=list)
    printed: str = ""
    warning: str = ""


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

    def to_json(self) -> dict[str, Any]:
        outcomes = [
            vars(o) | {"value": to_json(o.value), "raised": o.raised and vars(o.raised)}
            for o in self.outcomes
        ]
        return vars(self) | {"value": to_json(self.value), "outcomes": outcomes}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Attempt":
        outcomes = [
            o | {"value": from_json(o["value"]), "raised": o["raised"] and Raised(**o["raised"])}
            for o in data["outcomes"]
        ]
        decoded = {"value": from_json(data["value"]), "outcomes": [Outcome(**o) for o in outcomes]}
        return cls(**(data | decoded))


def attempt(answer: Any, request: Request | None) -> Attempt:
    """Run a coding answer, or read a question's (`request` is None)."""
    if answer is MISSING:
        return Attempt("missing")
    if answer is None or answer is Ellipsis or is_stub(answer):
        return Attempt("stub")
    if request is None or not callable(answer):
        # Reading an iterator would use it up, and might never end.
        return Attempt("value", to_plain(object() if isinstance(answer, Iterator) else answer))
    reach = Reach.of(answer)
    called: set[str] = set()
    outcomes = run_cases(answer, request, called)
    return Attempt(
        "ran",
        outcomes=outcomes,
        helpers=list(reach.helpers),
        variables=reach.variables,
        unused=unused_parameters(answer),
        library=sorted(reach.library_names | called),
    )


def run_cases(
    function: Callable[..., Any], request: Request, called: set[str] | None = None
) -> list[Outcome]:
    """Call `function` on a copy of each case, adding the library's functions to `called`."""
    printed = _Head()
    outcomes = []
    with _unattended(printed) as warned:
        for case in request.cases:
            args = copy.deepcopy(case)
            outcome = Outcome()
            try:
                with _watching(called):
                    value = request.driver(function, *args) if request.driver else function(*args)
                outcome.value = to_plain(value)
            except (KeyboardInterrupt, TimeUp):
                raise
            except BaseException as error:
                outcome.raised = Raised.of(error)
            outcome.changed = [i for i, arg in enumerate(args) if _differs(case[i], arg)]
            outcome.printed, printed.text = printed.text, ""
            outcome.warning = warned.pop("first", "")
            outcomes.append(outcome)
            if isinstance(outcome.value, Opaque) and outcome.value.description == TOO_LARGE:
                return outcomes + [outcome] * (len(request.cases) - len(outcomes))
    return outcomes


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


class _Head(io.StringIO):
    """Keeps only the start of what is printed."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MAX_PRINTED - len(self.text)]
        return len(text)


def refuse_input(*_: Any) -> NoReturn:
    raise InputCalled


@contextmanager
def _unattended(printed: _Head) -> Iterator[dict[str, str]]:
    """Hold back prints and warnings, and keep `input()` and `exit()` from stopping the kernel."""
    warned: dict[str, str] = {}

    def remember(message: Warning | str, *_: Any, **__: Any) -> None:
        warned.setdefault("first", str(message)[:200])

    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(printed))
        stack.enter_context(redirect_stderr(printed))
        stack.enter_context(np.errstate(all="warn", under="ignore"))
        stack.enter_context(warnings.catch_warnings(action="always"))
        warnings.showwarning = remember
        swaps: list[tuple[Any, str, Any]] = [(builtins, "input", refuse_input)]
        if shell := current_shell():
            swaps.append((shell, "ask_exit", sys.exit))
        for owner, name, replacement in swaps:
            stack.callback(setattr, owner, name, getattr(owner, name, None))
            setattr(owner, name, replacement)
        yield warned


def current_shell() -> Any:
    """The running IPython shell, or None. It never imports IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


@contextmanager
def _watching(called: set[str] | None) -> Iterator[None]:
    if called is None or sys.getprofile() is not None:  # leave a running profiler alone
        yield
        return
    events = 0

    def note(frame: FrameType, event: str, _: Any) -> None:
        nonlocal events
        events += 1
        if events > WATCHED_EVENTS:
            sys.setprofile(None)
        elif event == "call":
            code, caller = frame.f_code, frame.f_back
            called.add(f"{frame.f_globals.get('__name__')}.{code.co_qualname}")
            if caller and is_learners(caller.f_code.co_filename) > is_learners(code.co_filename):
                called.add(code.co_name)

    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(None)
