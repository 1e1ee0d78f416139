"""The grader's agent in the learner's process. It runs cases and reports; it never judges."""

import pickle
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from lib267 import notebook
from lib267.exercises.course import BUILT_IN
from lib267.exercises.declare import Code
from lib267.exercises.forms import Form, bound, conforming
from lib267.exercises.inspection import Reach
from lib267.exercises.repair import Variants
from lib267.exercises.result import Note, Progress, Result
from lib267.exercises.running import MISSING, Attempt, Raised, Request, attempt
from lib267.exercises.session import Namespace, Session
from lib267.grading import surroundings
from lib267.grading.tolerance import tolerate

BEING_GRADED = Note("Being graded.", "")


class Probe(Session):
    """Tries an answer whenever it or anything it uses is rebound, and whenever `check` asks."""

    attended = False

    def __init__(self, shell: Any, report: Callable[[dict[str, Any]], None]) -> None:
        super().__init__()
        self._shell, self._report = shell, report
        self._requests: dict[str, bytes | None] = {}
        self._forms: dict[str, Form] = {}
        #: Hidden cases come later, so an answer that passes may yet need a later version.
        self._provisional = False
        #: The answers that have passed, and whether each needs earlier answers' types put right.
        self._passed: dict[str, bool] = {}
        self._fatal: list[str] = []
        self._tried: dict[str, Reach] = {}
        self._versions: list[tuple[Any, Reach]] = []
        #: The version of each answer that feedback is about: the last checked, else the last.
        self._suspects: dict[str, tuple[Any, bool]] = {}
        self._disabled: list[Any] = []
        notebook.session = self
        surroundings.silence(shell)
        surroundings.fix_draws()
        tolerate(shell, Path.cwd().resolve(), self._report_error)
        shell.events.register("post_run_cell", self._after_run)

    def obey(self, command: str, *args: Any) -> None:
        getattr(self, f"_on_{command}")(*args)

    def _on_files(self, folder: str, files: Mapping[str, bytes | None]) -> None:
        surroundings.move_in(folder, files)

    def _on_requests(
        self, requests: dict[str, bytes | None], forms: dict[str, Form], provisional: bool
    ) -> None:
        self._requests, self._forms, self._provisional = requests, forms, provisional

    def _on_news(self, passed: dict[str, bool], fatal: list[str]) -> None:
        """Which answers have passed, and which must not be run in the coming statement."""
        self._passed, self._fatal = passed, fatal

    def _on_finish(self) -> None:
        self._sweep(again=True)

    def _on_hidden(self, name: str, version: int, request: bytes) -> None:
        """Run an answer among the names that it had when it passed the public cases."""
        answer, reach = self._versions[version]
        with bound(reach.links):
            tried = self._attempt(name, answer, reach, pickle.loads(request))
        self._report({"event": "tried", "name": name, "attempt": tried.to_json()})

    def _on_variants(self, name: str, start: int, stop: int, cases: list[int]) -> None:
        if start == 0 and len(cases) == 1:
            request = pickle.loads(self._requests[name] or b"")
            answer = self._suspects[name][0]
            self._variants = Variants(answer, request, fork=sys.platform == "linux")
        found = [
            [remark, Attempt("ran", outcomes=outcomes).to_json()]
            for remark, outcomes in self._variants(start, stop, cases)
        ]
        self._report({"event": "variants", "found": found})

    def _after_run(self, run: Any) -> None:
        if error := run and (run.error_before_exec or run.error_in_exec):
            self._report_error(error, None, False)
        self._sweep(again=False)

    def _report_error(
        self, error: BaseException, undefined: list[str] | None, caught: bool
    ) -> None:
        """`undefined` is given where only a part of the grader's statement failed."""
        event = {"event": "caught" if caught else "error", "raised": vars(Raised.of(error))}
        self._report(event | {"undefined": undefined})

    def _on_close_figures(self) -> None:
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close("all")

    def _sweep(self, again: bool) -> None:
        for name in self._requests:
            answer = self._shell.user_ns.get(name, MISSING)
            if answer is not MISSING:
                self._try(name, answer, checked=False, again=again)

    def _try(self, name: str, answer: Any, checked: bool, again: bool) -> None:
        settled = name in self._passed and not self._provisional
        if settled or any(answer is function for function in self._disabled):
            return
        with self._as_answered(name, answer, self._shell.user_ns):
            self._try_if_new(name, answer, checked, again)

    def _try_if_new(self, name: str, answer: Any, checked: bool, again: bool) -> None:
        reach = Reach.of(answer)
        is_new = name not in self._tried or not self._tried[name].same_as(reach)
        if not is_new and (name in self._passed or not again):
            return
        if name in self._fatal:
            self._disable(answer, name)
            return
        self._tried[name], request = reach, self._requests[name]
        tried = self._attempt(name, answer, reach, pickle.loads(request) if request else None)
        if tried.state == "ran" and checked >= self._suspects.get(name, (None, False))[1]:
            self._suspects[name] = answer, checked
        if self._provisional and tried.state == "ran":
            self._versions.append((answer, reach))
        event = {"event": "tried", "name": name, "attempt": tried.to_json()}
        self._report(event | {"checked": checked, "version": len(self._versions) - 1})

    def _attempt(self, name: str, answer: Any, reach: Reach, request: Request | None) -> Attempt:
        if request:
            self._report({"event": "trying", "name": name, "helpers": list(reach.helpers)})
        try:
            return attempt(answer, request, self._forms.get)
        except KeyboardInterrupt:
            self._disable(answer, name)
            return Attempt("timeout", helpers=list(reach.helpers))

    def _disable(self, answer: Any, name: str) -> None:
        """Keep later cells from waiting on an answer that has already hung or crashed."""

        def refuse(*_: Any, **__: Any) -> NoReturn:
            raise RuntimeError(f"{name} hung or crashed earlier, so it is not run again")

        self._disabled += [answer, refuse]
        names = self._shell.user_ns
        names.update({alias: refuse for alias, value in names.items() if value is answer})

    def remember(self, cell: int, value: Any) -> None:
        """Keep a cell's last value under the names that Jupyter gives it."""
        if value is not None:
            names = self._shell.user_ns
            names.update({"___": names.get("__"), "__": names.get("_"), "_": value})
            names[f"_{cell}"] = names.setdefault("Out", {})[cell] = value

    def open(self, chapter: str, course: str, shell: Any) -> None:
        self._course_name = course  # not loaded: a private course must stay out of this process

    def check(self, name: str, answer: Any, names: Namespace, time_factor: float = 1) -> Result:
        answer = names.get(name, MISSING) if answer is MISSING else answer
        # A question counts by its last value alone, whatever `check` is given.
        if self._requests.get(name) and answer is not MISSING:
            self._try(name, answer, checked=True, again=True)
        return _stand_in(name)

    def engine(self, name: str, names: Namespace) -> tuple[Callable[..., Any], bool]:
        if name in self._passed and callable(names.get(name)):
            forms = self._forms.get if self._passed[name] else None
            return conforming(names[name], self._forms[name], forms), True
        if self._course_name != BUILT_IN:
            return names[name], True
        return super().engine(name, {})

    def hint(self, name: str, solution_call: str) -> Note:
        return BEING_GRADED

    def solution(self, name: str, names: Namespace) -> Note:
        return BEING_GRADED

    def progress(self, names: Namespace) -> Progress:
        return Progress(list(map(_stand_in, self._requests)))


def _stand_in(name: str) -> Result:
    """Code that waits for a pass must run. It tells nothing, and so cannot give away a key."""
    return Result(Code(name, print, lambda _: iter(())), "passed", BEING_GRADED.title)
