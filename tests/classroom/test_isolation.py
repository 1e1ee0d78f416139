"""What a submission cannot do, tried against files and a listener that these tests set up."""

import os
import shutil
import socket
import subprocess
import sys
import textwrap
from pathlib import Path

import psutil
import pytest

import lib267
from lib267.classroom import limits
from lib267.classroom.sandbox import Sandbox
from lib267.errors import UserError

from support import insert_after, need
from support.classroom import RIGHT, grade, need_isolation, read_grades, work, write


@pytest.fixture(scope="module")
def inside():
    """Run code in a fresh confined shell, and return the kind of error it raised, if any."""
    need_isolation()
    covered = Path(lib267.__file__).resolve().parent / "datasets"
    os.environ["LIB267_TEST_SECRET"] = "yes"
    sandbox = Sandbox([str(covered)], [])
    del os.environ["LIB267_TEST_SECRET"]

    def inside(code):
        process, events = sandbox.launch({}), []
        process.send("cell", f"import os, socket, subprocess, time\n{textwrap.dedent(code)}")
        while not {"done", "died"} & {event["event"] for event in events}:
            events += process.receive()
        process.close()
        return next((e["raised"]["kind"] if "raised" in e else e["event"] for e in events), None)

    yield inside
    sandbox.close()


def test_it_can_work_in_its_scratch_folder_which_the_next_does_not_see(inside):
    assert inside("open('notes', 'w').write('x'); import json; json.marker = 1") == "done"
    assert inside("open('notes')") == "FileNotFoundError"
    assert inside("import json; json.marker") == "AttributeError"
    assert (
        inside("from multiprocessing.pool import ThreadPool; ThreadPool(2).map(abs, [1])") == "done"
    )


def test_it_reads_nothing_of_the_instructors(inside, tmp_path):
    secret = write(tmp_path, {"secret": "x"}) / "secret"
    assert inside(f"open({str(secret)!r})") == "FileNotFoundError"
    assert inside(f"open({__file__!r})") == "FileNotFoundError"
    assert (
        inside("import lib267; open(lib267.__path__[0] + '/datasets/engel.csv')")
        == "FileNotFoundError"
    )
    assert inside("os.environ['LIB267_TEST_SECRET']") == "KeyError"


def test_it_writes_nowhere_else(inside):
    assert (
        inside("import lib267; open(lib267.__path__[0] + '/written-by-a-test', 'w')") == "OSError"
    )
    assert inside("open('/written-by-a-test', 'w')") == "OSError"
    assert inside("os.chroot('.')") == "PermissionError"


def test_it_has_no_network(inside):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        socket.create_connection(listener.getsockname()).close()
        assert inside(f"socket.create_connection({listener.getsockname()!r})") == "OSError"


def test_it_sees_and_leaves_no_other_process(inside):
    assert inside(f"os.kill({os.getpid()}, 0)") == "ProcessLookupError"
    assert inside("subprocess.Popen(['sleep', '26.7267'], start_new_session=True)") == "done"
    assert inside("pass") == "done"
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", "26.7267"]
    ]


def test_its_resources_are_limited(inside):
    assert inside(f"bytearray({limits.MEMORY_BYTES})") == "MemoryError"
    assert inside("for i in range(9): open(str(i), 'wb', 0).write(bytes(2**24))") == "OSError"
    many = f"for _ in range({2 * limits.PROCESSES}): subprocess.Popen(['sleep', '20'])"
    assert inside(many) == "BlockingIOError"
    family = f"""
        for _ in range(3):
            if not os.fork():
                kept = b"x" * {limits.MEMORY_BYTES * 2 // 5}
                time.sleep(60)
                os._exit(0)
        time.sleep(60)
    """
    assert inside(family) == "died"


def test_a_garbled_or_forged_report_earns_nothing_and_stops_nobody(tmp_path):
    report = "import lib267.notebook as n; n.session._report({})"
    forged = {"event": "tried", "name": "share_within", "checked": True, "state": "ran"}
    forged |= {"value": None, "outcomes": []}
    cells = [
        report.format(event)
        for event in (forged, {"event": "trying"}, {"event": "error", "raised": 1})
    ]
    write(
        tmp_path,
        {"class/a.ipynb": insert_after(work("pass"), "setup", *cells), "class/b.ipynb": work()},
    )
    assert grade(tmp_path).scores == {"a": "18", "b": "21"}


def test_it_works_for_an_ordinary_user(tmp_path):
    need_isolation()
    need(shutil.which("unshare"), "util-linux's unshare is not on PATH")
    secret = write(tmp_path, {"secret.py": RIGHT}) / "secret.py"
    write(
        tmp_path, {"class/a.ipynb": work(), "class/b.ipynb": work(f"exec(open('{secret}').read())")}
    )
    as_user = ["unshare", "--map-user=1000", "--map-group=1000"] * (os.geteuid() == 0)
    command = [*as_user, sys.executable, "-m", "lib267", "grade", "class", "--out", "out"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert [row["score"] for row in read_grades(tmp_path / "out").values()] == ["21", "18"]


def test_without_isolation_it_refuses_and_gives_the_remedy(monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(UserError, match="--no-sandbox"):
        Sandbox([], [])
