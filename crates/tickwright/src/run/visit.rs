//! Whom to join: invites, and the hosts that are known from before.

use crate::Error;
use crate::home::{self, Home};
use std::net::SocketAddr;
use tickwright_net::{Errand, Fingerprint, USUAL_ROOM};

const KNOWN_HOSTS: &str = "known_hosts";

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

    /// Of a host that listens at `address`. For every interface, that of the first that leads out.
    pub fn of_host(mut address: SocketAddr) -> Self {
        if address.ip().is_unspecified() {
            let all = if_addrs::get_if_addrs()
                .unwrap_or_default()
                .into_iter()
                .filter(|it| it.ip().is_ipv4());
            all.min_by_key(|it| (it.is_loopback(), it.is_link_local()))
                .into_iter()
                .for_each(|it| address.set_ip(it.ip()));
        }
        Self { address: address.to_string(), ..Self::default() }
    }
}

/// One host's line in the file of known hosts.
pub struct Acquaintance {
    home: Home,
    /// Its name or address as the player writes it, and its port.
    name: String,
}

impl Acquaintance {
    pub fn new(home: &Home, typed: &str, address: SocketAddr) -> Self {
        let is_name =
            typed.parse::<SocketAddr>().is_err() && typed.parse::<std::net::IpAddr>().is_err();
        let name = typed
            .split(':')
            .next()
            .filter(|_| is_name)
            .map(|name| format!("{}:{}", name.to_lowercase(), address.port()));
        Self { home: home.clone(), name: name.unwrap_or(address.to_string()) }
    }

    /// Every line, with the fingerprint's text if it is this host's.
    fn lines(&self) -> Result<Vec<(String, Option<String>)>, Error> {
        let path = self.home.path(KNOWN_HOSTS);
        let bytes = path.exists().then(|| home::read_limited(&path, 16)).transpose()?;
        let read = |line: &str| {
            let mut words = line.split_whitespace();
            (
                line.into(),
                (words.next() == Some(&self.name)).then(|| words.next().unwrap_or_default().into()),
            )
        };
        Ok(tickwright_mods::decode_text(&bytes.unwrap_or_default()).lines().map(read).collect())
    }

    pub fn pin(&self) -> Result<Option<Fingerprint>, Error> {
        let bad = |why| {
            Error::reading(&self.home.path(KNOWN_HOSTS), format_args!("{}: {why}", self.name))
        };
        self.lines()?
            .into_iter()
            .find_map(|(_, pin)| pin)
            .map(|pin| pin.parse().map_err(bad))
            .transpose()
    }

    pub fn remember(&self, host: Fingerprint) -> Result<(), Error> {
        if self.pin().is_ok_and(|pin| pin == Some(host)) {
            return Ok(());
        }
        let others =
            self.lines()?.into_iter().filter(|(_, pin)| pin.is_none()).map(|(line, _)| line + "\n");
        let text: String = others.chain([format!("{} {host}\n", self.name)]).collect();
        home::write_whole(&self.home.path(KNOWN_HOSTS), text.as_bytes())
    }
}
