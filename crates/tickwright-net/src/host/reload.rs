//! New game data in the middle of a match, and mods for guests.

use super::Host;
use super::member::ModRequests;
use crate::mods::DOWNLOAD_LIMIT;
use crate::peer::{Channel, PeerId};
use crate::role::Context;
use crate::wire::ToGuest;
use crate::{DebugError, ProtocolError};
use tickwright_sim::{Content, Frame, Mode, Payload};

impl Host {
    /// In the lobby an edit waits for the first frame, and guests are held to what that will bring.
    pub(super) fn newest_content(&self) -> &Content {
        self.pending_reload.as_ref().unwrap_or(self.timeline.world().content())
    }

    /// Puts any data that waits into `frame`, if a copy of the world survives it.
    pub(super) fn add_pending_reload(
        &mut self,
        context: &mut Context,
        frame: &mut Frame,
    ) -> Result<(), DebugError> {
        let Some(content) = self.pending_reload.take() else { return Ok(()) };
        let world = self.timeline.world();
        if content.hash() == world.content().hash() {
            return Ok(());
        }

        frame.reload = Some(content.bytes().to_vec().into());
        if let Err(error) = self.program.step(&mut world.clone(), frame) {
            frame.reload = None;
            return Err(DebugError::NotReloaded(error));
        }

        if self.options.mode == Mode::Snapshot {
            self.send_game_data(context, &ToGuest::Reloaded(content.bytes().to_vec().into()));
        }
        Ok(())
    }

    /// Tells the snapshot clients that have this round's world.
    pub(super) fn send_game_data(&self, context: &mut Context, message: &ToGuest) {
        for (&peer, member) in &self.members {
            if member.round == self.round() {
                // Behind `Admitted`, which may still be on its way.
                context.send(peer, Channel::Bulk, message);
            }
        }
    }

    pub(super) fn send_mod(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        digest: [u8; 32],
    ) -> Result<(), ProtocolError> {
        let content = self.timeline.world().content();
        let wanted = content.mods().iter().find(|manifest| manifest.digest == digest);

        let requests = &mut self.members.get_mut(&peer).expect("the caller checked").mod_requests;
        if requests.content_hash != content.hash() {
            *requests = ModRequests { content_hash: content.hash(), count: 0 };
        }
        if wanted.is_some() {
            requests.count += 1;
        }
        if requests.count > content.mods().len() {
            return Err(ProtocolError::ModRequestedAgain);
        }

        let mut archive = None;
        if let Some(manifest) = wanted
            && manifest.size <= DOWNLOAD_LIMIT
            && let Some(store) = &self.options.mods
        {
            archive = store.archive(manifest).map(Payload::from);
        }
        context.send(peer, Channel::Bulk, &ToGuest::Mod { digest, archive });
        Ok(())
    }
}
