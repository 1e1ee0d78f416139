"""The key to a function: its cases, what is right on each, and what each known mistake returns."""

import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal, TypeAlias

import numpy as np

from lib267.common.errors import CourseError
from lib267.exercises.exercise import Key, Mistake
from lib267.exercises.twins import Twins
from lib267.exercises.values import Misfit, agree, conform, is_finite, leaves
from lib267.runtime.observations import Outcome, Raised, Variation, varied
from lib267.runtime.observing import run_cases

RTOL, ATOL = 1e-6, 1e-9
#: What a key takes over from its exercise, and a handout keeps of it.
RULES = ("rtol", "atol", "forbid")
#: The least tolerances for a result in single precision, which keeps seven digits.
SINGLE_RTOL, SINGLE_ATOL = 1e-5, 2e-6

#: A function or, in a handout, what it did on each case.
Source: TypeAlias = Callable[..., Any] | list[Outcome]
#: What is wrong with one result, in the order in which it is looked for.
Flaw: TypeAlias = Literal["raised", "none", "misfit", "not finite", "verify", "values"]


@dataclass(frozen=True)
class Secret:
    """Ends a case with something that `verify` gets and the answer does not: test targets, say."""

    value: Any


@dataclass(frozen=True)
class Failure:
    index: int
    shown: bool
    arguments: dict[str, Any]
    expected: Any
    outcome: Outcome
    flaw: Flaw
    #: A sentence on a misfit; or what `verify` said, which may be a mistake's name.
    detail: str

    @property
    def size(self) -> int:
        return sum(getattr(leaf, "size", 1) for _, leaf in leaves(self.arguments))

    def varied(self, changes: Mapping[str, Any]) -> Variation:
        """Its input, with new values for the arguments of these names."""
        position = list(self.arguments).index
        return self.index, {position(name): value for name, value in changes.items()}


