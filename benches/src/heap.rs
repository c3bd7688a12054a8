//! Whether collisions between structures slow down for how they are spread. Each row races a heap
//! of crates against a wide one that has the same contacts.

use crate::Failure;
use crate::comparison::Comparison;
use tickwright_physics::{Environment, NodeId, Spring, Terrain, Truss};
use tickwright_sim::Vec2;

/// The heap's size in crates, each of six beams.
const LENGTH: u16 = 420;
const THICKNESS: u16 = 4;
const NODE_RADIUS: f32 = 0.1;
/// From one crate of a metre to the next. They are near enough to have contacts, and with no
/// gravity they stay so.
const SPACING: f32 = 1.0 + 2.5 * NODE_RADIUS;
const FAR_AWAY: Vec2 = Vec2::new(1e6, -1e6);

pub fn compare() -> Result<[Comparison; 2], Failure> {
    let mut with_far_node = heap(Vec2::X)?;
    let far_crate = add_crate(&mut with_far_node, FAR_AWAY, u16::MAX)?;
    for link in with_far_node.links_at(far_crate).to_vec() {
        // Enough to bring it to the speed limit.
        with_far_node.push_link(link, 0.5, FAR_AWAY.normalize() * 3e3);
    }
    Ok([race("far_node", with_far_node)?, race("tall_heap", heap(Vec2::Y)?)?])
}

fn race(name: &str, mut truss: Truss) -> Result<Comparison, Failure> {
    let mut wide = heap(Vec2::X)?;
    let terrain = Terrain::default();
    let mut environment = Environment::new(Vec2::ZERO, NODE_RADIUS);
    environment.groups_collide = true;
    Ok(Comparison::measure(
        format!("{name}_{}", wide.link_count()),
        "a wide heap",
        5,
        || truss.step(&terrain, &environment),
        || wide.step(&terrain, &environment),
    ))
}

/// A heap that is long in this direction.
fn heap(direction: Vec2) -> Result<Truss, Failure> {
    let mut truss = Truss::default();
    for along in 0..LENGTH {
        for across in 0..THICKNESS {
            let corner = direction * f32::from(along) + direction.perp() * f32::from(across);
            add_crate(&mut truss, corner * SPACING, 1 + along * THICKNESS + across)?;
        }
    }
    Ok(truss)
}

/// Adds a square with both diagonals, and returns one of its nodes.
fn add_crate(truss: &mut Truss, corner: Vec2, group: u16) -> Result<NodeId, Failure> {
    let mut nodes = Vec::new();
    for offset in [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE] {
        let node = truss.add_node(corner + offset, false, None)?;
        for &earlier in &nodes {
            let link = truss.add_link([earlier, node], Spring::new(1e6, 10.0).damped(1e3), None)?;
            truss.set_group(link, group);
        }
        nodes.push(node);
    }
    Ok(nodes[0])
}
