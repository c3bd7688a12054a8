//! The REST API of the Agones sidecar.

use crate::log::Log;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::time::Duration;
use ureq::http::{Method, Request};

const PATIENCE: Duration = Duration::from_secs(2);
const COUNTER: &str = "v1beta1/counters/rooms";
/// What `allocationOverflow` in deploy/fleet.yaml sets.
const OVERFLOW_LABEL: &str = "tickwright-overflow";

pub struct Sidecar {
    port: u16,
    agent: ureq::Agent,
    log: Log,
    /// The calls that have failed since they last worked, and been logged.
    failing: BTreeSet<String>,
}

/// The server as Kubernetes has it.
pub struct GameServer(Value);

#[derive(Clone, Copy, PartialEq)]
pub struct Counter {
    pub count: i64,
    pub capacity: i64,
}

impl Sidecar {
    pub fn new(port: u16, log: Log) -> Self {
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .timeout_global(Some(PATIENCE));
        Self { port, agent: agent.build().into(), log, failing: BTreeSet::new() }
    }

    /// Makes a call that has no arguments, and returns whether it was taken.
    pub fn post(&mut self, path: &str) -> bool {
        self.call(Method::POST, path, Some(json!({}))).is_some()
    }

    pub fn game_server(&mut self) -> Option<GameServer> {
        self.call(Method::GET, "gameserver", None).map(GameServer)
    }

    /// Unlike the game server's copy, it has our changes that the sidecar has yet to pass on.
    pub fn counter(&mut self) -> Option<Counter> {
        let counter = self.call(Method::GET, COUNTER, None)?;
        // Protobuf's JSON has a 64-bit number as a string, and may leave out a zero.
        let number = |name| counter[name].as_str().and_then(|it| it.parse().ok()).unwrap_or(0);
        Some(Counter { count: number("count"), capacity: number("capacity") })
    }

    /// It sends the difference, so that what an allocation has added meanwhile stays.
    pub fn change_counter(&mut self, from: Counter, to: Counter) -> bool {
        let difference = to.count - from.count;
        let body =
            json!({"countDiff": difference.to_string(), "capacity": to.capacity.to_string()});
        self.call(Method::PATCH, COUNTER, Some(body)).is_some()
    }

    fn call(&mut self, method: Method, path: &str, body: Option<Value>) -> Option<Value> {
        let call = format!("{method} /{path}");
        match self.exchange(method, path, body) {
            Ok(answer) => {
                self.failing.remove(&call);
                Some(answer)
            }
            Err(why) => {
                let line = format!("Agones has not taken {call}, and will be asked again: {why}");
                if self.failing.insert(call) {
                    self.log.always(Err(line));
                }
                None
            }
        }
    }

    fn exchange(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<Value, Box<dyn std::error::Error>> {
        let url = format!("http://127.0.0.1:{}/{path}", self.port);
        let request = Request::builder().method(method).uri(url);
        let request = request.header("Content-Type", "application/json");
        let mut answer = match body {
            Some(body) => self.agent.run(request.body(body.to_string())?)?,
            None => self.agent.run(request.body(())?)?,
        };
        Ok(serde_json::from_slice(&answer.body_mut().read_to_vec()?)?)
    }
}

impl GameServer {
    pub fn state(&self) -> &str {
        self.0["status"]["state"].as_str().unwrap_or_default()
    }

    /// It changes with each allocation, also of a server that is allocated already.
    pub fn last_allocated(&self) -> Option<&str> {
        self.0["object_meta"]["annotations"]["agones.dev/last-allocated"].as_str()
    }

    pub fn has_counter(&self) -> bool {
        self.0["status"]["counters"]["rooms"].is_object()
    }

    /// Whether the Fleet has been updated or scaled down, and has no more use for this server.
    pub fn is_overflow(&self) -> bool {
        self.0["object_meta"]["labels"][OVERFLOW_LABEL] == "true"
    }

    /// The node's, with the port that is called `game`, or else the first.
    pub fn address(&self) -> Option<String> {
        let status = &self.0["status"];
        let host = status["address"].as_str().filter(|host| !host.is_empty())?;
        let ports = status["ports"].as_array()?;
        let port = ports.iter().find(|port| port["name"] == "game").or(ports.first())?;
        let port = port["port"].as_u64()?;
        Some(if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
    }
}
