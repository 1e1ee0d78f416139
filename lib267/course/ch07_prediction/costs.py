"""Chapter 7's exercises on cost matrices and optimal decisions, and its lab."""

from functools import partial

import numpy as np

from lib267 import datasets, decisions
from lib267.arguments import Array
from lib267.exercises import Cases, Code, Mistake, Rng

#: Rows are answers (send home, treat) and columns are truths (healthy, ill).
CLINIC = np.array([[0.0, 20.0], [2.0, 1.0]])
#: (inputs, answers, truths). Square matrices let a transposed one run, and so be named.
SIZES = [(5, 3, 3), (6, 4, 4), (4, 3, 2), (7, 2, 3)]


def distributions(rng: Rng, count: int, size: int) -> Array:
    """Rows of positive probabilities with two decimals."""
    return (
        np.array([rng.multinomial(100 - size, p) + 1 for p in rng.dirichlet([1] * size, count)])
        / 100
    )


def _matrix(rng: Rng, answers: int, truths: int) -> Array:
    return (rng.uniform(2, 9, (answers, truths)) - 2 * np.eye(answers, truths)).round(2)


def outcome_cases(rng: Rng) -> Cases:
    yield np.array([0, 0, 0, 1]), np.array([0, 1, 1, 1]), CLINIC
    for n, answers, truths in SIZES:
        y_hat, y = rng.integers(answers, size=2 * n), rng.integers(truths, size=2 * n)
        yield y_hat, y, _matrix(rng, answers, truths)


def belief_cases(rng: Rng) -> Cases:
    yield np.array([[0.99, 0.01], [0.8, 0.2], [0.3, 0.7]]), CLINIC
    for n, answers, truths in SIZES:
        yield distributions(rng, n, truths), _matrix(rng, answers, truths)


def likeliest_truth(probs: Array, cost: Array) -> Array:
    return np.argmax(probs, axis=1)


def decision_cases(rng: Rng) -> Cases:
    for probs, cost in belief_cases(rng):
        # Near-ties are left out, since rounding error could settle them either way.
        ranked = np.sort(probs @ cost.T, axis=1)
        yield probs[ranked[:, 1] - ranked[:, 0] > 1e-6], cost
    yield np.array([[0.5, 0.5], [0.25, 0.75], [0.75, 0.25]]), np.array([[0.0, 4.0], [4.0, 0.0]])


def rule_cases(rng: Rng) -> Cases:
    yield np.array([0, 1, 1]), np.array([0.7, 0.2, 0.1]), *next(belief_cases(rng))
    for n, answers, truths in SIZES:
        rule, p_x = rng.integers(answers, size=n), distributions(rng, 1, n)[0]
        yield rule, p_x, distributions(rng, n, truths), _matrix(rng, answers, truths)


def count_cases(rng: Rng) -> Cases:
    yield np.array([0, 0, 0, 1, 1]), np.array([0, 2, 2, 0, 1]), 2, 3
    for n, groups, seen, outcomes in [(9, 3, 2, 2), (20, 2, 4, 5), (40, 4, 3, 3)]:
        x = rng.permutation(np.append(np.arange(groups), rng.integers(groups, size=n - groups)))
        yield x, rng.integers(seen, size=n), groups, outcomes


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


def _faulty_lab(
    x_train: Array, y_train: Array, x_test: Array, y_test: Array, cost: Array, fault: str
) -> tuple[Array, float]:
    x, y = (x_test, y_test) if fault == "learns from test" else (x_train, y_train)
    rule, _ = learn_and_score(x, y, x, y, 1 - np.eye(*cost.shape) if fault == "mode" else cost)
    x, y = (x_train, y_train) if fault == "scores training" else (x_test, y_test)
    paid = cost[y, rule[x]] if fault == "swapped" else cost[rule[x], y]
    return rule[
        x
    ] if fault == "predictions" else rule, paid.sum() if fault == "total" else paid.mean()


def lab_cases(rng: Rng) -> Cases:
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


