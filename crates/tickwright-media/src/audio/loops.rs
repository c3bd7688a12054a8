use super::{decibels, over, sounds::Stream};
use kira::sound::{FromFileError, streaming::StreamingSoundHandle};
use kira::track::TrackHandle;
use std::collections::HashMap;
use tickwright_sim::Name;

/// A bus of streamed loops that fade in and out as they are wanted.
pub struct Loops {
    pub bus: TrackHandle,
    fade_ms: u64,
    /// With its loudness. One that could not start has no handle, and is not tried again.
    playing: HashMap<Name, (f32, Option<StreamingSoundHandle<FromFileError>>)>,
}

impl Loops {
    pub fn new(bus: TrackHandle, fade_ms: u64) -> Self {
        Self { bus, fade_ms, playing: HashMap::new() }
    }

    pub fn follow(&mut self, library: &HashMap<Name, Stream>, wanted: &[(Name, f32)]) {
        // kira fades in decibels. Easing keeps both sides of a cross-fade audible in its middle.
        let fade = |easing: kira::Easing| kira::Tween { easing, ..over(self.fade_ms) };
        let unwanted =
            self.playing.extract_if(|name, _| wanted.iter().all(|(wanted, _)| wanted != name));
        unwanted
            .filter_map(|(_, (_, handle))| handle)
            .for_each(|mut handle| handle.stop(fade(kira::Easing::InPowi(4))));
        for &(name, loudness) in wanted {
            let (current, handle) = self.playing.entry(name).or_insert_with(|| {
                let sound = library.get(&name).and_then(|stream| stream.open().ok());
                let sound = sound.map(|sound| {
                    sound
                        .loop_region(..)
                        .volume(decibels(loudness))
                        .fade_in_tween(fade(kira::Easing::OutPowi(4)))
                });
                (loudness, sound.and_then(|sound| self.bus.play(sound).ok()))
            });
            if let Some(handle) = handle.as_mut().filter(|_| (*current - loudness).abs() > 0.01) {
                *current = loudness;
                handle.set_volume(decibels(loudness), over(100));
            }
        }
    }
}
