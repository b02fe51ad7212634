"""Every built-in Nature. A new one needs a file in this folder and a line in this list."""

from app.engine.adversaries.bisecting import Bisecting
from app.engine.adversaries.contrarian import Contrarian
from app.engine.adversaries.dealer import Dealer
from app.engine.adversaries.grazing import Grazing
from app.engine.adversaries.hidden_target import HiddenTarget
from app.engine.adversaries.lamplighter import Lamplighter
from app.engine.adversaries.probing import Probing
from app.engine.adversaries.splitting import Splitting
from app.engine.adversaries.weather import Gale, Storm
from app.engine.protocols import Adversary

_ALL: list[type[Adversary]] = [
    Probing,
    Splitting,
    Bisecting,
    HiddenTarget,
    Contrarian,
    Lamplighter,
    Grazing,
    Storm,
    Gale,
    Dealer,
]
ADVERSARIES = {adversary.name: adversary for adversary in _ALL}
