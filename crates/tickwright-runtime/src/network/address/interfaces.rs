//! This machine's network interfaces.

use super::facing;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};

/// How the names of the adapters of containers and virtual machines begin.
const VIRTUAL_ADAPTERS: [&str; 10] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "lx", "podman", "cni", "bridge"];

/// The addresses at which other machines reach one that listens everywhere, the likeliest first.
pub fn external_ips(listening: SocketAddr) -> Vec<IpAddr> {
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|interface| {
        // A link-local IPv6 address is of no use without the guest's own zone.
        let is_usable_ipv6 = listening.is_ipv6() && !interface.is_link_local();
        let is_external = interface.is_oper_up() && !interface.is_loopback();
        is_external && (interface.ip().is_ipv4() || is_usable_ipv6)
    });
    let routed = [
        source_toward(Ipv4Addr::new(203, 0, 113, 1).into()),
        source_toward(Ipv6Addr::new(0x2001, 0xdb8, 0xffff, 0, 0, 0, 0, 1).into()),
    ];
    interfaces.sort_by_key(|interface| {
        let name = interface.name.to_lowercase();
        let is_virtual = VIRTUAL_ADAPTERS.iter().any(|start| name.starts_with(start));
        let is_routed = routed.contains(&Some(interface.ip()));
        let is_other_family = interface.ip().is_ipv4() != listening.is_ipv4();
        (!is_routed, is_virtual, interface.is_link_local(), is_other_family)
    });

    interfaces.iter().map(if_addrs::Interface::ip).collect()
}

/// Our address on the route to `remote`. Only the default route leads to one that is kept for
/// documentation. Connecting a UDP socket looks the route up, and sends nothing.
fn source_toward(remote: IpAddr) -> Option<IpAddr> {
    let remote = SocketAddr::new(remote, 9);
    let socket = UdpSocket::bind(facing(remote)).ok()?;
    socket.connect(remote).ok()?;
    Some(socket.local_addr().ok()?.ip())
}
