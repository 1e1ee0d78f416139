"""Chapter 13's exercises on neural networks."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from lib267 import network
from lib267.arguments import Array
from lib267.course.cases import balanced, numbers
from lib267.course.structured import MODERATE
from lib267.exercises import Cases, Code, Mistake, Rng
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


def _faulty_backward(
    layers: Layers,
    inputs: Array,
    y: Array,
    fault: str = "",
    slope: Callable[[Array], Array | float] = lambda H: 1 - H**2,
    bias: Callable[[Array], Array] = lambda delta: delta.sum(axis=0),
) -> Layers:
    H = network.network_forward(layers, inputs)
    delta = (H[-1] - (y if fault == "broadcast" else y[:, np.newaxis])) / len(y)
    if fault == "output slope":
        delta = delta * slope(H[-1])
    gradients = []
    for depth in reversed(range(len(layers))):
        gradients.append((delta.T @ H[depth + (fault == "own outputs")], bias(delta)))
        if depth:
            delta = (delta @ layers[depth][0]) * slope(H[depth + (fault == "own slope")])
    return gradients[::-1]


def _before_tanh(layers: Layers, inputs: Array) -> list[Array]:
    H = network.network_forward(layers, inputs)
    return [inputs, *(below @ W.T + b for below, (W, b) in zip(H, layers, strict=False))]


def _feeds_sums(layers: Layers, inputs: Array) -> list[Array]:
    _, *hidden, output = _stack(layers, inputs, lambda H, W, b, last: H @ W.T + b)
    return [inputs, *map(np.tanh, hidden), output]


def _folded(
    layers: Layers, step: Callable[[Array, Array, Array, Array], tuple[Array, Array]]
) -> tuple[Array, Array]:
    A, a = layers[0]
    for W, b in layers[1:]:
        A, a = step(A, a, W, b)
    return A, a


def _scaled(factor: float, gradients: Layers) -> Layers:
    return [(factor * W, factor * b) for W, b in gradients]


EXERCISES = [
    Code(
        "network_forward",
        network.network_forward,
        forward_cases,
        topics="13.10",
        inapplicable=MODERATE,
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
                "Your hidden layers have no tanh.",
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
            Mistake(
                "lists_the_sums",
                _before_tanh,
                "The output is right, but your list holds each hidden layer's U, from before its "
                "tanh.",
            ),
            Mistake(
                "feeds_the_sums",
                _feeds_sums,
                "You list each tanh, but hand the next layer the values from before it.",
            ),
            Mistake(
                "no_bias",
                lambda layers, inputs: network.network_forward(
                    [(W, 0 * b) for W, b in layers], inputs
                ),
                "You never add the biases b.",
            ),
            Mistake(
                "no_output_bias",
                partial(
                    _stack, layer=lambda H, W, b, last: H @ W.T if last else np.tanh(H @ W.T + b)
                ),
                "Your last layer leaves out its bias. It lacks only the tanh.",
            ),
            Mistake(
                "tanh_on_output_only",
                partial(
                    _stack,
                    layer=lambda H, W, b, last: (np.tanh if last else np.positive)(H @ W.T + b),
                ),
                "Only your last layer has a tanh. It should be every layer but the last.",
            ),
            Mistake(
                "stops_short",
                lambda layers, inputs: network.network_forward(layers, inputs)[:-1],
                "Your list stops before the last layer's output.",
            ),
            Mistake(
                "rereads_inputs",
                lambda layers, inputs: _stack(
                    layers,
                    inputs,
                    lambda H, W, b, last: (np.positive if last else np.tanh)(inputs @ W.T + b),
                ),
                "Every layer of yours reads `inputs`. Each should read the output of the one "
                "before.",
            ),
            Mistake(
                "points_as_columns",
                partial(_stack, layer=lambda H, W, b, last: W @ H + b),
                "`W @ h` is for one point. With a point in each row of H, the product is H times "
                "Wᵀ.",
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
            Mistake(
                "new_layer_on_right",
                partial(_folded, step=lambda A, a, W, b: (A @ W, W @ a + b)),
                "`A @ W` applies the new layer first. In W(Ax + a) + b it acts from the left.",
            ),
            Mistake(
                "entrywise",
                partial(_folded, step=lambda A, a, W, b: (W * A, W @ a + b)),
                "`*` multiplies entry by entry. One map after another is the matrix product `@`.",
            ),
            Mistake(
                "first_bias_only",
                partial(_folded, step=lambda A, a, W, b: (W @ A, W @ a)),
                "You carry the first bias through, but never add the later layers' own.",
            ),
            Mistake(
                "bias_inside",
                partial(_folded, step=lambda A, a, W, b: (W @ A, W @ (a + b))),
                "A layer adds its bias after multiplying by W, not before.",
            ),
            Mistake(
                "bias_not_carried",
                partial(_folded, step=lambda A, a, W, b: (W @ A, a + W @ b)),
                "You multiply the new bias b by W. It is the bias so far, a, that passes through "
                "W.",
            ),
            Mistake(
                "bias_through_product",
                partial(_folded, step=lambda A, a, W, b: (W @ A, W @ A @ a + b)),
                "You multiply the bias so far by the whole product. It passes through the new W "
                "only.",
            ),
            Mistake(
                "first_layer_twice",
                lambda layers: collapse_layers([layers[0], *layers]),
                "You start from the first layer, and then apply it again. Loop over the rest.",
            ),
            Mistake(
                "skips_last_layer",
                lambda layers: collapse_layers(layers[:-1] or layers),
                "You stop before the last layer.",
            ),
        ],
    ),
    Code(
        "network_backward",
        network.network_backward,
        backward_cases,
        topics="13.10",
        inapplicable=MODERATE,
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
                partial(_faulty_backward, slope=lambda H: 1),
                "The last layer is right, but Δ passes back through each tanh as if it were not "
                "there. The chain rule multiplies by its slope.",
            ),
            Mistake(
                "tanh_twice",
                partial(_faulty_backward, slope=lambda H: 1 - np.tanh(H) ** 2),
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
                partial(_faulty_backward, bias=lambda delta: delta.mean(axis=0)),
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
            Mistake(
                "slope_unsquared",
                partial(_faulty_backward, slope=lambda H: 1 - H),
                "Your slope is 1 - H. That of tanh is 1 - H².",
            ),
            Mistake(
                "slope_squared_outside",
                partial(_faulty_backward, slope=lambda H: (1 - H) ** 2),
                "Your slope is (1 - H)². Only H is squared.",
            ),
            Mistake(
                "slope_of_sigmoid",
                partial(_faulty_backward, slope=lambda H: H * (1 - H)),
                "H(1 - H) is the sigmoid's slope. These units are tanh.",
            ),
            Mistake(
                "slope_one_layer_late",
                partial(_faulty_backward, fault="own slope"),
                "Your slope comes from the layer's outputs. Going back through W, we meet the "
                "tanh that made its inputs: `layers[i]` reads `H[i]`.",
            ),
            Mistake(
                "own_outputs",
                partial(_faulty_backward, fault="own outputs"),
                "You multiply Δ by the layer's outputs. A weight multiplies its inputs: "
                "`layers[i]` reads `H[i]`.",
            ),
            Mistake(
                "bias_summed_over_all",
                partial(_faulty_backward, bias=np.sum),
                "Your bias gradient adds up all of Δ. Each unit has its own, so sum over the "
                "points only, with `axis=0`.",
            ),
            Mistake(
                "bias_summed_over_units",
                partial(_faulty_backward, bias=lambda delta: delta.sum(axis=1)),
                "Your bias gradient sums over the units. Sum over the points, which are the rows.",
            ),
            Mistake(
                "bias_not_summed",
                partial(_faulty_backward, bias=np.positive),
                "Your bias gradient is Δ itself, with a row for each point. Add up those rows.",
            ),
            Mistake(
                "flipped_residuals",
                lambda layers, x, y: _scaled(-1, network.network_backward(layers, x, y)),
                "Every gradient has the wrong sign. Δ starts from the prediction minus the target.",
            ),
            Mistake(
                "skips_first_layer",
                lambda layers, x, y: network.network_backward(layers, x, y)[1:],
                "Your loop stops before it reaches the first layer.",
            ),
        ],
    ),
]
