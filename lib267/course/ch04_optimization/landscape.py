"""Chapter 4's exercises on finding and classifying the minima of an objective."""

import itertools
import math

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import variants
from lib267.course.ch04_optimization.objectives import symmetric
from lib267.exercises import Cases, Code, Mistake, Rng


def _lowest(a: float, b: float, candidates: list[float]) -> tuple[float, float]:
    w = min(candidates, key=lambda w: a * w**2 + b * w)
    return w, a * w**2 + b * w


def quadratic_on_interval(a: float, b: float, low: float, high: float) -> tuple[float, float]:
    inside = [-b / (2 * a)] if a != 0 and low < -b / (2 * a) < high else []
    return _lowest(a, b, [low, high, *inside])


def interval_cases(rng: Rng) -> Cases:
    yield 1.0, -6.0, 0.0, 5.0
    yield 2.0, -4.0, -5.0, 6.0  # so wide that a miscalculated stationary point is inside too
    yield 0.0, 1.0, 0.0, 1.0
    yield 0.0, -2.0, -1.0, 3.0
    for sign, offset in itertools.product((1, -1), (-3.5, -0.7, 0.4, 3.0)):
        a, centre = sign * round(rng.uniform(1.2, 3), 1), round(rng.uniform(4, 7), 1)
        centre *= float(rng.choice([-1, 1]))
        yield a, round(-2 * a * (centre + offset), 1), round(centre - 2, 1), round(centre + 2, 1)
    yield 1.5, 0.0, -1.0, 2.0
    yield 2.0, -4.0, -3.0, 0.0
    yield -1.0, 0.0, -3.0, 0.0


def _faulty_candidates(
    a: float, b: float, low: float, high: float, fault: str
) -> tuple[float, float]:
    if a == 0 and fault == "line_always_rises":
        return low, b * low
    slips = {"times_a": -b / 2 * a, "vertex_sign": b / (2 * a), "two_missing": -b / a} if a else {}
    vertex = slips.get(fault, -b / (2 * a) if a else math.inf)
    w = np.array([low, high, vertex] if low <= vertex <= high else [low, high])
    values = {"squares_a": (a * w) ** 2, "doubles_w": a * w * 2}.get(fault, a * w**2) + b * w
    best = np.argmax(values) if fault == "highest" else np.argmin(values)
    if fault == "trusts_the_vertex" and len(w) == 3:
        best = np.intp(2)
    return int(best) if fault == "position" else w[best], values[best]


def _verdict(values: Array, tiny: float = 1e-9) -> str:
    if values.min() > tiny:
        return "minimum"
    if values.max() < -tiny:
        return "maximum"
    return "saddle" if values.min() < -tiny and values.max() > tiny else "undecided"


def classify_stationary(H: Array) -> str:
    return _verdict(np.linalg.eigvalsh(H))


def hessian_cases(rng: Rng) -> Cases:
    for sign in (1, -1):
        yield (sign * np.array([[2.0]]),)
        for rows in ([[1, 3], [3, 1]], [[2, 0], [0, 0]], [[2, 0], [0, 1e-12]], [[2, -1], [-1, 2]]):
            yield (sign * np.array(rows, dtype=float),)
    yield (np.zeros((1, 1)),)
    patterns = [(1, 1, 1), (-1, -1, -1), (1, -1, -1), (1, 1, 0), (-1, -1, 0), (1, 0, -1), (1, -1)]
    for signs in [*patterns, (1e-3, 1), (-1e-3, -1), (1e-3, -1e-3), (1, 1, 1, -1)]:
        yield (symmetric(rng, signs * rng.uniform(1, 4, len(signs))),)


NEEDS = {
    "minimum": "needs all of them to be positive",
    "maximum": "needs all of them to be negative",
    "saddle": "needs one positive and one negative",
    "undecided": "needs a zero, and no two of opposite signs",
}


