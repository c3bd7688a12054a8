use crate::*;
use tickwright::{Canvas, Game, Name, Shape, View};
use voidlance::data::parts::Health;

fn ship(world: &World) -> (Ship, Vec2) {
    let (entity, at) = ship_of(world, FIRST).unwrap();
    (*world.get::<Ship>(entity).unwrap(), at)
}

fn give(table: &mut Table, pickup: &str) {
    put(table, pickup, ship(&table.world).1, None);
    table.run(10);
}

fn lives(world: &World) -> Vec<u8> {
    world.resource::<Crew>().0.iter().map(|pilot| pilot.lives).collect()
}

#[test]
fn a_tap_kills_one_and_each_level_of_lance_pierces_further() {
    for (ticks, kills) in [(1, 1), (30, 2), (60, 4), (200, 8)] {
        let mut table = calm(1);
        (0..10).for_each(|number| {
            _ = put(&mut table, "serpent_tail", at(500 + 70 * number, 360), Some(Vec2::ZERO))
        });
        table.world.edit(|world| {
            for (entity, _) in all(world, "serpent_tail") {
                world.remove::<voidlance::data::parts::WaveMotion>(entity);
                world.insert(entity, Health { points: if ticks == 1 { 1 } else { 3 } });
            }
        });
        hold(&mut table, Vec2::ZERO, true, false, ticks);
        table.run(90);
        assert_eq!(stats(&table.world).kills, kills, "held for {ticks}");
        assert_eq!(Voidlance::score(&table.world, FIRST), Some(80 * kills as i64));
    }
}

#[test]
fn the_pod_docks_eats_bullets_rams_and_comes_back_to_either_end() {
    let mut table = calm(1);
    give(&mut table, "pickup_pod");
    let pod = |world: &World| {
        world
            .query::<(&Pod, &Place)>()
            .iter()
            .map(|(pod, place)| (pod.station, place.at))
            .next()
            .unwrap()
    };
    assert_eq!(pod(&table.world), (Station::Nose, at(230, 360)));
    let [bullet, mine] = [("orb", 600, -300), ("turret", 900, 0)]
        .map(|(name, x, speed)| put(&mut table, name, at(x, 360), Some(at(speed, 0))));
    table.run(80);
    assert!(!table.world.is_alive(bullet) && stats(&table.world).deaths == 0);

    table.world.edit(|world| world.insert(mine, Place { at: at(1090, 360) }));
    hold(&mut table, Vec2::ZERO, false, true, 100);
    assert!(pod(&table.world) == (Station::Ahead, at(1020, 360)) && !table.world.is_alive(mine));
    // Past it, so that it comes to the tail.
    hold(&mut table, Vec2::X, false, false, 240);
    hold(&mut table, Vec2::ZERO, false, true, 60);
    assert_eq!(pod(&table.world).0, Station::Tail);
}

#[test]
fn a_new_pod_is_at_the_nose_whichever_way_the_ship_flies_into_it() {
    for push in [Vec2::X, Vec2::NEG_X, Vec2::Y] {
        let mut table = calm(1);
        put(&mut table, "pickup_pod", at(200, 360) + 80.0 * push, None);
        hold(&mut table, push, false, false, 30);
        let stations: Vec<_> = table.world.query::<&Pod>().iter().map(|pod| pod.station).collect();
        assert_eq!(stations, [Station::Nose], "{push}");
    }
}

#[test]
fn carriers_leave_the_pod_and_then_weapons_missiles_and_speed_and_a_hit_costs_them_all() {
    let mut table = calm(1);
    for pickup in
        ["pod", "ripple", "missile", "prism", "speed", "rail"].map(|name| format!("pickup_{name}"))
    {
        put(&mut table, "carrier", at(420, 360), None);
        while !all(&table.world, "carrier").is_empty() {
            hold(&mut table, Vec2::ZERO, true, false, 3);
        }
        let [(entity, _)] = all(&table.world, &pickup)[..] else { panic!("no {pickup}") };
        table.world.edit(|world| world.insert(entity, Place { at: at(180, 360) }));
        table.run(120);
    }
    table.run(300);
    let high = put(&mut table, "mine", at(700, 120), None);
    hold(&mut table, Vec2::ZERO, true, false, 1);
    assert_eq!(["pulse", "rail", "missile"].map(|name| all(&table.world, name).len()), [1, 1, 2]);
    assert!(table.run_until(100, |world| !world.is_alive(high)), "missiles find it");
    assert_eq!(ship(&table.world).0.speed(&table.world), 320.0);

    put(&mut table, "orb", at(180, 360), None);
    table.run(200);
    let (Ship { weapon, missiles, boosts, .. }, _) = ship(&table.world);
    assert_eq!(
        (weapon, missiles, boosts, all(&table.world, "pod").len(), lives(&table.world)),
        (None, false, 0, 0, vec![2])
    );
}

