//! Agreeing to the host's mods, and downloading them.
//!
//! The data and the scripts are in what the host sends of the match. A mod's own files are for its
//! images and sounds, so play does not wait for them.

use super::{HOST, JoinOptions};
use crate::mods::{DOWNLOAD_LIMIT, describe_differences};
use crate::peer::Channel;
use crate::role::Context;
use crate::text::clean_line;
use crate::wire::ToHost;
use crate::{Download, Error, ProtocolError};
use tickwright_sim::{Content, Manifest, Payload};

#[derive(Default)]
pub struct Downloads {
    /// The hash of the game data whose mods were last checked.
    checked_content: u64,
    /// The mods that are awaited. The host sends them in this order.
    requested: Vec<Manifest>,
    /// The size of those that have come since nothing was last awaited.
    completed_bytes: u64,
    /// How much has arrived of the one that is on its way.
    pub partial_bytes: u64,
    /// Whether the player has been told that edited mods are not being fetched.
    has_warned: bool,
}

/// Those of `mods` that this machine does not have.
fn missing_mods<'a>(options: &JoinOptions, mods: &'a [Manifest]) -> Vec<&'a Manifest> {
    let is_here = |manifest| options.mods.as_ref().is_some_and(|store| store.has(manifest));
    mods.iter().filter(|manifest| !is_here(manifest)).collect()
}

/// The sizes are the host's word, so their sum must not overflow.
fn total_size<'a>(mods: impl IntoIterator<Item = &'a Manifest>) -> u64 {
    mods.into_iter().map(|manifest| manifest.size).fold(0, u64::saturating_add)
}

/// Checks that the player will join a host with these mods, which are not the player's choice.
pub fn check_consent(options: &JoinOptions, hosts_mods: &[Manifest]) -> Result<(), Error> {
    let chosen = options.chosen_mods();
    let missing = missing_mods(options, hosts_mods);
    let differences = describe_differences(hosts_mods, &chosen);
    let bytes = total_size(missing.iter().copied());
    if bytes > DOWNLOAD_LIMIT {
        return Err(Error::ModsTooLarge { differences });
    }
    // Mods that are here already need no asking, unless they would displace the player's.
    if options.accept_mods || (chosen.is_empty() && missing.is_empty()) {
        Ok(())
    } else {
        Err(Error::OtherMods { differences, bytes })
    }
}

impl Downloads {
    pub fn progress(&self) -> Option<Download> {
        let next = self.requested.first()?;
        Some(Download {
            received: self.completed_bytes.saturating_add(self.partial_bytes.min(next.size)),
            total: self.completed_bytes.saturating_add(total_size(&self.requested)),
        })
    }

    /// Asks for the mods that are missing, on joining and after each hot reload.
    pub fn request_missing(
        &mut self,
        context: &mut Context,
        options: &JoinOptions,
        content: &Content,
    ) {
        if options.mods.is_none() || self.checked_content == content.hash() {
            return;
        }
        self.checked_content = content.hash();

        let mut wanted = missing_mods(options, content.mods());
        wanted.retain(|manifest| !self.requested.contains(manifest));
        if options.accept_mods && total_size(wanted.iter().copied()) <= DOWNLOAD_LIMIT {
            for manifest in wanted {
                context.send(HOST, Channel::Control, &ToHost::FetchMod(manifest.digest));
                self.requested.push(manifest.clone());
            }
        } else if !wanted.is_empty() && !self.has_warned {
            self.has_warned = true;
            context.inform(if options.accept_mods {
                "The host has edited its mods, which are too large to download"
            } else {
                "The host has edited its mods. New images and sounds come only with --accept-mods"
            });
        }
    }

    /// Takes in the host's answer to a request.
    pub fn receive(
        &mut self,
        context: &mut Context,
        options: &JoinOptions,
        digest: [u8; 32],
        archive: Option<Payload>,
    ) -> Result<(), ProtocolError> {
        let index = self.requested.iter().position(|manifest| manifest.digest == digest);
        let index = index.ok_or(ProtocolError::UnexpectedMod)?;
        let store = options.mods.as_ref().ok_or(ProtocolError::UnexpectedMod)?;
        let expected = self.requested.remove(index);
        self.partial_bytes = 0;
        if self.requested.is_empty() {
            self.completed_bytes = 0;
        } else {
            self.completed_bytes += expected.size;
        }

        let name = &expected.name;
        let Some(archive) = archive else {
            let text = format!("The host no longer has that version of the mod {name}");
            context.warn(clean_line(&text));
            return Ok(());
        };
        match store.keep(&expected, &archive) {
            Ok(()) => context.inform(clean_line(&format!("Downloaded the mod {name}"))),
            Err(error) => context.warn(clean_line(&error.to_string())),
        }
        Ok(())
    }
}
