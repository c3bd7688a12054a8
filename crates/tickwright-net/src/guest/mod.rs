//! The peer that follows a host's match.

mod clock;
mod downloads;
mod frame_client;
mod handshake;
mod messages;
mod options;
mod predicted_entities;
mod predicted_frames;
mod rejoining;
mod resync;
mod rounds;
mod rows;
mod snapshot_client;
mod uplink;

use crate::controls::LocalSeats;
use crate::peer::{Channel, Incoming, PeerId, Quality};
use crate::role::{Context, Role};
use crate::round::RoundTag;
use crate::text::clean_line;
use crate::wire::{LobbyState, ToHost, decode};
use crate::{
    DebugError, EditAnswer, Error, Listing, LobbyEdit, MatchInfo, Offer, Phase, Request, Results,
    Status, Timeline,
};
use downloads::Downloads;
use frame_client::FrameClient;
use handshake::GuestHandshake;
pub use options::JoinOptions;
use rejoining::Provisions;
use snapshot_client::SnapshotClient;
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{Occupant, Program, Seat, Tick};

/// Stands for whichever connection leads to the host. No transport gives out this id.
pub(crate) const HOST: PeerId = PeerId(0);

const HOST_STOPPED: &str = "The host has stopped the match";

pub(crate) struct Guest {
    pub program: Arc<dyn Program>,
    pub options: JoinOptions,
    mode: GuestMode,
    handshake: GuestHandshake,
    downloads: Downloads,
    /// Whether the host has let us in on the present connection.
    is_welcome: bool,

    // What the host has said.
    roster: Vec<Occupant>,
    lobby: LobbyState,
    offer: Option<Arc<Offer>>,
    edit_answer: Option<EditAnswer>,
    pings: Vec<Option<Duration>>,
    listing: Option<Arc<Listing>>,
    match_info: Option<Arc<MatchInfo>>,
    /// That of a match whose world has yet to come.
    next_match_info: Option<Arc<MatchInfo>>,
    /// Whether the host's player has been asked to let us in.
    was_asked_to_wait: bool,
    may_inspect: bool,
    /// The scripts' banners, which a snapshot client cannot work out for itself.
    banners: Vec<String>,
    /// The results, which it cannot either.
    results: Option<Arc<Results>>,
    /// The last tick that the host will confirm in a round.
    end: Option<(RoundTag, Tick)>,

    pub provisions: Provisions,
    /// Whether our match is over, and the next one's world has yet to come.
    awaits_next_match: bool,
    /// Whether the host has yet to hear who our players are by now.
    has_other_players: bool,
    /// Our last edit of the lobby, until it is answered. It goes out again on a new connection.
    unanswered_edit: Option<LobbyEdit>,
    has_left: bool,
}

/// How a guest follows the match. The host's welcome decides it.
enum GuestMode {
    /// The host has yet to let us in.
    Joining,
    /// Lockstep or rollback.
    Frames(Box<FrameClient>),
    Snapshots(Box<SnapshotClient>),
}

impl GuestMode {
    fn local(&self) -> Option<&LocalSeats> {
        match self {
            Self::Joining => None,
            Self::Frames(client) => Some(&client.local),
            Self::Snapshots(client) => Some(&client.local),
        }
    }

    fn local_mut(&mut self) -> Option<&mut LocalSeats> {
        match self {
            Self::Joining => None,
            Self::Frames(client) => Some(&mut client.local),
            Self::Snapshots(client) => Some(&mut client.local),
        }
    }

    fn timeline_mut(&mut self) -> Option<&mut Timeline> {
        match self {
            Self::Joining => None,
            Self::Frames(client) => Some(&mut client.timeline),
            Self::Snapshots(client) => Some(&mut client.timeline),
        }
    }

    /// Whether the match has left its lobby.
    fn has_begun(&self) -> bool {
        match self {
            Self::Joining => false,
            Self::Frames(client) => client.has_begun,
            Self::Snapshots(client) => client.has_begun(),
        }
    }
}

impl Guest {
    pub fn new(program: Arc<dyn Program>, options: JoinOptions) -> Self {
        Self {
            program,
            options,
            mode: GuestMode::Joining,
            handshake: GuestHandshake::default(),
            downloads: Downloads::default(),
            is_welcome: false,
            roster: Vec::new(),
            lobby: LobbyState::default(),
            offer: None,
            edit_answer: None,
            pings: Vec::new(),
            listing: None,
            match_info: None,
            next_match_info: None,
            was_asked_to_wait: false,
            may_inspect: false,
            banners: Vec::new(),
            results: None,
            end: None,
            provisions: Provisions::default(),
            awaits_next_match: false,
            has_other_players: false,
            unanswered_edit: None,
            has_left: false,
        }
    }

