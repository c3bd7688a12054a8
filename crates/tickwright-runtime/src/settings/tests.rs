use super::schema::Audio;
use super::*;
use serde_json::Value;
use tickwright_mods::read_json;

const PLAIN: &str = "{\n\"resolution\": \"800x450\",\n\"audio\": {\"volume\": 75},\n\"network\": {\"udp_port\": 4000},\n\"name\": \"Zoë\"\n}";

/// A settings file in a folder of its own.
struct Sample {
    folder: tempfile::TempDir,
}

impl Sample {
    fn new(bytes: impl AsRef<[u8]>) -> Self {
        let sample = Self { folder: tempfile::tempdir().unwrap() };
        std::fs::write(sample.path(), bytes).unwrap();
        sample
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("s.json")
    }

    /// As a run with `--fullscreen` loads the home folder's.
    fn load(&self) -> SettingsFile {
        let mut file = SettingsFile::load(self.path(), Some(check_control));
        file.override_with(&Overrides { fullscreen: Some(true), ..Overrides::default() });
        file
    }

    fn settings(&self) -> Settings {
        SettingsFile::load_strictly(self.path(), Some(check_control)).unwrap().current
    }

    fn error(&self) -> String {
        SettingsFile::load_strictly(self.path(), Some(check_control)).err().unwrap().to_string()
    }
}

fn check_control(name: &str) -> Result<(), Box<dyn std::error::Error>> {
    if name == "Spacebar" { Err(format!("`{name}` is not a key").into()) } else { Ok(()) }
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|letter| letter as u8).collect()
}

#[test]
fn the_way_a_file_was_saved_or_typed_changes_nothing() {
    let expected = Sample::new(PLAIN).settings();
    assert_eq!(expected.resolution, Resolution { width: 800, height: 450 });
    assert_eq!(expected.audio.volume, Volume(75.0));
    assert_eq!(expected.network.udp_port, 4000);

    let texts = [
        format!("\u{feff}{PLAIN}"),
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace('\n', " // a \"comment\"\n/* and, another */"),
        PLAIN.replace('}', ",}"),
        PLAIN.replace("800x450", " 800 X 450 ").replace("75", "75.0").replace("4000", "4000.0"),
        PLAIN.replace("\"audio\": {\"volume\": 75}", "\"audio.volume\": 75"),
        PLAIN.replace("\"name\"", "\"colour\": 1, \"name\""),
    ];
    for text in texts {
        assert_eq!(Sample::new(&text).settings(), expected, "{text}");
    }
    let marked = format!("\u{feff}{PLAIN}");
    assert_eq!(Sample::new(utf16(&marked, u16::to_le_bytes)).settings(), expected);
    assert_eq!(Sample::new(utf16(&marked, u16::to_be_bytes)).settings(), expected);
    assert_eq!(Sample::new(latin1(PLAIN)).settings(), expected);
}

