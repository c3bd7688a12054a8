//! A match that outlives its connections and its host. docs/netcode.md tells how it goes.
//!
//! A [`Participant`] is a [`Leader`] while it hosts and a [`Follower`] while it does not. Each wraps
//! the plain role, and adds the connections between peers on which a successor is chosen.

mod candidates;
mod datagram;
mod dialler;
mod election;
mod follower;
mod host_link;
mod leader;
mod transitions;
mod voters;

use crate::guest::Guest;
use crate::host::Host;
use crate::peer::{Incoming, PeerId};
use crate::role::{Context, Role};
use crate::succession::Contact;
use crate::tunnel::Rendezvous;
use crate::{Error, Fingerprint, HostKey, JoinOptions, Request, Status, Timeline};
use follower::Follower;
use leader::Leader;
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::Program;

/// A player's or a spectator's part in an online match.
pub(crate) struct Participant {
    program: Arc<dyn Program>,
    /// The key that its transport shows.
    key: HostKey,
    part: Part,
}

enum Part {
    Leader(Box<Leader>),
    Follower(Box<Follower>),
}

impl Participant {
    /// With no `as_guest`, it never steps down.
    pub fn host(
        program: Arc<dyn Program>,
        key: HostKey,
        host: Host,
        as_guest: Option<JoinOptions>,
        probe: u64,
    ) -> Self {
        let leader = Leader::new(host, program.info().clone(), probe, as_guest);
        Self { program, key, part: Part::Leader(Box::new(leader)) }
    }

    /// A guest that waits to be told where its host is.
    pub fn guest(program: Arc<dyn Program>, key: HostKey, options: JoinOptions) -> Self {
        let follower = Follower::new(Guest::new(program.clone(), options));
        Self { program, key, part: Part::Follower(Box::new(follower)) }
    }

    /// The plain role within.
    fn role(&self) -> &dyn Role {
        match &self.part {
            Part::Leader(leader) => &leader.host,
            Part::Follower(follower) => &follower.guest,
        }
    }
}

impl Role for Participant {
    fn handle(
        &mut self,
        context: &mut Context,
        peer: PeerId,
        incoming: Incoming,
    ) -> Result<(), Error> {
        match &mut self.part {
            Part::Leader(leader) => leader.handle(context, peer, incoming),
            Part::Follower(follower) => follower.handle(context, peer, incoming),
        }
    }

    fn request(&mut self, context: &mut Context, request: Request) -> Result<(), Error> {
        match (&mut self.part, request) {
            (Part::Leader(leader), request) => leader.host.request(context, request),
            (Part::Follower(follower), Request::PlayAlone) => {
                if follower.may_play_alone() {
                    let leader = transitions::play_alone(context, &self.program, follower)?;
                    self.part = Part::Leader(Box::new(leader));
                }
                Ok(())
            }
            (Part::Follower(follower), request) => follower.request(context, request),
        }
    }

    fn update(&mut self, context: &mut Context) -> Result<(), Error> {
        match &mut self.part {
            Part::Leader(leader) => {
                leader.update(context)?;
                if let Some(successor) = leader.usurper(context.now) {
                    let mut follower =
                        transitions::step_down(context, &self.program, leader, successor);
                    follower.update(context)?;
                    self.part = Part::Follower(Box::new(follower));
                }
            }
            Part::Follower(follower) => {
                follower.update(context)?;
                if follower.is_elected {
                    let mut leader =
                        transitions::take_over(context, &self.program, self.key, follower)?;
                    leader.update(context)?;
                    self.part = Part::Leader(Box::new(leader));
                }
            }
        }
        Ok(())
    }

    fn wake(&self) -> Duration {
        match &self.part {
            Part::Leader(leader) => leader.host.wake(),
            Part::Follower(follower) => follower.wake(),
        }
    }

    fn status(&self) -> Status {
        match &self.part {
            Part::Leader(leader) => leader.status(),
            Part::Follower(follower) => follower.status(),
        }
    }

    fn timeline(&self) -> Option<&Timeline> {
        self.role().timeline()
    }

    fn shown(&self) -> Option<&Timeline> {
        self.role().shown()
    }

    fn awaits_input(&self) -> bool {
        self.role().awaits_input()
    }

    fn group_ticks(&mut self, may_group: bool) {
        if let Part::Leader(leader) = &mut self.part {
            leader.host.group_ticks(may_group);
        }
    }

    fn host_connection(&self) -> Option<PeerId> {
        match &self.part {
            Part::Leader(_) => None,
            Part::Follower(follower) => follower.link.connection(),
        }
    }

    fn set_host(&mut self, contact: Contact, attempt: PeerId, pin: Option<Fingerprint>) {
        if let Part::Follower(follower) = &mut self.part {
            follower.set_host(contact, attempt, pin);
        }
    }

    fn set_rendezvous(&mut self, context: &mut Context, rendezvous: Rendezvous) {
        if let Part::Leader(leader) = &mut self.part {
            leader.host.share_rendezvous(context, Arc::new(rendezvous));
        }
    }
}
