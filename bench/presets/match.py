#!/usr/bin/env python3
"""Compare each peer preset's mutants with the peer's own, by file, line and kind, and print the table of docs/presets.md.

No peer runs a mutant. cargo-mutants must be on PATH; each project's recipe installs the other peers.
"""

import json
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
import recipes  # noqa: E402
from measure import POLYMUT, build, table  # noqa: E402

Key = tuple[str, int, str]

PIT_NAMES = {
    "ConditionalsBoundaryMutator": "CONDITIONALS_BOUNDARY",
    "NegateConditionalsMutator": "NEGATE_CONDITIONALS",
    "MathMutator": "MATH",
    "IncrementsMutator": "INCREMENTS",
    "InvertNegsMutator": "INVERT_NEGS",
    "VoidMethodCallMutator": "VOID_METHOD_CALLS",
    "BooleanTrueReturnValsMutator": "TRUE_RETURNS",
    "BooleanFalseReturnValsMutator": "FALSE_RETURNS",
    "PrimitiveReturnsMutator": "PRIMITIVE_RETURNS",
    "EmptyObjectReturnValsMutator": "EMPTY_RETURNS",
    "NullReturnValsMutator": "NULL_RETURNS",
}


def output(folder: Path, *command: str | Path) -> Any:
    return json.loads(subprocess.check_output(command, cwd=folder))


def changed_line(first_line: int, old: str, new: str) -> int:
    """The line of the first character that differs, white space apart, for peers that locate a mutant by its token."""
    letters = list(re.finditer(r"\S", old))
    same = len(os.path.commonprefix(["".join(old.split()), "".join(new.split())]))
    return first_line + old.count("\n", 0, letters[min(same, len(letters) - 1)].start())


def of_stryker(folder: Path, files: list[str]) -> Iterator[Key]:
    for file, line, kind in output(folder, "node", HERE / "list-stryker.mjs", *files):
        yield file, line, kind


def of_mutmut(folder: Path, files: list[str]) -> Iterator[Key]:
    for file, line, kind, old, new in output(folder, folder / ".venv/bin/python", HERE / "list_mutmut.py", *files):
        yield file, changed_line(line, old, new), kind


def of_cargo_mutants(folder: Path, _files: list[str]) -> Iterator[Key]:
    for mutant in output(folder, "cargo", "mutants", "--list", "--json"):
        yield mutant["file"], mutant["span"]["start"]["line"], mutant["genre"]


def of_pit(folder: Path, _files: list[str]) -> Iterator[Key]:
    dry_run = "mvn -B -q -o test-compile org.pitest:pitest-maven:mutationCoverage -Dpit.dryRun=true"
    subprocess.run(dry_run.split(), cwd=folder, capture_output=True, check=True)
    for mutant in ElementTree.parse(folder / "target/pit-reports/mutations.xml").getroot():
        fields = {field.tag: field.text or "" for field in mutant}
        file = Path("src/main/java", *fields["mutatedClass"].split(".")[:-1], fields["sourceFile"])
        yield str(file), int(fields["lineNumber"]), PIT_NAMES[fields["mutator"].split(".")[-1]]


PEERS: dict[str, Callable[[Path, list[str]], Iterator[Key]]] = {
    "stryker": of_stryker,
    "mutmut": of_mutmut,
    "cargo-mutants": of_cargo_mutants,
    "pit": of_pit,
}


def ours(folder: Path, globs: list[str], preset: str) -> Iterator[Key]:
    scope = [word for glob in globs for word in ("--mutate", glob)]
    for name, file in output(folder, POLYMUT, "list", "--json", "--operators", preset, *scope)["files"].items():
        lines = re.split(r"\r?\n", file["source"])
        for mutant in file["mutants"]:
            start, end = mutant["location"]["start"], mutant["location"]["end"]
            old = "\n".join(lines[start["line"] - 1 : end["line"]])[start["column"] - 1 :]
            line = start["line"] if preset == "stryker" else changed_line(start["line"], old, mutant["replacement"])
            yield name, line, mutant["mutatorName"]


def main() -> None:
    parser = recipes.parser(__doc__)
    parser.add_argument("--differences", action="store_true", help="print each mutant that only one side has")
    options = parser.parse_args()
    build()

    rows = []
    for recipe in recipes.chosen(options):
        folder = recipe.prepare()
        files = sorted(str(path.relative_to(folder)) for glob in recipe.mutate for path in folder.glob(glob))
        for preset in PEERS.keys() & recipe.peers.keys():
            theirs, own = Counter(PEERS[preset](folder, files)), Counter(ours(folder, recipe.mutate, preset))
            total, missing, extra = theirs.total(), theirs - own, own - theirs
            shares = [f"{100 * count / total:.1f}%" for count in (total - missing.total(), extra.total())]
            rows.append([f"`{preset}`", recipe.name, str(total), str(own.total()), *shares])
            for side, keys in (("missing", missing), ("extra", extra)) if options.differences else ():
                for file, line, kind in sorted(keys.elements()):
                    text = (folder / file).read_text(errors="replace").split("\n")[line - 1].strip()
                    print(f"{side} {kind} {Path(file).name}:{line}: {text}")
    table(["preset", "project", "the peer's mutants", "ours", "matched", "extra"], sorted(rows))


if __name__ == "__main__":
    main()
