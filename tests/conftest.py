# `pytest --nbval` loads this file too, so it must need nothing that a learner lacks.

import os

# Tests run side by side, where threads that wait for each other make a small solve crawl.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def pytest_addoption(parser):
    parser.addoption(
        "--slow", action="store_true", help="also run the browser and other slow tests"
    )


def pytest_collection_modifyitems(config, items):
    if not config.option.slow:
        config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker("slow")])
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
