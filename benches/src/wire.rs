//! A host and a guest as real processes, with a relay on loopback that delays, loses and counts
//! their packets.

use crate::Failure;
use crate::format::Format;
use serde_json::{Value, json};
use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader};
use std::net::{SocketAddr, UdpSocket};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tickwright_sim::Rng;
use tickwright_testkit::line_count;

const ONE_WAY_DELAY: Duration = Duration::from_millis(75);
const LOSS: f32 = 0.1;
const TICKS: usize = 3600;
/// The IPv4 and UDP headers of a packet.
const HEADER_BYTES: usize = 28;
const TIME_LIMIT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_micros(300);

pub fn run(format: Format) -> Result<(), Failure> {
    for game in ["redoubt", "arena"] {
        let result = play(game)?;
        format.print(&format!("{result:#}"), &result);
    }
    Ok(())
}

/// Starts the release build of `game` in `folder`, with a bot to play it.
fn start(game: &str, folder: &Path, arguments: &str) -> Result<Child, Failure> {
    let program = format!("{}/../target/release/{game}", env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new(&program);
    command.args(arguments.split(' '));
    command.args(["--headless", "--bot", "--json", "--ticks", &TICKS.to_string()]);
    command.current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().map_err(|error| format!("cannot run {program}: {error}").into())
}

/// Waits for a game to exit, and returns what `--json` printed.
fn final_report(child: Child) -> Option<Value> {
    let output = child.wait_with_output().ok()?;
    serde_json::from_slice(&output.stdout).ok()
}

fn play(game: &str) -> Result<Value, Failure> {
    let folder = tempfile::tempdir()?;
    let hosting = "host --listen 127.0.0.1:0 --net rollback --input-delay 2 --seed 1 --home host";
    let mut host = start(game, folder.path(), hosting)?;
    // This keeps the pipe open for as long as the host runs.
    let mut host_log =
        BufReader::new(host.stderr.take().expect("it is piped")).lines().map_while(Result::ok);
    let host_address: SocketAddr = host_log
        .find_map(|line| line.strip_prefix("listening on ")?.parse().ok())
        .ok_or("the host did not start")?;

    let mut relay = Relay::new(host_address)?;
    let joining = format!("join {} --home guest --hash-log guest.log", relay.socket.local_addr()?);
    let mut guest = start(game, folder.path(), &joining)?;
    let samples = relay.run(&mut host, &mut guest, &folder.path().join("guest.log"))?;

    match (final_report(host), final_report(guest)) {
        (Some(host), Some(guest)) if host["hash"] == guest["hash"] => {
            summarise(game, &samples, &host, &guest)
        }
        _ => Err("the two did not finish alike".into()),
    }
}

/// The rates from the first to the last sample in which the match was under way.
fn summarise(
    game: &str,
    samples: &[Sample],
    host_report: &Value,
    guest_report: &Value,
) -> Result<Value, Failure> {
    let is_under_way = |sample: &&Sample| (1..TICKS).contains(&sample.ticks);
    let first = samples.iter().find(is_under_way).ok_or("no tick was seen")?;
    let last = samples.iter().rfind(is_under_way).ok_or("no tick was seen")?;
    let seconds = (last.at - first.at).as_secs_f64();
    let rate = |before: usize, after: usize| (after - before) as f64 / seconds;

    let late_inputs = host_report["late_inputs"].as_f64().unwrap_or(f64::NAN);
    let ticks = host_report["ticks"].as_f64().unwrap_or(f64::NAN);
    Ok(json!({
        "name": game,
        "ticks_per_second": rate(first.ticks, last.ticks),
        "host_bytes_per_second": rate(first.sent.by_host, last.sent.by_host).round(),
        "guest_bytes_per_second": rate(first.sent.by_guest, last.sent.by_guest).round(),
        "inputs_on_time": 1.0 - late_inputs / ticks,
        "rollbacks": guest_report["rollbacks"],
    }))
}

/// Headers and lost packets included.
#[derive(Clone, Copy, Default)]
struct BytesSent {
    by_host: usize,
    by_guest: usize,
}

/// The totals at one moment.
struct Sample {
    at: Instant,
    /// How many the guest has confirmed.
    ticks: usize,
    sent: BytesSent,
}

struct DelayedPacket {
    due: Instant,
    to: SocketAddr,
    bytes: Vec<u8>,
}

/// The socket that the guest takes for its host.
struct Relay {
    socket: UdpSocket,
    host: SocketAddr,
    /// Known from its first packet on.
    guest: Option<SocketAddr>,
    in_flight: VecDeque<DelayedPacket>,
    sent: BytesSent,
    rng: Rng,
}

impl Relay {
    fn new(host: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind("127.0.0.1:0")?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket,
            host,
            guest: None,
            in_flight: VecDeque::new(),
            sent: BytesSent::default(),
            rng: Rng::new(1),
        })
    }

    /// Carries packets until both have exited, and samples their progress once a second.
    fn run(
        &mut self,
        host: &mut Child,
        guest: &mut Child,
        guest_hash_log: &Path,
    ) -> io::Result<Vec<Sample>> {
        let began = Instant::now();
        let mut samples = Vec::new();
        loop {
            let now = Instant::now();
            self.receive(now);
            self.send_due(now)?;

            let elapsed = now - began;
            if elapsed.as_secs() >= samples.len() as u64 {
                samples.push(Sample {
                    at: now,
                    ticks: line_count(guest_hash_log),
                    sent: self.sent,
                });
                if elapsed > TIME_LIMIT {
                    host.kill()?;
                    guest.kill()?;
                }
                if !is_running(host) && !is_running(guest) {
                    return Ok(samples);
                }
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    /// Counts each packet that has arrived, and either loses it or delays it.
    fn receive(&mut self, now: Instant) {
        let mut buffer = [0; 2048];
        while let Ok((size, from)) = self.socket.recv_from(&mut buffer) {
            let destination = if from == self.host {
                self.sent.by_host += size + HEADER_BYTES;
                self.guest
            } else {
                self.sent.by_guest += size + HEADER_BYTES;
                self.guest = Some(from);
                Some(self.host)
            };

            if let Some(to) = destination
                && !self.rng.chance(LOSS)
            {
                let bytes = buffer[..size].to_vec();
                self.in_flight.push_back(DelayedPacket { due: now + ONE_WAY_DELAY, to, bytes });
            }
        }
    }

    fn send_due(&mut self, now: Instant) -> io::Result<()> {
        while let Some(packet) = self.in_flight.pop_front_if(|packet| packet.due <= now) {
            self.socket.send_to(&packet.bytes, packet.to)?;
        }
        Ok(())
    }
}

fn is_running(child: &mut Child) -> bool {
    matches!(child.try_wait(), Ok(None))
}
