//! A snapshot client's own entities, run ahead by the game's predicted systems.

use super::rows::Rows;
use crate::Error;
use crate::snapshot::Scene;
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use tickwright_sim::{
    Cue, Entity, Frame, Intent, Owner, Payload, Program, Reading, Seat, Tick, World,
};

/// The most ticks that it runs ahead of the newest snapshot.
const REACH: u64 = 60;
/// How far past the host's rows those of predicted entities are put.
const GAP: u32 = 64;

/// The exact numbers of each own entity at one tick, with its row in the predicted world.
type Own = BTreeMap<Owner, (u32, Vec<i64>)>;

pub struct Prediction {
    program: Arc<dyn Program>,
    seat: Seat,
    world: World,
    /// What we wanted of each tick since the newest snapshot, where that was anything.
    intents: VecDeque<(Tick, Intent)>,
    /// Our input as of the newest snapshot.
    input: Option<Payload>,
    /// For each tick from the newest snapshot's on.
    history: VecDeque<(Tick, Own)>,
    /// Entities that were predicted before the host spawned them. Each keeps a row of its own for
    /// life, so that its id does not change when the host's takes its place.
    aliases: BTreeMap<Owner, u32>,
    /// The last tick whose cues have been heard.
    heard: Tick,
    pub cues: Vec<Cue>,
    pub corrections: u64,
    pub steps: u64,
}

impl Prediction {
    pub fn new(program: Arc<dyn Program>, seat: Seat, world: World) -> Self {
        let (intents, history, aliases, cues) = Default::default();
        Self {
            program,
            seat,
            world,
            intents,
            input: None,
            history,
            aliases,
            heard: Tick(0),
            cues,
            corrections: 0,
            steps: 0,
        }
    }

    pub fn tick(&self) -> Tick {
        self.world.tick()
    }

    pub fn sent(&mut self, tick: Tick, intent: Intent) {
        self.intents.extend((intent != Intent::default()).then_some((tick, intent)));
    }

    /// Starts again from a snapshot.
    pub fn rebase(&mut self, scene: &Scene, standing: &World) -> Result<(), Error> {
        self.world.clone_from(standing);
        let mut rows = Rows::default();
        scene.each_row(scene, scene.tick, |row, numbers| rows.add(row, numbers));
        rows.fill(&*self.program, &mut self.world, scene.tick)?;
        while let Some((_, intent)) = self.intents.pop_front_if(|(tick, _)| *tick <= scene.tick) {
            self.input = intent.input.or(self.input.take());
        }
        let own = self.own();
        let guessed = self.history.iter().find(|(tick, _)| *tick == scene.tick);
        // The first number is the generation, which a prediction does not know.
        let differs = |(owner, (_, numbers)): (&Owner, &(u32, Vec<i64>))| {
            guessed
                .and_then(|(_, guessed)| guessed.get(owner))
                .is_some_and(|(_, guess)| guess[1..] != numbers[1..])
        };
        self.corrections += u64::from(own.iter().any(differs));
        self.aliases.retain(|owner, row| {
            *row >= scene.end() && (owner.tick > scene.tick || own.contains_key(owner))
        });
        self.history = [(scene.tick, own)].into();
        Ok(())
    }

    /// Runs on to `target`. `end` is past every row of the host's.
    pub fn run_to(&mut self, target: Tick, end: u32) -> Result<(), Error> {
        let Some(&(base, _)) = self.history.front() else { return Ok(()) };
        while self.tick() < target.min(base + REACH) {
            let tick = self.tick() + 1;
            let mut frame = Frame::default();
            let due = self.intents.iter().filter(|(meant_for, _)| *meant_for == tick);
            let held = Intent {
                input: self.input.clone().filter(|_| self.tick() == base),
                commands: Vec::new(),
            };
            [held]
                .into_iter()
                .chain(due.map(|(_, intent)| intent.clone()))
                .for_each(|intent| frame.add(self.seat, intent));
            self.program.step(&mut self.world, &frame)?;
            self.steps += 1;
            if tick > self.heard {
                self.heard = tick;
                self.cues.extend(
                    self.world.cues().iter().filter(|cue| cue.predicted_by == Some(self.seat)),
                );
            }
            let own = self.own();
            for owner in own.keys().filter(|owner| owner.tick > base) {
                let free =
                    (end + GAP..).find(|row| self.aliases.values().all(|taken| taken != row));
                self.aliases.entry(*owner).or_insert(free.expect("some row is free"));
            }
            self.history.push_back((tick, own));
        }
        Ok(())
    }

    /// Adds the own entities as they were `back` ticks before the newest.
    pub fn add_to(&self, rows: &mut Rows, back: usize) {
        let own = self.history.get(self.history.len().saturating_sub(back + 1));
        for (owner, (row, numbers)) in own.into_iter().flat_map(|(_, own)| own) {
            let (row, generation) = match self.aliases.get(owner) {
                Some(&alias) => {
                    (alias, (owner.tick.0 % (1 << 24) * 64) as i64 + i64::from(owner.index % 64))
                }
                None => (*row, numbers[0]),
            };
            rows.replace(row, &mut [generation].into_iter().chain(numbers[1..].iter().copied()));
        }
    }

    fn own(&self) -> Own {
        let mut owned = self.world.query::<(Entity, &Owner)>();
        let exact = |(entity, owner): (Entity, &Owner)| {
            let mut readings = Vec::new();
            self.program.replication().write(&self.world, entity.index() + 1, true, &mut readings);
            let numbers = readings.into_iter().map(Reading::whole);
            (*owner, (entity.index() + 1, numbers.collect()))
        };
        owned.iter().filter(|(_, owner)| owner.seat == self.seat).map(exact).collect()
    }
}
