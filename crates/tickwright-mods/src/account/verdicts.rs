//! Deciding what became of each file, from what a survey has noted.

use super::assets::{Asset, BLUEPRINTS, Names, PICTURES, SOUNDS};
use super::mentions::{links_of_svg, run_by, strings_of_file, strings_of_json};
use super::paths::{KnownPaths, file_name, stem};
use super::{Entry, Survey, UNNAMED, Verdict};
use crate::package::listing::{ABOUT, Kind, Omission, TITLE};
use crate::vfs::normalise;
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use tickwright_sim::{Layer, SCRIPT};

/// Among a game's files, those for modders to copy.
const MODDING: &str = "modding/";
/// The picture of a mod that sites for mods show.
const PREVIEW: &str = "preview";
/// What the menus use, if it exists.
const MENUS: [&str; 4] = ["logo", "click", "hover", "music/menu"];

pub struct Judge<'a> {
    survey: &'a Survey<'a>,
    mods: Vec<Known<'a>>,
    /// The game's own, with no frames.
    game_assets: BTreeSet<Asset>,
    /// The file that each asset comes from in the end: a mod's place and a path, or the game's.
    sources: BTreeMap<Asset, Option<(usize, &'a str)>>,
    /// It takes reading all the data again, so it waits until a new asset needs it.
    names: OnceCell<Names>,
}

/// What is known of one mod.
struct Known<'a> {
    scripts: BTreeSet<&'a str>,
    descriptions: BTreeSet<&'a str>,
    paths: KnownPaths,
    /// Its files' paths with no extensions, each with its kind.
    stems: BTreeSet<(Option<Kind>, &'a str)>,
}

impl<'a> Judge<'a> {
    pub fn new(survey: &'a Survey<'a>) -> Self {
        let mut game_paths: BTreeSet<String> = survey.files.game().paths().into_iter().collect();
        game_paths.retain(|path| !path.starts_with(MODDING));
        let assets = game_paths.iter().filter_map(|path| Asset::at("", path));
        let mut sources: BTreeMap<_, _> = assets.map(|asset| (asset, None)).collect();
        let game_assets = sources.keys().map(|asset| asset.with_frame(None)).collect();
        let maps = normalise(survey.program.info().maps);
        let folders = [
            (Kind::Picture, PICTURES),
            (Kind::Sound, SOUNDS),
            (Kind::Data, BLUEPRINTS),
            (Kind::Data, &maps),
        ];
        let folders = BTreeSet::from(folders.map(|(kind, folder)| (kind, folder.to_string())));
        let mut mods = Vec::new();
        for (at, it) in survey.mods.iter().enumerate() {
            for path in it.of.files.keys() {
                sources.extend(Asset::at(it.name(), path).map(|it| (it, Some((at, &**path)))));
            }
            let mut paths = game_paths.clone();
            paths.extend([ABOUT, TITLE, SCRIPT].map(String::from));
            paths.extend(it.sought.borrow().iter().filter(|it| !it.starts_with("mods/")).cloned());
            mods.push(Known {
                scripts: run_by(it.of, SCRIPT),
                descriptions: &run_by(it.of, ABOUT) | &run_by(it.of, TITLE),
                paths: KnownPaths::new(paths, folders.clone()),
                stems: it.of.files.keys().map(|path| (Kind::of(path), stem(path))).collect(),
            });
        }
        Self { survey, mods, game_assets, sources, names: OnceCell::new() }
    }

    /// For the mod at this place in the loading order.
    pub fn entries(&self, at: usize) -> Vec<Entry> {
        let it = self.survey.mods[at].of;
        let files = it.files.keys().map(|path| (path, self.verdict(at, path)));
        let omitted = it.omitted.iter().map(|(path, why)| (path, self.omitted(at, path, *why)));
        let entry = |(path, verdict): (&String, Verdict)| Entry {
            owner: it.name().into(),
            path: path.clone(),
            verdict,
        };
        files.chain(omitted).map(entry).collect()
    }

    fn verdict(&self, at: usize, path: &str) -> Verdict {
        let it = &self.survey.mods[at];
        let asset = Asset::at(it.name(), path);
        let later = self.survey.mods[at + 1..].iter().rfind(|later| later.was_read(path));
        match (asset, later) {
            (Some(asset), _) if asset.kind != Kind::Data || it.was_read(path) => {
                self.asset(at, path, &asset)
            }
            _ if it.was_read(path) || self.mods[at].scripts.contains(path) => Verdict::Used,
            _ if self.mods[at].descriptions.contains(path) => Verdict::Descriptive,
            (_, Some(later)) => Verdict::Unused(format!("the mod {} replaces it", later.name())),
            _ if self.is_for_another_match(path) => Verdict::Used,
            _ => self.unused(at, path, "the game does not read it"),
        }
    }

