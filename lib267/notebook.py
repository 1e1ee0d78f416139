"""The functions that a chapter's notebook calls."""

import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from lib267.errors import UserError
from lib267.exercises.course import BUILT_IN
from lib267.exercises.quiet import current_shell
from lib267.exercises.result import Note, Progress, Result
from lib267.exercises.running import MISSING
from lib267.exercises.session import Namespace, Session

#: A grader puts its own session here.
session = Session()


def _callers_names() -> Namespace:
    shell = current_shell()
    frame = sys._getframe(2)
    return shell.user_ns if shell else {**frame.f_globals, **frame.f_locals}


def _display(note: Note) -> None:
    if current_shell():
        from IPython.display import display

        display(note)
    else:
        print(note)


def setup(chapter: str, version: str | None = None, course: str = BUILT_IN) -> None:
    """Name the chapter and the course version that this notebook is, and style its figures."""
    session.open(chapter, course, shell := current_shell())
    for offered in (hint, solution) if shell else ():  # cards name them, imported or not
        shell.user_ns.setdefault(offered.__name__, offered)
    if session.attended:
        import matplotlib

        from lib267.explorer.style import STYLE

        matplotlib.rcParams.update(STYLE)
        if version and version != session.course.version:
            versions = (
                f"This notebook is version {version}; the course is {session.course.version}."
            )
            _display(Note("Versions differ.", f"{versions} `lib267 update` keeps your answers."))
        if not find_spec("ipywidgets"):
            remedy = "Install lib267 again, with the packages that it asks for, and restart."
            _display(Note("The explorers need ipywidgets.", remedy))


def check(name: str, answer: Any = MISSING, *, time_factor: float = 1) -> Result:
    """Judge the answer to an exercise: `answer` if given, else whatever has that name.

    `time_factor` multiplies the time limit, which is 5 seconds for most exercises.
    """
    names = _callers_names()
    return session.check(session.name_of(name, names), answer, names, time_factor)


def hint(name: str) -> Note:
    """The next hint for an exercise."""
    names = _callers_names()
    name = session.name_of(name, names)
    fetch = "" if names.get("solution") is solution else "from lib267 import solution; "
    return session.hint(name, f'{fetch}solution("{name}")')


def solution(name: str) -> Note:
    """The worked answer to an exercise that you have tried."""
    names = _callers_names()
    return session.solution(session.name_of(name, names), names)


def progress() -> Progress:
    """This chapter's points, as the grader gives them for the saved notebook."""
    return session.progress(_callers_names())


def yours(name: str) -> Callable[..., Any]:
    """Your function if it passes its check; until then the library's, with a note saying so."""
    names = _callers_names()
    function, own = session.engine(name := session.name_of(name, names), names)
    if session.attended and not own:
        _display(
            Note(
                "Stand-in.",
                f"This ran with the library's `{name}`. Once yours passes, run it again.",
            )
        )
    return function


def explore(name: str) -> None:
    """Show one of the course's explorers."""
    if not session.attended or not find_spec("ipywidgets"):  # `setup` has said what to do
        return
    from lib267.explorer.declare import explorers_in
    from lib267.explorer.widget import LiveExplorer

    names = _callers_names()
    for chapter in filter(None, [session.chapter, *session.course.chapters]):
        if found := explorers_in(chapter.package).get(name):
            LiveExplorer(found, lambda exercise: session.engine(exercise, names)).show()
            return
    raise UserError(f"There is no explorer called {name!r}.")


def show(alt: str) -> None:
    """Like `plt.show()`, with a description of the figure for screen readers."""
    import matplotlib.pyplot as plt

    if session.attended:
        from lib267.explorer.static import display_figure

        display_figure(plt.gcf(), alt)
    plt.close()
