//! Against a stand-in for the sidecar, which takes what Agones' REST reference lists and no more.

use crate::harness::*;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;
use tickwright_testkit::{Client, wait_until};

/// An allocation's timeout that no test reaches.
const NEVER: Duration = Duration::from_secs(600);
const FULL_CAPACITY: i64 = MAX_ROOMS as i64;

/// A `GameServer`, as Kubernetes has it.
#[derive(Clone, Debug, Default)]
struct GameServer {
    state: &'static str,
    /// The count and the capacity of the counter `rooms`.
    count: i64,
    capacity: i64,
    allocations: u32,
    is_overflow: bool,
    /// How many times the server has read it, has said that it is healthy, and that it is ready.
    reads: u32,
    health_calls: u32,
    ready_calls: u32,
    /// Has an allocation come between the server's next reading of the counter and its writing.
    allocates_before_next_patch: bool,
}

impl GameServer {
    /// An allocation that raises the counter by `rooms`.
    fn allocate(&mut self, rooms: i64) {
        self.state = "Allocated";
        self.allocations += 1;
        self.count += rooms;
    }

    fn counter_json(&self) -> Value {
        json!({"count": self.count.to_string(), "capacity": self.capacity.to_string()})
    }

    fn to_json(&self) -> Value {
        let mut meta = json!({"annotations": {}, "labels": {}});
        if self.allocations > 0 {
            meta["annotations"]["agones.dev/last-allocated"] = self.allocations.to_string().into();
        }
        if self.is_overflow {
            meta["labels"]["tickwright-overflow"] = "true".into();
        }
        let status = json!({"state": self.state, "counters": {"rooms": self.counter_json()}});
        json!({"object_meta": meta, "status": status})
    }

    /// The body of the response, or `None` if the call is refused.
    fn answer(&mut self, request: &HttpRequest) -> Option<Value> {
        match request.call.as_str() {
            "GET /gameserver" => {
                self.reads += 1;
                Some(self.to_json())
            }
            "GET /v1beta1/counters/rooms" => Some(self.counter_json()),
            "PATCH /v1beta1/counters/rooms" => self.patch_counter(&request.body),
            call => {
                assert_eq!(request.body, json!({}), "{call}");
                self.post(call);
                Some(json!({}))
            }
        }
    }

    fn patch_counter(&mut self, body: &Value) -> Option<Value> {
        if self.allocates_before_next_patch {
            self.allocates_before_next_patch = false;
            self.allocate(1);
        }

        let field = |name: &str| body[name].as_str().map(|text| text.parse::<i64>().unwrap());
        let count = field("count").unwrap_or(self.count) + field("countDiff").unwrap_or(0);
        let capacity = field("capacity").unwrap_or(self.capacity);
        if !(0..=capacity).contains(&count) {
            return None;
        }

        self.count = count;
        self.capacity = capacity;
        Some(json!({}))
    }

    fn post(&mut self, call: &str) {
        match call {
            "POST /ready" => {
                self.state = "Ready";
                self.ready_calls += 1;
            }
            "POST /allocate" => self.allocate(0),
            "POST /health" => self.health_calls += 1,
            "POST /shutdown" => self.state = "Shutdown",
            _ => panic!("Agones has no call {call}"),
        }
    }
}

struct HttpRequest {
    /// The method and the path.
    call: String,
    body: Value,
}

fn read_request(stream: &TcpStream) -> HttpRequest {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        assert!(reader.read_line(&mut head).unwrap() > 0);
    }

    let headers = head.to_lowercase();
    assert!(headers.contains("content-type: application/json"));
    let length = match headers.lines().find_map(|line| line.strip_prefix("content-length: ")) {
        Some(length) => length.parse().unwrap(),
        None => 0,
    };
    let mut body = vec![0; length];
    reader.read_exact(&mut body).unwrap();

    let (call, _) = head.split_once(" HTTP/").unwrap();
    HttpRequest { call: call.into(), body: serde_json::from_slice(&body).unwrap_or_default() }
}

/// With no `answer`, it refuses the request.
fn write_response(mut stream: &TcpStream, answer: Option<Value>) {
    let status = if answer.is_some() { "200 OK" } else { "400 Bad Request" };
    let body = answer.unwrap_or_else(|| json!({})).to_string();
    let headers = format!("Content-Length: {}\r\nConnection: close", body.len());
    write!(stream, "HTTP/1.1 {status}\r\n{headers}\r\n\r\n{body}").unwrap();
}

