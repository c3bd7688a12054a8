//! The scoreboard's SQLite file. docs/formats.md describes it.

use crate::error::{BoxError, ScoreboardError};
use crate::finished::{Finished, Player};
use rusqlite::{
    Connection, ErrorCode, MAIN_DB, OpenFlags, Row, Transaction, TransactionBehavior, params,
};
use std::path::Path;
use std::time::Duration;

/// Each brings a file up from the version before. `PRAGMA user_version` counts those applied.
const MIGRATIONS: [&str; 2] = [
    "CREATE TABLE matches (
        id INTEGER PRIMARY KEY, finished_at TEXT NOT NULL, version TEXT NOT NULL,
        ticks INTEGER NOT NULL, winner INTEGER, stats TEXT NOT NULL);
    CREATE TABLE players (
        match INTEGER NOT NULL REFERENCES matches, seat INTEGER NOT NULL, name TEXT NOT NULL,
        bot INTEGER NOT NULL, team INTEGER NOT NULL, score INTEGER, PRIMARY KEY (match, seat));",
    "ALTER TABLE matches ADD COLUMN uid TEXT;
    ALTER TABLE matches ADD COLUMN map TEXT;
    ALTER TABLE matches ADD COLUMN skill TEXT;
    ALTER TABLE matches ADD COLUMN mods TEXT;
    ALTER TABLE matches ADD COLUMN edited INTEGER;
    ALTER TABLE players ADD COLUMN bot_piloted INTEGER;
    CREATE UNIQUE INDEX matches_by_uid ON matches (uid);",
];
const NEWEST_SCHEMA: u32 = MIGRATIONS.len() as u32;

impl From<rusqlite::Error> for ScoreboardError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseBusy) => Self::Busy,
            Some(ErrorCode::ReadOnly) => Self::ReadOnly,
            Some(ErrorCode::DatabaseCorrupt) => Self::Damaged(error.to_string()),
            _ => Self::Sqlite(error),
        }
    }
}

/// The connection waits for no lock.
fn open(path: &Path, flags: OpenFlags) -> Result<Connection, ScoreboardError> {
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(Duration::ZERO)?;
    Ok(connection)
}

/// Makes the file and its folder if need be.
pub fn open_to_write(path: &Path) -> Result<Connection, ScoreboardError> {
    let path = std::path::absolute(path)?;
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }

    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
    let connection = open(&path, flags)?;
    if connection.is_readonly(MAIN_DB)? {
        return Err(ScoreboardError::ReadOnly);
    }
    Ok(connection)
}

