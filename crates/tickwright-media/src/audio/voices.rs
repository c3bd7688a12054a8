use super::{Sounds, decibels, over};
use kira::sound::{PlaybackState, static_sound::StaticSoundHandle};
use kira::track::TrackHandle;
use tickwright_sim::{Canvas, LiveCue, Name, Soundscape};

/// The most short sounds that play at once.
const CAP: usize = 32;
/// A cue that is first seen older than this, as after a seek or a join, is not played.
const STALE_SECONDS: f32 = 0.6;
/// A cue that leaves the list younger than this was withdrawn. Older, it only ran its course.
const WITHDRAWN_SECONDS: f32 = 2.0;

/// The short sounds that are playing.
pub struct Voices {
    pub bus: TrackHandle,
    playing: Vec<Voice>,
    newest_cue: u64,
}

struct Voice {
    handle: StaticSoundHandle,
    /// Its priority, and then its loudness.
    rank: (i8, f32),
    /// The id of its cue and that cue's age, when last seen.
    cue: Option<(u64, f32)>,
}

impl Voices {
    pub fn new(bus: TrackHandle) -> Self {
        Self { bus, playing: Vec::new(), newest_cue: 0 }
    }

    pub fn count(&self) -> usize {
        self.playing.len()
    }

    pub fn forget_cues(&mut self) {
        self.playing
            .extract_if(.., |voice| voice.cue.is_some())
            .for_each(|mut voice| voice.handle.stop(over(100)));
        self.newest_cue = 0;
    }

    pub fn follow(
        &mut self,
        sounds: &Sounds,
        soundscape: &Soundscape,
        cues: &[LiveCue],
        picture: &Canvas,
    ) {
        self.playing.retain_mut(|voice| {
            if let Some((id, age)) = &mut voice.cue {
                match cues.iter().rfind(|cue| cue.id == *id) {
                    Some(cue) => *age = cue.age,
                    None if *age < WITHDRAWN_SECONDS => {
                        voice.handle.stop(over(20));
                        return false;
                    }
                    None => {}
                }
            }
            voice.handle.state() != PlaybackState::Stopped
        });
        let priority = |name: Name| {
            soundscape
                .priorities
                .iter()
                .find(|(listed, _)| *listed == name)
                .map_or(0, |(_, rank)| *rank)
        };
        for &name in &soundscape.play {
            self.start(sounds, name, (i8::MAX, 1.0), 0.0, None);
        }
        let mut fresh = Vec::new();
        let heard = self.newest_cue;
        for LiveCue { cue, age, id, .. } in cues.iter().filter(|cue| cue.id > heard) {
            self.newest_cue = self.newest_cue.max(*id);
            // From the middle of the picture, in half its widths: full loudness on screen.
            let offset =
                (cue.at - picture.camera.centre) / (picture.pixel() * picture.viewport().x / 2.0);
            let loudness = 1.0 / offset.length().max(1.0).powf(1.5);
            if *age < STALE_SECONDS
                && offset.is_finite()
                && sounds.0.effects.contains_key(&cue.name)
            {
                fresh.push((
                    cue.name,
                    (priority(cue.name), loudness),
                    (0.7 * offset.x).clamp(-0.9, 0.9),
                    (*id, *age),
                ));
            }
        }
        // A sound that is stopped as it starts would still take up room in the mixer.
        fresh.sort_by(|(_, a, ..), (_, b, ..)| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
        for (name, rank, pan, cue) in fresh.into_iter().take(CAP) {
            self.start(sounds, name, rank, pan, Some(cue));
        }
    }

    fn start(
        &mut self,
        sounds: &Sounds,
        name: Name,
        rank: (i8, f32),
        pan: f32,
        cue: Option<(u64, f32)>,
    ) {
        let Some(sound) = sounds.0.effects.get(&name) else { return };
        if self.playing.len() == CAP {
            // Among equals, the oldest.
            let weakest = (0..CAP).reduce(|weakest, at| {
                if self.playing[at].rank < self.playing[weakest].rank { at } else { weakest }
            });
            let Some(weakest) = weakest.filter(|&at| self.playing[at].rank <= rank) else { return };
            self.playing.remove(weakest).handle.stop(over(10));
        }
        if let Ok(handle) = self.bus.play(sound.volume(decibels(rank.1)).panning(pan)) {
            self.playing.push(Voice { handle, rank, cue });
        }
    }
}
