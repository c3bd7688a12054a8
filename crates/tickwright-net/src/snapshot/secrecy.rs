//! Twin matches that differ only in what is hidden must look the same to every player.
//!
//! The host and its guests are joined without QUIC, so that their messages can be compared.

use crate::role::{Context, Incoming, Outgoing, PeerId, Role};
use crate::{HostOptions, JoinOptions, Phase, Pilot, Request, Steer, TICK};
use crate::{guest::Guest, host::Host};
use serde::{Deserialize, Serialize};
use tickwright_sim::*;

const TICKS: u64 = 200;
/// Plays, but is not compared: it may see what the others may not.
const INSIDER: Seat = Seat(2);

#[derive(Clone, Serialize, Deserialize)]
struct Guard {
    at: Vec2,
    /// Sometimes long enough to need the stream.
    pockets: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Lurking(bool);

#[derive(Clone, Serialize, Deserialize)]
struct Thief {
    seat: Seat,
    at: Vec2,
}

#[derive(Clone, Serialize, Deserialize)]
struct Hand(u32);

/// The only thing in which twins differ at the start.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Twin(u64);

#[derive(Default)]
struct Heist;

impl Game for Heist {
    const NAME: &str = "heist";
    type Input = u8;
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<Guard>("guard", &[("at", 0.25)]);
        rules.replicated::<Thief>("thief", &[("at", 0.25)]);
        rules.replicated_to_owner::<Hand>("hand");
        rules.component::<Lurking>("lurking").resource::<Twin>("twin").resource::<u64>("stats");
        rules.interest(hide_lurkers);
        rules.command("whisper", "ANYTHING: does nothing", |_, _| Ok(String::new()));
        rules.setup(|step| {
            for seat in step.seats() {
                step.spawn_for(seat, (Thief { seat, at: Vec2::ZERO }, Hand(0)));
            }
        });
        rules.predicted_system(|step| {
            for thief in &mut step.query::<&mut Thief>() {
                thief.at.x += f32::from(step.input(thief.seat));
            }
        });
        rules.system(patrol);
    }

    /// It would steer by whatever it was shown.
    fn bot(world: &World, _: &mut Bot, orders: &mut Orders<Self>) {
        let sum: f32 = world.query::<&Guard>().iter().map(|guard| guard.at.x).sum();
        orders.input = (sum as u64 % 5) as u8;
    }
}

fn hide_lurkers(world: &World, _: Option<Seat>, interest: &mut Interest) {
    for (entity, lurking) in &mut world.query::<(Entity, &Lurking)>() {
        if lurking.0 {
            interest.hide(entity);
        }
    }
}

/// The world's dice decide who comes, goes and hides. The twin's decide all about those who hide.
fn patrol(step: &Step<Heist>) {
    let mut secret = Rng::new(step.resource::<Twin>().0 << 32 | step.tick().0);
    *step.resource_mut::<u64>() += u64::from(secret.bits());
    for (thief, hand) in &mut step.query::<(&Thief, &mut Hand)>() {
        hand.0 = if thief.seat == INSIDER { secret.bits() } else { step.tick().0 as u32 / 10 };
    }
    if step.rng().chance(0.3) {
        let lurks = step.rng().chance(0.5);
        step.spawn((Guard { at: Vec2::ZERO, pockets: Vec::new() }, Lurking(lurks)));
    }
    for (id, guard, lurking) in &mut step.query::<(Entity, &mut Guard, &mut Lurking)>() {
        let dice = step.rng().below(100);
        if dice < 4 {
            step.despawn(id);
        } else if dice < 20 {
            lurking.0 = !lurking.0;
        }
        if lurking.0 {
            guard.at = 1000.0 * Vec2::new(secret.unit(), secret.unit());
            guard.pockets = vec![secret.bits(); secret.below(3) as usize];
            for _ in 0..secret.below(3) {
                let name = format!("creak {}", secret.below(50));
                step.cue(Cue::new(&name, guard.at).source(id));
            }
        } else {
            guard.at = Vec2::new(step.tick().0 as f32 * 1.5, id.index() as f32);
            guard.pockets = vec![u32::MAX; if id.index() == 5 { 200 } else { 1 }];
            if dice.is_multiple_of(10) {
                step.cue(Cue::new("footstep", guard.at).source(id));
            }
        }
    }
}

/// All that reached the players who are compared.
#[derive(Default)]
struct Evidence {
    /// To a guest with a seat, and to a spectator.
    messages: [Vec<Vec<u8>>; 2],
    /// Each world and its cues that the host's own player was shown.
    views: Vec<(Vec<u8>, Vec<crate::PresentedCue>)>,
    /// The hash of the whole world at the end.
    truth: u64,
}

