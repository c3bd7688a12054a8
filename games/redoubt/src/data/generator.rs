//! Maps of any size, for tests, benchmarks and matches that no drawn map has seats for.

use super::{Area, Fort, Land, Map, PlacedDevice, Surface};
use tickwright::Vec2;

/// The width of a bay and the height of a storey.
const BAY: f32 = 100.0;
/// The beams of the smallest fort: three bays by two storeys.
const MIN_BEAMS: usize = 20;
/// A fort with more beams than this starts with devices on its roof.
const MAX_UNARMED_BEAMS: usize = 60;
const MAX_STOREYS: usize = 10;
/// From the middle of the map to the nearest fort on each side.
const FRONT_LINE: f32 = 1000.0;
/// From the back of one fort to the front of the next.
const FORT_SPACING: f32 = 520.0;
/// How far the paving reaches beyond each end of a fort, and above and below the ground.
const PAVING_MARGIN: f32 = 1.2 * BAY;
const PAVING_DEPTH: f32 = 20.0;
/// Where a fort's ore lies, in bays behind it.
const ORE_BAYS: [f32; 2] = [1.9, 3.1];
/// What stands on the roof of a big fort, from its front backwards, repeating.
const ROOF_DEVICES: [&str; 6] = ["cannon", "machinegun", "mortar", "turbine", "mortar", "turbine"];

/// One team's half of the map.
struct Side {
    team: u16,
    /// The sign of x on this side.
    sign: f32,
    /// How far from the middle its next fort begins.
    next_front: f32,
}

/// Two teams facing each other across a dip, with `beams` beams in all, or 20 a seat if that is
/// more. Forts of over 60 beams start armed.
pub fn generate_map(beams: usize, seats: u16) -> Map {
    let seats = usize::from(seats.max(1));
    let mut left = Side { team: 1, sign: -1.0, next_front: FRONT_LINE };
    let mut right = Side { team: 2, sign: 1.0, next_front: FRONT_LINE };
    let mut forts = Vec::new();
    let mut foundations = Vec::new();
    let mut ore = Vec::new();

    for seat in 0..seats {
        let side = if seat % 2 == 0 { &mut left } else { &mut right };
        let Side { team, sign, next_front: front } = *side;
        let extra_beam = usize::from(seat < beams % seats);
        let layout = Layout::new((beams / seats + extra_beam).max(MIN_BEAMS));
        let back = front + layout.width();

        let to_world =
            |bays: f32, storeys: f32| Vec2::new(sign * (front + bays * BAY), -storeys * BAY);
        forts.push(Fort { team, ..layout.fort(to_world) });

        let on_ground = |distance: f32| Vec2::new(sign * distance, 0.0);
        let paved =
            Area::between(on_ground(front - PAVING_MARGIN), on_ground(back + PAVING_MARGIN));
        foundations.push(paved.padded(PAVING_DEPTH * Vec2::Y));
        ore.extend(ORE_BAYS.map(|bays| on_ground(back + bays * BAY)));

        side.next_front += layout.width() + FORT_SPACING;
    }

    // The left has the first seat, so it is never the narrower side.
    let edge = left.next_front;
    Map {
        view: Area { min: Vec2::new(-edge, -1600.0), max: Vec2::new(edge, 500.0) },
        scenery: Map::default_scenery(),
        wind: 120.0,
        tutorial: false,
        terrain: vec![ground(edge)],
        foundations,
        ore,
        forts,
    }
}

/// The smallest fort, with its foundations along the x axis on either side of the origin.
pub fn smallest_fort() -> Fort {
    Layout::new(MIN_BEAMS).fort(|bays, storeys| Vec2::new(bays - 1.5, -storeys) * BAY)
}

/// Ground that is level out to `edge` on each side of a dip in the middle.
fn ground(edge: f32) -> Land {
    let left_half = [
        Vec2::new(-2.0 * edge, 2.0 * edge),
        Vec2::new(-2.0 * edge, -150.0),
        Vec2::new(-edge - 200.0, 0.0),
        Vec2::new(-750.0, 0.0),
        Vec2::new(-520.0, 170.0),
        Vec2::new(-180.0, 260.0),
    ];
    let right_half = left_half.into_iter().rev().map(|point| Vec2::new(-point.x, point.y));
    Land { surface: Surface::Grass, points: left_half.into_iter().chain(right_half).collect() }
}

/// A fort as a grid of braced cells, filled one bay at a time from the front and from the ground.
struct Layout {
    beams: usize,
    storeys: usize,
    cells: usize,
}

impl Layout {
    /// The layout of a fort with exactly this many beams.
    fn new(beams: usize) -> Self {
        let storeys = (beams / 4).isqrt().clamp(2, MAX_STOREYS);
        // After the front wall, each cell takes three beams.
        let cells = (beams - storeys) / 3;
        Self { beams, storeys, cells }
    }

    fn width(&self) -> f32 {
        self.cells.div_ceil(self.storeys) as f32 * BAY
    }

    /// The index of a joint. Columns count from the front, and levels from the ground.
    fn joint(&self, column: usize, level: usize) -> usize {
        column * (self.storeys + 1) + level
    }

    /// `to_world` turns a number of bays from the front and of storeys up into a point.
    fn fort(&self, to_world: impl Fn(f32, f32) -> Vec2) -> Fort {
        let mut fort = Fort::default();

        let last_cell = self.cells - 1;
        let last_joint = self.joint(last_cell / self.storeys + 1, last_cell % self.storeys + 1);
        for joint in 0..=last_joint {
            let column = joint / (self.storeys + 1);
            let level = joint % (self.storeys + 1);
            fort.joints.push(to_world(column as f32, level as f32));
        }

        self.add_beams(&mut fort);

        let device = |kind: &str, bay: usize, level: usize| PlacedDevice {
            kind: kind.into(),
            at: to_world(bay as f32 + 0.5, level as f32),
        };
        let full_bays = self.cells / self.storeys;
        fort.devices.push(device("reactor", full_bays / 2, 1));
        if self.beams > MAX_UNARMED_BEAMS {
            for (bay, kind) in (0..full_bays).zip(ROOF_DEVICES.iter().cycle()) {
                fort.devices.push(device(kind, bay, self.storeys));
            }
        }
        fort
    }

    fn add_beams(&self, fort: &mut Fort) {
        let front_wall = (0..self.storeys).map(|level| [level, level + 1]);
        let mut beams: Vec<_> = front_wall.collect();
        let mut spare_diagonals = Vec::new();

        for cell in 0..self.cells {
            let bay = cell / self.storeys;
            let storey = cell % self.storeys;
            let front_low = self.joint(bay, storey);
            let front_high = self.joint(bay, storey + 1);
            let back_low = self.joint(bay + 1, storey);
            let back_high = self.joint(bay + 1, storey + 1);
            beams.push([back_low, back_high]);
            beams.push([front_high, back_high]);

            // Neighbouring cells are braced in opposite directions.
            let rising = [front_low, back_high];
            let falling = [front_high, back_low];
            if (bay + storey).is_multiple_of(2) {
                beams.push(rising);
                spare_diagonals.push(falling);
            } else {
                beams.push(falling);
                spare_diagonals.push(rising);
            }
        }

        // Second diagonals make up the exact count.
        let shortfall = self.beams - beams.len();
        beams.extend(spare_diagonals.into_iter().take(shortfall));
        fort.beams.insert("bracing".into(), beams);
    }
}
