//! Against a stand-in for the sidecar, which takes what Agones' REST reference lists and no more.

use crate::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Mutex;

/// A `GameServer`, as Kubernetes has it.
#[derive(Clone, Debug, Default)]
struct Cluster {
    state: &'static str,
    count: i64,
    capacity: i64,
    allocations: u32,
    is_overflow: bool,
    /// How many times the server has read it, and said that it is healthy and that it is ready.
    looks: u32,
    pings: u32,
    readies: u32,
    /// Has the allocator come between the server's reading of the counter and its writing.
    races: bool,
}

impl Cluster {
    fn allocate(&mut self, rooms: i64) {
        self.state = "Allocated";
        self.allocations += 1;
        self.count += rooms;
    }

    fn counter(&self) -> Value {
        json!({"count": self.count.to_string(), "capacity": self.capacity.to_string()})
    }

    fn game_server(&self) -> Value {
        let mut meta = json!({"annotations": {}, "labels": {}});
        if self.allocations > 0 {
            meta["annotations"]["agones.dev/last-allocated"] = self.allocations.to_string().into();
        }
        if self.is_overflow {
            meta["labels"]["tickwright-overflow"] = "true".into();
        }
        let status = json!({"state": self.state, "counters": {"rooms": self.counter()}});
        json!({"object_meta": meta, "status": status})
    }

    /// `None` if it is refused.
    fn answer(&mut self, call: &str, body: Value) -> Option<Value> {
        assert!(!call.starts_with("POST") || body == json!({}));
        match call {
            "GET /gameserver" => {
                self.looks += 1;
                return Some(self.game_server());
            }
            "GET /v1beta1/counters/rooms" => return Some(self.counter()),
            "PATCH /v1beta1/counters/rooms" => {
                if std::mem::take(&mut self.races) {
                    self.allocate(1);
                }
                let number = |name| body[name].as_str().map(|it| it.parse::<i64>().unwrap());
                let count =
                    number("count").unwrap_or(self.count) + number("countDiff").unwrap_or(0);
                let capacity = number("capacity").unwrap_or(self.capacity);
                if !(0..=capacity).contains(&count) {
                    return None;
                }
                self.count = count;
                self.capacity = capacity;
            }
            "POST /ready" => {
                self.state = "Ready";
                self.readies += 1;
            }
            "POST /allocate" => self.allocate(0),
            "POST /health" => self.pings += 1,
            "POST /shutdown" => self.state = "Shutdown",
            _ => panic!("{call} {body}"),
        }
        Some(json!({}))
    }
}

fn serve(stream: TcpStream, answer: impl FnOnce(&str, Value) -> Option<Value>) {
    let mut reader = BufReader::new(&stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        assert!(reader.read_line(&mut head).unwrap() > 0);
    }
    let lower = head.to_lowercase();
    let length = lower.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    assert!(lower.contains("content-type: application/json"));
    let call = head.split_once(" HTTP/").unwrap().0;
    let (status, body) = match answer(call, serde_json::from_slice(&body).unwrap_or_default()) {
        Some(body) => ("200 OK", body.to_string()),
        None => ("400 Bad Request", "{}".into()),
    };
    let length = body.len();
    write!(
        &stream,
        "HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
    )
    .unwrap();
}

struct Sidecar(Arc<Mutex<Cluster>>);

impl Sidecar {
    /// With a server that has said that it is ready, and that expects players for `patience`.
    fn start(patience: Duration) -> (Self, Site) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let site = Site::new(|it| {
            it.agones = Some(listener.local_addr().unwrap().port());
            it.patience.allocation = patience;
        });
        let cluster = Arc::new(Mutex::new(Cluster { state: "Scheduled", ..Cluster::default() }));
        let sidecar = Self(cluster.clone());
        std::thread::spawn(move || {
            let mut streams = listener.incoming().flatten();
            // It is starting: first it hangs up, and then it refuses.
            streams.by_ref().take(2).for_each(drop);
            for stream in streams.by_ref().take(2) {
                serve(stream, |_, _| None);
            }
            for stream in streams {
                serve(stream, |call, body| cluster.lock().unwrap().answer(call, body));
            }
        });
        sidecar.expect("Ready", 0, 16);
        (sidecar, site)
    }

    fn cluster(&self) -> std::sync::MutexGuard<'_, Cluster> {
        self.0.lock().unwrap()
    }

    #[track_caller]
    fn expect(&self, state: &str, count: i64, capacity: i64) {
        eventually(&format!("it is {state} with {count} of {capacity}"), || {
            let it = self.cluster();
            (it.state == state && it.count == count && it.capacity == capacity).then_some(())
        });
    }

    /// How things stand once the server has had time to act on all that has happened.
    fn after_two_looks(&self) -> Cluster {
        let looks = self.cluster().looks;
        eventually("it has looked", || {
            Some(self.cluster().clone()).filter(|it| it.looks > looks + 2)
        })
    }
}

const LONG: Duration = Duration::from_secs(600);

fn close(site: &Site, room: &str, mut client: Client) {
    site.command(&format!("close {room}")).unwrap();
    Client::run([&mut client], |[it]| it.status().phase == Phase::Done);
    eventually("it has gone", || (site.metric("rooms") == 0.0).then_some(()));
}

#[test]
fn it_waits_for_the_sidecar_and_reports_its_life_and_its_rooms() {
    let (sidecar, site) = Sidecar::start(Duration::ZERO);
    let client = site.join("a", "one");
    sidecar.expect("Allocated", 1, 16);
    close(&site, "one", client);
    sidecar.expect("Ready", 0, 16);
    site.quit();
    assert_eq!(sidecar.cluster().state, "Shutdown");
    assert!(sidecar.cluster().pings > 0);
}

#[test]
fn an_allocation_to_which_nobody_comes_runs_out() {
    let (sidecar, _site) = Sidecar::start(Duration::from_millis(300));
    for rooms in [0, 2] {
        sidecar.cluster().allocate(rooms);
        sidecar.expect("Ready", 0, 16);
    }
}

#[test]
fn an_allocation_just_before_the_last_room_closes_keeps_it_allocated() {
    let (sidecar, site) = Sidecar::start(LONG);
    let client = site.join("a", "one");
    sidecar.expect("Allocated", 1, 16);
    sidecar.cluster().races = true;
    close(&site, "one", client);
    let cluster = sidecar.after_two_looks();
    assert_eq!((cluster.state, cluster.count, cluster.readies), ("Allocated", 1, 1));
}

#[test]
fn a_room_answers_an_allocation_and_is_not_counted_beside_it() {
    let (sidecar, site) = Sidecar::start(LONG);
    sidecar.cluster().allocate(2);
    let mut client = site.join("a", "one");
    plays_on(&mut client);
    assert_eq!(sidecar.after_two_looks().count, 2);
    close(&site, "one", client);
    sidecar.expect("Allocated", 1, 16);
}

#[test]
fn a_server_that_its_fleet_has_no_use_for_takes_no_allocation_and_stops_with_its_last_room() {
    let (sidecar, site) = Sidecar::start(Duration::ZERO);
    let mut client = site.join("a", "one");
    sidecar.expect("Allocated", 1, 16);
    sidecar.cluster().is_overflow = true;
    sidecar.expect("Allocated", 1, 1);
    plays_on(&mut client);
    site.command("close one").unwrap();
    Client::run([&mut client], |[it]| it.status().phase == Phase::Done);
    site.thread.join().unwrap();
    let cluster = sidecar.cluster();
    assert_eq!((cluster.state, cluster.readies), ("Shutdown", 1));
}
