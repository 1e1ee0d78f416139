"""Draw an explorer's frames quickly: the data anew each time, over a cached background."""

import contextlib
import io
from collections.abc import Callable, Mapping
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from PIL import Image

from lib267.explorer.declare import Explorer
from lib267.explorer.style import DPI, SCREEN_DPI, STYLE

# Inches. The layout is fixed, so that nothing jumps while a slider moves.
WIDTHS = {1: 4.6, 2: 8.6, 3: 9.6}
HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 3.7, 0.8, 0.18, 0.32, 1.05
LEGEND_DROP = 0.5
BACKGROUNDS_KEPT = 12
SWATCH = "color facecolor edgecolor alpha linestyle linewidth marker markersize markerfacecolor"
_PARSED_STYLE = dict(matplotlib.RcParams(STYLE))


class Frames:
    """One figure, reused for every frame of one explorer."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self._random = explorer.is_random
        self._backgrounds: dict[str, Any] = {}
        panels = explorer.panels
        width = WIDTHS[panels]
        self.screen_width = round(width * SCREEN_DPI)
        with matplotlib.rc_context(STYLE):
            self.figure = Figure((width, HEIGHT), dpi=DPI)
            self.canvas = FigureCanvasAgg(self.figure)
            inner = (width / panels - LEFT - RIGHT) / width, (HEIGHT - TOP - BOTTOM) / HEIGHT
            self.axes = [
                self.figure.add_axes((i / panels + LEFT / width, BOTTOM / HEIGHT, *inner))
                for i in range(panels)
            ]
        for ax in self.axes:
            for part in (ax.xaxis, ax.yaxis, *ax.spines.values()):
                part.set_zorder(-1)  # under all data, as the cached background is

    def draw(
        self,
        values: Mapping[str, Any],
        engines: Mapping[str, Callable[..., Any]],
        sample: int = 0,
        cached: bool = True,
    ) -> str:
        """Render a frame and return its caption. `cached=False` is matplotlib's plain way."""
        random = {"rng": np.random.default_rng(sample)} if self._random else {}
        # In a notebook `setup` has set the style, and setting it again is a fifth of a frame.
        styled = all(matplotlib.rcParams[key] == value for key, value in _PARSED_STYLE.items())
        with contextlib.nullcontext() if styled else matplotlib.rc_context(STYLE):
            for ax in self.axes:
                _reset(ax)
            caption = self.explorer.draw(*self.axes, **values, **engines, **random)
            if extra := self.figure.axes[len(self.axes) :]:
                for ax in extra:
                    ax.remove()
                raise ValueError("An explorer cannot add axes, such as a colorbar or a twin.")
            if cached:
                self._draw_over_background()
            else:
                self._draw_everything()
        return caption or ""

    def _draw_everything(self) -> None:
        self.figure.legends.clear()
        for ax in self.axes:
            handles, labels = ax.get_legend_handles_labels()
            if handles and not ax.get_legend():
                # Below the panel, where it hides no data and can be part of the background.
                box = ax.get_position(original=True)
                self.figure.legend(
                    handles,
                    labels,
                    loc="upper center",
                    bbox_to_anchor=((box.x0 + box.x1) / 2, (BOTTOM - LEGEND_DROP) / HEIGHT),
                    ncols=max(-(-len(labels) // 3), 1 if len(self.axes) == 3 else 2),
                    frameon=False,
                    borderaxespad=0,
                    borderpad=0,
                    columnspacing=1.2,
                    labelspacing=0.2,
                )
        self.canvas.draw()

    def _draw_over_background(self) -> None:
        artists = [a for ax in self.axes for a in sorted(_data(ax), key=Artist.get_zorder)]
        for ax in self.axes:
            ax.apply_aspect()
        key = repr([_furniture(ax) for ax in self.axes])
        if key in self._backgrounds:
            self.canvas.restore_region(self._backgrounds[key])
        else:
            for artist in artists:
                artist.draw = lambda renderer: None  # type: ignore[method-assign]
            self._draw_everything()
            for artist in artists:
                del artist.draw
            if len(self._backgrounds) >= BACKGROUNDS_KEPT:
                del self._backgrounds[next(iter(self._backgrounds))]
            self._backgrounds[key] = self.canvas.copy_from_bbox(self.figure.bbox)
        renderer = self.canvas.get_renderer()
        for artist in artists:
            artist.draw(renderer)

    def pixels(self) -> np.ndarray:
        return np.array(self.canvas.buffer_rgba())

    def jpeg(self) -> bytes:
        # Several times quicker to encode than PNG, and as clean at this quality.
        size = self.canvas.get_width_height()
        image = Image.frombuffer("RGBX", size, self.canvas.buffer_rgba(), "raw", "RGBX", 0, 1)
        file = io.BytesIO()
        image.save(file, "JPEG", quality=90, subsampling=0)
        return file.getvalue()


def _data(ax: Axes) -> list[Artist]:
    """What the drawing function added, in the order that matplotlib keeps it."""
    added = {*ax.lines, *ax.collections, *ax.patches, *ax.images, *ax.texts, *ax.artists}
    return [child for child in ax.get_children() if child in added or child is ax.get_legend()]


def _reset(ax: Axes) -> None:
    """Undo a frame. `ax.clear()` would rebuild the ticks too, which takes longer than a frame."""
    for artist in _data(ax):
        artist.remove()
    ax.containers.clear()
    ax.set_prop_cycle(None)
    ax.title.set_text("")
    ax.set_aspect("auto", adjustable="box")
    ax.set_axis_on()
    ax.dataLim.set_points(Bbox.null().get_points())
    ax.ignore_existing_data_limits = True
    for axis, set_scale in ((ax.xaxis, ax.set_xscale), (ax.yaxis, ax.set_yscale)):
        axis.label.set_text("")
        if axis.get_scale() != "linear" or not (axis.isDefault_majloc and axis.isDefault_majfmt):
            set_scale("linear")
    ax.viewLim.set_points(Bbox.unit().get_points())
    ax.set_autoscale_on(True)


def _furniture(ax: Axes) -> list[Any]:
    """Everything that the background shows of one panel."""
    parts: list[Any] = [ax.get_title(), ax.axison, ax.get_position().bounds, bool(ax.get_legend())]
    for axis in (ax.xaxis, ax.yaxis):
        parts += [*axis.get_view_interval(), axis.get_scale(), axis.get_label_text()]
        if not (axis.isDefault_majloc and axis.isDefault_majfmt):
            ticks = list(axis.get_majorticklocs())
            parts += [ticks, axis.get_major_formatter().format_ticks(ticks)]
    for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
        swatch = handle[0] if isinstance(handle, tuple) else handle  # a bar chart is a tuple
        parts += [label, type(swatch).__name__]
        for name in [*SWATCH.split(), "sizes", "hatch"]:
            if getter := getattr(swatch, f"get_{name}", None):
                value = getter()
                parts.append(value[:1].tolist() if isinstance(value, np.ndarray) else value)
    return parts
