//! What a library offers to the program that loads it.

use super::allocator::uses_system_allocator;
use std::any::TypeId;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;
use tickwright_sim::{Game, Module, ModuleCode, Program, catch_panic};
use tracing::Dispatch;

/// The entry point's name is this and then the crate's. Its number changes if [`Entry`] does.
pub(super) const SYMBOL: &str = "tickwright_entry_2_";

#[derive(Clone)]
pub(super) enum Code {
    Game(Arc<dyn Program>),
    Module(ModuleCode),
}

pub(super) type Open = fn(Dispatch) -> Result<Code, String>;

/// It has C's layout, so that a program from any compiler can read it.
#[repr(C)]
pub struct Entry {
    pub(super) fingerprint: u64,
    /// Unless both do, the program and the library cannot free each other's memory.
    pub(super) uses_system_allocator: bool,
    /// An [`Open`], to be called only if the fingerprint is ours.
    pub(super) open: *const (),
}

/// The same for two builds whose engine types are alike. A `TypeId` follows from the compiler, the
/// profile, and the version and features of every crate below this one.
pub(super) fn fingerprint() -> u64 {
    let mut hasher = DefaultHasher::new();
    (TypeId::of::<Entry>(), env!("TICKWRIGHT_SOURCES")).hash(&mut hasher);
    hasher.finish()
}

fn open(log: Dispatch, make: fn() -> Code) -> Result<Code, String> {
    // A library has its own statics, and so no logger.
    let _ = tracing::dispatcher::set_global_default(log);
    catch_panic(make)
}

impl Entry {
    fn new(open: Open) -> Self {
        Self {
            fingerprint: fingerprint(),
            uses_system_allocator: uses_system_allocator(),
            open: open as *const (),
        }
    }

    pub fn game<G: Game>() -> Self {
        Self::new(|log| open(log, || Code::Game(tickwright_mods::program::<G>())))
    }

    pub fn module<M: Module>() -> Self {
        Self::new(|log| open(log, || Code::Module(ModuleCode::of::<M>())))
    }
}
