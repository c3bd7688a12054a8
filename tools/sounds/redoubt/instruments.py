"""The band. A voice turns a MIDI note and a held time into a mono wave."""

from functools import cache

import numpy as np

from synth import RATE, Rng, Wave, burst, clock, fade, hertz, layer, modes, noise, seeded, thump


def bowed(pitch: float, t: Wave, cutoff: float, vibrato: float) -> Wave:
    """A sawtooth rolled off above `cutoff`, with a vibrato that sets in late."""
    cycle = np.linspace(0, 1, 2049)
    k = np.arange(1, int(9000 / pitch))[:, None]
    table = np.sum(np.sin(2 * np.pi * k * cycle) / k / (1 + (k * pitch / cutoff) ** 3), axis=0)
    bend = 1 + 0.003 * np.minimum(t / 0.7, 1) * np.sin(2 * np.pi * vibrato * t)
    return np.asarray(np.interp(np.cumsum(pitch * bend / RATE) % 1, cycle, table / np.std(table) / 2))


@cache
def horn(note: int, held: float) -> Wave:
    """Soft brass: the tone brightens just after the attack, then relaxes."""
    t, pitch = clock(held + 0.07), hertz(note)
    bright = (1 - np.exp(-t / 0.05)) * (0.55 + 0.45 * np.exp(-t / 0.25))
    players = (
        share * ((1 - bright) * bowed(p, t, pitch, v) + bright * bowed(p, t, 1200 + 2.5 * pitch, v))
        for p, v, share in ((pitch, 5.1, 1), (pitch * 1.003, 4.5, 0.3))
    )
    return fade(layer(*players) * (0.75 + 0.25 * np.exp(-t / 0.4)), 0.035, 0.12)


@cache
def flute(note: int, held: float) -> Wave:
    t, pitch = clock(held + 0.08), hertz(note)
    breath = 0.02 * noise(seeded(f"flute {note}"), held + 0.08, pitch, 4 * pitch)
    return fade(bowed(pitch, t, 1.6 * pitch, 5) * (1 + 0.08 * np.sin(31 * t)) + breath, 0.06, 0.15)


@cache
def strings(note: int, held: float) -> Wave:
    t, rng = clock(held + 0.4), seeded(f"strings {note}")
    pitches = hertz(note) * (1 + np.linspace(-0.004, 0.004, 5) + rng.normal(0, 0.0006, 5))
    desks = [np.roll(bowed(p, t, 2600, rng.uniform(4, 6)), rng.integers(60)) for p in pitches]
    return fade(layer(*desks) / 2.2, 0.3, 0.55)


@cache
def pluck(note: int, held: float) -> Wave:
    """A string plucked a fifth of the way along; its high partials die first."""
    t, pitch = clock(held + 0.25), hertz(note)
    partials = (
        np.sin(np.pi * k * 0.21) / k**1.3 * np.sin(2 * np.pi * k * pitch * t)
        * np.exp(-t * (1.6 + k * pitch / 330))
        for k in range(1, min(20, int(7000 / pitch)))
    )  # fmt: skip
    return fade(layer(*partials), 0.003, 0.25)


@cache
def timpani(note: int, held: float) -> Wave:
    mallet = 0.5 * burst(seeded("timpani"), 0.08, 100, 900)
    return layer(0.7 * modes(held + 1, hertz(note), (1, 1.5, 1.99, 2.44, 2.9)), mallet)


def snare(rng: Rng) -> Wave:
    return layer(burst(rng, 0.22, 1100, 6000), 0.45 * thump(0.11, 260, 185))


def bass_drum(rng: Rng) -> Wave:
    return layer(thump(0.45, 125, 55), 0.3 * burst(rng, 0.05, 150, 1200))


def cymbal(rng: Rng) -> Wave:
    return layer(burst(rng, 3, 3000, 8500), 0.5 * burst(rng, 1, 600, 4000))
