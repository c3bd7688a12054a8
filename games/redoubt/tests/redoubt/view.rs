use crate::*;
use tickwright::{Canvas, Game, Name, Shape, View};

#[test]
fn the_draw_list_shows_every_beam_and_names_only_sprites_that_exist() {
    let files = Redoubt::files();
    let sprites: Vec<Name> = files
        .iter()
        .filter_map(|(path, _)| {
            Some(path.strip_prefix("assets/textures/")?.split_once('.')?.0.into())
        })
        .collect();
    let of_scenery = |scenery: &str| {
        let folder = format!("assets/textures/{scenery}/");
        files
            .iter()
            .filter_map(|(path, _)| path.strip_prefix(&folder))
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert!(
        redoubt::data::Map::SCENERIES.iter().all(|name| of_scenery(name) == of_scenery("meadow"))
    );
    let mut table = on_map("cliffs", 2, 1);
    let mut game = Redoubt::default();
    [LEFT, RIGHT].into_iter().for_each(|seat| table.add_bot(seat, 1));
    for _ in 0..100 {
        let canvas = table.draw(&mut game, LEFT);
        let drawn: Vec<Name> = canvas
            .items()
            .iter()
            .filter_map(
                |item| if let Shape::Sprite { name, .. } = item.shape { Some(name) } else { None },
            )
            .collect();
        assert!(drawn.iter().all(|name| sprites.contains(name)));
        let materials: Vec<Name> = table
            .world
            .data::<Data>()
            .materials
            .iter()
            .map(|material| Name::new(&material.sprite))
            .collect();
        assert!(
            drawn.iter().filter(|name| materials.contains(name)).count()
                >= beam_count(&table.world, LEFT) + beam_count(&table.world, RIGHT)
        );
        table.run(137);
    }
}

#[test]
fn every_icon_and_sound_that_the_data_names_exists() {
    let files = Redoubt::files();
    let table = on_map("cliffs", 2, 1);
    let data = table.world.data::<Data>();
    let icons =
        data.materials.iter().map(|it| &it.icon).chain(data.devices.iter().map(|it| &it.icon));
    let sounds =
        (data.materials.iter().map(|it| &it.break_effect))
            .chain(data.devices.iter().flat_map(|it| {
                it.gun.iter().map(|gun| &gun.fire_effect).chain([&it.destroy_effect])
            }))
            .chain(
                data.projectiles
                    .iter()
                    .flat_map(|it| [&it.effects.impact, &it.effects.deflect, &it.effects.age])
                    .filter(|name| !name.is_empty()),
            );
    for path in icons
        .map(|name| format!("assets/textures/{name}.svg"))
        .chain(sounds.map(|name| format!("assets/sounds/{name}.ogg")))
    {
        assert!(files.iter().any(|(known, _)| *known == path), "{path}");
    }
}

#[test]
fn between_two_ticks_beams_are_drawn_part_of_the_way() {
    // The forts sag in their first ticks.
    let mut table = on_map("cliffs", 2, 1);
    let before = table.world.clone();
    table.run(3);
    let data = before.data::<Data>();
    let materials: Vec<Name> = data.materials.iter().map(|it| Name::new(&it.sprite)).collect();
    let [start, middle, end] = [0.0, 0.5, 1.0].map(|blend| {
        let mut view = View::new(&table.world, Vec2::new(1280.0, 720.0));
        view.before = &before;
        view.blend = blend;
        let mut canvas = Canvas::new(view.viewport);
        Redoubt::default().draw(&view, &mut canvas);
        let heights = canvas.items().iter().filter_map(|item| match item.shape {
            Shape::Sprite { name, at, .. } if materials.contains(&name) => Some(f64::from(at.y)),
            _ => None,
        });
        heights.sum::<f64>()
    });
    assert!(end - start > 0.1, "{start} {end}");
    assert!(((middle - start) / (end - start) - 0.5).abs() < 0.05, "{start} {middle} {end}");
}

#[test]
fn a_blast_on_the_ground_scorches_it_and_a_great_one_and_a_laser_change_the_acoustics() {
    let mut table = modded(&RANGE).unwrap();
    let present = |world: &World, cues: &[tickwright::LiveCue]| {
        let mut view = View::new(world, Vec2::new(1280.0, 720.0));
        let mut soundscape = tickwright::Soundscape::default();
        let mut game = Redoubt::default();
        let mut canvas = Canvas::new(view.viewport);
        view.cues = cues;
        game.sound(&view, &mut soundscape);
        game.draw(&view, &mut canvas);
        let is_scorch = |item: &tickwright::Item| matches!(item.shape, Shape::Sprite { name, .. } if name == "scorch".into());
        [
            canvas.items().iter().any(is_scorch),
            soundscape.distortion > 0.0,
            soundscape.muffle > 0.0,
            soundscape.chorus > 0.0,
        ]
    };
    let blast =
        tickwright::LiveCue::new(tickwright::Cue::new("reactor_blast", at(-1250, -130)), 0.1, 1);
    assert_eq!(present(&table.world, &[]), [false; 4]);
    assert_eq!(present(&table.world, &[blast]), [true, true, true, false]);
    let weapon = build(&mut table, LEFT, "laser", at(-1150, -230));
    let aim = Aim::raised(0.1, true, 1.0);
    order(&mut table, LEFT, Command::Fire { weapon, aim });
    assert_eq!(present(&table.world, &[]), [false, false, false, true]);
}

/// Shows `seat` the world for three seconds, and gives where the camera ends up and what was heard.
fn watch(game: &mut Redoubt, world: &World, seat: Option<Seat>) -> (Vec2, Vec<Name>) {
    let mut view = View::new(world, Vec2::new(1280.0, 720.0));
    view.seat = seat;
    view.elapsed = 0.1;
    let mut soundscape = tickwright::Soundscape::default();
    for _ in 0..30 {
        game.control(&view, &tickwright::Actions::default(), &mut tickwright::Orders::default());
        game.sound(&view, &mut soundscape);
    }
    let mut canvas = Canvas::new(view.viewport);
    game.draw(&view, &mut canvas);
    (canvas.camera.centre, soundscape.play)
}

#[test]
fn the_camera_and_the_alarm_follow_the_player_to_another_seat() {
    let mut table = on_map("cliffs", 2, 1);
    let reactor = devices(&table.world, RIGHT, "reactor")[0];
    table.world.edit(|world| world.get_mut::<Condition>(reactor).unwrap().health = 0.5);
    let mut game = Redoubt::default();
    for seat in [Some(LEFT), Some(RIGHT), None, Some(LEFT)] {
        let (fresh, _) = watch(&mut Redoubt::default(), &table.world, seat);
        let (centre, heard) = watch(&mut game, &table.world, seat);
        assert!(centre.distance(fresh) < 1.0, "{seat:?} is shown {centre}, not {fresh}");
        assert_eq!(heard, []);
    }
}
