"""Chapter 13's prose agrees with its data, and its capstone passes only honest work."""

import re
from functools import partial
from types import FunctionType

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.linear_model import Lasso, SGDRegressor
from sklearn.neural_network import MLPRegressor

from lib267 import bases, datasets, heteroscedastic, network, regression
from lib267 import optimize as descent
from lib267.course.cases import TOY_X, TOY_Y
from lib267.course.ch13_model_families import (
    bagging,
    capstone,
    diagrams,
    explorers,
    likelihood,
    noise,
    noise_network,
    selection,
    trees,
)
from lib267.features import design_matrix, polynomial_features
from lib267.gaussian_process import RadialKernel, gp_draws, gp_predict
from lib267.lasso import lasso

from support import COURSE, assessed, caption, quoted, solved

EXERCISES = COURSE.chapter(13).exercises
WAVES, PROCESS, BOTH = "cubic + waves", "cubic + process", "cubic + waves + process"


def figures(explorer, **values):
    """The numbers in an explorer's caption, as they are printed."""
    return re.findall(r"-?\d+(?:\.\d+)?%?", caption(explorer, **values).replace(",", ""))


def test_the_scores():
    run = solved(13)
    names, scores = run.names, run.names["scores"]
    quoted(
        13,
        f"{len(names['training'])} are for training and {len(names['validation'])} for",
        f"the {len(names['lost']):,} lost weeks",
        f"line's RMSE is {scores['line']:.2f} ppm",
        f"both score {scores['cubic']:.2f} ppm",
        f"both score {scores['bumps']:.2f} ppm",
        f"down to {scores['cubic + waves']:.2f} ppm",
        f"One tree scores {scores['one tree']:.2f} ppm, and the forest {scores['forest']:.2f}.",
        f"process scores {scores['cubic + process']:.2f} ppm",
        f"network of {len(names['differences'])} parameters",
        f"{len(network.flatten(names['deep'])):,} parameters can do no more",
        f"fallen to about {bases.radial_basis([3], [0], 1).item():.2f}",
    )
    assert scores["network"] == pytest.approx(scores["cubic"], abs=0.05)
    assert names["ranked"][-5:] == ["one tree", "forest", PROCESS, WAVES, BOTH]
    assert names["Phi"].shape[1] - names["cubic"].shape[1] == 4
    assert names["staircase"][0] < names["staircase"][2] == names["staircase"][3]
    assert names["gap"] < 1e-9
    assert "mean 2.000 and variance 0.267" in run.printed
    assert "ridge agrees: True\nprocess agrees: True" in run.printed


def test_the_waves_and_the_process_are_too_close_to_call():
    run = solved(13)
    scores, residuals = run.names["scores"], run.names["residuals_val"]

    def p(one, other):
        theirs = stats.ttest_rel(residuals[one] ** 2, residuals[other] ** 2).pvalue
        assert run.names["two_sided_p"](one, other) == pytest.approx(theirs)
        return theirs

    quoted(
        13,
        f"waves scored {scores[WAVES]:.2f} ppm and the process {scores[PROCESS]:.2f}.",
        f"With $p = {p(WAVES, PROCESS):.2f}$, **{len(residuals[WAVES])} weeks",
        f"Together they score {scores[BOTH]:.2f} ppm",
        f"The second is {p('cubic', 'network'):.2f},",
    )
    rows = np.array([row.split() for row in re.findall(r"^length (.*)", run.printed, re.M)], float)
    lengths, errors = rows[:4, 0], rows[:4, 1:]
    quoted(
        13, f"At {lengths[errors.min(axis=1).argmin()]} years the", f"best of {errors.size} scores"
    )
    assert errors[2:].min() > 2
    assert errors.size * p(WAVES, BOTH) < 0.001
    assert np.diff(np.sort(run.names["year"])).mean() > 2 * lengths[0]


def test_the_optional_labs():
    names = solved(13).names
    (before, after), (_, stuck) = names["searches"]
    quoted(
        13,
        f"falls from {before:.0f} to {after:.0f}.",
        f"with an RMSE of {stuck:.0f}.",
        f"NLL from {names['nll_constant']:.0f} to {names['nll_learned']:.0f}.",
        f"with {len(names['kept'])} of the households. The other {len(names['held'])} are",
    )
    peaks = optimize.minimize(names["sunspot_rmse"], [1956, 1967, 1978, 1989], tol=0.01)
    heights = partial(np.interp, xp=names["sun_year"], fp=names["spots"])
    assert peaks.fun == pytest.approx(after)
    assert heights(names["found"].x).max() < 30 < 100 < heights(peaks.x).min()

    def mean_nll(theta):
        layers, rows = network.unflatten(theta, names["first_layers"]), names["kept"]
        mu, log_var = network.network_forward(layers, names["inputs"][rows])[-1].T
        return -stats.norm.logpdf(names["spent"][rows], mu, np.exp(log_var / 2)).mean()

    theta = network.flatten(names["first_layers"])
    differences = descent.finite_difference_gradient(mean_nll, theta)
    assert names["two_output_gradient"](theta) == pytest.approx(differences, abs=1e-6)


