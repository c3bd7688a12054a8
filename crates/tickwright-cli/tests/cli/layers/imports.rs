//! Which modules of a crate use which, read from its source. Tests and comments do not count.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use walkdir::WalkDir;

/// For each module, those that it uses.
type Graph = BTreeMap<String, BTreeSet<String>>;

pub struct Crate {
    /// Each module's code by its path, such as `client::scenes`. The root's path is empty.
    modules: BTreeMap<String, String>,
}

impl Crate {
    pub fn read(source_folder: &Path) -> Self {
        let mut modules = BTreeMap::new();
        for entry in WalkDir::new(source_folder) {
            let path = entry.unwrap().into_path();
            if path.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let relative = path.strip_prefix(source_folder).unwrap().with_extension("");
            let mut names: Vec<&str> = relative.iter().map(|name| name.to_str().unwrap()).collect();
            names.pop_if(|last| matches!(*last, "mod" | "lib"));
            if !names.contains(&"tests") {
                let text = std::fs::read_to_string(&path).unwrap();
                modules.insert(names.join("::"), without_comments_or_tests(&text));
            }
        }
        Self { modules }
    }

    pub fn modules(&self) -> impl Iterator<Item = &str> {
        self.modules.keys().map(String::as_str)
    }

    pub fn modules_that_name(&self, text: &str) -> Vec<&str> {
        self.modules().filter(|module| self.modules[*module].contains(text)).collect()
    }

    /// For each path that `module` spells out, the item of the crate's root that it goes through.
    pub fn outermost_names_in(&self, module: &str) -> Vec<String> {
        let mut names = Vec::new();
        for path in paths_in(&self.modules[module], &["crate::", "super::"]) {
            let mut absolute: Vec<&str> = module.split("::").collect();
            for segment in path.split("::") {
                match segment {
                    "crate" => absolute.clear(),
                    "super" => absolute.truncate(absolute.len().saturating_sub(1)),
                    _ => absolute.push(segment),
                }
            }
            names.extend(absolute.first().map(ToString::to_string));
        }
        names
    }

    /// Whether the root has a module of this name that other crates cannot use.
    pub fn is_private_module(&self, name: &str) -> bool {
        let root = &self.modules[""];
        let is_hidden = root.contains(&format!("#[doc(hidden)]\npub mod {name};"));
        is_hidden || root.contains(&format!("\nmod {name};"))
    }

    /// What a child's own modules use counts as its use. A child's use of `parent` does not count.
    pub fn imports_between_children_of(&self, parent: &str) -> Graph {
        let mut graph = Graph::new();
        for module in self.modules() {
            let Some(child) = child_toward(parent, module) else { continue };
            let used_children = graph.entry(child.into()).or_default();
            for path in paths_in(&self.modules[module], &["crate::", "super::"]) {
                if let Some(used) = child_toward(parent, &self.resolve(module, &path))
                    && used != child
                {
                    used_children.insert(used.into());
                }
            }
        }
        graph
    }

    /// The children that are in a circle or between two. Empty if there is none.
    pub fn circle_among_children_of(&self, parent: &str) -> Vec<String> {
        let mut graph = self.imports_between_children_of(parent);
        loop {
            let before = graph.clone();
            graph.retain(|module, used| {
                let uses_another = used.iter().any(|other| before.contains_key(other));
                let is_used = before.values().any(|used| used.contains(module));
                uses_another && is_used
            });
            if graph.len() == before.len() {
                return graph.into_keys().collect();
            }
        }
    }

    /// The module that defines what `path` means in the module `from`.
    fn resolve(&self, from: &str, path: &str) -> String {
        let mut module = from.to_string();
        for segment in path.split("::") {
            let child =
                if module.is_empty() { segment.into() } else { format!("{module}::{segment}") };
            match segment {
                "crate" => module.clear(),
                "super" => module.truncate(module.rfind("::").unwrap_or(0)),
                _ if self.modules.contains_key(&child) => module = child,
                _ => return self.follow_import(module, segment),
            }
        }
        module
    }

    /// Where `module` has `name` from: itself, unless it imports it.
    fn follow_import(&self, module: String, name: &str) -> String {
        for path in paths_in(&self.modules[&module], &["use "]) {
            if let Some((origin, imported)) = path.rsplit_once("::")
                && imported == name
            {
                let first = origin.split("::").next().unwrap_or_default();
                let is_of_this_crate = matches!(first, "crate" | "super")
                    || self.modules[&module].contains(&format!("mod {first};"));
                if is_of_this_crate {
                    return self.resolve(&module, &path);
                }
            }
        }
        module
    }
}

fn without_comments_or_tests(text: &str) -> String {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let lines: Vec<&str> = code.lines().filter_map(|line| line.split("//").next()).collect();
    lines.join("\n")
}

/// The child of `parent` that is `module` or holds it.
fn child_toward<'a>(parent: &str, module: &'a str) -> Option<&'a str> {
    let below = match parent {
        "" => module,
        _ => module.strip_prefix(parent)?.strip_prefix("::")?,
    };
    below.split("::").next().filter(|child| !child.is_empty())
}

/// Each path that begins with one of `starts`, or follows it if it is a keyword.
fn paths_in(code: &str, starts: &[&str]) -> Vec<String> {
    let mut paths = Vec::new();
    for start in starts {
        for (index, _) in code.match_indices(start) {
            if !code[..index].ends_with(is_path_character) {
                let rest = &code[index..];
                read_tree(rest.strip_prefix("use ").unwrap_or(rest), "", &mut paths);
            }
        }
    }
    paths
}

/// Adds the paths of the tree that `text` begins with, such as `a::{b, c::d}`, and returns the rest.
fn read_tree<'a>(text: &'a str, prefix: &str, paths: &mut Vec<String>) -> &'a str {
    let text = text.trim_start();
    let end = text.find(|letter| !is_path_character(letter)).unwrap_or(text.len());
    let path = format!("{prefix}{}", &text[..end]);
    let Some(mut rest) = text[end..].strip_prefix('{') else {
        paths.push(path);
        return &text[end..];
    };
    loop {
        rest = read_tree(rest, &path, paths);
        // Past any `as Name` or `*`.
        let separator = rest.find([',', '}']).expect("the group is closed");
        let is_last = rest[separator..].starts_with('}');
        rest = &rest[separator + 1..];
        if is_last {
            return rest;
        }
    }
}

fn is_path_character(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == ':'
}
