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
    let guest = desktop
        .start(folder, &format!("join {} --headless --home guest", host.hear("listening on ")));
    wait_ticks(folder, 30);
    desktop.act("key Tab");
    ([host, guest], wait_ticks(folder, 120))
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_player_builds_a_beam_places_a_weapon_aims_fires_and_sees_the_hit() {
    let desktop = Desktop::new();
    let folder = folder();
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

    let aim = aim_at(&world, ready(&world).unwrap(), at(1250, -200));
    let pivot = pixel(at(-1150, -229));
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
    let folder = folder();
    let hosts = Desktop::new();
    let guests = hosts.another();
    let mut host = hosts.open(&folder, "--home host --hash-log host.log");
    hosts.press("Host a match");
    hosts.press("7777");
    hosts.keys("ctrl+a");
    hosts.write("127.0.0.1:0");
    hosts.press("Start");
    let address = host.hear("listening on ");

    let mut guest = guests.open(&folder, "--home guest --hash-log guest.log");
    guests.keys("Down Down Return");
    guests.write(&address);
    guests.keys("Down ctrl+a");
    guests.write("Ann");
    guests.keys("Down Down Down Return");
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

    guests.keys("Return");
    guests.write("hello");
    guests.keys("Return");
    assert_eq!([host.hear("Ann: "), guest.hear("Ann: ")], ["hello", "hello"]);
    guest.terminate().ok();
    assert!(folder.text("guest/settings.json").contains(&address), "the address is remembered");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_hidden_window_or_a_frozen_display_holds_nobody_up() {
    let desktop = Desktop::new();
    let folder = folder();
    let (_games, _) = against_idle_guest(&desktop, &folder);
    let window = desktop.window();
    desktop.act(&format!("windowsize {window} 1 1 windowunmap --sync {window}"));
    wait_ticks(&folder, 120);
    desktop.act(&format!("windowmap --sync {window} windowsize --sync {window} 960 540"));
    desktop.settle();
    desktop.signal("STOP");
    // In lockstep every tick needs the packets of both.
    wait_ticks(&folder, 120);
    desktop.signal("CONT");
    desktop.settle();
    eventually("it draws again", || (desktop.pixel(SIZE - 3.0) != [0; 3]).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn keys_stay_in_place_on_other_layouts_while_chat_follows_them_and_clicks_follow_a_resize() {
    for (layout, typed) in [("fr", "az"), ("ru", "йц")] {
        let desktop = Desktop::new();
        let folder = folder();
        desktop.set_layout(layout);
        let ([mut host, _guest], world) = against_idle_guest(&desktop, &folder);
        let size = at(800, 520);
        desktop.act(&format!("windowsize --sync {} 800 520", desktop.window()));
        eventually("it is resized", || (desktop.readout()["size"][0] == 800.0).then_some(()));
        wait_ticks(&folder, 60);
        // By X keycode: the key at the place of a US keyboard's X, and then those of Q and W.
        desktop.act("key 53");
        desktop.click(overview(&world, size).to_pixel(at(-1150, -200), size));
        see(&folder, "the beam is scrapped", |world| {
            beam_at(world, LEFT, at(-1150, -200), 10.0, |_| true).is_none()
        });
        desktop.keys("Return 24 25 Return");
        assert_eq!(host.hear("Player: "), typed);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, Weston and a graphics driver"]
fn when_the_display_dies_the_match_is_saved_and_recorded_and_the_exit_code_is_1() {
    for desktop in [Desktop::new(), Desktop::wayland(0)] {
        let folder = folder();
        let game = desktop.open(&folder, "play --save match.save --record match.replay");
        see(&folder, "the match begins", |world| world.tick().0 > 0);
        desktop.signal("TERM");
        let ended = game.wait();
        assert_eq!(ended.code, Some(1), "{}", ended.stderr);
        assert!(
            ended.stderr.contains("the connection to the display was lost"),
            "{}",
            ended.stderr
        );
        let [saved, recorded] = ["match.save", "match.replay"]
            .map(|name| tickwright::testing::load::<Redoubt>(&folder.path(name)).unwrap());
        assert_eq!(saved.hash(), recorded.hash());
    }
}

#[test]
#[ignore = "needs Weston and a graphics driver"]
fn on_wayland_the_window_has_an_app_id_and_a_title_bar_and_knows_its_monitor() {
    let desktop = Desktop::wayland(0);
    let folder = folder();
    let mut command = desktop.command(&folder, "");
    // libwayland then logs every request.
    let requests = std::fs::File::create(folder.path("requests")).unwrap();
    let game = Running::with_stderr(command.env("WAYLAND_DEBUG", "client"), requests);
    eventually("it knows its monitor", || desktop.readout()["millihertz"].as_u64());
    game.terminate().ok();
    let requests = folder.text("requests");
    assert!(requests.contains(r#".set_app_id("redoubt")"#));
    // Weston draws no decorations, so the window's own are surfaces within its surface.
    assert!(requests.contains(".get_subsurface("));
}

#[test]
#[ignore = "needs Weston and a graphics driver"]
fn on_wayland_a_hidden_window_still_follows_its_match_and_closes() {
    let desktop = Desktop::wayland(1);
    let folder = folder();
    let mut game = Running::new(desktop.command(&folder, "play --ticks 300 --json"));
    eventually("it closes", || game.child.try_wait().unwrap());
    assert_eq!(game.wait().json()["ticks"], 300);
}

#[test]
#[ignore = "needs Xvfb, xdotool, PulseAudio and a graphics driver"]
fn sound_comes_when_a_server_starts_and_comes_back_when_it_is_restarted() {
    let desktop = Desktop::new();
    let folder = folder();
    let mut game = desktop.open(&folder, "");
    let server = desktop.sound_server();
    server.hear_something();
    drop(server);
    game.hear("there is no sound: the device has stopped");
    desktop.sound_server().hear_something();
    game.terminate().ok();
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_window_under_test_has_no_interface_but_loopback() {
    let desktop = Desktop::new();
    let folder = folder();
    let game = desktop.open(&folder, "");
    let routes = std::fs::read_to_string(format!("/proc/{}/net/route", game.child.id())).unwrap();
    assert!(routes.lines().count() <= 1, "there is more than a heading: {routes}");
    let network = |process: &str| std::fs::read_link(format!("/proc/{process}/ns/net")).unwrap();
    assert_ne!(network(&game.child.id().to_string()), network("self"));
}

#[test]
fn a_map_of_very_long_edges_takes_a_bounded_number_of_sprites() {
    let cliffs = include_str!("../../data/maps/cliffs.json");
    let mut map: serde_json::Value = serde_json::from_str(cliffs).unwrap();
    for row in 0..100 {
        let y = 5_000 + 100 * row;
        let points = [[-990_000, y], [990_000, y], [0, y + 50]];
        map["terrain"].as_array_mut().unwrap().push(serde_json::json!({ "points": points }));
        let zone = serde_json::json!({ "min": [-990_000, y - 10], "max": [990_000, y + 10] });
        map["foundations"].as_array_mut().unwrap().push(zone);
    }
    let map = MapChoice::File { path: "long.json".into(), bytes: map.to_string().into() };
    let canvas = Table::new(map, 2, 1).unwrap().draw(&mut Redoubt::default(), LEFT);
    assert!((10_000..200_000).contains(&canvas.items().len()), "{}", canvas.items().len());
}
