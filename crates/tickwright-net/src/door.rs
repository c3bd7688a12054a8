//! Connections that have not been let in: their hellos, their passwords and their refusals.

use crate::identity::{Exchange, Secret};
use crate::role::{Credentials, Lane, Outgoing, PeerId};
use crate::text::{check_name, clean};
use crate::transport::household;
use crate::wire::{Hello, PROTOCOL, Proof, ToGuest, decode, encode};
use std::{collections::BTreeMap, net::IpAddr, time::Duration};
use tickwright_sim::GameInfo;

/// How long a connection may take to be let in, and how many hellos.
const GREETING: Duration = Duration::from_secs(15);
const HELLOS: u8 = 4;
/// How long a refusal is given to arrive.
const REFUSAL: Duration = Duration::from_secs(5);
/// An address may give this many wrong passwords at once, and then one in each interval.
const GUESSES: u32 = 5;
const GUESS_INTERVAL: Duration = Duration::from_secs(10);

type Outbox = Vec<(PeerId, Outgoing)>;

/// What guards the match that a hello asks for.
pub enum Lock {
    /// Nothing.
    Open,
    /// This password.
    Closed(Secret),
    /// It is a new room, which gets the guest's password if that has one.
    Unset,
}

/// A guest that has the right game and password.
pub struct Caller {
    /// What it has said.
    pub hello: Hello,
    /// The password that it has proved, or set.
    pub secret: Option<Secret>,
    /// Those of its connection.
    pub credentials: Credentials,
}

/// Everything that a host or a server asks of a guest before it thinks of a seat.
pub struct Door {
    info: GameInfo,
    probe: u64,
    strangers: BTreeMap<PeerId, Stranger>,
    /// When each address will have all its guesses back.
    misses: BTreeMap<IpAddr, Duration>,
}

#[derive(Default)]
struct Stranger {
    credentials: Credentials,
    deadline: Duration,
    hellos: u8,
    secret: Option<Secret>,
    awaits: Awaits,
}

#[derive(Default)]
enum Awaits {
    #[default]
    Hello,
    Proof(Secret, Box<Exchange>),
    Secret,
    Nothing,
}

fn send(outbox: &mut Outbox, peer: PeerId, message: &ToGuest) {
    outbox.push((peer, Outgoing::Message(Lane::Control, encode(message).into())));
}

impl Door {
    /// For guests of this game, whose built-in run gives `probe`.
    pub fn new(info: GameInfo, probe: u64) -> Self {
        Self { info, probe, strangers: BTreeMap::new(), misses: BTreeMap::new() }
    }

    /// A connection has been made.
    pub fn arrive(&mut self, now: Duration, peer: PeerId, credentials: Credentials) {
        self.strangers.insert(
            peer,
            Stranger { credentials, deadline: now + GREETING, ..Stranger::default() },
        );
    }

    /// Whether its messages are for [`hear`](Self::hear).
    pub fn awaits(&self, peer: PeerId) -> bool {
        self.strangers.get(&peer).is_some_and(|it| !matches!(it.awaits, Awaits::Nothing))
    }

