//! The console on standard input, and Redoubt's part of the debug overlay.

use crate::*;
use tickwright::{Canvas, Game, Tuning, View, egui};
use tickwright_testkit::Running;

const PLAY: &str = "play --headless --console --json";

/// Returns the tick.
fn pause(game: &mut Running) -> u64 {
    game.ask("pause on").strip_prefix("paused at tick ").unwrap().parse().unwrap()
}

fn first(game: &mut Running, component: &str) -> String {
    game.ask(&format!("entities {component}")).split(' ').next().unwrap().into()
}

#[test]
fn the_world_is_read_and_changed_and_the_replay_has_it_all() {
    let folder = folder();
    let mut game = folder.start(&format!("{PLAY} --record a.replay --sync-test"));
    let start = pause(&mut game);
    let all = game.ask("entities");
    let beam = first(&mut game, "beam");
    assert!(
        all.lines().count() > 40
            && all.lines().all(|line| line.starts_with(|it: char| it.is_ascii_digit()))
    );

    assert_eq!(game.ask(&format!("set {beam} condition.health 0.25")), "condition.health = 0.25");
    assert_eq!(game.ask(&format!("get {beam} condition.health")), "0.25");
    game.ask("set treasuries.0.stock {\"metal\": 7}");
    assert!(game.ask("get treasuries.0.stock.metal").starts_with("7."));
    assert_eq!(game.ask(&format!("kill {beam}")), format!("killed {beam}"));
    assert!(!game.ask("entities").lines().any(|line| line.starts_with(&format!("{beam} "))));
    let made = game
        .ask("spawn {\"owner\": {\"seat\": 1, \"tick\": 0, \"index\": 0}}")
        .replace("spawned ", "");
    assert_eq!(game.ask(&format!("get {made} owner.seat")), "1");
    assert_eq!(pause(&mut game), start + 4, "each took a frame");

    let device = first(&mut game, "device");
    for (line, refusal) in [
        (format!("kill {beam}"), format!("there is no entity `{beam}`")),
        (format!("set {device} device.kind 999"), "".into()),
        (
            format!("set {device} condition.helth 1"),
            "there is no field `helth`; there are: ".into(),
        ),
        (format!("set {device} condition {{\"helth\": 1}}"), "did you mean `health`?".into()),
        (format!("set {device} condition.health 1e99"), "is not from".into()),
        (format!("set {device} condition.health {{"), "not JSON".into()),
        ("set treasuries []".into(), "".into()),
        ("spawn tank".into(), "this game has no blueprints".into()),
        ("entitys".into(), "did you mean `entities`?".into()),
        ("step -1".into(), "give a number".into()),
        ("hitbox maybe".into(), "neither on nor off".into()),
        ("playSound nothing".into(), "sound `nothing`".into()),
        ("save no/such/folder".into(), "cannot write".into()),
        ("x".repeat(70_000), "longer than 64 KiB".into()),
    ] {
        let answer = game.ask(&line);
        assert!(answer.starts_with("error: ") && answer.contains(&refusal), "{refusal}: {answer}");
    }
    assert_eq!(pause(&mut game), start + 4, "and a refusal takes none");
    assert_eq!(game.ask("step 5"), format!("paused at tick {}", start + 9));
    assert_eq!(game.ask("save a b.save"), format!("saved tick {} as a b.save", start + 9));
    game.tell("quit");
    let played = game.wait().json();
    let saved = tickwright::testing::load::<Redoubt>(&folder.path("a b.save")).unwrap();
    assert_eq!(played["hash"], format!("{:016x}", saved.hash()));
    assert_eq!(folder.run("replay a.replay --headless --json").json()["hash"], played["hash"]);
}

