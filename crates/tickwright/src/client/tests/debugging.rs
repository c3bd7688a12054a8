//! The console and the debug overlay, by mouse and keyboard.

use super::clicker::{self, START_PLACE, beep, join_config, jumps, place};
use super::player::{Player, is_playing, shows, status, voice_count, world};
use crate::client::app::App;
use crate::client::match_thread::MatchThread;
use crate::devtools::DevTools;
use crate::driver::Driver;
use egui::{Key, pos2, vec2};
use tickwright_media::{Mixer, Sounds, Volumes};
use tickwright_runtime::MatchConfig;
use tickwright_sim::{Tick, Vec2};
use winit::keyboard::KeyCode;

fn with_overlay_open() -> Player {
    let mut player = Player::in_match();
    player.tap_key(KeyCode::F12);
    player
}

fn open_console(player: &mut Player) {
    player.tap_key(KeyCode::Backquote);
    player.run_frames(4);
}

fn draws_hitboxes(app: &App) -> bool {
    app.state.views.canvas().texts() == ["hitbox"]
}

#[test]
fn the_console_completes_remembers_and_keeps_its_keys_from_the_game() {
    let mut player = Player::in_match();
    open_console(&mut player);
    player.tap_key(KeyCode::KeyJ);
    assert_eq!(jumps(player.wait_ticks(4)), 0);

    player.type_text("hitb");
    player.type_key(Key::Tab);
    player.type_text("o");
    player.type_key(Key::Tab);
    player.type_line("n");
    player.wait_until(|app| shows(app, "> hitbox on") && draws_hitboxes(app));
    assert_eq!(
        player.app.state.views.canvas().items().len(),
        3,
        "with the dimming, and the truss's one node"
    );
    player.type_line("hitbox off");
    player.wait_until(|app| app.state.views.canvas().items().is_empty());

    player.type_key(Key::ArrowUp);
    player.type_key(Key::ArrowUp);
    player.type_key(Key::Enter);
    player.wait_until(draws_hitboxes);

    for (command, text) in [("debug", "Entities"), ("metrics", "frames a second")] {
        player.type_line(&format!("{command} on"));
        player.wait_for_text(text);
        player.type_line(&format!("{command} off"));
        player.wait_until(|app| !shows(app, text));
    }

    player.type_key(Key::Backtick);
    player.tap_key(KeyCode::KeyJ);
    assert!(jumps(player.wait_ticks(4)) > 0);
    assert!(!shows(&player.app, "> hitbox"));
}

#[test]
fn play_sound_reaches_the_mixer() {
    let mut player = Player::at_menu();
    let (mixer, _samples) = Mixer::new(Sounds::default(), Volumes::FULL);
    player.app.mixer = Some(mixer);
    let folder = player.home.path().join("mine");
    std::fs::create_dir_all(folder.join("assets/sounds")).unwrap();
    std::fs::write(folder.join("assets/sounds/beep.wav"), beep()).unwrap();
    player.app.state.launcher.mods.select_paths(vec![folder]).unwrap();
    player.start_local_match();
    open_console(&mut player);
    assert_eq!(voice_count(&player.app), 0);

    player.type_line("playSound beep");

    player.wait_until(|app| voice_count(app) == 1);
}

