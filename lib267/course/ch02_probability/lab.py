"""Chapter 2's lab."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import FAR_OFF, numbers
from lib267.course.ch02_probability.families import gaussian_pdf
from lib267.exercises import Cases, Rng, code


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


@code(
    cases=species_cases,
    topics="2.8 2.10 2.12",
    points=5,
    forbid="GaussianNB QuadraticDiscriminantAnalysis",
    inapplicable={"all zeros in labels": "there are at least two species to tell apart"},
    equivalent={
        "np.mean(labels == s) -> np.sum(labels == s)": "normalising cancels the factor n",
        "gaussian_pdf(x_new, group.mean(), group.var()) -> "
        "gaussian_pdf(group.mean(), x_new, group.var())": "x - μ is squared",
    },
)
def species_probabilities(x: Array, labels: Array, x_new: Array) -> Array:
    """The table whose entry [i, s] is the probability of species s, given x_new[i].

    x: the training measurements, shape (n,).
    labels: their species, shape (n,). Each of 0, 1, ..., k - 1 occurs, and k need not be 3.
    x_new: shape (m,). Returns shape (m, k).
    """
    columns = []
    for s in np.unique(labels):
        # The joint density of this species and each new measurement: prior times likelihood.
        group = x[labels == s]
        columns.append(np.mean(labels == s) * gaussian_pdf(x_new, group.mean(), group.var()))
    joint = np.column_stack(columns)
    # A row's total is p(x) for that bird, the denominator of Bayes' rule.
    return joint / joint.sum(axis=1, keepdims=True)
