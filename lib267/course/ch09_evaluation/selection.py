"""Chapter 9's exercises on choosing a polynomial's degree."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.course.ch09_evaluation.folds import cross_validated_mse
from lib267.course.ch09_evaluation.models import MASS, RULER, mse_of, polynomial
from lib267.course.structured import structured_splits
from lib267.exercises import Cases, Code, Mistake, Rng


def degree_errors(
    train: Array, y_train: Array, validation: Array, y_validation: Array, max_degree: int
) -> tuple[Array, Array]:
    both, y = np.vstack([train, validation]), np.concatenate([y_train, y_validation])
    predictions = [polynomial(degree)(train, y_train, both) for degree in range(max_degree + 1)]
    on_train, on_validation = np.hsplit((predictions - y) ** 2, [len(train)])
    return on_train.mean(axis=1), on_validation.mean(axis=1)


def _scored_by(score: Callable[[Array], float]) -> Callable[..., list[list[float]]]:
    """Both curves, with `score(misses)` in place of the MSE."""
    return lambda a, y, b, z, top: [
        [score(polynomial(p)(a, y, new) - targets) for p in range(top + 1)]
        for new, targets in ((a, y), (b, z))
    ]


def degree_cases(rng: Rng) -> Cases:
    line = np.array([[0.0], [1.0], [2.0]])
    yield line, np.array([0.0, 2.0, 2.0]), np.array([[3.0], [4.0]]), np.array([3.0, 4.0]), 2
    for n, m, d, max_degree in [(12, 7, 1, 3), (20, 9, 2, 2)]:
        yield numbers(rng, n, d), numbers(rng, n), numbers(rng, m, d), numbers(rng, m), max_degree
    for split, max_degree in zip(structured_splits(rng), (2, 1, 0), strict=True):
        yield *split, max_degree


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
        (fixed, 29, 6, 1, [2, 1], 5),  # k is 5, yet the test error still disagrees
        (rng.permutation(len(MASS)), 42, 9, 2, [3, 1, 0], 4),
        (rng.permutation(len(MASS)), 60, 20, 3, [0, 2], 5),
    ]:
        train, test = rows[:n], rows[n : n + m]
        yield RULER[train, :d], MASS[train], RULER[test, :d], MASS[test], degrees, k
    # Every degree fits targets of 0 equally well, so that case offers only one.
    for split, degrees in zip(structured_splits(rng), ([2, 0, 1], [0], [1, 0]), strict=True):
        yield *split, degrees, 3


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


def _fitting(
    other: Callable[[int, list[int]], int], returned: bool = False
) -> Callable[..., tuple[int, Array]]:
    """The lab, with the degree `other(best, degrees)` in the final fit."""

    def lab(
        a: Array, y: Array, b: Array, z: Array, degrees: list[int], k: int
    ) -> tuple[int, Array]:
        best = choose_and_test(a, y, b, z, degrees, k)[0]
        fitted = other(best, degrees)
        return fitted if returned else best, (polynomial(fitted)(a, y, b) - z) ** 2

    return lab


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
            Mistake(
                "always_max_degree",
                lambda *args: [np.full(len(e), e[-1]) for e in degree_errors(*args)],
                "Every entry belongs to the highest degree. Make a new model from the loop's own "
                "degree in each round.",
            ),
            Mistake(
                "fits_both_sets",
                lambda a, y, b, z, p: [
                    degree_errors(np.r_[a, b], np.r_[y, z], *scored, p)[1]
                    for scored in ((a, y), (b, z))
                ],
                "You fit to both sets together. The validation points must play no part in the "
                "fit.",
            ),
            Mistake(
                "training_twice",
                lambda a, y, b, z, p: degree_errors(a, y, a, y, p),
                "Both results are training errors. The second should score the predictions for "
                "`validation`, and needs an array of its own.",
            ),
            Mistake(
                "validation_twice",
                lambda *args: [degree_errors(*args)[1]] * 2,
                "Both results are validation errors. After `a = b = np.zeros(...)`, two names "
                "share one array. If yours are separate, score the first on `train`.",
            ),
            Mistake(
                "divides_by_n",
                lambda a, y, b, z, p: (
                    np.array(degree_errors(a, y, b, z, p)) * [[1], [len(z) / len(y)]]
                ),
                "You divide both sums by the size of the training set. Each set has its own size.",
            ),
            Mistake(
                "last_degree_only",
                lambda *args: [e[-1] for e in degree_errors(*args)],
                "You return only the highest degree's errors. Collect one pair in each round of "
                "the loop.",
            ),
            Mistake(
                "squares_the_mean",
                _scored_by(lambda misses: misses.mean() ** 2),
                "You average the misses and then square, so opposite signs cancel. Square each "
                "first.",
            ),
            Mistake(
                "not_squared",
                _scored_by(np.mean),
                "You average the misses without squaring them, so opposite signs cancel.",
            ),
            Mistake(
                "absolute_misses",
                _scored_by(lambda misses: np.abs(misses).mean()),
                "Those are mean absolute errors. Square the misses.",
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
        inapplicable={"ties in degrees": "the prompt promises that there are no ties"},
        hints=[
            "The degree must be settled before `test` or `y_test` appears in your code.",
            "Score each degree with `cross_validated_mse(polynomial(degree), train, y_train, k)`.",
            "`best = degrees[np.argmin(scores)]`, and `polynomial(best)(train, y_train, test)` "
            "holds the predictions.",
        ],
        mistakes=[
            Mistake(
                "selects_on_test_set",
                _chosen_by(lambda model, a, y, b, z, k: mse_of(model, a, y, b, z)),
                "You choose the degree by its test error, so the test errors flatter the winner.",
                "M9.4",
            ),
            Mistake(
                "selects_on_training_error",
                _chosen_by(lambda model, a, y, b, z, k: mse_of(model, a, y, a, y)),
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
                _finished_by(lambda p, *data: (p, mse_of(polynomial(p), *data))),
                "That is the test MSE. Intervals and paired tests need each point's own error.",
            ),
            Mistake(
                "not_squared",
                _finished_by(lambda p, a, y, b, z: (p, polynomial(p)(a, y, b) - z)),
                "Those are the residuals. Each error is the square of one.",
            ),
            Mistake(
                "position_plus_one",
                _fitting(lambda best, degrees: degrees.index(best) + 1, returned=True),
                "You take the winner's position plus 1 as its degree, but `degrees` need not be "
                "1, 2, 3 and so on. Look the position up in it.",
            ),
            Mistake(
                "refits_last_degree",
                _fitting(lambda best, degrees: degrees[-1]),
                "You pick the right degree, but refit the last one that the loop tried. Make the "
                "final model from the winner.",
            ),
            Mistake(
                "last_degree_wins",
                _fitting(lambda best, degrees: degrees[-1], returned=True),
                "The last degree in the list always wins. Do you update the best score so far, "
                "and score each degree with its own model?",
            ),
            Mistake(
                "first_degree_wins",
                _fitting(lambda best, degrees: degrees[0], returned=True),
                "The first degree in the list always wins. Is the loop scoring each degree with "
                "its own model, and running to its end?",
            ),
            Mistake(
                "five_folds",
                _chosen_by(lambda model, a, y, b, z, k: cross_validated_mse(model, a, y, 5)),
                "You seem to use five folds, whatever `k` is.",
            ),
            Mistake(
                "fits_test_set",
                _finished_by(lambda p, a, y, b, z: (p, (polynomial(p)(b, z, b) - z) ** 2)),
                "You fit the final model to the test set, so its errors are training errors.",
                "M9.4",
            ),
            Mistake(
                "fits_both_sets",
                _finished_by(
                    lambda p, a, y, b, z: (p, (polynomial(p)(np.r_[a, b], np.r_[y, z], b) - z) ** 2)
                ),
                "The test points are in your final fit. It should see only the training set.",
            ),
            Mistake(
                "training_errors",
                _finished_by(lambda p, a, y, b, z: (p, (polynomial(p)(a, y, a) - y) ** 2)),
                "Those are the errors on the training points. Score the test points.",
            ),
            Mistake(
                "absolute_errors",
                _finished_by(lambda p, a, y, b, z: (p, np.abs(polynomial(p)(a, y, b) - z))),
                "Those are absolute errors. Square each miss.",
            ),
            Mistake(
                "returns_predictions",
                _finished_by(lambda p, a, y, b, z: (p, polynomial(p)(a, y, b))),
                "Those are the predictions. Return their squared misses.",
            ),
        ],
    ),
]
