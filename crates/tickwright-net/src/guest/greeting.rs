//! A guest's hello, and making sure of whom it is talking to.

use super::{HOST, JoinOptions};
use crate::identity::{Exchange, Secret, mac};
use crate::role::{Context, Credentials, Lane};
use crate::wire::{Hello, PROTOCOL, Proof, ToGuest};
use crate::{Error, Fingerprint};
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
            // Bound to this host, so that it cannot pose as us at another.
            token: mac(&options.secret, &self.credentials.fingerprint.0),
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
            // Only a room that the player has named can be given the password, since whoever has
            // that can try guesses at leisure.
            (ToGuest::AskSecret, Some(secret), None) if options.may_set_password() => {
                context.send(HOST, Lane::Control, &secret)
            }
            _ => return Err(unproved()),
        }
        self.unproven = None;
        self.say_hello(context, info, options, &options.chosen_mods());
        Ok(None)
    }
}
