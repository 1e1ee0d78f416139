"""Chapter 12's exercises on the normal-inverse-gamma model, and its lab."""

from functools import partial
from typing import Any

import numpy as np
import scipy

from lib267 import bayes, datasets
from lib267.arguments import Array
from lib267.bayes import nig_update, student_interval
from lib267.course.cases import TOY_X, TOY_Y, far, not_uniform, numbers
from lib267.course.ch12_bayesian_regression.known_noise import positive
from lib267.exercises import Cases, Code, Mistake, Rng

Nig = tuple[float, float, float, float]


def update_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y, 0.0, 1.0, 2.5, 3.0
    yield TOY_X, TOY_Y, 2.0, 4.0, 1.0, 2.0
    for n in (1, 5, 12):
        prior = -positive(rng), positive(rng, 0.2, 0.8), positive(rng), positive(rng, 6, 9)
        yield numbers(rng, n, mean=1), numbers(rng, n), *prior


def _faulty_update(x: Array, y: Array, *prior: float, fault: str) -> Nig:
    mu0, lam, a0, b0 = prior
    mu_n, lam_n, a_n, b_n = nig_update(x, y, mu0, lam, a0, b0)
    wrong_b = {
        "residuals only": b0 + np.sum((y - mu_n * x) ** 2) / 2,
        "no half": 2 * b_n - b0,
        "no b0": b_n - b0,
        "new lam": b_n + x @ x * (mu_n - mu0) ** 2 / 2,
    }
    return mu_n, lam_n, a0 + len(y) if fault == "whole n" else a_n, wrong_b.get(fault, b_n)


def draw_cases(rng: Rng) -> Cases:
    yield 1.0, 15.0, 4.0, 6.0, 4000, rng
    yield -positive(rng), positive(rng, 0.1, 0.3), positive(rng, 2, 3), 0.2, 3000, rng


def verify_draws(got: tuple[Array, Array], *case: Any) -> str | None:
    (w, var), (mu, lam, a, b, size, _) = got, case

    def is_gamma(values: Array) -> bool:
        return not not_uniform(scipy.special.gammainc(a, values))

    def is_normal(scale: Array) -> bool:
        return not not_uniform(scipy.special.ndtr((w - mu) / scale))

    if (var <= 0).any():
        return "Your second array should hold variances, which are positive."
    if not is_gamma(b / var):
        if is_gamma(1 / (b * var)):
            return "rate_as_scale"
        if is_gamma(var / b) or is_gamma(var * b):
            return "not_inverted"
        return "Your variances are not independent draws from inverse-gamma(a, b)."
    if far(np.mean(w > mu), 0.5, 0.5 / np.sqrt(size)):
        return "Your variances are right, but your weights are not independent draws around `mu`."
    is_right = is_normal(np.sqrt(var / lam))
    if not is_right and is_normal(var / lam):
        return "variance_as_scale"
    if not is_right and is_normal(np.sqrt(var)):
        return "ignores_lam"
    # With the right scale divided out, the size of w - mu says nothing about the variance.
    sizes = scipy.special.ndtr(np.abs(w - mu) / np.sqrt(var / lam))
    if far(np.corrcoef(sizes, scipy.special.gammainc(a, b / var))[0, 1], 0, 1 / np.sqrt(size)):
        return "drawn_apart"
    return None if is_right else "Given σ², your w is not N(mu, σ²/lam)."


def _faulty_draws(*case: Any, fault: str) -> tuple[Array, Array]:
    mu, lam, a, b, size, rng = case
    gamma = rng.gamma(a, size=size)
    var = {"rate": 1 / (b * gamma), "not inverted": b * gamma}.get(fault, b / gamma)
    scales = {"variance": var / lam, "no lam": np.sqrt(var), "apart": np.sqrt(b / a / lam)}
    return rng.normal(mu, scales.get(fault, np.sqrt(var / lam)), size), var


def nig_interval(mu: float, lam: float, a: float, b: float, delta: float) -> tuple[Array, Array]:
    return student_interval(*bayes.nig_marginal(mu, lam, a, b), delta)


def interval_cases(rng: Rng) -> Cases:
    yield 1.0, 15.0, 4.0, 6.0, 0.05
    for delta in (0.01, 0.2, 0.4):
        yield -positive(rng), positive(rng), positive(rng), positive(rng, 6, 9), delta


def nig_band(
    x_new: Array, mu: float, lam: float, a: float, b: float, delta: float
) -> tuple[Array, Array]:
    return student_interval(*bayes.nig_predictive(x_new, mu, lam, a, b), delta)


