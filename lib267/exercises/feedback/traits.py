"""What may be special about the inputs on which a function fails, and how to take that away."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from lib267.exercises.feedback.evidence import MODERATE, floats, is_binary, largest
from lib267.exercises.feedback.shapes import Size, sizes

Arguments = Mapping[str, Any]


@dataclass(frozen=True)
class Trait:
    #: Clauses for inputs that have it, and for those that do not.
    present: str
    absent: str
    holds: Callable[[Arguments], Any]
    #: New values for some arguments, with which a case no longer has it.
    cure: Callable[[Arguments], Arguments] | None = None
    advice: str = ""
    #: The opposite of a cure. Where few cases fail, many a change cures them by chance.
    cause: Callable[[Arguments], Arguments] | None = None


def traits(
    failing: Sequence[Arguments], spared: Sequence[Arguments], fits: bool, words: Container[str]
) -> Iterator[Trait]:
    """The more telling first. On the `spared` inputs the function did well.

    If the result `fits`, having the right shape, then no size is fixed in the code.
    `words` are the names and numbers in that code.
    """
    case = failing[0]
    arrays = {n: a for n, a in case.items() if isinstance(a, np.ndarray) and a.dtype.kind in "fi"}
    yield from remainders(failing)
    for name, value in case.items():
        if isinstance(value, str):
            yield from _of_text(name)
    yield Trait(
        "the numbers are large",
        "the numbers are moderate",
        lambda case: largest(case) > MODERATE / 2,
        lambda case: {n: a / m for n, a in floats(case) if (m := np.abs(a).max()) > 3},
        "Look at what each step does with an extreme value.",
    )
    for name, bound in product(arrays, (n for n, v in case.items() if isinstance(v, float))):
        yield _on_the_boundary(name, bound)
    # One case may hold only 0s and 1s by chance.
    labels = {n for n in arrays if all(is_binary(c[n]) for c in [*failing, *spared])}
    for name, array in arrays.items():
        yield from _of_array(name, array, name in labels)
        if array.ndim == 2 and not fits:  # no experiment can confirm it, so the shapes must
            yield _about(name, "is not square", "is square", lambda a: a.shape != a.T.shape)
    for name, value in case.items():
        if isinstance(value, float):
            yield from _of_number(
                name, [other[name] for other in failing], {other[name] for other in spared}, words
            )
    for name, count in product(_counts(case), (0, 1)):
        yield _of_count(name, count)
    for size in sizes(case):
        yield from _of_size(size, set() if fits else {size.of(other) for other in spared}, words)
    for size in sizes(case) if spared else ():
        yield from _bounds(size, list(map(size.of, failing)), list(map(size.of, spared)))
    for name, array in arrays.items():
        yield from _of_most_arrays(name, array, name in labels)


def _counts(case: Arguments) -> list[str]:
    return [name for name, value in case.items() if type(value) is int]


def _about(
    name: str,
    present: str,
    absent: str,
    holds: Callable[[Any], Any],
    cure: Callable[[Any], Any] | None = None,
    advice: str = "",
    cause: Callable[[Any], Any] | None = None,
) -> Trait:
    return Trait(
        f"`{name}` {present}",
        f"`{name}` {absent}",
        lambda case: holds(case[name]),
        cure and (lambda case: {name: cure(case[name])}),
        advice,
        cause and (lambda case: {name: cause(case[name])}),
    )


def remainders(failing: Sequence[Arguments]) -> Iterator[Trait]:
    def trait(name: str, size: Size) -> Trait:
        def divisor(case: Arguments) -> Arguments:
            total = size.of(case)
            return {name: next(k for k in range(2, total + 1) if total % k == 0)}

        return Trait(
            f"`{name}` does not divide `{size.code}`",
            f"`{name}` divides `{size.code}`",
            lambda case: size.of(case) % case[name],
            divisor,
            "What becomes of the remainder?",
            lambda case: {name: next(k for k in range(2, size.of(case)) if size.of(case) % k)},
        )

    for name, size in product(_counts(failing[0]), sizes(failing[0])):
        if not size.axis and any(case[name] < size.of(case) for case in failing):
            yield trait(name, size)


def _of_text(name: str) -> Iterator[Trait]:
    yield _about(name, "has capitals", "has no capitals", lambda s: s != s.lower(), str.lower)
    yield _about(name, "is empty", "is not empty", lambda s: not s.strip())
    yield _about(
        name,
        "repeats a word",
        "repeats no word",
        lambda s: len(set(s.lower().split())) < len(s.split()),
        lambda s: " ".join({word.lower(): word for word in s.split()}.values()),
    )


def _of_number(
    name: str, values: list[float], spared: set[float], words: Container[str]
) -> Iterator[Trait]:
    yield _about(name, "is 0", "is not 0", lambda a: a == 0, lambda _: 0.4, cause=lambda _: 0.0)
    yield _about(name, "is negative", "is positive", lambda a: a < 0, abs, "Check the signs.")

    def other_than(value: float, advice: str) -> Trait:
        present, absent = f"is not {value:g}", f"is {value:g}"
        return _about(name, present, absent, lambda a: a != value, lambda _: value, advice)

    yield other_than(0.0, f"So look at the steps that matter only when `{name}` is not 0.")
    if max(values) >= 1:  # a probability of 1 would make most things right
        yield other_than(1.0, f"So look at where, and to what power, `{name}` comes in.")
    if len(spared) > 2 and min(values) > (most := max(spared)) > 0:
        advice = "Look for the step that cannot cope with so large a number."
        present, absent = f"is more than {most:g}", f"is at most {most:g}"
        yield _about(name, present, absent, lambda a: a > most, lambda _: most / 2, advice)
    if len(spared) == 1:
        (only,) = spared
        if f"{only:g}" in words:
            yield other_than(only, "Is that number fixed in your code?")
        elif 0 < 100 * only <= min(values):
            advice = "So your formula agrees with the one that is asked for only in the limit."
            yield _about(name, "is larger", "is tiny", lambda a: a > only, lambda _: only, advice)
        else:
            yield other_than(only, "")


def _on_the_boundary(name: str, bound: str) -> Trait:
    return Trait(
        f"an entry of `{name}` is exactly as large as `{bound}`",
        f"no entry of `{name}` is exactly as large as `{bound}`",
        lambda case: case[bound] and (np.abs(case[name]) == abs(case[bound])).any(),
        lambda case: {bound: case[bound] * 1.001},
        "Which side of your comparisons does that entry fall on?",
        lambda case: {bound: float(np.abs(case[name]).max())},
    )


def _of_count(name: str, count: int) -> Trait:
    return _about(
        name,
        f"is {count}",
        f"is not {count}",
        lambda n: n == count,
        lambda _: 2,
        "Look at that case.",
        lambda _: count,
    )


def _sized(
    size: Size, present: str, absent: str, holds: Callable[[int], bool], tip: str = ""
) -> Trait:
    clauses = f"`{size.code}` is {present}", f"`{size.code}` is {absent}"
    return Trait(*clauses, lambda case: holds(size.of(case)), advice=tip)


def _of_size(size: Size, spared: set[int], words: Container[str]) -> Iterator[Trait]:
    yield _sized(size, "0", "more than 0", lambda n: n == 0)
    yield _sized(size, "1", "more than 1", lambda n: n == 1)
    if len(spared) == 1:
        (only,) = spared
        advice = "Is that size fixed in your code?" if only > 1 and str(only) in words else ""
        yield _sized(size, f"not {only}", str(only), lambda n: n != only, advice)


def _bounds(size: Size, failing: Sequence[int], spared: Sequence[int]) -> Iterator[Trait]:
    """They claim nothing of the sizes in between, which no case has."""
    if len(set(spared)) > 2:
        least, most = min(spared), max(spared)
        below = _sized(size, f"at most {max(failing)}", f"{least} or more", lambda n: n < least)
        above = _sized(size, f"{min(failing)} or more", f"at most {most}", lambda n: n > most)
        # Larger cases differ in other ways too, so only resizing one can show that size matters.
        if size.unit:  # a count of 0 or 1 has a trait of its own
            yield replace(below, cure=partial(_resized, size, least))
        yield replace(above, cure=partial(_resized, size, most))


def beyond_the_least(case: Arguments, words: Container[str]) -> Iterator[Trait]:
    """With a single round, row or column, nothing is carried over or combined."""
    for size, least in product(sizes(case), (2, 1)):
        advice = "So look at what is different after the first round."
        advice *= not size.unit and least == 1 and "range" in words
        trait = _sized(size, f"more than {least}", str(least), partial(int.__lt__, least), advice)
        yield replace(trait, cure=partial(_resized, size, least))


def _resized(size: Size, count: int, case: Arguments) -> Arguments:
    """Cut or repeated, along with every array that has that size."""
    if size.axis is None:
        return {size.name: count}
    new: dict[str, Any] = {}
    old = size.of(case)
    kept = np.arange(count) % old
    for other in (other for other in sizes(case) if other.unit and other.of(case) == old):
        value: Any = new.get(other.name, case[other.name])
        is_list = isinstance(value, list)
        new[other.name] = [value[i] for i in kept] if is_list else value.take(kept, other.axis)
    return new


def _of_array(name: str, array: np.ndarray, are_labels: bool) -> Iterator[Trait]:
    yield _about(
        name,
        "holds whole numbers",
        "holds floats",
        lambda a: a.dtype.kind == "i",
        lambda a: a.astype(float),
        "An array of whole numbers drops the fractions of whatever is stored in it.",
    )
    if not are_labels:
        yield _about(
            name,
            "has a 0",
            "has no 0",
            lambda a: not a.all(),
            lambda a: np.where(a == 0, 0.3 if a.dtype.kind == "f" else 1, a),
            cause=lambda a: a * (np.arange(a.size) != a.size // 2).reshape(a.shape),
        )
    yield _about(
        name,
        "is all 0s",
        "has another value",
        lambda a: not a.any(),
        np.ones_like if are_labels else _untied,
        "Look at that case.",
    )
    yield _about(
        name,
        "has only one value",
        "has different values",
        lambda a: np.ptp(a) == 0,
        _both_labels if are_labels else _untied,
    )
    yield _about(
        name,
        "has mean 0",
        "has another mean",
        lambda a: a.any() and np.abs(a.mean(axis=0)).max() < 1e-12,
        lambda a: a + 1,
        cause=lambda a: np.round(8 * a) / 8 - np.round(8 * a[::-1]) / 8,
    )
    yield _about(
        name,
        "lies far from 0 beside its spread",
        "lies near 0",
        lambda a: abs(a.mean()) > 1e3 * a.std() > 0,
        lambda a: a - a.mean() + a.std(),
        "Subtracting two large, nearly equal numbers loses most of their digits.",
    )
    yield _about(
        name,
        "is tiny",
        "is of ordinary size",
        lambda a: 0 < np.abs(a).max() < 1e-2,
        lambda a: a / np.abs(a).max(),
        "Look for the step that assumes numbers of ordinary size.",
    )
    if array.ndim == 1:
        yield _about(
            name,
            "has equal values",
            "has no equal values",
            lambda a: len(np.unique(a)) < len(a) and not are_labels,
            _untied,
            "Think about what should happen to them.",
            lambda a: np.repeat(a[::2], 2)[: len(a)],
        )
    elif array.ndim == 2:
        yield _about(
            name,
            "has equal rows",
            "has no equal rows",
            lambda a: len(np.unique(a, axis=0)) < len(a),
            lambda a: a + 0.01 * np.ptp(a, axis=0) * np.cos(np.arange(a.size)).reshape(a.shape),
            "Think about what should happen to them.",
        )
        yield _about(
            name,
            "has a negative eigenvalue",
            "is positive definite",
            lambda a: a.shape == a.T.shape and np.linalg.eigvals(a).real.min() < 0,
            lambda a: a @ a.T + np.eye(len(a)),
        )


def _of_most_arrays(name: str, array: np.ndarray, are_labels: bool) -> Iterator[Trait]:
    """Nearly every input has these, so only an experiment can show that they matter."""

    def in_order(case: Arguments) -> Arguments:
        order = np.argsort(case[name], kind="stable")
        return {n: a[order] for n, a in case.items() if np.shape(a)[:1] == order.shape}

    def rising(case: Arguments) -> Arguments:
        return in_order({**case, name: _untied(case[name])})

    if array.ndim == 1 and not are_labels:
        yield Trait(
            f"`{name}` is not sorted",
            f"`{name}` is sorted",
            lambda case: (np.diff(case[name]) < 0).any(),
            in_order,
            "The inputs may come in any order.",
        )
        yield Trait(
            f"`{name}` is out of order or has equal values",
            f"`{name}` is sorted with no equal values",
            lambda case: (np.diff(case[name]) <= 0).any(),
            rising,
        )
    if are_labels:
        for label in (0, 1):
            yield _about(
                name,
                f"has a {1 - label}",
                f"is all {label}s",
                partial(_has_label, 1 - label),
                partial(np.full_like, fill_value=label),
                f"So look at what a point with a {1 - label} there contributes.",
            )
        return
    signs = "Look at the signs, and at any absolute value."
    yield _about(
        name,
        "has negative entries",
        "has none below 0",
        lambda a: a.min() < 0,
        lambda a: a - a.min() + 1,  # a shift keeps the order, which may be what matters
        signs,
        _negative,
    )
    yield _about(
        name,
        "has positive entries",
        "has none above 0",
        lambda a: a.max() > 0,
        lambda a: a - a.max() - 1,
        signs,
        abs,
    )
    if array.dtype.kind != "f":
        return
    if array.ndim == 1:
        yield Trait(
            f"`{name}[0]` is not 0",
            f"`{name}[0]` is 0",
            lambda case: case[name][0],
            lambda case: {name: np.r_[0.0, case[name][1:]]},
            "So look at how you treat that first entry.",
        )
    yield _about(
        name,
        "has another mean",
        "has mean 0",
        lambda a: np.abs(a.mean(axis=0)).max() > 1e-9 and _can_be_centred(a),
        lambda a: a - a.mean(axis=0),
        f"So follow the mean of `{name}` through your steps.",
    )
    if array.ndim == 2:
        yield _about(
            name,
            "is not symmetric",
            "is symmetric",
            lambda a: a.shape == a.T.shape and (a != a.T).any(),
            lambda a: (a + a.T) / 2,
            "Check your transposes.",
        )
        yield _about(
            name,
            "is not diagonal",
            "is diagonal",
            lambda a: a.shape == a.T.shape and np.triu(a, 1).any(),
            lambda a: np.diag(np.diag(a)),
            "The entries off the diagonal matter too.",
        )


def _untied(array: np.ndarray) -> np.ndarray:
    return array + 0.01 * (array.std() or 1) * np.cos(np.arange(len(array)))


def _has_label(label: int, array: np.ndarray) -> bool:
    return is_binary(array) and label in array


def _both_labels(array: np.ndarray) -> np.ndarray:
    return np.r_[array[:-1], 1 - array[-1:]]


def _can_be_centred(array: np.ndarray) -> bool:
    """Not a symmetric matrix or one with a constant column, which would lose its meaning."""
    return array.ndim < 2 or bool(
        np.ptp(array, axis=0).all() and not np.array_equal(array, array.T)
    )


def _negative(array: np.ndarray) -> np.ndarray:
    return -np.abs(array)