def verify_verdict(got: str, H: Array) -> str | None:
    if got == classify_stationary(H):
        return None
    if got not in NEEDS:
        return f"Return one of these words, spelt exactly so: {', '.join(NEEDS)}."
    values = np.linalg.eigvalsh(H)
    up, down = np.sum(values > 1e-9), np.sum(values < -1e-9)
    return (
        f"Of the eigenvalues of one H, {up} are positive, {down} negative and "
        f'{len(H) - up - down} zero. You say "{got}", but that {NEEDS[got]}.'
    )


def _zero_decides_first(H: Array) -> str:
    return "undecided" if abs(np.linalg.eigvalsh(H)).min() < 1e-9 else classify_stationary(H)


def _zero_takes_a_side(H: Array) -> str:
    values = np.linalg.eigvalsh(H)
    return "minimum" if values[0] > -1e-9 else "maximum" if values[-1] < 1e-9 else "saddle"


def _faulty_verdict(H: Array, fault: str) -> str:
    values = np.linalg.eigvalsh(H)
    signs = np.sign(values) * (abs(values) > 1e-9)
    if fault == "determinant":
        return {1: _verdict(H[0, :1]), -1: "saddle", 0: "undecided"}[signs.prod()]
    return _verdict(
        {
            "zero_is_negative": np.where(signs > 0, 1, -1),
            "zero_is_positive": np.where(signs < 0, -1, 1),
            "zeros_ignored": signs[signs != 0] if signs.any() else signs,
            "any_positive": values[-1:],
            "first_eigenvalue": values[:1],
            "adds_eigenvalues": values.sum(keepdims=True),
            "signs_lost": abs(values),
            "reads_the_entries": H.ravel(),
        }[fault]
    )


