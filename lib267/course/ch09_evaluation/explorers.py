"""Chapter 9's explorers."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy
from matplotlib.axes import Axes

from lib267 import regression
from lib267.arguments import Array
from lib267.course.ch09_evaluation import binomial, models
from lib267.course.ch09_evaluation.generalization import best_score_chances
from lib267.course.drawing import one_path, sticks
from lib267.exercises import Rng
from lib267.explorer import LogSlider, Menu, Slider, Toggle, explorer
from lib267.explorer.style import BLACK, BLUE, GREEN, GREY, ORANGE, SKY

Engine = Callable[..., Any]


@explorer(
    topics="9.1 9.2",
    alt="Left: a polynomial fitted to noisy points from a wave. Right: training error falls with "
    "the degree, while validation error falls and then rises.",
    uses="degree_errors",
    degree=Slider("degree", 0, 10, 1),
    n=LogSlider("training points n", 15, 300, 15),
)
def capacity_and_error(
    left: Axes, right: Axes, degree: int, n: int, degree_errors: Engine, rng: Rng
) -> str:
    x, grid, var = rng.uniform(-1, 1, (600, 1)), np.linspace(-1, 1, 150)[:, np.newaxis], 0.1
    y = np.sin(3 * x[:, 0]) + rng.normal(0, np.sqrt(var), len(x))
    on_train, on_validation = degree_errors(x[:n], y[:n], x[300:], y[300:], 10)
    w = regression.least_squares(models.polynomial_features(x[:n], x[:n], degree), y[:n])
    left.plot(x[:n], y[:n], "o", color=BLUE, ms=5 if n < 100 else 3, mew=0, label="training points")
    left.plot(grid, np.sin(3 * grid), "--", color=GREY, label="truth")
    left.plot(grid, models.polynomial_features(x[:n], grid, degree) @ w, color=BLACK, label="fit")
    left.set(xlim=(-1, 1), ylim=(-2.2, 2.2), xlabel="x", ylabel="y", xticks=[-1, 0, 1])
    right.plot(on_train, "o-", color=BLUE, label="training")
    right.plot(on_validation, "s-", color=ORANGE, label="validation")
    right.axhline(var, ls="--", color=GREY, label="noise σ²")
    right.axvline(degree, color=BLACK, lw=1)
    right.set(yscale="log", xlim=(-0.3, 10.3), ylim=(0.005, 20), xlabel="degree", ylabel="MSE")
    return (
        f"Training MSE {on_train[degree]:.3f}, validation MSE {on_validation[degree]:,.3f}. "
        f"The largest weight has size {np.abs(w).max():,.1f}."
    )


@functools.cache
def expected_best(candidates: int, m: int) -> float:
    return best_score_chances(candidates, m) @ np.arange(m + 1) / m


@functools.cache
def _best_by_candidates(m: int) -> tuple[Array, Array]:
    counts = np.unique(np.geomspace(1, 1000, 20).round())
    # The mean of a count is the sum of its chances of exceeding 0, 1, ..., m - 1.
    at_most = scipy.special.bdtr(np.arange(m), m, 0.5)
    return counts, np.mean(1 - at_most ** counts[:, np.newaxis], axis=1)


@explorer(
    topics="9.3",
    alt="Left: coin-flipping candidates' accuracies on the test set and on fresh points are "
    "unrelated. Right: the best test accuracy grows with the number of candidates.",
    candidates=LogSlider("candidates tried", 1, 1000, 20),
    m=LogSlider("test points m", 20, 1000, 100),
)
def selecting_on_the_test_set(left: Axes, right: Axes, candidates: int, m: int, rng: Rng) -> str:
    # Binomial quantiles of fixed draws, so that each candidate keeps its luck as m changes.
    luck = rng.random((2, 1000))[:, :candidates]
    test, fresh = 100 * np.searchsorted(scipy.special.bdtr(np.arange(m + 1), m, 0.5), luck) / m
    winner, (counts, best) = np.argmax(luck[0]), _best_by_candidates(m)
    left.plot(test, fresh, "o", color=GREY, ms=4, mew=0, alpha=0.6, label="candidates")
    left.plot(test[winner], fresh[winner], "*", color=ORANGE, ms=14, label="best on the test set")
    left.set(xlim=(5, 95), ylim=(5, 95), xlabel="test accuracy (%)", ylabel="fresh accuracy (%)")
    right.plot(counts, 100 * best, color=ORANGE, label="on the test set")
    right.axhline(50, ls="--", color=BLACK, label="on fresh points")
    right.axvline(candidates, color=BLACK, lw=1)
    right.set(xscale="log", xlim=(0.9, 1100), ylim=(45, 90))
    right.set(xlabel="candidates tried", ylabel="winner's mean accuracy (%)")
    return (
        f"This winner scores {test[winner]:.0f}% on the test set and {fresh[winner]:.0f}% on fresh "
        f"points. On average, winners score {expected_best(candidates, m):.0%} and 50%."
    )


@explorer(
    topics="9.4",
    alt="Left: one row for each round of cross-validation, with the held-out birds marked. Right: "
    "each round's error, and their mean.",
    uses="k_folds",
    k=Slider("folds k", 2, 10, 5),
    shuffle=Toggle("shuffle first"),
)
def fold_by_fold(left: Axes, right: Axes, k: int, shuffle: bool, k_folds: Engine, rng: Rng) -> str:
    inputs, y = models.RULER[models.TRAIN_ROWS], models.MASS[models.TRAIN_ROWS]
    n, rounds = len(y), np.arange(1, k + 1)
    order = rng.permutation(n) if shuffle else np.arange(n)
    folds = [order[np.asarray(fold, dtype=int)] for fold in k_folds(n, k)]
    scores = []
    for fold in folds:
        y_hat = models.polynomial(2)(np.delete(inputs, fold, 0), np.delete(y, fold), inputs[fold])
        scores.append(np.mean((y_hat - y[fold]) ** 2))
    bars = one_path([np.array([[0, i], [n, i]]) for i in rounds])
    held_in = np.repeat(rounds, [len(fold) for fold in folds])
    left.plot(*bars, color=SKY, lw=9, solid_capstyle="butt", label="fitted")
    left.plot(
        np.concatenate(folds) + 0.5, held_in, "|", color=ORANGE, ms=9, mew=1.2, label="held out"
    )
    left.set(xlim=(0, n), ylim=(10.7, 0.3), xlabel="bird, in the file's order", ylabel="round")
    right.plot(scores, rounds, "o", color=ORANGE, ms=7, label="held-out fold")
    right.axvline(sum(scores) / k, color=BLACK, ls="--", label="mean")
    right.set(xscale="log", xlim=(0.03, 10), ylim=(10.7, 0.3), xlabel="MSE (kg²)", ylabel="round")
    note = "" if shuffle else ' "New sample" matters only when you shuffle.'
    return (
        f"Cross-validated MSE {np.mean(scores):.3f}; the folds range from {min(scores):.3f} to "
        f"{max(scores):.3f}.{note}"
    )


@functools.cache
def _t_statistics(errors: str) -> Array:
    """(ē - μ) / (S / √m) for many test sets, with a row for each m from 2 to 100."""
    noise = np.random.default_rng(1).normal(size=(100, 10_000))
    centred = noise if errors == "Gaussian" else noise**2 - 1
    m = np.arange(2, 101)[:, np.newaxis]
    means, squares = centred.cumsum(axis=0)[1:] / m, (centred**2).cumsum(axis=0)[1:] / m
    return means / np.sqrt((squares - means**2) / (m - 1))


@functools.cache
def _coverage(errors: str) -> tuple[Array, Array]:
    sizes = np.abs(_t_statistics(errors))
    t = scipy.special.stdtrit(np.arange(1, 100), 0.975)[:, np.newaxis]
    return np.mean(sizes <= t, axis=1), np.mean(sizes <= scipy.special.ndtri(0.975), axis=1)


@explorer(
    topics="9.5",
    alt="Left: a histogram of the t statistic, with the t and Gaussian densities. Right: how often "
    "intervals built from each cover the true error, against the size of the test set.",
    m=LogSlider("test points m", 2, 100, 5),
    errors=Menu("the errors are", ["Gaussian", "squares of Gaussians"]),
)
def t_against_z(left: Axes, right: Axes, m: int, errors: str) -> str:
    statistics, (by_t, by_z) = _t_statistics(errors)[m - 2], _coverage(errors)
    counts, edges = np.histogram(statistics, 48, (-6, 6))
    grid, nu = np.linspace(-6, 6, 150), m - 1
    student = (1 + grid**2 / nu) ** (-m / 2) / (np.sqrt(nu) * scipy.special.beta(0.5, nu / 2))
    heights = counts / (len(statistics) * np.diff(edges))
    left.stairs(heights, edges, fill=True, color=GREY, alpha=0.4, label="simulated")
    left.plot(grid, student, color=BLUE, label="t")
    left.plot(
        grid, np.exp(-(grid**2) / 2) / np.sqrt(2 * np.pi), "--", color=ORANGE, label="N(0, 1)"
    )
    left.set(xlim=(-6, 6), ylim=(0, 0.45), xlabel="T = (ē - μ) / (S / √m)", ylabel="density")
    right.plot(np.arange(2, 101), 100 * by_t, color=BLUE, label="using t")
    right.plot(np.arange(2, 101), 100 * by_z, "--", color=ORANGE, label="using z")
    right.axhline(95, color=BLACK, ls=":", lw=1, label="promised")
    right.axvline(m, color=BLACK, lw=1)
    right.set(xscale="log", xlim=(1.9, 105), ylim=(55, 100))
    right.set(xlabel="test points m", ylabel="intervals that cover μ (%)")
    return (
        f"Of {len(statistics):,} test sets, the t interval covers μ in {by_t[m - 2]:.0%} and the "
        f"z interval in {by_z[m - 2]:.0%}."
    )


def _p_text(p: float) -> str:
    return "p < 0.00001" if p < 1e-5 else f"p = {p:.5f}"


@explorer(
    topics="9.6 9.8 9.9",
    alt="Left: two models' errors on the same points, joined in pairs, with an interval for each "
    "mean. Right: the differences, with an interval for theirs.",
    uses="t_interval binomial_p paired_t_test",
    gain=Slider("true mean gain", 0, 2, 0.6, step=0.1),
    spread=Slider("sd of points' difficulty", 0, 3, 2, step=0.1),
    m=Slider("test points m", 5, 100, 20, step=5),
)
def three_comparisons(
    left: Axes,
    right: Axes,
    gain: float,
    spread: float,
    m: int,
    t_interval: Engine,
    binomial_p: Engine,
    paired_t_test: Engine,
    rng: Rng,
) -> str:
    difficulty, luck, other_luck = rng.normal(size=(100, 3))[:m].T
    baseline = 10 + spread * difficulty + luck / 2
    new = 10 - gain + spread * difficulty + other_luck / 2
    d, points = baseline - new, np.arange(1, m + 1)
    first, second, paired = (t_interval(errors, 0.05) for errors in (baseline, new, d))
    pairs = one_path([np.array([[0.15, a], [0.85, b]]) for a, b in zip(baseline, new, strict=True)])
    left.plot(*pairs, color=GREY, lw=0.7, label="one test point")
    lows, highs = np.array([first, second]).T
    sticks(left, np.array([0, 1]), lows, highs, color=BLUE, lw=7, label="95% interval")
    left.axhline(lows[0], color=BLUE, ls=":", lw=1.2, label="baseline's low end")
    left.set(xlim=(-0.25, 1.25), ylim=(0, 20), xlabel="model", ylabel="error")
    left.set(xticks=[0, 1], xticklabels=["baseline", "new"])
    right.axhline(0, color=BLACK, lw=1)
    right.plot(points[d > 0], d[d > 0], "^", color=GREEN, mew=0, ms=6, label="win")
    right.plot(points[d < 0], d[d < 0], "v", color=ORANGE, mew=0, ms=6, label="loss")
    sticks(right, np.array([-6]), *paired, color=BLUE, lw=7, label="95% interval")
    right.set(xlim=(-12, 102), ylim=(-2.5, 4.5), xlabel="test point", ylabel="baseline - new")
    wins = int(np.sum(d > 0))
    return (
        f"The intervals {'overlap' if lows.max() <= highs.min() else 'are disjoint'}. "
        f"Binomial test: {wins} wins in {m}, {_p_text(binomial_p(wins, m))}. "
        f"Paired t-test: {_p_text(paired_t_test(baseline, new)[1])}."
    )


@functools.cache
def _thresholds(alpha: float) -> Array:
    """The fewest wins that reject, for each m from 1 to 100."""
    return np.array([binomial.least_significant_wins(m, alpha) for m in range(1, 101)])


@explorer(
    topics="9.7 9.11",
    alt="Left: the distribution of wins under the null hypothesis, above that under the true win "
    "rate, cut where the test starts to reject. Right: power and type I error against m.",
    uses="binomial_power",
    rate=Slider("true win rate θ", 0.52, 0.9, 0.7, step=0.02),
    m=Slider("test points m", 4, 100, 20),
    alpha=LogSlider("level α", 0.001, 0.3, 0.05),
)
def errors_and_power(
    left: Axes, right: Axes, rate: float, m: int, alpha: float, binomial_power: Engine
) -> str:
    wins, sizes, thresholds = np.arange(m + 1), np.arange(1, 101), _thresholds(alpha)
    needed = thresholds[m - 1]
    rejects, width = wins >= needed, min(7, 150 / m)
    for chance, base, wrong, colour, name in [
        (0.5, 1.2, rejects, ORANGE, "type I"),
        (rate, 0, ~rejects, BLUE, "type II"),
    ]:
        heights = np.diff(scipy.special.bdtr(wins, m, chance), prepend=0)
        tops = base + heights / heights.max()
        sticks(left, wins[~wrong] / m, base, tops[~wrong], color=GREY, lw=width)
        sticks(left, wins[wrong] / m, base, tops[wrong], color=colour, lw=width)
        left.plot([], [], color=colour, lw=5, label=name)
    left.axvline(min((needed - 0.5) / m, 1.04), color=BLACK, ls="--", lw=1, label="reject beyond")
    left.set(xlim=(-0.05, 1.05), ylim=(0, 2.3), xlabel="share of wins")
    left.set(yticks=[0, 1.2], yticklabels=["rate θ", "rate ½"], ylabel="relative probability")
    right.plot(sizes, scipy.special.bdtrc(thresholds - 1, sizes, rate), color=GREEN, label="power")
    right.plot(sizes, scipy.special.bdtrc(thresholds - 1, sizes, 0.5), color=ORANGE, label="type I")
    right.axvline(m, color=BLACK, lw=1)
    right.set(
        xlim=(0, 101), ylim=(-0.02, 1.02), xlabel="test points m", ylabel="chance of rejecting"
    )
    power, false_alarm = binomial_power(m, rate, alpha), binomial_power(m, 0.5, alpha)
    rule = f"Reject at {needed} wins or more." if needed <= m else "No result can reject."
    return (
        f"{rule} Type I error {false_alarm:.3f}, type II error {1 - power:.3f}, power {power:.3f}."
    )


GAINS = np.linspace(0, 1.5, 16)
#: Each has mean 0 and variance 1.
SHAPES: dict[str, Callable[[Rng, tuple[int, int]], Array]] = {
    "Gaussian": lambda rng, size: rng.normal(size=size),
    "with outliers": lambda rng, size: (
        rng.normal(size=size) * np.where(rng.random(size) < 0.1, 10, 1) / np.sqrt(10.9)
    ),
    "skewed": lambda rng, size: 1 - rng.exponential(size=size),
}


@functools.cache
def _differences(shape: str) -> tuple[Array, Array, Array]:
    """Many test sets of differences, one to a row, and their histogram."""
    draws = SHAPES[shape](np.random.default_rng(0), (5000, 50))
    counts, edges = np.histogram(draws, 80, (-5, 5))
    return draws, counts / (draws.size * np.diff(edges)), edges


@functools.cache
def rejection_rates(shape: str, m: int) -> tuple[Array, Array]:
    """How often the t-test and the binomial test reject at α = 0.05, for each of GAINS."""
    d, gains = _differences(shape)[0][:, :m], GAINS[:, np.newaxis]
    t = (d.mean(axis=1) + gains) / (d.std(axis=1, ddof=1) / np.sqrt(m))
    rates = np.array([np.mean(_differences(shape)[0] > -gain) for gain in GAINS])
    by_wins = scipy.special.bdtrc(binomial.least_significant_wins(m, 0.05) - 1, m, rates)
    return np.mean(t >= scipy.special.stdtrit(m - 1, 0.95), axis=1), by_wins


@explorer(
    topics="9.10 9.11",
    alt="Left: the distribution of the differences. Right: how often the paired t-test and the "
    "binomial test reject, against the true mean gain.",
    shape=Menu("the differences are", list(SHAPES)),
    gain=Slider("true mean gain", 0, 1.5, 0.5, step=0.1),
    m=Slider("test points m", 4, 50, 18),
)
def choosing_a_test(left: Axes, right: Axes, shape: str, gain: float, m: int) -> str:
    (_, heights, edges), (by_t, by_wins) = _differences(shape), rejection_rates(shape, m)
    left.stairs(heights, edges + gain, fill=True, color=SKY)
    left.axvline(0, color=BLACK, lw=1, label="tie")
    left.axvline(gain, color=BLACK, ls="--", label="mean")
    left.set(xlim=(-3.5, 4.5), ylim=(0, 1.3), xlabel="difference d", ylabel="density")
    right.plot(GAINS, by_t, color=BLUE, label="paired t-test")
    right.plot(GAINS, by_wins, "--", color=ORANGE, label="binomial test")
    right.axhline(0.05, color=BLACK, ls=":", lw=1, label="α")
    right.axvline(gain, color=BLACK, lw=1)
    right.set(xlim=(-0.02, 1.52), ylim=(-0.02, 1.02))
    right.set(xlabel="true mean gain", ylabel="chance of rejecting")
    return (
        f"The t-test rejects on {np.interp(gain, GAINS, by_t):.0%} of test sets, and the binomial "
        f"test on {np.interp(gain, GAINS, by_wins):.0%}."
    )
