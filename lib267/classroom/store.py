"""What a run keeps in its output folder, so that the next one regrades only what changed."""

import json
from pathlib import Path
from typing import Any

from lib267.errors import UserError
from lib267.exercises.course import BUILT_IN
from lib267.files import write_atomically

FORMAT = 2


class Store:
    def __init__(self, out: Path) -> None:
        self._folder = out / ".lib267"
        self._file = self._folder / "state.json"
        if not self._file.exists():
            if (out / "grades.csv").exists():
                raise UserError(
                    f"{out} holds a grades.csv that lib267 did not write. Move it away."
                )
            self.state: dict[str, Any] = {"format": FORMAT, "written": {}, "versions": {}}
            return
        try:
            self.state = json.loads(self._file.read_bytes())
        except ValueError:
            raise UserError(f"{self._file} is damaged. Grade into a new folder.") from None
        if self.state["format"] > FORMAT:
            raise UserError(f"{out} was written by a newer lib267. Upgrade to go on.")
        if self.state["format"] == 1:  # from when the built-in course had only one version
            self.state |= {"format": FORMAT, "versions": {BUILT_IN: "1"}}
            self.state.pop("salt", None)

    def save(self) -> None:
        write_atomically(self._file, json.dumps(self.state).encode())

    def _path(self, key: str) -> Path:
        return self._folder / "results" / f"{key}.json"

    def get(self, key: str) -> Any:
        try:
            return json.loads(self._path(key).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def put(self, key: str, result: dict[str, Any]) -> None:
        write_atomically(self._path(key), json.dumps(result).encode())
