"""Chapter 2's exercises on models built from several Gaussians, and its lab."""

from functools import partial

import numpy as np
import scipy

from lib267 import probability
from lib267.arguments import Array
from lib267.course.cases import far, not_uniform, numbers
from lib267.course.ch02_probability.events import random_pmf
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.probability import gaussian_pdf, sample_multivariate_gaussian


def mixture_cases(rng: Rng) -> Cases:
    yield (
        np.array([0.0, 1.0, 4.0]),
        np.array([0.25, 0.75]),
        np.array([0.0, 4.0]),
        np.array([1.0, 4.0]),
    )
    for k in (1, 2, 4):
        variances = rng.uniform(1.5, 4, k).round(1)
        yield np.linspace(-6, 6, 25), random_pmf(rng, k), numbers(rng, k), variances


def sample_mixture(weights: Array, means: Array, variances: Array, size: int, rng: Rng) -> Array:
    chosen = rng.choice(len(weights), size=size, p=weights)
    return rng.normal(means[chosen], np.sqrt(variances[chosen]))


def sampling_cases(rng: Rng) -> Cases:
    yield np.array([0.2, 0.8]), np.array([-6.0, 6.0]), np.array([0.09, 9.0]), 4000, rng
    means = numbers(rng, 3, sd=0.5) + np.array([-15, 0, 12])
    yield np.array([0.6, 0.1, 0.3]), means, np.array([16.0, 1.0, 0.04]), 4000, rng


def verify_mixture(
    x: Array, weights: Array, means: Array, variances: Array, size: int, _: Rng
) -> str | None:
    def follows(weights: Array, means: Array, variances: Array, draws: Array = x) -> bool:
        z = (draws[:, np.newaxis] - means) / np.sqrt(variances)
        return not not_uniform(scipy.special.ndtr(z) @ weights)

    if follows(weights, means, variances):
        return None if follows(weights, means, variances, x[: size // 4]) else "grouped"
    if follows(weights, means, variances**2):
        return "variance_as_scale"
    if follows(np.ones_like(weights) / len(weights), means, variances):
        return "ignores_weights"
    if any(follows(only, means, variances) for only in np.eye(len(weights))):
        return "one_component"
    for blended in (weights**2 @ variances, weights @ variances):
        if follows(np.ones(1), np.array([weights @ means]), np.array([blended])):
            return "averages_draws"
    if np.isin(x, means).all():
        return "You return the means of the chosen components. Each has a spread around its mean."
    return "Your draws do not follow the mixture. Compare their histogram with `mixture_pdf`."


def correlated_cases(rng: Rng) -> Cases:
    yield np.array([3.0, -2.0]), np.array([[4.0, 5.0], [5.0, 9.0]]), 3000, rng
    cov = np.array([[1.0, -1.2, 0.5], [-1.2, 4.0, 1.0], [0.5, 1.0, 6.0]])
    yield numbers(rng, 3, mean=4, sd=0.5), cov, 3000, rng


def verify_correlated(x: Array, mu: Array, cov: Array, size: int, _: Rng) -> str | None:
    def has_covariance(target: Array) -> bool:
        variances = target.diagonal()
        errors = np.sqrt((np.outer(variances, variances) + target**2) / size)
        # The margin allows for the skew of a sample covariance.
        return not far(np.cov(x.T), target, 1.1 * errors)

    L = np.linalg.cholesky(cov)
    if not has_covariance(cov):
        for mistake, target in {
            "factor_transposed": L.T @ L,
            "covariance_as_factor": cov @ cov,
            "entrywise_root": np.sqrt(np.abs(cov)) @ np.sqrt(np.abs(cov)),
            "independent_columns": np.diag(cov.diagonal()),
        }.items():
            if has_covariance(target):
                return mistake
        return f"Your draws have the covariance matrix {np.cov(x.T).round(1).tolist()}, not `cov`."
    if far(x.mean(axis=0), mu, np.sqrt(cov.diagonal() / size)):
        return "mean_misplaced"
    if any(not_uniform(scipy.special.ndtr(z)) for z in np.linalg.solve(L, (x - mu).T)):
        return "Your draws have the right mean and covariance, but they are not Gaussian."
    return None


def species_probabilities(x: Array, labels: Array, x_new: Array) -> Array:
    return _classify(x, labels, x_new, fault=None)


def _classify(x: Array, labels: Array, x_new: Array, fault: str | None) -> Array:
    groups = [x[labels == label] for label in np.unique(labels)]
    prior = np.ones(len(groups)) if fault == "no prior" else np.bincount(labels) / len(x)
    means = np.array([group.mean() for group in groups])
    variances = np.array([group.var(ddof=int(fault == "ddof")) for group in groups])
    if fault in ("sd", "overall"):
        variances = np.sqrt(variances) if fault == "sd" else np.array(x.var())
    joint = prior * gaussian_pdf(x_new[:, np.newaxis], means, variances)
    if fault == "joint":
        return joint
    return joint / joint.sum(axis=0 if fault == "columns" else 1, keepdims=True)


def species_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 3.0, 2.0, 5.0, 8.0]), np.array([0, 0, 1, 1, 1]), np.array([2.0, 3.0, 5.0])
    for counts, m in [((5, 9), 1), ((8, 4, 6), 5), ((7, 12, 5, 9), 6)]:
        labels = rng.permutation(np.repeat(np.arange(len(counts)), counts))
        yield numbers(rng, len(labels)) + 2 * labels, labels, numbers(rng, m, mean=2, sd=1)


