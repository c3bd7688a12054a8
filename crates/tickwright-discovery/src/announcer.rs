//! Telling the LAN of a host.

use crate::SERVICE_TYPE;
use crate::announcement::Announcement;
use crate::daemon::Daemon;
use crate::error::Error;
use mdns_sd::{IfKind, IfPredicate, ServiceInfo};
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

/// For how many seconds a record holds, which is how long a host that has died stays listed.
const TIME_TO_LIVE: u32 = ServiceInfo::MIN_TTL;
/// The least time between two changes. Multicast DNS repeats each after about a second.
const UPDATE_INTERVAL: Duration = Duration::from_millis(1500);

/// Announces one host until it is dropped.
pub struct Announcer {
    daemon: Daemon,
    listening: SocketAddr,
    /// Random, so that hosts with one name or on one machine are told apart.
    instance: String,
    announced: Announcement,
    announced_at: Instant,
    /// Makes each record new. A listener takes no notice of one that is still in its cache, as
    /// when a guest has come and gone.
    revision: u64,
}

impl Announcer {
    /// Announces a host on the interfaces that it listens on. For one that listens on loopback it
    /// fails, and has opened no socket.
    pub fn start(listening: SocketAddr, announcement: Announcement) -> Result<Self, Error> {
        let own_ip = listening.ip().to_canonical();
        if own_ip.is_loopback() {
            return Err(Error::Loopback);
        }
        let daemon = Daemon::start()?;
        let others = IfPredicate::new(move |interface| !listens_on(own_ip, interface.ip()));
        daemon.mdns.disable_interface(IfKind::Predicate(others))?;

        let announcer = Self {
            daemon,
            listening,
            instance: format!("tickwright-{:016x}", RandomState::new().hash_one(listening)),
            announced: announcement,
            announced_at: Instant::now(),
            revision: 0,
        };
        announcer.register()?;
        Ok(announcer)
    }

    /// Where the host listens.
    pub fn listening(&self) -> SocketAddr {
        self.listening
    }

    /// Announces what has changed, unless the last change was a moment ago. Call it regularly.
    pub fn update(&mut self, announcement: Announcement) -> Result<(), Error> {
        if self.daemon.is_overfull() {
            *self = Self::start(self.listening, announcement)?;
        } else if announcement != self.announced && self.announced_at.elapsed() >= UPDATE_INTERVAL {
            self.announced = announcement;
            self.announced_at = Instant::now();
            self.revision += 1;
            self.register()?;
        }
        Ok(())
    }

    /// Withdraws the announcement as dropping does, and waits a moment until that has been sent.
    pub fn finish(self) {
        self.daemon.stop();
    }

    fn register(&self) -> Result<(), Error> {
        let mut properties = self.announced.to_properties();
        properties.push(("revision", self.revision.to_string()));
        let machine = format!("{}.local.", self.instance);
        let port = self.listening.port();
        let service =
            ServiceInfo::new(SERVICE_TYPE, &self.instance, &machine, (), port, &properties[..])?;

        // Each interface that is left enabled gives its own address, to its own link.
        let mut service = service.enable_addr_auto();
        // No other host has a random name, so there is no need to ask first.
        service.set_requires_probe(false);
        service.set_host_ttl(TIME_TO_LIVE)?;
        service.set_other_ttl(TIME_TO_LIVE)?;
        Ok(self.daemon.mdns.register(service)?)
    }
}

/// Whether a socket that is bound to `own_ip` takes packets for `ip`. `[::]` takes IPv4 too.
fn listens_on(own_ip: IpAddr, ip: IpAddr) -> bool {
    if own_ip.is_unspecified() { own_ip.is_ipv6() || ip.is_ipv4() } else { ip == own_ip }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_addresses_that_a_host_listens_on_are_announced() {
        for (own_ip, ip, is_announced) in [
            ("0.0.0.0", "192.0.2.1", true),
            ("0.0.0.0", "2001:db8::1", false),
            ("::", "192.0.2.1", true),
            ("::", "2001:db8::1", true),
            ("192.0.2.1", "192.0.2.1", true),
            ("192.0.2.1", "192.0.2.2", false),
            ("192.0.2.1", "127.0.0.1", false),
        ] {
            let listens = listens_on(own_ip.parse().unwrap(), ip.parse().unwrap());
            assert_eq!(listens, is_announced, "{own_ip} and {ip}");
        }
    }
}
