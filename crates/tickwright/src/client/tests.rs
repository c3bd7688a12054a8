//! The client with everything but a window.

mod debugging;
mod devices;
mod hosting;
mod rooms;

use super::{app::App, scenes::Scene, style};
use crate::cli::{MatchOptions, RunOptions};
use crate::run::{Launcher, Venue};
use crate::*;
use egui::{Event, Key};
use std::time::{Duration, Instant};
use tickwright_media::{Control, Pad};
use tickwright_net::Status;
use winit::{event::MouseButton, keyboard::KeyCode};

const HD: Vec2 = Vec2::new(1280.0, 720.0);

/// Counts the ticks for which `jump` is held, and remembers where its player clicks. Its HUD
/// covers the top left corner.
#[derive(Default)]
struct Clicker;

impl Game for Clicker {
    const NAME: &str = "clicker";
    const ACTIONS: &[(&str, &str)] = &[("jump", "KeyJ PadNorth"), ("click", "MouseLeft")];
    type Input = bool;
    type Command = Vec2;

    fn rules(rules: &mut Rules<Self>) {
        rules.component::<Vec2>("place").state::<physics::Truss>("truss").setup(|step| {
            step.spawn((Vec2::new(11.0, 22.0),));
            step.resource_mut::<physics::Truss>().add_node(Vec2::ZERO, true, None).unwrap();
        });
        rules.resource::<u32>("jumps").resource::<Vec<Vec2>>("clicks").system(|step| {
            *step.resource_mut::<u32>() +=
                u32::from(step.input(Seat(0))) + 1000 * u32::from(step.input(Seat(1)));
            step.resource_mut::<Vec<Vec2>>().extend(step.commands().map(|(_, at)| at));
        });
    }

    fn gauges(world: &World) -> Vec<(String, f32)> {
        vec![("jumps so far".into(), *world.resource::<u32>() as f32)]
    }

    fn draw_hitboxes(&mut self, _: &View, canvas: &mut Canvas) {
        canvas.text("hitbox", Vec2::ZERO, 1.0, Color::WHITE);
    }

    fn tune(&mut self, _: &View, ui: &mut egui::Ui, tuning: &mut Tuning) {
        if ui.button("Tune").clicked() {
            tuning.insert("script.lua".into(), "banner('tuned')".into());
        }
    }

    fn bot(world: &World, bot: &mut Bot, orders: &mut Orders<Self>) {
        orders.input = world.tick() < Tick(20) && bot.seat() == Seat(1) && bot.rng().chance(0.5);
    }

    fn control(&mut self, view: &View, actions: &Actions, orders: &mut Orders<Self>) {
        orders.input = actions.held("jump");
        let clicked = actions.pointer.filter(|_| actions.pressed("click"));
        clicked
            .into_iter()
            .for_each(|pixel| orders.command(Camera::default().to_world(pixel, view.viewport)));
    }

    fn hud(&mut self, _: &View, ui: &mut egui::Ui, _: &mut Orders<Self>) {
        egui::Area::new(egui::Id::unique("hud"))
            .fixed_pos([0.0, 0.0])
            .show(ui.ctx(), |ui| ui.allocate_space([100.0, 100.0].into()));
    }
}

fn launcher(home: &std::path::Path, options: RunOptions) -> Launcher {
    Launcher::new(
        tickwright_mods::program::<Clicker>(),
        RunOptions { home: Some(home.into()), ..options },
    )
    .unwrap()
}

struct Player {
    app: App,
    viewport: Vec2,
    home: tempfile::TempDir,
}

impl Player {
    fn at_menu() -> Self {
        let home = tempfile::tempdir().unwrap();
        let launcher = launcher(home.path(), RunOptions::default());
        let mut player = Self { app: App::new(launcher, None).unwrap(), viewport: HD, home };
        player.frames(3);
        player
    }

    fn in_match() -> Self {
        let mut player = Self::at_menu();
        player.pad(&[Pad::South, Pad::South]);
        player.until(|app| matches!(app.scene, Scene::Play(_)));
        player.frames(3);
        player
    }

