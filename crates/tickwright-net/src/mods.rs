//! How a session reaches the mods of this machine, and how two lists of mods differ.

use crate::text::clean;
use tickwright_sim::Manifest;

/// The most bytes of mods that a guest downloads at once.
pub const DOWNLOAD_LIMIT: u64 = 48 << 20;

/// The mods of this machine.
pub trait ModStore: std::fmt::Debug + Send + Sync {
    /// Those that the player has chosen, in loading order.
    fn chosen(&self) -> Vec<Manifest>;
    /// Whether it has exactly this one, chosen or not.
    fn has(&self, wanted: &Manifest) -> bool;
    /// That mod as one file, for a guest.
    fn archive(&self, wanted: &Manifest) -> Option<Vec<u8>>;
    /// Checks what a host has sent against `expected`, and keeps it.
    fn keep(&self, expected: &Manifest, archive: &[u8]) -> Result<(), String>;
}

/// What tells a mod from any other.
pub(crate) type Identity = (String, [u8; 32]);

pub(crate) fn identities(mods: &[Manifest]) -> Vec<Identity> {
    mods.iter().map(|it| (it.name.clone(), it.digest)).collect()
}

fn name(of: &Manifest) -> String {
    clean(&of.name, 60)
}

/// A few names, and how many more there are.
fn some(names: impl Iterator<Item = String>) -> String {
    const SHOWN: usize = 8;
    let names: Vec<_> = names.collect();
    match names.len().saturating_sub(SHOWN) {
        0 => names.join(", "),
        more => format!("{} and {more} more", names[..SHOWN].join(", ")),
    }
}

/// Says how the `host`'s mods differ from `ours`.
pub(crate) fn differences(host: &[Manifest], ours: &[Manifest]) -> String {
    let namesake =
        |of: &Manifest, among: &[Manifest]| among.iter().position(|it| it.name == of.name);
    let only = |these: &[Manifest], those: &[Manifest]| {
        some(these.iter().filter(|it| namesake(it, those).is_none()).map(name))
    };
    let missing = only(host, ours);
    let extra = only(ours, host);
    let mut found = Vec::new();
    found.extend((!missing.is_empty()).then(|| format!("you lack {missing}")));
    found.extend((!extra.is_empty()).then(|| format!("the host does not use {extra}")));
    let shared: Vec<_> = host.iter().filter_map(|it| Some((it, namesake(it, ours)?))).collect();
    for (theirs, ours) in
        shared.iter().map(|&(it, at)| (it, &ours[at])).filter(|(a, b)| a.digest != b.digest).take(8)
    {
        let paths: std::collections::BTreeSet<_> =
            theirs.files.keys().chain(ours.files.keys()).collect();
        let changed =
            paths.into_iter().filter(|path| theirs.files.get(*path) != ours.files.get(*path));
        found.push(format!(
            "your {} differs from the host's in {}",
            name(ours),
            some(changed.map(|path| clean(path, 80)))
        ));
    }
    if !shared.is_sorted_by_key(|(_, at)| at) {
        found
            .push(format!("the host loads them in another order: {}", some(host.iter().map(name))));
    }
    found.join("; ")
}
