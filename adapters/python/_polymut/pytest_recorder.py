"""The pytest plugin that tells the recorder where tests and shared fixtures begin and end."""

from __future__ import annotations

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

import pytest

from .recorder import Recorder

if TYPE_CHECKING:
    Wrapper = Generator[None, Any, None]


class RecordingPlugin(Recorder):
    def __init__(self, keys: dict[pytest.Item, str], home: str) -> None:
        super().__init__(home)
        self._keys = keys

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Wrapper:
        self.begin_test()
        yield
        self.end_test(self._keys[item], item.nodeid, str(item.path))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.has_passed &= not report.failed

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Wrapper:
        if fixturedef.scope == "function":
            yield
            return
        self.enter_shared(fixturedef)
        yield
        self.leave_shared(fixturedef)
        # The last one added runs first.
        fixturedef.addfinalizer(lambda: self.enter_shared(fixturedef))

    def pytest_fixture_post_finalizer(self, fixturedef: object) -> None:
        self.leave_shared(fixturedef)
