//! The reasons for which a host or a server sends a guest away.

use crate::rooms::RoomNameError;
use crate::text::InvisibleName;
use serde::{Deserialize, Serialize};

/// Why a guest is not let in, or is sent away later.
///
/// Its text addresses the guest, and calls the host "it". It goes on the wire, so the order of the
/// variants is part of the protocol. The strings in one that has arrived are the host's, and are
/// not safe to print.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The hello is of another version of the protocol.
    #[error("it speaks protocol {host} and you speak {guest}; use the same release")]
    OtherProtocol {
        /// The host's version.
        host: u32,
        /// The guest's version.
        guest: u32,
    },
    /// The hello names another game.
    #[error("it is playing {host}, not {guest}")]
    OtherGame {
        /// The host's game.
        host: String,
        /// The guest's game.
        guest: String,
    },
    /// The hello names another version of the game.
    #[error("it has version {host} of the game and you have {guest}")]
    OtherVersion {
        /// The host's version.
        host: String,
        /// The guest's version.
        guest: String,
    },
    /// The two builds have different rules hashes.
    #[error("its build of the game has other rules than yours")]
    OtherRules,
    /// The built-in run gives the two builds different hashes.
    #[error("its build computes other results than yours, so the match would not stay in sync")]
    OtherResults,
    /// Nothing of the player's name would show.
    #[error(transparent)]
    InvisibleName(#[from] InvisibleName),
    /// The guest has used up its hellos.
    #[error("you have said hello too often")]
    TooManyHellos,
    /// The hello's signature is not that of the player whom it names.
    #[error("you have not shown that you are the player you claim")]
    BadSignature,
    /// The match has a password, and the guest gave none.
    #[error("it needs a password (--password)")]
    PasswordRequired,
    /// The guest gave a password, and the match has none.
    #[error("it has no password; join without one")]
    UnexpectedPassword,
    /// The guest's password is not the match's.
    #[error("the password is wrong")]
    WrongPassword,
    /// The guest's address has used up its attempts at the password.
    #[error("too many wrong passwords have come from your address; wait a minute")]
    TooManyWrongPasswords,
    /// The guest sent something that the protocol does not allow.
    #[error("bad message: {detail}")]
    BadMessage {
        /// What was wrong with it.
        detail: String,
    },

    /// The match has ended.
    #[error("the match is over")]
    MatchOver,
    /// Every seat has a player.
    #[error("every seat is taken; you can watch with --spectate")]
    SeatsTaken,
    /// Every seat has a player, and some of those are away.
    #[error(
        "every seat is taken, or kept for a player who is away; one is free in {minutes} minutes, or when the host frees it. You can watch with --spectate"
    )]
    SeatsHeld {
        /// The time until the first of those seats is free, rounded up.
        minutes: u64,
    },
    /// The match is at its limit on spectators.
    #[error("it has no room for another spectator")]
    TooManySpectators,
    /// Too many guests are waiting for the host's player to admit them.
    #[error("too many are waiting to be let in")]
    TooManyWaiting,
    /// The host's player did not admit the guest in time.
    #[error("its player did not let you in")]
    NotAdmitted,
    /// The host's player has kicked the guest.
    #[error("its player has sent you away")]
    Kicked,
    /// The host's player has banned the guest.
    #[error("its player has banned you from this match")]
    Banned,
    /// A newer connection of the same player has taken the seat.
    #[error("you joined again from elsewhere with the same home folder")]
    JoinedElsewhere,
    /// The guest held the match up, or lagged behind it, for too long.
    #[error("you fell too far behind")]
    TooFarBehind,
    /// A guest could not take the world in.
    #[error("its world is too large to send: {detail}")]
    WorldTooLarge {
        /// Which limit it is over.
        detail: String,
    },

    /// A server's operator has kicked the guest.
    #[error("you were kicked")]
    KickedFromServer,
    /// A server's operator has banned the guest's address.
    #[error("your address is banned")]
    AddressBanned,
    /// The hello names something that cannot be a room.
    #[error(transparent)]
    BadRoomName(#[from] RoomNameError),
    /// The guest asked to create a room whose name is taken.
    #[error("there is a room called {name} already")]
    RoomExists {
        /// The room's name.
        name: String,
    },
    /// The guest gave a password for a room that does not exist.
    #[error("there is no room called {name}; to open it with that password, add --open")]
    NoSuchRoom {
        /// The room's name.
        name: String,
    },
    /// The room has a password of its own, and the guest has proved only the server's.
    #[error("room {name} is locked, and takes only its own players")]
    RoomLocked {
        /// The room's name.
        name: String,
    },
    /// The room is saved, and the guest has no seat in it.
    #[error("room {name} is saved, and waits for one of its players")]
    RoomSaved {
        /// The room's name.
        name: String,
    },
    /// The guest asked for a room with an option that the server does not offer.
    #[error("it does not offer that {option}")]
    NotOffered {
        /// Which option, such as "map".
        option: String,
    },
    /// The guest asked for a room in a mode that the game cannot run in.
    #[error("{detail}")]
    UnusableMode {
        /// Why the game cannot.
        detail: String,
    },
    /// The server is draining.
    #[error("it is shutting down, and opens no more rooms")]
    ShuttingDown,
    /// The server is at its limit on rooms.
    #[error("it has {limit} rooms, which is all that it takes")]
    TooManyRooms {
        /// That limit.
        limit: usize,
    },
    /// The guest's room could not be opened, or could not go on.
    #[error("the room has ended, since {detail}")]
    RoomFailed {
        /// What went wrong.
        detail: String,
    },

    /// The guest has lost its connection, and the host now has another match than that.
    #[error("the match that you were in is gone")]
    OtherMatch,
    /// The match has fewer free seats than the guest has players.
    #[error("it has {free} free seats, and you are {wanted} players")]
    TooFewSeats {
        /// How many players the guest has.
        wanted: usize,
        /// How many of them could have a seat.
        free: usize,
    },
    /// The guest has no player, or too many.
    #[error("one machine has 1 to {limit} players")]
    PlayerCount {
        /// The most.
        limit: usize,
    },
    /// A player's loadout is too large, or the game does not accept it.
    #[error("the loadout from the profile of {name} cannot go into the match: {detail}")]
    BadLoadout {
        /// The player's name.
        name: String,
        /// What is wrong with it.
        detail: String,
    },
    /// The host has another version of the protocol, so only the text of its refusal can be read.
    /// No host sends this variant.
    #[error("{text}")]
    Unrecognised {
        /// What the host said.
        text: String,
    },
}
