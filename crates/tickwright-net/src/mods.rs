//! How a session reaches the mods of this machine, and how two lists of mods differ.

use crate::text::clean;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use tickwright_sim::Manifest;

/// The most bytes of mods that a guest downloads at once.
pub const DOWNLOAD_LIMIT: u64 = 48 << 20;

/// The most mods or files that one list in a message names.
const MAX_LISTED: usize = 8;
/// The most characters of a mod's name, and of a file's path, that a message shows.
const MAX_NAME_CHARS: usize = 60;
const MAX_PATH_CHARS: usize = 80;

/// The mods of this machine.
pub trait ModStore: std::fmt::Debug + Send + Sync {
    /// The mods that the player has chosen, in loading order.
    fn chosen(&self) -> Vec<Manifest>;

    /// Whether it has exactly this mod, chosen or not.
    fn has(&self, wanted: &Manifest) -> bool;

    /// That mod as one file, for a guest.
    fn archive(&self, wanted: &Manifest) -> Option<Vec<u8>>;

    /// Checks what a host has sent against `expected`, and keeps it. The player is shown an error.
    fn keep(&self, expected: &Manifest, archive: &[u8]) -> Result<(), Box<dyn std::error::Error>>;
}

/// What tells a mod from any other.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct ModId {
    name: String,
    digest: [u8; 32],
}

pub(crate) fn mod_ids(mods: &[Manifest]) -> Vec<ModId> {
    let id = |manifest: &Manifest| ModId { name: manifest.name.clone(), digest: manifest.digest };
    mods.iter().map(id).collect()
}

/// Tells a guest how the host's mods differ from its own.
pub(crate) fn describe_differences(hosts: &[Manifest], ours: &[Manifest]) -> String {
    let mut findings = Vec::new();

    let missing = names_only_in(hosts, ours);
    if !missing.is_empty() {
        findings.push(format!("you lack {missing}"));
    }
    let extra = names_only_in(ours, hosts);
    if !extra.is_empty() {
        findings.push(format!("the host does not use {extra}"));
    }

    // Where we load each of the host's mods that we have too.
    let mut our_order = Vec::new();
    let mut edited = 0;
    for theirs in hosts {
        let Some(index) = position_by_name(ours, theirs) else { continue };
        our_order.push(index);
        let own = &ours[index];
        if own.digest != theirs.digest && edited < MAX_LISTED {
            edited += 1;
            let name = printable_name(own);
            let files = files_that_differ(theirs, own);
            findings.push(format!("your {name} differs from the host's in {files}"));
        }
    }

    if !our_order.is_sorted() {
        let order = list(hosts.iter().map(printable_name));
        findings.push(format!("the host loads them in another order: {order}"));
    }
    findings.join("; ")
}

fn position_by_name(mods: &[Manifest], wanted: &Manifest) -> Option<usize> {
    mods.iter().position(|manifest| manifest.name == wanted.name)
}

fn names_only_in(these: &[Manifest], others: &[Manifest]) -> String {
    let unmatched = these.iter().filter(|manifest| position_by_name(others, manifest).is_none());
    list(unmatched.map(printable_name))
}

fn files_that_differ(theirs: &Manifest, ours: &Manifest) -> String {
    let paths: BTreeSet<_> = theirs.files.keys().chain(ours.files.keys()).collect();
    let changed = paths.into_iter().filter(|&path| theirs.files.get(path) != ours.files.get(path));
    list(changed.map(|path| clean(path, MAX_PATH_CHARS)))
}

fn printable_name(manifest: &Manifest) -> String {
    clean(&manifest.name, MAX_NAME_CHARS)
}

/// The first few names, and how many more there are.
fn list(names: impl Iterator<Item = String>) -> String {
    let names: Vec<_> = names.collect();
    if names.len() <= MAX_LISTED {
        return names.join(", ");
    }
    format!("{} and {} more", names[..MAX_LISTED].join(", "), names.len() - MAX_LISTED)
}
