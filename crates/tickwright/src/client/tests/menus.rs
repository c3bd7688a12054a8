//! The menus, by gamepad, and the settings that they keep.

use super::clicker::{self, Clicker, beep, jumps};
use super::player::{Player, game, is_playing, shows, status, voice_count, window_launcher, world};
use crate::client::Screen;
use crate::client::app::App;
use crate::client::input::bindings;
use tickwright_media::Pad::{Down, East, Left, North, Right, South, Start, Up};
use tickwright_media::{Control, Mixer, Sounds, Volumes};
use tickwright_mods::Scripts;
use tickwright_runtime::settings::Volume;
use tickwright_runtime::{Launcher, RunConfig};
use winit::keyboard::KeyCode;

#[test]
fn a_gamepad_alone_pauses_saves_leaves_loads_and_watches_the_replay() {
    let mut player = Player::in_match();
    player.wait_ticks(20);
    player.tap_pad(&[Start]);
    player.wait_until(|app| app.screen() == Screen::Pause && status(app).paused);
    let paused_at = world(&player.app).tick();

    player.tap_pad(&[Down, South]); // Save the match
    player.tap_pad(&[Down, Down, Down, South]); // Leave the match
    assert_eq!(player.app.screen(), Screen::MainMenu);
    assert_eq!(player.app.state.last_summary.as_ref().unwrap().status.confirmed, paused_at);

    player.tap_pad(&[Down, Down, Down, South]); // Replays
    player.tap_pad(&[South]); // The newest
    player.wait_until(is_playing);
    player.tap_pad(&[Right]); // Ten seconds on, which is past its end
    player.wait_until(|app| world(app).tick() == paused_at);
    player.tap_pad(&[Start, Down, Down, Down, South]); // Leave the match

    player.tap_pad(&[South]); // Play
    player.tap_pad(&[Down, South]); // Load a saved match
    player.tap_pad(&[South]); // The newest
    player.wait_until(is_playing);
    assert!(world(&player.app).tick() >= paused_at);
    assert!(status(&player.app).seat.is_some());
}

fn controls_of_jump(launcher: &Launcher) -> Vec<Control> {
    let mut bindings = bindings::load(launcher).unwrap();
    bindings.controls_mut("jump").unwrap().clone()
}

#[test]
fn a_rebound_key_and_a_changed_volume_work_and_are_there_next_time() {
    let mut player = Player::at_menu();
    player.tap_pad(&[Down, Down, Down, Down, Down, South]); // Settings
    player.tap_pad(&[Up, Up, Left]); // Less ambience
    player.tap_pad(&[Down, Down, South]); // Controls
    player.tap_pad(&[South]); // Jump
    player.tap_key(KeyCode::KeyK);
    player.run_frames(3);
    player.tap_pad(&[East, East]);
    assert_eq!(player.app.screen(), Screen::MainMenu);

    let next_time = window_launcher::<Clicker>(player.home.path());
    assert_eq!(next_time.settings.current.audio.ambience, Volume(95.0));
    assert_eq!(controls_of_jump(&next_time), [Control::Key(KeyCode::KeyK), Control::Pad(North)]);

    player.start_local_match();
    player.tap_key(KeyCode::KeyJ);
    assert_eq!(jumps(player.wait_ticks(4)), 0);
    player.tap_key(KeyCode::KeyK);
    assert!(jumps(player.wait_ticks(4)) > 0);
}

#[test]
fn a_binding_to_an_unknown_key_is_refused() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("settings.json");
    std::fs::write(&path, r#"{"bindings": {"jump": ["KeyK", "KeyQQ"]}}"#).unwrap();
    let complaint = "bindings.jump[1]: `KeyQQ` is not a key or a button";

    // A file that is named has to be faultless.
    let config = RunConfig { settings_file: Some(path), ..clicker::run_config(home.path()) };
    let Err(error) = clicker::launcher(config) else { panic!("the settings were taken") };
    assert!(error.to_string().contains(complaint), "{error}");

    // With that of the home folder, the player is told and the action keeps its defaults.
    let mut player = Player::at_menu_in(home);
    player.wait_for_text(complaint);
    let defaults = [Control::Key(KeyCode::KeyJ), Control::Pad(North)];
    assert_eq!(controls_of_jump(&player.app.state.launcher), defaults);
}

#[test]
fn settings_that_cannot_be_stored_are_reported_over_the_match() {
    let mut player = Player::at_menu();
    std::fs::create_dir(player.home.path().join("settings.json")).unwrap();
    player.app.state.launcher.settings.current.name = "Ann".into();

    player.start_local_match();
    player.run_frames(3);

    assert!(shows(&player.app, "settings.json"));
}

fn has_only_the_dot_sprite(app: &App) -> bool {
    app.state.sprites.names().eq(["dot"])
}

fn has_logged(app: &App, text: &str) -> bool {
    game(app).log.iter().any(|entry| entry.notice.to_string().contains(text))
}

#[test]
fn a_mod_is_picked_in_the_menu_and_its_edited_script_sprite_and_sound_are_taken_up() {
    let mut player = Player::at_menu();
    let (mixer, _samples) = Mixer::new(Sounds::default(), Volumes::FULL);
    player.app.mixer = Some(mixer);
    let folder = player.home.path().join("mods/mine");
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    };
    write("script.lua", b"banner('first')");

    player.tap_pad(&[South]); // Play
    player.tap_pad(&[Up, South]); // Mods
    player.tap_pad(&[South]); // The only one
    player.tap_pad(&[Down, South]); // Back
    player.tap_pad(&[South]); // Start
    player.wait_until(is_playing);
    player.wait_until(|app| Scripts::banners(world(app)) == ["first"]);

    let dot = b"<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'/>";
    write("assets/textures/dot.svg", dot);
    write("assets/sounds/beep.wav", &beep());
    write("script.lua", b"banner('second') function Update() cue('beep') end");
    player.wait_until(|app| Scripts::banners(world(app)) == ["second"]);
    player.wait_until(|app| has_only_the_dot_sprite(app) && voice_count(app) > 0);

    // A broken image is reported, and the old one stays.
    write("assets/textures/dot.svg", b"<svg");
    player.wait_until(|app| has_logged(app, "mine/assets/textures/dot.svg"));
    assert!(has_only_the_dot_sprite(&player.app));
}
