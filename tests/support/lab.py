"""Real JupyterLab in Chromium, on a loopback port of its own."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from support import code_cell, need, need_package

SETTINGS = {
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
PATIENCE_MS = 240_000


@contextlib.contextmanager
def browser_page(size=(1200, 900)):
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    chromium = next(filter(None, map(shutil.which, names)), None)
    need(chromium, "Chromium is not on PATH; install it, or name it in CHROMIUM")
    need_package("playwright")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        page.set_default_timeout(PATIENCE_MS)
        yield page
        browser.close()


@contextlib.contextmanager
def jupyterlab(folder, dark=False, size=(1200, 900), program="jupyterlab"):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, token = Path(scratch), secrets.token_hex()
        theme = {"theme": f"JupyterLab {'Dark' if dark else 'Light'}"}
        for name, values in {**SETTINGS, "@jupyterlab/apputils-extension/themes": theme}.items():
            path = home / "lab" / "user-settings" / f"{name}.jupyterlab-settings"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
        options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
        if program == "jupyterlab":
            options += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
        server = psutil.Popen(
            [sys.executable, "-m", program, *options, f"--IdentityProvider.token={token}"],
            cwd=folder,
            env=os.environ | dict.fromkeys(folders, scratch),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            with browser_page(size) as page:
                yield Lab(page, _address(home, server), token)
        finally:
            family = [*server.children(recursive=True), server]
            for process in reversed(family):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            psutil.wait_procs(family, timeout=5)


def _address(home, server):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.poll() is None and time.monotonic() < deadline:
        for path in home.glob("jpserver-*.json"):
            with contextlib.suppress(ValueError, ConnectionError):  # written before it listens
                details = json.loads(path.read_text())
                socket.create_connection(("127.0.0.1", details["port"])).close()
                return details["url"]
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start")


class Lab:
    def __init__(self, page, address, token):
        self.page, self.address, self.token = page, address, token

    def open(self, name, file_browser=False):
        self.page.goto(f"{self.address}lab/tree/{name}?reset&token={self.token}")
        self.page.wait_for_function(
            """() => window.jupyterapp?.shell.currentWidget
                ?.sessionContext?.session?.kernel?.status === 'idle'"""
        )
        self.page.evaluate(f"jupyterapp.shell.{'expand' if file_browser else 'collapse'}Left()")

    def command(self, name):
        self.page.evaluate("name => jupyterapp.commands.execute(name).then(() => null)", name)

    def run_all(self):
        self.command("notebook:run-all-cells")

    def cell(self, cell_id):
        index = self.page.evaluate(
            "id => jupyterapp.shell.currentWidget.content.widgets.findIndex(c => c.model.id === id)",
            cell_id,
        )
        assert index >= 0, cell_id
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index)

    def answer(self, name, source):
        """Type an answer, run it and its check, and return the card."""
        self.cell(f"answer-{name}").locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        self.command("notebook:run-cell-and-select-next")
        self.command("notebook:run-cell")
        return self.cell(f"check-{name}").locator(".lib267-card")

    def faults(self):
        """Error outputs, explorers' error cards, and maths that did not typeset."""
        return self.page.evaluate(
            r"""() => [
                ...[...document.querySelectorAll(
                    '[data-mime-type="application/vnd.jupyter.stderr"], .lib267-explorer .lib267-card,'
                    + '[data-mime-type="application/vnd.jupyter.error"], mjx-merror,'
                    + '.jupyter-widgets-error-widget, mjx-mtext[style*="red"]'
                )].map(node => node.textContent || node.outerHTML),
                ...[...document.querySelectorAll('.jp-MarkdownOutput')]
                    .flatMap(node => node.textContent.match(/.{0,30}(\$|\\[a-z]{3}|\*\*\w).{0,30}/g) ?? []),
            ]"""
        )


def notebook_of(**sources):
    """A notebook of code cells, with these ids."""
    return {
        "cells": [code_cell(source) | {"id": key} for key, source in sources.items()],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 5,
    }


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)
