//! `find`, and what hosts announce.

use crate::folder;
use tickwright::data::serde_json::{self, Value};
use tickwright_testkit::{Folder, Namespace, Running, eventually};

/// Waits until a search from `machine` finds what `is_expected` looks for, and returns that.
#[track_caller]
fn find_until(
    machine: &Namespace,
    folder: &Folder,
    is_expected: impl Fn(&[Value]) -> bool,
) -> Vec<Value> {
    eventually("`find` lists them", || {
        let stdout = machine.start(folder, "find --json").wait().ok().stdout;
        println!("found: {stdout}");
        let found: Vec<Value> =
            stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        is_expected(&found).then_some(found)
    })
}

fn start_host(machine: &Namespace, folder: &Folder, arguments: &str) -> Running {
    let mut host = machine.start(folder, arguments);
    host.wait_for_log("listening on ");
    host
}

/// Whether it has the thread that holds the multicast sockets.
fn speaks_mdns(game: &Running) -> bool {
    let threads = std::fs::read_dir(format!("/proc/{}/task", game.child.id())).unwrap();
    threads.flatten().any(|thread| {
        let name = std::fs::read_to_string(thread.path().join("comm")).unwrap_or_default();
        name.starts_with("mDNS")
    })
}

#[test]
#[ignore = "needs a network namespace, and iproute2"]
fn hosts_and_servers_are_found_unless_they_keep_off_the_lan() {
    let folder = folder();
    let [there, here] = Namespace::lan();
    folder.write("quiet/settings.json", r#"{"network": {"lan": false}}"#);
    let hidden = [
        "host --headless --listen 127.0.0.1:7101",
        "host --headless --listen 0.0.0.0:7102 --home quiet",
        "host --headless --listen 0.0.0.0:7103 --relay http://127.0.0.1:3340",
        "serve --listen 127.0.0.1:7104 --home private",
    ];
    let hidden = hidden.map(|arguments| start_host(&there, &folder, arguments));
    let announced = [
        "host --headless --name Ann --listen 0.0.0.0:7001 --players 3 --password secret",
        "host --headless --name Ann --listen 192.0.2.1:7002 --bots 1 --ticks 100000",
        "serve --name Club --listen 0.0.0.0:7003 --home server",
    ];
    let announced = announced.map(|arguments| start_host(&there, &folder, arguments));

    let found =
        find_until(&here, &folder, |found| found.len() >= 3 && found[1]["state"] != "lobby");
    let addresses: Vec<&Value> = found.iter().map(|line| &line["address"]).collect();
    assert_eq!(addresses, ["192.0.2.1:7001", "192.0.2.1:7002", "192.0.2.1:7003"]);
    assert!(announced.iter().all(speaks_mdns));
    assert!(!hidden.iter().any(speaks_mdns));

    assert_eq!(found[0]["name"], "Ann");
    assert_eq!(found[0]["state"], "lobby");
    assert_eq!(found[0]["players"], 1);
    assert_eq!(found[0]["seats"], 3);
    assert_eq!(found[0]["locked"], true);
    assert_eq!(found[0]["compatible"], true);
    assert_eq!(found[1]["name"], "Ann");
    assert_eq!(found[1]["state"], "playing");
    assert_eq!(found[1]["locked"], false);
    assert_eq!(found[2]["name"], "Club");
    assert_eq!(found[2]["state"], "server");
}

#[test]
#[ignore = "needs a network namespace, and iproute2"]
fn a_successor_is_announced_in_place_of_a_host_that_has_left() {
    let folder = folder();
    let [anns, bobs] = Namespace::lan();
    let hosting = "host --headless --name Ann --home ann --password secret";
    let mut ann = start_host(&anns, &folder, hosting);
    let joining = "join 192.0.2.1 --headless --name Bob --home bob --password secret";
    let bob = bobs.start(&folder, &format!("{joining} --hash-log bob.log"));
    ann.wait_for_log("Bob joined");
    eventually("they play", || (folder.text("bob.log").lines().count() > 30).then_some(()));
    assert!(!speaks_mdns(&bob));

    ann.terminate().ok();
    let found = find_until(&anns, &folder, |found| found.len() == 1 && found[0]["name"] == "Bob");
    assert_eq!(found[0]["locked"], true);

    let address = found[0]["address"].as_str().unwrap();
    let returning = format!("join {address} --headless --name Ann --home ann --password secret");
    let _ann = anns.start(&folder, &returning);
    find_until(&anns, &folder, |found| found.len() == 1 && found[0]["players"] == 2);
}

#[test]
fn find_says_that_the_lan_is_turned_off() {
    let ended = folder().run("find");
    assert_eq!(ended.code, Some(1));
    assert!(ended.stderr.contains("`network.lan`"), "{}", ended.stderr);
}

#[test]
fn a_relay_is_refused_where_it_has_no_use_and_so_is_a_bad_switch_for_the_lan() {
    let folder = folder();
    for command in ["find", "sim", "play --headless"] {
        let ended = folder.run(&format!("{command} --relay http://127.0.0.1:3340"));
        assert_eq!(ended.code, Some(2));
        assert!(ended.stderr.contains("has no use for --relay"), "{}", ended.stderr);
    }

    let ended = folder.start_after("export TICKWRIGHT_LAN=of", "hello").wait();
    assert_eq!(ended.code, Some(2));
    assert!(ended.stderr.contains("neither on nor off"), "{}", ended.stderr);
}
