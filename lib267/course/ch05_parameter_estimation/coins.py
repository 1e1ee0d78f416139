"""Chapter 5's exercises on a coin with a Beta prior."""

import numpy as np
import scipy

from lib267 import inference
from lib267.arguments import Array
from lib267.course.cases import positive
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.inference import beta_quantile


def parameter(rng: Rng, low: float = 1.2, high: float = 9) -> float:
    return round(rng.uniform(low, high), 1)


def _flips(rng: Rng, n: int, k: int) -> Array:
    return rng.permutation((np.arange(n) < k).astype(int))


def flip_cases(rng: Rng) -> Cases:
    yield 2.0, 3.0, np.array([1, 1, 0, 1])
    yield 4.0, 1.5, np.array([0, 1, 0, 0, 1])
    for n, k in [(1, 0), (3, 3), (7, 2), (30, 19)]:
        yield parameter(rng), parameter(rng), _flips(rng, n, k)


def bernoulli_map(a: float, b: float, flips: Array) -> float:
    return (flips.sum() + a - 1) / (len(flips) + a + b - 2)


def one_tailed_interval(a: float, b: float, delta: float) -> tuple[float, float]:
    low = beta_quantile(delta, a, b)
    high = beta_quantile(1 - delta, a, b)
    return low, high


def interval_cases(rng: Rng) -> Cases:
    yield 1.0, 1.0, 0.1
    for delta in (0.05, 0.01, 0.2, 0.4):
        yield parameter(rng, 0.8, 5), parameter(rng, 6, 30), delta
    yield parameter(rng, 6, 30), parameter(rng, 1, 5), 0.05


def _beta_variance(a: float, b: float) -> float:
    return a * b / ((a + b) ** 2 * (a + b + 1))


def _symmetric_interval(a: float, b: float, delta: float) -> tuple[float, float]:
    half = scipy.special.ndtri(1 - delta / 2) * np.sqrt(_beta_variance(a, b))
    return a / (a + b) - half, a / (a + b) + half


def unsettling_flips(a: float, b: float) -> Array:
    return np.array([1 if a < b else 0])


def lopsided_cases(rng: Rng) -> Cases:
    yield 1.0, 10.0
    # The least lopsided priors allowed are the hardest to unsettle.
    yield 1.0, 5.0
    yield 5.0, 1.0
    for small in (1.0, 2.0, parameter(rng, 1, 6)):
        large = round(small * rng.uniform(6, 12), 1)
        yield large, small
        yield small, large


def verify_unsettling(flips: Array, a: float, b: float) -> str | None:
    if not np.isin(flips, (0, 1)).all():
        return "Every flip must be 0 or 1."
    if len(flips) == 0:
        return "no_data"
    before, after = _beta_variance(a, b), _beta_variance(*inference.beta_update(a, b, flips))
    if after > before:
        return None
    if (flips == (a > b)).all():
        return "confirms_prior"
    if (flips == (a < b)).all():
        return "too_much_data"
    return "mixed_flips"


