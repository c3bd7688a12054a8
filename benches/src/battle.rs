//! Burning, collapsing battles of Redoubt between bots: their memory, their ticks and their
//! rollbacks, at several sizes and on one thread or two.

use crate::Failure;
use crate::format::Format;
use crate::measure::{median, ms_since, resident_bytes};
use crate::rollback::{HASH_INTERVAL, KEPT_WORLDS, ROLLBACK_TICKS, hard_bots, next_frame};
use crate::stopwatch::{Stopwatch, SystemTimes};
use redoubt::Redoubt;
use redoubt::rules::{Beam, Burning, Condition, Stats};
use serde_json::json;
use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::Instant;
use tickwright::data::MapChoice;
use tickwright::physics::Truss;
use tickwright::testing::Table;
use tickwright_net::Timeline;
use tickwright_sim::{Bot, Entity, Frame, Seat, Tick, World, parallel};

/// In beams.
const SIZES: [usize; 3] = [1000, 10_000, 100_000];
const TICKS: u64 = 1800;
/// The battles take turns of this many ticks, so that all meet the same state of the machine.
const TICKS_PER_TURN: u64 = 120;
const ONE_THREAD: NonZeroUsize = NonZeroUsize::MIN;
const TWO_THREADS: NonZeroUsize = NonZeroUsize::new(2).unwrap();
/// The ticks from one timed rollback to the next.
const ROLLBACK_INTERVAL: u64 = 30;
/// A world is copied until its copies hold this many beams, to measure its memory.
const COPIED_BEAMS: usize = 1_000_000;
/// About how many beams are broken and laid again.
const RELAID_BEAMS: usize = 500;

static STOPWATCH: Stopwatch = Stopwatch::new();

pub fn run(format: Format) -> Result<(), Failure> {
    measure_sizes(format)?;

    let [small, medium, large] = SIZES;
    let mut battles = [
        Battle::new(small, ONE_THREAD)?,
        Battle::new(medium, ONE_THREAD)?,
        Battle::new(medium, TWO_THREADS)?,
        Battle::new(large, ONE_THREAD)?,
        Battle::new(large, TWO_THREADS)?,
    ];
    for _ in 0..TICKS / TICKS_PER_TURN {
        for battle in &mut battles {
            battle.take_turn()?;
        }
    }
    for battle in &battles {
        battle.print(format)?;
    }

    let [_, medium, medium_shared, large, large_shared] = &battles;
    print_scaling(medium, large, format);
    print_speedup(medium, medium_shared, format)?;
    print_speedup(large, large_shared, format)
}

/// Prints how many times as much a beam costs in the larger battle.
fn print_scaling(smaller: &Battle, larger: &Battle, format: Format) {
    let size_ratio = larger.beams as f64 / smaller.beams as f64;
    let ratio = larger.mean_ms() / smaller.mean_ms() / size_ratio;
    let median_ratio = larger.median_ms() / smaller.median_ms() / size_ratio;
    format.print(
        &format!(
            "a beam among {} costs {ratio:.2} times one among {}, or {median_ratio:.2} by medians",
            larger.beams, smaller.beams
        ),
        &json!({
            "name": format!("beam_cost_{}", larger.beams),
            "cost_ratio": ratio,
            "median_cost_ratio": median_ratio,
        }),
    );
}

/// Prints how many times as fast the same battle is on two threads.
fn print_speedup(alone: &Battle, shared: &Battle, format: Format) -> Result<(), Failure> {
    if alone.timeline.world().hash() != shared.timeline.world().hash() {
        return Err("two threads gave another world than one".into());
    }
    let ratio = alone.mean_ms() / shared.mean_ms();
    let median_ratio = alone.median_ms() / shared.median_ms();
    format.print(
        &format!(
            "{} beams: two threads are {ratio:.2} times as fast as one, or {median_ratio:.2} by medians",
            alone.beams
        ),
        &json!({
            "name": format!("threads_{}", alone.beams),
            "peer": "one thread",
            "ours_ms": shared.mean_ms(),
            "peer_ms": alone.mean_ms(),
            "ratio": ratio,
            "median_ratio": median_ratio,
        }),
    );
    Ok(())
}

