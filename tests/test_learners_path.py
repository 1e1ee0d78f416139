"""The learner's way through whichever lib267 is installed, in a real kernel.

`.ci/platforms` runs this beside Colab's versions and on the newest Python.
"""

import nbclient
import nbformat
import pytest

from lib267.explorer.declare import explorers_in

from support import COURSE, cell, edited, insert_after, nbval, run, save

pytestmark = pytest.mark.slow


@pytest.fixture
def started(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    done = run(tmp_path, "lib267", "start", "work", "--no-launch")
    assert done.returncode == 0, done.stderr
    return tmp_path / "work" / "notebooks" / "08_linear_regression.ipynb"


def executed(document, path):
    return nbclient.execute(nbformat.read(save(document, path), 4), cwd=path.parent, timeout=600)


def captions(document):
    widgets = document.metadata.widgets["application/vnd.jupyter.widget-state+json"]["state"]
    texts = [str(widget["state"].get("value")) for widget in widgets.values()]
    assert not [text for text in texts if "could not be drawn" in text]
    return [text for text in texts if "lib267-caption" in text]


def test_right_wrong_and_blank_answers_are_checked_and_graded(started):
    document = edited(
        nbformat.read(started, 4),
        mse_gradient="def mse_gradient(w, X, y):\n    return X.T @ (X @ w - y) / len(y)",
        predict="def predict(w, X):\n    return X @ w + 1",
        noise_floor='noise_floor = "c"',
    )
    document = executed(document, started)
    cards = {
        name: cell(document, f"check-{name}").outputs[0].data["text/plain"]
        for name in COURSE.chapter(8).exercises
    }
    assert cards.pop("mse_gradient").startswith("Passed")
    assert cards.pop("noise_floor").startswith("Passed")
    assert cards.pop("predict").startswith("Not yet")
    assert all(card.startswith("To do") for card in cards.values())
    assert any("your <code>mse_gradient" in caption for caption in captions(document))

    grades = nbval(started.parent, save(document, started))
    assert grades.score == 4
    assert {n for n, row in grades.unpassed.items() if row["status"] != "todo"} == {"predict"}


def test_every_explorer_opens(started):
    names = [name for chapter in COURSE.chapters for name in explorers_in(chapter.package)]
    document = nbformat.read(started, 4)
    document.cells = [cell(document, "setup")]
    insert_after(document, "setup", f"for name in {names}:\n    explore(name)")
    document.cells[-1]["id"] = "explore"
    assert len(captions(executed(document, started))) == len(names)
