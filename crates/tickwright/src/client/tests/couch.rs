//! Several players at one machine: joining, their devices, their views and their gamepads' loss.

use super::clicker;
use super::player::{HD, Player, STOCK, game, is_playing, shows, status, world};
use super::sprint::{Course, Sprint};
use crate::client::app::App;
use crate::client::input::Device;
use crate::devtools::DevTools;
use crate::driver::Driver;
use egui::{Align2, Area, Id, Pos2};
use tickwright_media::{Control, Pad, PadChange, PadEvent};
use tickwright_net::Request;
use tickwright_runtime::{Launcher, MatchConfig, RunConfig, Venue};
use tickwright_sim::{
    Actions, Canvas, Color, Entity, Game, Interest, MatchOption, Orders, Rules, Screen, Seat, Tick,
    Vec2, View, World,
};
use winit::event::{ElementState, MouseButton};
use winit::keyboard::KeyCode;

/// Notes each seat's orders as text, and draws what its view has told it. It knows nothing of split
/// screens.
#[derive(Default)]
struct Notebook<const IS_SHARED: bool> {
    frames_drawn: u32,
}

type Split = Notebook<false>;
type Shared = Notebook<true>;

impl<const IS_SHARED: bool> Game for Notebook<IS_SHARED> {
    const NAME: &str = "notebook";
    const SCREEN: Screen = if IS_SHARED { Screen::Shared } else { Screen::Split };
    const ACTIONS: &[(&str, &str)] = &[
        ("jump", "Space PadNorth"),
        ("end", "KeyE"),
        ("level", "KeyR"),
        ("click", if IS_SHARED { "" } else { "MouseLeft" }),
    ];
    const OPTIONS: &[MatchOption] = Sprint::OPTIONS;
    type Input = bool;
    type Command = String;

    fn rules(rules: &mut Rules<Self>) {
        rules.data::<Course>();
        rules.resource::<Vec<String>>("notes").resource::<u32>("held").system(|step| {
            *step.resource_mut::<u32>() =
                step.seats().map(|seat| u32::from(step.input(seat))).sum();
            for (seat, note) in step.commands() {
                step.resource_mut::<Vec<String>>().push(format!("{} {note}", seat.0));
                if note == "end" {
                    step.finish(None);
                } else if note == "level" {
                    step.next_level("second");
                }
            }
        });
    }

    fn control(&mut self, _: &View, actions: &Actions, orders: &mut Orders<Self>) {
        orders.input = actions.held("jump");
        for action in ["jump", "end", "level"] {
            if actions.pressed(action) {
                orders.command(action.into());
            }
        }
        if actions.pressed("click")
            && let Some(pixel) = actions.pointer
        {
            orders.command(format!("click {:.0}", pixel.x));
        }
    }

    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        assert_eq!(view.before.level().number, view.level().number);
        self.frames_drawn += 1;
        let seat = view.seat.map(|seat| seat.0);
        let labels: Vec<_> = view.seats().map(|seat| view.label_for(seat, "jump")).collect();
        canvas.text(
            format!("{seat:?} {} {labels:?}", view.viewport.x),
            Vec2::ZERO,
            1.0,
            Color::WHITE,
        );
        canvas.text(self.frames_drawn.to_string(), Vec2::ZERO, 1.0, Color::WHITE);
    }

    fn hud(&mut self, view: &View, ui: &mut egui::Ui, orders: &mut Orders<Self>) {
        let area = Area::new(Id::unique("corner")).anchor(Align2::RIGHT_BOTTOM, [0.0, 0.0]);
        area.show(ui.ctx(), |ui| {
            let button = egui::Button::new(format!("Ring {:?}", view.seat.map(|seat| seat.0)));
            if ui.add_sized([200.0, 80.0], button).clicked() {
                orders.command("ring".into());
            }
        });
    }
}

