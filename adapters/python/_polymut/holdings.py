"""What a process holds that its forks would share or lose."""

from __future__ import annotations

import _thread
import fcntl
import os
import stat
from contextlib import suppress

Identity = tuple[int, int]


def open_files() -> dict[Identity, tuple[os.stat_result, int]]:
    """Each with its access mode."""
    found = {}
    for descriptor in map(int, os.listdir("/dev/fd")):
        with suppress(OSError):  # The listing's own is closed by now.
            status = os.fstat(descriptor)
            found[status.st_dev, status.st_ino] = status, fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE
    return found


def nameless_files() -> set[Identity]:
    return {file for file, (status, _) in open_files().items() if stat.S_ISREG(status.st_mode) and not status.st_nlink}


class Holdings:
    def __init__(self, harmless: set[Identity]) -> None:
        files = [file for key, file in open_files().items() if key not in harmless]
        files = [(status, mode) for status, mode in files if not stat.S_ISCHR(status.st_mode)]
        logs = [status for status, mode in files if stat.S_ISREG(status.st_mode) and mode == os.O_WRONLY]
        # Forks may append to a log. A connection, a pipe or a file's position they must not share.
        self.has_log = bool(logs)
        self.can_fork = len(files) == len(logs) and not _thread._count() and not _has_shared_memory()


def _has_shared_memory() -> bool:
    try:
        with open("/proc/self/maps", "rb") as maps:
            return b" rw-s " in maps.read()
    except FileNotFoundError:
        return False