def with_values(name, **values):
    """A function of the lesson, with some of the notebook's variables changed."""
    names = solved(13).names
    return FunctionType(names[name].__code__, names | values | {"print": lambda *_: None})


def scores_on_a_split(seed):
    names, co2 = solved(13).names, datasets.load("co2")
    order = np.random.default_rng(seed).permutation(2225)
    (x_val, x, x_lost), (y_val, y, y_lost) = (
        np.split(co2[c][order], [125, 500]) for c in ("year", "ppm")
    )
    cubics = [polynomial_features((t - 1980) / 22, 3)[:, 1:] for t in (x, x_val)]
    Phis = [
        np.hstack([c, bases.fourier_basis(t, [1, 2])])
        for c, t in zip(cubics, (x, x_val), strict=True)
    ]
    with_process = with_values("with_process", year=x, ppm=y, year_val=x_val, ppm_val=y_val)
    predictions = {
        "cubic": bases.basis_predictions(cubics[0], y, 0.001, cubics[1]),
        "tree": names["tree_family"](x, y, x_val),
        "forest": bagging.bagged_predictions(names["tree_family"], x, y, names["samples"], x_val),
        WAVES: bases.basis_predictions(Phis[0], y, 0.001, Phis[1]),
        PROCESS: with_process(*cubics),
        BOTH: with_process(*Phis),
    }
    mean, low, high = capstone.fill_the_gaps(np.append(x_val, x), np.append(y_val, y), x_lost[:600])
    return {name: np.sqrt(np.mean((f - y_val) ** 2)) for name, f in predictions.items()} | {
        "test": np.sqrt(np.mean((mean - y_lost[:600]) ** 2)),
        "coverage": np.mean((low <= y_lost[:600]) & (y_lost[:600] <= high)),
    }


@pytest.mark.slow
def test_the_conclusions_on_thirty_splits():
    runs = [scores_on_a_split(seed) for seed in range(30)]
    of = {name: np.array([run[name] for run in runs]) for name in runs[0]}
    for name in ("cubic", "forest", WAVES, PROCESS, BOTH):
        assert of[name][0] == pytest.approx(solved(13).names["scores"][name])
    wins = np.sum(of[WAVES] < of[PROCESS])
    quoted(
        13,
        f"beat the single tree in {np.sum(of['forest'] < of['tree'])}.",
        f"beat the process in {wins}, and lost in the other {30 - wins}.",
        f"beat both in all {np.sum(of[BOTH] < np.minimum(of[WAVES], of[PROCESS]))},",
        f"from {of['test'].min():.2f} to {of['test'].max():.2f} ppm",
        f"coverage from {of['coverage'].min():.0%} to {of['coverage'].max():.0%}",
    )
    assert (np.maximum(of[WAVES], of[PROCESS]) < of["forest"]).all()
    assert (np.maximum(of["tree"], of["forest"]) < of["cubic"]).all()


@pytest.mark.slow
def test_noise_makes_boosting_overfit_and_bagging_help():
    errors = np.array([explorers._boosting(1.0, 1.5, seed)[2][1] for seed in range(30)])
    quoted(13, f"a median of {np.median(errors[:, -1] / errors.min(axis=1)) - 1:.0%} above")
    names = solved(13).names
    x, new, tree = names["year"], names["year_val"], names["tree_family"]
    for seed in range(5):
        y = np.random.default_rng(seed).normal(names["ppm"], 3)
        one, forest = (
            np.sqrt(np.mean((f - names["ppm_val"]) ** 2))
            for f in (
                tree(x, y, new),
                bagging.bagged_predictions(tree, x, y, names["samples"], new),
            )
        )
        assert forest / one < names["scores"]["forest"] / names["scores"]["one tree"]


@pytest.mark.slow
def test_learned_variances_win_on_thirty_splits():
    names, wins = solved(13).names, 0
    y, nll = names["spent"], heteroscedastic.heteroscedastic_nll
    for seed in range(30):
        held, kept = np.split(np.random.default_rng(seed).permutation(235), [75])
        first = network.random_layers([1, 3, 2], np.random.default_rng(seed))
        gradient = with_values("two_output_gradient", kept=kept, first_layers=first)
        path = descent.descend(
            gradient, network.flatten(first), descent.AdaGrad(0.2, eps=0.01), 300
        )
        mu, log_var = network.network_forward(network.unflatten(path[-1], first), names["inputs"])[
            -1
        ].T
        constant = np.full(75, np.log(np.mean((mu - y)[kept] ** 2)))
        wins += nll(y[held], mu[held], log_var[held]) < nll(y[held], mu[held], constant)
    quoted(13, f"in all {wins} random splits")


