//! A battle of Redoubt between bots that is played over and over, and what rolling it back costs.

use crate::Failure;
use crate::box2d::Box2d;
use crate::comparison::Comparison;
use crate::format::Format;
use crate::truss::{PeerSolver, settled_peer};
use redoubt::Redoubt;
use std::hint::black_box;
use std::path::PathBuf;
use tickwright::data::MapChoice;
use tickwright::physics::Truss;
use tickwright::scripts::Scripts;
use tickwright::testing::Table;
use tickwright_net::Timeline;
use tickwright_physics::towers::Towers;
use tickwright_sim::{Bot, Frame, Program, Skill, World};

/// The ticks before the measured ones. By their end, shots are flying.
const WARM_UP_TICKS: u64 = 600;
pub const MEASURED_TICKS: u64 = 120;
/// How many past worlds a timeline keeps, as on a guest.
pub const KEPT_WORLDS: usize = 51;
/// The ticks from one hash of the world to the next.
pub const HASH_INTERVAL: u64 = 20;
/// How many ticks a rollback simulates.
pub const ROLLBACK_TICKS: u64 = 8;
const BEAMS_PER_STOREY: usize = 7;

/// A hard bot for every seat.
pub fn hard_bots(world: &World) -> Vec<Bot> {
    world.seats().map(|seat| Bot::new(seat, 1, Skill::Hard)).collect()
}

/// The bots' orders for the next tick.
pub fn next_frame(
    program: &dyn Program,
    world: &World,
    bots: &mut [Bot],
) -> Result<Frame, Failure> {
    let mut frame = Frame::default();
    for bot in bots {
        let intent = program.think(world, bot)?;
        frame.add(bot.seat(), intent);
    }
    Ok(frame)
}

/// The measured part of a battle of 2,000 beams, which begins again whenever it ends.
pub struct RecordedBattle {
    start: World,
    pub frames: Vec<Frame>,
    last_hash: u64,
    timeline: Timeline,
}

impl RecordedBattle {
    pub fn new(mods: &[PathBuf]) -> Result<Self, Failure> {
        let Table { program, mut world, .. } =
            Table::<Redoubt>::with_mods(MapChoice::Named("siege-2000".into()), 4, 1, mods)?;
        let mut bots = hard_bots(&world);
        for _ in 0..WARM_UP_TICKS {
            let frame = next_frame(&*program, &world, &mut bots)?;
            program.step(&mut world, &frame)?;
        }

        let start = world.clone();
        let mut frames = Vec::new();
        for _ in 0..MEASURED_TICKS {
            let frame = next_frame(&*program, &world, &mut bots)?;
            program.step(&mut world, &frame)?;
            frames.push(frame);
        }
        if let Some(fault) = Scripts::faults(&world).pop() {
            return Err(fault.into());
        }

        let last_hash = world.hash();
        Ok(Self { start, frames, last_hash, timeline: Timeline::new(program, world, KEPT_WORLDS) })
    }

    /// Gets one tick further by simulating and copying `simulated_ticks` ticks, and now and then
    /// takes a hash. With 1 that is lockstep; with more, it first rolls back.
    pub fn advance(&mut self, simulated_ticks: u64) {
        if self.timeline.world().tick().0 == WARM_UP_TICKS + MEASURED_TICKS {
            self.restart(simulated_ticks);
        }

        let next = self.timeline.world().tick() + 1;
        if simulated_ticks > 1 {
            self.timeline.rewind((next - simulated_ticks).max(self.start.tick()));
        }
        while self.timeline.world().tick() < next {
            let index = self.timeline.world().tick().since(self.start.tick()) as usize;
            self.timeline.step(&self.frames[index]).expect("it has been played before");
        }

        if next.0.is_multiple_of(HASH_INTERVAL) {
            black_box(self.timeline.world().hash());
        }
    }

    /// Goes back to the start, and then far enough on for a rollback of `simulated_ticks`.
    fn restart(&mut self, simulated_ticks: u64) {
        assert_eq!(self.timeline.world().hash(), self.last_hash, "it has played out otherwise");
        self.timeline.anchor(self.start.clone());
        for _ in 1..simulated_ticks {
            self.advance(1);
        }
    }
}

/// Ten towers, the last of which is cut down by whole storeys to leave at most `beams` in all.
fn towers_of(beams: usize) -> Towers {
    let mut towers = Towers::new(10);
    towers.beams.truncate(beams - beams % BEAMS_PER_STOREY);
    let last_joint = towers.beams.iter().flatten().copied().max();
    towers.joints.truncate(last_joint.map_or(0, |last| last + 1));
    towers
}

pub fn run(format: Format) -> Result<(), Failure> {
    let mut battle = RecordedBattle::new(&[])?;
    let beams = battle.start.resource::<Truss>().link_count();
    let towers = towers_of(beams);
    eprintln!("the battle has {beams} beams, and Box2D {}", towers.beams.len());
    let mut peer = settled_peer::<Box2d>(&towers)?;
    for _ in 0..ROLLBACK_TICKS {
        battle.advance(1);
    }

    let ours = || battle.advance(ROLLBACK_TICKS);
    let theirs = || {
        for _ in 0..ROLLBACK_TICKS {
            peer.step();
        }
    };
    Comparison::measure("rollback_2000".into(), Box2d::NAME, 14, ours, theirs).print(format);
    Ok(())
}