    /// Whether we have never been in the match.
    pub fn is_joining(&self) -> bool {
        matches!(self.mode, GuestMode::Joining)
    }

    /// The last tick that the host will confirm, once it has said.
    fn end(&self) -> Option<Tick> {
        let (round, tick) = self.end?;
        (round == self.provisions.term.tag()).then_some(tick)
    }

    /// The tick to stop at: the end of the match, or an earlier one of the player's choice.
    fn last_tick(&self) -> Tick {
        const NEVER: Tick = Tick(u64::MAX);
        self.options.last_tick.unwrap_or(NEVER).min(self.end().unwrap_or(NEVER))
    }

    fn leave(&mut self, context: &mut Context) {
        self.has_left = true;
        context.close(HOST);
    }

    /// Until the host has let us in, the message is dropped.
    fn send_if_joined(&self, context: &mut Context, message: &ToHost) {
        if self.is_welcome {
            context.send(HOST, Channel::Control, message);
        }
    }

    fn ask_for_seat(&self, context: &mut Context, player: usize, seat: Seat) {
        if let Ok(player) = u8::try_from(player) {
            self.send_if_joined(context, &ToHost::Sit { player, seat });
        }
    }

    /// It goes ahead of any later request, such as to start with these players.
    fn announce_players(&mut self, context: &mut Context) {
        if self.has_other_players && self.is_welcome && !self.options.spectate {
            self.has_other_players = false;
            self.send_if_joined(context, &ToHost::Players(self.options.players()));
        }
    }

    fn send_unanswered_edit(&self, context: &mut Context) {
        if let Some(edit) = &self.unanswered_edit {
            self.send_if_joined(context, &ToHost::Configure(edit.clone()));
        }
    }

    fn note_quality(&mut self, quality: Quality) {
        self.downloads.partial_bytes = quality.partial_bytes;
        match &mut self.mode {
            GuestMode::Joining => {}
            GuestMode::Frames(client) => client.uplink.note_quality(&quality),
            GuestMode::Snapshots(client) => client.uplink.note_quality(&quality),
        }
    }

    fn receive_datagram(&mut self, now: Duration, bytes: &[u8]) -> Result<(), Error> {
        match &mut self.mode {
            _ if !self.is_welcome => {}
            GuestMode::Joining => {}
            GuestMode::Frames(client) => client.receive(now, decode(bytes)?)?,
            GuestMode::Snapshots(client) => client.receive(now, bytes)?,
        }
        Ok(())
    }

    /// Runs the ticks that are due, and concludes the match after the last.
    fn advance(&mut self, context: &mut Context) -> Result<(), Error> {
        let last = self.last_tick();
        let end = self.end();
        match &mut self.mode {
            GuestMode::Joining => {}
            GuestMode::Frames(client) => {
                // A match that is stopped in its lobby ends at tick 0, and has never begun.
                let is_played_to = |end| end > Tick(0) || self.options.last_tick == Some(end);
                if client.frames.ready() > 0 || end.is_some_and(is_played_to) {
                    client.begin_once(context)?;
                }
                if self.is_welcome {
                    client.update(context, last)?;
                } else {
                    client.run_frames_in_hand(context, last)?;
                }

                let is_over = (client.has_begun || end.is_some()) && client.has_finished(last);
                if is_over && !self.awaits_next_match {
                    let last_world = client.timeline.at(last);
                    let is_undecided = last_world.is_some_and(|world| world.outcome().is_none());
                    if is_undecided && self.options.last_tick != Some(last) {
                        context.inform(HOST_STOPPED);
                    }
                    self.conclude_match(context);
                }
            }
            GuestMode::Snapshots(client) => {
                if self.is_welcome {
                    client.update(context, &self.roster, last)?;
                }
                if client.has_finished(last) && !self.awaits_next_match {
                    self.conclude_match(context);
                }
            }
        }
        if self.awaits_next_match && !self.lobby.lasts {
            self.leave(context);
        }
        Ok(())
    }
}

