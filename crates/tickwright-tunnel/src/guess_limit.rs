//! How many wrong codes a host puts up with.

use iroh::PublicKey;
use std::collections::BTreeMap;
use std::time::Duration;
use web_time::Instant;

const FOR_THE_MATCH: Allowance = Allowance { burst: 20, interval: Duration::from_secs(10) };
/// A new key costs nothing, so this only keeps one clumsy guest from locking the others out.
const FOR_A_KEY: Allowance = Allowance { burst: 5, interval: Duration::from_secs(60) };

/// A burst of guesses at once, and then one in each interval.
struct Allowance {
    burst: u32,
    interval: Duration,
}

impl Allowance {
    /// `full_at` is when the whole burst will be available again.
    fn has_one_left(&self, full_at: Instant, now: Instant) -> bool {
        full_at + self.interval <= now + self.interval * self.burst
    }

    fn take_one(&self, full_at: &mut Instant, now: Instant) {
        *full_at = now.max(*full_at) + self.interval;
    }
}

pub struct GuessLimit {
    match_full_at: Instant,
    /// Each entry has cost the match a guess within the last few minutes, so there are few.
    keys_full_at: BTreeMap<PublicKey, Instant>,
}

impl GuessLimit {
    pub fn new(now: Instant) -> Self {
        Self { match_full_at: now, keys_full_at: BTreeMap::new() }
    }

    pub fn allows(&self, guesser: PublicKey, now: Instant) -> bool {
        let key_full_at = self.keys_full_at.get(&guesser).copied().unwrap_or(now);
        FOR_THE_MATCH.has_one_left(self.match_full_at, now)
            && FOR_A_KEY.has_one_left(key_full_at, now)
    }

    /// Counts a wrong or abandoned guess, unless it is over the limit and so was never judged.
    pub fn count(&mut self, guesser: PublicKey, now: Instant) {
        if !self.allows(guesser, now) {
            return;
        }
        self.keys_full_at.retain(|_, full_at| *full_at > now);
        FOR_THE_MATCH.take_one(&mut self.match_full_at, now);
        FOR_A_KEY.take_one(self.keys_full_at.entry(guesser).or_insert(now), now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn new_key() -> PublicKey {
        iroh::SecretKey::generate().public()
    }

    #[test]
    fn after_the_burst_a_match_takes_one_guess_in_ten_seconds() {
        let start = Instant::now();
        let mut limit = GuessLimit::new(start);
        let mut judged = 0;
        for second in 0..=100 {
            let now = start + Duration::from_secs(second);
            for _ in 0..3 {
                let guesser = new_key();
                judged += u32::from(limit.allows(guesser, now));
                limit.count(guesser, now);
            }
        }
        assert_eq!(judged, 20 + 10);
    }

    #[test]
    fn a_key_may_guess_again_after_a_minute() {
        let start = Instant::now();
        let mut limit = GuessLimit::new(start);
        let guesser = new_key();
        for _ in 0..100 {
            limit.count(guesser, start);
        }
        assert!(limit.allows(new_key(), start));
        assert!(!limit.allows(guesser, start + Duration::from_secs(59)));
        assert!(limit.allows(guesser, start + Duration::from_secs(60)));
    }
}
