"""Starts the worker: `work.py MANIFEST HOME RUNNER_ARGUMENTS`."""

from __future__ import annotations

import gc
import json
import os
import subprocess
import sys

from _polymut.orders import Job
from _polymut.runtime import runtime
from _polymut.sources import Sources, import_from_store
from _polymut.watch import Watch
from _polymut.worker import Worker

OLDEST_PYTEST = 7
BARE = "POLYMUT_IMPORTS_PYTEST_LATE"


def import_pytest(job: Job, watch: Watch) -> str | None:
    """Imports pytest once for all forks, or says why it cannot be driven."""

    options = subprocess._args_from_interpreter_flags()  # type: ignore[attr-defined]

    def start_bare(path: str) -> None:
        # pytest imports this project, whose switches must be set first.
        if path in job.woven:
            os.environ[BARE] = "1"
            os.execv(sys.executable, [sys.executable, *options, *sys.argv])

    # The store's importer always reads the source, so bytecode cannot hide an import.
    import_from_store(job, lambda _: None)
    watch.before_read = start_bare
    import pytest

    watch.before_read = None
    if getattr(pytest, "version_tuple", (0,))[0] < OLDEST_PYTEST:
        return f"it needs pytest {OLDEST_PYTEST} or later"
    import _polymut.pytest_driver  # noqa: F401

    return None


def main() -> None:
    with open(sys.argv[1], "rb") as file:
        manifest = json.load(file)
    home, shared = sys.argv[2], os.path.dirname(sys.argv[1])
    woven = frozenset(map(os.path.abspath, manifest["woven"]))
    # Without rewriting, `python -O` would drop the tests' assertions.
    is_pytest = manifest["runner"] == "pytest"
    keeps_asserts = not is_pytest or manifest["reads_assertions"] or sys.flags.optimize
    arguments = sys.argv[3:] if keeps_asserts else ["--assert=plain", *sys.argv[3:]]
    bare = {os.path.abspath(path): text for path, text in manifest["bare"].items()}
    job = Job(home, os.path.join(home, "copy"), shared, manifest["store"], woven, bare, manifest["runner"], arguments)
    sys.path[0] = os.getcwd() if manifest["is_module"] else os.path.dirname(sys.executable)
    runtime.lead(home, int(os.environ["POLYMUT_ENTRIES"]), int(os.environ["POLYMUT_SITES"]))
    watch = Watch(home)
    obstacle = None
    if any(getattr(module, "__file__", None) in woven for module in sys.modules.values()):
        obstacle = "Python imports this project as it starts"
    elif is_pytest and not os.environ.pop(BARE, None):
        obstacle = import_pytest(job, watch)
    gc.freeze()
    gc.enable()
    worker = Worker(job, watch, Sources(manifest["statements"], manifest["woven"], manifest["lines"]))
    if obstacle:
        worker.say({"unsupported": obstacle})
    else:
        worker.serve()


if __name__ == "__main__":
    gc.disable()
    main()
