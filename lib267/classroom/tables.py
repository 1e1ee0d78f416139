"""CSV files as spreadsheets and people save them, with the means to change one cell and no more."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from lib267.errors import UserError

MAX_BYTES = 50 * 2**20
TITLE_ROWS = 20


def tidy(text: str) -> str:
    """One spelling for text that looks the same."""
    return " ".join(unicodedata.normalize("NFKC", text).replace("\0", "").split())


def heading(text: str) -> str:
    return tidy(text.replace("_", " ")).casefold()


@dataclass(frozen=True)
class Row:
    line: int
    #: Where the row's text lies in the file.
    span: tuple[int, int]
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


@dataclass(frozen=True)
class Table:
    path: Path
    text: str
    encoding: str
    delimiter: str
    header: Row
    rows: list[Row]

    def columns(self, *names: str) -> list[int]:
        headings = list(map(heading, self.header.cells))
        return [i for name in names for i, found in enumerate(headings) if found == name]

    def column(self, *names: str) -> int | None:
        found = self.columns(*names)
        if found and len(self.columns(heading(self.header[found[0]]))) > 1:
            raise self.error(self.header, f"two columns are called {self.header[found[0]]}.")
        return found[0] if found else None

    def error(self, row: Row, message: str) -> UserError:
        return UserError(f"{self.path.name}, line {row.line}: {message}")

    def number(self, row: Row, column: int | None) -> float:
        text = row[column].replace("−", "-").replace(" ", "")
        if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
            raise self.error(
                row, f"the comma in {text} could mean two things. Use a point or none."
            )
        if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d)?", text):
            raise self.error(row, f"{row[column]!r} is not a number.")
        return float(text.replace(",", "."))

    def with_cells(self, column: int, values: Mapping[int, str]) -> bytes:
        """The file with this column replaced on the given lines, and every other byte as it was."""
        field = re.compile(rf' *(?:"(?:[^"]|"")*")?[^{self.delimiter}\r\n]*')
        pieces, copied = [], 0
        for row in self.rows:
            if row.line not in values:
                continue
            start = end = row.span[0]
            for i in range(min(column + 1, len(row.cells))):
                start = end + (i > 0)
                end = next(field.finditer(self.text, start)).end()
            value = values[row.line]
            if self.delimiter in value or self.text[start:end].startswith('"'):
                value = f'"{value}"'
            if column >= len(row.cells):  # the row stops short
                start, value = end, self.delimiter * (column + 1 - len(row.cells)) + value
            pieces += [self.text[copied:start], value]
            copied = end
        return "".join([*pieces, self.text[copied:]]).encode(self.encoding)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    file = io.StringIO(text, newline="")
    reader = csv.reader(iter(file.readline, ""), delimiter=delimiter, skipinitialspace=True)
    start, line = 0, 1
    for cells in reader:
        if any(map(str.isalnum, "".join(cells))):  # not an empty row, or a ruled line
            yield Row(line, (start, file.tell()), list(map(tidy, cells)))
        start, line = file.tell(), reader.line_num + 1


def read_table(path: Path, score: Callable[[set[str]], int], wanted: str) -> Table:
    """Find the separator and the header row: the ones whose headings `score` highest."""
    if path.stat().st_size > MAX_BYTES:
        raise UserError(f"{path.name} is over {MAX_BYTES >> 20} MB, too large for a class's table.")
    data = path.read_bytes()
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
        candidates = [
            (score(set(map(heading, row.cells))), -row.line, delimiter)
            for delimiter in ",;\t|"
            for row, _ in zip(_rows(text, delimiter), range(TITLE_ROWS), strict=False)
        ]
        best, line, delimiter = max(candidates, key=lambda c: c[:2], default=(0, 0, ","))
        rows = [row for row in _rows(text, delimiter) if row.line >= -line]
    except (UnicodeDecodeError, csv.Error):
        raise UserError(f'{path.name} is not UTF-8 text. Save it as "CSV UTF-8".') from None
    if not best:
        raise UserError(f"{path.name} needs a header row with {wanted}.")
    header, *body = rows
    table = Table(
        path, text, encoding, delimiter, header, [r for r in body if r.cells != header.cells]
    )
    for row in table.rows:
        if any(row.cells[len(header.cells) :]):
            raise table.error(
                row, f'there are more cells than headings. Quote text with "{delimiter}".'
            )
        if (
            len(re.findall(r'"', text[slice(*row.span)])) % 2
            and "\n" in text[slice(*row.span)].strip()
        ):
            raise table.error(row, "a quotation mark is never closed.")
    return table
