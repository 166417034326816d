"""Forks that have paused part of the way through loading, and the choice of one for each order.

A mutant changes nothing before its site is first visited, so a fresh load may start from any such pause.
"""

from __future__ import annotations

import marshal
import os
from collections.abc import Iterable

from .fork import COLLECTED, CONFTESTS, FAILED, GO, LEAVE, STAYS, Arrival, Fork, Pause, Point
from .journal import Journal
from .litter import survey
from .orders import Job, Noticeboard, Order
from .watch import Watch

# Each holds the memory of a whole load.
MOST_STATIONS = 4
# Loading all tests takes about as long as this many loads of a few.
LOADS_PER_STATION = 3


class Station:
    def __init__(self, process: int, orders: int, answers: int) -> None:
        self._process, self._orders = process, orders
        self._answers = open(answers, "rb")  # noqa: SIM115
        self.passed: dict[Point, float] = {}
        self.children_visits: list[int] = []
        self.at: Point = COLLECTED
        self.is_pristine = self.has_coverage_floor = False
        # Nothing has touched what its load has left beyond its memory.
        self.is_as_new = True
        self.files: set[tuple[str, int, int]] = set()
        # How many orders the fork that is waiting for another has carried out.
        self.fork_uses = 0

    def await_arrival(self, at: Point) -> bool:
        try:
            self.passed, self.is_pristine, self.has_coverage_floor = Arrival(*marshal.load(self._answers))
        except EOFError:
            return False
        self.at = at
        return True

    def is_before(self, points: Iterable[Point]) -> bool:
        return all(point == self.at or point not in self.passed for point in points)

    @property
    def seconds(self) -> float:
        return self.passed[self.at]

    def run(self) -> bool:
        """Carries out the posted order, and returns whether the exit status was 0."""
        answer = self._exchange(GO)
        self.fork_uses = self.fork_uses + 1 if answer == STAYS else 0
        return answer != FAILED

    def dismiss_fork(self) -> None:
        if self.fork_uses:
            self._exchange(LEAVE)
            self.fork_uses = 0

    def _exchange(self, word: bytes) -> bytes:
        os.write(self._orders, word)
        answer = self._answers.read(1)
        if not answer:
            raise SystemExit("a test has ended the process that its own was forked from")
        return answer

    def hang_up(self) -> None:
        os.close(self._orders)
        self._answers.close()

    def retire(self) -> None:
        self.dismiss_fork()
        self.hang_up()
        os.waitpid(self._process, 0)


class Stations:
    def __init__(self, job: Job, watch: Watch, descriptors: list[int]) -> None:
        self._job, self._watch, self._descriptors = job, watch, descriptors
        self._loaded: Station | None = None
        self._can_load = True
        self._early: list[Station] = []
        self._timeline: dict[Point, float] = {}
        self._barred: set[Point] = set()
        self._wasted_seconds, self._wasted_loads = 0.0, 0
        self.has_coverage_floor = False

    def loaded(self) -> Station | None:
        """The station after collection, unless its forks would share what they must not."""
        if not self._loaded and self._can_load:
            self._loaded = self._build(COLLECTED)
            self._can_load = self._loaded is not None
            self._timeline = self._loaded.passed if self._loaded else {}
        return self._loaded

    def as_new(self, sites: Iterable[int]) -> Station | None:
        """The station after collection, if that can stand for a fresh load with these sites on."""
        if not self._timeline or any(site in self._timeline for site in sites):
            return None
        loaded = self._loaded
        if loaded and not loaded.is_pristine and not (loaded.is_as_new and loaded.files == survey(self._job.copy)):
            self.drop_leavings()
        self._wasted_loads = 0 if self._loaded else self._wasted_loads + 1
        station = self.loaded() if self._wasted_loads % LOADS_PER_STATION == 0 else None
        return station if station and not station.children_visits else None

    def drop_leavings(self) -> None:
        """Ends the station whose load has left something that a fresh one must not find."""
        if self._loaded and not self._loaded.is_pristine:
            self._loaded.retire()
            self._loaded = None

    def before(self, points: list[Point]) -> Station | None:
        """The latest station that has passed none of these points. Another is built once the time that it
        would have saved has paid for it."""
        if not self._timeline:
            self.loaded()
            self.drop_leavings()
        if self._loaded and self._loaded.is_pristine and self._loaded.is_before(points):
            return self._loaded
        best = max((s for s in self._early if s.is_before(points)), key=lambda s: s.seconds, default=None)
        target = self._target(points)
        if target is None or (best and best.at == target):
            return best
        cost = self._timeline.get(target, 0.0)
        self._wasted_seconds += cost - (self._timeline.get(best.at, 0.0) if best else 0.0)
        if self._wasted_seconds < cost:
            return best
        self._wasted_seconds, station = 0.0, self._build(target)
        if not station or not station.is_pristine:
            self._barred |= {target, *(point for point, time in self._timeline.items() if time >= cost)}
            if station:
                station.retire()
            return best
        self._early.append(station)
        if len(self._early) > MOST_STATIONS:
            # The earliest serves any order.
            earliest = min(self._early, key=lambda s: s.seconds)
            oldest = next(s for s in self._early if s is not earliest)
            self._early.remove(oldest)
            oldest.retire()
        return station if station.is_before(points) else best

    def run_from_start(self, order: Order) -> bool:
        return not os.waitpid(self._fork(order, None), 0)[1]

    def _target(self, points: list[Point]) -> Point | None:
        first = min((p for p in points if p in self._timeline), key=self._timeline.__getitem__, default=None)
        first_file = next((point for point in self._timeline if point in self._job.woven), None)
        choices = (first, first_file, CONFTESTS)
        return next((point for point in choices if point is not None and point not in self._barred), None)

    def _build(self, at: Point) -> Station | None:
        order, journal = Order(record=True), Journal(self._job.home)
        Noticeboard(self._job.home).post(order)
        journal.clear()
        (orders, our_orders), (our_answers, answers) = os.pipe(), os.pipe()
        process = self._fork(order, Pause(at, orders, answers), our_orders, our_answers)
        os.close(orders)
        os.close(answers)
        station = Station(process, our_orders, our_answers)
        if not station.await_arrival(at):
            station.retire()
            return None
        station.children_visits = [site for kind, _, site in journal.news() if kind == "visit"]
        station.files = set() if station.is_pristine else survey(self._job.copy)
        self.has_coverage_floor = station.has_coverage_floor
        return station

    def _fork(self, order: Order, pause: Pause | None, *ours: int) -> int:
        if process := os.fork():
            return process
        for station in filter(None, [self._loaded, *self._early]):
            station.hang_up()
        for descriptor in (*self._descriptors, *ours):
            os.close(descriptor)
        Fork(self._job, self._watch, order, pause).run()
