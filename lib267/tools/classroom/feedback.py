"""What one student is told, at the level of detail that the instructor chose.

Both forms, the page and the notebook, are made from a `Feedback`. So what is left out of it here
cannot reach a student.
"""

import base64
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from lib267.common.markup import render
from lib267.common.prose import as_html
from lib267.exercises import Written
from lib267.exercises.result import Step
from lib267.tools.classroom.adjustments import Adjustment
from lib267.tools.classroom.marks import Mark
from lib267.tools.classroom.outcomes import Outcome, added_by_hand, figure
from lib267.tools.classroom.pictures import picture_type
from lib267.tools.classroom.rendering import PASTED, html_of
from lib267.tools.classroom.rubric_marks import Piece
from lib267.tools.classroom.rulings import agreed
from lib267.tools.classroom.verdicts import CELL_REMARK
from lib267.tools.classroom.written import Found

SIGNS = {"passed": "✔", "failed": "✘", "partly": "◐", "todo": "○", "error": "?", "note": "…"}
WORDS = {
    "passed": "full points",
    "failed": "no points",
    "partly": "some points",
    "todo": "not answered",
    "error": "not graded",
    "note": "to be marked",
}
WITHHELD = {
    "scores": "This shows scores only. Your instructor may send more detail later.",
    "causes": "This leaves out answers, examples and comments on exercises. Your instructor may"
    " send them later.",
}


@dataclass(frozen=True)
class Comment:
    title: str
    text: str


@dataclass
class Entry:
    name: str
    tone: str
    points: str
    adjusted: str
    #: The course's own Markdown.
    question: str = ""
    #: The rest is plain text, with `backticks` around code in the message.
    asked: str = ""
    message: str = ""
    #: A caption and a text for each.
    code: list[tuple[str, str]] = field(default_factory=list)
    example: Sequence[tuple[str, str]] = ()
    steps: Sequence[Step] = ()
    #: The other exercises on the page whose answers it uses.
    uses: list[str] = field(default_factory=list)
    #: Later exercises that fail for the same reason.
    also: list[str] = field(default_factory=list)
    same_as: str = ""
    comments: list[Comment] = field(default_factory=list)
    #: A written answer, and the lines of the rubric that its marker ticked.
    pieces: Sequence[Piece] = ()
    ticked: list[str] = field(default_factory=list)

    @property
    def sign(self) -> str:
        return SIGNS[self.tone]

    @property
    def meaning(self) -> str:
        return WORDS[self.tone]

    @property
    def ticks(self) -> Piece:
        """A rubric may hold maths."""
        return Piece("markdown", "\n".join(f"- {' '.join(line.split())}" for line in self.ticked))

    @property
    def has_detail(self) -> bool:
        return any([self.question, self.message, self.code, self.same_as, self.comments])


