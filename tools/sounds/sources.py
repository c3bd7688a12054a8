"""The knocks, blasts and beeps that effects are assembled from."""

from collections.abc import Callable

import numpy as np

from synth import Rng, Wave, after, burst, clock, echo, fade, layer, modes, noise, thump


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