fn play(seed: u64, twin: u64) -> Evidence {
    let program = program::<Heist>();
    let content = program.load(&super::tests::NoFiles, &Setup::new(MapChoice::Any, 3)).unwrap();
    let mut world = program.start(&content, seed, vec![Occupant::Empty; 3]).unwrap();
    world.edit(|world| *world.resource_mut() = Twin(twin));
    let options = HostOptions {
        mode: Mode::Snapshot,
        online: true,
        player: Some(("host".into(), Pilot::Bot(0))),
        bots: 1,
        last_tick: Some(Tick(TICKS)),
        ..HostOptions::default()
    };
    let mut host = Host::new(program.clone(), world, options);
    let mut guests = [false, true].map(|spectate| {
        let secret = [u8::from(spectate); 32];
        let options = JoinOptions { spectate, secret, pilot: Pilot::Bot(0), ..Default::default() };
        Guest::new(program.clone(), options)
    });
    let connected = || vec![Incoming::Connected(Default::default())];
    let mut to_guests = [connected(), connected()];
    let mut to_host = [connected(), connected()];
    let mut wire = Rng::new(seed);
    let mut evidence = Evidence::default();

    for round in 0..2 * TICKS as u32 {
        let now = TICK * round;
        let mut outgoing = Vec::new();
        let context = &mut Context { now, observer: &mut (), outgoing: &mut outgoing };
        for (peer, inbox) in (0..).map(PeerId).zip(&mut to_host) {
            for incoming in inbox.drain(..) {
                host.handle(context, peer, incoming).unwrap();
            }
        }
        if round == 100 {
            let line = format!("whisper the guard is at {twin}");
            host.request(context, Request::Steer(Steer::Obey(line))).unwrap();
        }
        host.update(context).unwrap();
        let shown = host.shown().unwrap();
        evidence.views.push((shown.world().encode(), shown.cues().copied().collect()));
        for (PeerId(peer), outgoing) in outgoing {
            let (bytes, incoming) = carry(outgoing, &mut wire);
            evidence.messages[peer as usize].push(bytes);
            to_guests[peer as usize].extend(incoming);
        }

        for (at, guest) in guests.iter_mut().enumerate() {
            let mut outgoing = Vec::new();
            let context = &mut Context { now, observer: &mut (), outgoing: &mut outgoing };
            for incoming in to_guests[at].drain(..) {
                guest.handle(context, PeerId(1), incoming).unwrap();
            }
            guest.update(context).unwrap();
            for (_, outgoing) in outgoing {
                to_host[at].extend(carry(outgoing, &mut wire).1);
            }
        }
    }
    for guest in &guests {
        assert_eq!((guest.status().phase, guest.status().confirmed), (Phase::Done, Tick(TICKS)));
    }
    evidence.truth = host.timeline().unwrap().world().hash();
    evidence
}

/// What was sent, and what arrives of it. A tenth of the datagrams are lost.
fn carry(outgoing: Outgoing, wire: &mut Rng) -> (Vec<u8>, Option<Incoming>) {
    match outgoing {
        Outgoing::Datagram(bytes) => {
            let arrives = !wire.chance(0.1);
            (bytes.clone(), arrives.then(|| Incoming::Datagram(bytes.into())))
        }
        Outgoing::Message(_, bytes) => (bytes.to_vec(), Some(Incoming::Message(bytes))),
        Outgoing::Hush(_) => (Vec::new(), None),
        Outgoing::Close => (Vec::new(), Some(Incoming::Lost("left".into()))),
    }
}

#[test]
fn matches_that_differ_only_in_what_is_hidden_send_the_same_messages_and_show_the_same_view() {
    for seed in 0..12 {
        let first = play(seed, 1);
        let second = play(seed, 2);
        assert_ne!(first.truth, second.truth);
        for (ours, theirs) in first.messages.iter().zip(&second.messages) {
            assert!(ours.iter().map(Vec::len).sum::<usize>() > 2000, "seed {seed}");
            let differs = ours.iter().zip(theirs).position(|(ours, theirs)| ours != theirs);
            assert_eq!((differs, ours.len()), (None, theirs.len()), "seed {seed}");
        }
        assert!(first.views.iter().any(|(_, cues)| !cues.is_empty()), "seed {seed}");
        let differs = first.views.iter().zip(&second.views).position(|(a, b)| a != b);
        assert_eq!(differs, None, "seed {seed}");
    }
}
