"""Synthesise a game's effects, ambience and music.

`python3 tools/sounds GAME` rewrites all files in games/GAME/data/assets/sounds.
It needs the packages in requirements.txt. Every sound is seeded by its name, so a file
changes only when its recipe or those packages do.
"""

import argparse
from pathlib import Path

import redoubt
import voidlance
from mastering import finish
from ogg import encode
from synth import Wave, seeded

GAMES = {"redoubt": (redoubt.EFFECTS, redoubt.LOOPS), "voidlance": (voidlance.EFFECTS, voidlance.LOOPS)}


def write(game: str, name: str, wave: Wave, compression: float) -> None:
    path = Path(__file__).resolve().parents[2] / f"games/{game}/data/assets/sounds/{name}.ogg"
    path.parent.mkdir(parents=True, exist_ok=True)
    print(f"{name}.ogg: {path.write_bytes(encode(wave, compression))} bytes")


def main() -> None:
    parser = argparse.ArgumentParser(description="Synthesise a game's sounds.")
    parser.add_argument("game", choices=GAMES)
    game = parser.parse_args().game
    effects, loops = GAMES[game]
    for name, (level, recipe) in effects.items():
        write(game, name, finish(recipe(seeded(name)), level), 0.4)
    for name, (compression, recipe) in loops.items():
        write(game, name, recipe(seeded(name)), compression)


if __name__ == "__main__":
    main()
