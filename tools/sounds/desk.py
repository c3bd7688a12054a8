"""The desk that mixes a score. Times are beats, four to the bar.

A tune is notes as pitch:beats, with r for a rest. Chords come one to the bar.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import fft

from synth import RATE, Rng, Wave, band, gain, rms, room

Voice = Callable[[int, float], Wave]
STEPS = {name: step for step, name in enumerate("C C# D Eb E F F# G Ab A Bb B".split())}


def notes(bar: int, tune: str) -> Iterator[tuple[float, int, float]]:
    """The start, MIDI note and length of each note of a tune that begins at `bar`."""
    for number, text in enumerate(tune.split("|"), bar):
        beat = 4.0 * number
        for name, length in (word.split(":") for word in text.split()):
            if name != "r":
                yield beat, STEPS[name[:-1]] + 12 * (int(name[-1]) + 1), float(length)
            beat += float(length)
        if beat != 4 * (number + 1):
            raise ValueError(f"bar is not four beats long: {text.strip()}")


class Desk:
    """A stereo loop: whatever rings past the end, reverb included, wraps to the start."""

    def __init__(self, rng: Rng, tempo: int, chords: str, slack: float = 0.007) -> None:
        self.rng, self.beat, self.chords = rng, 60 / tempo, chords.split()
        self.slack = slack
        self.mix = np.zeros((round(4 * len(self.chords) * self.beat * RATE), 2))

    def put(self, beat: float, wave: Wave, level: float, pan: float = 0) -> None:
        """Add a wave, a little uneven in time and strength, as if played."""
        start = round((beat * self.beat + self.rng.uniform(0, self.slack)) * RATE)
        angle = (pan + 1) * np.pi / 4
        sides = gain(level + self.rng.normal(0, 0.6)) * np.array([np.cos(angle), np.sin(angle)])
        self.mix[(start + np.arange(len(wave))) % len(self.mix)] += wave[:, None] * sides

    def play(self, voice: Voice, at: float, note: int, beats: float, level: float, pan: float = 0) -> None:
        self.put(at, voice(note, beats * self.beat), level, pan)

    def root(self, bar: int, lowest: int) -> int:
        return lowest + (STEPS[self.chords[bar].removesuffix("m")] - lowest) % 12

    def voicing(self, bar: int, lowest: int) -> list[int]:
        """Two octaves of the bar's chord from `lowest` up, so that voices move by small steps."""
        triad = (0, 3 if self.chords[bar].endswith("m") else 4, 7)
        return [n for n in range(lowest, lowest + 24) if (n - self.root(bar, 0)) % 12 in triad]

    def tune(self, voice: Voice, bar: int, tune: str, level: float, shift: int = 0) -> None:
        for beat, note, length in notes(bar, tune):
            self.play(voice, beat, note + shift, length * 0.94, level, 0.1 - shift / 40)

    def master(self, reverb: float, wet: float) -> Wave:
        size, sides = len(self.mix), []
        for dry in self.mix.T:
            tail = fft.irfft(fft.rfft(dry) * fft.rfft(room(self.rng, reverb), size), size)
            sides.append(band(dry + wet * tail, 35, 12000))
        mix = np.stack(sides, axis=1)
        return mix * gain(-22) / rms(mix)
