"""Synthesise Redoubt's effects, ambience and music.

`python3 games/redoubt/tools/sounds` rewrites all files in games/redoubt/data/assets/sounds.
It needs the packages in requirements.txt. Every sound is seeded by its name, so a file
changes only when its recipe or those packages do.
"""

import io
import zlib
from pathlib import Path

import soundfile

from ambience import fire, wind
from effects import EFFECTS, effect
from music import battle, menu
from synth import RATE, Wave, seeded

SOUNDS = Path(__file__).resolve().parents[2] / "data" / "assets" / "sounds"
MIRROR = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def encode(wave: Wave, compression: float) -> bytes:
    buffer, channels = io.BytesIO(), wave.size // len(wave)
    with soundfile.SoundFile(
        buffer, "w", RATE, channels, "VORBIS", format="OGG", compression_level=compression
    ) as file:
        # One long write overflows the encoder's stack.
        for start in range(0, len(wave), RATE):
            file.write(wave[start : start + RATE])
    # The encoder picks a random stream serial; pin it in each page and redo the checksum.
    data, start = bytearray(buffer.getvalue()), 0
    while start < len(data):
        body = start + 27 + data[start + 26]
        end = body + sum(data[start + 27 : body])
        data[start + 14 : start + 18] = b"RDBT"
        data[start + 22 : start + 26] = bytes(4)
        # Ogg's CRC is zlib's with the bits mirrored and without the inversions.
        crc = zlib.crc32(data[start:end].translate(MIRROR), 0xFFFFFFFF) ^ 0xFFFFFFFF
        data[start + 22 : start + 26] = crc.to_bytes(4, "big").translate(MIRROR)
        start = end
    return bytes(data)


def write(name: str, wave: Wave, compression: float) -> None:
    path = SOUNDS / f"{name}.ogg"
    path.parent.mkdir(parents=True, exist_ok=True)
    print(f"{name}.ogg: {path.write_bytes(encode(wave, compression))} bytes")


if __name__ == "__main__":
    for name in EFFECTS:
        write(name, effect(name, seeded(name)), 0.4)
    # Nothing in the wind would mask the codec's error at the seam, so compress it least.
    write("ambience/wind", wind(seeded("ambience/wind")), 0.2)
    write("ambience/fire", fire(seeded("ambience/fire")), 0.2)
    write("music/menu", menu(seeded("music/menu")), 0.62)
    write("music/battle", battle(seeded("music/battle")), 0.62)
