//! The REST API of the Agones sidecar.

use crate::error::BoxError;
use crate::log::one_line;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::time::Duration;
use tracing::warn;
use ureq::http::{Method, Request};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);
const COUNTER_PATH: &str = "v1beta1/counters/rooms";
/// What `allocationOverflow` in deploy/fleet.yaml sets.
const OVERFLOW_LABEL: &str = "tickwright-overflow";

pub struct Sidecar {
    port: u16,
    agent: ureq::Agent,
    /// The calls that have failed since they last worked. Only the first failure is logged.
    failing_calls: BTreeSet<String>,
}

/// The server's `GameServer` resource, as Kubernetes has it.
pub struct GameServer {
    json: Value,
}

/// The `GameServer`'s counter `rooms`.
#[derive(Clone, Copy, PartialEq)]
pub struct Counter {
    pub count: i64,
    pub capacity: i64,
}

impl Sidecar {
    pub fn new(port: u16) -> Self {
        let config = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .timeout_global(Some(REQUEST_TIMEOUT))
            .build();
        Self { port, agent: config.into(), failing_calls: BTreeSet::new() }
    }

    /// Makes a call that has no arguments, and returns whether it was accepted.
    pub fn post(&mut self, path: &str) -> bool {
        self.call(Method::POST, path, Some(json!({}))).is_some()
    }

    pub fn game_server(&mut self) -> Option<GameServer> {
        let json = self.call(Method::GET, "gameserver", None)?;
        Some(GameServer { json })
    }

    /// Unlike the game server's copy, it has our changes that the sidecar has yet to pass on.
    pub fn counter(&mut self) -> Option<Counter> {
        let json = self.call(Method::GET, COUNTER_PATH, None)?;
        Some(Counter { count: parse_i64(&json["count"]), capacity: parse_i64(&json["capacity"]) })
    }

    /// Returns whether the change was accepted. It sends the difference, so that what an allocation
    /// has added meanwhile stays.
    pub fn change_counter(&mut self, from: Counter, to: Counter) -> bool {
        let difference = to.count - from.count;
        let body =
            json!({"countDiff": difference.to_string(), "capacity": to.capacity.to_string()});
        self.call(Method::PATCH, COUNTER_PATH, Some(body)).is_some()
    }

    /// Returns the response's body, or `None` if the call has failed.
    fn call(&mut self, method: Method, path: &str, body: Option<Value>) -> Option<Value> {
        let call = format!("{method} /{path}");
        match self.send_request(method, path, body) {
            Ok(response) => {
                self.failing_calls.remove(&call);
                Some(response)
            }
            Err(error) => {
                if !self.failing_calls.contains(&call) {
                    let error = one_line(error);
                    warn!("Agones has not taken {call}, and will be asked again: {error}");
                    self.failing_calls.insert(call);
                }
                None
            }
        }
    }

    fn send_request(
        &self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<Value, BoxError> {
        let request = Request::builder()
            .method(method)
            .uri(format!("http://127.0.0.1:{}/{path}", self.port))
            .header("Content-Type", "application/json");
        let mut response = match body {
            Some(body) => self.agent.run(request.body(body.to_string())?)?,
            None => self.agent.run(request.body(())?)?,
        };

        let bytes = response.body_mut().read_to_vec()?;
        Ok(serde_json::from_slice(&bytes)?)
    }
}

/// Protobuf's JSON has a 64-bit number as a string, and may leave out a zero.
fn parse_i64(value: &Value) -> i64 {
    value.as_str().and_then(|text| text.parse().ok()).unwrap_or(0)
}

impl GameServer {
    pub fn state(&self) -> &str {
        self.json["status"]["state"].as_str().unwrap_or_default()
    }

    /// A stamp that changes with each allocation, also of a server that is allocated already.
    pub fn last_allocated(&self) -> Option<&str> {
        self.json["object_meta"]["annotations"]["agones.dev/last-allocated"].as_str()
    }

    pub fn has_counter(&self) -> bool {
        self.json["status"]["counters"]["rooms"].is_object()
    }

    /// Whether the Fleet has been updated or scaled down, and has no more use for this server.
    pub fn is_overflow(&self) -> bool {
        self.json["object_meta"]["labels"][OVERFLOW_LABEL] == "true"
    }

    /// The node's address, with the port that is called `game`, or else the first.
    pub fn address(&self) -> Option<String> {
        let status = &self.json["status"];
        let host = status["address"].as_str()?;
        if host.is_empty() {
            return None;
        }

        let ports = status["ports"].as_array()?;
        let game_port = ports.iter().find(|port| port["name"] == "game").or(ports.first())?;
        let port = game_port["port"].as_u64()?;

        let is_ipv6 = host.contains(':');
        Some(if is_ipv6 { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
    }
}
