"""The five scores. Figures and drum patterns are a bar of sixteenths, with a dot for a rest."""

from collections.abc import Callable

import numpy as np

from desk import Desk, Voice, notes
from synth import Rng, Wave, noise
from voidlance.instruments import anvil, bass, bell, blip, crash, growl, hat, kick, lead, pad, reed
from voidlance.instruments import snare, tom

MENU_CHORDS = "Am F C G Am F Dm E  F G Em Am F G E E"
MENU_CALL = """A4:1 E5:2 D5:.5 E5:.5 | C5:1.5 A4:2.5 | G4:1 E5:2 D5:.5 C5:.5 | D5:3 B4:1 |
    A4:1 E5:2 G5:1 | A5:1.5 G5:.5 F5:1 E5:1 | F5:1.5 E5:.5 D5:1 A4:1 | B4:3 r:1"""
MENU_ANSWER = """C5:1 F5:1 A5:2 | B5:1.5 A5:.5 G5:1 D5:1 | G5:2 E5:1 B5:1 | A5:3 E5:1 |
    F5:1 A5:1 C6:2 | B5:1.5 A5:.5 G5:1 B5:1 | B5:2 Ab5:2 | E5:3 r:1"""

DRIFT_CHORDS = "Em Em C D  Em C G D Em C Am B  Em C G D Em C Am B  C D Bm Em C D B B  Am C D B"
DRIFT_VERSE = """E5:.75 B4:.75 E5:.5 F#5:.5 G5:1 F#5:.5 | E5:1.5 C5:.5 G4:1 r:.5 C5:.5 |
    D5:.75 B4:.75 D5:.5 G5:1 B5:1 | A5:1.5 F#5:.5 D5:2 |
    E5:.75 B4:.75 E5:.5 F#5:.5 G5:1 A5:.5 | G5:1.5 E5:.5 C6:1 B5:1 |
    A5:.75 G5:.75 E5:.5 C5:1 E5:1 | F#5:2 Eb5:1 B4:1"""
DRIFT_CHORUS = """G5:1.5 A5:1.5 B5:1 | A5:1.5 F#5:1.5 D5:1 | F#5:1.5 A5:1.5 D6:1 | B5:3 G5:.5 A5:.5 |
    G5:1.5 C6:1.5 E6:1 | D6:1.5 A5:1.5 F#5:1 | B5:1.5 A5:1.5 F#5:1 | B5:3 r:1"""

HIVE_CHORDS = "Dm Eb Dm Eb  Dm Eb Dm Cm Bb Gm Eb A  Gm Dm Eb Bb Gm Eb A A  Dm Eb Cm A"
HIVE_CALL = """r:.5 A4:1 D5:.5 F5:1.5 D5:.5 | Eb5:1.5 G5:.5 Bb4:2 | r:.5 A4:1 D5:.5 F5:1 A5:1 |
    G5:1.5 Eb5:.5 C5:2 | D5:1.5 F5:.5 Bb5:1.5 A5:.5 | G5:1.5 D5:.5 Bb4:2 |
    G4:1 Bb4:1 Eb5:1.5 D5:.5 | C#5:3 r:1"""
HIVE_ANSWER = """Bb5:1.5 A5:1.5 G5:1 | A5:1.5 F5:1.5 D5:1 | G5:1.5 F5:.5 Eb5:1 G5:1 | F5:3 D5:1 |
    Bb5:1.5 A5:.5 Bb5:1 D6:1 | Bb5:1.5 G5:1.5 Eb5:1 | E5:1.5 G5:.5 A5:1 Bb5:1 | A5:3 r:1"""

FORGE_CHORDS = "Cm Cm Cm G  Cm Cm Ab Bb Cm Eb Fm G  Ab Bb Gm Cm Ab Fm G G  Cm Cm Ab Bb Cm Eb Fm G"
FORGE_THEME = """C4:1.5 C4:.5 G4:2 | F4:.5 Eb4:.5 D4:.5 Eb4:.5 C4:2 | C4:1.5 Eb4:.5 Ab4:1.5 G4:.5 |
    F4:1.5 D4:.5 Bb3:2 | C4:1.5 G4:.5 C5:2 | Bb4:.5 Ab4:.5 G4:.5 Ab4:.5 Bb4:2 |
    Ab4:1.5 G4:.5 F4:1 C5:1 | B4:2 G4:1 D4:1"""
FORGE_RISE = """Eb5:3 C5:1 | D5:1.5 Eb5:.5 F5:2 | G5:1.5 F5:.5 D5:1 Bb4:1 | Eb5:1.5 D5:.5 C5:2 |
    C5:1 Eb5:1 Ab5:2 | Ab5:1.5 G5:.5 F5:1 C5:1 | D5:1.5 F5:1.5 Ab5:1 | G5:3 r:1"""

