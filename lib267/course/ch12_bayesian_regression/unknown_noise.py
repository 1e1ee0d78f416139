"""Chapter 12's exercises on the normal-inverse-gamma distribution."""

from functools import partial
from typing import Any

import numpy as np
import scipy

from lib267 import bayes
from lib267.arguments import Array
from lib267.bayes import nig_update
from lib267.course.cases import TOY_X, TOY_Y, balanced, far, not_uniform, numbers
from lib267.course.ch12_bayesian_regression.known_noise import (
    NEEDS_A_SLOPE,
    SLOPE_FAULTS,
    faulty_slope,
    positive,
)
from lib267.exercises import Cases, Code, Mistake, Rng

Nig = tuple[float, float, float, float]


def update_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y, 0.0, 1.0, 2.5, 3.0
    yield TOY_X, TOY_Y, 2.0, 4.0, 1.0, 2.0
    for n in (1, 5, 12):
        prior = -positive(rng), positive(rng, 0.2, 0.8), positive(rng), positive(rng, 6, 9)
        yield numbers(rng, n, mean=1), numbers(rng, n), *prior
    yield balanced(rng, 6), balanced(rng, 6), 0.5, 3.0, 2.5, 4.0
    yield TOY_X, np.zeros(3), 0.0, 3.0, 2.5, 4.0


def _faulty_update(x: Array, y: Array, *prior: float, fault: str) -> Nig:
    mu0, lam, a0, b0 = prior
    mu_n, lam_n = faulty_slope(x, y, mu0, lam, fault)
    n, residuals, moved = len(y), y - mu_n * x, (mu_n - mu0) ** 2
    misfit = residuals @ residuals
    added = {
        "residuals only": misfit,
        "no half": 2 * (misfit + lam * moved),
        "no b0": misfit + lam * moved - 2 * b0,
        "halves b0": misfit + lam * moved - b0,
        "new lam": misfit + lam_n * moved,
        "no lam": misfit + moved,
        "brackets": misfit + 2 * lam * moved,
        "prior n times": misfit + n * lam * moved,
        "not squared": misfit + lam * (mu_n - mu0),
        "mean": misfit / n + lam * moved,
        "square of sum": residuals.sum() ** 2 + lam * moved,
        "at mu0": np.sum((y - mu0 * x) ** 2) + lam * moved,
        "no x": np.sum((y - mu_n) ** 2) + lam * moved,
        "book plus": y @ y + lam * mu0**2 + lam_n * mu_n**2,
        "book old lam": y @ y + lam * mu0**2 - lam * mu_n**2,
    }.get(fault, misfit + lam * moved)
    a_n = {"whole n": a0 + n, "floor": a0 + n // 2, "halves a0": (a0 + n) / 2}.get(
        fault, a0 + n / 2
    )
    return mu_n, lam_n, a_n, b0 + added / 2


def draw_cases(rng: Rng) -> Cases:
    yield 1.0, 15.0, 4.0, 6.0, 4000, rng
    yield -positive(rng), positive(rng, 0.1, 0.3), positive(rng, 2, 3), 0.2, 3000, rng
    yield 0.0, 6.0, 3.0, 0.5, 3000, rng


def _wrong_scales(var: Array, lam: float) -> dict[str, Array]:
    return {
        "variance_as_scale": var / lam,
        "ignores_lam": np.sqrt(var),
        "lam_not_rooted": np.sqrt(var) / lam,
        "times_lam": np.sqrt(var * lam),
        "variance_not_rooted": var / np.sqrt(lam),
    }


def verify_draws(got: tuple[Array, Array], *case: Any) -> str | None:
    (w, var), (mu, lam, a, b, size, _) = got, case

    def is_gamma(values: Array) -> bool:
        return not not_uniform(scipy.special.gammainc(a, values))

    def is_normal(scale: Array) -> bool:
        return not not_uniform(scipy.special.ndtr((w - mu) / scale))

    if (var <= 0).any():
        return "Your second array should hold variances, which are positive. Is it the weights?"
    if np.ptp(var) == 0:
        return "one_variance"
    if not is_gamma(b / var):
        if is_gamma(1 / (b * var)):
            return "rate_as_scale"
        if is_gamma(var / b) or is_gamma(var * b):
            return "not_inverted"
        if (var > b).all() and is_gamma(1 / (var - b)):
            return "scale_as_location"
        if is_gamma(b / var**2):
            return "returns_sds"
        return "Your variances are not independent draws from inverse-gamma(a, b)."
    if np.ptp((w - mu) / np.sqrt(var)) < 1e-9 or np.ptp(w) == 0:
        return "one_gaussian_draw"
    if far(np.mean(w > mu), 0.5, 0.5 / np.sqrt(size)):
        if not far(float(np.mean(w > 0)), 0.5, 0.5 / np.sqrt(size)):
            return "centred_on_zero"
        return "Your variances are right, but your weights are not independent draws around `mu`."
    is_right = is_normal(np.sqrt(var / lam))
    for name, scale in _wrong_scales(var, lam).items():
        if not is_right and is_normal(scale):
            return name
    # With the right scale divided out, the size of w - mu says nothing about the variance.
    sizes = scipy.special.ndtr(np.abs(w - mu) / np.sqrt(var / lam))
    if far(np.corrcoef(sizes, scipy.special.gammainc(a, b / var))[0, 1], 0, 1 / np.sqrt(size)):
        return "drawn_apart"
    return None if is_right else "Given σ², your w is not N(mu, σ²/lam)."


