//! The real window, driven by real mouse and key events.

use crate::*;
use redoubt::view::overview;
use tickwright_testkit::{Desktop, SIZE};
use tickwright_testkit::{Folder, Running, eventually, line_count};

/// Waits until the match being recorded shows something.
#[track_caller]
fn see(folder: &Folder, what: &str, wanted: impl Fn(&World) -> bool) -> World {
    eventually(what, || {
        tickwright::testing::load::<Redoubt>(&folder.path("match.replay")).ok().filter(&wanted)
    })
}

fn wait_ticks(folder: &Folder, ticks: u64) -> World {
    let now = see(folder, "the match begins", |world| world.tick().0 > 0).tick();
    see(folder, "time passes", |world| world.tick() >= now + 60 + ticks)
}

/// A window that hosts an opponent who does nothing, showing the whole battlefield.
fn against_idle_guest(desktop: &Desktop, folder: &Folder) -> ([Running; 2], World) {
    let mut host = desktop.open(folder, "host --listen 127.0.0.1:0 --record match.replay --json");
    let guest =
        folder.start(&format!("join {} --headless --home guest", host.hear("listening on ")));
    wait_ticks(folder, 30);
    desktop.act("key Tab");
    ([host, guest], wait_ticks(folder, 120))
}

/// A point of a menu, as laid out at 1280×720.
fn menu(x: i32, y: i32) -> Vec2 {
    at(x, y) * SIZE.y / 720.0
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_player_builds_a_beam_places_a_weapon_aims_fires_and_sees_the_hit() {
    let (desktop, folder) = (Desktop::new(), folder());
    let ([host, _guest], world) = against_idle_guest(&desktop, &folder);
    let pixel = |point: Vec2| overview(&world, SIZE).to_pixel(point, SIZE);

    desktop.drag(pixel(at(-1400, -200)), pixel(at(-1400, -300)));
    see(&folder, "the beam is built", |world| {
        joint_at(world, LEFT, at(-1400, -300), 5.0).is_some()
    });

    desktop.act("key F4 3");
    desktop.click(pixel(at(-1150, -230)));
    let ready = |world: &World| {
        devices(world, LEFT, "mortar")
            .into_iter()
            .find(|&mortar| can_fire(world, LEFT, mortar).is_ok())
    };
    let world = see(&folder, "the mortar is built", |world| ready(world).is_some());

    let (aim, pivot) =
        (aim_at(&world, ready(&world).unwrap(), at(1250, -200)), pixel(at(-1150, -229)));
    let before = desktop.picture();
    desktop.drag(pivot, pivot + aim.direction() * (0.06 + 0.39 * aim.power) * SIZE.y);
    see(&folder, "it fires", |world| stats(world).shots_fired > 0);
    let [min, max] = [at(1050, -330), at(1450, -100)].map(pixel);
    eventually("a blast shows on the enemy's fort", || {
        // A shell may fall wide; this fires again with the same aim.
        desktop.act("key space");
        let now = desktop.picture();
        let area = (min.x as u32..max.x as u32)
            .flat_map(|x| (min.y as u32..max.y as u32).map(move |y| (x, y)));
        (area.filter(|&place| now[place][2].abs_diff(before[place][2]) > 50).count() > 300)
            .then_some(())
    });
    see(&folder, "the fort is damaged", |world| {
        world.query::<&Condition>().iter().any(|it| it.owner == Some(RIGHT) && it.health < 0.9)
    });
    assert_eq!(host.terminate().json()["stats"]["links_built"], 2);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn two_windows_get_from_the_main_menu_into_a_match_by_mouse_and_keyboard() {
    let (desktops, folder) = ([Desktop::new(), Desktop::new()], folder());
    let mut host = desktops[0].open(&folder, "--home host --hash-log host.log");
    desktops[0].click(menu(640, 346));
    desktops[0].click(menu(800, 469));
    desktops[0].act("key ctrl+a type 127.0.0.1:0");
    desktops[0].click(menu(640, 567));
    let address = host.hear("listening on ");

    let mut guest = desktops[1].open(&folder, "--home guest --hash-log guest.log");
    desktops[1].act(&format!("key Down Down Return type {address}"));
    desktops[1].act("key Down ctrl+a type Ann");
    desktops[1].act("key Down sleep 0.5 key Down sleep 0.5 key Down sleep 0.5 key Return");
    host.hear("Ann joined");
    eventually("both play", || {
        ["host.log", "guest.log"]
            .iter()
            .all(|log| line_count(&folder.path(log)) > 120)
            .then_some(())
    });
    assert!(
        folder.text("host.log").lines().take(120).eq(folder.text("guest.log").lines().take(120))
    );

    desktops[1].act("key Return sleep 2 type hello");
    desktops[1].act("key Return");
    assert_eq!([host.hear("Ann: "), guest.hear("Ann: ")], ["hello", "hello"]);
    guest.terminate().ok();
    assert!(folder.text("guest/settings.json").contains(&address), "the address is remembered");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_hidden_window_or_a_frozen_display_holds_nobody_up() {
    let (desktop, folder) = (Desktop::new(), folder());
    let (_games, _) = against_idle_guest(&desktop, &folder);
    let window = desktop.window();
    desktop.act(&format!("windowsize {window} 1 1 windowunmap --sync {window}"));
    wait_ticks(&folder, 120);
    desktop.act(&format!("windowmap --sync {window} windowsize --sync {window} 960 540 sleep 1"));
    desktop.signal("STOP");
    // In lockstep every tick needs the packets of both.
    wait_ticks(&folder, 120);
    desktop.signal("CONT");
    eventually("it draws again", || (desktop.pixel(SIZE - 3.0) != [0; 3]).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn keys_stay_in_place_on_other_layouts_while_chat_follows_them_and_clicks_follow_a_resize() {
    for (layout, typed) in [("fr", "az"), ("ru", "йц")] {
        let (desktop, folder) = (Desktop::new(), folder());
        desktop.set_layout(layout);
        let ([mut host, _guest], world) = against_idle_guest(&desktop, &folder);
        let size = at(800, 520);
        desktop.act(&format!("windowsize --sync {} 800 520", desktop.window()));
        wait_ticks(&folder, 60);
        // By X keycode: the key at the place of a US keyboard's X, and then those of Q and W.
        desktop.act("key 53");
        desktop.click(overview(&world, size).to_pixel(at(-1150, -200), size));
        see(&folder, "the beam is scrapped", |world| {
            beam_at(world, LEFT, at(-1150, -200), 10.0, |_| true).is_none()
        });
        desktop.act("key Return sleep 2 key 24 25 Return");
        assert_eq!(host.hear("Player: "), typed);
    }
}
