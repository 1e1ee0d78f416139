"""Chapter 12's exercises on one weight, when the noise variance is known."""

from typing import Any

import numpy as np
import scipy

from lib267 import bayes
from lib267.arguments import Array
from lib267.course.cases import TOY_X, TOY_Y, numbers
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.probability import gaussian_pdf


def positive(rng: Rng, low: float = 1.5, high: float = 5) -> float:
    return round(rng.uniform(low, high), 1)


def posterior_cases(rng: Rng) -> Cases:
    yield TOY_X, TOY_Y, 4.0, 2.0, 2.0
    yield TOY_X, TOY_Y, 1.0, 0.0, 1.0
    for n in (1, 4, 12):
        x = numbers(rng, n, mean=1)
        yield x, numbers(rng, n), positive(rng), -positive(rng), positive(rng, 0.2, 0.8)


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
]


def verify_log_posterior(got: Array, *case: Any) -> str | None:
    """Any additive constant is right."""

    def matches(wanted: Array) -> bool:
        return bool(np.ptp(got - wanted) <= 1e-6 * np.ptp(wanted))

    if matches(slope_log_posterior(*case)):
        return None
    named = (mistake.name for mistake in GRID_MISTAKES if matches(mistake.answer(*case)))
    return next(named, "Your values differ from the log-posterior by more than a constant.")


def _log_of_product(grid: Array, x: Array, y: Array, var: float, mu0: float, lam: float) -> Array:
    likelihoods = gaussian_pdf(y, np.outer(grid, x), var).prod(axis=1)
    return np.log(likelihoods * gaussian_pdf(grid, mu0, var / lam))


def slope_interval(mu_n: float, var_n: float, delta: float) -> tuple[Array, Array]:
    return bayes.posterior_interval(mu_n, var_n, delta)


def interval_cases(rng: Rng) -> Cases:
    yield 1.0, 4.0, 0.05
    for delta in (0.01, 0.2, 0.4):
        yield -positive(rng), positive(rng, 0.1, 0.8), delta


def _misses(truths: Array, x: Array, noise: Array, lam: float) -> Array:
    """How far each repeat's posterior mean lands from its true slope."""
    return (truths * (x @ x) + noise @ x) / (x @ x + lam) - truths


def credible_coverage(truths: Array, x: Array, noise: Array, var: float, lam: float) -> float:
    _, half_width = bayes.posterior_interval(0, var / (x @ x + lam))
    return float(np.mean(np.abs(_misses(truths, x, noise, lam)) <= half_width))


def coverage_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 1.0]), TOY_X, np.array([[0.0, 0, 0], [1, 1, 1]]), 1.0, 14.0
    for x, var, lam in [(TOY_X, 4.0, 9.0), (numbers(rng, 5, mean=1, sd=0.5), 0.25, 3.0)]:
        truths = numbers(rng, 200, mean=0.3, sd=2 * np.sqrt(var / lam))
        noise = numbers(rng, 200, len(x), sd=np.sqrt(var))
        # Leave out near ties, so that z = 1.96 is as good as the exact quantile.
        z = np.abs(_misses(truths, x, noise, lam)) / np.sqrt(var / (x @ x + lam))
        clear = np.abs(z - 1.96) > 0.001
        yield truths[clear], x, noise[clear], var, lam


def _share_within(misses: Array, half_width: float) -> float:
    return float(np.mean(np.abs(misses) <= half_width))


def averaged_density(y_new: Array, x_new: float, grid: Array, probs: Array, var: float) -> Array:
    return np.array([probs @ gaussian_pdf(y, grid * x_new, var) for y in y_new])


def averaging_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 2.0, 4.0]), 2.0, np.array([0.0, 2.0]), np.array([0.25, 0.75]), 4.0
    for m, k in [(4, 3), (2, 5), (9, 6)]:
        probs = rng.dirichlet(np.full(k, 2))
        yield numbers(rng, m), -positive(rng, 1.2, 2), numbers(rng, k, sd=1), probs, positive(rng)


def plug_in_predictive(x_new: Array, mu_n: float, var_n: float, var: float) -> tuple[Array, Array]:
    means = x_new * mu_n
    variances = np.full(len(x_new), var)
    return means, variances


def predictive_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 3.0]), 2.0, 0.5, 4.0
    for m in (2, 7):
        yield numbers(rng, m), -positive(rng), positive(rng, 0.1, 0.8), positive(rng)


