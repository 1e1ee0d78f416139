"""Find the kinds of structured input that an exercise allows, and that none of its cases has.

Random inputs are never zero, tied or huge, so an answer that breaks on such inputs would pass.
A gap is named like "zero in w0". For each argument that is a number, an array or a list of numbers:

    zero in x        x, or an entry of it, is exactly 0
    negative in x    x, or an entry of it, is below 0 (not for whole numbers, nor for values that
                     stay between 0 and 1)
    all zeros in x   a vector of nothing but zeros (not for a distribution)
    zero mean in x   a vector, or a column of a table, that sums to exactly 0 and is not all zeros
    negative mean in x
                     a vector, or a column of a table, that sums to less than 0
    ties in x        a vector with a value twice, and another value; a table with a row twice
    fewest rows in x
                     one row, or two if the reference fails or warns on one, in x and in the later
                     arguments that always share its length (not if the result would gain an axis
                     of length 1, as a result for each point does: `twins` tries those alone)
    one feature in X
                     a table with one column, besides a first column of ones
    early convergence in steps
                     for a count of steps, epochs, rounds or iterations: one step moves the result
                     by under 1e-8, and yet stopping there is outside the tolerance

And where the reference uses `exp` or the like, in a float argument or a product such as `X @ w`:

    large positive   a value of 750 or more, and none of -750 or less
    large negative   the other way round
    large of both signs

A kind applies if the reference, given a case changed to have it, returns a finite result. It is
covered if every draw of the cases has it, so luck does not count. Nor does a number's, in a case
with an array of zeros.

To close a gap, add a case after the others. One case can close many, and `lib267.course.cases` has
the parts: `balanced` (a zero, ties, negatives and mean 0 at once), `negatives`, `extremes` and
`hilltop`.

    yield balanced(rng, 6), 0.0, -1.5
    yield np.zeros(4), 2.0, 1.0

The case must be one that the prompt promises, and that any right answer gets right. If there is
none, say why in `Code(..., inapplicable={"ties in grid": "the grid increases"})`. In the same
module, `positive("var eta")`, `non_negative("lam")` and `several("x", reason)` write the usual
entries; join them with `|`.
A kind that is ruled out must never be drawn. Ruling out "zero" rules out "all zeros" too, and
"negative" rules out "zero mean" and "negative mean".

Ties between computed values, such as two equal costs, cannot be seen from here. Add those yourself.
"""

import copy
import re
import sys
import warnings
from collections.abc import Callable, Iterator
from itertools import product
from numbers import Real
from types import FrameType
from typing import Any, Literal, TypeAlias

import numpy as np

from lib267.exercises.function_key import Secret
from lib267.exercises.values import agree, leaves
from lib267.runtime.plain import to_plain
from lib267.runtime.timing import TimeUp, within

Array: TypeAlias = np.ndarray
#: A `Code` exercise. That module imports this one, so its class cannot be named here.
Declared: TypeAlias = Any
Case: TypeAlias = tuple[Any, ...]
#: A gap's name, whether a case has that structure, and changed cases that would have it.
Structure: TypeAlias = tuple[str, Callable[[Case], bool], Iterator[Case]]
#: An argument's position, and one of its axes.
Axis: TypeAlias = tuple[int, int]

DRAWS, LUCKY_DRAWS = 4, 100
#: Beyond this, exp(u) is infinite and exp(-u) is 0.
LARGE = 750.0
SMALL_MOVE = 1e-8
STEPS_WATCHED = 60
STEP_COUNT = re.compile(r"(^|_)(steps|epochs|rounds|iterations|iters?)$")
EXPONENTIALS = {"exp", "expm1", "expit", "log_expit", "logaddexp", "logsumexp", "softmax", "tanh"}


