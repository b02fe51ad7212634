"""Join codes: easy to read from the back row, and slow to guess."""

import secrets

from app.limits import RateLimit
from app.site import Site

# No vowels, so no words, and nothing that passes for another character: 191 million codes.
ALPHABET = "BCDFGHJKMNPQRTVWXZ346789"
LENGTH = 6
TOO_MANY = "Too many wrong codes were tried from here. Scan the QR code, or wait a moment."


def generate() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def read(typed: str) -> str:
    """Letter case, spaces and dashes do not matter."""
    return "".join(each for each in typed[:40].upper() if each.isascii() and each.isalnum())


class Guesses:
    """Wrong codes spend an allowance. While it is empty, a right code is refused just the same."""

    def __init__(self, site: Site) -> None:
        self._by_player = RateLimit(1 / 5, 10, TOO_MANY)
        self._by_address = RateLimit(5, 100, TOO_MANY)  # a whole hall's slips of the thumb

    def count(self, address: str, player_id: int | None, right: bool) -> None:
        limits: list[tuple[RateLimit, object]] = [(self._by_address, address)]
        if player_id is not None:
            limits.insert(0, (self._by_player, player_id))
        for limit, key in limits:
            limit.spend(key)
            if right:
                limit.spend(key, -1)
