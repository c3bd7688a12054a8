//! A snapshot client's own entities, run ahead by the game's predicted systems.

use super::rows::Rows;
use crate::Error;
use crate::snapshot::Scene;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use tickwright_sim::{
    Cue, Entity, Frame, Intent, Owner, Payload, Program, Reading, RowDetail, Seat, Tick, World,
};

/// The most ticks that it runs ahead of the newest snapshot.
const MAX_TICKS_AHEAD: u64 = 60;
/// How far past the host's rows those of predicted spawns are put.
const ALIAS_GAP: u32 = 64;

/// One of the client's own entities at one tick.
struct OwnEntity {
    /// Its row in the predicted world.
    row: u32,
    /// Its exact numbers. The first tells its generation.
    numbers: Vec<i64>,
}

impl OwnEntity {
    /// Its numbers without the generation, which a prediction does not know.
    fn state(&self) -> &[i64] {
        &self.numbers[1..]
    }
}

/// All the client's own entities at one tick.
struct OwnEntities {
    tick: Tick,
    by_owner: BTreeMap<Owner, OwnEntity>,
}

impl OwnEntities {
    /// Whether an entity that both have is in another state.
    fn contradicts(&self, other: &Self) -> bool {
        self.by_owner.iter().any(|(owner, entity)| {
            other.by_owner.get(owner).is_some_and(|other| other.state() != entity.state())
        })
    }
}

struct SentIntent {
    tick: Tick,
    seat: Seat,
    intent: Intent,
}

pub struct PredictedEntities {
    program: Arc<dyn Program>,
    seats: Vec<Seat>,
    world: World,
    /// Our intents for the ticks since the newest snapshot, but for the empty ones.
    intents: VecDeque<SentIntent>,
    /// The input of each of our seats as of the newest snapshot.
    inputs: BTreeMap<Seat, Payload>,
    /// One for each tick from the newest snapshot's on.
    history: Vec<OwnEntities>,
    /// Entities that were predicted before the host spawned them. Each keeps a row of its own for
    /// life, so that its id does not change when the host's takes its place.
    aliases: BTreeMap<Owner, u32>,
    /// The last tick whose cues have been collected. A tick that is run again gives none.
    cued_through: Tick,
    /// Predicted cues that have yet to be presented.
    pub cues: Vec<Cue>,
    /// How many snapshots have shown the prediction to be wrong.
    pub corrections: u64,
    /// How many ticks have been simulated.
    pub steps: u64,
}

impl PredictedEntities {
    pub fn new(program: Arc<dyn Program>, seats: &[Seat], world: World) -> Self {
        Self {
            program,
            seats: seats.to_vec(),
            world,
            intents: VecDeque::new(),
            inputs: BTreeMap::new(),
            history: Vec::new(),
            aliases: BTreeMap::new(),
            cued_through: Tick(0),
            cues: Vec::new(),
            corrections: 0,
            steps: 0,
        }
    }

    pub fn set_seats(&mut self, seats: &[Seat]) {
        self.seats = seats.to_vec();
        self.inputs.retain(|seat, _| seats.contains(seat));
        self.intents.retain(|sent| seats.contains(&sent.seat));
    }

    /// Predicts nothing until the next snapshot, which is of another level.
    pub fn forget_entities(&mut self) {
        self.history.clear();
        self.aliases.clear();
        self.cues.clear();
    }

    /// The newest tick that has been predicted.
    pub fn tick(&self) -> Tick {
        self.world.tick()
    }

    /// Notes our seats' intents that were sent for `tick`.
    pub fn note_intents(&mut self, tick: Tick, intents: Vec<Intent>) {
        for (&seat, intent) in self.seats.iter().zip(intents) {
            if intent != Intent::default() {
                self.intents.push_back(SentIntent { tick, seat, intent });
            }
        }
    }

