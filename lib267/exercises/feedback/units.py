"""Change the units of the inputs, or repeat the points: the right result scales in a simple way.

An answer that scales otherwise has a fault of a known kind, whatever its other faults are.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, product, takewhile
from typing import Any, NamedTuple

import numpy as np

from lib267.exercises.feedback.evidence import Evidence, flat, listed
from lib267.exercises.feedback.experiments import SECONDS, can_run
from lib267.exercises.feedback.suspects import Suspects
from lib267.exercises.feedback.traits import Arguments
from lib267.exercises.function_key import Failure, FunctionKey
from lib267.runtime.timing import TimeUp, within
from lib267.runtime.trees import called_name

CASES, MOST_ARGUMENTS, MOST_SCALINGS = 3, 5, 3
POWERS = (0, 1, 2, -1)
#: Loose enough for the 1e-8 that a formula adds to be safe.
TOLERANCE, NUDGE = 1e-4, 1e-6
#: What goes into these has no units.
UNITLESS = {"exp", "sin", "cos", "tanh", "sigmoid", "expit"}
#: A search tries fixed numbers in a formula that may well be right.
SEARCHES = {"arange", "linspace", "logspace", "optimize", "minimize", "minimize_scalar"}
#: By the right result's degree under repeated points, and the answer's.
REPEATED: dict[tuple[float, float], str] = {
    (0, 1): "That is how a sum over the points behaves, where a mean belongs.",
    (1, 0): "So the points do not add up in it, as they should.",
}
#: For each part of a result, the power of 2 that multiplies it, if one does.
Degrees = list[float | None]


class Scaling(NamedTuple):
    #: The power of 2 that multiplies each argument, and the arguments whose rows are repeated.
    powers: Mapping[str, float]
    repeated: Sequence[str] = ()

    def of(self, case: Arguments) -> Arguments:
        scaled = {name: case[name] * 2.0**power for name, power in self.powers.items()}
        return scaled | {name: np.concatenate([case[name]] * 2) for name in self.repeated}

    @property
    def clause(self) -> str:
        clauses = ["every point is given twice"] * bool(self.repeated)
        for power in dict.fromkeys(self.powers.values()):
            names = [f"`{name}`" for name in self.powers if self.powers[name] == power]
            clauses.append(f"{listed(names)} {'are' if names[1:] else 'is'} {_scaled(power)}")
        return f"If {listed(clauses)}"


def wrong_scaling(evidence: Evidence) -> str | None:
    cases = [f for f in evidence.usable if f.flaw == "values" and _is_inexact(f.expected)][:CASES]
    if len(cases) < CASES or evidence.seen.unused or not can_run(evidence):
        return None
    memo, scalings = evidence.key.memo, []
    with suppress(TimeUp):
        if (place := (Scaling, *(case.index for case in cases))) not in memo:
            memo[place] = within(SECONDS, lambda: list(_scalings(evidence.key, cases)))
        scalings = memo[place]
    return next(filter(None, (_finding(evidence, cases, *each) for each in scalings)), None)


def _finding(
    evidence: Evidence, cases: Sequence[Failure], scaling: Scaling, wanted: Degrees
) -> str | None:
    outcomes = evidence.context.rerun([f.varied(scaling.of(f.arguments)) for f in cases], ())
    if not outcomes or any(outcome.raised for outcome in outcomes):
        return None
    got = _common_degrees([f.outcome.value for f in cases], [o.value for o in outcomes])
    names = [f"the part `{name}`" for name in evidence.key.part_names] or ["the result"]
    if len(names) != len(wanted):
        names = [f"item {i + 1} of the result" for i in range(len(wanted))]
    for name, want, degree in zip(names, wanted, got, strict=True):
        if want is None or degree == want:
            continue
        rule = f"{scaling.clause}, {name} should be {_scaled(want)}"
        if degree is not None:
            likeness = _likeness(scaling, want, degree)
            return f"{rule}, but yours is {_scaled(degree)}. {likeness}".strip()
        if mixed := not scaling.repeated and _mixed_units(evidence, cases[0], scaling):
            return f"{rule}, but yours is not. {mixed}"
    return None


def _likeness(scaling: Scaling, want: float, got: float) -> str:
    if scaling.repeated:
        return REPEATED.get((want, got), "")
    power = {want / 2: "square root", 2 * want: "square", -want: "reciprocal"}.get(got)
    return f"That is how the {power} of the right one would behave." if power else ""


def _mixed_units(evidence: Evidence, case: Failure, scaling: Scaling) -> str | None:
    """The first step that has no meaning, as when metres are added to square metres."""
    if not SEARCHES.isdisjoint(evidence.seen.words):
        return None
    runs = (evidence.context.steps(case.varied(new)) for new in ({}, scaling.of(case.arguments)))
    pairs = takewhile(lambda pair: _site(pair[0]) == _site(pair[1]), zip(*runs, strict=False))
    # An iteration may start from any number, so each step is judged on its last round.
    for before, after in {_site(pair[0]): pair for pair in pairs}.values():
        node = before.whole.node
        is_sum = isinstance(getattr(node, "op", None), ast.Add | ast.Sub)
        if not (is_sum or (isinstance(node, ast.Call) and called_name(node) in UNITLESS)):
            continue
        operands = list(zip(before.operands, after.operands, strict=True))[: 1 + is_sum]
        degrees = {old.text: _degree(old.numbers, new.numbers) for old, new in operands}
        if None in degrees.values() or len({*degrees.values(), *[0] * (not is_sum)}) == 1:
            continue
        sizes = [np.abs(old.numbers).max() for old, _ in operands]
        if min(sizes) > TOLERANCE * max(sizes):
            told = (f"{text} is {_scaled(degree)}" for text, degree in degrees.items())
            flaw = "joins terms in different units" if is_sum else "needs an input without units"
            return f"The step {before.whole.text} {flaw}: {', but '.join(told)}."
    return None


def _site(step: Any) -> tuple[int, ...]:
    node = step.whole.node
    return node.lineno, node.col_offset, node.end_lineno, node.end_col_offset


def _scalings(key: FunctionKey, cases: Sequence[Failure]) -> Iterator[tuple[Scaling, Degrees]]:
    """The simplest under which the reference scales, with how its parts do."""

    def tried(scalings: Iterator[Scaling]) -> Iterator[tuple[Scaling, Degrees]]:
        for scaling in scalings:
            with suppress(Exception):  # the author's code was not written for this input
                values = _right_values(key, [(case, scaling) for case in cases])
                degrees = _common_degrees([case.expected for case in cases], values)
                if None not in degrees:
                    yield scaling, degrees

    free = [n for n in cases[0].arguments if any(_is_free(f.arguments[n]) for f in cases)]
    if 0 < len(free) <= MOST_ARGUMENTS:
        yield from tried(islice(_promising(key, cases, free), MOST_SCALINGS))
    rows = Suspects.of(key).per_point
    # Probabilities that are given twice no longer sum to 1.
    if rows and not any(all(np.isclose(f.arguments[n].sum(), 1) for f in cases) for n in rows):
        beside: list[dict[str, float]] = [{}]
        beside += [{name: 1} for name in free if not np.ndim(cases[0].arguments[name])]
        yield from islice(tried(Scaling(powers, rows) for powers in beside), 1)


def _promising(key: FunctionKey, cases: Sequence[Failure], free: list[str]) -> Iterator[Scaling]:
    """By the slopes of the result, one call for each argument tells about every mix of them."""
    mixes = np.array(sorted(product(POWERS, repeat=len(free)), key=lambda mix: np.abs(mix).sum()))
    nudged = [_right_values(key, [(f, Scaling({n: NUDGE})) for f in cases]) for n in free]
    fits = np.ones(len(mixes), bool)
    for i, before in enumerate(_columns([case.expected for case in cases])):
        slopes = np.array([_columns(values)[i] - before for values in nudged]) / NUDGE / np.log(2)
        changes, size = mixes @ slopes, np.linalg.norm(before)
        degrees = np.round(2 * changes @ before / size**2) / 2
        fits &= np.linalg.norm(changes - np.outer(degrees, before), axis=1) < TOLERANCE * size
    found: list[Any] = []
    for mix in mixes[fits]:
        if 1 in mix and np.linalg.matrix_rank([*found, mix]) > len(found):
            found.append(mix)
            yield Scaling({name: power for name, power in zip(free, mix, strict=True) if power})


def _right_values(key: FunctionKey, plan: Sequence[tuple[Failure, Scaling]]) -> list[Any]:
    varied = key.varied([case.varied(scaling.of(case.arguments)) for case, scaling in plan])
    return [outcome.value for outcome in varied.expected]


def _is_free(value: Any) -> bool:
    """Right code may rely on a column of ones, on labels, and on probabilities that sum to 1."""
    if not isinstance(value, np.ndarray):
        return isinstance(value, float)
    has_ones = value.ndim == 2 and (value == 1).all(axis=0).any()
    are_shares = ((value >= 0) & (value <= 1)).all()
    return value.dtype.kind == "f" and not (has_ones or are_shares)


def _columns(values: Sequence[Any]) -> list[np.ndarray]:
    """For each part of these results, all its numbers."""
    parts = [value if isinstance(value, tuple) else (value,) for value in values]
    return [np.concatenate(list(map(flat, column))) for column in zip(*parts, strict=True)]


def _common_degrees(before: Sequence[Any], after: Sequence[Any]) -> Degrees:
    return list(map(_degree, _columns(before), _columns(after)))


def _degree(before: np.ndarray | None, after: np.ndarray | None) -> float | None:
    if before is None or after is None or before.shape != after.shape or not before.any():
        return None
    degree = float(np.round(2 * np.log2(np.abs(after).sum() / np.abs(before).sum())) / 2)
    fits = np.allclose(after, before * 2**degree, TOLERANCE, 1e-9 * np.abs(after).max())
    return degree if fits and np.isfinite(degree) else None


def _is_inexact(value: Any) -> bool:
    """A count or a choice stays the same under any small change."""
    numbers = flat(value)
    return numbers is not None and bool((numbers % 1).any())


def _scaled(power: Any) -> str:
    named = {0: "unchanged", 1: "doubled", -1: "halved"}
    way = "multiplied" if power > 0 else "divided"
    return named.get(power, f"{way} by {2 ** abs(float(power)):.3g}")
