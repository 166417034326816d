"""What requests leave on disk."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress

CACHES = {"__pycache__", ".pytest_cache"}


def empty(folder: str, but: list[str]) -> None:
    for entry in os.scandir(folder):
        if entry.name not in but:
            if entry.is_dir(follow_symlinks=False):
                shutil.rmtree(entry.path, ignore_errors=True)
            else:
                os.remove(entry.path)


def survey(folder: str) -> set[tuple[str, int, int]]:
    """The files under a folder with their sizes and times, caches and the Python environment aside."""
    found = set()
    for parent, folders, files in os.walk(folder):
        folders[:] = () if "pyvenv.cfg" in files else set(folders) - CACHES
        found.add((parent, 0, 0))
        for path in (os.path.join(parent, name) for name in files if not name.startswith(".coverage")):
            with suppress(FileNotFoundError):
                status = os.lstat(path)
                found.add((path, status.st_size, status.st_mtime_ns))
    return found
