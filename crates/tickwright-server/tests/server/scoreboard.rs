//! The scoreboard, with other programs at its file, and with damage.

use crate::toy::NoFiles;
use rusqlite::Connection;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Barrier;
use std::time::Duration;
use tempfile::TempDir;
use tickwright_net::MatchInfo;
use tickwright_scores::{Added, Finished, Scoreboard};
use tickwright_sim::{Frame, Game, MapChoice, Occupant, Rules, Seat, Setup, Skill, World, program};

/// A game that team 2 wins at its first tick.
#[derive(Default)]
struct Brief;

impl Game for Brief {
    const NAME: &str = "brief";
    type Input = ();
    type Command = ();

    fn rules(rules: &mut Rules<Self>) {
        rules.system(|step| step.finish(Some(2)));
    }

    fn score(_: &World, seat: Seat) -> Option<i64> {
        if seat == Seat(0) { None } else { Some(-i64::from(seat.0)) }
    }
}

/// A match of [`Brief`], with an id that no other has.
fn finished_match(seats: usize) -> Finished {
    let program = program::<Brief>();
    let content = program.load(&NoFiles, &Setup::new(MapChoice::Any, 1)).unwrap();
    let player = Occupant::Player("Zoë'); DROP TABLE players; --".into());
    let mut world = program.start(&content, 0, vec![player; seats]).unwrap();
    let mut info = MatchInfo::default();
    info.map = Some("plain".into());
    info.skill = Skill::Hard;
    let now = jiff::Timestamp::UNIX_EPOCH;
    assert!(Finished::new(&*program, &world, &info, now).is_none());

    program.step(&mut world, &Frame::default()).unwrap();
    Finished::new(&*program, &world, &info, now).unwrap()
}

#[derive(Clone, Copy)]
enum Schema {
    /// That of release 0.1.
    First,
    Newest,
}

const FIRST_SCHEMA_WITH_ONE_MATCH: &str = "
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY, finished_at TEXT NOT NULL, version TEXT NOT NULL,
        ticks INTEGER NOT NULL, winner INTEGER, stats TEXT NOT NULL);
    CREATE TABLE players (
        match INTEGER NOT NULL REFERENCES matches, seat INTEGER NOT NULL, name TEXT NOT NULL,
        bot INTEGER NOT NULL, team INTEGER NOT NULL, score INTEGER, PRIMARY KEY (match, seat));
    INSERT INTO matches VALUES (1, '2020-01-01T00:00:00Z', '0', 60, 1, '{}');
    INSERT INTO players VALUES (1, 0, 'Ann', 0, 1, 3950);
    PRAGMA user_version = 1;";

/// A temporary folder, whose name needs escaping in a URI, and the scoreboard's path in it.
fn scoreboard_with_one_match(schema: Schema) -> (TempDir, PathBuf) {
    let folder = tempfile::Builder::new().prefix("50% #1 ").tempdir().unwrap();
    let path = folder.path().join("scores");
    match schema {
        Schema::First => run_sql(&path, FIRST_SCHEMA_WITH_ONE_MATCH),
        Schema::Newest => {
            Scoreboard::add(&path, &finished_match(2)).unwrap();
        }
    }
    (folder, path)
}

fn run_sql(path: &Path, sql: &str) {
    Connection::open(path).unwrap().execute_batch(sql).unwrap();
}

fn count_matches(connection: &Connection) -> u32 {
    connection.query_row("SELECT count(*) FROM matches", [], |row| row.get(0)).unwrap()
}

/// The matches that another program finds in the file, and so none that is queued.
fn matches_in_file(path: &Path) -> u32 {
    count_matches(&Connection::open(path).unwrap())
}

/// Another program's connection, which is in a transaction until it is dropped.
fn open_transaction(path: &Path, begin: &str) -> Connection {
    let connection = Connection::open(path).unwrap();
    connection.execute_batch(begin).unwrap();
    // A plain `BEGIN` takes no lock until it reads.
    count_matches(&connection);
    connection
}

#[track_caller]
fn assert_error_contains<T: std::fmt::Debug>(
    result: Result<T, tickwright_scores::Error>,
    expected: &str,
) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(expected), "{error}");
}

#[test]
fn matches_come_back_as_they_were_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new folder/scores");
    assert!(Scoreboard::read(&path).unwrap().is_empty());
    assert!(!path.exists());

    let matches = [finished_match(2), finished_match(3)];
    for finished in &matches {
        assert_eq!(Scoreboard::add(&path, finished).unwrap(), Added::Recorded);
    }
    assert_eq!(Scoreboard::read(&path).unwrap(), matches);
    assert_eq!(matches[0].winner, Some(2));
    assert_eq!(matches[0].players[1].score, Some(-1));
    assert_eq!(matches[0].finished_at, "1970-01-01T00:00:00Z");
}

