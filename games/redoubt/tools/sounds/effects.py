"""The mono effects, their mix, and the wind."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage, signal

from synth import RATE, Rng, Wave, after, burst, clock, echo, fade, gain, layer, modes, noise
from synth import ring_out, rms, sine, thump

# Leaves room under -1 dBFS for the encoder's overshoot.
CEILING = gain(-2.2)


def wood(rng: Rng, pitch: float, length: float = 0.14) -> Wave:
    knock = modes(length, pitch, (1, 1.58, 2.76, 4.1, 5.4))
    return layer(0.6 * knock, burst(rng, length / 3, pitch, min(pitch * 9, 9000)))


def metal(rng: Rng, pitch: float, length: float = 0.25) -> Wave:
    plate = modes(length, pitch, (1, 1.47, 1.49, 2.09, 2.56, 3.39, 4.21, 4.25, 5.63, 7.12))
    return layer(0.35 * plate, 0.7 * burst(rng, 0.025, 1200, 8000))


def debris(rng: Rng, piece: Callable[[Rng, float], Wave], count: int, span: float, pitch: float) -> Wave:
    """Pieces that land ever more rarely and softly, within an octave of `pitch`."""
    pieces = []
    for when in rng.random(count) ** 1.6:
        strength = rng.uniform(0.3, 1) * np.exp(-2.5 * when)
        pieces.append(after(when * span, strength * piece(rng, pitch * 2 ** rng.uniform(-1, 1))))
    return layer(*pieces)


def rumble(rng: Rng, length: float, low: float, high: float) -> Wave:
    """A burst whose loudness rolls unevenly."""
    return burst(rng, length, low, high) * (1 + 0.35 * noise(rng, length, 3, 22))


def blast(rng: Rng, length: float, pitch: float, crack: float) -> Wave:
    """A crack, a punch and a roar whose high bands die first, driven into saturation."""
    wave = layer(
        crack * burst(rng, 0.07, 1000, 8000),
        1.1 * thump(min(length / 2, 0.8), pitch * 3.2, pitch),
        0.6 * rumble(rng, length * 0.35, 900, 3500),
        rumble(rng, length * 0.75, pitch * 3, pitch * 15),
        rumble(rng, length, pitch * 0.8, pitch * 4),
    )
    return echo(rng, np.tanh(1.6 * wave), length / 3, 0.3)


def beep(pitch: float, length: float) -> Wave:
    phase = 2 * np.pi * pitch * clock(length)
    return fade(np.sin(phase + 0.9 * np.sin(2 * phase)), 0.004, length * 0.6)


def machinegun_fire(rng: Rng) -> Wave:
    """Short enough to end before the next round, a tenth of a second later."""
    shot = layer(burst(rng, 0.04, 1200, 6500), burst(rng, 0.098, 200, 1800), thump(0.09, 330, 115))
    return layer(np.tanh(2 * shot), after(0.035, 0.12 * metal(rng, 1300, 0.05)))


def mortar_fire(rng: Rng) -> Wave:
    tube = modes(0.4, 172, (1, 3, 5, 7))
    puff = layer(burst(rng, 0.09, 250, 1600), 0.1 * burst(rng, 0.45, 700, 3000))
    return echo(rng, np.tanh(layer(thump(0.3, 260, 75), 0.8 * tube, puff)), 0.4, 0.2)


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
    "machinegun_fire": (-21, machinegun_fire),
    "mortar_fire": (-14, mortar_fire),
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


def effect(name: str, rng: Rng) -> Wave:
    """Render an effect, trim it, and bring it to its level under a soft ceiling."""
    level, recipe = EFFECTS[name]
    wave = signal.sosfilt(signal.butter(2, 30, "high", fs=RATE, output="sos"), recipe(rng))
    audible = np.flatnonzero(np.abs(wave) > np.abs(wave).max() * gain(-52))
    wave = fade(wave[audible[0] : audible[-1]], 0.0005, 0.01)
    # Limiting loses a little level, so settle on the drive over a few passes.
    for _ in range(4):
        limited = CEILING * np.tanh(wave / CEILING)
        power = ndimage.uniform_filter1d(limited**2, RATE // 10, mode="constant")
        wave = wave * gain(level) / np.sqrt(power.max())
    # Take out the offset that short strikes and the limiter leave, keeping both ends at zero.
    window = np.hanning(len(limited))
    return np.asarray(limited - window * limited.sum() / window.sum())


def wind(rng: Rng) -> Wave:
    """Noise bands under slow gusts. Every term repeats in 12 s, so the sum loops."""
    turn = 2 * np.pi * clock(12) / 12
    gust = 0.5 + 0.22 * np.sin(turn) + 0.17 * np.sin(3 * turn + 1) + 0.08 * np.sin(7 * turn + 4)
    wave = (0.35 + 0.7 * gust) * noise(rng, 12, 70, 420) + 0.45 * gust**2 * noise(rng, 12, 600, 2600)
    # The howl climbs through narrow bands as the gust grows.
    for strength in np.linspace(0.2, 1, 9):
        pitch = 280 + 480 * strength
        weight = strength * np.exp(-(((gust - strength) / 0.09) ** 2))
        wave += 0.4 * weight * noise(rng, 12, 2, 25) * np.sin(turn * round(12 * pitch))
    return np.asarray(wave * gain(-33) / rms(wave))
