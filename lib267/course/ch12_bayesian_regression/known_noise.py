"""Chapter 12's exercises on the posterior of one weight, when the noise variance is known."""

from functools import partial
from typing import Any

import numpy as np

from lib267 import bayes
from lib267.arguments import Array
from lib267.course import cases
from lib267.course.cases import TOY_X, TOY_Y, balanced, numbers
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.probability import gaussian_pdf

#: For `inapplicable`. The notebook also writes μₙ as a weighted average of ŵ and μ₀.
NEEDS_A_SLOPE = {"all zeros in x": "the least-squares slope ŵ is then 0/0"}


def positive(rng: Rng, low: float = 1.5, high: float = 5) -> float:
    return round(rng.uniform(low, high), 1)


def posterior_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y, 4.0, 2.0, 2.0
    yield TOY_X, TOY_Y, 1.0, 0.0, 1.0
    for n in (1, 4, 12):
        x = numbers(rng, n, mean=1)
        yield x, numbers(rng, n), positive(rng), -positive(rng), positive(rng, 0.2, 0.8)
    yield balanced(rng, 6), balanced(rng, 6), 4.0, 0.5, 3.0
    yield TOY_X, np.zeros(3), 4.0, 0.0, 3.0


def faulty_slope(x: Array, y: Array, mu0: float, lam: float, fault: str) -> tuple[float, float]:
    """μₙ and λₙ, with one of SLOPE_FAULTS. For any other fault they are right."""
    evidence = {"square_of_sum": x.sum() ** 2, "inputs_not_squared": x.sum()}
    lam_n = evidence.get(fault, x @ x) + lam
    if fault == "lam_for_every_point":
        lam_n = np.sum(x**2 + lam)
    means = {
        "product_of_sums": (x.sum() * y.sum() + lam * mu0) / lam_n,
        "numerator_brackets": x @ y + lam * mu0 / lam_n,
        "guess_without_lam": (x @ y + mu0) / lam_n,
        "guess_for_every_point": np.sum(x * y + lam * mu0) / lam_n,
        "new_lam_above": (x @ y + lam_n * mu0) / lam_n,
        "old_lam_below": (x @ y + lam * mu0) / lam,
        "no_lam_below": (x @ y + lam * mu0) / (x @ x),
    }
    return means.get(fault, (x @ y + lam * mu0) / lam_n), lam_n


SLOPE_FAULTS = {
    "square_of_sum": "Your Sₙ is (Σx)². Square each input first, and then add.",
    "inputs_not_squared": "Your Sₙ is Σx. It is the sum of the squares.",
    "lam_for_every_point": "Your λₙ adds λ once for every point. It belongs outside the sum.",
    "product_of_sums": "Your μₙ has Σx times Σy. Multiply each x by its own y, and then add.",
    "numerator_brackets": "Your μₙ divides only λμ₀ by λₙ. The numerator needs brackets.",
    "guess_without_lam": "Your μₙ adds μ₀ alone. The guess counts λ times.",
    "guess_for_every_point": "Your μₙ adds λμ₀ once for every point. It belongs outside the sum.",
    "new_lam_above": (
        "Your μₙ weights μ₀ by λₙ. That term comes from the prior, so it has the old λ."
    ),
    "old_lam_below": "Your μₙ divides by the prior's λ. It should divide by λₙ.",
    "no_lam_below": "Your μₙ divides by Sₙ. The prior adds its λ to the denominator too.",
}


def _faulty_posterior(*case: Any, fault: str) -> tuple[float, float]:
    x, y, var, mu0, lam = case
    mu_n, lam_n = faulty_slope(x, y, mu0, lam, fault)
    variances = {
        "strength": lam_n,
        "times": var * lam_n,
        "prior": var / lam,
        "likelihood": var / (x @ x),
        "brackets": var / (x @ x) + lam,
    }
    return mu_n, variances.get(fault, var / lam_n)


def slope_log_posterior(
    grid: Array, x: Array, y: Array, var: float, mu0: float, lam: float
) -> Array:
    misfit = np.array([np.sum((y - w * x) ** 2) for w in grid])
    return -(misfit + lam * (grid - mu0) ** 2) / (2 * var)


