"""What the worker is told once, and what it tells each of its forks."""

from __future__ import annotations

import io
import marshal
import os
from types import CodeType
from typing import NamedTuple


class Job(NamedTuple):
    """Paths are absolute."""

    home: str
    # The folder that holds the copy of the project.
    copy: str
    shared: str
    store: str
    woven: frozenset[str]
    # For each woven file, the file that holds its text with no switch.
    bare: dict[str, str]
    # `pytest` or `unittest`.
    runner: str
    arguments: list[str]


class Patch(NamedTuple):
    """Functions that stand in for a woven file's own."""

    digest: str
    functions: list[CodeType]
    first_changed_line: int


class Order(NamedTuple):
    """A request of docs/protocol.md."""

    on: dict[int, int] = {}
    record: bool = False
    turns: int | None = None
    fresh: bool = True
    tests: list[str] | None = None
    reverse: bool = False
    ignore: list[str] = []
    # The fork may stay for another order, if it has touched nothing but its memory.
    may_stay: bool = False
    # For a run that is long enough to be worth code with no switches: the lines of those that are on, by file.
    busy_lines: dict[str, list[int]] | None = None
    patches: dict[str, Patch] = {}

    @property
    def is_whole(self) -> bool:
        """Whether it stands for the project's own command."""
        return self.fresh and self.tests is None and not self.reverse


class Noticeboard:
    """The file that holds the current order. Child processes read its start, the switches."""

    def __init__(self, home: str) -> None:
        self._path = os.path.join(home, "polymut-switches")

    def post(self, order: Order) -> None:
        patches = {path: tuple(patch) for path, patch in order.patches.items()}
        switches, rest = marshal.dumps(order[:3]), marshal.dumps((*order[3:-1], patches))
        descriptor = os.open(self._path, os.O_WRONLY | os.O_CREAT)
        os.write(descriptor, switches + rest)
        os.close(descriptor)

    def read(self) -> Order:
        with open(self._path, "rb", buffering=0) as file:
            content = io.BytesIO(file.read())
        *fields, patches = marshal.load(content) + marshal.load(content)
        return Order._make([*fields, {path: Patch(*patch) for path, patch in patches.items()}])
