//! Voidlance: a side-scrolling shooter for one to four players together.
//!
//! Its Rust items are public only for its tests and benchmarks, and are not a stable interface.
#![expect(missing_docs)]

mod bot;
#[doc(hidden)]
pub mod data;
#[doc(hidden)]
pub mod rules;
mod view;

use tickwright::couch::Screen;
use tickwright::results::Figure;
use tickwright::{
    Actions, Bot, Canvas, Color, Game, Mode, Orders, Rules, Seat, Soundscape, Theme, Vec2, View,
    World,
};

#[derive(Default)]
pub struct Voidlance {
    /// Whether the controls have been read for this match. They are for a spectator, but never for
    /// the demo match behind the menus, which has no HUD.
    has_viewer: bool,
}

tickwright::export_game!(Voidlance);

impl Game for Voidlance {
    const NAME: &str = "voidlance";
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    const MAX_SEATS: u16 = 4;
    const COOPERATIVE: bool = true;
    const NET: Mode = Mode::Snapshot;
    const SCREEN: Screen = Screen::Shared;
    const MAPS: &str = "stages";
    const THEME: Theme =
        Theme::new(Color::hex(0x10142a), Color::hex(0x6fe3ff), Color::hex(0xe8eef7))
            .with_sides(&view::SEAT_COLORS);
    const ACTIONS: &[(&str, &str)] = &[
        ("left", "ArrowLeft KeyA PadMoveLeft PadLeft"),
        ("right", "ArrowRight KeyD PadMoveRight PadRight"),
        ("up", "ArrowUp KeyW PadMoveUp PadUp"),
        ("down", "ArrowDown KeyS PadMoveDown PadDown"),
        ("fire", "Space KeyZ PadSouth PadRightTrigger"),
        ("pod", "KeyX ShiftLeft PadEast PadLeftTrigger"),
    ];

    type Input = rules::Stick;
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules::register(rules);
    }

    fn score(world: &World, seat: Seat) -> Option<i64> {
        let pilot = world.resource::<rules::Crew>().pilot(seat)?;
        Some(pilot.score.into())
    }

    fn figures(world: &World, seat: Seat) -> Vec<Figure> {
        let crew = world.resource::<rules::Crew>();
        let Some(pilot) = crew.pilot(seat) else { return Vec::new() };
        let crew_score: i64 = crew.pilots().iter().map(|pilot| i64::from(pilot.score)).sum();
        // Each cleared stage has given everyone a ship.
        let stages_cleared = world.resource::<rules::Stats>().stages_cleared as i64;
        let ships_given = i64::from(rules::hull(world, seat).lives) + stages_cleared;
        let share = (100 * i64::from(pilot.score) + crew_score / 2) / crew_score.max(1);
        vec![
            Figure::new("Share", share).unit("%"),
            Figure::new("Ships lost", (ships_given - i64::from(pilot.lives)).max(0)),
            Figure::new("Ships left", pilot.lives),
        ]
    }

    fn bot(world: &World, bot: &mut Bot, orders: &mut Orders<Self>) {
        orders.input = bot::play(world, bot);
    }

    fn control(&mut self, _: &View, actions: &Actions, orders: &mut Orders<Self>) {
        self.has_viewer = true;
        let push = Vec2::new(actions.axis("left", "right"), actions.axis("up", "down"));
        orders.input = rules::Stick {
            fire: actions.held("fire"),
            pod: actions.held("pod"),
            ..rules::Stick::pushed(push)
        };
    }

    fn draw(&mut self, view: &View, canvas: &mut Canvas) {
        let wants_hud = view.seat.is_some() || self.has_viewer;
        view::draw(view, canvas, wants_hud);
    }

    fn draw_hitboxes(&mut self, view: &View, canvas: &mut Canvas) {
        view::draw_hitboxes(view, canvas);
    }

    fn sound(&mut self, view: &View, soundscape: &mut Soundscape) {
        view::sound(view, soundscape);
    }

    fn files() -> Vec<(&'static str, &'static [u8])> {
        tickwright::embed!("$CARGO_MANIFEST_DIR/data")
    }
}
