use super::stored_orders::FrameCodec;
use crate::logic::Logic;
use crate::panics::{catch_panic, catch_rules_panic};
use crate::presenter::GuardedPresenter;
use crate::state::{Document, DocumentError, LegacyNames, Part};
use crate::{
    Bot, Content, Error, Figure, Files, Frame, Game, GameInfo, Intent, LevelChange, LostOrders,
    Mode, ModuleCode, Occupant, Orders, Presenter, Probe, ProfileCodec, Program, Replication, Rng,
    Rules, Seat, Setup, StateHasher, Step, Tick, Unread, Value, World, WorldMut,
};
use std::sync::{Arc, Mutex, PoisonError};

/// The one implementation of [`Program`], which knows the game's types.
pub(super) struct TypedProgram<G> {
    info: GameInfo,
    legacy_names: LegacyNames,
    frame_codec: FrameCodec,
    /// An empty world with the game's types. It is locked because a world is not `Sync`.
    template: Mutex<World>,
    logic: Logic<G>,
    modules: Vec<ModuleCode>,
    /// Kept to build the rules again with other modules.
    last_rules: fn(&mut Rules<G>),
}

impl<G: Game> TypedProgram<G> {
    /// `rules` are those that were built with `last_rules`.
    pub fn new(mut rules: Rules<G>, last_rules: fn(&mut Rules<G>)) -> Self {
        let keeps_secrets = rules.logic.replication.keeps_secrets();
        let info = GameInfo {
            name: G::NAME,
            version: G::VERSION,
            rules: hash_rules(&rules),
            state_probes: rules.state_probes,
            max_seats: G::MAX_SEATS,
            actions: G::ACTIONS,
            touch: G::TOUCH,
            shortcuts: G::SHORTCUTS,
            variants: G::VARIANTS,
            options: G::OPTIONS,
            screen: G::SCREEN,
            net: if keeps_secrets { Mode::Snapshot } else { G::NET },
            cooperative: G::COOPERATIVE,
            maps: G::MAPS,
            theme: G::THEME,
            relays: G::RELAYS,
            web_address: G::WEB_ADDRESS,
        };
        let legacy_names = rules.template.schema.legacy_names.clone();
        let mut loadouts = None;
        if let Some(profile) = &mut rules.logic.profile {
            profile.legacy_names.clone_from(&legacy_names);
            loadouts = Some(profile.stored_loadouts.clone());
        }
        Self {
            info,
            legacy_names,
            frame_codec: FrameCodec::of::<G>(loadouts),
            template: Mutex::new(rules.template),
            logic: rules.logic,
            modules: rules.modules,
            last_rules,
        }
    }

    fn blank_world(&self, content: &Content) -> World {
        self.template.lock().unwrap_or_else(PoisonError::into_inner).blank(content)
    }

    fn begin_level(&self, world: &mut World, change: &LevelChange) -> Result<(), Error> {
        let content = self.open(&change.content)?;
        catch_rules_panic(world.tick, || {
            world.clear_for_level(&change.map, content, &self.logic.carried);
            self.logic.run_setup(&Step::new(world, &Frame::default()));
        })
    }

    /// Replaces the world's game data with what `bytes` hold.
    fn reload(&self, world: &mut World, bytes: &[u8]) -> Result<(), Error> {
        let old = std::mem::replace(&mut world.content, self.open(bytes)?);
        catch_rules_panic(world.tick, || {
            self.logic.run_reload_handlers(&Step::new(world, &Frame::default()), &*old.data)
        })?
    }

    /// Fills a blank world from `document` and checks it. Returns what it has no place for.
    fn fill(&self, world: &mut World, document: Document) -> Result<Vec<Unread>, DocumentError> {
        let seats = document.seats.len();
        if seats == 0 || seats > usize::from(G::MAX_SEATS) {
            return Err(DocumentError::SeatCount(seats));
        }

        let unread = world.fill(document, &self.modules)?;
        match self.logic.failed_check(world) {
            None => Ok(unread),
            Some(reason) if unread.is_empty() => Err(DocumentError::Refused { reason }),
            Some(reason) => Err(DocumentError::RefusedWithout { reason, unread }),
        }
    }
}

/// The value of [`GameInfo::rules`].
fn hash_rules<G: Game>(rules: &Rules<G>) -> u64 {
    let schema = &rules.template.schema;
    let mut hasher = StateHasher::default();
    hasher.value(&(G::VERSION, &schema.component_names, &schema.resource_names));
    for stage in &rules.logic.stages {
        hasher.value(&(stage.name, stage.systems.len() as u32));
    }
    rules.logic.replication.hash(&mut hasher);
    for module in &rules.modules {
        hasher.value(&module.version);
    }
    hasher.finish()
}

impl<G: Game> Program for TypedProgram<G> {
    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn files(&self) -> Vec<(&'static str, &'static [u8])> {
        G::files()
    }

    fn load(&self, files: &dyn Files, setup: &Setup) -> Result<Content, Error> {
        let options = self.info.complete_options(&setup.options)?;
        let setup = &Setup { options, ..setup.clone() };

        // By way of bytes, so that the host uses exactly what its guests will.
        let bytes = catch_rules_panic(Tick(0), || (self.logic.data.load)(files, setup))??;
        let content = self.open(&bytes)?;
        (self.logic.check_content)(&content)?;
        Ok(content)
    }

