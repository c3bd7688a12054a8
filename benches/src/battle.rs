//! Battles of Redoubt between bots: what a tick costs, and a rollback.

use crate::race::{Comparison, median, resident};
use crate::{Failure, truss::BOX2D};
use redoubt::Redoubt;
use redoubt::rules::{Beam, Burning, Condition, Stats};
use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;
use tickwright::data::MapChoice;
use tickwright::physics::Truss;
use tickwright::scripts::Scripts;
use tickwright::testing::Table;
use tickwright_net::Timeline;
use tickwright_physics::towers::Towers;
use tickwright_sim::{Bot, Frame, Probe, Skill, World};

/// Ticks before the measured ones, by when shots are flying, and the measured ones.
pub const TICKS: [u64; 2] = [600, 120];
/// As on a guest.
const KEPT: usize = 51;
const HASH_INTERVAL: u64 = 20;
pub const REWIND: u64 = 8;
const SIZES: [usize; 3] = [1000, 10_000, 100_000];

/// The measured part of a battle between bots, to be played again and again.
pub struct Battle {
    start: World,
    pub frames: Vec<Frame>,
    last_hash: u64,
    timeline: Timeline,
}

impl Battle {
    pub fn new(mods: &[PathBuf]) -> Result<Self, Failure> {
        let Table { program, mut world, .. } =
            Table::<Redoubt>::with_mods(MapChoice::Named("siege-2000".into()), 4, 1, mods)?;
        let mut bots: Vec<_> = world.seats().map(|seat| Bot::new(seat, 1, Skill::Hard)).collect();
        let mut play = |world: &mut World| {
            let mut frame = Frame::default();
            bots.iter_mut().try_for_each(|bot| {
                program.think(world, bot).map(|intent| frame.add(bot.seat(), intent))
            })?;
            program.step(world, &frame).map(|()| frame)
        };
        (0..TICKS[0]).try_for_each(|_| play(&mut world).map(drop))?;
        let start = world.clone();
        let frames = (0..TICKS[1]).map(|_| play(&mut world)).collect::<Result<_, _>>()?;
        if let Some(fault) = Scripts::faults(&world).pop() {
            return Err(fault.into());
        }
        Ok(Self {
            start,
            frames,
            last_hash: world.hash(),
            timeline: Timeline::new(program, world, KEPT),
        })
    }

    /// A tick, its copy, and now and then its hash. Before that it may go back and do as many again.
    pub fn tick(&mut self, rewind: u64) {
        if self.timeline.world().tick().0 == TICKS[0] + TICKS[1] {
            assert_eq!(self.timeline.world().hash(), self.last_hash, "it has played out otherwise");
            self.timeline.anchor(self.start.clone());
            (1..rewind).for_each(|_| self.tick(1));
        }
        let next = self.timeline.world().tick() + 1;
        if rewind > 1 {
            self.timeline.rewind((next - rewind).max(self.start.tick()));
        }
        while self.timeline.world().tick() < next {
            let frame =
                &self.frames[self.timeline.world().tick().since(self.start.tick()) as usize];
            self.timeline.step(frame).expect("it has been played before");
        }
        black_box(next.0.is_multiple_of(HASH_INTERVAL).then(|| self.timeline.world().hash()));
    }
}

pub fn against_box2d() -> Result<Vec<Comparison>, Failure> {
    let mut battle = Battle::new(&[])?;
    let mut towers = Towers::new(10);
    // The last tower is cut down to size, by storeys of seven beams.
    let count = battle.start.resource::<Truss>().link_count();
    towers.beams.truncate(count - count % 7);
    towers.joints.truncate(towers.beams.iter().flatten().max().map_or(0, |last| last + 1));
    eprintln!("the battle has {count} beams, and Box2D {}", towers.beams.len());
    let mut peer = BOX2D.at_its_best(&towers)?;
    (0..REWIND).for_each(|_| battle.tick(1));
    let theirs = || (0..REWIND).for_each(|_| peer.step());
    Ok(vec![Comparison::measure(
        "rollback_2000".into(),
        "box2d",
        14,
        || battle.tick(REWIND),
        theirs,
    )])
}

