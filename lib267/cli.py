"""The `lib267` command. Each command imports what it needs, so that all of them start quickly."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from lib267.errors import UserError

if TYPE_CHECKING:
    from lib267.exercises import Chapter, Course

app = typer.Typer(
    help="A first machine-learning course, and its grader.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Chapters = Annotated[
    list[int] | None, typer.Option("--chapter", help="Only this chapter. May be repeated.")
]


def _load(numbers: list[int] | None = None) -> tuple["Course", list["Chapter"]]:
    from lib267.exercises import Course

    course = Course.load()
    return course, [course.chapter(number) for number in numbers] if numbers else course.chapters


@app.command()
def start(
    folder: Annotated[
        Path, typer.Argument(metavar="[DIR]", help="The folder that holds, or gets, notebooks/.")
    ] = Path(),
    launch: Annotated[bool, typer.Option(help="Open JupyterLab.")] = True,
) -> None:
    """Open JupyterLab at the first unfinished chapter. Missing notebooks are added."""
    from lib267 import workspace

    course, _ = _load()
    folder = folder.resolve()
    if folder.name == "notebooks" and any(folder.glob("*.ipynb")):
        folder = folder.parent
    notebook = workspace.first_unfinished(workspace.prepare(folder, course), course)
    typer.echo(f"Your next chapter is {notebook}")
    if launch:
        from jupyterlab.labapp import LabApp

        os.chdir(folder)
        # Containers often have no other user, and Jupyter refuses root unless told.
        as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
        LabApp.launch_instance([str(notebook), f"--ServerApp.root_dir={folder}", *as_root])


@app.command("list")
def list_contents(
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, with topics.")] = False,
) -> None:
    """List the course's exercises and explorers."""
    from lib267.authoring.catalogue import catalogue

    course, chapters = _load()
    contents = catalogue(course)
    if as_json:
        typer.echo(json.dumps(contents, indent=1))
        return
    for chapter in chapters:
        typer.secho(chapter.stem, bold=True)
        for row in contents["exercises"] + contents["explorers"]:
            if row["chapter"] == chapter.number:
                kind, points = row.get("kind", "explorer"), row.get("points", "")
                typer.echo(f"  {row['name']:<34}{kind:<10}{points}".rstrip())


@app.command()
def build(
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if a notebook would change.")
    ] = False,
    chapter: Chapters = None,
) -> None:
    """Make the solution and learner notebooks from solutions/*.py. Edited ones are kept."""
    from lib267.authoring.build import targets

    behind = False
    for target in list(targets(Path(), *_load(chapter))):
        state, path = target.state, os.path.relpath(target.path)
        if state == "edited":
            typer.echo(f"{path} has been edited, so it is kept. Move it away to get a new one.")
        elif state == "stale" and check:
            typer.echo(f"{path} differs from its source. Run `lib267 build`.")
        elif state == "stale":
            target.write()
            typer.echo(f"Wrote {path}")
        behind |= state != "current"
    raise typer.Exit(check and behind)


@app.command()
def audit(
    full: Annotated[
        bool, typer.Option("--full", help="200 seeds for solutions and 20 for mistakes, not 5.")
    ] = False,
    chapter: Chapters = None,
) -> None:
    """Test the checks: right answers pass; mistakes, mutants and cheats fail."""
    from lib267.authoring.audit import audit_chapter

    course, chapters = _load(chapter)
    faults = 0
    for one in chapters:
        typer.secho(one.stem, bold=True)
        for report in audit_chapter(Path(), course, one, *((200, 20) if full else (5, 5))):
            typer.echo(f"  {'FAULT' if report.faults else 'ok':<6}{report.name}: {report.summary}")
            for fault in report.faults:
                typer.echo(f"        {fault}")
            faults += len(report.faults)
    typer.echo(f"{faults} fault{'s' * (faults != 1)}")
    raise typer.Exit(faults > 0)


def main() -> None:
    try:
        app()
    except (UserError, OSError) as error:
        sys.exit(f"lib267: {error}")