EXERCISES = [
    Code(
        "mixture_pdf",
        probability.mixture_pdf,
        mixture_cases,
        equivalent={
            "strict=True -> strict=False": "the three arrays are equally long",
            "gaussian_pdf(x, mu, var) -> gaussian_pdf(mu, x, var)": "x - μ is squared",
        },
        topics="2.10",
        hints=[
            "Work out each component's density at all the x, and combine those curves.",
            "Loop over `zip(weights, means, variances)`, adding `w * gaussian_pdf(x, mu, var)`.",
        ],
        mistakes=[
            Mistake(
                "unweighted_sum",
                lambda x, weights, means, variances: gaussian_pdf(x[:, None], means, variances).sum(
                    1
                ),
                "Each component has area 1, so your sum has too much. The weights share it out.",
            ),
            Mistake(
                "equal_weights",
                lambda x, weights, means, variances: gaussian_pdf(
                    x[:, None], means, variances
                ).mean(1),
                "You give every component the same share, whatever `weights` says.",
            ),
            Mistake(
                "averages_parameters",
                lambda x, weights, means, variances: gaussian_pdf(
                    x, weights @ means, weights @ variances
                ),
                "You average the parameters, which gives one bell. A mixture averages the densities.",
            ),
            Mistake(
                "sd_as_variance",
                lambda x, weights, means, variances: probability.mixture_pdf(
                    x, weights, means, np.sqrt(variances)
                ),
                "You pass standard deviations, but `gaussian_pdf` takes a variance.",
            ),
            Mistake(
                "last_component",
                lambda x, weights, means, variances: (
                    weights[-1] * gaussian_pdf(x, means[-1], variances[-1])
                ),
                "Only the last component is left. Each should add to the total, not replace it.",
            ),
            Mistake(
                "averaged_twice",
                lambda x, weights, means, variances: (
                    probability.mixture_pdf(x, weights, means, variances) / len(weights)
                ),
                "You divide by the number of components, but the weights sum to 1 already.",
            ),
        ],
    ),
    Code(
        "sample_mixture",
        sample_mixture,
        sampling_cases,
        verify=verify_mixture,
        topics="2.10",
        hints=[
            "Each draw takes two steps: choose a component, then draw from that one alone.",
            "`rng.choice(len(weights), size=size, p=weights)` makes all the choices. Index "
            "`means` and `variances` with them, and mind that `rng.normal` takes σ.",
        ],
        mistakes=[
            Mistake(
                "averages_draws",
                lambda weights, means, variances, size, rng: (
                    rng.normal(means, np.sqrt(variances), (size, len(means))) @ weights
                ),
                "You blend all the components into every draw, which gives a single bell between "
                "them. A penguin belongs to one species, and is not an average of three.",
            ),
            Mistake(
                "one_component",
                lambda weights, means, variances, size, rng: rng.normal(
                    means[0], np.sqrt(variances[0]), size
                ),
                "All your draws come from one component. Each draw makes its own choice.",
            ),
            Mistake(
                "ignores_weights",
                lambda weights, means, variances, size, rng: sample_mixture(
                    np.ones(len(means)) / len(means), means, variances, size, rng
                ),
                "You choose the components equally often, whatever `weights` says.",
            ),
            Mistake(
                "variance_as_scale",
                lambda weights, means, variances, size, rng: sample_mixture(
                    weights, means, variances**2, size, rng
                ),
                "You give numpy the variances, but it asks for standard deviations.",
            ),
            Mistake(
                "grouped",
                lambda weights, means, variances, size, rng: np.sort(
                    sample_mixture(weights, means, variances, size, rng)
                ),
                "The histogram is right, but your draws are grouped, so the first few are not a "
                "fair sample. Each position should choose its own component.",
            ),
        ],
    ),
    Code(
        "correlated_draws",
        sample_multivariate_gaussian,
        correlated_cases,
        verify=verify_correlated,
        equivalent={"mu + z @ L.T -> mu - z @ L.T": "z is symmetric about 0"},
        topics="2.18",
        forbid="multivariate_normal",
        hints=[
            "Draw a table of standard normals with one z in each row, and transform every row.",
            "The formula Lz is for a column z. For a row it reads zᵀLᵀ.",
        ],
        mistakes=[
            Mistake(
                "factor_transposed",
                lambda mu, cov, size, rng: (
                    mu + rng.normal(size=(size, len(mu))) @ np.linalg.cholesky(cov)
                ),
                "Your draws have covariance LᵀL, not LLᵀ. Each z is a row here, but a column in "
                "the formula.",
            ),
            Mistake(
                "covariance_as_factor",
                lambda mu, cov, size, rng: mu + rng.normal(size=(size, len(mu))) @ cov,
                "You multiply by Σ itself, which gives covariance Σ². You need its square root.",
            ),
            Mistake(
                "entrywise_root",
                lambda mu, cov, size, rng: mu + rng.normal(size=(size, len(mu))) @ np.sqrt(cov),
                "`np.sqrt` takes the root of each entry. We need a matrix whose product with its "
                "own transpose is Σ.",
            ),
            Mistake(
                "independent_columns",
                lambda mu, cov, size, rng: rng.normal(mu, np.sqrt(cov.diagonal()), (size, len(mu))),
                "The variances are right, but your columns are uncorrelated. The entries of Σ "
                "off its diagonal matter too.",
            ),
            Mistake(
                "mean_misplaced",
                lambda mu, cov, size, rng: sample_multivariate_gaussian(0 * mu, cov, size, rng),
                "The covariance is right, but your draws are not centred on `mu`. The shift "
                "comes last, after the multiplication.",
            ),
        ],
    ),
    Code(
        "species_probabilities",
        species_probabilities,
        species_cases,
        points=5,
        equivalent={
            "np.mean(labels == s) -> np.sum(labels == s)": "normalising cancels the factor n",
            "gaussian_pdf(x_new, group.mean(), group.var()) -> "
            "gaussian_pdf(group.mean(), x_new, group.var())": "x - μ is squared",
        },
        topics="2.8 2.10 2.12",
        forbid="GaussianNB QuadraticDiscriminantAnalysis",
        hints=[
            "Each species gives one column: its prior, times its density at `x_new`.",
            "`x[labels == s]` holds species s, and there are `labels.max() + 1` species.",
            "`np.column_stack` joins the columns. Then divide each row by its own sum.",
        ],
        mistakes=[
            Mistake(
                "ignores_prior",
                partial(_classify, fault="no prior"),
                "You treat the species as equally common. Their base rates matter too.",
            ),
            Mistake(
                "not_normalised",
                partial(_classify, fault="joint"),
                "That is the joint p(s, x). Each bird is of some species, so a row must sum to 1.",
            ),
            Mistake(
                "normalised_over_birds",
                partial(_classify, fault="columns"),
                "Your columns sum to 1. We are given the bird, and share probability among species.",
                "M2.6",
            ),
            Mistake(
                "sd_as_variance",
                partial(_classify, fault="sd"),
                "You pass a standard deviation, but `gaussian_pdf` takes a variance.",
            ),
            Mistake(
                "overall_variance",
                partial(_classify, fault="overall"),
                "You use the variance of all the birds. Each species has its own.",
            ),
            Mistake(
                "divides_by_n_minus_one",
                partial(_classify, fault="ddof"),
                "Your variances divide by one less than the count. Here we use `ddof=0`.",
            ),
        ],
    ),
]
