use crate::{Error, Finished, Player};
use rusqlite::{Connection, Transaction, TransactionBehavior, params};
use std::path::Path;
use std::time::Duration;

/// Each brings a file up from the version before. `PRAGMA user_version` counts those applied.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE matches (
        id INTEGER PRIMARY KEY, finished_at TEXT NOT NULL, version TEXT NOT NULL,
        ticks INTEGER NOT NULL, winner INTEGER, stats TEXT NOT NULL);
    CREATE TABLE players (
        match INTEGER NOT NULL REFERENCES matches, seat INTEGER NOT NULL, name TEXT NOT NULL,
        bot INTEGER NOT NULL, team INTEGER NOT NULL, score INTEGER, PRIMARY KEY (match, seat));
"];
/// How long to wait for another process that is writing.
const PATIENCE: Duration = Duration::from_secs(10);

type Failure = Box<dyn std::error::Error>;

/// A file of finished matches. A match is in it whole or not at all, whenever its writer is killed.
pub struct Scoreboard;

impl Scoreboard {
    /// Adds a match, making the file and its folder if need be.
    pub fn record(path: &Path, finished: &Finished) -> Result<(), Error> {
        let Finished { finished_at, version, ticks, winner, players, stats } = finished;
        transact(path, |file| {
            file.execute(
                "INSERT INTO matches VALUES (NULL, ?, ?, ?, ?, ?)",
                params![finished_at, version, *ticks as i64, winner, stats.to_string()],
            )?;
            let (id, mut insert) = (
                file.last_insert_rowid(),
                file.prepare("INSERT INTO players VALUES (?, ?, ?, ?, ?, ?)")?,
            );
            for (seat, Player { name, bot, team, score }) in (0_i64..).zip(players) {
                insert.execute(params![id, seat, name, bot, team, score])?;
            }
            Ok(())
        })
    }

    /// Makes the file if need be, and fails if a match could not be added.
    pub fn prepare(path: &Path) -> Result<(), Error> {
        transact(path, |_| Ok(()))
    }

    /// Every match, oldest first; none if there is no file.
    pub fn read(path: &Path) -> Result<Vec<Finished>, Error> {
        if !path.exists() {
            return Ok(Vec::new());
        }
        transact(path, |file| {
            let mut seats = file.prepare(
                "SELECT name, bot, team, score FROM players WHERE match = ? ORDER BY seat",
            )?;
            let player = |row: &rusqlite::Row| {
                Ok(Player {
                    name: row.get(0)?,
                    bot: row.get(1)?,
                    team: row.get(2)?,
                    score: row.get(3)?,
                })
            };
            let mut matches = file.prepare(
                "SELECT id, finished_at, version, ticks, winner, stats FROM matches ORDER BY id",
            )?;
            let finished = |row: &rusqlite::Row| {
                Ok(Finished {
                    finished_at: row.get(1)?,
                    version: row.get(2)?,
                    ticks: row.get::<_, i64>(3)?.try_into()?,
                    winner: row.get(4)?,
                    players: seats
                        .query_map([row.get::<_, i64>(0)?], player)?
                        .collect::<Result<_, _>>()?,
                    stats: serde_json::from_str(&row.get::<_, String>(5)?)?,
                })
            };
            matches.query_and_then([], finished)?.collect()
        })
    }
}

/// Brings the file up to date and does `work`, all or nothing.
fn transact<T>(
    path: &Path,
    work: impl FnOnce(&Transaction) -> Result<T, Failure>,
) -> Result<T, Error> {
    let attempt = || -> Result<T, Failure> {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let mut connection = Connection::open(path)?;
        connection.busy_timeout(PATIENCE)?;
        let file = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let version: u32 = file.pragma_query_value(None, "user_version", |row| row.get(0))?;
        let newest = MIGRATIONS.len();
        let due = MIGRATIONS.get(version as usize..);
        for migration in due.ok_or(format!(
            "it has schema version {version}, and this release reads up to {newest}"
        ))? {
            file.execute_batch(migration)?;
            file.pragma_update(None, "user_version", newest as u32)?;
        }
        let result = work(&file)?;
        file.commit()?;
        Ok(result)
    };
    attempt().map_err(|why| Error::Scoreboard { path: path.into(), why: why.to_string() })
}
