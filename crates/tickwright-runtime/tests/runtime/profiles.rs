//! Profiles in the home folder, and in the matches of an evening.

use crate::*;
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use tickwright_net::Replay;
use tickwright_runtime::Summary;
use tickwright_sim::{Figure, Profile, SeatResult};

const LAST_TICK: Tick = Tick(30);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Career {
    wins: u32,
    /// The sum of the figures of its matches.
    medals: i64,
    rank: u8,
}

impl Profile for Career {
    type Loadout = u8;

    fn loadout(&self) -> u8 {
        self.rank
    }

    fn check_loadout(rank: &u8) -> Result<(), String> {
        if *rank < 100 { Ok(()) } else { Err("no rank is that high".into()) }
    }

    fn after_match(&mut self, _: &World, result: &SeatResult) {
        self.wins += u32::from(result.has_won);
        self.medals += result.figure("Medals").unwrap();
        self.rank += 1;
    }
}

/// The next version counts in halves, and has one more field.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct LaterCareer<const VERSION: u32> {
    wins: u32,
    medals: i64,
    rank: u8,
    title: String,
}

impl<const VERSION: u32> Profile for LaterCareer<VERSION> {
    const VERSION: u32 = VERSION;
    type Loadout = ();

    fn upgrade(&mut self, from: u32) {
        assert_eq!(from, 1);
        self.medals *= 2;
    }
}

/// The highest rank wins, and each seat gets ten medals for each of its own.
#[derive(Default)]
struct Parade;

impl Game for Parade {
    const NAME: &str = "parade";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.profile::<Career>().replicated_resource::<u8>("flags", &[]).system(|step| {
            if step.tick() == LAST_TICK {
                let best = step.seats().max_by_key(|&seat| step.loadout::<Career>(seat));
                step.finish(best.map(|seat| Self::team(step, seat)));
            }
        });
    }

    fn figures(world: &World, seat: Seat) -> Vec<Figure> {
        vec![Figure::new("Medals", 10 * i64::from(world.loadout::<Career>(seat)))]
    }
}

#[derive(Default)]
struct LaterParade<const VERSION: u32>;

impl<const VERSION: u32> Game for LaterParade<VERSION> {
    const NAME: &str = "parade";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.profile::<LaterCareer<VERSION>>();
    }
}

fn launcher<G: Game>(home: &Path, configure: impl FnOnce(&mut RunConfig)) -> Launcher {
    let mut config = RunConfig { home: Some(home.into()), ..RunConfig::default() };
    configure(&mut config);
    Launcher::new(tickwright_mods::program::<G>(), config).unwrap()
}

fn player(configure: impl FnOnce(&mut RunConfig)) -> Player {
    let home = tempfile::tempdir().unwrap();
    Player { launcher: launcher::<Parade>(home.path(), configure), home }
}

fn career(player: &Player, number: usize) -> Career {
    player.launcher.profiles().read(number).unwrap()
}

fn set_rank(player: &Player, number: usize, rank: u8) {
    player.launcher.profiles().update(number, |career: &mut Career| career.rank = rank).unwrap();
}

fn first_profile(player: &Player) -> PathBuf {
    player.home.path().join("profiles/player-1.profile")
}

/// Plays a local match to its end, and returns it with what the player was told.
fn play(player: &Player, config: &MatchConfig) -> (Summary, String) {
    let mut game = player.launcher.host(config, &Venue::Local, &Wire::default().network()).unwrap();
    while !has_ended(&game) {
        game.poll(game.next_poll());
    }
    let notices: Vec<_> = game.notices().iter().map(ToString::to_string).collect();
    (game.finish(), notices.join("\n"))
}

#[test]
fn each_match_of_an_evening_updates_every_players_profile_and_the_next_has_the_new_loadouts() {
    for mode in [Mode::Lockstep, Mode::Rollback, Mode::Snapshot] {
        let wire = Wire::default();
        let ann = player(|config| config.has_window = true);
        let mut bob = player(|config| {
            config.has_window = true;
            config.local_players = Some(2);
        });
        set_rank(&ann, 0, 2);
        set_rank(&bob, 1, 5);
        let config = MatchConfig { net: Some(mode), players: Some(3), ..MatchConfig::default() };
        let mut host = ann.host(&wire, &config);
        let mut guest = bob.join(&wire, &host);

        for round in [1, 2] {
            run_until(&wire, &mut host, &mut guest, |game| game.session().status().round == round);
            for game in [&mut host, &mut guest] {
                let [summary] = &game.take_summaries()[..] else { panic!("one match has ended") };
                assert!(summary.failures.is_empty(), "{:?}", summary.failures);
                assert_eq!(summary.world.as_ref().unwrap().tick(), LAST_TICK);
                game.request(Request::Ready(round == 1));
            }
        }
        host.quit();
        run_until(&wire, &mut host, &mut guest, has_ended);
        for summary in [host.finish(), guest.finish()] {
            assert!(summary.world.is_none() && summary.failures.is_empty(), "{mode:?}");
        }

        assert_eq!(career(&ann, 0), Career { wins: 0, medals: 20 + 30, rank: 4 }, "{mode:?}");
        assert_eq!(career(&bob, 0), Career { wins: 0, medals: 10, rank: 2 }, "{mode:?}");
        assert_eq!(career(&bob, 1), Career { wins: 2, medals: 50 + 60, rank: 7 }, "{mode:?}");
        assert_eq!(ann.launcher.scores().unwrap().len(), 2);
        let replays = tickwright_files::list_folder(&ann.home.path().join("replays"));
        assert_eq!(replays.len(), 2);
        for replay in replays {
            let file = std::fs::read(replay).unwrap();
            let overview = Replay::overview(ann.launcher.program.clone(), &file).unwrap();
            assert_eq!(overview.winners, ["Player 2"]);
        }
    }
}

