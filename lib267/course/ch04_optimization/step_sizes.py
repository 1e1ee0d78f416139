"""Chapter 4's exercises on choosing the step size, and its lab."""

from functools import partial

import numpy as np

from lib267 import optimize
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.course.ch04_optimization.descent import curvature_cases
from lib267.course.ch04_optimization.objectives import SQUARE, Function, bowl, described, rippled
from lib267.exercises import Cases, Code, Mistake, Rng


def exact_step_size(H: Array, g: Array) -> float:
    return (g @ g) / (g @ H @ g)


def backtracking_step(
    c: Function, w: Array, g: Array, eta_max: float, tau: float, kappa: float, tries: int
) -> float:
    return optimize.Backtracking(c, eta_max, tau, kappa, tries).step_size(w, g)


def backtracking_cases(rng: Rng) -> Cases:
    w, g = np.array([1.0]), np.array([2.0])
    for eta_max, kappa, tries in ((2.0, 0.0, 9), (0.9, 0.0, 9), (0.9, 0.3, 9), (6.0, 0.1, 4)):
        yield SQUARE, w, g, eta_max, 0.5, kappa, tries
    yield SQUARE, w, g, 6.0, 0.5, 0.1, 3  # one try too few
    yield SQUARE, 0 * w, 0 * g, 1.0, 0.5, 0.1, 5
    yield SQUARE, np.array([3.0, -4.0]), np.array([6.0, -8.0]), 1.5, 0.9, 0.5, 30
    for d, tau, kappa in ((2, 0.5, 0.0), (3, 0.8, 0.4), (4, 0.9, 0.6), (5, 0.7, 0.2)):
        (c, grad), w = bowl(rng, d), numbers(rng, d, mean=3)
        yield c, w, grad(w), round(rng.uniform(2, 5), 1), tau, kappa, 40


def _faulty_search(
    c: Function, w: Array, g: Array, eta: float, tau: float, kappa: float, tries: int, fault: str
) -> float:
    for _ in range(tries):
        fall = c(w) - c(w + eta * g if fault == "uphill" else w - eta * g)
        wanted = kappa * eta * (np.linalg.norm(g) if fault == "length" else g @ g)
        if fall >= wanted and (fall > 0 or fault == "tie"):
            return eta
        eta *= tau
    return eta if fault == "no zero" else 0.0


def heuristic_update(w: Array, g: Array, eps: float) -> Array:
    return optimize.Heuristic(eps)(w, g, None)[0]


def heuristic_cases(rng: Rng) -> Cases:
    yield np.array([1.0, 1.0]), np.array([3.0, -4.0]), 1.0
    yield np.array([2.0, 5.0, 1.0]), np.zeros(3), 1.0
    for d in (1, 3, 6):
        yield numbers(rng, d), numbers(rng, d), round(rng.uniform(0.1, 0.9), 3)


def heuristic_cycle(h: float, eps: float) -> float:
    return 1 / 2 - eps / h


def cycle_cases(rng: Rng) -> Cases:
    yield 10.0, 1.0
    for eps in (0.5, 2.0, round(rng.uniform(0.1, 0.9), 1)):
        yield round(eps * rng.uniform(5, 12), 1), eps


def verify_cycle(w: float, h: float, eps: float) -> str | None:
    if abs(w) < 1e-6:
        return "at_the_minimum"
    after = w - h * w / (eps + h * abs(w))
    if abs(after + w) < 1e-6 * abs(w):
        return None
    if np.isclose(abs(w), 1 - eps / h):
        return "lands_on_minimum"
    return f"From w = {w:.4g}, one step leads to {after:.4g}, not to {-w:.4g}."


def _ends(c: Function, grad: Function, starts: Array, steps: int) -> list[Array]:
    rule = optimize.Backtracking(c, 2, 0.5, 0.1, 30)
    return [optimize.descend(grad, w0, rule, steps)[-1] for w0 in starts]


def best_of_starts(c: Function, grad: Function, starts: Array, steps: int) -> tuple[Array, float]:
    w = min(_ends(c, grad, starts, steps), key=c)
    return w, c(w)


def multistart_cases(rng: Rng) -> Cases:
    text = "c(w) = w⁴ / 4 - w² + w / 2"
    c = described(text, lambda w: np.sum(w**4 / 4 - w**2 + w / 2))
    grad = described(f"the gradient of {text}", lambda w: w**3 - 2 * w + 1 / 2)
    yield c, grad, np.array([[1.3], [-0.1], [0.9]]), 3
    for d, count, steps in ((1, 4, 2), (2, 5, 3), (3, 2, 1), (2, 1, 4), (2, 6, 0), (4, 3, 5)):
        yield *rippled(rng, d), numbers(rng, count, d, sd=3), steps
    # η = 2 lowers both of these, but by enough for κ = 0.1 only in the second.
    for h in (0.95, 0.85):
        c = described(f"c(w) = {h} w² / 2", partial(lambda w, h: h * np.sum(w**2) / 2, h=h))
        yield c, described(f"c′(w) = {h} w", partial(np.multiply, h)), numbers(rng, 2, 1, mean=9), 2


