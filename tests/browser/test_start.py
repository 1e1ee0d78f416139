"""`lib267 start` in a real browser, with JupyterLab's default settings."""

import contextlib
import os
import re
import socket
import subprocess
import sys
import time
from urllib.parse import urlsplit

import psutil
import pytest

from support import COURSE, built, cell, save
from support.lab import PATIENCE_MS, browser_page, expect

pytestmark = pytest.mark.slow

SETTINGS = """c.ServerApp.open_browser = False
c.ServerApp.ip, c.ServerApp.port = "127.0.0.1", 0
c.LabApp.news_url, c.LabApp.extension_manager = None, "readonly"
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
"""


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextlib.contextmanager
def started(home, scratch):
    """The address that `lib267 start` prints, from a shell whose PATH lacks this environment."""
    scratch.mkdir(exist_ok=True)
    (scratch / "jupyter_server_config.py").write_text(SETTINGS)
    shell = {"HOME": str(scratch), "PATH": os.defpath, "SHELL": "/bin/bash", "LANG": "C.UTF-8"}
    server = psutil.Popen(
        [sys.executable, "-m", "lib267", "start"],
        cwd=home,
        env=shell | {"JUPYTER_CONFIG_DIR": str(scratch), "OPENBLAS_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    try:
        addresses = (re.search(r"http://\S+token=\w+", line) for line in server.stdout)
        address = next(filter(None, addresses))[0]
        while server.poll() is None and not listens(urlsplit(address).port):  # it prints first
            time.sleep(0.1)
        yield address
    finally:
        for process in [server, *server.children(recursive=True)]:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
        server.communicate()


def test_it_scrolls_to_the_exercise_and_its_terminal_grades(tmp_path):
    home, document = tmp_path / "mes cours", built(8, solved=True)
    name = list(COURSE.chapter(8).exercises)[-4]
    cell(document, f"answer-{name}")["source"] = f"{name} = ...  # stopped here"
    path = save(document, home / "notebooks" / "week #8 été.ipynb")
    subprocess.run([sys.executable, "-m", "lib267", "start", "--no-launch"], cwd=home, check=True)
    with browser_page() as page:
        with started(home, tmp_path / "user") as address:
            page.goto(address)
            expect(page.get_by_text("# stopped here")).to_be_in_viewport(timeout=PATIENCE_MS)
            page.get_by_role("button", name="Run them").click()
            expect(page.locator(".lib267-card").first).to_be_attached(timeout=PATIENCE_MS)

            for item in ("File", "New", "Terminal"):
                page.locator(".lm-MenuBar, .lm-Menu").get_by_text(item, exact=True).click()
            page.locator(".jp-Terminal").click()
            # The launcher's terminal opens in notebooks/, so the commands must work there too.
            commands = "pytest --nbval; cd notebooks; pytest --nbval; lib267 update"
            page.keyboard.type(f"({commands}) > ~/saying; mv ~/saying ~/said\n")
            said, deadline = tmp_path / "user" / "said", time.monotonic() + PATIENCE_MS / 1000
            while not said.exists() and time.monotonic() < deadline:
                page.wait_for_timeout(500)
            text = said.read_text(encoding="utf-8")
            assert text.count(f"Next: do {name} in {path.name}") == 2
            assert f"{path.name}: up to date" in text

        with started(home, tmp_path / "user") as address:  # which restores the terminal's tab
            page.goto(address)
            expect(page.get_by_text("# stopped here")).to_be_in_viewport(timeout=PATIENCE_MS)
