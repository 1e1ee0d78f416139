"""nbval's Jupyter kernel as a learner's process. Only this module imports nbval."""

import json
import os
import pickle
import subprocess
import tempfile
from pathlib import Path
from queue import Empty
from typing import Any
from unittest import mock

from nbval.kernel import CURRENT_ENV_KERNEL_NAME, RunningKernel

from lib267.grading.process import CannotStart

#: Kernels that start at the same moment can race for a port.
STARTS = 3
# Events go through a file: unlike a kernel message, it outlives a crash and ignores %%capture.
INSTALL = """
import json
from IPython import get_ipython
from lib267.grading.probe import Probe

def report(event, dumps=json.dumps, file=open(path, "a", encoding="ascii")):
    file.write(dumps(event) + "\\n")
    file.flush()

Probe(get_ipython(), report)
"""
OBEY = "__import__('lib267.notebook').notebook.session.obey(*__import__('pickle').loads({!r}))"


class Kernel:
    def __init__(self, folder: Path) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="lib267-", ignore_cleanup_errors=True)
        events = Path(self._scratch.name, "events.jsonl")
        events.touch()
        self._events = events.open("rb")
        self._partial = b""
        # A personal start-up file must not supply an answer, and no figure may open a window.
        environment = {"IPYTHONDIR": self._scratch.name, "PYTHONSTARTUP": "", "MPLBACKEND": "agg"}
        with (
            mock.patch.dict(os.environ, environment),
            # nbval opens the null device for stderr and never closes it.
            mock.patch("nbval.kernel.open", create=True, return_value=subprocess.DEVNULL),
        ):
            self._kernel = self._start(folder)
        self.pid: int = self._kernel.km.provisioner.pid
        self._execute(f"exec({INSTALL!r}, {{'path': {str(events)!r}}})", silent=True)
        reply = self._kernel.get_message("shell", timeout=120)["content"]
        if reply["status"] != "ok":
            self.close()
            raise CannotStart(reply.get("evalue"))

    def _start(self, folder: Path) -> RunningKernel:
        for _ in range(STARTS):
            try:
                return RunningKernel(CURRENT_ENV_KERNEL_NAME, cwd=str(folder))
            except RuntimeError as error:
                reason = str(error)
        self._events.close()
        self._scratch.cleanup()
        raise CannotStart(reason)

    def _execute(self, source: str, silent: bool) -> None:
        self._kernel.kc.execute(
            source, silent=silent, store_history=False, allow_stdin=False, stop_on_error=False
        )

    def send(self, command: str, *args: Any) -> None:
        if command == "cell":
            self._execute(args[0], silent=False)
        else:
            self._execute(OBEY.format(pickle.dumps((command, *args))), silent=True)

    def receive(self) -> list[dict[str, Any]]:
        try:
            self._kernel.kc.get_shell_msg(timeout=0.05)
            ending = [{"event": "done"}]
        except Empty:
            ending = [] if self._kernel.is_alive() else [{"event": "died"}]
        *lines, self._partial = (self._partial + self._events.read()).split(b"\n")
        return [*map(json.loads, lines), *ending]

    def interrupt(self) -> None:
        self._kernel.interrupt()

    def close(self) -> None:
        self._kernel.stop()
        self._events.close()
        self._scratch.cleanup()
