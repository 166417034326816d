"""Whether a process has touched anything beyond its own memory."""

from __future__ import annotations

import os
import resource
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from .runtime import runtime

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Audit events that change files, with the number of their leading arguments that are paths.
FILE_EVENTS = {
    **dict.fromkeys(["os.link", "os.rename", "os.symlink"], 2),
    **dict.fromkeys(["os.chflags", "os.chmod", "os.chown", "os.mkdir", "os.truncate", "os.utime"], 1),
    **dict.fromkeys(["os.removexattr", "os.setxattr", "shutil.rmtree", "sqlite3.connect"], 1),
}
SOCKET_EVENTS = ["socket.bind", "socket.connect", "socket.sendmsg", "socket.sendto", "syslog.syslog"]
PROCESS_EVENTS = ["os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.system", "subprocess.Popen"]
# Native libraries keep idle threads, whose waits mean nothing.
THIS_THREAD = getattr(resource, "RUSAGE_THREAD", resource.RUSAGE_SELF)
HARMLESS_FILES = {os.devnull, ":memory:", ""}


class Watch:
    """Audit events show what Python code does. For native code there is only the kernel's accounting.

    Tests replace functions of `os` and count their calls, so the handlers use those bound here.
    """

    def __init__(self, home: str) -> None:
        self.before_read: Callable[[str], None] | None = None
        self.temp = os.environ["TMPDIR"]
        self.has_spawned = False
        self._own = (f"{home}/journal", f"{home}/polymut-switches")
        self._library = os.path.dirname(os.__file__) + "/lib-dynload/"
        self._has_touched = self._has_native_code = False
        self._lasting: list[str] = []
        self._usage: tuple[int, ...] = ()
        self._getcwd, self._fspath, self._waitpid = os.getcwd, os.fspath, os.waitpid
        self._getrusage = resource.getrusage
        handlers: dict[str, Callable[..., None]] = {
            "open": self._open,
            "import": self._import,
            "ctypes.dlopen": self._load_library,
            "os.remove": self._remove,
            "os.rmdir": self._remove,
            **dict.fromkeys(SOCKET_EVENTS, self._touch),
            **dict.fromkeys(PROCESS_EVENTS, self._spawn),
            **{event: self._changer(paths) for event, paths in FILE_EVENTS.items()},
        }

        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in handlers:
                handlers[event](*arguments)

        sys.addaudithook(hook)

    def begin(self, lasting: list[str]) -> None:
        """Starts afresh. The worker removes all from the temp folder but the `lasting` names."""
        self._has_touched = self.has_spawned = False
        self._lasting, self._usage = lasting, self._outside_work()

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For polymut's own work."""
        has_touched = self._has_touched
        yield
        self._has_touched = has_touched

    def is_sealed(self) -> bool:
        now = self._outside_work()
        # Native code that talks to a server waits for the answer.
        compared = len(now) if self._has_native_code else 1
        return not self._has_touched and now[:compared] == self._usage[:compared] and not self.has_children()

    def has_children(self) -> bool:
        try:
            while self._waitpid(-1, os.WNOHANG)[0]:
                self._has_touched = True
        except ChildProcessError:
            return False
        return True

    def _outside_work(self) -> tuple[int, ...]:
        own, children = self._getrusage(THIS_THREAD), self._getrusage(resource.RUSAGE_CHILDREN)
        return children.ru_minflt, own.ru_nvcsw, own.ru_msgsnd

    def _touch(self, *_: object) -> None:
        self._has_touched = True

    def _spawn(self, *_: object) -> None:
        if not self.has_spawned:
            self._has_touched = self.has_spawned = True
            runtime.tell("spawned")

    def _load_library(self, name: object) -> None:
        self._has_native_code |= name is not None

    def _import(self, module: str, extension: str | None, *_: object) -> None:
        # pytest-cov loads that one into every run.
        if extension and not extension.startswith(self._library) and module != "coverage.tracer":
            self._has_native_code = True

    def _open(self, path: object, _mode: object, flags: int) -> None:
        if flags & WRITING:
            # A descriptor was judged when it was opened.
            if not isinstance(path, int) and path not in self._own:
                self._change(path)
        elif self.before_read and isinstance(path, (str, os.PathLike)):
            self.before_read(str(path))

    def _remove(self, path: object, folder: int) -> None:
        # Only `shutil.rmtree` is likely to give a folder, and it has its own event.
        if folder < 0:
            self._change(path)

    def _changer(self, paths: int) -> Callable[..., None]:
        def change(*arguments: object) -> None:
            for path in arguments[:paths]:
                self._change(path)

        return change

    def _change(self, target: Any) -> None:
        try:
            path = self._fspath(target)
            if path in HARMLESS_FILES or "/__pycache__" in path:
                return
            path = path if path.startswith("/") else f"{self._getcwd()}/{path}"
        except (TypeError, OSError):
            return self._touch()
        names = path[len(self.temp) + 1 :].split("/")
        if not f"{path}/".startswith(f"{self.temp}/") or names[0] in self._lasting or ".." in names:
            self._touch()
