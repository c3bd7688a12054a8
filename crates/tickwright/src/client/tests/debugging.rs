//! The console and the debug overlay, by mouse and keyboard.

use super::*;

#[test]
fn the_console_completes_remembers_and_keeps_its_keys_from_the_game() {
    let mut player = Player::in_match();
    player.tap(Control::Key(KeyCode::Backquote));
    player.frames(4);
    player.tap(Control::Key(KeyCode::KeyJ));
    assert_eq!(player.after_ticks(4).0, 0);
    for part in ["hitb", "o"] {
        player.feed([Event::Text(part.into())]);
        player.key(Key::Tab);
    }
    player.enter("n");
    player.until(|app| shows("> hitbox on")(app) && app.canvas.texts() == ["hitbox"]);
    assert_eq!(player.app.canvas.items().len(), 3, "with a veil, and the truss's one node");
    player.enter("hitbox off");
    player.until(|app| app.canvas.items().is_empty());
    [Key::ArrowUp, Key::ArrowUp, Key::Enter].into_iter().for_each(|key| player.key(key));
    player.until(|app| app.canvas.texts() == ["hitbox"]);

    for (name, text) in [("debug", "Entities"), ("metrics", "pictures a second")] {
        player.enter(&format!("{name} on"));
        player.until(shows(text));
        player.enter(&format!("{name} off"));
        player.until(|app| !shows(text)(app));
    }
    player.key(Key::Backtick);
    player.tap(Control::Key(KeyCode::KeyJ));
    assert!(player.after_ticks(4).0 > 0 && !shows("> hitbox")(&player.app));
}

#[test]
fn play_sound_reaches_the_mixer() {
    let mut player = Player::at_menu();
    let folder = player.home.path().join("mine");
    std::fs::create_dir_all(folder.join("assets/sounds")).unwrap();
    std::fs::write(folder.join("assets/sounds/beep.wav"), beep()).unwrap();
    let (mixer, _tap) =
        tickwright_media::Mixer::tapped(Default::default(), tickwright_media::Volumes::FULL);
    player.app.mixer = Some(mixer);
    player.app.shell.launcher.shelf.open(vec![folder]).unwrap();
    player.pad(&[Pad::South, Pad::South]);
    player.until(|app| matches!(app.scene, Scene::Play(_)));
    player.tap(Control::Key(KeyCode::Backquote));
    player.frames(4);
    assert_eq!(player.app.mixer.as_ref().unwrap().voice_count(), 0);
    player.enter("playSound beep");
    player.until(|app| app.mixer.as_ref().unwrap().voice_count() == 1);
}

#[test]
fn the_inspector_edits_and_kills_and_the_timeline_takes_that_back() {
    let mut player = Player::debugging();
    player.after_ticks(10);
    player.press("Pause");
    player.until(|app| status(app).paused);
    let start = status(&player.app).confirmed;
    let place = |app: &App| world(app).query::<&Vec2>().iter().next().copied();
    player.press("0v1  place");
    let field =
        player.app.texts.iter().find(|(text, _)| text.starts_with("22.")).unwrap().0.clone();
    player.press(&field);
    player.enter("-5");
    player.until(|app| place(app) == Some(Vec2::new(11.0, -5.0)));
    player.press("Kill");
    player.until(|app| place(app).is_none() && shows("0v1 is gone")(app));
    player.press("Step");
    player.until(|app| status(app).confirmed == start + 3);

    player.press("Back 10 s");
    player.until(|app| place(app) == Some(Vec2::new(11.0, 22.0)));
    let above = player.find("Step").center_top() - egui::vec2(0.0, 18.0);
    player.feed(tickwright_testkit::click(above));
    player.until(|app| status(app).confirmed > Tick(0) && status(app).confirmed < start);
    player.press("Play");
    player.until(|app| place(app).is_none());

    ["Pause", "Back 10 s"].into_iter().for_each(|label| player.press(label));
    player.until(|app| place(app).is_some());
    ["Take over", "Play"].into_iter().for_each(|label| player.press(label));
    player.until(|app| status(app).confirmed > start + 10);
    assert_eq!(place(&player.app), Some(Vec2::new(11.0, 22.0)));
}

#[test]
fn the_pages_show_resources_times_and_gauges_and_tuning_is_live_and_exported() {
    let mut player = Player::debugging();
    for (page, text) in [
        ("Resources", "clicks"),
        ("Systems", "closures in rules"),
        ("Graphs", "jumps so far"),
        ("Network", "no network"),
    ] {
        player.press(page);
        player.until(shows(text));
    }
    player.press("Shapes");
    player.until(|app| app.canvas.texts() == ["hitbox"]);
    ["Data", "Tune"].into_iter().for_each(|label| player.press(label));
    player.until(shows("tuned"));
    player.press("Name of the mod");
    player.enter("mine");
    player.press("Export");
    let exported = std::fs::read_to_string(player.home.path().join("mods/mine/script.lua"));
    assert_eq!(exported.unwrap(), "banner('tuned')");
    player.press("Export");
    player.until(shows("a mod of that name already"));
    player.press("Undo all");
    player.until(|app| !shows("tuned")(app));

    let gone = tempfile::tempdir().unwrap();
    player.app.shell.launcher.shelf.open(vec![gone.path().into()]).unwrap();
    drop(gone);
    player.press("Reload");
    player.until(shows("not reloaded: cannot read the mod"));
    player.app.shell.launcher.desk.board().build = "The build failed\nsrc/lib.rs:3: no".into();
    player.until(shows("src/lib.rs:3: no"));
}

#[test]
fn the_sliders_fake_lag_which_the_graphs_then_show() {
    let mut player = Player::at_menu();
    let venue = Venue::Online(Some("127.0.0.1:0".into()));
    let game = player.app.shell.launcher.start(&MatchOptions::default(), &venue).unwrap();
    let address = game.listening.unwrap().to_string();
    let home = tempfile::tempdir().unwrap();
    let guest = launcher(home.path(), RunOptions::default())
        .join(crate::run::Visit::parse(&address).unwrap())
        .unwrap();
    let _guest = crate::client::link::Link::start(guest).unwrap();
    player.app.shell.enter(Ok(game));
    player.app.scene = Scene::lobby();
    player.until(|app| matches!(app.scene, Scene::Play(_)));
    player.tap(Control::Key(KeyCode::F12));
    player.press("Network");
    for label in ["Fake lag", "Fake loss"] {
        let at = egui::pos2(player.find("Resources").right(), player.find(label).center().y);
        player.feed(tickwright_testkit::click(at));
    }
    for (curve, least) in [(0, 150.0), (1, 1.0)] {
        player.until(|app| {
            app.shell.launcher.desk.board().readings.network[curve].values.back() > Some(&least)
        });
    }
    assert!(shows("round trip, ms")(&player.app) && shows("rollback depth")(&player.app));
}
