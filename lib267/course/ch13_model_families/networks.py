"""Chapter 13's exercises on neural networks."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from lib267 import network
from lib267.arguments import Array
from lib267.course.cases import numbers
from lib267.exercises import Cases, Code, Mistake, Rng
from lib267.network import Layers


def backward_cases(rng: Rng) -> Cases:
    small = [
        (np.array([[1.0], [-2.0]]), np.array([0.0, 1.0])),
        (np.array([[3.0, 1.0]]), np.array([0.5])),
    ]
    yield small, np.array([[0.0], [1.0], [2.0]]), np.array([1.0, 4.0, 2.0])
    for n, sizes in [(4, (2, 3, 1)), (5, (3, 1)), (6, (2, 4, 3, 1)), (5, (3, 3, 3, 2, 1))]:
        layers = [
            (numbers(rng, k, d, sd=0.7), numbers(rng, k, mean=0.3, sd=0.5))
            for d, k in pairwise(sizes)
        ]
        yield layers, numbers(rng, n, sizes[0], sd=1), numbers(rng, n)


def forward_cases(rng: Rng) -> Cases:
    for layers, inputs, _ in backward_cases(rng):
        yield layers, inputs


def collapse_cases(rng: Rng) -> Cases:
    for layers, _, _ in backward_cases(rng):
        yield (layers,)


def _stack(
    layers: Layers, inputs: Array, layer: Callable[[Array, Array, Array, bool], Array]
) -> list[Array]:
    H = [inputs]
    for i, (W, b) in enumerate(layers, 1):
        H.append(layer(H[-1], W, b, i == len(layers)))
    return H


def collapse_layers(layers: Layers) -> tuple[Array, Array]:
    A, a = layers[0]
    for W, b in layers[1:]:
        A, a = W @ A, W @ a + b
    return A, a


def _faulty_backward(layers: Layers, inputs: Array, y: Array, fault: str) -> Layers:
    *H, output = network.network_forward(layers, inputs)
    delta = (output - (y if fault == "broadcast" else y[:, np.newaxis])) / len(y)
    if fault == "output slope":
        delta = delta * (1 - output**2)
    gradients = []
    for depth in reversed(range(len(layers))):
        bias = delta.mean(axis=0) if fault == "mean" else delta.sum(axis=0)
        gradients.append((delta.T @ H[depth], bias))
        if depth:
            below = np.tanh(H[depth]) if fault == "twice" else H[depth]
            delta = (delta @ layers[depth][0]) * (1 if fault == "no slope" else 1 - below**2)
    return gradients[::-1]


def _scaled(factor: float, gradients: Layers) -> Layers:
    return [(factor * W, factor * b) for W, b in gradients]


EXERCISES = [
    Code(
        "network_forward",
        network.network_forward,
        forward_cases,
        topics="13.10",
        hints=[
            "Start a list with `inputs`. Each layer reads the list's last item, and appends one.",
            "Loop over `layers[:-1]`, appending `np.tanh(H[-1] @ W.T + b)`. Then do the last layer, "
            "without the tanh.",
        ],
        mistakes=[
            Mistake(
                "tanh_on_output",
                partial(_stack, layer=lambda H, W, b, last: np.tanh(H @ W.T + b)),
                "Your last layer has a tanh too, so the network could never predict beyond ±1.",
            ),
            Mistake(
                "no_tanh",
                partial(_stack, layer=lambda H, W, b, last: H @ W.T + b),
                "Your hidden layers have no tanh, or the list holds their values before it.",
            ),
            Mistake(
                "bias_outside",
                partial(
                    _stack, layer=lambda H, W, b, last: (H @ W.T if last else np.tanh(H @ W.T)) + b
                ),
                "You add b after the tanh. It goes inside, where it moves each step sideways.",
            ),
            Mistake(
                "omits_inputs",
                lambda layers, inputs: network.network_forward(layers, inputs)[1:],
                "Your list lacks its first item, the inputs themselves. The backward pass needs them.",
            ),
            Mistake(
                "output_only",
                lambda layers, inputs: network.network_forward(layers, inputs)[-1],
                "That is the last matrix alone. Return the list of all of them, inputs first.",
            ),
            Mistake(
                "no_transpose",
                partial(_stack, layer=lambda H, W, b, last: H @ W + b),
                "W has one row for each unit, and H one row for each point, so W needs transposing.",
            ),
        ],
    ),
    Code(
        "collapse_layers",
        collapse_layers,
        collapse_cases,
        topics="13.4 13.10",
        hints=[
            "Suppose that the layers so far compute Ax + a. What does one more layer make of that?",
            "Multiply out W(Ax + a) + b. Start from the first layer, and loop over the rest.",
        ],
        mistakes=[
            Mistake(
                "last_bias_only",
                lambda layers: (collapse_layers(layers)[0], layers[-1][1]),
                "You keep only the last bias. The earlier ones reach the output too.",
            ),
            Mistake(
                "adds_biases",
                lambda layers: (collapse_layers(layers)[0], sum(b for _, b in layers)),
                "You add the biases as they are, but each is multiplied by every later W on its way.",
            ),
            Mistake(
                "wrong_order",
                lambda layers: collapse_layers(layers[::-1]),
                "Your matrices multiply in the wrong order. A later layer acts from the left.",
            ),
            Mistake(
                "two_layers_only",
                lambda layers: collapse_layers(layers[:2]),
                "You stop after two layers. There may be any number.",
            ),
        ],
    ),
    Code(
        "network_backward",
        network.network_backward,
        backward_cases,
        topics="13.10",
        hints=[
            "Run `network_forward` first. Then walk through the layers from last to first, carrying "
            "one matrix Δ. In Python's numbering, `layers[i]` reads `H[i]`.",
            "Start from `delta = (H[-1] - y[:, np.newaxis]) / len(y)`.",
            "For i from last to first, record `(delta.T @ H[i], delta.sum(axis=0))`, then set "
            "`delta = (delta @ W) * (1 - H[i] ** 2)`. Reverse the records at the end.",
        ],
        mistakes=[
            Mistake(
                "no_slope",
                partial(_faulty_backward, fault="no slope"),
                "The last layer is right, but Δ passes back through each tanh as if it were not "
                "there. The chain rule multiplies by its slope.",
            ),
            Mistake(
                "tanh_twice",
                partial(_faulty_backward, fault="twice"),
                "Your slope takes the tanh of H, which has been through the tanh already.",
            ),
            Mistake(
                "slope_at_output",
                partial(_faulty_backward, fault="output slope"),
                "You multiply by a tanh's slope at the output, but the last layer has no tanh.",
            ),
            Mistake(
                "broadcasts_targets",
                partial(_faulty_backward, fault="broadcast"),
                "The output has shape (n, 1) and y has shape (n,), so their difference is (n, n). "
                "Make y a column first.",
            ),
            Mistake(
                "bias_averaged_twice",
                partial(_faulty_backward, fault="mean"),
                "Your bias gradients are n times too small. Δ holds the 1/n already.",
            ),
            Mistake(
                "sums",
                lambda layers, x, y: _scaled(len(y), network.network_backward(layers, x, y)),
                "Every gradient is n times too large: c is a mean over the points.",
            ),
            Mistake(
                "last_layer_first",
                lambda layers, x, y: network.network_backward(layers, x, y)[::-1],
                "Your list runs from the last layer to the first. It should match `layers`.",
            ),
        ],
    ),
]
