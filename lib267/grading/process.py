"""What the grader needs of a learner's process, and how its time is counted."""

import time
from typing import Any, Protocol

import psutil

TICK = 0.25


class CannotStart(Exception):
    """Something in the learner's folder keeps Python from starting."""


class Process(Protocol):
    """An IPython shell with a probe in it. It takes one command at a time."""

    pid: int

    def send(self, command: str, *args: Any) -> None:
        """Start a command: "cell" with its source, or one that the probe obeys."""

    def receive(self) -> list[dict[str, Any]]:
        """The probe's new events, after a short wait. A command ends with "done" or "died"."""

    def interrupt(self) -> None: ...

    def close(self) -> None: ...


class Stopwatch:
    """Counts the time that a process computes or sleeps, but not its waits for a busy CPU."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._spent = 0.0
        self._read_at = time.monotonic()
        self._cpu: float | None = None

    def seconds(self) -> float:
        now = time.monotonic()
        if now - self._read_at < TICK:
            return self._spent
        wall, self._read_at = now - self._read_at, now
        try:
            process = psutil.Process(self._pid)
            cpu = sum(process.cpu_times()[:2])
            # Windows calls every process "running".
            queued = process.status() == psutil.STATUS_RUNNING and not psutil.WINDOWS
        except psutil.Error:
            cpu, queued = self._cpu or 0.0, False
        if self._cpu is not None:
            used = cpu - self._cpu
            self._spent += min(used, wall) if queued or (used and psutil.WINDOWS) else wall
        self._cpu = cpu
        return self._spent