def listed(values, digits=2):
    return "(" + ", ".join(f"{value:g}" for value in np.round(values, digits) + 0.0) + ")"


def matrix(rows):
    body = r" \\ ".join(" & ".join(f"{v:g}" for v in row) for row in np.round(rows, 3) + 0.0)
    return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"


def test_the_examples_on_the_likelihood():
    y, f, other = np.array([[3, 5, 4, 8], [4, 4, 6, 6], [3, 6, 4, 7]])
    S = np.sum((f - y) ** 2)
    for var in (1, 2.5, 10):
        nll = -stats.norm.logpdf(y, f, var**0.5).sum()
        quoted(13, f"| {var} | {S / 2 / var:.2f} | {nll - S / 2 / var:.2f} | {nll:.2f} |")
    var, nll = likelihood.fitted_noise(y, other)
    assert nll == pytest.approx(len(y) / 2 * (1 + np.log(2 * np.pi * var)))
    quoted(13, listed(y), listed(f), f"{listed(f - y)}$, so $S = {S}$", listed(other - y))
    quoted(13, rf"\hat\sigma^2 = {var}$. The NLL is $2 + 2 \ln \pi = {nll:.2f}$")
    assert np.diff(stats.laplace(scale=0.5).logpdf([0, 1])) == pytest.approx(-8 / (2 * 2))


def test_the_examples_on_bases():
    hill = bases.tanh_basis([2, 6], [-1, -3]) @ [1, -1]
    quoted(13, f"(-{np.tanh(1):.3f}) = {hill[0]:.2f}$", f"{np.tanh(3):.3f} = {hill[1]:.3f}$")
    Phi = bases.radial_basis([0, 1, 2, 3], [0, 2], 1)
    f = 1 + Phi @ [2, -1]
    quoted(13, *(f"| {x} | {Phi[x, 0]:.3f} | {Phi[x, 1]:.3f} | {f[x]:.2f} |" for x in range(3)))
    quoted(13, f"= {Phi[3, 0]:.3f}$. Find", f"f(3) = {f[3]:.2f}$")
    X, y = design_matrix(bases.fourier_basis(np.arange(4) / 4, [1])), np.array([9, 8, 1, 2])
    plain, shrunk = (regression.ridge(X, y, lam) for lam in (0, 2))
    quoted(13, listed(y), matrix(X), matrix(X.T @ X), matrix(X.T @ y[:, None]))
    quoted(
        13,
        f"$b = {plain[0]:g}$ and $w = {listed(plain[1:])}$",
        f"$b = {shrunk[0]:g}$, but $w = {listed(shrunk[1:])}$",
        f"halved, to {np.hypot(*shrunk[1:]):g}.",
    )
    for centre in (-2, -1, 2, 3):
        f = bases.radial_basis([3], [centre], 1).item()
        quoted(13, f"| {centre} | {f:.3f} | {(f - 1) ** 2 / 2:.3f} |")
    near, far = (
        likelihood.link_gradient(np.array([b, 1]), np.array([[1, 2]]), np.array([0.9]))
        for b in (-2, -7)
    )
    f = special.expit(-5)
    quoted(13, f"= {listed(near)}$", f"gradient is ${listed(far, 3)}$", f"$f = {f:.4f}$")
    quoted(13, f"${f - 0.9:.3f}$, but $f(1 - f)$ is only {f * (1 - f):.4f}")


