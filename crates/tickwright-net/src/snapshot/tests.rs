use super::bits::{Reader, Writer, cost};
use super::{Receiver, Sender, Sight, Terms, Truth};
use tickwright_sim::*;

#[test]
fn numbers_of_every_size_survive_and_cost_what_is_said() {
    let mut rng = Rng::new(1);
    let wide = |_| ((u64::from(rng.bits()) << 32 | u64::from(rng.bits())) >> rng.below(64)) as i64;
    let numbers = (0..2000).map(wide).chain([0, -1, i64::MIN, i64::MAX]).collect::<Vec<_>>();
    let mut bits = Writer::default();
    for &number in &numbers {
        let before = bits.length;
        bits.number((number as u32).into());
        assert_eq!(bits.length - before, cost(number as u32));
        bits.signed(number);
    }
    let mut bits = Reader::new(&bits.bytes);
    assert!(numbers.iter().all(|&it| (bits.number().unwrap(), bits.signed().unwrap()) == ((it as u32).into(), it)));
}

pub struct NoFiles;

impl Files for NoFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        Vec::new()
    }
}

/// One entity, whose number counts the ticks.
#[derive(Default)]
struct Counter;

impl Game for Counter {
    const NAME: &str = "counter";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<u64>("count", &[]).setup(|step| _ = step.spawn((0_u64,)));
        rules.system(|step| step.query::<&mut u64>().iter().for_each(|count| *count += 1));
    }
}

#[test]
fn a_client_that_hears_of_an_entity_that_it_does_not_know_asks_for_it() {
    let program = program::<Counter>();
    let content = program.load(&NoFiles, &Setup::new(MapChoice::Any, 1)).unwrap();
    let mut world = program.start(&content, 0, vec![Occupant::Empty]).unwrap();
    let mut truth = Truth::default();
    let mut sender = Sender::new();
    let mut receiver = Receiver::default();
    let mut log = Vec::new();
    for round in 0..5 {
        (0..3).for_each(|_| program.step(&mut world, &Frame::default()).unwrap());
        truth.sample(program.replication(), &world);
        if round == 2 {
            receiver.baselines.clear();
        }
        let terms = Terms {
            replication: program.replication(),
            world: &world,
            truth: &truth,
            seat: None,
            sight: &Sight::default(),
            lossy: false,
            last: false,
        };
        receiver.receive(world.tick(), &sender.snapshot(&terms).unwrap().bytes).unwrap();
        sender.acknowledge(world.tick(), &receiver.receipt());
        let scene = &receiver.newest;
        scene.each_row(scene, scene.tick, |_, numbers| {
            log.push((numbers.last().unwrap(), receiver.receipt().unknown))
        });
    }
    assert_eq!(log, [(3, vec![]), (6, vec![]), (6, vec![1]), (12, vec![]), (15, vec![])]);
}