    fn frames(&mut self, count: u32) {
        for _ in 0..count {
            self.app.frame(
                Instant::now(),
                self.viewport,
                egui::RawInput { time: None, ..style::offscreen_input(self.viewport, 0.0) },
            );
        }
    }

    #[track_caller]
    fn until(&mut self, done: impl Fn(&App) -> bool) {
        for _ in 0..30_000 {
            if done(&self.app) {
                return;
            }
            self.frames(1);
            std::thread::sleep(Duration::from_millis(2));
        }
        panic!("it never happened");
    }

    /// Lets ticks pass, and returns the jumps of the first seat and the clicks.
    fn after_ticks(&mut self, ticks: u64) -> (u32, Vec<Vec2>) {
        self.frames(8);
        let end = world(&self.app).tick() + ticks;
        self.until(|app| world(app).tick() >= end);
        (
            *world(&self.app).resource::<u32>() % 1000,
            world(&self.app).resource::<Vec<Vec2>>().clone(),
        )
    }

    fn pad(&mut self, parts: &[Pad]) {
        for &part in parts {
            [1.0, 0.0]
                .into_iter()
                .for_each(|value| self.app.shell.input.push(&self.app.ui, part, value));
            self.frames(6);
        }
    }

    fn tap(&mut self, control: Control) {
        [true, false]
            .into_iter()
            .for_each(|down| _ = self.app.shell.input.press(&self.app.ui, control, down));
    }

    fn click(&mut self, pixel: Vec2) {
        self.app.shell.input.point(Some(pixel));
        self.tap(Control::Mouse(MouseButton::Left));
    }
}

fn beep() -> Vec<u8> {
    // A second at 8 kHz, in 8 bits.
    let header = b"RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x40\x1f\0\0";
    [&header[..], &[200; 8000]].concat()
}

fn status(app: &App) -> &Status {
    app.shell.stage.as_ref().unwrap().status()
}

fn shows(text: &str) -> impl Fn(&App) -> bool {
    move |app| app.texts.iter().any(|(it, _)| it.contains(text))
}

impl Player {
    fn debugging() -> Self {
        let mut player = Self::in_match();
        player.tap(Control::Key(KeyCode::F12));
        player
    }

    fn feed(&mut self, events: impl IntoIterator<Item = Event>) {
        for event in events {
            let input = egui::RawInput {
                time: None,
                events: vec![event],
                ..style::offscreen_input(HD, 0.0)
            };
            self.app.frame(Instant::now(), HD, input);
            self.frames(3);
        }
    }

    #[track_caller]
    fn find(&mut self, label: &str) -> egui::Rect {
        let place =
            |app: &App| app.texts.iter().find(|(text, _)| text == label).map(|(_, rect)| *rect);
        self.until(|app| place(app).is_some());
        self.frames(20);
        place(&self.app).unwrap()
    }

    #[track_caller]
    fn press(&mut self, label: &str) {
        let at = self.find(label).center();
        self.feed(tickwright_testkit::click(at));
    }

    fn key(&mut self, key: Key) {
        self.feed(tickwright_testkit::tap(key));
    }

    fn enter(&mut self, text: &str) {
        self.feed([Event::Text(text.into())]);
        self.key(Key::Enter);
    }
}

fn world(app: &App) -> &World {
    app.shell.stage.as_ref().unwrap().world().unwrap()
}

#[test]
fn a_tap_shorter_than_a_tick_counts_however_fast_pictures_come() {
    let mut player = Player::in_match();
    let mut jumps = 0;
    for _ in 0..5 {
        player.tap(Control::Key(KeyCode::KeyJ));
        let (now, _) = player.after_ticks(4);
        assert!(now > jumps);
        jumps = player.after_ticks(4).0;
    }
    assert_eq!(player.after_ticks(4).0, jumps, "and it does not stick");
}

#[test]
fn the_same_target_gives_the_same_world_point_at_each_scale_and_the_hud_takes_its_own_clicks() {
    let mut player = Player::in_match();
    for scale in [1.0, 2.0, 1.5] {
        player.viewport = HD * scale;
        player.frames(3);
        // Both in one picture, as on a slow machine.
        [Vec2::new(90.0, 90.0), Vec2::new(110.0, 90.0), Vec2::new(740.0, 400.0)]
            .into_iter()
            .for_each(|at| player.click(at * scale));
        player.frames(8);
    }
    assert_eq!(
        player.after_ticks(3).1,
        [Vec2::new(-530.0, -270.0), Vec2::new(100.0, 40.0)].repeat(3)
    );
}

