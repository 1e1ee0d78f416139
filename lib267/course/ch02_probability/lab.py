"""Chapter 2's lab."""

from functools import partial

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import FAR_OFF, numbers
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.probability import gaussian_pdf


def species_probabilities(x: Array, labels: Array, x_new: Array) -> Array:
    return _classify(x, labels, x_new, fault=None)


def _classify(x: Array, labels: Array, x_new: Array, fault: str | None) -> Array:
    groups = [x[labels == label] for label in np.unique(labels)]
    prior = np.ones(len(groups)) if fault == "no prior" else np.bincount(labels) / len(x)
    means = np.array([group.mean() for group in groups])
    variances = np.array([group.var(ddof=int(fault == "ddof")) for group in groups])
    if fault in ("sd", "overall"):
        variances = np.sqrt(variances) if fault == "sd" else np.array(x.var())
    if fault == "overall mean":
        means = np.full(len(groups), x.mean())
    likelihood = gaussian_pdf(x_new[:, np.newaxis], means, variances)
    joint = prior * likelihood
    if fault == "last missing":
        joint = joint[:, :-1]
    totals = {
        "joint": 1,
        "columns": joint.sum(axis=0),
        "table": joint.sum(),
        "flat totals": joint.sum(axis=1),
        "unweighted": likelihood.sum(axis=1, keepdims=True),
    }
    return joint / totals.get(fault or "", joint.sum(axis=1, keepdims=True))


def species_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 3.0, 2.0, 5.0, 8.0]), np.array([0, 0, 1, 1, 1]), np.array([2.0, 3.0, 5.0])
    for counts, m in [((5, 9), 1), ((8, 4, 6), 5), ((7, 12, 5, 9), 6)]:
        labels = rng.permutation(np.repeat(np.arange(len(counts)), counts))
        yield numbers(rng, len(labels)) + 2 * labels, labels, numbers(rng, m, mean=2, sd=1)
    # Both species have the mean 0, and the same share.
    x, labels = np.array([-2.0, 0.0, 2.0, 4.0, -2.0, -2.0]), np.array([0, 0, 0, 1, 1, 1])
    yield x, labels, np.zeros(3)
    for shift, scale in FAR_OFF:
        yield shift + scale * x, labels, shift + scale * np.array([-4.0, 0.0, 2.0, 2.0])


EXERCISES = [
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
        inapplicable={"all zeros in labels": "there are at least two species to tell apart"},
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
                "You treat the species as equally common. Are their shares left out, or all the "
                "same? The `len` of a mask counts its False entries too.",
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
            Mistake(
                "overall_mean",
                partial(_classify, fault="overall mean"),
                "You centre every bell on the mean of all the birds. Each species has its own.",
            ),
            Mistake(
                "grand_total",
                partial(_classify, fault="table"),
                "Your whole table sums to 1. Each row must, since each is one bird.",
            ),
            Mistake(
                "totals_along_columns",
                partial(_classify, fault="flat totals"),
                "You have the rows' totals, but numpy lines a 1-D array up with the columns. They "
                "must stand in a column.",
            ),
            Mistake(
                "unweighted_evidence",
                partial(_classify, fault="unweighted"),
                "Your denominator adds up the densities. Each must be weighted by its species' "
                "share.",
            ),
            Mistake(
                "last_species_missing",
                partial(_classify, fault="last missing"),
                "The last species is missing. Labels start at 0, so there are `labels.max() + 1`.",
            ),
            Mistake(
                "training_inputs",
                lambda x, labels, x_new: species_probabilities(x, labels, x),
                "You classify the training birds. The rows should belong to `x_new`.",
            ),
            Mistake(
                "best_guess",
                lambda x, labels, x_new: species_probabilities(x, labels, x_new).argmax(axis=1),
                "That is each bird's likeliest species. Return the probabilities of all of them.",
            ),
        ],
    ),
]
