//! Choosing mods for a match, and agreeing to a host's.

use super::{Scene, Shell, files, setup};
use crate::client::widgets::{
    back_button, button, default_button, entry, escaped, focus_by_default, message, panel,
    scrolling,
};
use egui::{RichText, Ui};
use std::path::PathBuf;
use tickwright_mods::{Finding, Mod, Survey};
use tickwright_sim::{MapChoice, Setup};

pub struct List {
    folder: PathBuf,
    /// Each with its title.
    mods: Vec<(PathBuf, String)>,
    setup: setup::Form,
}

impl List {
    pub fn new(shell: &Shell, setup: setup::Form) -> Self {
        let (folder, mut paths) = shell.launcher.shelf.installed();
        let chosen = shell.launcher.shelf.choice().paths;
        paths.retain(|path| !chosen.contains(path));
        // One that does not open is listed too, and says why when it is picked.
        let titled = |path: PathBuf| match shell.launcher.shelf.files().open(&path) {
            Ok(it) if !it.selectable && !chosen.contains(&path) => None,
            Ok(Mod { title, category: Some(category), .. }) => {
                Some((path, format!("{title} ({category})")))
            }
            Ok(it) => Some((path, it.title)),
            Err(_) => Some((path.clone(), files::stem(&path))),
        };
        let mut mods: Vec<_> = chosen.iter().cloned().chain(paths).filter_map(titled).collect();
        mods.sort_by_key(|(_, title)| title.to_lowercase());
        Self { folder, mods, setup }
    }

    pub fn show(&mut self, ui: &mut Ui, shell: &mut Shell) -> Option<Scene> {
        panel(ui, "Mods", 520.0, |ui| {
            let mut chosen = shell.launcher.shelf.choice().paths;
            let mut picked = None;
            scrolling(380.0).show(ui, |ui| {
                for (path, title) in &self.mods {
                    let short: String = title.chars().take(44).collect();
                    if focus_by_default(entry(
                        ui,
                        &short,
                        if chosen.contains(path) { "On" } else { "Off" },
                    ))
                    .clicked()
                    {
                        picked = Some(path.clone());
                    }
                }
            });
            if let Some(path) = picked {
                if chosen.extract_if(.., |it| *it == path).count() == 0 {
                    chosen.push(path);
                }
                shell.message = match shell.launcher.shelf.open(chosen) {
                    Ok(()) => first_finding(shell),
                    Err(error) => Some((error.to_string(), true)),
                };
            }
            ui.label(
                RichText::new(format!(
                    "Put a mod's folder or zip file in {}",
                    self.folder.display()
                ))
                .small()
                .weak(),
            );
            let back = back_button(ui, "Back");
            message(ui, &shell.message);
            back.then(|| Scene::Setup(self.setup.clone().with_maps(shell)))
        })
    }
}

/// The worst of what the game makes of the chosen mods, and whether that is a failure.
fn first_finding(shell: &Shell) -> Option<(String, bool)> {
    let program = &*shell.launcher.program;
    let files = shell.launcher.shelf.files();
    let mut survey = Survey::new(&files, program);
    if let Err(error) = survey.load(&Setup::new(MapChoice::Any, program.info().max_seats.min(2))) {
        return Some((error.to_string(), true));
    }
    let findings = survey.account().findings;
    let (first, rest) = findings.split_first()?;
    let text = match rest.len() {
        0 => first.text().into(),
        more => format!("{}\n`mod check` lists {more} more.", first.text()),
    };
    Some((text, matches!(first, Finding::Mistake(_))))
}

/// Asks whether to take the mods of a host that has others.
pub fn ask(ui: &mut Ui, shell: &mut Shell, differences: &str, bytes: u64) -> Option<Scene> {
    panel(ui, "This match has other mods", 480.0, |ui| {
        ui.label(format!(
            "{}{}.",
            differences.chars().take(1).collect::<String>().to_uppercase(),
            differences.chars().skip(1).collect::<String>()
        ));
        ui.weak("Mods are pictures, sounds, data and scripts that can reach nothing outside the match. Your own stay as they are.");
        ui.add_space(8.0);
        let label = match bytes {
            0 => "Join with the host's mods".into(),
            _ => format!("Download {} kB and join", bytes.div_ceil(1000)),
        };
        let accept = default_button(ui, &label);
        let cancel = button(ui, "Cancel").clicked();
        message(ui, &shell.message);
        if accept {
            let game = shell.launcher.join_with_mods();
            return Some(if shell.enter(game) { Scene::lobby() } else { Scene::Menu });
        }
        (cancel || escaped(ui)).then_some(Scene::Menu)
    })
}
