//! The one filter that everything a seat is shown passes through, in a game that keeps secrets.

use super::rows::RESOURCE_ROW;
use super::{Interest, Owner, Priority, Reading, Replication, RowDetail};
use crate::panics::catch_rules_panic;
use crate::{Entity, Error, Seat, World};

impl Replication {
    /// Whether the game hides anything from a seat. Then no peer but the host may have the world.
    pub fn keeps_secrets(&self) -> bool {
        self.hides_entities() || self.has_secret_components
    }

    /// Whether it hides whole entities, and their cues with them.
    pub fn hides_entities(&self) -> bool {
        self.interest.is_some()
    }

    /// What the machine whose players have these `seats` is to be told of, and in which order: all
    /// that any of them may see. With none it is a spectator.
    pub fn interest(&self, world: &World, seats: &[Seat]) -> Result<Interest, Error> {
        catch_rules_panic(world.tick, || {
            let mut interest = self.interest_of(world, seats.first().copied());
            for &seat in seats.iter().skip(1) {
                interest.merge(self.interest_of(world, Some(seat)));
            }
            interest
        })
    }

    fn interest_of(&self, world: &World, seat: Option<Seat>) -> Interest {
        let index_limit = world.entities.borrow().index_limit();
        let mut priority = Priority { interest: Interest::with_limit(index_limit) };
        (self.priority)(world, seat, &mut priority);
        let mut interest = priority.interest;

        if let Some(choose) = self.interest {
            choose(world, seat, &mut interest);
            for (entity, owner) in &mut world.query::<(Entity, &Owner)>() {
                if Some(owner.seat) == seat {
                    interest.reveal(entity);
                }
            }
        }
        interest
    }

    /// The partial world that a snapshot client with these `seats` would have, with no delay and nothing
    /// rounded. `interest` is theirs.
    pub fn view(&self, world: &World, seats: &[Seat], interest: &Interest) -> Result<World, Error> {
        let mut rows = vec![(RESOURCE_ROW, self.exact_row(world, RESOURCE_ROW, RowDetail::Exact))];
        for entity in world.living() {
            let is_hidden = interest.of(entity.index()).is_none();
            if is_hidden {
                continue;
            }
            let is_own =
                world.get::<Owner>(entity).is_some_and(|owner| seats.contains(&owner.seat));
            let detail = if is_own { RowDetail::Owner } else { RowDetail::Exact };
            let row = entity.index() + 1;
            rows.push((row, self.exact_row(world, row, detail)));
        }
        rows.retain(|(_, numbers)| !numbers.is_empty());
        let rows: Vec<_> = rows.iter().map(|(row, numbers)| (*row, numbers.as_slice())).collect();

        let mut view = world.blank(&world.content);
        view.seats.clone_from(&world.seats);
        view.outcome.set(world.outcome());
        view.set_level(world.level());
        self.read(&mut view, world.tick, &rows)?;
        Ok(view)
    }

    fn exact_row(&self, world: &World, row: u32, detail: RowDetail) -> Vec<i64> {
        let mut readings = Vec::new();
        self.write(world, row, detail, &mut readings);
        readings.into_iter().map(Reading::whole).collect()
    }
}
