"""Estimates for caches with a byte budget. One email of thousands of words outweighs a game."""

from app.engine.protocols import Instance

PAST_ROUND_BYTES = 4000  # a round that a position keeps, with the board that it asks about


def instance_bytes(x: Instance) -> int:
    return 150 + 36 * len(x) if isinstance(x, tuple | str) else 150
