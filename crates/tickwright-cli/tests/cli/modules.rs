//! Native modules, built and dropped into a running game.

use crate::*;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

/// A module's source, with `TITLE` for its name and `ITEMS` for its other methods and constants.
const MODULE: &str = r#"
    use tickwright::*;
    #[derive(Clone, Default, Serialize, Deserialize)]
    pub struct Diary { ticks: u32, sum: u32, events: Vec<String> }
    #[derive(Clone, Serialize, Deserialize)]
    struct Wet(u8);
    pub struct Extra;
    export_module!(Extra);
    fn note(world: &WorldMut, event: &str) { world.resource_mut::<Diary>().events.push(event.into()) }
    impl Module for Extra {
        const NAME: &str = "TITLE";
        ITEMS
    }"#;

/// The items of a module that adds `rate` to the diary's sum in each tick, and notes its hooks.
fn weather(rate: u32) -> String {
    format!(
        r#"fn register(parts: &mut Parts) {{
            parts.resource::<Diary>("diary").component::<Wet>("wet");
            parts.system(|world| world.resource_mut::<Diary>().sum += {rate});
            parts.command("rain", "soaks something", |world, _| Ok(world.spawn((Wet({rate}),)).to_string()));
        }}
        fn initialise(world: &WorldMut) {{ note(world, "initialise {rate}") }}
        fn step(world: &WorldMut) {{ world.resource_mut::<Diary>().ticks += 1; }}
        fn unload(world: &WorldMut) {{ note(world, "unload {rate}") }}
        fn reload(world: &WorldMut) {{ note(world, "reload {rate}") }}
        fn shutdown(world: &World) {{ eprintln!("shutdown after {{}}", world.resource::<Diary>().ticks) }}"#
    )
}

impl Project {
    /// With a second package, `extra`, for modules, and a folder `modules` to load them from.
    fn with_module() -> Self {
        let project = Self::new();
        project.edit("Cargo.toml", "[workspace]", "[workspace]\nmembers = ['extra']");
        for folder in ["extra/src", "modules"] {
            std::fs::create_dir_all(project.path(folder)).unwrap();
        }

        let manifest = project.read("Cargo.toml");
        let (package_and_dependencies, _) = manifest.split_once("[features]").unwrap();
        project.write("extra/Cargo.toml", package_and_dependencies.replace("coin-race", "extra"));
        project.write("extra/src/lib.rs", "");
        project
    }

    fn build_library(&self, package: &str) -> Vec<u8> {
        self.cargo(&format!("rustc --lib --crate-type cdylib -p {package}"));
        let name = format!("debug/{DLL_PREFIX}{}{DLL_SUFFIX}", package.replace('-', "_"));
        std::fs::read(Path::new(TARGET).join(name)).unwrap()
    }

    fn build_module(&self, name: &str, items: &str) -> Vec<u8> {
        self.write("extra/src/lib.rs", MODULE.replace("TITLE", name).replace("ITEMS", items));
        self.build_library("extra")
    }

    /// A library with a module's entry point, which was not built with this engine.
    fn build_foreign_library(&self) -> Vec<u8> {
        let source = r#"
            #[no_mangle] extern "C" fn tickwright_entry_2_it() -> Entry { Entry(7, true, 0) }
            #[repr(C)] struct Entry(u64, bool, usize);"#;
        self.write("foreign.rs", source);
        let mut rustc = self.command("rustc", "--crate-type cdylib foreign.rs -o foreign");
        assert!(rustc.status().unwrap().success());
        std::fs::read(self.path("foreign")).unwrap()
    }

    /// Puts a library where the game looks for them.
    fn install(&self, name: &str, library: &[u8]) {
        self.replace(&format!("modules/{DLL_PREFIX}{name}{DLL_SUFFIX}"), library);
    }

    /// Starts a match that is too long to end, paused after its first tick.
    fn play(&self) -> Running {
        self.edit("src/lib.rs", "GOAL: u32 = 100", "GOAL: u32 = 100_000");
        self.cargo("build");
        let mut game =
            self.start("play --headless --console --modules modules --home a --sync-test --json");
        game.ask("step");
        game
    }
}

#[test]
fn a_library_is_picked_up_and_a_hundred_swaps_lose_no_state() {
    let project = Project::with_module();
    let mut game = project.play();
    let slow = project.build_module("weather", &weather(1));
    let fast = project.build_module("weather", &weather(10));

    project.install("weather", &slow);
    game.wait_for_log("Swapped in the module weather");
    let puddle = game.ask("rain");
    project.install("weather", &fast);
    game.wait_for_log("Swapped in the module weather");
    game.ask("step 2");
    let diary = r#"{"ticks":3,"sum":21,"events":["initialise 1","unload 1","reload 10"]}"#;
    assert_eq!(game.ask("get diary"), diary);

    let game_library = project.build_library("coin-race");
    let mut sum = 21;
    for swap in 0..100 {
        let runner = game.ask("get 1");
        let entities = game.ask("entities");
        match swap % 3 {
            0 => project.install("weather", &slow),
            1 => project.install("weather", &fast),
            _ => project.install("coin_race", &game_library),
        }
        game.wait_for_log("Swapped in ");
        assert_eq!(game.ask("get 1"), runner);
        assert_eq!(game.ask("entities"), entities);

        game.ask("step");
        // A swap of the game leaves the fast module in place.
        sum += if swap % 3 == 0 { 1 } else { 10 };
    }
    assert_eq!(game.ask("get diary.sum"), sum.to_string());
    assert_eq!(game.ask(&format!("get {puddle} wet")), "1");

    game.tell("quit");
    assert!(game.wait().ok().stderr.contains("shutdown after 103"));
}

