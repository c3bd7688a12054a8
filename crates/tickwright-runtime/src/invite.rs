//! Where a match is, as players pass it on: `CODE[/ROOM]`, or `ADDR:PORT[/ROOM][#FINGERPRINT]`.

use crate::error::Error;
use crate::network::address::{bad_address, reachable};
use std::fmt::{self, Display};
use std::net::SocketAddr;
use tickwright_net::{DEFAULT_ROOM, Fingerprint, JoinCode, RoomRequest};

/// A host, and a room if the host is a dedicated server.
#[derive(Clone, Default)]
pub struct Invite {
    /// As the player wrote it. With a code it is empty.
    pub address: String,
    /// What stands in for the address and the key.
    pub code: Option<JoinCode>,
    /// The room, and what to do there.
    pub room: RoomRequest,
    /// The host's key. It overrules the one that is known for the address.
    pub fingerprint: Option<Fingerprint>,
}

impl Invite {
    /// Reads a code, an invite, or a bare address.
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
        let room = RoomRequest::Join(room);
        if JoinCode::is_meant(address) {
            let code = address.parse().map_err(|error| {
                if address.trim().starts_with(char::is_alphabetic) {
                    Error::about(error, "if that is the name of a machine, add its port")
                } else {
                    tickwright_net::Error::Code(error).into()
                }
            })?;
            return Ok(Self { address: String::new(), code: Some(code), room, fingerprint });
        }
        Ok(Self { address: address.trim().into(), code: None, room, fingerprint })
    }

    /// To a host that listens at `address`. For every interface, it names that of the default route.
    pub fn to_host(address: SocketAddr, fingerprint: Fingerprint) -> Self {
        Self {
            address: reachable(address)[0].to_string(),
            code: None,
            room: RoomRequest::default(),
            fingerprint: Some(fingerprint),
        }
    }
}

impl Display for Invite {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.code {
            Some(code) => code.fmt(formatter)?,
            None => formatter.write_str(&self.address)?,
        }
        if let Some(room) = self.room.room()
            && room != DEFAULT_ROOM
        {
            write!(formatter, "/{room}")?;
        }
        if let Some(fingerprint) = self.fingerprint
            && self.code.is_none()
        {
            write!(formatter, "#{fingerprint}")?;
        }
        Ok(())
    }
}
