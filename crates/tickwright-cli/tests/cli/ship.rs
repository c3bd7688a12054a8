//! `tickwright ship`, on a tiny game whose engine is only the macro that embeds its files.

use crate::TOOL;
use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tickwright_testkit::{Ended, Running, http_get};

const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/shipped");
const MUSIC: &str = "the music of the menu";

const FILES: &[(&str, &str)] = &[
    ("engine/Cargo.toml", "[workspace]\nmembers = ['tickwright']\nresolver = '3'"),
    ("engine/LICENSE-MIT", "the engine's licence"),
    ("engine/tickwright/assets/Play-LICENSE.txt", "the font's licence"),
    (
        "engine/tickwright/src/lib.rs",
        "pub use tickwright_embed::embed_folder as embed;
        pub fn check(is_sound: bool) { assert!(is_sound) }",
    ),
    ("engine/tickwright/page/index.html", "{{title}} {{folder}} {{icon}}"),
    ("engine/tickwright/page/page.js", "the script"),
    ("engine/tickwright/page/page.css", "the style"),
    ("engine/tickwright/page/icon.svg", "the default icon"),
    (
        "game/Cargo.toml",
        "[package]\nname = 'coin-race'\nversion = '1.2.3'\nedition = '2024'
        [dependencies]\ntickwright.path = '../engine/tickwright'
        [lints.rust]\nunsafe_code = 'forbid'\nwarnings = 'deny'
        [workspace]",
    ),
    // A module that says it has reference types cannot be bound unless it links wasm-bindgen, which
    // takes long to build. So a site here also shows that a project's own flags are kept.
    (
        "game/.cargo/config.toml",
        "[target.wasm32-unknown-unknown]
        rustflags = ['-Clink-arg=--no-check-features', '-Clink-arg=--features=bulk-memory']",
    ),
    ("game/LICENSE", "the game's licence"),
    ("game/README.md", "how to play"),
    (
        "game/src/lib.rs",
        r#"pub fn files() -> Vec<(&'static str, &'static [u8])> {
            tickwright::embed!("$CARGO_MANIFEST_DIR/data")
        }"#,
    ),
    (
        "game/src/main.rs",
        r#"fn main() {
            for (path, contents) in coin_race::files() {
                println!("{path}: {}", String::from_utf8_lossy(contents));
            }
            println!("unwinds: {}", cfg!(panic = "unwind"));
            tickwright::check(std::hint::black_box(true));
        }"#,
    ),
    ("game/data/assets/sounds/click.ogg", "the sound of a click"),
    ("game/data/assets/sounds/music/menu.ogg", MUSIC),
    ("game/data/assets/sounds/ambience/a wind.WAV", "the wind"),
    ("game/data/assets/textures/icon.svg", "the game's icon"),
];

/// All share one target folder, and so take turns.
struct TinyGame {
    folder: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl TinyGame {
    fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let game = Self {
            _turn: TURN.lock().unwrap_or_else(PoisonError::into_inner),
            folder: tempfile::tempdir().unwrap(),
        };
        for (path, text) in FILES {
            game.write(path, text);
        }
        let embed = json!(concat!(env!("CARGO_MANIFEST_DIR"), "/../tickwright-embed"));
        let manifest = format!(
            "[package]\nname = 'tickwright'\nversion = '0.1.0'\nedition = '2024'
            [dependencies]\ntickwright-embed.path = {embed}\n"
        );
        game.write("engine/tickwright/Cargo.toml", &manifest);
        game
    }

    /// Gives the engine a dependency that is an empty package of this name and version.
    fn add_dependency(&self, name: &str, version: &str) {
        let manifest =
            format!("[package]\nname = '{name}'\nversion = '{version}'\nedition = '2024'");
        self.write(&format!("engine/{name}/Cargo.toml"), &manifest);
        self.write(&format!("engine/{name}/src/lib.rs"), "");
        let engine = self.read("engine/tickwright/Cargo.toml");
        self.write("engine/tickwright/Cargo.toml", &format!("{engine}{name}.path = '../{name}'\n"));
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap()).into()
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(TOOL);
        command.arg("ship").args(arguments.split(' ')).current_dir(self.folder.path());
        command.env("CARGO_TARGET_DIR", TARGET).env("CARGO_NET_OFFLINE", "true");
        command.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        command
    }

    fn ship(&self, arguments: &str) -> Ended {
        Running::new(self.command(arguments)).wait()
    }

    #[track_caller]
    fn assert_names_no_folder_of_the_builders(&self, program: &str) {
        assert!(program.contains("tickwright-0.1.0/src/lib.rs"));
        assert!(!program.contains(self.folder.path().to_str().unwrap()));
    }

    /// The one that the site's index names.
    fn game_folder(&self) -> String {
        self.read("out/index.html").split(' ').nth(2).unwrap().into()
    }
}

