"""The woven files on disk: how they change while a request lasts, and how they are imported."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import SourceFileLoader
from types import CodeType
from typing import Any

from . import compiled
from .orders import Job, Patch
from .swaps import Arm, WovenFile, in_module


class Sources:
    def __init__(self, statements: dict[str, Any], woven: list[str], lines: dict[str, list[int]]) -> None:
        self._statements, self._lines = statements, lines
        self._woven = list(map(os.path.abspath, woven))
        self._files: dict[str, WovenFile] = {}

    def changes(self, on: dict[int, int], splice: dict[str, str] | None) -> tuple[dict[str, bytes], dict[str, Patch]]:
        """The new text of each file that a request changes, and a patch where that serves as well."""
        arms = defaultdict(list)
        for site, number in on.items():
            if found := self._statements.get(str(site)):
                arm = Arm(site, found["arms"][number - 1], found["host"], found["function"], found["headers"])
                arms[os.path.abspath(found["path"])].append(arm)
        swaps = {path: self._file(path).swap(own) for path, own in arms.items()}
        texts = {path: text for path, (text, _) in swaps.items()}
        if splice:
            texts[splice["path"]] = splice["text"].encode(self._file(splice["path"]).encoding)
        return texts, {path: patch for path, (_, patch) in swaps.items() if patch}

    def lines_of(self, on: dict[int, int]) -> dict[str, list[int]]:
        lines: dict[str, list[int]] = {}
        for file, line in (self._lines[str(site)] for site in on):
            lines.setdefault(self._woven[file], []).append(line)
        return lines

    @contextmanager
    def holding(self, texts: dict[str, bytes]) -> Iterator[None]:
        """Puts these texts on disk for a while, where child processes find them too."""
        times = {path: os.stat(path).st_mtime_ns for path in texts}
        for path, text in texts.items():
            _write(path, text)
        yield
        for path, time in times.items():
            _write(path, self._files[path].bytes)
            os.utime(path, ns=(time, time))

    def _file(self, path: str) -> WovenFile:
        if path not in self._files:
            self._files[path] = WovenFile(path)
        return self._files[path]


def _write(path: str, text: bytes) -> None:
    # Emptying a file first would make ext4 flush it.
    with open(os.open(path, os.O_WRONLY), "wb", buffering=0) as file:
        file.write(text)
        file.truncate()
    # Bytecode is matched to its source by size and whole seconds, which two mutants can share.
    folder, name = os.path.split(path)
    with suppress(FileNotFoundError):
        for entry in os.scandir(os.path.join(folder, "__pycache__")):
            if entry.name.startswith(os.path.splitext(name)[0] + "."):
                os.remove(entry.path)


def import_from_store(job: Job, patch_for: Callable[[str], Patch | None]) -> None:
    """Makes this process and its forks take the woven files' code from the store."""
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, fullname: str) -> CodeType | None:
        path = loader.path
        # A subclass may transform the source.
        if path not in job.woven or type(loader) is not SourceFileLoader:
            return usual(loader, fullname)
        source = loader.get_data(path)
        patch = patch_for(path)
        code = compiled.load(job.store, patch.digest if patch else compiled.digest(source), path)
        if code and patch:
            code = in_module(code, patch.functions)
        return code or compiled.compile_module(source, path)

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign,assignment]
