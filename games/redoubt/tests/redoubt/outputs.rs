//! What a run writes, and what it must leave alone.

use crate::*;
use std::io::Write;
use tickwright_testkit::Folder;
#[cfg(unix)]
use tickwright_testkit::{Running, line_count};

const SCRIPT: &str = "function on_tick(tick) Last = tick end";

fn bytes(folder: &Folder, name: &str) -> Vec<u8> {
    std::fs::read(folder.path(name)).unwrap()
}

/// The sorted names of the files in the subfolder `name`.
#[cfg(unix)]
fn file_names(folder: &Folder, name: &str) -> Vec<String> {
    let entries = folder.path(name).read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn no_output_replaces_what_the_run_reads_or_the_home_folder_needs() {
    let folder = folder();
    folder.write("mine/script.lua", SCRIPT);
    folder.write("home/mods/z.zip", "precious");
    folder.write("home/identity", [7; 32]);
    for name in ["home/scores.sqlite", "home/known_hosts", "home/bans.txt", "home/maps/a.json"] {
        folder.write(name, "precious");
    }
    folder.run("sim --ticks 5 --record m.rec --home other").ok();
    std::fs::hard_link(folder.path("m.rec"), folder.path("linked")).unwrap();

    for (arguments, protected) in [
        ("--mod mine --hash-log mine/script.lua", "mine/script.lua"),
        ("--record home/mods/z.zip", "home/mods/z.zip"),
        ("--save home/identity", "home/identity"),
        ("--save mine/../home/scores.sqlite", "home/scores.sqlite"),
        ("--hash-log home/known_hosts", "home/known_hosts"),
        ("--record home/bans.txt", "home/bans.txt"),
        ("--save home/maps/a.json", "home/maps/a.json"),
        ("--load m.rec --save m.rec", "m.rec"),
        ("--load m.rec --hash-log linked", "m.rec"),
    ] {
        let before = bytes(&folder, protected);
        let ended = folder.run(&format!("sim --ticks 10 {arguments}"));
        assert!(bytes(&folder, protected) == before, "{arguments} changed {protected}");
        assert_ended(&ended, 2, " is ");
    }
}

#[test]
fn a_save_may_replace_the_one_that_was_loaded() {
    let folder = folder();
    folder.run("sim --ticks 5 --save a.save").ok();
    folder.run("sim --ticks 9 --load a.save --save a.save").ok();
    assert_eq!(folder.run("sim --ticks 0 --load a.save --json").json()["ticks"], 9);
}

#[test]
fn no_output_replaces_a_mods_zip() {
    let folder = folder();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path("z.zip")).unwrap());
    zip.start_file("script.lua", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(SCRIPT.as_bytes()).unwrap();
    zip.finish().unwrap();
    let before = bytes(&folder, "z.zip");

    assert_ended(&folder.run("sim --ticks 10 --mod z.zip --record z.zip"), 2, "z.zip is ");
    assert!(bytes(&folder, "z.zip") == before);
}

#[test]
fn a_local_match_needs_no_home_folder_that_can_be_written() {
    let folder = folder();
    folder.write("file", "");
    assert_eq!(folder.run("play --headless --ticks 5 --home file/home --json").json()["ticks"], 5);
}

#[test]
fn the_consoles_save_replaces_neither_the_recording_nor_the_map() {
    let folder = folder();
    let map = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/data/maps/cavern.json")).unwrap();
    folder.write("map.json", &map);
    let mut game = folder.start("play --headless --console --map map.json --record a.replay");

    for (name, reason) in [("./a.replay", "this run's replay"), ("map.json", "a map")] {
        let answer = game.ask(&format!("save {name}"));
        assert_eq!(answer, format!("error: cannot write {name}: it is {reason}"));
    }

    game.tell("quit");
    assert_ended(&game.wait(), 1, "map.json was not written");
    assert_eq!(bytes(&folder, "map.json"), map);
    folder.run("replay a.replay --headless").ok();
}

