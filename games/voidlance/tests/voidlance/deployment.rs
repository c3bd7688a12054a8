//! The server under Agones, and the files and the steps that deploy it.

use crate::*;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use tickwright_testkit::Running;

/// Stands in for Agones' sidecar, and answers every request with `body`. Returns its port.
fn start_sidecar(body: &'static str) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            // A blank line ends the request's head.
            for line in BufReader::new(&stream).lines().map_while(Result::ok) {
                if line.is_empty() {
                    break;
                }
            }
            let head = format!("Content-Length: {}\r\nConnection: close", body.len());
            let _ = write!(stream, "HTTP/1.1 200 OK\r\n{head}\r\n\r\n{body}");
        }
    });
    port
}

#[test]
fn under_agones_the_invite_has_the_address_of_the_node() {
    let port = start_sidecar(
        r#"{"status": {"state": "Ready", "address": "192.0.2.7",
            "ports": [{"name": "metrics", "port": 7001}, {"name": "game", "port": 7002}]}}"#,
    );
    let folder = folder();
    let mut command = folder.command("serve --listen 127.0.0.1:0");
    command.env("AGONES_SDK_HTTP_PORT", port.to_string());

    let invite = Running::new(command).wait_for_log("invite: ");
    assert!(invite.starts_with("192.0.2.7:7002#"), "{invite}");
}

#[test]
fn the_manuals_steps_for_a_cluster_leave_no_key_on_disk() {
    let manual = include_str!("../../../../docs/server.md");
    let steps = manual.split("```").find(|block| block.contains("kubectl create secret")).unwrap();
    // Shell functions stand in for both programs. That for `kubectl` prints how long a key it is given.
    let stand_ins = r#"
        docker() { :; }
        kubectl() { case "$*" in *--from-file=*) all="$*"; wc -c < "${all##*=}";; esac; }"#;

    let folder = tempfile::tempdir().unwrap();
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("{stand_ins}{}", steps.strip_prefix("sh").unwrap())]);
    shell.current_dir(folder.path());
    assert_eq!(Running::new(shell).wait().ok().stdout.trim(), "32");
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

/// The rest of the list of quoted strings that begins with `start`, as a command line.
fn arguments_after(text: &str, start: &str) -> String {
    let (_, rest) = text.split_once(start).unwrap();
    let (list, _) = rest.split_once(']').unwrap();
    list.replace(['"', ','], " ")
}

#[test]
fn the_fleet_can_be_updated_keeps_its_files_and_starts_the_server() {
    let fleet = include_str!("../../../../deploy/fleet.yaml");
    for needed in ["safe: Always", "tickwright-overflow: \"true\"", "persistentVolumeClaim:"] {
        assert_contains(fleet, needed);
    }
    assert!(!fleet.contains("emptyDir"));

    let dockerfile = include_str!("../../../../deploy/Dockerfile");
    let image_arguments = arguments_after(dockerfile, "ENTRYPOINT [\"server\",");
    let fleet_arguments = arguments_after(fleet, "args: [");
    let arguments = format!("{image_arguments} {fleet_arguments} --listen 127.0.0.1:0")
        .replace("/home/game", "pod")
        .replace("0.0.0.0:7778", "127.0.0.1:0");

    let folder = folder();
    let mut server = folder.start(&arguments);
    server.wait_for_log("invite: ");
    server.terminate().ok();
}
