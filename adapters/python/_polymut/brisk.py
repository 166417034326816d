"""Runs a test with pytest's own hooks, less the work that only serves the report of a passing one.

That work takes several times as long as a typical test.
"""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import pytest
from _pytest import tmpdir
from _pytest.runner import CallInfo

PHASES = ("setup", "call", "teardown")
# They wrap each phase, and here wrap the whole test.
WRAPPERS = ("_pytest.capture", "_pytest.logging")
# They tell the phases apart.
PHASED_FIXTURES = frozenset(["caplog", "capsys", "capsysbinary", "capfd", "capfdbinary", "capteesys"])
WRAPS_PER_READING = 32
REPORT_HOOKS = ("makereport", "logreport", "logstart", "logfinish")
# Their hooks need no report of a phase that passed.
INCURIOUS = ("_pytest.", "_polymut.", "pytest_cov.")


def _module(hook: Any) -> str:
    return str(getattr(hook.function, "__module__", ""))


def _surroundings() -> tuple[object, ...]:
    """What the wrappers put back between phases."""
    return sys.stdout, sys.stderr, logging.root.level, *logging.root.handlers


def _fill_parameters(item: Any) -> None:
    """pytest would make a fixture of each of the test's own parameters, only to hand it over."""
    for name, value in item.callspec.params.items() if hasattr(item, "callspec") else ():
        fixture = item._fixtureinfo.name2fixturedefs.get(name, [None])[-1]
        if fixture and fixture.scope == "function" and fixture.func.__name__ == "get_direct_param_fixture_func":
            item.funcargs[name] = value


class Hooks:
    """The hooks that apply in one folder."""

    def __init__(self, item: pytest.Item) -> None:
        def of(name: str) -> list[Any]:
            return list(getattr(item.ihook, f"pytest_runtest_{name}").get_hookimpls())

        others = [hook for name in REPORT_HOOKS for hook in of(name)]
        # A plugin may run tests in its own way, for instance again after a failure.
        others += [hook for hook in of("protocol") if not (hook.hookwrapper or getattr(hook, "wrapper", False))]
        self.need_reports = not all(_module(hook).startswith(INCURIOUS) for hook in others)
        self.phases = {when: [hook for hook in of(when) if _module(hook) not in WRAPPERS] for when in PHASES}


class Brisk:
    def __init__(self, config: pytest.Config) -> None:
        self._plugins = config.pluginmanager
        self._capture = self._plugins.get_plugin("capturemanager")
        logs = self._plugins.get_plugin("logging-plugin")
        self._catch_logs = logs and contextmanager(logs.pytest_runtest_setup)
        self._hooks: dict[tuple[object, int], Hooks] = {}
        self._wraps = 0
        self._is_off = bool(config.getoption("setuponly", False))

    def run(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        """None for a test that needs pytest's own protocol."""
        key = (item.path, len(self._plugins._name2plugin))
        hooks = self._hooks.get(key) or self._hooks.setdefault(key, Hooks(item))
        if self._is_off or hooks.need_reports or not PHASED_FIXTURES.isdisjoint(getattr(item, "fixturenames", ())):
            return None
        has_request = hasattr(item, "_request")
        if has_request and not item._request:  # type: ignore[attr-defined]
            item._initrequest()  # type: ignore[attr-defined]
        _fill_parameters(item)
        # Finding the true one reads the test's source.
        vars(item).setdefault("location", (item.nodeid.partition("::")[0], None, item.name))
        if results := getattr(tmpdir, "tmppath_result_key", None):
            item.stash[results] = {}
        with ExitStack() as wrappers:
            found = None
            for when in PHASES:
                if _surroundings() != found:
                    wrappers.close()
                    found = self._wrap(item, wrappers.enter_context)
                if when == "setup":
                    is_set_up = self._phase(item, when, hooks, {"item": item})
                elif when == "teardown":
                    is_last = item.session.shouldfail or item.session.shouldstop
                    self._phase(item, when, hooks, {"item": item, "nextitem": None if is_last else nextitem})
                elif is_set_up:
                    self._phase(item, when, hooks, {"item": item})
        if has_request:
            item._request, item.funcargs = False, None  # type: ignore[attr-defined]
        return True

    def _wrap(self, item: pytest.Item, enter: Callable[[Any], object]) -> tuple[object, ...]:
        if self._capture:
            self._wraps += 1
            # Reading the output also empties its file, which forks share.
            is_read = self._wraps % WRAPS_PER_READING == 1
            enter(self._capture.item_capture("call", item) if is_read else self._capture_unread())
        if self._catch_logs:
            enter(self._catch_logs(item))
        return _surroundings()

    @contextmanager
    def _capture_unread(self) -> Iterator[None]:
        capture: Any = self._capture
        capture.resume_global_capture()
        try:
            yield
        finally:
            capture.deactivate_fixture()
            capture.suspend_global_capture(in_=False)

    def _phase(self, item: pytest.Item, when: Any, hooks: Hooks, arguments: dict[str, object]) -> bool:
        """Returns whether it passed."""
        call = CallInfo.from_call(
            lambda: self._plugins._hookexec(f"pytest_runtest_{when}", hooks.phases[when], arguments, False),
            when,
            (pytest.exit.Exception, KeyboardInterrupt),
        )
        # unittest keeps a failure aside, and a test that is expected to fail can fail by passing.
        if call.excinfo or getattr(item, "_excinfo", None) or (when == "call" and item.get_closest_marker("xfail")):
            report = item.ihook.pytest_runtest_makereport(item=item, call=call)
            item.ihook.pytest_runtest_logreport(report=report)
            return bool(report.passed)
        return True
