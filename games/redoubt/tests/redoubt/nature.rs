//! Fire, wind, rope, and structure that falls.

use crate::*;

/// Stacks boxes of the left seat's on the beam at `base`, too quickly for them to have swayed.
fn raise_tower(table: &mut Table, base: Vec2, storeys: u8) {
    let storey = at(0, -100);
    for built in 0..storeys {
        let from = base + storey * f32::from(built);
        grow(table, LEFT, "bracing", from, from + storey);
    }
}

fn ignite(table: &mut Table, entity: Entity) {
    table.world.edit(|world| world.insert(entity, Burning { since: world.tick() }));
}

/// The height of the middle of each burning beam.
fn flame_heights(world: &World) -> Vec<f32> {
    let mut heights = Vec::new();
    for (_, beam) in &mut world.query::<(&Burning, &Beam)>() {
        let [a, b] = world.resource::<Truss>().segment(beam.link);
        heights.push(-a.midpoint(b).y);
    }
    heights
}

/// Draws from the world's generator, so that what follows has other luck.
fn skip_random_numbers(table: &mut Table, count: u32) {
    table.world.edit(|world| {
        for _ in 0..count {
            world.rng().bits();
        }
    });
}

#[test]
fn fire_climbs_wood_faster_than_it_descends_and_stops_at_armour() {
    let mut above = 0;
    let mut below = 0;
    for trial in 0..12 {
        let mut table = firing_range();
        raise_tower(&mut table, at(-1150, -200), 7);
        let middle = beam_near(&table.world, LEFT, at(-1150, -500));
        let top = beam_near(&table.world, LEFT, at(-1150, -900));
        // Every beam that ends at height 800, so that no wood leads past it.
        let firebreak = [at(-1100, -750), at(-1200, -750), at(-1150, -750), at(-1150, -800)];
        convert(&mut table, LEFT, "armour", &firebreak);

        skip_random_numbers(&mut table, trial * 100);
        ignite(&mut table, middle);
        table.run(700);
        for height in flame_heights(&table.world) {
            if height > 520.0 {
                above += 1;
            } else if height < 480.0 {
                below += 1;
            }
        }

        let reaches_firebreak =
            |world: &World| flame_heights(world).iter().any(|&height| height > 730.0);
        assert!(!table.run_until(800, reaches_firebreak));
        assert_eq!(health(&table.world, top), 1.0);
    }
    assert!(above > 24, "{above} above");
    assert!(above > 2 * below, "{above} above and {below} below");
}

#[test]
fn fire_hurts_a_device_on_the_burning_beam_and_not_one_on_the_next() {
    let mut table = firing_range();
    let scorched = build(&mut table, LEFT, "machinegun", at(-1250, -230));
    let spared = build(&mut table, LEFT, "machinegun", at(-1350, -230));
    let floor = beam_near(&table.world, LEFT, at(-1250, -200));

    ignite(&mut table, floor);
    table.run(140);
    assert!(health(&table.world, scorched) < 1.0);
    assert_eq!(health(&table.world, spared), 1.0);
}

#[test]
fn fire_eats_and_weakens_a_beam_until_repair_puts_it_out() {
    let mut table = firing_range();
    let post = beam_near(&table.world, LEFT, at(-1400, -150));
    let stretch_limit = |world: &World| {
        let link = world.get::<Beam>(post).unwrap().link;
        world.resource::<Truss>().spring(link).longest
    };
    let undamaged_limit = stretch_limit(&table.world);

    ignite(&mut table, post);
    table.run(140);
    assert!(health(&table.world, post) < 0.95);
    assert!(stretch_limit(&table.world) < undamaged_limit);

    order(&mut table, LEFT, Command::Repair { at: at(-1400, -150) });
    table.run(300);
    assert_eq!(flame_heights(&table.world).len(), 0);
    assert_eq!(health(&table.world, post), 1.0);
    assert_eq!(stretch_limit(&table.world), undamaged_limit);
}

