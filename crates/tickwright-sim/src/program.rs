use crate::logic::Logic;
use crate::panics::{caught, guarded};
use crate::presenter::Guarded;
use crate::state::{Document, Part, Retired, from_older_cbor, to_cbor};
use crate::{Bot, Content, Error, Files, Frame, Game, Intent, LostOrders, Occupant, Orders};
use crate::{Mode, ModuleCode, Presenter, Probe, Replication, Theme, Unread};
use crate::{Payload, Plain, Rng, Rules, Seat, Setup, StateHasher, Step, Tick, Value, World};
use std::sync::{Arc, Mutex, PoisonError};

/// What a [`Program`] says about itself.
#[derive(Clone, Debug)]
pub struct GameInfo {
    /// [`Game::NAME`].
    pub name: &'static str,
    /// [`Game::VERSION`].
    pub version: &'static str,
    /// A hash of the version and of the names of the game's state and stages.
    pub rules: u64,
    /// [`Game::MAX_SEATS`].
    pub max_seats: u16,
    /// [`Game::ACTIONS`].
    pub actions: &'static [(&'static str, &'static str)],
    /// [`Game::SHORTCUTS`].
    pub shortcuts: &'static [(&'static str, &'static str)],
    /// [`Game::VARIANTS`].
    pub variants: &'static [&'static str],
    /// [`Game::NET`], or snapshots for a game that keeps secrets.
    pub net: Mode,
    /// [`Game::COOPERATIVE`].
    pub cooperative: bool,
    /// [`Game::MAPS`].
    pub maps: &'static str,
    /// [`Game::THEME`].
    pub theme: Theme,
}

/// A [`Game`] with its types forgotten. The netcode and the shell know a game only through this,
/// so they are compiled once.
pub trait Program: Send + Sync {
    /// Its name and limits.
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
    /// Asks a bot what it wants of the next tick.
    fn think(&self, world: &World, bot: &mut Bot) -> Result<Intent, Error>;
    /// The frame with its inputs and commands in a self-describing encoding, for a file.
    fn frame_to_file(&self, frame: &Frame) -> Frame;
    /// The reverse. Inputs and commands that this version does not know are dropped.
    fn frame_from_file(&self, frame: &Frame) -> Frame;
    /// Adds to `lost` what [`frame_from_file`](Self::frame_from_file) drops of a frame.
    fn count_lost_orders(&self, frame: &Frame, lost: &mut LostOrders);
    /// The local player's side of a new match.
    fn presenter(&self) -> Box<dyn Presenter>;
    /// Its native modules, in the order in which they run.
    fn modules(&self) -> &[ModuleCode];
    /// The same game with these modules, besides those that it links.
    fn with_modules(&self, loaded: &[ModuleCode]) -> Result<Arc<dyn Program>, Error>;
    /// The name and help of each console command that a frame can hold.
    fn commands(&self, world: &World) -> Vec<(String, String)>;
    /// [`Game::gauges`].
    fn gauges(&self, world: &World) -> Vec<(String, f32)>;
    /// Has `probe` hear of every system from now on, unless another does.
    fn attach(&self, probe: &'static dyn Probe);
}

/// The [`Program`] of the game `G`.
pub fn program<G: Game>() -> Arc<dyn Program> {
    program_with::<G>(|_| {})
}

/// The same, with the rules that `closing` adds after the game's own.
pub fn program_with<G: Game>(closing: fn(&mut Rules<G>)) -> Arc<dyn Program> {
    assemble(Rules::built_in(closing), closing)
}

fn assemble<G: Game>(rules: Rules<G>, closing: fn(&mut Rules<G>)) -> Arc<dyn Program> {
    let Rules { template, logic, modules, .. } = rules;
    let mut hasher = StateHasher::default();
    hasher.value(&(G::VERSION, &template.schema.component_names, &template.schema.resource_names));
    logic.stages.iter().for_each(|(name, systems)| hasher.value(&(name, systems.len() as u32)));
    logic.replication.hash(&mut hasher);
    modules.iter().for_each(|module| hasher.value(&module.version));
    let info = GameInfo {
        name: G::NAME,
        version: G::VERSION,
        rules: hasher.finish(),
        max_seats: G::MAX_SEATS,
        actions: G::ACTIONS,
        shortcuts: G::SHORTCUTS,
        variants: G::VARIANTS,
        net: if logic.replication.keeps_secrets() { Mode::Snapshot } else { G::NET },
        cooperative: G::COOPERATIVE,
        maps: G::MAPS,
        theme: G::THEME,
    };
    let retired = template.schema.retired.clone();
    Arc::new(Typed { info, retired, template: Mutex::new(template), logic, modules, closing })
}

struct Typed<G> {
    info: GameInfo,
    retired: Retired,
    template: Mutex<World>,
    logic: Logic<G>,
    modules: Vec<ModuleCode>,
    closing: fn(&mut Rules<G>),
}

impl<G: Game> Typed<G> {
    fn reload(&self, world: &mut World, bytes: &[u8]) -> Result<(), Error> {
        let old = std::mem::replace(&mut world.content, self.open(bytes)?);
        let frame = Frame::default();
        let migrated = guarded(world.tick, || {
            let step = Step::new(world, &frame);
            self.logic.migrations.iter().try_for_each(|migrate| migrate(&step, &*old.value))?;
            self.logic.run_stage(&step, &[]);
            self.logic.checks.iter().try_for_each(|check| check(&step))
        });
        migrated?.map_err(Error::Data)
    }

