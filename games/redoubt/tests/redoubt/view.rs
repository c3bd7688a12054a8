//! What Redoubt draws and plays, with no window.

use crate::*;
use redoubt::data::Map;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tickwright::{Actions, Canvas, Cue, Game, LiveCue, Name, Orders, Shape, Soundscape, View};

const VIEWPORT: Vec2 = Vec2::new(1280.0, 720.0);

/// The paths of the game's files within `folder`, from there on.
fn files_in(folder: &str) -> BTreeSet<&'static str> {
    Redoubt::files().into_iter().filter_map(|(path, _)| path.strip_prefix(folder)).collect()
}

fn drawn_sprites(canvas: &Canvas) -> Vec<Name> {
    let mut names = Vec::new();
    for item in canvas.items() {
        if let Shape::Sprite { name, .. } = item.shape {
            names.push(name);
        }
    }
    names
}

fn material_sprites(world: &World) -> Vec<Name> {
    world.data::<Data>().materials.iter().map(|material| Name::new(&material.sprite)).collect()
}

#[test]
fn every_scenery_has_the_same_sprites() {
    let meadow = files_in("assets/textures/meadow/");
    for scenery in Map::SCENERIES {
        assert_eq!(files_in(&format!("assets/textures/{scenery}/")), meadow, "{scenery}");
    }
}

#[test]
fn the_draw_list_shows_every_beam_and_names_only_sprites_that_exist() {
    let mut existing = Vec::new();
    for file in files_in("assets/textures/") {
        if let Some((stem, _)) = file.split_once('.') {
            existing.push(Name::new(stem));
        }
    }
    let mut table = cliffs();
    let mut game = Redoubt::default();
    let materials = material_sprites(&table.world);
    add_bots(&mut table, 1);

    for _ in 0..100 {
        let drawn = drawn_sprites(&table.draw(&mut game, LEFT));
        for name in &drawn {
            assert!(existing.contains(name), "{name:?}");
        }

        let drawn_beams = drawn.iter().filter(|name| materials.contains(name)).count();
        assert!(drawn_beams >= beam_count(&table.world, LEFT) + beam_count(&table.world, RIGHT));
        table.run(137);
    }
}

#[test]
fn every_icon_and_sound_that_the_data_names_exists() {
    let textures = files_in("assets/textures/");
    let sounds = files_in("assets/sounds/");
    let assert_icon = |name: &str| assert!(textures.contains(&*format!("{name}.svg")), "{name}");
    let assert_sound = |name: &str| assert!(sounds.contains(&*format!("{name}.ogg")), "{name}");

    let table = cliffs();
    let data = table.world.data::<Data>();
    for material in &data.materials {
        assert_icon(&material.icon);
        assert_sound(&material.break_effect);
    }
    for device in &data.devices {
        assert_icon(&device.icon);
        assert_sound(&device.destroy_effect);
        if let Some(gun) = &device.gun {
            assert_sound(&gun.fire_effect);
        }
    }
    for projectile in &data.projectiles {
        let effects = &projectile.effects;
        for name in [&effects.impact, &effects.deflect, &effects.age] {
            if !name.is_empty() {
                assert_sound(name);
            }
        }
    }
}

/// The sum of the y at which each beam is drawn, `blend` of the way from `before` to `after`.
fn sum_of_beam_heights(before: &World, after: &World, blend: f32) -> f64 {
    let mut view = View::new(after, VIEWPORT);
    view.before = before;
    view.blend = blend;
    let mut canvas = Canvas::new(VIEWPORT);
    Redoubt::default().draw(&view, &mut canvas);

    let materials = material_sprites(before);
    let mut sum = 0.0;
    for item in canvas.items() {
        if let Shape::Sprite { name, at, .. } = item.shape
            && materials.contains(&name)
        {
            sum += f64::from(at.y);
        }
    }
    sum
}

#[test]
fn between_two_ticks_beams_are_drawn_part_of_the_way() {
    // The forts sag in their first ticks.
    let mut table = cliffs();
    let before = table.world.clone();
    table.run(3);

    let start = sum_of_beam_heights(&before, &table.world, 0.0);
    let middle = sum_of_beam_heights(&before, &table.world, 0.5);
    let end = sum_of_beam_heights(&before, &table.world, 1.0);
    assert!(end - start > 0.1, "{start} {end}");
    let share_of_the_way = (middle - start) / (end - start);
    assert!((share_of_the_way - 0.5).abs() < 0.05, "{start} {middle} {end}");
}

