//! Using a game's [`Profile`] without naming its type.

use super::{LOADOUTS, Profile, ProfileError, StoredProfile, loadouts};
use crate::program::OrderCodec;
use crate::state::{LegacyNames, Part, from_older_cbor, to_cbor};
use crate::{Frame, Payload, SeatResult, Unread, World, WorldMut, catch_panic, orders};

/// The most bytes of a loadout, as it is sent.
pub const LOADOUT_LIMIT: usize = 2048;

/// This module's functions, for one type of profile. A panic in the game's code is an error.
pub struct ProfileCodec {
    version: u32,
    pub(crate) legacy_names: LegacyNames,
    pub(crate) stored_loadouts: OrderCodec,
    pub(crate) apply_loadouts: fn(&WorldMut, &Frame),
    default_data: fn() -> Result<Payload, ProfileError>,
    upgrade: fn(&mut StoredProfile, &LegacyNames) -> Result<(), ProfileError>,
    loadout: fn(&StoredProfile) -> Result<Payload, ProfileError>,
    check_loadout: fn(&[u8]) -> Result<(), String>,
    after_match: fn(&mut StoredProfile, &World, &SeatResult) -> Result<(), ProfileError>,
}

impl ProfileCodec {
    pub(crate) fn of<P: Profile>() -> Self {
        Self {
            version: P::VERSION,
            legacy_names: LegacyNames::default(),
            stored_loadouts: OrderCodec::of::<P::Loadout>(Part::Resource(LOADOUTS.into())),
            apply_loadouts: loadouts::apply::<P>,
            default_data: || guard(|| Ok(to_cbor(&P::default()).into())),
            upgrade: |stored, legacy_names| guard(|| upgrade::<P>(stored, legacy_names)),
            loadout: |stored| guard(|| Ok(encode_loadout(&stored.get::<P>()?))),
            check_loadout: |bytes| decode_loadout::<P>(bytes).map(drop),
            after_match: |stored, world, result| {
                guard(|| {
                    let mut profile = stored.get::<P>()?;
                    profile.after_match(world, result);
                    stored.set(&profile);
                    Ok(())
                })
            },
        }
    }

    /// The profile of somebody who has not played yet.
    pub fn new_profile(&self, game: &str) -> Result<StoredProfile, ProfileError> {
        Ok(StoredProfile::new(game, self.version, (self.default_data)()?))
    }

    /// Reads a file and brings it up to this version, and refuses to lose any of it.
    pub fn open(&self, game: &str, file: &[u8]) -> Result<StoredProfile, ProfileError> {
        let mut stored = StoredProfile::from_file(game, file)?;
        if stored.version > self.version {
            return Err(ProfileError::Newer { found: stored.version, known: self.version });
        }
        (self.upgrade)(&mut stored, &self.legacy_names)?;
        Ok(stored)
    }

    /// [`Profile::loadout`], encoded and checked.
    pub fn loadout(&self, stored: &StoredProfile) -> Result<Payload, ProfileError> {
        let loadout = (self.loadout)(stored)?;
        self.check_loadout(&loadout).map_err(ProfileError::BadLoadout)?;
        Ok(loadout)
    }

    /// That of somebody who has not played yet; `None` if the game refuses even that.
    pub fn default_loadout(&self, game: &str) -> Option<Payload> {
        self.loadout(&self.new_profile(game).ok()?).ok()
    }

    /// Why the rules would not get this loadout, if they would not.
    pub fn check_loadout(&self, bytes: &[u8]) -> Result<(), String> {
        (self.check_loadout)(bytes)
    }

    /// [`Profile::after_match`].
    pub fn after_match(
        &self,
        stored: &mut StoredProfile,
        world: &World,
        result: &SeatResult,
    ) -> Result<(), ProfileError> {
        (self.after_match)(stored, world, result)
    }
}

fn guard<R>(run: impl FnOnce() -> Result<R, ProfileError>) -> Result<R, ProfileError> {
    catch_panic(run).map_err(ProfileError::Panicked)?
}

fn upgrade<P: Profile>(
    stored: &mut StoredProfile,
    legacy_names: &LegacyNames,
) -> Result<(), ProfileError> {
    let (mut profile, fields) = from_older_cbor::<P>(&stored.data)?;
    let unread = legacy_names.unread_fields(&Part::Profile, fields);
    if !unread.is_empty() {
        return Err(ProfileError::Unread(Unread::list(&unread)));
    }
    if stored.version < P::VERSION {
        profile.upgrade(stored.version);
        stored.version = P::VERSION;
    }
    stored.set(&profile);
    Ok(())
}

/// The loadout of a profile, as it is sent.
pub fn encode_loadout(profile: &impl Profile) -> Payload {
    orders::encode(&profile.loadout())
}

pub(super) fn decode_loadout<P: Profile>(bytes: &[u8]) -> Result<P::Loadout, String> {
    if bytes.len() > LOADOUT_LIMIT {
        return Err(format!("it has {} bytes, and the limit is {LOADOUT_LIMIT}", bytes.len()));
    }
    let decode = || {
        let Ok((loadout, [])) = postcard::take_from_bytes(bytes) else {
            return Err("it is not one of this game's".into());
        };
        P::check_loadout(&loadout)?;
        Ok(loadout)
    };
    catch_panic(decode).flatten()
}
