"""Which of an exercise's named mistakes an answer behaves like."""

import builtins
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lib267.exercises.exercise import Mistake
from lib267.exercises.function_key import Failure, FunctionKey
from lib267.exercises.values import Misfit, capitalised, conform, is_finite
from lib267.runtime.inspection import mentions
from lib267.runtime.observations import Outcome


def named_mistake(
    key: FunctionKey, outcomes: Sequence[Outcome], found: Sequence[Failure], words: Sequence[str]
) -> Mistake | None:
    """`words` are the names in the answer's code."""
    alike = None
    crashes = 2 * sum(bool(failure.outcome.raised) for failure in found) > len(found)
    for mistake in key.mistakes:
        # Many a different fault raises the very same error.
        if crashes and words and _is_about_another_call(mistake, words):
            continue
        if _behave_alike(key, key.each_outcome(mistake.answer), outcomes, found):
            if all(map(key.same, key.each_outcome(mistake.answer), outcomes)):
                return mistake
            alike = alike or mistake  # unless a later one matches on the edge cases too
    if alike:
        return alike
    # Of the mistakes that `verify` named, the one it named most often.
    named = [m for f in found for m in key.mistakes if m.name == f.detail]
    return max(named, key=named.count, default=None)


def confirmed(key: FunctionKey, found: Sequence[Failure]) -> list[Failure]:
    """`verify` goes by symptoms. One that its mistake shows on other inputs, or more, is chance."""

    def is_chance(mistake: Mistake) -> bool:
        named = {failure.index for failure in found if failure.detail == mistake.name}
        theirs = key.failures(key.outcomes_of(mistake.answer)) if named else []
        showing = {failure.index for failure in theirs if failure.detail == mistake.name}
        is_elsewhere = named.isdisjoint(showing or {failure.index for failure in theirs})
        is_scarce = 3 * len(named) <= len(found) and len(named) < len(showing)
        return bool(named) and (is_elsewhere or is_scarce)

    cleared = {mistake.name for mistake in key.mistakes if is_chance(mistake)}
    return [replace(f, flaw="values", detail="") if f.detail in cleared else f for f in found]


def told(mistake: Mistake, words: Sequence[str]) -> str:
    """Other code can give the same results, and must not be said to make a call that it lacks."""
    is_other = words and _is_about_another_call(mistake, words, r"math\.|np\.")
    return (
        "Your code differs, but it behaves like this mistake. " * bool(is_other) + mistake.message
    )


def among_others(message: str) -> str:
    """Without an opening such as "The mean is right, but", which another fault may make false."""
    rest = re.sub(r"^[^.,]* (right|now), but ", "", message)
    return message if rest == message else capitalised(rest.replace(" still ", " ", 1))


def _is_about_another_call(mistake: Mistake, words: Sequence[str], of: str = r"math\.") -> bool:
    """Does its first sentence blame a function of Python's that the answer never calls?"""
    first = re.split(r"\. |, as ", mistake.message)[0]
    quoted = re.findall(rf"`({of})?(\w+)[`(]", first)
    calls = {name for module, name in quoted if module or name in vars(builtins)}
    if not calls or not calls.isdisjoint(words):
        return False
    own = getattr(mistake.answer, "compiled", mistake.answer)
    return any(mentions(own, name) for name in calls)  # and not just as advice


def _behave_alike(
    key: FunctionKey,
    wrong: Iterable[Outcome],
    outcomes: Sequence[Outcome],
    found: Sequence[Failure],
) -> bool:
    same = []
    for theirs, ours in zip(wrong, outcomes, strict=True):
        same.append(key.same(theirs, ours))
        # The same idea, written another way, may break differently on an edge case.
        if not same[-1] and _is_sound(theirs) and _is_sound(ours):
            return False
    return 2 * sum(same[failure.index] for failure in found) > len(found)


def _is_sound(outcome: Outcome) -> bool:
    if outcome.value is None:  # as it is after an exception, too
        return False
    try:
        return is_finite(conform(outcome.value, outcome.value))
    except Misfit:
        return True
