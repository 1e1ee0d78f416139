"""Chapter 7's exercises on cost matrices and optimal decisions."""

import numpy as np

from lib267 import decisions
from lib267.arguments import Array
from lib267.exercises import Cases, Code, Mistake, Rng

#: Rows are answers (send home, treat) and columns are truths (healthy, ill).
CLINIC = np.array([[0.0, 20.0], [2.0, 1.0]])
#: (inputs, answers, truths). Square matrices let a transposed one run, and so be named.
#: The last two answers always cost the same.
TWINS = np.array([[0.0, 8.0], [2.0, 1.0], [2.0, 1.0]])
#: Sixteenths, so that expected costs tie exactly in any order of addition.
SURE_OR_NOT = np.array([[16, 0], [8, 8], [13, 3], [0, 16]]) / 16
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
    yield np.zeros(5, int), np.array([1, 0, 1, 1, 0]), TWINS
    yield np.array([2, 0, 1, 1, 0]), np.zeros(5, int), TWINS


def belief_cases(rng: Rng) -> Cases:
    yield np.array([[0.99, 0.01], [0.8, 0.2], [0.3, 0.7]]), CLINIC
    for n, answers, truths in SIZES:
        yield distributions(rng, n, truths), _matrix(rng, answers, truths)


def pricing_cases(rng: Rng) -> Cases:
    yield from belief_cases(rng)
    yield SURE_OR_NOT, TWINS


def likeliest_truth(probs: Array, cost: Array) -> Array:
    return np.argmax(probs, axis=1)


def decision_cases(rng: Rng) -> Cases:
    for probs, cost in belief_cases(rng):
        # Near-ties are left out, since rounding error could settle them either way.
        ranked = np.sort(probs @ cost.T, axis=1)
        yield probs[ranked[:, 1] - ranked[:, 0] > 1e-6], cost
    yield np.array([[0.5, 0.5], [0.25, 0.75], [0.75, 0.25]]), np.array([[0.0, 4.0], [4.0, 0.0]])
    yield SURE_OR_NOT, TWINS