@dataclass(eq=False)
class FunctionKey(Key):
    """The cases come in three runs: those that may be shown, the hidden and the private."""

    name: str
    parameters: Sequence[str]
    reference: Source
    #: As the task has them, but with their secrets.
    cases: Sequence[tuple[Any, ...]]
    _: KW_ONLY
    shown: int
    first_private: int
    #: It has only the shown cases, and its results may be told whatever the course's privacy.
    public: bool
    mistakes: Sequence[Mistake]
    starter: Source | None
    rtol: float
    atol: float
    forbid: str
    verify: Callable[..., str | None] | None = None
    any_size: bool = False
    #: What the exercise calls the items of a result that is a tuple.
    part_names: Sequence[str] = ()
    twins: Twins = field(default_factory=Twins)
    #: The names in the starter's body.
    starter_names: Sequence[str] = ()
    #: Draws cases of the usual kind that are none of the key's.
    redraw: Callable[[], Sequence[tuple[Any, ...]]] = tuple
    #: For what explanations work out from the key alone.
    memo: dict[Any, Any] = field(default_factory=dict)
    _outcomes: dict[int, list[Outcome]] = field(default_factory=dict)

    @property
    def tellable(self) -> int:
        """A message may describe this many cases. The built-in course's are no secret."""
        return self.first_private if self.task.package == "lib267" else self.shown

    def varied(self, inputs: Sequence[Variation]) -> "FunctionKey":
        """The key to other inputs. A handout's cannot say what is right on them."""
        task = replace(self.task, cases=[varied(self.task.cases[i], new) for i, new in inputs])
        cases = [varied(self.cases[i], new) for i, new in inputs]
        reference: Source = self.reference if callable(self.reference) else []
        return replace(self, task=task, cases=cases, reference=reference, memo={}, _outcomes={})

    def fresh_inputs(self) -> list[Variation]:
        """New draws, as far as they are plain data and so can go wherever the answer is."""
        plain = (np.ndarray, np.generic, int, float, str)
        return [
            (i, dict(enumerate(case)))
            for i, case in enumerate(self.redraw()[: self.shown])
            if len(case) == len(self.cases[i]) and all(isinstance(part, plain) for part in case)
        ]

    def outcomes_of(self, source: Source) -> list[Outcome]:
        return list(self.each_outcome(source))

    def each_outcome(self, source: Source) -> Iterator[Outcome]:
        """Worked out only as needed: the first few cases tell most mistakes from an answer."""
        if isinstance(source, list):
            yield from source
            return
        known = self._outcomes.setdefault(id(source), [])
        for start, stop in pairwise(min(n, len(self.cases)) for n in (0, 1, 3, 7, len(self.cases))):
            if len(known) < stop:
                known += run_cases(source, replace(self.task, cases=self.task.cases[start:stop]))
            yield from known[start:stop]

    @functools.cached_property
    def expected(self) -> list[Outcome]:
        outcomes = self.outcomes_of(self.reference)
        for outcome in outcomes:
            if outcome.raised:
                raise CourseError(f"The reference for `{self.name}` {outcome.raised.cause()}")
        return outcomes

    @functools.cached_property
    def repeats(self) -> bool:
        """Does the reference give the same results again?"""
        reference = self.reference
        again = reference if isinstance(reference, list) else run_cases(reference, self.task)
        return all(map(self.same, self.expected, again))

    def arguments(self, i: int) -> dict[str, Any]:
        return dict(zip(self.parameters, self.task.cases[i], strict=False))

    def failures(self, outcomes: Sequence[Outcome]) -> list[Failure]:
        return [
            Failure(i, i < self.shown, self.arguments(i), expected.value, outcome, *flaw)
            for i, (expected, outcome) in enumerate(zip(self.expected, outcomes, strict=True))
            if (flaw := self.flaw(i, outcome, expected.value))
        ]

    def behaves_like(self, mistake: Mistake, outcomes: Sequence[Outcome]) -> bool:
        return all(map(self.same, self.each_outcome(mistake.answer), outcomes))

    def is_right(self, i: int, outcome: Outcome) -> bool:
        return self.flaw(i, outcome, self.expected[i].value) is None

    def flaw(self, i: int, outcome: Outcome, expected: Any) -> tuple[Flaw, str] | None:
        if outcome.raised:
            return "raised", ""
        if outcome.value is None and expected is not None:
            return "none", ""
        if not self.verify and agree(expected, outcome.value, *self._tolerance(outcome)):
            return None
        try:
            got = conform(expected, outcome.value, self.any_size)
        except Misfit as misfit:
            return "misfit", str(misfit)
        wanted = conform(expected, expected)
        if not is_finite(got) and is_finite(wanted):
            return "not finite", ""
        if not self.verify:
            return "values", ""
        for (part, want), (_, leaf) in zip(leaves(wanted), leaves(got), strict=False):
            if np.asarray(want).dtype.kind in "bi" and np.asarray(leaf).dtype.kind == "f":
                return "verify", f"Only whole numbers belong in {part}."
        said = self._verified(self.verify, got, self.cases[i])
        return None if said is None else ("verify" if said else "values", said)

    def _verified(self, verify: Callable[..., Any], got: Any, case: tuple[Any, ...]) -> str | None:
        from lib267.runtime.rebuilding import rebuilt

        whose, got = f"The `verify` of `{self.name}`", rebuilt(got)
        try:
            with np.errstate(all="ignore"):
                verdict = verify(got, *(a.value if isinstance(a, Secret) else a for a in case))
        except Exception as error:
            raise CourseError(f"{whose} {Raised.of(error).cause()}") from error
        if verdict in (None, "") or verdict in [mistake.name for mistake in self.mistakes]:
            return verdict
        if not isinstance(verdict, str) or re.fullmatch(r"[\w-]+", verdict):
            raise CourseError(
                f"{whose} returns {verdict!r}, which is no mistake's name or sentence."
            )
        if self.public and any(isinstance(argument, Secret) for argument in case):
            return "Your result does not meet what the exercise asks for."
        return verdict

    def same(self, one: Outcome, other: Outcome) -> bool:
        if one.raised and other.raised:
            return (one.raised.kind, one.raised.text) == (other.raised.kind, other.raised.text)
        if one.raised or other.raised:
            return False
        return agree(one.value, other.value, *self._tolerance(other))

    def _tolerance(self, outcome: Outcome) -> tuple[float, float]:
        # An author who asks for more digits than usual is asking about precision.
        if outcome.single and self.rtol >= RTOL and self.atol >= ATOL:
            return max(self.rtol, SINGLE_RTOL), max(self.atol, SINGLE_ATOL)
        return self.rtol, self.atol
