//! From clap's options to the plain configuration that the layers below take.

use super::arguments::{JoinArguments, MatchOptions, RunOptions};
use std::num::NonZeroUsize;
use tickwright_net::RoomRequest;
use tickwright_runtime::settings::Overrides;
use tickwright_runtime::{Error, Invite, JoinConfig, MatchConfig, OutputPaths, RunConfig};

/// Overrides the setting `network.lan`, so that tests and scripts can keep off the LAN.
pub const LAN_VARIABLE: &str = "TICKWRIGHT_LAN";

impl RunOptions {
    /// What depends on the command is left at its default.
    pub fn to_config(&self) -> Result<RunConfig, Error> {
        let options = self.clone();
        Ok(RunConfig {
            home: options.home,
            settings_file: options.config,
            overrides: Overrides {
                name: options.name,
                resolution: options.resolution,
                fullscreen: options.fullscreen,
                volume: options.volume,
                mute: options.mute,
                lan: self.lan_override()?,
                relay: options.relay,
            },
            mods: options.mods,
            accepts_mods: options.accept_mods,
            bot_plays: options.bot,
            local_players: options.local_players,
            last_tick: options.ticks,
            outputs: OutputPaths {
                record: options.record,
                save: options.save,
                hash_log: options.hash_log,
                screenshot: options.screenshot,
            },
            sync_test: options.sync_test,
            threads: options.threads.and_then(|count| NonZeroUsize::new(count.into())),
            swaps_code: options.modules.is_some(),
            ..RunConfig::default()
        })
    }

    fn lan_override(&self) -> Result<Option<bool>, Error> {
        // A run that names its relay contacts nothing else.
        if self.relay.is_some() {
            return Ok(Some(false));
        }
        let value = std::env::var_os(LAN_VARIABLE).unwrap_or_default();
        match value.to_string_lossy().trim() {
            "" => Ok(None),
            "on" => Ok(Some(true)),
            "off" => Ok(Some(false)),
            other => Err(Error::Usage(format!("{LAN_VARIABLE}: {other:?} is neither on nor off"))),
        }
    }
}

impl From<MatchOptions> for MatchConfig {
    fn from(options: MatchOptions) -> Self {
        Self {
            map: options.map,
            variant: options.variant,
            options: options.options.into_iter().collect(),
            seed: options.seed,
            players: options.players,
            bots: options.bots,
            skill: options.skill,
            net: options.net,
            input_delay: options.input_delay,
            password: options.password,
            load: options.load,
        }
    }
}

impl TryFrom<JoinArguments> for JoinConfig {
    type Error = Error;

    fn try_from(arguments: JoinArguments) -> Result<Self, Error> {
        let mut invite = Invite::parse(&arguments.address)?;
        if let Some(room) = arguments.room {
            invite.room = RoomRequest::Join(room);
        }
        if arguments.open
            && let RoomRequest::Join(room) = invite.room
        {
            invite.room = RoomRequest::Open(room);
        }
        Ok(Self {
            invite,
            password: arguments.password,
            spectate: arguments.spectate,
            waits_for_ready: false,
        })
    }
}

#[cfg(not(target_family = "wasm"))]
impl From<super::arguments::ServerOptions> for crate::serve::ServeConfig {
    fn from(options: super::arguments::ServerOptions) -> Self {
        Self {
            listen: options.listen,
            code: options.code,
            metrics: options.metrics,
            workers: options.workers.map(usize::from),
            max_rooms: options.max_rooms as usize,
            max_connections: options.max_connections as usize,
            max_per_address: options.max_per_address as usize,
            max_handshakes: options.max_handshakes as usize,
            match_ticks: options.match_ticks,
            replay_quota_bytes: u64::from(options.replay_quota) << 20,
            save_quota_bytes: u64::from(options.save_quota) << 20,
            bans: options.bans,
            drain: std::time::Duration::from_secs(options.drain.into()),
        }
    }
}
