//! The peer that follows a host's confirmed frames.

mod clock;
mod downloads;
mod follower;
mod greeting;
mod guesses;
mod options;
mod prediction;
mod resync;
mod rows;
mod sleep;
mod uplink;
mod viewer;

use crate::role::{Context, Incoming, Lane, Outgoing, PeerId, Role};
use crate::text::{clean_line, clean_name, clean_occupant};
use crate::wire::{Readiness, ToGuest, ToHost, decode};
use crate::{Error, MatchInfo, Notice, Phase, Request, Results, Status, Timeline};
use follower::Follower;
pub use options::JoinOptions;
use std::{sync::Arc, time::Duration};
use tickwright_sim::{Occupant, Program, Seat, Tick, World, unpack};
use viewer::Viewer;

/// A guest's transport has this one connection.
const HOST: PeerId = PeerId(1);

/// More than fit on a screen.
const MOST_BANNERS: usize = 64;
const STOPPED: &str = "The host has stopped the match";

pub(crate) struct Guest {
    program: Arc<dyn Program>,
    options: JoinOptions,
    /// One of these two, once the host has let us in.
    follower: Option<Follower>,
    viewer: Option<Viewer>,
    roster: Vec<Occupant>,
    readiness: Readiness,
    listing: Option<Arc<crate::Listing>>,
    match_info: Option<Arc<MatchInfo>>,
    /// Whether the host has said that its player is being asked about us.
    is_asked_about: bool,
    may_inspect: bool,
    /// What a snapshot client cannot work out for itself.
    banners: Vec<String>,
    results: Option<Arc<Results>>,
    sleep: sleep::SleepDetector,
    greeting: greeting::Greeting,
    downloads: downloads::Downloads,
    /// The last tick that the host will close.
    end: Option<Tick>,
    host_gone: Option<String>,
    /// Whether the match has left its lobby.
    begun: bool,
    done: bool,
}

impl Guest {
    pub fn new(program: Arc<dyn Program>, options: JoinOptions) -> Self {
        Self {
            program,
            options,
            follower: None,
            viewer: None,
            roster: Vec::new(),
            readiness: Readiness::default(),
            listing: None,
            match_info: None,
            is_asked_about: false,
            may_inspect: false,
            banners: Vec::new(),
            results: None,
            sleep: Default::default(),
            greeting: Default::default(),
            downloads: Default::default(),
            end: None,
            host_gone: None,
            begun: false,
            done: false,
        }
    }

