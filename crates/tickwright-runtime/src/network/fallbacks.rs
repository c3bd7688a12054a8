//! The other addresses of a host's name, which are tried while the first is silent.

use super::link::Link;
use std::time::Duration;
use tickwright_net::Session;

/// How long each address has to itself before the next is tried too.
const HEAD_START: Duration = Duration::from_millis(250);

/// Sessions that have yet to hear from their host, and so have not said who they are. Only the
/// first that hears goes on, so a host that has two of the addresses is joined once.
#[derive(Default)]
pub struct Fallbacks {
    attempts: Vec<Attempt>,
}

struct Attempt {
    session: Session,
    link: Link,
}

impl Fallbacks {
    pub fn push(&mut self, session: Session, link: Link) {
        self.attempts.push(Attempt { session, link });
    }

    /// Tries those that are due. If one is answered before `session`, it takes its place.
    pub fn update(&mut self, now: Duration, session: &mut Session, link: &mut Link) {
        let mut start = HEAD_START;
        for attempt in &mut self.attempts {
            if link.has_received() || now < start {
                break;
            }
            attempt.link.receive(now, &mut attempt.session);
            if attempt.link.has_received() {
                std::mem::swap(session, &mut attempt.session);
                std::mem::swap(link, &mut attempt.link);
            } else {
                attempt.session.update(now, &mut ());
                attempt.link.send(now, &mut attempt.session);
            }
            start += HEAD_START;
        }
        if link.has_received() {
            self.attempts.clear();
        }
    }
}
