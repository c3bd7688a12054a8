"""Ogg Vorbis encoding that gives the same bytes every time."""

import io
import zlib

import soundfile

from synth import RATE, Wave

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
