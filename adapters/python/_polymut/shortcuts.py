"""Spares one pytest session the work for each test that cannot change its outcome."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any

import pytest
from _pytest import fixtures


def take(session: pytest.Session) -> None:
    """For when collection is over."""
    config = session.config
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    for moment in ("logstart", "logreport", "logfinish"):
        with suppress(ValueError):
            getattr(config.hook, f"pytest_runtest_{moment}")._remove_plugin(terminal)
    # Asked a dozen times for each test, and the answer depends only on which conftests are loaded.
    session.gethookproxy = cache(session.gethookproxy)  # type: ignore[method-assign,assignment]
    # Each parameter of each test is a fixture, whose one function's signature would be read again.
    fixtures.getfuncargnames = _remembering(fixtures.getfuncargnames)  # type: ignore[attr-defined,assignment]


def _remembering(read: Callable[..., object]) -> Callable[..., object]:
    remembered = cache(read)

    def names(function: Any, **options: object) -> object:
        is_pytests = type(function) is FunctionType and str(function.__module__).startswith("_pytest.")
        return (remembered if is_pytests else read)(function, **options)

    return names
