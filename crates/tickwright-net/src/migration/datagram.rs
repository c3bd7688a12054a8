//! Ballots and standings travel as datagrams, so that a lost one holds up no other.

use crate::wire::{decode, encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Tells them from the datagrams of a match, which go on the same connection once the candidate has
/// won. Those start with a varint, and this is a way to write 0 that postcard does not use.
const MARK: [u8; 2] = [0x80, 0x00];

pub fn is_marked(datagram: &[u8]) -> bool {
    datagram.starts_with(&MARK)
}

pub fn write(message: &impl Serialize) -> Vec<u8> {
    encode(&(MARK, message))
}

/// `None` if it is of another kind, or makes no sense.
pub fn read<T: DeserializeOwned>(datagram: &[u8]) -> Option<T> {
    decode(datagram.strip_prefix(&MARK)?).ok()
}
