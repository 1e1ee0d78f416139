"""Chapter 9's exercises on splits, folds and cross-validation."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267 import evaluation
from lib267.arguments import Array
from lib267.course.cases import balanced, not_uniform, numbers
from lib267.course.ch09_evaluation.models import linear_model, mean_model, mse_of
from lib267.evaluation import FitPredict
from lib267.exercises import Cases, Code, Mistake, Rng


def split_cases(rng: Rng) -> Cases:
    for sizes in [(10, 3, 2), (7, 1, 4), (900, 200, 300 + int(rng.integers(50)))]:
        yield *sizes, rng


def verify_split(got: tuple[Array, ...], n: int, n_val: int, n_test: int, _: Rng) -> str | None:
    sizes, wanted = [len(part) for part in got], [n - n_val - n_test, n_val, n_test]
    rows = np.concatenate(got)
    if sizes != wanted and sorted(sizes) == sorted(wanted):
        return "wrong_order"
    if ((rows < 0) | (rows >= n)).any():
        return f"Row numbers run from 0 to n - 1, which is {n - 1} here."
    if any(len(set(part)) < len(part) for part in got):
        return "with_replacement"
    if len(set(rows)) < len(rows) and sizes[1:] == wanted[1:]:
        return "parts_overlap"
    if sizes != wanted:
        return _miscut(sizes, wanted)
    return "not_shuffled" if any(not_uniform((part + 0.5) / n) for part in got) else None


def _miscut(sizes: list[int], wanted: list[int]) -> str:
    return (
        f"Your parts have {sizes} rows, but should have {wanted}. In a slice `[a:b]`, b is a "
        "position and not a length, and the next part should start at that same b."
    )


def _cut(rows: Array, n_validation: int, n_test: int) -> list[Array]:
    return np.split(rows, [-n_validation - n_test, -n_test])


def fold_cases(rng: Rng) -> Cases:
    yield from [(6, 3), (7, 3), (11, 4), (5, 5), (9, 2)]
    yield 7 * int(rng.integers(2, 9)) + int(rng.integers(2, 6)), 7


def _blocks(k: int, size: int, end: int) -> list[Array]:
    """Blocks of one size, but for the last, which runs to `end`."""
    return np.split(np.arange(end), size * np.arange(1, k))


def _runs(n: int, k: int, extra: Callable[[int, int], bool]) -> list[Array]:
    """Consecutive blocks, of which block i has one more row if `extra(i, n % k)`."""
    ends = np.cumsum([n // k + extra(i, n % k) for i in range(k)])
    return np.split(np.arange(ends[-1]), ends[:-1])


def _each_fold(change: Callable[[int, Array], Array | int]) -> Callable[..., list[Array | int]]:
    return lambda n, k: [change(i, fold) for i, fold in enumerate(evaluation.k_folds(n, k))]


def cross_validated_mse(model: FitPredict, inputs: Array, y: Array, k: int) -> float:
    return evaluation.cross_validate(model, inputs, y, k).mean()


def leaky_cross_validation(model: FitPredict, inputs: Array, y: Array, k: int) -> float:
    scores = []
    for fold in np.array_split(np.arange(len(y)), k):
        y_hat = model(inputs, y, inputs[fold])
        scores.append(np.mean((y_hat - y[fold]) ** 2))
    return float(np.mean(scores))


def validation_cases(rng: Rng) -> Cases:
    yield mean_model, np.arange(4.0)[:, np.newaxis], np.array([1.0, 3.0, 5.0, 9.0]), 2
    for n, d, k in [(11, 1, 3), (22, 2, 5), (6, 1, 6)]:
        yield linear_model, numbers(rng, n, d), numbers(rng, n), k
    yield linear_model, balanced(rng, 10, 1), balanced(rng, 10), 3
    yield linear_model, numbers(rng, 6, 1), np.zeros(6), 2


def _rounds(
    roles: Callable[[Array, Array], tuple[Array, Array]],
    model: FitPredict,
    inputs: Array,
    y: Array,
    k: int,
) -> float:
    """Cross-validation in which `roles(fold, rest)` gives the rows to fit and the rows to score."""
    pairs = [roles(fold, np.delete(range(len(y)), fold)) for fold in evaluation.k_folds(len(y), k)]
    return sum(mse_of(model, inputs[a], y[a], inputs[b], y[b]) for a, b in pairs) / k


def _flattening(model: FitPredict, inputs: Array, y: Array, k: int) -> float:
    return cross_validated_mse(lambda a, y, b: model(a.ravel(), y, b), inputs, y, k)


def _half_repaired(model: FitPredict, inputs: Array, y: Array, k: int, targets: bool) -> float:
    """Cross-validation that keeps the fold's targets in the fit, or else its inputs."""
    return cross_validated_mse(
        lambda a, z, new: model(a, y, new) if targets else model(inputs, z, new), inputs, y, k
    )