#[test]
fn a_run_that_is_headless_stops_at_a_tick_or_names_an_output_has_one_match() {
    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("last.save");
    for player in [
        player(|_| {}),
        player(|config| {
            config.has_window = true;
            config.last_tick = Some(1000);
        }),
        player(|config| {
            config.has_window = true;
            config.outputs.save = Some(save);
        }),
    ] {
        let (summary, _) = play(&player, &MatchConfig::default());
        assert_eq!(summary.world.unwrap().tick(), LAST_TICK);
        assert_eq!(career(&player, 0).rank, 1);
    }
}

#[test]
fn a_match_counts_once_however_often_its_save_is_played_out_and_not_at_all_for_a_bot() {
    let mut ann = player(|config| config.last_tick = Some(10));
    set_rank(&ann, 0, 3);
    let (stopped, _) = play(&ann, &MatchConfig::default());
    let info = stopped.status.match_info.as_deref();
    let world = stopped.world.as_ref().unwrap();
    let save = tickwright_runtime::saves::save_match(
        stopped.program.clone(),
        world,
        info,
        None,
        &ann.launcher.home,
    );
    assert_eq!(career(&ann, 0).rank, 3);

    // The match goes on with the loadout that it began with.
    set_rank(&ann, 0, 8);
    ann.launcher.config.last_tick = None;
    let config = MatchConfig { load: Some(save.unwrap()), ..MatchConfig::default() };
    play(&ann, &config);
    play(&ann, &config);
    ann.launcher.config.bot_plays = true;
    play(&ann, &MatchConfig::default());
    assert_eq!(career(&ann, 0), Career { wins: 1, medals: 30, rank: 9 });
}

/// The file that a later version of the game leaves.
fn later_file<const VERSION: u32>() -> Vec<u8> {
    let home = tempfile::tempdir().unwrap();
    let profiles = launcher::<LaterParade<VERSION>>(home.path(), |_| {}).profiles();
    profiles.update(0, |career: &mut LaterCareer<VERSION>| career.rank = 7).unwrap();
    std::fs::read(home.path().join("profiles/player-1.profile")).unwrap()
}

#[test]
fn a_damaged_or_newer_profile_is_named_and_left_alone_and_its_player_plays_with_the_default() {
    let ann = player(|_| {});
    set_rank(&ann, 0, 7);
    let path = first_profile(&ann);
    let whole = std::fs::read(&path).unwrap();
    let with_byte = |index: usize, byte| {
        let mut file = whole.clone();
        file[index] = byte;
        file
    };

    for (file, cause) in [
        (Vec::new(), "it is not a profile"),
        (whole[..whole.len() - 1].to_vec(), "it is damaged"),
        (with_byte(25, !whole[25]), "it is damaged"),
        (with_byte(8, 2), "a later release has written it, in format 2"),
        (later_file::<2>(), "a later version of the game has written it: it is version 2"),
        (later_file::<1>(), "does not read: the field `title` of the players' `profile`"),
    ] {
        std::fs::write(&path, &file).unwrap();
        let profiles = ann.launcher.profiles();
        let (summary, notices) = play(&ann, &MatchConfig::default());
        assert_eq!(summary.world.unwrap().loadout::<Career>(Seat(0)), 0);

        for message in [
            notices,
            summary.failures[0].to_string(),
            profiles.read::<Career>(0).unwrap_err().to_string(),
            profiles.update(0, |_: &mut Career| {}).unwrap_err().to_string(),
        ] {
            assert!(
                message.contains(&*path.to_string_lossy()) && message.contains(cause),
                "{message}"
            );
        }
        assert_eq!(std::fs::read(&path).unwrap(), file);
    }
}

#[test]
fn a_players_own_loadout_that_the_game_refuses_is_named_and_stays_at_home() {
    let ann = player(|_| {});
    set_rank(&ann, 0, 200);
    let (summary, notices) = play(&ann, &MatchConfig::default());
    assert_eq!(summary.world.unwrap().loadout::<Career>(Seat(0)), 0);
    assert!(
        notices.contains("its loadout cannot go into a match: no rank is that high"),
        "{notices}"
    );
}

#[test]
fn a_later_version_of_the_game_upgrades_a_profile_once() {
    let ann = player(|_| {});
    ann.launcher.profiles().update(0, |career: &mut Career| career.medals = 21).unwrap();

    let later = launcher::<LaterParade<2>>(ann.home.path(), |_| {}).profiles();
    later.update(0, |career: &mut LaterCareer<2>| career.wins += 1).unwrap();
    let expected = LaterCareer::<2> { wins: 1, medals: 42, rank: 0, title: String::new() };
    assert_eq!(later.read::<LaterCareer<2>>(0).unwrap(), expected);
}

#[test]
fn a_profile_of_the_first_format_opens_whole() {
    let ann = player(|_| {});
    std::fs::create_dir(ann.home.path().join("profiles")).unwrap();
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/format-1.profile");
    std::fs::copy(sample, first_profile(&ann)).unwrap();
    assert_eq!(career(&ann, 0), Career { wins: 3, medals: -40, rank: 9 });
}
