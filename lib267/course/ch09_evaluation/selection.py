"""Chapter 9's exercises on splits and cross-validation, and its lab."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267 import evaluation
from lib267.arguments import Array
from lib267.course.cases import not_uniform, numbers
from lib267.course.ch09_evaluation.models import MASS, RULER, linear_model, mean_model, polynomial
from lib267.evaluation import FitPredict
from lib267.exercises import Cases, Code, Mistake, Rng


def _mse(model: FitPredict, train: Array, y_train: Array, new: Array, y_new: Array) -> float:
    return np.mean((model(train, y_train, new) - y_new) ** 2)


def degree_errors(
    train: Array, y_train: Array, validation: Array, y_validation: Array, max_degree: int
) -> tuple[Array, Array]:
    both, y = np.vstack([train, validation]), np.concatenate([y_train, y_validation])
    predictions = [polynomial(degree)(train, y_train, both) for degree in range(max_degree + 1)]
    on_train, on_validation = np.hsplit((predictions - y) ** 2, [len(train)])
    return on_train.mean(axis=1), on_validation.mean(axis=1)


def degree_cases(rng: Rng) -> Cases:
    line = np.array([[0.0], [1.0], [2.0]])
    yield line, np.array([0.0, 2.0, 2.0]), np.array([[3.0], [4.0]]), np.array([3.0, 4.0]), 2
    for n, m, d, max_degree in [(12, 7, 1, 3), (20, 9, 2, 2)]:
        yield numbers(rng, n, d), numbers(rng, n), numbers(rng, m, d), numbers(rng, m), max_degree


def split_cases(rng: Rng) -> Cases:
    for sizes in [(10, 3, 2), (7, 1, 4), (900, 200, 300 + int(rng.integers(50)))]:
        yield *sizes, rng


def verify_split(got: tuple[Array, ...], n: int, n_val: int, n_test: int, _: Rng) -> str | None:
    sizes, wanted = [len(part) for part in got], [n - n_val - n_test, n_val, n_test]
    rows = np.concatenate(got)
    if sizes != wanted:
        if sorted(sizes) == sorted(wanted):
            return "wrong_order"
        return f"Your parts have {sizes} rows, but should have {wanted}. Where does each one end?"
    if rows.min() < 0 or rows.max() >= n:
        return f"Row numbers run from 0 to n - 1, which is {n - 1} here."
    if any(len(set(part)) < len(part) for part in got):
        return "with_replacement"
    if len(set(rows)) < n:
        return "parts_overlap"
    return "not_shuffled" if any(not_uniform((part + 0.5) / n) for part in got) else None


def _cut(rows: Array, n_validation: int, n_test: int) -> list[Array]:
    return np.split(rows, [-n_validation - n_test, -n_test])


def fold_cases(rng: Rng) -> Cases:
    yield from [(6, 3), (7, 3), (11, 4), (5, 5), (9, 2)]
    yield 7 * int(rng.integers(2, 9)) + int(rng.integers(2, 6)), 7


def _blocks(k: int, size: int, end: int) -> list[Array]:
    """Blocks of one size, but for the last, which runs to `end`."""
    return np.split(np.arange(end), size * np.arange(1, k))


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


def _rounds(
    roles: Callable[[Array, Array], tuple[Array, Array]],
    model: FitPredict,
    inputs: Array,
    y: Array,
    k: int,
) -> float:
    """Cross-validation in which `roles(fold, rest)` gives the rows to fit and the rows to score."""
    pairs = [roles(fold, np.delete(range(len(y)), fold)) for fold in evaluation.k_folds(len(y), k)]
    return sum(_mse(model, inputs[a], y[a], inputs[b], y[b]) for a, b in pairs) / k


def _flattening(model: FitPredict, inputs: Array, y: Array, k: int) -> float:
    return cross_validated_mse(lambda a, y, b: model(a.ravel(), y, b), inputs, y, k)


def _pooled(model: FitPredict, inputs: Array, y: Array, k: int) -> float:
    sizes = [len(fold) for fold in evaluation.k_folds(len(y), k)]
    return np.average(evaluation.cross_validate(model, inputs, y, k), weights=sizes)


def choose_and_test(
    train: Array, y_train: Array, test: Array, y_test: Array, degrees: list[int], k: int
) -> tuple[int, Array]:
    best = min(degrees, key=lambda p: cross_validated_mse(polynomial(p), train, y_train, k))
    return best, (polynomial(best)(train, y_train, test) - y_test) ** 2


def lab_cases(rng: Rng) -> Cases:
    # On these birds, the training error, the test error and another k each favour another degree.
    fixed = np.random.default_rng(110).permutation(len(MASS))
    for rows, n, m, d, degrees, k in [
        (fixed, 14, 4, 1, [1, 2, 3], 3),
        (rng.permutation(len(MASS)), 42, 9, 2, [3, 1, 0], 4),
        (rng.permutation(len(MASS)), 60, 20, 3, [0, 2], 5),
    ]:
        train, test = rows[:n], rows[n : n + m]
        yield RULER[train, :d], MASS[train], RULER[test, :d], MASS[test], degrees, k


def _chosen_by(criterion: Callable[..., float]) -> Callable[..., tuple[int, Array]]:
    """The lab, with the degree that makes `criterion(model, train, y_train, test, y_test, k)` least."""

    def lab(
        a: Array, y: Array, b: Array, z: Array, degrees: list[int], k: int
    ) -> tuple[int, Array]:
        best = min(degrees, key=lambda p: criterion(polynomial(p), a, y, b, z, k))
        return choose_and_test(a, y, b, z, [best], k)

    return lab


def _finished_by(
    finish: Callable[..., tuple[int, Array | float]],
) -> Callable[..., tuple[int, Array | float]]:
    """The lab, with the right degree handed to `finish(degree, train, y_train, test, y_test)`."""
    return lambda *args: finish(choose_and_test(*args)[0], *args[:4])


def _position(
    a: Array, y: Array, b: Array, z: Array, degrees: list[int], k: int, refit: bool
) -> tuple[int, Array]:
    best, errors = choose_and_test(a, y, b, z, degrees, k)
    position = degrees.index(best)
    return position, (polynomial(position)(a, y, b) - z) ** 2 if refit else errors


POSITION = "You use the winner's position in `degrees` as if it were the degree itself."

EXERCISES = [
    Code(
        "degree_errors",
        degree_errors,
        degree_cases,
        rtol=1e-5,
        topics="9.2",
        hints=[
            "Both errors belong to the same fit. Only the points that are scored change.",
            "Loop over `range(max_degree + 1)`, and set `model = polynomial(degree)`.",
            "Compare `model(train, y_train, train)` with `y_train`, and "
            "`model(train, y_train, validation)` with `y_validation`.",
        ],
        mistakes=[
            Mistake(
                "fits_validation_set",
                lambda a, y, b, z, p: (
                    degree_errors(a, y, b, z, p)[0],
                    degree_errors(b, z, b, z, p)[0],
                ),
                "You fit to the validation points before scoring them, so that is a second "
                "training error.",
            ),
            Mistake(
                "stops_short",
                lambda a, y, b, z, p: degree_errors(a, y, b, z, p - 1),
                "The highest degree is missing: `range(max_degree)` stops before `max_degree`.",
            ),
            Mistake(
                "skips_degree_zero",
                lambda *args: tuple(errors[1:] for errors in degree_errors(*args)),
                "Degree 0, the mean predictor, is missing.",
            ),
            Mistake(
                "sums",
                lambda a, y, b, z, p: np.array(degree_errors(a, y, b, z, p)) * [[len(y)], [len(z)]],
                "You sum the squared misses. The two sets differ in size, so only their means "
                "can be compared.",
                "M9.12",
            ),
            Mistake(
                "takes_root",
                lambda *args: np.sqrt(degree_errors(*args)),
                "Those are RMSEs. Here we want the mean squared errors, with no root.",
            ),
            Mistake(
                "wrong_order",
                lambda *args: degree_errors(*args)[::-1],
                "The two results are the wrong way round: the training errors come first.",
            ),
        ],
    ),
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
                "Some rows are in two parts, as when each part is drawn separately. A row that "
                "was fitted is no longer held out.",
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
        ],
    ),
    Code(
        "choose_and_test",
        choose_and_test,
        lab_cases,
        points=5,
        rtol=1e-4,
        atol=1e-7,
        topics="9.3 9.4",
        hints=[
            "The degree must be settled before `test` or `y_test` appears in your code.",
            "Score each degree with `cross_validated_mse(polynomial(degree), train, y_train, k)`.",
            "`best = degrees[np.argmin(scores)]`, and `polynomial(best)(train, y_train, test)` "
            "holds the predictions.",
        ],
        mistakes=[
            Mistake(
                "selects_on_test_set",
                _chosen_by(lambda model, a, y, b, z, k: _mse(model, a, y, b, z)),
                "You choose the degree by its test error, so the test errors flatter the winner.",
                "M9.4",
            ),
            Mistake(
                "selects_on_training_error",
                _chosen_by(lambda model, a, y, b, z, k: _mse(model, a, y, a, y)),
                "You always pick the highest degree, as the training error would.",
                "M9.2",
            ),
            Mistake(
                "picks_the_worst",
                _chosen_by(lambda model, a, y, b, z, k: -cross_validated_mse(model, a, y, k)),
                "You pick the highest score, but these scores are errors.",
            ),
            Mistake("returns_position", partial(_position, refit=False), POSITION),
            Mistake("fits_position", partial(_position, refit=True), POSITION),
            Mistake(
                "averages_errors",
                _finished_by(lambda p, *data: (p, _mse(polynomial(p), *data))),
                "That is the test MSE. Intervals and paired tests need each point's own error.",
            ),
            Mistake(
                "not_squared",
                _finished_by(lambda p, a, y, b, z: (p, polynomial(p)(a, y, b) - z)),
                "Those are the residuals. Each error is the square of one.",
            ),
        ],
    ),
]
