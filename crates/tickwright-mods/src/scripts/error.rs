use serde_json::Number;

/// Why a call from a script, or a console command, is refused.
///
/// A script can catch the message and keep it, so its text is a part of the simulation.
#[derive(Debug, thiserror::Error)]
pub enum CallError {
    /// There is no such component, resource, field or blueprint. The text suggests the nearest.
    #[error("{0}")]
    UnknownName(String),
    /// The game or the world has refused, in these words.
    #[error("{0}")]
    Refused(String),
    #[error("this version of the game does not have it")]
    UnknownFunction,
    #[error("{0}")]
    BadArguments(String),
    #[error("argument #{position}: {message}")]
    BadArgument { position: usize, message: String },
    #[error("{target}: {message}")]
    BadValue { target: String, message: String },
    #[error("{number} is not from -{limit:e} to {limit:e}")]
    OutOfRange { number: Number, limit: f64 },
    #[error("a script cannot change `{0}`")]
    ReadOnly(String),
    #[error("name at least one component")]
    NoComponentNamed,
    #[error("there are {0} entities already")]
    TooManyEntities(usize),
    #[error("there is no blueprint `{0}`, or no room for it")]
    CannotSpawn(String),
    #[error("an event's name starts with `on_`")]
    BadEventName,
}

impl CallError {
    pub fn refused(error: impl ToString) -> Self {
        Self::Refused(error.to_string())
    }

    pub fn bad_value(target: &str, error: impl ToString) -> Self {
        Self::BadValue { target: target.into(), message: error.to_string() }
    }
}