    fn is_for_another_match(&self, path: &str) -> bool {
        let is_untried = |name: &str| !self.survey.tried.contains(name);
        let is_other_variant = |part: &str| {
            let mut variants = self.survey.program.info().variants.iter();
            is_untried(part) && variants.any(|variant| variant.eq_ignore_ascii_case(part))
        };
        (self.survey.map_name(path).is_some() && is_untried(path))
            || stem(path).split('/').any(is_other_variant)
    }

    fn asset(&self, at: usize, path: &str, asset: &Asset) -> Verdict {
        let hider = match asset.frame {
            None => self.sources.get(&asset.with_frame(Some(0))).copied().flatten(),
            Some(_) => None,
        };
        let rivals = [self.sources[asset], hider].into_iter().flatten();
        for (owner, rival) in rivals.filter(|&source| source != (at, path)) {
            let own = self.survey.mods[at].of;
            if owner == at && links_of_svg(own, rival).iter().any(|linked| linked == path) {
                return Verdict::Used;
            } else if owner == at {
                return Verdict::Mistaken(format!(
                    "{rival} has the same name, and is used instead"
                ));
            } else if owner > at {
                let owner = self.survey.mods[owner].name();
                return Verdict::Unused(format!("the mod {owner} replaces it"));
            }
        }
        if let Some(before) = asset.frame.and_then(|frame| frame.checked_sub(1))
            && !self.sources.contains_key(&asset.with_frame(Some(before)))
        {
            return Verdict::Mistaken(format!("it is never shown, as there is no frame {before}"));
        }
        let is_read = asset.kind != Kind::Data && self.survey.mods[at].was_read(path);
        if is_read
            || self.game_assets.contains(&asset.with_frame(None))
            || self.names().has(&asset.name)
        {
            return Verdict::Used;
        }
        if stem(path) == PREVIEW {
            return Verdict::Descriptive;
        }
        let may_be_in_code = !asset.name.starts_with("mods/")
            && self.game_assets.iter().all(|own| own.kind != asset.kind);
        match self.unused(at, path, UNNAMED) {
            Verdict::Unused(_) if may_be_in_code => Verdict::Unnamed,
            verdict => verdict,
        }
    }

    fn omitted(&self, at: usize, path: &str, omission: Omission) -> Verdict {
        match omission {
            Omission::OtherKind => self.unused(at, path, "no file of this kind is read"),
            Omission::BesideTheFolder => self.unused(at, path, "it lies outside the mod's folder"),
            Omission::Link => {
                let why = "it is not a file inside the mod, and no link is followed out of it";
                match Kind::of(path) {
                    None | Some(Kind::Notes) => Verdict::Unused(why.into()),
                    Some(_) => Verdict::Mistaken(why.into()),
                }
            }
        }
    }

    /// For a file that has no effect, for this reason.
    fn unused(&self, at: usize, path: &str, why: &str) -> Verdict {
        let known = &self.mods[at];
        let is_taken = |other: &str| {
            let is_itself = stem(other) == stem(path) && Kind::of(other) == Kind::of(path);
            !is_itself && known.stems.contains(&(Kind::of(other), stem(other)))
        };
        match known.paths.meant(path, is_taken) {
            Some(meant) => Verdict::Mistaken(format!("{why}; did you mean `{meant}`?")),
            None if Kind::of(path) == Some(Kind::Notes) || !file_name(path).contains('.') => {
                Verdict::Descriptive
            }
            None => Verdict::Unused(why.into()),
        }
    }

    fn names(&self) -> &Names {
        self.names.get_or_init(|| {
            let mut names = Names::default();
            for asset in &self.game_assets {
                names.learn(&asset.name);
            }
            for text in self.strings().iter().map(String::as_str).chain(MENUS) {
                names.mention(text);
            }
            names
        })
    }

    /// Every string in the data, and in those of the mods' files that are used.
    fn strings(&self) -> BTreeSet<String> {
        let mut strings = BTreeSet::new();
        for content in &self.survey.loaded {
            let data = serde_json::to_value(self.survey.program.describe(content));
            strings_of_json(&data.unwrap_or_default(), &mut strings);
        }
        for (it, known) in self.survey.mods.iter().zip(&self.mods) {
            for path in it.of.files.keys() {
                let linked = links_of_svg(it.of, path).into_iter();
                strings.extend(linked.filter_map(|to| Some(Asset::at(it.name(), &to)?.name)));
                let is_read = it.was_read(path);
                if !is_read && !known.scripts.contains(&**path) && !self.is_for_another_match(path)
                {
                    continue;
                }
                for text in strings_of_file(it.of, path) {
                    // As in `path .. "/art/gun"`.
                    if text.starts_with(['/', '\\']) {
                        strings.insert(format!("mods/{}{text}", it.name()));
                    }
                    strings.insert(text);
                }
                // Its other frames and its coats go with a picture that the game has read.
                if let Some(asset) = Asset::at(it.name(), path)
                    && asset.kind != Kind::Data
                {
                    strings.insert(asset.name);
                }
            }
        }
        strings
    }
}
