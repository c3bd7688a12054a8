//! Finding what in a stage or a blueprint has no effect.

use super::components::{Death, Guns, Parts, Sprite};
use super::{Data, Stage};
use std::collections::BTreeSet;
use tickwright::data::{Blueprint, Files, MapChoice, unknown_name};

/// The sprites that every scenery has.
const BACKDROP: [&str; 3] = ["far", "near", "landmark"];

struct Lint<'a> {
    files: &'a dyn Files,
    data: &'a Data,
    sprites: BTreeSet<String>,
    sounds: BTreeSet<String>,
    /// The folders that have a backdrop.
    sceneries: BTreeSet<String>,
}

/// Reports what it finds to `files`.
pub fn check(files: &dyn Files, data: &Data, map: &MapChoice) {
    let sprites = asset_names(files, "assets/textures");
    let sounds = asset_names(files, "assets/sounds");
    let sceneries = scenery_names(&sprites);
    let lint = Lint { files, data, sprites, sounds, sceneries };

    for (name, stage) in &data.stages {
        let path = match map {
            MapChoice::File { path, .. } => path.clone(),
            _ => format!("stages/{name}.json"),
        };
        lint.check_scenery(&path, stage);
        lint.check_timing(&path, stage);
    }
    for (blueprint, name) in data.blueprints.iter() {
        lint.check_blueprint(&format!("blueprint `{name}`"), blueprint);
    }
}

/// The name of each file in `folder`, and of each animation that has a frame 0 there.
fn asset_names(files: &dyn Files, folder: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for path in files.list(folder) {
        let within_folder = &path[folder.len() + 1..];
        let Some((name, _extension)) = within_folder.rsplit_once('.') else { continue };
        names.insert(name.to_string());
        if let Some(animation) = name.strip_suffix(".0") {
            names.insert(animation.to_string());
        }
    }
    names
}

fn scenery_names(sprites: &BTreeSet<String>) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for sprite in sprites {
        if let Some((folder, name)) = sprite.rsplit_once('/')
            && BACKDROP.contains(&name)
        {
            names.insert(folder.to_string());
        }
    }
    names
}

impl Lint<'_> {
    fn report_mistake(&self, place: &str, message: &str) {
        self.files.report_mistake(&format!("{place}: {message}"));
    }

    fn check_scenery(&self, path: &str, stage: &Stage) {
        let scenery = stage.scenery.to_lowercase();
        if !self.sceneries.contains(&scenery) {
            let known = self.sceneries.iter().map(String::as_str);
            self.report_mistake(path, &unknown_name("scenery", &stage.scenery, known));
            return;
        }

        for name in BACKDROP {
            self.check_sprite(path, &format!("{scenery}/{name}"));
        }
        for name in self.scenery_sprites(stage) {
            self.check_sprite(path, &format!("{scenery}/{}", name.to_lowercase()));
        }
        if !self.sounds.contains(&format!("music/{scenery}")) {
            self.files.report_warning(&format!("{path}: there is no sound `music/{scenery}`"));
        }
    }

    fn check_timing(&self, path: &str, stage: &Stage) {
        let end = stage.seconds.ticks();
        let is_over = format!("the stage's {} seconds are over", stage.seconds.0);

        for (index, wave) in stage.waves.iter().enumerate() {
            let place = format!("{path}: waves[{index}]");
            let first = wave.at.ticks();
            let last = first + wave.every.ticks() * u64::from(wave.count.saturating_sub(1));
            if first >= end {
                let message = format!("it never comes, since at {} {is_over}", wave.at.0);
                self.report_mistake(&place, &message);
            } else if wave.spawn.is_none() && wave.or.is_empty() {
                self.report_mistake(&place, "it has nothing to `spawn`");
            } else if last >= end {
                self.files.report_warning(&format!("{place}: {is_over} before all of it has come"));
            }
        }

        for (index, time) in stage.checkpoints.iter().enumerate() {
            // A boss's fight goes on past the end, and may have checkpoints of its own.
            if stage.boss.is_none() && time.ticks() > end {
                let message = format!("it is never reached, since at {} {is_over}", time.0);
                self.report_mistake(&format!("{path}: checkpoints[{index}]"), &message);
            }
        }
    }

    /// Each NAME of a `*/NAME` among the sprites of the stage's waves and its boss.
    fn scenery_sprites(&self, stage: &Stage) -> BTreeSet<&str> {
        let mut used: Vec<Blueprint> = Vec::new();
        for wave in &stage.waves {
            used.extend(&wave.or);
            used.extend(wave.spawn);
            used.extend(wave.then);
        }
        used.extend(stage.boss);

        used.into_iter()
            .filter_map(|blueprint| self.data.blueprints.get::<Sprite>(blueprint))
            .filter_map(|sprite| sprite.texture.strip_prefix("*/"))
            .collect()
    }

    fn check_blueprint(&self, place: &str, blueprint: Blueprint) {
        let blueprints = &self.data.blueprints;
        if let Some(sprite) = blueprints.get::<Sprite>(blueprint)
            && !sprite.texture.starts_with('*')
        {
            self.check_sprite(place, &sprite.texture.to_lowercase());
        }
        if let Some(death) = blueprints.get::<Death>(blueprint)
            && !death.cue.is_empty()
        {
            self.check_sound(place, &death.cue.to_lowercase());
        }
        if let Some(Guns(guns)) = blueprints.get(blueprint)
            && guns.iter().any(|gun| gun.shot.is_none())
        {
            self.report_mistake(place, "one of its `guns` has no `shot`");
        }
        if let Some(Parts(parts)) = blueprints.get(blueprint)
            && parts.iter().any(|part| part.blueprint.is_none())
        {
            self.report_mistake(place, "one of its `parts` has no `blueprint`");
        }
    }

    fn check_sprite(&self, place: &str, name: &str) {
        if !is_known(name, &self.sprites) {
            let known = self.sprites.iter().map(String::as_str);
            self.report_mistake(place, &unknown_name("sprite", name, known));
        }
    }

    fn check_sound(&self, place: &str, name: &str) {
        if !is_known(name, &self.sounds) {
            let known: Vec<_> = self.sounds.iter().map(String::as_str).collect();
            let message = format!("{place}: there is no sound `{name}`");
            self.files.report_unknown(&message, name, &known);
        }
    }
}

/// A mod's assets outside of the usual folders go by their paths, and are not checked.
fn is_known(name: &str, assets: &BTreeSet<String>) -> bool {
    assets.contains(name) || name.starts_with("mods/")
}