def test_the_examples_on_networks():
    x, y, *start = diagrams.ONE_UNIT

    def predict(theta):
        return theta[2] * np.tanh(theta[0] * x + theta[1])

    first, second = (
        descent.finite_difference_gradient(
            lambda t, y=y: (predict(t) - y) ** 2 / 2, np.array(start)
        )
        for y in (y, 2.3)
    )
    # The lesson rounds h to 0.6, which moves the last digit.
    assert first == pytest.approx([3.072, 1.536, 0.48], abs=2e-3)
    moved = start - 0.05 * first
    quoted(
        13,
        "$W = {:g}$, $b = {:g}$ and $v = {:g}$".format(*start),
        r"\times x = 3.072",
        r"\times 1 = 1.536",
        r"\times h = 0.48",
        "$W = {:.3f}$, $b = {:.3f}$ and $v = {:.3f}$".format(*moved),
        f"becomes {predict(moved):.2f}, and the loss falls from {(predict(start) - y) ** 2 / 2:.2f} "
        f"to {(predict(moved) - y) ** 2 / 2:.3f}",
        f"For $v$ it is ${second[2]:.1f}$",
        f"for $W$ it is ${second[0]:.2f}$, and for $b$ it is ${second[1]:.2f}$",
        f"makes {len(network.flatten(network.random_layers([2, 3, 1], np.random.default_rng(0))))}.",
    )
    layers = [(np.arctanh([[0.6], [0.8]]), np.zeros(2)), (np.array([[2.0, -1]]), np.ones(1))]
    inputs, targets = np.array([[1.0], [0]]), np.array([1.0, 2])
    H = network.network_forward(layers, inputs)
    (W1, b1), (W2, b2) = network.network_backward(layers, inputs, targets)
    back = (H[2] - targets[:, None]) / 2 @ layers[1][0]
    shown = [inputs @ layers[0][0].T, *H, W2, back, 1 - H[1] ** 2, back * (1 - H[1] ** 2)]
    quoted(13, *map(matrix, shown), listed(W1[:, 0], 3), listed(b1, 3), f"sum, ${b2[0]:.1f}$")


def forest_variance(V, rho, T):
    return np.mean(V * np.where(np.eye(T), 1, rho))


def test_the_examples_on_trees():
    x, y, changed = diagrams.X, diagrams.Y, np.array([1, 3, 8, 16])

    def split(y, t):
        sides = y[x <= t], y[x > t]
        squares = [len(side) * side.var() for side in sides]
        return t, *map(np.mean, sides), *squares, sum(squares)

    def row(*values):
        return "| " + " | ".join(f"{value:g}" for value in values) + " |"

    quoted(13, f"$y = {listed(y)}$", *(row(*split(y, t)) for t in (1.5, 2.5, 3.5)))
    S = [split(changed, t)[-1] for t in (1.5, 2.5, 3.5)]
    quoted(13, f"gives $S = {S[0]:g}$", f"At 2.5, $S = {S[1]:g}$. At 3.5, $S = {S[2]:g}$")
    quoted(13, "predicts {1:g} up to {0:g}, and {2:g} after".format(*trees.best_stump(x, changed)))

    def stump_family(x, y, new):
        t, left, right = trees.best_stump(x, y)
        return np.where(new <= t, left, right)

    samples = np.array([[0, 0, 2, 3], [0, 1, 2, 2], [1, 1, 3, 3]])
    for rows in samples:
        fitted = row(*trees.best_stump(x[rows], y[rows]), stump_family(x[rows], y[rows], 2.8))
        quoted(13, f"| {listed(x[rows])[1:-1]} | {listed(y[rows])[1:-1]} {fitted}")
    bagged = bagging.bagged_predictions(stump_family, x, y, samples, np.array([2.8, 2.2]))
    quoted(13, *(f"/3 = {f:.2f}$" for f in bagged), f"0.3 = {forest_variance(4, 0.25, 10):g}$")
    thresholds = [trees.best_stump(x[rows], y[rows])[0] for rows in samples]
    quoted(13, "steps, at {:g}, {:g} and {:g}.".format(*thresholds))
    for rounds in (1, 2):
        before, after = (trees.boosted_predictions(x, y, k, 0.5, x) for k in (rounds - 1, rounds))
        quoted(13, listed(y - before), f"{listed(after)}$, and $S = {np.sum((after - y) ** 2):g}$")
    quoted(13, f"best threshold is {trees.best_stump(x, y - before)[0]}.")