def gaps(exercise: Declared) -> list[str]:
    """The names of the structures that apply to `exercise`, and that its cases lack."""
    draws = [_draw(exercise, seed) for seed in range(DRAWS)]
    structures = list(_structures(exercise, draws[0]))
    return _broken_promises(exercise, structures) + [
        name
        for name, has, changed in structures
        if not _ruled_out(exercise, name)
        and not all(any(map(has, cases)) for cases in draws)
        and any(_result(exercise, case) is not None for case in changed)
    ]


def _broken_promises(exercise: Declared, structures: list[Structure]) -> list[str]:
    """Rounded random numbers tie or are 0 now and then, and a right answer may then fail."""
    promised = [(name, has) for name, has, _ in structures if exercise.inapplicable.get(name)]
    cases = [c for seed in range(LUCKY_DRAWS if promised else 0) for c in _draw(exercise, seed)]
    return [f"{name} is ruled out but drawn" for name, has in promised if any(map(has, cases))]


def _draw(exercise: Declared, seed: int) -> list[Case]:
    rng = np.random.default_rng(seed)
    cases = [*exercise.cases(rng), *(exercise.private_cases(rng) if exercise.private_cases else ())]
    return [tuple(a for a in case if not isinstance(a, Secret)) for case in cases]


def _ruled_out(exercise: Declared, name: str) -> bool:
    wider = re.sub(r"^\w+ mean in", "negative in", name.replace("all zeros in", "zero in"))
    return bool(exercise.inapplicable.get(name) or exercise.inapplicable.get(wider))


def _result(
    exercise: Declared, case: Case, on_warning: Literal["ignore", "error"] = "ignore"
) -> list[Array] | None:
    """The numbers that the reference returns, or None if it has no proper answer to `case`."""
    reference, driver, args = exercise.reference, exercise.driver, copy.deepcopy(case)
    try:
        with warnings.catch_warnings(action=on_warning), np.errstate(all="warn", under="ignore"):
            value = within(
                exercise.seconds, lambda: driver(reference, *args) if driver else reference(*args)
            )
    except (Exception, TimeUp):
        return None
    parts = [np.asarray(leaf) for _, leaf in leaves(to_plain(value))]
    parts = [part for part in parts if part.dtype.kind in "bif"]
    return parts if all(part.size and np.isfinite(part).all() for part in parts) else None


def _numbers(case: Case, position: int) -> Array:
    """One argument as an array, which is empty if it is not made of numbers."""
    value = case[position] if position < len(case) else None
    flat = isinstance(value, list) and all(isinstance(item, Real) for item in value)
    array = np.asarray(value if flat or isinstance(value, np.ndarray | Real) else [])
    return array if array.dtype.kind in "iuf" else np.array([])


def _is_distribution(a: Array) -> bool:
    return a.dtype.kind == "f" and a.size > 1 and a.min() >= 0 and bool(np.isclose(a.sum(), 1))


def _changed(cases: list[Case], position: int, change: Callable[[Array], Any]) -> Iterator[Case]:
    for case in cases:
        if (old := _numbers(case, position)).size:
            new = np.asarray(change(old), old.dtype)
            if _is_distribution(old) and new.sum() > 0:
                new = new / new.sum()
            value = new if isinstance(case[position], np.ndarray) else new.tolist()
            yield (*case[:position], value, *case[position + 1 :])


def _structures(exercise: Declared, cases: list[Case]) -> Iterator[Structure]:
    for position, name in enumerate(exercise.parameters):
        values = [value for case in cases if (value := _numbers(case, position)).size]
        for kind in _kinds(values) if values else ():
            yield _in_argument(kind, name, position, cases)
        counts = [a for a in values if a.ndim == 0 and a.dtype.kind == "i"]
        if STEP_COUNT.search(name) and len(counts) == len(cases):
            yield _early_convergence(exercise, name, position, cases)
    for axes in _dimensions(len(exercise.parameters), cases):
        yield from _sizes(exercise, axes, cases)
    if _names_used(exercise, cases[0]) & EXPONENTIALS:
        yield _extreme("large positive", {1}, cases)
        yield _extreme("large negative", {-1}, cases)
        yield _extreme("large of both signs", {1, -1}, cases)


