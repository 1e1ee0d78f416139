"""Linear algebra in fractions, and designs that are hard for floats."""

from fractions import Fraction

import numpy as np

fractions = np.vectorize(Fraction, otypes=[object])


def solve(A, b):
    """Gauss-Jordan elimination, for a positive definite A."""
    system = np.column_stack([A, b])
    for j in range(len(system)):
        pivot = system[j] / system[j, j]
        system -= np.outer(system[:, j], pivot)
        system[j] = pivot
    return system[:, -1]


_rng = np.random.default_rng(267)
# Multiples of 1/1024, so that the offsets and sums below are exact.
A, B, NOISE = np.round(_rng.normal(size=(3, 40)) * 1024) / 1024
Y = 1 + A - B + NOISE
AWKWARD = {
    name: np.column_stack([np.ones(40), *columns])
    for name, columns in {
        "timestamps": (A + 1.7e9, B),
        "constant": (A, B, np.full(40, 1.7e9 + 0.1)),
        "huge constant": (A, B, np.full(40, 1.7e18)),
        "duplicate": (A * 1e9, A * 1e9, B),
        "huge duplicate": (A * 1e15, A * 1e15, B),
        "sum of others": (A * 2**30, B * 2**30, (A + B) * 2**30),
        "wild scales": (A * 1e-12, B * 1e12),
        "raw powers": [np.linspace(0, 100, 40) ** k for k in range(1, 7)],
    }.items()
}
