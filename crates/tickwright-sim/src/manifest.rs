use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a mod consists of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    /// The name of the mod's folder.
    pub name: String,
    /// The SHA-256 of its files' paths and bytes.
    pub digest: [u8; 32],
    /// The size of all its files, in bytes.
    pub size: u64,
    /// A short hash of each file, by path, to say which differ between two copies.
    pub files: BTreeMap<String, u32>,
}
