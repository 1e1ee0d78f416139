"""Wrong versions of the reference. They are the same for a whole class, so a key keeps them."""

import ast
import copy
import itertools
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from types import FunctionType
from typing import Any, NamedTuple

import numpy as np

from lib267.exercises.exercise import Mistake, mistakes_of
from lib267.exercises.feedback.evidence import flat, is_binary
from lib267.exercises.feedback.faults import Fault, Faults, extras
from lib267.exercises.feedback.mistakes import among_others
from lib267.exercises.function_key import FunctionKey, Source
from lib267.exercises.function_text import Edited
from lib267.runtime.inspection import names_in, unused_parameters
from lib267.runtime.observations import Variation, varied
from lib267.runtime.trees import Place, compiled, places

MOST_ROUNDS, MOST_NUMBERS = 2_000, 50_000
#: Ways to misread an argument that is a real number, given the number of points.
MISREADINGS: dict[str, Callable[[float, int], float]] = {
    "is multiplied by 2": lambda a, n: 2 * a,
    "is divided by 2": lambda a, n: a / 2,
    "is multiplied by the number of points": lambda a, n: a * n,
    "is divided by the number of points": lambda a, n: a / n,
    "is multiplied by twice the number of points": lambda a, n: a * 2 * n,
    "is divided by twice the number of points": lambda a, n: a / (2 * n),
    "is squared": lambda a, n: a * a,
    "is replaced by its square root": lambda a, n: a**0.5,
    "is replaced by 1 minus itself": lambda a, n: 1 - a,
    "is replaced by its reciprocal": lambda a, n: 1 / a,
}
#: And one that holds the labels 0 and 1.
MISREAD_LABELS: dict[str, Callable[[Any, int], Any]] = {
    "is converted as if its labels were -1 and 1, though they are 0 and 1": lambda y, _: (
        (y + 1) / 2
    ),
    "has its labels changed to -1 and 1, in a formula for 0 and 1": lambda y, _: 2 * y - 1,
}
Misreading = Callable[[tuple[Any, ...], int], tuple[Any, ...]]


class Print(NamedTuple):
    """A result's numbers, and two sums of them by which results can be told apart at a glance."""

    numbers: np.ndarray
    #: The first depends on their order, and the total of their sizes does not.
    first: float
    total: float
    value: Any

    @classmethod
    def of(cls, value: Any) -> "Print | None":
        numbers = flat(value)
        if numbers is None or not 0 < numbers.size <= MOST_NUMBERS:
            return None
        weights = np.sqrt(np.arange(2, numbers.size + 2))
        return cls(numbers, float(numbers @ weights), float(np.abs(numbers).sum()), value)


@dataclass(eq=False)
class Suspect:
    #: The messages of its named mistakes, and a clause for each of its other faults.
    named: tuple[str, ...]
    faults: tuple[str, ...]
    #: Gives the function, or its recorded outcomes. It may raise.
    make: Callable[[], Source]
    #: Roughly the microseconds that making it takes.
    effort: int = 0
    misreading: Misreading | None = None
    prints: dict[int, Print | None] = field(default_factory=dict)

    @cached_property
    def source(self) -> Source | None:
        with suppress(Exception):
            return self.make()
        return None

    @property
    def unused(self) -> set[str]:
        return {*unused_parameters(getattr(self.source, "compiled", self.source))}


