"""`lib267 grade`, isolated and with one job: against nbgrader, against fresh kernels, and at scale.

Arguments: any of `peer` (needs nbgrader installed), `chapters` and `scale`.
"""

import csv
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
from benchmarks import peer_assignment

from support import COURSE, built, code_cell, run, save
from support.classroom import RIGHT, WRONG, read_grades, work


def timed(folder, *command):
    started = time.perf_counter()
    done = run(folder, *command)
    assert done.returncode == 0, done.stdout + done.stderr
    return time.perf_counter() - started


def plant(folder, document, count):
    for i in range(count):
        distinct = document | {"cells": [*document["cells"], code_cell(f"# student {i}")]}
        save(distinct, folder / "class" / f"s{i}.ipynb")


def ours(folder, count, *options):
    seconds = timed(folder, "lib267", "grade", "class", "--out", "out", "--jobs", "1", *options)
    rows = read_grades(folder / "out").values()
    assert [row["score"] == row["max_score"] for row in rows] == [True] * count
    return seconds / count


def peer(folder, count=50):
    peer_assignment.write_for_nbgrader(folder, count)
    timed(folder, "nbgrader", "generate_assignment", "hw")
    theirs = timed(folder, "nbgrader", "autograde", "hw") / count
    timed(folder, "nbgrader", "export")
    with (folder / "grades.csv").open() as file:
        scores = [float(row["score"]) for row in csv.DictReader(file)]
    assert scores == [peer_assignment.FULL_MARKS] * count

    peer_assignment.write_for_lib267(folder)
    timed(folder, "lib267", "build", "--course", "peer")
    plant(folder, json.loads((folder / "solutions" / "01_hw.ipynb").read_bytes()), count)
    each = ours(folder, count, "--course", "peer")
    print(f"{count} submissions: {each:.3f} s each, nbgrader {theirs:.2f} s, {theirs / each:.0f}x")


def chapters(folder, count=30):
    for chapter in COURSE.chapters:
        here = folder / chapter.stem
        plant(here, built(chapter.number, solved=True), count)
        fresh = timed(here, "jupyter", "execute", "class/s0.ipynb")
        each = ours(here, count)
        print(f"{chapter.stem}: {each:.3f} s each, fresh kernel {fresh:.2f} s, {fresh / each:.0f}x")


def scale(folder):
    for count in (300, 3000):
        here = folder / str(count)
        for i in range(count):
            save(work(f"{RIGHT if i % 3 else WRONG}  # {i}"), here / "class" / f"s{i}.ipynb")
        started, peak = time.perf_counter(), 0
        command = [sys.executable, "-m", "lib267", "grade", "class", "--out", "out"]
        process = psutil.Popen(command, cwd=here, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            try:
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            except psutil.Error:
                continue
            time.sleep(1)
        seconds = time.perf_counter() - started
        scores = {student: row["score"] for student, row in read_grades(here / "out").items()}
        assert scores == {f"s{i}": "21" if i % 3 else "18" for i in range(count)}
        print(f"{count} submissions on all cores: {seconds:.0f} s, peak memory {peak >> 20} MB")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as scratch:
            {"peer": peer, "chapters": chapters, "scale": scale}[name](Path(scratch))
