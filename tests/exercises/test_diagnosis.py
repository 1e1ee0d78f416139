"""Wrong answers that no mistake names are diagnosed by experiment."""

import gc
import math
import textwrap
from dataclasses import replace

import numpy as np
import pytest

from lib267.exercises import Code
from lib267.exercises.assess import assess
from lib267.exercises.exercise import Context
from lib267.exercises.feedback.mistakes import among_others
from lib267.exercises.feedback.suspects import Suspects
from lib267.exercises.function_text import def_line
from lib267.exercises.session import Session
from lib267.runtime.observing import MISSING, observe
from lib267.runtime.search.reruns import rerun

from support import COURSE
from support.search import cell


def exercise_called(name):
    return COURSE.chapter_of(name).exercises[name]


def diagnosed(exercise, body, public=False, **names):
    """As a class grader would, but with no pointer to a line."""
    source = f"{def_line(exercise.reference)}\n{textwrap.indent(body, '    ')}"
    answer, key = cell(source, math=math, **names)[exercise.name], exercise.draw(public=public)
    context = Context(rerun=lambda inputs, _: rerun(answer, key.task, inputs, {}))
    result = assess(exercise, key, observe(answer, key.task), context)
    assert result.status == "failed"
    return result


STUMP = """
cut = min(range(1, len(y)), key=lambda i: i * y[:i].var() + (len(y) - i) * y[i:].var())
return (x[cut - 1] + x[cut]) / 2, y[:cut].mean(), y[cut:].mean()"""
UNCATALOGUED = {
    "values as positions": (
        "line",
        "return [w0 + w1 * x[i] for i in x]",
        "`for i in x` gives the values in `x`, not their positions",
    ),
    "a bracket": (
        "adagrad_step",
        "return (w - g) / np.sqrt(1 + G + g**2), G + g**2",
        "a bracket is misplaced",
    ),
    "other labels": (
        "cross_entropy_gradient",
        "return (1 / (1 + np.exp(-X @ w)) - (1 + y) / 2) @ X",
        "`y` is converted as if its labels were -1 and 1",
    ),
    "a skipped row, though the handiest case has no weights": (
        "cross_entropy",
        "return 3 * np.logaddexp(0, (1 - 2 * y) * (X @ w))[1:].sum()",
        "Changing the first row of `X` has no effect",
    ),
    "the other class taken as positive": (
        "precision_and_recall",
        "hits = np.sum(y_hat + y == 0)\nreturn hits / max(np.sum(y_hat == 0), 1), hits / np.sum(y == 0)",
        "the label 0 is taken for 1",
    ),
    "an entry on the boundary": (
        "soft_threshold",
        "return u * (abs(u) == t) + (u - t) * (u > t) + (u + t) * (u < -t)",
        "goes wrong when an entry of `u` is exactly as large as `t`",
    ),
    "one total for every entry": (
        "taylor_polynomial",
        "terms = [d * (w - u) ** k / math.factorial(k) for k, d in enumerate(derivatives)]\n"
        "return np.full(len(w), np.sum(terms[1:]) + derivatives[0])",
        "the same number in every entry",
    ),
    "a quantile of its own making": (
        "gaussian_interval",
        "reach = np.log(2 / delta) * np.sqrt(var / len(x))\nreturn x.mean() - reach, x.mean() + reach",
        "a factor that changes with `delta`",
    ),
    "ragged rows": (
        "lagged_pairs",
        "rows = [series[i:k] for i in range(len(series))]\nreturn np.array(rows), series[k:]",
        "`rows` held items of shapes (2,) and (1,)",
    ),
    "a misspelt method": ("center_columns", "return X - X.means(0)", "There is a `mean`"),
    "a large size": ("waiting_times", "return rng.random(size - 1)", "it needs `size` entries"),
    "a rule for long inputs": (
        "sample_variance",
        "return np.sum((x - x.mean()) ** 2) / (len(x) - 1) if len(x) < 20 else np.ptp(x)",
        "goes wrong when `len(x)` is 30 or more",
    ),
    "only two columns": (
        "rule_expected_cost",
        "return p_x @ (probs[:, :2] * cost[rule][:, :2]).sum(axis=1)",
        "Changing the last column of `probs` has no effect",
    ),
    "the mean for the spread": (
        "mean_standard_error",
        "return np.tanh(x.mean() / 9) / np.sqrt(len(x))",
        "Adding 1 to every entry of `x` changes your result",
    ),
    "a penalty, though some fits have no one answer without it": (
        "ridge",
        "D = np.diag([0] + [1] * (X.shape[1] - 1))\n"
        "return np.linalg.pinv(X.T @ X + np.log1p(lam) * D) @ X.T @ y",
        "It is right when `lam` is 0",
    ),
    "a large number": (
        "count_probability",
        "m = min(rate, 4) * length\nreturn m**k * math.exp(-m) / math.factorial(k) if rate < 4 else 1.0",
        "goes wrong when `rate` is more than",
    ),
    "a step": (
        "gaussian_pdf",
        "return np.exp(-((x - mu) ** 2) / (4 * var)) / np.sqrt(2 * np.pi * var)",
        "the exponent is half what it should be",
    ),
    "an argument": (
        "ridge",
        "return np.linalg.solve(X.T @ X + np.diag([0] + [lam * len(y)] * (len(X.T) - 1)), y @ X)",
        "`lam` is multiplied by `len(X)`",
    ),
    "two faults": ("hoeffding_bound", "return np.exp(-2 * n * eps / (high - low) ** 2)", "(2)"),
    "shape and values": (
        "ridge",
        "return np.linalg.solve(X.T @ X + lam * np.eye(len(X.T)), y @ X)[:, None]",
        "axis of length 1, which broadcasts differently. Your function behaves as if an entry",
    ),
    "shapes in symbols": (
        "cross_entropy_gradient",
        "return 1 / (1 + np.exp(-X @ w)) - y",
        "one entry for each row of `X`, but it needs one entry for each entry of `w`",
    ),
    "the shape of a part": (
        "lagged_pairs",
        "return np.array([series[t : t + k] for t in range(len(series) - k + 1)]), series[k:]",
        "It needs `len(series) - k` rows",
    ),
    "an early return": ("sample_variance", "return (x - x.mean()) ** 2", "needed on the way"),
    "ties": ("best_stump", f"y, x = y[np.argsort(x)], np.sort(x){STUMP}", "`x` has equal values"),
    "order": ("best_stump", STUMP, "right when `x` is sorted"),
    "a remainder": (
        "k_folds",
        "return [np.arange(i * (n // k), (i + 1) * (n // k)) for i in range(k)]",
        "right when `k` divides `n`",
    ),
    "a penalty": (
        "ridge_objective",
        "return np.sum((X @ w - y) ** 2) / 2 + lam * np.max(w)",
        "right when `lam` is 0",
    ),
    "a part": ("mean_and_variance", "return values @ p, np.ptp(values) * p[0]", "`mean` is right"),
    "no effect": (
        "mixture_pdf",
        "z = (x[:, None] - means) ** 2 / variances[0]\n"
        "return np.exp(-z / 2) @ weights / np.sqrt(2 * np.pi * variances[0])",
        "anything but the first entry of `variances` has no effect",
    ),
    "a crash": (
        "predict",
        "return X @ np.array([w[0], w[1], 0])",
        "`X` had shape (3, 2), `w` had shape (2,)",
    ),
    "a misspelling": ("predict", "total = X @ w\nreturn totl", "There is a `total`"),
    "a last step": ("mean_squared_error", "return np.linalg.norm(y - y_hat)", "square root of the"),
    "a shift": (
        "running_means",
        "return [x[:i].sum() / max(i, 1) for i in range(len(x))]",
        "one place too late",
    ),
    "a value on the way": (
        "class_probabilities",
        "return X @ w / (1 + np.exp(-X @ w))",
        "multiplied by a value that depends on `w` and `X`",
    ),
    "a helper's mistake": (
        "cross_entropy_gradient",
        "return X.T @ (1 / (1 + np.exp(X @ w)) - y) / len(y)",
        "the work of `sigmoid`",
    ),
    "an inverted test": (
        "backtracking_step",
        "for k in range(tries):\n"
        "    eta = eta_max * tau**k\n"
        "    if c(w) - c(w - eta * g) < kappa * eta * (g @ g): break\n"
        "return eta",
        "wrong way round",
    ),
    "a removed name": ("sample_variance", "return np.product(x)", "Use `np.prod`"),
    "lost digits": ("mean_squared_error", "return round(np.mean((y - y_hat) ** 2), 3)", "rounded"),
    "a fixed size": ("mean_squared_error", "return np.sum((y - y_hat) ** 2) / 7", "a fixed number"),
    "one count": (
        "binomial_probability",
        "return (math.comb(n, k) if k != 1 else 1) * alpha**k * (1 - alpha) ** (n - k)",
        "`k` is 1",
    ),
    "a width": (
        "t_interval",
        "return errors.mean() + np.ptp(errors) * np.r_[-1, 1]",
        "right centre",
    ),
    "a list plus a number": ("line", "return list(x) + w0", "no arithmetic on a list"),
    "chance": ("predict", "return np.random.permutation(X) @ w", "nothing to chance"),
    "sizes without a tuple": ("design_matrix", "return np.ones(len(inputs), 1)", "one tuple"),
}