#[test]
fn terrain_kills_and_alone_you_restart_at_the_checkpoint_until_the_game_is_over() {
    let mut table = calm(1);
    table.run(600);
    put(&mut table, "tower", at(300, 360), None);
    assert!(table.run_until(60, |world| ship_of(world, FIRST).is_none()));
    assert!(table.run_until(200, |world| ship_of(world, FIRST).is_some()));
    assert!(
        table.world.resource::<Progress>().clock == 301.0 && all(&table.world, "tower").is_empty()
    );
    for _ in 0..2 {
        table.run(160);
        put(&mut table, "block", at(180, 360), None);
        table.run(160);
    }
    assert_eq!((table.world.outcome().unwrap().winner, stats(&table.world).deaths), (None, 3));
}

#[test]
fn a_checkpoint_that_passes_while_you_are_down_is_not_reached() {
    let mut table = calm(1);
    let clock = |world: &World| world.resource::<Progress>().clock;
    assert!(table.run_until(300, |world| clock(world) == 260.0));
    let place = ship(&table.world).1;
    put(&mut table, "block", place, None);
    assert!(table.run_until(30, |world| ship_of(world, FIRST).is_none()));
    assert!(table.run_until(60, |world| clock(world) > 300.0), "the checkpoint passes");
    assert!(table.run_until(200, |world| ship_of(world, FIRST).is_some()));
    assert_eq!(clock(&table.world), 1.0);
}

#[test]
fn together_you_return_while_a_friend_flies() {
    let mut table = calm(2);
    let place = ship(&table.world).1;
    put(&mut table, "orb", place, None);
    table.run(200);
    assert_eq!(
        (lives(&table.world), table.world.resource::<Progress>().clock),
        (vec![2, 3], 360.0)
    );
    assert!(ship(&table.world).0.safe > 0.0);
}

#[test]
fn a_boss_is_hurt_through_its_open_shutter_alone_and_goes_through_three_phases() {
    let mut table = Table::new(MapChoice::Named("forge".into()), 1, 1).unwrap();
    table.world.edit(|world| world.resource_mut::<Progress>().clock = 170.0 * 60.0);
    table.add_bot(FIRST, 1);
    let mut phases = vec![1];
    let mut health = 100;
    table.run_until(20_000, |world| {
        let progress = *world.resource::<Progress>();
        if let ([(_, shutter)], [(_, core)]) =
            (&all(world, "shutter")[..], &all(world, "forge_core")[..])
        {
            assert!(
                std::mem::replace(&mut health, progress.boss) <= progress.boss
                    || shutter.y < core.y
            );
            phases.push(progress.phase());
        }
        false
    });
    phases.dedup();
    assert_eq!((phases, table.world.outcome().unwrap().winner), (vec![1, 2, 3], Some(1)));
}

/// The first stage, just after its boss has come.
fn at_boss(seats: u16) -> Table {
    let mut table = Table::new(MapChoice::Any, seats, 1).unwrap();
    table.world.edit(|world| world.resource_mut::<Progress>().clock = 170.0 * 60.0);
    table.run(2);
    table
}

#[test]
fn a_weak_point_has_its_health_once_for_each_seat_and_the_meter_shows_the_share_left() {
    for seats in [1, 2, 4] {
        let mut table = at_boss(seats);
        let [core, arm] = ["drift_core", "drift_arm"].map(|name| all(&table.world, name)[0].0);
        let points = [core, arm].map(|part| table.world.get::<Health>(part).unwrap().points);
        assert_eq!(points, [300 * u32::from(seats), 60]);
        table.world.edit(|world| world.insert(core, Health { points: points[0] / 2 }));
        table.run(1);
        assert_eq!(table.world.resource::<Progress>().boss, 50);
    }
}

