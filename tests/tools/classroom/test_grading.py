"""`lib267 grade` from end to end: reruns, reports, and other ways to run it."""

import errno
import json
import shutil
import subprocess
import sys
import time
import zipfile

import psutil
import pytest

from lib267.tools.classroom import store
from lib267.tools.classroom.grading import Options, grade_class

from support import COURSE, built, edited, full_marks, need, need_package, run
from support.classroom import RIGHT, WRONG, grade, need_isolation, read_grades, work, write, zipped


def plant(folder, count, extra=""):
    """Distinct notebooks, of which every third has a wrong answer."""
    sources = {f"s{i:02}": f"{RIGHT if i % 3 else WRONG}\n{extra}  # {i}" for i in range(count)}
    write(folder, {f"class/{name}.ipynb": work(source) for name, source in sources.items()})
    return {name: "21" if RIGHT in source else "18" for name, source in sources.items()}


def test_a_run_that_goes_well_ends_without_a_warning(tmp_path):
    need_isolation()
    plant(tmp_path, 2)
    command = [sys.executable, "-W", "always::ResourceWarning", "-m", "lib267", "grade", "class"]
    done = subprocess.run(
        [*command, "--out", "out", "--jobs", "1"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    assert "Warning" not in done.stderr


def test_a_canvas_download_with_its_gradebook_and_adjustments(tmp_path):
    download = {
        "leeann_101_5001_hw.ipynb": work(WRONG),
        "odebo_LATE_102_5002_hw.ipynb": work("from mine import share_within"),
        "odebo_LATE_102_5003_mine.py": f"import numpy as np\n{RIGHT}",
    }
    book = (
        'Student,ID,Section,Week 1 (9)\n"Lee, Ann",101,A,{}\n"Ode, Bo",102,A,{}\n"Roy, Cy",103,A,\n'
    )
    fixes = 'student,exercise,points,comment\n"Lee, Ann",share_within,2,<b>nearly</b>\n'
    write(
        tmp_path, {"all.zip": zipped(download), "book.csv": book.format("", ""), "fixes.csv": fixes}
    )
    options = ["--gradebook", "book.csv", "--jobs", "1"]
    first = grade(tmp_path, *options, "--adjustments", "fixes.csv", source="all.zip")
    assert first.scores == {"Lee, Ann": "20", "Ode, Bo": "21", "Roy, Cy": "missing"}
    assert [row["late"] for row in first.rows.values()] == ["", "yes", ""]
    assert (tmp_path / "out" / "import.csv").read_text() == book.format(20, 21).partition('"Roy')[0]
    assert "&lt;b&gt;nearly" in next(tmp_path.glob("out/feedback/Lee*")).read_text("utf-8")

    again = grade(tmp_path, *options, "--code-only", source="all.zip")
    assert "run this time: 0" in again.out
    assert (again.scores["Lee, Ann"], again.rows["Lee, Ann"]["max_score"]) == ("17", "18")


def test_a_rerun_regrades_only_what_changed_and_keeps_edited_reports(tmp_path):
    planted = plant(tmp_path, 3)
    assert grade(tmp_path, "--jobs", "1").scores == planted
    write(tmp_path, {"class/s00.ipynb": work(), "out/grades.csv": "my notes"})
    (tmp_path / "class" / "s02.ipynb").unlink()
    again = grade(tmp_path)
    assert "run this time: 1" in again.out
    assert again.scores == {"s00": "21", "s01": "21", "s02": "21"}
    assert [path.read_text() for path in (tmp_path / "out").glob("grades.edited-*")] == ["my notes"]
    assert grade(tmp_path, "--withdraw", "class@1").scores == {"s00": "21", "s01": "21"}
    assert not (tmp_path / "out" / "feedback" / "s02.html").exists()


def test_attempts_that_cannot_be_ordered_and_names_that_are_not_just_names(tmp_path):
    formula, tag = "=SUM(1)", "a&b'c"
    files = {"two/a.ipynb": work(), "two/b.ipynb": work(WRONG), f"{formula}/a.ipynb": work()}
    write(tmp_path / "class", files | {f"{tag}/a.ipynb": work()})
    grades = grade(tmp_path, "--exercise", "share_within", "--jobs", "1")
    assert grades.scores == {f"'{formula}": "3", tag: "3", "two": "ambiguous"}
    assert "two/a.ipynb scores 3, two/b.ipynb scores 0" in grades.rows["two"]["notes"]
    assert tag not in (tmp_path / "out" / "class.html").read_text(encoding="utf-8")


def test_no_sandbox_needs_no_fork(tmp_path):
    planted = plant(tmp_path, 2)
    write(tmp_path, {"site/sitecustomize.py": "import os\nvars(os).pop('fork', None)"})
    assert (
        grade(tmp_path, "--no-sandbox", env={"PYTHONPATH": str(tmp_path / "site")}).scores
        == planted
    )


def test_a_full_disk_is_resumed_from(tmp_path, monkeypatch):
    need_isolation()
    planted, put = plant(tmp_path, 3), store.Store.put

    def fill_up(self, key, result):
        if list((tmp_path / "out").rglob("results/*.json")):
            raise OSError(errno.ENOSPC, "No space left on device")
        put(self, key, result)

    monkeypatch.setattr(store.Store, "put", fill_up)
    with pytest.raises(OSError, match="No space"):
        grade_class(Options(tmp_path / "class", tmp_path / "out", COURSE, jobs=1))
    again = grade(tmp_path, "--jobs", "1")
    assert (again.scores, "run this time: 2" in again.out) == (planted, True)


def start_and_wait_for_results(folder, *options):
    command = [sys.executable, "-m", "lib267", "grade", "class", "--out", "out", *options]
    process = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    while len(list(folder.glob("out/.lib267/results/*.json"))) < 3:
        assert process.poll() is None
        time.sleep(0.05)
    return process


@pytest.mark.slow
def test_a_kill_leaves_no_process_and_is_resumed_from(tmp_path):
    need_isolation()
    planted = plant(tmp_path, 16, "import time; time.sleep(0.3)")
    process = start_and_wait_for_results(tmp_path, "--jobs", "2")
    family = process.children(recursive=True)
    process.kill()
    process.wait()
    alive = psutil.wait_procs(family, timeout=20)[1]
    assert [p for p in alive if p.status() != psutil.STATUS_ZOMBIE] == []
    again = grade(tmp_path)
    assert again.scores == planted
    assert "run this time: 16" not in again.out


@pytest.mark.slow
def test_a_cluster_that_loses_a_worker(tmp_path):
    need_package("distributed")
    from distributed import LocalCluster

    need_isolation()
    planted = plant(tmp_path, 16, "import time; time.sleep(0.3)")
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        process = start_and_wait_for_results(tmp_path, "--scheduler", cluster.scheduler_address)
        psutil.Process(cluster.workers[0].pid).kill()
        assert process.wait(600) == 0
    assert {s: row["score"] for s, row in read_grades(tmp_path / "out").items()} == planted


@pytest.mark.slow
def test_gradescopes_scripts(tmp_path):
    need(shutil.which("bash"), "bash is not on PATH")
    assert run(tmp_path, "lib267", "export", "gradescope", "--chapter", "1").returncode == 0
    slip = 'two_bills = "c(w) = w^2 + 20"'
    mine = edited(built(1, solved=True), share_within=WRONG, two_bills=slip)
    root = write(tmp_path / "autograder", {"submission/mine.ipynb": mine})
    (root / "results").mkdir()
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(root / "source")
        assert archive.getinfo("run_autograder").external_attr >> 16 & 0o111
    shutil.copy(root / "source" / "run_autograder", root)
    for script in ("source/setup.sh", "run_autograder"):
        subprocess.run(["bash", root / script], check=True)
    results = json.loads((root / "results" / "results.json").read_text())
    failed = [test for test in results["tests"] if test["status"] == "failed"]
    assert results["score"] == full_marks(1) - 6
    assert [test["name"] for test in results["tests"]] == list(COURSE.chapter(1).exercises)
    assert [(t["name"], t["max_score"]) for t in failed] == [("two_bills", 3), ("share_within", 3)]
    assert "c(w) = w^2 + 20" in failed[0]["output"]
    assert "negative error" in failed[1]["output"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere", "--out", "out"], "does not exist"),
        (["class", "--out", "class"], "apart from the submissions"),
        (["class", "--out", "out", "--chapter", "99"], "no chapter 99"),
        (["class", "--out", "out", "--exercise", "lime"], "Did you mean 'line'"),
        (["class", "--out", "out", "--roster", "none.csv"], "none.csv"),
        (["class", "--out", "out", "--course", "none"], "not a course"),
    ],
)
def test_ordinary_mistakes_get_one_line(tmp_path, arguments, message):
    plant(tmp_path, 1)
    done = run(tmp_path, "lib267", "grade", *arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
