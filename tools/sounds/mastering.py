"""The last step for every effect."""

import numpy as np
from scipy import ndimage, signal

from synth import RATE, Wave, fade, gain

# Leaves room under -1 dBFS for the encoder's overshoot.
CEILING = gain(-2.2)


def finish(wave: Wave, level: float) -> Wave:
    """Trim an effect, and bring its loudest tenth of a second to `level` under a soft ceiling."""
    wave = signal.sosfilt(signal.butter(2, 30, "high", fs=RATE, output="sos"), wave)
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
