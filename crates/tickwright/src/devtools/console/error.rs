use std::fmt::Display;

/// The answer to a command.
pub type Reply = Result<String, CommandError>;

/// Why a command was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    /// It names something that there is not. The text suggests what was meant.
    #[error("{0}")]
    UnknownName(String),
    #[error("`{0}` is neither on nor off")]
    NotOnOrOff(String),
    #[error("give a number from {least} to {most}")]
    OutOfRange { least: f64, most: f64 },
    #[error("name an entity, or a resource: {resources}")]
    NothingToGet { resources: String },
    #[error("online, that needs the host's leave, which it gives with `inspect on`")]
    InspectionRefused,
    #[error("only the host of `play` or `host` can reload")]
    CannotReload,
    #[error("the match went on to another map while its files were read; reload again")]
    MapChanged,
    #[error("only the host of an online match may do that")]
    NotHost,
    #[error("only a guest whose host has long stopped answering may do that")]
    CannotPlayAlone,
    #[error("the match is ending, or has come to this host through loopback and stays there")]
    CannotOpenCode,
    #[error("give a guest's number or name; `players` lists them")]
    NoGuestGiven,
    #[error("no guest is called or numbered `{0}`")]
    NoSuchGuest(String),
    #[error("`{given}` is ambiguous; say {choices}")]
    AmbiguousGuest { given: String, choices: String },
    #[error("give the number of a seat that `players` lists as kept")]
    NoSuchKeptSeat,
    #[error("the match is over")]
    MatchOver,
    /// The thread that was doing it has died.
    #[error("it could not be done")]
    Abandoned,
    /// The game, the session or a file has refused, in these words.
    #[error("{0}")]
    Failed(String),
}

impl CommandError {
    pub fn failed(cause: impl Display) -> Self {
        Self::Failed(cause.to_string())
    }

    /// `kind` says what was looked for, such as a command or a sound.
    pub fn unknown<'a>(
        kind: &str,
        name: &str,
        known: impl Iterator<Item = &'a str> + Clone,
    ) -> Self {
        Self::UnknownName(tickwright_mods::unknown_name(kind, name, known))
    }
}
