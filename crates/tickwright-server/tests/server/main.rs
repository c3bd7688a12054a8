//! The server on loopback, with a toy game.
#![expect(clippy::disallowed_methods, reason = "it runs in real time")]

mod agones;
mod bans;
mod hostile;
mod quota;
mod rooms;
mod saving;
mod scoreboard;

use std::net::SocketAddr;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use tickwright_net::parts::Limits;
use tickwright_net::*;
use tickwright_server::*;
use tickwright_sim::{Game, MapChoice, Occupant, Program, Rules, Seat, Setup, Tick, World};
use tickwright_testkit::{Client, eventually, metric};

/// What its room's name says goes wrong on the server at its 20th tick.
#[derive(Default)]
struct Toy;

impl Game for Toy {
    const NAME: &str = "toy";
    type Input = u8;
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.resource::<String>("room").resource::<Vec<u32>>("ballast").system(|step| match step
            .resource::<String>()
            .as_str()
        {
            _ if step.tick() < Tick(20) => {}
            "short" => step.finish(Some(1)),
            _ if std::thread::current().name() != Some("worker") => {}
            "panic" => panic!("it was meant to"),
            "hang" => std::thread::sleep(Duration::from_secs(3600)),
            "slow" => std::thread::sleep(Duration::from_millis(25)),
            _ => {}
        });
    }
}

static TOY: LazyLock<Arc<dyn Program>> = LazyLock::new(tickwright_sim::program::<Toy>);

struct NoFiles;

impl tickwright_sim::Files for NoFiles {
    fn layers(&self) -> Vec<&dyn tickwright_sim::Layer> {
        Vec::new()
    }
}

impl Hosting for NoFiles {
    fn open(&mut self, room: &str, wishes: Option<&Wishes>) -> Result<Opened, String> {
        let seats = wishes.map_or(1, |it| it.seats);
        let content = TOY.load(self, &Setup::new(MapChoice::Any, seats)).unwrap();
        let mut world = TOY.start(&content, 0, vec![Occupant::Empty; seats.into()]).unwrap();
        let mut rng = tickwright_sim::Rng::new(1);
        world.edit(|world| {
            *world.resource_mut::<String>() = room.into();
            world
                .resource_mut::<Vec<u32>>()
                .extend((0..if room == "heavy" { 50_000 } else { 0 }).map(|_| rng.bits()));
        });
        let mut options = HostOptions::default();
        options.mode = Mode::Rollback;
        options.last_tick = (room == "limited").then_some(Tick(20));
        options.bots = wishes.map_or(0, |it| it.bots);
        (room != "broken")
            .then(|| Opened { world, options, records: Box::new(NoFiles) })
            .ok_or("its map is broken".into())
    }

    fn resume(&mut self, _: &str, save: Resumed) -> Result<Opened, String> {
        let mut options = HostOptions::default();
        options.mode = Mode::Rollback;
        options.bots = save.wishes.bots;
        options.resumes = save.info;
        Ok(Opened { world: save.world, options, records: Box::new(NoFiles) })
    }
}

impl Observer for NoFiles {}

impl Records for NoFiles {
    fn close(self: Box<Self>, _: Option<&World>, _: &Status) -> Vec<Result<String, String>> {
        Vec::new()
    }
}

type Line = (String, Sender<Result<String, String>>);

struct Site {
    address: SocketAddr,
    metrics: SocketAddr,
    lines: Sender<Line>,
    thread: std::thread::JoinHandle<()>,
    home: Arc<tempfile::TempDir>,
}

impl Site {
    fn new(adjust: impl FnOnce(&mut Config)) -> Self {
        Self::at(Arc::new(tempfile::tempdir().unwrap()), adjust)
    }

    /// Drains it, and starts another in its home folder.
    fn restart(self, adjust: impl FnOnce(&mut Config)) -> Self {
        Self::at(self.quit(), adjust)
    }

    /// Returns its home folder when it has drained.
    fn quit(self) -> Arc<tempfile::TempDir> {
        self.command("quit").unwrap();
        self.thread.join().unwrap();
        self.home
    }

    fn at(home: Arc<tempfile::TempDir>, adjust: impl FnOnce(&mut Config)) -> Self {
        let loopback = ([127, 0, 0, 1], 0).into();
        let mut offer = Listing::default();
        offer.most_seats = 4;
        offer.usual.seats = 1;
        let mut config = Config {
            program: TOY.clone(),
            probe: 0,
            listen: loopback,
            metrics: Some(loopback),
            agones: None,
            key: HostKey::of(&[1; 32]),
            password: None,
            offer,
            limits: Limits { connections: 1024, per_address: 1024, handshakes: 256, wary: true },
            rooms: 16,
            workers: 3,
            overrun: Duration::from_secs(30),
            drain: Duration::from_secs(600),
            patience: Patience::default(),
            load: None,
            saves: home.path().join("saves"),
            saved_rooms: home.path().join("rooms"),
            save_quota: 1 << 20,
            encode: |program, world, info| Ok(encode_save_with(program, world, info)),
            scores: home.path().join("scores"),
            bans: home.path().join("bans"),
        };
        adjust(&mut config);
        let mut server = Server::start(config, Box::new(NoFiles)).unwrap();
        let (lines, given) = channel::<Line>();
        let (address, metrics) = server.addresses();
        let thread = std::thread::spawn(move || {
            while server.turn() {
                match given.try_recv() {
                    Ok((line, reply)) => _ = reply.send(server.command(&line)),
                    Err(std::sync::mpsc::TryRecvError::Disconnected) => break,
                    Err(_) => {}
                }
            }
        });
        Self { address, metrics: metrics.unwrap(), lines, thread, home }
    }

    fn command(&self, line: &str) -> Result<String, String> {
        let (reply, replied) = channel();
        self.lines.send((line.into(), reply)).unwrap();
        replied.recv().unwrap()
    }

    fn metric(&self, name: &str) -> f64 {
        metric(self.metrics, name)
    }

    fn visit(&self, name: &str, errand: Errand, adjust: impl FnOnce(&mut JoinOptions)) -> Client {
        let mut options = JoinOptions::default();
        options.name = name.into();
        options.errand = errand;
        options.secret = [name.as_bytes()[0]; 32];
        options.pin = Some(HostKey::of(&[1; 32]).fingerprint());
        adjust(&mut options);
        Client::new(TOY.clone(), self.address, options)
    }

    /// Returns when it has played a tick, or has failed.
    fn join(&self, name: &str, room: &str) -> Client {
        settled(self.visit(name, Errand::Join(room.into()), |_| {}))
    }
}

fn settled(mut client: Client) -> Client {
    Client::run([&mut client], |[it]| {
        it.status().confirmed > Tick(0) || it.status().phase > Phase::Playing
    });
    client
}

/// Lets it play half a second more.
#[track_caller]
fn plays_on(client: &mut Client) {
    let tick = client.status().confirmed + 30;
    Client::run([client], |[it]| it.status().confirmed > tick);
    assert_eq!((client.failure(), client.status().counters.desyncs), (String::new(), 0));
}