#[test]
fn a_newer_or_a_foreign_file_is_named_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let newer = folder.path().join("newer");
    run_sql(&newer, "PRAGMA user_version = 99");
    let foreign = folder.path().join("foreign");
    fs::write(&foreign, "not a database, but somebody's notes").unwrap();

    for (path, message) in
        [(newer, "newer: it has schema version 99"), (foreign, "foreign: file is not a database")]
    {
        let before = fs::read(&path).unwrap();
        assert_error_contains(Scoreboard::add(&path, &finished_match(2)), message);
        assert!(fs::read(&path).unwrap() == before, "{} has changed", path.display());
    }
}

#[test]
fn a_writer_that_is_killed_leaves_every_match_that_it_committed_and_no_part_of_another() {
    const THIS_TEST: &str =
        "a_writer_that_is_killed_leaves_every_match_that_it_committed_and_no_part_of_another";
    const PATH_VARIABLE: &str = "SCOREBOARD_TO_FILL";
    const COMMITS_BEFORE_KILL: usize = 2;

    // With no id, it counts as another match each time that it is added.
    let mut large_match = finished_match(256);
    large_match.id = None;

    // The test runs itself again as the writer, which does nothing but write.
    if let Some(path) = std::env::var_os(PATH_VARIABLE) {
        loop {
            Scoreboard::add(Path::new(&path), &large_match).unwrap();
            println!("committed");
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("scores");
    let mut stored_before = 0;
    for round in 0..12 {
        let mut writer = Command::new(std::env::current_exe().unwrap())
            .args([THIS_TEST, "--nocapture"])
            .env(PATH_VARIABLE, &path)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(writer.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut commits = lines.filter(|line| line.ends_with("committed"));
        for _ in 0..COMMITS_BEFORE_KILL {
            commits.next().unwrap();
        }

        // Each round kills it at another point of a write.
        std::thread::sleep(Duration::from_micros(300 * round));
        writer.kill().unwrap();
        writer.wait().unwrap();

        // It may have committed one more than it had time to report.
        let reported = stored_before + COMMITS_BEFORE_KILL + commits.count();
        let matches = Scoreboard::read(&path).unwrap();
        let stored = matches.len();
        assert!(stored == reported || stored == reported + 1, "{reported} {stored}");
        assert!(matches.iter().all(|finished| *finished == large_match));
        stored_before = stored;
    }
}

#[test]
fn a_reader_in_a_transaction_keeps_no_match_out() {
    let (_folder, path) = scoreboard_with_one_match(Schema::Newest);
    let _reader = open_transaction(&path, "BEGIN");

    Scoreboard::check(&path).unwrap();
    assert_eq!(Scoreboard::add(&path, &finished_match(2)).unwrap(), Added::Recorded);
    assert_eq!(matches_in_file(&path), 2);
}

#[test]
fn matches_wait_in_order_for_a_file_that_is_held_and_each_is_added_once() {
    for (schema, begin) in [
        (Schema::Newest, "BEGIN EXCLUSIVE"),
        (Schema::First, "BEGIN IMMEDIATE"),
        (Schema::First, "BEGIN"),
    ] {
        let (_folder, path) = scoreboard_with_one_match(schema);
        let other_program = open_transaction(&path, begin);
        Scoreboard::check(&path).unwrap();

        let mut matches = [finished_match(2), finished_match(3), finished_match(4)];
        for (year, finished) in (2021..).zip(&mut matches) {
            finished.finished_at = format!("{year}-01-01T00:00:00Z");
            assert_eq!(Scoreboard::add(&path, finished).unwrap(), Added::Queued, "{begin}");
        }
        let repeated = &matches[0];
        assert_eq!(Scoreboard::add(&path, repeated).unwrap(), Added::Queued, "{begin}");
        assert_eq!(Scoreboard::read(&path).unwrap()[1..], matches, "{begin}");

        drop(other_program);
        Scoreboard::catch_up(&path).unwrap();
        assert_eq!(matches_in_file(&path), 4, "{begin}");
        assert_eq!(path.with_file_name("scores-queue").read_dir().unwrap().count(), 0);
        assert_eq!(Scoreboard::read(&path).unwrap()[1..], matches, "{begin}");
    }
}

#[test]
fn the_first_result_of_a_match_stands() {
    let (_folder, path) = scoreboard_with_one_match(Schema::First);
    let first = finished_match(2);
    let mut second = first.clone();
    second.players[1].score = Some(1_000_000);

    assert_eq!(Scoreboard::add(&path, &first).unwrap(), Added::Recorded);
    assert_eq!(Scoreboard::add(&path, &second).unwrap(), Added::Already);
    assert_eq!(Scoreboard::read(&path).unwrap()[1..], [first]);
}

#[test]
fn a_match_can_be_added_after_the_last_was_deleted_by_hand() {
    let (_folder, path) = scoreboard_with_one_match(Schema::Newest);
    run_sql(&path, "PRAGMA foreign_keys = OFF; DELETE FROM matches");

    let next = finished_match(1);
    Scoreboard::add(&path, &next).unwrap();
    assert_eq!(Scoreboard::read(&path).unwrap(), [next]);
}

#[test]
fn writers_that_migrate_a_file_at_once_lose_nothing() {
    const WRITERS: u32 = 6;
    // It is a race, so it is run several times.
    for _ in 0..5 {
        let (_folder, path) = scoreboard_with_one_match(Schema::First);
        let old_matches = Scoreboard::read(&path).unwrap();
        let new_matches: Vec<_> = (0..WRITERS).map(|_| finished_match(2)).collect();

        let start = Barrier::new(new_matches.len());
        std::thread::scope(|scope| {
            for finished in &new_matches {
                scope.spawn(|| {
                    start.wait();
                    Scoreboard::add(&path, finished).unwrap();
                });
            }
        });

        let stored = Scoreboard::read(&path).unwrap();
        assert_eq!(stored[..1], old_matches);
        assert!(new_matches.iter().all(|finished| stored.contains(finished)));
        assert_eq!(matches_in_file(&path), 1 + WRITERS);
    }
}

#[test]
fn the_check_names_a_half_zeroed_file_and_leaves_it_as_it_is() {
    for schema in [Schema::First, Schema::Newest] {
        let (_folder, path) = scoreboard_with_one_match(schema);
        let mut damaged = fs::read(&path).unwrap();
        let half = damaged.len() / 2;
        damaged[half..].fill(0);
        fs::write(&path, &damaged).unwrap();
        assert_error_contains(Scoreboard::check(&path), "scores: it is damaged");

        let queued = finished_match(2);
        assert_error_contains(Scoreboard::add(&path, &queued), "the match waits in");
        assert!(fs::read(&path).unwrap() == damaged, "the file has changed");

        fs::remove_file(&path).unwrap();
        assert_eq!(Scoreboard::read(&path).unwrap(), [queued]);
    }
}

#[cfg(unix)]
mod permissions {
    use super::*;
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;

    /// The user and the group `nobody`.
    const NOBODY: u32 = 65534;

    fn set_mode(path: &Path, mode: u32) {
        fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap();
    }

    fn is_root() -> bool {
        tempfile::tempfile().unwrap().metadata().unwrap().uid() == 0
    }

    /// Runs a test in a copy of this program, from a folder that `nobody` can read.
    fn assert_passes_as_nobody(test: &str) {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("tests");
        let mut copy = Command::new("cp");
        copy.arg(std::env::current_exe().unwrap()).arg(&program);
        assert!(copy.status().unwrap().success());
        set_mode(folder.path(), 0o755);
        set_mode(&program, 0o755);

        let mut command = Command::new(program);
        command.arg(test).uid(NOBODY).gid(NOBODY).current_dir(&folder);
        let report = String::from_utf8(command.output().unwrap().stdout).unwrap();
        assert!(report.contains("ok. 1 passed"), "{report}");
    }

    #[test]
    fn a_read_only_scoreboard_fails_the_check_and_can_be_read() {
        // Root may write anywhere.
        if is_root() {
            assert_passes_as_nobody("a_read_only_scoreboard_fails_the_check_and_can_be_read");
            return;
        }

        for schema in [Schema::First, Schema::Newest] {
            for (folder_mode, file_mode) in [(0o700, 0o400), (0o500, 0o600), (0o500, 0o400)] {
                let (folder, path) = scoreboard_with_one_match(schema);
                let stored = Scoreboard::read(&path).unwrap();

                set_mode(&path, file_mode);
                set_mode(folder.path(), folder_mode);
                let checked = Scoreboard::check(&path);
                let read = Scoreboard::read(&path);
                set_mode(folder.path(), 0o700);
                set_mode(&path, 0o600);

                assert_error_contains(checked, "scores: it is read-only");
                assert_eq!(read.unwrap(), stored);
                assert_eq!(Scoreboard::add(&path, &finished_match(2)).unwrap(), Added::Recorded);
            }
        }
    }
}
