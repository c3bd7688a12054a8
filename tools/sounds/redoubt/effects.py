"""The mono effects and their mix."""

from collections.abc import Callable

import numpy as np
from scipy import signal

from redoubt import weapons
from sources import beep, blast, debris, metal, rumble, wood
from synth import RATE, Rng, Wave, after, burst, clock, echo, fade, layer, modes, noise
from synth import ring_out, sine, thump


def shield_down(rng: Rng) -> Wave:
    """The field shatters, and its hum stutters ever lower and slower."""
    t = clock(0.9)
    pitch = 70 + 1100 * np.exp(-4.5 * t)
    hum = (sine(pitch) + 0.5 * sine(1.5 * pitch)) * (1 + 0.7 * sine(34 - 28 * t))
    sparks = debris(rng, lambda r, p: modes(0.08, p, (1, 1.5)), 14, 0.45, 2600)
    wave = layer(fade(0.5 * hum * np.exp(-2 * t), 0.004, 0.3), burst(rng, 0.12, 1500, 8000), 0.25 * sparks)
    return echo(rng, wave, 0.3, 0.2)


def door_open(rng: Rng) -> Wave:
    """A latch, a motor, and the plate meeting its stop."""
    pitch = np.interp(clock(0.38), (0, 0.12, 0.38), (85, 150, 165))
    motor = fade(0.16 * np.tanh(4 * sine(pitch)) + 0.07 * noise(rng, 0.38, 500, 2800), 0.06, 0.06)
    stop = layer(0.6 * thump(0.16, 180, 85), 0.6 * metal(rng, 215, 0.3))
    return layer(0.6 * metal(rng, 720, 0.08), after(0.04, motor), after(0.38, stop))


def ignite(rng: Rng) -> Wave:
    """A soft rush of air, then the first crackles."""
    rush = fade(0.35 * noise(rng, 0.75, 80, 520), 0.09, 0.65)
    flare = fade(0.12 * noise(rng, 0.45, 600, 3200), 0.12, 0.32)
    crackles = debris(rng, lambda r, p: burst(r, 0.012, p, 3 * p), 22, 0.75, 1800)
    return layer(rush, flare, after(0.14, 1.3 * crackles))


def ricochet(rng: Rng) -> Wave:
    t = clock(0.42)
    pitch = (1300 + 2300 * np.exp(-7 * t)) * (1 + 0.025 * np.sin(2 * np.pi * 75 * t))
    whine = ring_out(sine(pitch + 40 * noise(rng, 0.42, 50, 500)), 0.015)
    return layer(metal(rng, 1500, 0.07), 0.6 * whine)


def build(rng: Rng) -> Wave:
    blows = (after(at, layer(0.7 * wood(rng, p), 0.2 * metal(rng, 4 * p, 0.06)))
             for at, p in ((0.12, 410), (0.25, 455)))  # fmt: skip
    return layer(wood(rng, 185, 0.2), *blows)


def repair(rng: Rng) -> Wave:
    ratchet = (after(i * 0.042, 0.6 * metal(rng, 900 + 60 * i, 0.04)) for i in range(5))
    return layer(*ratchet, after(0.25, layer(0.5 * wood(rng, 520), 0.5 * metal(rng, 1175))))


def creak(rng: Rng) -> Wave:
    """Stick and slip: an uneven train of ticks that excites a beam's resonances."""
    t = clock(0.75)
    rate = np.interp(t, (0, 0.2, 0.45, 0.6, 0.75), (38, 70, 135, 110, 42))
    turns = np.cumsum(rate * (1 + 0.09 * noise(rng, 0.75, 5, 60))) / RATE
    slips = np.diff(np.floor(turns), prepend=-1) * rng.uniform(0.55, 1, len(t))
    beam = layer(modes(0.04, 310, (1, 1.7, 2.6)), modes(0.025, 1080, (1, 1.45, 2.3)))
    return fade(signal.fftconvolve(slips, beam) * 0.5, 0.001, 0.25)


def snap(rng: Rng) -> Wave:
    tear = debris(rng, lambda r, p: wood(r, p, 0.03), 45, 0.36, 1100)
    crack = layer(1.8 * burst(rng, 0.05, 900, 7500), wood(rng, 170, 0.25), 0.6 * tear)
    return echo(rng, np.tanh(layer(crack, after(0.05, wood(rng, 290)))), 0.25, 0.2)


def reactor_blast(rng: Rng) -> Wave:
    t = clock(2.4)
    pitch = 60 + 900 * np.exp(-2.2 * t)
    dying_core = ring_out(sine(pitch) * (1 + sine(pitch * 0.51)), 0.05)
    shocks = (after(at, g * blast(rng, 3.6, p, 0.8)) for at, g, p in ((0.3, 0.9, 36), (0.8, 0.6, 44)))
    shards = after(0.4, 0.3 * debris(rng, metal, 36, 2.2, 700))
    wave = layer(blast(rng, 2.5, 50, 1.6), *shocks, 0.3 * dying_core, shards)
    return fade(wave[: 3 * RATE], 0.0005, 0.8)


