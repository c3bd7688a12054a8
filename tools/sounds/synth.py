"""Signal building blocks. Times are seconds, pitches hertz and levels decibels."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import fft, signal

RATE = 44100
Wave = NDArray[np.float64]
Rng = np.random.Generator


def seeded(name: str) -> Rng:
    """A random stream per sound, so that editing one leaves the others alone."""
    return np.random.default_rng(zlib.crc32(name.encode()))


def clock(length: float) -> Wave:
    return np.arange(round(length * RATE), dtype=np.float64) / RATE


def gain(level: float) -> float:
    return float(10 ** (level / 20))


def hertz(note: int) -> float:
    return float(440 * 2 ** ((note - 69) / 12))


def rms(wave: Wave) -> float:
    return float(np.sqrt(np.mean(wave**2)))


def fade(wave: Wave, attack: float, release: float) -> Wave:
    """Ease both ends of a mono wave to zero."""
    t = clock(len(wave) / RATE)
    ramp = np.minimum(t / attack, 1) * np.minimum(t[::-1] / release, 1)
    return np.asarray(wave * np.sin(ramp * np.pi / 2) ** 2)


def ring_out(wave: Wave, attack: float = 0.0006) -> Wave:
    """Shape a mono wave as a strike that has died away by its last sample."""
    return fade(wave * np.exp(np.linspace(0, -5.5, len(wave))), attack, len(wave) / RATE / 5)


def band(wave: Wave, low: float, high: float) -> Wave:
    """Band-pass around the circle: a loop stays a loop, and DC is removed."""
    hz = fft.rfftfreq(len(wave), 1 / RATE) + 1e-9
    response = 1 / np.sqrt((1 + (low / hz) ** 6) * (1 + (hz / high) ** 6))
    return np.asarray(fft.irfft(fft.rfft(wave) * response, len(wave)))


def noise(rng: Rng, length: float, low: float, high: float) -> Wave:
    """Band-limited noise of unit RMS that loops."""
    wave = band(rng.standard_normal(round(length * RATE)), low, high)
    return wave / rms(wave)


def sine(pitch: Wave) -> Wave:
    """A sine that follows one pitch per sample."""
    return np.sin(2 * np.pi * np.cumsum(pitch) / RATE)


def burst(rng: Rng, length: float, low: float, high: float) -> Wave:
    return 0.4 * ring_out(noise(rng, length, low, high))


def thump(length: float, start: float, end: float) -> Wave:
    """A struck skin or a pressure wave: a sine that falls in pitch as it dies."""
    return ring_out(sine(end + (start - end) * np.exp(-9 * clock(length) / length)))


def modes(length: float, pitch: float, ratios: Sequence[float]) -> Wave:
    """A struck body, whose higher modes are quieter and die sooner."""
    t = clock(length)
    parts = [np.sin(2 * np.pi * pitch * r * t) * np.exp((1 - r) * t / length) / r for r in ratios]
    return ring_out(np.sum(parts, axis=0))


def layer(*parts: Wave) -> Wave:
    """Sum mono waves of any lengths."""
    total = np.zeros(max(map(len, parts)))
    for part in parts:
        total[: len(part)] += part
    return total


def after(delay: float, wave: Wave) -> Wave:
    return np.pad(wave, (round(delay * RATE), 0))


def room(rng: Rng, length: float) -> Wave:
    """A reverb's impulse response, of unit energy, that darkens as it dies."""
    tail = layer(burst(rng, length, 120, 1800), 0.7 * burst(rng, length / 2, 1800, 6000))
    return after(0.02, tail / np.linalg.norm(tail))


def echo(rng: Rng, wave: Wave, length: float, wet: float) -> Wave:
    return layer(wave, wet * signal.fftconvolve(wave, room(rng, length)))