    /// Starts again from a snapshot. `empty_world` is what to put its rows into.
    pub fn rebase(&mut self, scene: &Scene, empty_world: &World) -> Result<(), Error> {
        self.world.clone_from(empty_world);
        Rows::of(scene, scene, scene.tick).fill(&*self.program, &mut self.world, scene.tick)?;
        while let Some(sent) = self.intents.pop_front_if(|sent| sent.tick <= scene.tick) {
            if let Some(input) = sent.intent.input {
                self.inputs.insert(sent.seat, input);
            }
        }

        let actual = self.own_entities(scene.tick);
        let predicted = self.history.iter().find(|predicted| predicted.tick == scene.tick);
        if predicted.is_some_and(|predicted| predicted.contradicts(&actual)) {
            self.corrections += 1;
        }

        self.aliases.retain(|owner, row| {
            let is_alive = owner.tick > scene.tick || actual.by_owner.contains_key(owner);
            is_alive && *row >= scene.row_count()
        });
        self.history.clear();
        self.history.push(actual);
        Ok(())
    }

    /// Runs on to `target`, as far as it may. Every row of the host's is below `host_rows`.
    pub fn run_to(&mut self, target: Tick, host_rows: u32) -> Result<(), Error> {
        let Some(base) = self.history.first().map(|own| own.tick) else { return Ok(()) };
        while self.tick() < target.min(base + MAX_TICKS_AHEAD) {
            let tick = self.tick() + 1;
            let frame = self.next_frame(base);
            self.program.step(&mut self.world, &frame)?;
            self.steps += 1;

            if tick > self.cued_through {
                self.cued_through = tick;
                let cues = self.world.cues();
                let is_ours =
                    |cue: &&Cue| cue.predicted_by.is_some_and(|seat| self.seats.contains(&seat));
                self.cues.extend(cues.iter().filter(is_ours));
            }

            let own = self.own_entities(tick);
            for owner in own.by_owner.keys().filter(|owner| owner.tick > base) {
                self.give_alias(*owner, host_rows);
            }
            self.history.push(own);
        }
        Ok(())
    }

    /// `base` is the tick of the snapshot that the prediction started from.
    fn next_frame(&self, base: Tick) -> Frame {
        let mut frame = Frame::default();
        if self.tick() == base {
            // A snapshot does not say which input is held.
            frame.inputs.extend(self.inputs.clone());
        }
        for sent in &self.intents {
            if sent.tick == self.tick() + 1 {
                frame.add(sent.seat, sent.intent.clone());
            }
        }
        frame
    }

    fn give_alias(&mut self, owner: Owner, host_rows: u32) {
        if self.aliases.contains_key(&owner) {
            return;
        }
        let mut row = host_rows + ALIAS_GAP;
        while self.aliases.values().any(|&taken| taken == row) {
            row += 1;
        }
        self.aliases.insert(owner, row);
    }

    /// Replaces the own entities in `rows` with the predicted ones, as they were `back` ticks before
    /// the newest.
    pub fn overlay(&self, rows: &mut Rows, back: usize) {
        rows.remove_owned();
        let Some(own) = self.history.get(self.history.len().saturating_sub(back + 1)) else {
            return;
        };
        for (owner, entity) in &own.by_owner {
            match self.aliases.get(owner) {
                Some(&alias) => {
                    let generation = std::iter::once(alias_generation(owner));
                    rows.replace(alias, generation.chain(entity.state().iter().copied()));
                }
                None => rows.replace(entity.row, entity.numbers.iter().copied()),
            }
        }
    }

    fn own_entities(&self, tick: Tick) -> OwnEntities {
        let mut by_owner = BTreeMap::new();
        for (entity, owner) in &mut self.world.query::<(Entity, &Owner)>() {
            if !self.seats.contains(&owner.seat) {
                continue;
            }
            let row = entity.index() + 1;
            let mut readings = Vec::new();
            self.program.replication().write(&self.world, row, RowDetail::Owner, &mut readings);
            let numbers = readings.into_iter().map(Reading::whole).collect();
            by_owner.insert(*owner, OwnEntity { row, numbers });
        }
        OwnEntities { tick, by_owner }
    }
}

/// A generation that tells a predicted spawn from the others that use its row before and after it.
fn alias_generation(owner: &Owner) -> i64 {
    const TICKS: u64 = 1 << 20;
    const SPAWNS_PER_TICK: i64 = 64;
    const SEATS: i64 = 16;

    let spawn =
        (owner.tick.0 % TICKS) as i64 * SPAWNS_PER_TICK + i64::from(owner.index) % SPAWNS_PER_TICK;
    spawn * SEATS + i64::from(owner.seat.0) % SEATS
}