/// The system that is running, and the milliseconds that each has taken since they were last taken.
type Times = (Option<(&'static str, Instant)>, BTreeMap<&'static str, f64>);

struct Stopwatch(Mutex<Times>);

static STOPWATCH: Stopwatch = Stopwatch(Mutex::new((None, BTreeMap::new())));

impl Probe for Stopwatch {
    fn begin(&self, name: &'static str) {
        self.0.lock().expect("one thread").0 = Some((name, Instant::now()));
    }

    fn end(&self) {
        let (running, times) = &mut *self.0.lock().expect("one thread");
        running
            .take()
            .into_iter()
            .for_each(|(name, began)| *times.entry(name).or_default() += ms(began));
    }
}

fn ms(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e3
}

/// A 4v4 in which one beam in 25 is alight, and half the forts have lost their ground floors.
fn inferno(beams: usize) -> Result<Table<Redoubt>, Failure> {
    let mut table = Table::<Redoubt>::new(MapChoice::Named(format!("siege-{beams}")), 8, 1)?;
    table.world.edit(|world| {
        for (entity, beam, condition) in
            &mut world.query::<(tickwright::Entity, &Beam, &mut Condition)>()
        {
            let [a, b] = world.resource::<Truss>().segment(beam.link);
            if condition.owner >= Some(tickwright::Seat(4)) && a.y * b.y == 0.0 {
                condition.health = 0.0;
            } else if entity.index() % 25 == 0 {
                world.insert(entity, Burning { since: tickwright::Tick(0) });
            }
        }
    });
    Ok(table)
}

/// Prints what a world of each size takes: memory, and the time to break one beam and lay it again.
fn weigh(json: bool) -> Result<(), Failure> {
    // Nothing is freed meanwhile, so that every copy takes new pages.
    let mut kept = Vec::new();
    let tables: Vec<_> = SIZES.into_iter().map(inferno).collect::<Result<_, _>>()?;
    for (beams, Table { mut world, .. }) in SIZES.into_iter().zip(tables) {
        let mut copy = || kept.extend((0..1_000_000 / beams).map(|_| world.clone()));
        let [before, after] = [(); 2].map(|()| (copy(), resident().unwrap_or(0)).1);
        let bytes = after.saturating_sub(before) as f64 / 1e6;
        let microseconds = world.edit(|world| {
            let mut truss = world.resource_mut::<Truss>();
            let links: Vec<_> = truss.links().step_by(beams / 500).collect();
            let relay = |link| {
                let ends = truss.ends(link);
                let spring = truss.spring(link);
                let began = Instant::now();
                truss.remove_link(link);
                truss.add_link(ends, spring, None).map(|_| 1e3 * ms(began))
            };
            links.into_iter().map(relay).collect::<Result<_, _>>().map(median)
        })?;
        match json {
            true => println!(
                "{}",
                serde_json::json!({"name": format!("size_{beams}"), "bytes_a_beam": bytes, "relay_us": microseconds})
            ),
            false => println!(
                "{beams} beams: {bytes:.0} bytes each; {microseconds:.2} µs to break and lay one"
            ),
        }
        kept.push(world);
    }
    Ok(())
}

pub fn run(json: bool) -> Result<(), Failure> {
    weigh(json)?;
    for beams in SIZES {
        let ticks = 1800;
        let Table { program, world, .. } = inferno(beams)?;
        program.attach(&STOPWATCH);
        let mut bots: Vec<_> = world.seats().map(|seat| Bot::new(seat, 1, Skill::Hard)).collect();
        let mut timeline = Timeline::new(program.clone(), world, KEPT);
        let mut frames = Vec::new();
        let mut times = Vec::new();
        let mut rollbacks = Vec::new();
        let mut totals = BTreeMap::new();
        for tick in 1..=ticks {
            let mut frame = Frame::default();
            bots.iter_mut().try_for_each(|bot| {
                program.think(timeline.world(), bot).map(|it| frame.add(bot.seat(), it))
            })?;
            STOPWATCH.0.lock().expect("one thread").1.clear();
            let began = Instant::now();
            timeline.step(&frame)?;
            black_box((tick % HASH_INTERVAL == 0).then(|| timeline.world().hash()));
            let time = ms(began);
            let mut parts = STOPWATCH.0.lock().expect("one thread").1.clone();
            parts.insert("copy and hash", time - parts.values().sum::<f64>());
            parts.iter().for_each(|(name, time)| {
                *totals.entry(*name).or_insert(0.0) += time / ticks as f64
            });
            times.push((
                time,
                tick,
                parts.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default(),
            ));
            frames.push(frame);
            if tick % 30 == 0 {
                let began = Instant::now();
                timeline.rewind(timeline.world().tick() - REWIND);
                frames[frames.len() - REWIND as usize..]
                    .iter()
                    .try_for_each(|frame| timeline.step(frame))?;
                rollbacks.push(ms(began));
            }
        }
        times.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mean = totals.values().sum::<f64>();
        let [slowest, high, middle] = [0, times.len() / 100, times.len() / 2].map(|at| times[at].0);
        let rollback = median(rollbacks);
        match json {
            true => println!(
                "{}",
                serde_json::json!({"name": format!("battle_{beams}"), "mean_ms": mean, "median_ms": middle, "p99_ms": high, "slowest_ms": slowest, "rollback_ms": rollback})
            ),
            false => println!(
                "{beams} beams: a tick {middle:.2} ms, mean {mean:.2}, 99% under {high:.2}, slowest {slowest:.2}; a rollback {rollback:.2} ms"
            ),
        }
        let stats = serde_json::to_string(&*timeline.world().resource::<Stats>())?;
        let mut totals = Vec::from_iter(totals);
        totals.sort_by(|a, b| b.1.total_cmp(&a.1));
        eprintln!("  {stats}");
        totals.iter().take(7).for_each(|(name, time)| eprintln!("  {time:.3} ms a tick in {name}"));
        for (time, tick, (name, part)) in &times[..3] {
            eprintln!("  tick {tick} took {time:.2} ms, {part:.2} of them in {name}");
        }
    }
    Ok(())
}
