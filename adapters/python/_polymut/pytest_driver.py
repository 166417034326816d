"""The pytest plugin that carries out an order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

import pytest
from _pytest._code import ExceptionInfo
from _pytest.reports import CollectReport

from . import shortcuts
from .brisk import Brisk
from .fork import COLLECTED, Fork
from .pytest_recorder import RecordingPlugin
from .runtime import runtime

if TYPE_CHECKING:
    Wrapper = Generator[None, Any, None]


def main(fork: Fork) -> int:
    return pytest.main(plugins=[Driver(fork)])


class Driver:
    def __init__(self, fork: Fork) -> None:
        self._fork = fork
        self._keys: dict[pytest.Item, str] = {}
        self._by_key: dict[str, pytest.Item] = {}
        self._namesakes: Counter[str] = Counter()
        self._key = ""
        self._full_report = ExceptionInfo.getrepr

    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Wrapper:
        options = early_config.known_args_namespace
        if getattr(options, "cov_source", None):
            self._fork.has_coverage_floor = _has_coverage_floor(options)
            if not (self._fork.has_coverage_floor and self._fork.may_measure_coverage):
                options.cov_source = []
        ExceptionInfo.getrepr = lambda *given, **named: self._load_report(*given, **named)  # type: ignore[method-assign]
        self._fork.before_conftests()
        yield

    @pytest.hookimpl(hookwrapper=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Wrapper:
        config.option.maxfail = 0
        if hasattr(config.option, "numprocesses"):
            config.option.numprocesses, config.option.dist, config.option.tx = 0, "no", []
        yield

    @pytest.hookimpl(trylast=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        # What failed under one mutant must not choose the tests for the next.
        if cache := getattr(config, "cache", None):
            keep = cache.set
            cache.set = lambda key, value: key.startswith("cache/") or keep(key, value)

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> CollectReport | None:
        wanted = self._fork.order.tests
        # Before pytest 8 a package is a file too.
        if wanted and isinstance(collector, (pytest.File, pytest.Class)) and "__init__" not in collector.nodeid:
            prefix = f"{collector.nodeid}::"
            if not any(key.startswith(prefix) for key in wanted):
                return CollectReport(collector.nodeid, "passed", None, [])
        return None

    def pytest_collectreport(self, report: CollectReport) -> None:
        if report.failed:
            self._fail(None, report)
            if not self._fork.order.record and not self._fork.owes_clean_up():
                self._fork.end(1)

    def pytest_itemcollected(self, item: pytest.Item) -> None:
        # A parameter's id can hold an address, a path or the time, and so differ between workers.
        file, separator, name = item.nodeid.partition("::")
        stem = file + separator + name.partition("[")[0]
        self._keys[item] = f"{stem}#{self._namesakes[stem]}"
        self._namesakes[stem] += 1

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Wrapper:
        if self._by_key:  # A later order of the same fork.
            yield
            return
        ExceptionInfo.getrepr = self._full_report  # type: ignore[method-assign]
        self._session = session
        for item in session.items:
            if item not in self._keys:
                self.pytest_itemcollected(item)
        self._by_key = {self._keys[item]: item for item in session.items}
        # Freeing the list would make each fork copy every item's memory.
        self._all_items = session.items
        shortcuts.take(session)
        self._brisk = Brisk(session.config)
        if not session.testsfailed:
            self._fork.reach(COLLECTED)

        with self._order():
            outcome = yield
        is_complete = not self._fork.order.is_whole and not outcome.excinfo
        if is_complete:
            runtime.tell("complete")
            while self._by_key and self._fork.next_order():
                session.testsfailed = 0
                with self._order():
                    session.config.hook.pytest_runtestloop(session=session)
                runtime.tell("complete")
        if (is_complete or session.shouldfail) and not self._fork.owes_clean_up():
            self._fork.end(int(not is_complete))

    @contextmanager
    def _order(self) -> Iterator[None]:
        """Chooses the tests, and afterwards ends the fixtures that a failure has left."""
        order, session = self._fork.order, self._session
        if order.tests is not None:
            session.items = [self._by_key[key] for key in order.tests if key in self._by_key]
        elif order.reverse:
            session.items = session.items[::-1]
        self._fork.drop_idle_switches()
        recorder = RecordingPlugin(self._keys, self._fork.job.home) if order.record else None
        if recorder:
            session.config.pluginmanager.register(recorder)
        yield
        if session.testsfailed:
            with suppress(Exception):
                session._setupstate.teardown_exact(None)
        if recorder:
            session.config.pluginmanager.unregister(recorder)
            recorder.close()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        self._key = self._keys[item]
        runtime.tell("test", self._key)
        if not self._fork.order.record or self._fork.order.on:
            item.repr_failure = item._repr_failure_py = _brief_report  # type: ignore[method-assign,assignment]
        # A doctest empties its globals when it has run.
        names = getattr(getattr(item, "dtest", None), "globs", {})
        first_names = dict(names)
        yield
        names.update(first_names)

    @pytest.hookimpl(specname="pytest_runtest_protocol", tryfirst=True)
    def pytest_runtest_briskly(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool | None:
        return self._brisk.run(item, nextitem) if self._fork.may_take_shortcuts else None

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.failed or hasattr(report, "wasxfail"):
            return
        if self._key in self._fork.order.ignore:
            self._session.testsfailed -= 1
            return
        self._fail(self._key, report)
        if self._fork.order.record:
            return
        if self._fork.order.may_stay:
            self._session.items.clear()
        elif self._fork.owes_teardown():
            self._session.shouldfail = "a test failed"
        else:
            self._fork.end(1)

    def _fail(self, key: str | None, report: pytest.TestReport | CollectReport) -> None:
        runtime.tell("failed", (key, report.longreprtext if self._fork.order.record else None))

    def _load_report(self, error: ExceptionInfo[BaseException], *given: Any, **named: Any) -> Any:
        return self._full_report(error, *given, **named) if self._fork.order.record else error.typename


def _brief_report(excinfo: ExceptionInfo[BaseException], *_: object, **__: object) -> str:
    """A traceback takes longer to format than most tests take to run."""
    return excinfo.typename


def _has_coverage_floor(options: Any) -> bool:
    """Whether pytest-cov can fail the run."""
    if options.no_cov or options.cov_fail_under is not None:
        return not options.no_cov and bool(options.cov_fail_under)
    from coverage import Coverage

    return bool(Coverage(config_file=options.cov_config).get_option("report:fail_under"))
