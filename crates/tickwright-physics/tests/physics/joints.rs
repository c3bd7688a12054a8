use crate::{assert_close, ball, block, settle, xy};
use tickwright_physics::{Bodies, BodyId, Error, JointId, JointKind};
use tickwright_sim::Vec2;

/// Where the [`HangingPlank`] is held.
const TOP: Vec2 = xy(0.0, 10.0);
/// In newtons.
const PLANK_WEIGHT: f32 = 100.0;

/// A slanted plank that is held at its upper end, where its joint's rows are not orthogonal.
struct HangingPlank {
    bodies: Bodies,
    post: BodyId,
    plank: BodyId,
    joint: JointId,
}

impl HangingPlank {
    fn new(kind: JointKind, strength: f32) -> Self {
        let slant = xy(0.6, -0.8);
        let post = ball(TOP + xy(0.0, 2.0), 0.05, 1.0).fixed().facing(xy(0.8, 0.6));
        let plank = block(TOP + slant, xy(2.0, 0.2), 10.0).facing(slant);

        let mut bodies = Bodies::default();
        let post = bodies.add(post).unwrap();
        let plank = bodies.add(plank).unwrap();
        let joint = bodies.join([post, plank], kind, strength).unwrap();
        Self { bodies, post, plank, joint }
    }
}

fn every_kind_of_joint() -> [JointKind; 6] {
    [
        JointKind::Hinge(TOP),
        JointKind::Weld(TOP),
        JointKind::Slider(TOP, xy(1.0, -1.0), [0.0, 0.2]),
        JointKind::Rope([TOP + Vec2::Y, TOP], 1.2),
        JointKind::Distance([TOP + Vec2::Y, TOP]),
        JointKind::Slider(TOP, Vec2::X, [-1.0, 1.0]),
    ]
}

#[test]
fn each_kind_of_joint_reports_the_weight_that_it_bears() {
    for kind in every_kind_of_joint() {
        let HangingPlank { mut bodies, joint, .. } = HangingPlank::new(kind, f32::INFINITY);

        settle(&mut bodies, 600);

        let force = bodies.joint(joint).unwrap().force;
        assert!((force - PLANK_WEIGHT).abs() < 1.0, "{kind:?} bears {force}");
    }
}

#[test]
fn each_kind_of_joint_breaks_once_under_too_great_a_weight() {
    for kind in every_kind_of_joint() {
        let strength = PLANK_WEIGHT - 10.0;
        let HangingPlank { mut bodies, plank, joint, .. } = HangingPlank::new(kind, strength);

        let mut broken = Vec::new();
        for _ in 0..600 {
            settle(&mut bodies, 1);
            broken.extend(bodies.broken().iter().map(|(id, _)| *id));
        }

        assert_eq!(broken, [joint], "{kind:?}");
        assert_eq!(bodies.joints().count(), 0, "{kind:?}");
        assert!(bodies.get(plank).unwrap().position.y < 1.1, "{kind:?}");
    }
}

#[test]
fn a_distance_joint_pushes_and_a_rope_does_not() {
    let lower = xy(0.0, 5.0);
    let upper = xy(0.0, 7.0);
    let resting_height = |kind| {
        let mut bodies = Bodies::default();
        let post = bodies.add(ball(lower, 0.1, 1.0).fixed()).unwrap();
        let weight = bodies.add(ball(upper, 0.1, 1.0)).unwrap();
        bodies.join([post, weight], kind, f32::INFINITY).unwrap();
        settle(&mut bodies, 90);
        bodies.get(weight).unwrap().position.y
    };

    assert_close(resting_height(JointKind::Distance([lower, upper])), 7.0, 0.02);
    assert_close(resting_height(JointKind::Rope([lower, upper], 2.0)), 5.2, 0.02);
}

#[test]
fn joints_go_with_their_body() {
    let HangingPlank { mut bodies, post, plank, joint } =
        HangingPlank::new(JointKind::Weld(TOP), 1e9);

    bodies.remove(post);
    settle(&mut bodies, 10);

    assert_eq!(bodies.joint(joint), None);
    assert!(bodies.get(plank).unwrap().velocity.y < -1.0, "the plank falls");
    assert_eq!(bodies.join([post, plank], JointKind::Weld(Vec2::ZERO), 1.0), Err(Error::BadBodies));
}
