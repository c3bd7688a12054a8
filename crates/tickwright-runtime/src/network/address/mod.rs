//! Addresses as people type them, and those of this machine.

#[cfg(not(target_family = "wasm"))]
mod interfaces;

use crate::error::Error;
#[cfg(not(target_family = "wasm"))]
use interfaces::external_ips;
use std::fmt::{self, Display};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

/// The most addresses of one name that are tried.
const ADDRESS_LIMIT: usize = 8;
/// A host and a port. It shows in one way, however it was typed.
#[derive(Debug, PartialEq)]
pub(crate) enum Endpoint {
    Address(SocketAddr),
    /// A host that the system has to look up.
    Name(String, u16),
}

pub(crate) fn bad_address(text: &str, cause: impl Display) -> Error {
    Error::about(format_args!("bad address {text:?}"), cause)
}

impl Endpoint {
    /// Reads `HOST:PORT`, or a host alone with `default_port`. An IPv6 address may be in brackets,
    /// and has to be if a port follows.
    pub fn parse(text: &str, default_port: u16) -> Result<Self, Error> {
        let text = text.trim();
        if let Ok(address) = text.parse() {
            return Ok(Self::Address(address));
        }
        let has_no_port = is_ipv6(text) || text.ends_with(']');
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if !has_no_port => match port.parse() {
                Ok(port) => (host, port),
                Err(_) => {
                    return Err(bad_address(text, "the port must be a number from 0 to 65535"));
                }
            },
            _ => (text, default_port),
        };
        let bracketed = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let host = bracketed.unwrap_or(host);
        if let Ok(ip) = host.parse() {
            return Ok(Self::Address(SocketAddr::new(ip, port)));
        }
        // Only the system knows the interface that a zone names.
        if is_ipv6(host) {
            return Ok(Self::Name(host.into(), port));
        }
        let is_name = host.chars().all(is_name_character) && host.chars().any(char::is_alphabetic);
        if !is_name {
            let forms = "write it like 192.0.2.1:7777, [2001:db8::1]:7777 or example.org:7777";
            return Err(bad_address(text, forms));
        }
        Ok(Self::Name(host.to_lowercase(), port))
    }

    /// Its addresses, of which there is at least one, in the order to try them.
    pub fn addresses(&self) -> Result<Vec<SocketAddr>, Error> {
        let found = match self {
            Self::Address(address) => return Ok(vec![*address]),
            Self::Name(host, port) => (host.as_str(), *port).to_socket_addrs(),
        };
        let found = interleave(found.map_err(|error| bad_address(&self.to_string(), error))?);
        if found.is_empty() {
            return Err(bad_address(&self.to_string(), "the name has no address"));
        }
        Ok(found)
    }
}

impl Display for Endpoint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Address(address) => address.fmt(formatter),
            Self::Name(host, port) if is_ipv6(host) => write!(formatter, "[{host}]:{port}"),
            Self::Name(host, port) => write!(formatter, "{host}:{port}"),
        }
    }
}

/// With or without a zone, as in `fe80::1%eth0`.
fn is_ipv6(text: &str) -> bool {
    let (ip, zone) = text.split_once('%').unwrap_or((text, ""));
    ip.parse::<Ipv6Addr>().is_ok() && zone.chars().all(is_name_character)
}

fn is_name_character(letter: char) -> bool {
    letter.is_alphanumeric() || "-._".contains(letter)
}

/// The two families by turns. IPv4 leads, since that is where a host listens unless told otherwise.
fn interleave(found: impl Iterator<Item = SocketAddr>) -> Vec<SocketAddr> {
    let mut ipv4 = Vec::new();
    let mut ipv6 = Vec::new();
    for address in found {
        let family = if address.is_ipv4() { &mut ipv4 } else { &mut ipv6 };
        if family.len() < ADDRESS_LIMIT && !family.contains(&address) {
            family.push(address);
        }
    }
    let mut order = Vec::new();
    for turn in 0..ADDRESS_LIMIT {
        order.extend(ipv4.get(turn));
        order.extend(ipv6.get(turn));
    }
    order.truncate(ADDRESS_LIMIT);
    order
}

/// The first address of `HOST:PORT`, or of a host alone with `default_port`.
pub fn resolve(text: &str, default_port: u16) -> Result<SocketAddr, Error> {
    Ok(Endpoint::parse(text, default_port)?.addresses()?[0])
}

/// Where a host listens: as it is told, or else on every IPv4 interface.
pub fn listening(text: Option<&str>, default_port: u16) -> Result<SocketAddr, Error> {
    match text {
        Some(text) => resolve(text, default_port),
        None => Ok((Ipv4Addr::UNSPECIFIED, default_port).into()),
    }
}

/// The address of our own from which to reach `remote`.
pub(crate) fn facing(remote: SocketAddr) -> SocketAddr {
    let ip: IpAddr = match (remote.is_ipv4(), remote.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    };
    (ip, 0).into()
}

/// Where guests find a host that listens at `listening`: at least one address, the likeliest first.
pub(crate) fn reachable(listening: SocketAddr) -> Vec<SocketAddr> {
    if !listening.ip().is_unspecified() {
        return vec![listening];
    }
    let mut ips = external_ips(listening);
    if ips.is_empty() {
        ips.push(match listening {
            SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
            SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
        });
    }
    ips.into_iter().map(|ip| SocketAddr::new(ip, listening.port())).collect()
}

/// A page is told of none.
#[cfg(target_family = "wasm")]
fn external_ips(_: SocketAddr) -> Vec<IpAddr> {
    Vec::new()
}

/// Logs where a host can be reached besides the address in its invite.
pub fn log_others(listening: SocketAddr) {
    let others: Vec<_> = reachable(listening)[1..].iter().map(ToString::to_string).collect();
    if !others.is_empty() {
        tracing::info!("on other networks its address is {}", others.join(" or "));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_an_endpoint_shows_in_one_way() {
        for (typed, shown) in [
            (" 192.0.2.1 ", "192.0.2.1:7"),
            ("192.0.2.1:9", "192.0.2.1:9"),
            ("::1", "[::1]:7"),
            ("[::1]", "[::1]:7"),
            ("[0:0::1]:9", "[::1]:9"),
            ("[2001:DB8::1]", "[2001:db8::1]:7"),
            ("fe80::1%eth0", "[fe80::1%eth0]:7"),
            ("[fe80::1%eth0]:9", "[fe80::1%eth0]:9"),
            ("Example.ORG", "example.org:7"),
            ("localhost:9", "localhost:9"),
        ] {
            assert_eq!(Endpoint::parse(typed, 7).unwrap().to_string(), shown);
        }
    }

    #[test]
    fn what_is_no_endpoint_is_refused_with_the_cause() {
        for (typed, cause) in [
            ("", "write it like"),
            ("[]", "write it like"),
            ("[::1", "write it like"),
            ("192.0.2.1.1", "write it like"),
            ("two words", "write it like"),
            ("[::1]:", "the port must be"),
            ("[::1]:70000", "the port must be"),
        ] {
            let error = Endpoint::parse(typed, 7).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn many_addresses_of_one_family_do_not_crowd_out_the_other() {
        let ipv4 = |last| SocketAddr::from(([192, 0, 2, last], 7));
        let ipv6 = SocketAddr::from((Ipv6Addr::LOCALHOST, 7));
        let found = [ipv6, ipv6].into_iter().chain((1..100).map(ipv4));
        let order = interleave(found);
        assert_eq!(order[..4], [ipv4(1), ipv6, ipv4(2), ipv4(3)]);
        assert_eq!(order.len(), ADDRESS_LIMIT);
    }
}
