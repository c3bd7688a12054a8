//! The media crate's tests.

mod assets;
mod audio;
mod input;
mod render;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::time::{Duration, Instant};
use tickwright_media::Mixer;
use tickwright_sim::{Error, Files, Layer};

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// Layers of files in memory: the game's, and any mods'.
#[derive(Default)]
struct MemoryFiles {
    layers: Vec<MemoryLayer>,
}

struct MemoryLayer {
    name: &'static str,
    files: BTreeMap<String, Vec<u8>>,
}

impl MemoryFiles {
    /// A game that has these files, and no mods.
    fn of_game<P: Into<String>>(files: impl IntoIterator<Item = (P, Vec<u8>)>) -> Self {
        Self::default().with_layer("", files)
    }

    fn with_layer<P: Into<String>>(
        mut self,
        name: &'static str,
        files: impl IntoIterator<Item = (P, Vec<u8>)>,
    ) -> Self {
        let files = files.into_iter().map(|(path, bytes)| (path.into(), bytes)).collect();
        self.layers.push(MemoryLayer { name, files });
        self
    }
}

impl Files for MemoryFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        self.layers.iter().map(|layer| layer as &dyn Layer).collect()
    }
}

impl Layer for MemoryLayer {
    fn name(&self) -> &str {
        self.name
    }

    fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        Ok(self.files.get(path).map(|bytes| bytes.clone().into()))
    }
}

/// Waits until a twentieth of a second of music and ambience can be read with no gap.
#[expect(clippy::disallowed_methods, reason = "it waits for another thread")]
fn wait_for_decoding(mixer: &Mixer) {
    let deadline = Instant::now() + Duration::from_secs(60);
    // What is heard is reckoned from the start of the last reading.
    while mixer.seconds_ahead() < 0.1 {
        assert!(Instant::now() < deadline, "nothing is decoded");
        std::thread::yield_now();
    }
}
