//! Keeping the match's description true, for the host's own files and for its guests'.

use super::Host;
use crate::role::{Context, Lane, PeerId};
use crate::wire::ToGuest;
use crate::{HostOptions, MatchId, MatchInfo, Mode};
use std::sync::Arc;
use std::time::Duration;

/// In a crowd, seats change hands more often than is worth telling everyone.
const TELLING_INTERVAL: Duration = Duration::from_secs(1);

pub struct Description {
    pub info: Arc<MatchInfo>,
    /// What the observer and the guests last heard.
    observed: Option<Arc<MatchInfo>>,
    told: Option<Arc<MatchInfo>>,
    next_telling: Duration,
}

impl Description {
    pub fn new(options: &HostOptions, seats: usize) -> Self {
        let new = || MatchInfo { map: options.map.clone(), ..MatchInfo::default() };
        let mut info = options.resumes.clone().unwrap_or_else(new).cleaned(seats);
        info.skill = options.skill;
        info.mode = options.mode;
        if info.id.is_none() && !options.flat_out {
            info.id = Some(MatchId::random());
        }
        Self { info: Arc::new(info), observed: None, told: None, next_telling: Duration::ZERO }
    }

    pub fn note_edit(&mut self) {
        if !self.info.edited {
            Arc::make_mut(&mut self.info).edited = true;
        }
    }

    /// `is_last` says that there will be no later chance.
    fn is_due_for_guests(&self, now: Duration, is_last: bool) -> bool {
        !self.is_same_as(&self.told) && (is_last || now >= self.next_telling)
    }

    fn is_same_as(&self, other: &Option<Arc<MatchInfo>>) -> bool {
        other.as_ref().is_some_and(|other| Arc::ptr_eq(other, &self.info))
    }
}

impl Host {
    /// Brings the description and the list of guests up to date with the seats.
    pub(super) fn take_stock_of_seats(&mut self) {
        if !std::mem::take(&mut self.is_seating_stale) {
            return;
        }
        let seats: Vec<_> = self.places.iter().map(|place| place.claim.info.clone()).collect();
        if seats != self.description.info.seats {
            Arc::make_mut(&mut self.description.info).seats = seats;
        }
        self.moderation = self.options.online.then(|| Arc::new(self.list_guests()));
    }

    /// Tells the observer and the guests what has changed.
    pub(super) fn describe(&mut self, context: &mut Context, is_last: bool) {
        self.take_stock_of_seats();
        let info = self.description.info.clone();
        if !self.description.is_same_as(&self.description.observed) {
            context.observer.described(&info);
            self.description.observed = Some(info.clone());
        }
        if self.description.is_due_for_guests(context.now, is_last) {
            if self.options.mode != Mode::Snapshot {
                self.broadcast(context, &ToGuest::Described((*info).clone()));
            }
            self.description.told = Some(info);
            self.description.next_telling = context.now + TELLING_INTERVAL;
        }
    }

    /// Tells a guest that has just been let in.
    pub(super) fn describe_to(&mut self, context: &mut Context, peer: PeerId) {
        if self.options.mode != Mode::Snapshot {
            self.take_stock_of_seats();
            let info = (*self.description.info).clone();
            context.send(peer, Lane::Control, &ToGuest::Described(info));
        }
    }
}
