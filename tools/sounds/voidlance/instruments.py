"""The synthesisers and the drum machine. A voice turns a MIDI note and a held time into a mono wave."""

from functools import cache

import numpy as np

from sources import metal
from synth import RATE, Rng, Wave, after, burst, clock, fade, hertz, layer, ring_out, thump


def saw(pitch: Wave, cutoff: Wave | float, stride: int = 1) -> Wave:
    """A sawtooth, or with a stride of 2 a square, through a resonant low-pass that may move."""
    phase, wave = 2 * np.pi * np.cumsum(pitch) / RATE, np.zeros(len(pitch))
    for k in range(1, min(48, int(10000 / pitch.max())) + 1, stride):
        ratio = (k * pitch / cutoff) ** 2
        wave += np.sin(k * phase) / k / np.sqrt((1 - ratio) ** 2 + 0.6 * ratio)
    return 0.55 * wave


def sung(note: int, t: Wave, depth: float) -> Wave:
    """A pitch that is reached from just below and gains vibrato as it is held."""
    vibrato = depth * np.clip(t / 0.3 - 0.5, 0, 1) * np.sin(2 * np.pi * 5.6 * t)
    return np.asarray(hertz(note) * (1 - 0.02 * np.exp(-t / 0.02) + vibrato))


@cache
def lead(note: int, held: float) -> Wave:
    t = clock(held + 0.06)
    pitch, cutoff = sung(note, t, 0.008), 2600 + 2600 * np.exp(-t / 0.15)
    wave = 0.8 * saw(pitch, cutoff) + 0.35 * saw(pitch * 1.005, cutoff, 2)
    return fade(wave * (0.75 + 0.25 * np.exp(-t / 0.1)), 0.006, 0.08)


@cache
def reed(note: int, held: float) -> Wave:
    """A hollow square that opens slowly, like a voice."""
    t = clock(held + 0.15)
    cutoff = hertz(note) * (1.5 + 2.2 * (1 - np.exp(-t / 0.25)))
    return fade(saw(sung(note, t, 0.011), cutoff, 2), 0.04, 0.2)


@cache
def growl(note: int, held: float) -> Wave:
    """A note and its fifth, overdriven together."""
    t = clock(held + 0.03)
    pitch, cutoff = np.full(len(t), hertz(note)), 700 + 1500 * np.exp(-t / 0.09)
    return fade(0.6 * np.tanh(3 * (saw(pitch, cutoff) + saw(pitch * 1.498, cutoff))), 0.003, 0.04)


@cache
def bell(note: int, held: float) -> Wave:
    t = clock(held + 0.9)
    phase = 2 * np.pi * hertz(note) * t
    tine = 1.3 * np.exp(-t / 0.35) * np.sin(2 * phase) + 0.4 * np.exp(-t / 0.04) * np.sin(7 * phase)
    return ring_out(np.sin(phase + tine), 0.002)


@cache
def blip(note: int, held: float) -> Wave:
    t = clock(held + 0.12)
    return ring_out(1.6 * saw(np.full(len(t), hertz(note)), 900 + 4200 * np.exp(-t / 0.05), 2), 0.002)


@cache
def bass(note: int, held: float) -> Wave:
    t = clock(held + 0.02)
    wave = saw(np.full(len(t), hertz(note)), 320 + 1700 * np.exp(-t / 0.07))
    return fade(np.tanh(1.5 * wave), 0.003, 0.03)


@cache
def pad(note: int, held: float) -> Wave:
    t = clock(held + 0.5)
    cutoff = 1000 + 1100 * np.sin(np.pi * t / t[-1])
    layers = (saw(np.full(len(t), hertz(note) * detune), cutoff) for detune in (0.9952, 1, 1.0061))
    return fade(layer(*layers) / 1.8, 0.3, 0.65)


def kick(rng: Rng) -> Wave:
    return layer(np.tanh(2 * thump(0.26, 190, 50)), 0.4 * burst(rng, 0.015, 1200, 5000))


def snare(rng: Rng) -> Wave:
    claps = (after(at, 0.6 * burst(rng, 0.03, 900, 4000)) for at in (0, 0.011))
    return layer(burst(rng, 0.27, 1000, 8000), 0.7 * thump(0.13, 290, 180), *claps)


def hat(rng: Rng) -> Wave:
    return burst(rng, 0.06, 6000, 11000)


def tom(rng: Rng) -> Wave:
    return layer(thump(0.3, 240, 105), 0.3 * burst(rng, 0.04, 400, 2500))


def anvil(rng: Rng) -> Wave:
    return layer(metal(rng, hertz(72), 0.6), 0.5 * metal(rng, hertz(79), 0.3))


def crash(rng: Rng) -> Wave:
    return burst(rng, 2.4, 3000, 10000)
