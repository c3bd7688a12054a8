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
mod rows;
mod snapshot_client;
mod uplink;

use crate::controls::Controls;
use crate::peer::{Channel, Incoming, PeerId, Quality};
use crate::role::{Context, Role};
use crate::text::clean_line;
use crate::wire::{LobbyState, ToHost, decode};
use crate::{DebugError, Error, Listing, MatchInfo, Phase, Request, Results, Status, Timeline};
use downloads::Downloads;
use frame_client::FrameClient;
use handshake::GuestHandshake;
pub use options::JoinOptions;
use rejoining::Provisions;
use snapshot_client::SnapshotClient;
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::{Occupant, Program, Tick};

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
    listing: Option<Arc<Listing>>,
    match_info: Option<Arc<MatchInfo>>,
    /// Whether the host's player has been asked to let us in.
    was_asked_to_wait: bool,
    may_inspect: bool,
    /// The scripts' banners, which a snapshot client cannot work out for itself.
    banners: Vec<String>,
    /// The results, which it cannot either.
    results: Option<Arc<Results>>,
    /// The last tick that the host will confirm.
    end: Option<Tick>,

    pub provisions: Provisions,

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
    fn controls(&mut self) -> Option<&mut Controls> {
        match self {
            Self::Joining => None,
            Self::Frames(client) => Some(&mut client.controls),
            Self::Snapshots(client) => Some(&mut client.controls),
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
            listing: None,
            match_info: None,
            was_asked_to_wait: false,
            may_inspect: false,
            banners: Vec::new(),
            results: None,
            end: None,
            provisions: Provisions::default(),
            has_left: false,
        }
    }

    /// Whether we have never been in the match.
    pub fn is_joining(&self) -> bool {
        matches!(self.mode, GuestMode::Joining)
    }

    /// The tick to stop at: the end of the match, or an earlier one of the player's choice.
    fn last_tick(&self) -> Tick {
        const NEVER: Tick = Tick(u64::MAX);
        self.options.last_tick.unwrap_or(NEVER).min(self.end.unwrap_or(NEVER))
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

    /// Runs the ticks that are due, and leaves after the last.
    fn advance(&mut self, context: &mut Context) -> Result<(), Error> {
        let last = self.last_tick();
        match &mut self.mode {
            GuestMode::Joining => {}
            GuestMode::Frames(client) => {
                // A match that is stopped in its lobby ends at tick 0, and has never begun.
                let is_played_to = |end| end > Tick(0) || self.options.last_tick == Some(end);
                if client.frames.ready() > 0 || self.end.is_some_and(is_played_to) {
                    client.begin_once(context)?;
                }
                if self.is_welcome {
                    client.update(context, last)?;
                } else {
                    client.run_frames_in_hand(context, last)?;
                }

                if (client.has_begun || self.end.is_some()) && client.has_finished(last) {
                    let last_world = client.timeline.at(last);
                    let is_undecided = last_world.is_some_and(|world| world.outcome().is_none());
                    if is_undecided && self.options.last_tick != Some(last) {
                        context.inform(HOST_STOPPED);
                    }
                    self.leave(context);
                }
            }
            GuestMode::Snapshots(client) => {
                if self.is_welcome {
                    client.update(context, &self.roster, last)?;
                }
                if client.has_finished(last) {
                    self.leave(context);
                }
            }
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
            Request::Orders(orders) => {
                if let Some(controls) = self.mode.controls() {
                    controls.order(orders);
                }
            }
            Request::Chat(text) => self.send_if_joined(context, &ToHost::Chat(clean_line(&text))),
            Request::Sit(seat) => self.send_if_joined(context, &ToHost::Sit(seat)),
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
        Status {
            phase: if self.has_left { Phase::Done } else { status.phase },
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