EXERCISES = [
    Code(
        "quadratic_on_interval",
        quadratic_on_interval,
        interval_cases,
        equivalent={
            "np.clip(-b / (2 * a), low, high) -> np.clip(low, -b / (2 * a), high)": "max is symmetric"
        },
        topics="4.1 4.2",
        hints=[
            "List the candidates, work out c at each, and keep the lowest.",
            "Both ends are always candidates. So is -b / (2a), if a is not 0 and it lies between them.",
            "`min(candidates, key=c)` returns the candidate at which a function `c` is least.",
        ],
        mistakes=[
            Mistake(
                "stationary_point_only",
                lambda a, b, low, high: _lowest(a, b, [-b / (2 * a)]),
                "You always return the stationary point. It may be out of bounds, or a maximum, "
                "or not exist at all. Where else can a minimum be?",
                "M4.2",
            ),
            Mistake(
                "value_first",
                lambda a, b, low, high: quadratic_on_interval(a, b, low, high)[::-1],
                "Your two results are swapped. First comes the place (argmin), then the value (min).",
                "M4.3",
            ),
            Mistake(
                "ends_only",
                lambda a, b, low, high: _lowest(a, b, [low, high]),
                "You only ever return an end. The bottom of the parabola may lie between the ends: "
                "check where c′ = 0.",
            ),
            Mistake(
                "divides_by_zero",
                lambda a, b, low, high: _lowest(
                    a, b, [low, high, min(max(-b / (2 * a), low), high)]
                ),
                "When a = 0 the objective is a straight line, with no stationary point to compute.",
            ),
            Mistake(
                "out_of_bounds",
                lambda a, b, low, high: _lowest(a, b, [low, high, -b / (2 * a) if a else low]),
                "Your stationary point competes even when it lies outside the interval.",
            ),
            Mistake(
                "assumes_a_bowl",
                lambda a, b, low, high: _lowest(
                    a, b, [min(max(-b / (2 * a), low), high)] if a else [low, high]
                ),
                "You take the allowed point nearest to the stationary one. When a < 0, that is "
                "the highest point.",
                "M4.1",
            ),
            *variants(
                _faulty_candidates,
                trusts_the_vertex="You return the stationary point whenever it is in bounds. When "
                "a < 0 it is a maximum, so compare its value with those at the ends.",
                times_a="Your stationary point is multiplied by a. Python reads `-b / 2 * a` as "
                "`(-b / 2) * a`.",
                vertex_sign="Your stationary point has the wrong sign. Solve c′(w) = 0 again.",
                two_missing="Your stationary point is twice too far from 0. Differentiating aw² "
                "brings down a 2.",
                line_always_rises="When a = 0 you always return `low`. The line falls if b is negative.",
                highest="You keep the highest candidate. We are minimising.",
                position="Your first result is a position in your list of candidates. We want the "
                "w that is there.",
                squares_a="Your values square a as well as w. The first term is `a * w**2`.",
                doubles_w="Your values double w where they should square it. A power is `**`.",
            ),
        ],
    ),
    Code(
        "classify_stationary",
        classify_stationary,
        hessian_cases,
        verify=verify_verdict,
        equivalent={
            f"abs(value) > 1e-09 -> abs(value) {test}": "no case sits at the edge of the tolerance"
            for test in (">= 1e-09", "> 2e-09")
        },
        topics="4.3 4.11",
        hints=[
            "Only the signs of the eigenvalues matter. Count the positive and the negative ones.",
            "`np.sum(values > 1e-9)` counts the positive ones. Are they all positive? All "
            "negative? Is there at least one of each?",
        ],
        mistakes=[
            Mistake(
                "signs_swapped",
                lambda H: classify_stationary(-H),
                "Your minima and maxima are swapped. Think of w²: which way does it curve?",
                "M4.1",
            ),
            Mistake(
                "reads_the_diagonal",
                lambda H: _verdict(np.diag(H)),
                "The diagonal gives the curvature along the axes only. The surface may curve the "
                "other way along a direction in between.",
            ),
            Mistake(
                "trusts_rounding",
                lambda H: _verdict(np.linalg.eigvalsh(H), 0),
                "You give a sign to eigenvalues that are within 1e-9 of zero. That much can be "
                "rounding error.",
            ),
            Mistake(
                "zero_hides_saddle",
                _zero_decides_first,
                "A zero eigenvalue does not always leave us undecided. If one direction curves up "
                "and another down, the rest cannot matter.",
            ),
            Mistake(
                "zero_takes_a_side",
                _zero_takes_a_side,
                "You count a zero eigenvalue as agreeing with the others. Along its direction c "
                "could be like w⁴, -w⁴ or w³.",
                "M4.1",
            ),
            Mistake(
                "zero_makes_saddle",
                lambda H: classify_stationary(H).replace("undecided", "saddle"),
                "You call everything else a saddle, but a saddle needs eigenvalues of both signs.",
            ),
            Mistake(
                "no_saddles",
                lambda H: classify_stationary(H).replace("saddle", "undecided"),
                "You never find a saddle. Eigenvalues of both signs do decide the matter.",
            ),
            *variants(
                _faulty_verdict,
                zero_is_negative="You count a zero eigenvalue as negative. To be negative it must "
                "be below -1e-9, with the minus sign.",
                zero_is_positive="You count a zero eigenvalue as positive. To be positive it must "
                "be above +1e-9.",
                zeros_ignored="You leave the zero eigenvalues out, and go by the rest. A minimum "
                "or a maximum needs a strict sign in every direction.",
                any_positive="One positive eigenvalue is enough for you to say minimum. All of "
                "them must be positive.",
                first_eigenvalue="You go by the smallest eigenvalue alone. The signs of all of them matter.",
                adds_eigenvalues="You go by the sum of the eigenvalues, in which a large one hides "
                "the sign of a small one.",
                determinant="You go by the determinant. That is the product of the eigenvalues, "
                "and beyond two weights it does not reveal their signs.",
                signs_lost="You take absolute values before you look at the signs, so none is ever negative.",
                reads_the_entries="You look at the signs of the entries of H. It is its "
                "eigenvalues that count.",
            ),
        ],
    ),
]