impl Role for Guest {
    fn handle(
        &mut self,
        context: &mut Context,
        _: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error> {
        match incoming {
            Incoming::Quality(quality) => self.note_quality(quality),
            _ if self.has_left => {}
            Incoming::Connected(credentials) => {
                self.handshake = GuestHandshake::new(&self.options, credentials)?;
                self.say_hello(context, &self.options.chosen_mods());
            }
            Incoming::Message(bytes) => self.receive_message(context, &bytes)?,
            Incoming::Datagram(bytes) => self.receive_datagram(context.now, &bytes)?,
            Incoming::Lost(disconnect) => return Err(Error::Disconnected(disconnect)),
        }
        Ok(())
    }

    fn request(&mut self, context: &mut Context, request: Request) -> Result<(), Error> {
        match request {
            Request::Orders(player, orders) => {
                if let Some(local) = self.mode.local_mut() {
                    local.order(player, orders);
                }
            }
            Request::Chat(text) => self.send_if_joined(context, &ToHost::Chat(clean_line(&text))),
            Request::TeamChat { player, text } => {
                let player = player.try_into().unwrap_or(u8::MAX);
                self.send_if_joined(context, &ToHost::TeamChat { player, text: clean_line(&text) });
            }
            Request::Players(players) => {
                self.options.set_players(players);
                self.has_other_players = true;
                self.announce_players(context);
            }
            Request::Configure(edit) => {
                self.unanswered_edit = Some(edit);
                self.send_unanswered_edit(context);
            }
            Request::Sit(seat) => self.ask_for_seat(context, 0, seat),
            Request::Move { player, seat } => self.ask_for_seat(context, player, seat),
            Request::Ready(is_ready) => self.send_if_joined(context, &ToHost::Ready(is_ready)),
            Request::FillWithBots => self.send_if_joined(context, &ToHost::Start),
            Request::Debug(_) => context.reply(Err(DebugError::NotHost)),
            Request::Leave | Request::EndMatch => self.leave(context),
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.has_left {
            return Ok(());
        }
        if self.is_welcome
            && let Some(timeline) = self.timeline()
        {
            let content = timeline.world().content().clone();
            self.downloads.request_missing(context, &self.options, &content);
        }
        self.announce_players(context);
        self.advance(context)
    }

    fn wake(&self) -> Duration {
        if self.has_left {
            return Duration::MAX;
        }
        match &self.mode {
            GuestMode::Joining => Duration::MAX,
            GuestMode::Frames(client) if !self.is_welcome => client.next_frame_due(),
            GuestMode::Frames(client) => client.next_frame_due().min(client.uplink.wake()),
            GuestMode::Snapshots(_) if !self.is_welcome => Duration::MAX,
            GuestMode::Snapshots(client) => client.uplink.wake(),
        }
    }

    fn status(&self) -> Status {
        let status = match &self.mode {
            GuestMode::Joining => Status::default(),
            GuestMode::Frames(client) => client.status(&self.roster),
            GuestMode::Snapshots(client) => client.status(&self.roster),
        };
        let phase = match status.phase {
            _ if self.has_left => Phase::Done,
            _ if self.awaits_next_match => Phase::Closing,
            phase => phase,
        };
        let is_leader = self.lobby.is_led_from(&status.seats);
        Status {
            phase,
            round: self.provisions.term.round,
            match_id: self.provisions.term.match_id,
            goes_on: phase == Phase::Closing,
            choices: (!self.is_joining()).then(|| self.lobby.choices.clone()),
            edit_answer: self.edit_answer.clone(),
            offer: if is_leader { self.offer.clone() } else { None },
            pings: if phase == Phase::Lobby { self.pings.clone() } else { Vec::new() },
            unready: self.lobby.unready.clone(),
            leader: self.lobby.leader,
            host: self.handshake.verified_host,
            listing: self.listing.clone(),
            is_inspection_refused: !self.may_inspect,
            banners: self.banners.clone(),
            results_from_host: self.results.clone(),
            match_info: self.match_info.clone(),
            awaits_admission: self.was_asked_to_wait && !self.is_welcome,
            migrations: self.provisions.term.number,
            rendezvous: self.provisions.rendezvous.clone(),
            download: self.downloads.progress(),
            ..status
        }
    }

    fn timeline(&self) -> Option<&Timeline> {
        match &self.mode {
            GuestMode::Joining => None,
            GuestMode::Frames(client) => Some(&client.timeline),
            GuestMode::Snapshots(client) => Some(&client.timeline),
        }
    }
}