#[test]
fn four_bots_keep_apart_and_each_gets_a_pod() {
    let mut table = Table::new(MapChoice::Any, 4, 1).unwrap();
    let mut crowded = 0;
    table.world.seats().for_each(|seat| table.add_bot(seat, 1));
    table.run_until(10_000, |world| {
        let places: Vec<Vec2> =
            world.seats().filter_map(|seat| Some(ship_of(world, seat)?.1)).collect();
        let overlaps = |(rank, a): (usize, &Vec2)| {
            places[..rank].iter().any(|b| (a - b).abs().cmplt(at(60, 30)).all())
        };
        crowded += u32::from(places.iter().enumerate().any(overlaps));
        false
    });
    assert!(crowded < 300, "{crowded}");
    assert_eq!(all(&table.world, "pod").len(), 4);
}

#[test]
fn bots_take_turns_with_their_lances() {
    let mut table = at_boss(4);
    let mut lances = std::collections::BTreeSet::new();
    table.world.seats().for_each(|seat| table.add_bot(seat, 1));
    table.run_until(600, |world| {
        assert!(all(world, "lance_3").iter().filter(|it| lances.insert(it.0)).count() <= 1);
        false
    });
    assert!(lances.len() >= 16, "{}", lances.len());
}

#[test]
fn the_hud_is_for_a_match_that_someone_attends_once_it_has_begun() {
    let has_text = |game: &mut Voidlance, world: &World| {
        let view = View::new(world, FIELD);
        let mut canvas = Canvas::new(FIELD);
        game.draw(&view, &mut canvas);
        canvas.items().iter().any(|item| matches!(item.shape, Shape::Text { .. }))
    };
    let mut table = modded(1, &[CALM]).unwrap();
    let mut watched = Voidlance::default();
    watched.control(&View::new(&table.world, FIELD), &Default::default(), &mut Orders::default());
    assert!(!has_text(&mut watched, &table.world));
    table.run(1);
    assert!(has_text(&mut watched, &table.world));
    assert!(!has_text(&mut Voidlance::default(), &table.world));
}

#[test]
fn a_bot_clears_the_first_stage_on_most_seeds_and_each_seed_gives_another_match() {
    let play = |seed| {
        let mut table = Table::new(MapChoice::Any, 1, seed).unwrap();
        table.add_bot(FIRST, seed);
        table.run_until(30_000, |world| stats(world).stages_cleared > 0).then(|| table.world.hash())
    };
    let hashes: Vec<u64> = (0..6).filter_map(play).collect();
    assert!(hashes.len() >= 5 && hashes.array_windows().all(|[a, b]| a != b));
    // In every build profile and on every platform. It changes with the rules, the data and the bot.
    assert_eq!(format!("{:016x}", hashes[0]), "048e6613eed68ee4");
}

#[test]
fn every_sprite_that_a_whole_game_draws_exists_and_it_meets_at_least_eight_kinds_of_enemy() {
    let files = Voidlance::files();
    let sprites: Vec<Name> = files
        .iter()
        .filter_map(|(path, _)| {
            Some(path.strip_prefix("assets/textures/")?.split_once('.')?.0.into())
        })
        .collect();
    let mut table = Table::new(MapChoice::Any, 4, 2).unwrap();
    let mut kinds = std::collections::BTreeSet::new();
    table.world.seats().for_each(|seat| table.add_bot(seat, 2));
    while table.world.outcome().is_none() {
        table.run(37);
        let canvas = table.draw(&mut Voidlance::default(), FIRST);
        assert!(canvas.items().iter().all(
            |item| !matches!(item.shape, Shape::Sprite { name, .. } | Shape::Sprites { name, .. } if !sprites.contains(&name))
        ));
        let is_flight = table.world.resource::<Progress>().act == Act::Flight;
        kinds.extend(
            table
                .world
                .query::<(&voidlance::data::parts::Death, &Blueprint)>()
                .iter()
                .filter(|_| is_flight)
                .map(|(_, kind)| *kind),
        );
    }
    assert!(kinds.len() >= 8 && stats(&table.world).stages_cleared == 3, "{}", kinds.len());
}
