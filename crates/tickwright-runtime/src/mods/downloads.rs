//! The mods that hosts have sent, each a zip file that is named by its digest.

use crate::home::{self, Home};
use std::path::PathBuf;
use tickwright_files::{self as files, Kind};
use tickwright_mods::Mod;
use tickwright_sim::Manifest;

/// Beyond this, the downloads that were used longest ago go.
const LIMIT_MIB: u64 = 512;

pub struct Downloads {
    folder: PathBuf,
}

impl Downloads {
    pub fn new(home: &Home) -> Self {
        Self { folder: home.path("downloads") }
    }

    fn path(&self, manifest: &Manifest) -> PathBuf {
        let digest: String = manifest.digest.iter().map(|byte| format!("{byte:02x}")).collect();
        self.folder.join(format!("{digest}.zip"))
    }

    /// The mod, if it is here and whole. That counts as a use.
    pub fn open(&self, manifest: &Manifest) -> Option<Mod> {
        let path = self.path(manifest);
        let archive = home::read_limited(&path, LIMIT_MIB).ok()?;
        let unpacked = Mod::unpack(manifest, &archive).ok()?;
        files::touch(&path);
        Some(unpacked)
    }

    pub fn store(&self, download: &Mod) -> Result<(), files::Error> {
        files::create_folder(&self.folder)?;
        // Packed again, so that nothing is kept but what the digest covers.
        files::replace(&self.path(download.manifest()), Kind::Mod, &download.archive())?;
        self.prune();
        Ok(())
    }

    fn prune(&self) {
        let mut stored = Vec::new();
        for path in files::list_folder(&self.folder) {
            if let Some(details) = files::details(&path) {
                stored.push((path, details));
            }
        }
        stored.sort_by_key(|(_, details)| details.modified);

        let mut total = 0;
        for (path, details) in stored.into_iter().rev() {
            total += details.size;
            let is_download = path.extension().is_some_and(|extension| extension == "zip");
            if total > LIMIT_MIB << 20 && is_download {
                let _ = files::remove(&path, Kind::Mod);
            }
        }
    }
}
