"""Every hypothesis class. A new one needs a file in this folder and a line in this list."""

from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from app.engine.classes.all_functions import AllFunctions
from app.engine.classes.any_of import AnyOf
from app.engine.classes.base import HypothesisClass
from app.engine.classes.cafes import Cafes
from app.engine.classes.clusters import Clusters
from app.engine.classes.dnf import Dnf
from app.engine.classes.dots import Dots
from app.engine.classes.experts import Chances, Experts
from app.engine.classes.features import Features
from app.engine.classes.films import Films
from app.engine.classes.halfspaces import Halfspaces
from app.engine.classes.lamps import Lamps
from app.engine.classes.networks import Networks
from app.engine.classes.pool import Pool
from app.engine.classes.programs import Programs
from app.engine.classes.quartets import Quartets
from app.engine.classes.rates import Rates
from app.engine.classes.real_thresholds import RealThresholds
from app.engine.classes.recipes import Recipes
from app.engine.classes.spirals import Spirals
from app.engine.classes.thresholds import Thresholds
from app.engine.classes.tiller import Tiller
from app.engine.classes.trees import Trees
from app.engine.classes.witnesses import Witnesses
from app.engine.classes.words import Words
from app.engine.errors import Invalid
from app.engine.reading import quote

_ALL: list[type[HypothesisClass]] = [
    Thresholds,
    Words,
    AnyOf,
    Dnf,
    Trees,
    Programs,
    AllFunctions,
    RealThresholds,
    Features,
    Halfspaces,
    Dots,
    Lamps,
    Experts,
    Chances,
    Tiller,
    Rates,
    Pool,
    Clusters,
    Spirals,
    Witnesses,
    Cafes,
    Films,
    Recipes,
    Quartets,
    Networks,
]
CLASSES: dict[str, type[HypothesisClass]] = {cls.model_fields["kind"].default: cls for cls in _ALL}


def read_class(raw: Any) -> HypothesisClass:
    """The class that a JSON object such as {"kind": "words", "n": 16} names."""
    kind = raw.get("kind") if isinstance(raw, dict) else None
    if not isinstance(kind, str) or kind not in CLASSES:
        raise Invalid(f"class.kind must be one of {', '.join(CLASSES)}, not {quote(kind)}.")
    try:
        return _shared(CLASSES[kind].model_validate(raw))
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(["class", *(str(part)[:40] for part in fault["loc"])])
        cause = fault["msg"].removeprefix("Value error, ").rstrip(".")
        raise Invalid(f"{where}: {cause}.") from None


@lru_cache(maxsize=1024)
def _shared(hypotheses: HypothesisClass) -> HypothesisClass:
    """One object for equal classes, so that caches match their keys by identity."""
    return hypotheses


def examples_of(kind: str) -> list[HypothesisClass]:
    return [read_class({"kind": kind, **params}) for params in CLASSES[kind].examples]