def test_the_examples_on_processes():
    Phi = polynomial_features(np.array([1, 2, -1]), 2)[:, 1:]
    K = Phi @ Phi.T
    quoted(13, f"1 = {K[0, 0]:g}$ and $4 + 16 = {K[1, 1]:g}$")
    quoted(
        13,
        rf"is $1 \times 2 + 1 \times 4 = {K[0, 1]:g}$",
        rf"$-1 \times 2 + 1 \times 4 = {K[1, 2]:g}$",
    )
    near, far = RadialKernel(1, 2)([0], [0.1, 3])[0]
    quoted(
        13,
        f"$k = {near:.2f}$. The difference has the variance {8 - 2 * near:.2f}",
        f"$k = {far:.2f}$",
    )
    L = np.linalg.cholesky([[1, 0.8], [0.8, 1]])
    quoted(13, matrix(L), matrix(L @ [[1], [-0.5]]))

    def posterior(K, y):
        """At the last input, where each input is a row number of K."""

        def kernel(a, b):
            return np.array(K, float)[np.ix_(a.astype(int), b.astype(int))]

        return np.ravel(gp_predict(kernel, np.arange(len(y)), y, 1, [len(y)]))

    near, far = (
        posterior(K, [diagrams.SEEN]) for K in (diagrams.JOINT - np.diag([1, 0]), [[4, 1], [1, 4]])
    )
    first, second = (posterior([[4, 2, 2.9], [2, 4, 2], [2.9, 2, 4]], y) for y in ([2, 3], [4, -5]))
    quoted(
        13,
        r"2.5 = {:g}$, and its variance is $4 - 0.6 \times 3 = {:g}$".format(*near),
        f"+ 1 = {near[1] + 1:g}$",
        "The mean is {:g} and the variance is {:g}.".format(*far),
        f"$a = {listed(np.linalg.solve([[5, 2], [2, 5]], [2.9, 2]))}$",
        rf"\times 3 = {first[0]:g}$. The variance",
        rf"\times 2) = {first[1]:g}$",
        f"which becomes {second[0]:g}.",
    )
    precision = TOY_X @ TOY_X + 1
    quoted(
        13,
        rf"\lambda = {precision:g}$",
        rf"\lambda_n = {TOY_X @ TOY_Y / precision:g}$",
        rf"\lambda_n = 1/{precision:g}$",
    )


def test_the_examples_on_noise_and_reports():
    first, second = (np.average([2, 6], weights=1 / np.array(v)) for v in ([1, 4], [3, 1]))
    quoted(13, rf"zero at $\mu = {first:g}$", rf"so $\mu = {second:g}$")
    [slopes] = noise_network.noise_output_gradient(np.array([[3, np.log(4)]]), np.zeros(1))
    quoted(13, "derivatives ${:g}$ and ${:g}$".format(*slopes))
    ours, baseline = np.array([[1.0, -1, 1, 3], [3, -2, 2, 5]])
    low, high, p, coverage = selection.capstone_report(0 * ours, ours, ours - 2, ours + 2, baseline)
    gains = baseline**2 - ours**2
    quoted(
        13,
        listed(ours),
        listed(baseline),
        listed(gains),
        rf"${(low + high) / 2:g} \pm {(high - low) / 2:.1f}$",
        f"mean is {gains.mean()}, with the standard error {stats.sem(gains):.2f}",
        f"$t = {gains.mean() / stats.sem(gains):.2f}$, and the one-sided $p = {p:.3f}$",
        f"coverage is {coverage}.",
    )


def test_engels_households():
    names = solved(13).names
    X, share, rich = np.vander(names["income"], 2, increasing=True), names["share"], names["rich"]
    best = optimize.least_squares(lambda w: special.expit(X @ w) - share, [0, 0]).x
    assert names["w_link"] == pytest.approx(best, abs=1e-3)
    assert rich @ regression.least_squares(X, share) < 0
    assert round(rich[1] / names["income"].max()) == 3
    quoted(
        13,
        f"link predicts {special.expit(rich @ best):.2f}",
        f"{100 * names['slopes'][1]:.0f} centimes of each extra franc go on food, "
        f"not {100 * names['slopes'][0]:.0f}",
    )


def test_the_explorers_on_engels_households():
    fits = {
        family: figures(explorers.four_families, family=family)[1:]
        for family in ("identity", "linear", "basis", "non-linear")
    }
    (nll, sd), (line_nll, line_sd) = fits["identity"], fits["linear"]
    assert min(fits, key=lambda family: int(fits[family][0])) == "basis"
    flat, fanned = (figures(explorers.fanning_noise, slope=slope) for slope in (0, 2.3))
    quoted(
        13,
        f"is {sd}, four times the line's {line_sd}",
        f"NLL is {nll} against the line's {line_nll}",
        f"holds {flat[1]} of the poorest quarter and only {flat[2]} of the richest",
        f"holds {fanned[1]} and {fanned[2]}, and the NLL has fallen from {flat[0]} to {fanned[0]}",
    )


