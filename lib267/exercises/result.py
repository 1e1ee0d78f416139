"""A verdict, and how it looks as a card and as plain text."""

import base64
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from lib267.commands import runnable
from lib267.exercises.declare import Exercise
from lib267.markup import render

Status: TypeAlias = Literal["passed", "failed", "todo", "error"]
LABELS = {"passed": "Passed", "failed": "Not yet", "todo": "To do", "error": "Not checked"}
STORED = ("status", "message", "mistake", "example", "fault", "lacks", "blocked_by")


@dataclass(frozen=True)
class Curve:
    """The expected and the returned values against one input."""

    label: str
    x: np.ndarray
    expected: np.ndarray
    got: np.ndarray
    #: The other inputs, if this is not the case that the card lists.
    caption: str = ""

    def data_uri(self) -> str:
        # Drawn by hand because importing matplotlib would take longer than the whole check.
        low, high = self.expected.min(), self.expected.max()
        span = (high - low) or 1.0
        got = np.clip(np.nan_to_num(self.got, nan=low - span), low - 2 * span, high + 2 * span)
        low, high = min(low, got.min()), max(high, got.max(), low + 1e-12)
        across = np.interp(self.x, self.x[[0, -1]], (52, 332))

        def points(values: np.ndarray) -> str:
            down = np.interp(values, (low, high), (126, 26))
            return " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across, down, strict=True))

        svg = render(
            "curve.svg", curve=self, low=low, high=high, want=points(self.expected), got=points(got)
        )
        return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()


@dataclass(frozen=True, repr=False)
class Result:
    """The verdict on one exercise. In a notebook it displays as the feedback card."""

    exercise: Exercise
    status: Status
    message: str
    mistake: str | None = None
    #: The smallest failing input, what was expected and what came back: (label, text) rows.
    example: Sequence[tuple[str, str]] = ()
    curve: Curve | None = None
    #: A small failing case on which to look for the slip, if its cause is not yet known.
    lead: int | None = None
    #: With the status "error": what went wrong in the course or in lib267. It may be private.
    fault: str = ""
    #: The packages and files that the answer needs, and the grader does not have.
    lacks: Sequence[str] = ()
    #: It passes once the earlier answers that it calls return the reference's types.
    adapted: bool = False
    #: The earlier exercise that it calls, and that does not pass.
    blocked_by: str = ""

    @classmethod
    def error(cls, exercise: Exercise, fault: str) -> "Result":
        message = "This could not be checked. The fault is the course's or the grader's, not yours."
        return cls(exercise, "error", message, fault=fault)

    def to_json(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in (*STORED, "score")}

    @classmethod
    def from_json(cls, exercise: Exercise, data: dict[str, Any]) -> "Result":
        return cls(exercise, **{key: data[key] for key in STORED if key in data})

    @property
    def name(self) -> str:
        return self.exercise.name

    @property
    def score(self) -> int:
        return self.exercise.points if self.status == "passed" else 0

    @property
    def label(self) -> str:
        return LABELS[self.status]

    def __bool__(self) -> bool:
        return self.status == "passed"

    def details(self) -> str:
        """The message and the example as plain text."""
        width = max((len(label) for label, _ in self.example), default=0)
        rows = [
            f"  {label:>{width}}: " + text.replace("\n", "\n" + " " * (width + 4))
            for label, text in self.example
        ]
        return "\n".join([textwrap.fill(runnable(f"{self.message} {self.fault}"), 88), *rows])

    def __repr__(self) -> str:
        return f"{self.label}: {self.name} ({self.score}/{self.exercise.points})\n{self.details()}"

    def _repr_html_(self) -> str:
        return render("result.html", result=self)


@dataclass(frozen=True, repr=False)
class Note:
    """A titled remark, such as a hint."""

    title: str
    message: str
    code: str = ""

    def __repr__(self) -> str:
        return f"{self.title} {runnable(self.message)}\n\n{self.code}".rstrip()

    def _repr_html_(self) -> str:
        return render("note.html", note=self)


@dataclass(frozen=True, repr=False)
class Progress:
    """The verdicts on a chapter's answers."""

    results: Sequence[Result]
    #: Sentences on lost answers, and on cells that raised, hung or crashed.
    remarks: Sequence[str] = ()
    #: In a private course, the verdicts on the public cases alone.
    public: dict[str, Result] = field(default_factory=dict)
    #: The saved notebook that was graded, if it was one.
    file: str = ""

    @property
    def score(self) -> int:
        return sum(result.score for result in self.results)

    @property
    def max_score(self) -> int:
        return sum(result.exercise.points for result in self.results)

    def __repr__(self) -> str:
        rows = [f"{result.label:<8} {result.name}" for result in self.results]
        saved = f" saved in {self.file}" if self.file else ""
        total = f"{self.score} of {self.max_score} points{saved}"
        return "\n".join([total, *map(runnable, self.remarks), *rows])

    def _repr_html_(self) -> str:
        return render("progress.html", progress=self)


def show_value(value: Any) -> str:
    """A short, readable form of an argument or a result."""
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if isinstance(value, np.ndarray) and value.ndim:
        text = np.array2string(
            value, 70, 5, separator=", ", threshold=40, edgeitems=3, suppress_small=False
        )
        return text + (f"  (shape {value.shape})" if value.size > 40 else "")
    if isinstance(value, float | np.floating):
        return f"{value:.7g}"
    if isinstance(value, list | tuple):
        parts = [show_value(part) for part in value[:8]] + ["..."] * (len(value) > 8)
        inside = (",\n " if sum(map(len, parts)) > 70 else ", ").join(parts)
        return f"({inside})" if isinstance(value, tuple) else f"[{inside}]"
    if callable(value):
        return (getattr(value, "__doc__", None) or "a function").splitlines()[0]
    return textwrap.shorten(repr(value.item() if isinstance(value, np.generic) else value), 300)
