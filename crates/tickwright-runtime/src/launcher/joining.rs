//! Matches that another process hosts.

use super::{Launcher, bind};
use crate::config::JoinConfig;
use crate::error::Error;
use crate::known_hosts::KnownHost;
use crate::network::address::{self, Endpoint};
use crate::network::{Link, Network, Router};
use crate::party::Party;
use crate::running::Match;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;
use tickwright_net::{Fingerprint, HostKey, JoinCode, JoinOptions, Session};

/// What is known of a join besides where to.
#[derive(Clone, Copy)]
struct Terms<'a> {
    party: &'a Party,
    accepts_mods: bool,
    /// The key that the host has to have.
    pin: Option<Fingerprint>,
}

impl Launcher {
    /// Joins a match, also one that is under way.
    pub fn join(&mut self, config: JoinConfig, network: &Arc<dyn Network>) -> Result<Match, Error> {
        self.last_joined = config;
        self.mods.refresh()?;
        self.connect(self.config.accepts_mods, network)
    }

    /// Joins the last host again, now that the player has agreed to its mods.
    pub fn rejoin_accepting_mods(&self, network: &Arc<dyn Network>) -> Result<Match, Error> {
        self.connect(true, network)
    }

    fn connect(&self, accepts_mods: bool, network: &Arc<dyn Network>) -> Result<Match, Error> {
        let party = self.party()?;
        let invite = &self.last_joined.invite;
        let mut game = match invite.code {
            Some(code) => self.look_up(
                code,
                Terms { party: &party, accepts_mods, pin: invite.fingerprint },
                network,
            )?,
            None if !network.has_sockets() => {
                let advice = "a browser joins only by a code or a link; ask the host for one";
                return Err(Error::about(&invite.address, advice));
            }
            None => {
                let endpoint =
                    Endpoint::parse(&invite.address, self.settings.current.network.udp_port)?;
                let addresses = endpoint.addresses()?;
                let known_host = KnownHost::new(&self.home, &endpoint, invite.fingerprint);
                let terms = Terms { party: &party, accepts_mods, pin: known_host.pin()? };
                let mut game = self.dial_each(&addresses, terms, network)?;
                game.known_host = Some(known_host);
                game.subject = Some(endpoint.to_string());
                game
            }
        };
        game.last_tick = self.config.last_tick;
        if !self.last_joined.spectate {
            game.party = Some(party);
        }
        Ok(game)
    }

    fn join_options(&self, terms: Terms, router: &Router) -> Result<JoinOptions, Error> {
        let JoinConfig { invite, password, spectate, waits_for_ready } = self.last_joined.clone();
        let mut options = self.guest_options(router, terms.party.players())?;
        options.pin = terms.pin;
        options.accept_mods = terms.accepts_mods;
        options.room_request = invite.room;
        options.takes_time = waits_for_ready;
        options.password = password.filter(|password| !password.is_empty());
        options.spectate = spectate;
        Ok(options)
    }

    fn look_up(
        &self,
        code: JoinCode,
        terms: Terms,
        network: &Arc<dyn Network>,
    ) -> Result<Match, Error> {
        let tunnel = network.tunnel(self.program.info().name, &self.relays_for_code()?);
        let router = Router::new(network.clone(), tunnel);
        let options = self.join_options(terms, &router)?;
        let mut link = Link::new(router, HostKey::of(&options.secret).fingerprint());
        let session = Session::join_later(self.program.clone(), options)?;
        link.look_up(code).map_err(tickwright_net::Error::Code)?;
        Ok(Match::new(session, Some(link), self.outputs(self.output_config())))
    }

    /// A link's relay stands in for the game's, but not for the only one that the player allows.
    fn relays_for_code(&self) -> Result<Vec<String>, Error> {
        let Some(linked) = &self.last_joined.invite.relay else { return Ok(self.relays()) };
        let own = self.settings.current.network.relay.trim();
        let is_own = own.trim_end_matches('/').eq_ignore_ascii_case(linked.trim_end_matches('/'));
        if !own.is_empty() && !is_own {
            let cause = format_args!("it is for the relay {linked:?}, and you use only {own}");
            return Err(Error::about("cannot follow this link", cause));
        }
        Ok(vec![linked.clone()])
    }

    /// A match with whichever of `addresses` answers first. Those that this machine cannot send to,
    /// as when it has no IPv6, are passed over.
    fn dial_each(
        &self,
        addresses: &[SocketAddr],
        terms: Terms,
        network: &Arc<dyn Network>,
    ) -> Result<Match, Error> {
        let mut attempts = Vec::new();
        for &address in addresses {
            attempts.push(self.dial(address, terms, network));
        }
        attempts.sort_by_key(Result::is_err);

        // There is at least one address, and this fails only if all did.
        let (session, link) = attempts.remove(0)?;
        let mut game = Match::new(session, Some(link), self.outputs(self.output_config()));
        for (session, link) in attempts.into_iter().flatten() {
            game.fallbacks.push(session, link);
        }
        Ok(game)
    }

    fn dial(
        &self,
        address: SocketAddr,
        terms: Terms,
        network: &Arc<dyn Network>,
    ) -> Result<(Session, Link), Error> {
        let mut router = self.router(network);
        let options = self.join_options(terms, &router)?;
        let fingerprint = HostKey::of(&options.secret).fingerprint();
        let session = Session::join(self.program.clone(), Duration::ZERO, address, options)
            .map_err(|error| Error::about(address, error))?;
        bind(&mut router, address::facing(address))?;
        Ok((session, Link::new(router, fingerprint)))
    }
}
