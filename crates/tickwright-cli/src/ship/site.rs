//! The files of a game's site.

use super::bindings::{Bindings, MODULE};
use super::project::{ICON_PATHS, Project};
use super::{Files, extension, file_name, files_in, read};
use crate::error::Error;
use serde_json::json;
use xxhash_rust::xxh3::Xxh3;

pub const INDEX: &str = "index.html";

/// The engine's part of a site.
pub struct Page {
    /// [`INDEX`], with its blanks.
    template: String,
    scripts_and_styles: Files,
    default_icon: Vec<u8>,
}

pub struct Site {
    pub index: String,
    /// Named after its contents, so that a browser's cache never mixes two builds.
    pub folder_name: String,
    pub folder: Files,
}

impl Page {
    pub fn read(project: &Project) -> Result<Self, Error> {
        let template = String::from_utf8_lossy(&read(&project.page_folder.join(INDEX))?).into();
        let mut scripts_and_styles = Files::new();
        for path in files_in(&project.page_folder)? {
            if matches!(extension(&path).as_str(), "js" | "css") {
                scripts_and_styles.insert(file_name(&path), read(&path)?);
            }
        }
        Ok(Self { template, scripts_and_styles, default_icon: read(&project.default_icon())? })
    }

    pub fn into_site(self, title: &str, bindings: Bindings, relay: Option<&str>) -> Site {
        let mut folder = self.scripts_and_styles;
        folder.extend(bindings.code);

        let mut icon_name = "icon.svg".to_string();
        let mut icon = self.default_icon;
        let mut embedded = bindings.embedded;
        // Backwards, so that the preferred one is left.
        for path in ICON_PATHS.into_iter().rev() {
            if let Some(contents) = embedded.remove(path) {
                icon_name = file_name(path.as_ref());
                icon = contents;
            }
        }
        folder.insert(icon_name.clone(), icon);

        // Numbered, since a sound's own name may not suit a URL.
        let mut sounds = Vec::new();
        for (path, contents) in embedded {
            let url = format!("sounds/{}.{}", sounds.len(), extension(&path));
            sounds.push(json!({ "path": path, "url": url }));
            folder.insert(url, contents);
        }
        let wasm_bytes = folder[MODULE].len();
        let description = json!({ "wasmBytes": wasm_bytes, "relay": relay, "sounds": sounds });
        folder.insert("game.json".into(), format!("{description:#}\n").into());

        let folder_name = format!("game-{:016x}", hash(&folder));
        let index = self
            .template
            .replace("{{folder}}", &folder_name)
            .replace("{{icon}}", &icon_name)
            .replace("{{title}}", &escape_html(title));
        Site { index, folder_name, folder }
    }
}

fn hash(files: &Files) -> u64 {
    let mut hasher = Xxh3::new();
    for (path, contents) in files {
        hasher.update(format!("{path}\0{}\0", contents.len()).as_bytes());
        hasher.update(contents);
    }
    hasher.digest()
}

fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site(title: &str, embedded: &[(&str, &str)]) -> Site {
        let page = Page {
            template: "{{title}}|{{icon}}".into(),
            scripts_and_styles: Files::new(),
            default_icon: "default".into(),
        };
        let mut bindings = Bindings { code: Files::new(), embedded: Files::new() };
        bindings.code.insert(MODULE.into(), "module".into());
        for &(path, contents) in embedded {
            bindings.embedded.insert(path.into(), contents.into());
        }
        page.into_site(title, bindings, None)
    }

    #[test]
    fn a_title_stays_text() {
        let site = site("<b a='\"'>&{{icon}}", &[]);
        assert_eq!(site.index, "&lt;b a=&#39;&quot;&#39;&gt;&amp;{{icon}}|icon.svg");
    }

    #[test]
    fn the_icon_is_the_games_svg_or_its_png_or_the_default() {
        let svg = (ICON_PATHS[0], "svg");
        let png = (ICON_PATHS[1], "png");
        assert_eq!(site("", &[]).folder["icon.svg"], b"default");
        assert_eq!(site("", &[png]).folder["icon.png"], b"png");
        assert_eq!(site("", &[png]).index, "|icon.png");

        let both = site("", &[png, svg]).folder;
        assert_eq!(both["icon.svg"], b"svg");
        assert_eq!(Vec::from_iter(both.keys()), ["game.json", MODULE, "icon.svg"]);
    }

    #[test]
    fn the_folder_is_named_after_all_that_it_holds() {
        let name = |music| site("", &[("assets/sounds/music/a.ogg", music)]).folder_name;
        assert_eq!(name("one"), name("one"));
        assert_ne!(name("one"), name("two"));
    }
}
