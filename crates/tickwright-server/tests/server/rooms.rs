use crate::*;
use std::io::{Read, Write};

fn health(site: &Site) -> String {
    let mut stream = std::net::TcpStream::connect(site.metrics).unwrap();
    let mut text = String::new();
    stream.write_all(b"GET /healthz HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_string(&mut text).unwrap();
    format!("{} {}", &text[9..12], text.lines().last().unwrap())
}

#[test]
fn a_panic_or_an_overrun_ends_its_own_room_alone() {
    let site = Site::new(|it| it.overrun = Duration::from_secs(2));
    let mut calm = site.join("a", "calm");
    let [mut a, mut b, mut c, mut d] = ["panic", "hang", "slow", "broken"]
        .map(|room| site.visit("b", Errand::Join(room.into()), |_| {}));
    Client::run([&mut calm, &mut a, &mut b, &mut c, &mut d], |all| {
        all[1..].iter().all(|it| !it.failure().is_empty())
    });
    for (client, why) in [
        (a, "it was meant to"),
        (b, "does not end"),
        (c, "take too long"),
        (d, "its map is broken"),
    ] {
        assert!(
            client.failure().starts_with("the host refused: the room has ended")
                && client.failure().ends_with(why),
            "{}",
            client.failure()
        );
    }
    plays_on(&mut calm);
    plays_on(&mut site.join("c", "later"));
    assert_eq!(
        [site.metric("rooms_ended_total{how=\"failed\"}"), site.metric("stuck_threads")],
        [4.0, 1.0]
    );
    assert_eq!(health(&site), "200 ok");
}

#[test]
fn a_room_is_created_listed_locked_and_started_by_its_leader() {
    let site = Site::new(|_| {});
    let mut wishes = Wishes::default();
    wishes.seats = 3;
    let create = Errand::Create(" Our Fort ".into(), wishes.clone());
    let join = Errand::Join("our fort".into());
    let with = |password: &'static str| {
        move |it: &mut JoinOptions| {
            it.password = Some(password.into());
            it.pin = Some(HostKey::of(&[1; 32]).fingerprint());
            it.takes_time = true;
        }
    };
    let mut ann = site.visit("ann", create.clone(), with("pass"));
    Client::run([&mut ann], |[it]| {
        it.status().leader.is_some() && it.status().roster[0] != Occupant::Empty
    });
    let listing = settled(site.visit("z", Errand::Browse, |_| {})).status().listing.unwrap();
    assert!(
        matches!(&listing.rooms[..], [it] if it.name == "our fort" && it.locked && !it.playing && it.players == 1)
    );

    let mut far = wishes.clone();
    far.map = Some("/etc/passwd".into());
    for (client, message) in [
        (site.visit("x", join.clone(), with("guess")), "the password is wrong"),
        (site.visit("x", join.clone(), |_| {}), "it needs a password"),
        (site.visit("x", create, |_| {}), "there is a room called our fort already"),
        (site.visit("x", Errand::Create("far".into(), far), |_| {}), "it does not offer that map"),
        (site.visit("x", Errand::Join("../up".into()), |_| {}), "a room's name has"),
        (site.visit("x", Errand::default(), with("mine")), "it has no password"),
    ] {
        let failure = settled(client).failure();
        assert!(failure.contains(message), "{failure}");
        ann.pump();
    }

    let mut bob = site.visit("bob\n\x1b[2J", join, with("pass"));
    Client::run([&mut ann, &mut bob], |[_, it]| {
        it.status().roster.get(1).is_some_and(|it| *it != Occupant::Empty)
    });
    [
        Request::FillWithBots,
        Request::Sit(Seat(2)),
        Request::Ready(true),
        Request::Chat("hi".into()),
    ]
    .into_iter()
    .for_each(|it| bob.request(it));
    Client::run([&mut ann, &mut bob], |[it, _]| it.heard.0.contains(&"bob  [2J: hi".into()));
    assert_eq!(ann.status().roster[1], Occupant::Empty, "only the leader can start it");
    ann.request(Request::FillWithBots);
    Client::run([&mut ann, &mut bob], |all| all.iter().all(|it| it.status().confirmed > Tick(70)));
    assert_eq!(bob.status().seat, Some(Seat(2)));
    assert!(
        site.command("rooms").unwrap().starts_with("our fort: 2 of 3 seats, 2 connected, at tick ")
    );
    assert_eq!([site.metric("players"), site.metric("rooms")], [2.0, 1.0]);
}

#[test]
fn each_limit_is_a_refusal_that_names_it() {
    let site = Site::new(|it| (it.rooms, it.limits.per_address) = (1, 2));
    let mut first = site.join("a", "one");
    assert!(
        site.join("b", "two").failure().ends_with("it has 1 rooms, which is all that it takes")
    );
    eventually("that has gone", || {
        (first.pump(), site.metric("connections") == 1.0).1.then_some(())
    });
    let _second = settled(site.visit("b", Errand::Join("one".into()), |it| it.spectate = true));
    assert!(site.join("c", "one").failure().contains("has as many connections as it takes"));

    let site = Site::new(|it| (it.limits.connections, it.password) = (1, Some("house".into())));
    let _only =
        settled(site.visit("a", Errand::default(), |it| it.password = Some("house".into())));
    assert!(site.join("b", "one").failure().contains("has as many connections as it takes"));
}

