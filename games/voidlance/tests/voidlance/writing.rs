//! What a run writes, and what it must leave alone.

use crate::folder;

#[test]
fn a_result_that_cannot_go_on_the_scoreboard_fails_the_run() {
    let folder = folder();
    folder.write("short.json", r#"{"seconds": 0}"#);
    folder.write("file", "");
    let ended = folder.run("sim --map short.json --home file/home");
    assert!(ended.code == Some(1) && ended.stderr.contains("scores.sqlite"), "{}", ended.stderr);
}

#[test]
fn a_snapshot_guest_is_refused_the_files_that_only_a_host_can_write() {
    let folder = folder();
    let mut host = folder.start("host --listen 127.0.0.1:0 --headless --net snapshot --bots 1");
    let address = host.hear("listening on ");
    for option in ["--record a", "--save a", "--hash-log a", "--sync-test"] {
        let join = format!("join {address} --headless --spectate --home guest --ticks 120");
        let ended = folder.run(&format!("{join} {option}"));
        assert!(
            ended.code == Some(2) && ended.stderr.contains("needs the whole world"),
            "{option}: {}",
            ended.stderr
        );
    }
    assert!(!folder.path("a").exists());
}

#[cfg(unix)]
#[test]
fn a_download_shows_progress_in_a_terminal_and_none_when_piped() {
    let folder = folder();
    folder.write("extra/script.lua", "Count = 0");
    let mut host = folder.start("host --listen 127.0.0.1:0 --headless --bots 1 --mod extra");
    let address = host.hear("listening on ");
    let join = format!("join {address} --headless --spectate --accept-mods --ticks 1");
    let shown = folder.run_in_terminal(&format!("{join} --home first"));
    assert!(shown.written.contains(" B, ") && !shown.screen.contains(" B, "), "{}", shown.written);
    let piped = folder.run(&format!("{join} --home second")).ok().stderr;
    assert!(piped.contains("Downloaded") && !piped.contains(['\r', '\x1b']), "{piped}");
}
