"""From a slider's key press to new pixels in JupyterLab: an explorer against `interact`."""

import statistics
import tempfile
from pathlib import Path

from support import built, code_cell, save
from support.lab import jupyterlab

MOVES = 30
EXPLORERS = {"line_and_loss": "w0", "polynomial_degree": "n"}

# The same drawing function, on a figure of the same size, at the inline backend's lower density.
INTERACT = """
import ipywidgets, matplotlib.pyplot as plt, numpy as np
from lib267 import yours
from lib267.course.ch08_linear_regression.explorers import {name} as e
engines = {{name: yours(name) for name in e.uses}}
slider = e.controls["{control}"]

def draw(value):
    _, axes = plt.subplots(1, e.panels, figsize=(8.6, 3.7))
    random = {{"rng": np.random.default_rng(0)}} if e.is_random else {{}}
    print(e.draw(*axes, **e.start | {{"{control}": value}}, **engines, **random))
    for ax in axes:
        ax.legend(loc="upper left")
    plt.show()

kind = ipywidgets.IntSlider if slider.whole else ipywidgets.FloatSlider
ipywidgets.interact(draw, value=kind(slider.start, min=slider.low, max=slider.high, step=slider.step));
"""
MOVE = """async (cell, index) => {
    const picture = () => [...cell.querySelectorAll('.jupyter-widgets img')].at(-1);
    const before = picture().src, started = performance.now();
    cell.querySelectorAll('.noUi-handle')[index]
        .dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}));
    cell.querySelectorAll('.noUi-handle')[index]
        .dispatchEvent(new KeyboardEvent('keyup', {key: 'ArrowRight', bubbles: true}));
    while (!picture() || picture().src === before || !picture().complete)
        await new Promise(resolve => setTimeout(resolve, 1));
    await new Promise(requestAnimationFrame);
    return performance.now() - started;
}"""


def median_ms(lab, cell_id, slider):
    cell = lab.cell(cell_id)
    cell.locator(".jupyter-widgets img").last.scroll_into_view_if_needed()
    times = []
    for _ in range(MOVES):
        times.append(cell.evaluate(MOVE, slider))
        lab.page.wait_for_timeout(150)
    return statistics.median(times)


def main():
    from lib267.course.ch08_linear_regression import explorers

    document = built(8, solved=False)
    document["cells"] = [cell for cell in document["cells"] if cell["id"] == "setup"]
    for name, control in EXPLORERS.items():
        document["cells"] += [
            code_cell(f'explore("{name}")') | {"id": f"ours-{name}"},
            code_cell(INTERACT.format(name=name, control=control)) | {"id": f"theirs-{name}"},
        ]
    with tempfile.TemporaryDirectory() as folder, jupyterlab(folder) as lab:
        lab.open(save(document, Path(folder, "race.ipynb")).name)
        lab.run_all()
        for name, control in EXPLORERS.items():
            position = list(getattr(explorers, name).controls).index(control)
            ours, theirs = (
                median_ms(lab, f"ours-{name}", position),
                median_ms(lab, f"theirs-{name}", 0),
            )
            print(f"{name}: {ours:.0f} ms, interact {theirs:.0f} ms, {theirs / ours:.1f}x")


if __name__ == "__main__":
    main()
