"""Digests of all that a verdict depends on, so that a kept one is used only while it holds."""

import functools
import hashlib
import os
import re
import sys
from pathlib import Path

from lib267.exercises import Chapter
from lib267.exercises.course import CHAPTER_PACKAGE


def files_of(folder: Path) -> dict[str, bytes]:
    paths = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*"))}
    return {
        name: path.read_bytes()
        for name, path in paths.items()
        if not re.search(r"(^|/)(\.|__pycache__)", name) and path.is_file()
    }


@functools.cache
def of_chapter(chapter: Chapter) -> str:
    """lib267 and the course, less the chapters that this one does not import from."""
    digest = hashlib.sha256(repr((chapter, chapter.salt)).encode())  # a handout's holds its checks
    folders = {Path(__file__).parents[1]}
    own = b""
    if chapter.built("history"):
        folders.add(chapter.folder.parent)
        own = b"".join(files_of(chapter.folder).values())
    for name, content in sorted(item for folder in folders for item in files_of(folder).items()):
        other = CHAPTER_PACKAGE.match(name.removeprefix("course/"))
        if not other or other[0] == f"ch{chapter.stem}" or other[0].encode() in own:
            digest.update(hashlib.sha256(name.encode() + content).digest())
    return digest.hexdigest()


def packages() -> str:
    """Changes when a package is installed, removed or upgraded."""
    folders = [path for path in sys.path if path.endswith("-packages") and Path(path).is_dir()]
    names = {name for folder in folders for name in os.listdir(folder)} - {"__pycache__"}  # noqa: PTH208
    return hashlib.sha256(ascii([sys.version, sorted(names)]).encode()).hexdigest()