/// Which special effects are seen or heard.
#[derive(Debug, Default, PartialEq)]
struct ActiveEffects {
    scorch: bool,
    distortion: bool,
    muffle: bool,
    chorus: bool,
}

fn active_effects(world: &World, cues: &[LiveCue]) -> ActiveEffects {
    let mut view = View::new(world, VIEWPORT);
    view.cues = cues;
    let mut game = Redoubt::default();
    let mut soundscape = Soundscape::default();
    let mut canvas = Canvas::new(VIEWPORT);
    game.sound(&view, &mut soundscape);
    game.draw(&view, &mut canvas);

    ActiveEffects {
        scorch: drawn_sprites(&canvas).contains(&Name::new("scorch")),
        distortion: soundscape.distortion > 0.0,
        muffle: soundscape.muffle > 0.0,
        chorus: soundscape.chorus > 0.0,
    }
}

#[test]
fn a_blast_on_the_ground_scorches_it_and_a_great_one_and_a_laser_change_the_acoustics() {
    let mut table = firing_range();
    assert_eq!(active_effects(&table.world, &[]), ActiveEffects::default());

    let blast = LiveCue::new(Cue::new("reactor_blast", at(-1250, -130)), 0.1, 1);
    assert_eq!(
        active_effects(&table.world, &[blast]),
        ActiveEffects { scorch: true, distortion: true, muffle: true, chorus: false }
    );

    let weapon = build(&mut table, LEFT, "laser", LEFT_ROOF);
    order(&mut table, LEFT, Command::Fire { weapon, aim: Aim::raised(0.1, true, 1.0) });
    assert_eq!(
        active_effects(&table.world, &[]),
        ActiveEffects { chorus: true, ..ActiveEffects::default() }
    );
}

struct Watched {
    camera_centre: Vec2,
    sounds: Vec<Name>,
}

/// Shows `seat` the world for three seconds. With no seat, it is shown to a spectator.
fn watch(game: &mut Redoubt, world: &World, seat: Option<Seat>) -> Watched {
    let mut view = View::new(world, VIEWPORT);
    view.seat = seat;
    view.elapsed = 0.1;
    let mut soundscape = Soundscape::default();
    for _ in 0..30 {
        game.control(&view, &Actions::default(), &mut Orders::default());
        game.sound(&view, &mut soundscape);
    }

    let mut canvas = Canvas::new(VIEWPORT);
    game.draw(&view, &mut canvas);
    Watched { camera_centre: canvas.camera.centre, sounds: soundscape.play }
}

#[test]
fn the_camera_and_the_alarm_follow_the_player_to_another_seat() {
    let mut table = cliffs();
    let reactor = devices(&table.world, RIGHT, "reactor")[0];
    set_health(&mut table, reactor, 0.5);

    let mut game = Redoubt::default();
    for seat in [Some(LEFT), Some(RIGHT), None, Some(LEFT)] {
        let expected = watch(&mut Redoubt::default(), &table.world, seat).camera_centre;
        let Watched { camera_centre, sounds } = watch(&mut game, &table.world, seat);
        assert!(
            camera_centre.distance(expected) < 1.0,
            "{seat:?} is shown {camera_centre}, not {expected}"
        );
        assert_eq!(sounds, []);
    }
}

#[test]
fn a_map_of_very_long_edges_takes_a_bounded_number_of_sprites() {
    let mut map: Value = serde_json::from_str(CLIFFS_JSON).unwrap();
    for row in 0..100 {
        let y = 5_000 + 100 * row;
        let land = json!({ "points": [[-990_000, y], [990_000, y], [0, y + 50]] });
        let foundation = json!({ "min": [-990_000, y - 10], "max": [990_000, y + 10] });
        map["terrain"].as_array_mut().unwrap().push(land);
        map["foundations"].as_array_mut().unwrap().push(foundation);
    }

    let table = Table::new(map_file("long.json", map.to_string()), 2, 1).unwrap();
    let item_count = table.draw(&mut Redoubt::default(), LEFT).items().len();
    assert!((10_000..200_000).contains(&item_count), "{item_count}");
}

#[test]
fn the_figures_count_what_a_seat_has_standing() {
    let table = cliffs();
    let figures = Redoubt::figures(&table.world, LEFT);
    let shown = |label| figures.iter().find(|figure| figure.label == label).unwrap().to_string();
    assert_eq!(shown("Reactor"), "100%");
    assert_eq!(shown("Beams"), beam_count(&table.world, LEFT).to_string());
    assert_eq!(shown("Weapons"), "0");
}