#[test]
fn a_rewind_plays_the_same_inputs_again_under_an_edited_script() {
    let folder = folder();
    let script = |worth: u32| {
        format!(
            "Worth, Total = {worth}, 0 function on_tick() Total += Worth end
            command('total', 'PLUS: tells it', function(plus) return Total + plus end)"
        )
    };
    folder.write("count/script.lua", script(1));
    let mut game = folder.start(&format!("{PLAY} --bot --mod count --record a.replay"));
    let end = pause(&mut game) + 150;
    game.ask("step 150");
    let before = [game.ask("get treasuries"), game.ask("entities")];
    assert_eq!(game.ask("rewind 1.75"), format!("at tick {}", end - 105));
    assert_ne!(game.ask("get treasuries"), before[0]);

    folder.write("count/script.lua", script(10));
    assert_eq!([game.ask("reload"), game.ask("reload")], ["reloaded", "nothing has changed"]);
    assert_eq!(game.ask("seek 99999"), format!("at tick {end}"));
    assert_eq!([game.ask("get treasuries"), game.ask("entities")], before);
    assert_eq!(game.ask("total 0.5"), format!("{}.5", end - 105 + 10 * 105));
    assert!(game.ask("total").contains("script.lua:2: attempt to"));
    assert!(game.ask("help").contains("\ntotal PLUS: tells it"));

    game.ask("seek 0");
    game.ask("branch");
    assert_eq!(game.ask("seek 50"), "at tick 0");
    game.ask("step 70");
    assert_eq!(game.ask("total 0"), "700");
    game.tell("quit");
    let played = game.wait().json();
    let replayed = folder.run("replay a.replay --headless --json").json();
    assert_eq!([&replayed["ticks"], &replayed["hash"]], [&71.into(), &played["hash"]]);
}

#[test]
fn a_guest_reads_and_measures_but_changes_nothing() {
    let folder = folder();
    let mut host =
        folder.start("host --listen 127.0.0.1:0 --net rollback --headless --console --bot --json");
    let mut guest = folder.start(&format!(
        "join {} --headless --console --bot --home b --json",
        host.hear("listening on ")
    ));
    host.hear("joined");
    assert!(guest.ask("entities").starts_with("error: "));
    host.ask("inspect on");
    tickwright_testkit::eventually("the guest may look", || {
        (!guest.ask("entities beam").starts_with("error: ")).then_some(())
    });
    let beam = first(&mut guest, "beam");
    for line in [&*format!("kill {beam}"), "pause", "step", "rewind", "reload"] {
        assert!(guest.ask(line).starts_with("error: only the host"), "{line}");
    }
    assert!(host.ask("rewind").contains("only a local match"));
    host.ask(&format!("kill {beam}"));
    guest.hear(&format!("The host ran: kill {beam}"));

    ["lag 200", "loss 20%", "metrics on"].into_iter().for_each(|line| _ = guest.ask(line));
    let figure = |line: &str, name: &str| {
        line.split_once(name)?.1.split(';').next()?.trim().parse::<f32>().ok()
    };
    for (name, least) in
        [("round trip, ms", 150.0), ("loss, %", 1.0), ("ms a tick", 0.0), ("in, kB/s", 0.0)]
    {
        assert!(
            (0..60).any(|_| figure(&guest.printed(), name).is_some_and(|it| it > least)),
            "{name}"
        );
    }
    ["metrics off", "loss 0"].into_iter().for_each(|line| _ = guest.ask(line));
    assert_eq!(guest.ask("playSound cannon_fire"), "playing cannon_fire, but there is no window");
    host.tell("quit");
    assert!([host, guest].map(|peer| peer.wait().json()).iter().all(|it| it["desyncs"] == 0));
}

#[test]
fn devices_have_hitboxes_and_stores_have_gauges() {
    let table = modded(&[]).unwrap();
    let view = View::new(&table.world, Vec2::ONE);
    let mut canvas = Canvas::new(Vec2::ONE);
    Redoubt::default().draw_hitboxes(&view, &mut canvas);
    let devices = table.world.query::<&Device>().iter().count();
    assert_eq!(canvas.items().len(), devices + field(&table.world).terrain.edges().count());
    let metal = ("Seat 2: metal".into(), Treasury::of(&table.world, RIGHT).stock.metal);
    assert!(Redoubt::gauges(&table.world).contains(&metal));
}