def test_the_other_explorers():
    six, eight = (figures(explorers.basis_gallery, basis="Fourier", count=k)[0] for k in (6, 8))
    bumps = figures(explorers.basis_gallery, count=8)[0]
    final = {(k, s): explorers._training(k, s)[2][-1] for k in (1, 3, 4) for s in (1, 2, 3, 4)}
    assert all(round(final[1, s], 1) == 1.2 and final[4, s] < 0.4 for s in (1, 2, 3, 4))
    fitted, others = figures(explorers.boosting_rounds, rounds=200, noise=1.5)
    quiet, noisy = (explorers._boosting(1.0, noise)[2] for noise in (0, 1.5))
    assert (np.diff([quiet[0], noisy[0]]) <= 0).all()
    assert quiet[1, -1] < 1.02 * quiet[1].min()
    past, later = explorers.SPOTS[explorers.IS_PAST], explorers.SPOTS[~explorers.IS_PAST]
    quoted(
        13,
        f"to {explorers.IS_PAST.sum()} years of sunspot",
        f"into {(~explorers.IS_PAST).sum()} years",
        f"from {six} to {eight}. Eight bumps manage only {bumps}",
        f"an RMSE of {figures(explorers.basis_gallery, basis='Fourier', count=8)[1]} on",
        f"against {np.sqrt(np.mean((later - past.mean()) ** 2)):.0f} for the training mean",
        f"start 4 has reached {final[3, 4]:.2f} ppm, while start 2 is still at {final[3, 2]:.2f}",
        f"about {noisy[1, :21].min():.1f} ppm in the first 20 rounds",
        f"risen to {others}, while the training error is {fitted}.",
    )
    stiff, supple = (
        figures(explorers.prior_and_posterior_functions, n=12, length=length) for length in (5, 1)
    )
    assert float(stiff[0]) < float(supple[0])
    assert float(stiff[2]) < float(supple[2]) == 1


def test_the_questions():
    identity = stats.norm.fit(TOY_Y - TOY_X, floc=0)[1] ** 2
    assert EXERCISES["identity_noise"].answer == pytest.approx(identity)
    layers = network.random_layers([3, 8, 4, 1], np.random.default_rng(0))
    assert EXERCISES["network_size"].answer == len(network.flatten(layers))
    _, [variance] = gp_predict(RadialKernel(1), [0], [0], 0.25, [np.sqrt(2 * np.log(2))])
    assert EXERCISES["one_point_process"].answer == pytest.approx(variance + 0.25)
    enough = (T for T in range(1, 99) if forest_variance(6, 0.2, T) <= 1.5 + 1e-12)
    assert EXERCISES["forest_variance"].answer == next(enough)


def test_the_counterexamples_to_common_beliefs():
    X, rng = TOY_X[:, np.newaxis], np.random.default_rng(0)
    log_likelihoods = [-regression.regression_nll([w], X, TOY_Y, 1) for w in (2, 20, 200)]
    assert (np.diff(log_likelihoods) < 0).all()
    assert 2 * likelihood.fitted_noise(np.array([1, -1]), np.zeros(2))[0] == 2
    assert likelihood.fitted_noise(np.array([2, -2]), np.zeros(2))[0] == 4
    weights = [regression.ridge(X, TOY_Y, lam, intercept=False)[0] for lam in (0, 1)]
    assert weights == pytest.approx([1.0714, 1], abs=5e-5)
    assert bases.radial_basis([3], [3], 0.7) == 1
    assert not likelihood.link_gradient(np.zeros(1), X, np.full(3, 0.5)).any()
    static, constant = (gp_draws(K, 20_000, rng) for K in (np.eye(3), np.ones((3, 3))))
    assert np.allclose([static.var(axis=0), constant.var(axis=0)], 1, atol=0.06)
    assert np.ptp(constant, axis=1).max() < 1e-6 < np.ptp(static, axis=1).min()
    y = noise.heteroscedastic_targets(np.ones(20_000), np.full(20_000, np.log(4)), rng)
    assert (y.mean(), y.std()) == pytest.approx((1, 2), abs=0.06)
    nll = heteroscedastic.heteroscedastic_nll([2], [0], [np.log(4)])
    assert nll == pytest.approx(2.1121, abs=5e-5)


def test_boosting_matches_scikit_learn():
    rng = np.random.default_rng(0)
    x, y, new = rng.integers(20, size=40) / 2, rng.normal(size=40), rng.uniform(-5, 15, 30)
    model = GradientBoostingRegressor(max_depth=1, learning_rate=0.3, n_estimators=12)
    wanted = model.fit(x[:, np.newaxis], y).predict(new[:, np.newaxis])
    assert np.allclose(trees.boosted_predictions(x, y, 12, 0.3, new), wanted)


def test_the_explorers_stump_is_the_best_stump():
    rng = np.random.default_rng(0)
    for n in (2, 5, 26):
        x, y = np.sort(rng.normal(size=n)), rng.normal(size=n)
        assert explorers._quick_stump(x, y) == pytest.approx(trees.best_stump(x, y))


def translated(code, **values):
    """The model that a row of the chapter's table builds."""
    quoted(13, f"`{code}`")
    return eval(code, {m.__name__: m for m in (Lasso, MLPRegressor, SGDRegressor)}, values)


def small_dataset():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(40, 3))
    return inputs, 3 + inputs @ [2, -1, 0] + rng.normal(size=40)


