//! A host and a guest as real processes, with a link between them that delays, loses and counts
//! their packets: over plain UDP, and through the tunnel of join codes.

mod bad_link;
mod duel;
mod loopback;
#[cfg(target_os = "linux")]
pub mod namespaces;
mod program;

use crate::Failure;
use crate::format::Format;
use duel::Duel;
use loopback::Proxy;
use program::Program;
use serde_json::Value;

const GAMES: [&str; 2] = ["redoubt", "arena"];
const HOSTING: &str = "host --listen 127.0.0.1:0 --net rollback --input-delay 2 --seed 1";

/// What carries a match's packets over the link.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "the tunnel needs namespaces"))]
enum Pipe {
    Udp,
    /// iroh's own UDP packets, from peer to peer.
    Tunnel,
    /// The guest's TCP connection to a relay that stands beside the host.
    Relay,
}

impl Pipe {
    fn name(self) -> &'static str {
        match self {
            Self::Udp => "udp",
            Self::Tunnel => "tunnel",
            Self::Relay => "relay",
        }
    }
}

pub fn run(format: Format) -> Result<(), Failure> {
    let print = |row: Value| format.print(&format!("{row:#}"), &row);
    for game in GAMES {
        print(play_by_address(game)?);
    }

    #[cfg(target_os = "linux")]
    if namespaces::are_available() {
        for pipe in [Pipe::Tunnel, Pipe::Relay] {
            for game in GAMES {
                print(play_by_code(game, pipe)?);
            }
        }
        return Ok(());
    }
    eprintln!("no rows for the tunnel: they need Linux's namespaces, /dev/net/tun and iproute2");
    Ok(())
}

fn play_by_address(game: &str) -> Result<Value, Failure> {
    let host = Program::player(game, HOSTING, |command| command)?;
    let mut proxy = Proxy::new(host.wait_for_log("listening on ")?.parse()?)?;
    let guest = Program::player(game, &format!("join {}", proxy.address()?), |command| command)?;
    Duel::new(game, Pipe::Udp, host, guest).play(&mut proxy)
}

#[cfg(target_os = "linux")]
fn play_by_code(game: &str, pipe: Pipe) -> Result<Value, Failure> {
    let mut machines = namespaces::TwoMachines::new(pipe == Pipe::Tunnel)?;
    let at_host = |command| machines.host.enter(&command);
    let at_guest = |command| machines.guest.enter(&command);

    let relaying = format!("relay --listen {}:3340", namespaces::HOST_ADDRESS);
    let relay = Program::start("tickwright", &relaying, at_host)?;
    let url = relay.wait_for_log("listening on ")?;
    let host = Program::player(game, &format!("{HOSTING} --code --relay {url}"), at_host)?;
    let code = host.wait_for_log("code: ")?;
    let guest = Program::player(game, &format!("join {code} --relay {url}"), at_guest)?;
    Duel::new(game, pipe, host, guest).play(&mut machines)
}
