//! Listening for hosts.

use crate::SERVICE_TYPE;
use crate::announcement::{Announcement, Build};
use crate::daemon::Daemon;
use crate::error::Error;
use crate::match_list::{FoundMatch, MatchList};
use mdns_sd::{Receiver, ResolvedService, ScopedIp, ServiceEvent, TryRecvError};
use std::net::{IpAddr, SocketAddr, SocketAddrV6};
use tickwright_net::tunnel::is_tunnelled;

/// The most events that one update takes in, so that a flood holds up no frame.
const EVENTS_AT_ONCE: usize = 256;

/// Asks the LAN for one game's matches, and follows them until it is dropped.
pub struct Search {
    daemon: Daemon,
    events: Receiver<ServiceEvent>,
    list: MatchList,
    /// The index of this machine's loopback interface.
    loopback: Option<u32>,
}

impl Search {
    /// Begins to search for matches of the game of `ours`, in any version.
    pub fn start(ours: Build) -> Result<Self, Error> {
        let daemon = Daemon::start()?;
        let events = daemon.mdns.browse(SERVICE_TYPE)?;
        Ok(Self { daemon, events, list: MatchList::new(ours), loopback: loopback_index() })
    }

    /// Takes in what has been heard since the last call.
    pub fn update(&mut self) -> Result<(), Error> {
        if self.daemon.is_overfull() {
            return self.start_again();
        }
        for _ in 0..EVENTS_AT_ONCE {
            match self.events.try_recv() {
                Ok(ServiceEvent::ServiceResolved(service)) => self.note(&service),
                Ok(ServiceEvent::ServiceRemoved(_, instance)) => self.list.remove(&instance),
                Ok(_) => {}
                Err(TryRecvError::Empty) => break,
                // The daemon gives up on a reader that has fallen far behind.
                Err(TryRecvError::Disconnected) => return self.start_again(),
            }
        }
        Ok(())
    }

    /// The matches as of the last update, in the order in which they were found.
    pub fn matches(&self) -> impl Iterator<Item = &FoundMatch> {
        self.list.iter()
    }

    fn start_again(&mut self) -> Result<(), Error> {
        self.list.clear();
        self.daemon = Daemon::start()?;
        self.events = self.daemon.mdns.browse(SERVICE_TYPE)?;
        Ok(())
    }

    fn note(&mut self, service: &ResolvedService) {
        let mut addresses = Vec::new();
        for ip in &service.addresses {
            addresses.extend(self.socket_address(ip, service.port));
        }
        if let Some(address) = best_address(addresses)
            && let Some(announcement) = Announcement::from_properties(&service.txt_properties)
        {
            self.list.insert(&service.fullname, address, announcement);
        } else {
            self.list.remove(&service.fullname);
        }
    }

    /// `None` for a loopback address that another machine has announced.
    fn socket_address(&self, ip: &ScopedIp, port: u16) -> Option<SocketAddr> {
        let mut address = SocketAddr::new(ip.to_ip_addr().to_canonical(), port);
        let mut heard_on = Vec::new();
        if let ScopedIp::V4(scoped) = ip {
            heard_on.extend(scoped.interface_ids().iter().map(|interface| interface.index));
        } else if let ScopedIp::V6(scoped) = ip {
            let index = scoped.scope_id().index;
            heard_on.push(index);
            if scoped.addr().is_unicast_link_local() {
                address = SocketAddrV6::new(*scoped.addr(), port, 0, index).into();
            }
        }
        let is_from_here = self.loopback.is_some_and(|index| heard_on.contains(&index));
        if address.ip().is_loopback() && !is_from_here { None } else { Some(address) }
    }
}

fn loopback_index() -> Option<u32> {
    let interfaces = if_addrs::get_if_addrs().ok()?;
    interfaces.iter().find(|interface| interface.is_loopback())?.index
}

/// The address that is likeliest to work, and to work for a friend too.
fn best_address(mut addresses: Vec<SocketAddr>) -> Option<SocketAddr> {
    addresses.retain(|&address| can_be_a_host(address));
    addresses.into_iter().min_by_key(|&address| {
        let is_link_local = match address.ip() {
            IpAddr::V4(ip) => ip.is_link_local(),
            IpAddr::V6(ip) => ip.is_unicast_link_local(),
        };
        (address.ip().is_loopback(), is_link_local, address.is_ipv6(), address)
    })
}

fn can_be_a_host(address: SocketAddr) -> bool {
    let ip = address.ip();
    let is_broadcast = matches!(ip, IpAddr::V4(ip) if ip.is_broadcast());
    let is_one_machine = !ip.is_unspecified() && !ip.is_multicast() && !is_broadcast;
    is_one_machine && address.port() != 0 && !is_tunnelled(address)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn best(addresses: &[&str]) -> Option<String> {
        let addresses = addresses.iter().map(|text| text.parse().unwrap()).collect();
        best_address(addresses).map(|address| address.to_string())
    }

    #[test]
    fn ipv4_comes_first_and_loopback_last() {
        let in_order = ["192.0.2.1:7", "[2001:db8::1]:7", "[fe80::1%2]:7", "127.0.0.1:7"];
        for first in 0..in_order.len() {
            assert_eq!(best(&in_order[first..]).unwrap(), in_order[first]);
        }
    }

    #[test]
    fn an_address_that_no_host_can_have_is_left_out() {
        let impossible =
            ["0.0.0.0:7", "224.0.0.1:7", "255.255.255.255:7", "192.0.2.1:0", "[100::1]:1"];
        assert_eq!(best(&impossible), None);
    }
}