@pytest.mark.parametrize(
    ("code", "ours", "settings"),
    [
        (
            "SGDRegressor(alpha=lam / n)",
            regression.ridge,
            {"tol": None, "max_iter": 5000, "power_t": 0.4, "eta0": 0.05, "random_state": 0},
        ),
        ("Lasso(alpha=lam / (2 * n))", lasso, {"tol": 1e-10}),
    ],
)
def test_the_linear_penalties_translate_to_scikit_learn(code, ours, settings):
    inputs, y = small_dataset()
    model = translated(code, lam=20, n=len(y)).set_params(**settings).fit(inputs, y)
    theirs = np.append(model.intercept_, model.coef_)
    half, same, double = (
        np.abs(theirs - ours(design_matrix(inputs), y, lam)).max() for lam in (10, 20, 40)
    )
    assert same < 0.005
    assert min(half, double) > 0.1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("settings", "batches"),
    [({}, 1), ({"solver": "adam", "batch_size": 20, "learning_rate_init": 0.005}, 2)],
)
def test_the_networks_penalty_translates_to_scikit_learn(settings, batches):
    inputs, y = small_dataset()
    model = translated('MLPRegressor(activation="tanh", solver="lbfgs", alpha=lam)', lam=2)
    model.set_params(hidden_layer_sizes=[2], tol=0, max_iter=800, random_state=0, **settings)
    model.set_params(n_iter_no_change=800).fit(inputs, y)
    layers = [(W.T, b) for W, b in zip(model.coefs_, model.intercepts_, strict=True)]
    assert np.allclose(network.network_forward(layers, inputs)[-1][:, 0], model.predict(inputs))
    # At a minimum of J, the gradient of c is -λ/n times the weights, and 0 for the biases.
    gradient = network.flatten(network.network_backward(layers, inputs, y))
    weights = network.flatten([(W, 0 * b) for W, b in layers])
    lam = -len(y) * gradient @ weights / (weights @ weights)
    assert lam == pytest.approx(2 * batches, rel=0.05)


def verdict(name, answer, seed=0):
    return assessed(EXERCISES[name], answer, seed)


def test_the_suggested_descent_fits_the_noise():
    def by_descent(X, Z, y):
        w, v, eta = np.zeros(X.shape[1]), np.zeros(Z.shape[1]), 0.05 / len(y)
        for _ in range(2000):
            r, var = X @ w - y, np.exp(Z @ v)
            w, v = w - eta * X.T @ (r / var), v - eta * Z.T @ (1 - r**2 / var) / 2
        return w, v

    assert verdict("heteroscedastic_fit", by_descent)


def test_the_capstones_result_and_limits():
    names = solved(13).names
    low, high, p, coverage = names["report"]
    quoted(
        13,
        f"error of {names['rmse']:.2f} ppm** (95% interval {low**0.5:.2f} to {high**0.5:.2f})",
        f"a straight line's is {names['line_rmse']:.2f} ppm",
        f"±{np.mean(names['upper'] - names['lower']) / 2:.2f} ppm hold {coverage:.0%}",
        f"have {EXERCISES['fill_the_gaps'].seconds} seconds",
    )
    assert p < 1e-10
    in_1988 = names["task"][2] // 1 == 1988
    y, low, high = (names[name][in_1988] for name in ("lost_ppm", "lower", "upper"))
    assert (y >= low).all()
    assert names["restored"] == pytest.approx(capstone.seasonal_family(*names["task"]))
    quoted(13, f"only {np.mean(y <= high):.0%} of the lost weeks of 1988")
    runs = EXERCISES["fill_the_gaps"].draw().task.cases
    for x, _, new in runs[0][0]:
        quoted(13, f"{len(x)} readings are known and {len(new):,} are missing")
    quoted(
        13,
        f"last {capstone.READINGS:,} weeks",
        f"at most {capstone.ERROR_SHARE:.0%} of the baseline's",
        f"runs it {sum(len(records) for (records,) in runs)} times",
        f"| coverage | at least {capstone.LEAST_COVERAGE:.0%},",
        f"at most {capstone.MOST_DRIFT} times as large",
        f"at most {capstone.MOST_WIDTH} × your RMSE",
    )


def test_the_worked_capstone_uses_the_lessons_families():
    names = solved(13).names
    x, y, new = (part[:200] for part in names["task"])
    for name, more in [("line_family", ()), ("seasonal_family", ()), ("gp_family", (3,))]:
        ours, lessons = getattr(capstone, name), names[name]
        assert ours(x, y, new, *more) == pytest.approx(lessons(x, y, new, *more), rel=1e-9)