    fn open_lossy(&self, bytes: &[u8]) -> Result<(Content, Vec<Unread>), Error> {
        let opened = catch_rules_panic(Tick(0), || (self.logic.data.open)(bytes))??;
        let unread = self.legacy_names.unread_fields(&Part::Data, opened.unread);
        Ok((opened.content, unread))
    }

    fn rewrite(&self, content: &Content) -> Result<Content, Error> {
        match catch_rules_panic(Tick(0), || (self.logic.data.rewrite)(content))? {
            Some(bytes) => self.open(&bytes),
            None => Err(Error::damaged("game data", "other code opened it")),
        }
    }

    fn describe(&self, content: &Content) -> Option<Value> {
        (self.logic.data.describe)(content)
    }

    fn start(&self, content: &Content, seed: u64, seats: Vec<Occupant>) -> Result<World, Error> {
        let mut world = self.blank_world(content);
        world.seats = seats;
        *world.rng.get_mut() = Rng::new(seed);
        catch_rules_panic(Tick(0), || {
            self.logic.run_setup(&Step::new(&mut world, &Frame::default()));
        })?;
        Ok(world)
    }

    fn decode_lossy(&self, content: &Content, bytes: &[u8]) -> Result<(World, Vec<Unread>), Error> {
        let document = Document::read(bytes).map_err(DocumentError::into_error)?;
        let mut world = self.blank_world(content);
        let filled = catch_rules_panic(document.tick, || self.fill(&mut world, document))?;
        let unread = filled.map_err(DocumentError::into_error)?;
        Ok((world, unread))
    }

    fn empty(&self, content: &Content, seats: u16) -> World {
        let mut world = self.blank_world(content);
        world.seats = vec![Occupant::Empty; seats.into()];
        world.partial = true;
        world
    }

    fn replication(&self) -> &Replication {
        &self.logic.replication
    }

    fn step(&self, world: &mut World, frame: &Frame) -> Result<(), Error> {
        world.begin_tick();
        if let Some(change) = &frame.level {
            self.begin_level(world, change)?;
        }
        if let Some(bytes) = &frame.reload {
            self.reload(world, bytes)?;
        }
        catch_rules_panic(world.tick, || {
            if let Some(profile) = &self.logic.profile {
                (profile.apply_loadouts)(&WorldMut::new(world), frame);
            }
            self.logic.run_tick(&Step::new(world, frame), frame.console.as_deref());
        })
    }

    fn team(&self, world: &World, seat: Seat) -> u16 {
        catch_panic(|| G::team(world, seat)).unwrap_or(0)
    }

    fn score(&self, world: &World, seat: Seat) -> Option<i64> {
        catch_panic(|| G::score(world, seat)).unwrap_or(None)
    }

    fn figures(&self, world: &World, seat: Seat) -> Vec<Figure> {
        catch_panic(|| G::figures(world, seat)).unwrap_or_default()
    }

    fn profile(&self) -> Option<&ProfileCodec> {
        self.logic.profile.as_ref()
    }

    fn think(&self, world: &World, bot: &mut Bot) -> Result<Intent, Error> {
        bot.forget_if_map_changed(world);

        // A bot sees no more than a player in its seat would.
        let replication = &self.logic.replication;
        if replication.keeps_secrets() && !world.partial {
            let seats = &[bot.seat()];
            let interest = replication.interest(world, seats)?;
            let visible = replication.view(world, seats, &interest)?;
            return self.think(&visible, bot);
        }

        catch_rules_panic(world.tick, || {
            let mut orders = Orders::default();
            G::bot(world, bot, &mut orders);
            orders.encode()
        })
    }

    fn frame_to_file(&self, frame: &Frame) -> Frame {
        self.frame_codec.encode_for_file(frame)
    }

    fn frame_from_file(&self, frame: &Frame) -> Frame {
        self.frame_codec.decode_from_file(frame)
    }

    fn count_lost_orders(&self, frame: &Frame, lost: &mut LostOrders) {
        self.frame_codec.count_lost(frame, &self.legacy_names, lost);
    }

    fn presenter(&self) -> Box<dyn Presenter> {
        Box::new(GuardedPresenter::<G>::new())
    }

    fn modules(&self) -> &[ModuleCode] {
        &self.modules
    }

    fn with_modules(&self, loaded: &[ModuleCode]) -> Result<Arc<dyn Program>, Error> {
        let rules = catch_rules_panic(Tick(0), || Rules::build(self.last_rules, loaded))??;
        Ok(Arc::new(Self::new(rules, self.last_rules)))
    }

    fn commands(&self, world: &World) -> Vec<(String, String)> {
        let mut commands = Vec::new();
        for command in &self.logic.commands {
            commands.push((command.name.into(), command.help.into()));
        }
        if let Some(scripted) = &self.logic.scripted_commands {
            commands.extend((scripted.list)(world));
        }
        commands
    }

    fn gauges(&self, world: &World) -> Vec<(String, f32)> {
        catch_panic(|| G::gauges(world)).unwrap_or_default()
    }

    fn attach(&self, probe: &'static dyn Probe) {
        self.logic.probe.get_or_init(|| probe);
    }
}
