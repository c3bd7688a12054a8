//! Joining a host that has mods.

use crate::*;
use std::path::PathBuf;
use tickwright_testkit::{Folder, line_count};

/// Writes the host's mods under `host`, and the guest's under `own`. Their `guns` differ, and only
/// the guest has `extra`.
fn write_mods(folder: &Folder) {
    let svg = "<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'/>";
    let script = "function on_tick(tick) Ticks = tick end";
    for owner in ["host", "own"] {
        folder.write(&format!("{owner}/guns/assets/textures/joint.svg"), svg);
        folder.write(&format!("{owner}/rules/script.lua"), script);
    }

    folder.write("host/guns/weapons/cannon.lua", "ReloadTime = 4");
    folder.write("host/guns/native.so", "");
    folder.write("host/guns/setup.exe", "");
    folder.write("own/guns/weapons/cannon.lua", "ReloadTime = 3");
    folder.write("own/extra/mod.lua", "");
}

fn downloaded_archives(folder: &Folder) -> Vec<PathBuf> {
    let entries = folder.path("guest/downloads").read_dir().unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn a_guest_is_told_what_differs_and_with_consent_downloads_once_and_no_native_code() {
    let folder = folder();
    write_mods(&folder);
    let mut host = folder.start(
        "host --listen 127.0.0.1:0 --headless --bot --bots 1 --mod host/guns --mod host/rules",
    );
    let address = host.wait_for_log("listening on ");
    let join = |options: &str| {
        folder.start(&format!("join {address} --headless --home guest --json {options}"))
    };

    for (options, message) in [
        ("", "you lack guns, rules; --accept-mods"),
        (
            "--mod host/guns --mod own/rules --mod own/extra",
            "other mods: the host does not use extra;",
        ),
        (
            "--mod own/guns --mod own/rules",
            "other mods: your guns differs from the host's in weapons/cannon.lua;",
        ),
    ] {
        assert_ended(&join(options).wait(), 1, message);
    }
    assert!(!folder.path("guest/downloads").exists());

    let mut guest = join("--accept-mods --mod own/extra");
    guest.wait_for_log("Downloaded the mod guns");
    guest.wait_for_log("Downloaded the mod rules");
    guest.terminate().ok();

    // An archive holds the names of its files as plain text.
    let archives = downloaded_archives(&folder);
    assert_eq!(archives.len(), 2);
    let mut contents = String::new();
    for path in &archives {
        contents += &String::from_utf8_lossy(&std::fs::read(path).unwrap());
    }
    assert_contains(&contents, "joint.svg");
    assert_lacks(&contents, "native.so");
    assert_lacks(&contents, "setup.exe");

    let guest = join("--hash-log guest.log");
    wait_until("it plays", || line_count(&folder.path("guest.log")) > 30);
    assert_lacks(&guest.terminate().ok().stderr, "Downloaded");

    for path in &archives {
        std::fs::write(path, "tampered").unwrap();
    }
    assert_contains(&join("").wait().stderr, "you lack guns, rules");
}
