//! How rooms end, and how they go on.

use crate::*;
use std::path::{Path, PathBuf};

fn hurried(config: &mut Config) {
    config.drain = Duration::ZERO;
}

fn files(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.to_string_lossy().ends_with(ending)).collect()
}

fn saves(site: &Site, room: &str) -> Vec<PathBuf> {
    files(&site.home.path().join("saves"), &format!(".{room}.served.save"))
}

/// Waits for a room to have a save.
fn saved(site: &Site, room: &str) -> Resumed {
    let path = eventually("it is saved", || saves(site, room).pop());
    let mut file = Replay::read(TOY.clone(), &std::fs::read(path).unwrap()).unwrap();
    let world = file.world_at(file.last()).unwrap();
    Resumed { world, info: file.match_info().cloned(), wishes: seats(1, 0) }
}

fn seats(seats: u16, bots: u16) -> Wishes {
    let mut wishes = Wishes::default();
    wishes.seats = seats;
    wishes.bots = bots;
    wishes
}

fn with(password: &str) -> impl FnOnce(&mut JoinOptions) {
    |options| options.password = Some(password.into())
}

fn join(room: &str) -> Errand {
    Errand::Join(room.into())
}

fn leave(mut client: Client) {
    client.request(Request::Leave);
    Client::run([&mut client], |[it]| it.status().phase == Phase::Done);
}

fn wait_for_rooms(site: &Site, wanted: &str) {
    eventually(wanted, || (site.command("rooms").unwrap() == wanted).then_some(()));
}

fn match_id(client: &Client) -> MatchId {
    assert_eq!(client.failure(), "");
    client.status().match_info.unwrap().id.unwrap()
}

#[test]
fn a_room_that_fails_is_saved_from_its_last_good_tick_and_is_not_resumed() {
    let site = Site::new(|it| it.overrun = Duration::from_secs(1));
    let mut all = ["panic", "hang", "slow"].map(|room| site.visit("a", join(room), |_| {}));
    Client::run(all.each_mut(), |all| all.iter().all(|it| !it.failure().is_empty()));
    assert_eq!(saved(&site, "panic").world.tick(), Tick(19));
    assert!(saved(&site, "hang").world.tick() < Tick(20));
    assert!(saved(&site, "slow").world.tick() > Tick(20));
    assert!(files(&site.quit().path().join("rooms"), ".json").is_empty());
}

#[test]
fn a_room_that_is_closed_or_at_its_last_tick_is_saved_before_its_guests_have_left() {
    let site = Site::new(hurried);
    let _deaf = site.join("a", "limited");
    assert_eq!(saved(&site, "limited").world.tick(), Tick(20));
    let mut guest = site.join("a", "closed");
    site.command("close closed").unwrap();
    Client::run([&mut guest], |[it]| it.status().phase == Phase::Done);
    assert_eq!(saved(&site, "closed").world.tick(), guest.status().confirmed);
    assert_eq!(site.restart(hurried).command("rooms").unwrap(), "");
}

#[test]
fn a_guest_gets_its_match_back_after_the_room_was_emptied_or_evicted() {
    let site = Site::new(|it| it.patience.empty = Duration::ZERO);
    let ann = site.join("ann", "main");
    let id = match_id(&ann);
    leave(ann);
    wait_for_rooms(&site, "main: 1 of 1 seats, saved");
    let tick = saved(&site, "main").world.tick();
    let mut bob = site.join("bob", "main");
    assert_ne!(match_id(&bob), id, "the usual room is for all");
    let ann = site.join("ann", "main");
    assert!(match_id(&ann) == id && ann.status().confirmed >= tick);
    plays_on(&mut bob);

    let site = Site::new(|it| it.rooms = 1);
    let ann = site.join("ann", "first");
    let id = match_id(&ann);
    leave(ann);
    eventually("it is empty", || site.command("players").unwrap().is_empty().then_some(()));
    leave(site.join("bob", "second"));
    eventually("it is empty", || site.command("players").unwrap().is_empty().then_some(()));
    assert_eq!(match_id(&site.join("ann", "first")), id);
}

