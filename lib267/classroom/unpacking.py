"""Walk a folder or a zip, nested zips included. Nothing is extracted under its own name."""

import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from lib267.classroom import limits
from lib267.errors import UserError
from lib267.grading.belongings import is_clutter
from lib267.grading.reading import is_notebook_name

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


@dataclass(frozen=True)
class Entry:
    """A file, to be read before the walk moves on. With no `open`, a folder or a refusal."""

    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] | None = None
    refusal: str = ""


@dataclass(frozen=True)
class Download:
    """What an instructor hands over at one time: a folder, an archive or one file."""

    name: str
    is_archive: bool
    entries: Callable[[], Iterator[Entry]]

    @classmethod
    def at(cls, path: Path, skip: set[Path]) -> "Download":
        return cls(path.name, path.is_file(), partial(walk, path, skip))


def walk(source: Path, skip: set[Path]) -> Iterator[Entry]:
    if source.is_dir():
        yield from _folder(source, (), skip)
    elif not source.is_file():
        raise UserError(f"{source} does not exist.")
    elif source.suffix.lower() != ".zip":
        yield Entry((source.name,), source.stat().st_size, partial(io.FileIO, source))
    else:
        try:
            archive = zipfile.ZipFile(source)
        except ZIP_ERRORS as error:
            raise UserError(f"{source} is not a readable zip ({error}).") from None
        with archive:
            yield from _members(archive, (), None)


def _folder(folder: Path, parts: tuple[str, ...], skip: set[Path]) -> Iterator[Entry]:
    try:
        items = sorted(os.scandir(folder), key=lambda item: item.name)
    except OSError as error:
        yield Entry(parts, refusal=f"The folder cannot be opened: {error.strerror}.")
        return
    for item in items:
        # A name that is not valid text could not be written to the reports.
        path, here = Path(item.path), (*parts, item.name.encode(errors="replace").decode())
        if is_clutter(item.name) or path in skip:
            continue
        if item.is_dir(follow_symlinks=False):
            yield Entry(here)
            yield from _folder(path, here, skip)
        elif item.is_file(follow_symlinks=False):
            yield from _file(Entry(here, item.stat().st_size, partial(io.FileIO, path)), None)
        else:
            yield Entry(here, refusal="It is a link or a device, and those are not followed.")


def _file(entry: Entry, room: list[int] | None) -> Iterator[Entry]:
    """The file itself or, if it is a student's archive, what it holds."""
    if not entry.parts[-1].lower().endswith(".zip") or not entry.open:
        yield entry
        return
    depth = sum(part.lower().endswith(".zip") for part in entry.parts)
    room = room or [limits.ARCHIVE_BYTES, limits.ARCHIVE_FILES]
    try:
        if depth > limits.ARCHIVE_DEPTH:
            raise UserError(f"archives are nested more than {limits.ARCHIVE_DEPTH} deep")
        if entry.size > limits.ARCHIVE_BYTES:
            raise UserError(f"it is over {limits.ARCHIVE_BYTES // limits.MB} MB")
        with entry.open() as file:
            # Seeking backwards in a compressed member would unpack it again each time.
            stream = io.BytesIO(file.read()) if isinstance(file, zipfile.ZipExtFile) else file
            with zipfile.ZipFile(stream) as archive:
                _vet(archive, room)
                names = archive.namelist()
                is_data = not any(is_notebook_name(n) or n.lower().endswith(".zip") for n in names)
                yield from _members(archive, entry.parts, room)
        yield entry if is_data else Entry(entry.parts)  # a notebook may open the archive itself
    except (UserError, *ZIP_ERRORS) as error:
        yield Entry(entry.parts, refusal=f"The archive is refused: {error}.")


def _parts(member: zipfile.ZipInfo) -> tuple[str, ...]:
    return tuple(part for part in re.split(r"[/\\]", member.filename) if part not in ("", "."))


def _danger(member: zipfile.ZipInfo) -> str:
    if ".." in _parts(member) or re.match(r"[/\\]|[A-Za-z]:", member.filename):
        return f"the path {member.filename} leads out of the archive"
    if stat.S_ISLNK(member.external_attr >> 16) and not any(map(is_clutter, _parts(member))):
        return f"{member.filename} is a link"
    return ""


def _vet(archive: zipfile.ZipFile, room: list[int]) -> None:
    room[0] -= sum(member.file_size for member in archive.infolist())
    room[1] -= len(archive.infolist())
    if room[0] < 0:
        raise UserError(f"it unpacks to over {limits.ARCHIVE_BYTES // limits.MB} MB")
    if room[1] < 0:
        raise UserError(f"it holds over {limits.ARCHIVE_FILES:,} files")
    if danger := next(filter(None, map(_danger, archive.infolist())), ""):
        raise UserError(danger)


def _members(
    archive: zipfile.ZipFile, parts: tuple[str, ...], room: list[int] | None
) -> Iterator[Entry]:
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        here = (*parts, *(part for part in _parts(member) if part != ".."))
        if here == parts or any(map(is_clutter, here)):
            continue
        if danger := _danger(member):  # in the class's own zip, only this file is refused
            yield Entry(here, refusal=f"It is refused: {danger}.")
        elif member.is_dir():
            yield Entry(here)
        else:
            yield from _file(Entry(here, member.file_size, partial(archive.open, member)), room)
