"""Chapter 5's exercises on scoring candidates by their likelihood."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import non_negative, positive
from lib267.exercises import Cases, Code, Mistake, Rng


def waits(rng: Rng, n: int, mean: float = 4.0) -> Array:
    """Positive waiting times with one decimal."""
    return (0.1 + rng.exponential(mean, n)).round(1)


def exponential_nll(w: float, x: Array) -> float:
    return -len(x) * np.log(w) + w * x.sum()


def nll_cases(rng: Rng) -> Cases:
    yield 0.5, np.array([1.0, 2.0, 6.0])
    # The product of 500 of these densities underflows to 0.
    for n, mean in [(1, 3), (5, 0.3), (12, 8), (500, 40)]:
        yield round(rng.uniform(0.5, 0.8) / mean, 3), waits(rng, n, mean)
    yield 1.0, np.array([0.0, 2.0, 0.0, 5.0])
    yield 0.25, np.zeros(4)


def most_likely_die(dice: Array, rolls: Array) -> int:
    log_likelihoods = np.log(dice[:, rolls]).sum(axis=1)
    return int(np.argmax(log_likelihoods))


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


EXERCISES = [
    Code(
        "exponential_nll",
        exponential_nll,
        nll_cases,
        inapplicable=non_negative("x"),
        topics="5.2",
        hints=[
            "There are two terms. One needs only the number of points, the other only their sum.",
            "`len(x)` is n, `np.log` is the natural log, and `x.sum()` adds the waiting times.",
        ],
        mistakes=[
            Mistake(
                "log_likelihood",
                lambda w, x: -exponential_nll(w, x),
                "That is the log-likelihood, where higher is better. We minimise its negative.",
            ),
            Mistake(
                "log_rate_once",
                lambda w, x: -np.log(w) + w * x.sum(),
                "You count ln w once, but every point's density has its own factor of w.",
            ),
            Mistake(
                "averaged",
                lambda w, x: exponential_nll(w, x) / len(x),
                "That is the average over the points. Densities multiply, so their logs add up.",
            ),
            Mistake(
                "rate_as_scale",
                lambda w, x: exponential_nll(1 / w, x),
                "You treat `w` as the mean waiting time, which scipy calls `scale`. It is the rate.",
            ),
            Mistake(
                "sign_of_one_term",
                lambda w, x: -len(x) * np.log(w) - w * x.sum(),
                "The minus sign in front of the log-likelihood applies to both of its terms.",
            ),
            Mistake(
                "product_underflows",
                lambda w, x: -np.log(np.prod(w * np.exp(-w * x))),
                "The product of many densities rounds to 0 before you take its log. Use the "
                "formula in which the log has already been taken.",
            ),
            Mistake(
                "sign_of_log_term",
                lambda w, x: len(x) * np.log(w) + w * x.sum(),
                "Your term n ln w has lost its minus sign.",
            ),
            Mistake(
                "log_base_ten",
                lambda w, x: -len(x) * np.log10(w) + w * x.sum(),
                "You use base 10. The log that undoes exp is the natural log, `np.log`.",
            ),
            Mistake(
                "mean_wait",
                lambda w, x: -len(x) * np.log(w) + w * x.mean(),
                "Your second term has the mean of the waits, where the NLL has their sum.",
            ),
            Mistake(
                "n_inside_the_sum",
                lambda w, x: np.sum(-len(x) * np.log(w) + w * x),
                "You count ln w n² times. The factor n stands for adding it over the points, so "
                "that term belongs outside the sum.",
            ),
            Mistake(
                "n_on_both_terms",
                lambda w, x: len(x) * (-np.log(w) + w * x.sum()),
                "You multiply both terms by n, but Σx has the n points in it already.",
            ),
            Mistake(
                "drops_rate",
                lambda w, x: -len(x) * np.log(w) + x.sum(),
                "Your sum of the waits has lost its factor w.",
            ),
            Mistake(
                "no_log",
                lambda w, x: -len(x) * w + w * x.sum(),
                "Your first term has w where it needs ln w.",
            ),
            Mistake(
                "log_of_sum",
                lambda w, x: -np.log(np.sum(w * np.exp(-w * x))),
                "You add the densities and then take the log. Take the logs first, and add those.",
            ),
            Mistake(
                "adds_densities",
                lambda w, x: -np.sum(w * np.exp(-w * x)),
                "You add the densities themselves. It is their logs that add.",
            ),
            Mistake(
                "last_wait_only",
                lambda w, x: exponential_nll(w, x[-1:]),
                "Only the last wait counts. Does your loop have `=` in place of `+=`?",
            ),
            Mistake(
                "first_wait_only",
                lambda w, x: exponential_nll(w, x[:1]),
                "Only the first wait counts. Is your `return` inside the loop?",
            ),
        ],
    ),
    Code(
        "most_likely_die",
        most_likely_die,
        dice_cases,
        equivalent={
            "np.log(dice[:, rolls]).sum(axis=1) -> np.log(dice[:, rolls]).mean(axis=1)": (
                "dividing every score by n keeps the winner"
            )
        },
        inapplicable=positive("dice"),
        topics="5.1 5.2",
        hints=[
            "Give each die a score, its log-likelihood, and find where the best score is.",
            "`dice[j, rolls]` holds the probability that die j gives to each roll.",
            "`np.log(dice[:, rolls])` has one row for each die. Sum each row, then use `np.argmax`.",
        ],
        mistakes=[
            Mistake(
                "product_underflows",
                lambda dice, rolls: np.argmax(dice[:, rolls].prod(axis=1)),
                "With hundreds of rolls every product rounds to 0, and all the dice seem to tie. "
                "Compare logs.",
            ),
            Mistake(
                "adds_probabilities",
                lambda dice, rolls: np.argmax(dice[:, rolls].sum(axis=1)),
                "You add the rolls' probabilities. Independent probabilities multiply; it is "
                "their logs that add.",
            ),
            Mistake(
                "least_likely",
                lambda dice, rolls: np.argmin(np.log(dice[:, rolls]).sum(axis=1)),
                "That is the least likely die. Maximise the log-likelihood, or minimise its negative.",
            ),
            Mistake(
                "returns_score",
                lambda dice, rolls: np.log(dice[:, rolls]).sum(axis=1).max(),
                "That is the best log-likelihood. We want the index of the die that achieves it.",
            ),
            Mistake(
                "ignores_repeats",
                lambda dice, rolls: most_likely_die(dice, np.unique(rolls)),
                "You count each face once, however often it came up. Every roll is evidence.",
            ),
            Mistake(
                "faces_from_one",
                lambda dice, rolls: most_likely_die(dice, rolls - 1),
                "You subtract 1 from the rolls, but the faces are numbered from 0 already.",
            ),
            Mistake(
                "always_first_die",
                lambda dice, rolls: 0,
                "You always pick die 0. Log-likelihoods are negative, so none beats a best score "
                "that starts at 0. Or the dice may share one total: each needs a sum of its own.",
            ),
            Mistake(
                "always_last_die",
                lambda dice, rolls: len(dice) - 1,
                "You always pick the last die. Update the best score as well as the best index, "
                "and return that index, not the loop's.",
            ),
            Mistake(
                "sums_over_dice",
                lambda dice, rolls: np.argmax(np.log(dice[:, rolls]).sum(axis=0)),
                "You sum over the dice, and get a score for each roll. Sum along the other axis.",
            ),
            Mistake(
                "never_sums",
                lambda dice, rolls: np.argmax(dice[:, rolls]),
                "You find the largest single entry. First combine the rolls into one score for "
                "each die.",
            ),
            Mistake(
                "last_roll_only",
                lambda dice, rolls: most_likely_die(dice, rolls[-1:]),
                "Only the last roll counts. Does your loop have `=` in place of `+=`?",
            ),
            Mistake(
                "multiplies_logs",
                lambda dice, rolls: np.argmax(np.log(dice[:, rolls]).prod(axis=1)),
                "You multiply the logs. The log of a product is the sum of the logs.",
            ),
            Mistake(
                "commonest_face_only",
                lambda dice, rolls: np.argmax(dice[:, np.bincount(rolls).argmax()]),
                "You look only at the commonest face. The other rolls are evidence too.",
            ),
            Mistake(
                "ignores_rolls",
                lambda dice, rolls: np.argmax(np.log(dice).sum(axis=1)),
                "You score each die on all its faces, once each. Score it on the faces in `rolls`.",
            ),
            Mistake(
                "dice_from_one",
                lambda dice, rolls: most_likely_die(dice, rolls) + 1,
                "Your index is one too high. The dice are numbered from 0.",
            ),
        ],
    ),
]
