//! Four-player rooms of Voidlance on a server that has one core, over loopback.
//!
//! The guests share the other core, so they only steer, shoot and acknowledge. They are real QUIC
//! connections, and the server does all that it would for players.

use crate::Failure;
use crate::format::Format;
use crate::measure::PAGE_BYTES;
use serde_json::json;
use std::net::SocketAddr;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tickwright::testing::{JoinOptions, Phase, Program, Request, RoomRequest, probe, program};
use tickwright::{Orders, Rng, Vec2};
use tickwright_testkit::{Client, Running, metric};
use voidlance::Voidlance;
use voidlance::rules::Stick;

const ROOM_COUNTS: [usize; 11] = [50, 75, 100, 125, 150, 200, 250, 300, 350, 400, 500];
/// For each number of rooms: how long they take to open, and how long they are then measured.
const OPENING: Duration = Duration::from_secs(5);
const MEASURED: Duration = Duration::from_secs(30);
/// The suite ends after the first number of rooms with a smaller share of its ticks on time.
const ENOUGH_ON_TIME: f64 = 0.99;
/// In each round, every guest receives and sends.
const ROUND: Duration = Duration::from_millis(5);
/// The chance in each round that a guest changes its input.
const STEERING_CHANCE: f32 = 0.04;
/// The chance in each round that a room is checked for having finished.
const CHECKING_CHANCE: f32 = 0.05;
/// The unit of the processor times in `/proc`.
const CLOCK_TICKS_PER_SECOND: f64 = 100.0;

pub fn run(format: Format) -> Result<(), Failure> {
    let home = tempfile::tempdir()?;
    move_to_second_core()?;
    let mut server = start_server(home.path())?;
    let address: SocketAddr = server.wait_for_log("listening on ").parse()?;
    let metrics: SocketAddr = server.wait_for_log("metrics on ").parse()?;
    let process = server.child.id();
    let idle_megabytes = Usage::read(process)?.resident_megabytes;

    let mut guests = Guests::new(address);
    for rooms in ROOM_COUNTS {
        if let Err(error) = guests.play(rooms, OPENING) {
            eprintln!("{rooms} rooms: {error}");
            break;
        }
        let before = Reading::take(metrics, process)?;
        if let Err(error) = guests.play(rooms, MEASURED) {
            eprintln!("{rooms} rooms: {error}");
            break;
        }
        let after = Reading::take(metrics, process)?;

        let load = Load::between(&before, &after, rooms, idle_megabytes);
        load.print(format);
        if load.share_on_time < ENOUGH_ON_TIME {
            break;
        }
    }
    Ok(())
}

fn move_to_second_core() -> Result<(), Failure> {
    let this_process = std::process::id().to_string();
    let output = Command::new("taskset").args(["-pc", "1", &this_process]).output()?;
    if !output.status.success() {
        return Err("it needs two cores".into());
    }
    Ok(())
}

