//! Finding what in a stage or a blueprint has no effect.

use super::parts::{Death, Guns, Parts, Sprite};
use super::{Data, Stage, Wave};
use std::collections::BTreeSet;
use tickwright::data::{Blueprint, Files, unknown_name};

/// The pictures that every scenery has.
const BACKDROP: [&str; 3] = ["far", "near", "landmark"];

struct Lint<'a> {
    files: &'a dyn Files,
    data: &'a Data,
    pictures: BTreeSet<String>,
    sounds: BTreeSet<String>,
    /// The folders that have a backdrop.
    sceneries: BTreeSet<String>,
}

/// Reports it to `files`. With `is_from_file`, the stage's name is its path.
pub fn check(files: &dyn Files, data: &Data, is_from_file: bool) {
    let pictures = asset_names(files, "assets/textures");
    let folders = pictures.iter().filter_map(|name| name.rsplit_once('/'));
    let sceneries = folders.filter(|(_, name)| BACKDROP.contains(name)).map(|it| it.0.into());
    let lint = Lint {
        files,
        data,
        sceneries: sceneries.collect(),
        pictures,
        sounds: asset_names(files, "assets/sounds"),
    };
    for (name, stage) in &data.stages {
        lint.stage(&if is_from_file { name.clone() } else { format!("stages/{name}.json") }, stage);
    }
    for (blueprint, name) in data.blueprints.iter() {
        lint.blueprint(&format!("blueprint `{name}`"), blueprint);
    }
}

/// An animation goes by its name too.
fn asset_names(files: &dyn Files, folder: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for path in files.list(folder) {
        if let Some((name, _)) = path[folder.len() + 1..].rsplit_once('.') {
            names.extend([name, name.strip_suffix(".0").unwrap_or(name)].map(String::from));
        }
    }
    names
}

impl Lint<'_> {
    fn mistake(&self, place: &str, why: &str) {
        self.files.report_mistake(&format!("{place}: {why}"));
    }

    fn stage(&self, path: &str, stage: &Stage) {
        let scenery = stage.scenery.to_lowercase();
        if self.sceneries.contains(&scenery) {
            for name in BACKDROP {
                self.picture(path, &format!("{scenery}/{name}"));
            }
            for name in self.scenic_pictures(stage) {
                self.picture(path, &format!("{scenery}/{}", name.to_lowercase()));
            }
            if !self.sounds.contains(&format!("music/{scenery}")) {
                self.files.report_warning(&format!("{path}: there is no sound `music/{scenery}`"));
            }
        } else {
            let known = self.sceneries.iter().map(String::as_str);
            self.mistake(path, &unknown_name("scenery", &stage.scenery, known));
        }
        let end = format!("the stage's {} seconds are over", stage.seconds.0);
        for (at, wave) in stage.waves.iter().enumerate() {
            let place = format!("{path}: waves[{at}]");
            let last = wave.at.ticks() + wave.every.ticks() * u64::from(wave.count.max(1) - 1);
            if wave.at.ticks() >= stage.seconds.ticks() {
                self.mistake(&place, &format!("it never comes, since at {} {end}", wave.at.0));
            } else if wave.spawn.is_none() && wave.or.is_empty() {
                self.mistake(&place, "it has nothing to `spawn`");
            } else if last >= stage.seconds.ticks() {
                self.files.report_warning(&format!("{place}: {end} before all of it has come"));
            }
        }
        for (at, time) in stage.checkpoints.iter().enumerate() {
            // A boss's fight goes on past the end, and may have checkpoints of its own.
            if stage.boss.is_none() && time.ticks() > stage.seconds.ticks() {
                let place = format!("{path}: checkpoints[{at}]");
                self.mistake(&place, &format!("it is never reached, since at {} {end}", time.0));
            }
        }
    }

    /// Each NAME of a `*/NAME` among what the waves and the boss are drawn with.
    fn scenic_pictures(&self, stage: &Stage) -> BTreeSet<&str> {
        let kinds = |wave: &Wave| [&wave.or, wave.spawn.as_slice(), wave.then.as_slice()].concat();
        let blueprints = stage.waves.iter().flat_map(kinds).chain(stage.boss);
        let sprites = blueprints.filter_map(|it| self.data.blueprints.get::<Sprite>(it));
        sprites.filter_map(|sprite| sprite.texture.strip_prefix("*/")).collect()
    }

    fn blueprint(&self, place: &str, blueprint: Blueprint) {
        let blueprints = &self.data.blueprints;
        if let Some(sprite) = blueprints.get::<Sprite>(blueprint)
            && !sprite.texture.starts_with('*')
        {
            self.picture(place, &sprite.texture.to_lowercase());
        }
        if let Some(death) = blueprints.get::<Death>(blueprint)
            && let cue = death.cue.to_lowercase()
            && !cue.is_empty()
            && !is_among(&cue, &self.sounds)
        {
            let known: Vec<_> = self.sounds.iter().map(String::as_str).collect();
            self.files.report_unknown(&format!("{place}: there is no sound `{cue}`"), &cue, &known);
        }
        let guns = blueprints.get::<Guns>(blueprint);
        if guns.is_some_and(|guns| guns.0.iter().any(|gun| gun.shot.is_none())) {
            self.mistake(place, "one of its `guns` has no `shot`");
        }
        let parts = blueprints.get::<Parts>(blueprint);
        if parts.is_some_and(|parts| parts.0.iter().any(|it| it.blueprint.is_none())) {
            self.mistake(place, "one of its `parts` has no `blueprint`");
        }
    }

    fn picture(&self, place: &str, name: &str) {
        if !is_among(name, &self.pictures) {
            let known = self.pictures.iter().map(String::as_str);
            self.mistake(place, &unknown_name("picture", name, known));
        }
    }
}

/// A mod's assets outside of the usual folders go by their paths, and are taken on trust.
fn is_among(name: &str, assets: &BTreeSet<String>) -> bool {
    assets.contains(name) || name.starts_with("mods/")
}