    fn blank(&self, content: &Content) -> World {
        self.template.lock().unwrap_or_else(PoisonError::into_inner).blank(content)
    }
}

type Recode = fn(&[u8]) -> Option<Payload>;

/// The frame with each input and command in another encoding, or dropped if it has none.
fn recode(frame: &Frame, input: Recode, command: Recode) -> Frame {
    let each = |list: &[(Seat, Payload)], recode: Recode| {
        list.iter().filter_map(|(seat, bytes)| Some((*seat, recode(bytes)?))).collect()
    };
    Frame {
        reload: frame.reload.clone(),
        console: frame.console.clone(),
        seats: frame.seats.clone(),
        inputs: each(&frame.inputs, input),
        commands: each(&frame.commands, command),
    }
}

fn to_file<T: Plain>(bytes: &[u8]) -> Option<Payload> {
    Some(to_cbor(&postcard::from_bytes::<T>(bytes).ok()?).into())
}

fn from_file<T: Plain>(bytes: &[u8]) -> Option<Payload> {
    Some(crate::orders::encode(&from_older_cbor::<T>(bytes).ok()?.0))
}

/// Why a stored input or command is not read whole, if it is not.
fn loss<T: Plain>(bytes: &[u8], part: Part, retired: &Retired) -> Option<String> {
    match from_older_cbor::<T>(bytes) {
        Ok((_, fields)) => retired.unread_fields(&part, fields).first().map(Unread::to_string),
        Err(why) => Some(why),
    }
}

impl<G: Game> Program for Typed<G> {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn files(&self) -> Vec<(&'static str, &'static [u8])> {
        G::files()
    }

    fn load(&self, files: &dyn Files, setup: &Setup) -> Result<Content, Error> {
        // By way of bytes, so that the host uses exactly what its guests will.
        let content = self.open(&guarded(Tick(0), || (self.logic.data.load)(files, setup))??)?;
        (self.logic.vet)(&content).map(|()| content)
    }

    fn open_lossy(&self, bytes: &[u8]) -> Result<(Content, Vec<Unread>), Error> {
        let (content, fields) = guarded(Tick(0), || (self.logic.data.open)(bytes))??;
        Ok((content, self.retired.unread_fields(&Part::Data, fields)))
    }

    fn rewrite(&self, content: &Content) -> Result<Content, Error> {
        let bytes = guarded(Tick(0), || (self.logic.data.rewrite)(content))?;
        self.open(&bytes.ok_or_else(|| Error::damaged("game data", "other code opened it"))?)
    }

    fn describe(&self, content: &Content) -> Option<Value> {
        (self.logic.data.describe)(content)
    }

    fn start(&self, content: &Content, seed: u64, seats: Vec<Occupant>) -> Result<World, Error> {
        let mut world = self.blank(content);
        world.seats = seats;
        *world.rng.get_mut() = Rng::new(seed);
        guarded(Tick(0), || {
            self.logic.run_stage(&Step::new(&mut world, &Frame::default()), &self.logic.setup);
        })?;
        Ok(world)
    }

