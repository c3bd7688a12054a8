//! What the host receives from its guests, and the datagrams that carry its frames to them.

use super::Host;
use super::member::{Downlink, Wishes};
use super::resync::DesyncReport;
use crate::peer::{Channel, Incoming, PeerId, Quality};
use crate::role::Context;
use crate::text::clean_line;
use crate::wire::{
    CHECK_INTERVAL, GuestDatagram, HostDatagram, SnapshotAck, Timestamp, ToGuest, ToHost, decode,
    decode_head, encode,
};
use crate::{Phase, ProtocolError, Refusal, TICK};
use std::time::Duration;
use tickwright_sim::Mode;

/// Bytes of frames that each datagram may repeat, and how many more for each seat of the match.
const FRAME_BUDGET: usize = 200;
const FRAME_BUDGET_PER_SEAT: usize = 48;

impl Host {
    /// An error is what to send that peer away with.
    pub(super) fn receive(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
    ) -> Result<(), Refusal> {
        match incoming {
            Incoming::Connected(credentials) => {
                self.handshake.begin(context.now, peer, credentials);
            }
            Incoming::Lost(disconnect) => {
                self.note_loss(context.now, peer, &disconnect);
                self.remove(context, peer, disconnect);
            }
            Incoming::Quality(quality) => self.note_quality(peer, quality),
            Incoming::Message(bytes) => {
                if self.handshake.is_pending(peer) {
                    self.continue_handshake(context, peer, &bytes)?;
                } else if self.members.contains_key(&peer) {
                    self.receive_message(context, peer, decode(&bytes)?)?;
                }
            }
            Incoming::Datagram(bytes) => {
                if self.members.contains_key(&peer) {
                    self.receive_datagram(context, peer, &bytes)?;
                }
            }
        }
        Ok(())
    }

    pub fn note_quality(&mut self, peer: PeerId, quality: Quality) {
        if let Some(member) = self.members.get_mut(&peer) {
            member.quality = quality;
        }
    }

    fn receive_datagram(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        bytes: &[u8],
    ) -> Result<(), ProtocolError> {
        let (datagram, rest) = decode_head::<GuestDatagram>(bytes)?;
        if datagram.round != self.members[&peer].round {
            return Ok(());
        }
        if datagram.round != self.round() {
            // The lobby has changed while it was loading.
            self.send_next_world(context, peer);
            return Ok(());
        }
        if !self.members[&peer].has_loaded {
            self.finish_joining(context, peer);
        }

        let clock = self.match_clock(context.now);
        let tick = self.tick();
        let level = self.timeline.world().level().number as u8;
        let member = self.members.get_mut(&peer).expect("the caller checked");
        member.heard_at = context.now;
        member.acked = member.acked.max(datagram.ack.min(tick));
        match &mut member.downlink {
            Downlink::Frames(frames) => frames.acknowledge(datagram.ack),
            Downlink::Snapshots { encoder, has_level, .. } => {
                let ack: SnapshotAck = decode(rest)?;
                if ack.level == level {
                    *has_level = true;
                    encoder.acknowledge(datagram.ack, &ack);
                }
            }
        }
        member.leads.note(clock.map(|clock| clock.since(datagram.stamp)));

        if !member.is_spectator() {
            member.intents.add(datagram.intents)?;
        }
        let has_caught_up = member.intents.through() > tick;
        if has_caught_up {
            member.expected_from = member.expected_from.min(tick + 1);
        }
        Ok(())
    }

