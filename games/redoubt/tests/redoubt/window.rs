//! The real window, driven by real mouse and key events.

use crate::*;
use image::RgbImage;
use redoubt::view::overview;
use tickwright::testing::load;
use tickwright_testkit::{Desktop, Folder, Running, SCREEN_SIZE, eventually, line_count};

/// How many ticks a recording on the disk may be behind its match.
const RECORDING_LAG: u64 = 60;

/// Waits until the last world in `match.replay`, which is being recorded, is as wanted.
#[track_caller]
pub fn wait_for_world(folder: &Folder, what: &str, is_wanted: impl Fn(&World) -> bool) -> World {
    eventually(what, || {
        let world = load::<Redoubt>(&folder.path("match.replay")).ok()?;
        is_wanted(&world).then_some(world)
    })
}

fn wait_ticks(folder: &Folder, ticks: u64) -> World {
    let now = wait_for_world(folder, "the match begins", |world| world.tick() > Tick(0)).tick();
    wait_for_world(folder, "time passes", |world| world.tick() >= now + RECORDING_LAG + ticks)
}

/// A window that hosts an opponent who does nothing, showing the whole battlefield.
struct HostedMatch {
    host: Running,
    /// Dropping it would end its process.
    _guest: Running,
    /// The world from when the camera had settled.
    world: World,
}

impl HostedMatch {
    fn start(desktop: &Desktop, folder: &Folder) -> Self {
        let mut host =
            desktop.open(folder, "host --listen 127.0.0.1:0 --record match.replay --json");
        let address = host.wait_for_log("listening on ");
        let guest = desktop.start(folder, &format!("join {address} --headless --home guest"));

        wait_ticks(folder, 30);
        desktop.xdotool("key Tab");
        let world = wait_ticks(folder, 120);
        Self { host, _guest: guest, world }
    }

    /// Where `point` of the world is in a window of this size.
    fn pixel_of(&self, point: Vec2, window_size: Vec2) -> Vec2 {
        overview(&self.world, window_size).to_pixel(point, window_size)
    }
}

fn ready_mortar(world: &World) -> Option<Entity> {
    let mortars = devices(world, LEFT, "mortar");
    mortars.into_iter().find(|&mortar| can_fire(world, LEFT, mortar).is_ok())
}

/// How many pixels between `min` and `max` differ much in blue, as fire does from the sky.
fn changed_pixels(before: &RgbImage, after: &RgbImage, min: Vec2, max: Vec2) -> usize {
    const BLUE: usize = 2;
    let mut count = 0;
    for x in min.x as u32..max.x as u32 {
        for y in min.y as u32..max.y as u32 {
            if after[(x, y)][BLUE].abs_diff(before[(x, y)][BLUE]) > 50 {
                count += 1;
            }
        }
    }
    count
}