/// Runs this program again as a server, on the first core.
fn start_server(home: &Path) -> Result<Running, Failure> {
    let mut command = Command::new("taskset");
    command.args(["-c", "0"]).arg(std::env::current_exe()?);
    command.args(["serve", "--players", "4", "--home"]).arg(home);
    command.args(["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]);
    command.args(["--max-rooms", "999", "--max-connections", "4000", "--max-per-address", "4000"]);
    Ok(Running::new(command))
}

/// All the guests of the server, by room.
struct Guests {
    program: Arc<dyn Program>,
    server: SocketAddr,
    rooms: Vec<[Client; 4]>,
    /// How many rooms there have been, so that each gets a new name.
    rooms_opened: u32,
    rng: Rng,
}

impl Guests {
    fn new(server: SocketAddr) -> Self {
        Self {
            program: program::<Voidlance>(),
            server,
            rooms: Vec::new(),
            rooms_opened: 0,
            rng: Rng::new(1),
        }
    }

    fn open_room(&mut self) -> [Client; 4] {
        self.rooms_opened += 1;
        [0, 1, 2, 3].map(|seat| {
            let mut options = JoinOptions::default();
            options.room_request = RoomRequest::Join(format!("room {}", self.rooms_opened));
            options.secret = [seat; 32];
            options.probe = probe(self.program.info());
            options.skips_snapshots = true;
            Client::new(self.program.clone(), self.server, options)
        })
    }

    /// Plays for `time`, and meanwhile opens rooms at an even rate until there are `wanted_rooms`.
    fn play(&mut self, wanted_rooms: usize, time: Duration) -> Result<(), Failure> {
        let began = Instant::now();
        let first_rooms = self.rooms.len();
        let missing_rooms = (wanted_rooms - first_rooms) as f32;

        while began.elapsed() < time {
            let round_began = Instant::now();

            // A little ahead of time, so that the last rooms are playing by the end.
            let progress = began.elapsed().div_duration_f32(time);
            let due_rooms = first_rooms + 1 + (missing_rooms * 1.2 * progress) as usize;
            if self.rooms.len() < due_rooms.min(wanted_rooms) {
                let room = self.open_room();
                self.rooms.push(room);
            }

            for index in 0..self.rooms.len() {
                self.play_round(index)?;
            }
            std::thread::sleep(ROUND.saturating_sub(round_began.elapsed()));
        }
        Ok(())
    }

    /// Runs the guests of one room. A room whose match is over is replaced.
    fn play_round(&mut self, index: usize) -> Result<(), Failure> {
        for guest in &mut self.rooms[index] {
            if self.rng.chance(STEERING_CHANCE) {
                guest.request(Request::Orders(0, random_orders(&mut self.rng).encode()));
            }
            guest.pump();
            if let Some(error) = guest.session.failure() {
                return Err(format!("a guest failed: {error}").into());
            }
        }

        if self.rng.chance(CHECKING_CHANCE)
            && self.rooms[index].iter().all(|guest| guest.status().phase == Phase::Done)
        {
            self.rooms[index] = self.open_room();
        }
        Ok(())
    }
}

fn random_orders(rng: &mut Rng) -> Orders<Voidlance> {
    let direction = Vec2::from_angle(rng.range(0.0..6.3));
    let is_firing = rng.chance(0.5);

    let mut orders = Orders::<Voidlance>::default();
    orders.input = Stick { fire: is_firing, ..Stick::pushed(direction) };
    orders
}

/// What Linux says of the server's process and its core.
struct Usage {
    resident_megabytes: f64,
    /// On the processor.
    busy_seconds: f64,
    /// For how long a virtual machine's host has kept the server's core from it.
    stolen_seconds: f64,
}

impl Usage {
    fn read(process: u32) -> Result<Self, Failure> {
        // Fields are numbered as in `man 5 proc`. The second is a name in brackets, which may
        // hold spaces.
        let stat = std::fs::read_to_string(format!("/proc/{process}/stat"))?;
        let after_name = stat.rsplit(") ").next().unwrap_or_default();
        let fields: Vec<&str> = after_name.split(' ').collect();
        let field = |number: usize| fields[number - 3].parse::<f64>();
        let user_time = field(14)?;
        let system_time = field(15)?;
        let resident_pages = field(24)?;

        let cores = std::fs::read_to_string("/proc/stat")?;
        let first_core = cores.lines().nth(1).unwrap_or_default();
        let stolen_time: f64 = first_core.split(' ').nth(8).unwrap_or("0").parse()?;

        Ok(Self {
            resident_megabytes: resident_pages * PAGE_BYTES as f64 / 1e6,
            busy_seconds: (user_time + system_time) / CLOCK_TICKS_PER_SECOND,
            stolen_seconds: stolen_time / CLOCK_TICKS_PER_SECOND,
        })
    }
}

/// The server's totals at one moment.
struct Reading {
    ticks: f64,
    late_ticks: f64,
    packets_in: f64,
    usage: Usage,
}

impl Reading {
    fn take(metrics: SocketAddr, process: u32) -> Result<Self, Failure> {
        Ok(Self {
            ticks: metric(metrics, "tick_seconds_count"),
            late_ticks: metric(metrics, "late_ticks_total"),
            packets_in: metric(metrics, "packets_total{direction=\"in\"}"),
            usage: Usage::read(process)?,
        })
    }
}

/// How the server did with one number of rooms.
struct Load {
    rooms: usize,
    share_on_time: f64,
    megabytes_per_room: f64,
    share_of_core: f64,
    share_stolen: f64,
    /// In each room.
    ticks_per_second: f64,
    packets_per_second: f64,
}

impl Load {
    /// The readings are [`MEASURED`] apart.
    fn between(before: &Reading, after: &Reading, rooms: usize, idle_megabytes: f64) -> Self {
        let seconds = MEASURED.as_secs_f64();
        let ticks = after.ticks - before.ticks;
        let late_ticks = after.late_ticks - before.late_ticks;
        Self {
            rooms,
            share_on_time: 1.0 - late_ticks / ticks,
            megabytes_per_room: (after.usage.resident_megabytes - idle_megabytes) / rooms as f64,
            share_of_core: (after.usage.busy_seconds - before.usage.busy_seconds) / seconds,
            share_stolen: (after.usage.stolen_seconds - before.usage.stolen_seconds) / seconds,
            ticks_per_second: ticks / seconds / rooms as f64,
            packets_per_second: (after.packets_in - before.packets_in) / seconds,
        }
    }

    fn print(&self, format: Format) {
        let text = format!(
            "{} rooms: {:.2}% of ticks on time, {:.1} a second; {:.2} MB a room; \
            {:.0}% of the core, and {:.1}% stolen; {:.0} packets in a second",
            self.rooms,
            100.0 * self.share_on_time,
            self.ticks_per_second,
            self.megabytes_per_room,
            100.0 * self.share_of_core,
            100.0 * self.share_stolen,
            self.packets_per_second,
        );
        let json = json!({
            "name": format!("load_{}", self.rooms),
            "rooms": self.rooms,
            "on_time": self.share_on_time,
            "mb_a_room": self.megabytes_per_room,
            "core": self.share_of_core,
            "stolen": self.share_stolen,
            "ticks_a_second": self.ticks_per_second,
            "packets_a_second": self.packets_per_second,
        });
        format.print(&text, &json);
    }
}
