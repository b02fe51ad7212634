"""Sets of hypotheses as packed bits, and the truth table of a small class."""

from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

if TYPE_CHECKING:
    from app.engine.classes.base import FiniteClass

Bits = NDArray[np.uint64]
MOST_INSTANCES = 8192
MOST_CELLS = 2**26


def pack(mask: NDArray[np.bool_]) -> Bits:
    bits = np.zeros((len(mask) + 63) // 64, dtype=np.uint64)
    packed = np.packbits(mask, bitorder="little")
    bits.view(np.uint8)[: len(packed)] = packed
    return bits


def unpack(bits: Bits, length: int) -> NDArray[np.bool_]:
    return np.unpackbits(bits.view(np.uint8), count=length, bitorder="little").view(bool)


def as_int(bits: Bits) -> int:
    return int.from_bytes(bits.tobytes(), "little")


@cached(LRUCache(16 * 2**20, getsizeof=lambda table: table.nbytes), lock=Lock())
def truth_table(hypotheses: "FiniteClass") -> Bits:
    """Row i holds the hypotheses that label instance i with +1."""
    instances = map(hypotheses.instance, range(hypotheses.instance_count))
    return np.stack([pack(hypotheses.positives(x)) for x in instances])
