//! Where a match is, as players pass it on: `ADDR:PORT[/ROOM][#FINGERPRINT]`.

use crate::error::Error;
use crate::network::address::{bad_address, reachable};
use std::fmt::{self, Display};
use std::net::SocketAddr;
use tickwright_net::{DEFAULT_ROOM, Fingerprint, RoomRequest};

/// A host, and a room if the host is a dedicated server.
#[derive(Clone, Default)]
pub struct Invite {
    /// As the player wrote it.
    pub address: String,
    /// The room, and what to do there.
    pub room: RoomRequest,
    /// The host's key. It overrules the one that is known for the address.
    pub fingerprint: Option<Fingerprint>,
}

impl Invite {
    /// Reads an invite, or a bare address.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let (location, fingerprint) = match text.trim().split_once('#') {
            Some((location, fingerprint)) => (location, Some(fingerprint)),
            None => (text.trim(), None),
        };
        let (address, room) = location.split_once('/').unwrap_or((location, DEFAULT_ROOM));
        let room = tickwright_net::room_name(room).map_err(|error| bad_address(text, error))?;
        let fingerprint = match fingerprint {
            Some(digits) => Some(digits.parse().map_err(|error| bad_address(text, error))?),
            None => None,
        };
        Ok(Self { address: address.trim().into(), room: RoomRequest::Join(room), fingerprint })
    }

    /// To a host that listens at `address`. For every interface, it names that of the default route.
    pub fn to_host(address: SocketAddr, fingerprint: Fingerprint) -> Self {
        Self {
            address: reachable(address)[0].to_string(),
            room: RoomRequest::default(),
            fingerprint: Some(fingerprint),
        }
    }
}

impl Display for Invite {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.address)?;
        if let Some(room) = self.room.room()
            && room != DEFAULT_ROOM
        {
            write!(formatter, "/{room}")?;
        }
        if let Some(fingerprint) = self.fingerprint {
            write!(formatter, "#{fingerprint}")?;
        }
        Ok(())
    }
}
