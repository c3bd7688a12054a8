//! After a fort has changed: what still belongs to it, and where its devices weigh.

use super::{Beam, Condition, Device, Mount, Stats, Step};
use crate::data::{Data, MAX_SEATS};
use serde::{Deserialize, Serialize};
use tickwright::physics::{NodeId, Truss};
use tickwright::{Cue, Scratch, Vec2};

/// Losing this many beams at once is a collapse.
const COLLAPSE: u32 = 6;

/// Whether a survey is due.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Changed(bool);

pub fn request(step: &Step) {
    step.resource_mut::<Changed>().0 = true;
}

pub fn run(step: &Step) {
    if std::mem::take(&mut step.resource_mut::<Changed>().0) {
        let roots = load_floors(step);
        disown_beams(step, &roots);
        disown_devices(step);
    }
}

/// Puts each device's mass on its floor, and returns the joints that carry something vital.
fn load_floors(step: &Step) -> Scratch<NodeId> {
    let data = step.data::<Data>();
    let mut truss = step.resource_mut::<Truss>();
    let mut roots = Scratch::default();
    truss.unload();
    for device in &mut step.query::<&Device>() {
        let Mount::Beam { beam, along, .. } = device.mount else { continue };
        let (kind, Some(beam)) = (data.device(device.kind), step.get::<Beam>(beam)) else {
            continue;
        };
        let [first, second] = truss.ends(beam.link);
        truss.add_mass(first, kind.mass * (1.0 - along));
        truss.add_mass(second, kind.mass * along);
        roots.extend(kind.vital.then_some(first));
    }
    roots
}

/// Numbers the pieces that chains of beams make, from 1, with those that hold `roots` first.
/// Returns each joint's piece, and the last one that holds a root.
fn number_pieces(truss: &Truss, roots: &[NodeId]) -> (Scratch<u32>, u32) {
    let mut pieces = Scratch::<u32>::default();
    pieces.resize(truss.nodes().last().map_or(0, |node| node.index() + 1), 0);
    let mut count = 0;
    let mut frontier = Scratch::default();
    let mut flood = |start: NodeId| {
        count += u32::from(pieces[start.index()] == 0);
        frontier.push(start);
        while let Some(node) = frontier.pop() {
            if pieces[node.index()] == 0 {
                pieces[node.index()] = count;
                frontier
                    .extend(truss.links_at(node).iter().map(|&link| truss.other_end(link, node)));
            }
        }
        count
    };
    let rooted = roots.iter().copied().map(&mut flood).max().unwrap_or(0);
    truss.nodes().for_each(|node| _ = flood(node));
    (pieces, rooted)
}

/// What no chain of beams joins to a reactor belongs to nobody, and its foundations give way.
/// Separate pieces collide with each other.
fn disown_beams(step: &Step, roots: &[NodeId]) {
    let data = step.data::<Data>();
    let mut truss = step.resource_mut::<Truss>();
    let (pieces, rooted) = number_pieces(&truss, roots);
    let mut lost = 0;
    let mut sum = Vec2::ZERO;
    for (beam, condition) in &mut step.query::<(&Beam, &mut Condition)>() {
        let ends = truss.ends(beam.link);
        let piece = pieces[ends[0].index()];
        let collides = data.material(beam.material).collides_with_structures;
        truss.set_group(beam.link, if collides { piece.try_into().unwrap_or(0) } else { 0 });
        if piece > rooted && condition.owner.take().is_some() {
            lost = lost + 1;
            sum = sum + truss.position(ends[0]);
            ends.into_iter().for_each(|end| {
                if truss.is_pinned(end) {
                    truss.set_pinned(end, false)
                }
            });
        }
    }
    step.resource_mut::<Stats>().links_broken += u64::from(lost);
    if lost >= COLLAPSE {
        step.cue(Cue::new("collapse", sum / lost as f32));
    }
}

/// A device is lost with its floor, and one on the ground with its owner's last reactor.
fn disown_devices(step: &Step) {
    // Whether each seat has a reactor, once that has been asked.
    let mut is_standing = [None; MAX_SEATS as usize];
    for (entity, device) in &mut step.query::<(tickwright::Entity, &Device)>() {
        let before = step.get::<Condition>(entity).and_then(|it| it.owner);
        let owner = match device.mount {
            Mount::Beam { beam, .. } => step.get::<Condition>(beam).and_then(|floor| floor.owner),
            Mount::Loose(_) => None,
            Mount::Ground(_) => before.filter(|&seat| {
                *is_standing[seat.index()]
                    .get_or_insert_with(|| super::vital_health(step, seat) > 0.0)
            }),
        };
        step.get_mut::<Condition>(entity)
            .into_iter()
            .for_each(|mut condition| condition.owner = owner);
        if owner != before && step.data::<Data>().device(device.kind).vital {
            is_standing.fill(None);
        }
    }
}
