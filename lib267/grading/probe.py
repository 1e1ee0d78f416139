"""The grader's agent in the learner's process. It runs cases and reports; it never judges."""

import os
import pickle
import re
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from lib267 import notebook
from lib267.exercises.declare import Code
from lib267.exercises.inspection import Reach
from lib267.exercises.repair import Variants
from lib267.exercises.result import Result
from lib267.exercises.running import MISSING, Attempt, Raised, attempt
from lib267.exercises.session import Namespace, Session

# Shell lines that would install things, or start the grader again from inside itself.
SKIPPED_COMMANDS = re.compile(r"\b(pip3?|uv|conda|mamba|apt|pytest|lib267|jupyter)\b")
# Only a Jupyter kernel has these, and a notebook must behave alike under every grader.
KERNEL_MAGICS = ("autosave", "clear", "connect_info", "less", "man", "more", "qtconsole")


class Probe(Session):
    """Tries an answer whenever it or anything it uses is rebound, and whenever `check` asks."""

    attended = False

    def __init__(self, shell: Any, report: Callable[[dict[str, Any]], None]) -> None:
        super().__init__()
        self._shell, self._report = shell, report
        self._requests: dict[str, bytes | None] = {}
        self._passed: list[str] = []
        self._fatal: list[str] = []
        self._tried: dict[str, Reach] = {}
        #: The version of each answer that feedback is about: the last checked, else the last.
        self._suspects: dict[str, tuple[Any, bool]] = {}
        self._disabled: list[Any] = []
        notebook.session = self
        _silence(shell)
        shell.events.register("post_run_cell", self._after_run)

    def obey(self, command: str, *args: Any) -> None:
        getattr(self, f"_on_{command}")(*args)

    def _on_requests(self, requests: dict[str, bytes | None]) -> None:
        self._requests = requests

    def _on_news(self, passed: list[str], fatal: list[str]) -> None:
        """Which answers have passed, and which must not be run in the coming cell."""
        self._passed, self._fatal = passed, fatal

    def _on_finish(self) -> None:
        self._sweep(again=True)

    def _on_variants(self, name: str, start: int, stop: int, cases: list[int]) -> None:
        if start == 0 and len(cases) == 1:
            request = pickle.loads(self._requests[name] or b"")
            self._variants = Variants(self._suspects[name][0], request)
        found = [
            [remark, Attempt("ran", outcomes=outcomes).to_json()]
            for remark, outcomes in self._variants(start, stop, cases)
        ]
        self._report({"event": "variants", "found": found})

    def _after_run(self, run: Any) -> None:
        if error := run and (run.error_before_exec or run.error_in_exec):
            self._report({"event": "error", "raised": vars(Raised.of(error))})
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")
        self._sweep(again=False)

    def _sweep(self, again: bool) -> None:
        for name in self._requests:
            answer = self._shell.user_ns.get(name, MISSING)
            if answer is MISSING or name in self._passed:
                continue
            if again or name not in self._tried or not self._tried[name].same_as(Reach.of(answer)):
                self._try(name, answer, checked=False)

    def _try(self, name: str, answer: Any, checked: bool) -> None:
        if name in self._passed or any(answer is function for function in self._disabled):
            return
        if name in self._fatal:
            self._disable(name, answer)
            return
        reach = self._tried[name] = Reach.of(answer)
        request = self._requests[name]
        if request:
            self._report({"event": "trying", "name": name, "helpers": list(reach.helpers)})
        try:
            tried = attempt(answer, pickle.loads(request) if request else None)
        except KeyboardInterrupt:
            tried = Attempt("timeout", helpers=list(reach.helpers))
            self._disable(name, answer)
        except Exception:  # a value that raises when it is read
            tried = attempt(object(), None)
        if tried.state == "ran" and checked >= self._suspects.get(name, (None, False))[1]:
            self._suspects[name] = answer, checked
        self._report({"event": "tried", "name": name, "checked": checked, **tried.to_json()})

    def _disable(self, name: str, answer: Any) -> None:
        """Keep later cells from waiting on an answer that has already hung or crashed."""

        def refuse(*_: Any, **__: Any) -> NoReturn:
            raise RuntimeError(f"{name} hung or crashed earlier, so it is not run again")

        self._disabled += [answer, refuse]
        names = self._shell.user_ns
        names.update({alias: refuse for alias, value in names.items() if value is answer})

    def open(self, chapter: str, course: str, shell: Any) -> None:
        self._course_name = course  # not loaded: a private course must stay out of this process

    def check(self, name: str, answer: Any, names: Namespace, time_factor: float = 1) -> Result:
        answer = names.get(name, MISSING) if answer is MISSING else answer
        # A question counts by its last value alone, whatever `check` is given.
        if isinstance(name, str) and self._requests.get(name) and answer is not MISSING:
            self._try(name, answer, checked=True)
        stand_in = Code(str(name), print, lambda _: iter(()))
        return Result(stand_in, "passed" if name in self._passed else "todo", "Being graded.")

    def engine(self, name: str, names: Namespace) -> tuple[Callable[..., Any], bool]:
        if name in self._passed and callable(names.get(name)):
            return names[name], True
        return super().engine(name, {})


def _silence(shell: Any) -> None:
    """Nobody sees this run: show nothing, open no window, install nothing, and never quit."""

    def nothing(*_: Any, **__: Any) -> None:
        pass

    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123, SIM115
    for descriptor in (1, 2):
        os.dup2(sys.stdout.fileno(), descriptor)
    shell.ast_node_interactivity = "none"
    shell.display_pub.publish = shell.showtraceback = shell.showsyntaxerror = nothing
    shell.ask_exit = sys.exit
    for magic in ("matplotlib", "pip", "conda", "uv", "pdb", "debug", *KERNEL_MAGICS):
        shell.register_magic_function(nothing, "line", magic)
    system = shell.system
    shell.system = lambda command: None if SKIPPED_COMMANDS.search(command) else system(command)