#[test]
#[ignore = "needs Xvfb, xdotool, xprop and a graphics driver"]
fn the_window_has_the_games_icon() {
    const GRASS: u32 = 0x5a9a3e;
    let folder = folder();
    let desktop = Desktop::new();
    let _game = desktop.open(&folder, "");
    assert!(desktop.icon_has_color(GRASS));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_player_builds_a_beam_places_a_weapon_aims_fires_and_sees_the_hit() {
    let desktop = Desktop::new();
    let folder = folder();
    let game = HostedMatch::start(&desktop, &folder);
    let pixel = |point| game.pixel_of(point, SCREEN_SIZE);

    desktop.drag(pixel(at(-1400, -200)), pixel(at(-1400, -300)));
    wait_for_world(&folder, "the beam is built", |world| {
        joint_at(world, LEFT, at(-1400, -300), 5.0).is_some()
    });

    // The third of the weapons is the mortar.
    desktop.xdotool("key F4 3");
    desktop.click(pixel(LEFT_ROOF));
    let world =
        wait_for_world(&folder, "the mortar is built", |world| ready_mortar(world).is_some());

    let aim = aim_at(&world, ready_mortar(&world).unwrap(), at(1250, -200));
    let pivot = pixel(at(-1150, -229));
    let share_of_height = 0.06 + 0.39 * aim.power;
    let before = desktop.screenshot();
    desktop.drag(pivot, pivot + aim.direction() * share_of_height * SCREEN_SIZE.y);
    wait_for_world(&folder, "it fires", |world| stats(world).shots_fired > 0);

    let fort_min = pixel(at(1050, -330));
    let fort_max = pixel(at(1450, -100));
    wait_until("a blast shows on the enemy's fort", || {
        // A shell may fall wide; this fires again with the same aim.
        desktop.xdotool("key space");
        changed_pixels(&before, &desktop.screenshot(), fort_min, fort_max) > 300
    });
    wait_for_world(&folder, "the fort is damaged", |world| {
        let mut conditions = world.query::<&Condition>();
        conditions.iter().any(|condition| condition.owner == Some(RIGHT) && condition.health < 0.9)
    });
    assert_eq!(game.host.terminate().json()["stats"]["links_built"], 2);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn two_windows_get_from_the_main_menu_into_a_match_by_mouse_and_keyboard() {
    let folder = folder();
    let host_desktop = Desktop::new();
    let guest_desktop = host_desktop.another();
    let mut host = host_desktop.open(&folder, "--home host --hash-log host.log");
    host_desktop.press("Host a match");
    host_desktop.press("7777");
    host_desktop.keys("ctrl+a");
    host_desktop.type_word("127.0.0.1:0");
    host_desktop.press("Start");
    let address = host.wait_for_log("listening on ");

    let mut guest = guest_desktop.open(&folder, "--home guest --hash-log guest.log");
    guest_desktop.keys("Down Down Return");
    guest_desktop.type_word(&address);
    guest_desktop.keys("Down ctrl+a");
    guest_desktop.type_word("Ann");
    guest_desktop.keys("Down Down Down Return");
    host.wait_for_log("Ann joined");

    let ticks_in = |hash_log: &str| line_count(&folder.path(hash_log));
    wait_until("both play", || ticks_in("host.log") > 120 && ticks_in("guest.log") > 120);
    let host_hashes = folder.text("host.log");
    let guest_hashes = folder.text("guest.log");
    assert!(host_hashes.lines().take(120).eq(guest_hashes.lines().take(120)));

    guest_desktop.keys("Return");
    guest_desktop.type_word("hello");
    guest_desktop.keys("Return");
    assert_eq!(host.wait_for_log("Ann: "), "hello");
    assert_eq!(guest.wait_for_log("Ann: "), "hello");

    guest.terminate().ok();
    assert!(folder.text("guest/settings.json").contains(&address), "the address is remembered");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn a_hidden_window_or_a_frozen_display_holds_nobody_up() {
    let desktop = Desktop::new();
    let folder = folder();
    let _game = HostedMatch::start(&desktop, &folder);

    let window = desktop.window();
    desktop.xdotool(&format!("windowsize {window} 1 1 windowunmap --sync {window}"));
    wait_ticks(&folder, 120);
    desktop.xdotool(&format!("windowmap --sync {window} windowsize --sync {window} 960 540"));
    desktop.settle();

    desktop.signal("STOP");
    // In lockstep every tick needs the packets of both.
    wait_ticks(&folder, 120);
    desktop.signal("CONT");
    desktop.settle();
    wait_until("it draws again", || desktop.pixel(SCREEN_SIZE - 3.0) != [0; 3]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics driver"]
fn keys_stay_in_place_on_other_layouts_while_chat_follows_them_and_clicks_follow_a_resize() {
    // X keycodes, named for what a US keyboard has at those places.
    const KEY_X: u8 = 53;
    const KEY_Q: u8 = 24;
    const KEY_W: u8 = 25;

    for (layout, typed) in [("fr", "az"), ("ru", "йц")] {
        let desktop = Desktop::new();
        let folder = folder();
        desktop.set_layout(layout);
        let mut game = HostedMatch::start(&desktop, &folder);

        let size = at(800, 520);
        desktop.xdotool(&format!("windowsize --sync {} 800 520", desktop.window()));
        wait_until("it is resized", || desktop.readout()["size"][0] == 800.0);
        wait_ticks(&folder, 60);

        let roof = at(-1150, -200);
        desktop.xdotool(&format!("key {KEY_X}"));
        desktop.click(game.pixel_of(roof, size));
        wait_for_world(&folder, "the beam is scrapped", |world| {
            beam_at(world, LEFT, roof, 10.0, |_| true).is_none()
        });

        desktop.keys(&format!("Return {KEY_Q} {KEY_W} Return"));
        assert_eq!(game.host.wait_for_log("Player: "), typed);
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, Weston and a graphics driver"]
fn when_the_display_dies_the_match_is_saved_and_recorded_and_the_exit_code_is_1() {
    for desktop in [Desktop::new(), Desktop::wayland(0)] {
        let folder = folder();
        let game = desktop.open(&folder, "play --save match.save --record match.replay");
        wait_for_world(&folder, "the match begins", |world| world.tick() > Tick(0));

        desktop.signal("TERM");
        assert_ended(&game.wait(), 1, "the connection to the display was lost");

        let saved = load::<Redoubt>(&folder.path("match.save")).unwrap();
        let recorded = load::<Redoubt>(&folder.path("match.replay")).unwrap();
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
    assert_contains(&requests, r#".set_app_id("redoubt")"#);
    // Weston draws no decorations, so the window's own are surfaces within its surface.
    assert_contains(&requests, ".get_subsurface(");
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
    server.wait_for_sound();
    drop(server);
    game.wait_for_log("there is no sound: the device has stopped");
    desktop.sound_server().wait_for_sound();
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
