"""One input in several forms, on which a right function must agree with itself.

Only a result that is silently different counts. A function may refuse such an input, or crash on it.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np

from lib267.exercises.values import agree, conform, has_table, is_finite, is_numeric, leaves
from lib267.runtime.inspection import names_in
from lib267.runtime.observations import Attempt, Outcome, Task, varied
from lib267.runtime.observing import run_twins
from lib267.runtime.plain import unlabelled

#: Scaling by a power of two changes no digit of a float, so it costs a right formula nothing.
TINY = 2.0**-24
#: Further from 1 than TINY is, so that whatever bad conditioning spoils there, it spoils here too.
HUGE = TINY**-2
CASES_TRIED, MANY = 3, 60
CHOICES = {"min", "max", "argmin", "argmax"}
#: A point this many times further out has a Gaussian density that rounds to 0.
FAR = 100
#: Relative and absolute tolerances: for the reference, and for an answer.
EXACTLY, LOOSELY = (1e-12, 0.0), (1e-3, 1e-6)
TRUNCATED = (
    "The values are right for arrays of floats, but wrong when the same numbers come as integers,"
    " as in `np.array([1, 2])`. An array of integers drops the fraction of whatever is stored in"
    " it, and a copy of one, or an array made like it, holds integers too. Make yours with"
    " `dtype=float`, or convert with `.astype(float)`."
)
TYPED_WHOLE = (
    "The values are right for floats, but wrong when a number comes as an integer, such as `2` for"
    " `2.0`. An array that is made from an integer holds integers: it drops fractions, and overflows"
    " silently. Convert with `float(...)`, or give the array `dtype=float`."
)
FLOORED = (
    "The values are right for data of ordinary size, but wrong when the data are tiny, around 1e-7."
    " Look for a fixed small number: a floor, a tolerance, a rounding, or something added to be"
    " safe. The exercise asks for none."
)
ALONE = (
    "The values are right for several points together, but wrong for one point alone. Look for a"
    " test of the size, or a step that needs two points."
)
BESIDE = (
    "The values are right for ordinary points, but one point that is far away spoils the result for"
    " the others. Look for a test or a step that treats the whole array at once."
)

Case = tuple[Any, ...]
Tried = Sequence[tuple[int, Case]]
#: Calls the reference on some cases, and keeps the outcomes that are finite numbers.
Run = Callable[..., list[Outcome]]


class Twins(NamedTuple):
    cases: Sequence[Case] = ()
    #: Two of the cases that hold the same whole numbers, as floats and as integers.
    whole: Sequence[int] = ()
    #: An ordinary case, the cases that are its tiny and huge forms, and each part's power of a scale.
    scaled: Sequence[Any] = ()
    #: An ordinary case with a result for each point, and cases with its first point in other company.
    alone: Sequence[int] = ()
    #: Like `whole`, for single numbers. With those whole too, an array may have no fractions to lose.
    typed_whole: Sequence[int] = ()
    #: Like `whole`, for a choice. A lost fraction changes that only among many small numbers.
    small_whole: Sequence[int] = ()

    def complaint(self, seen: Attempt) -> str | None:
        pairs = self.whole, self.small_whole, self.typed_whole
        for pair, words in zip(pairs, (TRUNCATED, TRUNCATED, TYPED_WHOLE), strict=True):
            with suppress(Exception):  # so there is no result, or none made of numbers
                floats, integers = (_parts(seen.twins[i]) for i in pair)
                if not agree(floats, integers, *LOOSELY):
                    return words
        with suppress(Exception):
            case, tiny, huge, powers = self.scaled
            plain = _parts(seen.outcomes[case])
            # A floor spoils only tiny data. Bad conditioning, as in `pinv`, spoils huge data too.
            if not _follows(plain, _parts(seen.twins[tiny]), powers, TINY) and _follows(
                plain, _parts(seen.twins[huge]), powers, HUGE
            ):
                return FLOORED
        for rows, (twin, words) in enumerate(zip(self.alone[1:], (ALONE, BESIDE), strict=False), 1):
            with suppress(Exception):
                outcome, together = seen.twins[twin], seen.outcomes[self.alone[0]]
                if not (outcome.raised or _starts_alike(outcome, rows, together, LOOSELY)):
                    return words
        return None


def twins_of(reference: Callable[..., Any], task: Task) -> Twins:
    def run(*cases: Case) -> list[Outcome]:
        outcomes = run_twins(reference, replace(task, twins=cases))
        sound = [o for o in outcomes if not (o.raised or o.warning)]
        # A table's columns may come in any order, so two of them cannot be compared as arrays.
        return [o for o in sound if is_finite(_parts(o)) and not has_table(o.value)]

    # The opening case comes last. It is made by hand, so a result on it can be right by accident.
    tried = [*islice(enumerate(task.cases), 1, CASES_TRIED), *islice(enumerate(task.cases), 1)]
    tried.sort(key=lambda each: -sum(map(_is_data, each[1])))
    cases: list[Case] = []

    def add(*more: Case) -> list[int]:
        cases.extend(more)
        return list(range(len(cases) - len(more), len(cases)))

    def whole(is_rounded: Callable[[Any], bool], among: Tried = tried) -> list[int]:
        pairs = _whole(run, among, is_rounded)
        return add(*max(pairs, key=lambda found: found[0], default=((), ()))[1])

    twins = Twins(cases, whole(_is_data), typed_whole=whole(_is_sizeable))
    if not CHOICES.isdisjoint(names_in(reference)):
        twins = twins._replace(small_whole=whole(_is_data, _many_small(run, task.cases)))
    for i, forms, powers in islice(_scaled(run, tried), 1):
        twins = twins._replace(scaled=[i, *add(*forms), powers])
    for i, others in islice(_alone(run, tried), 1):
        twins = twins._replace(alone=[i, *add(*others)])
    return twins


def _whole(
    run: Run, tried: Tried, is_rounded: Callable[[Any], bool]
) -> Iterator[tuple[tuple[bool, bool], Sequence[Case]]]:
    """Each pair, with whether it has fractions to lose: in its result, and in its means."""
    chosen = [(case, [i for i, a in enumerate(case) if is_rounded(a)]) for _, case in tried]
    # A sum of products of whole numbers has none, unless one argument keeps its own.
    chosen += [(case, places[1:]) for case, places in chosen[:1]]
    for case, places in filter(lambda each: each[1], chosen):
        # A single number that is whole could be stored among integers unharmed.
        base = tuple(a + 0.35 if isinstance(a, float) and a.is_integer() else a for a in case)
        forms = [varied(base, {i: _rounded(case[i], t) for i in places}) for t in (float, int)]
        with suppress(Exception):
            floats, integers = map(_parts, run(*forms))
            if agree(floats, integers, *EXACTLY):
                means = (a.round().mean() % 1 for a in case if _is_data(a))
                yield (fractions := (any((part % 1).any() for part in floats), any(means))), forms
                if all(fractions):
                    return


def _many_small(run: Run, cases: Sequence[Case]) -> Tried:
    """Nothing, if the choice is then a tie, which a right function may break either way."""

    def size(case: Case) -> int:
        return sum(argument.size for argument in case if _is_data(argument))

    case = max((case for case in cases if size(case) <= MANY), key=size, default=())
    small = _with_data(case, lambda a: _times(a, 1 / (a.std() or 1)).round())
    nudged = [_with_data(small, lambda a, s=s: a + s * np.sin(7 * a)) for s in (1e-8, -1e-8)]
    with suppress(Exception):
        up, down = map(_parts, run(*nudged))
        if agree(up, down, *LOOSELY):
            return [(0, small)]
    return []


def _scaled(run: Run, tried: Tried) -> Iterator[tuple[int, Sequence[Case], list[int]]]:
    for i, case in tried:
        forms = [_with_data(case, lambda a, s=s: _times(a, s)) for s in (TINY, HUGE)]
        with suppress(Exception):
            plain, tiny = map(_parts, run(case, forms[0]))
            sizes = ((np.abs(a).max(), np.abs(b).max()) for a, b in zip(plain, tiny, strict=True))
            powers = [round(math.log(b / a, TINY)) if a else 0 for a, b in sizes]
            if any(map(_is_data, case)) and _follows(plain, tiny, powers, TINY, EXACTLY):
                yield i, forms, powers


def _alone(run: Run, tried: Tried) -> Iterator[tuple[int, Sequence[Case]]]:
    """The first point by itself and then, if the reference can bear that, beside a far one."""
    for i, case in tried:
        found = []
        with suppress(Exception):
            [together] = run(case)
            size = together.value.shape[:1]
            has_rows = [getattr(argument, "shape", ())[:1] == size for argument in case]
            # A part of a table of probabilities is no such table.
            is_valid = size[0] > 1 and all(map(_is_data, compress(case, has_rows)))
            for rows, cut in enumerate([lambda a: a[:1], _with_far_point] * is_valid, 1):
                twin = tuple(cut(a) if has else a for a, has in zip(case, has_rows, strict=True))
                if not _starts_alike(run(twin)[0], rows, together, EXACTLY):
                    break
                found.append(twin)
        if found:
            yield i, found


def _with_far_point(data: np.ndarray) -> np.ndarray:
    """A column that never varies, such as the ones, stays."""
    far = np.where(np.ptp(data, axis=0) > 0, FAR * np.abs(data).max(axis=0), data[0])
    return np.array([data[0], far])


def _is_data(argument: Any) -> bool:
    """Probabilities would mean nothing once rounded, and nor would labels once scaled."""
    is_real = isinstance(argument, np.ndarray) and argument.dtype.kind == "f" and argument.size
    return bool(
        is_real and (argument.max() > 1 or argument.min() < 0) and abs(argument).max() < 1e6
    )


def _is_sizeable(argument: Any) -> bool:
    return isinstance(argument, float) and 1 <= abs(argument) < 1e6


def _rounded(value: Any, kind: type) -> Any:
    return value.round().astype(kind) if _is_data(value) else kind(round(value))


def _with_data(case: Case, change: Callable[..., np.ndarray]) -> Case:
    return tuple(change(argument) if _is_data(argument) else argument for argument in case)


def _times(data: np.ndarray, scale: float) -> np.ndarray:
    """A column of ones is a promise to the function, and stays."""
    return data if data.ndim == 2 and (data == 1).all(axis=0).any() else data * scale


def _starts_alike(
    twin: Outcome, rows: int, together: Outcome, tolerance: tuple[float, float]
) -> bool:
    """Its shape is not asked about, since many a numpy function drops an axis of length 1."""
    got = np.array(unlabelled(twin.value), float).ravel()
    first = np.ravel(unlabelled(together.value)[0])
    return len(got) == rows * len(first) and np.allclose(got[: len(first)], first, *tolerance)


def _parts(outcome: Outcome) -> list[np.ndarray]:
    value = unlabelled(outcome.value)
    parts = [leaf for _, leaf in leaves(conform(value, value))]
    if not all(map(is_numeric, parts)):
        raise TypeError
    return [np.asarray(part, float) for part in parts]


def _follows(
    plain: list[np.ndarray],
    odd: list[np.ndarray],
    powers: Sequence[int],
    scale: float,
    tolerance: tuple[float, float] = LOOSELY,
) -> bool:
    restored = [part / scale**power for part, power in zip(odd, powers, strict=True)]
    return agree(plain, restored, *tolerance)
