//! A match's join code: getting one, joining by one, and keeping it as the host changes.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;
use tickwright_net::tunnel::{Path, Tunnel, TunnelEvent};
use tickwright_net::{CodeError, CodeState, Fingerprint, JoinCode, Session, Status};

/// How soon a peer tries again to get to the relay of a code that the match already has.
const RETRY_INTERVAL: Duration = Duration::from_secs(10);

/// Steers a tunnel by how a session stands.
pub struct CodeKeeper {
    /// The key that this peer shows as a host.
    fingerprint: Fingerprint,
    state: CodeState,
    activity: Activity,
    /// Whether the match is of no use without the code.
    is_required: bool,
    /// Set after a failure that the match has survived.
    retry_at: Option<Duration>,
    /// Those that the log has last told of.
    logged_paths: BTreeMap<SocketAddr, Path>,
}

/// What the tunnel has been asked to do.
#[derive(Clone, Copy, PartialEq)]
enum Activity {
    Idle,
    /// Carrying packets, or looking up where to.
    Entered,
    /// Also answering to the code.
    Answering,
}

impl CodeKeeper {
    pub fn new(fingerprint: Fingerprint) -> Self {
        Self {
            fingerprint,
            state: CodeState::None,
            activity: Activity::Idle,
            is_required: false,
            retry_at: None,
            logged_paths: BTreeMap::new(),
        }
    }

    /// Has the session fail, if what the tunnel is asked for next does.
    pub fn require(&mut self) {
        self.is_required = true;
    }

    /// Asks for a new code. How that goes is logged, and is in the status.
    pub fn open(&mut self, tunnel: &mut Result<Box<dyn Tunnel>, CodeError>) {
        match tunnel {
            Ok(_) if self.activity == Activity::Answering => {}
            Ok(tunnel) => {
                tunnel.open_code(self.fingerprint);
                self.note_opening();
            }
            Err(error) => {
                tracing::warn!("there is no code: {error}");
                self.state = CodeState::Failed(error.clone());
            }
        }
    }

    fn note_opening(&mut self) {
        self.activity = Activity::Answering;
        self.state = CodeState::Opening;
    }

    pub fn look_up(&mut self, tunnel: &mut dyn Tunnel, code: JoinCode) {
        tunnel.look_up(code);
        self.activity = Activity::Entered;
        self.state = CodeState::Open(code);
    }

    /// Tells the session what has come of the tunnel's work. Returns a warning for the player.
    pub fn take_events(
        &mut self,
        now: Duration,
        tunnel: &mut dyn Tunnel,
        session: &mut Session,
    ) -> Option<String> {
        let mut warning = None;
        while let Some(event) = tunnel.next_event() {
            let was_required = std::mem::take(&mut self.is_required);
            match event {
                TunnelEvent::CodeOpened(rendezvous) => {
                    tracing::info!("code: {}", rendezvous.code);
                    self.state = CodeState::Open(rendezvous.code);
                    self.retry_at = None;
                    session.set_rendezvous(rendezvous);
                }
                TunnelEvent::Found(invitation) => session.connect(now, &invitation),
                TunnelEvent::Failed(error) if was_required => session.fail(error.into()),
                TunnelEvent::Failed(error) => {
                    warning = self.note_failure(now, error, &session.status());
                }
            }
        }
        warning
    }

    /// Returns a warning, for the first failure of something that the player has not asked for.
    fn note_failure(&mut self, now: Duration, error: CodeError, status: &Status) -> Option<String> {
        self.activity = Activity::Idle;
        self.state = CodeState::Failed(error.clone());
        if status.rendezvous.is_none() {
            tracing::warn!("there is no code: {error}");
            return None;
        }
        let is_first = self.retry_at.replace(now + RETRY_INTERVAL).is_none();
        let consequence = if status.is_host {
            "Nobody can come by the code"
        } else {
            "If the host goes, you may lose those who came by the code"
        };
        is_first.then(|| format!("{consequence}: {error}"))
    }

    /// Has the code follow the role of host, and a guest be reachable if it has to be.
    pub fn follow(&mut self, now: Duration, tunnel: &mut dyn Tunnel, status: &Status) {
        let takes_guests = status.takes_guests();
        if self.activity == Activity::Answering && !takes_guests {
            tunnel.close_code();
            self.activity = Activity::Entered;
        }
        let Some(rendezvous) = &status.rendezvous else {
            if status.is_host && !takes_guests {
                self.state = CodeState::None;
            }
            return;
        };
        if !status.is_host {
            self.state = CodeState::Open(rendezvous.code);
        } else if status.stays_on_loopback {
            self.state = CodeState::None;
        }
        if self.retry_at.is_some_and(|retry_at| now < retry_at) {
            return;
        }
        if status.may_open_code() && self.activity != Activity::Answering {
            tunnel.take_over_code(rendezvous, self.fingerprint);
            self.note_opening();
        } else if status.needs_tunnel && self.activity == Activity::Idle {
            tunnel.enter(rendezvous);
            self.activity = Activity::Entered;
        }
    }

    /// Adds to a status what only the tunnel knows, and logs the paths that have changed.
    pub fn describe(&mut self, tunnel: Option<&dyn Tunnel>, status: &mut Status) {
        status.code = self.state.clone();
        let Some(tunnel) = tunnel else { return };
        if self.activity == Activity::Idle {
            return;
        }
        if let Some(address) = status.host_address
            && let Some(path) = tunnel.path(address)
        {
            status.host_path = Some(path);
            self.log_path(address, "the host", path);
        }
        let Some(moderation) = &status.moderation else { return };
        for guest in moderation.guests.iter().chain(&moderation.waiting) {
            if let Some(path) = tunnel.path(guest.address) {
                status.paths.insert(guest.address, path);
                self.log_path(guest.address, &guest.name, path);
            }
        }
        self.logged_paths.retain(|address, _| status.paths.contains_key(address));
    }

    fn log_path(&mut self, address: SocketAddr, name: &str, path: Path) {
        if self.logged_paths.insert(address, path) != Some(path) {
            tracing::info!("the connection to {name} is {path}");
        }
    }
}
