use super::{Scene, Shell, files, mods};
use crate::cli::MatchOptions;
use crate::client::widgets::{
    back_button, button, choice, default_button, entry, field, message, net_mode, panel,
    secret_field, skill, title_case, variant,
};
use crate::run::Venue;
use std::path::PathBuf;

/// The menu offers no more seats than this; the command line does.
const MOST_SEATS: u16 = 16;

#[derive(Clone)]
pub struct Form {
    online: bool,
    options: MatchOptions,
    /// The game's maps by name, and the player's by path.
    maps: Vec<Option<String>>,
    /// A port, or an address and a port.
    listen: String,
}

impl Form {
    pub fn new(shell: &Shell, online: bool) -> Self {
        let info = shell.launcher.program.info();
        Self {
            online,
            options: shell.choices[usize::from(online)].clone().unwrap_or(MatchOptions {
                players: Some(if info.cooperative && !online { 1 } else { info.max_seats.min(2) }),
                ..MatchOptions::default()
            }),
            maps: Vec::new(),
            listen: shell.launcher.settings.current.network.udp_port.to_string(),
        }
        .with_maps(shell)
    }

    /// Lists the maps again, since mods add to them.
    pub fn with_maps(mut self, shell: &Shell) -> Self {
        let built_in = shell.launcher.maps().into_iter();
        let own = files::newest_first(&shell.launcher.home.path("maps"), "json");
        let own = own.into_iter().map(|path| path.display().to_string());
        self.maps = [None].into_iter().chain(built_in.chain(own).map(Some)).collect();
        self.options.map.take_if(|map| !self.maps.contains(&Some(map.clone())));
        self
    }

    pub fn show(&mut self, ui: &mut egui::Ui, shell: &mut Shell) -> Option<Scene> {
        let title = match shell.launcher.program.info().cooperative {
            _ if self.online => "Host a match",
            true => "Play alone or with bots",
            false => "Play against bots",
        };
        panel(ui, title, 440.0, |ui| {
            self.show_options(ui, shell);
            let chosen = match shell.launcher.shelf.files().mods() {
                [] => "None".into(),
                [only] => only.title.chars().take(28).collect(),
                all => format!("{} chosen", all.len()),
            };
            let mods = entry(ui, "Mods", &chosen).clicked();
            ui.add_space(8.0);
            let start = default_button(ui, "Start");
            let load = button(ui, "Load a saved match").clicked();
            let back = back_button(ui, "Back");
            message(ui, &shell.message);
            let started = start.then(|| self.start(shell, None)).flatten();
            started
                .or_else(|| mods.then(|| Scene::Mods(mods::List::new(shell, self.clone()))))
                .or(load.then(|| Scene::Files(files::List::saves(shell, self.clone()))))
                .or(back.then_some(Scene::Menu))
        })
    }

    fn show_options(&mut self, ui: &mut egui::Ui, shell: &mut Shell) {
        let options = &mut self.options;
        if self.maps.len() > 1 {
            let name = |map: &Option<String>| {
                map.as_ref()
                    .map_or("The usual".into(), |map| title_case(&files::stem(map.as_ref())))
            };
            choice(ui, "Map", &mut options.map, &self.maps, name);
        }
        variant(ui, &mut options.variant, &*shell.launcher.program);
        let seats: Vec<u16> =
            (1..=shell.launcher.program.info().max_seats.min(MOST_SEATS)).collect();
        let players = options.players.get_or_insert(2);
        choice(ui, "Players", players, &seats, u16::to_string);
        skill(ui, options.skill.get_or_insert_default());
        if self.online {
            options.bots = options.bots.min(*players - 1);
            choice(
                ui,
                "Of those, bots",
                &mut options.bots,
                &(0..*players).collect::<Vec<_>>(),
                u16::to_string,
            );
            let program = &*shell.launcher.program;
            net_mode(ui, options.net.get_or_insert(program.info().net), program);
            field(ui, "Your name", &mut shell.launcher.settings.current.name, "");
            secret_field(ui, "Password", options.password.get_or_insert_default());
            field(ui, "UDP port", &mut self.listen, "port or address:port");
        }
    }

    /// Starts a new match, or the one saved at `load`.
    pub fn start(&self, shell: &mut Shell, load: Option<PathBuf>) -> Option<Scene> {
        shell.choices[usize::from(self.online)] = Some(self.options.clone());
        let port = self.listen.trim().parse().ok();
        let network = &mut shell.launcher.settings.current.network;
        network.udp_port = port.unwrap_or(network.udp_port);
        let online = Venue::Online(port.is_none().then(|| self.listen.clone()));
        let mut options = self.options.clone();
        if load.is_some() {
            // The save says how the match is played.
            options = MatchOptions {
                load,
                bots: options.bots,
                password: options.password,
                ..Default::default()
            };
        }
        let game = shell.launcher.start(&options, &if self.online { online } else { Venue::Local });
        shell.enter(game).then(Scene::lobby)
    }
}
