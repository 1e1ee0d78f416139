"""Run an answer without its prints, warnings, figures and draws reaching the notebook."""

import builtins
import io
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import Any, NoReturn

import numpy as np

MAX_PRINTED = 400
#: What only finishes, shows or discards a figure.
SKIPPED = "show pause draw savefig tight_layout legend colorbar close clf cla"


class InputCalled(Exception):
    pass


class Head(io.StringIO):
    """Keeps only the start of what is printed."""

    text = ""

    def write(self, text: str) -> int:
        self.text += text[: MAX_PRINTED - len(self.text)]
        return len(text)


def refuse_input(*_: Any) -> NoReturn:
    raise InputCalled


def nothing(*_: Any, **__: Any) -> None:
    pass


def current_shell() -> Any:
    """The running IPython shell, or None. It never imports IPython."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _swap(stack: ExitStack, owner: Any, name: str, replacement: Any) -> None:
    stack.callback(setattr, owner, name, getattr(owner, name, None))
    setattr(owner, name, replacement)


@contextmanager
def unattended(printed: Head) -> Iterator[dict[str, str]]:
    """Hold back output and warnings, and keep `input()` and `exit()` from stopping the kernel."""
    warned: dict[str, str] = {}

    def remember(message: Warning | str, *_: Any, **__: Any) -> None:
        if isinstance(message, RuntimeWarning):  # the others are not about the numbers
            warned.setdefault("first", str(message)[:200])

    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(printed))
        stack.enter_context(redirect_stderr(printed))
        stack.enter_context(np.errstate(all="warn", under="ignore"))
        stack.enter_context(warnings.catch_warnings(action="always"))
        warnings.showwarning = remember
        _swap(stack, builtins, "input", refuse_input)
        if shell := current_shell():
            _swap(stack, shell, "ask_exit", sys.exit)
            _swap(stack, shell.display_formatter, "format", lambda *_, **__: ({}, {}))
            _swap(stack, shell.display_pub, "publish", nothing)
            _swap(stack, shell.display_pub, "clear_output", nothing)
        yield warned


@contextmanager
def repeatable() -> Iterator[None]:
    """The global generators start from one state, and are then put back."""
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(0)
    np.random.seed(0)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002


@contextmanager
def off_screen() -> Iterator[None]:
    """pyplot draws on one figure that is never rendered, so a plot costs little, everywhere."""
    plt = sys.modules.get("matplotlib.pyplot")
    if plt is None:
        yield
        return

    def scratch() -> Any:
        figure = plt.Figure()
        vars(figure).update(dict.fromkeys(SKIPPED.split(), nothing))
        figure.subplots, figure.add_subplot = _once(figure.subplots), _once(figure.add_subplot)
        return figure

    figure, already_open = _once(scratch), set(plt.get_fignums())
    try:
        with ExitStack() as stack:
            for name in SKIPPED.split():
                _swap(stack, plt, name, nothing)
            for name in ("figure", "gcf"):
                _swap(stack, plt, name, lambda *_, **__: figure())
            yield
    finally:
        for number in set(plt.get_fignums()) - already_open:  # made through `from ... import`
            plt.close(number)


def _once(make: Callable[..., Any]) -> Callable[..., Any]:
    """Axes are slow to make, and a loop would make them again on every round."""
    made: dict[str, Any] = {}

    def reused(*args: Any, **named: Any) -> Any:
        if (key := repr((args, named))) not in made:
            made[key] = make(*args, **named)
        return made[key]

    return reused