/// A 4v4 in which one beam in 25 is alight, and half the forts have lost their ground floors.
fn burning_battle(beams: usize) -> Result<Table<Redoubt>, Failure> {
    let mut table = Table::<Redoubt>::new(MapChoice::Named(format!("siege-{beams}")), 8, 1)?;
    table.world.edit(|world| {
        for (entity, beam, condition) in &mut world.query::<(Entity, &Beam, &mut Condition)>() {
            let [a, b] = world.resource::<Truss>().segment(beam.link);
            let touches_ground = a.y * b.y == 0.0;
            if condition.owner >= Some(Seat(4)) && touches_ground {
                condition.health = 0.0;
            } else if entity.index() % 25 == 0 {
                world.insert(entity, Burning { since: Tick(0) });
            }
        }
    });
    Ok(table)
}

/// Prints what a world of each size takes: memory, and the time to break one beam and lay it again.
fn measure_sizes(format: Format) -> Result<(), Failure> {
    let mut tables = Vec::new();
    for beams in SIZES {
        tables.push(burning_battle(beams)?);
    }

    // Nothing is freed meanwhile, so that every copy takes new pages.
    let mut kept = Vec::new();
    for (beams, Table { mut world, .. }) in SIZES.into_iter().zip(tables) {
        let bytes = bytes_per_beam(&world, beams, &mut kept);
        let microseconds = world.edit(|world| {
            let mut truss = world.resource_mut::<Truss>();
            relaying_microseconds(&mut truss, beams)
        })?;
        format.print(
            &format!(
                "{beams} beams: {bytes:.0} bytes each; {microseconds:.2} µs to break and lay one"
            ),
            &json!({
                "name": format!("size_{beams}"),
                "bytes_a_beam": bytes,
                "relay_us": microseconds,
            }),
        );
        kept.push(world);
    }
    Ok(())
}

/// Adds copies of `world` to `kept`, and sees how much the process grows.
fn bytes_per_beam(world: &World, beams: usize, kept: &mut Vec<World>) -> f64 {
    let mut add_copies = || kept.extend((0..COPIED_BEAMS / beams).map(|_| world.clone()));

    // The first copies use up whatever memory the allocator had free.
    add_copies();
    let before = resident_bytes().unwrap_or(0);
    add_copies();
    let after = resident_bytes().unwrap_or(0);
    after.saturating_sub(before) as f64 / COPIED_BEAMS as f64
}

/// The median time to remove a link and add it again.
fn relaying_microseconds(truss: &mut Truss, beams: usize) -> Result<f64, Failure> {
    let links: Vec<_> = truss.links().step_by(beams / RELAID_BEAMS).collect();
    let mut times = Vec::new();
    for link in links {
        let ends = truss.ends(link);
        let spring = truss.spring(link);

        let began = Instant::now();
        truss.remove_link(link);
        truss.add_link(ends, spring, None)?;
        times.push(1e3 * ms_since(began));
    }
    Ok(median(times))
}

/// What one tick took.
struct TickTime {
    tick: u64,
    ms: f64,
    slowest_system: &'static str,
    slowest_system_ms: f64,
}

/// A battle that is being played, with its times so far.
struct Battle {
    beams: usize,
    threads: NonZeroUsize,
    bots: Vec<Bot>,
    timeline: Timeline,
    frames: Vec<Frame>,
    ticks: Vec<TickTime>,
    rollbacks_ms: Vec<f64>,
    /// Each system's mean time in a tick.
    system_means: SystemTimes,
}

/// Times going back and simulating the last few of `frames` again.
fn rollback_ms(timeline: &mut Timeline, frames: &[Frame]) -> Result<f64, Failure> {
    let recent_frames = &frames[frames.len() - ROLLBACK_TICKS as usize..];
    let from = timeline.world().tick() - ROLLBACK_TICKS;

    let began = Instant::now();
    timeline.rewind(from);
    for frame in recent_frames {
        timeline.step(frame)?;
    }
    Ok(ms_since(began))
}

/// The systems and their times, longest first.
fn slowest_first(times: SystemTimes) -> Vec<(&'static str, f64)> {
    let mut times: Vec<_> = times.into_iter().collect();
    times.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    times
}

