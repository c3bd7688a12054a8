//! Four-player rooms of Voidlance on a server that has one core, over loopback.
//!
//! The guests share the other core, so they only steer, shoot and acknowledge. They are real QUIC
//! connections, and the server does all that it would for players.

use std::error::Error;
use std::net::SocketAddr;
use std::process::Command;
use std::time::{Duration, Instant};
use tickwright::testing::{Errand, JoinOptions, Phase, Request, probe, program};
use tickwright::{Orders, Rng, Vec2};
use tickwright_testkit::{Client, Running, metric};
use voidlance::{Voidlance, rules::Stick};

const STEPS: [usize; 7] = [50, 75, 100, 125, 150, 200, 250];
/// For each step: how long rooms take to open, and how long they are then measured.
const OPENING: Duration = Duration::from_secs(5);
const MEASURED: Duration = Duration::from_secs(30);

struct Crowd {
    address: SocketAddr,
    rooms: Vec<[Client; 4]>,
    opened: u32,
    rng: Rng,
}

impl Crowd {
    fn open(&mut self) -> [Client; 4] {
        static GAME: std::sync::LazyLock<std::sync::Arc<dyn tickwright::testing::Program>> =
            std::sync::LazyLock::new(program::<Voidlance>);
        self.opened += 1;
        [0, 1, 2, 3].map(|seat| {
            let mut options = JoinOptions::default();
            options.errand = Errand::Join(format!("room {}", self.opened));
            options.secret = [seat; 32];
            options.probe = probe();
            options.blind = true;
            Client::new(GAME.clone(), self.address, options)
        })
    }

    /// Grows evenly to `rooms`. A room whose crew has lost is replaced.
    fn play(&mut self, rooms: usize, time: Duration) -> Result<(), String> {
        let began = Instant::now();
        let before = self.rooms.len();
        while began.elapsed() < time {
            let round = Instant::now();
            if self.rooms.len()
                < rooms.min(
                    before
                        + 1
                        + ((rooms - before) as f32 * 1.2 * began.elapsed().div_duration_f32(time))
                            as usize,
                )
            {
                let room = self.open();
                self.rooms.push(room);
            }
            for at in 0..self.rooms.len() {
                for guest in &mut self.rooms[at] {
                    if self.rng.chance(0.04) {
                        let mut orders = Orders::<Voidlance>::default();
                        orders.input = Stick::new(
                            Vec2::from_angle(self.rng.range(0.0..6.3)),
                            self.rng.chance(0.5),
                            false,
                        );
                        guest.request(Request::Orders(orders.encode()));
                    }
                    guest.pump();
                    guest
                        .session
                        .failure()
                        .map_or(Ok(()), |why| Err(format!("a guest failed: {why}")))?;
                }
                if self.rng.chance(0.05)
                    && self.rooms[at].iter().all(|it| it.status().phase == Phase::Done)
                {
                    self.rooms[at] = self.open();
                }
            }
            std::thread::sleep(Duration::from_millis(5).saturating_sub(round.elapsed()));
        }
        Ok(())
    }
}

/// Resident megabytes, seconds on the processor, and seconds for which a virtual machine's host has
/// kept the server's core from it.
fn usage(process: u32) -> Result<[f64; 3], Box<dyn Error>> {
    let stat = std::fs::read_to_string(format!("/proc/{process}/stat"))?;
    let fields: Vec<&str> = stat.rsplit(") ").next().unwrap_or_default().split(' ').collect();
    let field = |number: usize| fields[number - 3].parse::<f64>();
    let cores = std::fs::read_to_string("/proc/stat")?;
    let stolen: f64 =
        cores.lines().nth(1).and_then(|it| it.split(' ').nth(8)).unwrap_or("0").parse()?;
    Ok([field(24)? * 4096.0 / 1e6, (field(14)? + field(15)?) / 100.0, stolen / 100.0])
}

pub fn run(json: bool) -> Result<(), Box<dyn Error>> {
    let home = tempfile::tempdir()?;
    if !Command::new("taskset")
        .args(["-pc", "1", &std::process::id().to_string()])
        .output()?
        .status
        .success()
    {
        return Err("it needs two cores".into());
    }
    let mut command = Command::new("taskset");
    command
        .args(["-c", "0"])
        .arg(std::env::current_exe()?)
        .args(["serve", "--players", "4", "--home"])
        .arg(home.path());
    command.args("--listen 127.0.0.1:0 --metrics 127.0.0.1:0 --max-rooms 999 --max-connections 4000 --max-per-address 4000".split(' '));
    let mut server = Running::new(command);
    let address = server.hear("listening on ").parse()?;
    let metrics = server.hear("metrics on ").parse()?;
    let process = server.child.id();
    let mut crowd = Crowd { address, rooms: Vec::new(), opened: 0, rng: Rng::new(1) };
    let [idle, ..] = usage(process)?;
    for rooms in STEPS {
        let opened = crowd.play(rooms, OPENING);
        let read = || {
            ["tick_seconds_count", "late_ticks_total", "packets_total{direction=\"in\"}"]
                .map(|name| metric(metrics, name))
        };
        let before = read();
        let [_, busy_before, stolen_before] = usage(process)?;
        if let Err(why) = opened.and_then(|()| crowd.play(rooms, MEASURED)) {
            eprintln!("{rooms} rooms: {why}");
            break;
        }
        let after = read();
        let [resident, busy, stolen] = usage(process)?;
        let [ticks, late, packets] = [0, 1, 2].map(|at| after[at] - before[at]);
        let seconds = MEASURED.as_secs_f64();
        let on_time = 1.0 - late / ticks;
        let each = (resident - idle) / rooms as f64;
        let core = (busy - busy_before) / seconds;
        let stolen = (stolen - stolen_before) / seconds;
        let pace = ticks / seconds / rooms as f64;
        let packets = packets / seconds;
        match json {
            true => println!(
                "{}",
                serde_json::json!({"name": format!("load_{rooms}"), "rooms": rooms, "on_time": on_time, "mb_a_room": each, "core": core, "stolen": stolen, "ticks_a_second": pace, "packets_a_second": packets})
            ),
            false => println!(
                "{rooms} rooms: {:.2}% of ticks on time, {pace:.1} a second; {each:.2} MB a room; {:.0}% of the core, and {:.1}% stolen; {packets:.0} packets in a second",
                100.0 * on_time,
                100.0 * core,
                100.0 * stolen
            ),
        }
        if on_time < 0.99 {
            break;
        }
    }
    Ok(())
}