class Suspects:
    def __init__(self, key: FunctionKey) -> None:
        self._key = key
        self._rounds = 0
        self._efforts: dict[int, int] = {}
        self._scope: dict[str, Any] = {}
        self._tree: Any = None
        with suppress(Exception):  # a handout has no text, and a closure's is not enough
            assert callable(key.reference)
            plain = Edited(key.reference, dict)
            self._scope = plain.compiled.__globals__ | {"__np": np, "__round": self._round}
            self._tree = ast.parse(_bounded(plain.source)).body[0]
        self.right = Suspect((), (), lambda: key.reference)
        self.named = [Suspect((m.message,), (), partial(_same, m.answer)) for m in key.mistakes]

    @classmethod
    def of(cls, key: FunctionKey) -> "Suspects":
        if cls not in key.memo:
            key.memo[cls] = cls(key)
        suspects: Suspects = key.memo[cls]
        return suspects

    @cached_property
    def simple(self) -> list[Suspect]:
        """The reference, and each version with one fault."""
        edited = [self._edited(fault) for fault in self._faults]
        inner = [self._through(self.right, *each) for each in self._helpers_mistakes]
        return [self.right, *self.named, *self._misread(self.right), *edited, *inner]

    @cached_property
    def double(self) -> list[Suspect]:
        """Those with two. Every kind of pair gets its turn, since there may not be time for all."""
        named = [(m.message, m.answer) for m in self._key.mistakes if isinstance(m.answer, Edited)]
        effort = self._effort_to_compile
        pairs = [
            Suspect((one[0], other[0]), (), partial(self._joined, one[1], other[1]), effort)
            for one, other in _pairs([each for each in named if each[1].edits])
        ]
        misread = [suspect for base in self.named for suspect in self._misread(base, 6)]
        omissions = [fault for fault in self._faults if fault.omits]
        both = [self._edited(*pair) for pair in _pairs(omissions[:20])]
        extra = [suspect for base in self._key.mistakes[:6] for suspect in self._with_extras(base)]
        turns = itertools.zip_longest(
            pairs[::2], pairs[1::2], misread[::2], misread[1::2], both, extra
        )
        # One misconception shows wherever it can.
        throughout = [
            self._through(base, helper, theirs)
            for base, ours in zip(self.named, self._key.mistakes, strict=True)
            for helper, theirs in self._helpers_mistakes
            if ours.misconception and ours.misconception == theirs.misconception
        ]
        return throughout + [suspect for turn in turns for suspect in turn if suspect]

    @cached_property
    def counted(self) -> str:
        """The argument that has a row for each point: a table, or else the longest vector."""
        cases = [self._key.arguments(i) for i in range(self._key.shown)]

        def rank(name: str) -> tuple[int, int]:
            arrays = [case[name] for case in cases if getattr(case.get(name), "ndim", 0)]
            return cases[0][name].ndim, sum(map(len, arrays))

        arrays = [name for name, value in cases[0].items() if getattr(value, "ndim", 0)]
        return max(arrays, key=rank, default="")

    @cached_property
    def per_point(self) -> list[str]:
        """Every argument that has a row for each point."""
        cases = [self._key.arguments(i) for i in range(self._key.shown)]

        def is_as_long(name: str, case: Mapping[str, Any]) -> bool:
            return getattr(case[name], "shape", ())[:1] == case[self.counted].shape[:1]

        return [n for n in cases[0] if self.counted and all(is_as_long(n, c) for c in cases)]

    def points(self, case: int) -> int:
        value = self._key.arguments(case).get(self.counted)
        return len(value) if isinstance(value, np.ndarray) and value.ndim else 1

    def print_of(self, suspect: Suspect, case: int) -> Print | None:
        if case not in suspect.prints:
            suspect.prints[case] = None  # for good, should it never return
            with suppress(Exception, SystemExit):
                suspect.prints[case] = Print.of(self._value(suspect, case))
        return suspect.prints[case]

    def print_on(self, suspect: Suspect, variation: Variation) -> Print | None:
        with suppress(Exception, SystemExit):
            return Print.of(self._value(suspect, *variation))
        return None

    def effort(self, case: int) -> int:
        """Roughly the microseconds of one call. They are counted, so that load changes nothing."""
        if case not in self._efforts:
            lines = itertools.count()

            def count(*_: Any) -> Any:
                next(lines)
                return count

            tracer = sys.gettrace()
            sys.settrace(count)
            try:
                value = flat(self._value(self.right, case))
            finally:
                sys.settrace(tracer)
            self._efforts[case] = 25 + next(lines) // 2 + np.size(value) // 20  # type: ignore[arg-type]
        return self._efforts[case]

    def _value(self, suspect: Suspect, case: int, changes: Mapping[int, Any] | None = None) -> Any:
        source, task = suspect.source, self._key.task
        if source is None or isinstance(source, list):
            return source[case].value if source and not suspect.misreading else None
        args = tuple(map(_copied, varied(task.cases[case], changes or {})))
        points = self.points(case)
        self._scope["__n"], self._rounds = float(points), 0
        if suspect.misreading:
            args = suspect.misreading(args, points)
        return task.driver(source, *args) if task.driver else source(*args)

    def _round(self) -> bool:
        self._rounds += 1
        if self._rounds > MOST_ROUNDS:
            raise RuntimeError("a loop without end")
        return True

    @cached_property
    def _faults(self) -> list[Fault]:
        if not self._tree:
            return []
        names = [argument.arg for argument in self._tree.args.args]
        return list(Faults(self._tree, names))

    @cached_property
    def _helpers_mistakes(self) -> list[tuple[str, Mistake]]:
        """The reference may call an earlier exercise, whose work a learner does in line."""
        found = []
        for name in names_in(self._key.reference) if self._tree else ():
            with suppress(AttributeError, KeyError, StopIteration):  # it is no exercise
                found += [(name, mistake) for mistake in mistakes_of(self._scope[name])]
        return found

    def _through(self, base: Suspect, helper: str, mistake: Mistake) -> Suspect:
        def make() -> Source:
            function: Any = getattr(base.source, "compiled", base.source)
            return FunctionType(function.__code__, function.__globals__ | {helper: mistake.answer})

        said = f"In the step that does the work of `{helper}`: {among_others(mistake.message)}"
        return Suspect((*base.named, said), (), make, self._effort_to_compile)

    def _with_extras(self, mistake: Mistake) -> Iterator[Suspect]:
        def make(words: str) -> Source:
            tree: Any = ast.parse(_bounded(mistake.answer.source)).body[0]
            fault = next(fault for fault in extras(tree) if fault.words == words)
            module = ast.Module([fault.place.tree_with(fault.new)], [])
            return self._function(compiled(module, "exec", ()))

        for words in self._extras:
            effort = 3 * self._effort_to_compile
            yield Suspect((mistake.message,), (words,), partial(make, words), effort)

    @cached_property
    def _extras(self) -> list[str]:
        return sorted({fault.words for fault in extras(self._tree)}) if self._tree else []

    @cached_property
    def _effort_to_compile(self) -> int:
        return 60 + 2 * len(list(ast.walk(self._tree))) if self._tree else 0

    def _edited(self, *faults: Fault) -> Suspect:
        def make() -> Source:
            outer, *inner = faults
            tree = outer.place.tree_with(outer.new)
            for fault in inner:  # it is lost if the first edit removed its place
                (place,) = (at for at in places(Place(tree)) if at.node is fault.place.node)
                tree = place.tree_with(fault.new)
            return self._function(compiled(ast.Module([tree], []), "exec", self._original))

        effort = self._effort_to_compile * len(faults)
        return Suspect((), tuple(fault.words for fault in faults), make, effort)

    @cached_property
    def _original(self) -> set[ast.AST]:
        return set(ast.walk(self._tree))

    def _joined(self, one: Edited, other: Edited) -> Source:
        for each in (one, other):
            for name in each.compiled.__globals__.keys() - self._scope.keys():
                self._scope[name] = each.compiled.__globals__[name]
        return self._function(compile(_bounded(one.source_with(other)), "<suspect>", "exec"))

    def _function(self, code: Any) -> Source:
        made: dict[str, Any] = {}
        exec(code, self._scope, made)
        function: Source = made[self._tree.name]
        return function

    def _misread(self, base: Suspect, most: int | None = None) -> Iterator[Suspect]:
        arguments = self._key.arguments(0)

        def suspect(words: str, misreading: Misreading) -> Suspect:
            return replace(base, faults=(words,), misreading=misreading, prints={})

        for i, (name, value) in enumerate(arguments.items()):
            if isinstance(value, float):
                for words, change in itertools.islice(MISREADINGS.items(), most):
                    yield suspect(f"`{name}` {words}", partial(_changed, i, change))
            elif isinstance(value, int) and not most:
                for words, step in (("large", 1), ("small", -1)):
                    shift = partial(_changed, i, lambda a, _, step=step: a + step)
                    yield suspect(f"`{name}` is taken to be one too {words}", shift)
            elif _has_labels(value) and not most:
                for words, convert in MISREAD_LABELS.items():
                    yield suspect(f"`{name}` {words}", partial(_changed, i, convert))
        if not most and any(map(_has_labels, arguments.values())):
            yield suspect("the label 0 is taken for 1, and 1 for 0", _flipped)
        for (i, one), (j, other) in _pairs(list(enumerate(arguments))) if not most else ():
            if type(arguments[one]) is type(arguments[other]):
                yield suspect(f"`{one}` and `{other}` have changed places", partial(_swapped, i, j))


def _pairs(items: Sequence[Any]) -> Iterator[tuple[Any, Any]]:
    """The pairs of early items come first, as authors list the common mistakes first."""
    return ((items[i], items[j]) for j in range(len(items)) for i in range(j))


def _bounded(source: str) -> str:
    return source.replace("    while ", "    while __round() and ")


def _same(value: Any) -> Any:
    return value


def _copied(argument: Any) -> Any:
    return argument.copy() if isinstance(argument, np.ndarray) else copy.deepcopy(argument)


def _changed(i: int, change: Callable[..., Any], args: tuple[Any, ...], n: int) -> tuple[Any, ...]:
    return varied(args, {i: change(args[i], n)})


def _has_labels(value: Any) -> bool:
    return isinstance(value, np.ndarray) and {*value.ravel().tolist()} == {0, 1}


def _flipped(args: tuple[Any, ...], _: int) -> tuple[Any, ...]:
    return tuple(1 - a if is_binary(a) else a for a in args)


def _swapped(i: int, j: int, args: tuple[Any, ...], _: int) -> tuple[Any, ...]:
    return varied(args, {i: args[j], j: args[i]})
