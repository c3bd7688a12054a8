//! Finding a kind of asset among a game's files, and decoding them on every core.

use crate::{Error, Sounds, Sprites};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use tickwright_sim::Files;

/// Decodes every picture and sound in full, and returns all that is wrong with them.
pub fn check_assets(files: &dyn Files) -> Vec<Error> {
    let mut problems = Sprites::check(files);
    problems.extend(Sounds::check(files));
    problems
}

/// The files of one kind that the game, or one mod, has.
struct LayerFiles {
    name: String,
    files: BTreeMap<String, Cow<'static, [u8]>>,
}

pub struct Asset<'a> {
    /// Its path within its folder, without the extension, in lower case.
    pub name: String,
    /// Its path within its layer.
    pub path: &'a str,
    pub bytes: &'a [u8],
    /// 0 for the game's own, and higher for each later mod.
    pub layer_number: usize,
    layer: &'a LayerFiles,
    /// Whether a stand-in will do if it does not decode.
    is_optional: bool,
    flaws: Mutex<BTreeSet<String>>,
}

impl Asset<'_> {
    /// Its path, after the name of its mod.
    pub fn full_path(&self) -> String {
        match self.layer.name.as_str() {
            "" => self.path.into(),
            layer => format!("{layer}/{}", self.path),
        }
    }

    /// Notes that a part of it is left out, although the rest can be used.
    pub fn note_flaw(&self, why: String) {
        self.flaws.lock().unwrap_or_else(PoisonError::into_inner).insert(why);
    }

    /// The file at a path relative to this one, if that is in the same layer.
    pub fn neighbour(&self, relative: &str) -> Option<(&str, &[u8])> {
        let relative = relative.to_lowercase();
        let mut parts: Vec<&str> = self.path.split('/').collect();
        parts.pop();
        for part in relative.split(['/', '\\']) {
            match part {
                "." => {}
                ".." => _ = parts.pop()?,
                _ => parts.push(part),
            }
        }
        let (path, bytes) = self.layer.files.get_key_value(&parts.join("/"))?;
        Some((path, bytes))
    }

    fn error(&self, why: String) -> Error {
        Error::Asset { path: self.full_path(), why }
    }
}

/// Bounds the memory that decoding takes, since a small file can expand without limit.
pub struct Budget {
    spent: AtomicU64,
    millions: u64,
    /// What is counted, such as "pixels".
    unit: &'static str,
}

impl Budget {
    pub fn new(millions: u64, unit: &'static str) -> Self {
        Self { spent: AtomicU64::new(0), millions, unit }
    }

    pub fn spend(&self, amount: u64) -> Result<(), String> {
        if self.spent.fetch_add(amount, Ordering::Relaxed) + amount <= self.millions * 1_000_000 {
            return Ok(());
        }
        Err(format!(
            "with it, the game and its mods have more than {} million {}",
            self.millions, self.unit
        ))
    }
}

pub struct Decoded<T> {
    pub assets: BTreeMap<String, T>,
    /// Why assets that the game cannot do without are missing.
    pub failures: Vec<Error>,
    /// What else is missing or incomplete.
    pub flaws: Vec<Error>,
}

impl<T> Decoded<T> {
    /// Itself, unless there is a failure.
    pub fn usable(mut self) -> Result<Self, Error> {
        if self.failures.is_empty() { Ok(self) } else { Err(self.failures.remove(0)) }
    }

    pub fn problems(mut self) -> Vec<Error> {
        self.failures.append(&mut self.flaws);
        self.failures
    }
}

/// Decodes each file under `folder` that has one of `extensions`. Of those that differ only in
/// their extension, the last layer's is used, so a mod's PNG replaces the game's SVG. A mod's
/// files elsewhere are named `mods/MOD/PATH`.
pub fn decode_all<T: Send>(
    files: &dyn Files,
    folder: &str,
    extensions: &[&str],
    decode: impl Fn(&Asset) -> Result<T, String> + Sync,
) -> Decoded<T> {
    let mut decoded = Decoded { assets: BTreeMap::new(), failures: Vec::new(), flaws: Vec::new() };
    let layers = read_layers(files, extensions, &mut decoded.failures);
    let assets = choose(&layers, folder);
    let results = on_every_core(&assets, |asset| {
        tickwright_sim::caught(|| decode(asset))
            .unwrap_or_else(|_| Err("it cannot be decoded".into()))
    });
    for (asset, result) in assets.iter().zip(results) {
        match result {
            Ok(value) => _ = decoded.assets.insert(asset.name.clone(), value),
            Err(why) if asset.is_optional => decoded.flaws.push(asset.error(why)),
            Err(why) => decoded.failures.push(asset.error(why)),
        }
        let flaws = asset.flaws.lock().unwrap_or_else(PoisonError::into_inner);
        decoded.flaws.extend(flaws.iter().map(|why| asset.error(why.clone())));
    }
    decoded
}

fn read_layers(
    files: &dyn Files,
    extensions: &[&str],
    failures: &mut Vec<Error>,
) -> Vec<LayerFiles> {
    let mut layers = Vec::new();
    for layer in files.layers() {
        let mut files = BTreeMap::new();
        for path in layer.paths() {
            if path.rsplit_once('.').is_some_and(|(_, kind)| extensions.contains(&kind)) {
                match layer.read(&path) {
                    Ok(bytes) => _ = files.insert(path, bytes.unwrap_or_default()),
                    Err(error) => failures.push(error.into()),
                }
            }
        }
        layers.push(LayerFiles { name: layer.name().into(), files });
    }
    layers
}

/// The last file of each name.
fn choose<'a>(layers: &'a [LayerFiles], folder: &str) -> Vec<Asset<'a>> {
    let mut chosen = BTreeMap::new();
    for (layer_number, layer) in layers.iter().enumerate() {
        for (path, bytes) in &layer.files {
            let Some((stem, extension)) = path.rsplit_once('.') else { continue };
            let inside = stem.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/'));
            let name = match inside {
                Some(name) => name.to_string(),
                None if layer.name.is_empty() => continue,
                None => format!("mods/{}/{stem}", layer.name.to_lowercase()),
            };
            // Some kinds of DDS are not read, and mods hold JPEGs that nothing draws.
            let is_optional = inside.is_none() || matches!(extension, "dds" | "jpg" | "jpeg");
            let flaws = Mutex::default();
            let asset = Asset { name, path, bytes, layer_number, layer, is_optional, flaws };
            chosen.insert(asset.name.clone(), asset);
        }
    }
    chosen.into_values().collect()
}

/// The results are in the order of the items.
fn on_every_core<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let workers = std::thread::available_parallelism().map_or(1, usize::from);
    let share = |first| items.iter().skip(first).step_by(workers).map(&work).collect::<Vec<_>>();
    let mut shares: Vec<_> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..workers).map(|first| scope.spawn(move || share(first))).collect();
        threads
            .into_iter()
            .map(|thread| thread.join().expect("panics are caught inside").into_iter())
            .collect()
    });
    (0..items.len()).filter_map(|at| shares[at % workers].next()).collect()
}
