"""Who is in the class, and which submission is whose."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lib267.classroom.naming import Owner
from lib267.classroom.tables import Row, Table, read_table

NAMES = ("student", "name", "full name", "student name")
FIRST, LAST = ("first name", "given name"), ("last name", "surname", "family name")
IDS = (
    "identifier",
    "id",
    "username",
    "student id",
    "id number",
    "sis user id",
    "sis login id",
    "login",
    "email",
    "email address",
)
NOT_PEOPLE = ("points possible", "total", "totals", "average", "mean")
#: The column that holds the id which each LMS puts in its file names.
LMS_ID = {"canvas": "id", "moodle": "identifier", "blackboard": "username"}


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    ids: tuple[str, ...]
    row: Row


@dataclass(frozen=True)
class Roster:
    table: Table
    people: list[Person]

    @property
    def system(self) -> str:
        """The LMS that exported this table, if one did."""
        has = self.table.columns
        if has("identifier") and has("grade"):
            return "moodle"
        if has("student") and has("id") and has("section"):
            return "canvas"
        return "blackboard" if has("username") and has("last name") else ""


def read_roster(path: Path) -> Roster:
    known = {*NAMES, *FIRST, *LAST, *IDS}
    table = read_table(path, lambda found: len(found & known), "a student, name or id column")
    name, first, last = table.column(*NAMES), table.column(*FIRST), table.column(*LAST)
    id_columns = table.columns(*IDS)
    people: dict[tuple[str, tuple[str, ...]], Person] = {}
    for row in table.rows:
        ids = tuple(filter(None, (_plain_id(row[column]) for column in id_columns)))
        label = row[name] or f"{row[first]} {row[last]}".strip() or next(iter(ids), "")
        if label and (ids or label.casefold() not in NOT_PEOPLE):
            people.setdefault((label, ids), Person(label, ids, row))
    return Roster(table, list(people.values()))


def _plain_id(text: str) -> str:
    """Without Moodle's word before it, or what a spreadsheet makes of a number."""
    return re.sub(r"^participant |(?<=\d)[.,]0+$", "", text.casefold())


def _words(name: str) -> list[str]:
    unaccented = "".join(
        c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c)
    )
    return re.findall(r"[^\W_]+", unaccented.casefold())


def _spellings(person: Person) -> set[str]:
    """The name run together from each of its words on, as in Canvas's "lovelaceada"."""
    words = _words(person.name)
    turns = {"".join(words[i:] + words[:i]) for i in range(len(words))}
    return turns | {"".join(_words(i.partition("@")[0])) for i in person.ids}


def match(roster: Roster, owners: Sequence[Owner]) -> dict[Owner, list[Person]]:
    """The people that each submission could belong to. Ids decide; names only if they must."""
    by_lms_id, by_id, by_spelling = (defaultdict[str, list[Person]](list) for _ in range(3))
    lms_column = roster.table.column(LMS_ID.get(roster.system, "")) if roster.system else None
    for person in roster.people:
        by_lms_id[_plain_id(person.row[lms_column])].append(person)
        for key in {*person.ids, person.name.casefold()}:
            by_id[key].append(person)
        for spelling in _spellings(person):
            by_spelling[spelling].append(person)

    def candidates(owner: Owner) -> list[Person]:
        if owner.system and owner.system == roster.system:
            return by_lms_id[owner.id.casefold()]
        named = by_id[owner.name.casefold()] or by_spelling["".join(_words(owner.name))]
        numbered = by_id[owner.id.casefold()]
        # Moodle numbers its participants anew for each assignment, so those ids only break ties.
        both = [person for person in named if person in numbered]
        return both or named or (numbered if owner.system != "moodle" else [])

    return {owner: candidates(owner) for owner in owners}
