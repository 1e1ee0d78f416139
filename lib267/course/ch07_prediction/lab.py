"""Chapter 7's lab: estimate the probabilities by counting, then decide."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267 import datasets, decisions
from lib267.arguments import Array
from lib267.exercises import Cases, Code, Mistake, Rng


def count_cases(rng: Rng) -> Cases:
    yield np.array([0, 0, 0, 1, 1]), np.array([0, 2, 2, 0, 1]), 2, 3
    for n, groups, seen, outcomes in [(9, 3, 2, 2), (20, 2, 4, 5), (40, 4, 3, 3)]:
        x = rng.permutation(np.append(np.arange(groups), rng.integers(groups, size=n - groups)))
        yield x, rng.integers(seen, size=n), groups, outcomes
    yield np.array([1, 0, 0, 1, 2, 1]), np.zeros(6, int), 3, 2


def _counts(x: Array, y: Array, groups: int, outcomes: int) -> Array:
    return decisions.target_frequencies(x, y, groups, outcomes) * np.bincount(x)[:, np.newaxis]


def _marked_once(x: Array, y: Array, groups: int, outcomes: int) -> Array:
    seen = _counts(x, y, groups, outcomes) > 0
    return seen / seen.sum(axis=1, keepdims=True)


def learn_and_score(
    x_train: Array, y_train: Array, x_test: Array, y_test: Array, cost: Array
) -> tuple[Array, float]:
    probs = decisions.target_frequencies(x_train, y_train, x_train.max() + 1, cost.shape[1])
    rule = decisions.cheapest_decisions(probs, cost)
    return rule, decisions.mean_matrix_cost(rule[x_test], y_test, cost)


def _faulty_rule(x: Array, y: Array, cost: Array, fault: str) -> Array:
    probs = decisions.target_frequencies(x, y, x.max() + 1, cost.shape[1])
    if fault == "seen outcomes":
        return (probs[:, : y.max() + 1] @ cost.T).argmin(axis=1)
    if fault == "dearest":
        return decisions.expected_costs(probs, cost).argmax(axis=1)
    if fault == "transposed":
        return decisions.cheapest_decisions(probs, cost.T)
    return decisions.cheapest_decisions(probs, 1 - np.eye(*cost.shape) if fault == "mode" else cost)


def _faulty_lab(
    x_train: Array, y_train: Array, x_test: Array, y_test: Array, cost: Array, fault: str
) -> tuple[Array, float]:
    train, test = (x_train, y_train), (x_test, y_test)
    both = np.append(x_train, x_test), np.append(y_train, y_test)
    x, y = {"learns from test": test, "learns from both": both}.get(fault, train)
    rule = _faulty_rule(x, y, cost, fault)
    x, y = train if fault == "scores training" else test
    y_hat = x if fault == "scores groups" else rule[x]
    paid = cost[y, y_hat] if fault == "swapped" else cost[y_hat, y]
    score = {
        "total": paid.sum(),
        "training size": paid.sum() / len(x_train),
        "error rate": np.mean(y_hat != y),
        "groups equal": np.mean(np.bincount(x, paid) / np.bincount(x)),
    }.get(fault, paid.mean())
    return y_hat if fault == "predictions" else rule, score


def _slip(fault: str) -> Callable[..., tuple[Array, float]]:
    return partial(_faulty_lab, fault=fault)


def lab_cases(rng: Rng) -> Cases:
    # The last outcome is never seen in training, and the last group never in the test.
    x_train, y_train = np.array([0, 0, 0, 1, 1, 2]), np.array([0, 1, 1, 2, 0, 1])
    x_test, y_test = np.array([0, 1, 1, 1]), np.array([3, 0, 2, 1])
    prices = decisions.lopsided_cost(np.arange(4)[:, np.newaxis], np.arange(4), 1, 3)
    yield x_train, y_train, x_test, y_test, prices
    records = datasets.load("randhie")
    # With these prices, two answers could tie only in a group of over 200 records.
    for n, m, cuts, answers, outcomes, under in [
        (14, 8, [12], 4, 4, 3.01),
        (90, 40, [8, 15], 7, 9, 1.57),
        (200, 70, [5, 12, 20], 13, 13, 4.03),
    ]:
        x, counts = np.digitize(records["diseases"], cuts), np.arange(outcomes)
        y = np.minimum(records["visits"], outcomes - 1).astype(int)
        one_of_each = [rng.choice(np.flatnonzero(x == g)) for g in range(len(cuts) + 1)]
        train, test = (np.append(rng.integers(len(x), size=size), one_of_each) for size in (n, m))
        cost = decisions.lopsided_cost(counts[:answers, np.newaxis], counts, 1, under)
        yield x[train], y[train], x[test], y[test], cost
    yield x_train, 0 * y_train, x_test, y_test, prices
    yield 0 * x_train, y_train, 0 * x_test, 0 * y_test, prices


EXERCISES = [
    Code(
        "target_frequencies",
        decisions.target_frequencies,
        count_cases,
        equivalent={
            "np.add.at(counts, (x, y), 1) -> np.add.at(counts, (x, y), 2)": "the shares are the same"
        },
        topics="7.3 7.8",
        hints=[
            "Count how often each pair (x, y) occurs. Then make each row sum to 1.",
            "Start from `np.zeros((groups, outcomes))`, and add 1 for each pair in `zip(x, y)`.",
            "`counts.sum(axis=1, keepdims=True)` is a column of row totals, ready to divide by.",
        ],
        mistakes=[
            Mistake("counts", _counts, "Those are counts. Each row should sum to 1."),
            Mistake(
                "joint",
                lambda x, *rest: _counts(x, *rest) / len(x),
                "You divide by the number of all the points, which estimates the joint p(x, y). "
                "Given x, only that group counts.",
            ),
            Mistake(
                "conditions_on_target",
                lambda *args: _counts(*args) / _counts(*args).sum(axis=0),
                "Your columns sum to 1, which estimates p(x | y). We want y given x.",
            ),
            Mistake(
                "totals_as_row",
                lambda *args: _counts(*args) / _counts(*args).sum(axis=1),
                "Your row totals have shape (groups,), so numpy lines them up with the columns. "
                "Make them a column first.",
            ),
            Mistake(
                "repeats_count_once",
                _marked_once,
                "A pair that occurs several times counts only once. `counts[x, y] += 1` on whole "
                "arrays does that, so add the pairs one at a time.",
            ),
            Mistake(
                "unseen_outcomes_dropped",
                lambda x, y, groups, _: decisions.target_frequencies(x, y, groups, y.max() + 1),
                "Outcomes that never occur still need their columns, filled with zeros.",
            ),
            Mistake(
                "divides_by_outcomes",
                lambda x, y, groups, outcomes: _counts(x, y, groups, outcomes) / outcomes,
                "You divide by the number of outcomes. Divide each row by the number of points in "
                "its group.",
            ),
            Mistake(
                "divides_by_groups",
                lambda x, y, groups, outcomes: _counts(x, y, groups, outcomes) / groups,
                "You divide by the number of groups. Divide each row by the number of points in "
                "its group.",
            ),
            Mistake(
                "ignores_group",
                lambda x, y, groups, k: np.tile(np.bincount(y, minlength=k) / len(y), (groups, 1)),
                "Every row holds the shares among all the points. Count only those with x = g.",
            ),
            Mistake(
                "counts_all_groups",
                lambda x, y, groups, k: np.bincount(y, minlength=k) / np.bincount(x)[:, None],
                "You divide by the group's size, but count y = k in every group. Ask for x = g as "
                "well.",
            ),
            Mistake(
                "fractions_lost",
                lambda *args: np.floor(decisions.target_frequencies(*args)),
                "Your shares are rounded down to 0. Does your table hold integers, or do you "
                "divide with `//`?",
            ),
        ],
    ),
    Code(
        "learn_and_score",
        learn_and_score,
        lab_cases,
        points=5,
        inapplicable={"ties in cost": "the prompt promises no ties"},
        topics="7.6 7.7 7.8",
        hints=[
            "Chain three of your functions: frequencies, then decisions, then the mean cost.",
            "There are `x_train.max() + 1` groups and `cost.shape[1]` outcomes.",
            "`rule[x_test]` looks up the prediction for every test record.",
        ],
        mistakes=[
            Mistake(
                "learns_from_test",
                _slip("learns from test"),
                "Your rule comes from the test records. They should only be used to score it.",
            ),
            Mistake(
                "scores_training_set",
                _slip("scores training"),
                "The rule is right, but you score it on the records that it was learned from.",
            ),
            Mistake(
                "likeliest_outcome",
                _slip("mode"),
                "Your rule picks each group's likeliest outcome, whatever the errors cost.",
            ),
            Mistake(
                "truth_as_answer",
                _slip("swapped"),
                "The rule is right, but in scoring it you swap the predictions and the truths.",
            ),
            Mistake(
                "returns_predictions",
                _slip("predictions"),
                "You return an answer for each test record. The rule has one for each group.",
            ),
            Mistake(
                "total_cost",
                _slip("total"),
                "That is the total cost over the test records. We want the mean.",
            ),
            Mistake(
                "learns_from_both",
                _slip("learns from both"),
                "Your rule is learned from the test records too. They should only be used to "
                "score it.",
            ),
            Mistake(
                "dearest",
                _slip("dearest"),
                "Your rule picks each group's dearest answer. We want the cheapest.",
            ),
            Mistake(
                "cost_transposed",
                _slip("transposed"),
                "In choosing the rule you read `cost` the wrong way round. Its rows are answers.",
            ),
            Mistake(
                "scores_groups",
                _slip("scores groups"),
                "The rule is right, but you score the group numbers as if they were answers. Look "
                "up each one's answer in the rule.",
            ),
            Mistake(
                "divides_by_training_size",
                _slip("training size"),
                "You divide the test bill by the number of training records. The test set has its "
                "own size.",
            ),
            Mistake(
                "error_rate",
                _slip("error rate"),
                "The rule is right, but your score is the share of errors. Price them with `cost`.",
            ),
            Mistake(
                "groups_count_equally",
                _slip("groups equal"),
                "You average the groups' mean costs, but larger groups should count for more. "
                "Average over the records.",
            ),
            Mistake(
                "outcomes_from_the_data",
                _slip("seen outcomes"),
                "You take the number of outcomes from `y_train`, where some may never occur. "
                "There is one for each column of `cost`.",
            ),
        ],
    ),
]
