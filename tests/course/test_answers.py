"""Right answers in any style pass, and beginners' wrong answers fail."""

from lib267.exercises import Code

from support import each_chapter
from support.answers import answers_for, verdicts


@each_chapter
def test_no_verdict_is_wrong(chapter):
    answers = answers_for(chapter.number)
    coding = {name for name, exercise in chapter.exercises.items() if isinstance(exercise, Code)}
    for right in (True, False):
        assert {answer["exercise"] for answer in answers if answer["right"] == right} == coding
    misjudged = [
        (answer["exercise"], answer["note"], result.message)
        for answer, result in verdicts(chapter.number, answers)
        if bool(result) != answer["right"]
    ]
    assert misjudged == []
