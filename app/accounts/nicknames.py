"""Nicknames: made up for guests, and checked when players choose their own."""

import secrets
import unicodedata

from app.engine.errors import Invalid

LONGEST = 40
COLOURS = (
    "Amber Azure Bronze Cedar Cherry Cobalt Copper Coral Crimson Dusky Ember Fern Frosty Golden "
    "Hazel Indigo Ivory Jade Lemon Lilac Maple Misty Mossy Navy Ochre Olive Onyx Pearl Plum Rosy "
    "Ruby Rusty Saffron Sage Sandy Scarlet Silver Slate Sunny Tawny Teal Topaz Umber Violet"
).split()
ANIMALS = (
    "Alpaca Badger Beaver Bison Camel Crane Dingo Dolphin Egret Falcon Ferret Finch Fox Gecko "
    "Heron Ibex Ibis Jackal Kestrel Koala Lemur Llama Lynx Magpie Marten Moose Newt Ocelot Orca "
    "Osprey Otter Owl Panda Pelican Puffin Quail Raven Robin Seal Stork Tapir Tiger Walrus Wren"
).split()
# Invisible characters that scripts and emoji need, unlike those that reverse or hide text.
JOINERS = "\u200c\u200d"


def generate() -> str:
    return f"{secrets.choice(COLOURS)} {secrets.choice(ANIMALS)}"


def clean(typed: str, what: str = "name", longest: int = LONGEST) -> str:
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    if not name.strip(JOINERS + " "):
        raise Invalid(f"The {what} is empty. Type at least one character.")
    if len(name) > longest:
        raise Invalid(f"The {what} has {len(name)} characters. The most is {longest}.")
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs") and c not in JOINERS for c in name):
        raise Invalid(f"The {what} holds an invisible control character. Type it again.")
    return name
