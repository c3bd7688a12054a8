//! Asking before a newcomer is let in, sending guests away, and who may inspect the whole world.

use super::Host;
use super::admission::Applicant;
use crate::peer::{Channel, PeerId};
use crate::role::Context;
use crate::succession::AccessList;
use crate::text::clean_name;
use crate::transport::address_block;
use crate::wire::ToGuest;
use crate::{GuestInfo, HeldSeat, Moderate, Moderation, Phase, PlayerId, Refusal};
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

/// How long the host's player has to let a guest in.
const APPROVAL_TIMEOUT: Duration = Duration::from_secs(60);
/// How many guests can wait for that.
const MAX_WAITING: usize = 8;
/// Past this many players, one that has no seat is asked about each time.
const MAX_TRUSTED: usize = 1024;
/// How often guests are told again while the host goes on inspecting.
const INSPECTION_NOTICE_INTERVAL: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Moderator {
    waiting: BTreeMap<PeerId, WaitingGuest>,
    pub access: AccessList,
    /// Until this time, every guest has been told that the host inspects the world.
    next_inspection_notice: Duration,
}

struct WaitingGuest {
    applicant: Applicant,
    deadline: Duration,
}

/// What a ban remembers of a guest.
struct GuestIdentity {
    player: PlayerId,
    address: IpAddr,
}

impl Moderator {
    pub fn is_banned(&self, player: PlayerId, address: IpAddr) -> bool {
        self.access.banned_players.contains(&player)
            || self.access.banned_addresses.contains(&address_block(address))
    }

    pub fn note_admission(&mut self, player: PlayerId) {
        if self.access.trusted.len() < MAX_TRUSTED {
            self.access.trusted.insert(player);
        }
        // The newcomer has not heard the last notice.
        self.next_inspection_notice = Duration::ZERO;
    }

    pub fn waiting_peers(&self) -> impl Iterator<Item = PeerId> {
        self.waiting.keys().copied()
    }

    /// Takes a guest off the waiting list, if it is on it.
    pub fn stop_waiting(&mut self, peer: PeerId) -> Option<Applicant> {
        self.waiting.remove(&peer).map(|waiting| waiting.applicant)
    }
}

impl Host {
    /// In the lobby the host sees who comes, and a password is an approval given beforehand.
    pub(super) fn needs_approval(&self, player: PlayerId) -> bool {
        let is_known = self.moderator.access.trusted.contains(&player)
            || self.seats.iter().any(|state| state.claim.is_owned_by(player));
        self.options.asks_first
            && self.password.is_none()
            && self.phase == Phase::Playing
            && !is_known
    }

    /// Has a guest wait for the host's player to let it in.
    pub(super) fn ask_for_approval(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        applicant: Applicant,
    ) -> Result<(), Refusal> {
        if self.moderator.waiting.len() >= MAX_WAITING {
            return Err(Refusal::TooManyWaiting);
        }
        let name = clean_name(&applicant.hello.name);
        let deadline = context.now + APPROVAL_TIMEOUT;
        self.moderator.waiting.insert(peer, WaitingGuest { applicant, deadline });
        self.is_seating_stale = true;
        self.handshake.forget(peer);

        context.send(peer, Channel::Control, &ToGuest::AwaitingAdmission);
        context.inform(format!("{name} asks to be let in"));
        Ok(())
    }

    /// Refuses one guest that has waited in vain, if there is any.
    pub(super) fn refuse_unanswered(&mut self, context: &mut Context) {
        let is_over = self.phase >= Phase::Closing;
        let mut waiting = self.moderator.waiting.iter();
        let expired = waiting.find(|(_, guest)| is_over || guest.deadline <= context.now);
        if let Some((&peer, _)) = expired {
            self.refuse(context, peer, Refusal::NotAdmitted);
        }
    }

    pub(super) fn moderate(&mut self, context: &mut Context, decision: Moderate) {
        self.is_seating_stale = true;
        match decision {
            Moderate::Admit(number) => {
                let peer = PeerId(number);
                if let Err(refusal) = self.approve(context, peer) {
                    self.refuse(context, peer, refusal);
                }
            }
            Moderate::Kick(number) => self.expel(context, PeerId(number), Refusal::Kicked),
            Moderate::Ban(number) => self.ban(context, PeerId(number)),
            Moderate::AllowInspection(is_allowed) => {
                self.moderator.access.allows_inspection = is_allowed;
                self.broadcast(context, &ToGuest::MayInspect(is_allowed));
            }
            Moderate::Free(seat) => {
                if let Some(state) = self.seats.get_mut(seat.index())
                    && state.claim.is_held()
                {
                    state.claim.release();
                }
            }
        }
    }

    /// Tells the guests that the host's console or overlay shows the whole world.
    pub(super) fn announce_inspection(&mut self, context: &mut Context) {
        if context.now >= self.moderator.next_inspection_notice {
            self.moderator.next_inspection_notice = context.now + INSPECTION_NOTICE_INTERVAL;
            let news = "The host is inspecting the whole world";
            self.broadcast(context, &ToGuest::Info(news.into()));
        }
    }

    fn approve(&mut self, context: &mut Context, peer: PeerId) -> Result<(), Refusal> {
        let Some(mut applicant) = self.moderator.stop_waiting(peer) else { return Ok(()) };
        self.seat_and_admit(context, peer, &mut applicant)
    }

    fn ban(&mut self, context: &mut Context, peer: PeerId) {
        let Some(guest) = self.identify(peer) else { return };
        self.expel(context, peer, Refusal::Banned);
        self.moderator.access.banned_players.insert(guest.player);
        self.moderator.access.banned_addresses.insert(address_block(guest.address));
    }

    /// Sends a guest away, and keeps it neither its seats nor its approval.
    fn expel(&mut self, context: &mut Context, peer: PeerId, refusal: Refusal) {
        let Some(guest) = self.identify(peer) else { return };
        let seats = self.members.get(&peer).map(|member| member.seats.clone());
        self.refuse(context, peer, refusal);
        self.moderator.access.trusted.remove(&guest.player);
        self.succession.forget(guest.player);
        for seat in seats.unwrap_or_default() {
            self.seats[seat.index()].claim.release();
        }
    }

    /// Who a member or a waiting guest is.
    fn identify(&self, peer: PeerId) -> Option<GuestIdentity> {
        if let Some(member) = self.members.get(&peer) {
            return Some(GuestIdentity { player: member.player, address: member.address.ip() });
        }
        let applicant = &self.moderator.waiting.get(&peer)?.applicant;
        Some(GuestIdentity { player: applicant.hello.player, address: applicant.address.ip() })
    }

    pub(super) fn list_guests(&self) -> Moderation {
        let mut list = Moderation::default();
        for (&PeerId(number), member) in &self.members {
            let name = member.name().into();
            list.guests.push(GuestInfo {
                number,
                name,
                seats: member.seats.clone(),
                address: member.address,
            });
        }
        for (&PeerId(number), WaitingGuest { applicant, .. }) in &self.moderator.waiting {
            let name = clean_name(&applicant.hello.name);
            list.waiting.push(GuestInfo {
                number,
                name,
                seats: applicant.seats.clone(),
                address: applicant.address,
            });
        }
        for (seat, state) in self.timeline.world().seats().zip(&self.seats) {
            if let Some(owner) = &state.claim.info.owner
                && state.claim.is_held()
            {
                list.held.push(HeldSeat { seat, name: owner.name.clone() });
            }
        }
        list
    }
}
