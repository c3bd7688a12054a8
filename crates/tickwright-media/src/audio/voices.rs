//! Sound effects, of which only so many play at once.

use super::effect::Effect;
use super::{Sounds, decibels, tween_ms};
use kira::sound::{PlaybackState, static_sound::StaticSoundHandle};
use kira::track::TrackHandle;
use tickwright_sim::{Canvas, LiveCue, Name, Soundscape};

/// How many sound effects play at once.
const VOICE_LIMIT: usize = 32;
/// A cue that is first seen older than this, as after a seek or a join, is not played.
const STALE_SECONDS: f32 = 0.6;
/// A cue that leaves the list younger than this was withdrawn. Older, it only ran its course.
const WITHDRAWN_SECONDS: f32 = 2.0;
/// Beyond the view, loudness falls with this power of the distance.
const FALLOFF: f32 = 1.5;
/// How far a sound at the edge of the view is panned, and how far any is.
const PAN_AT_EDGE: f32 = 0.7;
const PAN_LIMIT: f32 = 0.9;

/// The sound effects that are playing.
pub struct Voices {
    pub bus: TrackHandle,
    /// Oldest first.
    playing: Vec<Voice>,
    newest_cue: u64,
}

struct Voice {
    handle: StaticSoundHandle,
    rank: Rank,
    cue: Option<SeenCue>,
}

/// When there are too many sounds, those of the lowest rank give way.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    priority: i8,
    loudness: f32,
}

/// The cue that started a sound.
struct SeenCue {
    id: u64,
    /// In seconds, when it was last in the list.
    age: f32,
}

/// A sound that is to be started.
struct Request {
    name: Name,
    rank: Rank,
    pan: f32,
    cue: Option<SeenCue>,
}

impl Voices {
    pub fn new(bus: TrackHandle) -> Self {
        Self { bus, playing: Vec::new(), newest_cue: 0 }
    }

    pub fn count(&self) -> usize {
        self.playing.len()
    }

    pub fn forget_cues(&mut self) {
        for mut voice in self.playing.extract_if(.., |voice| voice.cue.is_some()) {
            voice.handle.stop(tween_ms(100));
        }
        self.newest_cue = 0;
    }

    pub fn update(
        &mut self,
        sounds: &Sounds,
        soundscape: &Soundscape,
        cues: &[LiveCue],
        canvases: &[&Canvas],
    ) {
        self.playing.retain_mut(|voice| voice.keep_playing(cues));

        for &name in &soundscape.play {
            let rank = Rank { priority: i8::MAX, loudness: 1.0 };
            self.start(sounds, Request { name, rank, pan: 0.0, cue: None });
        }

        let already_heard = self.newest_cue;
        let mut requests = Vec::new();
        for cue in cues.iter().filter(|cue| cue.id > already_heard) {
            self.newest_cue = self.newest_cue.max(cue.id);
            if let Some(request) = Request::for_cue(cue, soundscape, canvases)
                && sounds.library.effects.contains_key(&request.name)
            {
                requests.push(request);
            }
        }

        // Highest first, as a sound that is stopped as it starts would still take up room in the mixer.
        requests.sort_by(|first, second| {
            let by_priority = second.rank.priority.cmp(&first.rank.priority);
            by_priority.then(second.rank.loudness.total_cmp(&first.rank.loudness))
        });
        for request in requests.into_iter().take(VOICE_LIMIT) {
            self.start(sounds, request);
        }
    }

    fn start(&mut self, sounds: &Sounds, Request { name, rank, pan, cue }: Request) {
        let Some(sound) = sounds.library.effects.get(&name).and_then(Effect::samples) else {
            return;
        };
        if self.playing.len() == VOICE_LIMIT {
            let weakest = self.weakest();
            if self.playing[weakest].rank > rank {
                return;
            }
            self.playing.remove(weakest).handle.stop(tween_ms(10));
        }

        let sound = sound.volume(decibels(rank.loudness)).panning(pan);
        if let Ok(handle) = self.bus.play(sound) {
            self.playing.push(Voice { handle, rank, cue });
        }
    }

    /// The place of the voice of the lowest rank, and among equals of the oldest.
    fn weakest(&self) -> usize {
        let mut weakest = 0;
        for (index, voice) in self.playing.iter().enumerate() {
            if voice.rank < self.playing[weakest].rank {
                weakest = index;
            }
        }
        weakest
    }
}

impl Voice {
    /// Stops the sound if its cue has been withdrawn. Returns whether it goes on.
    fn keep_playing(&mut self, cues: &[LiveCue]) -> bool {
        if let Some(seen) = &mut self.cue {
            if let Some(cue) = cues.iter().rfind(|cue| cue.id == seen.id) {
                seen.age = cue.age;
            } else if seen.age < WITHDRAWN_SECONDS {
                self.handle.stop(tween_ms(20));
                return false;
            }
        }
        self.handle.state() != PlaybackState::Stopped
    }
}

impl Request {
    /// `None` for a cue that is too old, or that has no place in the view.
    fn for_cue(live: &LiveCue, soundscape: &Soundscape, canvases: &[&Canvas]) -> Option<Self> {
        // From the middle of the nearest view, in half its widths: full loudness on screen.
        let offsets = canvases.iter().map(|canvas| {
            let half_width = canvas.pixel() * canvas.viewport().x / 2.0;
            (live.cue.at - canvas.camera.centre) / half_width
        });
        let offset = offsets.min_by(|first, second| first.length().total_cmp(&second.length()))?;
        let is_audible = live.age < STALE_SECONDS && offset.is_finite();
        if !is_audible {
            return None;
        }

        let name = live.cue.name;
        let priority = match soundscape.priorities.iter().find(|(listed, _)| *listed == name) {
            Some(&(_, priority)) => priority,
            None => 0,
        };
        let loudness = 1.0 / offset.length().max(1.0).powf(FALLOFF);
        Some(Self {
            name,
            rank: Rank { priority, loudness },
            pan: (PAN_AT_EDGE * offset.x).clamp(-PAN_LIMIT, PAN_LIMIT),
            cue: Some(SeenCue { id: live.id, age: live.age }),
        })
    }
}
