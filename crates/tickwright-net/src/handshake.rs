//! The host's side of the handshake: checking a guest's hello and password, and refusing it.

use crate::identity::{PasswordExchange, Secret, Side};
use crate::peer::{Channel, Credentials, Outgoing, PeerId};
use crate::text::{check_name, clean};
use crate::transport::address_block;
use crate::tunnel::is_tunnelled;
use crate::wire::{Hello, PROTOCOL, PasswordProof, ToGuest, decode, encode, encode_refusal};
use crate::{Listing, Refusal};
use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv6Addr};
use std::time::Duration;
use tickwright_sim::GameInfo;

/// How long a connection may take to be let in.
const TIMEOUT: Duration = Duration::from_secs(15);
/// How many hellos a connection may send.
const MAX_HELLOS: u8 = 4;
/// How long a last message is given to arrive before its connection is closed.
const LINGER: Duration = Duration::from_secs(5);
/// An address may give this many wrong passwords at once, and then one in each interval.
const ATTEMPT_BURST: u32 = 5;
const ATTEMPT_INTERVAL: Duration = Duration::from_secs(10);
/// The most characters of a guest's game and version that a refusal repeats.
const MAX_QUOTED: usize = 40;

/// What protects the match that a hello asks for.
pub enum Access {
    /// It has no password.
    Open,
    /// It has this password.
    Password(Secret),
    /// It is a room that does not exist yet, which gets the guest's password if that has one.
    NewRoom,
}

/// A guest that has the right game and password.
pub struct VerifiedGuest {
    /// Its last hello.
    pub hello: Hello,
    /// The password that it has proved, or has given for a new room.
    pub secret: Option<Secret>,
    /// The credentials of its connection.
    pub credentials: Credentials,
}

/// Everything that a host or a server asks of a guest before it looks for a seat.
pub struct Handshake {
    game: GameInfo,
    probe: u64,
    pending: BTreeMap<PeerId, PendingPeer>,
    attempts: PasswordAttempts,
}

/// A connection that is not in a match: it has yet to be let in, or is about to be closed.
#[derive(Default)]
struct PendingPeer {
    credentials: Credentials,
    /// When the connection is closed.
    deadline: Duration,
    hellos: u8,
    /// The password that it has proved, or has given for a new room.
    secret: Option<Secret>,
    expected: Expected,
}

/// What a pending peer has to send next.
#[derive(Default)]
enum Expected {
    #[default]
    Hello,
    /// Its half of the exchange that proves this password.
    Proof { secret: Secret, exchange: Box<PasswordExchange> },
    /// The password of the room that it is opening.
    NewSecret,
    /// It has been sent its last message.
    Nothing,
}

/// Limits how fast each address can guess at passwords.
#[derive(Default)]
struct PasswordAttempts {
    /// When each address block will have all its attempts back.
    restored_at: BTreeMap<IpAddr, Duration>,
}

impl Handshake {
    /// For guests of this game, whose built-in run gives `probe`.
    pub fn new(game: GameInfo, probe: u64) -> Self {
        Self { game, probe, pending: BTreeMap::new(), attempts: PasswordAttempts::default() }
    }

    /// Starts the handshake with a peer that has just connected.
    pub fn begin(&mut self, now: Duration, peer: PeerId, credentials: Credentials) {
        let pending = PendingPeer { credentials, deadline: now + TIMEOUT, ..Default::default() };
        self.pending.insert(peer, pending);
    }

    /// Whether this peer's messages are for [`receive`](Self::receive).
    pub fn is_pending(&self, peer: PeerId) -> bool {
        let pending = self.pending.get(&peer);
        pending.is_some_and(|pending| !matches!(pending.expected, Expected::Nothing))
    }

    /// Takes in a message of a [pending](Self::is_pending) peer's, and returns the guest if it has
    /// now passed every check. Pass an error on to [`refuse`](Self::refuse).
    ///
    /// `access` says what protects the match that a valid hello asks for.
    pub fn receive(
        &mut self,
        now: Duration,
        peer: PeerId,
        message: &[u8],
        outgoing: &mut Vec<(PeerId, Outgoing)>,
        access: impl FnOnce(&Hello) -> Result<Access, Refusal>,
    ) -> Result<Option<VerifiedGuest>, Refusal> {
        let Some(pending) = self.pending.get_mut(&peer) else { return Ok(None) };
        let credentials = pending.credentials;

        match std::mem::take(&mut pending.expected) {
            Expected::Hello => {
                if pending.hellos >= MAX_HELLOS {
                    return Err(Refusal::TooManyHellos);
                }
                pending.hellos += 1;
                let hello = check_hello(&self.game, self.probe, &credentials, message)?;
                let access = access(&hello)?;
                match pending.check_access(now, access, &hello, &mut self.attempts)? {
                    Some(question) => send(outgoing, peer, encode(&question)),
                    None => {
                        let secret = pending.secret;
                        return Ok(Some(VerifiedGuest { hello, secret, credentials }));
                    }
                }
            }
            Expected::Proof { secret, exchange } => {
                let proof: PasswordProof = decode(message)?;
                let confirmations = exchange
                    .finish(&proof.message)
                    .filter(|confirmations| confirmations.guest.matches(&proof.confirmation));
                let confirmations = self.attempts.count(now, &credentials, confirmations)?;
                pending.secret = Some(secret);
                send(outgoing, peer, encode(&ToGuest::Proven(confirmations.host)));
            }
            Expected::NewSecret => pending.secret = Some(decode(message)?),
            Expected::Nothing => pending.expected = Expected::Nothing,
        }
        Ok(None)
    }