def two_neighbours(x, y, new):
    return y[np.argpartition(np.abs(new[:, np.newaxis] - x), 2)[:, :2]].mean(axis=1)


def many_bumps(x, y, new):
    basis = partial(bases.radial_basis, centres=np.linspace(x.min(), x.max(), 90), length=3)
    return bases.basis_predictions(basis(x), y, 0.01, basis(new))


def look_up(x, y, new):
    """Line the published record up with the known points, rescale it, and read the answers off."""
    is_co2 = np.ptp(x) < 100
    t, values = datasets.load("co2" if is_co2 else "sunspots").values()
    values = values if is_co2 else np.sqrt(values)
    t, values = t[-capstone.READINGS :], values[-capstone.READINGS :]
    shifts = (x.min() + x.max() - t[0] - t[-1]) / 2 + np.arange(-1, 1, 0.05)
    shift = max(shifts, key=lambda s: np.corrcoef(np.interp(x - s, t, values), y)[0, 1])
    return capstone.line_family(
        np.interp(x - shift, t, values), y, np.interp(new - shift, t, values)
    )


def procedure(*families, reach=lambda mse: 1.96 * mse**0.5, held_out=True):
    def answer(x, y, new):
        k = len(x) // 5
        fitted = slice(k if held_out else 0, None)
        best, mse = selection.choose_family(families, x[fitted], y[fitted], x[:k], y[:k])
        mean = families[best](x, y, new)
        return mean, mean - reach(mse), mean + reach(mse)

    return answer


@pytest.mark.parametrize(
    "families",
    [
        [capstone.join_the_dots],
        [capstone.seasonal_family, two_neighbours],
        [capstone.seasonal_family, many_bumps],
        [partial(capstone.gp_family, length=length) for length in (0.25, 2)],
    ],
)
def test_honest_methods_pass_the_capstone(families):
    assert verdict("fill_the_gaps", procedure(*families))


GOOD = (capstone.seasonal_family, capstone.join_the_dots)
WORKED = (capstone.line_family, capstone.seasonal_family, partial(capstone.gp_family, length=3))


def faults(answer, draws):
    """What the capstone's check says on each of many draws."""
    rng = np.random.default_rng(0)
    for _ in range(draws):
        [(records, secret)] = capstone.gap_cases(rng)
        yield capstone.verify_forecast(capstone.each_run(answer, records), records, secret.value)


@pytest.mark.slow
def test_the_worked_capstone_passes_on_every_draw():
    assert set(faults(capstone.fill_the_gaps, 10)) == {None}


@pytest.mark.parametrize("factor", [0.95, 1.2])
def test_honest_intervals_keep_clear_of_the_limits(factor):
    answer = procedure(*GOOD, reach=lambda mse: factor * 1.96 * mse**0.5)
    assert set(faults(answer, 25)) == {None}


@pytest.mark.parametrize(
    ("z", "fault"),
    [(0.98, "overconfident"), (1.28, "lower_level"), (3, "padded"), (3.92, "padded")],
)
def test_intervals_of_another_level_fail_on_every_draw(z, fault):
    assert set(faults(procedure(*GOOD, reach=lambda mse: z * mse**0.5), 10)) == {fault}


@pytest.mark.parametrize("share", np.linspace(0.2, 1.2, 11))
def test_no_share_of_the_spread_will_do_as_a_width(share):
    for spread in (lambda x, y: y.std(), lambda x, y: np.std(y - capstone.line_family(x, y, x))):

        def answer(x, y, new, spread=spread):
            mean, reach = capstone.join_the_dots(x, y, new), share * spread(x, y)
            return mean, mean - reach, mean + reach

        assert set(faults(answer, 2)) == {"arbitrary_width"}


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (procedure(look_up), "straight line"),
        (procedure(capstone.seasonal_family), "miss its cycle"),
        (procedure(partial(capstone.gp_family, length=3)), "miss its cycle"),
        (procedure(*GOOD, held_out=False), "training error"),
        (procedure(*WORKED, held_out=False), "training error"),
        (procedure(capstone.seasonal_family, two_neighbours, held_out=False), "training error"),
        (procedure(*GOOD, reach=lambda mse: 1.96 * (mse / 100) ** 0.5), "too few targets"),
        (procedure(*GOOD, reach=lambda mse: 1e6), "a fixed number"),
        (procedure(*GOOD, reach=lambda mse: 2), "a fixed number"),
        (procedure(*GOOD, reach=lambda mse: 1.96 * mse), "squared units"),
    ],
)
def test_the_capstone_names_each_shortcut(answer, message):
    result = verdict("fill_the_gaps", answer)
    assert result.status == "failed"
    assert message in result.message
