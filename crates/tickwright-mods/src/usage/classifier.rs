//! Deciding what became of each file, from what a tracker has noted.

use super::assets::{Asset, AssetNames, BLUEPRINTS_FOLDER, IMAGES_FOLDER, SOUNDS_FOLDER};
use super::paths::{KnownPaths, stem};
use super::references::{collect_strings, reachable_lua_files, strings_in_file, svg_links};
use super::tracker::TrackedMod;
use super::{FileUsage, UNREFERENCED, Usage, UsageTracker};
use crate::package::listing::{DISPLAY_NAME_FILE, FileKind, MOD_FILE, Omission, ROOT_FILES};
use crate::vfs::{file_name, normalise};
use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use tickwright_sim::{Layer, SCRIPT};

/// Where a game has the files that are only for modders to copy.
const MODDING_FOLDER: &str = "modding/";
/// The image of a mod that sites for mods show.
const PREVIEW: &str = "preview";
/// The assets that the menus use, if they exist.
const MENU_ASSETS: [&str; 5] = ["logo", "icon", "click", "hover", "music/menu"];

pub struct Classifier<'a> {
    tracker: &'a UsageTracker<'a>,
    /// In loading order.
    mods: Vec<IndexedMod<'a>>,
    /// The game's own assets, with no frames.
    game_assets: BTreeSet<Asset>,
    /// The file that each asset comes from in the end.
    sources: BTreeMap<Asset, Source<'a>>,
    /// It takes reading all the data again, so it waits until a new asset needs it.
    asset_names: OnceCell<AssetNames>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Game,
    Mod { index: usize, path: &'a str },
}

/// A mod, with what has been worked out about its files.
struct IndexedMod<'a> {
    /// Its place in the loading order.
    index: usize,
    tracked: &'a TrackedMod<'a>,
    /// The Lua files that its script may run.
    script_files: BTreeSet<&'a str>,
    /// Those that its `mod.lua` and `displayname.lua` may run.
    metadata_files: BTreeSet<&'a str>,
    known_paths: KnownPaths,
    /// Its files' paths with no extensions, each with its kind.
    stems: BTreeSet<(Option<FileKind>, &'a str)>,
}

impl<'a> Classifier<'a> {
    pub fn new(tracker: &'a UsageTracker<'a>) -> Self {
        let mut game_paths: BTreeSet<String> = tracker.files.game().paths().into_iter().collect();
        game_paths.retain(|path| !path.starts_with(MODDING_FOLDER));
        let folders = BTreeSet::from([
            (FileKind::Image, IMAGES_FOLDER.to_string()),
            (FileKind::Sound, SOUNDS_FOLDER.to_string()),
            (FileKind::Data, BLUEPRINTS_FOLDER.to_string()),
            (FileKind::Data, normalise(tracker.program.info().maps)),
        ]);

        let mut game_assets = BTreeSet::new();
        let mut sources = BTreeMap::new();
        for asset in game_paths.iter().filter_map(|path| Asset::at("", path)) {
            game_assets.insert(asset.without_frame());
            sources.insert(asset, Source::Game);
        }

        let mut mods = Vec::new();
        for (index, tracked) in tracker.mods.iter().enumerate() {
            for path in tracked.package.files.keys() {
                if let Some(asset) = Asset::at(tracked.name(), path) {
                    sources.insert(asset, Source::Mod { index, path });
                }
            }
            mods.push(IndexedMod::new(index, tracked, game_paths.clone(), folders.clone()));
        }
        Self { tracker, mods, game_assets, sources, asset_names: OnceCell::new() }
    }

    /// Every file of the mod at this place in the loading order.
    pub fn classify_mod(&self, index: usize) -> Vec<FileUsage> {
        let owner = &self.mods[index];
        let package = owner.tracked.package;
        let file_usage = |path: &str, usage| FileUsage {
            mod_name: package.name().into(),
            path: path.into(),
            usage,
        };

        let mut files = Vec::new();
        for path in package.files.keys() {
            files.push(file_usage(path, self.classify_file(owner, path)));
        }
        for (path, &omission) in &package.omitted {
            files.push(file_usage(path, owner.classify_omitted(path, omission)));
        }
        files
    }

