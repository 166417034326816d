"""Switches on statements: the function that holds one is compiled with the arm in place, and swapped in."""

from __future__ import annotations
import __future__

import ast
import gc
import io
import re
import tokenize
import warnings
from collections import defaultdict
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import NamedTuple

from .compiled import digest
from .orders import Patch

# What cannot follow a `;`, and a docstring, which must not.
STANDS_ALONE = re.compile(r"""(if|for|while|try|with|def|class|async|match)\b|[@#]|[rRuU]?["']|$""")
DEFINITION = re.compile(r"^\s*(?:async\s+)?def\s+(\w+)", re.MULTILINE)
FUTURE_ANNOTATIONS = re.compile(r"^from\s+__future__\s+import[\s\w,(]*\bannotations\b", re.MULTILINE)


class Arm(NamedTuple):
    """Lines count from 0, and ends are exclusive."""

    site: int
    text: str
    host: list[int]
    function: list[int]
    # The lines that put the function in its classes, for its name, private names and `super()`.
    headers: str


class WovenFile:
    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self.bytes = file.read()
        self.path = path
        self.encoding = tokenize.detect_encoding(io.BytesIO(self.bytes).readline)[0]
        source = self.bytes.decode(self.encoding)
        self._digest = digest(self.bytes)
        self._lines = [f"{line}\n" for line in source.split("\n")]
        self._flags = __future__.annotations.compiler_flag if FUTURE_ANNOTATIONS.search(source) else 0

    def swap(self, arms: list[Arm]) -> tuple[bytes, Patch | None]:
        """The text with these arms in place, and the functions that differ unless the compiler objects."""
        lines = self._lines.copy()
        for arm in arms:
            start, end = arm.host
            indent = lines[start][: -len(lines[start].lstrip())]
            hit = "" if STANDS_ALONE.match(arm.text) else f"{_hit(arm)}; "
            padding = "\n" * (end - start - arm.text.count("\n") - 1)
            lines[start:end] = [f"{indent}{hit}{arm.text}\n{padding}"] + [""] * (end - start - 1)
        by_function = defaultdict(list)
        for arm in arms:
            by_function[arm.function[0]].append(arm)
        text = "".join(lines).encode(self.encoding)
        try:
            # The project's own filters must decide what a warning does.
            with warnings.catch_warnings():
                warnings.simplefilter("error")
                functions = [self._function(lines, own) for own in by_function.values()]
        except SyntaxError:
            return text, None
        return text, Patch(self._digest, functions, min(arm.host[0] for arm in arms) + 1)

    def _function(self, lines: list[str], arms: list[Arm]) -> CodeType:
        (start, end), headers = arms[0].function, arms[0].headers
        source = "\n" * (start - headers.count("\n")) + headers + "".join(lines[start:end])
        untold = {
            start + "".join(lines[start : arm.host[0]]).count("\n") + 1: arm
            for arm in arms
            if STANDS_ALONE.match(arm.text)
        }
        tree = _with_hits(source, untold) if untold else source
        module = compile(tree, self.path, "exec", self._flags, dont_inherit=True)
        # Its annotations and type parameters have code on the same line.
        name = DEFINITION.search("".join(lines[start:end]))
        for code in within(module):
            if name and (code.co_firstlineno, code.co_name) == (start + 1, name[1]):
                return code
        raise SyntaxError("the function is not where its lines say")


def _hit(arm: Arm) -> str:
    return f"__polymut_arm__[{arm.site}], __polymut_visit__()"


def _with_hits(source: str, by_line: dict[int, Arm]) -> ast.Module:
    """Adds to the tree the statements that no line has room for."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for _, block in ast.iter_fields(node):
            for index, statement in enumerate(block if isinstance(block, list) else ()):
                if isinstance(statement, ast.stmt) and (arm := by_line.pop(statement.lineno, None)):
                    hit = ast.increment_lineno(ast.parse(_hit(arm)), statement.lineno - 1).body[0]
                    block.insert(index + isinstance(statement, ast.Expr), hit)
    return tree


def within(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from within(constant)


def is_written(code: CodeType) -> bool:
    """Whether it has a name from the source, which tells it from other code on its line."""
    return not code.co_name.startswith(("<", "__annotate"))


def place(code: CodeType) -> tuple[str, int, str]:
    return code.co_filename, code.co_firstlineno, code.co_name


def _shape(code: CodeType) -> tuple[tuple[str, ...], int]:
    """What a function object, or the code that makes it, relies on."""
    return code.co_freevars, code.co_flags


def in_module(module: CodeType, functions: list[CodeType]) -> CodeType | None:
    """A module's code with these functions in place of its own, if they have the same shapes."""
    waiting = {(place(code), _shape(code)): code for code in functions}

    def replaced(constant: object) -> object:
        if not waiting or not isinstance(constant, CodeType):
            return constant
        found = waiting.pop((place(constant), _shape(constant)), None)
        return found or constant.replace(co_consts=tuple(map(replaced, constant.co_consts)))

    changed = module.replace(co_consts=tuple(map(replaced, module.co_consts)))
    return None if waiting else changed


class LiveFunctions:
    """The function objects that loading has made of the project's code."""

    def __init__(self, paths: frozenset[str]) -> None:
        self.at: dict[tuple[str, int, str], list[FunctionType]] = {}
        self._replaced: dict[FunctionType, CodeType] = {}
        for function in gc.get_objects() if paths else ():
            if type(function) is FunctionType and function.__code__.co_filename in paths:
                self.at.setdefault(place(function.__code__), []).append(function)

    def take(self, patch: Patch) -> bool:
        """Gives them new code, if it fits. A function that starts after the arm's line cannot hold the arm."""
        if any(place(function) not in self.at for function in patch.functions):
            return False
        for code in (inner for function in patch.functions for inner in within(function)):
            may_hold_arm = code.co_firstlineno <= patch.first_changed_line and is_written(code)
            if may_hold_arm and not self.replace(code):
                return False
        return True

    def replace(self, code: CodeType) -> bool:
        """Gives this code to the functions that were made at its place, and returns whether it fits them."""
        for live in self.at.get(place(code), ()):
            if _shape(live.__code__) != _shape(code):
                return False
            self._replaced.setdefault(live, live.__code__)
            live.__code__ = code
        return True

    def restore(self) -> None:
        while self._replaced:
            live, code = self._replaced.popitem()
            live.__code__ = code
