//! Two matches that differ only in what is hidden must look the same to every player.
//!
//! The host and its guests are joined without QUIC, so that their messages can be compared.

use crate::guest::Guest;
use crate::host::Host;
use crate::peer::{Credentials, Incoming, Outgoing, PeerId};
use crate::role::{Context, Role};
use crate::snapshot::tests::new_world;
use crate::{
    DebugCommand, Disconnect, HostOptions, JoinOptions, MatchId, MatchInfo, Phase, Pilot,
    PresentedCue, Request, TICK,
};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use tickwright_sim::*;

/// The matches that are compared share it.
static MATCH_ID: LazyLock<MatchId> = LazyLock::new(MatchId::random);
const LAST_TICK: Tick = Tick(200);
/// It plays, but what it is sent is not compared: it may see what the others may not.
const UNCOMPARED_SEAT: Seat = Seat(2);
const DATAGRAM_LOSS: f32 = 0.1;

#[derive(Clone, Serialize, Deserialize)]
struct Guard {
    at: Vec2,
    /// Sometimes long enough to need the stream.
    items: Vec<u32>,
}

/// Says whether a guard is hidden from every seat.
#[derive(Clone, Serialize, Deserialize)]
struct Cover {
    is_hidden: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Player {
    seat: Seat,
    at: Vec2,
}

/// Only its owner is sent it.
#[derive(Clone, Serialize, Deserialize)]
struct Hand {
    card: u32,
}

/// The only thing in which the two matches differ at the start.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Secrets {
    seed: u64,
}

#[derive(Default)]
struct StealthGame;

impl Game for StealthGame {
    const NAME: &str = "stealth";
    type Input = u8;
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<Guard>("guard", &[("at", 0.25)]);
        rules.replicated::<Player>("player", &[("at", 0.25)]);
        rules.replicated_to_owner::<Hand>("hand");
        rules.component::<Cover>("cover");
        rules.resource::<Secrets>("secrets");
        rules.resource::<u64>("stats");
        rules.interest(hide_guards);
        rules.command("whisper", "ANYTHING: does nothing", |_, _| Ok(String::new()));
        rules.setup(|step| {
            for seat in step.seats() {
                step.spawn_for(seat, (Player { seat, at: Vec2::ZERO }, Hand { card: 0 }));
            }
        });
        rules.predicted_system(|step| {
            for player in &mut step.query::<&mut Player>() {
                player.at.x += f32::from(step.input(player.seat));
            }
        });
        rules.system(patrol);
    }

    /// Its input depends on every guard that it is shown.
    fn bot(world: &World, _: &mut Bot, orders: &mut Orders<Self>) {
        let sum: f32 = world.query::<&Guard>().iter().map(|guard| guard.at.x).sum();
        orders.input = (sum as u64 % 5) as u8;
    }
}

fn hide_guards(world: &World, _: Option<Seat>, interest: &mut Interest) {
    for (entity, cover) in &mut world.query::<(Entity, &Cover)>() {
        if cover.is_hidden {
            interest.hide(entity);
        }
    }
}

/// The world's random numbers decide which guards come, go and hide. The secret ones decide
/// everything about those that hide.
fn patrol(step: &Step<StealthGame>) {
    let tick = step.tick().0;
    let mut secret = Rng::new((step.resource::<Secrets>().seed << 32) | tick);
    *step.resource_mut::<u64>() += u64::from(secret.bits());
    for (player, hand) in &mut step.query::<(&Player, &mut Hand)>() {
        hand.card = if player.seat == UNCOMPARED_SEAT { secret.bits() } else { tick as u32 / 10 };
    }

    if step.rng().chance(0.3) {
        let is_hidden = step.rng().chance(0.5);
        step.spawn((Guard { at: Vec2::ZERO, items: Vec::new() }, Cover { is_hidden }));
    }
    for (entity, guard, cover) in &mut step.query::<(Entity, &mut Guard, &mut Cover)>() {
        let percentile = step.rng().below(100);
        if percentile < 4 {
            step.despawn(entity);
        } else if percentile < 20 {
            cover.is_hidden = !cover.is_hidden;
        }

        if cover.is_hidden {
            guard.at = 1000.0 * Vec2::new(secret.unit(), secret.unit());
            guard.items = vec![secret.bits(); secret.below(3) as usize];
            for _ in 0..secret.below(3) {
                let name = format!("creak {}", secret.below(50));
                step.cue(Cue::new(&name, guard.at).source(entity));
            }
        } else {
            guard.at = Vec2::new(tick as f32 * 1.5, entity.index() as f32);
            guard.items = vec![u32::MAX; if entity.index() == 5 { 200 } else { 1 }];
            if percentile.is_multiple_of(10) {
                step.cue(Cue::new("footstep", guard.at).source(entity));
            }
        }
    }
}

/// A guest, with both directions of its connection.
struct Client {
    guest: Guest,
    to_guest: Vec<Incoming>,
    to_host: Vec<Incoming>,
    /// Everything that the host has sent it, whether or not that arrived.
    transcript: Vec<Vec<u8>>,
}

impl Client {
    fn new(program: &Arc<dyn Program>, options: JoinOptions) -> Self {
        Self {
            guest: Guest::new(program.clone(), JoinOptions { pilot: Pilot::Bot(0), ..options }),
            to_guest: vec![Incoming::Connected(Credentials::default())],
            to_host: vec![Incoming::Connected(Credentials::default())],
            transcript: Vec::new(),
        }
    }

