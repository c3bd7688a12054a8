/// Why game data or a world could not be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Definitions or a map are wrong. The text names the file and the place.
    #[error("{0}")]
    Data(String),
    /// Bytes from a file or a peer are cut short, altered or inconsistent.
    #[error("damaged {what}: {why}")]
    #[non_exhaustive]
    Damaged {
        /// What the bytes should have held.
        what: &'static str,
        /// What was wrong with them.
        why: String,
    },
    /// A file holds state that the game would lose by reading it.
    #[error(
        "it holds what this version does not read: {what}. Open it with the version and the modules that wrote it, or have the game declare each with `rules.renamed`, `#[serde(alias)]`, `rules.dropped` or `rules.dropped_field`"
    )]
    #[non_exhaustive]
    Unread {
        /// The modules, components, resources and fields, by name.
        what: String,
    },
    /// The game's rules panicked. The world is unusable.
    #[error("the game's rules failed at tick {tick}: {message}")]
    #[non_exhaustive]
    Rules {
        /// The tick that was being simulated.
        tick: crate::Tick,
        /// The panic's message.
        message: String,
    },
    /// A native module cannot be used, or has panicked.
    #[error("the module {name}: {why}")]
    #[non_exhaustive]
    Module {
        /// The module's name.
        name: String,
        /// What is wrong with it.
        why: String,
    },
}

impl Error {
    pub(crate) fn damaged(what: &'static str, reason: impl ToString) -> Self {
        Self::Damaged { what, why: reason.to_string() }
    }
}
