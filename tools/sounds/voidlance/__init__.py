"""Voidlance's recipes: lasers, explosions and synthesisers."""

from collections.abc import Callable

from synth import Rng, Wave
from voidlance import music
from voidlance.effects import EFFECTS

__all__ = ["EFFECTS", "LOOPS"]

# Each loop's compression, from 0 to 1, and its recipe.
LOOPS: dict[str, tuple[float, Callable[[Rng], Wave]]] = {
    "music/menu": (0.94, music.menu),
    "music/drift": (0.94, music.drift),
    "music/hive": (0.94, music.hive),
    "music/forge": (0.94, music.forge),
    "music/boss": (0.94, music.boss),
}
