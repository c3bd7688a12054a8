use super::{Scene, Shell};
use crate::client::widgets::{
    back_button, button, field, focus_by_default, message, panel, secret_field, submitted, toggle,
};
use crate::run::Visit;
use tickwright_net::Errand;

#[derive(Default)]
pub struct Form {
    spectate: bool,
    password: String,
}

impl Form {
    pub fn show(&mut self, ui: &mut egui::Ui, shell: &mut Shell) -> Option<Scene> {
        panel(ui, "Join a match", 440.0, |ui| {
            let settings = &mut shell.launcher.settings.current;
            let address =
                field(ui, "Address", &mut settings.network.last_server, "host:port, or an invite");
            let entered = submitted(&address);
            focus_by_default(address);
            field(ui, "Your name", &mut settings.name, "");
            secret_field(ui, "Password", &mut self.password);
            toggle(ui, "Only watch", &mut self.spectate);
            ui.add_space(8.0);
            let join = button(ui, "Join").clicked() || entered;
            let back = back_button(ui, "Back");
            message(ui, &shell.message);
            if join {
                let text = settings.network.last_server.clone();
                let game = Visit::parse(&text).and_then(|visit| {
                    let errand =
                        if text.contains('/') { visit.errand.clone() } else { Errand::Browse };
                    shell.launcher.join(Visit {
                        errand,
                        spectate: self.spectate,
                        password: Some(self.password.clone()),
                        takes_time: text.contains('/'),
                        ..visit
                    })
                });
                return shell.enter(game).then(Scene::lobby);
            }
            back.then_some(Scene::Menu)
        })
    }
}
