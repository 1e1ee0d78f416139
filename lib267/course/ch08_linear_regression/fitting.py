"""Chapter 8's exercises on finding the best weights, by solving and by descent."""

from collections.abc import Callable
from functools import partial

import numpy as np

from lib267 import features, regression
from lib267.arguments import Array
from lib267.course.cases import TOY_DESIGN, TOY_Y, design, numbers, positive
from lib267.course.structured import structured_data, structured_fits
from lib267.exercises import Cases, Code, Mistake, Rng


def solve_cases(rng: Rng) -> Cases:
    yield TOY_DESIGN, TOY_Y
    for n, d in [(5, 1), (7, 2), (12, 3), (40, 5)]:
        yield design(rng, n, d), numbers(rng, n)
    yield numbers(rng, 8, 2), numbers(rng, 8)
    yield from structured_data(rng)


def regression_epoch(w: Array, X: Array, y: Array, eta: float, b: int) -> Array:
    for start in range(0, len(y), b):
        w = w - eta * regression.mse_gradient(w, X[start : start + b], y[start : start + b])
    return w


def epoch_cases(rng: Rng) -> Cases:
    yield np.zeros(2), TOY_DESIGN, TOY_Y, 0.1, 2
    for n, d, b in [(6, 1, 2), (7, 2, 3), (5, 3, 1), (4, 2, 4), (10, 3, 4), (3, 1, 8)]:
        yield numbers(rng, d + 1), design(rng, n, d), numbers(rng, n), 0.05, b
    for w, X, y in structured_fits(rng):
        yield w, X, y, 0.05, 3
    # The first batch is fitted already, so its step is 0. The second still has to be taken.
    yield np.array([-2.0, 3.0]), TOY_DESIGN, TOY_Y, 0.1, 2


def _faulty_epoch(w: Array, X: Array, y: Array, eta: float, b: int, fault: str) -> Array:
    first = w
    for start in range(0, len(y), b):
        rows = slice(None) if fault == "all rows" else slice(start, start + b)
        at = first if fault in ("stale", "restarts") else w
        gradient = regression.mse_gradient(at, X[rows], y[rows])
        count = len(y[rows])
        factor = {
            "over b": count / b,
            "over n": count / len(y),
            "size twice": 1 / count,
            "sum": count,
            "uphill": -1,
        }.get(fault, 1)
        w = {"restarts": first, "forgets": 0}.get(fault, w) - eta * gradient * factor
    return w


def _batched(batches: Callable[[int, int], list[slice]]) -> Callable[..., Array]:
    """An epoch over `batches(n, b)`. An empty batch gives NaN, as it does in a learner's code."""

    def epoch(w: Array, X: Array, y: Array, eta: float, b: int) -> Array:
        for rows in batches(len(y), b):
            w = w - eta * X[rows].T @ (X[rows] @ w - y[rows]) / len(y[rows])
        return w

    return epoch


