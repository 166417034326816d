"""Warm requests that share a fork, which costs as much as ten quick tests.

What earlier requests have left in its memory must not decide an outcome. So a failure stands only if the test
also passes there with no mutant. Any other doubt is settled in a new fork.
"""

from __future__ import annotations

from typing import Any, Callable

from .orders import Order
from .stations import Station

Reply = dict[str, Any]

# A slower test is cheaper to run once in a new fork than twice in a used one.
QUICK_MICROS = 12_000
MOST_USES = 60
LONG_MICROS = 60_000


class Reuse:
    def __init__(self, run: Callable[[Order, dict[str, bytes], Station], Reply]) -> None:
        self._run = run
        self._micros: dict[str, int] = {}
        # Tests that have failed in a used fork with no mutant.
        self._touchy: set[str] = set()
        # The tests of the last run, if they passed with no mutant, and its reply if the engine has not had it.
        self._last_passed: list[str] | None = None
        self._spare: Reply | None = None

    def learn(self, reply: Reply) -> None:
        for test in reply.get("tests", ()):
            self._micros[test["key"]] = min(test["micros"], self._micros.get(test["key"], test["micros"]))

    def is_long(self, tests: list[str] | None) -> bool:
        return sum(self._micros.get(key, 0) for key in (self._micros if tests is None else tests)) > LONG_MICROS

    def answer(self, order: Order, texts: dict[str, bytes], station: Station) -> Reply:
        """Empty when a patch does not fit the functions that the station has loaded."""
        spare, last_passed = self._spare, self._last_passed
        self._spare = self._last_passed = None
        # What code with no switch leaves in a fork would hide the next mutant.
        if not order.tests or not self._is_quick(order.tests[0]) or order.busy_lines is not None:
            return self._run(order, texts, station)
        if station.fork_uses and spare and last_passed == order.tests and not (order.on or order.record):
            self._last_passed = last_passed
            return spare
        # The engine records a test to learn whether it can stand alone.
        if order.record or station.fork_uses >= MOST_USES:
            station.dismiss_fork()
        is_used = station.fork_uses > 0
        reply = self._run(order._replace(may_stay=True), texts, station)
        is_controlled = last_passed == order.tests
        if reply and not self._stands(order, reply, station, is_used, is_controlled):
            reply = self._run(order, texts, station)
        if reply and not order.on and reply["outcome"] == "passed":
            self._last_passed = order.tests
        return reply and {**reply, "sealed": False}

    def _is_quick(self, key: str) -> bool:
        return key not in self._touchy and self._micros.get(key, QUICK_MICROS) < QUICK_MICROS

    def _stands(self, order: Order, reply: Reply, station: Station, is_used: bool, is_controlled: bool) -> bool:
        if reply["outcome"] == "passed":
            # A site that was not visited may be behind a cache that an earlier request filled.
            return not is_used or len(reply["hit"]) == len(order.on)
        if reply["outcome"] == "looped" and is_controlled:
            return True
        if order.on and reply["test"] and station.fork_uses and self._passes(order, reply["test"], station):
            return True
        if is_used and not order.on:
            self._touchy.add(reply["test"])
        station.dismiss_fork()
        return not is_used

    def _passes(self, order: Order, key: str, station: Station) -> bool:
        reply = self._run(Order(fresh=False, tests=[key], turns=order.turns, may_stay=True), {}, station)
        if reply["outcome"] == "passed":
            self._last_passed, self._spare = [key], {**reply, "sealed": False}
        return self._spare is not None
