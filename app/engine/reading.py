"""Strict readers for the parts of a move. `true`, `1.5` and `"1"` are not whole numbers."""

import json
from typing import Any

from app.engine.errors import Invalid


def quote(raw: Any) -> str:
    """A player's value as they wrote it, cut short enough for a message."""
    text = json.dumps(raw, ensure_ascii=True, default=str)
    return text if len(text) <= 40 else text[:39] + "…"


def whole(raw: Any, name: str, low: int, high: int) -> int:
    if type(raw) is not int or not low <= raw <= high:
        raise Invalid(f"{name} must be a whole number from {low} to {high}, not {quote(raw)}.")
    return raw


def wholes(raw: Any, name: str, low: int, high: int, length: int | None = None) -> tuple[int, ...]:
    if not isinstance(raw, list | tuple) or length not in (None, len(raw)):
        count = "" if length is None else f"{length} "
        raise Invalid(
            f"{name} must be a list of {count}whole numbers from {low} to {high}, not {quote(raw)}."
        )
    entry = f"Each entry of {name}"
    return tuple([whole(value, entry, low, high) for value in raw])


def sign(raw: Any, name: str) -> int:
    if type(raw) is not int or raw not in (1, -1):
        raise Invalid(f"{name} must be 1 or -1, not {quote(raw)}.")
    return raw
