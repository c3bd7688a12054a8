//! A host and a guest as real processes, with a relay on loopback that delays, loses and counts
//! their packets.

use serde_json::{Value, json};
use std::collections::VecDeque;
use std::error::Error;
use std::io::{BufRead, BufReader};
use std::net::{SocketAddr, UdpSocket};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tickwright_sim::Rng;

const ONE_WAY: Duration = Duration::from_millis(75);
const LOSS: f32 = 0.1;
const TICKS: u32 = 3600;
/// The IPv4 and UDP headers of a packet.
const HEADERS: usize = 28;
const GIVE_UP: Duration = Duration::from_secs(120);

pub fn run(as_json: bool) -> Result<(), Box<dyn Error>> {
    for game in ["redoubt", "arena"] {
        let result = play(game)?;
        if as_json { println!("{result}") } else { println!("{result:#}") }
    }
    Ok(())
}

fn play(game: &str) -> Result<Value, Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let program = format!("{}/../target/release/{game}", env!("CARGO_MANIFEST_DIR"));
    let start = |arguments: String| {
        let mut command = Command::new(&program);
        command.args(arguments.split(' ')).args([
            "--headless",
            "--bot",
            "--json",
            "--ticks",
            &TICKS.to_string(),
        ]);
        let child = command
            .current_dir(folder.path())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        child.map_err(|why| format!("cannot run {program}: {why}"))
    };
    let mut host = start(
        "host --listen 127.0.0.1:0 --net rollback --input-delay 2 --seed 1 --home host".into(),
    )?;
    let mut log =
        BufReader::new(host.stderr.take().expect("it is piped")).lines().map_while(Result::ok);
    let address = log
        .find_map(|line| line.strip_prefix("listening on ")?.parse().ok())
        .ok_or("the host did not start")?;
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let mut guest =
        start(format!("join {} --home guest --hash-log guest.log", socket.local_addr()?))?;
    let confirmed = || {
        std::fs::read_to_string(folder.path().join("guest.log"))
            .map_or(0, |log| log.lines().count())
    };
    let samples = relay(&socket, address, [&mut host, &mut guest], confirmed)?;

    let [host, guest] = [host, guest]
        .map(|child| serde_json::from_slice::<Value>(&child.wait_with_output().ok()?.stdout).ok());
    let (host, guest) = host
        .zip(guest)
        .filter(|(host, guest)| host["hash"] == guest["hash"])
        .ok_or("the two did not finish alike")?;
    let playing: Vec<&Sample> =
        samples.iter().filter(|sample| (1..TICKS as usize).contains(&sample.ticks)).collect();
    let (first, last) = playing.first().zip(playing.last()).ok_or("no tick was seen")?;
    let rate =
        |before: usize, after: usize| (after - before) as f64 / (last.at - first.at).as_secs_f64();
    Ok(json!({
        "name": game,
        "ticks_per_second": rate(first.ticks, last.ticks),
        "host_bytes_per_second": rate(first.bytes[0], last.bytes[0]).round(),
        "guest_bytes_per_second": rate(first.bytes[1], last.bytes[1]).round(),
        "inputs_on_time": 1.0 - host["late_inputs"].as_f64().unwrap_or(f64::NAN) / host["ticks"].as_f64().unwrap_or(f64::NAN),
        "rollbacks": guest["rollbacks"],
    }))
}

struct Sample {
    at: Instant,
    ticks: usize,
    /// Sent so far by the host and by the guest, lost packets included.
    bytes: [usize; 2],
}

/// Carries packets until both have exited, and samples their progress once a second.
fn relay(
    socket: &UdpSocket,
    host: SocketAddr,
    mut children: [&mut Child; 2],
    confirmed: impl Fn() -> usize,
) -> std::io::Result<Vec<Sample>> {
    socket.set_nonblocking(true)?;
    let began = Instant::now();
    let mut rng = Rng::new(1);
    let mut buffer = [0; 2048];
    let mut guest = None;
    let mut bytes = [0; 2];
    let mut queue = VecDeque::new();
    let mut samples = Vec::new();
    loop {
        let now = Instant::now();
        while let Ok((size, from)) = socket.recv_from(&mut buffer) {
            guest = Some(from).filter(|&from| from != host).or(guest);
            let to = if from == host { guest } else { Some(host) };
            bytes[usize::from(from != host)] += size + HEADERS;
            queue.extend(
                to.filter(|_| !rng.chance(LOSS))
                    .map(|to| (now + ONE_WAY, to, buffer[..size].to_vec())),
            );
        }
        while let Some((_, to, packet)) = queue.pop_front_if(|(due, ..)| *due <= now) {
            socket.send_to(&packet, to)?;
        }
        if (now - began).as_secs() >= samples.len() as u64 {
            samples.push(Sample { at: now, ticks: confirmed(), bytes });
            if now - began > GIVE_UP {
                children.iter_mut().try_for_each(|child| child.kill())?;
            }
            if children.iter_mut().all(|child| !matches!(child.try_wait(), Ok(None))) {
                return Ok(samples);
            }
        }
        std::thread::sleep(Duration::from_micros(300));
    }
}
