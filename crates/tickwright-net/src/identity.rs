//! How hosts and players know each other: by their keys, and by a password that both prove and
//! neither sends.

use ring::signature::{ED25519, Ed25519KeyPair, KeyPair, UnparsedPublicKey};
use ring::{digest, hmac, pbkdf2};
use serde::{Deserialize, Serialize};
use spake2::{Ed25519Group, Identity, Password, Spake2};
use std::{fmt, num::NonZeroU32};

/// What comes before an Ed25519 seed in PKCS #8, and before its public key in a certificate.
const PRIVATE_PREFIX: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";
const PUBLIC_PREFIX: &[u8] = b"\x30\x2a\x30\x05\x06\x03\x2b\x65\x70\x03\x21\x00";
const STRETCHING: NonZeroU32 = NonZeroU32::new(100_000).expect("it is not 0");

pub(crate) fn random<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    ring::rand::SecureRandom::fill(&ring::rand::SystemRandom::new(), &mut bytes)
        .expect("the system has random numbers");
    bytes
}

fn mac(key: &[u8], message: &[u8]) -> [u8; 32] {
    let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), message);
    tag.as_ref().try_into().expect("SHA-256 is 32 bytes")
}

/// A host's private key.
#[derive(Clone, Copy)]
pub struct HostKey([u8; 32]);

impl HostKey {
    /// The same for the same secret, which cannot be learnt from it.
    pub fn of(secret: &[u8; 32]) -> Self {
        Self(mac(secret, b"tickwright host key"))
    }

    pub(crate) fn random() -> Self {
        Self(random())
    }

    pub(crate) fn pkcs8(&self) -> Vec<u8> {
        [PRIVATE_PREFIX, &self.0].concat()
    }

    /// What guests know it by.
    pub fn fingerprint(&self) -> Fingerprint {
        let pair = Ed25519KeyPair::from_seed_unchecked(&self.0).expect("any 32 bytes are a seed");
        Fingerprint::of(&[PUBLIC_PREFIX, pair.public_key().as_ref()].concat())
    }
}

impl fmt::Debug for HostKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the key of {}", self.fingerprint())
    }
}

/// The first 16 bytes of the SHA-256 of a host's `SubjectPublicKeyInfo`. It is written in hex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(pub(crate) [u8; 16]);

impl Fingerprint {
    pub(crate) fn of(public_key_info: &[u8]) -> Self {
        Self(
            *digest::digest(&digest::SHA256, public_key_info)
                .as_ref()
                .first_chunk()
                .expect("it is longer"),
        )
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
        let number = u128::from_str_radix(text, 16).ok().filter(|_| text.len() == 32);
        number.map(|it| Self(it.to_be_bytes())).ok_or("a fingerprint is 32 hex digits")
    }
}

/// What a player is known by, at every host and in every save: a public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PlayerId([u8; 32]);

impl PlayerId {
    /// The same for the same secret, which cannot be learnt from it.
    pub fn of(secret: &[u8; 32]) -> Self {
        let key = player_key(secret);
        Self(key.public_key().as_ref().try_into().expect("an Ed25519 key is 32 bytes"))
    }

    /// Shows the other end of one TLS session that we are `PlayerId::of(secret)`. It is of no use
    /// in another session, so a host cannot pose as its guest elsewhere.
    pub(crate) fn prove(secret: &[u8; 32], binding: &[u8; 32]) -> Vec<u8> {
        player_key(secret).sign(binding).as_ref().to_vec()
    }

    pub(crate) fn is_proved_by(&self, signature: &[u8], binding: &[u8; 32]) -> bool {
        UnparsedPublicKey::new(&ED25519, self.0).verify(binding, signature).is_ok()
    }
}

fn player_key(secret: &[u8; 32]) -> Ed25519KeyPair {
    Ed25519KeyPair::from_seed_unchecked(&mac(secret, b"tickwright player key"))
        .expect("any 32 bytes are a seed")
}

/// A password, stretched and bound to one host.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Secret([u8; 32]);

impl Secret {
    /// It takes some tens of milliseconds.
    pub fn of(password: &str, host: Fingerprint) -> Self {
        let mut secret = [0; 32];
        pbkdf2::derive(
            pbkdf2::PBKDF2_HMAC_SHA256,
            STRETCHING,
            &host.0,
            password.as_bytes(),
            &mut secret,
        );
        Self(secret)
    }

    /// In a time that does not tell how nearly.
    pub fn is(&self, other: &Self) -> bool {
        let key = hmac::Key::new(hmac::HMAC_SHA256, &self.0);
        hmac::verify(&key, b"", &mac(&other.0, b"")).is_ok()
    }
}

/// One side of SPAKE2. `binding` is exported from the TLS session, so that whoever stands between
/// two connections cannot pass a proof on.
pub(crate) struct Exchange(Spake2<Ed25519Group>);

/// What each side sends to show that it has the same key: the guest, and the host.
pub(crate) type Confirmations = [Secret; 2];

impl Exchange {
    /// With the message for the other side.
    pub fn start(secret: &Secret, binding: &[u8; 32], is_host: bool) -> (Self, Vec<u8>) {
        let start = if is_host { Spake2::start_b } else { Spake2::start_a };
        let (state, message) =
            start(&Password::new(secret.0), &Identity::new(binding), &Identity::new(binding));
        (Self(state), message)
    }

    pub fn finish(self, theirs: &[u8]) -> Option<Confirmations> {
        let key = self.0.finish(theirs).ok()?;
        Some([&b"guest"[..], b"host"].map(|side| Secret(mac(&key, side))))
    }
}
