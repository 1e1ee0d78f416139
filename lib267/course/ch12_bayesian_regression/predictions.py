"""Chapter 12's exercises on predicting, when the noise variance is known."""

import numpy as np

from lib267 import bayes
from lib267.arguments import Array
from lib267.course import cases
from lib267.course.cases import TOY_X, balanced, extremes, numbers
from lib267.course.ch12_bayesian_regression.known_noise import positive
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.probability import gaussian_pdf


def averaged_density(y_new: Array, x_new: float, grid: Array, probs: Array, var: float) -> Array:
    return np.array([probs @ gaussian_pdf(y, grid * x_new, var) for y in y_new])


def averaging_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 2.0, 4.0]), 2.0, np.array([0.0, 2.0]), np.array([0.25, 0.75]), 4.0
    for m, k in [(4, 3), (2, 5), (9, 6)]:
        probs = rng.dirichlet(np.full(k, 2))
        yield numbers(rng, m), -positive(rng, 1.2, 2), numbers(rng, k, sd=1), probs, positive(rng)
    probs = np.array([0.25, 0.0, 0.125, 0.25, 0.3125, 0.0625])
    yield balanced(rng, 7), 0.5, balanced(rng, 6), probs, 4.0
    yield np.zeros(2), 0.0, TOY_X, np.array([0.5, 0.2, 0.3]), 2.5
    for y_new in extremes(rng, 3):
        yield y_new, 1.5, TOY_X, np.array([0.5, 0.2, 0.3]), 4.0


def plug_in_predictive(x_new: Array, mu_n: float, var_n: float, var: float) -> tuple[Array, Array]:
    means = x_new * mu_n
    variances = np.full(len(x_new), var)
    return means, variances


def predictive_cases(rng: Rng) -> Cases:
    yield np.array([0.0, 1.0, 3.0]), 2.0, 0.5, 4.0
    for m in (2, 7):
        yield numbers(rng, m), -positive(rng), positive(rng, 0.1, 0.8), positive(rng)
    yield balanced(rng, 6), 0.0, 0.5, 3.0
    yield np.zeros(2), 1.5, 0.5, 3.0


EXERCISES = [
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
        inapplicable={"all zeros in grid": "the candidates differ"},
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
            Mistake(
                "times_grid_step",
                lambda y, x, grid, p, var: averaged_density(
                    y, x, grid, p * (grid[1] - grid[0]), var
                ),
                "You multiply by the grid's step. `probs` holds probabilities, not densities, so "
                "the step is in them already.",
            ),
            Mistake(
                "sd_as_variance",
                lambda y, x, grid, p, var: averaged_density(y, x, grid, p, np.sqrt(var)),
                "You give σ where the variance belongs. `gaussian_pdf` takes σ².",
            ),
            Mistake(
                "unweighted_sum",
                lambda y, x, grid, p, var: averaged_density(y, x, grid, 0 * p + 1, var),
                "You add the densities up as they are. Weight each by its slope's probability.",
            ),
            Mistake(
                "last_slope_only",
                lambda y, x, grid, p, var: averaged_density(y, x, grid[-1:], p[-1:], var),
                "Only the last slope's term survives. Add each term to a running total.",
            ),
            Mistake(
                "first_slope_only",
                lambda y, x, grid, p, var: averaged_density(y, x, grid[:1], p[:1], var),
                "You stop after the first slope. Is your `return` inside the loop?",
            ),
            Mistake(
                "scaled_to_one",
                lambda y, x, grid, p, var: (d := averaged_density(y, x, grid, p, var)) / d.sum(),
                "You scale the results to add up to 1. They are densities at a few values, and "
                "need not.",
            ),
            Mistake(
                "sums_over_targets",
                lambda y, x, grid, p, var: (
                    p * gaussian_pdf(y, grid[:, np.newaxis] * x, var).sum(axis=1)
                ),
                "You add over the values of y, which leaves a number for each slope. Add over the "
                "slopes.",
            ),
        ],
    ),
    Code(
        "slope_predictive",
        bayes.slope_predictive,
        predictive_cases,
        starter=plug_in_predictive,
        topics="12.8 12.9",
        inapplicable=cases.positive("var_n var"),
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
            Mistake(
                "sums_over_inputs",
                lambda x, mu, var_n, var: (x * mu, 0 * x + x @ x * var_n + var),
                "You add x² over all the inputs. Each prediction depends on its own input alone.",
            ),
            Mistake(
                "variances_swapped",
                lambda x, mu, var_n, var: (x * mu, x**2 * var + var_n),
                "Your two variances have changed places. It is the slope that is multiplied by x.",
            ),
            Mistake(
                "adds_sds",
                lambda x, mu, var_n, var: (x * mu, (np.abs(x) * var_n**0.5 + var**0.5) ** 2),
                "You add standard deviations. For independent parts it is the variances that add.",
            ),
            Mistake(
                "squares_noise",
                lambda x, mu, var_n, var: (x * mu, x**2 * var_n + var**2),
                "You square `var`, which is a variance already.",
            ),
            Mistake(
                "squares_both",
                lambda x, mu, var_n, var: (x * mu, (x * var_n) ** 2 + var**2),
                "You square `var_n` and `var`, which are variances already.",
            ),
            Mistake(
                "squares_prediction",
                lambda x, mu, var_n, var: (x * mu, (x * mu) ** 2 * var_n + var),
                "You scale the slope's variance by the square of the prediction. The factor on w "
                "is x.",
            ),
        ],
    ),
]
