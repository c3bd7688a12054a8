//! A guest's side of the handshake: its hello, and making sure of whom it is talking to.

use super::{Guest, HOST, JoinOptions};
use crate::identity::{PasswordExchange, Secret, Side};
use crate::mods::mod_ids;
use crate::peer::{Channel, Credentials};
use crate::role::Context;
use crate::wire::{Hello, PasswordProof, ToGuest};
use crate::{Error, Fingerprint};
use tickwright_sim::Manifest;

#[derive(Default)]
pub struct GuestHandshake {
    credentials: Credentials,
    password: PasswordState,
    /// The host's key, from the first message that can be believed.
    pub verified_host: Option<Fingerprint>,
}

#[derive(Clone, Copy, Default)]
enum PasswordState {
    /// There is none, the host has proved it, or it has been given to a new room.
    #[default]
    Settled,
    /// The host has yet to ask about this password.
    Unproved(Secret),
    /// We have sent our proof, and the host has to answer with this confirmation.
    AwaitsConfirmation(Secret),
}

impl GuestHandshake {
    /// Fails if the host's key is not the one that the options expect.
    pub fn new(options: &JoinOptions, credentials: Credentials) -> Result<Self, Error> {
        let found = credentials.fingerprint;
        if let Some(expected) = options.pin
            && expected != found
        {
            return Err(Error::HostChanged { expected, found });
        }
        let password = match &options.password {
            Some(password) => PasswordState::Unproved(Secret::of(password, found)),
            None => PasswordState::Settled,
        };
        Ok(Self { credentials, password, verified_host: None })
    }

    /// For a successor, whose key the last host has vouched for.
    pub fn with_known_host(credentials: Credentials) -> Self {
        let verified_host = Some(credentials.fingerprint);
        Self { credentials, password: PasswordState::Settled, verified_host }
    }

    pub fn is_password_settled(&self) -> bool {
        matches!(self.password, PasswordState::Settled)
    }

    /// Notes that the host has sent a message that can be believed.
    pub fn trust_host(&mut self) {
        self.verified_host = Some(self.credentials.fingerprint);
    }
}

impl Guest {
    /// `mods` are those that the player has chosen, or will take.
    pub(super) fn say_hello(&self, context: &mut Context, mods: &[Manifest]) {
        let mut hello = Hello {
            mods: mod_ids(mods),
            has_password: !self.handshake.is_password_settled(),
            resume: self.resume(),
            ..self.options.hello(self.program.info(), &self.handshake.credentials)
        };
        if !hello.has_password && !hello.spectate {
            hello.companions = self.options.players();
            hello.loadout = hello.companions.remove(0).loadout;
        }
        context.send(HOST, Channel::Control, &hello);
    }

    /// Takes in a message from a host that has yet to prove the password.
    pub(super) fn continue_password_exchange(
        &mut self,
        context: &mut Context,
        message: ToGuest,
    ) -> Result<(), Error> {
        let opens_room = self.options.room_request.opens_room();
        match (self.handshake.password, message) {
            (PasswordState::Unproved(secret), ToGuest::Challenge(challenge)) => {
                self.answer_challenge(context, &secret, &challenge)?;
            }
            (PasswordState::AwaitsConfirmation(expected), ToGuest::Proven(given))
                if given.matches(&expected) =>
            {
                self.settle_password(context);
            }
            // Whoever has the hash can try guesses offline. So it goes only where the player has
            // asked to open a room, and never to a host that could be anybody.
            (PasswordState::Unproved(secret), ToGuest::AskSecret) if opens_room => {
                if self.options.pin.is_none() {
                    return Err(Error::UnknownHost);
                }
                context.send(HOST, Channel::Control, &secret);
                self.settle_password(context);
            }
            _ => return Err(Error::PasswordNotProved),
        }
        Ok(())
    }

    fn answer_challenge(
        &mut self,
        context: &mut Context,
        secret: &Secret,
        challenge: &[u8],
    ) -> Result<(), Error> {
        let binding = &self.handshake.credentials.binding;
        let (exchange, message) = PasswordExchange::start(Side::Guest, secret, binding);
        let confirmations = exchange.finish(challenge).ok_or(Error::PasswordNotProved)?;
        self.handshake.password = PasswordState::AwaitsConfirmation(confirmations.host);

        let proof = PasswordProof { message: message.into(), confirmation: confirmations.guest };
        context.send(HOST, Channel::Control, &proof);
        Ok(())
    }

    fn settle_password(&mut self, context: &mut Context) {
        self.handshake.password = PasswordState::Settled;
        self.say_hello(context, &self.options.chosen_mods());
    }
}
