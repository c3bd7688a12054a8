//! Maps of any size, for tests, benchmarks and matches that no drawn map has seats for.

use super::{Area, Fort, Land, Map, Placed, Surface};
use tickwright::Vec2;

const BAY: f32 = 100.0;
/// The beams of the smallest fort: three bays by two storeys.
const FEWEST: usize = 20;
const TALLEST: usize = 10;
/// From the middle to the nearest fort, and from one fort to the next.
const FRONT: f32 = 1000.0;
const YARD: f32 = 520.0;
/// What stands on the roof of a big fort, from its front, over and over.
const ROOF: [&str; 6] = ["cannon", "machinegun", "mortar", "turbine", "mortar", "turbine"];

/// Two teams facing each other across a dip, with `beams` beams in all, or 20 a seat if that is
/// more. Forts of over 60 beams start armed.
pub fn battlefield(beams: usize, seats: u16) -> Map {
    let seats = usize::from(seats.max(1));
    let mut forts = Vec::new();
    let mut foundations = Vec::new();
    let mut ore = Vec::new();
    let mut fronts = [FRONT; 2];
    for seat in 0..seats {
        let side = if seat % 2 == 0 { -1.0 } else { 1.0 };
        let front = &mut fronts[seat % 2];
        let share = (beams / seats + usize::from(seat < beams % seats)).max(FEWEST);
        let (fort, width) =
            fort(share, |bays, storeys| Vec2::new(side * (*front + bays * BAY), -storeys * BAY));
        let ends =
            [*front - 1.2 * BAY, *front + width + 1.2 * BAY].map(|x| Vec2::new(side * x, 0.0));
        foundations.push(Area {
            min: ends[0].min(ends[1]) - 20.0 * Vec2::Y,
            max: ends[0].max(ends[1]) + 20.0 * Vec2::Y,
        });
        ore.extend([1.9, 3.1].map(|bays| Vec2::new(side * (*front + width + bays * BAY), 0.0)));
        forts.push(Fort { team: 1 + (seat % 2) as u16, ..fort });
        *front += width + YARD;
    }
    let edge = fronts[0];
    let half = [
        [-2.0 * edge, 2.0 * edge],
        [-2.0 * edge, -150.0],
        [-edge - 200.0, 0.0],
        [-750.0, 0.0],
        [-520.0, 170.0],
        [-180.0, 260.0],
    ];
    let points = half
        .into_iter()
        .chain(half.into_iter().rev().map(|[x, y]| [-x, y]))
        .map(Vec2::from)
        .collect();
    let view = Area { min: Vec2::new(-edge, -1600.0), max: Vec2::new(edge, 500.0) };
    Map {
        view,
        scenery: Map::usual_scenery(),
        wind: 120.0,
        tutorial: false,
        terrain: vec![Land { surface: Surface::Grass, points }],
        foundations,
        ore,
        forts,
    }
}

/// The smallest fort, with its foundations along the x axis on either side of the origin.
pub fn smallest_fort() -> Fort {
    fort(FEWEST, |bays, storeys| Vec2::new(bays - 1.5, -storeys) * BAY).0
}

/// A fort of exactly `count` beams, and its width. `place` turns bays from its front and storeys
/// into a point.
fn fort(count: usize, place: impl Fn(f32, f32) -> Vec2) -> (Fort, f32) {
    let storeys = (count / 4).isqrt().clamp(2, TALLEST);
    // After the front wall, each cell takes three beams.
    let cells = (count - storeys) / 3;
    let mut fort = Fort::default();
    let joint = |column: usize, storey: usize| column * (storeys + 1) + storey;
    let last = joint((cells - 1) / storeys + 1, (cells - 1) % storeys + 1);
    fort.joints = (0..=last)
        .map(|at| place((at / (storeys + 1)) as f32, (at % (storeys + 1)) as f32))
        .collect();
    let mut beams: Vec<[usize; 2]> = (0..storeys).map(|storey| [storey, storey + 1]).collect();
    let mut spare_diagonals = Vec::new();
    for (bay, storey) in (0..cells).map(|cell| (cell / storeys, cell % storeys)) {
        let [low, high, far_low, far_high] =
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| joint(bay + x, storey + y));
        let mut diagonals = [[low, far_high], [high, far_low]];
        diagonals.rotate_left((bay + storey) % 2);
        beams.extend([[far_low, far_high], [high, far_high], diagonals[0]]);
        spare_diagonals.push(diagonals[1]);
    }
    beams.extend(spare_diagonals.into_iter().take(count - beams.len()));
    fort.beams.insert("bracing".into(), beams);

    let bays = cells / storeys;
    let device = |kind: &str, bay: usize, storey: usize| Placed {
        kind: kind.into(),
        at: place(bay as f32 + 0.5, storey as f32),
    };
    fort.devices.push(device("reactor", bays / 2, 1));
    let roof = (0..bays).zip(ROOF.iter().cycle()).filter(|_| count > 3 * FEWEST);
    fort.devices.extend(roof.map(|(bay, kind)| device(kind, bay, storeys)));
    (fort, cells.div_ceil(storeys) as f32 * BAY)
}
