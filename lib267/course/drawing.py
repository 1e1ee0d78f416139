"""Drawing steps that several explorers share."""

from typing import Any

import contourpy
import numpy as np
from matplotlib.axes import Axes

from lib267.arguments import Array


def one_path(pieces: list[Array] | Array) -> Array:
    """Join (k, 2) polylines into the x and y of one line, which draws far faster than many."""
    gap = np.full((1, 2), np.nan)
    return np.concatenate([gap, *(part for piece in pieces for part in (piece, gap))]).T


def contour_lines(x: Array, y: Array, z: Array, levels: Any) -> Array:
    """The level curves of z[j, i] = f(x[i], y[j]), ready for `ax.plot(*lines)`."""
    generator = contourpy.contour_generator(x, y, z, line_type="Separate")
    return one_path([np.asarray(line) for level in levels for line in generator.lines(level)])


def sticks(ax: Axes, x: Array, low: Array | float, high: Array | float, **style: Any) -> None:
    """A vertical line at each x: residuals, intervals, or the bars of a PMF."""
    x, low, high = np.broadcast_arrays(x, low, high)
    gaps = np.full(len(x), np.nan)
    across, up = np.column_stack([x, x, gaps]), np.column_stack([low, high, gaps])
    ax.plot(across.ravel(), up.ravel(), solid_capstyle="butt", **style)
