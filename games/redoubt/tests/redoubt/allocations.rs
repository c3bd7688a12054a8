//! Once its buffers have their sizes, a tick allocates nothing.

use crate::*;
use tickwright::State;
use tickwright::physics::{Bodies, Body, Collider, Environment, Form, JointKind, Terrain};
use tickwright_testkit::{TrackingAllocator, allocations, warm_allocations};

#[global_allocator]
static ALLOCATOR: TrackingAllocator = TrackingAllocator;

#[track_caller]
fn assert_no_allocations(backtraces: &[String]) {
    if let Some(first) = backtraces.first() {
        panic!("{} allocations, first:\n{first}", backtraces.len());
    }
}

#[test]
fn a_warm_battle_is_stepped_saved_and_restored_without_allocating() {
    let mut table = on_map("siege-600", 4, 1);
    add_bots(&mut table, 1);
    table.run(400);
    // Some beams are about to burn through.
    table.world.edit(|world| {
        for (entity, _) in world.query::<(Entity, &Beam)>().iter().step_by(40) {
            world.insert(entity, Burning { since: Tick(0) });
            world.get_mut::<Condition>(entity).unwrap().health = 0.05;
        }
    });

    let (backtraces, end) = warm_allocations(table.program.clone(), &table.world, 400);
    assert_no_allocations(&backtraces);

    let before = stats(&table.world);
    let after = stats(&end);
    assert!(after.links_broken > before.links_broken);
    assert!(after.shots_fired > before.shots_fired);
    assert!(after.fires_started > 0);
}

#[test]
fn building_does_not_allocate() {
    let mut table = cliffs();
    table.run(1);

    let (backtraces, end) = warm_allocations(table.program.clone(), &table.world, 3000);
    assert_no_allocations(&backtraces);
    assert!(stats(&end).links_built > 0);
}

#[test]
fn a_collapse_with_loose_devices_does_not_allocate() {
    let mut table = on_map("siege-200", 2, 1);
    table.run(1);
    table.world.edit(|world| {
        for (beam, condition) in &mut world.query::<(&Beam, &mut Condition)>() {
            let [a, b] = world.resource::<Truss>().segment(beam.link);
            let is_high_floor = a.y < -350.0 && a.y == b.y;
            let is_in_right_fort = a.x > 0.0;
            if is_high_floor && is_in_right_fort {
                condition.health = 0.0;
            }
        }
    });

    let (backtraces, end) = warm_allocations(table.program.clone(), &table.world, 200);
    assert!(end.resource::<Bodies>().iter().count() > 1);
    assert_no_allocations(&backtraces);
}

/// Bodies of every form, some of them joined or bullets, above a fixed floor.
fn falling_bodies() -> Bodies {
    let forms = [
        Form::Circle(Vec2::ZERO, 0.4),
        Form::Box(Vec2::ZERO, Vec2::splat(0.8)),
        Form::Capsule([Vec2::NEG_X * 0.2, Vec2::X * 0.2], 0.2),
        Form::Polygon(
            [-0.4, 0.4].map(|x| Vec2::new(x, 0.0)).into_iter().chain([Vec2::Y * 0.5]).collect(),
        ),
    ];
    let mut bodies = Bodies::default();
    let floor = Collider::new(Form::Box(Vec2::ZERO, Vec2::new(100.0, 1.0)), 1.0);
    bodies.add(Body::new(Vec2::ZERO, [floor]).fixed()).unwrap();
    for (number, form) in (0..12_u8).zip(forms.into_iter().cycle()) {
        let at = Vec2::new(3.0 * f32::from(number), 2.0);
        let body = |at| Body::new(at, [Collider::new(form.clone(), 1.0)]);
        let lower = bodies.add(body(at).bullet().moving(Vec2::NEG_Y * 50.0, 0.0)).unwrap();
        let upper = bodies.add(body(at + Vec2::Y)).unwrap();
        bodies.join([lower, upper], JointKind::Hinge(at), 600.0 * f32::from(number)).unwrap();
    }
    bodies
}

#[test]
fn bodies_fall_break_apart_sleep_and_wake_without_allocating() {
    let start = falling_bodies();
    let terrain = Terrain::default();
    let mut environment = Environment::new(Vec2::NEG_Y * 10.0, 0.1);
    environment.drag = 3.0;
    let mut bodies = Bodies::default();
    let mut save = Bodies::default();
    let mut contact_count = 0;
    let mut has_slept = false;
    let mut play = || {
        bodies.copy_from(&start);
        for tick in 0..300 {
            if tick == 250 {
                has_slept =
                    bodies.iter().any(|(_, body)| !body.fixed && body.velocity == Vec2::ZERO);
                bodies.explode(Vec2::X * 10.0, 8.0, 10.0);
            }
            bodies.step(&terrain, &environment);
            contact_count += bodies.contacts().len();
            save.copy_from(&bodies);
            save.hash(&mut Default::default());
        }
    };

    play();
    play();
    assert_no_allocations(&allocations(play));
    assert!(has_slept && contact_count > 1000);
    assert!((1..12).contains(&bodies.joints().count()));
}
