"""The worker of docs/protocol.md. It runs no test itself: its forks do."""

from __future__ import annotations

import json
import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from . import litter
from .fork import Point
from .journal import Journal
from .orders import Job, Noticeboard, Order
from .reuse import Reply, Reuse
from .sources import Sources
from .stations import Station, Stations
from .watch import Watch


class Worker:
    def __init__(self, job: Job, watch: Watch, sources: Sources) -> None:
        board = os.environ["POLYMUT_BOARD"]
        self._requests = open(os.path.join(board, "requests"), "rb")  # noqa: SIM115
        self._replies = open(os.path.join(board, "replies"), "wb")  # noqa: SIM115
        self._job, self._sources, self._temp = job, sources, watch.temp
        self._stations = Stations(job, watch, [self._requests.fileno(), self._replies.fileno()])
        self._journal, self._noticeboard = Journal(job.home), Noticeboard(job.home)
        self._first_temp = os.listdir(self._temp)
        self._first_files = litter.survey(job.copy)
        self._is_tidy = True
        self._reuse = Reuse(self._run)
        # One exists once any worker knows whether the tests mind running in a fork of the process that loaded them.
        self._forks_fail, self._forks_pass = Path(job.shared, "forks-fail"), Path(job.shared, "forks-pass")

    def say(self, message: Reply) -> None:
        self._replies.write(json.dumps(message).encode() + b"\n")
        self._replies.flush()

    def serve(self) -> None:
        self.say({"units": [self._job.runner]})
        for line in self._requests:
            self.say(self._answer(json.loads(line)))

    def _answer(self, request: dict[str, Any]) -> Reply:
        on = dict(request["on"])
        texts, patches = self._sources.changes(on, request["splice"])
        fields = {name: request[name] for name in Order._fields if name in request}
        order = Order(**{**fields, "on": on, "patches": patches})
        if not order.record and not request["splice"] and self._reuse.is_long(order.tests):
            order = order._replace(busy_lines=self._sources.lines_of(on))

        if len(patches) == len(texts) and (reply := self._answer_when_loaded(order, texts)):
            return reply
        self._stations.drop_leavings()
        self._is_tidy = self._is_tidy or litter.survey(self._job.copy) == self._first_files
        points: list[Point] = [*on, *texts]
        station = None if self._forks_fail.exists() else self._stations.before(points)
        if order.is_whole and self._stations.has_coverage_floor:
            station = None
        litter.empty(self._temp, self._first_temp)
        reply = self._run(order, texts, station)
        if station and order.is_whole and not points and not self._forks_pass.exists():
            return self._check_forks(order, station, reply)
        return reply

    def _answer_when_loaded(self, order: Order, texts: dict[str, bytes]) -> Reply:
        """Empty when it takes another load."""
        if not order.fresh:
            station = self._stations.loaded()
            return self._reuse.answer(order, texts, station) if station else {}
        station = self._stations.as_new(order.on) if order.tests and not self._forks_fail.exists() else None
        if station:
            self._is_tidy = self._is_tidy or litter.survey(self._job.copy) == self._first_files
        return self._run(order, texts, station) if station else {}

    def _check_forks(self, order: Order, station: Station, reply: Reply) -> Reply:
        """The same reply, or that of an unbroken process if the tests fail only in a station's fork."""
        if reply["outcome"] != "passed":
            unbroken = self._run(order, {}, None)
            if unbroken["outcome"] != "passed":
                return reply
            if self._run(order, {}, station)["outcome"] != "passed":
                self._forks_fail.touch()
                return unbroken
        self._forks_pass.touch()
        return reply

    def _run(self, order: Order, texts: dict[str, bytes], station: Station | None) -> Reply:
        """Empty when a patch does not fit the functions that the station has loaded."""
        if station and not order.may_stay:
            station.dismiss_fork()
        lasting = os.listdir(self._temp)
        self._noticeboard.post(order)
        self._journal.clear()
        with self._sources.holding(texts):
            has_succeeded = station.run() if station else self._stations.run_from_start(order)
        entries = self._journal.news()
        litter.empty(self._temp, lasting)
        reply = _reply(entries, has_succeeded, station.children_visits if station else [])
        self._reuse.learn(reply)
        if reply and not reply["sealed"]:
            if station:
                station.is_as_new = False
            self._is_tidy = self._is_tidy and litter.survey(self._job.copy) == self._first_files
        elif reply:
            # A test can fail for a file that an earlier one has left.
            reply["sealed"] = self._is_tidy
        return reply


def _reply(entries: list[tuple[str, int, Any]], has_succeeded: bool, visits_at_load: list[int]) -> Reply:
    told: dict[str, list[Any]] = defaultdict(list)
    late_visits, samples = [], []
    for kind, _, value in entries:
        told[kind].append(value)
        if kind == "visit" and told["recorded"]:
            late_visits.append(value)
        elif kind == "sample":
            samples.append((value[0], told["test"][-1] if told["test"] else None, *value[1:]))
    if told["misfit"]:
        return {}
    is_sealed, has_strays, entered = told["ended"][0] if told["ended"] else (False, bool(told["spawned"]), None)
    reply = {"ran": len(told["test"]), "hit": list(set(told["hit"])), "sealed": is_sealed, "spent": has_strays}
    # A child process does not tell which functions it enters.
    reply.update(samples=samples, entered=None if told["spawned"] else entered)
    last_test = told["test"][-1] if told["test"] else None
    if told["looped"]:
        reply.update(outcome="looped", test=last_test)
    elif told["failed"]:
        reply.update(outcome="failed", test=told["failed"][0][0], message=told["failed"][0][1])
    elif has_succeeded or told["complete"]:
        reply.update(outcome="passed")
    else:
        reply.update(outcome="failed", test=None if told["ended"] else last_test)
    for tests, outside, turns in told["recorded"]:
        outside.update(dict.fromkeys(visits_at_load + late_visits, 1))
        reply.update(tests=tests, outside=list(outside.items()), turns=turns)
    return reply
