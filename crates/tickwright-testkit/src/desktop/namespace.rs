//! A network with nothing but loopback. Scripted keys can stray into "Host a match", which listens
//! on every interface that it finds.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub struct Namespace {
    /// The process that keeps the namespace alive. It ends when its input is closed.
    holder: Child,
}

impl Namespace {
    pub fn new() -> Self {
        let mut holder = Command::new("unshare")
            .args(["--user", "--map-root-user", "--net", "sh", "-c"])
            .arg("PATH=$PATH:/usr/sbin:/sbin ip link set lo up && echo ready && exec cat")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("unshare is installed");

        let mut line = String::new();
        BufReader::new(holder.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert_eq!(line, "ready\n", "a network namespace cannot be made");
        Self { holder }
    }

    /// The same command, to be run inside. It becomes the process that is started.
    pub fn enter(&self, outside: &Command) -> Command {
        let mut command = Command::new("nsenter");
        command.args(["--user", "--net", "--preserve-credentials", "--target"]);
        command.arg(self.holder.id().to_string());
        command.arg(outside.get_program()).args(outside.get_args());

        if let Some(folder) = outside.get_current_dir() {
            command.current_dir(folder);
        }
        for (name, value) in outside.get_envs() {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command
    }
}

impl Drop for Namespace {
    fn drop(&mut self) {
        let _ = self.holder.wait();
    }
}
