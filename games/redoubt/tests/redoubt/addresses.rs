//! Addresses and names as people type them.

use crate::*;
use tickwright_testkit::{Folder, Running};

const BRIEFLY: &str = "--headless --bot --ticks 5";

/// Starts a server whose rooms have one seat.
fn serve(folder: &Folder) -> Running {
    folder.start("serve --listen 127.0.0.1:0 --players 1 --drain 0 --home server")
}

#[test]
fn rooms_are_named_in_any_script() {
    let folder = folder();
    let mut server = serve(&folder);
    let address = server.wait_for_log("listening on ");

    for (typed, kept) in [("İstanbul", "istanbul"), ("हिन्दी", "हिन्दी"), ("Cafe\u{301}", "café")]
    {
        folder.run(&format!("join {address}/{typed} {BRIEFLY}")).ok();
        server.wait_for_log(&format!("room {kept}"));
    }
}

#[test]
fn an_invisible_name_is_refused_with_the_cause() {
    let folder = folder();
    let mut server = serve(&folder);
    let join = format!("join {}", server.wait_for_log("listening on "));

    for command in [&join, "play"] {
        let ended = folder.run(&format!("{command} --name \u{200b} {BRIEFLY}"));
        assert!(ended.code > Some(0), "{}", ended.stderr);
        assert_contains(&ended.stderr, r#"the name "\u{200b}" is invisible"#);
    }
}

#[cfg(unix)]
#[test]
fn a_host_whose_key_cannot_be_stored_is_not_joined() {
    let folder = folder();
    let mut server = serve(&folder);
    let address = server.wait_for_log("listening on ");
    folder.write("home/settings.json", "{}");
    std::os::unix::fs::symlink("unplugged/known_hosts", folder.path("home/known_hosts")).unwrap();

    let ended = folder.run(&format!("join {address} {BRIEFLY} --json"));
    assert_ended(&ended, 1, "cannot write home/known_hosts");
    assert_eq!(ended.stdout, "");
}

#[cfg(target_os = "linux")]
mod in_a_namespace {
    use super::*;
    use std::process::Command;

    /// The shell command that does nothing.
    const NO_SET_UP: &str = ":";

    /// Starts the game on a network of its own, which the shell commands in `set_up` make.
    fn start(folder: &Folder, set_up: &str, arguments: &str) -> Running {
        let script = format!("ip link set lo up; {set_up}; exec \"$0\" {arguments} --home host");
        let mut command = Command::new("unshare");
        command.args(["--map-root-user", "--net", "--mount", "sh", "-ec", &script]);
        command.arg(env!("CARGO_BIN_EXE_redoubt")).current_dir(folder.path(""));
        Running::new(command)
    }

    /// Plays briefly as a guest on `host`'s network.
    fn join(folder: &Folder, host: &Running, address: &str) {
        let mut command = Command::new("nsenter");
        command.args(["--target", &host.child.id().to_string(), "--preserve-credentials"]);
        command.args(["--user", "--net", "--mount", "--wd", env!("CARGO_BIN_EXE_redoubt")]);
        command.args(["join", address, "--home"]).arg(folder.path("guest"));
        command.args(BRIEFLY.split(' '));
        Running::new(command).wait().ok();
    }

    /// Shell commands that add a network adapter, whose `state` is `up` or `down`.
    fn adapter(name: &str, address: &str, state: &str) -> String {
        let commands = [
            format!("ip link add name {name} type veth peer name {name}p"),
            format!("ip address add {address}/24 dev {name}"),
            format!("ip link set {name}p {state}"),
            format!("ip link set {name} {state}"),
        ];
        commands.join("; ")
    }

    #[test]
    #[ignore = "needs a network namespace, and iproute2"]
    fn an_ipv6_address_in_brackets_needs_no_port() {
        let folder = folder();
        let mut host = start(&folder, NO_SET_UP, "serve --players 1 --listen '[::1]'");
        let invite = host.wait_for_log("invite: ");

        join(&folder, &host, "[::1]");
        assert_eq!(folder.text("guest/known_hosts").trim(), invite.replace('#', " "));
    }

    #[test]
    #[ignore = "needs a network namespace, and iproute2"]
    fn each_address_of_a_name_is_tried() {
        for listen in ["::1", "127.0.0.1", "127.0.0.2"] {
            let folder = folder();
            folder.write("hosts", "127.0.0.1 localhost\n::1 localhost\n127.0.0.2 localhost\n");
            let arguments = format!("serve --players 1 --listen {listen}");
            let mut host = start(&folder, "mount --bind hosts /etc/hosts", &arguments);
            host.wait_for_log("invite: ");
            join(&folder, &host, "localhost");
            assert!(folder.text("guest/known_hosts").starts_with("localhost:"));
        }
    }

    #[test]
    #[ignore = "needs a network namespace, and iproute2"]
    fn the_invite_has_the_routed_address_and_the_others_follow() {
        // The system takes a moment to notice that a link is up. Each adapter has two ends.
        let wait_for_links = "timeout 60 sh -c 'until [ $(ip link | grep -c \"state UP\") = 6 ]; do sleep 0.05; done'";
        let adapters = [
            adapter("docker0", "172.17.0.1", "up"),
            adapter("eth0", "10.0.0.5", "down"),
            adapter("eth1", "10.0.1.5", "up"),
            adapter("wlan0", "192.168.1.5", "up"),
            wait_for_links.into(),
        ]
        .join("; ");

        for command in ["serve", "host --headless"] {
            for (route, first, second) in [
                ("ip route add default via 192.168.1.1", "192.168.1.5", "10.0.1.5"),
                (NO_SET_UP, "10.0.1.5", "192.168.1.5"),
            ] {
                let folder = folder();
                let arguments = format!("{command} --listen 0.0.0.0:7000");
                let mut host = start(&folder, &format!("{adapters}; {route}"), &arguments);

                let invite = host.wait_for_log("invite: ");
                assert!(invite.starts_with(&format!("{first}:7000#")), "{invite}");
                let others = host.wait_for_log("its address is ");
                assert_eq!(others, format!("{second}:7000 or 172.17.0.1:7000"));
            }
        }
    }
}
