use std::fmt;

/// Why the rules will not carry out a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It names something that does not exist, or holds a number that is not one.
    Nonsense,
    NotYours,
    NoMetal,
    NoEnergy,
    TooShort,
    TooLong,
    Unbraced,
    AlreadyThere,
    JointFull,
    InTheGround,
    NoFooting,
    OutOfBounds,
    NeedsFloor,
    NeedsGround,
    NeedsOre,
    TooFar,
    TooSteep,
    NoRoom,
    Unfinished,
    CarriesDevice,
    Vital,
    Reloading,
    Truce,
    Locked,
    Enough,
    NoUpgrade,
    Tangled,
    BuiltOn,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Nonsense => "That cannot be done",
            Self::NotYours => "Not yours",
            Self::NoMetal => "Not enough metal",
            Self::NoEnergy => "Not enough energy",
            Self::TooShort => "Too short",
            Self::TooLong => "Too long",
            Self::Unbraced => "No second joint in reach to brace it",
            Self::AlreadyThere => "Already built",
            Self::JointFull => "That joint is full",
            Self::InTheGround => "The ground is in the way",
            Self::NoFooting => "Foundations need paved ground",
            Self::OutOfBounds => "Outside the battlefield",
            Self::NeedsFloor => "Place it on a wooden floor of yours",
            Self::NeedsGround => "Place it on the ground",
            Self::NeedsOre => "Place it on ore",
            Self::TooFar => "Too far from your fort",
            Self::TooSteep => "Too steep",
            Self::NoRoom => "No room",
            Self::Unfinished => "Still being built",
            Self::CarriesDevice => "It carries a device",
            Self::Vital => "Not the reactor",
            Self::Reloading => "Reloading",
            Self::Locked => "Not unlocked yet",
            Self::Enough => "You can have no more of these",
            Self::NoUpgrade => "It has no upgrade",
            Self::Tangled => "The outline would cross itself",
            Self::BuiltOn => "That ground has been built on since",
            Self::Truce => "The truce is not over",
        })
    }
}