fn open_to_read(path: &Path) -> Result<Connection, ScoreboardError> {
    // SQLite keeps its journals beside the file that a link leads to.
    let path = path.canonicalize()?;
    let connection = open(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    if has_journal(&path) {
        return Ok(connection);
    }
    if !connection.is_readonly(MAIN_DB)? && is_folder_writable(&path) {
        return Ok(connection);
    }

    // SQLite would fail to make a log, or leave a read-only one that stops the next writer. With
    // no journal, nobody has the file open and all of it is there.
    open_immutable(&path)
}

fn has_journal(path: &Path) -> bool {
    ["-wal", "-journal"].iter().any(|suffix| {
        let mut journal = path.as_os_str().to_owned();
        journal.push(suffix);
        Path::new(&journal).exists()
    })
}

fn is_folder_writable(file: &Path) -> bool {
    file.parent().is_some_and(|folder| tickwright_files::check_folder(folder).is_ok())
}

/// Opens a file that SQLite takes never to change, and so neither locks nor keeps a log for.
fn open_immutable(path: &Path) -> Result<Connection, ScoreboardError> {
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    let uri = format!("file:{escaped}?immutable=1");
    open(Path::new(&uri), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
}

fn schema_version(connection: &Connection) -> Result<u32, ScoreboardError> {
    let version = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    if version > NEWEST_SCHEMA {
        return Err(ScoreboardError::NewerSchema { version, newest_known: NEWEST_SCHEMA });
    }
    Ok(version)
}

/// Reads every page, and fails if one is damaged.
pub fn verify(connection: &Connection) -> Result<(), ScoreboardError> {
    let report: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    let verdict = report.lines().last().unwrap_or_default();
    if verdict != "ok" {
        return Err(ScoreboardError::Damaged(verdict.into()));
    }
    Ok(())
}

/// Begins a transaction in which the file has the newest schema.
pub fn begin(connection: &mut Connection) -> Result<Transaction<'_>, ScoreboardError> {
    if schema_version(connection)? < NEWEST_SCHEMA {
        verify(connection)?;
        // So that readers keep no writer out. The file remembers it, or what its owner sets later.
        connection.pragma_update(None, "journal_mode", "WAL")?;
    }

    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have got here first.
    let applied = schema_version(&transaction)? as usize;
    for migration in &MIGRATIONS[applied..] {
        transaction.execute_batch(migration)?;
    }
    // Even if it is the same, so that committing shows whether the disk takes a write.
    transaction.pragma_update(None, "user_version", NEWEST_SCHEMA)?;
    Ok(transaction)
}

/// Adds a match, and returns true, unless the file has it already.
pub fn insert(transaction: &Transaction, finished: &Finished) -> Result<bool, ScoreboardError> {
    let Finished {
        id,
        finished_at,
        version,
        ticks,
        winner,
        players,
        stats,
        map,
        skill,
        mods,
        edited,
    } = finished;
    let ticks = *ticks as i64;
    let stats = stats.to_string();
    let mods = mods.as_ref().map(|mods| serde_json::json!(mods).to_string());

    let inserted_rows = transaction.execute(
        "INSERT INTO matches
            (finished_at, version, ticks, winner, stats, uid, map, skill, mods, edited)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (uid) DO NOTHING",
        params![finished_at, version, ticks, winner, stats, id, map, skill, mods, edited],
    )?;
    if inserted_rows == 0 {
        return Ok(false);
    }

    insert_players(transaction, transaction.last_insert_rowid(), players)?;
    Ok(true)
}

fn insert_players(
    transaction: &Transaction,
    row_id: i64,
    players: &[Player],
) -> Result<(), ScoreboardError> {
    // Deleting the last match by hand leaves its players, and its number is given out again.
    transaction.execute("DELETE FROM players WHERE match = ?", [row_id])?;

    let mut insert = transaction.prepare(
        "INSERT INTO players (match, seat, name, bot, team, score, bot_piloted)
        VALUES (?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (seat, player) in (0_i64..).zip(players) {
        let Player { name, bot, team, score, bot_piloted } = player;
        insert.execute(params![row_id, seat, name, bot, team, score, bot_piloted])?;
    }
    Ok(())
}

/// Every match, oldest first. The file keeps the schema that it has.
pub fn read(path: &Path) -> Result<Vec<Finished>, ScoreboardError> {
    if !path.try_exists()? {
        return Ok(Vec::new());
    }
    let mut connection = open_to_read(path)?;
    let transaction = connection.transaction()?;
    let version = schema_version(&transaction)?;
    if version == 0 {
        return Ok(Vec::new());
    }

    // The columns that the second schema has added.
    let is_first_schema = version == 1;
    let match_columns = if is_first_schema {
        "NULL, NULL, NULL, NULL, NULL"
    } else {
        "uid, map, skill, mods, edited"
    };
    let player_columns = if is_first_schema { "NULL" } else { "bot_piloted" };
    let mut select_matches = transaction.prepare(&format!(
        "SELECT id, finished_at, version, ticks, winner, stats, {match_columns} FROM matches ORDER BY id"
    ))?;
    let mut select_players = transaction.prepare(&format!(
        "SELECT name, bot, team, score, {player_columns} FROM players WHERE match = ? ORDER BY seat"
    ))?;

    let mut matches = Vec::new();
    let mut rows = select_matches.query([])?;
    while let Some(row) = rows.next()? {
        let row_id: i64 = row.get(0)?;
        let players = select_players.query_map([row_id], player_from_row)?;
        let players = players.collect::<Result<Vec<_>, _>>()?;
        match match_from_row(row, players) {
            Ok(finished) => matches.push(finished),
            Err(cause) => return Err(ScoreboardError::UnreadableRow { row_id, cause }),
        }
    }
    Ok(matches)
}

fn match_from_row(row: &Row, players: Vec<Player>) -> Result<Finished, BoxError> {
    let ticks: i64 = row.get(3)?;
    let stats: String = row.get(5)?;
    let mods: Option<String> = row.get(9)?;
    Ok(Finished {
        finished_at: row.get(1)?,
        version: row.get(2)?,
        ticks: ticks.try_into()?,
        winner: row.get(4)?,
        players,
        stats: serde_json::from_str(&stats)?,
        id: row.get(6)?,
        map: row.get(7)?,
        skill: row.get(8)?,
        mods: mods.as_deref().map(serde_json::from_str).transpose()?,
        edited: row.get(10)?,
    })
}

fn player_from_row(row: &Row) -> rusqlite::Result<Player> {
    Ok(Player {
        name: row.get(0)?,
        bot: row.get(1)?,
        team: row.get(2)?,
        score: row.get(3)?,
        bot_piloted: row.get(4)?,
    })
}
