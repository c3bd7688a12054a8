//! Finding a kind of asset among a game's files, and decoding them on every core.

use crate::error::DecodeError;
use crate::{Error, Sounds, Sprites};
use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use tickwright_sim::Files;

/// Decodes every image and sound in full, and returns all that is wrong with them.
pub fn check_assets(files: &dyn Files) -> Vec<Error> {
    let mut problems = Sprites::check(files);
    problems.extend(Sounds::check(files));
    problems
}

/// The files of one kind that the game, or one mod, has.
struct LayerFiles {
    /// The mod's name; empty for the game.
    name: String,
    files: BTreeMap<String, Cow<'static, [u8]>>,
}

/// A file that is about to be decoded.
pub struct Asset<'a> {
    /// Its path within its folder, without the extension, in lower case.
    pub name: String,
    /// Its path within its layer.
    pub path: &'a str,
    pub bytes: &'a [u8],
    /// 0 for the game's own, and higher for each later mod.
    pub layer_number: usize,
    layer: &'a LayerFiles,
    /// Whether a placeholder will do if it does not decode.
    is_optional: bool,
    warnings: Mutex<BTreeSet<String>>,
}

impl Asset<'_> {
    /// Its path, after the name of its mod.
    pub fn full_path(&self) -> String {
        match self.layer.name.as_str() {
            "" => self.path.into(),
            mod_name => format!("{mod_name}/{}", self.path),
        }
    }

    /// Notes that a part of it is left out, although the rest can be used.
    pub fn warn(&self, warning: String) {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).insert(warning);
    }

    /// The path and the bytes of the file at a path relative to this one, if that is in the same layer.
    pub fn resolve(&self, relative: &str) -> Option<(&str, &[u8])> {
        let relative = relative.to_lowercase();
        let mut parts: Vec<&str> = self.path.split('/').collect();
        parts.pop();
        for part in relative.split(['/', '\\']) {
            match part {
                "." => {}
                ".." => {
                    parts.pop()?;
                }
                _ => parts.push(part),
            }
        }
        let (path, bytes) = self.layer.files.get_key_value(&parts.join("/"))?;
        Some((path, bytes))
    }

    fn error(&self, reason: impl ToString) -> Error {
        Error::Asset { path: self.full_path(), reason: reason.to_string() }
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

    pub fn spend(&self, amount: u64) -> Result<(), DecodeError> {
        let total = self.spent.fetch_add(amount, Ordering::Relaxed) + amount;
        if total > self.millions * 1_000_000 {
            return Err(DecodeError::OverBudget { millions: self.millions, unit: self.unit });
        }
        Ok(())
    }
}

pub struct Decoded<T> {
    pub assets: BTreeMap<String, T>,
    /// Why assets that the game cannot do without are missing.
    errors: Vec<Error>,
    /// What else is missing or incomplete.
    pub warnings: Vec<Error>,
}

impl<T> Decoded<T> {
    /// The first error, if there is any.
    pub fn into_result(mut self) -> Result<Self, Error> {
        if self.errors.is_empty() { Ok(self) } else { Err(self.errors.remove(0)) }
    }

    /// The errors, and then the warnings.
    pub fn into_problems(self) -> Vec<Error> {
        self.errors.into_iter().chain(self.warnings).collect()
    }
}

/// Decodes each file under `folder` that has one of `extensions`. Of those that differ only in
/// their extension, the last layer's is used, so a mod's PNG replaces the game's SVG. A mod's
/// files elsewhere are named `mods/MOD/PATH`.
pub fn decode_all<T: Send>(
    files: &dyn Files,
    folder: &str,
    extensions: &[&str],
    decode: impl Fn(&Asset) -> Result<T, DecodeError> + Sync,
) -> Decoded<T> {
    let mut decoded = Decoded { assets: BTreeMap::new(), errors: Vec::new(), warnings: Vec::new() };
    let layers = read_layers(files, extensions, &mut decoded.errors);
    let assets = last_of_each_name(&layers, folder);
    let results = parallel_map(&assets, |asset| {
        tickwright_sim::catch_panic(|| decode(asset)).unwrap_or(Err(DecodeError::Panicked))
    });

    for (asset, result) in assets.iter().zip(results) {
        match result {
            Ok(value) => {
                decoded.assets.insert(asset.name.clone(), value);
            }
            Err(error) if asset.is_optional => decoded.warnings.push(asset.error(error)),
            Err(error) => decoded.errors.push(asset.error(error)),
        }
        let warnings = asset.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        decoded.warnings.extend(warnings.iter().map(|warning| asset.error(warning)));
    }
    decoded
}

fn read_layers(files: &dyn Files, extensions: &[&str], errors: &mut Vec<Error>) -> Vec<LayerFiles> {
    let mut layers = Vec::new();
    for layer in files.layers() {
        let mut files = BTreeMap::new();
        for path in layer.paths() {
            let Some((_, extension)) = path.rsplit_once('.') else { continue };
            if !extensions.contains(&extension) {
                continue;
            }
            match layer.read(&path) {
                Ok(bytes) => {
                    files.insert(path, bytes.unwrap_or_default());
                }
                Err(error) => errors.push(error.into()),
            }
        }
        layers.push(LayerFiles { name: layer.name().into(), files });
    }
    layers
}

fn last_of_each_name<'a>(layers: &'a [LayerFiles], folder: &str) -> Vec<Asset<'a>> {
    let mut by_name = BTreeMap::new();
    for (layer_number, layer) in layers.iter().enumerate() {
        for (path, bytes) in &layer.files {
            let Some((stem, extension)) = path.rsplit_once('.') else { continue };
            let name_in_folder = stem.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/'));
            let name = match name_in_folder {
                Some(name) => name.to_string(),
                None if layer.name.is_empty() => continue,
                None => format!("mods/{}/{stem}", layer.name.to_lowercase()),
            };

            // Some kinds of DDS are not read, and mods hold JPEGs that nothing draws.
            let is_optional =
                name_in_folder.is_none() || matches!(extension, "dds" | "jpg" | "jpeg");
            let warnings = Mutex::default();
            let asset = Asset { name, path, bytes, layer_number, layer, is_optional, warnings };
            by_name.insert(asset.name.clone(), asset);
        }
    }
    by_name.into_values().collect()
}

/// Deals the items out to a thread for each core. The results are in the order of the items.
fn parallel_map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let workers = std::thread::available_parallelism().map_or(1, usize::from);
    // As in a page, which can start no thread.
    if workers == 1 {
        return items.iter().map(work).collect();
    }
    let work_on_share = |worker: usize| -> Vec<R> {
        items.iter().skip(worker).step_by(workers).map(&work).collect()
    };

    let mut shares = Vec::new();
    std::thread::scope(|scope| {
        let threads: Vec<_> =
            (0..workers).map(|worker| scope.spawn(move || work_on_share(worker))).collect();
        for thread in threads {
            shares.push(thread.join().expect("panics are caught inside").into_iter());
        }
    });
    (0..items.len()).filter_map(|index| shares[index % workers].next()).collect()
}
