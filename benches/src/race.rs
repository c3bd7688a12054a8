//! Timing two contenders in turn, so that both meet the same state of the machine.

use std::time::Instant;

const ROUNDS: usize = 41;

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
        mut ours: impl FnMut(),
        mut theirs: impl FnMut(),
    ) -> Self {
        let time = |work: &mut dyn FnMut()| {
            let start = Instant::now();
            (0..batch).for_each(|_| work());
            start.elapsed().as_secs_f64() * 1e3 / f64::from(batch)
        };
        let (ours, theirs) = (0..ROUNDS).map(|_| (time(&mut ours), time(&mut theirs))).unzip();
        Self { name, peer, ours_ms: median(ours), peer_ms: median(theirs) }
    }

    /// For work that was this many units at a time.
    #[cfg(feature = "gpu")]
    pub fn divided(self, units: u32) -> Self {
        let [ours_ms, peer_ms] = [self.ours_ms, self.peer_ms].map(|ms| ms / f64::from(units));
        Self { ours_ms, peer_ms, ..self }
    }

    pub fn print(&self, json: bool) {
        let Self { name, peer, ours_ms, peer_ms } = self;
        let ratio = peer_ms / ours_ms;
        if json {
            let line = serde_json::json!({"name": name, "peer": peer, "ours_ms": ours_ms, "peer_ms": peer_ms, "ratio": ratio});
            println!("{line}");
        } else {
            println!("{name}: ours {ours_ms:.4} ms, {peer} {peer_ms:.4} ms, {ratio:.2} times ours");
        }
    }
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// This process's resident bytes, on Linux.
pub fn resident() -> Option<usize> {
    let pages = std::fs::read_to_string("/proc/self/statm").ok()?;
    Some(pages.split(' ').nth(1)?.parse::<usize>().ok()? * 4096)
}