#[test]
fn a_fire_that_has_done_no_harm_yet_is_put_out_at_once_by_repair_or_by_armour() {
    let place = at(-1400, -150);
    for is_repaired in [true, false] {
        let mut table = firing_range();
        let beam = beam_near(&table.world, LEFT, place);
        let command = if is_repaired {
            Command::Repair { at: place }
        } else {
            Command::Convert { beam, material: material_id(&table, "armour") }
        };

        ignite(&mut table, beam);
        order(&mut table, LEFT, command);
        assert_eq!(flame_heights(&table.world).len(), 0, "repaired: {is_repaired}");
    }
}

#[test]
fn a_falling_tower_crushes_what_is_under_it() {
    let mut table = firing_range();
    let gun = build(&mut table, RIGHT, "machinegun", RIGHT_ROOF);
    let roof = beam_near(&table.world, RIGHT, at(1150, -200));

    // A tower of the other side's is cut loose.
    let fort_nodes: Vec<_> = table.world.resource::<Truss>().nodes().collect();
    raise_tower(&mut table, at(-1350, -200), 4);
    let legs = [at(-1400, -250), at(-1300, -250), at(-1350, -250)];
    let legs = legs.map(|point| beam_near(&table.world, LEFT, point));
    table.world.edit(|world| {
        for leg in legs {
            world.despawn(leg);
        }
    });

    // It is thrown across the chasm, onto that roof.
    let velocity = Vec2::new(1290.0, -1250.0);
    table.world.edit(|world| {
        let mut truss = world.resource_mut::<Truss>();
        let tower_nodes: Vec<_> = truss.nodes().filter(|node| !fort_nodes.contains(node)).collect();
        for node in tower_nodes {
            let impulse = velocity * truss.mass(node);
            truss.push(node, impulse);
        }
    });
    table.run(240);

    let gun_health = health(&table.world, gun);
    assert!(gun_health < 0.5, "{gun_health}");
    assert!(health(&table.world, roof) < 1.0);
}

#[test]
fn rope_reaches_far_needs_no_brace_and_hangs() {
    let mut table = firing_range();
    raise_tower(&mut table, at(-1150, -200), 4);
    lay(&mut table, LEFT, "rope", at(-1100, -600), at(-800, -600));
    let rope = beam_near(&table.world, LEFT, at(-850, -600));

    table.run(2400);
    let [top, end] = beam_ends(&table.world, rope);
    assert!((end - top).distance(at(0, 300)) < 15.0, "{top} to {end}");
}

#[test]
fn wind_leans_on_a_tower() {
    let mut table = firing_range();
    raise_tower(&mut table, at(-1250, -200), 7);
    let top = joint_at(&table.world, LEFT, at(-1200, -900), 25.0).unwrap();
    finish_work(&mut table);

    let mut top_x_in_wind = |direction: f32| {
        assert!(table.run_until(20_000, |world| wind(world) * direction > 100.0));
        table.run(900);
        table.world.resource::<Truss>().position(top).x
    };
    let blown_right = top_x_in_wind(1.0);
    let blown_left = top_x_in_wind(-1.0);
    assert!(blown_right > blown_left + 3.0, "{blown_right} and {blown_left}");
}

#[test]
fn wind_bends_a_shell() {
    let table = firing_range();
    let data = table.world.data::<Data>();
    let gun = data.device(device_id(&table, "mortar")).gun.as_ref().unwrap();

    let distance_in_wind = |wind| {
        let mut flight = Flight::leaving(gun, Vec2::ZERO, Aim::raised(1.2, true, 0.6));
        let mut distance = 0.0;
        for _ in 0..200 {
            let [_, to] = flight.advance(data.projectile(gun.shot), wind);
            distance = to.x;
        }
        distance
    };
    let still = distance_in_wind(0.0);
    let blown = distance_in_wind(200.0);
    assert!(blown > still + 30.0, "{still} and {blown}");
}
