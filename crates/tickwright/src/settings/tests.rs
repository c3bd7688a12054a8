use super::*;

const PLAIN: &str = "{\n\"resolution\": \"800x450\",\n\"audio\": {\"volume\": 75},\n\"network\": {\"udp_port\": 4000},\n\"name\": \"Zoë\"\n}";

fn load(bytes: &[u8], required: bool) -> (tempfile::TempDir, Result<SettingsFile, Error>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("s.json"), bytes).unwrap();
    let loaded = SettingsFile::load(folder.path().join("s.json"), required, |settings| {
        settings.fullscreen = true
    });
    (folder, loaded)
}

#[test]
fn the_way_a_file_was_saved_or_typed_changes_nothing() {
    let expected = load(PLAIN.as_bytes(), true).1.unwrap().current;
    assert_eq!(
        (expected.resolution, expected.audio.volume, expected.network.udp_port),
        (Resolution(800, 450), Volume(75.0), 4000)
    );
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{PLAIN}").encode_utf16().flat_map(unit).collect::<Vec<u8>>()
    };
    let texts = [
        format!("\u{feff}{PLAIN}"),
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace('\n', " // a \"comment\"\n/* and, another */"),
        PLAIN.replace('}', ",}"),
        PLAIN.replace("800x450", " 800 X 450 ").replace("75", "75.0").replace("4000", "4000.0"),
        PLAIN.replace("\"audio\": {\"volume\": 75}", "\"audio.volume\": 75"),
        PLAIN.replace("\"name\"", "\"colour\": 1, \"name\""),
    ];
    for bytes in texts
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)])
    {
        assert_eq!(
            load(&bytes, true).1.unwrap().current,
            expected,
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_wrong_value_names_its_key_and_line() {
    for (right, wrong, message) in [
        ("800x450", "huge", "s.json:2: resolution: \"huge\" is not a resolution"),
        ("75", "101", "s.json:3: audio.volume: 101 is not a volume"),
        (
            "75",
            "\"loud\"",
            "s.json:3: audio.volume: invalid type: string \"loud\", expected a number",
        ),
        (
            "\"name\"",
            "\"audio.music\": 150, \"name\"",
            "s.json:5: audio.music: 150 is not a volume",
        ),
        ("4000", "70000", "s.json:4: network.udp_port: 70000 is not a port"),
        (
            "\"name\"",
            "\"bindings\": {\"fire\": [\"Spacebar\"]}, \"name\"",
            "s.json:5: bindings.fire[0]: `Spacebar` is not a key",
        ),
    ] {
        let error = load(PLAIN.replace(right, wrong).as_bytes(), true).1.err().unwrap().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_file_past_a_limit_is_refused_by_name() {
    let deep = format!("{{\"notes\": {}{}}}", "[".repeat(127), "]".repeat(127));
    for (text, message) in
        [(deep, "nested more than 127 deep"), (" ".repeat((1 << 20) + 1), "larger than 1 MiB")]
    {
        let error = load(text.as_bytes(), true).1.err().unwrap().to_string();
        assert!(error.contains("s.json") && error.contains(message), "{error}");
    }
}

#[test]
fn saving_keeps_unknown_keys_and_leaves_flags_out() {
    let (folder, loaded) = load(br#"{"colour": "red", "audio": {"bass": 3, "mute": true}}"#, false);
    let mut file = loaded.unwrap();
    file.current.audio.music = Volume(10.0);
    file.save().unwrap();
    let saved: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("s.json")).unwrap()).unwrap();
    assert_eq!(
        saved,
        serde_json::json!({"colour": "red", "audio": {"bass": 3, "mute": true, "music": 10.0}})
    );
}

#[test]
fn a_broken_file_is_never_overwritten() {
    for broken_from_the_start in [true, false] {
        let (folder, loaded) = load(if broken_from_the_start { b"{oops" } else { b"{}" }, false);
        let (mut file, path) = (loaded.unwrap(), folder.path().join("s.json"));
        std::fs::write(&path, "{oops").unwrap();
        file.current.name = "New".into();
        assert_eq!(file.save().is_ok(), broken_from_the_start);
        assert_eq!(std::fs::read_to_string(path).unwrap(), "{oops");
    }
}

#[test]
fn a_file_with_comments_is_kept_beside_the_one_that_replaces_it() {
    let (folder, loaded) = load(b"{} // mine", false);
    let mut file = loaded.unwrap();
    file.current.name = "New".into();
    file.save().unwrap();
    assert_eq!(std::fs::read_to_string(folder.path().join("s.json.bak")).unwrap(), "{} // mine");
}

#[test]
fn what_each_release_stored_is_all_read() {
    for release in tickwright_testkit::releases(env!("CARGO_MANIFEST_DIR")) {
        let bytes = std::fs::read(release.join("settings.json")).unwrap();
        let read = serde_json::to_string(&load(&bytes, true).1.unwrap().current).unwrap();
        let read = read_json("read", read.as_bytes()).unwrap();
        assert!(
            tickwright_testkit::holds(&read, &serde_json::from_slice(&bytes).unwrap()),
            "{read}"
        );
    }
}
