"""One look for every figure. The colours are Okabe and Ito's colour-blind-safe set."""

from typing import Any

BLUE, ORANGE, GREEN, PINK = "#0072b2", "#d55e00", "#009e73", "#cc79a7"
YELLOW, SKY, GREY, BLACK = "#e69f00", "#56b4e9", "#888888", "#222222"

#: Pixels rendered per inch, and CSS pixels shown per inch: sharp on dense screens too.
DPI, SCREEN_DPI = 120, 96
#: A figure shrinks only this far, which leaves its smallest text nearly 10 pixels high.
SMALLEST_SCALE = 0.8
#: An explorer's panel that is already alone in its row shrinks this far, and then scrolls.
SCROLLING_SCALE = 0.75

STYLE: Any = {
    "axes.prop_cycle": f"cycler(color={[BLUE, ORANGE, GREEN, PINK, YELLOW, SKY, GREY]})",
    "axes.axisbelow": True,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "axes.titley": 1.0,
    "figure.facecolor": "white",
    "figure.figsize": (6.4, 3.4),
    "font.size": 10,
    "grid.color": "#ebebeb",
    "legend.fontsize": 9,
    "lines.linewidth": 2,
    "lines.markersize": 4.5,
}