    /// Tells any peer why it is sent away, and closes its connection a little later.
    pub fn refuse(
        &mut self,
        now: Duration,
        peer: PeerId,
        refusal: &Refusal,
        outgoing: &mut Vec<(PeerId, Outgoing)>,
    ) {
        send(outgoing, peer, encode_refusal(refusal));
        self.close_soon(now, peer);
    }

    /// Sends a peer a server's rooms, and closes its connection a little later.
    pub fn send_listing(
        &mut self,
        now: Duration,
        peer: PeerId,
        listing: Listing,
        outgoing: &mut Vec<(PeerId, Outgoing)>,
    ) {
        send(outgoing, peer, encode(&ToGuest::Rooms(listing)));
        self.close_soon(now, peer);
    }

    fn close_soon(&mut self, now: Duration, peer: PeerId) {
        let deadline = now + LINGER;
        let pending = PendingPeer { deadline, expected: Expected::Nothing, ..Default::default() };
        self.pending.insert(peer, pending);
    }

    /// Forgets a peer that has been let in, or has gone.
    pub fn forget(&mut self, peer: PeerId) {
        self.pending.remove(&peer);
    }

    /// Forgets a peer that has said nothing yet, and returns its credentials.
    pub(crate) fn release(&mut self, peer: PeerId) -> Option<Credentials> {
        let pending = self.pending.get(&peer)?;
        if pending.hellos > 0 || !matches!(pending.expected, Expected::Hello) {
            return None;
        }
        Some(self.pending.remove(&peer)?.credentials)
    }

    /// Closes the connections whose time is up by `now`.
    pub fn expire(&mut self, now: Duration, outgoing: &mut Vec<(PeerId, Outgoing)>) {
        for (peer, _) in self.pending.extract_if(.., |_, pending| pending.deadline <= now) {
            outgoing.push((peer, Outgoing::Close));
        }
        self.attempts.restored_at.retain(|_, restored_at| *restored_at > now);
    }
}

impl PendingPeer {
    /// Returns the question that the peer has to answer first, or `None` if it may enter now.
    fn check_access(
        &mut self,
        now: Duration,
        access: Access,
        hello: &Hello,
        attempts: &mut PasswordAttempts,
    ) -> Result<Option<ToGuest>, Refusal> {
        match access {
            Access::Open if hello.has_password || self.secret.is_some() => {
                Err(Refusal::UnexpectedPassword)
            }
            Access::NewRoom if hello.has_password => {
                self.expected = Expected::NewSecret;
                Ok(Some(ToGuest::AskSecret))
            }
            Access::Open | Access::NewRoom => Ok(None),
            Access::Password(secret) => {
                if let Some(given) = self.secret {
                    // It may have been given for a new room and not proved, so it is an attempt too.
                    let right = given.matches(&secret).then_some(given);
                    attempts.count(now, &self.credentials, right)?;
                    return Ok(None);
                }
                if !hello.has_password {
                    return Err(Refusal::PasswordRequired);
                }
                let (exchange, challenge) =
                    PasswordExchange::start(Side::Host, &secret, &self.credentials.binding);
                self.expected = Expected::Proof { secret, exchange: Box::new(exchange) };
                Ok(Some(ToGuest::Challenge(challenge.into())))
            }
        }
    }
}

impl PasswordAttempts {
    /// Judges an attempt, whose `result` is `None` if the password was wrong. An address that is
    /// over the limit is refused either way, so that it learns nothing.
    fn count<T>(
        &mut self,
        now: Duration,
        credentials: &Credentials,
        result: Option<T>,
    ) -> Result<T, Refusal> {
        // A peer in a tunnel can have as many addresses as it likes, so they all count as one.
        let block = if is_tunnelled(credentials.address) {
            Ipv6Addr::UNSPECIFIED.into()
        } else {
            address_block(credentials.address.ip())
        };
        let restored_at = self.restored_at.get(&block).copied().unwrap_or(now).max(now);
        // Half an interval less, or the time that a burst takes would earn one more attempt.
        let max_debt = ATTEMPT_INTERVAL * ATTEMPT_BURST - ATTEMPT_INTERVAL / 2;
        if restored_at >= now + max_debt {
            return Err(Refusal::TooManyWrongPasswords);
        }

        if result.is_none() {
            self.restored_at.insert(block, restored_at + ATTEMPT_INTERVAL);
        }
        result.ok_or(Refusal::WrongPassword)
    }
}

fn send(outgoing: &mut Vec<(PeerId, Outgoing)>, peer: PeerId, message: Vec<u8>) {
    outgoing.push((peer, Outgoing::Message(Channel::Control, message.into())));
}

/// Decodes a hello, and checks that it is from the same build and from the player whom it names.
pub(crate) fn check_hello(
    game: &GameInfo,
    probe: u64,
    credentials: &Credentials,
    message: &[u8],
) -> Result<Hello, Refusal> {
    // The rest of a hello may differ between versions.
    let protocol: u32 = decode(message)?;
    if protocol != PROTOCOL {
        return Err(Refusal::OtherProtocol { host: PROTOCOL, guest: protocol });
    }

    let hello: Hello = decode(message)?;
    if hello.game != game.name {
        let guest = clean(&hello.game, MAX_QUOTED);
        return Err(Refusal::OtherGame { host: game.name.into(), guest });
    }
    if hello.version != game.version {
        let guest = clean(&hello.version, MAX_QUOTED);
        return Err(Refusal::OtherVersion { host: game.version.into(), guest });
    }
    if hello.rules != game.rules {
        return Err(Refusal::OtherRules);
    }
    if hello.probe != probe {
        return Err(Refusal::OtherResults);
    }

    check_name(&hello.name)?;
    if !hello.player.is_proved_by(&hello.signature, &credentials.binding) {
        return Err(Refusal::BadSignature);
    }
    Ok(hello)
}
