use crate::*;
use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};

/// `EXTRA` is the rest of the module's methods and constants.
const MODULE: &str = r#"
    use tickwright::*;
    #[derive(Clone, Default, Serialize, Deserialize)]
    pub struct Diary { ticks: u32, sum: u32, events: Vec<String> }
    #[derive(Clone, Serialize, Deserialize)]
    struct Wet(u8);
    pub struct It;
    export_module!(It);
    fn note(world: &WorldMut, event: &str) { world.resource_mut::<Diary>().events.push(event.into()) }
    impl Module for It {
        const NAME: &str = "TITLE";
        EXTRA
    }"#;

fn weather(rate: u32, fault: &str) -> String {
    format!(
        r#"fn register(parts: &mut Parts) {{
            parts.resource::<Diary>("diary").component::<Wet>("wet");
            parts.system(|world| world.resource_mut::<Diary>().sum += {rate});
            parts.command("rain", "soaks something", |world, _| Ok(world.spawn((Wet({rate}),)).to_string()));
        }}
        fn initialise(world: &WorldMut) {{ note(world, "initialise {rate}") }}
        fn step(world: &WorldMut) {{ world.resource_mut::<Diary>().ticks += 1; {fault} }}
        fn unload(world: &WorldMut) {{ note(world, "unload {rate}") }}
        fn reload(world: &WorldMut) {{ note(world, "reload {rate}") }}
        fn shutdown(world: &World) {{ eprintln!("shutdown after {{}}", world.resource::<Diary>().ticks) }}"#
    )
}

impl Project {
    fn with_module() -> Self {
        let project = Self::new();
        project.edit("Cargo.toml", "[workspace]", "[workspace]\nmembers = ['extra']");
        let manifest = std::fs::read_to_string(project.path("Cargo.toml")).unwrap();
        let manifest = manifest.split("[features]").next().unwrap().replace("coin-race", "extra");
        ["extra/src", "modules"]
            .into_iter()
            .for_each(|it| std::fs::create_dir_all(project.path(it)).unwrap());
        std::fs::write(project.path("extra/Cargo.toml"), manifest).unwrap();
        std::fs::write(project.path("extra/src/lib.rs"), "").unwrap();
        project
    }

    fn library(&self, package: &str) -> Vec<u8> {
        self.cargo(&format!("rustc --lib --crate-type cdylib -p {package}"));
        let name = format!("debug/{DLL_PREFIX}{}{DLL_SUFFIX}", package.replace('-', "_"));
        std::fs::read(Path::new(TARGET).join(name)).unwrap()
    }

    fn module(&self, name: &str, extra: &str) -> Vec<u8> {
        std::fs::write(
            self.path("extra/src/lib.rs"),
            MODULE.replace("TITLE", name).replace("EXTRA", extra),
        )
        .unwrap();
        self.library("extra")
    }

    fn drop_in(&self, name: &str, library: &[u8]) {
        std::fs::write(self.path("draft"), library).unwrap();
        std::fs::rename(
            self.path("draft"),
            self.path(&format!("modules/{DLL_PREFIX}{name}{DLL_SUFFIX}")),
        )
        .unwrap();
    }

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
    let builds = [1, 10].map(|rate| project.module("weather", &weather(rate, "")));
    project.drop_in("weather", &builds[0]);
    game.hear("Swapped in the module weather");
    let puddle = game.ask("rain");
    project.drop_in("weather", &builds[1]);
    game.hear("Swapped in the module weather");
    game.ask("step 2");
    let diary = r#"{"ticks":3,"sum":21,"events":["initialise 1","unload 1","reload 10"]}"#;
    assert_eq!(game.ask("get diary"), diary);

    let own = project.library("coin-race");
    let mut sum = 21;
    let mut rate = 10;
    for swap in 0..100 {
        let before = [game.ask("get 1"), game.ask("entities")];
        if swap % 3 == 2 {
            project.drop_in("coin_race", &own);
        } else {
            project.drop_in("weather", &builds[swap % 3]);
            rate = [1, 10][swap % 3];
        }
        game.hear("Swapped in ");
        assert_eq!([game.ask("get 1"), game.ask("entities")], before);
        game.ask("step");
        sum += rate;
    }
    assert_eq!(
        [game.ask("get diary.sum"), game.ask(&format!("get {puddle} wet"))],
        [sum.to_string(), "1".into()]
    );
    game.tell("quit");
    assert!(game.wait().ok().stderr.contains("shutdown after 103"));
}

