//! Finding a kind of asset among a game's files, and decoding them on every core.

use crate::Error;
use std::borrow::Cow;
use std::collections::BTreeMap;
use tickwright_sim::{Files, Layer};

pub struct Asset {
    /// Its path within its folder, without the extension, in lower case.
    pub name: String,
    pub path: String,
    pub bytes: Cow<'static, [u8]>,
    /// Whether a stand-in will do if it does not decode.
    is_optional: bool,
}

/// Decodes each file under `folder` that has one of `extensions`. Of those that differ only in
/// their extension, the last layer's is used, so a mod's PNG replaces the game's SVG. A mod's
/// files elsewhere are named `mods/MOD/PATH`.
pub fn decode_all<T: Send>(
    files: &dyn Files,
    folder: &str,
    extensions: &[&str],
    decode: impl Fn(&Asset) -> Result<T, String> + Sync,
) -> Result<BTreeMap<String, T>, Error> {
    let mut chosen = BTreeMap::<String, (&dyn Layer, String, bool)>::new();
    for layer in files.layers() {
        for path in layer.paths() {
            let Some((stem, extension)) =
                path.rsplit_once('.').filter(|it| extensions.contains(&it.1))
            else {
                continue;
            };
            let (name, is_optional) =
                match stem.strip_prefix(folder).and_then(|rest| rest.strip_prefix('/')) {
                    // Many kinds of DDS are not read.
                    Some(name) => (name.to_string(), extension == "dds"),
                    None if layer.name().is_empty() => continue,
                    None => (format!("mods/{}/{stem}", layer.name().to_lowercase()), true),
                };
            chosen.insert(name, (layer, path, is_optional));
        }
    }
    let read = |(name, (layer, path, is_optional)): (String, (&dyn Layer, String, bool))| {
        let bytes = layer.read(&path)?.unwrap_or_default();
        let path = if layer.name().is_empty() { path } else { format!("{}/{path}", layer.name()) };
        Ok(Asset { bytes, name, path, is_optional })
    };
    let assets = chosen.into_iter().map(read).collect::<Result<Vec<_>, Error>>()?;

    let decode = |asset: &Asset| {
        let decoded = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| decode(asset)));
        let decoded = decoded.unwrap_or_else(|_| Err("it cannot be decoded".into()));
        match decoded.map_err(|why| Error::Asset { path: asset.path.clone(), why }) {
            Err(error) if asset.is_optional => {
                tracing::warn!("{error}");
                None
            }
            decoded => Some(decoded.map(|decoded| (asset.name.clone(), decoded))),
        }
    };
    let workers = std::thread::available_parallelism().map_or(1, usize::from);
    let share = |first: usize| {
        assets.iter().skip(first).step_by(workers).filter_map(decode).collect::<Vec<_>>()
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..workers).map(|first| scope.spawn(move || share(first))).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().expect("panics are caught inside"))
            .collect()
    })
}
