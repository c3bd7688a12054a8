"""The mono loops that follow the camera."""

import numpy as np

from sources import wood
from synth import Rng, Wave, band, burst, clock, gain, noise, rms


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


def fire(rng: Rng) -> Wave:
    """A flickering roar under crackles and pops. Those that pass 6 s wrap, so the sum loops."""
    flicker = 1 + 0.22 * noise(rng, 6, 0.5, 9)
    wave = flicker * noise(rng, 6, 60, 380) + 0.2 * flicker**2 * noise(rng, 6, 500, 3500)
    crackles = [burst(rng, rng.uniform(0.004, 0.014), p, 3 * p) for p in rng.uniform(900, 3000, 260)]
    pops = [wood(rng, p, 0.04) for p in rng.uniform(450, 1100, 16)]
    for piece in crackles + pops:
        span = (rng.integers(len(wave)) + np.arange(len(piece))) % len(wave)
        wave[span] += (1.5 + 9 * rng.random() ** 3) * piece
    wave = band(wave, 40, 9000)
    return np.asarray(wave * gain(-30) / rms(wave))
