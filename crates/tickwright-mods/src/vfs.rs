use crate::{Error, LuaData};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use tickwright_sim::{Files, Layer};

const DEFAULT_PRIORITY: f64 = 5.0;
const FILE_LIMIT: u64 = 64 << 20;
const FILE_COUNT_LIMIT: usize = 50_000;

/// The files that a game reads: those built into it, with mod folders over them.
///
/// A folder is listed once, when it is mounted, and only listed files can be read. So no path,
/// whether with `..`, absolute or through a link, leads out of it.
pub struct Vfs {
    layers: Vec<Mount>,
}

struct Mount {
    name: String,
    /// By path in lower case.
    files: BTreeMap<String, Source>,
}

enum Source {
    Embedded(&'static [u8]),
    Disk(PathBuf),
}

impl Vfs {
    /// `embedded` with the folders `mods` over it, in the order of the `Priority` that each one's
    /// `mod.lua` sets, and then of their names.
    pub fn new(
        embedded: impl IntoIterator<Item = (&'static str, &'static [u8])>,
        mods: &[PathBuf],
    ) -> Result<Self, Error> {
        let files =
            embedded.into_iter().map(|(path, bytes)| (normalise(path), Source::Embedded(bytes)));
        let mut ranked = Vec::new();
        for folder in mods {
            let alone = Self { layers: vec![Mount::folder(folder)?] };
            let priority = LuaData::new(&alone, None)?
                .run(&["mod.lua"])?
                .get("Priority")
                .and_then(|number| number.as_f64());
            ranked.extend(
                alone.layers.into_iter().map(|mount| (priority.unwrap_or(DEFAULT_PRIORITY), mount)),
            );
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.name.cmp(&b.1.name)));
        let base = Mount { name: String::new(), files: files.collect() };
        Ok(Self {
            layers: [base].into_iter().chain(ranked.into_iter().map(|(_, mount)| mount)).collect(),
        })
    }
}

impl Files for Vfs {
    fn layers(&self) -> Vec<&dyn Layer> {
        self.layers.iter().map(|mount| mount as &dyn Layer).collect()
    }
}

pub(crate) fn normalise(path: &str) -> String {
    let parts: Vec<&str> =
        path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    parts.join("/").to_lowercase()
}

impl Mount {
    fn folder(folder: &Path) -> Result<Self, Error> {
        let failed = |why: std::io::Error| {
            Error::Data(format!("cannot read the mod folder {}: {why}", folder.display()))
        };
        let root = folder.canonicalize().map_err(failed)?;
        let (mut files, mut pending) = (BTreeMap::new(), vec![root.clone()]);
        while let Some(next) = pending.pop() {
            let mut entries =
                next.read_dir().and_then(Iterator::collect::<Result<Vec<_>, _>>).map_err(failed)?;
            entries.sort_by_key(std::fs::DirEntry::file_name);
            for entry in
                entries.iter().filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'))
            {
                let (path, kind) = (entry.path(), entry.file_type().map_err(failed)?);
                if kind.is_dir() {
                    pending.push(path);
                } else if path
                    .canonicalize()
                    .is_ok_and(|real| real.starts_with(&root) && real.is_file())
                {
                    let inside = path.strip_prefix(&root).expect("it was found under the root");
                    files.insert(normalise(&inside.to_string_lossy()), Source::Disk(path));
                } else {
                    tracing::warn!(
                        "{} is not a file inside its mod, and is ignored",
                        path.display()
                    );
                }
            }
            if files.len() + pending.len() > FILE_COUNT_LIMIT {
                return Err(Error::Data(format!(
                    "the mod folder {} has over {FILE_COUNT_LIMIT} files",
                    folder.display()
                )));
            }
        }
        Ok(Self {
            name: root.file_name().map_or("mod".into(), |name| name.to_string_lossy().into()),
            files,
        })
    }
}

impl Layer for Mount {
    fn name(&self) -> &str {
        &self.name
    }

    fn paths(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    fn read(&self, path: &str) -> Result<Option<Cow<'static, [u8]>>, Error> {
        let file = match self.files.get(&normalise(path)) {
            None => return Ok(None),
            Some(Source::Embedded(bytes)) => return Ok(Some(Cow::Borrowed(bytes))),
            Some(Source::Disk(file)) => file,
        };
        let failed = |why: &dyn std::fmt::Display| {
            Error::Data(format!("cannot read {}: {why}", file.display()))
        };
        if file.metadata().map_err(|why| failed(&why))?.len() > FILE_LIMIT {
            return Err(failed(&format_args!("it is larger than {} MiB", FILE_LIMIT >> 20)));
        }
        Ok(Some(std::fs::read(file).map_err(|why| failed(&why))?.into()))
    }
}
