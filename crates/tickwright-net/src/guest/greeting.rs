//! A guest's hello, and making sure of whom it is talking to.

use super::{HOST, JoinOptions};
use crate::identity::{Exchange, Secret};
use crate::role::{Context, Credentials, Lane};
use crate::wire::{Hello, PROTOCOL, Proof, ToGuest};
use crate::{Error, Fingerprint, Pilot, PlayerId};
use tickwright_sim::{GameInfo, Manifest};

#[derive(Default)]
pub struct Greeting {
    credentials: Credentials,
    /// The password, until the host has shown that it knows it too.
    unproven: Option<Secret>,
    /// What will show that.
    expected: Option<Secret>,
    /// Set by the first message that can be believed.
    pub host: Option<Fingerprint>,
}

impl Greeting {
    pub fn new(options: &JoinOptions, credentials: Credentials) -> Result<Self, Error> {
        let found = credentials.fingerprint;
        if let Some(expected) = options.pin.filter(|pin| *pin != found) {
            return Err(Error::HostChanged { expected, found });
        }
        let unproven = options.password.as_ref().map(|password| Secret::of(password, found));
        Ok(Self { credentials, unproven, ..Self::default() })
    }

    pub fn say_hello(
        &self,
        context: &mut Context,
        info: &GameInfo,
        options: &JoinOptions,
        mods: &[Manifest],
    ) {
        let hello = Hello {
            protocol: PROTOCOL,
            game: info.name.into(),
            version: info.version.into(),
            rules: info.rules,
            probe: options.probe,
            name: options.name.clone(),
            player: PlayerId::of(&options.secret),
            signature: PlayerId::prove(&options.secret, &self.credentials.binding).into(),
            is_bot: options.pilot != Pilot::Person,
            spectate: options.spectate,
            mods: crate::mods::identities(mods),
            errand: options.errand.clone(),
            has_password: self.unproven.is_some(),
            ready: !options.takes_time,
        };
        context.send(HOST, Lane::Control, &hello);
    }

    /// Deals with a message about the password, and returns any other that can be believed.
    pub fn hear(
        &mut self,
        context: &mut Context,
        info: &GameInfo,
        options: &JoinOptions,
        message: ToGuest,
    ) -> Result<Option<ToGuest>, Error> {
        let unproved =
            || Error::Connection("the host has not shown that it knows the password".into());
        match (message, self.unproven, self.expected) {
            (message @ ToGuest::Refused(_), ..) => return Ok(Some(message)),
            (message, None, _) => {
                self.host = Some(self.credentials.fingerprint);
                return Ok(Some(message));
            }
            (ToGuest::Challenge(theirs), Some(secret), None) => {
                let (exchange, message) =
                    Exchange::start(&secret, &self.credentials.binding, false);
                let [confirmation, expected] = exchange.finish(&theirs).ok_or_else(unproved)?;
                self.expected = Some(expected);
                context.send(HOST, Lane::Control, &Proof { message: message.into(), confirmation });
                return Ok(None);
            }
            (ToGuest::Proven(given), _, Some(expected)) if given.is(&expected) => {}
            // Whoever has the hash can try guesses at leisure. So it goes only where the player has
            // asked to open a room, and never to a host that could be anybody.
            (ToGuest::AskSecret, Some(secret), None) if options.errand.opens_room() => {
                if options.pin.is_none() {
                    return Err(Error::UnknownHost);
                }
                context.send(HOST, Lane::Control, &secret)
            }
            _ => return Err(unproved()),
        }
        self.unproven = None;
        self.say_hello(context, info, options, &options.chosen_mods());
        Ok(None)
    }
}