#[track_caller]
fn assert_refused_before_the_build(command: Command, message: &str) {
    let ended = Running::new(command).wait();
    assert_ne!(ended.code, Some(0));
    assert!(ended.stderr.contains(message), "{}", ended.stderr);
    assert!(!ended.stderr.contains("Compiling"), "{}", ended.stderr);
}

#[test]
#[ignore = "needs Rust's WebAssembly target"]
fn a_site_has_the_page_and_the_game_with_its_sounds_apart() {
    let game = TinyGame::new();
    let ended = game.ship("game --web --out out --relay http://127.0.0.1:1").ok();
    assert!(ended.stdout.contains("MB gzipped"), "{}", ended.stdout);
    assert!(!ended.stderr.contains("warning"), "{}", ended.stderr);

    let folder = game.game_folder();
    let read = |name: &str| game.read(&format!("out/{folder}/{name}"));
    assert_eq!(game.read("out/index.html"), format!("Coin Race {folder} icon.svg"));
    assert_eq!(read("page.js"), "the script");
    assert_eq!(read("page.css"), "the style");
    assert_eq!(read("icon.svg"), "the game's icon");
    assert_eq!(read("sounds/2.ogg"), MUSIC);
    assert!(read("game.js").contains("game_bg.wasm"));

    let module = read("game_bg.wasm");
    for kept in ["the game's icon", "assets/sounds/music/menu.ogg"] {
        assert!(module.contains(kept), "{kept}");
    }
    for dropped in [MUSIC, "the sound of a click", "tickwright.files", "producers"] {
        assert!(!module.contains(dropped), "{dropped}");
    }
    game.assert_names_no_folder_of_the_builders(&module);

    let wasm_bytes = game.path(&format!("out/{folder}/game_bg.wasm")).metadata().unwrap().len();
    let sounds = json!([
        { "path": "assets/sounds/ambience/a wind.WAV", "url": "sounds/0.wav" },
        { "path": "assets/sounds/click.ogg", "url": "sounds/1.ogg" },
        { "path": "assets/sounds/music/menu.ogg", "url": "sounds/2.ogg" },
    ]);
    assert_eq!(
        serde_json::from_str::<Value>(&read("game.json")).unwrap(),
        json!({ "wasmBytes": wasm_bytes, "relay": "http://127.0.0.1:1", "sounds": sounds })
    );
    assert!(game.read("out/licences.txt").contains("the font's licence"));
}

#[test]
#[ignore = "needs Rust's WebAssembly target"]
fn a_site_is_replaced_by_a_build_that_succeeds_and_then_served() {
    let game = TinyGame::new();
    game.ship("game --web --quick --out out").ok();
    let first = game.game_folder();

    let main = game.read("game/src/main.rs");
    game.write("game/src/main.rs", "not Rust");
    let failed = game.ship("game --web --quick --out out");
    assert!(failed.stderr.contains("coin-race does not build"), "{}", failed.stderr);
    assert_eq!(game.game_folder(), first);
    assert_eq!(game.read(&format!("out/{first}/sounds/2.ogg")), MUSIC);

    game.write("game/src/main.rs", &main);
    game.write("game/data/assets/sounds/music/menu.ogg", "other music");
    let mut tool = Running::new(game.command("game --web --quick --out out --serve 127.0.0.1:0"));
    let address = loop {
        if let Some(rest) = tool.read_line().strip_prefix("serving at http://") {
            break rest.trim_end_matches('/').parse().unwrap();
        }
    };
    assert!(!game.path("out").join(first).exists());

    let second = game.game_folder();
    assert!(http_get(address, "/?join=CODE").contains(&second));
    assert!(http_get(address, &format!("/{second}/sounds/2.ogg")).ends_with("other music"));
    assert!(http_get(address, &format!("/{second}/game.js")).contains("text/javascript"));
    assert!(http_get(address, "/../game/LICENSE").starts_with("HTTP/1.1 404"));
    game.write("out/text.wasm", "");
    assert!(http_get(address, "/text.wasm").contains("content-type: application/wasm"));

    let taken = game.command(&format!("game --web --serve {address}"));
    assert_refused_before_the_build(taken, &format!("cannot serve on {address}"));
}

