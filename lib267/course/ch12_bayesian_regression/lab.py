"""Chapter 12's lab."""

from functools import partial
from typing import Any

import numpy as np
import scipy

from lib267 import bayes, datasets
from lib267.arguments import Array
from lib267.bayes import nig_update, student_interval
from lib267.course.cases import balanced
from lib267.course.ch12_bayesian_regression.intervals import nig_band
from lib267.course.ch12_bayesian_regression.unknown_noise import Nig
from lib267.exercises import Cases, Code, Mistake, Rng


def promise_report(
    x: Array, y: Array, x_test: Array, y_test: Array, prior: Nig, delta: float
) -> tuple[float, float, float]:
    low, high = nig_band(x_test, *nig_update(x, y, *prior), delta)
    w = x @ y / (x @ x)
    plug_in = bayes.posterior_interval(w * x_test, np.mean((y - w * x) ** 2), delta)
    return _share(y_test, low, high), np.mean(high - low) / 2, _share(y_test, *plug_in)


def _share(y: Array, low: Array | float, high: Array | float) -> float:
    return float(np.mean((low <= y) & (y <= high)))


def _faulty_report(*case: Any, fault: str) -> tuple[float, float, float]:
    x, y, x_test, y_test, prior, delta = case
    seen = (x_test, y_test) if fault == "updates on test" else (x, y)
    mu, lam, a, b = prior if fault == "prior" else nig_update(*seen, *prior)
    law = bayes.nig_predictive(x_test, mu, lam, a, b, noise=fault != "no noise")
    low, high = student_interval(*law, delta)
    w = {
        "map slope": mu,
        "ratio": y.sum() / x.sum(),
        "test slope": x_test @ y_test / (x_test @ x_test),
    }.get(fault, x @ y / (x @ x))
    residuals, misses = y - w * x, y_test - w * x_test
    variances: dict[str, float] = {
        "ddof": residuals @ residuals / (len(y) - 1),
        "no root": np.mean(residuals**2) ** 2,
        "centred": residuals.var(),
        "summed": residuals @ residuals,
        "test residuals": np.mean(misses**2),
    }
    tail = 0.025 if fault == "always 95" else delta if fault == "one tail" else delta / 2
    var = variances.get(fault, float(np.mean(residuals**2)))
    reach = scipy.special.ndtri(1 - tail) * np.sqrt(var)
    plug_in = _share(misses, -np.inf if fault == "no abs" else -reach, reach)
    covered = 1.0 if fault == "either end" else _share(y_test, low, high)
    return covered, np.mean(high - low) / 2, plug_in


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


EXERCISES = [
    Code(
        "promise_report",
        promise_report,
        lab_cases,
        points=5,
        rtol=1e-4,
        topics="12.5 12.9",
        equivalent={
            "low <= y_test -> low < y_test": "no target lies exactly on an end",
            "y_test <= high -> y_test < high": "no target lies exactly on an end",
            "np.abs(y_test - w * x_test) <= reach -> np.abs(y_test - w * x_test) < reach": (
                "no target lies exactly on an end"
            ),
        },
        inapplicable={"all zeros in y": "the plug-in band would have no width"},
        hints=[
            "Both bands are learned from `x` and `y` alone. The test points are only scored.",
            "`nig_band(x_test, *nig_update(x, y, *prior), delta)` gives the Bayesian ends.",
            "For the plug-in band, `w = x @ y / (x @ x)`, and σ is the root of the mean of "
            "`(y - w * x) ** 2`.",
        ],
        mistakes=[
            Mistake(
                "band_for_the_mean",
                partial(_faulty_report, fault="no noise"),
                "Your Bayesian band is for the mean response. Single birds scatter around that.",
                "M12.5",
            ),
            Mistake(
                "never_updates",
                partial(_faulty_report, fault="prior"),
                "Your Bayesian band comes from the prior. Update it with the training points first.",
            ),
            Mistake(
                "full_width",
                lambda *case: np.multiply(promise_report(*case), [1, 2, 1]),
                "Your second number is the whole width. We want the distance from the centre to "
                "one end.",
            ),
            Mistake(
                "unbiased_variance",
                partial(_faulty_report, fault="ddof"),
                "Your plug-in variance divides by n - 1. The maximum-likelihood one divides by n.",
            ),
            Mistake(
                "plugs_in_posterior_mean",
                partial(_faulty_report, fault="map slope"),
                "Your plug-in band uses the posterior mean. It should use no prior at all.",
            ),
            Mistake(
                "variance_as_scale",
                partial(_faulty_report, fault="no root"),
                "Your plug-in band reaches z variances to each side, not z standard deviations.",
            ),
            Mistake(
                "centres_residuals",
                partial(_faulty_report, fault="centred"),
                "`np.std` and `np.var` subtract the mean residual, which need not be 0 without an "
                "intercept. Average the squares as they are.",
            ),
            Mistake(
                "sums_residuals",
                partial(_faulty_report, fault="summed"),
                "Your plug-in variance adds the squared residuals up. It should average them.",
            ),
            Mistake(
                "test_residuals",
                partial(_faulty_report, fault="test residuals"),
                "Your plug-in variance comes from the test residuals. Use the training points'.",
            ),
            Mistake(
                "test_slope",
                partial(_faulty_report, fault="test slope"),
                "You fit the plug-in slope to the test points, which are only for scoring.",
            ),
            Mistake(
                "updates_on_test",
                partial(_faulty_report, fault="updates on test"),
                "You update the prior with the test points, which are only for scoring.",
            ),
            Mistake(
                "ratio_of_sums",
                partial(_faulty_report, fault="ratio"),
                "Your plug-in slope is Σy / Σx. Least squares gives Σxy / Σx².",
            ),
            Mistake(
                "always_95",
                partial(_faulty_report, fault="always 95"),
                "Your plug-in z is always 1.96, which is right only for δ = 0.05.",
            ),
            Mistake(
                "one_tail",
                partial(_faulty_report, fault="one tail"),
                "Your plug-in band leaves δ in each tail, so 2δ in all.",
            ),
            Mistake(
                "upper_end_only",
                partial(_faulty_report, fault="no abs"),
                "You count every target below the plug-in band as inside it. Is an absolute value "
                "missing?",
            ),
            Mistake(
                "either_end",
                partial(_faulty_report, fault="either end"),
                "Every target counts as inside your Bayesian band. It must pass both comparisons: "
                "use `&`.",
            ),
            Mistake(
                "scores_training_set",
                lambda x, y, x_test, y_test, *rest: promise_report(x, y, x, y, *rest),
                "You score the bands on the points that they were learned from.",
            ),
        ],
    ),
]