/// In a match of `seats`, of which `local_players` are at this machine.
fn start<G: Game>(local_players: usize, seats: u16, venue: &Venue) -> Player {
    let home = tempfile::tempdir().unwrap();
    let config = RunConfig { has_window: true, ..clicker::run_config(home.path()) };
    let mut launcher = Launcher::new(tickwright_mods::program::<G>(), config).unwrap();
    launcher.players = (0..local_players).collect();
    let mut devtools = DevTools::default();
    let config = MatchConfig { players: Some(seats), ..MatchConfig::default() };
    let driver = Driver::host(&mut launcher, &mut devtools, &config, venue).unwrap();

    let mut player = Player::new(App::new(launcher, devtools, Some(driver), STOCK).unwrap(), home);
    game(&player.app).request(Request::FillWithBots);
    player.wait_until(is_playing);
    player.run_frames(3);
    player
}

impl Player {
    fn change_pad(&mut self, pad: usize, change: PadChange) {
        self.app.state.input.on_pad(&self.app.gui, PadEvent { pad, change });
    }

    fn tap_on_pad(&mut self, pad: usize, part: Pad) {
        self.change_pad(pad, PadChange::Moved(part, 1.0));
        self.change_pad(pad, PadChange::Moved(part, 0.0));
        self.run_frames(6);
    }

    /// As the window passes it on: to the game's devices, and to egui.
    fn click_pixel(&mut self, pixel: Pos2) {
        self.app.state.input.on_pointer(Some(Vec2::new(pixel.x, pixel.y)));
        self.tap(Control::Mouse(MouseButton::Left));
        self.click_at(pixel / self.app.gui.pixels_per_point());
    }

    #[track_caller]
    fn wait_for_notes(&mut self, expected: &[&str]) {
        self.wait_until(|app| notes(app).len() >= expected.len());
        assert_eq!(notes(&self.app), expected);
    }

    /// The first text that each view has drawn.
    fn drawn(&mut self) -> Vec<String> {
        self.run_frames(1);
        self.app.state.views.panes().iter().map(|pane| pane.canvas.texts()[0].clone()).collect()
    }
}

fn notes(app: &App) -> Vec<String> {
    world(app).resource::<Vec<String>>().clone()
}

/// By the value of the game's that has the first view.
fn frames_drawn(app: &App) -> u32 {
    app.state.views.canvas().texts()[1].parse().unwrap()
}

fn devices(app: &App) -> Vec<Device> {
    app.state.input.couch.players.iter().map(|player| player.device).collect()
}

fn hud_text_centre(app: &App, text: &str) -> Pos2 {
    app.state.views.hud_texts().find(|shown| shown.galley.text() == text).unwrap().rect.center()
}

#[test]
fn a_spare_device_joins_and_leaves_by_its_button_and_the_first_players_own_does_not() {
    let mut player = Player::at_menu();
    player.tap_on_pad(1, Pad::South); // Play
    player.tap_on_pad(1, Pad::West);
    player.tap_on_pad(2, Pad::North);
    assert_eq!(devices(&player.app), [Device::All]);

    player.tap_on_pad(2, Pad::West);
    for _ in 0..2 {
        player.tap_key(KeyCode::F2);
        player.run_frames(3);
    }
    let four = [Device::Gamepad, Device::Gamepad, Device::LeftKeys, Device::RightKeys];
    assert_eq!(devices(&player.app), four);
    assert!(shows(&player.app, "Player 4"));

    player.tap_on_pad(2, Pad::West);
    player.tap_key(KeyCode::F2);
    player.run_frames(3);
    assert_eq!(devices(&player.app), [Device::Gamepad, Device::Keyboard]);
    assert_eq!(player.app.state.launcher.players, [0, 2]);
}

