"""What the grader needs of a learner's process."""

from typing import Any, Protocol

#: Sums then come out the same on every machine, and sets have one order.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
ENVIRONMENT = ONE_THREAD | {
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "agg",
    "JOBLIB_MULTIPROCESSING": "0",
}
ENVIRONMENT |= {"PIP_NO_INDEX": "1", "PYTHONUTF8": "1"}


class CannotStart(Exception):
    """Python did not start, which is no fault of the notebook's."""


class Process(Protocol):
    """An IPython shell with a probe in it, in an empty folder. It takes one command at a time."""

    pid: int

    def send(self, command: str, *args: Any) -> None:
        """Start a command: "cell" with its source, or one that the probe obeys."""

    def receive(self) -> list[dict[str, Any]]:
        """The probe's new events, after a short wait. A command ends with "done" or "died"."""

    def interrupt(self) -> None: ...

    def close(self) -> None: ...
