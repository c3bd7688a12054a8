//! Where a match is, as players pass it on: `CODE[/ROOM]`, or `ADDR:PORT[/ROOM][#FINGERPRINT]`,
//! or a link to the game in a page, `URL#join=CODE[/ROOM]`.

use crate::error::Error;
use crate::network::address::{bad_address, reachable};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::fmt::{self, Display};
use std::net::SocketAddr;
use tickwright_net::{DEFAULT_ROOM, Fingerprint, JoinCode, RoomRequest};

/// What has to be escaped in a value of a link.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'/').remove(b':');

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
    /// The relay that a link names for its code.
    pub relay: Option<String>,
}

impl Invite {
    /// Reads a code, an invite, a link, or a bare address.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let scheme = text.trim().split_once("://").unwrap_or_default().0;
        if ["http", "https"].iter().any(|known| scheme.eq_ignore_ascii_case(known)) {
            return Self::parse_link(text.trim());
        }
        Self::parse_plain(text)
    }

    fn parse_link(link: &str) -> Result<Self, Error> {
        let value_of = |name: &str| {
            let value = link.rsplit(['?', '#', '&']).find_map(|key| key.strip_prefix(name))?;
            Some(percent_decode_str(value).decode_utf8_lossy().into_owned())
        };
        let Some(destination) = value_of("join=") else {
            return Err(bad_address(link, "this link leads to no match: it has no `#join=CODE`"));
        };
        Ok(Self { relay: value_of("relay="), ..Self::parse_plain(&destination)? })
    }

    /// A link that opens the game at `page` and joins.
    pub fn to_link(&self, page: &str) -> String {
        let page = page.split('#').next().unwrap_or(page);
        let mut link = format!("{page}#join={}", utf8_percent_encode(&self.to_string(), RESERVED));
        if let Some(relay) = &self.relay {
            link += &format!("&relay={}", utf8_percent_encode(relay, RESERVED));
        }
        link
    }

    fn parse_plain(text: &str) -> Result<Self, Error> {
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
            return Ok(Self {
                address: String::new(),
                code: Some(code),
                room,
                fingerprint,
                relay: None,
            });
        }
        Ok(Self { address: address.trim().into(), code: None, room, fingerprint, relay: None })
    }

    /// To a host that listens at `address`. For every interface, it names that of the default route.
    pub fn to_host(address: SocketAddr, fingerprint: Fingerprint) -> Self {
        Self {
            address: reachable(address)[0].to_string(),
            code: None,
            room: RoomRequest::default(),
            fingerprint: Some(fingerprint),
            relay: None,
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

#[test]
fn a_link_holds_a_code_its_room_and_its_relay() {
    let code = JoinCode::random(0, 1);
    let mut invite = Invite::parse(&format!("{code}/my_room")).unwrap();
    invite.relay = Some("http://[::1]:3340".into());
    let link = invite.to_link("https://example.org/game/#top");
    assert_eq!(
        link,
        format!("https://example.org/game/#join={code}/my%5Froom&relay=http://%5B::1%5D:3340")
    );
    let parsed = Invite::parse(&format!(" {link}\n")).unwrap();
    assert_eq!(parsed.to_string(), invite.to_string());
    assert_eq!(parsed.relay, invite.relay);

    let error = Invite::parse("HTTPS://example.org/game/").err().unwrap().to_string();
    assert!(error.contains("leads to no match"), "{error}");
}
