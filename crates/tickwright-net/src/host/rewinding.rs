//! Taking a local match to another tick, or on with other code.

use super::{Driver, Host};
use crate::role::Context;
use crate::{Error, Notice, Observer, Phase};
use std::sync::Arc;
use tickwright_sim::{Program, Tick, Unread, migrate_lossy};

impl Host {
    /// The inner result is the answer for the console.
    pub(super) fn seek(
        &mut self,
        context: &mut Context,
        target: Tick,
    ) -> Result<Result<String, String>, Error> {
        let Some([first, last]) = self.history.span() else {
            return Ok(Err("only a local match can be rewound".into()));
        };
        let target = target.clamp(first, last);
        if target < self.tick() {
            let content = self.newest_content().clone();
            match self.history.go_back(&self.program, target) {
                Ok(world) => self.timeline.anchor(world),
                Err(why) => return Ok(Err(why.to_string())),
            }
            self.reload = Some(content);
            self.steering.rewound = true;
            self.steering.fault = None;
            self.steering.unswapped = None;
            self.forget_the_present();
        }
        while self.tick() < target && !self.is_over() && self.steering.fault.is_none() {
            self.close(context, self.tick() + 1)
                .map(drop)
                .or_else(|error| self.halt(context, error))?;
        }
        Ok(Ok(format!("at tick {}", self.tick())))
    }

    /// Seats take up from a world that their bots and held inputs know nothing of.
    fn forget_the_present(&mut self) {
        self.description.note_edit();
        let world = self.timeline.world();
        for (seat, place) in world.seats().zip(&mut self.places) {
            place.changed_hands = *world.occupant(seat) != place.occupant;
            place.forget_intents();
            if let Driver::Bot(controls) | Driver::Local(controls) = &mut place.driver {
                controls.forget();
            }
        }
    }

    /// It is told late, so that scrubbing does not fill a replay with keyframes.
    pub(super) fn tell_of_rewind(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        match std::mem::take(&mut self.steering.rewound) {
            true => observer.rewound(self.timeline.world()),
            false => Ok(()),
        }
    }

    /// A failure leaves the old code running.
    pub fn swap(
        &mut self,
        program: Arc<dyn Program>,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        // Code that could not run one tick has no say in what state there is.
        let before = self.steering.unswapped.clone().filter(|_| self.steering.fault.is_some());
        let before =
            before.unwrap_or_else(|| (self.program.clone(), self.timeline.world().clone()));
        let (world, dropped) = migrate_lossy(&before.1, &*before.0, &*program)?;
        if !dropped.is_empty() {
            let text = format!("the new code drops {}", Unread::list(&dropped));
            observer.notice(Notice::Warning(text));
        }
        self.steering.unswapped = Some(before);
        self.tell_of_rewind(observer)?;
        let is_kept = |name: &str| program.modules().iter().any(|it| it.name == name);
        for module in self.program.modules().iter().rev().filter(|it| !is_kept(it.name)) {
            let fault = module.shut_down(self.timeline.world()).err();
            fault.into_iter().for_each(|why| observer.notice(Notice::Warning(why.to_string())));
        }
        self.history.recode(&*self.program, &*program);
        self.timeline.swap(program.clone(), world);
        self.program = program;
        self.steering.fault = None;
        self.forget_the_present();
        match self.phase {
            Phase::Lobby => Ok(()),
            _ => observer.swapped(&self.program, self.timeline.world()),
        }
    }
}