def _faulty_starts(
    c: Function, grad: Function, starts: Array, steps: int, fault: str
) -> tuple[Array, float]:
    if fault == "one search":
        rule = optimize.Backtracking(c, 2, 0.5, 0.1, 30)
        rules = [optimize.Constant(rule.step_size(w0, grad(w0))) for w0 in starts]
        ends = [optimize.descend(grad, *run, steps)[-1] for run in zip(starts, rules, strict=True)]
    else:
        ends = _ends(c, grad, starts, steps)
    values = [c(w) for w in ends]
    best = int(np.argmax(values) if fault == "highest" else np.argmin(values))
    return (starts if fault == "start" else ends)[best], values[best]


SEARCH = "backtracking_step(c, w, g, 2, 0.5, 0.1, {})"

EXERCISES = [
    Code(
        "exact_step_size",
        exact_step_size,
        curvature_cases,
        topics="4.7",
        hints=[
            "gᵀg and gᵀHg are just numbers, so this is a parabola in η. Where is its slope zero?",
            "The slope is -gᵀg + η gᵀHg. In numpy, gᵀHg is `g @ H @ g`.",
        ],
        mistakes=[
            Mistake(
                "returns_the_fall",
                lambda H, g: -((g @ g) ** 2) / (2 * g @ H @ g),
                "That is the change in c at the best step: the min. We want the η that achieves it.",
                "M4.3",
            ),
            Mistake(
                "upside_down",
                lambda H, g: (g @ H @ g) / (g @ g),
                "That is the curvature along g. More curvature should mean a shorter step.",
            ),
            Mistake(
                "half_kept",
                lambda H, g: 2 * exact_step_size(H, g),
                "Your step crosses the valley and comes back up to the same height. The ½ "
                "cancels when you differentiate η².",
            ),
            Mistake(
                "half_missed",
                lambda H, g: exact_step_size(H, g) / 2,
                "Your step goes only half-way. The η² term has a ½ in front of it.",
            ),
            Mistake(
                "negative_step",
                lambda H, g: -exact_step_size(H, g),
                "Your η is negative. The minus sign is in w - ηg already.",
            ),
        ],
    ),
    Code(
        "backtracking_step",
        backtracking_step,
        backtracking_cases,
        equivalent={
            "fall >= kappa * eta * (g @ g) -> fall > kappa * eta * (g @ g)": "rounding decides a tie"
        },
        topics="4.7",
        forbid="Backtracking",
        hints=[
            "Loop `tries` times. Return η as soon as it passes, and otherwise shrink it.",
            "The fall is `c(w) - c(w - eta * g)`, and ‖g‖² is `g @ g`.",
            "The test is `fall > 0 and fall >= kappa * eta * (g @ g)`. After the loop, return 0.",
        ],
        mistakes=[
            Mistake(
                "accepts_a_tie",
                partial(_faulty_search, fault="tie"),
                "You accept a step that leaves c exactly as it was. Even when κ = 0, c must fall.",
            ),
            Mistake(
                "any_fall",
                lambda c, w, g, eta, tau, kappa, tries: backtracking_step(
                    c, w, g, eta, tau, 0, tries
                ),
                "You accept any fall, however small. Armijo's rule asks for a share κ of the "
                "fall that the tangent promises.",
            ),
            Mistake(
                "length_not_squared",
                partial(_faulty_search, fault="length"),
                "Your test uses ‖g‖. The promised fall is the slope ‖g‖ times the distance η‖g‖.",
            ),
            Mistake(
                "keeps_a_failed_step",
                partial(_faulty_search, fault="no zero"),
                "When the tries run out, you return a step size that never passed the test.",
            ),
            Mistake(
                "shrinks_first",
                lambda c, w, g, eta, tau, kappa, tries: backtracking_step(
                    c, w, g, eta * tau, tau, kappa, tries
                ),
                "You shrink η before testing it, so `eta_max` itself never gets a try.",
            ),
            Mistake(
                "one_try_extra",
                lambda c, w, g, eta, tau, kappa, tries: backtracking_step(
                    c, w, g, eta, tau, kappa, tries + 1
                ),
                "You test one step size too many. `eta_max` counts as the first try.",
            ),
            Mistake(
                "searches_uphill",
                partial(_faulty_search, fault="uphill"),
                "None of your tries passes. Is the trial point downhill from `w`, and is the fall "
                "the old value minus the new?",
            ),
        ],
    ),
    Code(
        "heuristic_update",
        heuristic_update,
        heuristic_cases,
        topics="4.8",
        forbid="Heuristic",
        hints=[
            "Work out one number η, then take an ordinary descent step with it.",
            "Σ|g_j| is `np.sum(np.abs(g))`.",
        ],
        mistakes=[
            Mistake(
                "no_epsilon",
                lambda w, g, eps: w - g / np.abs(g).sum(),
                "Without ε, nothing keeps the denominator away from zero as the gradient vanishes.",
                "M4.5",
            ),
            Mistake(
                "entries_cancel",
                lambda w, g, eps: w - g / (eps + g.sum()),
                "You add the entries with their signs, so they can cancel or even make η negative.",
            ),
            Mistake(
                "absolute_value_last",
                lambda w, g, eps: w - g / (eps + abs(g.sum())),
                "You take the absolute value after adding, when the entries have cancelled already.",
            ),
            Mistake(
                "one_size_each",
                lambda w, g, eps: w - g / (eps + np.abs(g)),
                "Each weight gets its own step size. This rule has one η, from the whole gradient.",
            ),
            Mistake(
                "euclidean_length",
                lambda w, g, eps: w - g / (eps + np.linalg.norm(g)),
                "You use the Euclidean length of g. This rule adds up the absolute values.",
            ),
            Mistake(
                "returns_step_size",
                lambda w, g, eps: 1 / (eps + np.abs(g).sum()),
                "That is the step size. Go on to take the step, and return the new weights.",
            ),
        ],
    ),
    Code(
        "heuristic_cycle",
        heuristic_cycle,
        cycle_cases,
        verify=verify_cycle,
        equivalent={"1 / 2 - eps / h -> eps / h - 1 / 2": "that is the other end of the cycle"},
        topics="4.6 4.8",
        hints=[
            "A step multiplies w by 1 - ηh. What must ηh be, to turn w into -w?",
            "For w > 0 the gradient is hw, so η = 1 / (ε + hw). Solve ηh = 2 for w.",
        ],
        mistakes=[
            Mistake(
                "at_the_minimum",
                lambda h, eps: 0.0,
                "That is the minimum, where descent is right to stay. We want a start that never "
                "gets there.",
            ),
            Mistake(
                "lands_on_minimum",
                lambda h, eps: 1 - eps / h,
                "From there one step lands exactly on 0. To reach -w it must go twice as far.",
            ),
            Mistake(
                "ignores_epsilon",
                lambda h, eps: 0.5,
                "That would cycle if ε were 0. The ε in the denominator shortens every step.",
            ),
            Mistake(
                "epsilon_sign",
                lambda h, eps: 0.5 + eps / h,
                "Check the sign of ε as you rearrange. Your start is more than ½ from 0, and no "
                "step is long enough to reach its mirror image.",
            ),
            Mistake(
                "returns_gradient",
                lambda h, eps: h / 2 - eps,
                "That is the gradient hw at the cycling point, not the point w itself.",
            ),
        ],
    ),
    Code(
        "best_of_starts",
        best_of_starts,
        multistart_cases,
        equivalent={
            f"{SEARCH.format(30)} -> {SEARCH.format(tries)}": "only a step of about 1e-9 could differ"
            for tries in (29, 31)
        },
        points=5,
        atol=1e-6,
        topics="4.7 4.9",
        forbid="descend",
        hints=[
            "Use two loops: one over the starts, and inside it one over the steps.",
            "Each step is `g = grad(w)`, then `w = w - backtracking_step(c, w, g, 2, 0.5, 0.1, 30) * g`.",
            "Collect the end points in a list. `min(ends, key=c)` picks the lowest.",
        ],
        mistakes=[
            Mistake(
                "last_run",
                lambda c, grad, starts, steps: best_of_starts(c, grad, starts[-1:], steps),
                "You return the last run, whether or not it was the best.",
            ),
            Mistake(
                "first_run",
                lambda c, grad, starts, steps: best_of_starts(c, grad, starts[:1], steps),
                "You return the first run. Is `return` inside the loop over the starts?",
            ),
            Mistake(
                "lowest_start",
                lambda c, grad, starts, steps: best_of_starts(
                    c, grad, np.array([min(starts, key=c)]), steps
                ),
                "You back the start that is lowest, but a high start can lead to a deeper valley.",
            ),
            Mistake(
                "highest_end",
                partial(_faulty_starts, fault="highest"),
                "You keep the run that ends highest. We are minimising.",
            ),
            Mistake(
                "returns_the_start",
                partial(_faulty_starts, fault="start"),
                "You return where the best run began, not where it ended.",
            ),
            Mistake(
                "searches_once",
                partial(_faulty_starts, fault="one search"),
                "You search for a step size once, and keep it for the whole run. Every step needs "
                "its own search.",
            ),
            Mistake(
                "value_first",
                lambda *args: best_of_starts(*args)[::-1],
                "Your two results are swapped. First comes the place (argmin), then the value (min).",
                "M4.3",
            ),
        ],
    ),
]
