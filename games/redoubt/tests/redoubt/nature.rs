//! Fire, wind, rope, and structure that falls.

use crate::*;

/// Stacks boxes on the beam at `from`, too quickly for them to have swayed.
fn stack(table: &mut Table, from: Vec2, step: Vec2, count: u8) {
    for done in (0..count).map(f32::from) {
        let material = material(table, "bracing");
        let from = from + step * done;
        order(table, LEFT, Command::Grow { material, from, to: from + step });
    }
}

fn kindle(table: &mut Table, entity: Entity) {
    table.world.edit(|world| world.insert(entity, Burning { since: world.tick() }));
}

fn flames(world: &World) -> Vec<Vec2> {
    world
        .query::<(&Burning, &Beam)>()
        .iter()
        .map(|(_, beam)| {
            world.resource::<Truss>().segment(beam.link).into_iter().sum::<Vec2>() / 2.0
        })
        .collect()
}

#[test]
fn fire_climbs_wood_faster_than_it_descends_and_stops_at_armour() {
    let mut rise = 0;
    let mut fall = 0;
    for wait in 0..12 {
        let mut table = modded(&RANGE).unwrap();
        stack(&mut table, at(-1150, -200), at(0, -100), 7);
        // Every beam that ends at height 800, so that no wood leads past it.
        let storey = [at(-1100, -750), at(-1200, -750), at(-1150, -750), at(-1150, -800)];
        let [lit, top] = [-500, -900].map(|y| beam(&table.world, LEFT, at(-1150, y)));
        convert(&mut table, LEFT, "armour", &storey);
        table.world.edit(|world| (0..wait * 100).for_each(|_| _ = world.rng().bits()));
        kindle(&mut table, lit);
        table.run(700);
        let heights: Vec<f32> = flames(&table.world).iter().map(|at| -at.y).collect();
        rise += heights.iter().filter(|&&height| height > 520.0).count();
        fall += heights.iter().filter(|&&height| height < 480.0).count();
        assert!(!table.run_until(800, |world| flames(world).iter().any(|at| at.y < -730.0)));
        assert_eq!(health(&table.world, top), 1.0);
    }
    assert!(rise > 2 * fall && rise > 24, "{rise} above and {fall} below");
}

#[test]
fn fire_eats_and_weakens_a_beam_until_repair_puts_it_out() {
    let mut table = modded(&RANGE).unwrap();
    let post = beam(&table.world, LEFT, at(-1400, -150));
    kindle(&mut table, post);
    let limit = |world: &World| {
        world.resource::<Truss>().spring(world.get::<Beam>(post).unwrap().link).longest
    };
    let sound = limit(&table.world);
    table.run(140);
    assert!(health(&table.world, post) < 0.95 && limit(&table.world) < sound);
    order(&mut table, LEFT, Command::Repair { at: at(-1400, -150) });
    table.run(300);
    assert_eq!(
        (flames(&table.world).len(), health(&table.world, post), limit(&table.world)),
        (0, 1.0, sound)
    );
}

/// Carries the tower across the chasm.
const THROW: Vec2 = Vec2::new(1290.0, -1250.0);

#[test]
fn a_falling_tower_crushes_what_is_under_it() {
    let mut table = modded(&RANGE).unwrap();
    let gun = build(&mut table, RIGHT, "machinegun", at(1150, -230));
    let roof = beam(&table.world, RIGHT, at(1150, -200));
    // A tower of the other side's, cut loose and thrown onto that roof.
    let truss_before: Vec<_> = table.world.resource::<Truss>().nodes().collect();
    stack(&mut table, at(-1350, -200), at(0, -100), 4);
    let cuts = [at(-1400, -250), at(-1300, -250), at(-1350, -250)]
        .map(|place| beam(&table.world, LEFT, place));
    table.world.edit(|world| cuts.map(|cut| world.despawn(cut)));
    table.world.edit(|world| {
        let mut truss = world.resource_mut::<Truss>();
        for node in truss.nodes().filter(|node| !truss_before.contains(node)).collect::<Vec<_>>() {
            let impulse = THROW * truss.mass(node);
            truss.push(node, impulse);
        }
    });
    table.run(240);
    assert!(
        health(&table.world, gun) < 0.5 && health(&table.world, roof) < 1.0,
        "{} {}",
        health(&table.world, gun),
        health(&table.world, roof)
    );
}

#[test]
fn rope_reaches_far_needs_no_brace_and_hangs() {
    let mut table = modded(&RANGE).unwrap();
    stack(&mut table, at(-1150, -200), at(0, -100), 4);
    let material = material(&table, "rope");
    order(&mut table, LEFT, Command::Lay { material, from: at(-1100, -600), to: at(-800, -600) });
    let rope = beam(&table.world, LEFT, at(-850, -600));
    table.run(2400);
    let [top, end] =
        table.world.resource::<Truss>().segment(table.world.get::<Beam>(rope).unwrap().link);
    assert!((end - top).distance(at(0, 300)) < 15.0, "{top} to {end}");
}

#[test]
fn wind_leans_on_a_tower_and_bends_a_shell() {
    let mut table = modded(&RANGE).unwrap();
    stack(&mut table, at(-1250, -200), at(0, -100), 7);
    let top = joint_at(&table.world, LEFT, at(-1200, -900), 25.0).unwrap();
    finish_work(&mut table);
    let leans = [1.0, -1.0].map(|side: f32| {
        assert!(table.run_until(20_000, |world| wind(world) * side > 100.0));
        table.run(900);
        table.world.resource::<Truss>().position(top).x
    });
    assert!(leans[0] > leans[1] + 3.0, "{leans:?}");

    let data = table.world.data::<Data>();
    let gun = data.device(kind(&table, "mortar")).gun.as_ref().unwrap();
    let [still, blown] = [0.0, 200.0].map(|wind| {
        let mut flight = Flight::leaving(gun, Vec2::ZERO, Aim::raised(1.2, true, 0.6));
        (0..200).map(|_| flight.advance(data.projectile(gun.shot), wind)[1].x).last().unwrap()
    });
    assert!(blown > still + 30.0, "{still} and {blown}");
}