#[test]
fn a_library_that_is_unfit_is_named_and_the_match_runs_on() {
    let project = Project::with_module();
    let good = project.module("weather", &weather(1, ""));
    project.drop_in("weather", &good);
    let mut game = project.play();
    game.ask("resume");
    let mut offer = |name: &str, library: &[u8], message: &str| {
        project.drop_in(name, library);
        game.hear(message);
        let before: u32 = game.ask("get diary.ticks").parse().unwrap();
        tickwright_testkit::eventually("it runs on", || {
            (game.ask("get diary.ticks").parse::<u32>().unwrap() > before).then_some(())
        });
    };
    for length in [0, 100, good.len() / 2, good.len() - 1] {
        offer("weather", &good[..length], "it is cut short, or not a library");
    }
    let stranger = r#"#[no_mangle] extern "C" fn tickwright_entry_2_it() -> Entry { Entry(7, true, 0) }
        #[repr(C)] struct Entry(u64, bool, usize);"#;
    std::fs::write(project.path("stranger.rs"), stranger).unwrap();
    assert!(
        project
            .command("rustc", "--crate-type cdylib stranger.rs -o stranger")
            .status()
            .unwrap()
            .success()
    );
    offer(
        "stranger",
        &std::fs::read(project.path("stranger")).unwrap(),
        "its fingerprint is not this program's",
    );

    let own_heap = "fn step(_: &WorldMut) {
        use std::alloc::{GlobalAlloc, Layout, System};
        struct Hoarding;
        unsafe impl GlobalAlloc for Hoarding {
            unsafe fn alloc(&self, layout: Layout) -> *mut u8 { unsafe { System.alloc(layout) } }
            unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
        }
        #[global_allocator]
        static HEAP: Hoarding = Hoarding;
    }";
    offer(
        "hoarder",
        &project.module("hoarder", own_heap),
        "it has a `#[global_allocator]` of its own",
    );

    let needs = |name: &str, other: &str| {
        project.module(name, &format!("const DEPENDENCIES: &[&str] = &[{other}];"))
    };
    offer(
        "hen",
        &needs("hen", "\"egg\""),
        "the module hen: it needs the module egg, which is not loaded",
    );
    offer(
        "egg",
        &needs("egg", "\"hen\""),
        "its dependencies form a circle: egg needs hen needs egg",
    );
    offer("egg", &needs("egg", ""), "Swapped in the module egg, the module hen");

    let reshaped =
        weather(1, "").replace("resource::<Diary>(\"diary\")", "resource::<bool>(\"diary\")");
    offer(
        "weather",
        &project.module("weather", &reshaped),
        "the state cannot migrate: resource `diary`",
    );
    let clumsy = "fn register(_: &mut Parts) { panic!(\"too early\") }";
    offer("clumsy", &project.module("clumsy", clumsy), "the module clumsy: too early");
    let clumsy = "fn step(_: &WorldMut) { panic!(\"oops\") }";
    offer(
        "clumsy",
        &project.module("clumsy", clumsy),
        "Swapped in the rest without the module clumsy",
    );
    offer(
        "weather",
        &project.module("weather", &weather(1, "panic!(\"hail\")")),
        "the module weather: it panicked at tick",
    );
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
    let magnet = "fn step(world: &WorldMut) { world.query::<&mut coin_race::Coin>().iter().for_each(|it| it.at = Vec2::splat(999.0)) }";
    project.drop_in("extra", &project.module("magnet", magnet));
    game.hear("Swapped in");
    assert!(game.ask("step").contains("`coin_race::Coin` is not registered"));
    game.hear("Swapped in the rest");

    let uses = "fn register(parts: &mut Parts) { parts.uses::<coin_race::Coin>(\"coin\"); }";
    project.drop_in("extra", &project.module("magnet", &format!("{uses} {magnet}")));
    game.hear("Swapped in");
    game.ask("step");
    assert_eq!(game.ask("get 2 coin.at"), "[999,999]");

    project.edit("src/lib.rs", "pub struct Coin {", "pub struct Coin { pub worth: u8,");
    project.edit("src/lib.rs", "Coin { at }", "Coin { at, worth: 1 }");
    project.drop_in("coin_race", &project.library("coin-race"));
    game.hear("the module magnet: it was built with another `coin`");
    game.hear("Swapped in the game");
    assert_eq!(game.ask("get 2 coin"), r#"{"worth":0,"at":[999,999]}"#);
}

#[test]
fn a_module_that_is_linked_in_gives_the_same_match_as_one_that_is_loaded() {
    let project = Project::with_module();
    project.drop_in("weather", &project.module("weather", &weather(3, "")));
    let hash = |arguments: &str| {
        project.cargo("build");
        project.start(&format!("sim --ticks 200 --home a --json {arguments}")).wait().json()["hash"]
            .clone()
    };
    let without = hash("");
    let loaded = hash("--modules modules");
    project.edit("Cargo.toml", "[dependencies]", "[dependencies]\nextra = { path = 'extra' }");
    project.edit(
        "src/lib.rs",
        "rules.setup(line_up);",
        "rules.setup(line_up).module::<extra::It>();",
    );
    assert!(hash("") == loaded && loaded != without);
}
