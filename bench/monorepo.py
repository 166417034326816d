#!/usr/bin/env python3
"""Assemble one repository from a real project in each language, and measure what CI does with it."""

import json
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import recipes
from measure import BENCH, POLYMUT, build, table

# Each with the start of a comment in its language.
PROJECTS = {"hpack": "//", "h11": "#", "commons-cli": "//", "rust-semver": "//"}
DETECTED = {"Killed": "detected", "Timeout": "detected", "Survived": "undetected", "NoCoverage": "undetected"}
CHANGED_LINES = 10
Report = dict[str, Any]


def timed(command: str | list[str], folder: Path) -> float:
    started = time.monotonic()
    subprocess.run(command, shell=isinstance(command, str), cwd=folder, check=True, capture_output=True)
    return time.monotonic() - started


class Repository:
    def __init__(self, top: Path, scratch: Path) -> None:
        self.top, self._scratch, self._runs = top, scratch, 0
        self.recipes = [recipes.Recipe(BENCH / "projects" / name, top) for name in PROJECTS]
        mutate = [f"{recipe.name}/{glob}" for recipe in self.recipes for glob in recipe.mutate]
        config = [f"mutate = {json.dumps(mutate)}"]
        for recipe in self.recipes:
            recipe.prepare()
            config += ["[[project]]", f"path = {recipe.name!r}", f"test-command = {recipe.test!r}"]
        (top / "polymut.toml").write_text("\n".join(config))
        (top / ".gitignore").write_text("node_modules\n.venv\ntarget\n__pycache__\n.pytest_cache\n")
        shutil.rmtree(top / ".git", ignore_errors=True)
        timed("git init -q && git add . && git -c user.name=bench -c user.email= commit -qm all", top)

    def polymut(self, words: list[str], cache: str | None = None, folder: str = "") -> tuple[float, Path]:
        """The time and the report. With no cache's name the run is cold."""
        self._runs += 1
        out = self._scratch / f"out-{self._runs}"
        places = ["--out", str(out), "--cache-dir", str(self._scratch / (cache or f"cache-{self._runs}"))]
        return timed([str(POLYMUT), *words, *places], self.top / folder), out / "mutation.json"


def findings(path: Path, folder: str = "") -> dict[str, str]:
    files = json.loads(path.read_bytes())["files"].items()
    return {
        f"{Path(folder, name)} {mutant['location']} {mutant['replacement']}": DETECTED.get(
            mutant["status"], mutant["status"]
        )
        for name, file in files
        for mutant in file["mutants"]
    }


def differences(one: dict[str, str], other: dict[str, str]) -> str:
    return f"{len({key for key, _ in one.items() ^ other.items()})} of {len(one)} verdicts differ"


def change_lines(top: Path, report: Report, project: str) -> None:
    """Adds a comment to ten lines that have mutants, in the middle of the project's file that has most."""
    own = [(name, file["mutants"]) for name, file in report["files"].items() if file["project"] == project]
    name, mutants = max(own, key=lambda file: len(file[1]))
    numbers = sorted({mutant["location"]["start"]["line"] for mutant in mutants})
    lines = (top / name).read_text().split("\n")
    for number in numbers[len(numbers) // 2 :][:CHANGED_LINES]:
        lines[number - 1] += f"  {PROJECTS[project]} changed"
    (top / name).write_text("\n".join(lines))


def pull_requests(repository: Repository, full: Path) -> list[list[str]]:
    rows = []
    for recipe in repository.recipes:
        timed(recipe.test, recipe.prepare())
        change_lines(repository.top, json.loads(full.read_bytes()), recipe.name)
        own = timed(recipe.test, recipe.prepare())
        seconds, report = repository.polymut(["run", "--since", "HEAD"], "kept")
        figures = [str(len(findings(report))), f"{own:.2f}", f"{seconds:.2f}", f"{seconds / own:.1f}x"]
        rows.append([recipe.name, *figures])
        timed("git checkout -q .", repository.top)
    return rows


def main() -> None:
    build()
    with tempfile.TemporaryDirectory() as scratch:
        repository = Repository(recipes.WORK / "monorepo", Path(scratch))
        seconds, full = repository.polymut(["run"], "kept")
        rows = [["a full run", f"{seconds:.1f} s"]]
        rows.append(["again, with nothing changed", f"{repository.polymut(['run'], 'kept')[0]:.2f} s"])

        separate, seconds = {}, 0.0
        for recipe in repository.recipes:
            took, report = repository.polymut(["run", "--operators", "default", *recipe.scope], folder=recipe.name)
            separate.update(findings(report, recipe.name))
            seconds += took
        rows.append(["four separate runs", f"{seconds:.1f} s; {differences(findings(full), separate)}"])

        for count in (4, 8):
            shards = [repository.polymut(["run", "--shard", f"{index + 1}/{count}"]) for index in range(count)]
            _, merged = repository.polymut(["merge", *(str(report) for _, report in shards)])
            mean, slowest = statistics.mean(took for took, _ in shards), max(took for took, _ in shards)
            balance = f"mean {mean:.1f} s, slowest {slowest / mean:.2f}x that"
            rows.append([f"{count} shards, merged", f"{balance}; {differences(findings(full), findings(merged))}"])
        table(["job", "result"], rows)
        heading = ["ten lines of", "mutants", "build and tests, s", "`--since`, s", "ratio"]
        table(heading, pull_requests(repository, full))


if __name__ == "__main__":
    main()