    fn receive(&mut self, context: &mut Context, message: ToGuest) -> Result<(), Error> {
        let Some(message) =
            self.greeting.hear(context, self.program.info(), &self.options, message)?
        else {
            return Ok(());
        };
        match (message, &mut self.follower) {
            (ToGuest::Lobby(readiness), _) => self.readiness = readiness,
            (ToGuest::LargeRows { tick, rows }, None) => {
                if let Some(viewer) = &mut self.viewer {
                    viewer.take_large_rows(tick, &rows)?;
                }
            }
            (ToGuest::Banners(lines), _) => {
                self.banners = lines.iter().take(MOST_BANNERS).map(|it| clean_line(it)).collect();
            }
            (ToGuest::MayInspect(allowed), _) => {
                self.may_inspect = allowed;
                let news =
                    if allowed { "lets guests inspect" } else { "has stopped guests inspecting" };
                context.observer.notice(Notice::Info(format!("The host {news} the world")));
            }
            (ToGuest::Asking, _) => {
                self.is_asked_about = true;
                context.observer.notice(Notice::Info("Waiting for the host to let you in".into()));
            }
            (ToGuest::Described(info), _) => {
                let info = Arc::new(info.cleaned(self.roster.len()));
                context.observer.described(&info);
                self.match_info = Some(info);
            }
            (ToGuest::Rooms(listing), None) if self.options.errand.room().is_none() => {
                self.listing = Some(Arc::new(listing));
                self.leave(context);
            }
            (ToGuest::Seated(seat), _) => {
                self.timeline()
                    .map_or(Ok(()), |timeline| check_seat(Some(seat), timeline.world()))?;
                self.follower
                    .iter_mut()
                    .for_each(|follower| follower.sit(seat, self.options.pilot));
                self.viewer.iter_mut().for_each(|viewer| viewer.sit(seat, self.options.pilot));
            }
            (ToGuest::Refused(why), _) => return Err(Error::Refused(clean_line(&why))),
            (ToGuest::Roster(roster), _) => {
                self.roster = roster.into_iter().map(clean_occupant).collect()
            }
            (ToGuest::Chat { name, text }, _) => {
                context
                    .observer
                    .notice(Notice::Chat { name: clean_name(&name), text: clean_line(&text) });
            }
            (ToGuest::Info(text), _) => context.observer.notice(Notice::Info(clean_line(&text))),
            (ToGuest::End(tick), _) => self.end = Some(tick),
            (ToGuest::Admitted { seat, seats, tick, content }, None) if self.viewer.is_none() => {
                let world = self
                    .program
                    .empty(&self.program.open(&content)?, seats.min(self.program.info().max_seats));
                check_seat(seat, &world)?;
                self.viewer = Some(Viewer::new(
                    context.now,
                    self.program.clone(),
                    world,
                    tick,
                    seat,
                    &self.options,
                ));
            }
            (ToGuest::LastSnapshot { tick, outcome, snapshot, results }, _)
                if self.viewer.is_some() =>
            {
                let last = self.options.last_tick.unwrap_or(tick);
                if let Some(packed) = results
                    && tick <= last
                {
                    self.results = Some(Arc::new(unpack(&packed).map_err(Error::Protocol)?));
                }
                self.viewer
                    .iter_mut()
                    .try_for_each(|viewer| viewer.finish(tick, outcome, &snapshot, last))?;
                if outcome.is_none() && Some(tick) != self.options.last_tick {
                    context.observer.notice(Notice::Info(STOPPED.into()));
                }
            }
            (ToGuest::Welcome { seat, mode, content, world }, None) if self.viewer.is_none() => {
                let world = self.program.decode(&self.program.open(&content)?, &world)?;
                check_seat(seat, &world)?;
                self.follower = Some(Follower::new(
                    context.now,
                    self.program.clone(),
                    world,
                    seat,
                    mode,
                    self.options.pilot,
                ));
            }
            (ToGuest::Frames(batch), Some(follower)) => follower.frames.add(batch)?,
            (ToGuest::Resync { evidence, content, world }, Some(follower)) => {
                follower.resync(context, evidence, [&content, &world])?
            }
            (ToGuest::OtherMods(theirs), None) if self.viewer.is_none() => {
                downloads::consent(&self.options, &theirs)?;
                self.greeting.say_hello(context, self.program.info(), &self.options, &theirs);
            }
            (ToGuest::Mod { digest, archive }, _) => self.downloads.receive(
                context,
                &self.options,
                digest,
                archive.as_ref().map(|it| &it[..]),
            )?,
            (ToGuest::Reloaded(content), None) => {
                let content = self.program.open(&content)?;
                self.viewer.iter_mut().for_each(|viewer| viewer.reload(&content));
            }
            _ => return Err(Error::Protocol("the host's messages are out of order".into())),
        }
        Ok(())
    }

    fn leave(&mut self, context: &mut Context) {
        self.done = true;
        context.outgoing.push((HOST, Outgoing::Close));
    }
}

fn check_seat(seat: Option<Seat>, world: &World) -> Result<(), Error> {
    match seat.is_some_and(|seat| seat.index() >= world.seats().len()) {
        true => Err(Error::Protocol("the host gave us a seat that does not exist".into())),
        false => Ok(()),
    }
}