#[test]
fn a_restart_resumes_a_room_with_its_options_its_lock_and_its_seats() {
    let site = Site::new(hurried);
    let mut ann = site.visit("ann", Errand::Create("fort".into(), seats(3, 1)), with("pass"));
    Client::run([&mut ann], |[it]| it.status().seat.is_some());
    let mut bob = site.visit("bob", join("fort"), with("pass"));
    Client::run([&mut ann, &mut bob], |all| all.iter().all(|it| it.status().confirmed > Tick(5)));
    let id = match_id(&ann);
    let site = site.restart(hurried);
    assert_eq!(site.command("rooms").unwrap(), "fort: 2 of 3 seats, saved, locked");
    let tick = saved(&site, "fort").world.tick();
    #[cfg(unix)]
    for path in files(&site.home.path().join("rooms"), ".json") {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0);
    }

    for (client, message) in [
        (site.visit("ann", join("fort"), |_| {}), "it needs a password"),
        (site.visit("eve", join("fort"), with("pass")), "waits for one of its players"),
        (site.visit("eve", Errand::Create("fort".into(), seats(1, 0)), |_| {}), "already"),
    ] {
        let failure = settled(client).failure();
        assert!(failure.contains(message), "{failure}");
    }
    let listed = |name| settled(site.visit(name, Errand::Browse, |_| {})).status().listing.unwrap();
    assert!(matches!(&listed("bob").rooms[..], [it] if it.locked && it.wishes == seats(3, 1)));
    assert!(listed("eve").rooms.is_empty());

    // In the other order, and under another name.
    let mut bob = site.visit("bert", join("fort"), with("pass"));
    Client::run([&mut bob], |[it]| {
        it.heard.0.iter().any(|line| line.contains("when all are back"))
    });
    assert_eq!(bob.status().phase, Phase::Lobby);
    let mut ann = site.visit("ann", join("fort"), with("pass"));
    Client::run([&mut ann, &mut bob], |all| all.iter().all(|it| it.status().confirmed > tick));
    assert_eq!([ann.status().seat, bob.status().seat], [Some(Seat(0)), Some(Seat(1))]);
    assert_eq!(ann.status().roster[2], Occupant::Bot);
    assert_eq!(match_id(&ann), id);
}

#[test]
fn a_resumed_room_goes_on_without_a_player_who_is_late_and_keeps_their_seat() {
    let site = Site::new(hurried);
    let mut ann = site.visit("ann", Errand::Create("fort".into(), seats(2, 0)), |_| {});
    Client::run([&mut ann], |[it]| it.status().seat.is_some());
    let mut bob = site.visit("bob", join("fort"), |_| {});
    Client::run([&mut ann, &mut bob], |all| all.iter().all(|it| it.status().confirmed > Tick(5)));
    let site = site.restart(|it| it.patience.returning = Duration::ZERO);
    let mut ann = site.join("ann", "fort");
    plays_on(&mut ann);
    assert!(site.join("eve", "fort").failure().contains("kept for a player who is away"));
    site.command("free fort").unwrap();
    assert_eq!(site.join("eve", "fort").status().seat, Some(Seat(1)));
}

#[test]
fn a_restart_keeps_a_lobby_and_another_password_opens_no_locked_room() {
    let site = Site::new(hurried);
    let mut ann = site.visit("ann", Errand::Create("fort".into(), seats(2, 0)), with("pass"));
    Client::run([&mut ann], |[it]| it.status().seat.is_some());
    let site = site.restart(|it| it.password = Some("house".into()));
    assert_eq!(site.command("rooms").unwrap(), "fort: 1 of 2 seats, saved, locked");
    let failure = settled(site.visit("eve", join("fort"), with("house"))).failure();
    assert!(failure.contains("takes only its own players"), "{failure}");
    let mut ann = site.visit("ann", join("fort"), with("house"));
    Client::run([&mut ann], |[it]| it.status().seat.is_some());
}

