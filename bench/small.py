#!/usr/bin/env python3
"""Time a run on one function with one test, beside one run of the project's own command, in each language."""

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import recipes
from measure import BENCH, build, judge, table

RUNS = 3
POM = BENCH.parent / "tests/fixtures/maven-traps/pom.xml"

# For each runner: its command, the recipe that has it installed and where, and the files.
PROJECTS: dict[str, tuple[str, tuple[str, str] | None, dict[str, str]]] = {
    "mocha": (
        "node_modules/.bin/mocha",
        ("hpack", "node_modules"),
        {
            "package.json": "{}",
            "age.js": "exports.isAdult = (age) => age >= 18;\n",
            "test/age.js": "it('is adult', () => require('assert').ok(require('../age').isAdult(30)));\n",
        },
    ),
    "pytest": (
        ".venv/bin/python -m pytest -q",
        ("h11", ".venv"),
        {
            "pyproject.toml": "",
            "age.py": "def is_adult(age):\n    return age >= 18\n",
            "test_age.py": "from age import is_adult\n\ndef test_adult():\n    assert is_adult(30)\n",
        },
    ),
    "Maven": (
        "mvn -B -q test",
        None,
        {
            "pom.xml": POM.read_text(),
            "src/main/java/Age.java": "class Age { static boolean isAdult(int age) { return age >= 18; } }\n",
            "src/test/java/AgeTest.java": (
                "class AgeTest { @org.junit.jupiter.api.Test void adult() { assert Age.isAdult(30); } }\n"
            ),
        },
    ),
    "cargo": (
        "cargo test",
        None,
        {
            "Cargo.toml": "[package]\nname = 'age'\nedition = '2021'\n[workspace]\n",
            "src/lib.rs": "pub fn is_adult(age: u8) -> bool { age >= 18 }\n#[test]\nfn adult() { assert!(is_adult(30)) }\n",
        },
    ),
}


def measure(runner: str) -> tuple[float, float]:
    """Both from a new folder, so each has its build."""
    command, installed, files = PROJECTS[runner]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        if installed:
            recipe = recipes.Recipe(BENCH / "projects" / installed[0], recipes.WORK)
            (folder / installed[1]).symlink_to(recipe.prepare() / installed[1])
        ours = judge(folder, ["--test-command", command]).seconds
        started = time.monotonic()
        subprocess.run(command, shell=True, cwd=folder, check=True, capture_output=True)
        return time.monotonic() - started, ours


def main() -> None:
    build()
    rows = []
    for runner in PROJECTS:
        own, ours = map(statistics.median, zip(*(measure(runner) for _ in range(RUNS)), strict=True))
        rows.append([runner, f"{own:.2f}", f"{ours:.2f}", f"{ours / own:.1f}x"])
    table(["runner", "its command, s", "polymut, s", "ratio"], rows)


if __name__ == "__main__":
    main()