    fn classify_file(&self, owner: &IndexedMod, path: &str) -> Usage {
        let was_read = owner.tracked.was_read(path);
        if let Some(asset) = Asset::at(owner.tracked.name(), path)
            && (asset.kind != FileKind::Data || was_read)
        {
            return self.classify_asset(owner, path, &asset);
        }

        let later_mods = &self.tracker.mods[owner.index + 1..];
        if was_read || owner.script_files.contains(path) {
            Usage::Used
        } else if owner.metadata_files.contains(path) {
            Usage::Descriptive
        } else if let Some(later) = later_mods.iter().rfind(|later| later.was_read(path)) {
            replaced_by(later)
        } else if self.is_for_another_match(path) {
            Usage::Used
        } else {
            owner.classify_unused(path, "the game does not read it")
        }
    }

    /// Whether `path` is that of a map, or belongs to a variant, that has not been loaded.
    fn is_for_another_match(&self, path: &str) -> bool {
        let is_untried = |name: &str| !self.tracker.tried.contains(name);
        let is_variant = |name: &str| {
            let variants = self.tracker.program.info().variants;
            variants.iter().any(|variant| variant.eq_ignore_ascii_case(name))
        };
        let is_other_map = self.tracker.map_name(path).is_some() && is_untried(path);
        is_other_map || stem(path).split('/').any(|part| is_untried(part) && is_variant(part))
    }

    fn classify_asset(&self, owner: &IndexedMod, path: &str, asset: &Asset) -> Usage {
        if let Some(usage) = self.classify_replaced(owner, path, asset) {
            return usage;
        }
        if let Some(frame) = asset.frame
            && let Some(previous) = frame.checked_sub(1)
            && !self.sources.contains_key(&asset.with_frame(previous))
        {
            return Usage::Mistake(format!("it is never shown, as there is no frame {previous}"));
        }

        let was_read = asset.kind != FileKind::Data && owner.tracked.was_read(path);
        let replaces_the_games = self.game_assets.contains(&asset.without_frame());
        if was_read || replaces_the_games || self.asset_names().contains(&asset.name) {
            return Usage::Used;
        }
        if stem(path) == PREVIEW {
            return Usage::Descriptive;
        }

        let may_be_named_in_code = !asset.name.starts_with("mods/")
            && self.game_assets.iter().all(|own| own.kind != asset.kind);
        match owner.classify_unused(path, UNREFERENCED) {
            Usage::Unused(_) if may_be_named_in_code => Usage::Unreferenced,
            usage => usage,
        }
    }

    /// `None` unless another file, of this mod or a later one, takes the asset's place.
    fn classify_replaced(&self, owner: &IndexedMod, path: &str, asset: &Asset) -> Option<Usage> {
        let mut rivals = vec![self.sources[asset]];
        // An animation hides a still image of its name.
        if asset.frame.is_none()
            && let Some(&first_frame) = self.sources.get(&asset.with_frame(0))
        {
            rivals.push(first_frame);
        }

        for rival in rivals {
            let Source::Mod { index, path: rival_path } = rival else { continue };
            if index > owner.index {
                return Some(replaced_by(&self.tracker.mods[index]));
            }
            if index == owner.index && rival_path != path {
                let links = svg_links(owner.tracked.package, rival_path);
                if links.iter().any(|link| link == path) {
                    return Some(Usage::Used);
                }
                let reason = format!("{rival_path} has the same name, and is used instead");
                return Some(Usage::Mistake(reason));
            }
        }
        None
    }

    fn asset_names(&self) -> &AssetNames {
        self.asset_names.get_or_init(|| {
            let mut names = AssetNames::default();
            for asset in &self.game_assets {
                names.add_affixes_of(&asset.name);
            }
            for text in self.all_strings().iter().map(String::as_str).chain(MENU_ASSETS) {
                names.add_reference(text);
            }
            names
        })
    }

