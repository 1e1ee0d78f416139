"""Chapter 7's exercises on cost matrices and optimal decisions."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import non_negative
from lib267.exercises import Cases, Rng, code

#: Rows are decisions (send home, treat) and columns are outcomes (healthy, ill).
CLINIC = np.array([[0.0, 20.0], [2.0, 1.0]])
#: The last two decisions always cost the same.
TWINS = np.array([[0.0, 8.0], [2.0, 1.0], [2.0, 1.0]])
#: (inputs, decisions, outcomes). Square matrices let a transposed one run, and so be named.
SIZES = [(5, 3, 3), (6, 4, 4), (4, 3, 2), (7, 2, 3)]


def _matrix(rng: Rng, decisions: int, outcomes: int) -> Array:
    return (rng.uniform(2, 9, (decisions, outcomes)) - 2 * np.eye(decisions, outcomes)).round(2)


def outcome_cases(rng: Rng) -> Cases:
    yield np.array([0, 0, 0, 1]), np.array([0, 1, 1, 1]), CLINIC
    for n, decisions, outcomes in SIZES:
        y_hat, y = rng.integers(decisions, size=2 * n), rng.integers(outcomes, size=2 * n)
        yield y_hat, y, _matrix(rng, decisions, outcomes)
    yield np.zeros(5, int), np.array([1, 0, 1, 1, 0]), TWINS
    yield np.array([2, 0, 1, 1, 0]), np.zeros(5, int), TWINS
    yield np.array([0]), np.array([1]), CLINIC[1:]
    yield np.array([1, 0, 1]), np.zeros(3, int), CLINIC[:, 1:]


@code(cases=outcome_cases, topics="7.6", inapplicable=non_negative("cost"))
def mean_matrix_cost(y_hat: Array, y: Array, cost: Array) -> float:
    """The mean cost of the predictions y_hat, when the targets are y.

    y_hat, y: whole numbers, shape (n,). cost: shape (decisions, outcomes).
    Returns a number.
    """
    return cost[y_hat, y].mean()


#: Sixteenths, so that expected costs tie exactly in any order of addition.
SURE_OR_NOT = np.array([[16, 0], [8, 8], [13, 3], [0, 16]]) / 16


def distributions(rng: Rng, count: int, size: int) -> Array:
    """Rows of positive probabilities with two decimals."""
    return (
        np.array([rng.multinomial(100 - size, p) + 1 for p in rng.dirichlet([1] * size, count)])
        / 100
    )


def belief_cases(rng: Rng) -> Cases:
    yield np.array([[0.99, 0.01], [0.8, 0.2], [0.3, 0.7]]), CLINIC
    for n, decisions, outcomes in SIZES:
        yield distributions(rng, n, outcomes), _matrix(rng, decisions, outcomes)


def pricing_cases(rng: Rng) -> Cases:
    yield from belief_cases(rng)
    yield SURE_OR_NOT, TWINS


@code(cases=pricing_cases, topics="7.7", inapplicable=non_negative("cost"))
def expected_costs(probs: Array, cost: Array) -> Array:
    """Entry [i, a] is the expected cost of decision a for input i.

    probs: shape (n, outcomes). cost: shape (decisions, outcomes).
    Returns shape (n, decisions).
    """
    return probs @ cost.T


def likeliest_truth(probs: Array, cost: Array) -> Array:
    return np.argmax(probs, axis=1)


def decision_cases(rng: Rng) -> Cases:
    for probs, cost in belief_cases(rng):
        # Near-ties are left out, since rounding error could settle them either way.
        ranked = np.sort(probs @ cost.T, axis=1)
        yield probs[ranked[:, 1] - ranked[:, 0] > 1e-6], cost
    yield np.array([[0.5, 0.5], [0.25, 0.75], [0.75, 0.25]]), np.array([[0.0, 4.0], [4.0, 0.0]])
    yield SURE_OR_NOT, TWINS
    yield SURE_OR_NOT, CLINIC[1:]


@code(
    cases=decision_cases,
    topics="7.7 7.8",
    starter=likeliest_truth,
    inapplicable=non_negative("cost"),
)
def cheapest_decisions(probs: Array, cost: Array) -> Array:
    """For each input, the number of the decision with the least expected cost.

    probs: shape (n, outcomes). cost: shape (decisions, outcomes).
    Returns whole numbers, shape (n,).
    """
    return np.argmin(expected_costs(probs, cost), axis=1)


def rule_cases(rng: Rng) -> Cases:
    yield np.array([0, 1, 1]), np.array([0.7, 0.2, 0.1]), *next(belief_cases(rng))
    for n, decisions, outcomes in SIZES:
        rule, p_x = rng.integers(decisions, size=n), distributions(rng, 1, n)[0]
        yield rule, p_x, distributions(rng, n, outcomes), _matrix(rng, decisions, outcomes)
    yield np.zeros(4, int), np.array([0.25, 0.25, 0.0, 0.5]), SURE_OR_NOT, TWINS
    yield np.array([0]), np.ones(1), np.array([[0.25, 0.75]]), CLINIC[1:]


@code(cases=rule_cases, topics="7.7", inapplicable=non_negative("cost"))
def rule_expected_cost(rule: Array, p_x: Array, probs: Array, cost: Array) -> float:
    """The expected cost of deciding rule[x] at each input x.

    rule: whole numbers, shape (n,). p_x: the probability of each input, shape (n,).
    probs: shape (n, outcomes). cost: shape (decisions, outcomes). Returns a number.
    """
    at_each_input = np.sum(cost[rule] * probs, axis=1)
    return p_x @ at_each_input
