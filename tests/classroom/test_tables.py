"""Rosters, gradebooks and adjustments, as they are really saved."""

import pytest

from lib267.classroom.gradebook import Gradebook
from lib267.classroom.marks import Mark, _joined
from lib267.classroom.naming import Owner
from lib267.classroom.roster import read_roster
from lib267.classroom.submissions import Submission
from lib267.errors import UserError

CANVAS = (
    '\ufeffStudent,ID,SIS User ID,Section,Quiz (7),"Week 1, part A (8)",Current Score\r\n'
    "    Points Possible,,,,5.00,42.00,(read only)\r\n"
    '"Lee, Ann",101,007,A,4.00,,=1+1\r\n'
    '"Lee, Ann",102,008,"A",3.00,EX,\r\n'
    '"Ode, Bo",103,009,A,,1.00\r\n'
)


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return tmp_path / "table.csv"

    return saved


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("name,id\nZoë Roy,7\n", "utf-8"),
        (
            "Class of 2027\n\n NAME ; Id \r\n;\r\n Zoe\u0308 Roy ; 7.0\r\n---;\r\nTotal;",
            "utf-8-sig",
        ),
        ("ID\tFirst name\tLast name\n7\tZoë\tRoy", "utf-16"),
    ],
)
def test_a_roster_in_any_dress(saved, text, encoding):
    people = read_roster(saved(text, encoding)).people
    assert [(person.name, person.ids) for person in people] == [("Zoë Roy", ("7",))]


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("name\nZoë\n", "cp1252", "CSV UTF-8"),
        ("Ann\nBo\n", "utf-8", "header row"),
        ("name,id\nLee, Ann,7\n", "utf-8", "line 2: there are more cells"),
        ('name,id\n"Ann,7\nBo,8\n', "utf-8", "never closed"),
    ],
)
def test_a_doubtful_roster_is_refused(saved, text, encoding, cause):
    with pytest.raises(UserError, match=cause):
        read_roster(saved(text, encoding))


def test_nobody_is_dropped_or_merged(saved):
    roster = read_roster(saved("name,id\nAnn Lee,1\nAnn Lee,2\nBo Odé,3\nCy Roy,4\nDi Fox,5\n"))
    owners = [Owner("ann_lee"), Owner("odebo", "77", "canvas"), Owner("4"), Owner("guest")]
    marks = _joined([Submission(owner, []) for owner in owners], [roster])
    assert {m.student: ([p.ids[0] for p in m.people], m.status, m.notes) for m in marks} == {
        "4": (["4"], "missing", []),
        "odebo": (["3"], "missing", []),
        "guest": ([], "missing", ["Not in table.csv."]),
        "ann_lee": ([], "missing", ["Cannot tell who this is in table.csv."]),
        "Ann Lee (1)": (["1"], "ambiguous", ["Their work may be under: ann_lee."]),
        "Ann Lee (2)": (["2"], "ambiguous", ["Their work may be under: ann_lee."]),
        "Di Fox": (["5"], "missing", []),
    }


@pytest.mark.parametrize(
    ("text", "column", "before", "after"),
    [
        (CANVAS, "week 1, part a", ["4.00,,=", ",,1.00"], ["4.00,21,=", ",,21"]),
        (
            'Identifier;"Full name";Grade;"Maximum Grade";"Last modified (grade)"\n'
            '"Participant 11";"Ann; Lee";;"15,00";-\n',
            None,
            [';;"15'],
            [';7,5;"15'],
        ),
        (
            '"Last Name","First Name","Username","Week 1 [Total Pts: 100 Score] |55"\n'
            '"Lee","Ann","alee","Needs Grading"',
            None,
            ["Needs Grading"],
            ["50"],
        ),
    ],
    ids=["canvas", "moodle", "blackboard"],
)
def test_only_the_scores_change_in_a_gradebook(saved, text, column, before, after):
    roster = read_roster(saved(text))
    marks = [Mark(p.name, people=[p], status="graded", score=10.5) for p in roster.people]
    filled, _ = Gradebook(roster, column).filled(marks, max_score=21)
    for old, new in zip(before, after, strict=True):
        text = text.replace(old, new)
    assert filled == text.encode()


def test_the_assignments_column_is_never_guessed(saved):
    with pytest.raises(UserError, match=r'--column: "Quiz \(7\)", "Week 1'):
        Gradebook(read_roster(saved(CANVAS)), None)
