//! A seat's row of the results: what is left of its fort.

use crate::rules::{Beam, Condition, Device, Treasury, Weapon, vital_health};
use tickwright::results::Figure;
use tickwright::{Plain, Seat, World};

pub fn of(world: &World, seat: Seat) -> Vec<Figure> {
    let weapons = count_owned::<Weapon>(world, seat);
    let income = Treasury::of(world, seat).income;
    vec![
        Figure::new("Reactor", (100.0 * vital_health(world, seat)).round() as i64).unit("%"),
        Figure::new("Beams", count_owned::<Beam>(world, seat)),
        Figure::new("Weapons", weapons),
        Figure::new("Devices", count_owned::<Device>(world, seat) - weapons),
        Figure::new("Metal", income.metal.round() as i64).unit("/s"),
    ]
}

/// How many of the seat's things have a `T`.
fn count_owned<T: Plain>(world: &World, seat: Seat) -> i64 {
    let mut things = world.query::<(&T, &Condition)>();
    things.iter().filter(|(_, condition)| condition.owner == Some(seat)).count() as i64
}
