//! The other addresses of a host's name, which are tried while the first is silent.

use super::port::Port;
use std::time::Duration;
use tickwright_net::Session;

/// How long each address has to itself before the next is tried too.
const HEAD_START: Duration = Duration::from_millis(250);

/// Each is a session that has yet to hear from its host, and so has not said who it is. Only the
/// first that hears goes on, so a host that has two of the addresses is joined once.
#[derive(Default)]
pub struct Fallbacks(Vec<(Session, Port)>);

impl Fallbacks {
    pub fn push(&mut self, session: Session, port: Port) {
        self.0.push((session, port));
    }

    /// Tries those that are due. If one is answered before `session`, it takes its place.
    pub fn update(&mut self, now: Duration, session: &mut Session, port: &mut Port) {
        for (turn, (other_session, other_port)) in (1..).zip(&mut self.0) {
            if has_heard(port) || now < HEAD_START * turn {
                break;
            }
            other_port.receive(now, other_session);
            if has_heard(other_port) {
                std::mem::swap(session, other_session);
                std::mem::swap(port, other_port);
            } else {
                other_session.update(now, &mut ());
                other_port.send(now, other_session);
            }
        }
        if has_heard(port) {
            self.0.clear();
        }
    }
}

fn has_heard(port: &Port) -> bool {
    port.bytes[0] > 0
}
