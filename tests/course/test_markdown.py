"""VS Code does not see a dollar as the edge of a formula if a letter or digit touches it outside."""

import re

import pytest

from support import each_chapter, source_cells

NOT_MATHS = re.compile(r"```.*?```|`[^`]*`|\\\$", re.DOTALL)
FORMULA = re.compile(r"(\w*)(\$\$.+?\$\$|\$.+?\$)(\w*)", re.DOTALL)


def touched_formulas(text):
    return [m[0] for m in FORMULA.finditer(NOT_MATHS.sub(" ", text)) if m[1] or m[3]]


@pytest.mark.parametrize(
    ("text", "touched"),
    [
        ("the $j$th and Beta$(a, b)$, 2$x$", ["$j$th", "Beta$(a, b)$", "2$x$"]),
        (r"($a$), $b$-fold, $$c$$ `a$b$` and US\$5 or US\$6", []),
    ],
)
def test_the_search_tells_inside_from_outside(text, touched):
    assert touched_formulas(text) == touched


@each_chapter
def test_no_letter_or_digit_touches_a_formula(chapter):
    for cell in source_cells(chapter.number):
        if cell.kind == "markdown":
            assert touched_formulas(f"{cell.blank}\n{cell.solution}") == [], cell.id
