"""One row of the results for each student: submissions joined with the roster."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from lib267.classroom.files import Spool
from lib267.classroom.naming import Owner
from lib267.classroom.roster import Person, Roster, match
from lib267.classroom.submissions import Status, Submission, collect
from lib267.classroom.unpacking import Download
from lib267.exercises import Course


@dataclass(eq=False)
class Mark:
    student: str
    id: str = ""
    submission: Submission | None = None
    #: This student's entry in each roster that has one.
    people: list[Person] = field(default_factory=list)
    status: Status = "missing"
    late: bool = False
    #: For the instructor. Those that are also `told` go on the student's own page.
    notes: list[str] = field(default_factory=list)
    told: list[str] = field(default_factory=list)
    #: What kept the work from a true grade, and may have kept others' too.
    causes: set[str] = field(default_factory=set)
    points: dict[str, float] = field(default_factory=dict)
    score: float | None = None
    #: Where the store keeps the verdicts that count.
    keys: list[str] = field(default_factory=list)
    page: str = ""
    #: Names this person in every run. A roster that arrives later may change it, and the old
    #: key is then among the `aliases`.
    key: str = ""
    #: Every name and id that a table may call this person. Namesakes share some.
    aliases: set[str] = field(default_factory=set)
    group: str = ""
    #: The score before any penalty, when the work came, and what lateness cost.
    raw: float | None = None
    time: datetime | None = None
    penalty: float = 0.0
    #: What the instructor should look at. Each is in `notes` too.
    flags: list[str] = field(default_factory=list)


def enrol(
    downloads: Sequence[Download],
    course: Course,
    spool: Spool,
    rosters: Sequence[Roster],
    settled: Mapping[str, str],
) -> tuple[list[Mark], list[str]]:
    """One mark for each person in the downloads, oldest first, or the rosters; and notices."""
    submissions: dict[Owner, Submission] = {}
    notices = []
    for number, download in enumerate(downloads):
        found, ignored = collect(download, course, spool)
        notices += [f"Ignored, as nobody's work: {', '.join(ignored[:10])}."] * bool(ignored)
        for each in found:
            each.files = [replace(f, origin=replace(f.origin, download=number)) for f in each.files]
            submissions[each.owner] = each
    marks = _joined(list(submissions.values()), rosters)
    for mark in marks:
        mark.key = mark.student
        mark.aliases = {mark.student, mark.id, *(n for p in mark.people for n in (p.name, *p.ids))}
        mark.aliases.discard("")
    return marks, notices


def _joined(submissions: Sequence[Submission], rosters: Sequence[Roster]) -> list[Mark]:
    marks = [Mark(s.owner.name, s.owner.id, s) for s in submissions]
    for roster in rosters:
        marks += _absentees(marks, roster)
    # Namesakes stay apart, and their rows say which is which.
    for suffix in (lambda mark, _: mark.id, lambda _, number: f"#{number}"):
        counts = Counter(mark.student for mark in marks)
        for number, mark in enumerate(marks, 1):
            if counts[mark.student] > 1 and (extra := suffix(mark, number)):
                mark.student += f" ({extra})"
    return sorted(marks, key=lambda mark: (mark.student.casefold(), mark.student))


def _absentees(marks: list[Mark], roster: Roster) -> list[Mark]:
    """Tie each mark to its person in the roster, and make marks for the people left over."""
    owners = {m: m.submission.owner if m.submission else Owner(m.student, m.id) for m in marks}
    matches = match(roster, list(owners.values()))
    claims: dict[Person, list[Mark]] = defaultdict(list)
    for mark, owner in owners.items():
        for person in matches[owner]:
            claims[person].append(mark)
    file = roster.table.path.name
    placed = set()
    for mark, owner in owners.items():
        found = matches[owner]
        if len(found) == 1 and len(claims[found[0]]) == 1:
            mark.people.append(found[0])
            placed.add(found[0])
        else:
            mark.notes.append(f"Cannot tell who this is in {file}." if found else f"Not in {file}.")
    absent = []
    for person in roster.people:
        if person not in placed:
            mark = Mark(person.name, next(iter(person.ids), ""), people=[person])
            if claims[person]:
                names = ", ".join(claim.student for claim in claims[person])
                mark.status, mark.notes = "ambiguous", [f"Their work may be under: {names}."]
            absent.append(mark)
    return absent