def _pooled(model: FitPredict, inputs: Array, y: Array, k: int) -> float:
    sizes = [len(fold) for fold in evaluation.k_folds(len(y), k)]
    return np.average(evaluation.cross_validate(model, inputs, y, k), weights=sizes)


EXERCISES = [
    Code(
        "split_rows",
        evaluation.split_rows,
        split_cases,
        verify=verify_split,
        any_size=True,
        topics="9.3",
        forbid="train_test_split",
        hints=[
            "Shuffle the row numbers once, like a pack of cards, and cut the pack in two places.",
            "`rng.permutation(n)` is the shuffled pack. The first cut comes after "
            "`n_train = n - n_validation - n_test` rows, and the second `n_validation` rows later.",
        ],
        mistakes=[
            Mistake(
                "not_shuffled",
                lambda n, v, t, rng: _cut(np.arange(n), v, t),
                "Your parts are not spread over all the rows. Files are often sorted, so one "
                "part might get all the birds of one species.",
            ),
            Mistake(
                "parts_overlap",
                lambda n, v, t, rng: [rng.permutation(n)[:size] for size in (n - v - t, v, t)],
                "Some rows are in two parts, as when the parts are drawn separately, or one "
                "slice starts before another ends. A row that one part takes must leave the others.",
            ),
            Mistake(
                "with_replacement",
                lambda n, v, t, rng: _cut(rng.choice(n, n), v, t),
                "Some rows appear twice within a part. `rng.choice` and `rng.integers` draw with "
                "replacement, unless told otherwise.",
            ),
            Mistake(
                "wrong_order",
                lambda *args: evaluation.split_rows(*args)[::-1],
                "The sizes are right, but the order should be training, validation, test.",
            ),
            Mistake(
                "shuffle_returns_none",
                lambda n, v, t, rng: rng.shuffle(np.arange(n))[:v],
                "`rng.shuffle` works in place and returns `None`. Keep using the array that you "
                "gave it, or call `rng.permutation`.",
            ),
        ],
    ),
    Code(
        "k_folds",
        evaluation.k_folds,
        fold_cases,
        topics="9.4",
        forbid="array_split KFold",
        hints=[
            "Every fold gets `n // k` rows. That leaves `n % k` rows over, for the first folds.",
            "Keep a running `start`. Fold i has `size = n // k + (i < n % k)` rows, and is "
            "`np.arange(start, start + size)`.",
        ],
        mistakes=[
            Mistake(
                "drops_remainder",
                lambda n, k: _blocks(k, n // k, n // k * k),
                "When k does not divide n, the last rows are in no fold, and are never scored.",
            ),
            Mistake(
                "remainder_in_last_fold",
                lambda n, k: _blocks(k, n // k, n),
                "All the spare rows go to your last fold. Hand them out one each, from the first.",
            ),
            Mistake(
                "rounds_size_up",
                lambda n, k: _blocks(k, -(-n // k), n),
                "You round every size up, which starves the last fold. Only `n % k` folds get "
                "the extra row.",
            ),
            Mistake(
                "deals_in_turn",
                lambda n, k: [np.arange(i, n, k) for i in range(k)],
                "You deal the rows out in turn. That makes folds too, but here each should be a "
                "block of consecutive rows.",
            ),
            Mistake(
                "spare_rows_elsewhere",
                lambda n, k: np.split(np.arange(n), np.arange(1, k) * n // k),
                "The sizes are right, but the longer folds should come first.",
            ),
            Mistake(
                "start_ignores_spare_rows",
                lambda n, k: [i * (n // k) + np.arange(n // k + (i < n % k)) for i in range(k)],
                "Your folds overlap. After a longer fold, the next one has to start later.",
            ),
            Mistake(
                "one_spare_row_too_many",
                partial(_runs, extra=lambda i, spare: i <= spare),
                "One fold too many gets an extra row. Counting from 0, the first `n % k` folds "
                "are those with i strictly below it.",
            ),
            Mistake(
                "all_folds_longer",
                partial(_runs, extra=lambda i, spare: spare > 0),
                "Every fold gets an extra row, so you run past row n - 1. Only the first `n % k` "
                "folds do.",
            ),
            Mistake(
                "only_first_fold_longer",
                partial(_runs, extra=lambda i, spare: i == 0 and spare > 0),
                "Only your first fold gets an extra row, but there are `n % k` to hand out.",
            ),
            Mistake(
                "remainder_in_first_fold",
                lambda n, k: np.split(np.arange(n), n % k + n // k * np.arange(1, k)),
                "All the spare rows go to your first fold. Hand them out one each.",
            ),
            Mistake(
                "start_from_own_size",
                _each_fold(lambda i, fold: i * len(fold) + np.arange(len(fold))),
                "You start fold i at i times its own size, but earlier folds may be longer. Start "
                "where the last one ended.",
            ),
            Mistake(
                "start_never_moves",
                _each_fold(lambda i, fold: fold - fold[0]),
                "Every fold starts at row 0. Move the start on after each one.",
            ),
            Mistake(
                "counts_from_one",
                _each_fold(lambda i, fold: fold + 1),
                "Your row numbers start at 1. They should run from 0 to n - 1.",
            ),
            Mistake(
                "stops_one_short",
                _each_fold(lambda i, fold: fold[:-1]),
                "Each fold lacks its last row. A range leaves out its end already, so do not "
                "subtract 1.",
            ),
            Mistake(
                "gap_between_folds",
                _each_fold(lambda i, fold: fold + i),
                "You skip a row between folds. A range leaves out its end, so the next one starts "
                "right there.",
            ),
            Mistake(
                "returns_sizes",
                _each_fold(lambda i, fold: len(fold)),
                "Those are the sizes of the folds. Return the row numbers in each.",
            ),
        ],
    ),
    Code(
        "cross_validated_mse",
        cross_validated_mse,
        validation_cases,
        starter=leaky_cross_validation,
        topics="9.4",
        forbid="cross_validate cross_val_score",
        hints=[
            "Which rows is the model fitted on? Are the rows of `fold` among them?",
            "`rest = np.delete(np.arange(len(y)), fold)` lists the other rows. Use it on both "
            "`inputs` and `y`.",
        ],
        mistakes=[
            Mistake(
                "fits_the_fold",
                partial(_rounds, lambda fold, rest: (fold, fold)),
                "You fit on the very fold that you score, so this is still a training error.",
            ),
            Mistake(
                "scores_the_rest",
                partial(_rounds, lambda fold, rest: (rest, rest)),
                "You fit on the right rows, but score them too. Only the fold is unseen.",
            ),
            Mistake(
                "roles_swapped",
                partial(_rounds, lambda fold, rest: (fold, rest)),
                "You fit on one fold and score the others. The model should get most of the data.",
            ),
            Mistake(
                "flattens_inputs",
                _flattening,
                "The model got a 1-D array of inputs. Mind that `np.delete` flattens a table "
                "unless you give it an axis.",
            ),
            Mistake(
                "last_fold_only",
                lambda *args: evaluation.cross_validate(*args)[-1],
                "Only the last fold's score counts. Is a line outside the loop that belongs in it?",
            ),
            Mistake(
                "pools_points",
                _pooled,
                "You average over all the points at once. That would serve too, but here each "
                "fold's MSE counts equally, whatever its size.",
            ),
            Mistake(
                "inverts_row_numbers",
                partial(_rounds, lambda fold, rest: (~fold, fold)),
                "`~` gives the other rows only for a mask of True and False. `fold` holds row "
                "numbers, and `~` turns each i into -i - 1.",
            ),
            Mistake(
                "negates_row_numbers",
                partial(_rounds, lambda fold, rest: (-fold, fold)),
                "`-fold` does not leave rows out. A negative row number counts from the end.",
            ),
            Mistake(
                "keeps_all_targets",
                partial(_half_repaired, targets=True),
                "You leave the fold out of the inputs, but the model still gets all of `y`.",
            ),
            Mistake(
                "keeps_all_inputs",
                partial(_half_repaired, targets=False),
                "You leave the fold out of `y`, but the model still gets all the inputs.",
            ),
            Mistake(
                "scores_every_row",
                partial(_rounds, lambda fold, rest: (rest, np.r_[fold, rest])),
                "You fit on the right rows, but score all of them. Only the fold is unseen.",
            ),
            Mistake(
                "last_row_leaks",
                partial(_rounds, lambda fold, rest: (np.r_[rest, fold[-1]], fold)),
                "The fold's last row is still in the fit. The later rows start at `fold[-1] + 1`.",
            ),
            Mistake(
                "first_fold_only",
                lambda *args: evaluation.cross_validate(*args)[0],
                "Only the first fold's score counts. Is your `return` inside the loop?",
            ),
        ],
    ),
]
