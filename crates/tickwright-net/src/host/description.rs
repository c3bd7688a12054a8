//! Keeping the [`MatchInfo`] true, for the host's own files and for its guests'.

use super::{Host, HostOptions};
use crate::peer::{Channel, PeerId};
use crate::role::Context;
use crate::wire::ToGuest;
use crate::{MatchId, MatchInfo};
use std::sync::Arc;
use std::time::Duration;
use tickwright_sim::Mode;

/// In a crowd, seats change hands more often than is worth telling everyone.
const BROADCAST_INTERVAL: Duration = Duration::from_secs(1);

/// The match's info, and who has heard of it.
///
/// Whoever has heard shares the `Arc`, so a change makes a new one, and comparing pointers tells
/// who is out of date.
pub struct Description {
    pub info: Arc<MatchInfo>,
    sent_to_observer: Option<Arc<MatchInfo>>,
    sent_to_guests: Option<Arc<MatchInfo>>,
    next_broadcast: Duration,
}

impl Description {
    pub fn new(options: &HostOptions, seats: usize) -> Self {
        let mut info = match &options.resumes {
            Some(saved) => saved.clone(),
            None => MatchInfo { map: options.map.clone(), ..MatchInfo::default() },
        };
        if let Some(setup) = &options.setup {
            info.variant = setup.variant.map(Into::into);
            info.options.clone_from(&setup.options);
        }
        let mut info = info.cleaned(seats);
        info.skill = options.skill;
        info.mode = options.mode;
        if info.id.is_none() && !options.flat_out {
            info.id = Some(MatchId::random());
        }
        Self {
            info: Arc::new(info),
            sent_to_observer: None,
            sent_to_guests: None,
            next_broadcast: Duration::ZERO,
        }
    }

    pub fn note_edit(&mut self) {
        if !self.info.edited {
            Arc::make_mut(&mut self.info).edited = true;
        }
    }

    fn is_current(&self, sent: &Option<Arc<MatchInfo>>) -> bool {
        sent.as_ref().is_some_and(|sent| Arc::ptr_eq(sent, &self.info))
    }
}

impl Host {
    /// Brings the description and the list of guests up to date with the seats.
    pub(super) fn refresh_seating(&mut self) {
        if !self.is_seating_stale {
            return;
        }
        self.is_seating_stale = false;

        let seats: Vec<_> = self.seats.iter().map(|state| state.claim.info.clone()).collect();
        if seats != self.description.info.seats {
            Arc::make_mut(&mut self.description.info).seats = seats;
        }
        if self.options.online {
            self.guest_list = Some(Arc::new(self.list_guests()));
        }
    }

    /// Tells the observer and the guests what has changed.
    pub(super) fn publish_description(&mut self, context: &mut Context) {
        self.refresh_seating();
        let info = self.description.info.clone();
        if !self.description.is_current(&self.description.sent_to_observer) {
            context.observer.described(&info);
            self.description.sent_to_observer = Some(info.clone());
        }

        let is_due = context.now >= self.description.next_broadcast;
        if is_due && !self.description.is_current(&self.description.sent_to_guests) {
            if self.options.mode != Mode::Snapshot {
                self.broadcast(context, &ToGuest::MatchInfo(MatchInfo::clone(&info)));
            }
            self.description.sent_to_guests = Some(info);
            self.description.next_broadcast = context.now + BROADCAST_INTERVAL;
        }
    }

    /// Publishes without waiting for the interval, since there will be no later chance.
    pub(super) fn publish_last_description(&mut self, context: &mut Context) {
        self.description.next_broadcast = context.now;
        self.publish_description(context);
    }

    /// Tells a guest that has just been let in.
    pub(super) fn send_description(&mut self, context: &mut Context, peer: PeerId) {
        if self.options.mode != Mode::Snapshot {
            self.refresh_seating();
            let info = MatchInfo::clone(&self.description.info);
            context.send(peer, Channel::Control, &ToGuest::MatchInfo(info));
        }
    }
}
