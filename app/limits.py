"""Rate limits as token buckets."""

from collections.abc import Hashable
from math import ceil
from time import monotonic

from app.errors import SlowDown

MOST_KEYS = 50_000


class RateLimit:
    def __init__(self, per_second: float, burst: float, detail: str) -> None:
        self.per_second = per_second
        self.burst = burst
        self.detail = detail
        self._full_at: dict[Hashable, float] = {}  # when each bucket will have refilled

    def spend(self, key: Hashable, amount: float = 1) -> None:
        now = monotonic()
        full_at = max(now, self._full_at.get(key, now)) + amount / self.per_second
        wait = full_at - now - self.burst / self.per_second
        if wait > 1e-9:
            raise SlowDown(self.detail, retry_after=ceil(wait))
        if len(self._full_at) > MOST_KEYS:
            self._full_at = {key: at for key, at in self._full_at.items() if at > now}
        self._full_at[key] = full_at
