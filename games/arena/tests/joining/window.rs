//! Two real windows, from the main menu into a match.

use crate::folder;
use tickwright_testkit::{
    Desktop, Folder, Running, eventually, line_count, relay_command, wait_until,
};

const RELAY_ADDRESS: &str = "127.0.0.1:3340";
const TICKS_TO_COMPARE: usize = 60;

fn assert_both_play_the_same_match(folder: &Folder) {
    let has_played = |hash_log| line_count(&folder.path(hash_log)) > TICKS_TO_COMPARE;
    wait_until("both play", || has_played("host.log") && has_played("guest.log"));
    let host_hashes = folder.text("host.log");
    let guest_hashes = folder.text("guest.log");
    let first_of_host = host_hashes.lines().take(TICKS_TO_COMPARE);
    assert!(first_of_host.eq(guest_hashes.lines().take(TICKS_TO_COMPARE)));
}

fn start_relay(desktop: &Desktop) -> Running {
    let command = relay_command(env!("CARGO_BIN_EXE_arena"), RELAY_ADDRESS);
    let mut relay = Running::new(desktop.network().enter(&command));
    relay.wait_for_log(RELAY_ADDRESS);
    relay
}

/// The results take no press in their first moments.
fn leave_results(desktop: &Desktop) {
    wait_until("it shows the main menu", || {
        desktop.press("Main menu");
        desktop.find("Main menu").is_none()
    });
}

/// Three groups of four characters.
fn is_code(text: &str) -> bool {
    text.split('-').map(str::len).eq([4, 4, 4])
}

#[test]
#[ignore = "needs Xvfb, xdotool, xprop and a graphics driver"]
fn the_window_of_a_game_with_no_icon_has_the_engines() {
    const GEAR: u32 = 0xf2b33d;
    let folder = folder();
    let desktop = Desktop::new();
    let _game = desktop.open(&folder, "");
    assert!(desktop.icon_has_color(GEAR));
}

#[test]
#[ignore = "needs Xvfb, xdotool, a graphics driver and the `tickwright` program"]
fn a_host_gets_a_code_by_mouse_and_a_guest_joins_with_it_by_keyboard() {
    let folder = folder();
    let hosts = Desktop::new();
    let guests = hosts.another();
    let _relay = start_relay(&hosts);
    let relay = format!("--relay http://{RELAY_ADDRESS}");

    let mut host =
        hosts.open(&folder, &format!("{relay} --console --home host --hash-log host.log"));
    hosts.press("Host a match");
    hosts.press("Start");
    hosts.press("Get a code");
    let code =
        eventually("it shows a code", || hosts.texts().into_iter().find(|text| is_code(text)));

    let guest = guests.open(&folder, &format!("{relay} --home guest --hash-log guest.log"));
    guests.keys("Down Down Return");
    guests.type_word(&code.to_lowercase());
    guests.keys("Return");
    assert_both_play_the_same_match(&folder);

    assert_eq!(host.ask("code"), code);
    wait_until("a hole is punched", || host.ask("players").ends_with("seat 2, direct"));
    guests.keys("Escape");
    guests.wait_for_text(&code);
    guests.press("Copy the code");
    host.tell("end");
    guests.wait_for_text("The match has stopped");

    leave_results(&guests);
    guests.press("Join a match");
    assert!(guests.find(&code).is_none());
    guests.press("Paste");
    guests.wait_for_text(&code);
    guest.terminate().ok();
    for file in ["guest/settings.json", "guest/known_hosts"] {
        assert!(!folder.text(file).to_uppercase().contains(&code), "{file} has the code");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, iproute2 and a graphics driver"]
fn a_match_is_hosted_by_keyboard_and_joined_from_the_lan_list_by_mouse() {
    let folder = folder();
    let [hosts, guests] = Desktop::on_lan();
    let key_of_another = "0123456789abcdef0123456789abcdef";
    folder.write("guest/known_hosts", format!("192.0.2.1:7777 {key_of_another}\n"));

    let _host = hosts.open(&folder, "--name Ann --home host --hash-log host.log");
    hosts.keys("Down Return Return");
    let _guest = guests.open(&folder, "--home guest --hash-log guest.log");
    guests.press("Join a match");
    guests.wait_for_text("waiting · 1 of 2");
    guests.press("Ann");

    guests.wait_for_text("Another machine has this address");
    assert!(folder.text("guest/known_hosts").contains(key_of_another));
    guests.press("Trust this machine, and join");
    assert_both_play_the_same_match(&folder);
    assert!(!folder.text("guest/known_hosts").contains(key_of_another));
}
