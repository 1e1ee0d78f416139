"""Chapter 2's exercises on events, and on one random variable."""

from itertools import combinations

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import distinct, negatives
from lib267.exercises import Cases, Rng, code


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


@code(
    cases=event_space_cases,
    topics="2.1 2.2",
    equivalent={"a | b -> a & b": "given complements, unions and intersections come together"},
)
def is_event_space(omega: set[int], events: list[set[int]]) -> bool:
    """True if the events form an event space on omega, and False otherwise.

    omega: a set. events: a list of subsets of omega, which may be an empty list.
    """
    complements = all(omega - a in events for a in events)
    unions = all(a | b in events for a in events for b in events)
    return bool(events) and complements and unions


def random_pmf(rng: Rng, *shape: int) -> Array:
    """A table of positive probabilities in whole thousandths, which read well on a card."""
    cells = int(np.prod(shape))
    thousandths = 2 + rng.multinomial(1000 - 2 * cells, rng.dirichlet(np.full(cells, 1.5)))
    return thousandths.reshape(shape) / 1000


def variable_cases(rng: Rng) -> Cases:
    yield np.array([0.1, 0.2, 0.3, 0.4]), np.array([5, 2, 5, 2])
    yield np.array([0.25, 0.75]), np.array([3, 3])
    for outcomes in (5, 8, 12):
        yield random_pmf(rng, outcomes), rng.choice([-3, -1, 0, 2, 6, 9], outcomes)
    yield np.array([0.25, 0.0, 0.25, 0.375, 0.125]), np.array([0, -2, -2, 0, 4])
    yield random_pmf(rng, 5), np.zeros(5, int)
    yield np.array([0.25, 0.0, 0.75]), np.array([4, 1, 4])  # a value of probability 0


@code(cases=variable_cases, topics="2.1 2.3 2.4")
def induced_pmf(p: Array, x_of: Array) -> tuple[Array, Array]:
    """The PMF of X.

    p, x_of: shape (number of outcomes,). Returns two arrays: (values, probabilities).
    """
    values = np.unique(x_of)
    return values, np.array([p[x_of == x].sum() for x in values])


def moment_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 4.0]), np.array([0.75, 0.25])
    yield np.array([-2.0, 2.0]), np.array([0.5, 0.5])
    for size in (3, 5, 9):
        yield np.sort(distinct(rng, size, mean=1)), random_pmf(rng, size)
    yield np.array([-3.0, 0.0, 1.0, 2.0]), np.full(4, 0.25)
    yield np.array([0.0, 3.0, 5.0, 6.0]), np.array([0.0, 0.5, 0.0, 0.5])
    yield np.array([-1.0, 2.0, 4.0]), np.array([0.0, 1.0, 0.0])
    yield np.sort(negatives(rng, 4)), random_pmf(rng, 4)
    yield np.array([2.5]), np.ones(1)


@code(
    cases=moment_cases,
    topics="2.14 2.15",
    inapplicable=dict.fromkeys(
        ["ties in values", "all zeros in values"], "a PMF lists each value once"
    ),
)
def mean_and_variance(values: Array, p: Array) -> tuple[float, float]:
    """E[X] and Var[X], where X equals values[i] with probability p[i].

    values, p: shape (k,). Returns two numbers: (mean, variance).
    """
    mean = np.sum(values * p)
    return mean, np.sum((values - mean) ** 2 * p)
