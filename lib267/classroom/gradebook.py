"""Fill scores into the file that Canvas, Moodle or Blackboard exported, for importing again."""

import re
from collections.abc import Sequence

from lib267.classroom.marks import Mark
from lib267.classroom.roster import Person, Roster
from lib267.classroom.tables import Row, heading
from lib267.errors import UserError

ASSIGNMENT = {"canvas": r"(.+) \(\d+\)", "blackboard": r"(.+?) \[Total Pts.*", "moodle": r"(grade)"}


class Gradebook:
    def __init__(self, roster: Roster, title: str | None) -> None:
        self.table = table = roster.table
        self.system = roster.system
        if not self.system:
            raise UserError(
                f"{table.path.name} is not a Canvas gradebook, a Moodle grading worksheet or a "
                "Blackboard download. For a plain list of students, use --roster."
            )
        titles = {
            i: found[1]
            for i, text in enumerate(table.header.cells)
            if (found := re.fullmatch(ASSIGNMENT[self.system], text, re.I))
        }
        chosen = list(titles)
        if title:
            chosen = table.columns(heading(title))
            chosen = chosen or [i for i in titles if heading(titles[i]) == heading(title)]
        if len(chosen) != 1:
            options = ", ".join(f'"{table.header[i]}"' for i in titles) or "none found"
            raise UserError(f"Name one assignment of {table.path.name} with --column: {options}.")
        self.column = chosen[0]
        self._possible = next(
            (row for row in table.rows if "points possible" in map(heading, row.cells)), None
        )
        self.maxima = {person: self._maximum(person.row) for person in roster.people}

    def _maximum(self, row: Row) -> float | None:
        """What the LMS thinks the assignment is out of."""
        table = self.table
        if found := re.search(r"Total Pts: (?:up to )?([\d.,]+)", table.header[self.column], re.I):
            return table.number(Row(table.header.line, (0, 0), [found[1]]), 0)
        if self._possible:
            row, column = self._possible, self.column
        elif (column := table.column("maximum grade") or 0) == 0:
            return None
        return table.number(row, column) if row[column] else None

    def is_late(self, person: Person) -> bool:
        status = person.row[self.table.column("status")] if self.system == "moodle" else ""
        return bool(re.search(r"\blate\b", status, re.I))

    def filled(self, marks: Sequence[Mark], max_score: int) -> tuple[bytes, list[str]]:
        """The file to import, scaled to the LMS's maximum, and what to know before importing it."""
        scored = [
            m for m in marks if m.score is not None and (m.status != "missing" or m.score > 0)
        ]
        scores = {p: m.score or 0 for m in scored for p in m.people if p in self.maxima}
        notices = [
            f"import.csv is scaled to the gradebook's {maximum:g} points."
            for maximum in set(self.maxima.values()) - {None, 0, max_score}
        ]
        if left := len(scored) - len(scores):
            notices.append(f"{left} graded, but not found in the gradebook: see their notes.")
        decimal_comma = any(re.fullmatch(r"\d+,\d\d?", c) for r in self.table.rows for c in r.cells)
        values = {}
        for person, score in scores.items():
            if person.row[self.column].casefold() not in ("ex", "excused"):
                text = f"{round(score * (self.maxima[person] or max_score) / max_score, 2):g}"
                values[person.row.line] = text.replace(".", ",") if decimal_comma else text
        return self.table.with_cells(self.column, values), notices