def grid_cases(rng: Rng) -> Cases:
    grid = np.array([0.0, 1.0, 2.0, 3.0])
    yield grid, TOY_X, TOY_Y, 4.0, 2.0, 2.0
    for m, n in [(5, 2), (6, 9)]:
        x, y = numbers(rng, n, mean=1), numbers(rng, n)
        yield np.linspace(-1, 1.5, m), x, y, positive(rng), -positive(rng), positive(rng, 0.2, 0.8)
    # The likelihood itself underflows here.
    yield grid, TOY_X, TOY_Y, 0.002, 2.0, 2.0
    grid = np.linspace(-1, 1, 5)
    yield grid, balanced(rng, 6), balanced(rng, 6), 4.0, 0.0, 3.0
    yield grid, np.zeros(3), TOY_Y, 4.0, 0.5, 3.0
    yield grid, TOY_X, np.zeros(3), 4.0, 0.5, 3.0


def _faulty_log(*case: Any, fault: str) -> Array:
    grid, x, y, var, mu0, lam = case
    residuals = y - np.outer(grid, x)
    misfit, prior = np.sum(residuals**2, axis=1), lam * (grid - mu0) ** 2
    Q = {
        "times var": (misfit + prior) * var**2,
        "no half": (misfit + prior) * 2,
        "no var": (misfit + prior) * var,
        "root": (misfit + prior) * np.sqrt(var),
        "prior n times": misfit + len(y) * prior,
        "mean": misfit / len(y) + prior,
        "prior sign": misfit - prior,
        "prior undivided": misfit + 2 * var * prior,
        "square of sum": residuals.sum(axis=1) ** 2 + prior,
        "no lam": misfit + prior / lam,
        "prior not squared": misfit + lam * (grid - mu0),
    }[fault]
    return -Q / (2 * var)


GRID_MISTAKES = [
    Mistake(
        "likelihood_only",
        lambda grid, x, y, var, mu0, lam: slope_log_posterior(grid, x, y, var, mu0, 0),
        "That is the log-likelihood. It says how well each w fits, but leaves out the prior.",
        "M12.1",
    ),
    Mistake(
        "prior_at_zero",
        lambda grid, x, y, var, mu0, lam: slope_log_posterior(grid, x, y, var, 0, lam),
        "Your prior is centred on 0, as in ridge regression. Here its mean is `mu0`.",
    ),
    Mistake(
        "prior_without_noise",
        lambda grid, x, y, var, mu0, lam: slope_log_posterior(grid, x, y, var, mu0, lam * var),
        "Your prior has variance 1/λ, but it should have σ²/λ.",
    ),
    Mistake(
        "squares_variance",
        lambda grid, x, y, var, mu0, lam: slope_log_posterior(grid, x, y, var**2, mu0, lam),
        "You treat `var` as σ and square it. It is σ² already.",
    ),
    Mistake(
        "negative_log",
        lambda *case: -slope_log_posterior(*case),
        "That is a loss, lowest at the best w. A log-posterior is highest there.",
    ),
    Mistake(
        "missing_brackets",
        partial(_faulty_log, fault="times var"),
        "You multiply by σ². `/ 2 * var` divides by 2 alone: bracket the denominator.",
    ),
    Mistake(
        "no_half",
        partial(_faulty_log, fault="no half"),
        "Your values fall twice too fast. A Gaussian's exponent has 2σ² below the line.",
    ),
    Mistake(
        "unit_noise",
        partial(_faulty_log, fault="no var"),
        "You leave out σ². It scales Q(w), so it cannot join the additive constant.",
    ),
    Mistake(
        "sd_for_variance",
        partial(_faulty_log, fault="root"),
        "You have σ where σ² belongs. `var` needs no root here.",
    ),
    Mistake(
        "prior_for_every_point",
        partial(_faulty_log, fault="prior n times"),
        "You count the prior once for every point. It belongs outside the sum.",
    ),
    Mistake(
        "mean_misfit",
        partial(_faulty_log, fault="mean"),
        "You average the squared residuals. Add them, so that more data count for more.",
    ),
    Mistake(
        "prior_sign",
        partial(_faulty_log, fault="prior sign"),
        "Your prior rewards distance from μ₀. The minus sign applies to all of Q(w).",
    ),
    Mistake(
        "prior_undivided",
        partial(_faulty_log, fault="prior undivided"),
        "You divide only the residuals by 2σ². The prior's term is part of Q(w) too.",
    ),
    Mistake(
        "square_of_sum",
        partial(_faulty_log, fault="square of sum"),
        "You add the residuals and then square, so they can cancel. Square each one first.",
    ),
    Mistake(
        "ignores_lam",
        partial(_faulty_log, fault="no lam"),
        "Your prior's term leaves out its strength λ.",
    ),
    Mistake(
        "prior_not_squared",
        partial(_faulty_log, fault="prior not squared"),
        "Your prior's term has w - μ₀ without its square.",
    ),
]