@pytest.mark.parametrize(("name", "body", "words"), UNCATALOGUED.values(), ids=UNCATALOGUED)
def test_an_exercise_without_a_catalogue_gets_a_cause(name, body, words):
    result = diagnosed(replace(exercise_called(name), mistakes=()), body)
    assert words in result.message
    assert words not in result.discreet or "raises" in result.discreet


def test_named_mistakes_are_composed():
    exercise = exercise_called("bag_of_words")
    message = diagnosed(exercise, "return [int(w in text.split()) for w in vocabulary]").message
    assert sum(mistake.message in message for mistake in exercise.mistakes) == 2


def test_a_last_step_on_one_part_is_composed_with_a_named_mistake():
    message = diagnosed(exercise_called("gaussian_mle"), "return x.mean(), x.std(ddof=1)").message
    assert "n - 1" in message
    assert "square root of the part `variance`" in message


def test_one_of_two_faults_is_recognised_where_the_other_does_no_harm():
    body = "cov = np.linalg.inv(X.T @ X / var**3 + lam**2 * np.eye(X.shape[1]))\nreturn cov @ X.T @ y, cov"
    message = diagnosed(exercise_called("weights_mean_and_cov"), body).message
    assert "When `var` and `lam` are 1, your function behaves like this common mistake" in message
    assert "intercept" in message
    assert message.endswith("On other inputs something else is wrong too.")