    fn update(&mut self, now: Duration, network: &mut Rng) {
        let mut outgoing = Vec::new();
        let context =
            &mut Context { now, observer: &mut (), outgoing: &mut outgoing, transport: None };
        for incoming in self.to_guest.drain(..) {
            self.guest.handle(context, PeerId(1), incoming).unwrap();
        }
        self.guest.update(context).unwrap();
        for (_, sent) in outgoing {
            self.to_host.extend(carry(sent, network));
        }
    }
}

/// What arrives of something that was sent.
fn carry(sent: Outgoing, network: &mut Rng) -> Option<Incoming> {
    match sent {
        Outgoing::Datagram(_) if network.chance(DATAGRAM_LOSS) => None,
        Outgoing::Datagram(bytes) => Some(Incoming::Datagram(bytes.into())),
        Outgoing::Message(_, bytes) => Some(Incoming::Message(bytes)),
        Outgoing::DelayAcks(_) | Outgoing::Trust => None,
        Outgoing::Close | Outgoing::Abandon => Some(Incoming::Lost(Disconnect::ClosedByPeer)),
    }
}

fn bytes_of(sent: &Outgoing) -> Vec<u8> {
    match sent {
        Outgoing::Datagram(bytes) => bytes.clone(),
        Outgoing::Message(_, bytes) => bytes.to_vec(),
        Outgoing::DelayAcks(_) | Outgoing::Trust | Outgoing::Close | Outgoing::Abandon => {
            Vec::new()
        }
    }
}

/// What the host's own player was shown at one moment.
#[derive(PartialEq)]
struct HostView {
    world: Vec<u8>,
    cues: Vec<PresentedCue>,
}

/// All that reached the players of one match.
struct Observations {
    /// A guest with a seat, and a spectator.
    clients: [Client; 2],
    host_views: Vec<HostView>,
    /// The hash of the whole world at the end, which none of them is shown.
    final_hash: u64,
}

fn play(seed: u64, secret_seed: u64) -> Observations {
    let program = program::<StealthGame>();
    let mut world = new_world(&*program, 3, seed);
    world.edit(|world| *world.resource_mut() = Secrets { seed: secret_seed });
    let options = HostOptions {
        mode: Mode::Snapshot,
        online: true,
        player: Some(("host".into(), Pilot::Bot(0))),
        bots: 1,
        last_tick: Some(LAST_TICK),
        resumes: Some(MatchInfo { id: Some(*MATCH_ID), ..MatchInfo::default() }),
        ..HostOptions::default()
    };
    let mut host = Host::new(program.clone(), world, options);
    let player = JoinOptions::default();
    let spectator = JoinOptions { spectate: true, secret: [1; 32], ..JoinOptions::default() };
    let mut clients = [Client::new(&program, player), Client::new(&program, spectator)];
    let mut network = Rng::new(seed);
    let mut host_views = Vec::new();

    for round in 0..2 * LAST_TICK.0 as u32 {
        let now = TICK * round;
        let mut outgoing = Vec::new();
        let context =
            &mut Context { now, observer: &mut (), outgoing: &mut outgoing, transport: None };
        for (number, client) in (0..).zip(&mut clients) {
            for incoming in client.to_host.drain(..) {
                host.handle(context, PeerId(number), incoming).unwrap();
            }
        }
        if round == 100 {
            let line = format!("whisper the guard is at {secret_seed}");
            host.request(context, Request::Debug(DebugCommand::RunLine(line))).unwrap();
        }
        host.update(context).unwrap();

        let shown = host.shown().unwrap();
        let cues = shown.cues().copied().collect();
        host_views.push(HostView { world: shown.world().encode(), cues });
        for (PeerId(number), sent) in outgoing {
            let client = &mut clients[number as usize];
            client.transcript.push(bytes_of(&sent));
            client.to_guest.extend(carry(sent, &mut network));
        }

        for client in &mut clients {
            client.update(now, &mut network);
        }
    }

    for client in &clients {
        let status = client.guest.status();
        assert_eq!(status.phase, Phase::Done);
        assert_eq!(status.confirmed, LAST_TICK);
    }
    Observations { clients, host_views, final_hash: host.timeline().unwrap().world().hash() }
}

fn first_difference<T: PartialEq>(left: &[T], right: &[T]) -> Option<usize> {
    left.iter().zip(right).position(|(left, right)| left != right)
}

#[test]
fn matches_that_differ_only_in_what_is_hidden_send_the_same_messages_and_show_the_same_view() {
    for seed in 0..12 {
        let first = play(seed, 1);
        let second = play(seed, 2);
        assert_ne!(first.final_hash, second.final_hash);

        for (one, other) in first.clients.iter().zip(&second.clients) {
            let bytes: usize = one.transcript.iter().map(Vec::len).sum();
            assert!(bytes > 2000, "seed {seed}");
            assert_eq!(first_difference(&one.transcript, &other.transcript), None, "seed {seed}");
            assert_eq!(one.transcript.len(), other.transcript.len(), "seed {seed}");
        }

        assert!(first.host_views.iter().any(|view| !view.cues.is_empty()), "seed {seed}");
        assert_eq!(first_difference(&first.host_views, &second.host_views), None, "seed {seed}");
    }
}