class Feedback:
    def __init__(
        self,
        title: str,
        mark: Mark,
        outcomes: Sequence[Outcome],
        remarks: Sequence[str],
        adjustments: Sequence[Adjustment],
        detail: str,
    ) -> None:
        self.title, self.student, self._detail = title, mark.student, detail
        self.total = f"Not graded ({mark.status})"
        if mark.status == "to be marked":
            self.total = "Some of your work is still to be marked"
        if mark.score is not None:
            self.total = (
                f"{figure(mark.score)} of {sum(o.exercise.points for o in outcomes)} points"
            )
        self.facts = list(_facts(mark, adjustments))
        self.withheld = WITHHELD.get(detail, "")
        self.comments = _comments(adjustments, "") if detail != "scores" else []
        # A loose file of the class's folder may be the instructor's, or another student's.
        borrowed = mark.submission.borrowed if mark.submission else ()
        self._not_theirs = {file.parts[-1] for file in borrowed}
        shown = [
            o
            for o in outcomes
            if o.verdict or o.points is not None or _comments(adjustments, o.exercise.name)
        ]
        names = {outcome.exercise.name for outcome in shown if outcome.verdict}
        self.entries = [self._entry(outcome, names, adjustments) for outcome in shown]
        if detail != "scores":
            _say_each_cause_once(shown, self.entries)
        said = {outcome.verdict.get("message") for outcome in outcomes}
        remarks = [r for r in remarks if r not in said and detail != "scores"]
        if detail != "everything":  # those quote the student's cells, which hold their answers
            remarks = [remark for remark in remarks if not CELL_REMARK.match(remark)]
        self.remarks = list(dict.fromkeys([*mark.told, *remarks]))

    def _entry(
        self, outcome: Outcome, on_page: Collection[str], adjustments: Sequence[Adjustment]
    ) -> Entry:
        exercise, verdict = outcome.exercise, outcome.verdict
        tone = {"passed": "passed", "blank": "todo", "ungraded": "error"}.get(
            outcome.state, "partly" if outcome.points else "failed"
        )
        points = f"{figure(outcome.points) or '?'} of {exercise.points}"
        entry = Entry(exercise.name, "note" if outcome.is_waiting else tone, points, _tag(outcome))
        is_written = exercise.counts == "text" and verdict.get("status") == "unmarked"
        if self._detail == "causes" and outcome.state != "passed" and verdict and not is_written:
            entry.message = _cause(outcome)
        if self._detail == "causes" and outcome.is_forgiven:
            entry.message = verdict["message"]
        if self._detail != "everything":
            return entry
        # Of marks that conflict, the student is shown none.
        rulings = outcome.rulings if agreed(outcome.rulings) is not None else ()
        said = dict.fromkeys(ruling.comment for ruling in rulings if ruling.comment.strip())
        entry.comments = [Comment("From your marker", text) for text in said]
        entry.comments += _comments(adjustments, exercise.name)
        entry.question = "" if exercise.is_code else exercise.cells().prompt
        if isinstance(exercise, Written):
            entry.question, rubric = exercise.prompt, exercise.rubric
            ticked = rulings[0].criteria if rulings else ()
            entry.ticked = [f"{t} ({rubric[t]:+g})" if t in rubric else t for t in ticked]
        entry.asked, entry.message = verdict.get("asked", ""), verdict.get("message", "")
        entry.message = "" if is_written else entry.message
        entry.example = verdict.get("example", ())
        entry.steps = [Step(*step) for step in verdict.get("steps", ())]
        texts: dict[str, list[str]] = {}
        for piece in verdict.get("code", ()):
            if piece["of"] in on_page and piece["of"] != exercise.name:
                entry.uses += [piece["of"]] * (piece["of"] not in entry.uses)
            elif piece["file"].rpartition("/")[2] not in self._not_theirs:
                caption = "Your answer" if piece["of"] == exercise.name else "What it uses"
                caption += f", in {piece['file']}" if piece["file"] else ""
                texts.setdefault(caption, []).append(piece["text"])
        entry.code = [(caption, "\n\n".join(pieces)) for caption, pieces in texts.items()]
        return entry

    def show(self, written: Mapping[str, Found]) -> None:
        """Put the student's written answers beside their marks."""
        for entry in self.entries if self._detail == "everything" else ():
            entry.pieces = written[entry.name].pieces if entry.name in written else ()

    def page(self) -> bytes:
        page = render("feedback.html", feedback=self, as_html=as_html, html_of=html_of)
        return page.encode(errors="replace")

    def notebook(self, addressee: str) -> bytes:
        """Markdown cells alone, so nothing in it can run or be taken for a submission."""
        sources = ["\n\n".join(filter(None, part)) for part in self._parts(addressee)]
        cells = [
            {"cell_type": "markdown", "id": f"feedback-{i}", "metadata": {}, "source": source}
            for i, source in enumerate(sources)
        ]
        document = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
        return json.dumps(document, indent=1, ensure_ascii=False).encode(errors="replace")

    def _parts(self, addressee: str) -> Iterator[list[str]]:
        def comments(some: Sequence[Comment]) -> list[str]:
            return [part for c in some for part in (f"**{c.title}**", _fenced(c.text))]

        top = ["# Feedback", _fenced(f"{addressee}\n{self.title}"), f"**{self.total}**"]
        yield [*top, " ".join(self.facts), *comments(self.comments), self.withheld]
        if rows := [f"| {e.sign} `{e.name}` | {e.points} | {e.adjusted} |" for e in self.entries]:
            yield ["\n".join(["| Exercise | Points | |", "|:--|:--|:--|", *rows])]
        for entry in filter(lambda entry: entry.has_detail, self.entries):
            adjusted = f" ({entry.adjusted})" if entry.adjusted else ""
            part = [f"## {entry.sign} `{entry.name}`: {entry.points}{adjusted}"]
            part += [entry.question, _fenced(entry.asked)]
            for caption, text in entry.code:
                what, _, file = caption.partition(", in ")
                part += [f"{what}:", _fenced(f"# in {file}\n{text}" if file else text, "python")]
            part += ["Your answer:", *_quoted(entry.pieces)] * bool(entry.pieces)
            part += ["The marker ticked:", _fenced("\n".join(entry.ticked))] * bool(entry.ticked)
            part += [_fenced("\n".join(map(str, entry.steps)))]
            part += [f"It uses your {_listed(entry.uses)}."] * bool(entry.uses)
            part += ["The automatic check said:", _fenced(entry.message)] * bool(entry.message)
            part += [f"The same cause as in `{entry.same_as}`."] * bool(entry.same_as)
            if rows := [f"{label}: {text}" for label, text in entry.example]:
                part += ["A small input that it fails on:", _fenced("\n".join(rows))]
            part += [f"This also costs points in {_listed(entry.also)}."] * bool(entry.also)
            yield [*part, *comments(entry.comments)]
        if self.remarks:
            yield ["## Remarks", *map(_fenced, self.remarks)]


