"""Small real tables. README.md in this folder gives each one's columns, source and licence."""

import functools
from pathlib import Path

import numpy as np

from lib267.arguments import Array

FOLDER = Path(__file__).parent


def load(name: str) -> dict[str, Array]:
    """A table as a dict from column name to array. The arrays are yours to change."""
    return {column: values.copy() for column, values in _read(name).items()}


@functools.cache
def _read(name: str) -> dict[str, Array]:
    files = {path.stem: path for path in sorted(FOLDER.glob("*.csv"))}
    if name not in files:
        raise ValueError(f"name must be one of {', '.join(files)}, not {name!r}")
    header, *rows = files[name].read_text(encoding="utf-8").splitlines()
    types = ["U16" if value.isalpha() else "f8" for value in rows[0].split(",")]
    table = np.loadtxt(rows, delimiter=",", dtype=list(zip(header.split(","), types, strict=True)))
    return {column: table[column] for column in header.split(",")}