#[test]
fn a_save_of_scripts_that_keep_all_they_may_loads_again() {
    let script = "keep = {}
        function on_tick(tick)
            local row, text = {}, string.rep('y', 48)
            for i = 1, 9000 do row[i] = text end
            keep[tick] = row
        end";
    let folder = folder();
    for name in ["a", "b", "c"] {
        folder.write(&format!("{name}/script.lua"), script);
    }

    let saved = folder.run("sim --ticks 50 --mod a --mod b --mod c --save s --json").ok();
    assert_lacks(&saved.stderr, "warning");
    assert_eq!(folder.run("sim --ticks 50 --load s --json").json(), saved.json());

    let mut host = folder.start("host --listen 127.0.0.1:0 --headless --bots 1 --load s");
    let join =
        format!("join {} --headless --spectate --home guest", host.wait_for_log("listening on "));
    folder.run(&format!("{join} --accept-mods --ticks 51")).ok();
}

#[cfg(target_os = "linux")]
#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_match() {
    let folder = folder();
    let too_long = "long".repeat(100);
    for option in ["--save", "--record", "--hash-log"] {
        // Not even root may make a file in /proc.
        for path in ["/proc/output", &too_long] {
            let ended = folder.run(&format!("sim --ticks 10 {option} {path}"));
            assert_ended(&ended, 1, &format!("cannot write {path}"));
            assert_lacks(&ended.stderr, "at tick");
        }
    }
}

/// Writes a mod that makes a replay and a save larger than [`SMALL_DISK`] allows.
#[cfg(unix)]
fn write_bulky_mod(folder: &Folder) {
    let script = "Noise = {} for i = 1, 20000 do Noise[i] = math.random() end";
    folder.write("bulky/script.lua", script);
}

#[cfg(unix)]
const BULKY_SIM: &str = "sim --ticks 5 --mod bulky";

/// Files of 16 blocks at most, which is 8 or 16 KiB. The process that passes that is killed.
#[cfg(unix)]
const SMALL_DISK: &str = "ulimit -c 0; ulimit -f 16";

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_files_and_fails_the_run() {
    let folder = folder();
    write_bulky_mod(&folder);
    // With the signal ignored, the write fails and the process lives.
    let full_disk = format!("trap '' XFSZ; {SMALL_DISK}");

    for arguments in [
        &format!("{BULKY_SIM} --save old"),
        &format!("{BULKY_SIM} --record old"),
        "sim --ticks 900 --hash-log old",
    ] {
        folder.write("old", "precious");
        let ended = folder.start_after(&full_disk, arguments).wait();
        assert_ended(&ended, 1, "cannot write old");
        assert_eq!(folder.text("old"), "precious", "{arguments}");
    }

    let mut game = folder.start_after(&full_disk, &format!("{BULKY_SIM} --console"));
    game.tell("step\nsave old\nquit");
    assert_ended(&game.wait(), 1, "old was not written");
    assert_eq!(folder.text("old"), "precious");
}

#[cfg(unix)]
#[test]
fn a_run_that_is_killed_as_it_writes_leaves_the_old_file_and_the_next_run_tidies_up() {
    for option in ["--save", "--record"] {
        let folder = folder();
        folder.write("out/old", "precious");
        write_bulky_mod(&folder);
        let arguments = format!("{BULKY_SIM} {option} out/old");

        let killed = folder.start_after(SMALL_DISK, &arguments).wait();
        assert_eq!(killed.code, None, "{option}");
        assert_eq!(folder.text("out/old"), "precious", "{option}");
        assert_eq!(file_names(&folder, "out").len(), 2, "{option} leaves a temporary file");

        folder.run(&arguments).ok();
        assert_eq!(file_names(&folder, "out"), ["old"]);
    }
}

#[cfg(unix)]
#[test]
fn an_output_keeps_its_links_and_its_mode() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder();
    folder.write("private", "old");
    let private = folder.path("private");
    std::fs::set_permissions(&private, std::fs::Permissions::from_mode(0o600)).unwrap();
    folder.run("sim --ticks 1 --save private").ok();
    assert_eq!(private.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    std::fs::hard_link(&private, folder.path("hard")).unwrap();
    symlink("later", folder.path("soft")).unwrap();
    for link in ["hard", "soft"] {
        folder.run(&format!("sim --ticks 2 --save {link}")).ok();
    }
    assert!(bytes(&folder, "private") == bytes(&folder, "later"));
}

