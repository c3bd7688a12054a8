use super::*;
use tickwright_mods::read_json;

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
        serde_json::json!({"colour": "red", "audio": {"bass": 3, "mute": true, "music": 10}})
    );
}

#[test]
fn a_broken_file_is_never_overwritten() {
    for broken_from_the_start in [true, false] {
        let (folder, loaded) = load(if broken_from_the_start { b"{oops" } else { b"{}" }, false);
        let mut file = loaded.unwrap();
        let path = folder.path().join("s.json");
        std::fs::write(&path, "{oops").unwrap();
        file.current.name = "New".into();
        assert!(file.save().is_err());
        assert_eq!(std::fs::read_to_string(path).unwrap(), "{oops");
    }
}

#[test]
fn a_bad_key_costs_only_itself() {
    for (right, wrong, fault) in [
        ("75", "101", "s.json:3: audio.volume: 101 is not a volume"),
        ("75", "75, \"volume\": 20", "s.json:3: `audio.volume` is given twice"),
        ("\"name\"", "\"audio.volume\": 20, \"name\"", "given twice, on lines 3 and 5"),
        ("{\"volume\": 75}", "75", "s.json:3: audio: expected an object"),
    ] {
        let text = PLAIN.replace(right, wrong);
        let (folder, loaded) = load(text.as_bytes(), false);
        let mut file = loaded.unwrap();
        assert_eq!(file.current.network.udp_port, 4000, "{text}");
        assert_eq!(file.current.name, "Zoë");
        assert_eq!(file.current.audio, Audio::default());
        assert!(file.notice().unwrap().contains(fault), "{:?}", file.notice());
        assert!(load(text.as_bytes(), true).1.err().unwrap().to_string().contains(fault));

        file.current.audio.volume = Volume(33.3);
        file.save().unwrap();
        let mended = SettingsFile::load(folder.path().join("s.json"), true, |_| ()).unwrap();
        assert_eq!(mended.current.audio.volume, Volume(33.3));
    }
}

#[test]
fn saving_keeps_comments_layout_and_edits_made_meanwhile() {
    let text = |volume: &str, name: &str| {
        format!(
            "// café\r\n{{\r\n\t\"audio.volume\":   {volume}, /* late */\r\n\t\"name\": \"{name}\",\r\n}}"
        )
    };
    type Encode = fn(&str) -> Vec<u8>;
    let utf8: Encode = |text| text.into();
    let latin1: Encode = |text| text.chars().map(|letter| letter as u8).collect();
    // As an editor saves it, and as the game does.
    let encodings: [(Encode, Encode); 4] = [
        (utf8, utf8),
        (latin1, latin1),
        (|text| format!("\u{feff}{text}").into(), utf8),
        (
            |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            utf8,
        ),
    ];
    for (encode, kept) in encodings {
        let (folder, loaded) = load(&encode(&text("75", "Ann")), false);
        let path = folder.path().join("s.json");
        let mut file = loaded.unwrap();
        std::fs::write(&path, encode(&text("75", "By hand"))).unwrap();
        file.current.audio.volume = Volume(40.0);
        file.save().unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), kept(&text("40", "By hand")));

        file.current.name = "\"Жора\" \\ 🙂\t".into();
        file.current.bindings.insert("fire".into(), vec![ControlName("KeyF".into())]);
        file.save().unwrap();
        let read = || SettingsFile::load(path.clone(), true, |_| ()).unwrap().current;
        assert!(read().name == file.current.name && read().bindings == file.current.bindings);
        file.current.bindings.clear();
        file.save().unwrap();
        assert!(read().bindings.is_empty());
    }
}

#[test]
fn games_that_share_a_home_each_keep_their_changes() {
    let folder = tempfile::tempdir().unwrap();
    let open = |required| SettingsFile::load(folder.path().join("home/s.json"), required, |_| ());
    let files: Vec<_> = (0..8).map(|_| open(false).unwrap()).collect();
    std::thread::scope(|scope| {
        for (number, mut file) in files.into_iter().enumerate() {
            file.current.bindings.insert(format!("action {number}"), Vec::new());
            scope.spawn(move || file.save().unwrap());
        }
    });
    assert_eq!(open(true).unwrap().current.bindings.len(), 8);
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
