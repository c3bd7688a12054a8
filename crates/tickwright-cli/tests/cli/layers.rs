//! The arrows of docs/architecture.md.

use std::process::Command;

/// Every package, with all those of the workspace that it may use outside its tests.
const ALLOWED: [(&str, &str); 14] = [
    ("files", ""),
    ("sim", ""),
    ("lua", "sim"),
    ("mods", "sim lua"),
    ("net", "sim"),
    ("physics", "sim"),
    ("media", "sim"),
    ("server", "files sim net"),
    ("tickwright", "files sim mods net physics media server"),
    ("cli", "files"),
    ("testkit", "sim net"),
    ("redoubt", "tickwright"),
    ("voidlance", "tickwright"),
    ("arena", "tickwright"),
];

fn cargo(arguments: &str) -> String {
    let output =
        Command::new(env!("CARGO")).args(arguments.split(' ')).arg("--offline").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn crates_depend_only_on_those_below_them() {
    let metadata: serde_json::Value =
        serde_json::from_str(&cargo("metadata --no-deps --format-version 1")).unwrap();
    let short = |it: &serde_json::Value| it["name"].as_str().unwrap().replace("tickwright-", "");
    for package in metadata["packages"].as_array().unwrap() {
        let name = short(package);
        let (_, allowed) =
            ALLOWED.iter().find(|it| it.0 == name).expect("a new crate needs a place");
        let all = package["dependencies"].as_array().unwrap();
        for used in all.iter().filter(|it| it["path"].is_string() && it["kind"] != "dev").map(short)
        {
            assert!(allowed.split(' ').any(|it| it == used), "{name} uses {used}");
        }
    }
}

#[test]
fn a_server_has_no_graphics_or_sound_crate() {
    let tree = cargo(
        "tree -p redoubt -p voidlance -p arena --no-default-features -e normal --prefix none",
    );
    let has = |name: &str| tree.lines().any(|line| line.starts_with(name));
    assert!(
        has("quinn-proto") && !["wgpu", "winit", "egui", "kira"].into_iter().any(has),
        "{tree}"
    );
}
