"""What an answer's code refers to, read without running it."""

import dis
import functools
import re
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

_LIBRARY_FOLDERS = (sysconfig.get_path("stdlib"), str(Path(__file__).parents[1] / "_")[:-1])
_DOES_NOTHING = {"RESUME", "NOP", "LOAD_CONST", "POP_TOP", "RETURN_VALUE", "RETURN_CONST"}


@functools.cache
def is_learners(filename: str) -> bool:
    """Is this code from a notebook or the learner's own file, and not from a library?"""
    return not (filename.startswith((*_LIBRARY_FOLDERS, "<frozen")) or "-packages" in filename)


def binds(source: str, name: str) -> bool:
    """Does this text define `name`? It need not be valid Python."""
    return bool(
        re.search(rf"^([ ]{{0,3}}def\s+{name}\b|[ ]?{name}\s*(:[^=\n]+)?=(?!=))", source, re.M)
    )


@functools.lru_cache(maxsize=1024)
def _names(code: CodeType) -> tuple[tuple[str, ...], frozenset[str], frozenset[str]]:
    """The global names, attribute names and local names that `code` reads."""
    found_globals: list[str] = []
    attributes: set[str] = set()
    found_locals: set[str] = set()
    for instruction in dis.get_instructions(code):
        name, value = instruction.opname, instruction.argval
        if name in ("LOAD_GLOBAL", "LOAD_NAME"):
            found_globals.append(value)
        elif name in ("LOAD_ATTR", "LOAD_METHOD", "IMPORT_FROM"):
            attributes.add(value)
        elif "LOAD_FAST" in name or name == "LOAD_DEREF":
            found_locals.update(value if isinstance(value, tuple) else [value])
        elif isinstance(value, CodeType):
            inner_globals, inner_attributes, inner_locals = _names(value)
            found_globals += inner_globals
            attributes |= inner_attributes
            found_locals |= inner_locals
    return tuple(dict.fromkeys(found_globals)), frozenset(attributes), frozenset(found_locals)


def is_stub(answer: Any) -> bool:
    """Is the body only a docstring, `...` or `pass`?"""
    return isinstance(answer, FunctionType) and all(
        step.opname in _DOES_NOTHING and ("CONST" not in step.opname or step.argval is None)
        for step in dis.get_instructions(answer)
    )


def unused_parameters(answer: Any) -> list[str]:
    if not isinstance(answer, FunctionType):
        return []
    code = answer.__code__
    return [name for name in code.co_varnames[: code.co_argcount] if name not in _names(code)[2]]


@dataclass
class Reach:
    """Everything that an answer refers to, directly or through the learner's other functions."""

    #: The objects themselves. While they stay the same, so does the verdict.
    objects: list[Any] = field(default_factory=list)
    helpers: dict[str, Any] = field(default_factory=dict)
    variables: list[str] = field(default_factory=list)
    library_names: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, answer: Any) -> "Reach":
        reach = cls()
        reach._visit(answer)
        return reach

    def same_as(self, other: "Reach") -> bool:
        return list(map(id, self.objects)) == list(map(id, other.objects))

    def _visit(self, item: Any) -> None:
        if any(item is seen for seen in self.objects):
            return
        self.objects.append(item)
        if isinstance(item, functools.partial):
            self._visit(item.func)
        elif isinstance(item, MethodType):
            self._visit(item.__func__)
        elif isinstance(item, FunctionType) and is_learners(item.__code__.co_filename):
            self._visit_function(item)
        elif callable(item):
            wrapped = getattr(item, "__wrapped__", None) or getattr(item, "pyfunc", None)
            if isinstance(wrapped, FunctionType):
                self._visit(wrapped)
            else:
                self.library_names.add(str(getattr(item, "__name__", "")))

    def _visit_function(self, function: FunctionType) -> None:
        global_names, attributes, _ = _names(function.__code__)
        self.library_names |= attributes
        for name in global_names:
            if name not in function.__globals__:
                continue
            value = function.__globals__[name]
            if callable(value):
                self.helpers[name] = value
            elif not isinstance(value, ModuleType) and name not in self.variables:
                self.variables.append(name)
            self._visit(value)
        for value in function.__defaults__ or ():
            self._visit(value)
        for cell in function.__closure__ or ():
            try:
                self._visit(cell.cell_contents)
            except ValueError:  # the enclosing function never assigned it
                continue
