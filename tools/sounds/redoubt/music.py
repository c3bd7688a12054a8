"""The two scores."""

from desk import Desk, notes
from redoubt.instruments import bass_drum, cymbal, flute, horn, pluck, snare, strings, timpani
from synth import Rng, Wave

MENU_CHORDS = "F C Dm Bb F Gm Bb C Dm Am Bb F Gm C F C"
MENU_CALL = """C4:1 F4:1.5 G4:.5 A4:1 | G4:3 C4:1 | D4:1 F4:1.5 G4:.5 A4:1 | Bb4:2 A4:1 F4:1 |
    C5:2 A4:1 F4:1 | Bb4:1.5 A4:.5 G4:1 D4:1 | F4:1.5 G4:.5 F4:1 D4:1 | G4:3 r:1"""
MENU_ANSWER = """A4:1 D5:1.5 C5:.5 A4:1 | C5:3 A4:1 | Bb4:1 D5:1.5 E5:.5 F5:1 | C5:3 A4:1 |
    Bb4:1.5 C5:.5 D5:1 Bb4:1 | G4:1.5 A4:.5 G4:1 E4:1 | F4:4"""

BATTLE_CHORDS = """Dm Dm Bb A  Dm Dm Bb C Dm Gm Bb A  Dm Dm Bb C Bb Gm A Dm
    Bb F Gm Dm Bb F C C  Gm Bb A A  Dm Dm Bb C Bb Gm A Dm"""
MARCH = """D4:.75 D4:.25 A4:2 G4:.75 A4:.25 | F4:1 E4:.75 F4:.25 D4:2 |
    D4:.75 F4:.25 Bb4:2 A4:.75 Bb4:.25 | C5:1 G4:.75 E4:.25 G4:2 | """
MARCH_OPEN = """A4:.75 A4:.25 D5:2 C5:.75 D5:.25 | Bb4:1 A4:.75 Bb4:.25 G4:2 |
    F4:1 G4:.75 A4:.25 Bb4:1 D5:1 | A4:3 r:1"""
MARCH_CLOSE = """D5:.75 D5:.25 F5:2 E5:.75 F5:.25 | D5:1 Bb4:.75 A4:.25 G4:2 |
    A4:1 C#5:.75 D5:.25 E5:1 C#5:1 | D5:3 r:1"""
LULL = """F5:2 D5:1 F5:1 | A5:1.5 G5:.5 F5:1 C5:1 | D5:2 G5:1.5 F5:.5 | F5:1 E5:1 D5:2 |
    D5:1 F5:1 Bb5:2 | A5:1.5 G5:.5 F5:1 A5:1 | G5:2 E5:1 D5:1 | C5:3 r:1"""
RALLY = """G3:.75 G3:.25 Bb3:1 D4:2 | Bb3:.75 Bb3:.25 D4:1 F4:2 |
    A3:.75 C#4:.25 E4:1 A4:2 | A4:.75 A4:.25 A4:1 G4:1 E4:1"""


