//! From guest to host, and back.

use super::follower::Follower;
use super::host_link::{Goodbye, HostLink};
use super::leader::Leader;
use crate::guest::Guest;
use crate::host::Host;
use crate::role::{Context, Role};
use crate::succession::{Candidate, Handover, HostState, Term};
use crate::{Error, HostKey, HostOptions, MatchInfo, PlayerId};
use std::sync::Arc;
use tickwright_sim::Program;

/// Makes an elected guest the host.
pub fn take_over(
    context: &mut Context,
    program: &Arc<dyn Program>,
    key: HostKey,
    follower: &mut Follower,
) -> Result<Leader, Error> {
    let state = follower.host_state().expect("only a candidate is elected").clone();
    let as_guest = follower.guest.options.clone();
    let options = HostOptions {
        online: true,
        migrates: true,
        key: Some(key),
        password: as_guest.password.clone(),
        asks_first: as_guest.has_window,
        mods: as_guest.mods.clone(),
        ..own_options(&follower.guest)
    };
    let mut host = become_host(context, program, follower, options, state)?;
    if let Some(rendezvous) = follower.guest.provisions.rendezvous.take() {
        host.share_rendezvous(context, rendezvous);
    }
    context.inform("You are the host now");
    follower.link.close(context);
    follower.candidates.close_all(context);

    let mut leader = Leader::new(host, program.info().clone(), as_guest.probe, Some(as_guest));
    leader.voters = std::mem::take(&mut follower.voters);
    Ok(leader)
}

/// Makes a guest the host of a local match, with bots in the other seats.
pub fn play_alone(
    context: &mut Context,
    program: &Arc<dyn Program>,
    follower: &mut Follower,
) -> Result<Leader, Error> {
    let state = match follower.host_state() {
        Some(state) => state.clone(),
        None => {
            let info = follower.guest.status().match_info.unwrap_or_default();
            HostState { info: MatchInfo::clone(&info), ..HostState::default() }
        }
    };
    // Alone, there is nobody to wait for an input.
    let state = HostState { input_delay: None, ..state };
    let options = own_options(&follower.guest);
    let host = become_host(context, program, follower, options, state)?;
    context.close_all();
    context.inform("You play on alone");
    Ok(Leader::new(host, program.info().clone(), follower.guest.options.probe, None))
}

/// What follows from how the player joined.
fn own_options(guest: &Guest) -> HostOptions {
    let status = guest.status();
    let joined = &guest.options;
    HostOptions {
        mode: status.mode,
        player: status.seat.map(|_| (joined.name.clone(), joined.pilot)),
        players: joined.players().into_iter().take(status.seats.len()).collect(),
        former_seats: status.seats,
        lasts: joined.stays,
        maps: joined.maps.clone(),
        identity: Some(PlayerId::of(&joined.secret)),
        last_tick: joined.last_tick,
        probe: joined.probe,
        as_guest: Some(joined.clone()),
        ..HostOptions::default()
    }
}

fn become_host(
    context: &mut Context,
    program: &Arc<dyn Program>,
    follower: &mut Follower,
    options: HostOptions,
    state: HostState,
) -> Result<Host, Error> {
    let guest = &mut follower.guest;
    context.observer.described(&Arc::new(state.info.clone()));
    let confirmed = guest.confirmed_state(context)?;
    let last_term = guest.provisions.term;
    let term = Term {
        number: last_term.number.saturating_add(1),
        host: guest.options.standby.session,
        ..last_term
    };
    let carryover = guest.carryover().expect("it has been in the match");
    context.observer.hosting_changed(true);
    Ok(Host::succeed(context.now, program.clone(), confirmed, options, state, term, carryover))
}

/// Makes a host the guest of the peer that most of its guests have gone to.
pub fn step_down(
    context: &mut Context,
    program: &Arc<dyn Program>,
    leader: &mut Leader,
    successor: Candidate,
) -> Follower {
    leader.host.resign(context, successor);
    let host = &leader.host;
    context.observer.hosting_changed(false);
    context.inform("The others have played on under another host; joining them");

    let status = host.status();
    let handover = Handover { last: status.confirmed, successor };
    let mut options = leader.as_guest.take().expect("it has made inquiries");
    options.spectate = status.seat.is_none();
    options.set_players(host.own_players());
    let confirmed = host.confirmed_state();
    let guest = Guest::former_host(
        context.now,
        program.clone(),
        options,
        host.term(),
        status,
        confirmed,
        host.carryover(),
    );

    let mut follower = Follower::new(guest);
    follower.link = HostLink::new(context.now, None);
    follower.link.goodbye = Some(Goodbye { handover, at: context.now });
    follower.candidates = std::mem::take(&mut leader.inquiries);
    follower.voters = std::mem::take(&mut leader.voters);
    follower
}
