use super::bits::{BitReader, BitWriter, number_length};
use super::{
    Delivery, DeltaCache, INTERVAL, SnapshotDecoder, SnapshotEncoder, SnapshotSource, Visibility,
    WorldSamples,
};
use std::ops::Range;
use tickwright_sim::*;

#[test]
fn numbers_of_every_size_survive_and_have_the_length_that_is_predicted() {
    let mut rng = Rng::new(1);
    let mut numbers = Vec::new();
    for _ in 0..2000 {
        let wide = (u64::from(rng.bits()) << 32) | u64::from(rng.bits());
        numbers.push((wide >> rng.below(64)) as i64);
    }
    numbers.extend([0, -1, i64::MIN, i64::MAX]);

    let mut writer = BitWriter::default();
    for &number in &numbers {
        let length_before = writer.length;
        writer.number(number as u64);
        assert_eq!(writer.length - length_before, number_length(number as u64));
        writer.signed(number);
    }

    let mut reader = BitReader::new(&writer.bytes);
    for &number in &numbers {
        assert_eq!(reader.number().unwrap(), number as u64);
        assert_eq!(reader.signed().unwrap(), number);
    }
}

struct NoFiles;

impl Files for NoFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        Vec::new()
    }
}

/// The first world of a game that has no data.
pub fn new_world(program: &dyn Program, seats: u16, seed: u64) -> World {
    let content = program.load(&NoFiles, &Setup::new(MapChoice::Any, seats)).unwrap();
    program.start(&content, seed, vec![Occupant::Empty; seats.into()]).unwrap()
}

/// One entity, whose number counts the ticks.
#[derive(Default)]
struct Counter;

impl Game for Counter {
    const NAME: &str = "counter";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<u64>("count", &[]);
        rules.setup(|step| {
            step.spawn((0_u64,));
        });
        rules.system(|step| {
            for count in &mut step.query::<&mut u64>() {
                *count += 1;
            }
        });
    }
}

#[test]
fn a_client_that_hears_of_an_entity_that_it_does_not_know_asks_for_it() {
    let program = program::<Counter>();
    let mut world = new_world(&*program, 1, 0);
    let mut samples = WorldSamples::default();
    let mut encoder = SnapshotEncoder::new();
    let mut decoder = SnapshotDecoder::default();
    let mut counts = Vec::new();
    let mut rows_asked_for = Vec::new();

    for round in 0..5 {
        for _ in 0..INTERVAL {
            program.step(&mut world, &Frame::default()).unwrap();
        }
        if round == 2 {
            decoder.baselines.clear();
        }

        let replication = program.replication();
        samples.update(replication, &world);
        let source = SnapshotSource { replication, world: &world, samples: &samples };
        let deltas = &mut DeltaCache::new(replication, &world);
        let snapshot =
            encoder.encode(&source, deltas, &[], &Visibility::default(), Delivery::Datagram);
        decoder.decode(world.tick(), &snapshot.unwrap().bytes).unwrap();
        encoder.acknowledge(world.tick(), &decoder.ack(0));

        let scene = &decoder.newest;
        scene.visit_rows(scene, scene.tick, |_, numbers| counts.push(numbers.last().unwrap()));
        rows_asked_for.push(decoder.ack(0).unknown);
    }
    assert_eq!(counts, [3, 6, 6, 12, 15]);
    assert_eq!(rows_asked_for, [vec![], vec![], vec![1], vec![], vec![]]);
}

/// More entities than the budget can keep up with, whose numbers nobody could foresee.
#[derive(Default)]
struct Dice;

impl Game for Dice {
    const NAME: &str = "dice";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<u64>("face", &[]);
        rules.snapshot_budget(4000);
        rules.setup(|step| {
            for face in 0..500_u64 {
                step.spawn((face,));
            }
        });
        rules.system(|step| {
            for face in &mut step.query::<&mut u64>() {
                *face = Rng::new(*face).bits().into();
            }
        });
    }
}

#[test]
fn budget_is_saved_up_while_a_client_is_silent_and_spent_when_it_is_back() {
    const SILENCE: Range<usize> = 40..100;
    let program = program::<Dice>();
    let mut world = new_world(&*program, 1, 0);
    let mut samples = WorldSamples::default();
    let mut encoder = SnapshotEncoder::new();
    let mut decoder = SnapshotDecoder::default();

    let mut sizes = Vec::new();
    for round in 0..110 {
        for _ in 0..INTERVAL {
            program.step(&mut world, &Frame::default()).unwrap();
        }
        let replication = program.replication();
        samples.update(replication, &world);
        let source = SnapshotSource { replication, world: &world, samples: &samples };
        let deltas = &mut DeltaCache::new(replication, &world);
        let snapshot =
            encoder.encode(&source, deltas, &[], &Visibility::default(), Delivery::Datagram);
        let bytes = snapshot.unwrap().bytes;
        sizes.push(bytes.len());

        if !SILENCE.contains(&round) {
            decoder.decode(world.tick(), &bytes).unwrap();
            encoder.acknowledge(world.tick(), &decoder.ack(0));
        }
    }

    let bytes_in = |rounds: Range<usize>| sizes[rounds].iter().sum::<usize>();
    assert!(bytes_in(36..40) < 900, "{sizes:?}");
    assert!(bytes_in(96..100) > 200, "a client that only cannot send still sees: {sizes:?}");
    assert!(bytes_in(101..105) > 3000, "{sizes:?}");
    assert!(bytes_in(0..110) <= 4000 + 110 * 200, "{sizes:?}");
}

#[test]
fn clients_that_share_deltas_are_sent_what_each_would_be_alone() {
    let program = program::<Dice>();
    let replication = program.replication();
    // Each client loses one in so many of its snapshots. The first two stay alike.
    let loss_intervals = [7, 7, 3, 100];

    let play = |shares_deltas: bool| {
        let mut world = new_world(&*program, 1, 0);
        let mut samples = WorldSamples::default();
        let mut clients =
            loss_intervals.map(|_| (SnapshotEncoder::new(), SnapshotDecoder::default()));
        let mut sent = Vec::new();
        for round in 1..=40 {
            for _ in 0..INTERVAL {
                program.step(&mut world, &Frame::default()).unwrap();
            }
            samples.update(replication, &world);
            let source = SnapshotSource { replication, world: &world, samples: &samples };
            let mut deltas = DeltaCache::new(replication, &world);
            for ((encoder, decoder), loss_interval) in clients.iter_mut().zip(loss_intervals) {
                if !shares_deltas {
                    deltas = DeltaCache::new(replication, &world);
                }
                let visibility = Visibility::default();
                let snapshot =
                    encoder.encode(&source, &mut deltas, &[], &visibility, Delivery::Datagram);
                let bytes = snapshot.unwrap().bytes;
                if round % loss_interval != 0 {
                    decoder.decode(world.tick(), &bytes).unwrap();
                    encoder.acknowledge(world.tick(), &decoder.ack(0));
                }
                sent.push(bytes);
            }
        }
        sent
    };
    assert_eq!(play(true), play(false));
}