EXERCISES = [
    Code(
        "least_squares",
        regression.least_squares,
        solve_cases,
        topics="8.4",
        forbid="LinearRegression",
        hints=[
            "The normal equations have the form Aw = b, with a square matrix A.",
            "`np.linalg.solve(A, b)` solves them. Here `A` is `X.T @ X`; what is `b`?",
        ],
        mistakes=[
            Mistake(
                "one_feature_at_a_time",
                lambda X, y: X.T @ y / np.diag(X.T @ X),
                "You fit each weight as if the others did not exist. The equations are coupled, "
                "so they must be solved together.",
            ),
            Mistake(
                "divides_by_matrix",
                lambda X, y: (X.T @ y) / (X.T @ X),
                "`/` divides entry by entry, which does not undo a matrix product.",
            ),
            Mistake(
                "solves_for_exact_fit",
                lambda X, y: np.linalg.solve(X, y),
                "Xw = y asks for a line through every point, and has more equations than "
                "unknowns. The normal equations are a square system.",
            ),
            Mistake(
                "whole_lstsq_result",
                lambda X, y: np.linalg.lstsq(X, y),
                "`lstsq` returns four things, and only the first is the weights.",
            ),
            Mistake(
                "entrywise_inverse",
                lambda X, y: 1 / (X.T @ X) @ X.T @ y,
                "`** -1` and `1 /` invert each entry, which does not give the inverse of a matrix.",
            ),
            Mistake(
                "no_inverse",
                lambda X, y: X.T @ X @ X.T @ y,
                "You multiply by XᵀX. To solve for w, that product must be undone.",
            ),
            Mistake(
                "entrywise_product",
                lambda X, y: np.linalg.inv(X.T @ X) * (X.T @ y),
                "`*` multiplies the inverse by Xᵀy entry by entry. The matrix product is `@`.",
            ),
            Mistake(
                "right_side_only",
                lambda X, y: X.T @ y,
                "That is the right side of the normal equations. They still have to be solved.",
            ),
            Mistake(
                "adds_ones",
                lambda X, y: np.linalg.lstsq(features.design_matrix(X), y)[0],
                "You add a column of ones, and get one weight too many. Use `X` as it is.",
            ),
            Mistake(
                "returns_predictions",
                lambda X, y: X @ regression.least_squares(X, y),
                "Those are the fitted predictions. We want the weights that make them.",
            ),
        ],
    ),
    Code(
        "regression_epoch",
        regression_epoch,
        epoch_cases,
        topics="8.4",
        inapplicable=positive("eta"),
        hints=[
            "Loop over the batches. For each, take one step with that batch's gradient.",
            "`range(0, len(y), b)` gives each batch's first row, and a slice may run past the end.",
            "Inside the loop: `w = w - eta * mse_gradient(w, X[rows], y[rows])`.",
        ],
        mistakes=[
            Mistake(
                "drops_short_batch",
                lambda w, X, y, eta, b: regression_epoch(w, X, y[: len(y) // b * b], eta, b),
                "You skip the last, shorter batch. An epoch uses every point.",
            ),
            Mistake(
                "short_batch_over_b",
                partial(_faulty_epoch, fault="over b"),
                "You divide the last batch by `b`, though it holds fewer points than that.",
            ),
            Mistake(
                "stale_weights",
                partial(_faulty_epoch, fault="stale"),
                "All your gradients are taken at the starting weights. Each step should begin "
                "where the last one ended.",
            ),
            Mistake(
                "full_gradient",
                partial(_faulty_epoch, fault="all rows"),
                "Each of your steps uses all the rows. It should see only its own batch.",
            ),
            Mistake(
                "summed_batch",
                partial(_faulty_epoch, fault="sum"),
                "You step along the sum of the batch's gradients, not their mean.",
            ),
            Mistake(
                "climbs",
                partial(_faulty_epoch, fault="uphill"),
                "You step along the gradient, which is uphill.",
            ),
            Mistake(
                "averaged_twice",
                partial(_faulty_epoch, fault="size twice"),
                "You divide by the batch's size twice: `mse_gradient` has averaged already.",
            ),
            Mistake(
                "extra_division_by_b",
                lambda w, X, y, eta, b: regression_epoch(w, X, y, eta / b, b),
                "You divide by `b` a gradient that is an average over the batch already.",
            ),
            Mistake(
                "batch_over_n",
                partial(_faulty_epoch, fault="over n"),
                "You divide each batch's sum by the number of all the rows, not by its own size.",
            ),
            Mistake(
                "extra_two",
                lambda w, X, y, eta, b: regression_epoch(w, X, y, 2 * eta, b),
                "Your steps are twice too long. The 2 from the square cancels the ½ in c.",
            ),
            Mistake(
                "last_step_only",
                partial(_faulty_epoch, fault="restarts"),
                "Every step sets out from the starting weights, so only the last one counts. "
                "Store each result back in `w`.",
            ),
            Mistake(
                "step_replaces_weights",
                partial(_faulty_epoch, fault="forgets"),
                "You replace the weights by the step. It should be subtracted from them.",
            ),
            Mistake(
                "one_full_step",
                lambda w, X, y, eta, b: regression_epoch(w, X, y, eta, len(y)),
                "You take a single step with all the rows. An epoch takes one for each batch.",
            ),
            Mistake(
                "first_batch_only",
                lambda w, X, y, eta, b: regression_epoch(w, X[:b], y[:b], eta, b),
                "You stop after the first batch. Is your `return` inside the loop?",
            ),
            Mistake(
                "last_batch_always_dropped",
                _batched(lambda n, b: [slice(i, i + b) for i in range(0, n - b, b)]),
                "You never reach the last batch. Let the starts run up to n: a slice may pass the "
                "end.",
            ),
            Mistake(
                "batch_for_every_row",
                _batched(lambda n, b: [slice(i, i + b) for i in range(n)]),
                "You start a batch at every row, so they overlap. The starts should be `b` apart.",
            ),
            Mistake(
                "batch_number_as_start",
                _batched(lambda n, b: [slice(i, i + b) for i in range(-(-n // b))]),
                "Your batch number i starts at row i, so the batches overlap. It starts at row i "
                "× b.",
            ),
            Mistake(
                "slice_ends_at_b",
                _batched(lambda n, b: [slice(i, b) for i in range(0, n, b)]),
                "Your later batches are empty. A slice runs from a start to an end, not for a "
                "length.",
            ),
            Mistake(
                "one_row_short",
                _batched(lambda n, b: [slice(i, i + b - 1) for i in range(0, n, b)]),
                "Each batch is one row short. A slice already leaves out its end.",
            ),
            Mistake(
                "one_row_long",
                _batched(lambda n, b: [slice(i, i + b + 1) for i in range(0, n, b)]),
                "Each batch takes one row too many, and overlaps the next.",
            ),
            Mistake(
                "same_batch",
                _batched(lambda n, b: [slice(b) for _ in range(0, n, b)]),
                "Every step uses the first `b` rows. The batch should move on each time.",
            ),
            Mistake(
                "whole_batch_number_as_start",
                _batched(lambda n, b: [slice(i, i + b) for i in range(n // b)]),
                "Your batch number i starts at row i, not at row i × b, and `n // b` leaves out a "
                "short last batch.",
            ),
        ],
    ),
]
