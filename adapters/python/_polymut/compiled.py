"""The woven files' code, compiled once for all workers and loads, and kept by content."""

from __future__ import annotations

import _imp
import marshal
import os
import sys
import warnings
from importlib.util import source_hash
from types import CodeType


def compile_module(source: bytes, path: str) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


def digest(source: bytes) -> str:
    return source_hash(source).hex()


def load(store: str, key: str, path: str) -> CodeType | None:
    try:
        with open(f"{store}/{key}.{sys.flags.optimize}", "rb") as file:
            code: CodeType = marshal.loads(file.read())
    except FileNotFoundError:
        return None
    _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
    return code


def _save(store: str, source: bytes, code: CodeType) -> None:
    os.makedirs(store, exist_ok=True)
    draft = f"{store}/{os.getpid()}"
    with open(draft, "wb") as entry:
        entry.write(marshal.dumps(code))
    os.replace(draft, f"{store}/{digest(source)}.{sys.flags.optimize}")


def stored(store: str, text_path: str, path: str) -> CodeType:
    """The code of the text at `text_path` as the module at `path`, compiled by whoever needs it first."""
    with open(text_path, "rb") as file:
        source = file.read()
    code = load(store, digest(source), path)
    if not code:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            code = compile_module(source, path)
        _save(store, source, code)
    return code


def check(store: str, path: str) -> list[tuple[int, bool]]:
    """The lines that fail, and those that warn, since a project can make a warning an error."""
    with open(path, "rb") as file, warnings.catch_warnings(record=True) as caught:
        source = file.read()
        warnings.simplefilter("always")
        try:
            code = compile_module(source, path)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return [(getattr(error, "lineno", None) or 0, True)]
    _save(store, source, code)
    return [(warning.lineno, False) for warning in caught]


if __name__ == "__main__":
    for index, woven in enumerate(sys.argv[2:]):
        for line, is_error in check(sys.argv[1], woven):
            print(f"[{index}, {line}, {str(is_error).lower()}]")