impl Battle {
    fn new(beams: usize, threads: NonZeroUsize) -> Result<Self, Failure> {
        let Table { program, world, .. } = burning_battle(beams)?;
        program.attach(&STOPWATCH);
        let bots = hard_bots(&world);

        // The copies get their memory before the clock starts. Otherwise the first battle would
        // have pages that the allocator had free, and a later one would wait for the system's.
        let mut timeline = Timeline::new(program, world.clone(), KEPT_WORLDS);
        for _ in 0..KEPT_WORLDS {
            timeline.step(&Frame::default())?;
        }
        timeline.anchor(world);

        Ok(Self {
            beams,
            threads,
            bots,
            timeline,
            frames: Vec::new(),
            ticks: Vec::new(),
            rollbacks_ms: Vec::new(),
            system_means: SystemTimes::new(),
        })
    }

    fn take_turn(&mut self) -> Result<(), Failure> {
        parallel::set_threads(self.threads);
        for _ in 0..TICKS_PER_TURN {
            self.tick()?;
        }
        Ok(())
    }

    fn tick(&mut self) -> Result<(), Failure> {
        let tick = self.ticks.len() as u64 + 1;
        let frame = next_frame(&**self.timeline.program(), self.timeline.world(), &mut self.bots)?;

        STOPWATCH.reset();
        let began = Instant::now();
        self.timeline.step(&frame)?;
        if tick.is_multiple_of(HASH_INTERVAL) {
            black_box(self.timeline.world().hash());
        }
        let ms = ms_since(began);
        self.add_tick(tick, ms, STOPWATCH.times());

        self.frames.push(frame);
        if tick.is_multiple_of(ROLLBACK_INTERVAL) {
            self.rollbacks_ms.push(rollback_ms(&mut self.timeline, &self.frames)?);
        }
        Ok(())
    }

    fn mean_ms(&self) -> f64 {
        self.system_means.values().sum()
    }

    fn median_ms(&self) -> f64 {
        median(self.ticks.iter().map(|tick| tick.ms).collect())
    }

    fn add_tick(&mut self, tick: u64, ms: f64, mut systems: SystemTimes) {
        let in_systems: f64 = systems.values().sum();
        systems.insert("copy and hash", ms - in_systems);
        for (&name, &system_ms) in &systems {
            *self.system_means.entry(name).or_default() += system_ms / TICKS as f64;
        }

        let (slowest_system, slowest_system_ms) = slowest_first(systems)[0];
        self.ticks.push(TickTime { tick, ms, slowest_system, slowest_system_ms });
    }

    /// Prints the result, and on standard error where the time went.
    fn print(&self, format: Format) -> Result<(), Failure> {
        let mut ticks: Vec<&TickTime> = self.ticks.iter().collect();
        ticks.sort_by(|a, b| b.ms.total_cmp(&a.ms));
        let slowest = ticks[0].ms;
        let p99 = ticks[ticks.len() / 100].ms;
        let middle = self.median_ms();
        let mean = self.mean_ms();
        let rollback = median(self.rollbacks_ms.clone());

        let Self { beams, threads, .. } = *self;
        let suffix = if threads == ONE_THREAD { "" } else { "_two_threads" };
        format.print(
            &format!(
                "{beams} beams, threads {threads}: a tick {middle:.2} ms, mean {mean:.2}, 99% under \
                {p99:.2}, slowest {slowest:.2}; a rollback {rollback:.2} ms"
            ),
            &json!({
                "name": format!("battle_{beams}{suffix}"),
                "mean_ms": mean,
                "median_ms": middle,
                "p99_ms": p99,
                "slowest_ms": slowest,
                "rollback_ms": rollback,
            }),
        );

        eprintln!("  {}", serde_json::to_string(&*self.timeline.world().resource::<Stats>())?);
        for (name, ms) in slowest_first(self.system_means.clone()).into_iter().take(12) {
            eprintln!("  {ms:.3} ms a tick in {name}");
        }
        for TickTime { tick, ms, slowest_system, slowest_system_ms } in &ticks[..3] {
            eprintln!(
                "  tick {tick} took {ms:.2} ms, {slowest_system_ms:.2} of them in {slowest_system}"
            );
        }
        Ok(())
    }
}
