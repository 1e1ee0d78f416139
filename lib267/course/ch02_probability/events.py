"""Chapter 2's exercises on events, and on one random variable."""

from collections.abc import Iterable
from itertools import combinations, pairwise, product

import numpy as np

from lib267 import probability
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.exercises import Cases, Code, Mistake, Rng


def random_pmf(rng: Rng, *shape: int) -> Array:
    """A table of positive probabilities in whole thousandths, which read well on a card."""
    cells = int(np.prod(shape))
    thousandths = 2 + rng.multinomial(1000 - 2 * cells, rng.dirichlet(np.full(cells, 1.5)))
    return thousandths.reshape(shape) / 1000


def is_event_space(omega: set[int], events: list[set[int]]) -> bool:
    complements = all(omega - a in events for a in events)
    unions = all(a | b in events for a in events for b in events)
    return bool(events) and complements and unions


def event_space_cases(rng: Rng) -> Cases:
    yield {1, 2}, [set(), {1, 2}]
    yield {1, 2}, [set(), {1}, {1, 2}]
    yield {1, 2}, [{1}, {2}]
    yield {1, 2}, [{1, 2}]
    yield {1, 2}, []
    for size in (4, 5, 7):
        outcomes = (rng.permutation(20)[:size] + 1).tolist()
        omega = set(outcomes)
        a, b, c, d = (set(outcomes[start::4]) for start in range(4))
        yield omega, [a, set(), omega, omega - a]
        yield omega, [a, b, c | d, a | b, omega - a, omega - b, set(), omega]
        yield omega, [set(), a, a | b, omega]
        # The fault lies past the first events, or before the last.
        yield omega, [set(), omega, a, b, omega - a, omega - b]
        yield omega, [omega, set(), a]
        yield omega, [a, omega - a, omega]
        # Closed under complements, and under the unions of neighbours in the list.
        yield omega, [a, omega - a, set(), b, omega - b, omega]
        # Closed under complements and disjoint unions, but not under overlapping ones.
        yield omega, [set(), *(u | v for u, v in combinations((a, b, c, d), 2)), omega]


def _has_complements(omega: set[int], events: list[set[int]]) -> bool:
    return all(omega - a in events for a in events)


def _has_unions(events: list[set[int]], overlapping: bool = True) -> bool:
    return all(a | b in events for a in events for b in events if overlapping or not a & b)


def _tests_only(
    omega: set[int], events: list[set[int]], singles: slice, pairs: Iterable[tuple[set[int], ...]]
) -> bool:
    complements = all(omega - a in events for a in events[singles])
    return bool(events) and complements and all(a | b in events for a, b in pairs)


def induced_pmf(p: Array, x_of: Array) -> tuple[Array, Array]:
    values = np.unique(x_of)
    return values, np.array([p[x_of == x].sum() for x in values])


def variable_cases(rng: Rng) -> Cases:
    yield np.array([0.1, 0.2, 0.3, 0.4]), np.array([5, 2, 5, 2])
    yield np.array([0.25, 0.75]), np.array([3, 3])
    for outcomes in (5, 8, 12):
        yield random_pmf(rng, outcomes), rng.choice([-3, -1, 0, 2, 6, 9], outcomes)
    yield np.array([0.25, 0.0, 0.25, 0.375, 0.125]), np.array([0, -2, -2, 0, 4])
    yield random_pmf(rng, 5), np.zeros(5, int)


def _in_order_of_appearance(p: Array, x_of: Array) -> tuple[Array, Array]:
    values, totals = induced_pmf(p, x_of)
    order = np.argsort(np.unique(x_of, return_index=True)[1])
    return values[order], totals[order]


def moment_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 4.0]), np.array([0.75, 0.25])
    yield np.array([-2.0, 2.0]), np.array([0.5, 0.5])
    for size in (3, 5, 9):
        yield np.sort(numbers(rng, size, mean=1)), random_pmf(rng, size)
    yield np.array([-3.0, 0.0, 1.0, 2.0]), np.full(4, 0.25)
    yield np.array([0.0, 3.0, 5.0, 6.0]), np.array([0.0, 0.5, 0.0, 0.5])
    yield np.array([-1.0, 2.0, 4.0]), np.array([0.0, 1.0, 0.0])


