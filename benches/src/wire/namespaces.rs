//! A link's ends in two network namespaces, for a guest that joins by a code. The tunnel finds its
//! own way to a peer, so the link has to be the only one that there is.
//!
//! Each namespace has a TUN device. That can be opened only from inside, so this program runs again
//! there as an *adapter*, which copies packets between the device and a Unix socket.

use super::bad_link::{Ends, MAX_PACKET_BYTES, Packet, Side};
use crate::Failure;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixDatagram;
use std::process::{Child, Command, Stdio};
use tickwright_testkit::Namespace;

/// The first argument that makes this program an adapter.
pub const ADAPTER_COMMAND: &str = "adapter";
pub const HOST_ADDRESS: &str = "192.0.2.1";
const GUEST_ADDRESS: &str = "192.0.2.2";
const DEVICE: &str = "eth0";
/// The byte of an IPv4 header that says what the packet holds, and its value for UDP.
const PROTOCOL_OFFSET: usize = 9;
const UDP: u8 = 17;

pub fn are_available() -> bool {
    let mut unshare = Command::new("unshare");
    unshare.args(["--user", "--map-root-user", "--net", "sh", "-c", &device_setup(HOST_ADDRESS)]);
    unshare.status().is_ok_and(|status| status.success())
}

/// Lines of shell that give a namespace its device.
fn device_setup(address: &str) -> String {
    format!(
        "set -e
        PATH=$PATH:/usr/sbin:/sbin
        ip tuntap add {DEVICE} mode tun
        ip link set {DEVICE} addrgenmode none
        ip link set {DEVICE} up
        ip address add {address}/24 dev {DEVICE}
        ip route add default dev {DEVICE}"
    )
}

pub struct TwoMachines {
    pub host: Machine,
    pub guest: Machine,
    /// Without UDP, the players can talk only through the relay.
    passes_udp: bool,
}

pub struct Machine {
    adapter: Child,
    /// Each datagram is an IP packet.
    socket: UnixDatagram,
    namespace: Namespace,
}

impl TwoMachines {
    pub fn new(passes_udp: bool) -> Result<Self, Failure> {
        let host = Machine::new(HOST_ADDRESS)?;
        let guest = Machine::new(GUEST_ADDRESS)?;
        Ok(Self { host, guest, passes_udp })
    }
}

impl Ends for TwoMachines {
    fn take(&mut self) -> Option<Packet> {
        let mut buffer = [0; MAX_PACKET_BYTES];
        for (machine, from) in [(&self.host, Side::Host), (&self.guest, Side::Guest)] {
            while let Ok(size) = machine.socket.recv(&mut buffer) {
                if self.passes_udp || buffer[PROTOCOL_OFFSET] != UDP {
                    let bytes = buffer[..size].to_vec();
                    return Some(Packet { from, bytes, size_on_wire: size });
                }
            }
        }
        None
    }

    fn deliver(&mut self, packet: &Packet) -> io::Result<()> {
        let receiver = match packet.from {
            Side::Host => &self.guest,
            Side::Guest => &self.host,
        };
        receiver.socket.send(&packet.bytes)?;
        Ok(())
    }
}

impl Machine {
    fn new(address: &str) -> Result<Self, Failure> {
        let namespace = Namespace::new();
        let mut setup = Command::new("sh");
        setup.arg("-c").arg(device_setup(address));
        if !namespace.enter(&setup).status()?.success() {
            return Err("cannot set up a TUN device".into());
        }

        let (socket, adapters_socket) = UnixDatagram::pair()?;
        socket.set_nonblocking(true)?;
        let mut adapter = namespace
            .enter(Command::new(std::env::current_exe()?).arg(ADAPTER_COMMAND))
            .stdin(OwnedFd::from(adapters_socket))
            .stdout(Stdio::piped())
            .spawn()?;
        let mut output = adapter.stdout.take().expect("it is piped");
        let machine = Self { adapter, socket, namespace };
        output.read_exact(&mut [0]).map_err(|_| "an adapter did not start")?;
        Ok(machine)
    }

    /// The same command, to be run on this machine.
    pub fn enter(&self, outside: &Command) -> Command {
        self.namespace.enter(outside)
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        let _ = self.adapter.kill();
        let _ = self.adapter.wait();
    }
}

/// Copies packets between the device and the socket on standard input, until it is killed. It prints
/// a line once the device is open.
pub fn run_adapter() -> Result<(), Failure> {
    let device = open_device()?;
    let socket = File::from(io::stdin().as_fd().try_clone_to_owned()?);
    println!("ready");

    let device_reader = device.try_clone()?;
    let socket_writer = socket.try_clone()?;
    std::thread::spawn(move || copy_packets(device_reader, socket_writer));
    Ok(copy_packets(socket, device)?)
}

fn copy_packets(mut source: File, mut destination: File) -> io::Result<()> {
    let mut buffer = [0; MAX_PACKET_BYTES];
    loop {
        let size = source.read(&mut buffer)?;
        destination.write_all(&buffer[..size])?;
    }
}

fn open_device() -> io::Result<File> {
    let file = File::options().read(true).write(true).open("/dev/net/tun")?;
    // SAFETY: it is plain data, for which all zeros are valid.
    let mut request: libc::ifreq = unsafe { std::mem::zeroed() };
    for (character, byte) in request.ifr_name.iter_mut().zip(DEVICE.bytes()) {
        *character = byte as libc::c_char;
    }
    request.ifr_ifru.ifru_flags = (libc::IFF_TUN | libc::IFF_NO_PI) as libc::c_short;

    // SAFETY: the file is open, and this request reads and writes one `ifreq`.
    if unsafe { libc::ioctl(file.as_raw_fd(), libc::TUNSETIFF, &raw mut request) } < 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(file)
}
