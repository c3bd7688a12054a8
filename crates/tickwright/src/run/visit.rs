//! Whom to join, and the invites that say so.

use crate::Error;
use std::net::SocketAddr;
use tickwright_net::{Errand, Fingerprint, USUAL_ROOM};

#[derive(Clone, Default)]
pub struct Visit {
    /// As the player wrote it.
    pub address: String,
    /// From an invite, which overrules what is known.
    pub pin: Option<Fingerprint>,
    pub errand: Errand,
    pub password: Option<String>,
    pub spectate: bool,
    /// Whether the match waits for the player to be ready.
    pub takes_time: bool,
}

impl Visit {
    /// Reads `ADDR:PORT[/ROOM][#FINGERPRINT]`.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let bad = |why: &str| Error::about(format_args!("bad address {text:?}"), why);
        let (place, pin) = text
            .trim()
            .split_once('#')
            .map_or((text.trim(), None), |(place, pin)| (place, Some(pin)));
        let (address, room) = place.split_once('/').unwrap_or((place, USUAL_ROOM));
        let room = tickwright_net::room_name(room).map_err(|why| bad(&why))?;
        let pin = pin.map(str::parse).transpose().map_err(bad)?;
        Ok(Self {
            address: address.trim().into(),
            pin,
            errand: Errand::Join(room),
            ..Self::default()
        })
    }

    /// What a friend needs to come to the same place.
    pub fn invite(&self, host: Fingerprint) -> String {
        let room = self.errand.room().filter(|room| *room != USUAL_ROOM);
        format!(
            "{}{}#{host}",
            self.address,
            room.map(|room| format!("/{room}")).unwrap_or_default()
        )
    }

    /// Of a host that listens at `address`. For every interface, that of the default route.
    pub fn of_host(address: SocketAddr) -> Self {
        Self { address: super::address::reachable(address)[0].to_string(), ..Self::default() }
    }
}
