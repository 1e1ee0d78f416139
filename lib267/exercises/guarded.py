"""Compile guessed variants of a learner's function so that none can hang or fill the memory."""

import ast
import math
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from lib267.exercises.edits import changed

LARGEST_ARGUMENT, LARGEST_ARRAY, LARGEST_POWER_BITS = 20_000, 1_000_000, 20_000
GUARDED_OPERATORS = {ast.Pow: "__power", ast.Mult: "__times"}
NOWHERE = {"lineno": 1, "col_offset": 0, "end_lineno": 1, "end_col_offset": 0}


class TooMuch(Exception):
    pass


class Guard:
    """Runs functions among a copy of the notebook's names, until `deadline` in CPU time."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.deadline = 0.0
        self.names: dict[str, Any] = names | {"__np": np, "__power": _power, "__times": _times}
        self.names |= {"__call": self._call, "__tick": self._tick, "__each": self._each}
        # Variants share most of their nodes. Each entry keeps its node, and so its id, alive.
        self._done: dict[int, tuple[ast.AST, ast.AST]] = {}

    def define(self, definition: ast.FunctionDef) -> Callable[..., Any]:
        module = ast.Module([self._guarded(definition)], [])
        exec(compile(module, "<variant>", "exec"), self.names)
        function: Callable[..., Any] = self.names[definition.name]
        return function

    def _guarded(self, node: Any) -> Any:
        if isinstance(node, list):
            return list(map(self._guarded, node))
        if not isinstance(node, ast.AST):
            return node
        if id(node) not in self._done:
            fields = {name: self._guarded(value) for name, value in ast.iter_fields(node)}
            self._done[id(node)] = node, _with_checks(changed(node, **fields, **NOWHERE))
        return self._done[id(node)][1]

    def _tick(self, value: Any = None) -> Any:
        if time.thread_time() > self.deadline:
            raise TooMuch
        return value

    def _each(self, items: Iterable[Any]) -> Iterator[Any]:
        return map(self._tick, items)

    def _call(self, function: Callable[..., Any], /, *args: Any, **named: Any) -> Any:
        for value in (*args, *named.values()):
            if isinstance(value, int | np.integer) and value > LARGEST_ARGUMENT:
                raise TooMuch
            is_shape = isinstance(value, tuple) and all(isinstance(size, int) for size in value)
            if is_shape and math.prod(value) > LARGEST_ARRAY:
                raise TooMuch
        if function is np.arange:
            start, stop, step = {1: (0, *args, 1), 2: (*args, 1)}.get(len(args), args)
            if (stop - start) / step > LARGEST_ARRAY:
                raise TooMuch
        result = self._tick(function)(*args, **named)
        if isinstance(result, np.ndarray) and result.size > LARGEST_ARRAY:
            raise TooMuch
        return self._each(result) if isinstance(result, Iterator) else result


def _with_checks(node: ast.AST) -> ast.AST:
    def call(name: str, *args: ast.expr, keywords: Any = ()) -> ast.Call:
        function = changed(ast.Name(name, ast.Load()), **NOWHERE)
        return changed(ast.Call(function, list(args), list(keywords)), **NOWHERE)

    match node:
        case ast.Call(func, args, keywords):
            return call("__call", func, *args, keywords=keywords)
        case ast.BinOp(left, op, right) if type(op) in GUARDED_OPERATORS:
            return call(GUARDED_OPERATORS[type(op)], left, right)
        case ast.For() | ast.comprehension():
            return changed(node, iter=call("__each", node.iter))
        case ast.While():
            return changed(node, test=call("__tick", node.test))
    return node


def _power(base: Any, exponent: Any) -> Any:
    if type(base) is type(exponent) is int and base.bit_length() * exponent > LARGEST_POWER_BITS:
        raise TooMuch
    return base**exponent


def _times(left: Any, right: Any) -> Any:
    for items, count in ((left, right), (right, left)):
        if isinstance(items, list | tuple | str) and len(items) * count > LARGEST_ARRAY:
            raise TooMuch
    return left * right
