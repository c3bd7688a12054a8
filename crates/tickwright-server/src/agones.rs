//! Reporting to the Agones sidecar, through its REST API.

use crate::{Error, lock, log::Log, metrics::Metrics};
use serde_json::{Value, json};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Whatever has failed is tried again at each look, since the sidecar may start after us.
const INTERVAL: Duration = Duration::from_millis(250);
const HEALTH_INTERVAL: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(2);
const SHUTDOWN_TRIES: u32 = 3;

/// Dropping it reports the shutdown.
pub struct Agones(Option<(Sender<()>, JoinHandle<()>)>);

struct Sidecar {
    port: u16,
    agent: ureq::Agent,
    log: Log,
    /// The calls that have failed since they last worked, and been logged.
    failing: Vec<&'static str>,
}

impl Agones {
    pub fn start(
        port: u16,
        capacity: usize,
        metrics: Arc<Mutex<Metrics>>,
        log: Log,
    ) -> Result<Self, Error> {
        let agent = ureq::Agent::config_builder()
            .proxy(None)
            .max_redirects(0)
            .timeout_global(Some(PATIENCE));
        let (sidecar, (alive, dropped)) =
            (Sidecar { port, agent: agent.build().into(), log, failing: Vec::new() }, channel());
        Ok(Self(Some((
            alive,
            crate::spawn("agones", move || sidecar.report(capacity, &metrics, &dropped))?,
        ))))
    }
}

impl Drop for Agones {
    fn drop(&mut self) {
        if let Some((alive, thread)) = self.0.take() {
            drop(alive);
            let _ = thread.join();
        }
    }
}

impl Sidecar {
    fn report(mut self, capacity: usize, metrics: &Mutex<Metrics>, dropped: &Receiver<()>) {
        let (mut is_allocated, mut counted, mut next_health) = (None, None, Instant::now());
        while dropped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let now = lock(metrics).clone();
            if Instant::now() >= next_health
                && now.health().is_ok()
                && self.call("health", json!({}))
            {
                next_health = Instant::now() + HEALTH_INTERVAL;
            }
            // Agones scales down and updates only servers that are not allocated.
            let wanted = is_allocated.is_some() && now.rooms > 0;
            if is_allocated != Some(wanted)
                && !now.draining
                && self.call(if wanted { "allocate" } else { "ready" }, json!({}))
            {
                is_allocated = Some(wanted);
            }
            let counter = [now.rooms, if now.draining { now.rooms } else { capacity }];
            let body = json!({"count": counter[0].to_string(), "capacity": counter[1].to_string()});
            if counted != Some(counter) && self.call("v1beta1/counters/rooms", body) {
                counted = Some(counter);
            }
        }
        for _ in (0..SHUTDOWN_TRIES).take_while(|_| !self.call("shutdown", json!({}))) {
            std::thread::sleep(INTERVAL);
        }
    }

    fn call(&mut self, path: &'static str, body: Value) -> bool {
        let url = format!("http://127.0.0.1:{}/{path}", self.port);
        let request =
            if path.contains("counters") { self.agent.patch(url) } else { self.agent.post(url) };
        let answer = request.content_type("application/json").send(body.to_string());
        match answer.and_then(|mut answer| answer.body_mut().read_to_vec()) {
            Ok(_) => self.failing.retain(|it| *it != path),
            Err(_) if self.failing.contains(&path) => {}
            Err(why) => {
                self.log.always(Err(format!(
                    "Agones has not taken /{path}, and will be asked again: {why}"
                )));
                self.failing.push(path);
            }
        }
        !self.failing.contains(&path)
    }
}