#[test]
fn a_gamepad_that_has_left_can_join_again_and_the_first_player_stays() {
    let mut player = Player::at_menu();
    player.click("Play");
    player.tap_on_pad(1, Pad::West);
    player.tap_on_pad(1, Pad::Down);
    crate::client::local_players::remove(&mut player.app.state, 0);
    assert_eq!(devices(&player.app), [Device::Keyboard, Device::Gamepad]);

    player.tap_on_pad(1, Pad::West);
    assert_eq!(devices(&player.app), [Device::All]);
    player.tap_on_pad(1, Pad::West);
    assert_eq!(devices(&player.app), [Device::Keyboard, Device::Gamepad]);
}

#[test]
fn on_a_split_screen_each_has_a_view_a_pointer_and_a_hud() {
    let mut player = start::<Split>(2, 2, &Venue::Local);
    player.change_pad(7, PadChange::Plugged);
    player.wait_ticks(2);
    let labels = r#"["Space", "Pad North"]"#;
    assert_eq!(player.drawn(), [format!("Some(0) 638 {labels}"), format!("Some(1) 637 {labels}")]);

    // The mouse does nothing in the other half, and the cursor starts in the middle of its own.
    player.click_pixel(hud_text_centre(&player.app, "Ring Some(1)"));
    player.click_pixel(Pos2::new(900.0, 300.0));
    player.click_pixel(Pos2::new(100.0, 300.0));
    player.wait_for_notes(&["0 click 100"]);
    player.tap_on_pad(7, Pad::South);
    player.wait_for_notes(&["0 click 100", "1 click 318"]);

    let own_button = hud_text_centre(&player.app, "Ring Some(0)");
    assert!(own_button.x < HD.x / 2.0 && own_button.x > HD.x / 3.0, "{own_button}");
    player.click_pixel(own_button);
    player.wait_for_notes(&["0 click 100", "1 click 318", "0 ring"]);

    let button = hud_text_centre(&player.app, "Ring Some(1)");
    let cursor = |app: &App| app.state.input.couch.players[1].cursor().unwrap();
    for (part, axis, goal) in [(Pad::AimRight, 0, button.x), (Pad::AimDown, 1, button.y)] {
        player.change_pad(7, PadChange::Moved(part, 0.7));
        player.wait_until(|app| cursor(app)[axis] >= goal - 20.0);
        player.change_pad(7, PadChange::Moved(part, 0.0));
    }
    player.run_frames(3);
    player.tap_on_pad(7, Pad::South);
    player.wait_for_notes(&["0 click 100", "1 click 318", "0 ring", "1 ring"]);
}