def collapse(rng: Rng) -> Wave:
    falls = (after(at, g * EFFECTS["thud"][1](rng)) for at, g in ((0.3, 0.9), (0.8, 0.8), (1.4, 0.4)))
    ground = fade(0.3 * noise(rng, 2.5, 40, 260), 0.15, 2.1)
    timbers = layer(0.8 * debris(rng, wood, 40, 2.2, 260), 0.4 * debris(rng, wood, 70, 2.3, 900))
    wave = layer(0.7 * snap(rng), after(0.55, 0.5 * snap(rng)), ground, timbers, *falls)
    return fade(wave[: round(2.5 * RATE)], 0.0005, 0.25)


# Each effect's level, as the RMS of its loudest tenth of a second in dBFS, and its recipe.
EFFECTS: dict[str, tuple[float, Callable[[Rng], Wave]]] = {
    "machinegun_fire": (-21, weapons.machinegun_fire),
    "minigun_fire": (-24, weapons.minigun_fire),
    "sniper_fire": (-15, weapons.sniper_fire),
    "missile_fire": (-16, weapons.missile_fire),
    "flak_fire": (-15, weapons.flak_fire),
    "flak_burst": (-17, weapons.flak_burst),
    "laser_fire": (-15, weapons.laser_fire),
    "mortar_fire": (-14, weapons.mortar_fire),
    "cannon_fire": (-9.5, lambda r: layer(blast(r, 1.5, 58, 2.2), 0.3 * metal(r, 190, 0.8),
                                          after(0.33, 0.25 * rumble(r, 1.4, 60, 600)))),
    "bullet_hit": (-27, lambda r: layer(wood(r, 480, 0.06), burst(r, 0.09, 500, 3500))),
    "ricochet": (-26, ricochet),
    "mortar_hit": (-11.5, lambda r: layer(blast(r, 1.2, 68, 1), 0.2 * debris(r, wood, 22, 0.9, 800))),
    "cannon_hit": (-9, lambda r: layer(blast(r, 2, 44, 1.5), after(0.08, 0.5 * blast(r, 1, 60, 1)),
                                       0.3 * debris(r, wood, 36, 1.4, 520))),
    "shell_burst": (-16, lambda r: layer(blast(r, 0.6, 135, 2), 0.15 * debris(r, metal, 9, 0.4, 1400))),
    "build": (-19, build),
    "place": (-19, lambda r: layer(thump(0.2, 190, 85), 0.6 * metal(r, 260),
                                   after(0.1, 0.5 * metal(r, 780, 0.08)))),
    "complete": (-19, lambda _: layer(*(after(i * 0.085, modes(0.7, p, (1, 2, 4.01)))
                                        for i, p in enumerate((698.46, 880, 1046.5))))),
    "scrap": (-21, lambda r: layer(wood(r, 330), 1.2 * debris(r, wood, 14, 0.3, 330),
                                   0.5 * debris(r, metal, 7, 0.35, 1200))),
    "repair": (-23, repair),
    "shield_down": (-17, shield_down),
    "door_open": (-22, door_open),
    "ignite": (-20, ignite),
    "creak": (-23, creak),
    "snap": (-15, snap),
    "clang": (-15, lambda r: layer(metal(r, 235, 1.1), 0.8 * metal(r, 587, 0.7),
                                   burst(r, 0.2, 500, 5000), 0.3 * debris(r, metal, 6, 0.4, 900))),
    "thud": (-16, lambda r: layer(thump(0.4, 140, 58), burst(r, 0.45, 70, 450), 0.5 * wood(r, 150),
                                  0.06 * rumble(r, 0.5, 600, 2800))),
    "device_blast": (-12, lambda r: layer(blast(r, 1.2, 82, 1.3), 0.4 * metal(r, 310, 0.7),
                                          0.35 * debris(r, metal, 16, 0.9, 950))),
    "reactor_blast": (-8, reactor_blast),
    "collapse": (-13, collapse),
    "refuse": (-23, lambda _: layer(beep(262, 0.09), after(0.1, beep(196, 0.15)))),
    "alert": (-16, lambda _: layer(*(after(i * 0.17, beep(p, 0.18))
                                     for i, p in enumerate((587.33, 440, 587.33, 440))))),
    "click": (-30, lambda r: layer(modes(0.045, 1050, (1, 2.3)), 0.4 * burst(r, 0.012, 1500, 6000))),
    "hover": (-41, lambda _: fade(modes(0.035, 1400, (1, 2)), 0.002, 0.01)),
}  # fmt: skip
