//! A snapshot host and its clients, with a record of what the host really had.

use crate::*;
use std::collections::BTreeMap;
use std::time::Duration;
use tickwright::testing::{Conditions, HostOptions, JoinOptions, Lan, Pilot, Station};
use tickwright::{Mode, Owner, Tick};

pub const TICK: Duration = Duration::from_nanos(16_666_667);
const WARM_UP_TICKS: u32 = 180;
const HISTORY_TICKS: usize = 400;
/// Just over what places are rounded to in a snapshot.
const ROUNDING: f32 = 0.2501;

/// A host with no player of its own, and a client in each seat.
pub struct Party {
    pub lan: Lan,
    pub host: Station,
    pub clients: Vec<Station>,
    /// The host's state at each recent tick.
    pub history: BTreeMap<Tick, Summary>,
}

/// What of a world a client should come to show.
pub struct Summary {
    pub entities: Entities,
    /// The replicated resources, as text to compare.
    resources: String,
}

pub type Entities = BTreeMap<Entity, EntityState>;

#[derive(Clone, Copy)]
pub struct EntityState {
    pub blueprint: Blueprint,
    pub at: Vec2,
    owner: Option<Seat>,
}

/// The entities that a client does not predict, at the tick that it shows.
pub struct Comparison {
    pub shown: Entities,
    pub on_host: Entities,
}

impl Summary {
    fn of(world: &World) -> Self {
        let mut entities = Entities::new();
        let mut query = world.query::<(Entity, &Blueprint, &Place, Option<&Owner>)>();
        for (entity, &blueprint, place, owner) in &mut query {
            let owner = owner.map(|owner| owner.seat);
            entities.insert(entity, EntityState { blueprint, at: place.at, owner });
        }

        let progress = world.resource::<Progress>();
        let crew = world.resource::<Crew>();
        let resources = format!("{progress:?} {:?} {:?}", crew.pilots(), stats(world));
        Self { entities, resources }
    }
}

impl Party {
    pub fn new(table: Table, pilot: Pilot, link: Conditions) -> Self {
        let Table { program, world, .. } = table;
        let seats = world.seats().len() as u8;
        let mut lan = Lan::seeded(1);

        let mut hosting = HostOptions::default();
        hosting.mode = Mode::Snapshot;
        let host = lan.host(program.clone(), world, hosting);

        // One at a time, so that each gets the seat of its number.
        let mut clients = Vec::new();
        for number in 0..seats {
            let mut joining = JoinOptions::default();
            joining.name = format!("pilot {number}");
            joining.pilot = pilot;
            joining.secret = [number; 32];
            joining.accept_mods = true;
            let client = lan.join(program.clone(), host, joining, link.clone());
            lan.run_until(Duration::from_secs(9), |lan| lan.status(client).seat.is_some());
            clients.push(client);
        }

        let mut party = Self { lan, host, clients, history: BTreeMap::new() };
        for _ in 0..WARM_UP_TICKS {
            party.tick();
        }
        party
    }

    pub fn world(&self, station: Station) -> &World {
        self.lan.world(station).unwrap()
    }

    /// Lets one tick's time pass, and records the host's state.
    pub fn tick(&mut self) {
        self.lan.run_for(TICK);

        // The host may have run two ticks in that time.
        let timeline = self.lan.session(self.host).timeline().unwrap();
        let newest = timeline.world().tick();
        for tick in [newest - 1, newest] {
            if let Some(world) = timeline.at(tick) {
                self.history.entry(world.tick()).or_insert_with(|| Summary::of(world));
            }
        }
        while self.history.len() > HISTORY_TICKS {
            self.history.pop_first();
        }
    }

    /// Sets what the client in this seat holds.
    pub fn hold(&mut self, seat: usize, stick: Stick) {
        self.lan.order(self.clients[seat], &orders(stick));
    }

    pub fn compare(&self, client: Station) -> Comparison {
        let world = self.world(client);
        let mut shown = Summary::of(world).entities;
        // A client is told the owner only of what is its own.
        shown.retain(|_, state| state.owner.is_none());

        let seat = self.lan.status(client).seat;
        let mut on_host = self.history[&world.tick()].entities.clone();
        on_host.retain(|_, state| state.owner != seat);
        Comparison { shown, on_host }
    }

    /// Whether a client shows all that the host had, but for rounding.
    pub fn is_exact(&self, client: Station) -> bool {
        let Comparison { shown, on_host } = self.compare(client);
        if !shown.keys().eq(on_host.keys()) {
            return false;
        }
        for (shown, real) in shown.values().zip(on_host.values()) {
            let error = (shown.at - real.at).abs().max_element();
            if shown.blueprint != real.blueprint || error >= ROUNDING {
                return false;
            }
        }

        let world = self.world(client);
        Summary::of(world).resources == self.history[&world.tick()].resources
    }
}
