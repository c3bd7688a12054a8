use crate::touch::Layout;
use crate::{
    Actions, Bot, Canvas, Figure, MatchOption, Orders, Plain, Rules, Seat, Soundscape, Theme, View,
    World,
};
use serde::{Deserialize, Serialize};

/// A game. The value of this type is what only the local player has, such as a camera or a
/// selected tool; everything that the match depends on is in the [`World`].
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// #[derive(Default)]
/// struct Stopwatch;
///
/// impl Game for Stopwatch {
///     const NAME: &str = "stopwatch";
///     type Input = ();
///     type Command = ();
///
///     fn rules(rules: &mut Rules<Self>) {
///         rules.system(|step| {
///             if step.tick() == Tick(60) {
///                 step.finish(None);
///             }
///         });
///     }
///
///     fn draw(&mut self, view: &View, canvas: &mut Canvas) {
///         canvas.text(format!("{:.1}", view.seconds()), Vec2::ZERO, 100.0, Color::WHITE);
///     }
/// }
///
/// # let world = Match::of::<Stopwatch>(0).world_after(60);
/// // After a second:
/// assert!(world.outcome().is_some());
/// ```
pub trait Game: Default + 'static {
    /// The name of its program and of its folder of saved files.
    const NAME: &'static str;
    /// Change it when the rules change. Peers must agree on it, and a replay from another
    /// version follows its keyframes instead of being checked.
    const VERSION: &'static str = "0";
    /// The most seats that a match can have.
    const MAX_SEATS: u16 = 256;
    /// Each action's name and the keys or buttons that it starts out bound to, such as
    /// `("left", "KeyA ArrowLeft")`.
    const ACTIONS: &'static [(&'static str, &'static str)] = &[];
    /// The sticks and buttons that it shows on a touch screen. By default they follow from
    /// [`ACTIONS`](Self::ACTIONS).
    const TOUCH: Layout = Layout::DEFAULT;
    /// Entries for the main menu, each a label and the map of a local match for two that it starts.
    const SHORTCUTS: &'static [(&'static str, &'static str)] = &[];
    /// The ways to play it that a host chooses among, the usual one first.
    /// [`GameData::load`](crate::GameData::load) is told which.
    const VARIANTS: &'static [&'static str] = &[];
    /// Its own choices for a match, which the menus offer and
    /// [`Setup::option`](crate::Setup::option) tells.
    const OPTIONS: &'static [MatchOption] = &[];

    /// How several players at one machine see a match.
    const SCREEN: Screen = Screen::Split;

    /// The folder of its files in which each JSON file is a map for the menus to offer.
    const MAPS: &'static str = "maps";
    /// The net mode unless the host chooses another. A game that [hides](Rules::interest) things
    /// has snapshots, whatever this says.
    const NET: Mode = Mode::Lockstep;
    /// Whether all seats are one team, which wins or loses against the game itself.
    const COOPERATIVE: bool = false;
    /// The colours of its menus.
    const THEME: Theme = Theme::DEFAULT;
    /// The URLs of the relays behind its join codes, at most eight. With none it uses the public ones
    /// of iroh's makers, which are for development and hobby use.
    const RELAYS: &'static [&'static str] = &[];
    /// Where the site from `tickwright ship --web` is published. With it, players on a desktop can
    /// invite friends by a link too.
    const WEB_ADDRESS: &'static str = "";

    /// What a player holds down. When it is late, it is guessed to be unchanged.
    type Input: Plain + Default;
    /// A one-shot order. It is never guessed, lost or repeated.
    type Command: Plain;

    /// Registers the game's state and lists its systems.
    fn rules(rules: &mut Rules<Self>);

    /// The team that `seat` plays for, as [`finish`](crate::WorldMut::finish) names it. By
    /// default each seat is a team, counted from 1, or in a cooperative game all are team 1.
    fn team(_world: &World, seat: Seat) -> u16 {
        if Self::COOPERATIVE { 1 } else { seat.0 + 1 }
    }

    /// A seat's points, for the results and the scoreboard, if the game has any.
    fn score(_world: &World, _seat: Seat) -> Option<i64> {
        None
    }

    /// What a seat's row of the results shows besides its score.
    fn figures(_world: &World, _seat: Seat) -> Vec<Figure> {
        Vec::new()
    }

    /// Plays one tick of a seat, as a person would. By default it stands still.
    fn bot(_world: &World, _bot: &mut Bot, _orders: &mut Orders<Self>) {}

    /// Turns the local player's actions into orders. Runs before each frame is rendered.
    fn control(&mut self, _view: &View, _actions: &Actions, _orders: &mut Orders<Self>) {}

    /// Draws the world.
    fn draw(&mut self, _view: &View, _canvas: &mut Canvas) {}

    /// Chooses music, ambience and acoustics. Cues play their sounds by themselves.
    fn sound(&mut self, _view: &View, _soundscape: &mut Soundscape) {}

    /// Shows the HUD over the world. `egui::Image::new("sprite://NAME")` shows a sprite.
    #[cfg(feature = "hud")]
    fn hud(&mut self, _view: &View, _ui: &mut egui::Ui, _orders: &mut Orders<Self>) {}

    /// Outlines what collides, for `hitbox on`. Trusses and rigid bodies are drawn already.
    fn draw_hitboxes(&mut self, _view: &View, _canvas: &mut Canvas) {}

    /// Named numbers that the debug overlay plots over time.
    fn gauges(_world: &World) -> Vec<(String, f32)> {
        Vec::new()
    }

    /// Shows the debug overlay's editor of game data. What it puts in `tuning` is applied to the
    /// match as a mod, which the overlay can export.
    #[cfg(feature = "hud")]
    fn tune(&mut self, _view: &View, ui: &mut egui::Ui, _tuning: &mut Tuning) {
        ui.label("This game has no editor for its data.");
    }

    /// The game's own files, each with its path: usually
    /// `tickwright::embed!("$CARGO_MANIFEST_DIR/data")`.
    fn files() -> Vec<(&'static str, &'static [u8])> {
        Vec::new()
    }
}

/// How several players at one machine see a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Screen {
    /// Each has a part of the window, and a value of the [`Game`] type.
    #[default]
    Split,
    /// All look through one camera.
    Shared,
}

/// The text files of a mod, by path.
pub type Tuning = std::collections::BTreeMap<String, String>;

/// How guests deal with the time that inputs take to travel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mode {
    /// Everyone runs confirmed frames only, and waits for whoever is late.
    #[default]
    Lockstep,
    /// Guests run ahead on guesses and rewind when wrong. The host never waits.
    Rollback,
    /// The host alone simulates. Guests are sent what is replicated, and predict their own.
    Snapshot,
}
