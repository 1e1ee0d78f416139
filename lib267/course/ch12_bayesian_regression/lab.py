"""Chapter 12's lab."""

import numpy as np

from lib267 import datasets
from lib267.arguments import Array
from lib267.course.cases import balanced, several
from lib267.course.ch12_bayesian_regression.intervals import nig_band
from lib267.course.ch12_bayesian_regression.unknown_noise import Nig, nig_update
from lib267.course.deferred import stats
from lib267.exercises import Cases, Rng, code


def lab_cases(rng: Rng) -> Cases:
    birds = datasets.load("penguins")
    x, y = (birds["flipper_length_mm"] / 200) ** 3, birds["body_mass_g"] / 1000
    for n, m, prior, delta in [
        (6, 12, (5.0, 0.25, 2.0, 0.25), 0.05),
        (3, 150, (3.0, 2.0, 3.0, 0.5), 0.3),
        (4, 200, (4.5, 1.5, 1.0, 0.1), 0.5),
    ]:
        train, test = np.split(rng.permutation(len(y))[: n + m], [n])
        yield x[train], y[train], x[test], y[test], prior, delta
    # A line through the origin fits these badly, so its residuals are far from averaging 0.
    train, test = np.split(rng.permutation(len(y))[:208], [8])
    yield x[train] - 1, y[train], x[test] - 1, y[test], (2.0, 0.5, 2.0, 1.0), 0.3
    prior = 0.0, 2.0, 3.0, 0.5
    yield balanced(rng, 7), balanced(rng, 7), balanced(rng, 9), balanced(rng, 9), prior, 0.3
    yield x[train], y[train], np.zeros(3), np.zeros(3), prior, 0.3
    yield -x[train], -y[train], -x[test], -y[test], (4.0, 2.0, 3.0, 0.5), 0.3
    yield np.array([1.0, 2.0]), np.array([3.0, 2.5]), np.array([1.5]), np.array([2.0]), prior, 0.3


@code(
    cases=lab_cases,
    topics="12.5 12.9",
    points=5,
    rtol=1e-4,
    inapplicable={"all zeros in y": "the plug-in band would have no width"}
    | {"all zeros in x": "such inputs say nothing about the slope"}
    | several("x", "one point leaves the plug-in interval no width"),
    equivalent={
        "low <= y_test -> low < y_test": "no target lies exactly on an end",
        "y_test <= high -> y_test < high": "no target lies exactly on an end",
        "np.abs(y_test - w * x_test) <= margin -> np.abs(y_test - w * x_test) < margin": (
            "no target lies exactly on an end"
        ),
    },
)
def promise_report(
    x: Array, y: Array, x_test: Array, y_test: Array, prior: Nig, delta: float
) -> tuple[float | np.floating, float, float]:
    """How well the Bayesian and the plug-in prediction intervals cover new targets.

    x, y: shape (n,). x_test, y_test: shape (m,). prior: (mu0, lam, a0, b0). delta: a number.
    Returns three numbers: (Bayesian coverage, Bayesian mean half-width, plug-in coverage).
    """
    low, high = nig_band(x_test, *nig_update(x, y, *prior), delta)
    covered = np.mean((low <= y_test) & (y_test <= high))
    w = x @ y / (x @ x)
    # The plug-in interval uses no prior, and has the same half-width at every input.
    margin = stats.norm.ppf(1 - delta / 2) * np.sqrt(np.mean((y - w * x) ** 2))
    return covered, np.mean(high - low) / 2, np.mean(np.abs(y_test - w * x_test) <= margin)
