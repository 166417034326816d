"""What a trial's processes tell the worker: entries in one file, which outlast a crash."""

from __future__ import annotations

import marshal
import os

TYPE_CHECKING = False  # Every child process loads this file, and `typing` is slow to import.
if TYPE_CHECKING:
    from typing import Any


class Journal:
    """Each entry is a kind, the id of the process that wrote it, and a value."""

    def __init__(self, home: str) -> None:
        self._path = os.path.join(home, "journal")
        self._flags = os.O_RDWR | os.O_APPEND | os.O_CREAT
        self._read_bytes = 0
        # Bound now, since tests replace them.
        self._open, self._pread, self._write, self._close = os.open, os.pread, os.write, os.close
        self._getpid = os.getpid

    def add(self, kind: str, value: object = None) -> None:
        entry = marshal.dumps((kind, self._getpid(), value))  # type: ignore[arg-type]
        descriptor = self._open(self._path, self._flags)
        self._write(descriptor, len(entry).to_bytes(4, "little") + entry)
        self._close(descriptor)

    def news(self) -> list[tuple[str, int, Any]]:
        """The entries that this process has not read yet."""
        descriptor, entries = self._open(self._path, self._flags), []
        while size := int.from_bytes(self._pread(descriptor, 4, self._read_bytes), "little"):
            entry = self._pread(descriptor, size, self._read_bytes + 4)
            if len(entry) < size:
                break
            entries.append(marshal.loads(entry))
            self._read_bytes += 4 + size
        self._close(descriptor)
        return entries

    def clear(self) -> None:
        self._close(self._open(self._path, self._flags | os.O_TRUNC))
        self._read_bytes = 0


class Trail:
    """Stands in for the journal where there is no worker, and keeps only the visits."""

    def __init__(self, path: str) -> None:
        self._path, self._flags = path, os.O_WRONLY | os.O_APPEND | os.O_CREAT
        self._open, self._write, self._close = os.open, os.write, os.close

    def add(self, kind: str, value: object = None) -> None:
        if kind == "visit":
            descriptor = self._open(self._path, self._flags)
            self._write(descriptor, f"{value}\n".encode())
            self._close(descriptor)
