"""Small changes to a learner's function or methods, and what each returns. They run in a worker."""

import contextlib
import functools
import inspect
import linecache
import time
import warnings
from collections.abc import Sequence
from types import FunctionType
from typing import Any

from lib267.runtime import edits
from lib267.runtime.inspection import functions_of, is_learners, names_in
from lib267.runtime.observations import Outcome, Raised, Task, Variation
from lib267.runtime.parts import PartsTask
from lib267.runtime.plain import from_json
from lib267.runtime.search.parcel import Denied, pack
from lib267.runtime.search.trials import Subject
from lib267.runtime.search.worker import Worker

#: CPU seconds for a whole search, and what a change that kills its worker counts as.
SEARCH_SECONDS, LOST_WORKER_SECONDS = 0.13, 0.05
#: By the clock, however busy the machine is, and with starting the worker included.
LONGEST_SEARCH_SECONDS = 8.0

#: The worker of the last search, if it is fit for another.
_idle: list[Worker] = []


class Variants:
    """A Runner. It has no variants of a function that cannot be carried to the worker.

    With `fork`, the worker is a copy of this process, and lasts for this search only. That is for
    graders on Linux, where a new Python is slow to start, or cannot start at all.
    """

    def __init__(self, answer: Any, task: Task, fork: bool = False) -> None:
        self._fork, self._left = fork, SEARCH_SECONDS
        self._deadline = time.monotonic() + LONGEST_SEARCH_SECONDS
        self._worker: Worker | None = None
        self._subject: Subject | None = None
        #: In a class, what to change depends on the part, which the first call tells.
        self._waiting = (answer, task) if isinstance(task, PartsTask) else None
        if not self._waiting:
            self._take(answer, task, task.driver)

    def _take(self, answer: Any, task: Task, driver: Any) -> None:
        with contextlib.suppress(Exception, Denied), warnings.catch_warnings(action="ignore"):
            edited = (
                _methods_behind(answer, driver.methods) if self._waiting else [function_in(answer)]
            )
            functions, self._sets_attributes = pack((answer, edited), edits.FUNCTION_NAMES)
            driver, *cases = (pack(part)[0] for part in (driver, *task.cases))
            self._subject = Subject(list(map(text_around, edited)), functions, driver, cases)

    def __call__(
        self, start: int, stop: int, cases: Sequence[Variation]
    ) -> list[tuple[str, list[Outcome]]]:
        try:
            if cases and self._waiting:
                answer, task = self._waiting
                drivers = [part.driver for part in task.parts for _ in part.cases]
                self._take(answer, task, drivers[cases[0][0]])
                self._waiting = None
            if cases:
                return self._run(start, stop, list(cases))
            self._release()
        except Exception:  # such as a system that allows no more processes
            self._subject = self._worker = None
        return []

    def _run(
        self, start: int, stop: int, cases: list[Variation]
    ) -> list[tuple[str, list[Outcome]]]:
        found: list[tuple[str, list[Outcome]]] = []
        failed = [Outcome(raised=Raised("Failed", ""))] * len(cases)
        # A variant that has got as far as all the cases deserves a little longer.
        extra = SEARCH_SECONDS / 2 * (len(cases) > 1)
        while self._subject and self._left + extra > 0 and start + len(found) < stop:
            worker = self._worker = self._worker or self._prepared_worker()
            command = (start + len(found), stop, cases, self._left + extra)
            for remark, seconds, values in worker.ask(command, self._deadline):
                self._left -= seconds
                outcomes = values and [Outcome(value=from_json(value)) for value in values]
                found.append((remark, outcomes or failed))
            if worker.is_usable:
                break
            if start + len(found) == 0 or time.monotonic() > self._deadline:
                self._subject = None
            else:
                found.append(("", failed))
            self._worker, self._left = None, self._left - LOST_WORKER_SECONDS
        return found[: stop - start]

    def _prepared_worker(self) -> Worker:
        worker = _idle.pop() if _idle and not self._fork else None
        if worker and worker.is_usable:
            worker.ask(self._subject, self._deadline)  # one that is dying shows it only now
        if not (worker and worker.is_usable):
            worker = Worker(self._fork)
            worker.ask(self._subject, self._deadline)
        if not worker.is_usable:
            raise ChildProcessError
        return worker

    def _release(self) -> None:
        """Keep the worker only if this search cannot have left a mark on its libraries."""
        worker, self._worker, self._subject = self._worker, None, None
        if not worker:
            return
        if self._fork or self._sets_attributes or worker.ask(None, self._deadline) != [True]:
            worker.close()
        else:
            _idle[:] = [worker]


def prepare() -> None:
    """Have a worker start, without waiting for it."""
    with contextlib.suppress(Exception):
        if not (_idle and _idle[0].is_usable):
            _idle[:] = [Worker(fork=False)]


def function_in(answer: Any) -> FunctionType:
    """The learner's function, from inside any decorators."""
    while isinstance(answer := inspect.unwrap(answer), functools.partial):
        answer = answer.func
    if not (isinstance(answer, FunctionType) and is_learners(answer.__code__.co_filename)):
        raise Denied("not the learner's function")
    return answer


def _methods_behind(answer: type, names: Sequence[str]) -> list[FunctionType]:
    """The class's own methods of these names, and those that they use."""
    own = {method.__name__: method for method in functions_of(answer)}
    found = [own[name] for name in dict.fromkeys(names) if name in own]
    for method in found:
        found += [own[n] for n in names_in(method) if n in own and own[n] not in found]
    if not found:
        raise Denied("none of the learner's methods")
    return found


def text_around(function: FunctionType) -> str:
    """The whole cell or file, in which line numbers and indentation mean what they should."""
    filename = function.__code__.co_filename
    linecache.checkcache(filename)
    if lines := linecache.getlines(filename):
        return "".join(lines)
    raise Denied("no source")
