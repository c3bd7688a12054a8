//! The options of a match that the player is setting up. They outlast a visit to the list of mods or
//! of saves.

use super::{Scene, enter_lobby, paths};
use crate::client::state::AppState;
use crate::client::text::title_case;
use crate::client::{IS_PAGE, widgets};
use crate::driver::Driver;
use egui::Ui;
use std::path::{Path, PathBuf};
use tickwright_runtime::settings::Settings;
use tickwright_runtime::{Launcher, MatchConfig, Venue};

/// The menu offers no more seats than this; the command line does.
const SEAT_LIMIT: u16 = 16;
const USUAL_SEATS: u16 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatchKind {
    Local,
    Hosted,
}

#[derive(Clone)]
pub struct MatchForm {
    pub kind: MatchKind,
    config: MatchConfig,
    /// `None`, which leaves it to the game; then the game's maps by name, and the player's by path.
    maps: Vec<Option<String>>,
    /// A port, or an address and a port.
    listen: String,
}

impl MatchForm {
    /// Filled in as it was for the last match of this kind.
    pub fn new(state: &AppState, kind: MatchKind) -> Self {
        let launcher = &state.launcher;
        let last_config = match kind {
            MatchKind::Local => &state.last_local_config,
            MatchKind::Hosted => &state.last_hosted_config,
        };
        let mut form = Self {
            kind,
            config: last_config.clone().unwrap_or_else(|| usual_config(launcher, kind)),
            maps: Vec::new(),
            listen: launcher.settings.current.network.udp_port.to_string(),
        };
        form.list_maps(launcher);
        form
    }

    /// Call it again after the mods have changed, since they add maps.
    pub fn list_maps(&mut self, launcher: &Launcher) {
        self.maps = vec![None];
        for name in launcher.maps() {
            self.maps.push(Some(name));
        }
        for path in paths::newest_first(&launcher.home.path("maps"), "json") {
            self.maps.push(Some(path.display().to_string()));
        }
        if !self.maps.contains(&self.config.map) {
            self.config.map = None;
        }
    }

    /// Shows a row for each option.
    pub fn show(&mut self, ui: &mut Ui, launcher: &mut Launcher) {
        let config = &mut self.config;
        let program = &*launcher.program;
        if self.maps.len() > 1 {
            widgets::choice(ui, "Map", &mut config.map, &self.maps, map_title);
        }
        widgets::variant_choice(ui, &mut config.variant, program);
        let seat_limit = program.info().max_seats.min(SEAT_LIMIT);
        let seats = config.players.get_or_insert(USUAL_SEATS);
        widgets::number_choice(ui, "Players", seats, 1..=seat_limit);
        widgets::skill_choice(ui, config.skill.get_or_insert_default());

        if self.kind == MatchKind::Hosted {
            // One seat is the host's.
            config.bots = config.bots.min(*seats - 1);
            widgets::number_choice(ui, "Of those, bots", &mut config.bots, 0..*seats);
            widgets::net_mode_choice(ui, config.net.get_or_insert(program.info().net), program);
            widgets::text_field(ui, "Your name", &mut launcher.settings.current.name, "");
            widgets::password_field(ui, config.password.get_or_insert_default());
            if !IS_PAGE {
                widgets::text_field(ui, "UDP port", &mut self.listen, "port or address:port");
            }
        }
    }

    pub fn start_new(&self, state: &mut AppState) -> Option<Scene> {
        self.start(state, &self.config)
    }

    /// Goes on with a saved match, which says for itself how it is played.
    pub fn start_saved(&self, state: &mut AppState, save: PathBuf) -> Option<Scene> {
        let config = MatchConfig {
            load: Some(save),
            bots: self.config.bots,
            password: self.config.password.clone(),
            ..MatchConfig::default()
        };
        self.start(state, &config)
    }

    fn start(&self, state: &mut AppState, config: &MatchConfig) -> Option<Scene> {
        let venue = match self.kind {
            MatchKind::Local => {
                state.last_local_config = Some(self.config.clone());
                Venue::Local
            }
            MatchKind::Hosted => {
                state.last_hosted_config = Some(self.config.clone());
                self.online_venue(&mut state.launcher.settings.current)
            }
        };
        let launched = Driver::host(&mut state.launcher, &mut state.devtools, config, &venue);
        enter_lobby(state, launched)
    }

    /// A bare port goes into the settings, for later matches too.
    fn online_venue(&self, settings: &mut Settings) -> Venue {
        if let Ok(port) = self.listen.trim().parse() {
            settings.network.udp_port = port;
            return Venue::Online { listen: None, code: false };
        }
        Venue::Online { listen: Some(self.listen.clone()), code: false }
    }
}

fn usual_config(launcher: &Launcher, kind: MatchKind) -> MatchConfig {
    let info = launcher.program.info();
    let plays_alone = info.cooperative && kind == MatchKind::Local;
    let seats = if plays_alone { 1 } else { info.max_seats.min(USUAL_SEATS) };
    MatchConfig { players: Some(seats), ..MatchConfig::default() }
}

fn map_title(map: &Option<String>) -> String {
    match map {
        Some(map) => title_case(&paths::stem(Path::new(map))),
        None => "The usual".into(),
    }
}
