//! The options of a match as rows, wherever it is set up: here, on a server or in a lobby.

use crate::session::text::{map_title, title_case};
use crate::session::{About, MatchSetup, Session, SetupLimits, widgets};
use crate::{Mode, Skill};
use egui::{Sides, Ui};

/// The menus offer no more seats than this; the command line does.
const SEAT_LIMIT: u16 = 16;
const USUAL_SEATS: u16 = 2;
const SKILLS: [Skill; 3] = [Skill::Easy, Skill::Normal, Skill::Hard];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatchKind {
    Local,
    Online,
}

/// Shows a row to change each option. Returns whether the player has changed any.
pub fn edit(
    ui: &mut Ui,
    session: &Session,
    setup: &mut MatchSetup,
    limits: &SetupLimits,
    kind: MatchKind,
) -> bool {
    let about = session.about();
    let most_seats = limits.max_seats.min(SEAT_LIMIT);
    let own_seats = session.player_count().min(most_seats);
    let plays_alone = about.is_cooperative && kind == MatchKind::Local;
    let usual_seats = if plays_alone { 1 } else { USUAL_SEATS.min(most_seats) };
    let mut seats = setup.seats.unwrap_or(usual_seats).max(own_seats);
    let mut skill = setup.skill.unwrap_or_default();
    let mut mode = setup.net.unwrap_or(about.net);
    setup.seats = Some(seats);
    setup.bots = setup.bots.min(seats - own_seats);
    let before = setup.clone();

    if !limits.maps.is_empty() {
        edit_map(ui, &mut setup.map, &limits.maps);
    }
    edit_variant(ui, &mut setup.variant, about.variants);
    edit_own_options(ui, setup, &about);
    widgets::number_choice(ui, "Players", &mut seats, own_seats..=most_seats);
    setup.seats = Some(seats);
    setup.bots = setup.bots.min(seats - own_seats);
    if kind == MatchKind::Online {
        widgets::number_choice(ui, "Of those, bots", &mut setup.bots, 0..=seats - own_seats);
    }

    widgets::choice(ui, "Bots play", &mut skill, &SKILLS, skill_title);
    if skill != setup.skill.unwrap_or_default() {
        setup.skill = Some(skill);
    }
    if kind == MatchKind::Online {
        widgets::choice(ui, "Netcode", &mut mode, &about.net_modes, mode_title);
        if mode != setup.net.unwrap_or(about.net) {
            setup.net = Some(mode);
        }
    }
    *setup != before
}

fn edit_map(ui: &mut Ui, map: &mut Option<String>, offered: &[String]) {
    let mut maps = vec![None];
    maps.extend(offered.iter().cloned().map(Some));
    widgets::choice(ui, "Map", map, &maps, |map| map_title(map.as_deref()));
}

/// `None` is the game's first variant.
fn edit_variant(ui: &mut Ui, variant: &mut Option<String>, all: &[&str]) {
    let Some((first, others)) = all.split_first() else { return };
    let mut variants = vec![None];
    for &other in others {
        variants.push(Some(other.to_string()));
    }
    widgets::choice(ui, "Rules", variant, &variants, |variant| {
        title_case(variant.as_deref().unwrap_or(first))
    });
}

fn edit_own_options(ui: &mut Ui, setup: &mut MatchSetup, about: &About) {
    for option in about.options {
        let before = chosen(setup, option.name, option.choices);
        let mut choice = before;
        widgets::choice(ui, option.label, &mut choice, option.choices, |name| title_case(name));
        if choice != before {
            setup.options.insert(option.name.into(), choice.into());
        }
    }
}

/// The first of the choices is the default.
fn chosen(setup: &MatchSetup, name: &str, choices: &[&'static str]) -> &'static str {
    let named =
        choices.iter().find(|&&choice| setup.options.get(name).is_some_and(|set| set == choice));
    named.or(choices.first()).copied().unwrap_or_default()
}

/// Shows the options of an online match to one who cannot change them.
pub fn describe(ui: &mut Ui, session: &Session, setup: &MatchSetup) {
    let about = session.about();
    if setup.map.is_some() || !session.setup_limits().maps.is_empty() {
        show_detail(ui, "Map", &map_title(setup.map.as_deref()));
    }
    if let Some(variant) = setup.variant.as_deref().or(about.variants.first().copied()) {
        show_detail(ui, "Rules", &title_case(variant));
    }
    for option in about.options {
        show_detail(ui, option.label, &title_case(chosen(setup, option.name, option.choices)));
    }
    let skill = skill_title(&setup.skill.unwrap_or_default()).to_lowercase();
    let bots = if setup.bots == 0 { "None".into() } else { format!("{}, {skill}", setup.bots) };
    show_detail(ui, "Bots", &bots);
    show_detail(ui, "Netcode", &mode_title(&setup.net.unwrap_or(about.net)));
}

pub fn show_detail(ui: &mut Ui, label: &str, value: &str) {
    let value = egui::RichText::new(value).font(widgets::bold(17.0));
    Sides::new().shrink_right().truncate().show(ui, |ui| ui.weak(label), |ui| ui.label(value));
}

fn skill_title(skill: &Skill) -> String {
    format!("{skill:?}")
}

fn mode_title(mode: &Mode) -> String {
    format!("{mode:?}")
}
