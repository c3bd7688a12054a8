//! The reasons for which a command can be refused.

use thiserror::Error;

/// Why the rules will not carry out a command. Its message is shown beside the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
pub enum Refusal {
    /// It names something that does not exist, or holds a number that is not finite.
    #[error("That cannot be done")]
    Invalid,
    #[error("Not yours")]
    NotYours,
    #[error("Not enough metal")]
    NoMetal,
    #[error("Not enough energy")]
    NoEnergy,
    #[error("Too short")]
    TooShort,
    #[error("Too long")]
    TooLong,
    #[error("No second joint in reach to brace it")]
    Unbraced,
    #[error("Already built")]
    AlreadyThere,
    #[error("That joint is full")]
    JointFull,
    #[error("The ground is in the way")]
    InTheGround,
    #[error("Foundations need paved ground")]
    NotPaved,
    #[error("Outside the battlefield")]
    OutOfBounds,
    #[error("Place it on a wooden floor of yours")]
    NeedsFloor,
    #[error("Place it on the ground")]
    NeedsGround,
    #[error("Place it on ore")]
    NeedsOre,
    #[error("Too far from your fort")]
    TooFar,
    #[error("Too steep")]
    TooSteep,
    #[error("No room")]
    NoRoom,
    #[error("Still being built")]
    Unfinished,
    #[error("It carries a device")]
    CarriesDevice,
    #[error("Not the reactor")]
    Vital,
    #[error("Reloading")]
    Reloading,
    #[error("The truce is not over")]
    Truce,
    #[error("Not unlocked yet")]
    Locked,
    #[error("You can have no more of these")]
    LimitReached,
    #[error("It has no upgrade")]
    NoUpgrade,
    #[error("The outline would cross itself")]
    SelfIntersecting,
    #[error("That ground has been built on since")]
    BuiltOn,
}
