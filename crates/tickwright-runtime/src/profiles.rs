//! What a game keeps about each of the people at this machine.

use crate::error::Error;
use crate::home::{self, Home};
use std::path::PathBuf;
use std::sync::Arc;
use tickwright_files::{self as files, Kind, Update};
use tickwright_net::MatchId;
use tickwright_sim::{
    Payload, Profile, ProfileCodec, ProfileError, Program, SeatResult, StoredProfile, World,
    catch_panic,
};

const FILE_LIMIT_MIB: u64 = 64;

/// The profiles in a home folder, by their players' numbers from 0. A file that cannot be read whole
/// is an error, and is never written.
#[derive(Clone)]
pub struct Profiles {
    program: Arc<dyn Program>,
    home: Home,
}

impl Profiles {
    pub(crate) fn new(program: Arc<dyn Program>, home: Home) -> Self {
        Self { program, home }
    }

    /// The same files, for code that has been swapped in.
    pub(crate) fn with_program(&self, program: Arc<dyn Program>) -> Self {
        Self::new(program, self.home.clone())
    }

    /// The profile of a player, which is the default one until it is first changed.
    pub fn read<P: Profile>(&self, number: usize) -> Result<P, Error> {
        self.stored(number)?.get().map_err(|error| self.refusal(number, error))
    }

    /// Changes a player's profile as it is on disk now, and returns the result.
    pub fn update<P: Profile>(
        &self,
        number: usize,
        change: impl FnOnce(&mut P),
    ) -> Result<P, Error> {
        self.edit(number, |stored| {
            let mut profile = stored.get()?;
            catch_panic(|| change(&mut profile)).map_err(ProfileError::Panicked)?;
            stored.set(&profile);
            Ok(profile)
        })
    }

    /// What a player takes into a match; `None` in a game that has no profiles.
    pub(crate) fn loadout(&self, number: usize) -> Result<Option<Payload>, Error> {
        let Some(codec) = self.program.profile() else { return Ok(None) };
        match codec.loadout(&self.stored(number)?) {
            Ok(loadout) => Ok(Some(loadout)),
            Err(error) => Err(self.refusal(number, error)),
        }
    }

    /// What a player takes along whose profile is of no use.
    pub(crate) fn default_loadout(&self) -> Option<Payload> {
        self.program.profile()?.default_loadout(self.program.info().name)
    }

    /// Runs the game's hook for a match that has a result, unless that match has counted before.
    pub(crate) fn count_match(
        &self,
        number: usize,
        id: Option<MatchId>,
        world: &World,
        result: &SeatResult,
    ) -> Result<(), Error> {
        let Some(codec) = self.program.profile() else { return Ok(()) };
        self.edit(number, |stored| {
            if id.is_none_or(|id| stored.count_match(id.to_string())) {
                codec.after_match(stored, world, result)?;
            }
            Ok(())
        })
    }

    fn path(&self, number: usize) -> PathBuf {
        self.home.path("profiles").join(format!("player-{}.profile", number + 1))
    }

    fn codec(&self) -> Result<&ProfileCodec, Error> {
        let advice = "add `rules.profile` to Game::rules";
        self.program.profile().ok_or_else(|| Error::about("the game has no profile", advice))
    }

    fn refusal(&self, number: usize, error: ProfileError) -> Error {
        Error::about(
            self.path(number).display(),
            format_args!("{error}. The file is left as it is"),
        )
    }

    fn stored(&self, number: usize) -> Result<StoredProfile, Error> {
        let path = self.path(number);
        if !files::exists(&path) {
            return self.open(number, None);
        }
        self.open(number, Some(&home::read_limited(&path, FILE_LIMIT_MIB)?))
    }

    fn open(&self, number: usize, file: Option<&[u8]>) -> Result<StoredProfile, Error> {
        let game = self.program.info().name;
        let opened = match file {
            Some(file) => self.codec()?.open(game, file),
            None => self.codec()?.new_profile(game),
        };
        opened.map_err(|error| self.refusal(number, error))
    }

    /// Processes that share the home folder take turns.
    fn edit<R>(
        &self,
        number: usize,
        change: impl FnOnce(&mut StoredProfile) -> Result<R, ProfileError>,
    ) -> Result<R, Error> {
        let update = Update::begin(&self.path(number), Kind::Profile)?;
        let mut stored = self.open(number, update.old())?;
        let result = change(&mut stored).map_err(|error| self.refusal(number, error))?;

        let file = stored.to_file();
        // What would not open again must not replace what does.
        self.open(number, Some(&file))?;
        update.commit(&file)?;
        Ok(result)
    }
}
