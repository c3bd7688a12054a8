//! The seats of a match, and its lobby.

use super::Session;
use super::guests::{Route, own_route, route_of_guest};
use super::setup::{MatchSetup, SetupLimits, clean_list};
use crate::client::views;
use egui::{Rect, Ui};
use std::time::Duration;
use tickwright_net::parts::clean_line;
use tickwright_net::{LobbyEdit, Request, RoomOptions, Status, map_name};
use tickwright_sim::{Occupant, Seat, Tick, World};

/// The match that a lobby is about to start.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lobby {
    /// Its options, once the host has told them. After a [change](Session::configure) they are
    /// those that were asked for, also if they were refused, so that the next change builds on them.
    pub setup: Option<MatchSetup>,
    /// Why `setup` is not in force, as when its map has no room for its seats.
    pub refusal: Option<String>,
    /// What this player may [change them](Session::configure) to. Only the host has it, or on a
    /// server the room's leader, and nobody if the match is a saved one.
    pub limits: Option<SetupLimits>,
    /// Where a saved match goes on from. `None` for a new one.
    pub resumes_at: Option<Tick>,
    /// The names of its mods.
    pub mods: Vec<String>,
    /// Whether the players at this machine have said that it may start.
    pub is_ready: bool,
    /// Whether this player may [give the open seats to bots](Session::fill_with_bots).
    pub may_fill_with_bots: bool,
}

/// The last change that has been asked for.
pub struct Draft {
    setup: MatchSetup,
    /// That of its edit. The answers to earlier ones may still be on their way.
    number: u32,
}

/// One seat of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SeatStatus {
    /// Which it is.
    pub seat: Seat,
    /// The team that it plays for.
    pub team: u16,
    /// Who has it, or is about to.
    pub occupant: Occupant,
    /// Which of the players at this machine has it, from 0.
    pub local_player: Option<usize>,
    /// False for a person in the lobby who has yet to say so.
    pub is_ready: bool,
    /// In the lobby, the round trip from its player's machine to the host. The host's own is zero.
    pub ping: Option<Duration>,
    /// How its player reaches the host. Only the two of them know.
    pub route: Option<Route>,
    /// The absent player whose seat it is.
    pub kept_for: Option<String>,
}

/// The lobby.
impl Session<'_> {
    /// The match that the lobby is about to start.
    pub fn lobby(&self) -> Lobby {
        let Some(game) = self.game() else { return Lobby::default() };
        let status = game.status();
        let leads = status.leader.is_some_and(|leader| status.seats.contains(&leader));
        let mut mods = Vec::new();
        if let Some(world) = game.lobby_world() {
            mods.extend(world.content().mods().iter().map(|manifest| clean_line(&manifest.name)));
        }
        let resumes_at = game.lobby_world().map(World::tick).filter(|&tick| tick > Tick(0));
        let limits = if resumes_at.is_none() { self.lobby_limits(status) } else { None };
        let mut setup = status.choices.as_deref().map(|choices| setup_of(choices, limits.as_ref()));
        let mut refusal = None;
        if let Some(draft) = &self.memory.draft {
            match status.edit_answer.as_ref().filter(|answer| answer.number == draft.number) {
                None => setup = Some(draft.setup.clone()),
                Some(answer) if answer.refusal.is_some() && status.round <= answer.round => {
                    setup = Some(draft.setup.clone());
                    refusal.clone_from(&answer.refusal);
                }
                // It is in force, or somebody else has changed the match since.
                Some(_) => {}
            }
        }
        Lobby {
            setup,
            refusal,
            limits,
            resumes_at,
            mods,
            is_ready: !status.seats.iter().any(|seat| status.unready.contains(seat)),
            may_fill_with_bots: leads && status.roster.contains(&Occupant::Empty),
        }
    }

    fn lobby_limits(&self, status: &Status) -> Option<SetupLimits> {
        let offer = status.offer.as_ref()?;
        let mut limits = self.setup_limits();
        limits.max_seats = offer.max_seats.clamp(1, limits.max_seats);
        // A host can also play the map files that it has.
        if !status.is_host {
            limits.maps = clean_list(&offer.maps);
        }
        Some(limits)
    }

    /// Every seat of the match, in order.
    pub fn seats(&self) -> Vec<SeatStatus> {
        let Some(game) = self.game() else { return Vec::new() };
        let status = game.status();
        let mut seats = Vec::new();
        for (index, occupant) in status.roster.iter().enumerate() {
            let seat = Seat(index as u16);
            let team = match game.lobby_world() {
                Some(world) if index < world.seats().len() => game.program.team(world, seat),
                _ => seat.0 + 1,
            };
            seats.push(SeatStatus {
                seat,
                team,
                occupant: occupant.clone(),
                local_player: status.seats.iter().position(|&own| own == seat),
                is_ready: !status.unready.contains(&seat),
                ping: status.pings.get(index).copied().flatten(),
                route: route_of_seat(status, seat),
                kept_for: kept_for(status, seat),
            });
        }
        seats
    }

    /// Changes the lobby's match, within its [`limits`](Lobby::limits). That makes everyone unready.
    pub fn configure(&mut self, setup: &MatchSetup) {
        let Some(game) = &self.state.game else { return };
        let Some(present) = &game.status().choices else { return };
        self.memory.lobby_edits += 1;
        let number = self.memory.lobby_edits;
        self.memory.draft = Some(Draft { setup: setup.clone(), number });
        game.request(Request::Configure(LobbyEdit { number, choices: setup.to_room(present) }));
    }

    /// Says whether the match may start. It does once all seats are taken and everyone is ready.
    pub fn set_ready(&mut self, is_ready: bool) {
        self.request(Request::Ready(is_ready));
    }

    /// Gives the open seats to bots, and says that this player is ready.
    pub fn fill_with_bots(&mut self) {
        self.request(Request::FillWithBots);
    }

    /// Moves one of the players at this machine to an open seat, or has them change places with a bot.
    pub fn move_player(&mut self, player: usize, seat: Seat) {
        self.request(Request::Move { player, seat });
    }

    /// Shows in `rect` how the lobby's match begins, as the game's `draw` has it.
    pub fn show_preview(&mut self, ui: &mut Ui, rect: Rect) {
        if let Some(game) = &mut self.state.game {
            views::show_preview(ui, rect, game);
        }
    }
}

/// Others are told only the name of a host's own map file, but its menus know it by its path.
fn setup_of(choices: &RoomOptions, limits: Option<&SetupLimits>) -> MatchSetup {
    let mut setup = MatchSetup::of_room(choices);
    if let Some(name) = &setup.map
        && let Some(limits) = limits
        && let Some(listed) = limits.maps.iter().find(|map| map_name(map) == *name)
    {
        setup.map = Some(listed.clone());
    }
    setup
}

fn route_of_seat(status: &Status, seat: Seat) -> Option<Route> {
    if status.seats.contains(&seat) {
        return own_route(status);
    }
    let moderation = status.moderation.as_ref()?;
    let guest = moderation.guests.iter().find(|guest| guest.seats.contains(&seat))?;
    route_of_guest(status, guest)
}

fn kept_for(status: &Status, seat: Seat) -> Option<String> {
    if status.roster[seat.index()] != Occupant::Empty {
        return None;
    }
    let match_info = status.match_info.as_ref()?;
    let owner = match_info.seats.get(seat.index())?.owner.as_ref()?;
    Some(owner.name.clone())
}