def band_cases(rng: Rng) -> Cases:
    inputs = [np.array([-2.0, 0.0, 2.0]), *(numbers(rng, m) for m in (1, 4, 7))]
    for x_new, case in zip(inputs, interval_cases(rng), strict=True):
        yield x_new, *case


def promise_report(
    x: Array, y: Array, x_test: Array, y_test: Array, prior: Nig, delta: float
) -> tuple[float, float, float]:
    low, high = nig_band(x_test, *nig_update(x, y, *prior), delta)
    w = x @ y / (x @ x)
    plug_in = bayes.posterior_interval(w * x_test, np.mean((y - w * x) ** 2), delta)
    return _share(y_test, low, high), np.mean(high - low) / 2, _share(y_test, *plug_in)


def _share(y: Array, low: Array, high: Array) -> float:
    return float(np.mean((low <= y) & (y <= high)))


def _faulty_report(*case: Any, fault: str) -> tuple[float, float, float]:
    x, y, x_test, y_test, prior, delta = case
    covered, half_width, plug_in = promise_report(*case)
    mu, lam, a, b = prior if fault == "prior" else nig_update(x, y, *prior)
    if fault in ("prior", "no noise"):
        law = bayes.nig_predictive(x_test, mu, lam, a, b, noise=fault != "no noise")
        low, high = student_interval(*law, delta)
        return _share(y_test, low, high), np.mean(high - low) / 2, plug_in
    w = mu if fault == "map slope" else x @ y / (x @ x)
    var = np.sum((y - w * x) ** 2) / (len(y) - (fault == "ddof"))
    interval = bayes.posterior_interval(w * x_test, var**2 if fault == "no root" else var, delta)
    return covered, half_width, _share(y_test, *interval)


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


