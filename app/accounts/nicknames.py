"""Nicknames: made up for guests, and checked when players choose their own."""

import random
import unicodedata

import sqlalchemy as sa

from app.accounts.models import PLAYER
from app.engine.errors import Invalid

LONGEST = 40
COLOURS = (
    "Amber Azure Bronze Cedar Cherry Cobalt Copper Coral Crimson Dewy Ember Fern Frosty Golden "
    "Hazel Indigo Ivory Jade Lemon Lilac Maple Misty Mossy Navy Ochre Olive Onyx Pearl Plum Rosy "
    "Ruby Rusty Saffron Sage Sandy Scarlet Silver Slate Sunny Tawny Teal Topaz Umber Violet"
).split()
ANIMALS = (
    "Alpaca Badger Beagle Bison Camel Crane Dingo Dolphin Egret Falcon Ferret Finch Fox Gecko "
    "Heron Ibex Ibis Jackal Kestrel Koala Lemur Llama Lynx Magpie Marten Moose Newt Ocelot Orca "
    "Osprey Otter Owl Panda Pelican Puffin Quail Raven Robin Seal Stork Tapir Tiger Walrus Wren"
).split()
DIGITS = "234579"  # no 0, 1, 6 or 8, and so none of the numbers that are slurs or jokes
TRIES = 4  # of each length
_TAKEN = sa.select(PLAYER.c.name).where(PLAYER.c.name.in_(sa.bindparam("names", expanding=True)))
# Invisible characters that scripts and emoji need, unlike those that reverse or hide text.
JOINERS = "\u200c\u200d"


def unused(connection: sa.Connection, prefix: str = "") -> str:
    """One that nobody on the site has: two words, and a number once those grow scarce."""
    digits = 0
    while True:
        names = [_drawn(prefix, digits) for _ in range(TRIES)]
        taken = set(connection.scalars(_TAKEN, {"names": names}))
        if free := [name for name in names if name not in taken]:
            return free[0]
        digits += 1


def _drawn(prefix: str, digits: int) -> str:
    number = "".join(random.choices(DIGITS, k=digits))
    return f"{prefix}{random.choice(COLOURS)} {random.choice(ANIMALS)} {number}".strip()


def clean(typed: str, what: str = "name", longest: int = LONGEST) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not name.strip(JOINERS + " "):
        raise Invalid(f"The {what} is empty. Type at least one character.")
    if len(name) > longest:
        raise Invalid(f"The {what} has {len(name)} characters. The most is {longest}.")
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs") and c not in JOINERS for c in name):
        raise Invalid(f"The {what} holds an invisible control character. Type it again.")
    return name