#[test]
fn two_share_a_screen_and_a_keyboard_until_a_gamepad_comes() {
    let mut player = start::<Shared>(2, 2, &Venue::Local);
    assert_eq!(player.drawn(), [r#"Some(0) 1280 ["Space", "."]"#]);
    player.tap_key(KeyCode::Space);
    player.wait_for_notes(&["0 jump"]);

    player.change_pad(1, PadChange::Plugged);
    assert_eq!(devices(&player.app), [Device::Keyboard, Device::Gamepad]);
    player.run_frames(1);
    player.tap_key(KeyCode::Period);
    player.tap_on_pad(1, Pad::North);
    player.wait_for_notes(&["0 jump", "1 jump"]);
}

#[test]
fn in_a_game_for_the_mouse_the_right_keys_point_and_click() {
    let mut player = start::<Split>(1, 2, &Venue::Local);
    for key in [KeyCode::Escape, KeyCode::F2] {
        player.tap_key(key);
        player.run_frames(6);
    }
    player.click("Resume");
    player.wait_until(|app| status(app).seats.len() == 2 && !status(app).paused);
    player.wait_ticks(10);

    let left = Control::Key(KeyCode::KeyJ);
    player.app.state.input.on_button(&player.app.gui, left, ElementState::Pressed);
    player.wait_until(|app| app.state.input.couch.players[1].cursor().unwrap().x == 643.0);
    player.tap_key(KeyCode::Period);
    player.wait_for_notes(&["1 click 0"]);
}

#[test]
fn a_friend_takes_a_bots_seat_from_the_pause_menu_and_a_third_in_the_match() {
    let mut player = start::<Split>(1, 3, &Venue::Local);
    player.tap_on_pad(1, Pad::West);
    assert_eq!(devices(&player.app), [Device::All]);

    player.tap_key(KeyCode::Space);
    player.wait_for_notes(&["0 jump"]);
    for part in [Pad::Start, Pad::West, Pad::Start] {
        player.tap_on_pad(1, part);
    }
    player.wait_until(|app| status(app).seats.len() == 2);
    player.run_frames(2);
    player.tap_on_pad(2, Pad::West);
    player.wait_until(|app| status(app).seats.len() == 3);
    assert_eq!(player.drawn().len(), 3);

    player.wait_ticks(10);
    player.tap_on_pad(2, Pad::North);
    player.wait_for_notes(&["0 jump", "2 jump"]);
    player.tap_on_pad(3, Pad::West);
    player.wait_for_text("Every seat is taken");
}

#[test]
fn an_unplugged_gamepad_pauses_a_local_match_until_one_comes() {
    let mut player = start::<Split>(2, 2, &Venue::Local);
    player.wait_for_text("Player 2 needs a gamepad");
    player.change_pad(1, PadChange::Plugged);
    player.wait_ticks(2);

    player.change_pad(1, PadChange::Unplugged);
    player.wait_until(|app| status(app).paused && shows(app, "Player 2's gamepad is unplugged"));
    player.change_pad(2, PadChange::Plugged);
    player.wait_until(|app| !status(app).paused);
    player.tap_on_pad(2, Pad::North);
    player.wait_for_notes(&["1 jump"]);
}

#[test]
fn a_lone_player_whose_gamepad_goes_plays_on_by_a_key() {
    let mut player = Player::in_match();
    player.change_pad(2, PadChange::Unplugged);
    player.wait_ticks(2);
    player.change_pad(1, PadChange::Unplugged);
    player.wait_until(|app| status(app).paused);
    player.tap_key(KeyCode::KeyK);
    player.wait_until(|app| !status(app).paused);
}

#[test]
fn online_an_unplugged_gamepad_only_lets_go() {
    let mut player = start::<Split>(2, 2, &clicker::on_loopback());
    let held = |app: &App| *world(app).resource::<u32>();
    player.change_pad(1, PadChange::Plugged);
    player.change_pad(1, PadChange::Moved(Pad::North, 1.0));
    player.app.state.input.on_button(
        &player.app.gui,
        Control::Key(KeyCode::Space),
        ElementState::Pressed,
    );
    player.wait_until(|app| held(app) == 2);

    player.change_pad(1, PadChange::Unplugged);
    player.wait_until(|app| held(app) == 1);
    player.wait_ticks(5);
    assert!(shows(&player.app, "Player 2's gamepad is unplugged"));
}

#[test]
fn the_second_player_rebinds_a_key_of_their_own_half() {
    let mut player = start::<Shared>(2, 2, &Venue::Local);
    player.tap_key(KeyCode::Escape);
    for label in ["Settings", "Controls", "1 of 2", "Jump"] {
        player.click(label);
    }
    player.tap_key(KeyCode::KeyL);
    player.run_frames(3);
    for label in ["Back", "Back", "Resume"] {
        player.click(label);
    }
    assert_eq!(player.drawn(), [r#"Some(0) 1280 ["Space", "L"]"#]);
    player.tap_key(KeyCode::KeyL);
    player.wait_for_notes(&["1 jump"]);

    let saved = std::fs::read_to_string(player.home.path().join("settings.json")).unwrap();
    let saved: serde_json::Value = serde_json::from_str(&saved).unwrap();
    assert_eq!(saved, serde_json::json!({"players": {"2": {"right_keys": {"jump": ["KeyL"]}}}}));
}

#[test]
fn an_ended_match_stays_in_sight_and_the_next_has_a_fresh_game_value() {
    let mut player = start::<Split>(1, 1, &Venue::Local);
    player.run_frames(200);
    player.tap_key(KeyCode::KeyE);
    player.wait_until(|app| game(app).ended().is_some() && status(app).round > 0);
    assert_eq!(notes(&player.app), ["0 end"]);
    assert_eq!(game(&player.app).lobby_world().unwrap().tick(), Tick(0));
    assert!(frames_drawn(&player.app) > 200);

    game(&player.app).request(Request::Ready(true));
    player.wait_until(|app| game(app).ended().is_none());
    assert_eq!(frames_drawn(&player.app), 1);
    assert!(notes(&player.app).is_empty());

    player.wait_until(is_playing);
    player.wait_ticks(1);
    player.tap_key(KeyCode::Space);
    player.tap_key(KeyCode::KeyE);
    player.wait_until(|app| game(app).ended().is_some() && status(app).round > 1);
    let summary = player.app.state.game.take().unwrap().finish().unwrap();
    assert_eq!(*summary.world.unwrap().resource::<Vec<String>>(), ["0 jump", "0 end"]);
}

#[test]
fn a_new_level_has_a_fresh_game_value() {
    let mut player = start::<Split>(1, 1, &Venue::Local);
    player.tap_key(KeyCode::KeyR);
    player.wait_until(|app| world(app).level().number == 1);
    assert_eq!(frames_drawn(&player.app), 1);
}

/// Each seat has a card that only it may see.
#[derive(Default)]
struct Cards;

impl Game for Cards {
    const NAME: &str = "cards";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<u16>("card", &[]).interest(hide_others_cards).setup(|step| {
            for seat in step.seats() {
                step.spawn_for(seat, (seat.0,));
            }
        });
    }

    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        let cards: Vec<u16> = view.query::<&u16>().iter().copied().collect();
        let seat = view.seat.map(|seat| seat.0);
        canvas.text(format!("{seat:?} {cards:?}"), Vec2::ZERO, 1.0, Color::WHITE);
    }
}

fn hide_others_cards(world: &World, _: Option<Seat>, interest: &mut Interest) {
    for (card, _) in &mut world.query::<(Entity, &u16)>() {
        interest.hide(card);
    }
}

/// Its one card is hidden from everybody.
#[derive(Default)]
struct FaceDown;

impl Game for FaceDown {
    const NAME: &str = "face-down";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.replicated::<u16>("card", &[]).interest(hide_others_cards).setup(|step| {
            step.spawn((7_u16,));
        });
    }
}

#[test]
fn a_lobbys_preview_has_no_secrets() {
    let mut player = Player::of::<FaceDown>(STOCK);
    player.host_on_loopback(&MatchConfig::default());
    player.wait_for_text("Waiting for players");
    let (preview, _) = player.app.state.game.as_mut().unwrap().preview(Vec2::ONE).unwrap();
    assert_eq!(preview.query::<&u16>().iter().count(), 0);
}

#[test]
fn a_replay_shows_a_seat_only_what_it_saw() {
    let mut player = start::<Cards>(1, 2, &Venue::Local);
    player.wait_ticks(10);
    assert!(!game(&player.app).can_watch());

    let state = &mut player.app.state;
    state.leave_match();
    let mut replays = std::fs::read_dir(player.home.path().join("replays")).unwrap();
    let replay = replays.next().unwrap().unwrap().path();
    let launched = Driver::replay(&state.launcher, &mut state.devtools, &replay, None);
    player.app.menus.enter_match(launched, None, &mut player.app.state);
    player.wait_until(|app| game(app).can_watch());
    assert_eq!(player.drawn(), ["None [0, 1]"]);

    for (seat, drawn) in [(Some(Seat(1)), "Some(1) [1]"), (Some(Seat(9)), "None [0, 1]")] {
        let game = player.app.state.game.as_mut().unwrap();
        game.watch(seat);
        assert_eq!(
            game.view(tickwright_sim::Vec2::ONE, &[]).unwrap().0.is_watching,
            seat == Some(Seat(1))
        );
        assert_eq!(player.drawn(), [drawn]);
    }
}