#[test]
fn games_that_share_a_home_and_a_second_save_under_names_of_their_own() {
    const GAMES: usize = 4;
    const SAVES_EACH: usize = 5;
    let folder = folder();
    let mut games: Vec<_> = (0..GAMES).map(|_| folder.start("play --headless --console")).collect();
    for game in &mut games {
        game.ask("pause");
    }

    for game in &mut games {
        game.tell(&format!("{}quit", "save\n".repeat(SAVES_EACH)));
    }
    for game in games {
        game.wait().ok();
    }
    assert_eq!(folder.path("home/saves").read_dir().unwrap().count(), GAMES * SAVES_EACH);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_a_players_unfinished_match() {
    for (arguments, signal) in
        [("play", "TERM"), ("play", "HUP"), ("host --listen 127.0.0.1:0 --bots 1", "INT")]
    {
        let folder = folder();
        let command = folder.command(&format!("{arguments} --headless --console --json"));
        let mut game = Running::heeding_hangups(command);
        game.ask("step 3");
        game.signal(signal);
        let played = game.wait().json();

        let saves = file_names(&folder, "home/saves");
        let [save] = &saves[..] else { panic!("{arguments} and {signal} left {saves:?}") };
        std::fs::rename(folder.path("home/saves").join(save), folder.path("a.save")).unwrap();
        let loaded = folder.run("sim --load a.save --ticks 0 --json").json();
        assert_eq!(loaded["hash"], played["hash"]);
    }
}

#[cfg(unix)]
#[test]
fn a_host_saves_before_it_waits_for_its_guests() {
    let folder = folder();
    let mut host = folder.start("host --listen 127.0.0.1:0 --headless --save a.save");
    let address = host.wait_for_log("listening on ");
    let guest = folder.start(&format!("join {address} --headless --home guest --hash-log log"));
    wait_until("they play", || line_count(&folder.path("log")) > 0);

    guest.signal("STOP");
    host.signal("TERM");
    host.wait_for_log("saved tick");
    drop(host);

    folder.run("sim --load a.save --ticks 0").ok();
}

#[test]
fn an_identity_that_cannot_be_kept_or_is_damaged_is_refused_by_name() {
    let folder = folder();
    folder.write("file", "");
    folder.write("zeroed/identity", [0; 32]);

    for (home, message) in [("file/home", "cannot write"), ("zeroed", "all zeros")] {
        let host = "host --listen 127.0.0.1:0 --headless --bots 1 --ticks 1";
        let ended = folder.run(&format!("{host} --home {home}"));
        assert_ended(&ended, 1, message);
        assert_contains(&ended.stderr, "identity");
        assert_lacks(&ended.stderr, "listening");
    }
}

#[test]
fn a_bad_setting_does_not_cost_the_port() {
    let folder = folder();
    // Listening on the settings' port would be on every interface, so this names the address.
    let taken = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    let settings = format!(r#"{{"audio": {{"volume": 101}}, "network": {{"udp_port": {port}}}}}"#);
    folder.write("home/settings.json", settings);

    let ended = folder.run("host --listen 127.0.0.1 --headless --bots 1 --ticks 1");
    assert_ended(&ended, 1, &format!("cannot listen on 127.0.0.1:{port}"));
    assert_contains(&ended.stderr, "settings.json:1: audio.volume: 101 is not a volume");
}

#[cfg(unix)]
#[test]
fn a_hangup_that_is_ignored_stays_so_and_an_unread_log_stops_no_tick() {
    let folder = folder();
    folder.write("loud/script.lua", "function on_tick() Log(string.rep('x', 200)) end");
    let arguments = "host --listen 127.0.0.1:0 --headless --bots 1 --mod loud --hash-log log";
    let mut command = folder.command_after("trap '' HUP", arguments);

    // A stream that is full before the game starts, and that nobody reads.
    let (_reader, mut writer) = std::os::unix::net::UnixStream::pair().unwrap();
    writer.set_nonblocking(true).unwrap();
    while writer.write(b"x").is_ok() {}
    writer.set_nonblocking(false).unwrap();
    let game = Running::with_stderr(&mut command, std::os::fd::OwnedFd::from(writer));

    let ticks_played = || line_count(&folder.path("log"));
    wait_until("it plays", || ticks_played() >= 1);
    game.signal("HUP");
    let ticks_at_hangup = ticks_played();
    wait_until("it plays on", || ticks_played() >= ticks_at_hangup + 30);
    game.terminate().ok();
}