    /// Takes in a message. An error is what to [`refuse`](Self::refuse) the guest with.
    pub fn hear(
        &mut self,
        now: Duration,
        (peer, message): (PeerId, &[u8]),
        outbox: &mut Outbox,
        lock: impl FnOnce(&Hello) -> Result<Lock, String>,
    ) -> Result<Option<Caller>, String> {
        let Some(stranger) = self.strangers.get_mut(&peer) else { return Ok(None) };
        let credentials = stranger.credentials;
        let bad = |why: crate::Error| why.to_string();
        let home = household(credentials.address.ip());
        let missed = self.misses.get(&home).map_or(now, |until| now.max(*until));
        let mut guess = |is_right: bool| {
            if missed >= now + GUESS_INTERVAL * GUESSES - GUESS_INTERVAL / 2 {
                return Err("too many wrong passwords have come from your address; wait a minute");
            }
            self.misses.extend((!is_right).then_some((home, missed + GUESS_INTERVAL)));
            is_right.then_some(()).ok_or("the password is wrong")
        };
        match std::mem::take(&mut stranger.awaits) {
            Awaits::Proof(secret, exchange) => {
                let Proof { message, confirmation } = decode(message).map_err(bad)?;
                let proved = exchange.finish(&message).filter(|[it, _]| it.is(&confirmation));
                guess(proved.is_some())?;
                stranger.secret = Some(secret);
                proved.into_iter().for_each(|[_, ours]| send(outbox, peer, &ToGuest::Proven(ours)));
                Ok(None)
            }
            Awaits::Secret => {
                stranger.secret = Some(decode(message).map_err(bad)?);
                Ok(None)
            }
            _ if stranger.hellos >= HELLOS => Err("you have said hello too often".into()),
            _ => {
                stranger.hellos += 1;
                let hello = check(&self.info, self.probe, message)?;
                if !hello.player.is_proved_by(&hello.signature, &credentials.binding) {
                    return Err("you have not shown that you are the player you claim".into());
                }
                let secret = stranger.secret;
                match (lock(&hello)?, secret, hello.has_password) {
                    (Lock::Open, None, false) | (Lock::Unset, _, false) => {
                        return Ok(Some(Caller { hello, secret, credentials }));
                    }
                    (Lock::Open, ..) => return Err("it has no password; join without one".into()),
                    // It may have been given for a new room and not proved, so it is a guess too.
                    (Lock::Closed(ours), Some(theirs), _) => {
                        guess(theirs.is(&ours))?;
                        return Ok(Some(Caller { hello, secret, credentials }));
                    }
                    (Lock::Closed(_), None, false) => {
                        return Err("it needs a password (--password)".into());
                    }
                    (Lock::Closed(ours), None, true) => {
                        let (exchange, message) =
                            Exchange::start(&ours, &credentials.binding, true);
                        stranger.awaits = Awaits::Proof(ours, Box::new(exchange));
                        send(outbox, peer, &ToGuest::Challenge(message.into()));
                    }
                    (Lock::Unset, _, true) => {
                        stranger.awaits = Awaits::Secret;
                        send(outbox, peer, &ToGuest::AskSecret);
                    }
                }
                Ok(None)
            }
        }
    }

    /// Tells any peer why it is sent away, and closes its connection a little later.
    pub fn refuse(&mut self, now: Duration, peer: PeerId, why: String, outbox: &mut Outbox) {
        self.send_away(now, peer, &ToGuest::Refused(why), outbox);
    }

    /// The same, with a server's rooms for its last word.
    pub fn list(
        &mut self,
        now: Duration,
        peer: PeerId,
        listing: crate::Listing,
        outbox: &mut Outbox,
    ) {
        self.send_away(now, peer, &ToGuest::Rooms(listing), outbox);
    }

    fn send_away(&mut self, now: Duration, peer: PeerId, message: &ToGuest, outbox: &mut Outbox) {
        send(outbox, peer, message);
        self.strangers.insert(
            peer,
            Stranger { deadline: now + REFUSAL, awaits: Awaits::Nothing, ..Stranger::default() },
        );
    }

    /// It has been let in, or has gone.
    pub fn forget(&mut self, peer: PeerId) {
        self.strangers.remove(&peer);
    }

    /// Closes the connections whose time is up by `now`.
    pub fn expire(&mut self, now: Duration, outbox: &mut Outbox) {
        let late = self.strangers.extract_if(.., |_, it| it.deadline <= now);
        outbox.extend(late.map(|(peer, _)| (peer, Outgoing::Close)));
        self.misses.retain(|_, until| *until > now);
    }
}

fn check(info: &GameInfo, probe: u64, message: &[u8]) -> Result<Hello, String> {
    let protocol: u32 = decode(message).map_err(|why| why.to_string())?;
    if protocol != PROTOCOL {
        return Err(format!(
            "it speaks protocol {PROTOCOL} and you speak {protocol}; use the same release"
        ));
    }
    let hello: Hello = decode(message).map_err(|why| why.to_string())?;
    if hello.game != info.name {
        Err(format!("it is playing {}, not {}", info.name, clean(&hello.game, 40)))
    } else if hello.version != info.version {
        Err(format!(
            "it has version {} of the game and you have {}",
            info.version,
            clean(&hello.version, 40)
        ))
    } else if hello.rules != info.rules {
        Err("its build of the game has other rules than yours".into())
    } else if hello.probe != probe {
        Err("its build computes other results than yours, so the match would not stay in sync"
            .into())
    } else {
        check_name(&hello.name).map_err(|why| why.to_string())?;
        Ok(hello)
    }
}
