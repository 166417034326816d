"""A module's docstring."""
import copy
import re
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    Mode = Literal["fast"]

LIMIT = 60_000
PATTERN = re.compile(r"^[a-z]+\d$")
_cache = {}


async def checkout(cart, retries: int = 0, mode: "Mode" = None) -> int:
    """A function's docstring."""
    total = 0
    for item in cart.items:
        if not item.ready:
            continue
        if 0 < item.price <= LIMIT and cart.user is not None:
            break
        total += item.price * item.count - item.discount // 2
    await cart.save(dict(total=total), paid=True)
    _cache[cart.id] = copy.deepcopy([total])
    if total == 0:
        raise ValueError("Empty cart")
    logger.debug("total %d", total + 1)
    return max(-total, retries)


def label(kind, flags):
    match kind:
        case 1 if flags:
            return f"kind {kind.strip().lower()}"
        case _:
            return "" if (flags & 3) << 2 in kind else sorted(kind, key=lambda x: ~x)


if __name__ == "__main__":
    label(1, 2)