#[test]
fn ticks_go_on_with_no_pictures_and_with_a_window_of_no_size() {
    let mut player = Player::in_match();
    player.viewport = Vec2::ZERO;
    player.after_ticks(10);
    let end = world(&player.app).tick() + 10;
    tickwright_testkit::eventually("ticks pass with no pictures", || {
        player.app.poll(Instant::now());
        (world(&player.app).tick() >= end).then_some(())
    });
    assert!(matches!(player.app.scene, Scene::Play(None)));
}

#[test]
fn a_gamepad_drives_a_cursor_and_clicks_with_it() {
    let mut player = Player::in_match();
    player.app.shell.input.push(&player.app.ui, Pad::AimRight, 1.0);
    player.after_ticks(6);
    player.app.shell.input.push(&player.app.ui, Pad::AimRight, 0.0);
    player.pad(&[Pad::South]);
    let clicks = player.after_ticks(3).1;
    assert!(clicks.len() == 1 && clicks[0].x > 20.0 && clicks[0].y == 0.0, "{clicks:?}");
}

#[test]
fn a_gamepad_alone_pauses_saves_leaves_loads_and_watches_the_replay() {
    let mut player = Player::in_match();
    player.after_ticks(20);
    player.pad(&[Pad::Start]);
    player.until(|app| {
        matches!(app.scene, Scene::Pause) && app.shell.stage.as_ref().unwrap().status().paused
    });
    let paused_at = world(&player.app).tick();
    player.pad(&[Pad::Down, Pad::South, Pad::Down, Pad::Down, Pad::South]);
    assert!(matches!(player.app.scene, Scene::Menu));
    assert_eq!(player.app.shell.summary.as_ref().unwrap().status.confirmed, paused_at);

    player.pad(&[Pad::Down, Pad::Down, Pad::Down, Pad::South, Pad::South]);
    player.until(|app| matches!(app.scene, Scene::Play(_)));
    player.pad(&[Pad::Right]);
    player.until(|app| world(app).tick() == paused_at);
    player.pad(&[Pad::Start, Pad::Down, Pad::Down, Pad::Down, Pad::South]);

    player.pad(&[Pad::South, Pad::Down, Pad::South, Pad::South]);
    player.until(|app| matches!(app.scene, Scene::Play(_)));
    assert!(
        world(&player.app).tick() >= paused_at
            && player.app.shell.stage.as_ref().unwrap().status().seat.is_some()
    );
}

#[test]
fn a_rebound_key_and_a_changed_volume_work_and_are_there_next_time() {
    let mut player = Player::at_menu();
    player.pad(&[
        Pad::Down,
        Pad::Down,
        Pad::Down,
        Pad::Down,
        Pad::Down,
        Pad::South,
        Pad::Up,
        Pad::Up,
        Pad::Left,
        Pad::Down,
        Pad::Down,
        Pad::South,
        Pad::South,
    ]);
    player.tap(Control::Key(KeyCode::KeyK));
    player.frames(3);
    player.pad(&[Pad::East, Pad::East]);
    assert!(matches!(player.app.scene, Scene::Menu));
    let saved = launcher(player.home.path(), RunOptions::default());
    assert_eq!(saved.settings.current.audio.ambience.0, 95.0);
    assert_eq!(
        super::input::bindings(&saved).unwrap().iter().next().unwrap().1,
        [Control::Key(KeyCode::KeyK), Control::Pad(Pad::North)]
    );

    player.pad(&[Pad::South, Pad::South]);
    player.until(|app| matches!(app.scene, Scene::Play(_)));
    player.tap(Control::Key(KeyCode::KeyJ));
    assert_eq!(player.after_ticks(4).0, 0);
    player.tap(Control::Key(KeyCode::KeyK));
    assert!(player.after_ticks(4).0 > 0);
}

