//! The scoreboard's SQLite file. docs/formats.md describes it.

use crate::{Finished, Player};
use rusqlite::{
    Connection, ErrorCode, MAIN_DB, OpenFlags, Row, Transaction, TransactionBehavior, params,
};
use std::path::{Path, PathBuf};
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
const NEWEST: u32 = MIGRATIONS.len() as u32;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("another program is holding it")]
    Busy,
    #[error("it is read-only")]
    ReadOnly,
    #[error("it is damaged ({0}); restore it, or move it away to start a new one")]
    Damaged(String),
    #[error("it has schema version {0}, and this release reads up to {NEWEST}")]
    Newer(u32),
    #[error("cannot read {}: {why}", path.display())]
    Queue { path: PathBuf, why: String },
    #[error("match {0} cannot be read: {1}")]
    Row(i64, String),
    #[error(transparent)]
    Sqlite(rusqlite::Error),
    #[error(transparent)]
    System(#[from] std::io::Error),
}

impl From<rusqlite::Error> for Fault {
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
fn open(path: &Path, flags: OpenFlags) -> Result<Connection, Fault> {
    let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    connection.busy_timeout(Duration::ZERO)?;
    Ok(connection)
}

/// Makes the file and its folder if need be.
pub fn open_to_write(path: &Path) -> Result<Connection, Fault> {
    let path = std::path::absolute(path)?;
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let connection =
        open(&path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
    if connection.is_readonly(MAIN_DB)? {
        return Err(Fault::ReadOnly);
    }
    Ok(connection)
}

fn open_to_read(path: &Path) -> Result<Connection, Fault> {
    // SQLite keeps its journals beside the file that a link leads to.
    let path = path.canonicalize()?;
    let connection = open(&path, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    let has_journal = ["-wal", "-journal"].iter().any(|suffix| {
        let mut journal = path.clone().into_os_string();
        journal.push(suffix);
        Path::new(&journal).exists()
    });
    let can_make_files = |folder| tickwright_files::check_folder(folder).is_ok();
    if has_journal
        || (!connection.is_readonly(MAIN_DB)? && path.parent().is_some_and(can_make_files))
    {
        return Ok(connection);
    }
    // SQLite would fail to make a log, or leave a read-only one that stops the next writer. With
    // no journal, nobody has the file open and all of it is there.
    let bytes = path.as_os_str().as_encoded_bytes();
    let escaped: String = bytes.iter().map(|byte| format!("%{byte:02x}")).collect();
    let uri = format!("file:{escaped}?immutable=1");
    open(uri.as_ref(), OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI)
}

fn version(connection: &Connection) -> Result<u32, Fault> {
    match connection.pragma_query_value(None, "user_version", |row| row.get(0))? {
        version @ ..=NEWEST => Ok(version),
        version => Err(Fault::Newer(version)),
    }
}

/// Reads every page.
pub fn verify(connection: &Connection) -> Result<(), Fault> {
    let finding: String =
        connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    match finding.lines().last() {
        Some("ok") => Ok(()),
        line => Err(Fault::Damaged(line.unwrap_or_default().into())),
    }
}

/// A transaction in which the file has the newest schema.
pub fn begin(connection: &mut Connection) -> Result<Transaction<'_>, Fault> {
    if version(connection)? < NEWEST {
        verify(connection)?;
        // So that readers keep no writer out. The file remembers it, or what its owner sets later.
        connection.pragma_update(None, "journal_mode", "WAL")?;
    }
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Another process may have got here first.
    for migration in &MIGRATIONS[version(&transaction)? as usize..] {
        transaction.execute_batch(migration)?;
    }
    // Even if it is the same, so that committing shows whether the disk takes a write.
    transaction.pragma_update(None, "user_version", NEWEST)?;
    Ok(transaction)
}

/// False if the file has the match already.
pub fn insert(transaction: &Transaction, finished: &Finished) -> Result<bool, Fault> {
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
    let rows = transaction.execute(
        "INSERT INTO matches
            (finished_at, version, ticks, winner, stats, uid, map, skill, mods, edited)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (uid) DO NOTHING",
        params![finished_at, version, ticks, winner, stats, id, map, skill, mods, edited],
    )?;
    if rows == 0 {
        return Ok(false);
    }
    let row = transaction.last_insert_rowid();
    // Deleting the last match by hand leaves its players, and its number is given out again.
    transaction.execute("DELETE FROM players WHERE match = ?", [row])?;
    let mut insert = transaction.prepare(
        "INSERT INTO players (match, seat, name, bot, team, score, bot_piloted)
        VALUES (?, ?, ?, ?, ?, ?, ?)",
    )?;
    for (seat, Player { name, bot, team, score, bot_piloted }) in (0_i64..).zip(players) {
        insert.execute(params![row, seat, name, bot, team, score, bot_piloted])?;
    }
    Ok(true)
}

/// Every match, oldest first. The file keeps the schema that it has.
pub fn read(path: &Path) -> Result<Vec<Finished>, Fault> {
    if !path.try_exists()? {
        return Ok(Vec::new());
    }
    let mut connection = open_to_read(path)?;
    let transaction = connection.transaction()?;
    let (of_a_match, of_a_player) = match version(&transaction)? {
        0 => return Ok(Vec::new()),
        1 => ("NULL, NULL, NULL, NULL, NULL", "NULL"),
        _ => ("uid, map, skill, mods, edited", "bot_piloted"),
    };
    let mut matches = transaction.prepare(&format!(
        "SELECT id, finished_at, version, ticks, winner, stats, {of_a_match} FROM matches ORDER BY id"
    ))?;
    let mut seats = transaction.prepare(&format!(
        "SELECT name, bot, team, score, {of_a_player} FROM players WHERE match = ? ORDER BY seat"
    ))?;
    let mut all = Vec::new();
    let mut rows = matches.query([])?;
    while let Some(row) = rows.next()? {
        let number: i64 = row.get(0)?;
        let players = seats.query_map([number], player)?.collect::<Result<_, _>>()?;
        all.push(finished(row, players).map_err(|why| Fault::Row(number, why.to_string()))?);
    }
    Ok(all)
}

fn finished(row: &Row, players: Vec<Player>) -> Result<Finished, Box<dyn std::error::Error>> {
    let mods: Option<String> = row.get(9)?;
    Ok(Finished {
        finished_at: row.get(1)?,
        version: row.get(2)?,
        ticks: row.get::<_, i64>(3)?.try_into()?,
        winner: row.get(4)?,
        players,
        stats: serde_json::from_str(&row.get::<_, String>(5)?)?,
        id: row.get(6)?,
        map: row.get(7)?,
        skill: row.get(8)?,
        mods: mods.as_deref().map(serde_json::from_str).transpose()?,
        edited: row.get(10)?,
    })
}

fn player(row: &Row) -> rusqlite::Result<Player> {
    Ok(Player {
        name: row.get(0)?,
        bot: row.get(1)?,
        team: row.get(2)?,
        score: row.get(3)?,
        bot_piloted: row.get(4)?,
    })
}
