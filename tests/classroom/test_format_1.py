"""A results folder as the first release left it.

format_1.zip holds that release's inputs and outputs for `lib267 grade class --out out --code-only
--gradebook book.csv --adjustments fixes.csv`, with HERE in place of the folder's own path.
"""

import json
import shutil
from pathlib import Path

import pytest

from lib267.errors import UserError

from support.classroom import grade, read_grades, write
from support.week import notebook, regrade

SCORES = {"101": "17", "102": "16", "103": "10", "104": "0"}


@pytest.fixture
def old(tmp_path):
    shutil.unpack_archive(Path(__file__).with_name("format_1.zip"), tmp_path)
    state = tmp_path / "out" / ".lib267" / "state.json"
    state.write_text(state.read_text().replace("HERE", tmp_path.as_posix()))
    return tmp_path


def by_id(folder):
    return {row["id"]: row["score"] for row in read_grades(folder / "out").values()}


def test_it_is_graded_again_with_its_options_and_adjustments(old):
    """Bo has meanwhile mended the answer that was given 1 point by hand."""
    path = old / "class" / "odebo_LATE_102_5002_hw.ipynb"
    path.write_text(path.read_text().replace("(errors <= margin)", "(abs(errors) <= margin)"))
    graded = grade(old, "--jobs", "1")
    assert by_id(old) == SCORES | {"102": "18"}
    assert "course version 1" in graded.out
    assert "16 of 18 -> 18 of 18" in graded.out
    assert ["no longer counts" in row["notes"] for row in graded.rows.values()].count(True) == 1
    assert '"Lee, Ann",101,A,17' in (old / "out" / "import.csv").read_text()


def test_a_late_download_alone_costs_nobody_a_mark_or_a_page(old):
    before = {p.relative_to(old / "out"): p.read_bytes() for p in old.glob("out/[!.]*/*.html")}
    grades = (old / "out" / "grades.csv").read_bytes()
    shutil.rmtree(old / "class")
    regrade(old)
    assert by_id(old) == SCORES
    graded = regrade(write(old, {"late/wudi_LATE_104_5009_hw.ipynb": notebook()}), "late")
    assert by_id(old) == SCORES | {"104": "18"}
    assert {path: (old / "out" / path).read_bytes() for path in before} == before
    assert (old / "out/earlier/format-1/grades.csv").read_bytes() == grades
    assert '"Ode, Bo",102,A,16' in (old / "out" / "import.csv").read_text()
    assert "no row" not in graded.log
    assert not list(old.rglob("*.edited-*"))
    regrade(old, "--withdraw", "grades.csv")
    assert by_id(old)["104"] == "18"
    assert "earlier grades.csv" not in (old / "out" / "grades.csv").read_text()


def test_an_import_file_whose_column_is_unknown_is_left_alone(old):
    book = "Student,ID,Section,Quiz (8),Week 1 (9)\nleeann,101,A,3,17\n"
    graded = regrade(write(old, {"out/import.csv": book}))
    assert (old / "out" / "import.csv").read_text() == book
    assert "import.csv is not up to date" in graded.out


def test_a_lost_marks_file_must_be_found(old):
    (old / "fixes.csv").rename(old / "moved.csv")
    with pytest.raises(UserError, match="Give its place with --adjustments"):
        regrade(old)
    assert json.loads((old / "out/.lib267/state.json").read_bytes())["format"] == 1
    regrade(old, "--adjustments", "moved.csv")
    assert by_id(old) == SCORES
