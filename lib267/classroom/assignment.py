"""Which exercises count."""

from collections.abc import Sequence
from dataclasses import dataclass

from lib267.errors import UserError
from lib267.exercises import Chapter, Code, Course
from lib267.exercises.declare import Exercise


@dataclass(frozen=True)
class Assignment:
    chapters: list[Chapter]
    exercises: dict[str, Exercise]

    @property
    def title(self) -> str:
        return ", ".join(chapter.stem for chapter in self.chapters)


@dataclass(frozen=True)
class Selection:
    chapters: Sequence[int] = ()
    exercises: Sequence[str] = ()
    code_only: bool = False

    @property
    def is_explicit(self) -> bool:
        return bool(self.chapters or self.exercises)

    def resolve(self, course: Course, default: Sequence[Chapter]) -> Assignment:
        """Whole chapters, except that a chapter with named exercises counts only those."""
        narrowed = set(map(course.chapter_of, self.exercises))
        chosen = narrowed | set(map(course.chapter, self.chapters)) or set(default)
        if not chosen:
            raise UserError(
                "No notebook here belongs to this course. Are --course and the folder right?"
            )
        exercises = {
            name: exercise
            for chapter in course.chapters
            if chapter in chosen
            for name, exercise in chapter.exercises.items()
            if (chapter not in narrowed or name in self.exercises)
            and (isinstance(exercise, Code) or not self.code_only)
        }
        if not exercises:
            raise UserError("Those options leave no exercise to grade.")
        chapters = [c for c in course.chapters if c in chosen and c.exercises.keys() & exercises]
        return Assignment(chapters, exercises)
