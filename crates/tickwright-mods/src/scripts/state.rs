//! What the world holds of each script.

use super::Event;
use crate::messages::one_line;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value as Json;
use std::collections::BTreeMap;
use std::sync::Arc;
use tickwright_lua::{Budget, Heap, InitialHashes};
use tickwright_sim::{State, StateHasher, World, WorldMut};

/// What one script may use in a tick.
const TICK_BUDGET: Budget = Budget { steps: 2_000_000, bytes: 8 << 20 };
/// How many lines it may log or announce in a tick.
const TICK_LINES: u32 = 100;

/// The resource that holds every script of a match.
#[derive(Default, Serialize, Deserialize)]
pub struct Scripts {
    /// The hash of the game data that was last looked through for changed scripts. It is not state,
    /// since looking again changes nothing.
    #[serde(skip)]
    pub(super) loaded: u64,
    /// In loading order, and stored by name.
    #[serde(serialize_with = "serialize_by_name", deserialize_with = "deserialize_in_order")]
    pub(super) mods: Vec<Script>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Script {
    /// The name of its mod; empty for the game's own script.
    #[serde(skip)]
    pub name: Arc<str>,
    /// Its place in the loading order.
    pub order: u32,
    /// A hash of the files that it can run.
    pub source: u64,
    /// `None` while it runs, and when it could not be kept.
    pub state: Option<Arc<Heap>>,
    /// What its variables started as, by which a hot reload tells what an edit has changed.
    pub beginnings: Arc<InitialHashes>,
    /// Why it is switched off.
    pub fault: Option<Arc<str>>,
    /// The line that it keeps on the screen.
    pub banner: Option<Arc<str>>,
    /// `None` between ticks.
    #[serde(skip)]
    pub quota: Option<Quota>,
}

/// What a script that has run in this tick has left.
#[derive(Clone, Copy)]
pub(super) struct Quota {
    pub budget: Budget,
    pub lines: u32,
}

impl Default for Quota {
    fn default() -> Self {
        Self { budget: TICK_BUDGET, lines: TICK_LINES }
    }
}

fn serialize_by_name<S: Serializer>(mods: &[Script], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(mods.iter().map(|script| (&script.name, script)))
}

fn deserialize_in_order<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Vec<Script>, D::Error> {
    let named = BTreeMap::<Arc<str>, Script>::deserialize(deserializer)?;
    let mut mods: Vec<_> =
        named.into_iter().map(|(name, script)| Script { name, ..script }).collect();
    mods.sort_by_key(|script| script.order);
    Ok(mods)
}

impl Script {
    /// Its state, if it is switched on and not running.
    pub fn idle_heap(&self) -> Option<&Heap> {
        if self.fault.is_some() {
            return None;
        }
        self.state.as_deref()
    }

    /// Whether it is ready to run, and has a global function of this name.
    pub fn defines(&self, function: &str) -> bool {
        self.idle_heap().is_some_and(|heap| heap.field(Heap::GLOBALS, function).is_function())
    }

    /// What it has left in this tick, in which it then counts as having run.
    pub fn quota(&mut self) -> &mut Quota {
        self.quota.get_or_insert_default()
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
        // One with no state may be running, and so may have the function.
        let listens = |script: &Script| {
            script.fault.is_none() && (script.state.is_none() || script.defines(name))
        };
        if !world.resource::<Self>().mods.iter().any(listens) {
            return;
        }

        let Some(args) = args() else { return };
        let args = match serde_json::to_value(args) {
            Ok(Json::Array(args)) => args,
            Ok(_) => Vec::new(),
            Err(_) => return,
        };
        world.send(Event { name: name.into(), args });
    }

    /// Whether the match has any scripts.
    pub fn any(world: &World) -> bool {
        !world.resource::<Self>().mods.is_empty()
    }

    /// The lines that scripts keep on the screen.
    #[doc(hidden)]
    pub fn banners(world: &World) -> Vec<String> {
        let scripts = world.resource::<Self>();
        scripts.mods.iter().filter_map(|script| script.banner.as_deref()).map(one_line).collect()
    }

    /// For each script that is switched off, the reason, with the file and the line.
    pub fn faults(world: &World) -> Vec<String> {
        let scripts = world.resource::<Self>();
        scripts.mods.iter().filter_map(|script| script.fault.as_deref()).map(one_line).collect()
    }

    /// Makes these the mods that have scripts, in this order. One that had a script keeps its state.
    pub(super) fn set_mods<'a>(&mut self, names: impl Iterator<Item = &'a str>) {
        let old = std::mem::take(&mut self.mods);
        for (order, name) in (0..).zip(names) {
            let kept = old.iter().find(|script| &*script.name == name).cloned();
            self.mods.push(Script { name: name.into(), order, ..kept.unwrap_or_default() });
        }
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
            if let Some(heap) = &script.state {
                heap.hash_into(hasher);
            }
        }
    }
}
