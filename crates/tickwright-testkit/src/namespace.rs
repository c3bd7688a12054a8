//! A network that reaches nothing outside. Scripted keys can stray into "Host a match", which
//! listens on every interface that it finds.

use crate::folder::Folder;
use crate::process::pass_on;
use crate::process::{LAN_VARIABLE, Running};
use crate::wait::wait_until;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// Those of the two machines of [`Namespace::lan`].
pub const LAN_ADDRESSES: [&str; 2] = ["192.0.2.1", "192.0.2.2"];
/// For a shell, since `ip` is not on every user's path.
const FIND_IP: &str = "PATH=$PATH:/usr/sbin:/sbin";

pub struct Namespace {
    /// The process that keeps the namespace alive. It ends when its input is closed.
    holder: Child,
    /// Whether games in it announce and search as their settings say.
    has_lan: bool,
}

impl Namespace {
    /// A machine with nothing but loopback.
    pub fn new() -> Self {
        let mut unshare = Command::new("unshare");
        unshare.args(["--user", "--map-root-user"]);
        Self::held_by(unshare)
    }

    /// Two machines with a cable between them. No other test's games use multicast.
    pub fn lan() -> [Self; 2] {
        let first = Self::new();
        let second = Self::held_by(first.enter(&Command::new("unshare")));
        first.ip(&format!("link add eth0 type veth peer name eth0 netns {}", second.holder.id()));

        let mut machines = [first, second];
        for (machine, address) in machines.iter_mut().zip(LAN_ADDRESSES) {
            machine.has_lan = true;
            machine.ip(&format!("address add {address}/24 dev eth0"));
            machine.ip("link set eth0 up");
        }
        for machine in &machines {
            wait_until("the link is up", || machine.ip("link show eth0").contains("state UP"));
        }
        machines
    }

    fn held_by(mut unshare: Command) -> Self {
        let mut holder = unshare
            .args(["--net", "sh", "-c"])
            .arg(format!("{FIND_IP} ip link set lo up && echo ready && exec cat"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("unshare is installed");

        let mut line = String::new();
        BufReader::new(holder.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, "ready\n", "a network namespace cannot be made");
        Self { holder, has_lan: false }
    }

    /// Runs `ip` inside, and returns what it prints.
    fn ip(&self, arguments: &str) -> String {
        let mut shell = Command::new("sh");
        shell.arg("-c").arg(format!("{FIND_IP} ip {arguments}"));
        Running::new(self.enter(&shell)).wait().ok().stdout
    }

    /// Runs the game inside, with no display.
    pub fn start(&self, folder: &Folder, arguments: &str) -> Running {
        Running::new(self.enter(&folder.command(arguments)))
    }

    /// The same command, to be run inside. It becomes the process that is started.
    pub fn enter(&self, outside: &Command) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--user", "--net", "--preserve-credentials", "--target"]);
        command.arg(self.holder.id().to_string());
        pass_on(outside, &mut command);
        if self.has_lan {
            command.env_remove(LAN_VARIABLE);
        }
        command
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        let _ = self.holder.wait();
    }
}
