"""Carries out orders in unittest's own command."""

from __future__ import annotations

import copy
import sys
import unittest
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any, NoReturn

from .fork import COLLECTED, Fork
from .recorder import Recorder
from .runtime import runtime

KEY = "_polymut_key"


def main(fork: Fork) -> NoReturn:
    fork.before_conftests()
    sys.argv[0] = "python -m unittest"
    program = Loading(module=None)
    if errors := program.testLoader.errors:
        runtime.tell("failed", (None, "".join(map(str, errors))))
        sys.exit(1)
    cases, namesakes = {}, Counter[str]()
    for case in _cases(program.test):
        name = case.id()
        setattr(case, KEY, key := f"{name}#{namesakes[name]}")
        cases[key] = case
        namesakes[name] += 1
    fork.reach(COLLECTED)

    if fork.order.is_whole:
        # A suite lets go of each test that it has run.
        cases.clear()
        sys.exit(not _run(fork, program, program.test))
    while True:
        keys = list(cases)[::-1] if fork.order.tests is None else fork.order.tests
        _run(fork, program, unittest.TestSuite(copy.copy(cases[key]) for key in keys if key in cases))
        runtime.tell("complete")
        if not fork.next_order():
            break
    if not fork.owes_clean_up():
        fork.end(0)
    sys.exit(0)


class Loading(unittest.TestProgram):
    """Reads the command line and finds the tests."""

    test: unittest.TestSuite
    testLoader: unittest.TestLoader

    def runTests(self) -> None:
        pass


def _cases(suite: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in suite:
        yield from _cases(test) if isinstance(test, unittest.TestSuite) else [test]


def _run(fork: Fork, program: Loading, suite: unittest.TestSuite) -> bool:
    fork.drop_idle_switches()
    recorder = Recorder(fork.job.home) if fork.order.record else None
    results: Any = partial(Result, fork, recorder)
    options: dict[str, Any] = {"buffer": program.buffer, "warnings": program.warnings, "failfast": not recorder}
    result = unittest.TextTestRunner(resultclass=results, **options).run(suite)
    if recorder:
        recorder.close()
    # From Python 3.12 the command fails when it finds no test.
    return result.wasSuccessful() and bool(result.testsRun or result.skipped or sys.version_info < (3, 12))


class Result(unittest.TestResult):
    """Keeps only the failures that count."""

    def __init__(self, fork: Fork, recorder: Recorder | None, *_: object, **__: object) -> None:
        super().__init__()
        self._order, self._recorder = fork.order, recorder
        self._key: str | None = None

    def startTest(self, test: unittest.TestCase) -> None:
        super().startTest(test)
        self._key = getattr(test, KEY, test.id())
        runtime.tell("test", self._key)
        if self._recorder:
            self._recorder.begin_test()

    def stopTest(self, test: unittest.TestCase) -> None:
        if self._recorder and self._key:
            file = getattr(sys.modules.get(type(test).__module__), "__file__", None)
            self._recorder.end_test(self._key, test.id(), None if type(test).__module__ == "doctest" else file)
        self._key = None
        super().stopTest(test)

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        if self._recorder:
            self._recorder.has_passed = False
        if self._key in self._order.ignore:
            return
        # A traceback takes longer to format than most tests take to run.
        message = self._exc_info_to_string(err, test) if self._recorder and err else None  # type: ignore[attr-defined]
        runtime.tell("failed", (self._key, message))
        self.errors.append((test, ""))
        if not self._recorder:
            self.stop()

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.addError(test, None)
