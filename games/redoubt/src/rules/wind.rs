//! The wind, which follows from the map and the tick alone, and what it does to beams and turbines.

use super::{Beam, Device, Pose, field};
use crate::data::{Data, DeviceKind};
use tickwright::physics::{Loads, Space, Thing, Truss};
use tickwright::{Seat, TICK_SECONDS, Vec2, World, math};

/// The speed at which turbines give what their data says.
pub const RATED_WIND: f32 = 120.0;
/// How far to each side a turbine wants clear air.
pub const TURBINE_CLEARANCE: f32 = 250.0;
/// The fraction of its output that a turbine loses for each side that is blocked.
const SHELTER_LOSS: f32 = 0.35;
/// The bounds on what the wind's speed multiplies a turbine's output by.
const MIN_WIND_FACTOR: f32 = 0.7;
const MAX_WIND_FACTOR: f32 = 1.25;
/// The wind repeats after this many ticks, so that the time stays precise as an `f32`.
const PERIOD_TICKS: u64 = 1 << 22;

/// Its speed to the right. It gusts, and turns about every two minutes, so that neither side of a
/// map is always downwind.
pub fn wind(world: &World) -> f32 {
    let seconds = (world.tick().0 % PERIOD_TICKS) as f32 * TICK_SECONDS;
    // A clipped cosine: steady for most of the time, with a smooth turn.
    let direction = (4.0 * math::cos(seconds * 0.026)).clamp(-1.0, 1.0);
    let slow_gust = 0.18 * math::sin(seconds * 0.31);
    let quick_gust = 0.08 * math::sin(seconds * 1.3);
    field(world).map.wind * direction * (1.0 + slow_gust + quick_gust)
}

/// Pushes each beam in proportion to the height that it presents to the wind.
pub fn blow(world: &World, loads: &mut Loads) {
    let data = world.data::<Data>();
    let speed = wind(world);
    for beam in &mut world.query::<&Beam>() {
        let [a, b] = loads.segment(beam.link);
        let height = (b.y - a.y).abs();
        let impulse = data.material(beam.material).air_drag * height * speed * TICK_SECONDS;
        loads.push_link(beam.link, 0.5, Vec2::X * impulse);
    }
}

/// Where a turbine meets the wind.
pub fn turbine_hub(pose: Pose, kind: &DeviceKind) -> Vec2 {
    pose.above(0.7 * kind.selection_height)
}

/// What height, wind and shelter multiply the output of `seat`'s turbine by. `None` for any other
/// device.
pub fn turbine_efficiency(world: &World, seat: Seat, device: &Device) -> Option<f32> {
    let kind = world.data::<Data>().device(device.kind);
    let best_height = kind.max_wind_height?;
    let hub = turbine_hub(device.pose(world)?, kind);
    let field = field(world);

    let height = field.bases[seat.index()] - hub.y;
    let height_factor = kind.min_wind_efficiency
        + (1.0 - kind.min_wind_efficiency) * (height / best_height).clamp(0.0, 1.0);

    let speed = field.map.wind.abs().midpoint(wind(world).abs());
    let wind_factor = (speed / RATED_WIND).clamp(MIN_WIND_FACTOR, MAX_WIND_FACTOR);

    let shelter_factor = 1.0 - SHELTER_LOSS * sheltered_sides(world, hub) as f32;
    Some(height_factor * wind_factor * shelter_factor)
}

/// On how many sides of `hub` the ground or a beam keeps the wind off it.
fn sheltered_sides(world: &World, hub: Vec2) -> usize {
    let truss = world.resource::<Truss>();
    let field = field(world);
    let space = Space::new(&field.terrain).with_truss(&truss);
    let blocks_wind = |thing| match thing {
        Thing::Link(link) => Beam::material_of(world, &truss, link)
            .is_some_and(|material| material.collides_with_wind),
        _ => true,
    };

    let offsets = [-TURBINE_CLEARANCE, TURBINE_CLEARANCE];
    offsets.into_iter().filter(|&x| !space.can_see(hub, hub + Vec2::X * x, blocks_wind)).count()
}
