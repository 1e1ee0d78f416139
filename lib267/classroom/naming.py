"""Whose file is this? Read the names that Canvas, Moodle and Blackboard give, or plain folders."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

Parts = tuple[str, ...]

MOODLE = re.compile(r"(?P<name>.+?)_(?P<id>\d+)_assignsubmission_[a-z]+(_(?P<file>.*))?")
BLACKBOARD = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(-\d\d){5})(_(?P<file>.+)|\.txt)")
CANVAS = re.compile(
    r"(?:(?P<early>LATE_)?anon_(?P<anonymous>[^_]+)|(?P<name>.*?)_(?P<late>LATE_)?(?P<id>[1-9]\d*))"
    r"_(?P<upload>[1-9]\d*)_(?P<file>.+)"
)
ATTEMPT = re.compile(r"attempt[ _-]?(\d+)|(\d{4}-\d\d-\d\d(?:[ T_-]\d\d(?:[-:]?\d\d){1,2})?)", re.I)
EXTENSION = re.compile(r"(\.ipynb)?\.[a-z0-9]{1,5}$", re.I)


@dataclass(frozen=True)
class Owner:
    name: str
    #: The LMS's id for the student, and which LMS that is.
    id: str = ""
    system: str = ""


@dataclass(frozen=True)
class Origin:
    owner: Owner
    #: The file's own name, before the LMS added to it.
    filename: str
    #: Sorts attempts by time. Empty if the name does not tell.
    order: tuple[int, ...] = ()
    late: bool = False
    #: It lay loose in the class's folder, so it need not be anybody's work.
    loose: bool = False
    #: When it was handed in. With no zone, by the LMS's own clock.
    time: datetime | None = None
    #: Which download it came in, counted from the oldest.
    download: int = 0


def origins(paths: Sequence[Parts], files: set[Parts], stems: Sequence[str]) -> list[Origin]:
    """Each path's origin. `stems` are the chapters' names, which are no part of a student's."""
    title = _blackboard_title(paths)
    downloads = _canvas_folders(files)
    return [
        _from_lms(parts, title, downloads) or _from_plain(parts, parts in files, stems)
        for parts in paths
    ]


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", text)))


def _blackboard_title(paths: Sequence[Parts]) -> str:
    """Titles and usernames may both hold "_", so the title is what all the names share."""
    names = {m["who"] for parts in paths for part in parts if (m := BLACKBOARD.fullmatch(part))}
    shared = os.path.commonprefix(list(names))  # noqa: RUF071 - by character, on purpose
    return shared[: shared.rfind("_") + 1]


def _canvas_folders(files: set[Parts]) -> set[Parts]:
    """Canvas's pattern is loose, so trust it only at the top, or beside other students' files."""
    students: dict[Parts, set[str]] = defaultdict(set)
    for parts in files:
        for depth, part in enumerate(parts):
            if found := CANVAS.fullmatch(part):
                students[parts[:depth]].add(found["name"] or found["anonymous"] or found["id"])
    return {folder for folder, names in students.items() if not folder or len(names) > 1}


def _from_lms(parts: Parts, title: str, canvas_folders: set[Parts]) -> Origin | None:
    for depth, part in enumerate(parts):
        inner = parts[-1] if depth < len(parts) - 1 else ""
        if found := MOODLE.fullmatch(part):
            return Origin(Owner(found["name"], found["id"], "moodle"), inner or found["file"] or "")
        if found := BLACKBOARD.fullmatch(part):
            user = found["who"].removeprefix(title)
            filename = inner or found["file"] or ""
            return Origin(Owner(user, user, "blackboard"), filename, _numbers(found["time"]))
        if parts[:depth] in canvas_folders and "." in part and (found := CANVAS.fullmatch(part)):
            number = found["id"] or found["anonymous"]
            owner = Owner(found["name"] or number, number, "canvas")
            late = bool(found["late"] or found["early"])
            return Origin(owner, inner or found["file"], (int(found["upload"]),), late)
    return None


def _from_plain(parts: Parts, is_file: bool, stems: Sequence[str]) -> Origin:
    name, archive = parts[0], parts[0].lower().endswith(".zip")
    loose = is_file and len(parts) == 1 and not archive
    if loose or archive:
        name = short = EXTENSION.sub("", name)
        for stem in stems:
            short = re.sub(rf"[ _.-]*{stem}", "", short, flags=re.I).strip(" _.-")
        name = short or name
    when = ATTEMPT.search("/".join(parts[1:]))
    return Origin(Owner(name), parts[-1], _numbers(when[0]) if when else (), loose=loose)