    /// Every string in the data, and in those of the mods' files that are used.
    fn all_strings(&self) -> BTreeSet<String> {
        let mut strings = BTreeSet::new();
        for content in &self.tracker.loaded {
            let data = serde_json::to_value(self.tracker.program.describe(content));
            collect_strings(&data.unwrap_or_default(), &mut strings);
        }
        for owner in &self.mods {
            for path in owner.tracked.package.files.keys() {
                self.collect_strings_of_file(owner, path, &mut strings);
            }
        }
        strings
    }

    fn collect_strings_of_file(
        &self,
        owner: &IndexedMod,
        path: &str,
        strings: &mut BTreeSet<String>,
    ) {
        let package = owner.tracked.package;
        for link in svg_links(package, path) {
            if let Some(linked) = Asset::at(package.name(), &link) {
                strings.insert(linked.name);
            }
        }

        let is_used = owner.tracked.was_read(path)
            || owner.script_files.contains(path)
            || self.is_for_another_match(path);
        if !is_used {
            return;
        }
        for text in strings_in_file(package, path) {
            // As in `path .. "/art/gun"`.
            if text.starts_with(['/', '\\']) {
                strings.insert(format!("mods/{}{text}", package.name()));
            }
            strings.insert(text);
        }
        // An image that the game has read brings its other frames, and overlays such as `NAME_team`.
        if let Some(asset) = Asset::at(package.name(), path)
            && asset.kind != FileKind::Data
        {
            strings.insert(asset.name);
        }
    }
}

fn replaced_by(later: &TrackedMod) -> Usage {
    Usage::Unused(format!("the mod {} replaces it", later.name()))
}

impl<'a> IndexedMod<'a> {
    /// `paths` and `folders` are where the game has its own files.
    fn new(
        index: usize,
        tracked: &'a TrackedMod<'a>,
        mut paths: BTreeSet<String>,
        folders: BTreeSet<(FileKind, String)>,
    ) -> Self {
        let package = tracked.package;
        paths.extend(ROOT_FILES.map(String::from));
        for path in tracked.missing.borrow().iter() {
            if !path.starts_with("mods/") {
                paths.insert(path.clone());
            }
        }

        let mut metadata_files = reachable_lua_files(package, MOD_FILE);
        metadata_files.extend(reachable_lua_files(package, DISPLAY_NAME_FILE));
        Self {
            index,
            tracked,
            script_files: reachable_lua_files(package, SCRIPT),
            metadata_files,
            known_paths: KnownPaths::new(paths, folders),
            stems: package.files.keys().map(|path| (FileKind::of(path), stem(path))).collect(),
        }
    }

    fn classify_omitted(&self, path: &str, omission: Omission) -> Usage {
        match omission {
            Omission::UnknownKind => self.classify_unused(path, "no file of this kind is read"),
            Omission::OutsideRoot => self.classify_unused(path, "it lies outside the mod's folder"),
            Omission::Link => {
                let reason = "it is not a file inside the mod, and no link is followed out of it";
                match FileKind::of(path) {
                    None | Some(FileKind::Notes) => Usage::Unused(reason.into()),
                    Some(_) => Usage::Mistake(reason.into()),
                }
            }
        }
    }

    /// For a file that has no effect, for this reason: a mistake if it seems meant for another path.
    fn classify_unused(&self, path: &str, reason: &str) -> Usage {
        let is_taken = |other: &str| {
            let is_itself = stem(other) == stem(path) && FileKind::of(other) == FileKind::of(path);
            !is_itself && self.stems.contains(&(FileKind::of(other), stem(other)))
        };
        if let Some(meant) = self.known_paths.suggest(path, is_taken) {
            Usage::Mistake(format!("{reason}; did you mean `{meant}`?"))
        } else if FileKind::of(path) == Some(FileKind::Notes) || !file_name(path).contains('.') {
            Usage::Descriptive
        } else {
            Usage::Unused(reason.into())
        }
    }
}
