"""A time limit inside one process. It needs no signals, so Windows has it too."""

import ctypes
import sys
import threading
import time
import traceback
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

#: How much longer than its limit an answer may take while it waits for a CPU.
BUSY_MACHINE = 4


class TimeUp(BaseException):
    """Raised inside an answer that has run too long. `except Exception` does not catch it."""


def within(seconds: float, action: Callable[[], T]) -> T:
    """Call `action`, and raise TimeUp in it after `seconds`."""
    thread, firing, done = threading.get_ident(), threading.Lock(), threading.Event()
    cpu, wall = time.process_time(), time.monotonic()

    def limited() -> T:
        return action()

    def watch() -> None:
        done.wait(seconds)
        # Raised again and again, in case a bare `except:` swallows it.
        while not done.wait(0.05):
            if (
                time.process_time() - cpu < seconds
                and time.monotonic() - wall < BUSY_MACHINE * seconds
            ):
                continue
            with firing:
                stack = traceback.walk_stack(sys._current_frames()[thread])
                if all(frame.f_code is not limited.__code__ for frame, _ in stack):
                    return
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(TimeUp)
                )

    threading.Thread(target=watch, daemon=True).start()
    try:
        return limited()
    finally:
        with firing:  # a last TimeUp lands here, and never in the caller's later work
            done.set()
