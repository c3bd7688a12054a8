//! Held keys, lost focus, and what the player is told.

use super::*;
use crate::client::input::KeyChange;

impl Player {
    /// As the window passes a key on.
    fn change_key(&mut self, code: KeyCode, key: Key, change: KeyChange) {
        if self.app.shell.input.key(&self.app.ui, code, change) {
            let [press, release] = tickwright_testkit::tap(key);
            self.feed([if matches!(change, KeyChange::Released) { release } else { press }]);
        }
        self.frames(3);
    }
}

#[test]
fn a_key_that_is_held_from_the_match_or_from_another_window_presses_nothing() {
    for (first, then) in
        [(KeyChange::Pressed, KeyChange::Repeated), (KeyChange::FoundDown, KeyChange::Pressed)]
    {
        let mut player = Player::in_match();
        let keys = [(KeyCode::ArrowDown, Key::ArrowDown), (KeyCode::Space, Key::Space)];
        for (code, key) in keys {
            player.change_key(code, key, first);
        }
        player.pad(&[Pad::Start]);
        for (code, key) in keys {
            player.change_key(code, key, then);
            player.change_key(code, key, KeyChange::Released);
        }
        assert!(matches!(player.app.scene, Scene::Pause) && player.app.shell.message.is_none());
        // "Resume" still has the focus.
        player.change_key(KeyCode::Space, Key::Space, KeyChange::Pressed);
        assert!(matches!(player.app.scene, Scene::Play(None)));
    }
}

#[test]
fn in_a_menu_a_held_arrow_moves_on_and_a_held_space_chooses_once() {
    let mut player = Player::at_menu();
    for change in [KeyChange::Pressed, KeyChange::Repeated, KeyChange::Repeated] {
        player.change_key(KeyCode::Space, Key::Space, change);
    }
    assert!(matches!(player.app.scene, Scene::Setup(_)));
    player.pad(&[Pad::East]);

    for change in [KeyChange::Pressed, KeyChange::Repeated, KeyChange::Released] {
        player.change_key(KeyCode::ArrowDown, Key::ArrowDown, change);
    }
    player.pad(&[Pad::South]);
    assert!(matches!(player.app.scene, Scene::Join(_)));
}

#[test]
fn without_the_focus_a_pad_is_let_go_and_not_heard() {
    let mut player = Player::in_match();
    player.app.shell.input.push(&player.app.ui, Pad::AimRight, 0.1);
    player.app.shell.input.push(&player.app.ui, Pad::North, 1.0);
    player.after_ticks(3);
    player.app.shell.input.set_focus(&player.app.ui, false);
    let cursor = player.app.shell.input.pad_cursor(&player.app.ui).unwrap();
    let before = player.after_ticks(6);
    player.pad(&[Pad::South, Pad::North, Pad::Start]);
    player.app.shell.input.set_focus(&player.app.ui, true);
    assert_eq!(player.after_ticks(6), before);
    assert_eq!(player.app.shell.input.pad_cursor(&player.app.ui), Some(cursor));
}

#[test]
fn settings_that_cannot_be_stored_are_reported_over_the_match() {
    let mut player = Player::at_menu();
    std::fs::create_dir(player.home.path().join("settings.json")).unwrap();
    player.app.shell.launcher.settings.current.name = "Ann".into();
    player.pad(&[Pad::South, Pad::South]);
    player.until(|app| matches!(app.scene, Scene::Play(_)));
    player.frames(3);
    assert!(shows("settings.json")(&player.app));
}

/// Makes the mistakes of a first game.
#[derive(Default)]
struct Careless;

impl Game for Careless {
    const NAME: &str = "careless";
    const ACTIONS: &[(&str, &str)] = &[("jump", "Space"), ("confirm", "Enter"), ("spare", "")];
    type Input = bool;
    type Command = ();

    fn rules(_: &mut Rules<Self>) {}

    fn control(&mut self, view: &View, actions: &Actions, orders: &mut Orders<Self>) {
        orders.input = actions.held("jmup") || actions.held("spare");
        assert_eq!([view.label("confrim"), view.label("spare")], [""; 2]);
    }
}

#[test]
fn a_misspelt_action_and_a_key_that_the_engine_has_too_are_named() {
    let home = tempfile::tempdir().unwrap();
    let options = RunOptions { home: Some(home.path().into()), ..RunOptions::default() };
    let mut launcher = Launcher::new(tickwright_mods::program::<Careless>(), options).unwrap();
    let game = launcher.start(&MatchOptions::default(), &Venue::Local).unwrap();
    let mut player = Player { app: App::new(launcher, Some(game)).unwrap(), viewport: HD, home };
    player.until(shows("Enter is bound to `confirm` and also to the engine's `chat`"));
    player.until(shows("no action `jmup`; did you mean `jump`?"));
    player.until(shows("no action `confrim`; did you mean `confirm`?"));
    assert!(!shows("spare")(&player.app) && !shows("replay_pause")(&player.app));
}
