"""Records what each test reaches, and what is reached outside any one test."""

from __future__ import annotations

import os
import time
from collections import Counter

from .journal import Journal
from .runtime import runtime


class Recorder:
    def __init__(self, home: str) -> None:
        self._home, self._journal = home, Journal(home)
        self._tests: list[dict[str, object]] = []
        self._outside: Counter[int] = Counter()
        # The visits of the test that is running, by the process that made them; 0 is this one.
        self._reach: dict[int, Counter[int]] | None = None
        self._shared_fixtures: set[object] = set()
        self._lasting_processes: set[int] = set()
        self._children_turns = self._turns_before = self._started = 0
        self.has_passed = True
        # Bound now, since tests replace them.
        self._clock, self._kill = time.perf_counter_ns, os.kill

    def begin_test(self) -> None:
        self._collect()
        self._reach, self.has_passed = {}, True
        self._turns_before, self._started = self._turns(), self._clock()

    def end_test(self, key: str, name: str, file: str | None) -> None:
        micros = (self._clock() - self._started) // 1000
        self._collect()
        reach: Counter[int] = Counter()
        for process, visits in (self._reach or {}).items():
            if process and (process in self._lasting_processes or self._is_alive(process)):
                self._lasting_processes.add(process)
                self._outside.update(visits)
            else:
                reach.update(visits)
        self._reach = None
        self._tests.append(
            {
                "key": key,
                "name": name.replace(self._home, ""),
                "file": file,
                "passed": self.has_passed,
                "micros": micros,
                "turns": self._turns() - self._turns_before,
                "reach": list(reach.items()),
            }
        )

    def enter_shared(self, fixture: object) -> None:
        self._collect()
        self._shared_fixtures.add(fixture)

    def leave_shared(self, fixture: object) -> None:
        if fixture in self._shared_fixtures:
            self._collect()
            self._shared_fixtures.remove(fixture)

    def close(self) -> None:
        self._collect()
        runtime.tell("recorded", (self._tests, dict(self._outside), self._turns()))
        # Exit hooks are still to run, and nothing will be left to collect their visits.
        runtime.become_child()

    def _collect(self) -> None:
        """Credits the visits since the last call."""
        # Item by item, since another thread may be counting.
        tallies = [runtime.visits.popitem() for _ in range(len(runtime.visits))]
        visits = [(0, site, tally.count() or 1) for site, tally in tallies]
        for kind, process, value in self._journal.news():
            if kind == "visit":
                visits.append((process, value, 1))
            elif kind == "turns":
                self._children_turns += value
        for process, site, count in visits:
            if self._reach is None or self._shared_fixtures:
                self._outside[site] += count
                self._lasting_processes.add(process)
            else:
                self._reach.setdefault(process, Counter())[site] += count

    def _turns(self) -> int:
        return runtime.turns() + self._children_turns

    def _is_alive(self, process: int) -> bool:
        try:
            self._kill(process, 0)
        except ProcessLookupError:
            return False
        return True
