//! What a run writes, and what it must leave alone.

use crate::*;

#[test]
fn a_result_that_cannot_go_on_the_scoreboard_fails_the_run() {
    let folder = folder();
    folder.write("short.json", r#"{"seconds": 0}"#);
    folder.write("file", "");
    let ended = folder.run("sim --map short.json --home file/home");
    assert_failed(&ended, 1, "scores.sqlite");
}

#[test]
fn a_snapshot_guest_is_refused_the_files_that_only_a_host_can_write() {
    let folder = folder();
    let mut host = folder.start("host --listen 127.0.0.1:0 --headless --net snapshot --bots 1");
    let address = host.wait_for_log("listening on ");
    let join = format!("join {address} --headless --spectate --home guest --ticks 120");
    for option in ["--record a", "--save a", "--hash-log a", "--sync-test"] {
        let ended = folder.run(&format!("{join} {option}"));
        assert_failed(&ended, 2, "needs the whole world");
    }
    assert!(!folder.path("a").exists());
}

#[cfg(unix)]
#[test]
fn a_download_shows_progress_in_a_terminal_and_none_when_piped() {
    let folder = folder();
    folder.write("extra/script.lua", "Count = 0");
    let mut host = folder.start("host --listen 127.0.0.1:0 --headless --bots 1 --mod extra");
    let address = host.wait_for_log("listening on ");
    let join = format!("join {address} --headless --spectate --accept-mods --ticks 1");

    let shown = folder.run_in_terminal(&format!("{join} --home first"));
    assert_contains(&shown.written, " B, ");
    assert!(!shown.screen.contains(" B, "), "the bar is left on the screen:\n{}", shown.written);

    let piped = folder.run(&format!("{join} --home second")).ok().stderr;
    assert_contains(&piped, "Downloaded");
    assert!(!piped.contains(['\r', '\x1b']), "{piped}");
}
