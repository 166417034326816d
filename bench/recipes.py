"""The real projects of bench/projects, each made from pinned packages by its recipe."""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from measure import BENCH

WORK = Path(tempfile.gettempdir()) / "polymut-bench"


def parser(description: str) -> argparse.ArgumentParser:
    made = argparse.ArgumentParser(description=description)
    made.add_argument("recipes", nargs="*", type=Path, default=sorted((BENCH / "projects").iterdir()))
    made.add_argument("--work", type=Path, default=WORK, help="where prepared projects are kept")
    return made


def chosen(options: argparse.Namespace) -> list[Recipe]:
    return [Recipe(path, options.work) for path in options.recipes]


class Recipe:
    def __init__(self, path: Path, work: Path) -> None:
        spec = json.loads((path / "project.json").read_text())
        self.name = path.name
        self.peers: dict[str, str] = spec["peers"]
        self.mutate: list[str] = spec["mutate"]
        self.whole: list[str] = spec.get("whole", [])
        self.test: str = spec["test"]
        self.scope = [word for glob in self.mutate for word in ("--mutate", glob)] + ["--test-command", self.test]
        self._path, self._work, self._setup = path, work, spec["setup"]

    def prepare(self, copy: str = "") -> Path:
        folder = self._work / f"{self.name}{copy}"
        if not (folder / ".prepared").exists():
            shutil.rmtree(folder, ignore_errors=True)
            shutil.copytree(self._path, folder)
            subprocess.run(self._setup, shell=True, cwd=folder, check=True)
            (folder / ".prepared").touch()
        return folder