impl Role for Guest {
    fn handle(
        &mut self,
        context: &mut Context,
        _: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error> {
        if let Incoming::Quality(quality) = &incoming {
            self.downloads.arriving = quality.arriving;
        }
        match (incoming, &mut self.follower) {
            _ if self.done => {}
            (Incoming::Connected(credentials), _) => {
                self.greeting = greeting::Greeting::new(&self.options, credentials)?;
                self.greeting.say_hello(
                    context,
                    self.program.info(),
                    &self.options,
                    &self.options.chosen_mods(),
                );
            }
            (Incoming::Message(bytes), _) => self.receive(context, decode(&bytes)?)?,
            (Incoming::Lost(why), _) => self.host_gone = Some(why),
            (Incoming::Datagram(bytes), Some(follower)) => {
                follower.receive(context.now, decode(&bytes)?)?
            }
            (Incoming::Quality(quality), Some(follower)) => follower.lossy = quality.lossy,
            (Incoming::Datagram(bytes), None) => {
                self.viewer.iter_mut().try_for_each(|viewer| viewer.receive(context.now, &bytes))?
            }
            (Incoming::Quality(quality), None) => {
                self.viewer.iter_mut().for_each(|viewer| viewer.lossy = quality.lossy)
            }
        }
        Ok(())
    }

    fn request(&mut self, context: &mut Context, request: Request) -> Result<(), Error> {
        let controls = self.follower.as_mut().map(|follower| &mut follower.controls);
        match (request, controls.or(self.viewer.as_mut().map(|viewer| &mut viewer.controls))) {
            (Request::Orders(orders), Some(controls)) => controls.order(orders),
            (Request::Chat(text), Some(_)) => {
                context.send(HOST, Lane::Control, &ToHost::Chat(clean_line(&text)))
            }
            (Request::Sit(seat), Some(_)) => context.send(HOST, Lane::Control, &ToHost::Sit(seat)),
            (Request::Ready(ready), Some(_)) => {
                context.send(HOST, Lane::Control, &ToHost::Ready(ready))
            }
            (Request::FillWithBots, Some(_)) => context.send(HOST, Lane::Control, &ToHost::Start),
            (Request::Steer(_), _) => {
                context.observer.notice(Notice::Reply(Err("only the host may do that".into())))
            }
            (Request::Leave, _) => self.leave(context),
            _ => {}
        }
        Ok(())
    }

    fn update(&mut self, context: &mut Context) -> Result<(), Error> {
        if self.done {
            return Ok(());
        }
        self.sleep.note(context.now);
        if let Some(content) = self.timeline().map(|timeline| timeline.world().content().clone()) {
            self.downloads.follow(context, &self.options, &content);
        }
        let last =
            self.options.last_tick.into_iter().chain(self.end).min().unwrap_or(Tick(u64::MAX));
        if let Some(viewer) = &mut self.viewer {
            viewer.update(context, &self.roster, last)?;
            if viewer.has_finished(last) {
                self.leave(context);
                return Ok(());
            }
        }
        if let Some(follower) = &mut self.follower {
            let is_over =
                self.end.is_some_and(|end| end > Tick(0) || self.options.last_tick == Some(end));
            if !self.begun && (follower.frames.ready() > 0 || is_over) {
                self.begun = true;
                context.observer.anchored(follower.confirmed_world())?;
            }
            follower.update(context, last)?;
            if (self.begun || self.end.is_some()) && follower.has_finished(last) {
                if Some(last) != self.options.last_tick
                    && follower.timeline.at(last).is_some_and(|world| world.outcome().is_none())
                {
                    context.observer.notice(Notice::Info(STOPPED.into()));
                }
                self.leave(context);
                return Ok(());
            }
        }
        // What has arrived is played out first, since it may reach the end.
        match &self.host_gone {
            Some(why) if !self.follower.as_ref().is_some_and(Follower::has_frames_to_run) => {
                let cause = self.sleep.explain_loss(context.now);
                Err(Error::Connection(cause.unwrap_or_else(|| format!("the host {why}"))))
            }
            _ => Ok(()),
        }
    }

    fn wake(&self) -> Duration {
        let wake =
            self.follower.as_ref().map(Follower::wake).or(self.viewer.as_ref().map(Viewer::wake));
        wake.filter(|_| !self.done).unwrap_or(Duration::MAX)
    }

    fn status(&self) -> Status {
        let mut status = self
            .follower
            .as_ref()
            .map(|follower| follower.status(&self.roster))
            .or(self.viewer.as_ref().map(|viewer| viewer.status(&self.roster)))
            .unwrap_or_default();
        status.unready = self.readiness.unready.clone();
        status.leader = self.readiness.leader;
        status.host = self.greeting.host;
        status.listing = self.listing.clone();
        status.is_inspection_refused = !self.may_inspect;
        status.banners.clone_from(&self.banners);
        status.results.clone_from(&self.results);
        status.match_info.clone_from(&self.match_info);
        status.awaits_admission = self.is_asked_about && status.phase == Phase::Connecting;
        status.download = self.downloads.progress();
        if self.done {
            status.phase = Phase::Done;
        }
        status
    }

    fn timeline(&self) -> Option<&Timeline> {
        self.follower
            .as_ref()
            .map(|follower| &follower.timeline)
            .or(self.viewer.as_ref().map(|viewer| &viewer.timeline))
    }
}
