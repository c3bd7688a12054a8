use crate::Name;

/// What should be heard at the moment, besides cues. Like a [`Canvas`](crate::Canvas) it starts
/// empty for each rendered frame; the mixer fades from one to the next.
///
/// Sounds are WAV, OGG or MP3 files under `assets/sounds/`. A cue plays the sound of its name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Soundscape {
    /// The piece under `music/` to loop.
    pub music: Option<Name>,
    /// The loops under `ambience/` to play, each with a loudness from 0 to 1.
    pub ambience: Vec<(Name, f32)>,
    /// Sounds to start now, for this player alone and from no particular place.
    pub play: Vec<Name>,
    /// When too many sounds play, those of lower priority give way. It is 0 unless listed here.
    pub priorities: Vec<(Name, i8)>,
    /// How much of the sound effects goes through a low-pass filter, from 0 to 1.
    pub muffle: f32,
    /// How much of the sound effects echoes, from 0 to 1.
    pub echo: f32,
    /// How much of the sound effects reverberates, from 0 to 1.
    pub reverb: f32,
    /// How much of the sound effects goes through a chorus, from 0 to 1.
    pub chorus: f32,
    /// How much of the sound effects is distorted, from 0 to 1.
    pub distortion: f32,
}
