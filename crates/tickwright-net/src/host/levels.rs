//! Bringing the level that the rules have asked for.

use super::Host;
use super::member::Downlink;
use crate::Error;
use crate::role::Context;
use crate::snapshot::WorldSamples;
use crate::wire::ToGuest;
use std::sync::Arc;
use tickwright_sim::{Frame, LevelChange, MapChoice, Mode, Setup};

impl Host {
    /// Loads the map that the last tick has asked for, if any, and puts it into `frame`.
    pub(super) fn add_requested_level(&mut self, frame: &mut Frame) -> Result<(), Error> {
        let Some(map) = self.timeline.world().requested_level() else { return Ok(()) };
        let mods = self.newest_content().mods();
        let library = self.options.map_library();
        let content = self
            .level_setup(&map)
            .and_then(|setup| library.load(&*self.program, &setup, mods))
            .map_err(|cause| Error::Level { map: map.to_string(), cause })?;

        // It is of the level that ends, and the new one has the same edits.
        self.pending_reload = None;
        let content = content.bytes().to_vec().into();
        frame.level = Some(Box::new(LevelChange { map: map.to_string(), content }));
        Ok(())
    }

    fn level_setup(&self, map: &str) -> Result<Setup, tickwright_sim::Error> {
        let info = &self.description.info;
        let seats = self.seats.len() as u16;
        let map = MapChoice::Named(map.into());
        self.program.info().setup(map, seats, info.variant.as_deref(), &info.options)
    }

    /// Call it after the first tick of a level.
    pub(super) fn begin_level(&mut self, context: &mut Context) {
        self.note_level();
        if self.options.mode != Mode::Snapshot {
            return;
        }

        self.samples = WorldSamples::default();
        for member in self.members.values_mut() {
            member.downlink = Downlink::snapshots();
        }
        let world = self.timeline.world();
        let content = world.content().bytes().to_vec().into();
        self.send_game_data(context, &ToGuest::Level { level: world.level(), content });
    }

    /// Keeps `setup` true of the world's level, for a hot reload.
    pub(super) fn note_level(&mut self) {
        let setup = match self.timeline.world().level().map {
            Some(map) => self.level_setup(&map).ok(),
            None => self.options.setup.clone(),
        };
        self.setup = setup.map(Arc::new);
    }
}
