"""The names that woven code uses. grammars/python/switches.toml has their uses.

__polymut__[site]      true while the site runs its original
__polymut_arm__[site]  the arm of a site that is on
__polymut_turn__()     one turn of a `while` loop
__polymut_visit__()    one visit to a site that is on, which counts as a turn
__polymut_turns__(items, __polymut_ticks__)  the items of a `for` loop, one turn each
__polymut_see__(site, slot, value)  a probe's operand or result

A trial looks them up in plain lists and C iterators, which run no Python code and add no stack frame.
"""

from __future__ import annotations

import builtins
import marshal
import os
from itertools import chain, compress, repeat

from .journal import Journal, Trail
from .samples import Samples

TYPE_CHECKING = False  # Every child process loads this file, and `typing` is slow to import.
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

NO_LIMIT = 2**62
# A child process tells of its turns this many at a time.
TURNS_TOLD = 1000


class Tally:
    """Counts how often its truth is tested, and runs no Python code for that."""

    __slots__ = ("__bool__", "_answers")

    def __init__(self, answer: bool) -> None:
        self._answers = repeat(answer, NO_LIMIT)
        self.__bool__ = self._answers.__next__

    def count(self) -> int:
        return NO_LIMIT - self._answers.__length_hint__()


class Visits(dict[int, Tally]):
    """Stands in for the switches while recording."""

    def __missing__(self, site: int) -> Tally:
        if runtime.before_first_visit:
            runtime.before_first_visit(site)
        self[site] = tally = Tally(site not in runtime.on)
        return tally


class Tripwire:
    """Stands for a function's entry among the switches, until the first visit."""

    __slots__ = ("_site",)

    def __init__(self, site: int) -> None:
        self._site = site

    def __bool__(self) -> bool:
        runtime.tripped[self._site] = self
        runtime.originals[self._site] = True
        return True


class ChildVisits(dict[int, bool]):
    """The same in a child process, which may be killed at any time and so tells of a first visit at once."""

    def __missing__(self, site: int) -> bool:
        runtime.tell("visit", site)
        self[site] = is_original = site not in runtime.on
        return is_original


class Arms(dict[int, int]):
    def __missing__(self, site: int) -> int:
        runtime.tell("hit", site)
        self[site] = arm = runtime.on.get(site, 0)
        return arm


class Originals(dict[int, bool]):
    """The switches of a process that does not know how many there are."""

    def __missing__(self, site: int) -> bool:
        self[site] = True
        return True


class Runtime:
    def __init__(self) -> None:
        self.journal: Journal | Trail | None = None
        self.on: dict[int, int] = {}
        self.visits = Visits()
        self.before_first_visit: Callable[[int], None] | None = None
        self.stop: Callable[[int], object] = os._exit
        self.originals: list[object] = []
        self.tripped: dict[int, Tripwire] = {}
        self._is_recording = False
        self._turns_granted = self._turns_untold = 0
        self._allowance = repeat(True, 0)
        self.set({}, False, None)

    def attach(self, inside: str) -> None:
        """Takes the switches of the sandbox that holds this path, as a child process of its trial."""
        if "POLYMUT_ON" in os.environ:
            return self._follow_variables()
        home, name = os.path.split(os.path.abspath(inside))
        while name and not os.path.isfile(os.path.join(home, "polymut-switches")):
            home, name = os.path.split(home)
        if name:
            self.journal = Journal(home)
            with open(os.path.join(home, "polymut-switches"), "rb") as file:
                self.set(*marshal.load(file))
            self.become_child()

    def _follow_variables(self) -> None:
        site, _, arm = os.environ["POLYMUT_ON"].partition(":")
        self.journal = Trail(os.environ.get("POLYMUT_TRAIL", os.devnull))
        self.set({int(site): int(arm)} if site else {}, False, None)
        vars(builtins)["__polymut__"] = ChildVisits()

    def lead(self, home: str, first_entry: int, sites: int) -> None:
        """Makes this the worker, whose forks run the trials."""
        self.journal = Journal(home)
        self.on, self.originals = {}, [*repeat(True, first_entry), *map(Tripwire, range(first_entry, sites))]
        self.set({}, False, None)

    def set(self, on: dict[int, int], record: bool, limit: int | None) -> None:
        if self.originals:
            for site in (*self.on, *on):
                self.originals[site] = site not in on
        while self.tripped:
            site, self.originals[site] = self.tripped.popitem()
        self.on, self._is_recording, self.before_first_visit = on, record, None
        switches = self.visits if record else self.originals or Originals(dict.fromkeys(on, False))
        vars(builtins).update(__polymut__=switches, __polymut_arm__=Arms(), __polymut_turns__=compress)
        vars(builtins)["__polymut_see__"] = Samples(self.tell).see
        allowed = NO_LIMIT if limit is None else min(limit, NO_LIMIT)
        self._turns_granted = self.turns() + allowed
        self._allowance = repeat(True, allowed)
        self._tick_with(chain(self._allowance, iter(self._end_loop, None)))

    def turns(self) -> int:
        return self._turns_granted - self._allowance.__length_hint__()

    def tell(self, kind: str, value: object = None) -> None:
        if self.journal:
            self.journal.add(kind, value)

    def become_child(self) -> None:
        self.before_first_visit = None
        if self._is_recording:
            vars(builtins)["__polymut__"] = ChildVisits()
            self._tick_with(iter(self._count_turn, None))
        # A child reports only its first visit, so the limit has no room for the rest.
        vars(builtins)["__polymut_visit__"] = repeat(True).__next__

    @staticmethod
    def _tick_with(ticks: Iterator[object]) -> None:
        vars(builtins).update(
            __polymut_turn__=ticks.__next__, __polymut_visit__=ticks.__next__, __polymut_ticks__=ticks
        )

    def _count_turn(self) -> bool:
        self._turns_untold = (self._turns_untold + 1) % TURNS_TOLD
        if not self._turns_untold:
            self.tell("turns", TURNS_TOLD)
        return True

    def _end_loop(self) -> None:
        # An exception could be caught.
        self.tell("looped")
        self.stop(1)


runtime = Runtime()
os.register_at_fork(after_in_child=runtime.become_child)
