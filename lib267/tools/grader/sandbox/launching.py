"""The judge's end of the warm process, and of each confined shell that it forks."""

import contextlib
import json
import os
import pickle
import select
import signal
import socket
import struct
import sys
import time
import weakref
from collections.abc import Callable, Sequence

import psutil

from lib267.common.errors import UserError
from lib267.runtime.messages import Command, Died, Event, decode
from lib267.runtime.timing import TICK
from lib267.tools.grader.sandbox import limits
from lib267.tools.grader.sandbox.remedy import remedy
from lib267.tools.grader.sandbox.starting import CLEAR, FORK, STOP, Warm


class NotIsolated(UserError):
    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return f"Submissions cannot be isolated here ({self.reason}). {remedy()}"


class Sandbox:
    """Launches one confined shell at a time: in namespaces, or else as an `other_user`.

    The next shell is made ahead of need, and is told nothing until the last is wholly gone.
    """

    def __init__(
        self, hidden: Sequence[str], modules: Sequence[str], other_user: bool = False
    ) -> None:
        if sys.platform != "linux":
            raise NotIsolated("this is not Linux")
        self._warm, self._hidden, self._other_user = (
            Warm.get(hidden, other_user),
            hidden,
            other_user,
        )
        self.close = self._warm.close
        self._modules = set(modules)
        #: The channel to a shell that has been asked for ahead of need.
        self._next: socket.socket | None = None
        self._clearing = False
        self._configure(modules)

    def load(self, modules: Sequence[str]) -> None:
        """Later shells start with these modules too."""
        if new := [module for module in modules if module not in self._modules]:
            self._modules.update(new)
            if self._next:  # it lacks them
                self._ready(self._clear).close()
            self._tell(STOP)
            self._configure(new)

    def launch(self) -> "Confined":
        shell = self._ready(self._replace)
        if not self._other_user:  # two of those would share their user and their folder
            self._ask()
        return shell

    def _tell(self, message: bytes, *channels: int) -> None:
        with contextlib.suppress(OSError):  # the next launch says why
            socket.send_fds(self._warm.control, [message], channels)

    def _configure(self, modules: Sequence[str]) -> None:
        settings = json.dumps([modules, str(self._warm.root), self._hidden, self._other_user])
        self._tell(settings.encode() + b"\n")

    def _ask(self) -> socket.socket:
        if not self._next:
            self._next, theirs = socket.socketpair()
            self._close_next = weakref.finalize(self, self._next.close)  # the last is never used
            # The kernel then tells us the child's process id as we see it.
            self._next.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
            with theirs:
                self._tell(FORK, theirs.fileno())
        return self._next

    def _clear(self) -> None:
        self._tell(CLEAR)
        self._clearing = True

    def _replace(self) -> None:
        self._clear()
        self._ask()

    def _ready(self, after: Callable[[], None]) -> "Confined":
        channel, self._next = self._ask(), None
        self._close_next.detach()
        with contextlib.suppress(ConnectionError):
            ready, credentials, _, _ = channel.recvmsg(1, socket.CMSG_SPACE(12))
            if ready and (not self._clearing or self._warm.control.recv(1)):
                self._clearing = False
                pid = struct.unpack("3i", credentials[0][2])[0]
                return Confined(channel, pid, self._other_user, after)
        channel.close()
        said = self._warm.log.read_text(errors="replace").splitlines()
        raise NotIsolated((said or ["it stopped"])[-1])


def _weight(process: psutil.Process, exact: bool) -> int:
    with contextlib.suppress(psutil.Error):
        with contextlib.suppress(psutil.AccessDenied):
            if exact:
                return int(process.memory_full_info().pss)
        return int(process.memory_info().rss)
    return 0


class Confined:
    def __init__(
        self, channel: socket.socket, pid: int, other_user: bool, after: Callable[[], None]
    ) -> None:
        self.pid, self._channel, self._other_user, self._after = pid, channel, other_user, after
        self._partial = bytearray()
        self._weighed_at = time.monotonic()
        channel.settimeout(60)

    def send(self, command: Command) -> None:
        try:
            self._channel.sendall(pickle.dumps(command))
        except OSError:
            self._signal(signal.SIGKILL)

    def receive(self) -> list[Event]:
        if self._too_heavy():
            return [Died()]
        if not select.select([self._channel], [], [], 0.05)[0]:
            return []
        try:
            data = self._channel.recv(2**20)
        except OSError:
            data = b""
        self._partial += data
        if not data or len(self._partial) > limits.MESSAGE_BYTES:
            return [Died()]
        if b"\n" not in data:
            return []
        *lines, self._partial = self._partial.split(b"\n")
        return list(map(decode, lines))

    def _too_heavy(self) -> bool:
        """The kernel limits each process's memory. This limits a whole family's."""
        if time.monotonic() - self._weighed_at < TICK:
            return False
        self._weighed_at, family = time.monotonic(), []
        with contextlib.suppress(psutil.Error):
            shell = psutil.Process(self.pid)
            # A jailed shell adopts its orphans. Another user's go to its parent, whose only child it is.
            head = psutil.Process(shell.ppid()) if self._other_user else shell
            family = [*{shell, *head.children(recursive=True)}]
        # Pages shared since a fork count once, but telling which they are takes longer.
        return all(
            sum(_weight(process, exact) for process in family) > limits.MEMORY_BYTES
            for exact in (False, True)
        )

    def _signal(self, number: int) -> None:
        # The id cannot have been reused: the child is not reaped until it has been closed.
        with contextlib.suppress(ProcessLookupError):
            os.kill(self.pid, number)

    def interrupt(self) -> None:
        self._signal(signal.SIGINT)

    def close(self) -> None:
        if self._channel.fileno() >= 0:
            self._signal(signal.SIGKILL)
            self._channel.close()
            self._after()