def _with_first(a: Array, value: Any) -> Array:
    return np.r_[value, a.ravel()[1:]].reshape(a.shape)


def _has_ties(a: Array) -> bool:
    return a.ndim > 0 and 1 < len(np.unique(a, axis=0)) < len(a)


def _has_zero_mean(a: Array) -> bool:
    return a.ndim > 0 and bool(np.any((a.sum(axis=0) == 0) & a.any(axis=0)))


def _has_negative_mean(a: Array) -> bool:
    return a.ndim > 0 and bool(np.any(a.sum(axis=0) < 0))


#: For each kind, how to recognise it in an argument and how to give it to one.
KINDS: dict[str, tuple[Callable[[Array], Any], Callable[[Array], Any]]] = {
    "zero": (lambda a: (a == 0).any(), lambda a: _with_first(a, 0)),
    "negative": (lambda a: (a < 0).any(), lambda a: _with_first(a, -1)),
    "all zeros": (lambda a: not a.any(), np.zeros_like),
    "zero mean": (_has_zero_mean, lambda a: a - a.mean(axis=0) if a.ndim else a),
    "negative mean": (_has_negative_mean, lambda a: a - a.mean(axis=0) - 1 if a.ndim else a),
    "ties": (_has_ties, lambda a: np.concatenate([a[-1:], a[1:]]) if a.ndim else a),
}


def _are_shares(values: list[Array]) -> bool:
    real = any(a.dtype.kind == "f" for a in values)
    return real and all(((a >= 0) & (a <= 1)).all() for a in values)


def _is_table(values: list[Array]) -> bool:
    """A matrix that is always square is a Hessian or the like, not a table of points."""
    return not _are_shares(values) and any(a.ndim == 2 and a.shape[0] != a.shape[1] for a in values)


def _kinds(values: list[Array]) -> Iterator[str]:
    """The kinds that make sense for an argument, judging by the values that it takes."""
    vector, table = any(a.ndim == 1 and len(a) > 1 for a in values), _is_table(values)
    yield "zero"
    if any(a.dtype.kind == "f" for a in values) and not _are_shares(values):
        yield "negative"
        if vector or table:
            yield from ("zero mean", "negative mean")
    if vector and not all(_is_distribution(a) for a in values if a.size > 1):
        yield "all zeros"
    if (vector or table) and any(a.ndim and len(a) > 2 for a in values):
        yield "ties"


def _in_argument(kind: str, name: str, position: int, cases: list[Case]) -> Structure:
    recognise, change = KINDS[kind]

    def has(case: Case) -> bool:
        value, arrays = _numbers(case, position), (_numbers(case, i) for i in range(len(case)))
        # On data that are all zeros, a wrong treatment of a number may leave no trace.
        is_hidden = value.ndim == 0 and any(a.size > 1 and not a.any() for a in arrays)
        return bool(value.size and recognise(value)) and not is_hidden

    return f"{kind} in {name}", has, _changed(cases, position, change)


def _length(case: Case, position: int, axis: int) -> int:
    shape = _numbers(case, position).shape
    return shape[axis] if axis < len(shape) else 0


def _dimensions(arguments: int, cases: list[Case]) -> list[list[Axis]]:
    """The axes of the arguments, grouped by having the same length in every case."""
    groups: dict[tuple[int, ...], list[Axis]] = {}
    for axis, position in product((1, 0), range(arguments)):
        lengths = tuple(_length(case, position, axis) for case in cases)
        groups.setdefault(lengths, []).append((position, axis))
    return [axes for lengths, axes in groups.items() if any(lengths)]


