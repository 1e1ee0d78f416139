"""Chapter 13's exercises on neural networks."""

from itertools import pairwise

import numpy as np

from lib267.arguments import Array
from lib267.course.cases import balanced, numbers
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Rng, code
from lib267.network import Layers


def backward_cases(rng: Rng) -> Cases:
    small = [
        (np.array([[1.0], [-2.0]]), np.array([0.0, 1.0])),
        (np.array([[3.0, 1.0]]), np.array([0.5])),
    ]
    yield small, np.array([[0.0], [1.0], [2.0]]), np.array([1.0, 4.0, 2.0])
    # With one unit in each layer any product fits, which tells apart faults that raise alike.
    narrow = (9, (1, 1, 1, 1))
    for n, sizes in [(4, (2, 3, 1)), (5, (1, 1)), (6, (2, 4, 3, 1)), (5, (3, 3, 3, 2, 1)), narrow]:
        layers = [
            (numbers(rng, k, d, sd=0.7), numbers(rng, k, mean=0.3, sd=0.5))
            for d, k in pairwise(sizes)
        ]
        yield layers, numbers(rng, n, sizes[0], sd=1), numbers(rng, n)
    yield small, balanced(rng, 6, 1), balanced(rng, 6)
    # A layer of zeros lets nothing through, forwards or backwards, but has a gradient itself.
    yield [small[0], (np.zeros((1, 2)), np.array([0.5]))], numbers(rng, 3, 1), np.zeros(3)
    yield small, np.array([[0.75]]), np.array([2.0])
    layers = [(numbers(rng, k, 3, sd=0.7), numbers(rng, k, mean=0.3, sd=0.5)) for k in (3, 1)]
    yield layers, numbers(rng, 3, 3, sd=1), numbers(rng, 3)  # as many points as inputs and units


def forward_cases(rng: Rng) -> Cases:
    for layers, inputs, _ in backward_cases(rng):
        yield layers, inputs


@code(cases=forward_cases, topics="13.10", inapplicable=MODERATE)
def network_forward(layers: Layers, inputs: Array) -> list[Array]:
    """A list: the inputs, then the output of each layer in turn.

    layers: a list of pairs (W, b). For k units that read j values, W has shape (k, j), b shape (k,).
    inputs: shape (n, d), with no column of ones. The last item returned has shape (n, 1).
    """
    H = [inputs]
    for W, b in layers[:-1]:
        H.append(np.tanh(H[-1] @ W.T + b))
    W, b = layers[-1]
    return [*H, H[-1] @ W.T + b]


def collapse_cases(rng: Rng) -> Cases:
    for layers, _, _ in backward_cases(rng):
        yield (layers,)


@code(cases=collapse_cases, topics="13.4 13.10")
def collapse_layers(layers: Layers) -> tuple[Array, Array]:
    """The one layer that does the work of all these, if none has an activation.

    layers: a list of one or more pairs (W, b), from d inputs to 1 output.
    Returns (A, a), of shapes (1, d) and (1,).
    """
    A, a = layers[0]
    # If the layers so far give Ax plus a, one more gives (WA)x plus Wa plus its intercept.
    # That has the same form, so the argument repeats for any number of layers.
    for W, b in layers[1:]:
        A, a = W @ A, W @ a + b
    return A, a


@code(cases=backward_cases, topics="13.10", inapplicable=MODERATE)
def network_backward(layers: Layers, inputs: Array, y: Array) -> Layers:
    """The gradient of c = ||f - y||^2 / (2n): a list with one pair (for W, for b) for each layer.

    layers: as in network_forward. inputs: shape (n, d). y: shape (n,).
    """
    H = network_forward(layers, inputs)
    delta = (H[-1] - y[:, np.newaxis]) / len(y)
    gradients = []
    for i in reversed(range(len(layers))):
        gradients.append((delta.T @ H[i], delta.sum(axis=0)))  # step 2
        delta = (delta @ layers[i][0]) * (1 - H[i] ** 2)  # step 3
    return gradients[::-1]
