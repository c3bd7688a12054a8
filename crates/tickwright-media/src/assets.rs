//! Finding a kind of asset among a game's files, and decoding them on every core.

use crate::Error;
use std::borrow::Cow;
use std::collections::BTreeMap;
use tickwright_sim::Files;

pub struct Asset {
    /// Its path within its folder, without the extension, in lower case.
    pub name: String,
    pub path: String,
    pub bytes: Cow<'static, [u8]>,
}

/// Decodes each file under `folder` that has one of `extensions`. Of those that differ only in
/// their extension, the last layer's is used, so a mod's PNG replaces the game's SVG.
pub fn decode_all<T: Send>(
    files: &dyn Files,
    folder: &str,
    extensions: &[&str],
    decode: impl Fn(&Asset) -> Result<T, String> + Sync,
) -> Result<BTreeMap<String, T>, Error> {
    let name_of = |path: &str| {
        let (name, extension) = path.strip_prefix(folder)?.strip_prefix('/')?.rsplit_once('.')?;
        extensions.contains(&extension).then(|| name.to_string())
    };
    let paths = files.layers().into_iter().flat_map(|layer| layer.paths());
    let chosen: BTreeMap<String, String> =
        paths.filter_map(|path| Some((name_of(&path)?, path))).collect();
    let read = |(name, path): (String, String)| {
        Ok(Asset { bytes: files.read(&path)?.unwrap_or_default(), name, path })
    };
    let assets = chosen.into_iter().map(read).collect::<Result<Vec<_>, Error>>()?;

    let decode = |asset: &Asset| {
        let decoded = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| decode(asset)));
        let decoded = decoded.unwrap_or_else(|_| Err("it cannot be decoded".into()));
        Ok((
            asset.name.clone(),
            decoded.map_err(|why| Error::Asset { path: asset.path.clone(), why })?,
        ))
    };
    let workers = std::thread::available_parallelism().map_or(1, usize::from);
    let share =
        |first: usize| assets.iter().skip(first).step_by(workers).map(decode).collect::<Vec<_>>();
    std::thread::scope(|scope| {
        let threads: Vec<_> = (0..workers).map(|first| scope.spawn(move || share(first))).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().expect("panics are caught inside"))
            .collect()
    })
}