#[test]
fn of_two_servers_with_one_folder_only_one_has_a_room_at_a_time() {
    let first = Site::new(hurried);
    let id = match_id(&first.join("ann", "fort"));
    let first = first.restart(hurried);
    let second = Site::at(first.home.clone(), hurried);
    let mut ann = first.join("ann", "fort");
    assert_eq!(match_id(&ann), id);
    let elsewhere = second.join("ann", "fort");
    assert!(elsewhere.failure().ends_with("another server has resumed it"));
    plays_on(&mut ann);

    first.quit();
    wait_for_rooms(&second, "fort: 1 of 1 seats, saved");
    let moved = second.join("ann", "fort");
    assert!(match_id(&moved) == id && moved.status().confirmed >= ann.status().confirmed);
}

#[test]
fn a_loaded_save_goes_on_in_the_usual_room_alone_and_once() {
    let site = Site::new(hurried);
    let id = match_id(&site.join("ann", "fort"));
    site.command("close fort").unwrap();
    let save = saved(&site, "fort");
    let load = |config: &mut Config| {
        hurried(config);
        config.load = Some(save.clone());
    };
    let site = site.restart(load);
    assert_ne!(match_id(&site.join("ann", "other")), id);
    site.command("close other").unwrap();
    let mut ann = site.join("ann", "main");
    plays_on(&mut ann);
    assert_eq!(match_id(&ann), id);

    // With the same options, as a service is restarted.
    let site = site.restart(load);
    let back = site.join("ann", "main");
    assert!(match_id(&back) == id && back.status().confirmed >= ann.status().confirmed);
    site.command("close main").unwrap();
    assert_ne!(match_id(&site.join("ann", "main")), id);
}

#[test]
fn a_save_that_cannot_be_read_is_left_as_it_is_and_frees_its_name() {
    let site = Site::new(hurried);
    let id = match_id(&site.join("ann", "fort"));
    let site = site.restart(hurried);
    let path = saves(&site, "fort").pop().unwrap();
    std::fs::write(&path, "damaged").unwrap();
    assert!(site.join("ann", "fort").failure().contains("its save cannot be read"));
    assert_ne!(match_id(&site.join("ann", "fort")), id);
    assert_eq!(std::fs::read(path).unwrap(), b"damaged");
}

#[test]
fn a_room_waits_for_a_time_and_the_oldest_saves_make_way() {
    let site = Site::new(|it| {
        it.patience.empty = Duration::ZERO;
        it.patience.saved = Duration::ZERO;
        it.save_quota = 2 * 4096;
    });
    let mine = site.home.path().join("saves/mine.save");
    std::fs::write(&mine, [0; 50_000]).unwrap();
    for room in ["a", "b", "c", "d"] {
        leave(site.join("ann", room));
        saved(&site, room);
    }
    wait_for_rooms(&site, "");
    let home = site.quit();
    let mut left = files(&home.path().join("saves"), ".served.save");
    left.retain(|path| [".c.", ".d."].iter().all(|room| !path.to_string_lossy().contains(room)));
    assert!(left.is_empty() && mine.exists(), "{left:?}");
    assert_eq!(files(&home.path().join("saves"), ".served.save").len(), 2);
    assert!(files(&home.path().join("rooms"), ".json").is_empty());
}

#[test]
fn a_match_that_finishes_leaves_its_score_and_no_save() {
    let site = Site::new(|_| {});
    let mut guest = site.join("ann", "short");
    site.command("quit").unwrap();
    Client::run([&mut guest], |[it]| it.status().phase == Phase::Done);
    site.thread.join().unwrap();
    assert_eq!(Scoreboard::read(&site.home.path().join("scores")).unwrap().len(), 1);
    for folder in ["saves", "rooms"] {
        assert_eq!(files(&site.home.path().join(folder), ""), [""; 0].map(PathBuf::from));
    }
}
