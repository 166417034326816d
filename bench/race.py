#!/usr/bin/env python3
"""Prepare real projects, time polymut beside each peer from cold, and print the tables of docs/benchmarks.md.

Run it on an idle machine. cargo-mutants and cargo-gamma must be on PATH; each project's recipe installs the other peers.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import recipes
from measure import breakdown, build, judge, table

PEER_MEMORY_KB = 6_000_000


@dataclass
class Peer:
    preset: str
    output: str
    count: Callable[[Path], int]


def in_report(report: Path) -> int:
    files = json.loads(report.read_bytes())["files"].values()
    return sum(mutant["status"] != "Ignored" for file in files for mutant in file["mutants"])


def in_mutmut(folder: Path) -> int:
    results = subprocess.check_output([".venv/bin/mutmut", "results", "--all", "true"], cwd=folder.parent)
    return len(results.splitlines())


def in_gremlins(report: Path) -> int:
    return sum(len(file["mutations"]) for file in json.loads(report.read_bytes())["files"])


PEERS = {
    "stryker": Peer("stryker", "reports/mutation/mutation.json", in_report),
    "mutmut": Peer("mutmut", ".mutants", in_mutmut),
    "cargo-mutants": Peer(
        "cargo-mutants", "mutants.out/outcomes.json", lambda path: int(json.loads(path.read_bytes())["total_mutants"])
    ),
    "cargo-gamma": Peer("default", "target/cargo-gamma/gamma-report.json", in_report),
    "pit": Peer("pit", "target/pit-reports/mutations.xml", lambda path: path.read_text().count("<mutation ")),
    "gremlins": Peer("gremlins", "gremlins.json", in_gremlins),
}


def time_peer(peer: Peer, command: str, folder: Path) -> tuple[int, float]:
    subprocess.run(["rm", "-rf", folder / peer.output], check=True)
    started = time.monotonic()
    subprocess.run(f"ulimit -d {PEER_MEMORY_KB}; {command}", shell=True, cwd=folder, capture_output=True, check=False)
    seconds = time.monotonic() - started
    return peer.count(folder / peer.output), seconds


def main() -> None:
    parser = recipes.parser(__doc__)
    parser.add_argument("--alone", action="store_true", help="time polymut without the peers")
    parser.add_argument("--runs", type=int, default=3, help="of polymut, whose median counts")
    options = parser.parse_args()
    build()

    ratios, details = [], []
    for recipe in recipes.chosen(options):
        for name, command in recipe.peers.items():
            arguments = [*recipe.scope, "--operators", PEERS[name].preset]
            runs = [judge(recipe.prepare(), arguments) for _ in range(options.runs)]
            ours = sorted(runs, key=lambda run: run.seconds)[options.runs // 2]
            details.append([recipe.name, PEERS[name].preset, f"{ours.seconds:.1f}", *breakdown(ours)])
            if not options.alone:
                mutants, seconds = time_peer(PEERS[name], command, recipe.prepare("-peer"))
                ratio = seconds / ours.seconds * min(1, ours.mutants / mutants)
                theirs = [name, str(mutants), f"{seconds:.1f}"]
                ratios.append([recipe.name, *theirs, str(ours.mutants), f"{ours.seconds:.1f}", f"{ratio:.1f}x"])
                print(*ratios[-1], file=sys.stderr)
    table(["project", "peer", "its mutants", "its seconds", "our mutants", "our seconds", "ratio"], ratios)
    table(["project", "preset", "seconds", "by phase", "rungs", "polymut's peak MB"], details)


if __name__ == "__main__":
    main()