class Band(Desk):
    """A desk with the parts that both scores use."""

    def second_horn(self, bar: int, tune: str, level: float) -> None:
        """Shadow a tune with the nearest chord tone a third or more below."""
        for beat, note, length in notes(bar, tune):
            below = self.voicing(int(beat // 4), note - 26)[-1]
            self.play(horn, beat, below, length * 0.94, level, -0.35)

    def pad(self, bar: int, lowest: int, level: float) -> None:
        for note, pan in zip(self.voicing(bar, lowest), (0.55, 0, -0.55)):
            self.play(strings, 4 * bar, note, 4, level, pan)

    def roll(self, bar: int, level: float) -> None:
        """A timpani roll that swells through the second half of a bar."""
        for i in range(12):
            self.play(timpani, 4 * bar + 2 + i / 6, self.root(bar, 41), 0.1, level - 11 + i, -0.2)


def menu(rng: Rng) -> Wave:
    """F major: a lone horn over harp and strings, then the whole band answers."""
    desk = Band(rng, 84, MENU_CHORDS)
    desk.tune(horn, 0, MENU_CALL, -4)
    desk.tune(horn, 8, MENU_ANSWER, -4)
    desk.tune(flute, 8, MENU_ANSWER, -15, 12)
    desk.second_horn(8, MENU_ANSWER, -11)
    for bar in range(16):
        full = 8 <= bar < 15
        desk.pad(bar, 53, -14 if full else -17)
        desk.play(strings, 4 * bar, desk.root(bar, 36), 4, -12)
        desk.play(pluck, 4 * bar, desk.root(bar, 36), 3, -5)
        for i, step in enumerate((0, 1, 2, 3, 4, 3, 2, 1)):
            desk.play(pluck, 4 * bar + i / 2, desk.voicing(bar, 57)[step], 2, -8, step / 5 - 0.6)
        if bar % 4 == 0 or full:
            desk.play(timpani, 4 * bar, desk.root(bar, 41), 1, -9, -0.2)
        for beat in (2, 2.75, 3) if full else ():
            desk.put(4 * bar + beat, snare(rng), -19, 0.3)
    desk.roll(7, -12)
    desk.put(32, cymbal(rng), -19, 0.4)
    return desk.master(2.6, 0.18)


def battle(rng: Rng) -> Wave:
    """D minor: drums, the march twice, a lull, a rally, and the march in full."""
    desk = Band(rng, 108, BATTLE_CHORDS)
    desk.tune(horn, 4, MARCH + MARCH_OPEN, -4)
    desk.tune(flute, 20, LULL, -8)
    desk.tune(horn, 28, RALLY, -4)
    for bar, level in ((12, -3), (32, -2)):
        desk.tune(horn, bar, MARCH + MARCH_CLOSE, level)
        desk.second_horn(bar, MARCH + MARCH_CLOSE, level - 6)
    desk.tune(horn, 32, MARCH + MARCH_CLOSE, -8, -12)
    desk.tune(flute, 32, MARCH + MARCH_CLOSE, -12, 12)
    # The accompaniment's level in each bar.
    arc = [-2] * 12 + [0] * 8 + [-5] * 8 + [-3, -2, -1, 0] + [1] * 8
    for bar, level in enumerate(arc):
        start, root, lull = 4 * bar, desk.root(bar, 36), 20 <= bar < 28
        desk.pad(bar, 53, level - (11 if lull else 16))
        if bar >= 30:
            desk.pad(bar, 69, level - 21)
        for beat, step in enumerate((0, 7, 0, 7)):
            desk.play(pluck, start + beat, root + step, 0.7, level - 2)
            desk.play(horn, start + beat, root + step, 0.55, level - 13)
            if beat % 2 == 0 or bar >= 30:
                desk.put(start + beat, bass_drum(rng), level - 5)
        # The strings gallop, but open into a spread chord for the lull.
        figure = "0.1.2.3.4.3.2.1." if lull else "0.002.000.003.21"
        for i, mark in enumerate(figure):
            if mark != ".":
                note = desk.voicing(bar, 57 if lull else 50)[int(mark)]
                accent = -4 if lull or i % 4 == 0 else -8
                desk.play(pluck, start + i / 4, note, 1.5 if lull else 0.1, level + accent, -0.45)
        fill = bar % 4 == 3 or bar == 30
        taps = "x...X.xxX.xxXxXX" if fill else "....x.......x.xx" if lull else "x.xxX..xx.xxX.x."
        for i, mark in enumerate(taps):
            if mark != ".":
                desk.put(start + i / 4, snare(rng), level - (4 if mark == "X" else 11), 0.3)
        if not lull and (bar % 2 == 0 or bar >= 28):
            desk.play(timpani, start, desk.root(bar, 41), 0.5, level - 7, -0.2)
    for bar, level in ((0, -15), (4, -15), (12, -11), (20, -16), (32, -8), (36, -10)):
        desk.roll((bar - 1) % 40, level + 1)
        desk.put(4 * bar, cymbal(rng), level, 0.4)
    return desk.master(1.9, 0.14)
