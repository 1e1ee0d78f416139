"""Chapter 8's prose agrees with its data, and its questions with their working."""

import math

import numpy as np
import pytest

from lib267.course.cases import TOY_DESIGN, TOY_Y
from lib267.course.ch08_linear_regression import explorers

from support import COURSE, caption, quoted, solved

ANSWERS = {name: getattr(e, "answer", None) for name, e in COURSE.chapter(8).exercises.items()}


def test_the_line():
    names = solved(8).names
    w, residuals, X = names["w_best"], names["residuals"], names["X"]
    quoted(
        8,
        f"the other {len(X)}",
        f"weighs about {w[0]:.2f} kg, each further centimetre adds {w[1]:.2f} kg",
        f"typical miss is {residuals.std():.2f} kg",
        f"$c = {residuals.var() / 2:.3f}$",
        f"the mean of $x^2$ is {np.mean(X[:, 1] ** 2):.1f}",
    )
    ends = (names["flipper"] < 185) | (names["flipper"] > 220)
    assert residuals[ends].mean() < 0 < residuals[~ends].mean()
    assert np.abs(names["w"] - w).max() < 0.03


def test_scaling_decides_whether_descent_arrives():
    X = np.column_stack([np.ones(249), explorers.UNITS["cm above 170 mm"]])
    limit = 2 / np.linalg.eigvalsh(X.T @ X / 249)[-1]
    quoted(8, f"above {limit:.2f} diverges")
    for eta in explorers.descent_and_scaling.controls["eta"].stops:
        assert "c(w) = 0.08" not in caption(explorers.descent_and_scaling, eta=eta)
    assert "c(w) = 0.080" in caption(explorers.descent_and_scaling, units="standardised", eta=1)


def test_the_lab():
    run = solved(8)
    on_test, on_train = run.names["on_test"], run.names["on_train"]
    quoted(
        8,
        f"typical error of {on_test[2, 0]:.2f} kg**, about {on_test[2, 0] / run.names['mass'].mean():.0%}",
        f"off by {on_test[2, 1]:.2f} kg",
        f"with {math.comb(8, 5)} weights",
        f"test error is {on_test[5, 0]:.2f} kg",
    )
    assert (np.diff(on_train[:, 0]) < 0).all()
    assert np.argmin(on_test[:, 0]) == 3
    assert run.names["test_mass"].std() < run.names["mass"].std()
    assert f"scikit-learn: {on_test[2, 0]:.3f} kg" in run.printed


def test_the_questions():
    assert ANSWERS["toy_intercept"] == pytest.approx(np.linalg.lstsq(TOY_DESIGN, TOY_Y)[0][0])
    line, parabola = (np.polyval(np.polyfit([0, 1, 2], [0, 2, 2], p), 4) for p in (1, 2))
    assert ANSWERS["parabola_at_four"] == pytest.approx(parabola)
    quoted(8, f"predicts {line:.2f} at")
    assert ANSWERS["monomial_count"] == math.comb(11, 3)