def _tag(outcome: Outcome) -> str:
    """Where its points come from, if not from the grader alone."""
    if outcome.adjusted:
        before = figure(outcome.unadjusted)
        return f"adjusted from {before}" if before else "marked by your instructor"
    if outcome.is_waiting:
        return "to be marked"
    if outcome.rulings:
        return "marked by hand" * (outcome.exercise.counts != "text")
    return "partial credit" * bool(outcome.credit and outcome.credit == outcome.points)


def _quoted(pieces: Sequence[Piece]) -> Iterator[str]:
    for piece in pieces:
        if isinstance(piece.content, str):
            text = PASTED.sub("a pasted image", piece.content)
            yield _fenced(text, "python" if piece.kind == "code" else "text")
        elif piece.kind == "pdf":
            yield "A PDF that you handed in."
        for data in (piece.content, *piece.attachments.values()):
            if isinstance(data, bytes) and (kind := picture_type(data)):
                yield f"![Your image](data:image/{kind};base64,{base64.b64encode(data).decode()})"


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _fenced(text: str, language: str = "text") -> str:
    """Markdown that shows this text as it is: nothing in it can close a fence this long."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}{language}\n{text}\n{fence}" if text else ""


def _facts(mark: Mark, adjustments: Sequence[Adjustment]) -> Iterator[str]:
    """What lies between the exercises' points and the score."""
    if extra := added_by_hand(mark, adjustments):
        yield f"Your instructor adjusted the total by {'+' * (extra > 0)}{figure(extra)}."
    if mark.late:
        yield "Handed in late."
    if mark.penalty:
        yield f"The score was {figure(mark.raw)} before a late penalty of {figure(mark.penalty)}."


def _comments(adjustments: Sequence[Adjustment], name: str) -> list[Comment]:
    return [
        Comment(f"From your instructor{', on an earlier answer' * a.stale}", a.comment)
        for a in adjustments
        if a.exercise == name and a.comment
    ]


def _cause(outcome: Outcome) -> str:
    """Why points were lost, in words that lead to no right answer."""
    verdict = outcome.verdict
    if verdict["status"] == "failed":
        return str(verdict["discreet"] or "That is not the answer.")
    return "" if verdict["status"] == "passed" else str(verdict["message"])


def _say_each_cause_once(outcomes: Sequence[Outcome], entries: Sequence[Entry]) -> None:
    """An answer that holds a fault tells of it. Those that inherit it only point there."""
    first: dict[str, Entry] = {}
    pairs = zip(outcomes, entries, strict=True)
    troubled = [
        (o, entry) for o, entry in pairs if entry.message and o.verdict["status"] != "passed"
    ]
    for outcome, entry in sorted(troubled, key=lambda pair: bool(pair[0].source)):
        first.setdefault(outcome.cause, entry)
    for outcome, entry in troubled:
        if (teller := first[outcome.cause]) is not entry:
            entry.message, entry.example, entry.same_as = "", (), teller.name
            teller.also += [entry.name] * (outcome.state in ("own", "inherited"))