#[test]
fn utf16_with_no_mark_is_refused_with_the_cause() {
    let error = Sample::new(utf16(PLAIN, u16::to_le_bytes)).error();
    assert!(error.contains("s.json"), "{error}");
    assert!(error.contains("UTF-16"), "{error}");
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
        let error = Sample::new(PLAIN.replace(right, wrong)).error();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_file_past_a_limit_is_refused_by_name() {
    let deep = format!("{{\"notes\": {}{}}}", "[".repeat(127), "]".repeat(127));
    for (text, message) in
        [(deep, "nested more than 127 deep"), (" ".repeat((1 << 20) + 1), "larger than 1 MiB")]
    {
        let error = Sample::new(text).error();
        assert!(error.contains("s.json"), "{error}");
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn saving_keeps_unknown_keys_and_leaves_flags_out() {
    let sample = Sample::new(r#"{"colour": "red", "audio": {"bass": 3, "mute": true}}"#);
    let mut file = sample.load();
    file.current.audio.music = Volume(10.0);
    file.save().unwrap();
    let saved: Value = serde_json::from_slice(&std::fs::read(sample.path()).unwrap()).unwrap();
    assert_eq!(
        saved,
        serde_json::json!({"colour": "red", "audio": {"bass": 3, "mute": true, "music": 10}})
    );
}

#[test]
fn a_relay_for_one_run_is_not_saved() {
    let sample = Sample::new(r#"{"network": {"relay": "https://mine.example"}}"#);
    let mut file = sample.load();
    let relay = Some("http://127.0.0.1:3340".into());
    file.override_with(&Overrides { relay, lan: Some(false), ..Overrides::default() });
    assert_eq!(file.current.network.relay, "http://127.0.0.1:3340");
    assert!(!file.current.network.lan);

    file.current.network.udp_port = 4000;
    file.save().unwrap();
    let saved = sample.settings().network;
    assert_eq!(saved.udp_port, 4000);
    assert_eq!(saved.relay, "https://mine.example");
    assert!(saved.lan);
}

#[test]
fn a_broken_file_is_never_overwritten() {
    for at_the_start in ["{oops", "{}"] {
        let sample = Sample::new(at_the_start);
        let mut file = sample.load();
        let path = sample.path();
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
        let sample = Sample::new(&text);
        let mut file = sample.load();
        assert_eq!(file.current.network.udp_port, 4000, "{text}");
        assert_eq!(file.current.name, "Zoë");
        assert_eq!(file.current.audio, Audio::default());
        assert!(file.notice().unwrap().contains(fault), "{:?}", file.notice());
        assert!(sample.error().contains(fault));

        file.current.audio.volume = Volume(33.3);
        file.save().unwrap();
        assert_eq!(sample.settings().audio.volume, Volume(33.3));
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
    // As an editor saves it, and as the game does.
    let encodings: [(Encode, Encode); 4] = [
        (utf8, utf8),
        (latin1, latin1),
        (|text| format!("\u{feff}{text}").into(), utf8),
        (|text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes), utf8),
    ];
    for (encode, kept) in encodings {
        let sample = Sample::new(encode(&text("75", "Ann")));
        let path = sample.path();
        let mut file = sample.load();
        std::fs::write(&path, encode(&text("75", "By hand"))).unwrap();
        file.current.audio.volume = Volume(40.0);
        file.save().unwrap();
        assert_eq!(std::fs::read(&path).unwrap(), kept(&text("40", "By hand")));

        file.current.name = "\"Жора\" \\ 🙂\t".into();
        file.current.bindings.insert("fire".into(), vec!["KeyF".into()]);
        file.save().unwrap();
        assert_eq!(sample.settings().name, file.current.name);
        assert_eq!(sample.settings().bindings, file.current.bindings);

        file.current.bindings.clear();
        file.save().unwrap();
        assert!(sample.settings().bindings.is_empty());
    }
}

#[test]
fn games_that_share_a_home_each_keep_their_changes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("home/s.json");
    let files: Vec<_> = (0..8).map(|_| SettingsFile::load(path.clone(), None)).collect();
    std::thread::scope(|scope| {
        for (number, mut file) in files.into_iter().enumerate() {
            file.current.bindings.insert(format!("action {number}"), Vec::new());
            scope.spawn(move || file.save().unwrap());
        }
    });
    assert_eq!(SettingsFile::load_strictly(path, None).unwrap().current.bindings.len(), 8);
}

#[test]
fn what_each_release_stored_is_all_read() {
    for release in tickwright_testkit::releases(env!("CARGO_MANIFEST_DIR")) {
        let bytes = std::fs::read(release.join("settings.json")).unwrap();
        let read = serde_json::to_string(&Sample::new(&bytes).settings()).unwrap();
        let read = read_json("read", read.as_bytes()).unwrap();
        assert!(
            tickwright_testkit::json_contains(&read, &serde_json::from_slice(&bytes).unwrap()),
            "{read}"
        );
    }
}

#[test]
fn further_players_have_names_and_bindings_of_their_own() {
    let sample = Sample::new(PLAIN);
    let mut file = sample.load();
    assert_eq!(file.current.name_of(1), "Zoë 2");
    *file.current.name_mut(1) = "Ann".into();
    file.current.player_mut(1).right_keys.insert("fire".into(), vec!["KeyL".into()]);
    file.save().unwrap();

    let saved = sample.settings();
    assert_eq!([saved.name_of(0), saved.name_of(1), saved.name_of(2)], ["Zoë", "Ann", "Zoë 3"]);
    assert_eq!(saved.player(1).unwrap().right_keys["fire"], ["KeyL"]);
}

#[test]
fn a_change_to_a_player_leaves_the_rest_of_their_entry() {
    for device in ["keyboard", "misspelt"] {
        let text = |device| {
            format!(
                r#"{{"players": {{"2": {{"name": "Ann", /* hers */ "device": "{device}", "right_keys": {{"fire": ["KeyL"]}}}}}}}}"#
            )
        };
        let sample = Sample::new(text(device));
        let mut file = sample.load();
        file.current.player_mut(1).device = Some(DeviceKind::Gamepad);
        file.save().unwrap();
        assert_eq!(std::fs::read_to_string(sample.path()).unwrap(), text("gamepad"));

        let mut file = sample.load();
        file.current.player_mut(1).right_keys.clear();
        file.save().unwrap();
        assert!(sample.settings().player(1).unwrap().right_keys.is_empty());
        assert_eq!(sample.settings().name_of(1), "Ann");
    }
}

#[test]
fn a_bad_player_is_named() {
    let cases = [
        (r#""9": {}"#, "players.9: players are numbered from 1 to 8"),
        (r#""1": {"name": "Ann"}"#, "go at the top level"),
        (r#""2": {"device": "wheel"}"#, "players.2.device"),
        (
            r#""2": {"left_keys": {"fire": ["Spacebar"]}}"#,
            "players.2.left_keys.fire[0]: `Spacebar`",
        ),
    ];
    for (player, complaint) in cases {
        let error = Sample::new(format!(r#"{{"players": {{{player}}}}}"#)).error();
        assert!(error.contains(complaint), "{error}");
    }
}
