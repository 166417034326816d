"""Switches slow hot code several times. So in a long run, each function with none on gets code that has none."""

from __future__ import annotations

import dis
from types import CodeType

from . import compiled
from .orders import Job
from .swaps import LiveFunctions, is_written, place, within


class BareCode:
    def __init__(self, job: Job, live: LiveFunctions) -> None:
        self._live = live
        # Each live function's code with no switch, and the last line of its woven code.
        self._pairs: list[tuple[CodeType, int]] = []
        for path in {path for path, _, _ in live.at}:
            module = compiled.stored(job.store, job.bare[path], path) if path in job.bare else None
            for code in within(module) if module else ():
                if is_written(code) and (functions := live.at.get(place(code))):
                    self._pairs.append((code, _last_line(functions[0].__code__)))

    def take(self, busy_lines: dict[str, list[int]]) -> None:
        for code, last in self._pairs:
            if not any(code.co_firstlineno <= line <= last for line in busy_lines.get(code.co_filename, ())):
                self._live.replace(code)


def _last_line(code: CodeType) -> int:
    return max(line or 0 for inner in within(code) for _, line in dis.findlinestarts(inner))
