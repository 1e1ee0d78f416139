"""`lib267 update` and `lib267 reset`: each backs a notebook up, then replaces it in one step."""

import hashlib
import json
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from lib267.errors import UserError
from lib267.exercises import Chapter, Course
from lib267.files import write_atomically
from lib267.grading import reading
from lib267.workspace import folder as workspace
from lib267.workspace.merge import Changes, Document, merge, recognise

# pytest and the class grader both pass over hidden folders.
BACKUPS = Path(".lib267", "backups")


def _load(path: Path) -> tuple[bytes, Document]:
    reading.read(path)
    data = path.read_bytes()
    try:
        document = json.loads(data, strict=False)
    except UnicodeDecodeError:
        raise reading.Unreadable("It is not saved as UTF-8. Save it so in your editor.") from None
    if "worksheets" in document:
        import nbformat

        document = json.loads(nbformat.writes(nbformat.reads(json.dumps(document), 4)))
    return data, document


def _replace(home: Path, path: Path, old: bytes, document: Document) -> Iterator[str]:
    stamp = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{hashlib.sha256(old).hexdigest()[:6]}"
    backup = home / BACKUPS / stamp / path.name
    write_atomically(backup, old)
    if path.read_bytes() != old:
        raise UserError(f"{path.name} was saved just now, so it is left alone. Try again.")
    text = json.dumps(document, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    write_atomically(path.resolve(), text.encode(errors="backslashreplace"))
    yield f"  The earlier version is in {backup.parent}"
    if has_kernel(path):
        yield (
            "  Warning: it may still be open in JupyterLab. If all was saved, choose File > Reload"
            " Notebook from Disk. If not, save with Overwrite, and run this command again."
        )


def has_kernel(path: Path) -> bool:
    """Jupyter tells each kernel which notebook it was started for."""
    for process in psutil.process_iter(["environ"]):
        notebook = (process.info["environ"] or {}).get("JPY_SESSION_NAME")
        if notebook and Path(notebook).resolve() == path.resolve():
            return True
    return False


def _release(chapter: Chapter) -> tuple[Document, dict[str, list[str]]]:
    return json.loads(chapter.blank.read_bytes()), json.loads(chapter.history.read_bytes())


def _describe(changes: Changes) -> Iterator[str]:
    yield f"{changes.corrected} cells corrected, {len(changes.added)} added, {changes.removed} removed"
    if exercises := [key[7:] for key in changes.added if key.startswith("answer-")]:
        yield f"  New exercises: {', '.join(exercises)}"
    for line in changes.conflicts:
        yield f"  You and the course both changed this cell, so both are kept: {line}"
    for line in changes.unplaced:
        yield f"  The course no longer has a place for this cell of yours, which is kept: {line}"


def update(home: Path, course: Course) -> Iterator[str]:
    """Update each notebook, and say what happened."""
    if not (home / "notebooks").is_dir():
        raise UserError(f"There is no notebooks folder in {home}. `lib267 start` makes one.")
    before = set(workspace.notebooks_in(home))
    for path in workspace.prepare(home, course):
        if path not in before:
            yield f"{path.name}: added"
    for path in sorted(before):
        try:
            old, document = _load(path)
        except reading.Unreadable as error:
            yield f"{path.name}: left alone. {error}"
            continue
        chapter = workspace.chapter_of(path, course)
        if chapter is None:
            continue
        merged, changes = merge(document, *_release(chapter))
        if not changes:
            yield f"{path.name}: up to date"
            continue
        saved = list(_replace(home, path, old, merged))
        headline, *details = _describe(changes)
        yield from (f"{path.name}: {headline}", *details, *saved)


def reset(home: Path, course: Course, name: str) -> Iterator[str]:
    """Put one exercise's blank cell back."""
    chapter = course.chapter_of(name)
    copies = [p for p in workspace.notebooks_in(home) if workspace.chapter_of(p, course) == chapter]
    named = [path for path in copies if path.stem == chapter.stem]
    if len(named or copies) != 1:
        raise UserError(f"Expected one readable {chapter.stem} in {home / 'notebooks'}.")
    path, key = (named or copies)[0], f"answer-{name}"
    old, document = _load(path)
    release, history = _release(chapter)
    ids = [cell["id"] for cell in release["cells"]]
    blank, cells = release["cells"][ids.index(key)], document["cells"]
    if document.get("nbformat_minor", 5) < 5:  # which has no cell ids
        del blank["id"]
    found = recognise(cells, history)
    if key in found:
        cells[found[key]] = blank
    else:
        earlier = [found[other] for other in ids[: ids.index(key)] if other in found]
        cells.insert(earlier[-1] + 1 if earlier else len(cells), blank)
    saved = list(_replace(home, path, old, document))
    yield from (f"{path.name}: {name} is blank again", *saved)