def test_an_argument_that_drops_out_on_an_easy_input_is_not_called_ignored():
    body = "return np.linalg.lstsq(X.T @ X + np.log(lam + (lam == 0)) * np.eye(X.shape[1]), X.T @ y)[0]"
    assert "plain least squares" not in diagnosed(exercise_called("ridge"), body).message


def test_a_pair_of_mistakes_is_not_named_for_an_argument_that_goes_unused():
    body = (
        "eta = eta_max\nwhile c(w - eta * g) > c(w) + kappa * eta * np.sqrt(g @ g):\n"
        "    eta *= tau\nreturn eta"
    )
    message = diagnosed(exercise_called("backtracking_step"), body).message
    assert "behaves" not in message
    assert "never uses its argument `tries`" in message


def test_a_wrong_shape_comes_with_no_list_of_guesses():
    exercise = replace(exercise_called("gaussian_pdf"), mistakes=())
    message = diagnosed(exercise, "return np.cos(x @ x + mu * var)").message
    assert message.endswith("It needs one entry for each entry of `x`.")


@pytest.mark.parametrize(
    ("loops", "words"),
    [
        ("while w0 == w0:\n        w1 = sum(k for k in range(9))", "the loop `while w0 == w0:`"),
        ("while w0 == w0:\n        while w1 == w1: pass", "Look for a loop that never ends"),
    ],
)
def test_a_time_out_names_its_loop_if_there_is_no_doubt(loops, words):
    names = cell(f"def line(x, w0, w1):\n    {loops}")
    assert words in Session().check("line", MISSING, names, 0.05).message


def test_a_trait_is_not_blamed_if_any_small_change_cures_the_failure():
    body = (
        "gaps = np.abs(joint - np.outer(joint.sum(axis=1), joint.sum(axis=0)))\n"
        "return (gaps * (joint > 0)).max()"
    )
    exercise = replace(exercise_called("dependence_gap"), mistakes=())
    assert "eigenvalue" not in diagnosed(exercise, body).message


def test_a_mistake_is_not_named_from_a_few_cases_if_it_would_spoil_the_rest():
    body = (
        "bells = dict(zip(means, zip(weights, variances)))\n"
        "return sum(w * np.exp(-((x - m) ** 2) / (2 * v)) / np.sqrt(2 * np.pi * v)"
        " for m, (w, v) in bells.items())"
    )
    assert "behaves" not in diagnosed(exercise_called("mixture_pdf"), body).message


