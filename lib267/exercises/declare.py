"""The three kinds of exercise, as an author declares them."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from string import ascii_lowercase
from typing import Any, ClassVar, TypeAlias

import numpy as np

Rng: TypeAlias = np.random.Generator
Cases: TypeAlias = Iterator[tuple[Any, ...]]


@dataclass(frozen=True)
class Mistake:
    """A wrong answer (a function, or a number), and the misunderstanding behind it."""

    name: str
    answer: Any
    message: str
    misconception: str | None = None


@dataclass(frozen=True)
class Secret:
    """Ends a case with something that `verify` gets and the answer does not: test targets, say."""

    value: Any


@dataclass(frozen=True)
class Right:
    """The right option of a choice question."""

    text: str
    message: str


@dataclass(frozen=True)
class Wrong:
    """A distractor, and why it is wrong."""

    name: str
    text: str
    message: str
    misconception: str | None = None


@dataclass(frozen=True, eq=False)
class Code:
    """A function to write.

    `cases(rng)` yields argument tuples. It is drawn twice, and the second draw is never shown.
    An answer must return what `reference` returns, within `atol + rtol * |expected|`.
    """

    kind: ClassVar[str] = "code"

    name: str
    reference: Callable[..., Any]
    cases: Callable[[Rng], Cases]
    _: KW_ONLY
    topics: str = ""
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    points: int = 3
    rtol: float = 1e-6
    atol: float = 1e-9
    seconds: float = 5.0
    #: Library functions or methods that would do the whole job, by bare name: "var std".
    forbid: str = ""
    #: Where many answers are right: `verify(got, *args)` replaces the comparison of values.
    #: It returns None, the name of one of `mistakes`, or a sentence saying what is wrong.
    verify: Callable[..., str | None] | None = None
    #: With `verify`: the answer's arrays may differ in size from the reference's.
    any_size: bool = False
    #: `driver(answer, *args)` runs in place of `answer(*args)`, to call it often or watch it.
    driver: Callable[..., Any] | None = None
    #: More cases, which are never shown and never go into a handout.
    private_cases: Callable[[Rng], Cases] | None = None
    #: Faulty code that the learner is given to repair.
    starter: Callable[..., Any] | None = None
    #: Mutants of the worked solution that are right too, each with the reason.
    equivalent: Mapping[str, str] = field(default_factory=dict)
    #: Gaps in the cases, as the audit names them, that no case could fill, each with the reason.
    inapplicable: Mapping[str, str] = field(default_factory=dict)

    @property
    def parameters(self) -> list[str]:
        """The names of a case's arguments."""
        if self.driver:
            return list(inspect.signature(self.driver).parameters)[1:]
        return list(inspect.signature(self.reference).parameters)


@dataclass(frozen=True, eq=False)
class Number:
    """A value worked out on paper: exact if `answer` is an int, else to three digits."""

    kind: ClassVar[str] = "number"

    name: str
    prompt: str
    answer: float
    explanation: str
    _: KW_ONLY
    topics: str = ""
    hints: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    points: int = 1


@dataclass(frozen=True, eq=False)
class Choice:
    """One right option among distractors. Saved answers are letters, so never reorder options."""

    kind: ClassVar[str] = "choice"

    name: str
    prompt: str
    options: Sequence[Right | Wrong]
    _: KW_ONLY
    topics: str = ""
    hints: Sequence[str] = ()
    points: int = 1

    def __post_init__(self) -> None:
        if len(self.options) - len(self.mistakes) != 1:
            raise ValueError(f"{self.name} needs exactly one Right option")

    @property
    def lettered(self) -> dict[str, Right | Wrong]:
        return dict(zip(ascii_lowercase, self.options, strict=False))

    @property
    def answer(self) -> str:
        return next(key for key, option in self.lettered.items() if isinstance(option, Right))

    @property
    def mistakes(self) -> list[Mistake]:
        return [
            Mistake(option.name, letter, option.message, option.misconception)
            for letter, option in self.lettered.items()
            if isinstance(option, Wrong)
        ]


Exercise: TypeAlias = Code | Number | Choice