fn diary_ticks(game: &mut Running) -> u32 {
    game.ask("get diary.ticks").parse().unwrap()
}

#[test]
fn a_library_that_is_unfit_is_named_and_the_match_runs_on() {
    let project = Project::with_module();
    let good = project.build_module("weather", &weather(1));
    project.install("weather", &good);
    let mut game = project.play();
    game.ask("resume");

    let mut offer = |name: &str, library: &[u8], message: &str| {
        project.install(name, library);
        game.wait_for_log(message);
        let before = diary_ticks(&mut game);
        tickwright_testkit::eventually("it runs on", || {
            (diary_ticks(&mut game) > before).then_some(())
        });
    };
    for length in [0, 100, good.len() / 2, good.len() - 1] {
        offer("weather", &good[..length], "it is cut short, or not a library");
    }
    offer("foreign", &project.build_foreign_library(), "its fingerprint is not this program's");

    let mut offer_module = |name: &str, items: &str, message: &str| {
        offer(name, &project.build_module(name, items), message);
    };
    let own_allocator = "fn step(_: &WorldMut) {
        use std::alloc::{GlobalAlloc, Layout, System};
        struct Leaking;
        unsafe impl GlobalAlloc for Leaking {
            unsafe fn alloc(&self, layout: Layout) -> *mut u8 { unsafe { System.alloc(layout) } }
            unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
        }
        #[global_allocator]
        static HEAP: Leaking = Leaking;
    }";
    offer_module("leaker", own_allocator, "it has a `#[global_allocator]` of its own");

    let needs_egg = r#"const DEPENDENCIES: &[&str] = &["egg"];"#;
    let needs_hen = r#"const DEPENDENCIES: &[&str] = &["hen"];"#;
    let needs_nothing = "const DEPENDENCIES: &[&str] = &[];";
    offer_module("hen", needs_egg, "the module hen: it needs the module egg, which is not loaded");
    offer_module("egg", needs_hen, "its dependencies form a circle: egg needs hen needs egg");
    offer_module("egg", needs_nothing, "Swapped in the module egg, the module hen");

    let retyped = weather(1).replace("resource::<Diary>(\"diary\")", "resource::<bool>(\"diary\")");
    offer_module("weather", &retyped, "the state cannot migrate: resource `diary`");

    let panics_in_register = r#"fn register(_: &mut Parts) { panic!("too early") }"#;
    offer_module("clumsy", panics_in_register, "the module clumsy: too early");
    let panics_in_step = r#"fn step(_: &WorldMut) { panic!("oops") }"#;
    offer_module("clumsy", panics_in_step, "Swapped in the rest without the module clumsy");
    let panics_mid_tick = weather(1).replace("ticks += 1;", r#"ticks += 1; panic!("hail")"#);
    offer_module("weather", &panics_mid_tick, "the module weather: it panicked at tick");

    let diary: serde_json::Value = serde_json::from_str(&game.ask("get diary")).unwrap();
    assert_eq!(diary["sum"], diary["ticks"], "no tick was left half done");
}

#[test]
fn a_module_has_the_games_types_only_while_they_are_as_it_was_built_with() {
    let project = Project::with_module();
    project.edit("src/lib.rs", "struct Coin {\n    at", "pub struct Coin {\n    pub at");
    project.edit(
        "extra/Cargo.toml",
        "[dependencies]",
        "[dependencies]\ncoin-race = { path = '..', default-features = false }",
    );
    let mut game = project.play();

    let magnet = "fn step(world: &WorldMut) {
        for coin in &mut world.query::<&mut coin_race::Coin>() {
            coin.at = Vec2::splat(999.0);
        }
    }";
    project.install("extra", &project.build_module("magnet", magnet));
    game.wait_for_log("Swapped in");
    assert!(game.ask("step").contains("`coin_race::Coin` is not registered"));
    game.wait_for_log("Swapped in the rest");

    let uses_coin = "fn register(parts: &mut Parts) { parts.uses::<coin_race::Coin>(\"coin\"); }";
    project.install("extra", &project.build_module("magnet", &format!("{uses_coin} {magnet}")));
    game.wait_for_log("Swapped in");
    game.ask("step");
    assert_eq!(game.ask("get 2 coin.at"), "[999,999]");

    project.edit("src/lib.rs", "pub struct Coin {", "pub struct Coin { pub worth: u8,");
    project.edit("src/lib.rs", "Coin { at }", "Coin { at, worth: 1 }");
    project.install("coin_race", &project.build_library("coin-race"));
    game.wait_for_log("the module magnet: it was built with another `coin`");
    game.wait_for_log("Swapped in the game");
    assert_eq!(game.ask("get 2 coin"), r#"{"worth":0,"at":[999,999]}"#);
}

#[test]
fn a_module_that_is_linked_in_gives_the_same_match_as_one_that_is_loaded() {
    let project = Project::with_module();
    project.install("weather", &project.build_module("weather", &weather(3)));
    let final_hash = |arguments: &str| {
        project.cargo("build");
        let game = project.start(&format!("sim --ticks 200 --home a --json {arguments}"));
        game.wait().json()["hash"].clone()
    };
    let without = final_hash("");
    let loaded = final_hash("--modules modules");
    assert_ne!(loaded, without);

    project.edit("Cargo.toml", "[dependencies]", "[dependencies]\nextra = { path = 'extra' }");
    project.edit(
        "src/lib.rs",
        "rules.setup(start_match);",
        "rules.setup(start_match).module::<extra::Extra>();",
    );
    let linked = final_hash("");
    assert_eq!(linked, loaded);
}
