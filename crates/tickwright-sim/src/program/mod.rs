//! A game as the netcode and the shell see it.

mod stored_orders;
mod typed;

use crate::touch::Layout;
use crate::{
    Bot, Content, Error, Figure, Files, Frame, Game, Intent, LostOrders, MatchOption, Mode,
    ModuleCode, Occupant, Presenter, Probe, ProfileCodec, Replication, Rules, Screen, Seat, Setup,
    StateHasher, Theme, Unread, Value, World,
};
use std::sync::Arc;
pub(crate) use stored_orders::OrderCodec;
use typed::TypedProgram;

/// What a [`Program`] says about itself.
#[derive(Clone, Debug)]
pub struct GameInfo {
    /// [`Game::NAME`].
    pub name: &'static str,
    /// [`Game::VERSION`].
    pub version: &'static str,
    /// A hash of the version and of the names of the game's state and stages.
    pub rules: u64,
    /// The [`probe`](crate::State::probe) of each type that the game has as state.
    pub state_probes: Vec<fn(&mut StateHasher)>,
    /// [`Game::MAX_SEATS`].
    pub max_seats: u16,
    /// [`Game::ACTIONS`].
    pub actions: &'static [(&'static str, &'static str)],
    /// [`Game::TOUCH`].
    pub touch: Layout,
    /// [`Game::SHORTCUTS`].
    pub shortcuts: &'static [(&'static str, &'static str)],
    /// [`Game::VARIANTS`].
    pub variants: &'static [&'static str],
    /// [`Game::OPTIONS`].
    pub options: &'static [MatchOption],
    /// [`Game::SCREEN`].
    pub screen: Screen,
    /// [`Game::NET`], or snapshots for a game that keeps secrets.
    pub net: Mode,
    /// [`Game::COOPERATIVE`].
    pub cooperative: bool,
    /// [`Game::MAPS`].
    pub maps: &'static str,
    /// [`Game::THEME`].
    pub theme: Theme,
    /// [`Game::RELAYS`].
    pub relays: &'static [&'static str],
    /// [`Game::WEB_ADDRESS`].
    pub web_address: &'static str,
}

/// A [`Game`] with its types erased. The netcode and the shell know a game only through this,
/// so they are compiled once.
pub trait Program: Send + Sync {
    /// The game's name and limits.
    fn info(&self) -> &GameInfo;

    /// [`Game::files`].
    fn files(&self) -> Vec<(&'static str, &'static [u8])>;

    /// Loads the game data for a new match.
    fn load(&self, files: &dyn Files, setup: &Setup) -> Result<Content, Error>;

    /// Decodes and checks game data from a file or a peer, and refuses to lose any of it.
    fn open(&self, bytes: &[u8]) -> Result<Content, Error> {
        let (content, unread) = self.open_lossy(bytes)?;
        Unread::refuse(&unread)?;
        Ok(content)
    }

    /// Like [`open`](Self::open), but lists what it does not read.
    fn open_lossy(&self, bytes: &[u8]) -> Result<(Content, Vec<Unread>), Error>;

    /// Game data from [`open_lossy`](Self::open_lossy), with nothing unread left in its bytes.
    fn rewrite(&self, content: &Content) -> Result<Content, Error>;

    /// The game data as the `data` command prints it.
    fn describe(&self, content: &Content) -> Option<Value>;

    /// A new world at tick 0.
    fn start(&self, content: &Content, seed: u64, seats: Vec<Occupant>) -> Result<World, Error>;

    /// Decodes and checks a world from a file or a peer, and refuses to lose any of it.
    fn decode(&self, content: &Content, bytes: &[u8]) -> Result<World, Error> {
        let (world, unread) = self.decode_lossy(content, bytes)?;
        Unread::refuse(&unread)?;
        Ok(world)
    }

    /// Like [`decode`](Self::decode), but drops and lists what it does not read.
    fn decode_lossy(&self, content: &Content, bytes: &[u8]) -> Result<(World, Vec<Unread>), Error>;

    /// A world with nothing in it, for a snapshot client to fill.
    fn empty(&self, content: &Content, seats: u16) -> World;

    /// What snapshot clients are sent.
    fn replication(&self) -> &Replication;

    /// Simulates one tick. In a [partial](World::is_partial) world only predicted systems run.
    fn step(&self, world: &mut World, frame: &Frame) -> Result<(), Error>;

    /// [`Game::team`].
    fn team(&self, world: &World, seat: Seat) -> u16;

    /// [`Game::score`].
    fn score(&self, world: &World, seat: Seat) -> Option<i64>;

    /// [`Game::figures`].
    fn figures(&self, world: &World, seat: Seat) -> Vec<Figure>;

    /// What it keeps about each player, if anything.
    fn profile(&self) -> Option<&ProfileCodec>;

    /// Asks a bot what it wants of the next tick.
    fn think(&self, world: &World, bot: &mut Bot) -> Result<Intent, Error>;

    /// The frame with its inputs and commands in a self-describing encoding, for a file.
    fn frame_to_file(&self, frame: &Frame) -> Frame;

    /// Undoes [`frame_to_file`](Self::frame_to_file). Inputs and commands that this version does
    /// not know are dropped.
    fn frame_from_file(&self, frame: &Frame) -> Frame;

    /// Adds to `lost` what [`frame_from_file`](Self::frame_from_file) drops of a frame.
    fn count_lost_orders(&self, frame: &Frame, lost: &mut LostOrders);

    /// The local player's side of a new match.
    fn presenter(&self) -> Box<dyn Presenter>;

    /// The game's native modules, in the order in which they run.
    fn modules(&self) -> &[ModuleCode];

    /// The same game with these modules, besides those that it links.
    fn with_modules(&self, loaded: &[ModuleCode]) -> Result<Arc<dyn Program>, Error>;

    /// The name and help of each console command that a frame can hold.
    fn commands(&self, world: &World) -> Vec<(String, String)>;

    /// [`Game::gauges`].
    fn gauges(&self, world: &World) -> Vec<(String, f32)>;

    /// Tells `probe` of every system from now on, unless another probe is attached already.
    fn attach(&self, probe: &'static dyn Probe);
}

/// The [`Program`] of the game `G`.
pub fn program<G: Game>() -> Arc<dyn Program> {
    program_with::<G>(|_| {})
}

/// The [`Program`] of the game `G`, with the rules that `last_rules` adds after the game's own.
pub fn program_with<G: Game>(last_rules: fn(&mut Rules<G>)) -> Arc<dyn Program> {
    let rules = Rules::build_linked(last_rules);
    Arc::new(TypedProgram::new(rules, last_rules))
}
