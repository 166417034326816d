"""One cold run of the release build, with what `--timings` says of it."""

import os
import re
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
POLYMUT = Path(os.environ.get("POLYMUT", BENCH.parent / "target/release/polymut"))

# With it each failing Rust test takes 60 times as long, whichever tool runs it.
os.environ.pop("RUST_BACKTRACE", None)


@dataclass
class Measured:
    seconds: float
    phases: dict[str, float]
    rungs: dict[str, int]
    own_mb: int

    @property
    def mutants(self) -> int:
        return sum(self.rungs.values())


def build() -> None:
    if "POLYMUT" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=BENCH.parent, check=True)


def judge(project: Path, options: list[str]) -> Measured:
    with tempfile.TemporaryDirectory() as scratch:
        command = [str(POLYMUT), "run", "--timings", "--out", f"{scratch}/out", "--cache-dir", f"{scratch}/cache"]
        started = time.monotonic()
        done = subprocess.run([*command, *options], cwd=project, capture_output=True, text=True, check=False)
        seconds = time.monotonic() - started
    if done.returncode:
        raise SystemExit(f"{project.name}: {done.stderr}")

    def figures(kind: str) -> dict[str, float]:
        rows = re.findall(rf"^{kind} +(\D+?) +([\d.]+)", done.stderr, re.MULTILINE)
        return {name: float(figure) for name, figure in rows}

    rungs = {name: int(count) for name, count in figures("rung").items()}
    return Measured(seconds, figures("phase"), rungs, int(figures("peak")["polymut"]))


def breakdown(run: Measured) -> list[str]:
    phases = [f"{name} {seconds:.1f}" for name, seconds in run.phases.items() if seconds >= 0.05]
    rungs = [f"{name} {100 * count / run.mutants:.0f}%" for name, count in run.rungs.items()]
    return [", ".join(phases), ", ".join(rungs), str(run.own_mb)]


def table(heading: list[str], rows: list[list[str]]) -> None:
    if rows:
        print(*(f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows]), "", sep="\n")