#[test]
fn numbers_that_are_typed_into_the_editor_make_a_mod() {
    let table = modded(&[]).unwrap();
    let ui = egui::Context::default();
    let mut tuning = Tuning::new();
    ui.all_styles_mut(|style| style.animation_time = 0.0);
    let font = include_bytes!("../../../../crates/tickwright-media/assets/Play-Regular.ttf");
    let family = egui::epaint::text::InsertFontFamily {
        family: egui::FontFamily::Proportional,
        priority: egui::epaint::text::FontPriority::Highest,
    };
    ui.add_font(egui::epaint::text::FontInsert::new(
        "font",
        egui::FontData::from_static(font),
        vec![family],
    ));
    let mut show = |events: Vec<egui::Event>| {
        let input = egui::RawInput { events, ..Default::default() };
        let view = View::new(&table.world, Vec2::ONE);
        let mut output = ui.run_ui(input, |ui| Redoubt::default().tune(&view, ui, &mut tuning));
        output.textures_delta.clear();
        tickwright_testkit::texts(&output)
    };
    for (path, typed) in
        [(["Materials", "armour", "HitPoints"], "77"), (["Weapons", "cannon", "ReloadTime"], "2.5")]
    {
        for (step, label) in path.iter().enumerate() {
            show(Vec::new());
            let texts = show(Vec::new());
            let at =
                texts.iter().position(|(text, _)| text == label).unwrap() + usize::from(step == 2);
            tickwright_testkit::click(texts[at].1.center())
                .into_iter()
                .for_each(|event| _ = show(vec![event]));
        }
        show(Vec::new());
        show(vec![egui::Event::Text(typed.into())]);
        show(tickwright_testkit::tap(egui::Key::Enter).into());
    }
    let files: Vec<_> = tuning.iter().map(|(path, text)| (&**path, &**text)).collect();
    let tuned = modded(&files).unwrap();
    let data = tuned.world.data::<Data>();
    assert_eq!(data.material(data.find_material("armour").unwrap()).hit_points, 77.0);
    assert_eq!(data.device(kind(&tuned, "cannon")).gun.as_ref().unwrap().reload_time, 2.5);
}

#[test]
fn a_line_that_no_longer_fits_is_not_run_again() {
    let folder = folder();
    let mut game = folder.start(PLAY);
    let start = pause(&mut game);
    for line in [
        "step 3",
        r#"set 3 beam {"link": 3, "material": 0, "open": [0, 0]}"#,
        &format!("seek {start}"),
    ] {
        assert!(!game.ask(line).starts_with("error"));
    }
    game.ask("kill 3");
    game.ask(r#"spawn {"condition": {"owner": 0, "health": 1, "built": 1, "repairing": false}}"#);
    assert_eq!(game.ask("step 9"), format!("paused at tick {}", start + 11));
    game.hear("is not run again");
}

#[test]
fn a_script_keeps_up_with_a_match_that_runs_flat_out() {
    let folder = folder();
    let mut game = folder.start("sim --console --ticks 20 --json");
    game.tell("kill 0\nget 0\nsave a.save");
    let printed = game.wait().ok().stdout;
    assert!(
        printed.starts_with("killed 0v1\nerror: there is no entity `0`\nsaved tick 2 as"),
        "{printed}"
    );
}

#[test]
fn piped_commands_find_the_same_tick_on_every_run() {
    let folder = folder();
    folder.run("sim --ticks 300 --record a.replay").ok();
    for arguments in ["sim --ticks 300", "replay a.replay --headless", "play --headless"] {
        folder.write("script", "save a\nsave b\nstep 5\nsave c\nquit\n");
        let mut command = folder.command(&format!("{arguments} --console"));
        let ended = command.stdin(std::fs::File::open(folder.path("script")).unwrap()).output();
        let printed = String::from_utf8(ended.unwrap().stdout).unwrap();
        for (name, tick) in [("a", 1), ("b", 1), ("c", 6)] {
            assert!(printed.contains(&format!("saved tick {tick} as {name}\n")), "{printed}");
        }
    }
}

#[test]
fn a_reader_that_comes_late_gets_every_answer() {
    let folder = folder();
    let mut game = folder.start("sim --console --save last.save");
    let once = game.ask("pause\nentities").lines().count() - 1;
    game.tell(&format!("{}quit", "entities\n".repeat(200)));
    // The answers are more than a pipe holds, and none is read until the match is over.
    tickwright_testkit::eventually("it saves", || folder.path("last.save").exists().then_some(()));
    // The game has to outwait a reader, so here there is no condition to wait for.
    std::thread::sleep(std::time::Duration::from_millis(2500));
    assert_eq!(game.wait().ok().stdout.lines().count(), 200 * once);
}
