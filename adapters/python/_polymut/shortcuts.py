"""Spares one pytest session the work for each test that cannot change its outcome."""

from __future__ import annotations

from contextlib import suppress
from functools import cache

import pytest


def take(session: pytest.Session) -> None:
    """For when collection is over."""
    config = session.config
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    for moment in ("logstart", "logreport", "logfinish"):
        with suppress(ValueError):
            getattr(config.hook, f"pytest_runtest_{moment}")._remove_plugin(terminal)
    # Asked a dozen times for each test, and the answer depends only on which conftests are loaded.
    session.gethookproxy = cache(session.gethookproxy)  # type: ignore[method-assign,assignment]
