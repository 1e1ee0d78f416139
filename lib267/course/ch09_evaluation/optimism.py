"""Chapter 9's simulation of the optimism of a training error."""

from collections.abc import Callable
from typing import Any

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced_design, design, far, negatives, numbers, positive, several
from lib267.exercises import Cases, Rng, code
from lib267.regression import least_squares

TRIALS = 400


def average_of_trials(answer: Callable[..., Any], X: Array, w: Array, var: float, rng: Rng) -> Any:
    results = [answer(X, w, var, rng) for _ in range(TRIALS)]
    if results[0] is None:
        return None
    return {"averages": np.mean(results, axis=0), "sds": np.std(results, axis=0)}


def optimism_cases(rng: Rng) -> Cases:
    for n, d, var in [(5, 2, 9.0), (60, 0, round(rng.uniform(0.05, 0.15), 2))]:
        yield design(rng, n, d), numbers(rng, d + 1, mean=3, sd=0.5), var, rng
    X = balanced_design(rng, 8, 3)
    for w in ([1.5, 0.0, 1.5, -3.0], [0.0, 0.0, 0.0, 0.0]):
        yield X, np.array(w), 4.0, rng
    yield np.column_stack([np.ones(6), negatives(rng, 6)]), negatives(rng, 2), 4.0, rng


def _perfect_fit(fresh: float, sd: float, n: int) -> str:
    """Why the training error is 0, from the mean and sd of the fresh error in units of σ²."""
    if not far(fresh, 0, sd / np.sqrt(TRIALS)):
        return "not_squared"
    if not far(fresh, 2 / n, sd / np.sqrt(TRIALS)):
        return "squares_the_mean"
    # One squared Gaussian has an sd of √2 times its mean, and an average of several has less.
    return "one_shared_draw" if sd > fresh else "no_training_noise"


def verify_optimism(
    summary: dict[str, Array], X: Array, _: Array, var: float, __: Rng
) -> str | None:
    got, sds = summary["averages"], summary["sds"]
    n, q = X.shape
    means = var * np.array([n - q, n + q]) / n
    # The residuals have covariance σ²(I - H), and σ²(I + H) on fresh targets; H projects onto X.
    errors = var * np.sqrt(2 * np.array([n - q, n + 3 * q]) / TRIALS) / n
    if not far(got, means, errors):
        # With many points an MSE is nearly Gaussian, so its log sd has a known standard error.
        if n >= 50 and far(np.log(sds / errors / np.sqrt(TRIALS)), 0, np.sqrt(0.6 / TRIALS)):
            return (
                "Your errors are right on average, but not in spread. Is every noise draw separate?"
            )
        return None
    if np.isclose(*got):
        return "same_targets"
    if (sds < 1e-9 * var).all():
        return "Every call gives the same result. Draw from `rng`, and do not seed a new generator."
    if abs(got[0]) < 1e-9 * var:
        return _perfect_fit(got[1] / var, sds[1] / var, n)
    signatures = {
        "variance_as_scale": var * means,
        "ignores_variance": means / var,
        "sums": n * means,
        "halves": means / 2,
        "wrong_order": means[::-1],
        "true_weights": [var, var],
        "refits": [means[0], means[0]],
        "no_fresh_noise": [means[0], var * q / n],
        "fresh_from_fit": [means[0], var],
        "noise_on_noise": [means[0], means[0] + var],
        "takes_root": np.sqrt(means),
        "length_over_n": np.sqrt(means / n),
        "absolute_misses": np.sqrt(2 / np.pi * means),
        "uniform_noise": means / 12,
    }
    gaps = {name: np.abs(np.log(np.divide(got, pair))).max() for name, pair in signatures.items()}
    nearest = min(gaps, key=gaps.__getitem__)
    if gaps[nearest] < 0.2:
        return nearest
    return (
        f"Over {TRIALS} calls your two errors average {got[0]:.3g} and {got[1]:.3g}, but they "
        f"should be near {means[0]:.3g} and {means[1]:.3g}. Check that each point gets Gaussian "
        "noise of its own, and that both results are mean squared errors."
    )


@code(
    cases=optimism_cases,
    topics="9.1",
    driver=average_of_trials,
    verify=verify_optimism,
    inapplicable=positive("var")
    | several("X", "a fit through every point has no training error to test"),
    equivalent={
        "X @ w + rng.normal(0, np.sqrt(var), len(X)) -> "
        "X @ w - rng.normal(0, np.sqrt(var), len(X))": "the noise is symmetric"
    },
)
def optimism_trial(X: Array, w: Array, var: float, rng: Rng) -> tuple[float, float]:
    """One fit's MSE on its own targets, and on fresh targets at the same inputs.

    X: shape (n, q), with its ones already. w: the true weights, shape (q,).
    var: the noise variance. rng: a generator. Returns two numbers: (training, fresh).
    """
    y = X @ w + rng.normal(0, np.sqrt(var), len(X))
    y_fresh = X @ w + rng.normal(0, np.sqrt(var), len(X))
    y_hat = X @ least_squares(X, y)
    return np.mean((y_hat - y) ** 2), np.mean((y_hat - y_fresh) ** 2)