def test_a_symptom_is_not_named_on_inputs_where_its_mistake_shows_none():
    right = "from itertools import combinations_with_replacement as products\n"
    right += "terms = [t for k in range(degree + 1) for t in products(inputs.T, k)]\n"
    body = f"{right}columns = [np.ones(len(inputs)) * np.prod(t, axis=0) for t in terms]\n"
    body += "return np.transpose(columns)[:, : None if degree else 0]"
    result = diagnosed(exercise_called("monomial_features"), body)
    assert not result.mistake
    assert "goes wrong when `degree` is 0" in result.message


def test_a_symptom_that_few_cases_show_comes_with_its_trigger():
    body = "u = (1 - 2 * y) * (X @ w)\nreturn np.mean(np.log(1 + np.exp(u)))"
    result = diagnosed(exercise_called("cross_entropy"), body)
    assert result.mistake
    assert "That happens when the numbers are large" in result.message


def test_a_symptom_that_is_met_now_and_then_is_not_named():
    body = "return -np.log10(rng.random((size, alpha + 1))).sum(axis=1) / rate"
    assert not diagnosed(exercise_called("waiting_times"), body).mistake


@pytest.mark.parametrize(("factor", "is_advised"), [("1", True), ("(2 + np.cos(v))", False)])
def test_rearranging_is_advised_only_for_a_formula_that_is_right_on_paper(factor, is_advised):
    body = f"return np.array([{factor} / (1 + math.exp(-v)) for v in u.flat]).reshape(u.shape)"
    message = diagnosed(replace(exercise_called("sigmoid"), mistakes=()), body).message
    assert "too large for a float" in message
    assert ("Rearrange" in message) == is_advised


def test_each_part_gets_its_own_mistake():
    body = "return np.abs(predictions.mean(axis=0) - truth).mean(), predictions.std(axis=0).mean()"
    message = diagnosed(exercise_called("bias_variance_split"), body).message
    assert "sizes of the biases" in message
    assert "standard deviations" in message


def test_a_message_among_others_does_not_call_the_rest_right():
    assert among_others("The sign is right now, but you still halve it.") == "You halve it."


def test_a_number_is_called_fixed_only_if_it_is_in_the_code():
    body = "return [(c(w + 3 * h * e) - c(w - 3 * h * e)) / (6 * h) for e in np.eye(len(w))]"
    exercise = replace(exercise_called("finite_difference_gradient"), mistakes=())
    assert "fixed" not in diagnosed(exercise, body).message


def test_own_code_that_behaves_like_the_starter_is_told_its_mistake():
    body = "return X[rng.permutation(len(X))], y[rng.permutation(len(y))]"
    assert diagnosed(exercise_called("shuffle_together"), body).mistake == "two_orders"


def test_a_mistake_is_not_named_for_a_call_that_the_code_lacks():
    result = diagnosed(exercise_called("soft_threshold"), "return u - t if u > t else 0")
    assert result.mistake is None
    assert "`max`" not in result.message


def test_a_column_of_right_values_is_not_called_disordered():
    body = "return np.linalg.lstsq(X, y)[0].reshape(-1, 1)"
    exercise = replace(exercise_called("least_squares"), mistakes=(), forbid="")
    assert diagnosed(exercise, body).message.endswith("which broadcasts differently.")


def test_right_values_in_a_wrong_shape_are_not_blamed_on_a_harmless_edit():
    body = "return np.vander(x, degree + 1, increasing=True)[:, None]"
    assert "behaves" not in diagnosed(exercise_called("polynomial_features"), body).message


def test_a_ruled_out_call_is_named_though_the_values_are_wrong_too():
    message = diagnosed(exercise_called("sample_variance"), "return 3 * np.var(x, ddof=1)").message
    assert "It also calls `var`" in message


def test_a_count_is_never_the_whole_message():
    body = "return np.cos(y_hat @ y) + np.sin(y).sum()"
    assert "by hand" in diagnosed(exercise_called("mean_squared_error"), body).message


@pytest.mark.parametrize(("tail", "blamed"), [(" / len(y)", "sigmoid"), (" + 1", "")])
def test_a_helper_is_blamed_only_if_replacing_it_changes_the_outcome(tail, blamed):
    helper = "1 / (1 + np.exp(u))" if blamed else "np.exp(u) / (1 + np.exp(u))"
    names = cell(
        f"def sigmoid(u): return {helper}\n"
        f"def cross_entropy_gradient(w, X, y): return X.T @ (sigmoid(X @ w) - y){tail}"
    )
    before = dict(names)
    result = Session().check("cross_entropy_gradient", MISSING, names)
    assert (result.status, result.blocked_by) == ("failed", blamed)
    assert before.items() <= names.items()


