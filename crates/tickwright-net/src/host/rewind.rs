//! Taking a local match to another tick, or on with other code.

use super::Host;
use super::history::Checkpoint;
use crate::role::Context;
use crate::{DebugError, Error, Notice, Observer, Phase};
use std::sync::Arc;
use tickwright_sim::{Program, Tick, Unread, migrate_lossy};

impl Host {
    /// Goes to the tick of the history that is nearest to `target`, and answers the console.
    pub(super) fn seek(&mut self, context: &mut Context, target: Tick) -> Result<(), Error> {
        let Some(span) = self.history.span() else {
            context.reply(Err(DebugError::NotLocal));
            return Ok(());
        };
        let target = target.clamp(span.first, span.last);
        if target < self.tick()
            && let Err(error) = self.rewind(target)
        {
            context.reply(Err(error.into()));
            return Ok(());
        }

        while self.tick() < target && !self.is_over() && self.debug.fault.is_none() {
            if let Err(error) = self.confirm_tick(context) {
                self.halt(context, error)?;
            }
        }
        context.reply(Ok(format!("at tick {}", self.tick())));
        Ok(())
    }

    /// Within a level the match keeps its newest game data, which the next frame brings back.
    fn rewind(&mut self, target: Tick) -> Result<(), tickwright_sim::Error> {
        let content = self.newest_content().clone();
        let world = self.history.go_back(&self.program, target)?;
        let is_same_level = world.level().number == self.timeline.world().level().number;
        self.timeline.anchor(world);
        self.pending_reload = is_same_level.then_some(content);
        if !is_same_level {
            self.note_level();
        }
        self.debug.has_unreported_rewind = true;
        self.debug.fault = None;
        self.debug.before_swap = None;
        self.reset_seats_after_jump();
        Ok(())
    }

    /// The seats go on from a world that their bots and held inputs know nothing of.
    fn reset_seats_after_jump(&mut self) {
        self.description.note_edit();
        let world = self.timeline.world();
        for (seat, state) in world.seats().zip(&mut self.seats) {
            state.changed_hands = *world.occupant(seat) != state.occupant;
            state.reset_input();
        }
    }

    /// The observer is told late, so that scrubbing does not fill a replay with keyframes.
    pub(super) fn report_rewind(&mut self, observer: &mut dyn Observer) -> Result<(), Error> {
        if self.debug.has_unreported_rewind {
            self.debug.has_unreported_rewind = false;
            observer.rewound(self.timeline.world())?;
        }
        Ok(())
    }

    /// A failure leaves the old code running.
    pub(super) fn swap_code(
        &mut self,
        program: Arc<dyn Program>,
        observer: &mut dyn Observer,
    ) -> Result<(), Error> {
        let source = self.migration_source();
        let (world, dropped) = migrate_lossy(&source.world, &*source.program, &*program)?;
        if !dropped.is_empty() {
            let text = format!("the new code drops {}", Unread::list(&dropped));
            observer.notice(Notice::Warning(text));
        }
        self.debug.before_swap = Some(source);
        self.report_rewind(observer)?;
        self.shut_down_dropped_modules(&*program, observer);

        self.history.reencode(&*self.program, &*program);
        self.timeline.swap(program.clone(), world);
        self.program = program;
        self.debug.fault = None;
        self.reset_seats_after_jump();
        if self.phase != Phase::Lobby {
            observer.swapped(&self.program, self.timeline.world())?;
        }
        Ok(())
    }

    /// The state that new code takes over. Code that could not run one tick has no say in that.
    fn migration_source(&self) -> Checkpoint {
        match &self.debug.before_swap {
            Some(before) if self.debug.fault.is_some() => before.clone(),
            _ => Checkpoint { program: self.program.clone(), world: self.timeline.world().clone() },
        }
    }

    fn shut_down_dropped_modules(&self, new: &dyn Program, observer: &mut dyn Observer) {
        for module in self.program.modules().iter().rev() {
            let is_kept = new.modules().iter().any(|kept| kept.name == module.name);
            if !is_kept && let Err(error) = module.shut_down(self.timeline.world()) {
                observer.notice(Notice::Warning(error.to_string()));
            }
        }
    }
}
