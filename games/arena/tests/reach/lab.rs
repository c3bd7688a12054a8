//! The network of `tools/nat-lab`, with a relay on its internet.

use crate::machine::Machine;
use std::process::Command;
use tickwright_testkit::{Running, pass_on, relay_command};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tools/nat-lab");
const RELAY_ADDRESS: &str = "203.0.113.100:3340";

pub struct Lab {
    pub relay: Running,
    /// The process that keeps the lab's namespaces alive.
    holder: Running,
}

/// A machine or a router in a lab.
#[derive(Clone)]
pub struct Place {
    lab: u32,
    name: &'static str,
}

impl Lab {
    /// Each home's NAT is `cone` or `symmetric`.
    pub fn new(nat_a: &str, nat_b: &str) -> Self {
        let mut script = Command::new(SCRIPT);
        script.args(["run", nat_a, nat_b, "sh", "-c", "echo the lab is ready >&2 && exec cat"]);
        let mut holder = Running::new(script);
        holder.wait_for_log("the lab is ready");

        let command = relay_command(env!("CARGO_BIN_EXE_arena"), RELAY_ADDRESS);
        let internet = Place { lab: holder.child.id(), name: "internet" };
        let mut relay = Running::new(internet.enter(&command));
        relay.wait_for_log("listening on ");
        Self { relay, holder }
    }

    pub fn place(&self, name: &'static str) -> Place {
        Place { lab: self.holder.child.id(), name }
    }

    pub fn machine(&self, name: &'static str) -> Machine {
        Machine { relay_url: format!("http://{RELAY_ADDRESS}"), place: Some(self.place(name)) }
    }
}

impl Place {
    /// The same program, arguments and folder, to be run here. It becomes the process that is started.
    pub fn enter(&self, outside: &Command) -> Command {
        let mut command = Command::new(SCRIPT);
        command.env("NAT_LAB", self.lab.to_string());
        command.args(["at", self.name]);
        pass_on(outside, &mut command);
        command
    }

    /// Runs `ip` here.
    pub fn ip(&self, arguments: &str) {
        let mut ip = Command::new("ip");
        ip.args(arguments.split(' '));
        Running::new(self.enter(&ip)).wait().ok();
    }
}