def test_experiments_leave_the_notebook_and_its_files_alone(tmp_path):
    exercise, calls, path = exercise_called("mean_squared_error"), [], tmp_path / "log"
    task = exercise.draw().task
    count = len(task.cases) + len(task.twins)
    diagnosed(exercise, "calls.append(1)\nreturn np.median(y_hat * y)", calls=calls)
    body = "with open(path, 'a') as log: log.write('.')\nreturn np.median(y_hat * y)"
    diagnosed(exercise, body, path=str(path))
    assert (len(calls), len(path.read_text())) == (count, count)


def halvings(x):
    secret_total = 0.0
    while x > 1:
        x, secret_total = x / 2, secret_total + 7.25 * x
    return secret_total


def test_a_reference_is_not_quoted_and_its_edits_all_end():
    exercise = Code("halvings", halvings, lambda rng: ((x,) for x in rng.uniform(3, 90, 6)))
    suspects = Suspects(exercise.draw())
    everyone = suspects.simple + suspects.double
    with np.errstate(all="ignore"):
        ended = [bool(suspects.print_of(suspect, 0)) for suspect in everyone]
    assert set(ended) == {True, False}
    words = " ".join(fault for suspect in everyone for fault in suspect.faults)
    assert "secret_total" not in words
    assert "7.25" not in words


def steps_below(x, limit):
    steps = 0
    while x >= limit:
        x, steps = x / 2, steps + 1
    return x + steps


def test_a_reference_that_never_ends_on_a_varied_input_is_stopped():
    exercise = Code("steps_below", steps_below, lambda rng: rng.uniform((5, 1), (90, 2), (6, 2)))
    assert diagnosed(exercise, "return np.sin(x) + limit").message


def test_a_handout_names_what_it_can_without_a_reference():
    exercise = exercise_called("ridge_objective")
    saved = exercise.saved(exercise.draw(public=True)) | {"points": 3, "hints": []}
    key = (handout := Code.load(exercise.name, saved)).draw()

    def answer(w, X, y, lam):
        return np.mean((X @ w - y) ** 2) / 2 + lam * w @ w / (2 * len(y))

    message = assess(handout, key, observe(answer, key.task), Context()).message
    assert "two faults" in message
    assert "divided by `len(X)`" in message


def test_a_message_does_not_depend_on_what_the_key_has_met_before():
    exercise = exercise_called("ridge_objective")
    answers = [lambda w, X, y, lam, k=k: np.mean((X @ w - y) ** k) + lam * w @ w for k in (2, 4)]

    def message(key, answer):
        return assess(exercise, key, observe(answer, key.task), Context()).message

    shared = exercise.draw()
    assert [message(shared, a) for a in answers] == [message(exercise.draw(), a) for a in answers]


def test_right_numbers_in_a_column_get_no_other_cause():
    body = "return np.array([[c(w + e) - c(w - e)] for e in h * np.eye(len(w))]) / (2 * h)"
    message = diagnosed(exercise_called("finite_difference_gradient"), body).message
    assert message.endswith("which broadcasts differently.")


def test_no_garbage_is_collected_during_an_experiment():
    exercise, states = replace(exercise_called("line"), mistakes=()), []
    key, context = exercise.draw(), Context(rerun=lambda *_: states.append(gc.isenabled()) or [])
    assess(exercise, key, observe(lambda x, w0, w1: np.cos(x + w0 * w1), key.task), context)
    assert set(states) == {False}
    assert gc.isenabled()


def test_no_result_is_traced_to_a_test_of_the_type():
    body = "if isinstance(x, list):\n    return [w0 + w1 * a for a in x]"
    assert "your test of a type" in diagnosed(exercise_called("line"), body).message


def test_a_mistake_that_verify_names_must_do_harm_on_that_input():
    body = "return monomial(inputs, max(degree, 1))"
    exercise = exercise_called("monomial_features")
    result = diagnosed(exercise, body, monomial=exercise.reference.__call__)
    assert result.mistake is None
    assert "goes wrong when `degree` is 0" in result.message


@pytest.mark.parametrize(("last", "is_blamed"), [("0", True), ("np.sin(x) + 7", False)])
def test_a_loop_is_blamed_only_for_what_is_left_unfilled(last, is_blamed):
    body = f"P = x[:, None] ** np.arange(degree + 1.0)\nif degree: P[:, -1] = {last}\nreturn P"
    message = diagnosed(replace(exercise_called("polynomial_features"), mistakes=()), body).message
    assert "except for its last column" in message
    assert ("stop one short" in message) == is_blamed
