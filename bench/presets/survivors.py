#!/usr/bin/env python3
"""Set `default` beside `all` on real projects, and print the tables of docs/presets.md and survivors to read.

Each project is judged once, with `all`. A report that is already in the folder of --reports is used again.
"""

import json
import random
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
import recipes  # noqa: E402
from measure import POLYMUT, build, table  # noqa: E402

LANGUAGES = {".js": "JavaScript", ".ts": "JavaScript", ".py": "Python", ".java": "Java", ".rs": "Rust"}
NEAR = 3


class Change(NamedTuple):
    file: str
    line: int
    column: int
    end: tuple[int, int]
    replacement: str


def mutants(report: Any) -> dict[Change, Any]:
    found = {}
    for name, file in report["files"].items():
        for mutant in file["mutants"]:
            start, end = mutant["location"]["start"], mutant["location"]["end"]
            change = Change(name, start["line"], start["column"], (end["line"], end["column"]), mutant["replacement"])
            found[change] = mutant
    return found


def survivors(judged: dict[Change, Any]) -> list[Change]:
    return [change for change, mutant in judged.items() if mutant["status"] == "Survived"]


def gaps(judged: dict[Change, Any]) -> set[tuple[str, int]]:
    """The lines with an undetected mutant."""
    undetected = ("Survived", "NoCoverage")
    return {(change.file, change.line) for change, mutant in judged.items() if mutant["status"] in undetected}


def pointed_at(every: dict[Change, Any], default: dict[Change, Any]) -> str:
    """The share of the gaps of `all` that are on, or within NEAR lines of, a gap of `default`."""
    found = gaps(default)
    near = [any((file, line + step) in found for step in range(-NEAR, NEAR + 1)) for file, line in gaps(every)]
    return f"{100 * sum(near) / len(near):.0f}%"


def figures(judged: dict[Change, Any]) -> list[str]:
    left = survivors(judged)
    errors = sum(mutant["status"] == "CompileError" for mutant in judged.values())
    lines = {(change.file, change.line) for change in left}
    return [str(len(judged)), str(len(left)), str(len(lines)), f"{100 * errors / len(judged):.1f}%"]


def main() -> None:
    parser = recipes.parser(__doc__)
    parser.add_argument("--reports", type=Path, default=recipes.WORK / "reports", help="where their reports are kept")
    parser.add_argument("--read", type=int, default=25, help="how many survivors of `default` to print for each language")
    parser.add_argument("--seed", type=int, default=3, help="of that draw; labels.tsv has the draw of 3")
    options = parser.parse_args()
    build()

    rows, to_read = [], defaultdict(list)
    made, survived = Counter[str](), Counter[str]()
    for recipe in recipes.chosen(options):
        folder, out = recipe.prepare(), options.reports / recipe.name
        scope = ["-C", str(folder), *(word for glob in recipe.mutate for word in ("--mutate", glob))]
        if not (out / "mutation.json").exists():
            run = [str(POLYMUT), "run", *scope, "--operators", "all", "--reporters", "json", "--out", str(out)]
            subprocess.run(run, check=True)
        every = mutants(json.loads((out / "mutation.json").read_bytes()))
        chosen = mutants(json.loads(subprocess.check_output([POLYMUT, "list", "--json", "--operators", "default", *scope])))
        default = {change: mutant for change, mutant in every.items() if change in chosen}

        rows.append([recipe.name, "`all`", *figures(every), ""])
        rows.append([recipe.name, "`default`", *figures(default), pointed_at(every, default)])
        made.update(mutant["mutatorName"] for mutant in every.values())
        survived.update(every[change]["mutatorName"] for change in survivors(every))
        for change in survivors(default):
            to_read[LANGUAGES[Path(change.file).suffix]].append((recipe.name, change))

    table(["project", "preset", "mutants", "survivors", "lines with one", "CompileError", "gaps pointed at"], rows)
    shares = [[f"`{name}`", str(made[name]), f"{100 * left / made[name]:.0f}%"] for name, left in survived.most_common()]
    table(["operator", "mutants in `all`", "survive"], shares)
    for language, changes in sorted(to_read.items()):
        print(f"## {language}: {len(changes)} survivors")
        for project, change in sorted(random.Random(options.seed).sample(sorted(changes), min(options.read, len(changes)))):
            print(f"{project}/{change.file}:{change.line}:{change.column} becomes {change.replacement!r}")


if __name__ == "__main__":
    main()
