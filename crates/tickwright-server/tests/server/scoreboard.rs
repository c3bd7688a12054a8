//! The scoreboard's tests.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use tickwright_server::{Finished, Scoreboard};
use tickwright_sim::*;

/// Won by team 2 at its first tick.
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
        (seat.0 > 0).then_some(-i64::from(seat.0))
    }
}

struct NoFiles;

impl Files for NoFiles {
    fn layers(&self) -> Vec<&dyn Layer> {
        Vec::new()
    }
}

fn finished(seats: usize) -> Finished {
    let program = program::<Brief>();
    let content = program.load(&NoFiles, &Setup::new(MapChoice::Any, 1)).unwrap();
    let mut world = program
        .start(&content, 0, vec![Occupant::Player("Zoë'); DROP TABLE players; --".into()); seats])
        .unwrap();
    assert!(Finished::of(&*program, &world, jiff::Timestamp::UNIX_EPOCH).is_none());
    program.step(&mut world, &Frame::default()).unwrap();
    Finished::of(&*program, &world, jiff::Timestamp::UNIX_EPOCH).unwrap()
}

#[test]
fn matches_come_back_as_they_were_recorded() {
    let folder = tempfile::tempdir().unwrap();
    let (path, matches) = (folder.path().join("new folder/scores"), [finished(2), finished(3)]);
    assert!(Scoreboard::read(&path).unwrap().is_empty() && !path.exists());
    matches.iter().for_each(|it| Scoreboard::record(&path, it).unwrap());
    assert_eq!(Scoreboard::read(&path).unwrap(), matches);
    assert_eq!(
        (matches[0].winner, matches[0].players[1].score, &*matches[0].finished_at),
        (Some(2), Some(-1), "1970-01-01T00:00:00Z")
    );
}

#[test]
fn a_newer_or_a_foreign_file_is_named_and_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let [newer, foreign] = ["newer", "foreign"].map(|name| folder.path().join(name));
    rusqlite::Connection::open(&newer).unwrap().pragma_update(None, "user_version", 99).unwrap();
    std::fs::write(&foreign, "not a database, but somebody's notes").unwrap();
    for (path, why) in
        [(newer, "newer: it has schema version 99"), (foreign, "foreign: file is not a database")]
    {
        let before = std::fs::read(&path).unwrap();
        let error = Scoreboard::record(&path, &finished(2)).unwrap_err().to_string();
        assert!(error.contains(why) && std::fs::read(&path).unwrap() == before, "{error}");
    }
}

#[test]
fn a_writer_that_is_killed_leaves_every_match_that_it_committed_and_no_part_of_another() {
    const TEST: &str =
        "a_writer_that_is_killed_leaves_every_match_that_it_committed_and_no_part_of_another";
    let crowd = finished(256);
    // The test runs itself again as the writer, which does nothing but write.
    while let Some(path) = std::env::var_os("SCOREBOARD_TO_FILL") {
        Scoreboard::record(Path::new(&path), &crowd).unwrap();
        println!("committed");
    }
    let folder = tempfile::tempdir().unwrap();
    let (path, mut committed) = (folder.path().join("scores"), 0);
    for round in 0..12 {
        let mut writer = Command::new(std::env::current_exe().unwrap());
        writer.args([TEST, "--nocapture"]).env("SCOREBOARD_TO_FILL", &path).stdout(Stdio::piped());
        let mut writer = writer.spawn().unwrap();
        let mut commits = BufReader::new(writer.stdout.take().unwrap())
            .lines()
            .filter(|line| line.as_ref().unwrap().ends_with("committed"));
        commits.nth(1).unwrap().unwrap();
        std::thread::sleep(std::time::Duration::from_micros(300 * round));
        writer.kill().unwrap();
        writer.wait().unwrap();
        let (told, all) = (committed + 2 + commits.count(), Scoreboard::read(&path).unwrap());
        assert!(
            (told..=told + 1).contains(&all.len()) && all.iter().all(|it| *it == crowd),
            "{told} {}",
            all.len()
        );
        committed = all.len();
    }
}
