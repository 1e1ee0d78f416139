"""Run a copy of an answer, and note the numbers that go into each operation and come out of it."""

import ast
import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lib267.runtime import trees
from lib267.runtime.inspection import Reach
from lib267.runtime.observations import Task, Variation
from lib267.runtime.observing import words_in
from lib267.runtime.search.guesses import LONGEST_LINE, Guess, Guesses
from lib267.runtime.search.reruns import run_copy
from lib267.runtime.search.variants import function_in, text_around

MOST_STEPS, MOST_NUMBERS = 2_000, 5_000


@dataclass(frozen=True)
class Piece:
    """An expression, and its value if that is numbers."""

    node: Any
    source: str
    numbers: np.ndarray | None

    @property
    def text(self) -> str:
        text = " ".join((ast.get_source_segment(self.source, self.node) or "").split())
        text = text.replace(" \\ ", " ").replace("`", "'")
        return f"`{text[:LONGEST_LINE]}{'…' * (len(text) > LONGEST_LINE)}`"


@dataclass(frozen=True)
class Step:
    whole: Piece
    operands: Sequence[Piece]


def steps_of(answer: Any, task: Task, variation: Variation) -> list[Step]:
    """The first steps of one call, in order. Empty, if they cannot be followed."""
    recorder = _Recorder()

    def instrument(copied: Any) -> None:
        recorder.source, function = text_around(function_in(answer)), function_in(copied)
        guesses = Guesses(recorder.source, function.__code__)
        (plain,) = guesses.between(0, 1)
        guesses.apply(plain, function)
        if words_in(Reach.of(copied)) - words_in(Reach.of(answer)):
            raise ValueError("the text has changed since it ran")
        tree = recorder.generic_visit(copy.deepcopy(plain.tree))
        tree.args = plain.tree.args  # type: ignore[attr-defined]
        guesses.apply(Guess(tree, plain.statement, plain.piece, ""), function)  # type: ignore[arg-type]
        function.__globals__["__note"] = recorder.note

    return recorder.steps if run_copy(answer, task, [variation], instrument) else []


class _Recorder(ast.NodeTransformer):
    def __init__(self) -> None:
        self.source, self.steps = "", list[Step]()
        #: Each expression that is noted, with the numbers of its operands if it is a step.
        self._sites: list[tuple[Any, list[int]]] = []
        self._latest: dict[int, Piece] = {}

    def note(self, site: int, value: Any) -> Any:
        if len(self.steps) < MOST_STEPS:
            node, operands = self._sites[site]
            self._latest[site] = piece = Piece(node, self.source, _numbers(value))
            if operands:
                self.steps.append(Step(piece, [self._latest[i] for i in operands]))
        return value

    def _noted(self, node: Any, operands: Sequence[Any] = (), value: Any = None) -> Any:
        self._sites.append((node, [operand.args[0].value for operand in operands]))
        return trees.fill(f"__note({len(self._sites) - 1}, _)", value or node)

    def _operand(self, node: Any) -> Any:
        return self._noted(node, value=self.visit(node))

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        node.left, node.right = operands = self._operand(node.left), self._operand(node.right)
        return self._noted(node, operands)

    def visit_Call(self, node: ast.Call) -> Any:
        if any(isinstance(argument, ast.Starred) for argument in node.args):
            return node
        node.args = operands = list(map(self._operand, node.args))
        if isinstance(node.func, ast.Attribute):
            node.func.value = owner = self._operand(node.func.value)
            operands = [*operands, owner]
        return self._noted(node, operands)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        target = trees.changed(node.target, ctx=ast.Load())
        before, node.value = self._noted(target), self._operand(node.value)
        return [ast.Expr(before), node, ast.Expr(self._noted(node, [before, node.value], target))]


def _numbers(value: Any) -> np.ndarray | None:
    if type(value) is list and not all(isinstance(item, float | int) for item in value[:50]):
        return None
    if not isinstance(value, np.ndarray | np.number | float | int | list):
        return None
    try:
        return np.array(value, float) if np.size(value) <= MOST_NUMBERS else None
    except (TypeError, ValueError, OverflowError):
        return None
