"""`start`, `update` and `reset`, on real chapters."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lib267.workspace import folder, updating

from support import COURSE, built, cell, edited, insert_after, nbval, run, save

FIRST = Path("notebooks", "01_introduction.ipynb")
MINE = "def line(x, w0, w1):\n    return w1 * x + w0  # mine"


@pytest.fixture
def outdated(tmp_path):
    """A workspace whose chapter 1 has an answer, and predates the exercise `draw_rows`."""
    folder.prepare(tmp_path, COURSE)
    document = insert_after(edited(built(1, solved=False), line=MINE), "answer-line", "# my notes")
    document["cells"] = [c for c in document["cells"] if not c.get("id", "").endswith("-draw_rows")]
    setup = cell(document, "setup")
    setup["source"] = "".join(setup["source"]).replace(f'version="{COURSE.version}"', 'version="0"')
    document["metadata"] = {}
    save(document, tmp_path / FIRST)
    return tmp_path


def test_an_old_notebook_keeps_its_marks_and_gains_the_new_exercise(outdated):
    old = (outdated / FIRST).read_bytes()
    before = nbval(outdated)
    assert before.score == 3
    assert "New since this notebook's version: draw_rows" in before.out

    done = run(outdated, "lib267", "update")
    assert "New exercises: draw_rows" in done.stdout
    assert [path.read_bytes() for path in (outdated / ".lib267").rglob("*.ipynb")] == [old]
    assert "# my notes" in (outdated / FIRST).read_text(encoding="utf-8")
    after = nbval(outdated)
    assert (after.score, after.max_score) == (before.score, before.max_score)
    assert "Replace the `...`" in after.by_name["draw_rows"]["message"]
    assert f"{FIRST.name}: up to date" in run(outdated, "lib267", "update").stdout


@pytest.mark.parametrize("step", ["os.fsync", "pathlib.Path.replace"])
@pytest.mark.parametrize("survived", [0, 1])
def test_a_kill_in_mid_write_loses_nothing(outdated, step, survived):
    old = (outdated / FIRST).read_bytes()
    script = f"""
import os, pathlib
from lib267.cli import main
real, calls = {step}, []
def dying(*args):
    calls.append(1)
    return os._exit(9) if len(calls) > {survived} else real(*args)
{step} = dying
main()"""
    assert subprocess.run([sys.executable, "-c", script, "update"], cwd=outdated).returncode == 9
    assert (outdated / FIRST).read_bytes() == old
    assert "New exercises" in "".join(updating.update(outdated, COURSE))


def test_an_unreadable_notebook_is_left_alone(outdated):
    (outdated / FIRST).write_text('{"cells": [')
    assert "left alone. The file is truncated" in "".join(updating.update(outdated, COURSE))
    assert (outdated / FIRST).read_text() == '{"cells": ['


def test_reset_blanks_one_exercise_and_nothing_else(tmp_path):
    path = save(built(1, solved=True), tmp_path / FIRST)
    assert run(tmp_path, "lib267", "reset", "line").returncode == 0
    blank = cell(built(1, solved=False), "answer-line")["source"]
    assert json.loads(path.read_bytes()) == edited(built(1, solved=True), line=blank)


def test_start_overwrites_nothing_and_finds_the_first_unfinished_chapter(tmp_path):
    path = save(built(1, solved=True), tmp_path / "notebooks" / "renamed.ipynb")
    before = path.read_bytes()
    assert "02_probability" in run(tmp_path, "lib267", "start", "--no-launch").stdout
    assert path.read_bytes() == before
    assert len(folder.notebooks_in(tmp_path)) == len(COURSE.chapters)


@pytest.mark.parametrize(
    "fixture", sorted(Path(__file__).parent.glob("worked/*.json")), ids=lambda path: path.stem
)
def test_work_saved_under_every_release_still_grades_and_updates(fixture, tmp_path):
    """Each fixture is chapter 1 as JupyterLab saved it, with 7 points earned. Never remake one."""
    (tmp_path / "notebooks").mkdir()
    shutil.copy(fixture, tmp_path / FIRST)
    assert nbval(tmp_path, FIRST).score == 7
    assert run(tmp_path, "lib267", "update").returncode == 0
    assert nbval(tmp_path, FIRST).score == 7
    assert "My own note" in (tmp_path / FIRST).read_text(encoding="utf-8")
