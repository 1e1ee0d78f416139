"""Chapter 9's simulation of how far a training error flatters its fit."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced_design, design, far, numbers, positive
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.regression import least_squares

TRIALS = 400


def optimism_trial(X: Array, w: Array, var: float, rng: Rng) -> tuple[float, float]:
    y = X @ w + rng.normal(0, np.sqrt(var), len(X))
    y_fresh = X @ w + rng.normal(0, np.sqrt(var), len(X))
    y_hat = X @ least_squares(X, y)
    return np.mean((y_hat - y) ** 2), np.mean((y_hat - y_fresh) ** 2)


@dataclass(frozen=True)
class FaultyTrial:
    """A wrong answer that can run all its trials at once, which keeps diagnosis quick."""

    #: The two sets of misses, from the hat matrix H and the two draws of noise. With noise e
    #: on the targets, the fit lies `e @ H` above the truth.
    misses: Callable[[Array, Array, Array], tuple[Array, Array]] = lambda H, e, fresh: (
        e @ H - e,
        e @ H - fresh,
    )
    sd: Callable[[float], float] = np.sqrt
    score: Callable[[Array], Array] = lambda misses: np.mean(misses**2, axis=-1)

    def trials(self, X: Array, var: float, rng: Rng, count: int) -> Array:
        e, fresh = rng.normal(0, self.sd(var), (count, 2, len(X))).swapaxes(0, 1)
        return self.score(np.array(self.misses(X @ np.linalg.pinv(X), e, fresh))).T

    def __call__(self, X: Array, w: Array, var: float, rng: Rng) -> Array:
        return self.trials(X, var, rng, 1)[0]


def average_of_trials(answer: Callable[..., Any], X: Array, w: Array, var: float, rng: Rng) -> Any:
    results: Any
    if isinstance(answer, FaultyTrial):
        results = answer.trials(X, var, rng, TRIALS)
    else:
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


def _perfect_fit(fresh: float, sd: float, n: int) -> str:
    """Why the training error is 0, from the mean and sd of the fresh error in units of σ²."""
    if not far(fresh, 0, sd / np.sqrt(TRIALS)):
        return "not_squared"
    if not far(fresh, 2 / n, sd / np.sqrt(TRIALS)):
        return "squares_the_mean"
    # One squared Gaussian has an sd of √2 times its mean, and an average of several has less.
    return "one_shared_draw" if sd > fresh else "no_training_noise"


EXERCISES = [
    Code(
        "optimism_trial",
        optimism_trial,
        optimism_cases,
        driver=average_of_trials,
        verify=verify_optimism,
        equivalent={
            "X @ w + rng.normal(0, np.sqrt(var), len(X)) -> "
            "X @ w - rng.normal(0, np.sqrt(var), len(X))": "the noise is symmetric"
        },
        topics="9.1",
        inapplicable=positive("var"),
        hints=[
            "There are two sets of targets, but only one fit.",
            "Each set of targets is `X @ w + rng.normal(0, np.sqrt(var), len(X))`.",
            "`y_hat = X @ least_squares(X, y)`. Score that same `y_hat` against both sets.",
        ],
        mistakes=[
            Mistake(
                "same_targets",
                FaultyTrial(lambda H, e, fresh: (e @ H - e, e @ H - e)),
                "Your two errors are equal. The fresh targets need a second draw of the noise, "
                "and the second error must use them.",
            ),
            Mistake(
                "refits",
                FaultyTrial(lambda H, e, fresh: (e @ H - e, fresh @ H - fresh)),
                "You seem to fit again on the fresh targets, which makes both results training "
                "errors. The second should score the first fit.",
            ),
            Mistake(
                "true_weights",
                FaultyTrial(lambda H, e, fresh: (e, fresh)),
                "Both errors average σ², as those of the true `w` would. Use `w` only to make the "
                "targets, and predict with fitted weights.",
            ),
            Mistake(
                "no_fresh_noise",
                FaultyTrial(lambda H, e, fresh: (e @ H - e, e @ H)),
                "Your second error seems to be measured against `X @ w`. Fresh targets are noisy "
                "too.",
            ),
            Mistake(
                "fresh_from_fit",
                FaultyTrial(lambda H, e, fresh: (e @ H - e, fresh)),
                "Your fresh error averages σ², so the fresh targets seem to come from the weights "
                "that predict them. Make them with the true `w`, and predict with the fit. Has "
                "one overwritten the other?",
            ),
            Mistake(
                "noise_on_noise",
                FaultyTrial(lambda H, e, fresh: (e @ H - e, e @ H - e - fresh)),
                "Your fresh targets seem to be the old ones plus more noise. Start again from `X "
                "@ w`.",
            ),
            Mistake(
                "one_shared_draw",
                FaultyTrial(lambda H, e, fresh: (0 * e[:, :1], (e - fresh)[:, :1])),
                "Your fit is perfect, so its targets have no scatter. Each point needs a noise "
                "draw of its own: give `rng.normal` a size.",
            ),
            Mistake(
                "no_training_noise",
                FaultyTrial(lambda H, e, fresh: (0 * e, fresh)),
                "Your training error is 0, as if the first targets were `X @ w`. They are noisy "
                "too.",
            ),
            Mistake(
                "not_squared",
                FaultyTrial(score=lambda misses: misses.mean(axis=-1)),
                "Both errors average 0, so misses of opposite signs cancel. Square each miss.",
            ),
            Mistake(
                "squares_the_mean",
                FaultyTrial(score=lambda misses: misses.mean(axis=-1) ** 2),
                "You seem to average the misses and then square, so opposite signs cancel. Square "
                "each first.",
            ),
            Mistake(
                "takes_root",
                FaultyTrial(score=lambda misses: np.sqrt(np.mean(misses**2, axis=-1))),
                "Those look like RMSEs. The formulas are for mean squared errors.",
            ),
            Mistake(
                "absolute_misses",
                FaultyTrial(score=lambda misses: np.abs(misses).mean(axis=-1)),
                "Those look like mean absolute errors. Square the misses.",
            ),
            Mistake(
                "halves",
                FaultyTrial(score=lambda misses: np.mean(misses**2, axis=-1) / 2),
                "Your errors are half as large as they should be. An MSE has no ½.",
            ),
            Mistake(
                "sums",
                FaultyTrial(score=lambda misses: np.sum(misses**2, axis=-1)),
                "Your errors are n times too large. Average the squared misses over the points.",
                "M9.12",
            ),
            Mistake(
                "variance_as_scale",
                FaultyTrial(sd=lambda var: var),
                "Your noise has variance `var` squared: `rng.normal` takes a standard deviation.",
            ),
            Mistake(
                "ignores_variance",
                FaultyTrial(sd=lambda var: 1),
                "Your noise has variance 1, whatever `var` is. The first argument of `rng.normal` "
                "is the mean, and the second is the standard deviation.",
            ),
            Mistake(
                "uniform_noise",
                FaultyTrial(sd=lambda var: np.sqrt(var / 12)),
                "Your noise has a twelfth of the right variance, as uniform draws from "
                "`rng.random` would. It should be Gaussian.",
            ),
            Mistake(
                "wrong_order",
                FaultyTrial(lambda H, e, fresh: (e @ H - fresh, e @ H - e)),
                "Your first error is the larger. The training error comes first, and it is the "
                "one that the fit has pushed down.",
                "M9.1",
            ),
            Mistake(
                "length_over_n",
                FaultyTrial(
                    score=lambda misses: np.linalg.norm(misses, axis=-1) / misses.shape[-1]
                ),
                "You seem to divide the length of the misses by n. That length is the root of "
                "their sum of squares, so square it.",
            ),
        ],
    ),
]
