"""What every kind of exercise provides. A new kind is one subclass, in one file."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeAlias

from lib267.common.errors import CourseError, UserError
from lib267.exercises.result import Note, Result
from lib267.runtime.observations import Attempt, Outcome, Task, Variation
from lib267.runtime.observing import MISSING, read_value

#: The global list in which a module's decorated functions are declared.
DECLARED = "__exercises__"
#: run(start, stop, cases) gives, for each of those variants of an answer, its remark and outcomes.
#: Variant 0 is the answer as written. A call without cases ends the search.
Runner: TypeAlias = Callable[[int, int, Sequence[Variation]], list[tuple[str, list[Outcome]]]]


@dataclass(frozen=True)
class Mistake:
    """A wrong answer (a function, or a number), and the misunderstanding behind it."""

    name: str
    answer: Any
    message: str
    misconception: str | None = None
    #: The points that an answer with this mistake still earns.
    credit: float = 0


def mistakes_of(function: Callable[..., Any]) -> Sequence[Mistake]:
    """Those of a decorated function: for a `verify` that names a fault by running them, say."""
    declared: list[Any] = function.__globals__[DECLARED]
    return next(exercise.mistakes for exercise in declared if exercise.reference is function)


@dataclass(eq=False)
class Key:
    """One draw of an exercise. A kind adds what is right; only `task` leaves the judge."""

    task: Task


@dataclass(frozen=True)
class Cells:
    """What a notebook holds for an exercise."""

    blank: str
    worked: str
    #: Markdown that goes before the answer's cell, where the lesson does not introduce it.
    prompt: str = ""
    #: The solution, in each form that a private course must not repeat in public text.
    withheld: Sequence[str] = ()
    #: The solution's own variables, under other names for which it is still recognised.
    variables: Sequence[str] = ()
    #: Faulty work that the blank holds, and that is meant to be close to the solution.
    starter: str = ""


@dataclass(frozen=True)
class Context:
    """What else the learner's notebook can tell, when a failure is to be explained."""

    #: Does the earlier answer of this name pass? Any other name does.
    passes: Callable[[str], bool] = lambda _: True
    variants: Runner | None = None
    #: The answer's outcomes on these inputs, with right versions of the helpers of these names.
    #: It gives none where that cannot be done.
    rerun: Callable[[Sequence[Variation], Sequence[str]], list[Outcome]] = lambda *_: []
    #: The operations that the answer makes on an input, as `runtime.search.steps.Step`s.
    steps: Callable[[Variation], Sequence[Any]] = lambda _: ()
    #: Called a little before `variants` may be needed.
    prepare: Callable[[], None] = lambda: None
    #: One learner is waiting, and not a class, so there is time for a longer search.
    is_patient: bool = False


@dataclass(frozen=True)
class Impostor:
    """A wrong answer that the audit expects to fail: a value, or the text of an answer's cell."""

    description: str
    answer: Any = None
    cell: str = ""
    #: The author says that it is right too, so it must pass.
    equivalent: bool = False


class Exercise:
    """A kind is a frozen dataclass with `name`, `points`, `topics` and `hints` among its fields."""

    kind: ClassVar[str]
    #: Which attempt a grader keeps: the best that ever ran, or the notebook's last value.
    #: With "text", nothing is run: the answer is `read` from the notebook's cells.
    counts: ClassVar[Literal["best", "last", "text"]] = "last"
    #: Is the answer worked out from the notebook's variables?
    uses_variables: ClassVar[bool] = False
    #: Is the answer a program? `--code-only` keeps those, and a class's are compared.
    is_code: ClassVar[bool] = False
    #: Said after a `NameError` in the answer's cell.
    after_name_error: ClassVar[str] = ""

    name: str
    points: int
    topics: str = ""
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    seconds: float = 5.0

    @property
    def remark_on_solution(self) -> str:
        return "Read it, then write your own without looking. Other ways can be right too."

    @property
    def counts_when_checked(self) -> bool:
        """Where the last value counts: does a right one at its `check` stand, whatever follows?"""
        return False

    def tried_with(self, key: Any) -> Sequence[str]:
        """The notebook's other names that its check uses, whether or not the answer does."""
        return ()

    def solution_note(self, worked: str) -> Note:
        """What `solution` shows, given the worked cell."""
        return Note("A worked answer.", self.remark_on_solution, worked)

    def validate(self) -> None:
        """For the build: raise CourseError at any fault in the declaration."""
        for mistake in self.mistakes:
            credit = mistake.credit
            if type(credit) not in (int, float) or (credit and not 0 < credit < self.points):
                raise CourseError(
                    f"Mistake {mistake.name} of {self.name} has the credit {credit!r}. It must be a"
                    f" number that is at least 0, and below the exercise's {self.points} points."
                )

    def cells(self, written: str = "") -> Cells:
        """`written` is the answer's cell, if the lesson spells it out."""
        raise UserError(f"{self.name} cannot be built from here.")

    def draw(self, seed: int = 0, salt: int = 0, public: bool = False) -> Key:
        """`seed` changes all of a key, and `salt` its hidden part. A `public` one has no such part."""
        return Key(Task(self.observe))

    @staticmethod
    def observe(answer: Any, task: Task) -> Attempt:
        """Runs in the learner's process, so it must not mention what is right."""
        return read_value(answer, task)

    def mark(self, key: Any, seen: Attempt) -> Result:
        """The verdict on what `observe` saw. If this raises, nobody loses marks."""
        raise NotImplementedError

    def read(self, cells: Sequence[Any], sheet: Any, files: Iterable[str]) -> Result:
        """Where the text counts: the verdict on a sheet's cells, with these files beside them."""
        raise NotImplementedError

    def credited(self, key: Any, seen: Attempt) -> Mistake | None:
        """Where `mark` names no mistakes: the one with credit that this wrong answer makes."""
        return None

    def explain(self, key: Any, seen: Attempt, failed: Result, context: Context) -> Result:
        """The same verdict with its cause, where finding that takes more work than marking."""
        return failed

    def may_blame(self, helper: str, key: Any, seen: Attempt, context: Context) -> bool:
        """Could the failure be that of this earlier answer, which does not pass?"""
        return True

    def saved(self, key: Any) -> dict[str, Any] | None:
        """A public key as JSON for a handout, or None if only the instructor can check this."""
        return None

    @classmethod
    def load(cls, name: str, saved: dict[str, Any]) -> "Exercise":
        """The exercise as a handout has it: `saved`, with its `points` and `hints`."""
        raise NotImplementedError

    def stand_in(self) -> Callable[..., Any]:
        """What `yours` and the explorers use until the learner's answer passes."""
        raise UserError(f"{self.name} is a question, not a function.")

    def right_answer(self) -> Any:
        """What takes a wrong answer's place, while the later ones that use it are judged again."""
        return MISSING

    def private_code(self) -> Iterator[tuple[str, Any]]:
        """The functions that no task may carry into a learner's process, each with what it is."""
        return iter(())

    def impostors(self, key: Any, worked: Any, cell: str) -> Iterator[Impostor]:
        """Given the worked answer and its cell, wrong answers beyond the named mistakes."""
        return iter(())

    def gaps(self) -> list[str]:
        """Advice from the audit: what the exercise could test, and does not."""
        return []
