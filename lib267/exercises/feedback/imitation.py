"""Find the wrong version of the reference that returns what the answer returns."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from typing import Any, NamedTuple, TypeVar

import numpy as np

from lib267.exercises.feedback.evidence import Evidence, flat, inexact
from lib267.exercises.feedback.faults import BROADCAST
from lib267.exercises.feedback.mistakes import among_others
from lib267.exercises.feedback.suspects import Print, Suspect, Suspects
from lib267.exercises.values import agree, capitalised
from lib267.runtime import quiet
from lib267.runtime.timing import TimeUp, within

Found = TypeVar("Found")

#: The counted microseconds for each of the two rounds, and the seconds that stop a runaway.
EFFORT, SECONDS = 60_000, 2.0
#: Notes on a match: a pointer to a line would add to it, or should take its place.
VAGUE, DOUBTFUL = "vague", "doubtful"
COSTLY = EFFORT // 20
MOST_FAILURES, MOST_PASSES = 10, 6
#: A constant and a power of the number of points, by which a result may be off as well.
FACTORS = {
    (1, 0): "",
    (-1, 0): "the whole result has the wrong sign",
    (2, 0): "the whole result is twice too large",
    (0.5, 0): "the whole result is halved",
    (100, 0): "the whole result is a percentage, and not a share",
    (1, 1): "the whole result is multiplied by the number of points, as a sum is beside a mean",
    (1, -1): "the whole result is divided by the number of points, as a mean is beside a sum",
    (2, 1): "the whole result is multiplied by twice the number of points",
    (0.5, 1): "the whole result is multiplied by half the number of points",
    (2, -1): "the whole result is divided by half the number of points",
    (0.5, -1): "the whole result is divided by twice the number of points",
}
#: On a few cases, one of the others is met by chance.
PLAIN_FACTORS = [(-1, 0), (2, 0), (0.5, 0), (100, 0), (1, 1), (1, -1)]
#: In place of a factor: the same numbers, in another order.
SHUFFLED = (0, 0)
FACTORS[SHUFFLED] = "the entries come in the wrong order"
#: A last step too many, and how to undo it.
LAST_STEPS = {
    "it takes the square root of {}": np.square,
    "it squares {}": np.sqrt,
}


class Match(NamedTuple):
    #: Of the cases that were compared.
    share: float
    suspect: Suspect
    factor: tuple[float, int]
    last_step: str = ""

    @property
    def faults(self) -> list[str]:
        return [*self.suspect.faults, *filter(None, [FACTORS[self.factor], self.last_step])]

    @property
    def length(self) -> int:
        return len(self.suspect.named) + len(self.faults)


def imitation(evidence: Evidence) -> str | None:
    match = _searched(evidence, _LineUp.best)
    if not (match and match.suspect.named) and (said := _searched(evidence, _LineUp.by_part)):
        return said
    if not match:
        return None
    # Words that fit any function are vague, and one slip can look like two faults.
    unnamed = 0 if match.suspect.named else len(match.suspect.faults)
    outcomes = evidence.seen.outcomes
    is_partial = match.share < 1 or any(outcome.raised for outcome in outcomes)
    evidence.notes.update({VAGUE: unnamed > 0, DOUBTFUL: unnamed > 1 or is_partial})
    where = "On most of the test cases, your" if match.share < 1 else "Your"
    return _sentence(match, where, evidence)


def partial_imitation(evidence: Evidence) -> str | None:
    """A second fault may hide the first on all but a few cases."""
    match = _searched(evidence, _LineUp.best_on_some)
    return match and _sentence(match, "On some of the test cases, your", evidence)


def plain_imitation(evidence: Evidence, where: str) -> str | None:
    """The one named mistake, or plain factor, that accounts for every failure."""
    match = _searched(evidence, _LineUp.best_on_some)
    # An argument with an easy value may drop out, as if the answer never used it.
    if match and match.share == 1 and match.suspect.unused <= {*evidence.seen.unused}:
        return _sentence(match, where, evidence)
    return None


def _searched(evidence: Evidence, search: Callable[["_LineUp"], Found]) -> Found | None:
    if evidence.is_broken:
        return None
    with (
        suppress(TimeUp),
        quiet.unattended(quiet.Head()),
        quiet.repeatable(),
        np.errstate(all="ignore"),
    ):
        return within(SECONDS, partial(search, _LineUp(evidence, Suspects.of(evidence.key))))
    return None


class _LineUp:
    def __init__(self, evidence: Evidence, suspects: Suspects) -> None:
        self._suspects, self._key = suspects, evidence.key
        self._unused = {*evidence.seen.unused}
        self._rerun, outcomes = evidence.context.rerun, evidence.seen.outcomes
        is_rough = evidence.seen.constants or any(outcome.single for outcome in outcomes)
        self._tolerance = 5e-4 if is_rough else 1e-7
        failing = [failure.index for failure in evidence.telling[:MOST_FAILURES]]
        passing = [i for i in evidence.spared if i < self._key.tellable][:MOST_PASSES]
        prints = {i: Print.of(outcomes[i].value) for i in failing + passing}
        finite = {i: got for i, got in prints.items() if got and np.isfinite(got.first)}
        handy = [i for i in finite if i in failing[:2] or suspects.effort(i) < COSTLY]
        # A few costly cases come last. Without them a choice, such as a degree, could agree by chance.
        costly = [i for i in finite if i not in handy][: max(MOST_PASSES - len(handy), 0)]
        self._got = {i: finite[i] for i in handy + costly}
        self._failing = [i for i in failing if i in handy]
        self._noise = {i: 1e-12 * min(got.total, 1) or 1e-12 for i, got in self._got.items()}
        self._spent = 0

    def best(self) -> Match | None:
        # Whatever returns only zeros is like every other function that does.
        leads = [i for i in self._failing if self._got[i].numbers.any()]
        # With the right numbers in a wrong shape, any harmless edit would match.
        right = self._suspects.right
        if all(self._is_alike(right, (1, 0), case) for case in leads):
            return None

        def rank(match: Match) -> tuple[float, int]:
            return -match.share, match.length

        matches = list(self._matches(self._suspects.simple, leads[0], enough=1))
        for more in (self._before_last_step(leads[0]), self._doubles(leads[0])):
            if not any(match.share == 1 and match.length <= 2 for match in matches):
                matches += more
        return min(matches, key=rank, default=None)

    def _doubles(self, lead: int) -> Iterator[Match]:
        yield from self._matches(self._suspects.double, lead, enough=2)

    def _before_last_step(self, lead: int) -> Iterator[Match]:
        suspects = [self._suspects.right, *self._suspects.named]
        numbers, names = self._got[lead].numbers, self._key.part_names
        places = {"the whole result": np.True_}
        if len(names) == len(numbers):
            places |= {f"the part `{name}`": np.array(names) == name for name in names}
        for (place, there), (words, undo) in product(places.items(), LAST_STEPS.items()):
            if (there & (numbers < 0)).any():
                continue
            before = copy.copy(self)
            before._got = {
                i: Print.of(np.where(there, undo(got.numbers), got.numbers)) or got
                for i, got in self._got.items()
            }
            for match in before._matches(suspects, lead, enough=1):
                yield match._replace(last_step=words.format(place))

    def by_part(self) -> str | None:
        """Each item of a tuple may have a named mistake of its own."""
        expected = [self._key.expected[case].value for case in self._failing]
        if len(expected) < MOST_PASSES or not isinstance(expected[0], tuple):
            return None
        got = [self._got[case].value for case in self._failing]

        def alike(ones: list[Any], others: Iterable[Any], part: int) -> bool:
            with suppress(TypeError, IndexError):
                pairs = zip(ones, others, strict=True)
                return all(agree(a[part], b[part], 100 * self._tolerance, 1e-9) for a, b in pairs)
            return False

        def values(suspect: Suspect) -> Iterator[Any]:
            prints = (self._suspects.print_of(suspect, case) for case in self._failing)
            return (each and each.value for each in prints)

        parts, said = range(len(expected[0])), {}
        names = [f"`{name}`" for name in self._key.part_names] or [f"item {i + 1}" for i in parts]
        wrong = [part for part in parts if not alike(expected, got, part)]
        for part in wrong if len(wrong) > 1 else ():
            fitting = (
                suspect.named[0]
                for suspect in self._suspects.named
                if alike(got, values(suspect), part)
                and all(alike(expected, values(suspect), i) for i in parts if i != part)
            )
            if message := next(fitting, None):
                said[part] = f"For {names[part]}: {among_others(message)}"
        rest = [f"The part {names[part]} is wrong too." for part in wrong if part not in said]
        return " ".join([*said.values(), *rest]) if said else None

    def best_on_some(self) -> Match | None:
        """The one plain fault that accounts for the most failures, if no other does as well."""
        right = self._suspects.right
        plain = [(right, factor) for factor in PLAIN_FACTORS]
        plain += [(suspect, (1, 0)) for suspect in self._suspects.named]
        runs = len(self._suspects.named) * sum(map(self._suspects.effort, self._failing))
        scores = []
        # Right numbers in a wrong shape would match any fault that makes no difference there.
        wrong = [case for case in self._failing if not self._is_alike(right, (1, 0), case)]
        # Where an input is all one number, many a different formula gives the same.
        varied = {case for case in self._failing if _varies(self._key.arguments(case))}
        for suspect, factor in plain if runs < EFFORT else ():
            alike = [case for case in wrong if self._is_alike(suspect, factor, case)]
            # On a few special cases, such as those with zeros, many a mistake gives the same.
            is_many = 3 * len(alike) > len(self._failing) or suspect is right
            # Where the answer is right, a mistake that it really makes does no harm either.
            spared = (case for case in self._got if case not in self._failing)
            is_many &= all(self._is_alike(suspect, factor, case) for case in spared)
            if len(alike) > 1 and is_many and varied & {*alike} and self._is_beyond_luck(alike):
                scores.append(Match(len(alike) / len(self._failing), suspect, factor))
        best = [match for match in scores if match.share == max(m.share for m in scores)]
        return best[0] if len(best) == 1 or (best and best[0].suspect is right) else None

    def _matches(self, suspects: Sequence[Suspect], lead: int, enough: int) -> Iterator[Match]:
        got, left, run = self._got[lead], EFFORT, self._suspects.effort(lead)
        amounts = {f: self._amount(f, lead) for f in FACTORS if f != SHUFFLED}
        slack = 2 * self._tolerance * got.total * (len(got.numbers) + 2) ** 0.5
        # One wrong entry can look like another fault, with its entries in another order.
        right = self._suspects.print_of(self._suspects.right, lead)
        is_astray = len(got.numbers) > 2 and not (
            right and np.isin(got.numbers, right.numbers).mean() > 0.5
        )
        for suspect in suspects:
            if (left := left - run - suspect.effort) < 0:
                return
            theirs = self._suspects.print_of(suspect, lead)
            if not theirs or len(theirs.numbers) != len(got.numbers):
                continue
            factors = [f for f, k in amounts.items() if abs(theirs.first * k - got.first) <= slack]
            if abs(theirs.total - got.total) <= slack and (
                is_astray or not suspect.named + suspect.faults
            ):
                factors.append(SHUFFLED)
            for factor in factors:
                if self._is_alike(suspect, factor, lead):
                    match = self._confirmed(suspect, factor)
                    left, self._spent = left - self._spent, 0
                    if match and match.length:
                        yield match
                        if match.share == 1 and match.length <= enough:
                            return

    def _amount(self, factor: tuple[float, int], case: int) -> float:
        return float(factor[0] * max(self._suspects.points(case), 1) ** factor[1])

    def _is_alike(self, suspect: Suspect, factor: tuple[float, int], case: int) -> bool:
        theirs, got = self._suspects.print_of(suspect, case), self._got[case].numbers
        if not theirs or len(theirs.numbers) != len(got):
            return False
        if factor == SHUFFLED:
            if case in self._failing and self._is_alike(suspect, (1, 0), case):
                return False  # it fails for some reason other than its order
            numbers, got = np.sort(theirs.numbers), np.sort(got)
        else:
            numbers = theirs.numbers * self._amount(factor, case)
        return bool(
            (np.abs(numbers - got) <= self._tolerance * np.abs(got) + self._noise[case]).all()
        )

    def _confirmed(self, suspect: Suspect, factor: tuple[float, int]) -> Match | None:
        """It must match on most cases, and on too many numbers for that to be luck."""
        alike, spare = [], len(self._failing) * 2 // 5
        for case in self._got:
            self._spent += self._suspects.effort(case)
            if self._is_alike(suspect, factor, case):
                alike.append(case)
            elif (spare := spare - 1) < 0:
                return None
        match = Match(len(alike) / len(self._got), suspect, factor)
        telling = [case for case in alike if case in self._failing]
        if suspect.faults and not suspect.named and match.share < 0.8:
            return None
        # Of so many pairs, one may fit most cases by chance.
        is_pair = len(suspect.named + suspect.faults) > 1
        if is_pair and match.share < 1:
            return None
        # Nor is it to be trusted if the two differ in which arguments they ignore.
        if (is_pair and self._unused - suspect.unused) or (
            match.share < 1 and self._unused != suspect.unused
        ):
            return None
        if suspect.faults and telling and not self._holds_elsewhere(match, telling[0]):
            return None
        if len(telling) > 1 and self._is_beyond_luck(telling):
            return match
        # Counts and labels agree by chance more easily.
        kinds = len({self._got[case].numbers.tobytes() for case in telling})
        is_most = match.length == 1 and match.share >= 0.8 and len(telling) > MOST_PASSES
        is_sure = (match.share == 1 or is_most) and kinds > match.length and factor != SHUFFLED
        return match if is_sure and len(telling) > 2 else None

    def _holds_elsewhere(self, match: Match, case: int) -> bool:
        """An argument that is the same number in every case could be mistaken for a constant."""
        first, *others = (self._key.task.cases[i] for i in self._got)
        changes = {
            i: value + 1 + i if type(value) is int else value * 0.7
            for i, value in enumerate(first)
            if type(value) in (int, float) and all(np.array_equal(value, o[i]) for o in others)
        }
        if not changes or match.factor == SHUFFLED:
            return True
        theirs = self._suspects.print_on(match.suspect, (case, changes))
        again = [Print.of(outcome.value) for outcome in self._rerun([(case, changes)], ())]
        if not (theirs and again and again[0]):
            return True
        scaled = theirs.first * self._amount(match.factor, case)
        return bool(np.isclose(scaled, again[0].first, rtol=100 * self._tolerance))

    def _is_beyond_luck(self, cases: Sequence[int]) -> bool:
        numbers = np.concatenate([self._got[case].numbers for case in cases])
        return len(inexact(numbers)) > 1


def _varies(arguments: dict[str, Any]) -> bool:
    arrays = [a for a in arguments.values() if isinstance(a, np.ndarray) and a.size > 1]
    return all((array != array.flat[0]).any() for array in arrays)


def _sentence(match: Match, where: str, evidence: Evidence) -> str:
    named, points = match.suspect.named, f"`len({Suspects.of(evidence.key).counted})`"
    faults = [
        words.replace("the number of points", points) for words in dict.fromkeys(match.faults)
    ]
    if match.factor == SHUFFLED and evidence.smallest.flaw == "misfit" and match.length > 1:
        faults.remove(FACTORS[SHUFFLED])  # order means nothing until the shape is right
    if match.factor == (-1, 0) and match.length > 1 and _loses_a_square(evidence):
        faults.remove(FACTORS[-1, 0])  # the order of a difference is free once it is squared
    if match.factor == (1, 1) and any(BROADCAST in words for words in faults):
        faults.pop()  # n times as many terms need no other cause
    if not named and len(faults) == 1:
        return f"{where} function behaves as if {faults[0]}."
    told = [*map(among_others, named), *(f"{capitalised(words)}." for words in faults)]
    if len(told) == 1:
        return f"{where} function behaves like this common mistake. {told[0]}"
    count = {2: "two", 3: "three", 4: "four"}[len(told)]
    numbered = " ".join(f"({number}) {words}" for number, words in enumerate(told, 1))
    return f"{where} function behaves as if it had {count} faults at once. {numbered}"


def _loses_a_square(evidence: Evidence) -> bool:
    wanted = np.concatenate([flat(failure.expected) for failure in evidence.telling])
    got = np.concatenate([flat(failure.outcome.value) for failure in evidence.telling])
    return bool(wanted.min() >= 0 and got.min() < 0 < got.max())