def _faulty_draws(*case: Any, fault: str) -> tuple[Array, Array]:
    mu, lam, a, b, size, rng = case
    gamma = rng.gamma(a, size=size)
    var = {
        "rate": 1 / (b * gamma),
        "not inverted": b * gamma,
        "location": b + 1 / gamma,
        "one variance": np.full(size, b / gamma[0]),
    }.get(fault, b / gamma)
    scales = {**_wrong_scales(var, lam), "apart": np.full(size, np.sqrt(b / a / lam))}
    z = rng.normal(size=1 if fault == "one z" else size)
    w = mu * (fault != "no mu") + scales.get(fault, np.sqrt(var / lam)) * z
    return w, np.sqrt(var) if fault == "sds" else var


EXERCISES = [
    Code(
        "nig_update",
        nig_update,
        update_cases,
        topics="12.4 12.5",
        inapplicable=NEEDS_A_SLOPE,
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
            *(
                Mistake(name, partial(_faulty_update, fault=name), message)
                for name, message in SLOPE_FAULTS.items()
            ),
            Mistake(
                "whole_division",
                partial(_faulty_update, fault="floor"),
                "Your aₙ rounds n/2 down. `//` drops the half when n is odd.",
            ),
            Mistake(
                "halves_a0",
                partial(_faulty_update, fault="halves a0"),
                "Your aₙ halves a₀ too. Only n is halved.",
            ),
            Mistake(
                "halves_b0",
                partial(_faulty_update, fault="halves b0"),
                "Your bₙ halves b₀ too. Only the new squares are halved.",
            ),
            Mistake(
                "half_on_residuals_only",
                partial(_faulty_update, fault="brackets"),
                "Your bₙ halves the residuals, but not the prior's term. The ½ applies to both.",
            ),
            Mistake(
                "no_lam_in_b",
                partial(_faulty_update, fault="no lam"),
                "Your bₙ has (μₙ - μ₀)² without its factor λ.",
            ),
            Mistake(
                "prior_for_every_point",
                partial(_faulty_update, fault="prior n times"),
                "Your bₙ counts λ(μₙ - μ₀)² once for every point. It belongs outside the sum.",
            ),
            Mistake(
                "move_not_squared",
                partial(_faulty_update, fault="not squared"),
                "Your bₙ has μₙ - μ₀ without its square.",
            ),
            Mistake(
                "mean_misfit",
                partial(_faulty_update, fault="mean"),
                "Your bₙ averages the squared residuals. It should add them up.",
            ),
            Mistake(
                "residuals_cancel",
                partial(_faulty_update, fault="square of sum"),
                "Your bₙ adds the residuals and then squares. Square each one first.",
            ),
            Mistake(
                "residuals_at_guess",
                partial(_faulty_update, fault="at mu0"),
                "Your residuals are those of the prior's slope μ₀. Use the posterior's.",
            ),
            Mistake(
                "residuals_without_inputs",
                partial(_faulty_update, fault="no x"),
                "Your residuals are y - μₙ. But μₙ is a slope, and predicts μₙx.",
            ),
            Mistake(
                "adds_last_term",
                partial(_faulty_update, fault="book plus"),
                "Your bₙ adds λₙμₙ². That is the part that the line explains, so it is subtracted.",
            ),
            Mistake(
                "old_lam_in_b",
                partial(_faulty_update, fault="book old lam"),
                "Your bₙ subtracts λμₙ². The posterior's mean goes with the posterior's λₙ.",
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
                partial(_faulty_draws, fault="variance_as_scale"),
                "Your weights have standard deviation σ²/λ. That is their variance.",
            ),
            Mistake(
                "ignores_lam",
                partial(_faulty_draws, fault="ignores_lam"),
                "Your weights have variance σ². The larger λ is, the tighter they should be.",
            ),
            Mistake(
                "drawn_apart",
                partial(_faulty_draws, fault="apart"),
                "The spread of your weights does not follow their own variances. A draw with a "
                "large σ² should have a more widely scattered w.",
            ),
            Mistake(
                "lam_not_rooted",
                partial(_faulty_draws, fault="lam_not_rooted"),
                "Your weights have standard deviation σ/λ. The root should cover λ too.",
            ),
            Mistake(
                "variance_not_rooted",
                partial(_faulty_draws, fault="variance_not_rooted"),
                "Your weights have standard deviation σ²/√λ. Your draws are variances, and need "
                "the root too.",
            ),
            Mistake(
                "times_lam",
                partial(_faulty_draws, fault="times_lam"),
                "Your weights have variance σ²λ. The larger λ is, the tighter they should be.",
            ),
            Mistake(
                "one_variance",
                partial(_faulty_draws, fault="one variance"),
                "All your pairs share one variance. Draw `size` of them.",
            ),
            Mistake(
                "one_gaussian_draw",
                partial(_faulty_draws, fault="one z"),
                "All your weights share one Gaussian draw, or have none. Each needs its own.",
            ),
            Mistake(
                "centred_on_zero",
                partial(_faulty_draws, fault="no mu"),
                "Your weights are centred on 0. Their mean is `mu`.",
            ),
            Mistake(
                "scale_as_location",
                partial(_faulty_draws, fault="location"),
                "Your variances are shifted by b. Scipy reads a second number as `loc`: write "
                "`scale=b`.",
            ),
            Mistake(
                "returns_sds",
                partial(_faulty_draws, fault="sds"),
                "Your second array holds standard deviations. We want the variances.",
            ),
        ],
    ),
]
