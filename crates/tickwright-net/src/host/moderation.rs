//! Asking before a stranger is let in, sending guests away, and who may look at the whole world.

use super::Host;
use crate::role::{Context, Lane, PeerId};
use crate::text::clean_name;
use crate::transport::household;
use crate::wire::{Hello, ToGuest};
use crate::{GuestInfo, HeldSeat, Moderate, Moderation, Notice, Phase, PlayerId};
use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::time::Duration;
use tickwright_sim::Seat;

/// How long the host's player has to answer, and how many strangers can wait for that.
const PATIENCE: Duration = Duration::from_secs(60);
const MOST_WAITING: usize = 8;
/// How often guests are told again while the host goes on looking.
const REMINDER_INTERVAL: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Moderator {
    waiting: BTreeMap<PeerId, Stranger>,
    /// Players who have been in the match, and so are not asked about again.
    trusted: BTreeSet<PlayerId>,
    banned_players: BTreeSet<PlayerId>,
    banned_addresses: BTreeSet<IpAddr>,
    /// Whether guests' consoles and overlays may show the world.
    pub allows_inspection: bool,
    /// Until when every guest knows that the host has looked.
    owned_up_until: Duration,
}

struct Stranger {
    hello: Hello,
    address: IpAddr,
    seat: Option<Seat>,
    deadline: Duration,
}

impl Moderator {
    pub fn is_banned(&self, player: PlayerId, address: IpAddr) -> bool {
        self.banned_players.contains(&player) || self.banned_addresses.contains(&household(address))
    }

    /// Notes a guest that has been let in.
    pub fn trust(&mut self, player: PlayerId) {
        self.trusted.insert(player);
        self.owned_up_until = Duration::ZERO;
    }

    /// Returns whether it was waiting.
    pub fn forget(&mut self, peer: PeerId) -> bool {
        self.waiting.remove(&peer).is_some()
    }
}

impl Host {
    /// In the lobby the host sees who comes, and a password is an answer given beforehand.
    pub(super) fn must_ask_about(&self, player: PlayerId) -> bool {
        let is_known = self.moderator.trusted.contains(&player)
            || self.places.iter().any(|place| place.is_owned_by(player));
        self.options.asks_first
            && self.secret.is_none()
            && self.phase == Phase::Playing
            && !is_known
    }

    /// Has a stranger wait for the host's player. An error is what to refuse it with.
    pub(super) fn ask_about(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        hello: Hello,
        address: IpAddr,
        seat: Option<Seat>,
    ) -> Result<(), String> {
        if self.moderator.waiting.len() >= MOST_WAITING {
            return Err("too many are waiting to be let in".into());
        }
        let news = format!("{} asks to be let in", clean_name(&hello.name));
        let deadline = context.now + PATIENCE;
        self.moderator.waiting.insert(peer, Stranger { hello, address, seat, deadline });
        self.is_seating_stale = true;
        self.door.forget(peer);
        context.send(peer, Lane::Control, &ToGuest::Asking);
        context.observer.notice(Notice::Info(news));
        Ok(())
    }

    pub(super) fn turn_away_the_unanswered(&mut self, context: &mut Context) {
        let is_over = self.phase >= Phase::Closing;
        let mut waiting = self.moderator.waiting.iter();
        if let Some((&peer, _)) = waiting.find(|(_, it)| is_over || it.deadline <= context.now) {
            self.dismiss(context, peer, "its player did not let you in".into());
        }
    }

    pub(super) fn moderate(&mut self, context: &mut Context, decision: Moderate) {
        self.is_seating_stale = true;
        match decision {
            Moderate::Admit(number) => self.let_in(context, PeerId(number)),
            Moderate::Kick(number) => {
                self.expel(context, PeerId(number), "its player has sent you away");
            }
            Moderate::Ban(number) => {
                if let Some((player, address)) = self.expel(context, PeerId(number), BANNED) {
                    self.moderator.banned_players.insert(player);
                    self.moderator.banned_addresses.insert(household(address));
                }
            }
            Moderate::AllowInspection(allowed) => {
                self.moderator.allows_inspection = allowed;
                self.broadcast(context, &ToGuest::MayInspect(allowed));
            }
            Moderate::Free(seat) => {
                if let Some(place) = self.places.get_mut(seat.index())
                    && place.claim.held_until.is_some()
                {
                    place.free();
                }
            }
        }
    }

    pub(super) fn own_up_to_looking(&mut self, context: &mut Context) {
        if context.now >= self.moderator.owned_up_until {
            self.moderator.owned_up_until = context.now + REMINDER_INTERVAL;
            let news = "The host is inspecting the whole world";
            self.broadcast(context, &ToGuest::Info(news.into()));
        }
    }

    fn let_in(&mut self, context: &mut Context, peer: PeerId) {
        let Some(stranger) = self.moderator.waiting.remove(&peer) else { return };
        // Its seat may have gone meanwhile.
        match self.choose_seat(context.now, &stranger.hello) {
            Ok(seat) => self.admit(context, peer, &stranger.hello, stranger.address, seat),
            Err(why) => self.dismiss(context, peer, why),
        }
    }

    /// Returns who it was, and where.
    fn expel(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        why: &str,
    ) -> Option<(PlayerId, IpAddr)> {
        let (player, address) = match self.members.get(&peer) {
            Some(member) => (member.player, member.address),
            None => self.moderator.waiting.get(&peer).map(|it| (it.hello.player, it.address))?,
        };
        let seat = self.members.get(&peer).and_then(|member| member.seat);
        self.dismiss(context, peer, why.into());
        self.moderator.trusted.remove(&player);
        if let Some(seat) = seat {
            self.places[seat.index()].free();
        }
        Some((player, address))
    }

    pub(super) fn list_guests(&self) -> Moderation {
        let mut list = Moderation::default();
        for (peer, member) in &self.members {
            let name = member.name.clone();
            list.guests.push(GuestInfo { number: peer.0, name, seat: member.seat });
        }
        for (peer, stranger) in &self.moderator.waiting {
            let name = clean_name(&stranger.hello.name);
            list.waiting.push(GuestInfo { number: peer.0, name, seat: stranger.seat });
        }
        for (seat, place) in (0..).map(Seat).zip(&self.places) {
            if let Some(owner) = &place.claim.info.owner
                && place.claim.held_until.is_some()
            {
                list.held.push(HeldSeat { seat, name: owner.name.clone() });
            }
        }
        list
    }
}

pub const BANNED: &str = "its player has banned you from this match";
