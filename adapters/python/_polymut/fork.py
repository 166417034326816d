"""A fork of the worker, which starts the runner. It may pause on the way, and is then a station: each order that
it gets is carried out by a fork of the station, from that point on."""

from __future__ import annotations

import _thread
import atexit
import gc
import marshal
import os
import random
import sys
import threading
import time
from importlib import import_module
from typing import NamedTuple, NoReturn, Union

from .bare import BareCode
from .holdings import Holdings, nameless_files, open_files
from .orders import Job, Noticeboard, Order, Patch
from .runtime import runtime
from .sources import import_from_store
from .swaps import LiveFunctions
from .watch import Watch

# A moment of loading: a site's first visit, a woven file's first reading, or one of the two below.
Point = Union[int, str]
CONFTESTS = "before the conftests"
COLLECTED = "after collection"
# The bytes between the worker and a station or its fork.
GO, LEAVE = b"!", b"."
SUCCEEDED, FAILED, STAYS = b"0", b"1", b"+"


class Pause(NamedTuple):
    at: Point
    orders: int
    answers: int


class Arrival(NamedTuple):
    """What a station tells the worker when it has paused."""

    # When it passed each point, in seconds from its start.
    passed: dict[Point, float]
    # It has touched nothing beyond its memory.
    is_pristine: bool
    has_coverage_floor: bool


class Fork:
    def __init__(self, job: Job, watch: Watch, order: Order, pause: Pause | None) -> None:
        self.job, self.order = job, order
        self.has_coverage_floor = False
        self.may_measure_coverage = order.is_whole and not pause
        self._watch, self._pause = watch, pause
        self._passed: dict[Point, float] = {}
        self._started = time.process_time()
        self._harmless = set(open_files())
        self._by_stem = {_stem(path): path for path in job.woven}
        self._names = {name for _, name in self._by_stem}
        self._has_log = self._is_guest = self._has_loaded_mutant = False
        self._station: Pause | None = None
        self._live = LiveFunctions(frozenset())
        self._bare: BareCode | None = None
        self._getpid, self._exit = os.getpid, os._exit
        import_from_store(job, self._patch_for)
        self._begin(order, os.listdir(watch.temp))
        if pause:
            runtime.before_first_visit, watch.before_read = self.reach, self._read

    def run(self) -> NoReturn:
        driver = import_module(f".{self.job.runner}_driver", __package__)
        package = os.path.dirname(str(sys.modules[self.job.runner].__file__))
        sys.argv = [os.path.join(package, "__main__.py"), *self.job.arguments]
        try:
            status = driver.main(self)
        except SystemExit as error:
            status = error.code if isinstance(error.code, int) else int(error.code is not None)
        except BaseException:
            sys.excepthook(*sys.exc_info())
            status = 1
        threading._shutdown()  # type: ignore[attr-defined]
        atexit._run_exitfuncs()
        self.end(status)

    def end(self, status: int) -> NoReturn:
        if self._getpid() == self._process:
            # multiprocessing's helpers end with their parent.
            has_strays = self._watch.has_children() and "multiprocessing.resource_tracker" not in sys.modules
            runtime.tell("ended", (self._is_sealed(), has_strays, list(runtime.tripped)))
        self._exit(status)

    def next_order(self) -> bool:
        """Waits for another order and sets it up, unless the last has left more than changed objects."""
        if not (self._station and self.order.may_stay and self._is_sealed()) or self._has_loaded_mutant:
            return False
        if _thread._count() or set(os.listdir(self._watch.temp)) != set(self._lasting):
            return False
        self._live.restore()
        runtime.tell("ended", (True, False, list(runtime.tripped)))
        os.write(self._station.answers, STAYS)
        if os.read(self._station.orders, 1) != GO:
            self._exit(0)
        self._take_order(self._lasting)
        return True

    @property
    def may_take_shortcuts(self) -> bool:
        """An unbroken process takes none, and is what a suite falls back to that fails with them."""
        return self._station is not None

    def drop_idle_switches(self) -> None:
        if self.order.busy_lines is not None and self.may_take_shortcuts:
            with self._watch.aside():
                bare = self._bare or BareCode(self.job, LiveFunctions(self.job.woven))
            bare.take(self.order.busy_lines)

    def owes_clean_up(self) -> bool:
        """Whether the session's last hooks must run. They would undo what a station has set up for all."""
        return not self._is_guest and not self._is_sealed()

    def owes_teardown(self) -> bool:
        return not self._is_sealed()

    def before_conftests(self) -> None:
        # pytest captures output in these.
        self._harmless |= nameless_files()
        self.reach(CONFTESTS)

    def reach(self, point: Point) -> None:
        if self._pause:
            if point == self._pause.at:
                self._serve(self._pause)
            self._passed.setdefault(point, time.process_time() - self._started)

    def _is_sealed(self) -> bool:
        return not self._has_log and self._watch.is_sealed()

    def _begin(self, order: Order, lasting: list[str]) -> None:
        self.order, self._process = order, self._getpid()
        runtime.set(order.on, order.record, order.turns)
        runtime.stop = self.end
        self._watch.begin(lasting)
        self._lasting = lasting

    def _take_order(self, lasting: list[str]) -> None:
        self._begin(Noticeboard(self.job.home).read(), lasting)
        if not all(self._live.take(patch) for path, patch in self.order.patches.items() if path in self._passed):
            runtime.tell("misfit")
            self._exit(1)

    def _patch_for(self, path: str) -> Patch | None:
        self._has_loaded_mutant |= bool(self.order.on)
        return self.order.patches.get(path)

    def _read(self, path: str) -> None:
        if os.path.basename(path).partition(".")[0] in self._names:
            woven = self._by_stem.get(_stem(os.path.realpath(path)))
            if woven:
                self.reach(woven)

    def _serve(self, pause: Pause) -> None:
        """Returns in each fork that has an order, and at last in the station itself, to clean up."""
        self._pause = runtime.before_first_visit = self._watch.before_read = None
        holdings, lasting = Holdings(self._harmless), os.listdir(self._watch.temp)
        is_pristine = self._watch.is_sealed() and not holdings.has_log and set(lasting) == set(self._lasting)
        if holdings.can_fork and not self._watch.has_children():
            self._passed[pause.at] = time.process_time() - self._started
            self._live = LiveFunctions(self.job.woven if pause.at == COLLECTED else frozenset())
            self._bare = BareCode(self.job, self._live) if pause.at == COLLECTED else None
            arrival = Arrival(self._passed, is_pristine, self.has_coverage_floor)
            with open(pause.answers, "wb", closefd=False) as answers:
                marshal.dump(tuple(arrival), answers)
            del self._passed[pause.at]
            if _fork_on_demand(pause):
                self._station, self._has_log, self._is_guest = pause, holdings.has_log, not is_pristine
                return self._take_order(lasting)
            if is_pristine:
                self._exit(0)
        self.order = Order(tests=[])


def _fork_on_demand(pause: Pause) -> bool:
    """True in a fork, and false here once the worker has no more orders."""
    # A fork gets a new seed, and the project may have set its own.
    seed = random.getstate()
    # A collection would write to every object, and each fork would have to copy them all.
    gc.freeze()
    while os.read(pause.orders, 1):
        process = os.fork()
        if not process:
            random.setstate(seed)
            return True
        os.write(pause.answers, FAILED if os.waitpid(process, 0)[1] else SUCCEEDED)
    return False


def _stem(path: str) -> tuple[str, str]:
    """The same for a source file and its bytecode."""
    folder, name = os.path.split(path)
    return folder.removesuffix("/__pycache__"), name.partition(".")[0]