    fn decode_lossy(&self, content: &Content, bytes: &[u8]) -> Result<(World, Vec<Unread>), Error> {
        let document = Document::read(bytes)?;
        let mut world = self.blank(content);
        let checked = guarded(document.tick, || {
            if !(1..=usize::from(G::MAX_SEATS)).contains(&document.seats.len()) {
                return Err(format!("it has {} seats", document.seats.len()));
            }
            let unread = world.fill(document, &self.modules)?;
            match self.logic.checks.iter().try_for_each(|check| check(&world)) {
                Ok(()) => Ok(unread),
                Err(why) if unread.is_empty() => Err(why),
                Err(why) => Err(format!("{why}, without {}", Unread::list(&unread))),
            }
        });
        let unread = checked?.map_err(|why| Error::damaged("world", why))?;
        Ok((world, unread))
    }

    fn empty(&self, content: &Content, seats: u16) -> World {
        World { seats: vec![Occupant::Empty; seats.into()], partial: true, ..self.blank(content) }
    }

    fn replication(&self) -> &Replication {
        &self.logic.replication
    }

    fn step(&self, world: &mut World, frame: &Frame) -> Result<(), Error> {
        world.spawned_for.get_mut().clear();
        world.tick = world.tick + 1;
        world.cues.get_mut().clear();
        world.lines.get_mut().clear();
        if let Some(bytes) = &frame.reload {
            self.reload(world, bytes)?;
        }
        guarded(world.tick, || {
            self.logic.run_tick(&Step::new(world, frame), frame.console.as_deref())
        })
    }

    fn team(&self, world: &World, seat: Seat) -> u16 {
        caught(|| G::team(world, seat)).unwrap_or(0)
    }

    fn score(&self, world: &World, seat: Seat) -> Option<i64> {
        caught(|| G::score(world, seat)).ok()?
    }

    fn think(&self, world: &World, bot: &mut Bot) -> Result<Intent, Error> {
        bot.meet(world.content.data_hash);
        let replication = &self.logic.replication;
        if replication.keeps_secrets() && !world.partial {
            let seat = Some(bot.seat());
            let view = replication.view(world, seat, &replication.interest(world, seat)?)?;
            return self.think(&view, bot);
        }
        guarded(world.tick, || {
            let mut orders = Orders::default();
            G::bot(world, bot, &mut orders);
            orders.encode()
        })
    }

    fn frame_to_file(&self, frame: &Frame) -> Frame {
        recode(frame, to_file::<G::Input>, to_file::<G::Command>)
    }

    fn frame_from_file(&self, frame: &Frame) -> Frame {
        recode(frame, from_file::<G::Input>, from_file::<G::Command>)
    }

    fn count_lost_orders(&self, frame: &Frame, lost: &mut LostOrders) {
        for (_, bytes) in &frame.inputs {
            if let Some(why) = loss::<G::Input>(bytes, Part::Input, &self.retired) {
                lost.inputs += 1;
                lost.first.get_or_insert(why);
            }
        }
        for (_, bytes) in &frame.commands {
            if let Some(why) = loss::<G::Command>(bytes, Part::Command, &self.retired) {
                lost.commands += 1;
                lost.first.get_or_insert(why);
            }
        }
    }

    fn presenter(&self) -> Box<dyn Presenter> {
        Box::new(Guarded::<G>::default())
    }

    fn modules(&self) -> &[ModuleCode] {
        &self.modules
    }

    fn with_modules(&self, loaded: &[ModuleCode]) -> Result<Arc<dyn Program>, Error> {
        Ok(assemble(guarded(Tick(0), || Rules::of_game(self.closing, loaded))??, self.closing))
    }

    fn commands(&self, world: &World) -> Vec<(String, String)> {
        let own = self.logic.commands.iter().map(|it| (it.name.into(), it.help.into()));
        own.chain(self.logic.scripted.iter().flat_map(|it| (it.list)(world))).collect()
    }

    fn gauges(&self, world: &World) -> Vec<(String, f32)> {
        caught(|| G::gauges(world)).unwrap_or_default()
    }

    fn attach(&self, probe: &'static dyn Probe) {
        self.logic.probe.get_or_init(|| probe);
    }
}