def verify_log_posterior(got: Array, *case: Any) -> str | None:
    """Any additive constant is right."""

    def matches(wanted: Array) -> bool:
        # Without the shift, a huge constant would round `wanted` away, and match anything.
        return bool(np.ptp(got - got[0] - wanted) <= 1e-6 * np.ptp(wanted))

    if matches(slope_log_posterior(*case)):
        return None
    if np.ptp(got) == 0:
        return "Every candidate gets the same value. Each should depend on its own w."
    named = (mistake.name for mistake in GRID_MISTAKES if matches(mistake.answer(*case)))
    return next(named, "Your values differ from the log-posterior by more than a constant.")


def _log_of_product(grid: Array, x: Array, y: Array, var: float, mu0: float, lam: float) -> Array:
    likelihoods = gaussian_pdf(y, np.outer(grid, x), var).prod(axis=1)
    return np.log(likelihoods * gaussian_pdf(grid, mu0, var / lam))


EXERCISES = [
    Code(
        "slope_log_posterior",
        slope_log_posterior,
        grid_cases,
        verify=verify_log_posterior,
        topics="12.1",
        inapplicable=cases.positive("var lam")
        | dict.fromkeys(("ties in grid", "all zeros in grid"), "the candidates differ"),
        hints=[
            "For each candidate w, add two costs: the misfit to the data and the distance from μ₀.",
            "For one w, they are `np.sum((y - w * x) ** 2)` and `lam * (w - mu0) ** 2`. Divide "
            "their sum by `-2 * var`.",
        ],
        mistakes=[
            *GRID_MISTAKES,
            Mistake(
                "density_underflows",
                _log_of_product,
                "Densities this small round to 0 before you take the log. Use the formula in "
                "which the log has already been taken.",
            ),
        ],
    ),
    Code(
        "slope_posterior",
        bayes.slope_posterior,
        posterior_cases,
        topics="12.2",
        inapplicable=NEEDS_A_SLOPE,
        hints=[
            "Work out λₙ first. Both results are something divided by it.",
            "Σx² is `x @ x`, and Σxy is `x @ y`.",
        ],
        mistakes=[
            Mistake(
                "likelihood_only",
                lambda x, y, var, mu0, lam: (x @ y / (x @ x), var / (x @ x)),
                "That is the centre and spread of the likelihood. The posterior has the prior in "
                "it too.",
                "M12.1",
            ),
            Mistake(
                "prior_at_zero",
                lambda x, y, var, mu0, lam: bayes.slope_posterior(x, y, var, 0, lam),
                "Your mean is shrunk towards 0, but the prior is centred on `mu0`.",
            ),
            Mistake(
                "counts_points",
                lambda x, y, var, mu0, lam: np.array([x @ y + lam * mu0, var]) / (len(x) + lam),
                "You add n to λ. A point's evidence about a slope grows with x², so they do not "
                "all count as 1.",
            ),
            Mistake(
                "returns_sd",
                lambda *case: np.power(bayes.slope_posterior(*case), [1, 0.5]),
                "Your second number is the standard deviation. We want the variance.",
            ),
            Mistake(
                "unit_noise",
                lambda x, y, var, mu0, lam: bayes.slope_posterior(x, y, 1, mu0, lam),
                "Your variance ignores the noise. Noisier data should leave you less sure.",
            ),
            Mistake(
                "squares_variance",
                lambda x, y, var, mu0, lam: bayes.slope_posterior(x, y, var**2, mu0, lam),
                "You treat `var` as σ and square it. It is σ² already.",
            ),
            *(
                Mistake(name, partial(_faulty_posterior, fault=name), message)
                for name, message in SLOPE_FAULTS.items()
            ),
            Mistake(
                "returns_strength",
                partial(_faulty_posterior, fault="strength"),
                "Your second number is λₙ. The variance is σ² divided by that.",
            ),
            Mistake(
                "times_strength",
                partial(_faulty_posterior, fault="times"),
                "You multiply σ² by λₙ. More evidence should make the variance smaller.",
            ),
            Mistake(
                "prior_variance",
                partial(_faulty_posterior, fault="prior"),
                "Your variance is still the prior's. Divide by λₙ, not by λ.",
            ),
            Mistake(
                "variance_without_prior",
                partial(_faulty_posterior, fault="likelihood"),
                "Your variance divides by Sₙ alone. The prior's λ is evidence too.",
            ),
            Mistake(
                "denominator_brackets",
                partial(_faulty_posterior, fault="brackets"),
                "Your variance divides by Sₙ, and then adds λ. The denominator needs brackets.",
            ),
        ],
    ),
]
