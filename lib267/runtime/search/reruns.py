"""Call an answer, as it is written, on further inputs. A copy runs, so the notebook sees nothing."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lib267.runtime import quiet
from lib267.runtime.inspection import Reach
from lib267.runtime.observations import Outcome, Task, Variation, varied
from lib267.runtime.observing import run_cases, words_in
from lib267.runtime.search.parcel import Denied, pack, unpack
from lib267.runtime.timing import TimeUp, within

SECONDS = 0.2
#: With these, even a copy could leave a mark outside itself.
_OUTWARD = "open save savez savez_compressed savetxt tofile dump memmap eval exec setattr check"


def rerun(
    answer: Any,
    task: Task,
    inputs: Sequence[Variation],
    stand_ins: Mapping[str, Callable[..., Any]],
) -> list[Outcome]:
    """With `stand_ins` in place of the helpers of those names. Empty, if that cannot be done."""

    def put_in(copy: Any) -> None:
        for name, stand_in in stand_ins.items():
            if name not in copy.__globals__:
                raise Denied(name)
            copy.__globals__[name] = stand_in

    return run_copy(answer, task, inputs, put_in)


def run_copy(
    answer: Any, task: Task, inputs: Sequence[Variation], alter: Callable[[Any], None]
) -> list[Outcome]:
    with suppress(Exception, Denied, TimeUp), warnings.catch_warnings(action="ignore"):
        parcel, sets_attributes = pack(answer)
        if sets_attributes or not words_in(Reach.of(answer)).isdisjoint(_OUTWARD.split()):
            return []
        if isinstance(answer, type):  # it keeps state, and each of its parts has its own driver
            return []
        alter(copy := unpack(parcel))
        further = replace(task, cases=[varied(task.cases[i], changes) for i, changes in inputs])
        with quiet.repeatable():
            return within(SECONDS, lambda: run_cases(copy, further))
    return []
