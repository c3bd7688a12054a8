"""Redoubt's recipes: timber, gunpowder and a marching band."""

from collections.abc import Callable

from redoubt import ambience, music
from redoubt.effects import EFFECTS
from synth import Rng, Wave

__all__ = ["EFFECTS", "LOOPS"]

# Each loop's compression, from 0 to 1, and its recipe.
LOOPS: dict[str, tuple[float, Callable[[Rng], Wave]]] = {
    # Nothing in the wind would mask the codec's error at the seam, so compress it least.
    "ambience/wind": (0.2, ambience.wind),
    "ambience/fire": (0.2, ambience.fire),
    "music/menu": (0.62, music.menu),
    "music/battle": (0.62, music.battle),
}
