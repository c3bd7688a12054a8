//! One match over the bad link, and its figures.

use super::Pipe;
use super::bad_link::{BadLink, BytesSent, Ends};
use super::program::{Program, TICKS};
use crate::Failure;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(180);
const POLL_INTERVAL: Duration = Duration::from_micros(300);
/// A guest gives up on a code after a few seconds, which some lost packets of TCP's can use up.
const MAX_FAILED_JOINS: u32 = 8;

/// A host and a guest that have both been started.
pub struct Duel<'a> {
    game: &'a str,
    pipe: Pipe,
    host: Program,
    guest: Program,
    failed_joins: u32,
}

/// The totals at one moment.
struct Sample {
    at: Instant,
    /// How many the guest has confirmed.
    ticks: usize,
    sent: BytesSent,
    /// Whether either player sends through the relay.
    is_relayed: bool,
}

impl<'a> Duel<'a> {
    pub fn new(game: &'a str, pipe: Pipe, host: Program, guest: Program) -> Self {
        Self { game, pipe, host, guest, failed_joins: 0 }
    }

    /// Returns the match's row. Its rates are from the first to the last sample.
    pub fn play(mut self, ends: &mut dyn Ends) -> Result<Value, Failure> {
        let samples = self.carry_to_the_end(ends)?;
        let [first, .., last] = &samples[..] else { return Err("no tick was seen".into()) };
        if last.is_relayed != (self.pipe == Pipe::Relay) {
            return Err(format!("the match took another path:\n{}", self.guest.log()).into());
        }
        let host_report = self.host.report();
        let guest_report = self.guest.report();
        if host_report["hash"] != guest_report["hash"] {
            return Err("the two did not finish alike".into());
        }

        let seconds = (last.at - first.at).as_secs_f64();
        let rate = |before: usize, after: usize| (after - before) as f64 / seconds;
        let late_inputs = host_report["late_inputs"].as_f64().unwrap_or(f64::NAN);
        let ticks = host_report["ticks"].as_f64().unwrap_or(f64::NAN);
        let name = match self.pipe {
            Pipe::Udp => self.game.to_string(),
            other => format!("{}_{}", self.game, other.name()),
        };
        Ok(json!({
            "name": name,
            "pipe": self.pipe.name(),
            "ticks_per_second": rate(first.ticks, last.ticks),
            "host_bytes_per_second": rate(first.sent.by_host, last.sent.by_host).round(),
            "guest_bytes_per_second": rate(first.sent.by_guest, last.sent.by_guest).round(),
            "inputs_on_time": 1.0 - late_inputs / ticks,
            "rollbacks": guest_report["rollbacks"],
            "seconds_relayed": samples.iter().filter(|sample| sample.is_relayed).count(),
            "failed_joins": self.failed_joins,
        }))
    }

    /// Carries packets until both have finished. Returns a sample for each second in which the
    /// match was under way.
    fn carry_to_the_end(&mut self, ends: &mut dyn Ends) -> Result<Vec<Sample>, Failure> {
        let began = Instant::now();
        let mut link = BadLink::new();
        let mut samples = Vec::new();
        let mut next_sample = began;
        while began.elapsed() < TIME_LIMIT {
            let now = Instant::now();
            link.carry(now, ends)?;

            if now >= next_sample {
                next_sample += Duration::from_secs(1);
                let ticks = self.guest.confirmed_ticks();
                if (1..TICKS).contains(&ticks) {
                    let is_relayed = self.host.is_relayed() || self.guest.is_relayed();
                    samples.push(Sample { at: now, ticks, sent: link.sent, is_relayed });
                }
                if ticks == 0 {
                    self.retry_failed_join()?;
                } else if self.guest.has_finished()? && self.host.has_finished()? {
                    return Ok(samples);
                }
            }
            std::thread::sleep(POLL_INTERVAL);
        }
        Err(format!("the match did not end:\n{}\n{}", self.host.log(), self.guest.log()).into())
    }

    fn retry_failed_join(&mut self) -> Result<(), Failure> {
        let Err(failure) = self.guest.has_finished() else { return Ok(()) };
        self.failed_joins += 1;
        if self.failed_joins > MAX_FAILED_JOINS {
            return Err(failure);
        }
        eprintln!("the guest tries again after this: {}", self.guest.log().trim());
        self.guest.start_again()
    }
}