EXERCISES = [
    Code(
        "mean_matrix_cost",
        decisions.mean_matrix_cost,
        outcome_cases,
        topics="7.6",
        hints=[
            "Each prediction picks a row of the matrix, and its truth picks a column.",
            "`cost[y_hat, y]` looks up all the pairs at once. Then average.",
        ],
        mistakes=[
            Mistake(
                "rows_as_truths",
                lambda y_hat, y, cost: cost[y, y_hat].mean(),
                "You look up the truth in the rows. Rows are answers, and columns are truths.",
            ),
            Mistake(
                "total",
                lambda y_hat, y, cost: cost[y_hat, y].sum(),
                "That is the total, which grows with the number of predictions. We want the mean.",
            ),
            Mistake(
                "right_answers_free",
                lambda y_hat, y, cost: np.mean(cost[y_hat, y] * (y_hat != y)),
                "You charge only for errors, but a right answer can have a cost too.",
            ),
            Mistake(
                "error_rate",
                lambda y_hat, y, cost: np.mean(y_hat != y),
                "That is the share of errors, which prices them all at 1.",
            ),
            Mistake(
                "every_pairing",
                lambda y_hat, y, cost: cost[y_hat][:, y].mean(),
                "You pair every prediction with every truth. Each has only its own.",
            ),
        ],
    ),
    Code(
        "expected_costs",
        decisions.expected_costs,
        belief_cases,
        topics="7.7",
        hints=[
            "Entry [i, a] is the dot product of row i of `probs` with row a of `cost`.",
            "`A @ B` pairs the rows of A with the columns of B, so one matrix needs transposing.",
        ],
        mistakes=[
            Mistake(
                "sums_over_answers",
                lambda probs, cost: probs @ cost,
                "You weight the rows of `cost` by the probabilities. It is the truth that is "
                "uncertain, and truths are its columns.",
            ),
            Mistake(
                "answers_in_rows",
                lambda probs, cost: cost @ probs.T,
                "The values are right, but we want a row for each input and a column for each "
                "answer.",
            ),
            Mistake(
                "divides_again",
                lambda probs, cost: probs @ cost.T / probs.shape[1],
                "You divide by the number of truths. The probabilities sum to 1, so the weighted "
                "sum is an average already.",
            ),
            Mistake(
                "least_only",
                lambda probs, cost: (probs @ cost.T).min(axis=1),
                "You keep only the lowest cost for each input. Return one for every answer.",
            ),
        ],
    ),
    Code(
        "cheapest_decisions",
        decisions.cheapest_decisions,
        decision_cases,
        starter=likeliest_truth,
        topics="7.7 7.8",
        hints=[
            "The code never looks at `cost`. Which of your functions combines it with `probs`?",
            "Take `argmin` along each row of `expected_costs(probs, cost)`. It picks the first of "
            "any tie.",
        ],
        mistakes=[
            Mistake(
                "dearest",
                lambda probs, cost: (probs @ cost.T).argmax(axis=1),
                "You pick the dearest answer. High probability was good, but high cost is bad.",
            ),
            Mistake(
                "returns_cost",
                lambda probs, cost: (probs @ cost.T).min(axis=1),
                "Those are the lowest expected costs. Return which answers achieve them.",
            ),
            Mistake(
                "wrong_axis",
                lambda probs, cost: (probs @ cost.T).argmin(axis=0),
                "You find the best input for each answer. We want the best answer for each input.",
            ),
            Mistake(
                "sums_over_answers",
                lambda probs, cost: (probs @ cost).argmin(axis=1),
                "You read `cost` the wrong way round. Its rows are answers, and its columns truths.",
            ),
            Mistake(
                "trusts_likeliest",
                lambda probs, cost: cost.argmin(axis=0)[probs.argmax(axis=1)],
                "You act as if the likeliest truth were certain. An unlikely one can still be "
                "dear enough to matter.",
            ),
            Mistake(
                "last_of_tie",
                lambda probs, cost: len(cost) - 1 - (probs @ cost.T)[:, ::-1].argmin(axis=1),
                "When two answers tie you pick the later one. We asked for the first.",
            ),
        ],
    ),
    Code(
        "rule_expected_cost",
        decisions.rule_expected_cost,
        rule_cases,
        topics="7.7",
        hints=[
            "For each input, find the expected cost of the answer that the rule gives there. Then "
            "weight those by how often each input occurs.",
            "At input x the inner sum is `cost[rule[x]] @ probs[x]`. Multiply by `p_x[x]`, and add.",
        ],
        mistakes=[
            Mistake(
                "inputs_equally_likely",
                lambda rule, p_x, probs, cost: np.sum(cost[rule] * probs) / len(rule),
                "You give every input the same weight, but common ones should count for more.",
            ),
            Mistake(
                "inputs_not_weighted",
                lambda rule, p_x, probs, cost: np.sum(cost[rule] * probs),
                "You add up the inputs' costs without weighting them by p(x).",
            ),
            Mistake(
                "divides_again",
                lambda rule, *rest: decisions.rule_expected_cost(rule, *rest) / len(rule),
                "You weight by p(x) and then divide by the number of inputs too. The weighted "
                "sum is an average already.",
            ),
            Mistake(
                "scores_best_rule",
                lambda rule, p_x, probs, cost: p_x @ (probs @ cost.T).min(axis=1),
                "That is the cost of the best rule. Score the one that you were given.",
            ),
            Mistake(
                "rows_as_truths",
                lambda rule, p_x, probs, cost: p_x @ np.sum(cost.T[rule] * probs, axis=1),
                "You look up the rule's answer in the columns of `cost`. Answers are its rows.",
            ),
        ],
    ),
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
        ],
    ),
    Code(
        "learn_and_score",
        learn_and_score,
        lab_cases,
        points=5,
        topics="7.6 7.7 7.8",
        hints=[
            "Chain three of your functions: frequencies, then decisions, then the mean cost.",
            "There are `x_train.max() + 1` groups and `cost.shape[1]` outcomes.",
            "`rule[x_test]` looks up the prediction for every test record.",
        ],
        mistakes=[
            Mistake(
                "learns_from_test",
                partial(_faulty_lab, fault="learns from test"),
                "Your rule comes from the test records. They should only be used to score it.",
            ),
            Mistake(
                "scores_training_set",
                partial(_faulty_lab, fault="scores training"),
                "The rule is right, but you score it on the records that it was learned from.",
            ),
            Mistake(
                "likeliest_outcome",
                partial(_faulty_lab, fault="mode"),
                "Your rule picks each group's likeliest outcome, whatever the errors cost.",
            ),
            Mistake(
                "truth_as_answer",
                partial(_faulty_lab, fault="swapped"),
                "The rule is right, but in scoring it you swap the predictions and the truths.",
            ),
            Mistake(
                "returns_predictions",
                partial(_faulty_lab, fault="predictions"),
                "You return an answer for each test record. The rule has one for each group.",
            ),
            Mistake(
                "total_cost",
                partial(_faulty_lab, fault="total"),
                "That is the total cost over the test records. We want the mean.",
            ),
        ],
    ),
]
