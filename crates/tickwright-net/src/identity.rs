//! How hosts and players know each other: by their keys, and by a password that both prove and
//! neither sends.

use ring::rand::{SecureRandom, SystemRandom};
use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use ring::{digest, hmac, pbkdf2};
use serde::{Deserialize, Serialize};
use spake2::{Ed25519Group, Identity, Password, Spake2};
use std::fmt;
use std::num::NonZeroU32;

/// What comes before an Ed25519 seed in PKCS #8.
const PRIVATE_PREFIX: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";
/// What comes before an Ed25519 public key in a certificate.
const PUBLIC_PREFIX: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";
const PBKDF2_ROUNDS: NonZeroU32 = NonZeroU32::new(100_000).expect("it is not 0");

/// Bytes from the system's secure generator.
pub(crate) fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    SystemRandom::new().fill(&mut bytes).expect("the system has random numbers");
    bytes
}

pub(crate) fn hmac_sha256(key: &[u8], message: &[u8]) -> [u8; 32] {
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), message);
    tag.as_ref().try_into().expect("SHA-256 is 32 bytes")
}

fn key_pair(seed: &[u8; 32]) -> Ed25519KeyPair {
    Ed25519KeyPair::from_seed_unchecked(seed).expect("any 32 bytes are a seed")
}

/// A host's private key.
#[derive(Clone, Copy)]
pub struct HostKey([u8; 32]);

impl HostKey {
    /// Derives a key. The same secret gives the same key, and cannot be learnt from it.
    pub fn of(secret: &[u8; 32]) -> Self {
        Self(hmac_sha256(secret, b"tickwright host key"))
    }

    pub(crate) fn random() -> Self {
        Self(random_bytes())
    }

    pub(crate) fn pkcs8(&self) -> Vec<u8> {
        [PRIVATE_PREFIX, &self.0].concat()
    }

    /// What guests know the host by.
    pub fn fingerprint(&self) -> Fingerprint {
        let pair = key_pair(&self.0);
        Fingerprint::of(&[PUBLIC_PREFIX, pair.public_key().as_ref()].concat())
    }
}

impl fmt::Debug for HostKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the key of {}", self.fingerprint())
    }
}

/// The first 16 bytes of the SHA-256 of a host's `SubjectPublicKeyInfo`. It is written in hex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fingerprint([u8; 16]);

impl Fingerprint {
    pub(crate) fn of(public_key_info: &[u8]) -> Self {
        let hash = digest::digest(&digest::SHA256, public_key_info);
        Self(*hash.as_ref().first_chunk().expect("SHA-256 is 32 bytes"))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:032x}", u128::from_be_bytes(self.0))
    }
}

impl std::str::FromStr for Fingerprint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match u128::from_str_radix(text, 16) {
            Ok(number) if text.len() == 32 => Ok(Self(number.to_be_bytes())),
            _ => Err("a fingerprint is 32 hex digits"),
        }
    }
}

/// What a player is known by, at every host and in every save: a public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId([u8; 32]);

impl PlayerId {
    /// Derives an id. The same secret gives the same id, and cannot be learnt from it.
    pub fn of(secret: &[u8; 32]) -> Self {
        let pair = player_key_pair(secret);
        Self(pair.public_key().as_ref().try_into().expect("an Ed25519 key is 32 bytes"))
    }

    /// A signature that shows the other end of one TLS session that we are `PlayerId::of(secret)`.
    /// It is of no use in another session, so a host cannot pose as its guest elsewhere.
    pub(crate) fn prove(secret: &[u8; 32], binding: &[u8; 32]) -> Vec<u8> {
        player_key_pair(secret).sign(binding).as_ref().to_vec()
    }

    pub(crate) fn is_proved_by(&self, signature: &[u8], binding: &[u8; 32]) -> bool {
        UnparsedPublicKey::new(&ED25519, self.0).verify(binding, signature).is_ok()
    }
}

fn player_key_pair(secret: &[u8; 32]) -> Ed25519KeyPair {
    key_pair(&hmac_sha256(secret, b"tickwright player key"))
}

/// What two sides have to share: a password that is stretched and bound to one host, or a key.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Secret([u8; 32]);

impl Secret {
    /// Stretches a password, which takes some tens of milliseconds.
    pub fn of(password: &str, host: Fingerprint) -> Self {
        let algorithm = pbkdf2::PBKDF2_HMAC_SHA256;
        let mut secret = [0; 32];
        pbkdf2::derive(algorithm, PBKDF2_ROUNDS, &host.0, password.as_bytes(), &mut secret);
        Self(secret)
    }

    /// One that nobody can guess.
    pub fn random() -> Self {
        Self(random_bytes())
    }

    pub(crate) fn from_key(key: [u8; 32]) -> Self {
        Self(key)
    }

    /// Compares two secrets in constant time.
    pub fn matches(&self, other: &Self) -> bool {
        let key = hmac::Key::new(hmac::HMAC_SHA256, &self.0);
        hmac::verify(&key, b"", &hmac_sha256(&other.0, b"")).is_ok()
    }
}

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.matches(other)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a secret")
    }
}

/// Which end of a connection we are.
#[derive(Clone, Copy)]
pub enum Side {
    /// The one that has dialled.
    Guest,
    /// The one that has answered.
    Host,
}

/// One side of SPAKE2, by which both ends prove that they have the same password.
pub struct PasswordExchange(Spake2<Ed25519Group>);

/// What each side sends to show that the exchange has given it the same key.
pub struct Confirmations {
    /// What the guest sends.
    pub guest: Secret,
    /// What the host sends.
    pub host: Secret,
}

impl PasswordExchange {
    /// Also returns the message for the other side. `binding` is exported from the TLS session, so
    /// that whoever stands between two connections cannot pass a proof on.
    pub fn start(side: Side, secret: &Secret, binding: &[u8; 32]) -> (Self, Vec<u8>) {
        let password = Password::new(secret.0);
        let identity = Identity::new(binding);
        let (state, message) = match side {
            Side::Guest => Spake2::start_a(&password, &identity, &identity),
            Side::Host => Spake2::start_b(&password, &identity, &identity),
        };
        (Self(state), message)
    }

    /// `None` if the other side's message is malformed.
    pub fn finish(self, their_message: &[u8]) -> Option<Confirmations> {
        let key = self.0.finish(their_message).ok()?;
        Some(Confirmations {
            guest: Secret(hmac_sha256(&key, b"guest")),
            host: Secret(hmac_sha256(&key, b"host")),
        })
    }
}