#[test]
fn the_inspector_edits_and_kills_and_the_timeline_takes_that_back() {
    let mut player = with_overlay_open();
    player.wait_ticks(10);
    player.click("Pause");
    player.wait_until(|app| status(app).paused);
    let paused_at = status(&player.app).confirmed;

    // The edit, the kill and the step each take one tick.
    player.click("0v1  place");
    let y_field = player.app.texts.iter().find(|visible| visible.text.starts_with("22.")).unwrap();
    let y_text = y_field.text.clone();
    player.click(&y_text);
    player.type_line("-5");
    player.wait_until(|app| place(world(app)) == Some(Vec2::new(11.0, -5.0)));
    player.click("Kill");
    player.wait_until(|app| place(world(app)).is_none() && shows(app, "0v1 is gone"));
    player.click("Step");
    player.wait_until(|app| status(app).confirmed == paused_at + 3);

    // Played again from before them, the edits happen again.
    player.click("Back 10 s");
    player.wait_until(|app| place(world(app)) == Some(START_PLACE));
    let on_slider = player.find("Step").center_top() - vec2(0.0, 18.0);
    player.click_at(on_slider);
    player.wait_until(|app| status(app).confirmed > Tick(0) && status(app).confirmed < paused_at);
    player.click("Play");
    player.wait_until(|app| place(world(app)).is_none());

    // Once the player has taken over, they do not.
    player.click("Pause");
    player.click("Back 10 s");
    player.wait_until(|app| place(world(app)).is_some());
    player.click("Take over");
    player.click("Play");
    player.wait_until(|app| status(app).confirmed > paused_at + 10);
    assert_eq!(place(world(&player.app)), Some(START_PLACE));
}

#[test]
fn the_pages_show_resources_times_and_gauges() {
    let mut player = with_overlay_open();
    for (page, text) in [
        ("Resources", "clicks"),
        ("Systems", "closures in rules"),
        ("Graphs", "jumps so far"),
        ("Network", "no network"),
    ] {
        player.click(page);
        player.wait_for_text(text);
    }
    player.click("Shapes");
    player.wait_until(draws_hitboxes);
}

#[test]
fn tuning_is_live_and_is_exported_once() {
    let mut player = with_overlay_open();
    player.click("Data");
    player.click("Tune");
    player.wait_for_text("tuned");

    player.click("Name of the mod");
    player.type_line("mine");
    player.click("Export");
    let exported = std::fs::read_to_string(player.home.path().join("mods/mine/script.lua"));
    assert_eq!(exported.unwrap(), "banner('tuned')");
    player.click("Export");
    player.wait_for_text("a mod of that name already");

    player.click("Undo all");
    player.wait_until(|app| !shows(app, "tuned"));
}

#[test]
fn a_failed_reload_and_a_failed_build_are_shown() {
    let mut player = with_overlay_open();
    let removed_mod = tempfile::tempdir().unwrap();
    player.app.state.launcher.mods.select_paths(vec![removed_mod.path().into()]).unwrap();
    drop(removed_mod);
    player.click("Reload");
    player.wait_for_text("not reloaded: cannot read the mod");

    player.app.state.devtools.report.build = "The build failed\nsrc/lib.rs:3: no".into();
    player.wait_for_text("src/lib.rs:3: no");
}

fn newest_network_reading(app: &App, name: &str) -> Option<f32> {
    let curves = &app.state.devtools.report.readings.network;
    let curve = curves.iter().find(|curve| curve.name == name)?;
    curve.values.back().copied()
}

#[test]
fn the_sliders_fake_lag_which_the_graphs_then_show() {
    let mut host = Player::at_menu();
    let address = host.host_on_loopback(&MatchConfig::default());
    let guest_home = tempfile::tempdir().unwrap();
    let mut launcher = clicker::launcher(clicker::run_config(guest_home.path())).unwrap();
    let mut devtools = DevTools::default();
    let guest = Driver::join(&mut launcher, &mut devtools, join_config(&address)).unwrap();
    let _guest = MatchThread::start(guest).unwrap();
    host.wait_until(is_playing);

    host.tap_key(KeyCode::F12);
    host.click("Network");
    for label in ["Fake lag", "Fake loss"] {
        // The end of the second tab is over the middle of the sliders.
        let on_slider = pos2(host.find("Resources").right(), host.find(label).center().y);
        host.click_at(on_slider);
    }

    host.wait_until(|app| newest_network_reading(app, "round trip, ms") > Some(150.0));
    host.wait_until(|app| newest_network_reading(app, "loss, %") > Some(1.0));
    assert!(shows(&host.app, "round trip, ms"));
    assert!(shows(&host.app, "rollback depth"));
}
