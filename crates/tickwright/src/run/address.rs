use crate::Error;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

/// Reads `HOST:PORT`, or a host alone with `default_port`. Of a name's addresses, IPv4 is taken
/// first, since that is where a host listens unless told otherwise.
pub fn resolve(text: &str, default_port: u16) -> Result<SocketAddr, Error> {
    let (text, bad) = (text.trim(), |why: &dyn std::fmt::Display| {
        Error::about(format_args!("bad address {text:?}"), why)
    });
    if let Ok(address) =
        text.parse().or_else(|_| text.parse::<IpAddr>().map(|ip| (ip, default_port).into()))
    {
        return Ok(address);
    }
    let (host, port) = match text.rsplit_once(':') {
        Some((host, port)) => {
            (host, port.parse().map_err(|_| bad(&"the port must be a number from 0 to 65535"))?)
        }
        None => (text, default_port),
    };
    let is_name = host.chars().all(|c| c.is_alphanumeric() || "-._".contains(c))
        && host.chars().any(char::is_alphabetic);
    if !is_name {
        return Err(bad(&"write it like 192.0.2.1:7777 or example.org:7777"));
    }
    let found =
        (host, port).to_socket_addrs().map_err(|why| bad(&why))?.min_by_key(SocketAddr::is_ipv6);
    found.ok_or_else(|| bad(&"the name has no address"))
}

/// Where a host listens: as it is told, or else on every IPv4 interface.
pub fn listening(text: Option<&str>, default_port: u16) -> Result<SocketAddr, Error> {
    text.map_or(Ok((Ipv4Addr::UNSPECIFIED, default_port).into()), |text| {
        resolve(text, default_port)
    })
}

/// The address of our own from which to reach `remote`.
pub fn facing(remote: SocketAddr) -> SocketAddr {
    let ip: IpAddr = match (remote.is_ipv4(), remote.ip().is_loopback()) {
        (true, true) => Ipv4Addr::LOCALHOST.into(),
        (true, false) => Ipv4Addr::UNSPECIFIED.into(),
        (false, true) => Ipv6Addr::LOCALHOST.into(),
        (false, false) => Ipv6Addr::UNSPECIFIED.into(),
    };
    (ip, 0).into()
}