EXERCISES = [
    Code(
        "is_event_space",
        is_event_space,
        event_space_cases,
        equivalent={"a | b -> a & b": "given complements, unions and intersections come together"},
        topics="2.1 2.2",
        hints=[
            "There are three conditions: one on the list, one on each event, one on each pair.",
            "Return `False` as soon as `omega - a` or `a | b` is `not in events`. Return `True` "
            "only after the loops have finished.",
        ],
        mistakes=[
            Mistake(
                "accepts_no_events",
                lambda omega, events: _has_complements(omega, events) and _has_unions(events),
                "You accept an empty list. It breaks neither closure rule, but there is a third "
                "condition.",
            ),
            Mistake(
                "complements_only",
                lambda omega, events: bool(events) and _has_complements(omega, events),
                'You accept a collection that holds A and B but not "A or B". Test every pair.',
            ),
            Mistake(
                "unions_only",
                lambda omega, events: bool(events) and _has_unions(events),
                'You accept a collection that holds A but not "not A".',
            ),
            Mistake(
                "disjoint_unions_only",
                lambda omega, events: (
                    bool(events) and _has_complements(omega, events) and _has_unions(events, False)
                ),
                "You test the unions of disjoint events only. Adding probabilities needs disjoint "
                "events, but the event space must hold every union.",
            ),
            Mistake(
                "ends_only",
                lambda omega, events: omega in events and set() in events,
                "Every event space holds Ω and the empty set, but that is not enough to make one.",
            ),
            Mistake(
                "first_event_only",
                lambda omega, events: _tests_only(
                    omega, events, slice(1), product(events[:1], events)
                ),
                "You test only the first event. Is `return True` inside the outer loop? It must "
                "wait until every event has passed.",
            ),
            Mistake(
                "first_pair_only",
                lambda omega, events: _tests_only(omega, events, slice(1), []),
                "You decide after the first test. `return True` must wait until the loops have "
                "finished.",
            ),
            Mistake(
                "unions_of_first_only",
                lambda omega, events: _tests_only(
                    omega, events, slice(None), product(events[:1], events)
                ),
                "You test only the unions with the first event. Is `return True` inside the outer "
                "loop?",
            ),
            Mistake(
                "neighbours_only",
                lambda omega, events: _tests_only(omega, events, slice(None), pairwise(events)),
                "You test only the unions of neighbours in the list. Every pair counts, which "
                "takes two loops.",
            ),
            Mistake(
                "last_event_only",
                lambda omega, events: _tests_only(
                    omega, events, slice(-1, None), product(events[-1:], events)
                ),
                "Only your last test counts: a later success overwrites an earlier failure.",
            ),
            Mistake(
                "complement_reversed",
                lambda omega, events: set() in events and _has_unions(events),
                "You ask for the empty set, but not for each event's complement. That is `omega - "
                "a`, whereas `a - omega` is always empty.",
            ),
            Mistake(
                "either_rule",
                lambda omega, events: (
                    bool(events) and (_has_complements(omega, events) or _has_unions(events))
                ),
                "You accept a collection that meets one of the two closure rules. It must meet "
                "both.",
            ),
            Mistake(
                "union_of_all",
                lambda omega, events: (
                    _has_complements(omega, events) and set().union(*events) in events
                ),
                "You test only the union of all the events together. The union of each pair must "
                "be there too.",
            ),
        ],
    ),
    Code(
        "induced_pmf",
        induced_pmf,
        variable_cases,
        topics="2.1 2.3 2.4",
        hints=[
            "Several outcomes may share one value. That value collects all their probability.",
            "`np.unique(x_of)` gives the values in order, and `p[x_of == x]` picks out the "
            "outcomes that give x.",
        ],
        mistakes=[
            Mistake(
                "not_merged",
                lambda p, x_of: (x_of, p),
                "You list one entry for each outcome. A PMF has one for each distinct value.",
            ),
            Mistake(
                "equally_likely",
                lambda p, x_of: induced_pmf(np.full(len(p), 1 / len(p)), x_of),
                "You count outcomes as if they were equally likely. Each has its own probability.",
            ),
            Mistake(
                "keeps_last_outcome",
                lambda p, x_of: (np.unique(x_of), [p[x_of == x][-1] for x in np.unique(x_of)]),
                "Each outcome overwrites the one before with the same value. They should add up.",
            ),
            Mistake(
                "unsorted",
                _in_order_of_appearance,
                "The pairs are right, but the values should come in increasing order.",
            ),
            Mistake(
                "swapped",
                lambda p, x_of: induced_pmf(p, x_of)[::-1],
                "Your probabilities come first. Return the values of X, then their probabilities.",
            ),
            Mistake(
                "keeps_first_outcome",
                lambda p, x_of: (np.unique(x_of), p[np.unique(x_of, return_index=True)[1]]),
                "Each value gets the probability of its first outcome only. They should all add "
                "up.",
            ),
            Mistake(
                "averages_outcomes",
                lambda p, x_of: (np.unique(x_of), [p[x_of == x].mean() for x in np.unique(x_of)]),
                "You average the probabilities of a value's outcomes. They are disjoint, so they "
                "add.",
            ),
            Mistake(
                "running_total",
                lambda p, x_of: (np.unique(x_of), induced_pmf(p, x_of)[1].cumsum()),
                "Your probabilities are running totals. Start again from 0 for each value.",
            ),
            Mistake(
                "counts_outcomes",
                lambda p, x_of: np.unique(x_of, return_counts=True),
                "You count each value's outcomes. Add up their probabilities instead.",
            ),
            Mistake(
                "probabilities_not_merged",
                lambda p, x_of: (np.unique(x_of), p),
                "You merge equal values, but `p` still has one entry for each outcome.",
            ),
        ],
    ),
    Code(
        "mean_and_variance",
        probability.mean_and_variance,
        moment_cases,
        inapplicable=dict.fromkeys(
            ["ties in values", "all zeros in values"], "a PMF lists each value once"
        ),
        topics="2.14 2.15",
        hints=[
            "Both are sums weighted by `p`. Find the mean first, since the variance needs it.",
            "`np.sum(f * p)` is the expectation of an array `f`. Use it with `values`, then with "
            "the squared distances from the mean.",
        ],
        mistakes=[
            Mistake(
                "mean_distance",
                lambda values, p: (values @ p, np.abs(values - values @ p) @ p),
                "That is the mean distance from the mean. The variance is in squared units.",
                "M2.7",
            ),
            Mistake(
                "unweighted",
                lambda values, p: (values.mean(), values.var()),
                "You treat the values as equally likely. Each counts as much as its probability.",
            ),
            Mistake(
                "variance_unweighted",
                lambda values, p: (values @ p, np.mean((values - values @ p) ** 2)),
                "The mean is right. The variance is an expectation too, so it needs the weights.",
            ),
            Mistake(
                "second_moment",
                lambda values, p: (values @ p, values**2 @ p),
                "That is E[X²], the spread around zero. The variance is the spread around the mean.",
            ),
            Mistake(
                "standard_deviation",
                lambda values, p: (values @ p, np.sqrt((values - values @ p) ** 2 @ p)),
                "Your second number is the standard deviation, not the variance.",
            ),
            Mistake(
                "averaged_twice",
                lambda values, p: (
                    np.mean(values * p),
                    np.mean((values - np.mean(values * p)) ** 2 * p),
                ),
                "You divide by the number of values. The weights sum to 1, so the weighted sum "
                "is an average already.",
            ),
            Mistake(
                "mean_not_squared",
                lambda values, p: (values @ p, values**2 @ p - values @ p),
                "You subtract the mean from E[X²]. It is the mean's square that comes off.",
            ),
            Mistake(
                "deviations_not_squared",
                lambda values, p: (values @ p, 0.0),
                "Your variance is always 0. Are the distances squared before they are averaged? "
                "E[X²] is not E[X]².",
            ),
            Mistake(
                "weights_squared",
                lambda values, p: (values @ p, np.sum(((values - values @ p) * p) ** 2)),
                "Your square covers the probabilities too. Square the distance, and then weight "
                "it.",
            ),
            Mistake(
                "moment_weights_squared",
                lambda values, p: (values @ p, np.sum((values * p) ** 2) - (values @ p) ** 2),
                "Your E[X²] squares the probabilities too. Square the value, and then weight it.",
            ),
            Mistake(
                "squares_not_weighted",
                lambda values, p: (values @ p, np.sum((values - values @ p) ** 2)),
                "You add up the squared distances without their probabilities.",
            ),
            Mistake(
                "about_plain_mean",
                lambda values, p: (values @ p, (values - values.mean()) ** 2 @ p),
                "Your distances are from the plain average of the values, not from E[X].",
            ),
            Mistake(
                "plain_variance",
                lambda values, p: (values @ p, values.var()),
                "The mean is right, but `var` treats the values as equally likely.",
            ),
            Mistake(
                "plain_mean",
                lambda values, p: (values.mean(), (values - values.mean()) ** 2 @ p),
                "Your mean treats the values as equally likely. It needs the weights too.",
            ),
        ],
    ),
]