EXERCISES = [
    Code(
        "nig_update",
        nig_update,
        update_cases,
        topics="12.4 12.5",
        hints=[
            "Work in the order λₙ, μₙ, aₙ, bₙ. The last needs μₙ.",
            "bₙ adds half of two things to b₀: the squared residuals at μₙ, and the prior's "
            "complaint `lam * (mu_n - mu0) ** 2`.",
        ],
        mistakes=[
            Mistake(
                "prior_at_zero",
                lambda x, y, mu0, lam, a0, b0: nig_update(x, y, 0, lam, a0, b0),
                "You treat the prior's mean as 0. The terms in μ₀ vanish only when it really is.",
                "M12.1",
            ),
            Mistake(
                "whole_n",
                partial(_faulty_update, fault="whole n"),
                "Your aₙ grows too fast. Each point's density brings 1/σ, which is only half a "
                "power of σ².",
            ),
            Mistake(
                "residuals_only",
                partial(_faulty_update, fault="residuals only"),
                "Your bₙ counts the residuals, but not how far the slope has moved from μ₀.",
            ),
            Mistake(
                "no_half",
                partial(_faulty_update, fault="no half"),
                "You add twice too much to b₀. The Gaussian's exponent has 2σ² below the line.",
            ),
            Mistake(
                "forgets_b0",
                partial(_faulty_update, fault="no b0"),
                "Your bₙ starts from 0, so it forgets what the prior said about the noise.",
            ),
            Mistake(
                "new_lam_in_b",
                partial(_faulty_update, fault="new lam"),
                "You weight (μₙ - μ₀)² by λₙ. That term comes from the prior, so it has the old λ.",
            ),
        ],
    ),
    Code(
        "nig_draws",
        bayes.nig_draws,
        draw_cases,
        verify=verify_draws,
        topics="12.4 12.6",
        hints=[
            "Draw all the variances first. Then draw each weight with its own variance.",
            "`rng.gamma(shape, scale, size)` takes a scale, which is 1 / rate. `rng.normal` takes "
            "standard deviations, and accepts an array of them.",
        ],
        mistakes=[
            Mistake(
                "rate_as_scale",
                partial(_faulty_draws, fault="rate"),
                "1/σ² has rate b, but you gave b to numpy, which asks for a scale.",
            ),
            Mistake(
                "not_inverted",
                partial(_faulty_draws, fault="not inverted"),
                "Your variances are Gamma draws. It is their reciprocals that should be.",
            ),
            Mistake(
                "variance_as_scale",
                partial(_faulty_draws, fault="variance"),
                "Your weights have standard deviation σ²/λ. That is their variance.",
            ),
            Mistake(
                "ignores_lam",
                partial(_faulty_draws, fault="no lam"),
                "Your weights have variance σ². The larger λ is, the tighter they should be.",
            ),
            Mistake(
                "drawn_apart",
                partial(_faulty_draws, fault="apart"),
                "The spread of your weights does not follow their own variances. A draw with a "
                "large σ² should have a more widely scattered w.",
            ),
        ],
    ),
    Code(
        "nig_interval",
        nig_interval,
        interval_cases,
        rtol=1e-4,
        atol=1e-4,
        topics="12.7",
        forbid="nig_marginal",
        hints=[
            "It is the Gaussian interval, with a t quantile for z and the scale s for σₙ.",
            "The quantile is `stats.t.ppf(1 - delta / 2, 2 * a)`, and s is `np.sqrt(b / (a * lam))`.",
        ],
        mistakes=[
            Mistake(
                "scale_upside_down",
                lambda mu, lam, a, b, delta: student_interval(2 * a, mu, a / (b * lam), delta),
                "Your scale falls as b grows, but a larger b means more noise. It also lacks a root.",
                "M12.4",
            ),
            Mistake(
                "scale_not_rooted",
                lambda mu, lam, a, b, delta: student_interval(2 * a, mu, b / (a * lam), delta),
                "You use s² as the scale. It needs the units of w, like a standard deviation.",
                "M12.4",
            ),
            Mistake(
                "sd_as_scale",
                lambda mu, lam, a, b, delta: nig_interval(mu, lam, a, b * a / (a - 1), delta),
                "You multiply the quantile by the standard deviation of w. The t quantile allows "
                "for the heavy tails already, and goes with the scale.",
                "M12.4",
            ),
            Mistake(
                "half_the_freedom",
                lambda mu, lam, a, b, delta: nig_interval(mu, lam, a / 2, b / 2, delta),
                "Your t has a degrees of freedom. Each point adds one degree, but only ½ to a.",
            ),
            Mistake(
                "gaussian_quantile",
                lambda mu, lam, a, b, delta: bayes.posterior_interval(mu, b / (a * lam), delta),
                "You use the Gaussian's z, as if σ² were known. The interval is too narrow.",
            ),
            Mistake(
                "one_tail",
                lambda mu, lam, a, b, delta: nig_interval(mu, lam, a, b, 2 * delta),
                "You leave δ in each tail, so 2δ in all.",
            ),
        ],
    ),
    Code(
        "nig_band",
        nig_band,
        band_cases,
        rtol=1e-4,
        atol=1e-4,
        topics="12.8 12.9",
        forbid="nig_predictive",
        hints=[
            "The quantile is the same as for w. The centre and the scale now depend on x.",
            "The centres are `x_new * mu`, and the scales `np.sqrt(b / a * (1 + x_new**2 / lam))`.",
        ],
        mistakes=[
            Mistake(
                "no_noise",
                lambda x, mu, lam, a, b, delta: student_interval(
                    *bayes.nig_predictive(x, mu, lam, a, b, noise=False), delta
                ),
                "That is the band for the mean response xw. A new y has noise on top.",
                "M12.5",
            ),
            Mistake(
                "width_of_slope",
                lambda x, mu, *rest: tuple(x * mu + end for end in nig_interval(0, *rest)),
                "You use the slope's half-width at every input. It must be scaled by |x|, and "
                "the noise added.",
                "M12.5",
            ),
            Mistake(
                "noise_only",
                lambda x, mu, lam, a, b, delta: nig_band(x, mu, 1e300, a, b, delta),
                "Your band has the same width everywhere. It leaves out the doubt about the slope.",
            ),
            Mistake(
                "scale_not_rooted",
                lambda x, mu, lam, a, b, delta: student_interval(
                    2 * a, x * mu, b / a * (1 + x**2 / lam), delta
                ),
                "You use the square of the scale. It needs the units of y.",
                "M12.4",
            ),
            Mistake(
                "gaussian_quantile",
                lambda x, mu, lam, a, b, delta: bayes.posterior_interval(
                    x * mu, b / a * (1 + x**2 / lam), delta
                ),
                "You use the Gaussian's z, as if σ² were known. The band is too narrow.",
            ),
            Mistake(
                "half_the_freedom",
                lambda x, mu, lam, a, b, delta: nig_band(x, mu, lam, a / 2, b / 2, delta),
                "Your t has a degrees of freedom. Each point adds one degree, but only ½ to a.",
            ),
        ],
    ),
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
        ],
    ),
]
