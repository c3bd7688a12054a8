use super::Event;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::collections::BTreeMap;
use std::sync::Arc;
use tickwright_lua::{Beginnings, Budget, Heap};
use tickwright_sim::{State, StateHasher, World, WorldMut};

/// What one script may use in a tick.
const TICK_BUDGET: Budget = Budget { steps: 2_000_000, bytes: 8 << 20 };
const TICK_LINES: u32 = 100;

/// The resource that holds every script of a match.
#[derive(Default, Serialize, Deserialize)]
pub struct Scripts {
    /// The hash of the game data that was last looked through for changed scripts. It is not state,
    /// since looking again changes nothing.
    #[serde(skip)]
    pub(super) loaded: u64,
    /// In loading order, and stored by name.
    #[serde(serialize_with = "by_name", deserialize_with = "in_order")]
    pub(super) mods: Vec<Script>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Script {
    /// The mod's; empty for the game's own script.
    #[serde(skip)]
    pub name: Arc<str>,
    pub order: u32,
    /// A hash of the files that it can run.
    pub source: u64,
    /// `None` while it runs, and when it could not be kept.
    pub state: Option<Arc<Heap>>,
    pub beginnings: Arc<Beginnings>,
    /// Why it is switched off.
    pub fault: Option<Arc<str>>,
    pub banner: Option<Arc<str>>,
    /// `None` between ticks.
    #[serde(skip)]
    pub turn: Option<Turn>,
}

/// What a script that has run in this tick has left.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub budget: Budget,
    pub lines: u32,
}

impl Default for Turn {
    fn default() -> Self {
        Self { budget: TICK_BUDGET, lines: TICK_LINES }
    }
}

fn by_name<S: Serializer>(mods: &[Script], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(mods.iter().map(|script| (&script.name, script)))
}

fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Script>, D::Error> {
    let named = BTreeMap::<Arc<str>, Script>::deserialize(deserializer)?;
    let mut mods: Vec<_> =
        named.into_iter().map(|(name, script)| Script { name, ..script }).collect();
    mods.sort_by_key(|script| script.order);
    Ok(mods)
}

impl Script {
    /// Its state, if it is switched on and not running.
    pub fn idle(&self) -> Option<&Heap> {
        self.state.as_deref().filter(|_| self.fault.is_none())
    }

    pub fn has(&self, function: &str) -> bool {
        self.idle().is_some_and(|heap| heap.field(Heap::GLOBALS, function).is_function())
    }

    /// How messages name it.
    pub fn title(&self) -> String {
        if self.name.is_empty() {
            "the game's script".into()
        } else {
            format!("the script of the mod {}", self.name)
        }
    }
}

impl Scripts {
    /// Calls the global function `name` of each script that has one, at the end of the stage and
    /// before despawned entities go. `args` gives a tuple, or `None` to call nothing after all, and
    /// is not run unless a script listens.
    pub fn tell<A: Serialize>(
        world: &WorldMut,
        name: &'static str,
        args: impl FnOnce() -> Option<A>,
    ) {
        let listens = |script: &Script| {
            script.fault.is_none() && (script.state.is_none() || script.has(name))
        };
        let is_heard = world.resource::<Self>().mods.iter().any(listens);
        if let Some(args) =
            is_heard.then(args).flatten().and_then(|args| serde_json::to_value(args).ok())
        {
            let args = if let serde_json::Value::Array(args) = args { args } else { Vec::new() };
            world.send(Event { name: name.into(), args });
        }
    }

    /// Whether the match has any.
    pub fn any(world: &World) -> bool {
        !world.resource::<Self>().mods.is_empty()
    }

    /// The lines that scripts keep on the screen.
    #[doc(hidden)]
    pub fn banners(world: &World) -> Vec<String> {
        world
            .resource::<Self>()
            .mods
            .iter()
            .filter_map(|script| script.banner.as_deref().map(crate::text::one_line))
            .collect()
    }

    /// Why each script that is switched off is, with the file and the line.
    pub fn faults(world: &World) -> Vec<String> {
        world
            .resource::<Self>()
            .mods
            .iter()
            .filter_map(|script| script.fault.as_deref().map(crate::text::one_line))
            .collect()
    }
}

impl State for Scripts {
    fn copy_from(&mut self, other: &Self) {
        self.loaded = other.loaded;
        self.mods.clone_from(&other.mods);
    }

    fn hash(&self, hasher: &mut StateHasher) {
        for script in &self.mods {
            hasher.value(&(
                &script.name,
                script.source,
                &script.fault,
                &script.banner,
                script.state.is_some(),
            ));
            script.state.iter().for_each(|heap| heap.feed(hasher));
        }
    }
}