BOSS_CHORDS = "Bm Bm C Bm  Bm Bm C C Bm Bm G F#  Bm Bm C C Bm Bm G F#  Em C Bm F# Em G F# F#  Bm C C# F#"
BOSS_THEME = """B4:.5 B4:.5 F#5:.75 F5:.75 D5:.5 B4:1 | D5:.5 E5:.5 F5:.5 F#5:1.5 r:1 |
    C5:.5 C5:.5 G5:.75 F#5:.75 E5:.5 C5:1 | E5:.5 F#5:.5 G5:.5 E5:1.5 r:1 |
    B5:.75 F#5:.75 D5:.5 B5:.75 F#5:.75 D5:.5 | F5:.5 F#5:.5 A5:.5 B5:1.5 A5:1 |
    G5:.75 D5:.75 B4:.5 G5:1 B5:1 | Bb5:1.5 F#5:1.5 C#5:1"""
BOSS_CLIMB = """E5:2 G5:1 B5:1 | C6:3 G5:1 | B5:1.5 F#5:1.5 D5:1 | C#5:2 F#5:2 |
    G5:2 B5:1 E6:1 | D6:3 B5:1 | C#6:1.5 Bb5:1.5 G5:1 | F#5:3 r:1"""


class Sequencer(Desk):
    """A desk that keeps strict time and repeats patterns over bars."""

    def __init__(self, rng: Rng, tempo: int, chords: str) -> None:
        super().__init__(rng, tempo, chords, slack=0)
        self.bars = range(len(self.chords))

    def melody(self, voice: Voice, bar: int, tune: str, level: float, shift: int = 0) -> None:
        """A tune with echoes that cross from left to right."""
        for beat, note, length in notes(bar, tune):
            for delay, drop, pan in ((0, 0, 0), (0.75, 13, -0.7), (1.5, 19, 0.7)):
                self.play(voice, beat + delay, note + shift, length * 0.92, level - drop, pan)

    def arpeggio(self, voice: Voice, bars: range, figure: str, lowest: int, level: float) -> None:
        """Digits count up the chord's tones from `lowest`."""
        for bar in bars:
            for at, mark in steps(bar, figure):
                note = self.voicing(bar, lowest)[int(mark)]
                self.play(voice, at, note, 0.25, level, 0.5 * float(np.sin(2.5 * at)))

    def riff(self, voice: Voice, bars: range, figure: str, lowest: int, beats: float, level: float) -> None:
        """Hexadecimal digits are semitones above the chord's root."""
        for bar in bars:
            for at, mark in steps(bar, figure):
                self.play(voice, at, self.root(bar, lowest) + int(mark, 16), beats, level)

    def drum(
        self, drum: Callable[[Rng], Wave], bars: range, pattern: str, level: float, pan: float = 0
    ) -> None:
        """X is a hard stroke and x a soft one."""
        for bar in bars:
            for at, mark in steps(bar, pattern):
                self.put(at, drum(self.rng), level - (0 if mark == "X" else 7), pan)

    def pads(self, lowest: int, level: float) -> None:
        for bar in self.bars:
            for note, pan in zip(self.voicing(bar, lowest), (-0.6, 0, 0.6)):
                self.play(pad, 4 * bar, note, 4, level, pan)

    def sections(self, bars: tuple[int, ...], level: float) -> None:
        """Lead into each of these bars with a swell and a fill, and mark it with a cymbal."""
        for bar in bars:
            swell = noise(self.rng, 4 * self.beat, 1500, 7000)
            self.put(4 * bar - 4, 0.15 * swell * np.linspace(0, 1, len(swell)) ** 3, level)
            self.drum(tom, range(bar - 1, bar), "..........xxX.XX", level + 3, -0.25)
            self.put(4 * bar, crash(self.rng), level, 0.3)


def steps(bar: int, pattern: str) -> list[tuple[float, str]]:
    if len(pattern) != 16:
        raise ValueError(f"pattern is not sixteen steps long: {pattern}")
    return [(4 * bar + i / 4, mark) for i, mark in enumerate(pattern) if mark != "."]


def menu(rng: Rng) -> Wave:
    """A minor, wide and slow: bells call, and the lead answers over a heartbeat."""
    desk = Sequencer(rng, 88, MENU_CHORDS)
    desk.melody(bell, 0, MENU_CALL, -3)
    desk.melody(reed, 0, MENU_CALL, -13, -12)
    desk.melody(lead, 8, MENU_ANSWER, -7, -12)
    desk.melody(bell, 8, MENU_ANSWER, -8)
    desk.pads(55, -14)
    desk.arpeggio(blip, desk.bars, "0.2.3.2.4.2.3.21", 57, -16)
    desk.riff(bass, range(8), "0...............", 33, 3.9, -13)
    desk.riff(bass, range(8, 16), "0.0.0.0.0.0.0.c.", 33, 0.42, -11)
    desk.drum(kick, range(4, 15), "X..x....X.......", -8)
    desk.drum(snare, range(8, 15), "....X.......X...", -12)
    desk.drum(hat, range(8, 16), "x.X.x.X.x.X.x.Xx", -18, 0.3)
    desk.sections((0, 8), -17)
    return desk.master(3.2, 0.3)


