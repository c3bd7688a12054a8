//! New game data in the middle of a match, and mods for guests.

use super::Host;
use crate::mods::DOWNLOAD_LIMIT;
use crate::role::{Context, Lane, PeerId};
use crate::text::clean_line;
use crate::wire::ToGuest;
use crate::{Error, Mode};
use tickwright_sim::{Content, Frame, Line};

impl Host {
    /// In the lobby an edit waits for the first frame, and guests are held to what that will bring.
    pub(super) fn newest_content(&self) -> &Content {
        self.reload.as_ref().unwrap_or(self.timeline.world().content())
    }

    /// Puts the data that waits into `frame`, if a copy of the world survives it.
    pub(super) fn add_reload(
        &mut self,
        context: &mut Context,
        frame: &mut Frame,
    ) -> Result<(), String> {
        let world = self.timeline.world();
        let Some(content) = self.reload.take().filter(|new| new.hash() != world.content().hash())
        else {
            return Ok(());
        };
        frame.reload = Some(content.bytes().to_vec().into());
        match self.program.step(&mut world.clone(), frame) {
            Ok(()) if self.options.mode == Mode::Snapshot => {
                // Behind `Admitted`, which may still be on its way.
                let message = ToGuest::Reloaded(content.bytes().to_vec().into());
                self.members.keys().for_each(|&peer| context.send(peer, Lane::Bulk, &message));
            }
            Ok(()) => {}
            Err(why) => {
                frame.reload = None;
                return Err(clean_line(&format!("not reloaded: {why}")));
            }
        }
        Ok(())
    }

    /// Snapshot clients run no scripts, and would not hear what those tell the players.
    pub(super) fn relay_lines(&self, context: &mut Context) {
        for line in self.timeline.world().lines().iter() {
            if let Line::Announcement(text) | Line::Warning(text) = line {
                self.broadcast(context, &ToGuest::Info(text.clone()));
            }
        }
    }

    /// Nor would they see the scripts' banners, and neither would a player who is shown a view.
    pub(super) fn relay_banners(&mut self, context: &mut Context) {
        let replication = self.program.replication();
        if self.options.mode != Mode::Snapshot && !replication.keeps_secrets() {
            return;
        }
        let banners = (replication.banners)(self.timeline.world());
        // A banner can change in every tick, and snapshots are no more frequent than this.
        let is_due = self.tick().0.is_multiple_of(crate::snapshot::INTERVAL) || self.is_over();
        if is_due && banners != self.banners {
            self.broadcast(context, &ToGuest::Banners(banners.clone()));
            self.banners = banners;
        }
    }

    pub(super) fn send_mod(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        digest: [u8; 32],
    ) -> Result<(), Error> {
        let content = self.timeline.world().content();
        let wanted = content.mods().iter().find(|it| it.digest == digest);
        let member = self.members.get_mut(&peer).expect("the caller checked");
        let earlier = if member.fetched.0 == content.hash() { member.fetched.1 } else { 0 };
        member.fetched = (content.hash(), earlier + usize::from(wanted.is_some()));
        if member.fetched.1 > content.mods().len() {
            return Err(Error::Protocol("it asked for the same mod again".into()));
        }
        let archive = wanted
            .filter(|it| it.size <= DOWNLOAD_LIMIT)
            .and_then(|it| self.options.mods.as_ref()?.archive(it));
        context.send(peer, Lane::Bulk, &ToGuest::Mod { digest, archive: archive.map(Into::into) });
        Ok(())
    }
}