def rule_cases(rng: Rng) -> Cases:
    yield np.array([0, 1, 1]), np.array([0.7, 0.2, 0.1]), *next(belief_cases(rng))
    for n, answers, truths in SIZES:
        rule, p_x = rng.integers(answers, size=n), distributions(rng, 1, n)[0]
        yield rule, p_x, distributions(rng, n, truths), _matrix(rng, answers, truths)
    yield np.zeros(4, int), np.array([0.25, 0.25, 0.0, 0.5]), SURE_OR_NOT, TWINS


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
            Mistake(
                "rows_twice",
                lambda y_hat, y, cost: cost[y_hat][y].mean(),
                "`cost[y_hat][y]` picks rows, and then rows again. With arrays, put both indices "
                "in one pair of brackets.",
            ),
            Mistake(
                "whole_rows",
                lambda y_hat, y, cost: cost[y_hat].mean(),
                "You average each prediction's whole row. Its truth picks one entry of that row.",
            ),
            Mistake(
                "mean_over_errors",
                lambda y_hat, y, cost: cost[y_hat, y][y_hat != y].mean(),
                "You average over the errors alone. Every prediction counts.",
            ),
            Mistake(
                "divides_by_answers",
                lambda y_hat, y, cost: cost[y_hat, y].sum() / len(cost),
                "You divide by the number of rows of `cost`. Divide by the number of predictions.",
            ),
            Mistake(
                "divides_by_entries",
                lambda y_hat, y, cost: cost[y_hat, y].sum() / cost.size,
                "You divide by the number of entries of `cost`. Divide by the number of "
                "predictions.",
            ),
            Mistake(
                "labels_from_one",
                lambda y_hat, y, cost: cost[y_hat - 1, y - 1].mean(),
                "You subtract 1 from the labels. They start at 0, as rows and columns do.",
            ),
            Mistake(
                "last_prediction_only",
                lambda y_hat, y, cost: cost[y_hat[-1], y[-1]] / len(y),
                "Your total holds only the last prediction's cost. Have you written `=` for `+=`?",
            ),
            Mistake(
                "first_prediction_only",
                lambda y_hat, y, cost: cost[y_hat[0], y[0]] / len(y),
                "Your total holds only the first prediction's cost. Is your `return` inside the "
                "loop?",
            ),
        ],
    ),
    Code(
        "expected_costs",
        decisions.expected_costs,
        pricing_cases,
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
            Mistake(
                "last_truth_only",
                lambda probs, cost: np.outer(probs[:, -1], cost[:, -1]),
                "Each entry holds only the last truth's term. Have you written `=` for `+=`?",
            ),
            Mistake(
                "probability_of_answer",
                lambda probs, cost: probs * cost.sum(axis=1),
                "You weight an answer's whole row by one probability. Each entry of the row needs "
                "that of its own truth.",
            ),
            Mistake(
                "sums_wrong_axis",
                lambda probs, cost: probs * cost.sum(axis=0),
                "You add up over the answers. The sum should run over the truths.",
            ),
            Mistake(
                "likeliest_truth_only",
                lambda probs, cost: cost.T[probs.argmax(axis=1)],
                "You price each answer at the likeliest truth alone. Every truth counts, by its "
                "probability.",
            ),
            Mistake(
                "total_never_reset",
                lambda probs, cost: np.cumsum(probs @ cost.T, axis=1),
                "Each answer's cost includes those of the answers before it. Start each sum from "
                "0.",
            ),
            Mistake(
                "answers_added_up",
                lambda probs, cost: (probs @ cost.T).sum(axis=1),
                "You add the answers' costs together. Keep one for each answer.",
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
            Mistake(
                "no_axis",
                lambda probs, cost: (probs @ cost.T).argmin(),
                "With no `axis`, `argmin` finds one position in the whole table. We want one for "
                "each row.",
            ),
            Mistake(
                "least_likely",
                lambda probs, cost: probs.argmin(axis=1),
                "You pick the least probable class. It is the expected cost that should be least, "
                "and that needs `cost`.",
            ),
            Mistake(
                "ignores_probabilities",
                lambda probs, cost: np.full(len(probs), cost.sum(axis=1).argmin()),
                "You give every input the answer whose row has the least total. Weight the row by "
                "that input's probabilities.",
            ),
            Mistake(
                "probability_of_answer",
                lambda probs, cost: (probs * cost.sum(axis=1)).argmin(axis=1),
                "You weight an answer's whole row by one probability. Each entry of the row needs "
                "that of its own truth.",
            ),
            Mistake(
                "returns_table",
                lambda probs, cost: probs @ cost.T,
                "Those are all the expected costs. Now choose the cheapest answer in each row.",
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
            Mistake(
                "every_inputs_answer",
                lambda rule, p_x, probs, cost: np.sum(p_x * (probs @ cost.T)[:, rule]),
                "`[:, rule]` pairs every input with every input's answer. Row x needs only column "
                "`rule[x]`.",
            ),
            Mistake(
                "rule_picks_inputs",
                lambda rule, p_x, probs, cost: np.sum(p_x @ (probs @ cost.T)[rule]),
                "You use the rule to pick rows of the expected costs, which are inputs. Answers "
                "are its columns.",
            ),
            Mistake(
                "all_answers_added",
                lambda rule, p_x, probs, cost: np.sum(p_x @ probs @ cost.T),
                "You add up the costs of all the answers. At each input, only the rule's answer "
                "is given.",
            ),
            Mistake(
                "truths_not_weighted",
                lambda rule, p_x, probs, cost: p_x @ cost[rule].sum(axis=1),
                "You add up each answer's costs without weighting them by p(y | x).",
            ),
            Mistake(
                "truths_equally_likely",
                lambda rule, p_x, probs, cost: p_x @ cost[rule].mean(axis=1),
                "You give every truth the same weight. Weight them by p(y | x).",
            ),
            Mistake(
                "inner_mean",
                lambda rule, p_x, probs, cost: p_x @ np.mean(cost[rule] * probs, axis=1),
                "You weight by p(y | x) and then divide by the number of truths too. The weighted "
                "sum is an average already.",
            ),
            Mistake(
                "likeliest_truth_only",
                lambda rule, p_x, probs, cost: p_x @ cost[rule, probs.argmax(axis=1)],
                "You price each answer at the likeliest truth alone. Every truth counts, by its "
                "probability.",
            ),
            Mistake(
                "terms_not_added",
                lambda rule, p_x, probs, cost: p_x * np.sum(cost[rule] * probs, axis=1),
                "Those are the terms, one for each input. Add them up.",
            ),
            Mistake(
                "last_input_only",
                lambda rule, p_x, probs, cost: p_x[-1] * cost[rule[-1]] @ probs[-1],
                "Your total holds only the last input's term. Is it reset or overwritten inside "
                "the loop?",
            ),
            Mistake(
                "first_input_only",
                lambda rule, p_x, probs, cost: p_x[0] * cost[rule[0]] @ probs[0],
                "Your total holds only the first input's term. Is your `return` inside the loop?",
            ),
        ],
    ),
]
