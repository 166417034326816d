"""Spares one pytest session the work for each test that cannot change its outcome."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from types import FunctionType
from typing import Any

import pytest
from _pytest import fixtures

PYTEST_FOLDER = os.path.dirname(fixtures.__file__) + os.sep


def take(session: pytest.Session) -> None:
    """For when collection is over."""
    config = session.config
    terminal = config.pluginmanager.get_plugin("terminalreporter")
    for moment in ("logstart", "logreport", "logfinish"):
        with suppress(ValueError):
            getattr(config.hook, f"pytest_runtest_{moment}")._remove_plugin(terminal)
    # Asked a dozen times for each test, and the answer depends only on which conftests are loaded.
    session.gethookproxy = cache(session.gethookproxy)  # type: ignore[method-assign,assignment]
    # pytest makes fixtures of its own for each test, and would read the same signatures again.
    fixtures.getfuncargnames = _remembering(fixtures.getfuncargnames)  # type: ignore[attr-defined,assignment]


def _remembering(read: Callable[..., object]) -> Callable[..., object]:
    remembered: dict[object, object] = {}

    def names(function: Any, **options: object) -> object:
        if type(function) is not FunctionType or not function.__code__.co_filename.startswith(PYTEST_FOLDER):
            return read(function, **options)
        key = (function.__code__, options.get("cls"), hasattr(function, "__wrapped__") and function)
        if key not in remembered:
            remembered[key] = read(function, **options)
        return remembered[key]

    return names
