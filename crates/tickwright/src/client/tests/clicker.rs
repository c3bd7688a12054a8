//! The game that these tests play, and launchers for it.

use crate::client::check_control;
use std::path::Path;
use tickwright_physics::Truss;
use tickwright_runtime::settings::Overrides;
use tickwright_runtime::{Error, Invite, JoinConfig, Launcher, RunConfig, Venue};
use tickwright_sim::{
    Actions, Bot, Camera, Canvas, Color, Game, Orders, Rules, Seat, Tick, Tuning, Vec2, View, World,
};

/// Where the one entity starts.
pub const START_PLACE: Vec2 = Vec2::new(11.0, 22.0);
/// What a jump of the second seat adds to the count, so that those of the first can be told apart.
const SECOND_SEAT_WEIGHT: u32 = 1000;

/// Counts the ticks for which `jump` is held, and remembers where its player clicks. Its HUD
/// covers 100 points square in the top left corner.
#[derive(Default)]
pub struct Clicker;

impl Game for Clicker {
    const NAME: &str = "clicker";
    const ACTIONS: &[(&str, &str)] = &[("jump", "KeyJ PadNorth"), ("click", "MouseLeft")];
    type Input = bool;
    type Command = Vec2;

    fn rules(rules: &mut Rules<Self>) {
        rules.component::<Vec2>("place").state::<Truss>("truss").setup(|step| {
            step.spawn((START_PLACE,));
            let is_pinned = true;
            step.resource_mut::<Truss>().add_node(Vec2::ZERO, is_pinned, None).unwrap();
        });
        rules.resource::<u32>("jumps").resource::<Vec<Vec2>>("clicks").system(|step| {
            if step.input(Seat(0)) {
                *step.resource_mut::<u32>() += 1;
            }
            if step.input(Seat(1)) {
                *step.resource_mut::<u32>() += SECOND_SEAT_WEIGHT;
            }
            step.resource_mut::<Vec<Vec2>>().extend(step.commands().map(|(_, point)| point));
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
        if actions.pressed("click")
            && let Some(pixel) = actions.pointer
        {
            orders.command(Camera::default().to_world(pixel, view.viewport));
        }
    }

    fn hud(&mut self, _: &View, ui: &mut egui::Ui, _: &mut Orders<Self>) {
        let area = egui::Area::new(egui::Id::unique("hud")).fixed_pos([0.0, 0.0]);
        area.show(ui.ctx(), |ui| ui.allocate_space(egui::vec2(100.0, 100.0)));
    }
}

/// For how many ticks the first seat has held `jump`.
pub fn jumps(world: &World) -> u32 {
    *world.resource::<u32>() % SECOND_SEAT_WEIGHT
}

/// The points of the world that have been clicked, in order.
pub fn clicks(world: &World) -> Vec<Vec2> {
    world.resource::<Vec<Vec2>>().clone()
}

/// Where the one entity is, unless it has been killed.
pub fn place(world: &World) -> Option<Vec2> {
    world.query::<&Vec2>().iter().next().copied()
}

/// For a run with no window, whose files are in `home`. It keeps off the LAN, and its relay is no
/// URL, so it can contact none.
pub fn run_config(home: &Path) -> RunConfig {
    RunConfig {
        home: Some(home.into()),
        control_check: Some(check_control),
        overrides: Overrides { lan: Some(false), relay: Some("none".into()), ..Default::default() },
        ..Default::default()
    }
}

pub fn launcher(config: RunConfig) -> Result<Launcher, Error> {
    Launcher::new(tickwright_mods::program::<Clicker>(), config)
}

/// Any free port that only this machine can reach.
pub const LOOPBACK: &str = "127.0.0.1:0";

pub fn on_loopback() -> Venue {
    Venue::Online { listen: Some(LOOPBACK.into()), code: false }
}

pub fn join_config(address: &str) -> JoinConfig {
    JoinConfig { invite: Invite::parse(address).unwrap(), ..Default::default() }
}

/// A WAV file of one second, at 8 kHz in 8 bits.
pub fn beep() -> Vec<u8> {
    let header = b"RIFF\x64\x1f\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x40\x1f\0\0\x01\0\x08\0data\x40\x1f\0\0";
    let mut file = header.to_vec();
    file.extend([200_u8; 8000]);
    file
}
