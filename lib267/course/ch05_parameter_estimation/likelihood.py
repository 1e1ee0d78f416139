"""Chapter 5's exercises on scoring candidates by their likelihood."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import non_negative, positive
from lib267.exercises import Cases, Rng, code


def waits(rng: Rng, n: int, mean: float = 4.0) -> Array:
    """Positive waiting times with one decimal."""
    return (0.1 + rng.exponential(mean, n)).round(1)


def nll_cases(rng: Rng) -> Cases:
    yield 0.5, np.array([1.0, 2.0, 6.0])
    # The product of 500 of these densities underflows to 0.
    for n, mean in [(1, 3), (5, 0.3), (12, 8), (500, 40)]:
        yield round(rng.uniform(0.5, 0.8) / mean, 3), waits(rng, n, mean)
    yield 1.0, np.array([0.0, 2.0, 0.0, 5.0])
    yield 0.25, np.zeros(4)
    yield 2.0, np.array([0.5, 24.0, 1.5])  # one wait is so long that its density is tiny


@code(cases=nll_cases, topics="5.2", inapplicable=non_negative("x"))
def exponential_nll(w: float, x: Array) -> float:
    """The negative log-likelihood of the rate w, summed over the waiting times.

    w: a positive number. x: shape (n,). Returns a number.
    """
    return -len(x) * np.log(w) + w * x.sum()


def dice_cases(rng: Rng) -> Cases:
    yield np.array([[0.9, 0.1], [0.6, 0.4], [0.2, 0.8]]), np.array([0, 1, 0])
    yield np.array([[0.5, 0.5], [0.9, 0.1], [0.2, 0.8]]), np.array([1, 1, 1, 1])
    for k, faces, n in [(2, 3, 5), (4, 3, 8), (3, 6, 12), (5, 4, 7), (6, 3, 20), (7, 4, 30)]:
        # Two dice may tie, and then rounding would pick the winner.
        while True:
            dice = (1 + rng.multinomial(100 - faces, rng.dirichlet(np.ones(faces), k))) / 100
            rolls = rng.integers(0, faces, n)
            if np.diff(np.sort(np.log(dice[:, rolls]).sum(axis=1))).min() > 1e-6:
                break
        yield dice, rolls
    # Every product underflows here, and the winner is neither the first die nor the last.
    dice, winner = np.full((5, 6), 0.15), rng.integers(1, 4)
    np.fill_diagonal(dice, 0.25)
    yield dice, rng.permutation(np.repeat(np.arange(6), (600 * dice[winner]).round().astype(int)))
    yield np.array([[0.2, 0.8], [0.9, 0.1], [0.5, 0.5]]), np.zeros(5, int)
    yield np.array([[0.9, 0.1], [0.2, 0.8], [0.6, 0.4]]), np.array([1])
    yield np.array([[0.3, 0.7]]), np.array([1, 0, 1])
    # As many dice as faces.
    yield np.array([[0.5, 0.1, 0.4], [0.3, 0.6, 0.1], [0.6, 0.3, 0.1]]), np.array([0, 0, 0, 1])


@code(
    cases=dice_cases,
    topics="5.1 5.2",
    inapplicable=positive("dice"),
    equivalent={
        "np.log(dice[:, rolls]).sum(axis=1) -> np.log(dice[:, rolls]).mean(axis=1)": (
            "dividing every score by n keeps the winner"
        )
    },
)
def most_likely_die(dice: Array, rolls: Array) -> int:
    """The index of the row of dice under which the rolls are most likely.

    dice: shape (k, faces). rolls: whole numbers, shape (n,). Returns a whole number.
    """
    # One row for each die, one column for each roll. Logs avoid underflow.
    log_likelihoods = np.log(dice[:, rolls]).sum(axis=1)
    return int(np.argmax(log_likelihoods))