#[test]
fn the_operator_lists_kicks_bans_and_closes() {
    let site = Site::new(|_| {});
    let mut ann = site.join("ann", "one");
    let mut bob = site.join("bob", "two");
    let listed = site.command("players two").unwrap();
    assert!(listed.lines().count() == 1 && listed.ends_with(" in two: bob"));
    site.command("say hello").unwrap();
    site.command("kick ann").unwrap();
    Client::run([&mut ann, &mut bob], |[ann, bob]| {
        ann.failure().ends_with("you were kicked") && bob.heard.0.contains(&"Host: hello".into())
    });
    site.command("close one").unwrap();
    assert!(site.command("rooms").unwrap().starts_with("two: "));

    site.command(&format!("ban {}", listed.split(' ').next().unwrap())).unwrap();
    Client::run([&mut bob], |[it]| it.failure().ends_with("your address is banned"));
    let file = site.home.path().join("bans");
    let restarted = Site::new(|it| it.bans = file);
    assert!(restarted.join("bob", "two").failure().ends_with("your address is banned"));
    assert_eq!(restarted.command("bans").unwrap(), "127.0.0.1");
    restarted.command("unban 127.0.0.1").unwrap();
    plays_on(&mut restarted.join("bob", "two"));
    assert!(
        ["kick nobody", "close none", "unban x", "frob"]
            .iter()
            .all(|line| site.command(line).is_err())
    );
}

#[test]
fn the_operator_lets_the_guests_of_one_room_inspect_the_world() {
    let site = Site::new(|_| {});
    let mut ann = site.join("ann", "one");
    let mut bob = site.join("bob", "two");
    assert!(ann.status().is_inspection_refused);
    site.command("inspect on one").unwrap();
    Client::run([&mut ann, &mut bob], |[ann, _]| !ann.status().is_inspection_refused);
    plays_on(&mut bob);
    assert!(bob.status().is_inspection_refused);
}

#[test]
fn a_guest_cannot_open_a_room_in_which_a_games_secrets_would_be_sent() {
    let secretive = tickwright_sim::program_with::<Toy>(|rules| {
        rules.replicated_to_owner::<u8>("hand");
    });
    let site = Site::new(|config| config.program = secretive.clone());
    for mode in [Mode::Lockstep, Mode::Rollback] {
        let mut wishes = Wishes::default();
        wishes.seats = 1;
        wishes.mode = mode;
        let mut options = JoinOptions::default();
        options.errand = Errand::Create("open".into(), wishes);
        let failure = settled(Client::new(secretive.clone(), site.address, options)).failure();
        assert!(failure.contains("toy keeps secrets"), "{failure}");
    }
}

#[test]
fn a_draining_server_opens_no_room_and_ends_with_its_last_match() {
    let site = Site::new(|_| {});
    let mut long = site.join("a", "long");
    let mut short = site.join("b", "short");
    site.command("quit").unwrap();
    assert!(site.join("c", "new").failure().contains("it is shutting down"));
    Client::run([&mut long, &mut short], |[_, it]| it.status().phase == Phase::Done);
    plays_on(&mut long);
    assert_eq!(health(&site), "200 draining");
    long.request(Request::Leave);
    long.pump();
    site.thread.join().unwrap();
    let scores = Scoreboard::read(&site.home.path().join("scores")).unwrap();
    assert!(matches!(&scores[..], [it] if it.players[0].name == "b" && it.winner == Some(1)));
}

#[test]
fn a_name_that_looks_like_a_number_or_an_address_is_not_taken_for_one() {
    let site = Site::new(|_| {});
    let mut ann = site.join("Ann", "one");
    let mut digit = site.join("1", "two");
    let mut dotted = site.join("192.0.2.1", "three");
    assert_eq!(
        site.command("kick 1").unwrap_err(),
        "`1` is ambiguous; say `kick number 1` for Ann, or `kick number 2` for 1"
    );
    assert!(site.command("ban 192.0.2.1").unwrap_err().contains("`ban address 192.0.2.1`"));
    assert_eq!(site.command("ban address 192.0.2.1").unwrap(), "banned 192.0.2.1");
    assert_eq!(site.command("kick name 1").unwrap(), "kicked 1");
    Client::run([&mut ann, &mut digit, &mut dotted], |[_, it, _]| {
        it.failure().ends_with("you were kicked")
    });
    assert_eq!(site.command("players").unwrap().lines().count(), 2);
    assert_eq!(site.command("kick number 1").unwrap(), "kicked Ann");
}