def drift(rng: Rng) -> Wave:
    """E minor, the launch: octave bass, four on the floor, and a verse that lifts into a chorus."""
    desk = Sequencer(rng, 144, DRIFT_CHORDS)
    desk.melody(lead, 4, DRIFT_VERSE, -5, -12)
    desk.melody(lead, 12, DRIFT_VERSE, -5)
    desk.melody(lead, 20, DRIFT_CHORUS, -5)
    desk.melody(reed, 20, DRIFT_CHORUS, -10, -12)
    desk.pads(55, -17)
    desk.arpeggio(blip, desk.bars, "0123012301234321", 59, -15)
    desk.arpeggio(bell, range(28, 32), "5..4..3.4..3..2.", 64, -10)
    desk.riff(bass, desk.bars, "0.c00.c00.c00.c7", 33, 0.21, -8)
    desk.drum(kick, range(28), "X...X...X...X...", -5)
    desk.drum(kick, range(28, 32), "X.........X.....", -6)
    desk.drum(snare, range(4, 28), "....X.......X...", -6)
    desk.drum(hat, desk.bars, "x.Xxx.Xxx.Xxx.Xx", -13, 0.3)
    desk.sections((0, 4, 12, 20), -12)
    return desk.master(1.8, 0.16)


def hive(rng: Rng) -> Wave:
    """D Phrygian, under water: dripping bells in threes, a broken beat, and a wavering reed."""
    desk = Sequencer(rng, 108, HIVE_CHORDS)
    desk.melody(reed, 4, HIVE_CALL, -5)
    desk.melody(reed, 12, HIVE_ANSWER, -6)
    desk.melody(bell, 12, HIVE_ANSWER, -9, -12)
    desk.pads(50, -16)
    desk.arpeggio(bell, desk.bars, "0..3..1..4..2.5.", 62, -13)
    desk.arpeggio(blip, range(12, 24), ".0.21.0..21.0.21", 53, -14)
    desk.riff(bass, desk.bars, "0..0..7...0.c.7.", 33, 0.42, -8)
    desk.drum(kick, desk.bars, "X.....x...X.....", -5)
    desk.drum(tom, desk.bars, "...x...X.x....x.", -11, -0.4)
    desk.drum(snare, range(4, 20), "........X......x", -9)
    desk.drum(hat, range(2, 22), "x.xX.xx.X.xx.Xx.", -16, 0.4)
    desk.sections((0, 4, 12), -17)
    return desk.master(3.4, 0.3)


def forge(rng: Rng) -> Wave:
    """C minor, a march of machines: overdriven fifths and anvils under a heavy theme."""
    desk = Sequencer(rng, 126, FORGE_CHORDS)
    desk.melody(lead, 4, FORGE_THEME, -4)
    desk.melody(lead, 12, FORGE_RISE, -4)
    desk.melody(lead, 20, FORGE_THEME, -5, 12)
    desk.melody(lead, 20, FORGE_THEME, -9)
    desk.pads(55, -18)
    desk.arpeggio(blip, range(12, 28), "3.013.014.013.21", 60, -14)
    desk.riff(growl, desk.bars, "0.000.00..0.0.00", 41, 0.19, -10)
    desk.riff(bass, desk.bars, "0.0.0.0...0.0.c.", 29, 0.4, -9)
    desk.drum(kick, desk.bars, "X.x...X.X.x.....", -4)
    desk.drum(snare, range(2, 28), "....X.......X...", -5)
    desk.drum(anvil, desk.bars, "....X..x....X.x.", -12, -0.35)
    desk.drum(hat, range(4, 28), "X.x.X.x.X.x.X.xx", -13, 0.35)
    desk.sections((0, 4, 12, 20), -11)
    return desk.master(2.2, 0.18)


def boss(rng: Rng) -> Wave:
    """B minor with a flat second and a tritone, at a sprint."""
    desk = Sequencer(rng, 172, BOSS_CHORDS)
    desk.melody(lead, 4, BOSS_THEME, -4, -12)
    desk.melody(lead, 12, BOSS_THEME, -4)
    desk.melody(lead, 20, BOSS_CLIMB, -5)
    desk.melody(lead, 20, BOSS_CLIMB, -10, -12)
    desk.pads(54, -18)
    desk.arpeggio(blip, range(12, 32), "5314203153142031", 59, -14)
    desk.riff(bass, desk.bars, "00c00c0000c00c67", 30, 0.2, -8)
    desk.riff(growl, range(-4, 4), "0..0..0...0.1.0.", 47, 0.45, -8)
    desk.riff(growl, range(4, 28), "0..0..0.........", 42, 0.45, -12)
    desk.drum(kick, desk.bars, "X..x..X.X.X...x.", -5)
    desk.drum(snare, desk.bars, "....X..x....X..x", -5)
    desk.drum(hat, desk.bars, "X.xxX.xxX.xxX.xx", -14, 0.3)
    desk.sections((0, 4, 12, 20, 28), -11)
    return desk.master(1.4, 0.13)
