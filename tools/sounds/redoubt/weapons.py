"""Recipes for weapons and their shots. Their levels are in effects.py."""

import numpy as np

from sources import blast, debris, metal
from synth import Rng, Wave, after, burst, clock, echo, fade, layer, modes, noise, sine, thump


def machinegun_fire(rng: Rng) -> Wave:
    """Short enough to end before the next round, a tenth of a second later."""
    shot = layer(burst(rng, 0.04, 1200, 6500), burst(rng, 0.098, 200, 1800), thump(0.09, 330, 115))
    return layer(np.tanh(2 * shot), after(0.035, 0.12 * metal(rng, 1300, 0.05)))


def mortar_fire(rng: Rng) -> Wave:
    tube = modes(0.4, 172, (1, 3, 5, 7))
    puff = layer(burst(rng, 0.09, 250, 1600), 0.1 * burst(rng, 0.45, 700, 3000))
    return echo(rng, np.tanh(layer(thump(0.3, 260, 75), 0.8 * tube, puff)), 0.4, 0.2)


def minigun_fire(rng: Rng) -> Wave:
    """Short enough to end before the next round, a twentieth of a second later."""
    shot = layer(burst(rng, 0.025, 1600, 7500), burst(rng, 0.049, 280, 2400), thump(0.048, 420, 160))
    return np.tanh(2.4 * shot)


def sniper_fire(rng: Rng) -> Wave:
    """A whip crack, its echo off the hills, and the bolt being worked."""
    crack = layer(2.5 * burst(rng, 0.045, 1500, 9000), burst(rng, 0.2, 300, 3000), thump(0.14, 380, 105))
    shot = echo(rng, np.tanh(2 * crack), 0.9, 0.4)
    bolt = (after(at, 0.1 * metal(rng, p, 0.06)) for at, p in ((0.5, 1250), (0.63, 930)))
    return layer(shot, after(0.21, 0.25 * burst(rng, 0.5, 250, 1800)), *bolt)


def missile_fire(rng: Rng) -> Wave:
    """The igniter's pop, then a motor whose hiss fades before its roar as it flies off."""
    hiss = fade(0.25 * noise(rng, 0.7, 1800, 6500), 0.06, 0.6)
    roar = fade(0.35 * noise(rng, 1.2, 160, 1500) * (1 + 0.3 * noise(rng, 1.2, 20, 70)), 0.1, 1.1)
    pop = layer(thump(0.18, 240, 80), burst(rng, 0.06, 500, 4000))
    return echo(rng, np.tanh(layer(pop, hiss, roar)), 0.3, 0.2)


def flak_fire(rng: Rng) -> Wave:
    """One barrel, then the other."""
    shots = (after(at, layer(blast(rng, 0.4, p, 1.6), 0.3 * metal(rng, 4 * p, 0.15)))
             for at, p in ((0, 105), (0.095, 96)))  # fmt: skip
    return layer(*shots)


def flak_burst(rng: Rng) -> Wave:
    """A hollow crump in open air, and a spray of fragments."""
    crump = layer(thump(0.22, 230, 88), 1.4 * burst(rng, 0.3, 180, 1100), burst(rng, 0.03, 1000, 6000))
    fragments = debris(rng, lambda r, p: metal(r, p, 0.04), 18, 0.45, 1400)
    return layer(echo(rng, np.tanh(1.8 * crump), 0.7, 0.45), after(0.04, 0.2 * fragments))


def laser_fire(rng: Rng) -> Wave:
    """A zap that settles into a beating hum and sags as the beam cuts out."""
    t = clock(1.5)
    pitch = 147 + 1100 * np.exp(-22 * t) - np.interp(t, (1.2, 1.5), (0, 70))
    hum = np.tanh(2.5 * (sine(pitch) + 0.5 * sine(2.02 * pitch)))
    whine = sine(8 * pitch) * (1 + 0.5 * np.sin(2 * np.pi * 27 * t))
    sizzle = noise(rng, 1.5, 2200, 7000) * (1 + 0.5 * noise(rng, 1.5, 15, 90))
    beam = fade(0.5 * hum + 0.13 * whine + 0.07 * sizzle, 0.004, 0.25)
    return layer(beam, 0.6 * thump(0.2, 260, 70))
