"""What probes see: each distinct evaluation of an expression, as docs/protocol.md spells it."""

from __future__ import annotations

TYPE_CHECKING = False  # Every child process loads this file, and `typing` is slow to import.
if TYPE_CHECKING:
    from collections.abc import Callable

# Past this many at one site, only booleans are told.
MOST_SAMPLES = 200
RESULT = 2
# Their truth is known without running a project's code.
CONTAINERS = (str, bytes, bytearray, list, tuple, dict, set, frozenset)


def describe(value: object) -> object:
    kind = type(value)
    if kind is bool:
        return value
    if kind is int or kind is float:
        return value if abs(value) < 2**53 else "opaque"  # type: ignore[arg-type]
    if value is None:
        return "null"
    if any(kind is container for container in CONTAINERS):
        return "truthy" if value else "falsy"
    decides_itself = any("__bool__" in vars(base) or "__len__" in vars(base) for base in kind.__mro__)
    return "opaque" if decides_itself else "truthy"


class Samples:
    def __init__(self, tell: Callable[[str, object], None]) -> None:
        self._tell = tell
        self._operands: dict[tuple[int, int], object] = {}
        self._told: dict[int, set[tuple[object, ...]]] = {}

    def see(self, site: int, slot: int, value: object) -> object:
        if slot != RESULT:
            self._operands[site, slot] = describe(value)
            return value
        told, result = self._told.setdefault(site, set()), describe(value)
        sample = (self._operands.pop((site, 0), "opaque"), self._operands.pop((site, 1), "opaque"), result)
        if sample not in told and len(told) >= MOST_SAMPLES:
            sample = ("opaque", "opaque", result if isinstance(result, (bool, str)) else "opaque")
        if sample not in told:
            told.add(sample)
            self._tell("sample", (site, *sample))
        return value