fn run_sidecar(listener: &TcpListener, game_server: &Mutex<GameServer>) {
    for (number, stream) in listener.incoming().flatten().enumerate() {
        // It is still starting at first: it hangs up twice, and then refuses twice.
        match number {
            0 | 1 => drop(stream),
            2 | 3 => {
                read_request(&stream);
                write_response(&stream, None);
            }
            _ => {
                let request = read_request(&stream);
                let answer = game_server.lock().unwrap().answer(&request);
                write_response(&stream, answer);
            }
        }
    }
}

struct Sidecar {
    game_server: Arc<Mutex<GameServer>>,
}

impl Sidecar {
    /// Starts a sidecar and its server, and waits until that has said that it is ready.
    fn start(allocation_timeout: Duration) -> (Self, TestServer) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = TestServer::start_with(|config| {
            config.agones = Some(listener.local_addr().unwrap().port());
            config.timeouts.allocation = allocation_timeout;
        });

        let scheduled = GameServer { state: "Scheduled", ..GameServer::default() };
        let game_server = Arc::new(Mutex::new(scheduled));
        let sidecar = Self { game_server: game_server.clone() };
        std::thread::spawn(move || run_sidecar(&listener, &game_server));

        sidecar.wait_for("Ready", 0, FULL_CAPACITY);
        (sidecar, server)
    }

    fn game_server(&self) -> MutexGuard<'_, GameServer> {
        self.game_server.lock().unwrap()
    }

    #[track_caller]
    fn wait_for(&self, state: &str, count: i64, capacity: i64) {
        wait_until(&format!("it is {state} with {count} of {capacity}"), || {
            let actual = self.game_server();
            actual.state == state && actual.count == count && actual.capacity == capacity
        });
    }

    /// How things stand once the server has had time to act on all that has happened.
    fn after_two_polls(&self) -> GameServer {
        let reads_so_far = self.game_server().reads;
        wait_until("it has polled", || self.game_server().reads > reads_so_far + 2);
        self.game_server().clone()
    }
}

fn close_only_room(server: &TestServer, room: &str, mut client: Client) {
    server.command(&format!("close {room}")).unwrap();
    client.run_until(is_done);
    wait_until("it has gone", || server.metric("rooms") == 0.0);
}

#[test]
fn it_waits_for_the_sidecar_and_reports_its_life_and_its_rooms() {
    let (sidecar, server) = Sidecar::start(Duration::ZERO);
    let client = server.join("a", "one");
    sidecar.wait_for("Allocated", 1, FULL_CAPACITY);

    close_only_room(&server, "one", client);
    sidecar.wait_for("Ready", 0, FULL_CAPACITY);

    server.quit();
    assert_eq!(sidecar.game_server().state, "Shutdown");
    assert!(sidecar.game_server().health_calls > 0);
}

#[test]
fn an_allocation_to_which_nobody_comes_runs_out() {
    let (sidecar, _server) = Sidecar::start(Duration::from_millis(300));
    for rooms in [0, 2] {
        sidecar.game_server().allocate(rooms);
        sidecar.wait_for("Ready", 0, FULL_CAPACITY);
    }
}

#[test]
fn an_allocation_just_before_the_last_room_closes_keeps_it_allocated() {
    let (sidecar, server) = Sidecar::start(NEVER);
    let client = server.join("a", "one");
    sidecar.wait_for("Allocated", 1, FULL_CAPACITY);

    sidecar.game_server().allocates_before_next_patch = true;
    close_only_room(&server, "one", client);

    let game_server = sidecar.after_two_polls();
    assert_eq!(game_server.state, "Allocated");
    assert_eq!(game_server.count, 1);
    assert_eq!(game_server.ready_calls, 1);
}

#[test]
fn a_room_answers_an_allocation_and_is_not_counted_beside_it() {
    let (sidecar, server) = Sidecar::start(NEVER);
    sidecar.game_server().allocate(2);
    let mut client = server.join("a", "one");
    assert_plays_on(&mut client);
    assert_eq!(sidecar.after_two_polls().count, 2);

    close_only_room(&server, "one", client);
    sidecar.wait_for("Allocated", 1, FULL_CAPACITY);
}

#[test]
fn a_server_that_its_fleet_has_no_use_for_takes_no_allocation_and_stops_with_its_last_room() {
    let (sidecar, server) = Sidecar::start(Duration::ZERO);
    let mut client = server.join("a", "one");
    sidecar.wait_for("Allocated", 1, FULL_CAPACITY);

    sidecar.game_server().is_overflow = true;
    sidecar.wait_for("Allocated", 1, 1);
    assert_plays_on(&mut client);

    server.command("close one").unwrap();
    client.run_until(is_done);
    server.wait_for_exit();
    assert_eq!(sidecar.game_server().state, "Shutdown");
    assert_eq!(sidecar.game_server().ready_calls, 1);
}
