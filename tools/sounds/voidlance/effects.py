"""The mono effects and their mix. Players' weapons are bright and enemies' hollow."""

from collections.abc import Callable

import numpy as np

from desk import Voice
from sources import blast, debris, metal, rumble
from synth import Rng, Wave, after, burst, clock, echo, fade, layer, modes, noise, ring_out, sine, thump
from voidlance.instruments import bell, blip, crash, lead, pad, saw


def zap(length: float, start: float, end: float, stride: int = 1) -> Wave:
    """A buzz that glides from one pitch to another as it dies."""
    pitch = end * (start / end) ** np.exp(-4 * clock(length) / length)
    return ring_out(saw(pitch, 3 * pitch, stride), 0.002)


def run(voice: Voice, notes: tuple[int, ...], gap: float, held: float) -> Wave:
    return layer(*(after(i * gap, voice(note, held)) for i, note in enumerate(notes)))


def lance(rng: Rng, level: int) -> Wave:
    """Each level of charge is longer and deeper."""
    length, pitch = 0.1 + 0.3 * level, 260 / level
    beam = layer(*(zap(length, 2400 * detune, pitch * detune) for detune in (1, 1.02, 1.5)))
    air = burst(rng, length, 1500, 7000) * (1 + 0.5 * np.sin(2 * np.pi * 38 * clock(length)))
    punch = 0.5 * level * thump(length * 0.7, 240, 55)
    return echo(rng, np.tanh(layer(beam, 0.6 * air, punch)), length, 0.25)


def missile(rng: Rng) -> Wave:
    return layer(fade(0.3 * noise(rng, 0.3, 900, 4500), 0.03, 0.26), 0.6 * zap(0.25, 220, 900))


def boss_blast(rng: Rng) -> Wave:
    """A chain of ruptures under a rising whine, then the hull goes."""
    chain = (after(0.17 * i, 0.45 * blast(rng, 0.6, rng.uniform(80, 140), 1.5)) for i in range(5))
    whine = fade(0.16 * sine(200 * 9 ** clock(0.95)), 0.7, 0.05)
    end = layer(blast(rng, 3.2, 40, 2), 0.7 * zap(2.4, 700, 36), 0.25 * debris(rng, metal, 30, 2.2, 900))
    roar = 0.5 * rumble(rng, 3.4, 35, 200)
    return layer(blast(rng, 1, 60, 2), *chain, whine, after(0.95, layer(end, roar)))


def ship_lost(rng: Rng) -> Wave:
    t = clock(1.2)
    wail = saw(880 * 0.12**t * (1 + 0.07 * np.sin(2 * np.pi * 15 * t)), 2400, 2)
    return layer(blast(rng, 1.3, 66, 2), fade(0.5 * wail * np.exp(-t), 0.01, 0.6))


def pod_dock(rng: Rng) -> Wave:
    latch = layer(metal(rng, 620, 0.14), thump(0.14, 260, 110), 0.5 * run(blip, (69, 76), 0.06, 0.1))
    return layer(0.6 * metal(rng, 930, 0.05), after(0.05, latch))


def warning(rng: Rng) -> Wave:
    """Three whoops, each a pair of horns a tritone apart."""
    pitch = np.interp(clock(0.68), (0, 0.4, 0.68), (260, 494, 480))
    whoop = fade(saw(pitch, 2200) + 0.6 * saw(pitch / 2**0.5, 1500, 2), 0.04, 0.1)
    return echo(rng, layer(*(after(0.8 * i, whoop) for i in range(3))), 0.7, 0.25)


def stage_clear(rng: Rng) -> Wave:
    """Up through C and D major to rest on E major."""
    climb = layer(run(lead, (67, 72, 76, 69, 74, 78), 0.15, 0.12), 0.6 * run(lead, (48, 50), 0.45, 0.4))
    chord = layer(lead(80, 1.3), 0.5 * lead(71, 1.3), 0.5 * run(pad, (40, 52, 59, 64), 0, 1.5))
    sparkle = 0.4 * run(bell, (76, 80, 83, 88, 92), 0.09, 0.5)
    return echo(rng, layer(climb, after(0.9, layer(chord, sparkle, 0.5 * crash(rng)))), 1.2, 0.3)


# Each effect's level, as the RMS of its loudest tenth of a second in dBFS, and its recipe.
EFFECTS: dict[str, tuple[float, Callable[[Rng], Wave]]] = {
    "shot": (-28, lambda _: zap(0.09, 2100, 520)),
    "lance_1": (-20, lambda r: lance(r, 1)),
    "lance_2": (-16, lambda r: lance(r, 2)),
    "lance_3": (-12.5, lambda r: lance(r, 3)),
    "charged": (-23, lambda _: run(blip, (81, 88), 0.045, 0.12)),
    "missile": (-27, missile),
    "enemy_shot": (-29, lambda _: zap(0.11, 760, 230, 2)),
    "hit": (-30, lambda r: layer(burst(r, 0.05, 900, 4500), 0.6 * thump(0.06, 620, 260))),
    "deflect": (-31, lambda r: layer(modes(0.1, 2350, (1, 1.41, 2.2)), burst(r, 0.012, 3000, 8000))),
    "burst": (-19, lambda r: layer(blast(r, 0.42, 125, 1.6), 0.5 * zap(0.2, 900, 110))),
    "blast": (-13, lambda r: layer(blast(r, 1.3, 60, 1.8), 0.5 * zap(0.7, 600, 55),
                                   0.2 * debris(r, metal, 12, 0.8, 1100))),
    "boss_blast": (-8.5, boss_blast),
    "ship_lost": (-12, ship_lost),
    "pickup": (-18, lambda r: echo(r, run(blip, (72, 76, 79, 84, 88), 0.048, 0.14), 0.4, 0.25)),
    "pod_dock": (-20, pod_dock),
    "pod_launch": (-20, lambda r: layer(thump(0.16, 300, 90), zap(0.34, 160, 1100, 2),
                                        0.6 * burst(r, 0.3, 700, 4000))),
    "warning": (-16, warning),
    "checkpoint": (-20, lambda r: echo(r, run(bell, (76, 83, 88), 0.11, 0.1), 0.6, 0.25)),
    "stage_clear": (-15, stage_clear),
    "click": (-29, lambda _: layer(zap(0.04, 1100, 880, 2), after(0.03, zap(0.06, 1320, 1320, 2)))),
    "hover": (-40, lambda _: zap(0.04, 1500, 1760, 2)),
}  # fmt: skip