#[test]
fn a_later_match_in_one_process_inherits_nothing_from_an_earlier_one() {
    let home = tempfile::tempdir().unwrap();
    let new_launcher = || {
        launcher(home.path(), RunOptions { bot: true, ticks: Some(30), ..RunOptions::default() })
    };
    let online = Venue::Online(Some("127.0.0.1:0".into()));
    let options = MatchOptions { seed: Some(3), ..MatchOptions::default() };
    let outcome = |game: crate::run::Match| {
        game.run(&mut ()).world.map(|world| (world.tick(), world.hash())).unwrap()
    };
    let host = |launcher: &mut Launcher| {
        outcome(launcher.start(&MatchOptions { bots: 1, ..options.clone() }, &online).unwrap())
    };

    let mut ours = new_launcher();
    let first = host(&mut ours);
    let other = new_launcher().start(&options, &online).unwrap();
    let joining = ours
        .join(crate::run::Visit::parse(&other.listening.unwrap().to_string()).unwrap())
        .unwrap();
    let other = std::thread::spawn(move || outcome(other));
    assert_eq!(outcome(joining), other.join().unwrap());
    assert_eq!([host(&mut ours), host(&mut new_launcher())], [first; 2]);
    assert_eq!(first.0, Tick(30));
}

#[test]
fn the_file_named_for_a_replay_goes_to_the_first_match_that_begins() {
    let home = tempfile::tempdir().unwrap();
    let path = home.path().join("named.replay");
    let options = RunOptions { record: Some(path.clone()), ticks: Some(3), ..Default::default() };
    let mut launcher = launcher(home.path(), options);
    let online = Venue::Online(Some("127.0.0.1:0".into()));
    drop(launcher.start(&MatchOptions::default(), &online).unwrap());
    let with_bot = MatchOptions { bots: 1, ..MatchOptions::default() };
    launcher.start(&with_bot, &online).unwrap().run(&mut ());
    std::fs::remove_file(&path).unwrap();
    launcher.start(&with_bot, &online).unwrap().run(&mut ());
    assert!(!path.exists());
}

#[test]
fn the_time_between_pictures_is_whole_although_the_match_was_polled_in_between() {
    let mut player = Player::in_match();
    let later = Instant::now() + Duration::from_millis(200);
    player.app.poll(later);
    player.app.frame(later, HD, style::offscreen_input(HD, 0.0));
    assert!(player.app.shell.stage.as_mut().unwrap().view(HD, &[]).unwrap().0.elapsed >= 0.2);
}

#[test]
fn a_mod_is_picked_in_the_menu_and_its_edited_script_picture_and_sound_are_taken_up() {
    let mut player = Player::at_menu();
    let folder = player.home.path().join("mods/mine");
    let write = |path: &str, bytes: &[u8]| {
        std::fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.join(path), bytes).unwrap();
    };
    let banner =
        |text: &'static str| move |app: &App| scripts::Scripts::banners(world(app)) == [text];
    let has_dot = |app: &App| app.shell.sprites.names().eq(["dot"]);
    write("script.lua", b"banner('first')");
    let (mixer, tap) =
        tickwright_media::Mixer::tapped(Default::default(), tickwright_media::Volumes::FULL);
    player.app.mixer = Some(mixer);
    // Play, Mods, the mod, Back, Start.
    player.pad(&[Pad::South, Pad::Up, Pad::South, Pad::South, Pad::Down, Pad::South, Pad::South]);
    player.until(|app| matches!(app.scene, Scene::Play(_)));
    player.until(banner("first"));

    write(
        "assets/textures/dot.svg",
        b"<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'/>",
    );
    write("assets/sounds/beep.wav", &beep());
    write("script.lua", b"banner('second') function Update() cue('beep') end");
    player.until(banner("second"));
    player.until(|app| has_dot(app) && app.mixer.as_ref().unwrap().voice_count() > 0);
    drop(tap);

    write("assets/textures/dot.svg", b"<svg");
    let is_told = |app: &App| {
        app.shell
            .stage
            .as_ref()
            .unwrap()
            .log
            .iter()
            .any(|(_, it)| it.to_string().contains("mine/assets/textures/dot.svg"))
    };
    player.until(is_told);
    assert!(has_dot(&player.app));
}
