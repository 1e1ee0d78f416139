"""Chapter 7's lab: estimate the probabilities by counting, then decide."""

import numpy as np

from lib267 import datasets, decisions
from lib267.arguments import Array
from lib267.course.cases import non_negative
from lib267.course.ch07_prediction.costs import cheapest_decisions, mean_matrix_cost
from lib267.exercises import Cases, Rng, code


def count_cases(rng: Rng) -> Cases:
    yield np.array([0, 0, 0, 1, 1]), np.array([0, 2, 2, 0, 1]), 2, 3
    for n, groups, seen, outcomes in [(9, 3, 2, 2), (20, 2, 4, 5), (40, 4, 3, 3)]:
        x = rng.permutation(np.append(np.arange(groups), rng.integers(groups, size=n - groups)))
        yield x, rng.integers(seen, size=n), groups, outcomes
    yield np.array([1, 0, 0, 1, 2, 1]), np.zeros(6, int), 3, 2
    yield np.array([1, 0]), np.array([0, 2]), 2, 3


@code(
    cases=count_cases,
    topics="7.3 7.8",
    equivalent={
        "np.add.at(counts, (x, y), 1) -> np.add.at(counts, (x, y), 2)": "the shares are the same"
    },
)
def target_frequencies(x: Array, y: Array, groups: int, outcomes: int) -> Array:
    """Entry [g, k] is the share of the points with x = g that have y = k.

    x: whole numbers from 0 to groups - 1, shape (n,). y: from 0 to outcomes - 1, shape (n,).
    Returns shape (groups, outcomes).
    """
    counts = np.zeros((groups, outcomes))
    np.add.at(counts, (x, y), 1)  # adds 1 for every pair, repeats included
    return counts / counts.sum(axis=1, keepdims=True)


def lab_cases(rng: Rng) -> Cases:
    # The last outcome is never seen in training, and the last group never in the test.
    x_train, y_train = np.array([0, 0, 0, 1, 1, 2]), np.array([0, 1, 1, 2, 0, 1])
    x_test, y_test = np.array([0, 1, 1, 1]), np.array([3, 0, 2, 1])
    booking = decisions.lopsided_cost(np.arange(4)[:, np.newaxis], np.arange(4), 1, 3)
    yield x_train, y_train, x_test, y_test, booking
    records = datasets.load("randhie")
    # With these costs, two decisions could tie only in a group of over 200 records.
    for n, m, cuts, rows, outcomes, under in [
        (14, 8, [12], 4, 4, 3.01),
        (90, 40, [8, 15], 7, 9, 1.57),
        (200, 70, [5, 12, 20], 13, 13, 4.03),
    ]:
        x, counts = np.digitize(records["diseases"], cuts), np.arange(outcomes)
        y = np.minimum(records["visits"], outcomes - 1).astype(int)
        one_of_each = [rng.choice(np.flatnonzero(x == g)) for g in range(len(cuts) + 1)]
        train, test = (np.append(rng.integers(len(x), size=size), one_of_each) for size in (n, m))
        cost = decisions.lopsided_cost(counts[:rows, np.newaxis], counts, 1, under)
        yield x[train], y[train], x[test], y[test], cost
    yield x_train, 0 * y_train, x_test, y_test, booking
    yield 0 * x_train, y_train, 0 * x_test, 0 * y_test, booking
    yield x_train, y_train, x_test[1:2], y_test[1:2], booking[1:2]
    yield x_train[1:2], y_train[1:2], 0 * x_test, y_test, booking
    # The first group is never seen in the test, and the second outcome never in training.
    yield x_train, np.array([0, 0, 0, 2, 2, 3]), np.array([1, 2, 2]), np.array([1, 3, 0]), booking


@code(
    cases=lab_cases,
    topics="7.6 7.7 7.8",
    points=5,
    inapplicable={"ties in cost": "the prompt promises no ties"} | non_negative("cost"),
)
def learn_and_score(
    x_train: Array, y_train: Array, x_test: Array, y_test: Array, cost: Array
) -> tuple[Array, float]:
    """The best rule according to the training data, and what it costs on the test data.

    x_train, y_train: whole numbers, shape (n,).
    x_test, y_test: whole numbers, shape (m,). cost: shape (decisions, outcomes).
    Returns (rule, mean test cost), with rule of shape (groups,).
    """
    probs = target_frequencies(x_train, y_train, x_train.max() + 1, cost.shape[1])
    rule = cheapest_decisions(probs, cost)
    return rule, mean_matrix_cost(rule[x_test], y_test, cost)
