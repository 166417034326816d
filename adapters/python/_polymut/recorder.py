"""The pytest plugin that records what each test reaches, and what is reached outside any one test."""

from __future__ import annotations

import os
import time
from collections import Counter
from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest

from .journal import Journal
from .runtime import runtime

if TYPE_CHECKING:
    Wrapper = Generator[None, Any, None]


class Recorder:
    def __init__(self, keys: dict[pytest.Item, str], home: str) -> None:
        self._keys, self._home, self._journal = keys, home, Journal(home)
        self._tests: list[dict[str, object]] = []
        self._outside: Counter[int] = Counter()
        # The visits of the test that is running, by the process that made them; 0 is this one.
        self._reach: dict[int, Counter[int]] | None = None
        self._shared_fixtures: set[object] = set()
        self._lasting_processes: set[int] = set()
        self._children_turns = 0
        self._has_passed = True
        # Bound now, since tests replace them.
        self._clock, self._kill = time.perf_counter_ns, os.kill

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        self._collect()
        self._reach, self._has_passed = {}, True
        turns, started = self._turns(), self._clock()
        yield
        micros = (self._clock() - started) // 1000
        self._collect()
        reach: Counter[int] = Counter()
        for process, visits in self._reach.items():
            if process and (process in self._lasting_processes or self._is_alive(process)):
                self._lasting_processes.add(process)
                self._outside.update(visits)
            else:
                reach.update(visits)
        self._reach = None
        self._tests.append(
            {
                "key": self._keys[item],
                "name": item.nodeid.replace(self._home, ""),
                "file": str(item.path),
                "passed": self._has_passed,
                "micros": micros,
                "turns": self._turns() - turns,
                "reach": list(reach.items()),
            }
        )

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._has_passed &= not report.failed

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        if fixturedef.scope == "function":
            yield
            return
        self._enter(fixturedef)
        yield
        self.pytest_fixture_post_finalizer(fixturedef)
        # The last one added runs first.
        fixturedef.addfinalizer(lambda: self._enter(fixturedef))

    def pytest_fixture_post_finalizer(self, fixturedef: object) -> None:
        if fixturedef in self._shared_fixtures:
            self._collect()
            self._shared_fixtures.remove(fixturedef)

    def close(self) -> None:
        self._collect()
        runtime.tell("recorded", (self._tests, dict(self._outside), self._turns()))
        # Exit hooks are still to run, and nothing will be left to collect their visits.
        runtime.become_child()

    def _enter(self, shared_fixture: object) -> None:
        self._collect()
        self._shared_fixtures.add(shared_fixture)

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
