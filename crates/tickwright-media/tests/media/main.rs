//! The media crate's tests.

mod assets;
mod audio;
mod input;
mod render;

use std::borrow::Cow;
use tickwright_sim::{Error, Files, Layer};

/// Files in memory.
struct Shelf(Vec<(String, Vec<u8>)>);

impl Layer for Shelf {
    fn name(&self) -> &str {
        ""
    }

    fn paths(&self) -> Vec<String> {
        self.0.iter().map(|(path, _)| path.clone()).collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        Ok(self.0.iter().find(|(known, _)| known == path).map(|(_, bytes)| bytes.clone().into()))
    }
}

impl Files for Shelf {
    fn layers(&self) -> Vec<&dyn Layer> {
        vec![self]
    }
}

/// Waits until a twentieth of a second of music and ambience can be read with no gap.
#[expect(clippy::disallowed_methods, reason = "it waits for another thread")]
fn wait_for_decoding(mixer: &tickwright_media::Mixer) {
    let began = std::time::Instant::now();
    // What is heard is reckoned from the start of the last reading.
    while mixer.seconds_ahead() < 0.1 {
        assert!(began.elapsed().as_secs() < 60, "nothing is decoded");
        std::thread::yield_now();
    }
}
