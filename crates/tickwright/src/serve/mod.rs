//! `serve`: a dedicated server, as a front over the runtime.

mod config;
mod room_factory;
mod room_outputs;

use crate::devtools::Vocabulary;
use crate::devtools::console::{Terminal, TerminalHandle};
use crate::lan::Presence;
use crate::network;
use crate::process::shutdown;
pub use config::ServeConfig;
use room_factory::RoomFactory;
pub use room_outputs::EndedMatch;
use std::sync::mpsc::{Sender, channel};
use tickwright_net::Fingerprint;
use tickwright_net::tunnel::TunnelEvent;
use tickwright_runtime::network::address;
use tickwright_runtime::{Error, Invite, Launcher, MatchConfig};
use tickwright_server::Server;

/// Runs until it is told to stop. With a last tick it also stops when every match has ended, and
/// returns the last of them.
pub fn run(
    launcher: Launcher,
    terminal: Option<Terminal>,
    config: &ServeConfig,
    defaults: &MatchConfig,
) -> Result<Option<EndedMatch>, Error> {
    let (sender, ended_matches) = channel();
    let sender = launcher.config.last_tick.is_some().then_some(sender);
    // Under Agones a matchmaker sends the guests, and the pod's network is no LAN.
    let mut presence = match config::agones_port()? {
        Some(_) => None,
        None => Presence::new(&launcher, defaults.required_password()?.is_some()),
    };
    let (mut server, fingerprint) = start(launcher, config, defaults.clone(), sender)?;
    log_addresses(&server, fingerprint, defaults)?;

    let console = terminal.as_ref().map(Terminal::handle);
    if let Some(console) = &console {
        let commands = Server::command_names().map(String::from).collect();
        console.set_vocabulary(Vocabulary { commands, ..Vocabulary::default() });
    }
    let mut last_ended = None;
    while server.turn() {
        match server.next_tunnel_event() {
            Some(TunnelEvent::CodeOpened(rendezvous)) => {
                tracing::info!("code: {}", rendezvous.code)
            }
            Some(TunnelEvent::Failed(error)) => return Err(Error::Net(error.into())),
            Some(TunnelEvent::Found(_)) | None => {}
        }
        last_ended = ended_matches.try_iter().last().or(last_ended);
        let all_have_ended = last_ended.is_some() && server.room_count() == 0;
        if shutdown::is_requested() || all_have_ended {
            server.drain();
            if let Some(presence) = presence.take() {
                presence.finish();
            }
        }
        if let Some(presence) = &mut presence {
            presence.follow_server(&server, fingerprint);
        }
        if let Some(console) = &console {
            run_next_command(&mut server, console);
        }
    }

    drop(server);
    if let Some(terminal) = terminal {
        terminal.finish()?;
    }
    Ok(ended_matches.try_iter().last().or(last_ended))
}

/// `defaults` are the options of a new room. `ended` is sent each match that reaches its end.
pub fn start(
    launcher: Launcher,
    config: &ServeConfig,
    mut defaults: MatchConfig,
    ended: Option<Sender<EndedMatch>>,
) -> Result<(Server, Fingerprint), Error> {
    let loaded = config::load_save(&launcher, config, &defaults)?;
    // The other rooms are new. They have as many seats as the save, since --bots is for both.
    defaults.load = None;
    if let Some(save) = &loaded {
        defaults.players = Some(save.room_options.seats);
    }
    let server_config = config::server_config(&launcher, config, &defaults, loaded)?;
    let fingerprint = server_config.key.fingerprint();
    let game = launcher.program.info().name;
    let relays = launcher.relays();
    let rooms = RoomFactory::new(launcher, config, defaults, &server_config.offer, ended)?;
    let mut server = Server::start(server_config, Box::new(rooms)).map_err(Error::front)?;
    if config.code {
        let waker = server.waker();
        let tunnel = network::tunnel(game, &relays, move || waker.wake());
        server.open_code(tunnel.map_err(tickwright_net::Error::Code)?);
    }
    Ok((server, fingerprint))
}

fn log_addresses(
    server: &Server,
    fingerprint: Fingerprint,
    defaults: &MatchConfig,
) -> Result<(), Error> {
    let listening = server.address();
    let metrics = server.metrics_address();
    tracing::info!("listening on {listening}");
    // Under Agones the server logs it, once it has learnt its address outside the cluster.
    if config::agones_port()?.is_none() {
        tracing::info!("invite: {}", Invite::to_host(listening, fingerprint));
        address::log_others(listening);
    }
    defaults.log_password_source();
    if let Some(metrics) = metrics {
        tracing::info!("metrics on {metrics}");
    }
    Ok(())
}

fn run_next_command(server: &mut Server, console: &TerminalHandle) {
    if let Ok(line) = console.try_read_line() {
        console.print_reply(server.command(&line));
    }
}