EXERCISES = [
    Code(
        "bernoulli_map",
        bernoulli_map,
        flip_cases,
        inapplicable=positive("a b"),
        topics="5.6",
        forbid="beta_mode",
        hints=[
            "The objective is the Bernoulli NLL for k + a - 1 ones and n - k + b - 1 zeros.",
            "The Bernoulli MLE is ones / (ones + zeros). Use it with those enlarged counts.",
        ],
        mistakes=[
            Mistake(
                "ignores_prior",
                lambda a, b, flips: flips.mean(),
                "That minimises the NLL alone, so it is the MLE. MAP also listens to the prior.",
                "M5.3",
            ),
            Mistake(
                "posterior_mean",
                lambda a, b, flips: (flips.sum() + a) / (len(flips) + a + b),
                "You add a and b imaginary flips, which gives the posterior's mean, not its peak. "
                "Look at the exponents in the Beta density.",
            ),
            Mistake(
                "one_off_the_total",
                lambda a, b, flips: (flips.sum() + a - 1) / (len(flips) + a + b - 1),
                "Your total is one too large. Both the ones and the zeros have a -1.",
            ),
            Mistake(
                "swaps_a_and_b",
                lambda a, b, flips: bernoulli_map(b, a, flips),
                "You have a and b the wrong way round: a goes with the ones.",
            ),
            Mistake(
                "prior_mode",
                lambda a, b, flips: (a - 1) / (a + b - 2),
                "That is the peak of the prior. The flips have had no say.",
            ),
            Mistake(
                "odds",
                lambda a, b, flips: (flips.sum() + a - 1) / (np.sum(1 - flips) + b - 1),
                "You divide the ones by the zeros, which gives the odds. Divide by the total of "
                "both.",
            ),
            Mistake(
                "total_not_reduced",
                lambda a, b, flips: (flips.sum() + a - 1) / (len(flips) + a + b),
                "Your total is two too large. Both the ones and the zeros have a -1.",
            ),
            Mistake(
                "ones_not_reduced",
                lambda a, b, flips: (flips.sum() + a) / (len(flips) + a + b - 2),
                "Your numerator is one too large. The prior is worth a - 1 ones.",
            ),
            Mistake(
                "real_flips_only_in_total",
                lambda a, b, flips: (flips.sum() + a - 1) / len(flips),
                "Your total has only the real flips. The imaginary ones count there too.",
            ),
            Mistake(
                "imaginary_ones_not_in_total",
                lambda a, b, flips: (flips.sum() + a - 1) / (len(flips) + b - 1),
                "Your total leaves out the a - 1 imaginary ones.",
            ),
            Mistake(
                "real_ones_not_in_total",
                lambda a, b, flips: (flips.sum() + a - 1) / (np.sum(1 - flips) + a + b - 2),
                "Your total leaves out the k real ones.",
            ),
            Mistake(
                "ones_counted_twice",
                lambda a, b, flips: (flips.sum() + a - 1) / (len(flips) + flips.sum() + a + b - 2),
                "Your total counts the ones twice. There are n - k zeros, not n.",
            ),
            Mistake(
                "counts_zeros",
                lambda a, b, flips: bernoulli_map(a, b, 1 - flips),
                "Your k counts the zeros. It should count the ones.",
            ),
            Mistake(
                "share_for_count",
                lambda a, b, flips: (flips.mean() + a - 1) / (len(flips) + a + b - 2),
                "Your k is the share of ones. It should be their number.",
            ),
            Mistake(
                "every_flip_a_one",
                lambda a, b, flips: bernoulli_map(a, b, np.ones(len(flips))),
                "You count every flip as a one. `len` counts the zeros too.",
            ),
            Mistake(
                "no_lower_brackets",
                lambda a, b, flips: (flips.sum() + a - 1) / len(flips) + a + b - 2,
                "Only n is in your denominator. Put brackets round the whole of it.",
            ),
            Mistake(
                "no_brackets",
                lambda a, b, flips: flips.sum() + a - 1 / len(flips) + a + b - 2,
                "Python divides before it adds. Put brackets round the numerator and the "
                "denominator.",
            ),
            Mistake(
                "no_upper_brackets",
                lambda a, b, flips: flips.sum() + a - 1 / (len(flips) + a + b - 2),
                "Only the 1 is being divided. Put brackets round the whole numerator.",
            ),
        ],
    ),
    Code(
        "beta_update",
        inference.beta_update,
        flip_cases,
        topics="5.9 5.10",
        hints=[
            "Beta(A, B) has the exponents A - 1 and B - 1. Which A and B match the product?",
            "The first parameter gains the number of ones, and the second the number of zeros.",
        ],
        mistakes=[
            Mistake(
                "adds_all_flips",
                lambda a, b, flips: (a + flips.sum(), b + len(flips)),
                "You add every flip to b, but only the zeros bring a factor of 1 - w.",
            ),
            Mistake(
                "swaps_outcomes",
                lambda a, b, flips: inference.beta_update(a, b, 1 - flips),
                "You add the zeros to a and the ones to b. Which parameter is in the power of w?",
            ),
            Mistake(
                "returns_exponents",
                lambda a, b, flips: np.subtract(inference.beta_update(a, b, flips), 1),
                "Those are the exponents of w and 1 - w. A Beta's parameters are not quite its "
                "exponents.",
            ),
            Mistake(
                "forgets_prior",
                lambda a, b, flips: (flips.sum(), len(flips) - flips.sum()),
                "Those are the counts alone. The posterior also carries the prior's a and b.",
            ),
            Mistake(
                "inverts_bits",
                lambda a, b, flips: (a + flips.sum(), b + np.sum(~flips)),
                "Your count of zeros is negative. On whole numbers `~` gives -1 and -2. Use "
                "`flips == 0`.",
            ),
            Mistake(
                "adds_ones_to_b",
                lambda a, b, flips: (a + flips.sum(), b + len(flips) + flips.sum()),
                "You add n + k to b, but the number of zeros is n - k.",
            ),
            Mistake(
                "subtracts_ones",
                lambda a, b, flips: (a + flips.sum(), b - flips.sum()),
                "You take k from b, but b should gain the number of zeros, n - k.",
            ),
            Mistake(
                "ones_to_both",
                lambda a, b, flips: (a + flips.sum(), b + flips.sum()),
                "You add the ones to both parameters. The second should gain the zeros.",
            ),
            Mistake(
                "b_unchanged",
                lambda a, b, flips: (a + flips.sum(), b),
                "Your b never changes, but each zero brings a factor of 1 - w.",
            ),
            Mistake(
                "adds_shares",
                lambda a, b, flips: (a + flips.mean(), b + 1 - flips.mean()),
                "You add the shares of ones and zeros, as if there were one flip. Add their "
                "numbers.",
            ),
            Mistake(
                "share_for_count",
                lambda a, b, flips: (a + flips.mean(), b + len(flips) - flips.mean()),
                "Your k is the share of ones. It should be their number.",
            ),
            Mistake(
                "every_flip_a_one",
                lambda a, b, flips: (a + len(flips), b),
                "You count every flip as a one. `len` of a mask counts its false entries too.",
            ),
            Mistake(
                "new_a_in_b",
                lambda a, b, flips: (a + flips.sum(), b + len(flips) - a - flips.sum()),
                "You subtract the new a from n. The number of zeros is n - k.",
            ),
            Mistake(
                "first_flip_only",
                lambda a, b, flips: inference.beta_update(a, b, flips[:1]),
                "Only the first flip counts. Is your `return` inside the loop?",
            ),
            Mistake(
                "last_flip_only",
                lambda a, b, flips: inference.beta_update(a, b, flips[-1:]),
                "Only the last flip counts. Each update should build on the one before.",
            ),
        ],
    ),
    Code(
        "beta_credible_interval",
        inference.beta_credible_interval,
        interval_cases,
        starter=one_tailed_interval,
        topics="5.8",
        forbid="interval",
        hints=[
            "How much probability does the code leave below `low`, and how much above `high`?",
            "The two tails together may hold only `delta`, in equal parts.",
        ],
        mistakes=[
            Mistake(
                "upper_tail_too_big",
                lambda a, b, d: (beta_quantile(d / 2, a, b), beta_quantile(1 - d, a, b)),
                "The lower end is right, but the upper tail still holds the whole of δ.",
                "M5.7",
            ),
            Mistake(
                "lower_tail_too_big",
                lambda a, b, d: (beta_quantile(d, a, b), beta_quantile(1 - d / 2, a, b)),
                "The upper end is right, but the lower tail still holds the whole of δ.",
                "M5.7",
            ),
            Mistake(
                "halves_the_level",
                lambda a, b, d: (beta_quantile(d / 2, a, b), beta_quantile((1 - d) / 2, a, b)),
                "Your upper end lies below the median. You halve 1 - δ, but only δ is shared out.",
            ),
            Mistake(
                "gaussian_interval",
                _symmetric_interval,
                "The mean ± z standard deviations is for a Gaussian posterior. A Beta is skewed, "
                "and stays between 0 and 1.",
            ),
            Mistake(
                "fixed_level",
                lambda a, b, d: beta_quantile(np.array([0.025, 0.975]), a, b),
                "Your interval always holds 95%. Work out its tails from `delta`.",
            ),
            Mistake(
                "doubles_delta",
                lambda a, b, d: one_tailed_interval(a, b, 2 * d),
                "You double δ, which leaves out more still. The two tails must share it.",
            ),
            Mistake(
                "halves_twice",
                lambda a, b, d: one_tailed_interval(a, b, d / 4),
                "Each of your tails holds δ/4, so you have halved δ twice.",
            ),
            Mistake(
                "delta_as_level",
                lambda a, b, d: one_tailed_interval(a, b, (1 - d) / 2),
                "Your interval holds δ, but δ is the probability to leave out.",
            ),
            Mistake(
                "no_lower_tail",
                lambda a, b, d: (0.0, beta_quantile(1 - d, a, b)),
                "Your interval holds 1 - δ, but leaves out only one tail. We want two equal ones.",
            ),
            Mistake(
                "halves_the_ends",
                lambda a, b, d: np.divide(one_tailed_interval(a, b, d), 2),
                "You halve the interval's ends. It is the probability in each tail that should be "
                "halved.",
            ),
        ],
    ),
    Code(
        "unsettling_flips",
        unsettling_flips,
        lopsided_cases,
        verify=verify_unsettling,
        any_size=True,
        equivalent={"a < b -> a <= b": "a and b are never equal"},
        inapplicable=positive("a b"),
        topics="5.8 5.10",
        hints=[
            "What would surprise someone who holds this prior? It depends on whether a < b.",
            "Enough data of any kind narrows the posterior in the end, so keep the surprise short.",
        ],
        mistakes=[
            Mistake(
                "no_data",
                lambda a, b: np.array([], dtype=int),
                "With no flips the variance stays as it was. Some data really do raise it.",
                "M5.6",
            ),
            Mistake(
                "confirms_prior",
                lambda a, b: np.array([int(a > b)]),
                "For this prior your flips are just what it expects, so they make it surer. The "
                "prior's mean is a / (a + b), and it may be high or low.",
            ),
            Mistake(
                "too_much_data",
                lambda a, b: np.full(2000, int(a < b)),
                "Your flips are surprising, but so many that they settle the matter the other way.",
            ),
            Mistake(
                "mixed_flips",
                lambda a, b: np.arange(2000) % 2,
                "Your mixture of ones and zeros narrows the posterior. The flips that the prior "
                "expects work against you, and so does sheer quantity.",
            ),
        ],
    ),
]
