//! The wind, which follows from the map and the tick alone.

use super::{Beam, Step};
use crate::data::Data;
use tickwright::physics::Truss;
use tickwright::{TICK_SECONDS, Vec2, World, math};

/// The speed at which turbines give what their data says.
pub const RATED_WIND: f32 = 120.0;

/// Its speed to the right. It gusts, and turns about every two minutes, so that neither side of a
/// map is always downwind.
pub fn wind(world: &World) -> f32 {
    let seconds = (world.tick().0 % (1 << 22)) as f32 * TICK_SECONDS;
    let side = (4.0 * math::cos(seconds * 0.026)).clamp(-1.0, 1.0);
    super::field(world).map.wind
        * side
        * (1.0 + 0.18 * math::sin(seconds * 0.31) + 0.08 * math::sin(seconds * 1.3))
}

pub fn blow(step: &Step) {
    let data = step.data::<Data>();
    let mut truss = step.resource_mut::<Truss>();
    let speed = wind(step);
    for beam in &mut step.query::<&Beam>() {
        let [a, b] = truss.segment(beam.link);
        truss.push_link(
            beam.link,
            0.5,
            Vec2::X
                * (data.material(beam.material).air_drag
                    * (b.y - a.y).abs()
                    * speed
                    * TICK_SECONDS),
        );
    }
}