def _cut(case: Case, axes: list[Axis], size: int) -> Case:
    cut = list(case)
    for position, axis in axes:
        old = _numbers(tuple(cut), position)
        new = old.take(range(size), axis)
        if _is_distribution(old) and new.sum() > 0:
            new = new / new.sum()
        cut[position] = new if isinstance(case[position], np.ndarray) else new.tolist()
    return tuple(cut)


def _sizes(exercise: Declared, axes: list[Axis], cases: list[Case]) -> Iterator[Structure]:
    position, axis = axes[0]
    name, values = exercise.parameters[position], [_numbers(case, position) for case in cases]

    def cut_to(size: int) -> Iterator[tuple[Case, Case]]:
        return ((c, _cut(c, axes, size)) for c in cases if _length(c, position, axis) > size)

    def at_most(size: int) -> Callable[[Case], bool]:
        return lambda case: 0 < _length(case, position, axis) <= size

    if axis == 0:
        for size in (1, 2):
            for case, cut in cut_to(size):
                if (result := _result(exercise, cut, "error")) is not None:
                    is_fair = _lone_axes(result) <= _lone_axes(_result(exercise, case) or [])
                    yield f"fewest rows in {name}", at_most(size), iter([cut] * is_fair)
                    return
    elif _is_table(values):
        # A first column of ones is a promise to the function, and no feature.
        size = 1 + all((X[:, 0] == 1).all() for X in values[:1] if X.ndim == 2)
        yield f"one feature in {name}", at_most(size), (cut for _, cut in cut_to(size))


def _lone_axes(result: list[Array]) -> int:
    """Many a numpy function drops an axis of length 1, so a right answer may lack a new one."""
    return sum(part.shape.count(1) for part in result)


def _early_convergence(
    exercise: Declared, name: str, position: int, cases: list[Case]
) -> Structure:
    def has(case: Case) -> bool:
        def after(steps: int) -> Array:
            result = _result(exercise, (*case[:position], steps, *case[position + 1 :]))
            return result[0] if result else np.array(np.nan)

        end, before = after(case[position]), after(0)
        for steps in range(1, min(case[position], STEPS_WATCHED)):
            now = after(steps)
            # A result that grows with each step is a path, and only its last point moves.
            move = (
                now - before
                if now.shape == before.shape
                else np.diff(np.atleast_1d(now)[-2:], axis=0)
            )
            settled = move.size and np.linalg.norm(move) < SMALL_MOVE
            if settled and not agree(end, now, exercise.rtol, exercise.atol):
                return True
            before = now
        return False

    return f"early convergence in {name}", has, iter(cases)


def _names_used(exercise: Declared, case: Case) -> set[str]:
    """The globals and attributes that the reference, or its package's helpers, mention."""
    packages = {"lib267", getattr(exercise.reference, "__module__", "").partition(".")[0]}
    names: set[str] = set()

    def note(frame: FrameType, *_: Any) -> None:
        if frame.f_globals.get("__name__", "").partition(".")[0] in packages:
            names.update(frame.f_code.co_names)

    previous = sys.gettrace()
    sys.settrace(note)
    try:
        _result(exercise, case)
    finally:
        sys.settrace(previous)
    return names


def _extreme(name: str, signs: set[int], cases: list[Case]) -> Structure:
    def has(case: Case) -> bool:
        reals = [a for i in range(len(case)) if (a := _numbers(case, i)).dtype.kind == "f"]
        scores = [X @ w for X in reals for w in reals if X.ndim == 2 and X.shape[1:] == w.shape]
        # Where there are scores, it is they that go through the exponential.
        return any(set(np.sign(a[np.abs(a) >= LARGE])) == signs for a in scores or reals)

    def changed() -> Iterator[Case]:
        for i in range(len(cases[0])):
            values = [_numbers(case, i) for case in cases]
            if -1 in signs and not any((a < 0).any() for a in values):
                continue
            if any(a.dtype.kind == "f" and a.size >= len(signs) for a in values):
                yield from _changed(cases, i, lambda a: LARGE * np.resize([*signs], a.shape))

    return name, has, changed()
