"""A neural network for regression: tanh layers, then one linear layer."""

from itertools import pairwise
from typing import TypeAlias

import numpy as np

from lib267.arguments import ANY_FLOAT, POSITIVE_COUNT, REAL, Array, checked
from lib267.optimize import StepRule, descend

#: One (W, b) for each layer. W has a row for each of its units, and a column for each input.
Layers: TypeAlias = list[tuple[Array, Array]]


@checked(sizes=POSITIVE_COUNT["k"])
def random_layers(sizes: Array | list[int], rng: np.random.Generator) -> Layers:
    """Starting values for sizes = [inputs, ..., outputs], with variance 1 / (a layer's inputs)."""
    if len(sizes) < 2:
        raise ValueError("sizes must list the number of inputs, then at least one layer")
    return [
        (rng.normal(size=(units, d)) / np.sqrt(d), rng.normal(size=units) / np.sqrt(d))
        for d, units in pairwise(sizes)
    ]


@checked(inputs="n d")
def network_forward(layers: Layers, inputs: Array) -> list[Array]:
    """[H0, ..., HL]: the inputs, then tanh(HWᵀ + b) for each layer, with no tanh on the last."""
    return _forward(_fitting(layers, inputs), inputs)


@checked(inputs="n d", y="n")
def network_backward(layers: Layers, inputs: Array, y: Array) -> Layers:
    """The gradient of ‖f - y‖² / (2n), as one (∂/∂W, ∂/∂b) for each layer."""
    return _backward(_fitting(layers, inputs), inputs, y)


@checked(inputs="n d", y="n")
def train_network(layers: Layers, inputs: Array, y: Array, rule: StepRule, steps: int) -> Array:
    """The path of full-batch descent from `layers`: one row of flattened parameters per step."""
    layers = _fitting(layers, inputs)

    def gradient(theta: Array) -> Array:
        return flatten(_backward(unflatten(theta, layers), inputs, y))

    return descend(gradient, flatten(layers), rule, steps)


def flatten(layers: Layers) -> Array:
    """All the parameters in one vector θ."""
    parts = [ANY_FLOAT["..."].convert("layers", part, {}) for layer in layers for part in layer]
    return np.concatenate(parts, axis=None)


@checked(theta=ANY_FLOAT["p"])
def unflatten(theta: Array, like: Layers) -> Layers:
    """Cut θ back into layers of the same shapes as `like`."""
    if len(theta) != (needed := sum(np.size(W) + np.size(b) for W, b in like)):
        raise ValueError(f"theta has {len(theta)} entries, but the layers call for {needed}")
    layers, start = [], 0
    for W, b in like:
        middle, end = start + np.size(W), start + np.size(W) + np.size(b)
        layers.append((theta[start:middle].reshape(np.shape(W)), theta[middle:end]))
        start = end
    return layers


def _forward(layers: Layers, inputs: Array) -> list[Array]:
    H = [inputs]
    for W, b in layers[:-1]:
        H.append(np.tanh(H[-1] @ W.T + b))
    W, b = layers[-1]
    return [*H, H[-1] @ W.T + b]


def _backward(layers: Layers, inputs: Array, y: Array) -> Layers:
    *H, output = _forward(layers, inputs)
    if output.shape[1] != 1:
        raise ValueError(f"layers must end in one unit to predict y, not {output.shape[1]}")
    delta = (output - y[:, np.newaxis]) / len(y)
    gradients = []
    for (W, _), below in zip(layers[::-1], H[::-1], strict=True):
        gradients.append((delta.T @ below, delta.sum(axis=0)))
        delta = (delta @ W) * (1 - below**2)
    return gradients[::-1]


def _fitting(layers: Layers, inputs: Array) -> Layers:
    """The layers as arrays, provided that each one fits the one before."""
    if not len(layers):
        raise ValueError("layers must not be empty")
    converted, source = [], (inputs.shape[1], "inputs")
    for i, (W, b) in enumerate(layers):
        sizes = {"d": source}
        W = REAL["k d"].convert(f"W of layers[{i}]", W, sizes)
        converted.append((W, REAL["k"].convert(f"b of layers[{i}]", b, sizes)))
        source = (len(W), f"layers[{i}]")
    return converted
