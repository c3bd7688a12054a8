//! Timing our code and a peer's in turn, so that both meet the same state of the machine.

use crate::format::Format;
use crate::measure::{median, ms_since};
use serde_json::json;
use std::time::Instant;

pub const ROUNDS: usize = 41;

/// The median time of one unit of work, for us and for a peer.
pub struct Comparison {
    name: String,
    peer: &'static str,
    ours_ms: f64,
    peer_ms: f64,
}

impl Comparison {
    /// Alternates between `batch` runs of each.
    pub fn measure(
        name: String,
        peer: &'static str,
        batch: u32,
        ours: impl FnMut(),
        theirs: impl FnMut(),
    ) -> Self {
        let (our_times, their_times) = time_in_turn(batch, ours, theirs);
        Self::of_times(name, peer, our_times, their_times)
    }

    /// The same with mean times, for work that is different in each of the [`ROUNDS`].
    pub fn measure_means(
        name: String,
        peer: &'static str,
        batch: u32,
        ours: impl FnMut(),
        theirs: impl FnMut(),
    ) -> Self {
        let (our_times, their_times) = time_in_turn(batch, ours, theirs);
        let mean = |times: Vec<f64>| times.iter().sum::<f64>() / ROUNDS as f64;
        Self { name, peer, ours_ms: mean(our_times), peer_ms: mean(their_times) }
    }

    /// From times that were taken in turn.
    pub fn of_times(
        name: String,
        peer: &'static str,
        our_times: Vec<f64>,
        their_times: Vec<f64>,
    ) -> Self {
        Self { name, peer, ours_ms: median(our_times), peer_ms: median(their_times) }
    }

    /// The times for one unit, where each run did `units` of them.
    #[cfg(feature = "gpu")]
    pub fn divided_by(mut self, units: u32) -> Self {
        self.ours_ms /= f64::from(units);
        self.peer_ms /= f64::from(units);
        self
    }

    pub fn print(&self, format: Format) {
        let Self { name, peer, ours_ms, peer_ms } = self;
        let ratio = peer_ms / ours_ms;
        format.print(
            &format!("{name}: ours {ours_ms:.4} ms, {peer} {peer_ms:.4} ms, {ratio:.2} times ours"),
            &json!({
                "name": name,
                "peer": peer,
                "ours_ms": ours_ms,
                "peer_ms": peer_ms,
                "ratio": ratio,
            }),
        );
    }
}

/// Our time and the peer's in each of the [`ROUNDS`].
fn time_in_turn(
    batch: u32,
    mut ours: impl FnMut(),
    mut theirs: impl FnMut(),
) -> (Vec<f64>, Vec<f64>) {
    (0..ROUNDS).map(|_| (mean_ms(batch, &mut ours), mean_ms(batch, &mut theirs))).unzip()
}

/// Runs `work` `batch` times, and returns the mean time of a run.
pub fn mean_ms(batch: u32, work: &mut dyn FnMut()) -> f64 {
    let start = Instant::now();
    for _ in 0..batch {
        work();
    }
    ms_since(start) / f64::from(batch)
}