    fn receive_message(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        message: ToHost,
    ) -> Result<(), ProtocolError> {
        let member = self.members.get_mut(&peer).expect("the caller checked");
        let is_broadcast =
            matches!(message, ToHost::Chat(_) | ToHost::TeamChat { .. } | ToHost::Sit { .. });
        if is_broadcast && !member.chat_limit.try_take(context.now) {
            return Ok(());
        }

        match message {
            ToHost::Intents(round, _) if round != member.round => {}
            ToHost::Intents(_, batch) => {
                if member.is_spectator() {
                    return Err(ProtocolError::InputFromSpectator);
                }
                member.intents.add(batch)?;
            }
            ToHost::Chat(text) => {
                let name = member.name().into();
                self.chat(context, name, &text);
            }
            ToHost::TeamChat { player, text } => {
                if let Some(speaker) = member.players.get(usize::from(player)) {
                    let name = speaker.name.clone();
                    let seat =
                        member.seats.get(usize::from(player)).or(member.seats.first()).copied();
                    self.team_chat(context, name, seat, &text);
                }
            }
            ToHost::Players(players) => {
                member.wishes.players = Some(players);
            }
            ToHost::Configure(edit) => {
                // It was not ready for this.
                let players = member.wishes.players.take();
                member.wishes = Wishes { players, edit: Some(edit), ..Wishes::default() };
            }
            ToHost::Finished => member.has_finished = true,
            ToHost::Sit { player, seat } => self.move_guest(context, peer, player.into(), seat),
            ToHost::Ready(is_ready) => member.wishes.is_ready = Some(is_ready),
            ToHost::Start => member.wishes.starts = true,
            ToHost::Desync { tick, hashes } => {
                if self.options.mode == Mode::Snapshot {
                    return Err(ProtocolError::DesyncFromSnapshotClient);
                }
                if hashes.len() as u64 > CHECK_INTERVAL {
                    return Err(ProtocolError::TooManyHashes { count: hashes.len() });
                }
                member.desync = Some(DesyncReport { last: tick, hashes });
                self.next_send = context.now;
            }
            ToHost::Report(text) => {
                if member.owes_report {
                    member.owes_report = false;
                    context.warn(format!("{} reports: {}", member.name(), clean_line(&text)));
                }
            }
            ToHost::FetchMod(digest) => self.send_mod(context, peer, digest)?,
            ToHost::Frames(_) => {}
        }
        self.grant_wishes(context, peer);
        Ok(())
    }

    /// The time of a match that is playing: tick N is confirmed when this reaches N.
    fn match_clock(&self, now: Duration) -> Option<Timestamp> {
        if self.phase != Phase::Playing {
            return None;
        }
        let group = self.next_group();
        let ticks_until_due = group.due.saturating_sub(now).div_duration_f64(TICK);
        Some(Timestamp::from_ticks(group.last.0 as f64 - ticks_until_due))
    }

    /// Sends each guest the frames that it has not acknowledged.
    pub(super) fn send_frames(&mut self, context: &mut Context) {
        let players = self.members.values().filter(|member| !member.is_spectator());
        self.input_delay.adapt(context.now, players.map(|member| member.quality));
        self.send_due_resyncs(context);

        let waiting_for = self.waiting_for(context.now);
        let budget = FRAME_BUDGET + FRAME_BUDGET_PER_SEAT * self.seats.len();
        // In lockstep a guest paces itself by the frames, and has no clock to set.
        let sends_lead = self.options.mode == Mode::Rollback;
        for (&peer, member) in self.members.iter_mut().filter(|(_, member)| member.has_loaded) {
            let Downlink::Frames(frames) = &mut member.downlink else { continue };
            let due = frames.flush(budget);
            for batch in due.stream {
                context.send(peer, Channel::Control, &ToGuest::Frames(member.round, batch));
            }
            for frames in due.datagrams {
                let datagram = HostDatagram {
                    ack: member.intents.through(),
                    round: member.round,
                    lead: if sends_lead { member.leads.take() } else { None },
                    input_delay: self.input_delay.ticks(),
                    waiting_for,
                    late_inputs: self.counters.late_inputs,
                    frames,
                };
                context.send_datagram(peer, encode(&datagram));
            }
        }
        // A confirmed tick brings this forward. The rest is in case of loss while there is none.
        self.next_send = context.now + TICK * 5 / 2;
    }
}