EXERCISES = [
    Code(
        "slope_log_posterior",
        slope_log_posterior,
        grid_cases,
        verify=verify_log_posterior,
        topics="12.1",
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
        ],
    ),
    Code(
        "slope_interval",
        slope_interval,
        interval_cases,
        rtol=1e-4,
        atol=1e-4,
        topics="12.3",
        forbid="posterior_interval",
        hints=[
            "The interval reaches z standard deviations to each side, leaving δ/2 in each tail.",
            "z is `stats.norm.ppf(1 - delta / 2)`, and the standard deviation is `np.sqrt(var_n)`.",
        ],
        mistakes=[
            Mistake(
                "mass_delta",
                lambda mu, var, delta: slope_interval(mu, var, 1 - delta),
                "Your interval holds δ of the posterior. δ is the share that it may miss.",
                "M12.2",
            ),
            Mistake(
                "one_tail",
                lambda mu, var, delta: slope_interval(mu, var, 2 * delta),
                "You leave δ in each tail, so 2δ in all.",
            ),
            Mistake(
                "variance_as_scale",
                lambda mu, var, delta: slope_interval(mu, var**2, delta),
                "You go z variances to each side. Distances are measured in standard deviations.",
            ),
            Mistake(
                "always_95",
                lambda mu, var, delta: slope_interval(mu, var, 0.05),
                "Your z is always 1.96, which is right only for δ = 0.05.",
            ),
            Mistake(
                "ends_swapped",
                lambda *case: slope_interval(*case)[::-1],
                "Your ends are the wrong way round. The δ/2 quantile is negative.",
            ),
        ],
    ),
    Code(
        "credible_coverage",
        credible_coverage,
        coverage_cases,
        equivalent={
            "strict=True -> strict=False": "the two have the same length",
            "abs(w - mu_n) <= 1.96 * np.sqrt(var_n) -> abs(w - mu_n) < 1.96 * np.sqrt(var_n)": (
                "no truth lies exactly on an end"
            ),
        },
        topics="12.3",
        hints=[
            "In each repeat: make the targets, find the posterior, form the interval, and see "
            "whether that repeat's truth is inside.",
            "Loop over `zip(truths, noise)`. The targets are `w * x + errors`, and the posterior "
            "is `slope_posterior(x, y, var, 0, lam)`.",
        ],
        mistakes=[
            Mistake(
                "always_as_stated",
                lambda truths, x, noise, var, lam: 0.95,
                "95% is the interval's share of the posterior. How often it catches a given truth "
                "is another matter: count it.",
                "M12.2",
            ),
            Mistake(
                "prior_centred_on_truth",
                lambda w, x, noise, var, lam: credible_coverage(0 * w, x, noise, var, lam),
                "Your prior is centred on the true slope, which it could not know. Its mean is 0.",
            ),
            Mistake(
                "no_prior",
                lambda w, x, noise, var, lam: credible_coverage(w, x, noise, var, 0),
                "You check the confidence interval, which has no prior. Use the posterior's.",
                "M12.2",
            ),
            Mistake(
                "scales_noise_again",
                lambda w, x, noise, var, lam: credible_coverage(w, x, noise * var**0.5, var, lam),
                "You multiply the noise by σ, but it has variance `var` already.",
            ),
            Mistake(
                "counts_misses",
                lambda *case: 1 - credible_coverage(*case),
                "That is the share of intervals that miss.",
            ),
            Mistake(
                "variance_as_scale",
                lambda w, x, noise, var, lam: _share_within(
                    _misses(w, x, noise, lam), scipy.special.ndtri(0.975) * var / (x @ x + lam)
                ),
                "Your intervals reach z variances to each side, not z standard deviations.",
            ),
        ],
    ),
    Code(
        "averaged_density",
        averaged_density,
        averaging_cases,
        equivalent={
            "gaussian_pdf(y, grid * x_new, var) -> gaussian_pdf(grid * x_new, y, var)": (
                "the density depends only on the distance between the two"
            )
        },
        topics="12.9",
        hints=[
            "Each candidate slope gives a Gaussian centred on `w * x_new`. Mix those densities.",
            "For one value `y`, `gaussian_pdf(y, grid * x_new, var)` holds every candidate's "
            "density. Take its dot product with `probs`.",
        ],
        mistakes=[
            Mistake(
                "averages_slopes",
                lambda y, x, grid, probs, var: gaussian_pdf(y, probs @ grid * x, var),
                "You average the slopes and use one Gaussian, which forgets that they disagree. "
                "Average the densities.",
            ),
            Mistake(
                "best_slope_only",
                lambda y, x, grid, probs, var: gaussian_pdf(y, grid[probs.argmax()] * x, var),
                "You use only the most probable slope. Every candidate gets a say.",
            ),
            Mistake(
                "equal_say",
                lambda y, x, grid, p, var: averaged_density(y, x, grid, 0 * p + 1 / len(p), var),
                "You give every slope the same say. Each should count as much as its posterior "
                "probability.",
            ),
            Mistake(
                "divides_again",
                lambda y, x, grid, p, var: averaged_density(y, x, grid, p / len(p), var),
                "You divide by the number of candidates, but `probs` adds up to 1 already.",
            ),
            Mistake(
                "variance_as_scale",
                lambda y, x, grid, probs, var: averaged_density(y, x, grid, probs, var**2),
                "Your Gaussians have standard deviation `var`. Scipy's `scale` is σ, not σ².",
            ),
            Mistake(
                "ignores_input",
                lambda y, x, grid, probs, var: averaged_density(y, 1, grid, probs, var),
                "Your Gaussians are centred on the slopes. Each slope predicts w times `x_new`.",
            ),
        ],
    ),
    Code(
        "slope_predictive",
        bayes.slope_predictive,
        predictive_cases,
        starter=plug_in_predictive,
        topics="12.8 12.9",
        hints=[
            "Which argument does the code never look at?",
            "Multiplying w by x multiplies its variance by x². Independent noise then adds its own.",
        ],
        mistakes=[
            Mistake(
                "no_noise",
                lambda x, mu, var_n, var: (x * mu, x**2 * var_n),
                "That is the variance of the mean response xw. A new y has noise on top.",
                "M12.5",
            ),
            Mistake(
                "same_at_every_input",
                lambda x, mu, var_n, var: (x * mu, 0 * x + var_n + var),
                "You add the variance of w, but the prediction is xw. An error in the slope "
                "matters more far from 0.",
                "M12.5",
            ),
            Mistake(
                "input_not_squared",
                lambda x, mu, var_n, var: (x * mu, x * var_n + var),
                "Scaling by x scales a standard deviation by |x|. What does it do to a variance?",
            ),
            Mistake(
                "scales_noise_too",
                lambda x, mu, var_n, var: (x * mu, x**2 * (var_n + var)),
                "You scale the noise by x too, but it is added after the multiplication.",
            ),
            Mistake(
                "squares_variance",
                lambda x, mu, var_n, var: (x * mu, (x * var_n) ** 2 + var),
                "You square `var_n`, which is a variance already.",
            ),
        ],
    ),
]