#[test]
#[cfg(target_os = "linux")]
fn an_archive_has_a_program_that_runs_with_its_icon_and_licences() {
    let game = TinyGame::new();
    game.ship("game --out out --quick").ok();
    let shipped = game.ship("game --out out").ok().stdout;
    let path = shipped.lines().next().unwrap().strip_prefix("Shipped Coin Race to ").unwrap();
    let archive = flate2::read::GzDecoder::new(fs::File::open(game.path(path)).unwrap());
    tar::Archive::new(archive).unpack(game.path("out")).unwrap();

    let folder = path.strip_suffix(".tar.gz").unwrap();
    assert!(folder.starts_with("out/coin-race-1.2.3-"), "{folder}");
    let read = |name: &str| game.read(&format!("{folder}/{name}"));
    assert_eq!(read("coin-race.svg"), "the game's icon");
    assert_eq!(read("README.md"), "how to play");
    assert_eq!(read("LICENSE"), "the game's licence");
    assert!(read("coin-race.desktop").contains("\nName=Coin Race\n"));
    for notice in ["the engine's licence", "the font's licence", "the game's licence"] {
        assert!(read("licences.txt").contains(notice), "{notice}");
    }
    assert!(!read("coin-race").contains("lang_start"), "it has its symbols");
    game.assert_names_no_folder_of_the_builders(&read("coin-race"));

    let printed =
        Running::new(Command::new(game.path(folder).join("coin-race"))).wait().ok().stdout;
    assert!(printed.contains(&format!("assets/sounds/music/menu.ogg: {MUSIC}")), "{printed}");
    assert!(printed.contains("unwinds: true"), "{printed}");
}

#[test]
#[ignore = "needs Rust's WebAssembly target"]
fn what_is_wrong_is_named_before_the_build() {
    let game = TinyGame::new();
    game.write("mine/index.html", "my page");
    for (arguments, message) in [
        ("game/src", "game/src is not a game's folder"),
        ("game --web --out mine", "index.html is in the way"),
        ("game --out game/LICENSE", "LICENSE is in the way"),
        ("game --web --relay example.com", "expected a URL"),
        ("game --serve 127.0.0.1:0", "--web"),
    ] {
        assert_refused_before_the_build(game.command(arguments), message);
    }
    assert_eq!(game.read("mine/index.html"), "my page");

    let mut no_target = game.command("game --web");
    no_target.env("CARGO_ENCODED_RUSTFLAGS", format!("--sysroot={}", game.path("mine").display()));
    assert_refused_before_the_build(no_target, "`rustup target add wasm32-unknown-unknown`");

    game.add_dependency("ring", "0.17.0");
    let mut no_clang = game.command("game --web");
    no_clang.env("CC_wasm32_unknown_unknown", "no-such-clang");
    assert_refused_before_the_build(no_clang, "\"no-such-clang\", which cannot be run");

    game.add_dependency("wasm-bindgen", "0.2.1");
    assert_refused_before_the_build(game.command("game --web"), "has wasm-bindgen 0.2.1");
}

#[test]
#[cfg(unix)]
fn the_users_own_wrapper_runs_rustc_and_a_mistake_is_shown_with_its_line() {
    use std::os::unix::fs::PermissionsExt;

    let game = TinyGame::new();
    game.write("game/src/main.rs", "fn main() { misspelt() }");
    game.write("wrapper", "#!/bin/sh\necho \"$@\" >>\"$0.log\"\nexec \"$@\"\n");
    fs::set_permissions(game.path("wrapper"), fs::Permissions::from_mode(0o755)).unwrap();

    let mut command = game.command("game --out out");
    command.env("RUSTC_WRAPPER", game.path("wrapper"));
    let stderr = Running::new(command).wait().stderr;
    assert!(stderr.contains("src/main.rs:1:13") && stderr.contains("misspelt()"), "{stderr}");
    assert!(game.read("wrapper.log").contains("=coin-race-1.2.3"));
}

#[test]
fn a_missing_folder_of_files_is_named_by_the_compiler() {
    let game = TinyGame::new();
    fs::remove_dir_all(game.path("game/data")).unwrap();
    let stderr = game.ship("game --quick --out out").stderr;
    assert!(stderr.contains("error: cannot embed "), "{stderr}");
    assert!(!game.path("out").exists());
}
