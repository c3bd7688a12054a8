//! A guest comes to terms with the host's mods.
//!
//! The data and the scripts are in what the host sends of the match. A mod's own files are for its
//! pictures and sounds, so play does not wait for them.

use super::{HOST, JoinOptions};
use crate::mods::{DOWNLOAD_LIMIT, differences};
use crate::role::{Context, Lane};
use crate::text::clean_line;
use crate::wire::ToHost;
use crate::{Download, Error, Notice};
use tickwright_sim::{Content, Manifest};

#[derive(Default)]
pub struct Downloads {
    /// The hash of the game data whose mods were last seen to.
    seen: u64,
    asked: Vec<Manifest>,
    /// The size of those that have come since nothing was last awaited.
    received: u64,
    /// Bytes of the one that is on its way.
    pub arriving: u64,
    /// Whether the player has been told that edited mods are not being fetched.
    warned: bool,
}

fn lacking<'a>(options: &JoinOptions, mods: &'a [Manifest]) -> Vec<&'a Manifest> {
    mods.iter().filter(|it| !options.mods.as_ref().is_some_and(|store| store.has(it))).collect()
}

fn size(mods: &[&Manifest]) -> u64 {
    mods.iter().fold(0, |sum, it| sum.saturating_add(it.size))
}

/// Whether to join a host that has `theirs`, which are not the player's choice.
pub fn consent(options: &JoinOptions, theirs: &[Manifest]) -> Result<(), Error> {
    let ours = options.chosen_mods();
    let lacking = lacking(options, theirs);
    let differences = differences(theirs, &ours);
    let bytes = size(&lacking);
    if bytes > DOWNLOAD_LIMIT {
        let limit = DOWNLOAD_LIMIT >> 20;
        return Err(Error::Refused(format!(
            "{differences}, and over {limit} MiB of mods are not downloaded; install them yourself"
        )));
    }
    // Mods that are here already need no asking, unless they would displace the player's.
    let is_agreed = options.accept_mods || (ours.is_empty() && lacking.is_empty());
    is_agreed.then_some(()).ok_or(Error::OtherMods { differences, bytes })
}

impl Downloads {
    pub fn progress(&self) -> Option<Download> {
        // The host sends them in the order in which they were asked for.
        let next = self.asked.first()?;
        Some(Download {
            received: self.received.saturating_add(self.arriving.min(next.size)),
            total: self.asked.iter().fold(self.received, |sum, it| sum.saturating_add(it.size)),
        })
    }

    /// Asks for what is lacking, on joining and after each hot reload.
    pub fn follow(&mut self, context: &mut Context, options: &JoinOptions, content: &Content) {
        if std::mem::replace(&mut self.seen, content.hash()) == content.hash()
            || options.mods.is_none()
        {
            return;
        }
        let mut wanted = lacking(options, content.mods());
        wanted.retain(|it| !self.asked.contains(it));
        if options.accept_mods && size(&wanted) <= DOWNLOAD_LIMIT {
            wanted
                .iter()
                .for_each(|it| context.send(HOST, Lane::Control, &ToHost::FetchMod(it.digest)));
            self.asked.extend(wanted.into_iter().cloned());
        } else if !wanted.is_empty() && !std::mem::replace(&mut self.warned, true) {
            let text = if options.accept_mods {
                "The host has edited its mods, which are too large to download"
            } else {
                "The host has edited its mods. New pictures and sounds come only with --accept-mods"
            };
            context.observer.notice(Notice::Info(text.into()));
        }
    }

    pub fn receive(
        &mut self,
        context: &mut Context,
        options: &JoinOptions,
        digest: [u8; 32],
        archive: Option<&[u8]>,
    ) -> Result<(), Error> {
        let asked =
            self.asked.iter().position(|it| it.digest == digest).map(|at| self.asked.remove(at));
        let (expected, store) = asked
            .zip(options.mods.as_ref())
            .ok_or(Error::Protocol("the host sent a mod that was not asked for".into()))?;
        self.arriving = 0;
        self.received = if self.asked.is_empty() { 0 } else { self.received + expected.size };
        let name = &expected.name;
        context.observer.notice(match archive.map(|archive| store.keep(&expected, archive)) {
            Some(Ok(())) => Notice::Info(clean_line(&format!("Downloaded the mod {name}"))),
            Some(Err(why)) => Notice::Warning(clean_line(&why)),
            None => Notice::Warning(clean_line(&format!(
                "The host no longer has that version of the mod {name}"
            ))),
        });
        Ok(())
    }
}
