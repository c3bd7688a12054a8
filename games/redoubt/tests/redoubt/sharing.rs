//! Joining a host that has mods.

use crate::*;

#[test]
fn a_guest_is_told_what_differs_and_with_consent_downloads_once_and_no_native_code() {
    let folder = folder();
    for copy in ["host", "own"] {
        folder.write(
            &format!("{copy}/guns/weapons/cannon.lua"),
            format!("ReloadTime = {}", copy.len()),
        );
        folder.write(
            &format!("{copy}/guns/assets/textures/joint.svg"),
            "<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'/>",
        );
        folder
            .write(&format!("{copy}/rules/script.lua"), "function on_tick(tick) Ticks = tick end");
    }
    ["host/guns/native.so", "host/guns/setup.exe", "own/extra/mod.lua"]
        .into_iter()
        .for_each(|path| folder.write(path, ""));
    let mut host = folder.start(
        "host --listen 127.0.0.1:0 --headless --bot --bots 1 --mod host/guns --mod host/rules",
    );
    let address = host.hear("listening on ");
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
        let ended = join(options).wait();
        assert!(ended.code == Some(1) && ended.stderr.contains(message), "{}", ended.stderr);
    }
    assert!(!folder.path("guest/downloads").exists());

    let mut guest = join("--accept-mods --mod own/extra");
    ["guns", "rules"]
        .into_iter()
        .for_each(|name| _ = guest.hear(&format!("Downloaded the mod {name}")));
    guest.terminate().ok();
    let kept: Vec<_> =
        folder.path("guest/downloads").read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    let text: String = kept
        .iter()
        .map(|path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned())
        .collect();
    assert!(
        kept.len() == 2
            && text.contains("joint.svg")
            && !text.contains("native.so")
            && !text.contains("setup.exe")
    );

    let guest = join("--hash-log guest.log");
    tickwright_testkit::eventually("it plays", || {
        folder.text("guest.log").lines().nth(30).map(drop)
    });
    assert!(!guest.terminate().ok().stderr.contains("Downloaded"));
    kept.iter().for_each(|path| std::fs::write(path, "tampered").unwrap());
    assert!(join("").wait().stderr.contains("you lack guns, rules"));
}
