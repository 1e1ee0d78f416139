"""Chapter 3's prose agrees with its data, and its questions with their working."""

import math
import re

import numpy as np
import pytest
from scipy import stats

from lib267 import check, estimation
from lib267.course.ch03_estimation import estimators, explorers, trade_off

from support import COURSE, caption, quoted, solved

ANSWERS = {name: getattr(e, "answer", None) for name, e in COURSE.chapter(3).exercises.items()}
VISITS = explorers.VISITS


def test_the_population():
    mu, sigma = VISITS.mean(), VISITS.std()
    quoted(
        3,
        f"left {len(VISITS):,} records",
        f"$\\mu = {mu:.2f}$",
        f"$\\sigma = {sigma:.2f}$",
        f"half make {VISITS.max():.0f}",
        f"At n = 25 the standard error is {sigma / 5:.2f}",
    )
    assert solved(3).names["means"].std() == pytest.approx(sigma / 5, rel=0.05)


def test_bias_on_a_die():
    die = np.arange(1.0, 7.0)
    quoted(3, f"short of 6 by {6 - np.maximum.outer(die, die).mean():.2f}")
    for n in (2, 3, 4):
        assert f"n = {n}: the bias is {-1 / n:.3f} times" in solved(3).printed
    assert estimators.exact_bias(estimation.sample_variance, die, 3, die.var()) == pytest.approx(0)
    assert estimators.exact_bias(lambda x: x.std(ddof=1), die, 3, die.std()) < -0.05
    assert "offset 1e+09: yours 1, shortcut 0" in solved(3).printed


def test_coverage():
    def coverage(**settings):
        texts = [caption(explorers.repeated_intervals, k, **settings) for k in range(4)]
        return np.mean([float(text.split("%")[0]) for text in texts])

    assert [coverage(n=10), coverage(n=200)] == pytest.approx([95, 95], abs=1)
    assert coverage(source="doctor visits", estimated=True) == pytest.approx(82, abs=1.5)
    by_t = 1 - 2 * stats.t.sf(1.96, 9)
    assert coverage(estimated=True) == pytest.approx(100 * by_t, abs=1)
    quoted(3, "it is about 82%", f"only about {by_t:.0%}", f"it is {stats.norm.isf(0.025):.3f}")
    assert re.search(r"in 1,000 surveys: 9[45]\.", solved(3).printed)


def test_the_bounds():
    quoted(3, f"that is {0.05**-0.5:.2f} standard errors")
    assert "within Chebyshev's: 99.9%" in solved(3).printed
    assert "Hoeffding 0.27, Chebyshev 0.25," in caption(explorers.bounds_against_truth)
    assert "Hoeffding 0.27, Chebyshev 0.0099," in caption(
        explorers.bounds_against_truth, alpha=0.01
    )
    quoted(3, "from 0.25 to 0.0099, while Hoeffding's stays at 0.27")
    gaussian, truth = 2 * stats.norm.sf(0.04 / np.sqrt(0.0099 / 100)), stats.binom.sf(4, 100, 0.01)
    quoted(3, f"the Gaussian says {gaussian:.5f}, and the truth is about {truth:.3f}")
    rare = caption(explorers.bounds_against_truth, alpha=0.01, eps=0.04)
    assert float(re.search(r"simulated ([\d.]+)", rare)[1]) == pytest.approx(truth, rel=0.2)
    sizes = re.search(r" 0\.05 +(\d+) +(\d+) +(\d+)", solved(3).printed).groups()
    assert sizes == ("97", "500", "185")
    quoted(3, "they ask for {}, {} and {} flips".format(*sizes))


def test_bias_can_pay():
    names = solved(3).names
    assert names["bias"] == pytest.approx(np.minimum(VISITS, 10).mean() - VISITS.mean(), abs=0.03)
    quoted(3, f"too low by about {-names['bias']:.2f} visits")
    assert names["mse"] < VISITS.var() / 10 / 2
    assert "best c is 0.50" in caption(explorers.shrinking_the_mean)
    assert re.match(r"MSE 2.50 .* has 1.00", caption(explorers.shrinking_the_mean, c=0.5, mu=3))
    quoted(3, "the best c is 0.5.", "Its MSE is then 2.50, against 1.00")


def test_the_lab():
    names, var = solved(3).names, VISITS.var()
    gaussian = math.ceil(stats.norm.isf(0.025) ** 2 * var / 0.25)
    missed = np.abs(names["piloted"] - VISITS.mean()) > 0.5
    quoted(
        3,
        f"asks for {math.ceil(77**2 * math.log(40) / 0.5):,} draws",
        f"the margin with {math.ceil(var / 0.05 / 0.25):,}",
        f"About {gaussian} records, under {gaussian / len(VISITS):.0%} of the file",
        f"{100 * np.mean(np.abs(names['planned'] - VISITS.mean()) <= 0.5):.0f} times in 100",
        f"only {1 - missed.mean():.0%} of the time",
        f"in {names['coverage']:.0%} of these surveys",
        f"The median request is {np.median(names['sizes']):.0f}",
    )
    assert np.mean(names["sizes"] < gaussian) > 0.6
    assert np.mean(names["sizes"][missed] < gaussian) > 0.75
    assert names["sizes"].max() < 4000 - 100


def test_the_questions():
    assert ANSWERS["variance_of_average"] == pytest.approx(
        np.full(16, 1 / 16) ** 2 @ np.full(16, 4)
    )
    least = next(n for n in range(1, 9999) if 20 / (n * 0.3**2) <= 0.05)
    assert ANSWERS["chebyshev_survey_size"] == least
    halved = stats.norm(1, 1).expect(lambda mean: (mean / 2 - 1) ** 2)
    assert ANSWERS["halved_mean_error"] == pytest.approx(halved)
    assert [trade_off.shrunken_mean_mse(c, 1, 4, 4) for c in (1, 0.5)] == [1, 0.5]
    for n in (1, 5):
        assert estimators.exact_bias(lambda x: abs(x[0] - 0.5), [0, 1], n, 0) == 0.5
    coarse, sizes = [
        (
            estimation.chebyshev_samples(eps, 0.05, 0.0099),
            estimation.hoeffding_samples(eps, 0.05, 0, 1),
        )
        for eps in (0.01, 0.002)
    ]
    assert coarse == (1980, 18445)
    assert "{:,} against {:,}".format(*sizes) in check("rare_event_bound", "a").message
