#!/usr/bin/env python3
"""Time polymut's own work on generated Python projects, each beside one a tenth of its size."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from measure import POLYMUT, build, judge, table

FUNCTIONS_PER_FILE = 50
FUNCTION = '''\
def price_{number}(count, rate, label):
    """What {number} cost."""
    total = count * rate
    if count > {number} and label:
        total -= rate
    for item in label:
        note(item)
    return total


'''
LINES_PER_FILE = FUNCTIONS_PER_FILE * FUNCTION.count("\n")
TEST = "from app.part_{file} import price_0\n\ndef test_price():\n    assert price_0(2, 3, '') == 6\n"


def generate(folder: Path, files: int) -> Path:
    (folder / "app").mkdir(parents=True)
    (folder / "tests").mkdir()
    (folder / "pyproject.toml").write_text("[tool.pytest.ini_options]\npythonpath = ['.']\n")
    source = "".join(FUNCTION.format(number=number) for number in range(FUNCTIONS_PER_FILE))
    for file in range(files):
        (folder / f"app/part_{file}.py").write_text(source)
        (folder / f"tests/test_{file}.py").write_text(TEST.format(file=file))
    return folder


def main() -> None:
    build()
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        for lines in (100_000, 1_000_000):
            project = generate(Path(scratch, f"list-{lines}"), lines // LINES_PER_FILE)
            started = time.monotonic()
            subprocess.run([POLYMUT, "list"], cwd=project, capture_output=True, check=True)
            rows.append([f"`list`, {lines:,} lines", f"{time.monotonic() - started:.1f}", ""])
        for files in (20, 200):
            run = judge(generate(Path(scratch, f"run-{files}"), files), ["--test-command", f"{sys.executable} -m pytest"])
            rows.append([f"`run`, {run.mutants:,} mutants", f"{run.seconds:.1f}", str(run.own_mb)])
    table(["job", "seconds", "polymut's peak MB"], rows)


if __name__ == "__main__":
    main()
