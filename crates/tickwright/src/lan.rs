//! This process on its LAN: announcing what it hosts, and searching for what others do.

use std::net::SocketAddr;
use std::time::{Duration, Instant};
use tickwright_discovery::{Activity, Announcement, Announcer, Build, FoundMatch, Search};
use tickwright_net::{Fingerprint, Phase, Status};
use tickwright_runtime::{Launcher, Match};
use tickwright_server::Server;
use tickwright_sim::Occupant;

/// How often a host is looked at for changes. It is polled far more often.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);

/// Why there is no search.
#[derive(Debug, thiserror::Error)]
pub enum SearchError {
    #[error("searching the LAN is turned off")]
    TurnedOff,
    #[error("cannot search the LAN: {0}")]
    Failed(#[from] tickwright_discovery::Error),
}

/// Begins to search for this game's matches, if the settings allow that.
pub fn search(launcher: &Launcher) -> Result<Search, SearchError> {
    if !launcher.settings.current.network.lan {
        return Err(SearchError::TurnedOff);
    }
    Ok(Search::start(own_build(launcher))?)
}

fn own_build(launcher: &Launcher) -> Build {
    let info = launcher.program.info();
    Build::of(info.name, info.version)
}

/// What is going on at a host, in a few words for a list.
pub fn describe(found: &FoundMatch) -> Vec<String> {
    let Announcement { build, activity, is_locked, .. } = &found.announcement;
    if !found.is_compatible {
        return vec![format!("another version ({})", build.version)];
    }
    let mut words = Vec::new();
    if *is_locked {
        words.push("password".into());
    }
    match activity {
        Activity::Match { players, seats, is_playing, .. } => {
            words.push(if *is_playing { "playing" } else { "waiting" }.into());
            words.push(format!("{players} of {seats}"));
        }
        Activity::Server { rooms: 0 } => words.push("empty server".into()),
        Activity::Server { rooms: 1 } => words.push("server with 1 room".into()),
        Activity::Server { rooms } => words.push(format!("server with {rooms} rooms")),
    }
    words
}

/// Announces a match or a server for as long as this process hosts it.
pub struct Presence {
    build: Build,
    name: String,
    is_locked: bool,
    state: State,
    checked_at: Option<Instant>,
}

enum State {
    /// This process hosts nothing that another machine could join.
    Silent,
    Announcing(Box<Announcer>),
    /// It has been reported, and is not tried again.
    Failed,
}

impl Presence {
    /// `None` if the settings turn the LAN off. It opens no socket until there is a host to announce.
    pub fn new(launcher: &Launcher, is_locked: bool) -> Option<Self> {
        let settings = &launcher.settings.current;
        if !settings.network.lan {
            return None;
        }
        Some(Self {
            build: own_build(launcher),
            name: settings.name.clone(),
            is_locked,
            state: State::Silent,
            checked_at: None,
        })
    }

    /// Call it after each poll. A guest may become the host at any time, and a host may step down.
    pub fn follow_match(&mut self, game: &Match, status: &Status) {
        if !self.is_due() {
            return;
        }
        if let Some(listening) = game.listening
            && let Some(invite) = &game.invite
            && let Some(fingerprint) = invite.fingerprint
        {
            self.announce(listening, fingerprint, match_activity(status));
        } else if let State::Announcing(_) = self.state {
            self.state = State::Silent;
        }
    }

    /// Call it after each of a server's turns.
    pub fn follow_server(&mut self, server: &Server, fingerprint: Fingerprint) {
        if self.is_due() {
            let activity = Activity::Server { rooms: server.room_count() as u32 };
            self.announce(server.address(), fingerprint, activity);
        }
    }

    /// Withdraws any announcement, and waits a moment until that has been sent.
    pub fn finish(self) {
        if let State::Announcing(announcer) = self.state {
            announcer.finish();
        }
    }

    fn is_due(&mut self) -> bool {
        let is_due = self.checked_at.is_none_or(|last| last.elapsed() >= CHECK_INTERVAL);
        if is_due {
            self.checked_at = Some(Instant::now());
        }
        is_due
    }

    fn announce(&mut self, listening: SocketAddr, fingerprint: Fingerprint, activity: Activity) {
        let announcement = Announcement {
            build: self.build.clone(),
            name: self.name.clone(),
            is_locked: self.is_locked,
            fingerprint,
            activity,
        };
        match self.start_or_update(listening, announcement) {
            Ok(()) => {}
            Err(tickwright_discovery::Error::Loopback) => self.state = State::Silent,
            Err(error) => {
                tracing::warn!("not announced on the LAN, so guests need the address: {error}");
                self.state = State::Failed;
            }
        }
    }

    fn start_or_update(
        &mut self,
        listening: SocketAddr,
        announcement: Announcement,
    ) -> Result<(), tickwright_discovery::Error> {
        match &mut self.state {
            State::Failed => {}
            State::Announcing(announcer) if announcer.listening() == listening => {
                announcer.update(announcement)?;
            }
            State::Silent | State::Announcing(_) => {
                let announcer = Announcer::start(listening, announcement)?;
                self.state = State::Announcing(Box::new(announcer));
            }
        }
        Ok(())
    }
}

fn match_activity(status: &Status) -> Activity {
    let people = status.roster.iter().filter(|occupant| matches!(occupant, Occupant::Player(_)));
    Activity::Match {
        map: status.match_info.as_ref().and_then(|info| info.map.clone()),
        players: people.count() as u16,
        seats: status.roster.len() as u16,
        is_playing: status.phase == Phase::Playing,
    }
}
