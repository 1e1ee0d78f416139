"""Chapter 6's exercise on following the mean model through a stream of targets."""

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import TOY_Y, balanced, numbers, positive, variants
from lib267.exercises import Cases, Code, Mistake, Rng


def streaming_path(w0: float, y: Array, etas: Array) -> Array:
    path = [w0]
    for target, eta in zip(y, etas, strict=True):
        w = path[-1]
        path.append(w - eta * (w - target))
    return np.array(path)


def stream_cases(rng: Rng) -> Cases:
    yield 0.0, TOY_Y, np.array([0.5, 0.5, 0.25])
    for m in (1, 5, 40):
        yield round(rng.uniform(1, 5), 1), numbers(rng, m), rng.uniform(0.05, 0.9, m).round(2)
    yield -1.5, balanced(rng, 6), np.full(6, 0.5)
    yield 2.0, np.zeros(4), np.array([0.5, 0.25, 1.0, 0.5])
    yield 3.0, np.array([3.0, 3.0, 3.0, -1.0, 5.0]), np.full(5, 0.25)  # still at first, then not


def _faulty_stream(w0: float, y: Array, etas: Array, fault: str) -> Array:
    path = [0.0 if fault == "start_ignored" else w0]
    for t in range(fault == "first_target_skipped", len(y)):
        w, eta = path[-1], etas[0 if fault == "first_step_size" else t]
        slips = {
            "brackets_missing": w - eta * w - y[t],
            "shares_swapped": eta * w + (1 - eta) * y[t],
            "move_for_weight": -eta * (w - y[t]),
            "target_for_gradient": w - eta * y[t],
            "gradient_doubled": w - 2 * eta * (w - y[t]),
        }
        path.append(slips.get(fault, w - eta * (w - y[t])))
    records = {
        "start_twice": [w0, *path[:-1]],
        "last_missing": path[:-1],
        "start_not_stored": [0, *path[1:]],
    }
    return np.array(records.get(fault, path))


EXERCISES = [
    Code(
        "streaming_path",
        streaming_path,
        stream_cases,
        equivalent={"strict=True -> strict=False": "the lengths are equal"},
        inapplicable=positive("etas"),
        topics="6.1 6.4",
        hints=[
            "Keep a list that starts as `[w0]`, and append one number for each target.",
            "`zip(y, etas)` pairs each target with its step size. The gradient is `w - target`.",
        ],
        mistakes=[
            Mistake(
                "start_missing",
                lambda w0, y, etas: streaming_path(w0, y, etas)[1:],
                "Your path leaves out the starting point.",
            ),
            Mistake(
                "last_iterate_only",
                lambda w0, y, etas: streaming_path(w0, y, etas)[-1],
                "You return only the last iterate. Here we want the whole path.",
            ),
            Mistake(
                "climbs",
                lambda w0, y, etas: streaming_path(w0, y, -etas),
                "Each of your steps moves away from its target. The gradient is w - y, and we subtract it.",
            ),
            Mistake(
                "full_gradient",
                lambda w0, y, etas: streaming_path(w0, np.full(len(y), y.mean()), etas),
                "Each of your steps looks at all the targets. With b = 1 it sees only its own.",
                "M6.1",
            ),
            Mistake(
                "never_moves_on",
                lambda w0, y, etas: np.append(w0, w0 - etas * (w0 - y)),
                "Every step starts from `w0` again. It should start where the last one ended.",
            ),
            Mistake(
                "stale_gradient",
                lambda w0, y, etas: np.append(w0, w0 - np.cumsum(etas * (w0 - y))),
                "All your gradients are taken at `w0`, not at the current weight.",
            ),
            *variants(
                _faulty_stream,
                start_twice="Your path has the start twice, and lacks the last weight. Append "
                "after the update, not before it.",
                last_missing="Your path lacks the last weight. There are m updates, and so m + 1 entries.",
                first_target_skipped="You skip the first target. The first update uses `y[0]` and `etas[0]`.",
                start_not_stored="Your first entry is 0. It should be `w0`.",
                start_ignored="You start from 0, not from `w0`.",
                brackets_missing="Python reads `eta * w - y` as `(eta * w) - y`. The gradient w - "
                "y needs brackets.",
                shares_swapped="You keep a share η of w, and move the rest of the way. η is the "
                "share that you move.",
                move_for_weight="You replace w by the move. The move should be added to w.",
                target_for_gradient="You step by η times the target. The gradient is w - y.",
                first_step_size="You use the first step size for every update. Each has its own.",
                gradient_doubled="Your gradient is 2(w - y). The ½ in the loss cancels the 2.",
            ),
        ],
    ),
]
