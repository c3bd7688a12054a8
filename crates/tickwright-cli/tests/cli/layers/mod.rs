//! The layers of docs/architecture.md, between crates and within them.

mod imports;

use imports::Crate;
use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// Every package, with all those of the workspace that it may use outside its tests.
const CRATE_LAYERS: [(&str, &[&str]); 22] = [
    ("files", &[]),
    ("embed", &[]),
    ("sim", &[]),
    ("lua", &["sim"]),
    ("mods", &["files", "sim", "lua"]),
    ("net", &["sim"]),
    ("physics", &["sim"]),
    ("media", &["sim"]),
    ("udp", &["net"]),
    ("tunnel", &["net"]),
    ("discovery", &["net"]),
    ("relay", &[]),
    ("scores", &["files", "sim", "net"]),
    ("server", &["files", "sim", "net", "udp", "scores"]),
    ("runtime", &["files", "sim", "mods", "net", "physics", "udp", "scores"]),
    (
        "tickwright",
        &[
            "files",
            "sim",
            "mods",
            "net",
            "physics",
            "media",
            "udp",
            "tunnel",
            "discovery",
            "embed",
            "scores",
            "server",
            "runtime",
        ],
    ),
    ("cli", &["files", "relay"]),
    ("testkit", &["sim", "net"]),
    ("redoubt", &["tickwright"]),
    ("voidlance", &["tickwright"]),
    ("arena", &["tickwright"]),
    ("expedition", &["tickwright"]),
];

/// Every module of the `tickwright` crate, with those that it may use outside its tests.
const MODULE_LAYERS: [(&str, &[&str]); 15] = [
    ("format", &[]),
    ("exports", &["native"]),
    ("page", &[]),
    ("process", &["page"]),
    ("native", &[]),
    ("testing", &[]),
    ("lan", &[]),
    ("network", &[]),
    ("devtools", &["format", "process", "native"]),
    ("driver", &["process", "lan", "network", "devtools"]),
    ("serve", &["process", "lan", "network", "devtools"]),
    ("client", &["format", "page", "process", "lan", "devtools", "driver"]),
    ("cli", &["format", "page", "process", "lan", "devtools", "driver", "serve", "client"]),
    // By way of `session`, as another test holds.
    ("menus", &["client"]),
    ("session", &["client", "menus", "cli"]),
];

/// The libraries that only some modules of the `tickwright` crate may name.
const CONFINED_LIBRARIES: [(&str, &[&str]); 3] =
    [("clap::", &["cli"]), ("egui::", &["client", "menus", "session"]), ("winit::", &["client"])];

fn cargo(arguments: &str) -> String {
    let output =
        Command::new(env!("CARGO")).args(arguments.split(' ')).arg("--offline").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The names of all the crates that these packages are built from.
fn dependencies(selection: &str) -> Vec<String> {
    let tree = cargo(&format!("tree {selection} -e normal --prefix none"));
    tree.lines().filter_map(|line| line.split(' ').next()).map(String::from).collect()
}

fn read_crate(name: &str) -> Crate {
    Crate::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src"))
}

fn allowed<'a>(layers: &[(&str, &'a [&'a str])], name: &str) -> &'a [&'a str] {
    match layers.iter().find(|(layer, _)| *layer == name) {
        Some((_, allowed)) => allowed,
        None => panic!("{name} needs a place in the layers"),
    }
}

fn short_name(package: &Value) -> String {
    package["name"].as_str().unwrap().replace("tickwright-", "")
}

#[test]
fn crates_depend_only_on_those_below_them() {
    let metadata: Value =
        serde_json::from_str(&cargo("metadata --no-deps --format-version 1")).unwrap();
    for package in metadata["packages"].as_array().unwrap() {
        let name = short_name(package);
        let allowed = allowed(&CRATE_LAYERS, &name);
        for dependency in package["dependencies"].as_array().unwrap() {
            let is_ours = dependency["path"].is_string();
            if is_ours && dependency["kind"] != "dev" {
                let used = short_name(dependency);
                assert!(allowed.contains(&used.as_str()), "{name} uses {used}");
            }
        }
    }
}

#[test]
fn a_server_has_no_graphics_or_sound_crate() {
    let crates =
        dependencies("-p redoubt -p voidlance -p arena -p expedition --no-default-features");
    assert!(crates.contains(&"quinn-proto".into()));
    for name in ["wgpu", "winit", "egui", "kira"] {
        assert!(!crates.contains(&name.into()), "a server has {name}");
    }
}

#[test]
fn only_a_build_with_join_codes_has_iroh_and_tokio() {
    let games = "-p arena -p redoubt -p voidlance";
    let usual = dependencies(games);
    let without = dependencies(&format!("{games} --no-default-features --features arena/client"));
    assert!(without.contains(&"winit".into()));
    for name in ["iroh", "tokio"] {
        assert!(usual.contains(&name.into()), "the usual build lacks {name}");
        let found = without.iter().find(|other| other.starts_with(name));
        assert_eq!(found, None, "in a build without codes");
    }
}

#[test]
fn the_runtime_knows_no_command_line_or_window_and_starts_no_thread() {
    let crates = dependencies("-p tickwright-runtime");
    assert!(crates.contains(&"tickwright-net".into()));
    for name in ["clap", "egui", "winit"] {
        assert!(!crates.contains(&name.into()), "the runtime has {name}");
    }
    assert_eq!(read_crate("tickwright-runtime").modules_that_name("thread::"), [""; 0]);
}

#[test]
fn the_modules_of_tickwright_use_only_those_below_them() {
    let engine = read_crate("tickwright");
    let imports = engine.imports_between_children_of("");
    assert!(imports["cli"].contains("client"));
    for (module, used_modules) in &imports {
        let allowed = allowed(&MODULE_LAYERS, module);
        for used in used_modules {
            assert!(allowed.contains(&used.as_str()), "{module} uses {used}");
        }
    }
    for (library, owners) in CONFINED_LIBRARIES {
        for module in engine.modules_that_name(library) {
            let outermost = module.split("::").next().unwrap_or_default();
            assert!(owners.contains(&outermost), "{module} names {library}");
        }
    }
}

/// The compiler keeps them from whatever is private to `client`. This keeps them from the rest.
#[test]
fn the_stock_menus_use_only_what_a_game_could() {
    let engine = read_crate("tickwright");
    let is_in = |module: &str, outermost: &str| module.split("::").next() == Some(outermost);
    let menus: Vec<&str> = engine.modules().filter(|module| is_in(module, "menus")).collect();
    assert!(menus.contains(&"menus::lobby"));

    for module in menus {
        for used in engine.outermost_names_in(module) {
            let is_public = used == "menus" || !engine.is_private_module(&used);
            assert!(is_public, "{module} uses the private module {used}");
        }
    }
    for back_door in ["tickwright_", "web_time", "target_family"] {
        let users = engine.modules_that_name(back_door);
        assert_eq!(users.iter().find(|module| is_in(module, "menus")), None, "{back_door}");
    }
    for back_door in ["pub(crate)", "doc(hidden)"] {
        let offers = engine.modules_that_name(back_door);
        let is_of_api = |module: &&&str| is_in(module, "client") || is_in(module, "session");
        assert_eq!(offers.iter().find(is_of_api), None, "{back_door}");
    }
}

#[test]
fn no_modules_of_the_shell_import_each_other_in_a_circle() {
    for name in ["tickwright", "tickwright-runtime"] {
        let source = read_crate(name);
        for parent in source.modules() {
            assert_eq!(source.circle_among_children_of(parent), [""; 0], "in {name}::{parent}");
        }
    }
    for name in ["tickwright-net", "tickwright-server"] {
        assert_eq!(read_crate(name).circle_among_children_of(""), [""; 0], "in {name}");
    }
}

#[test]
fn a_circle_is_found_through_a_group_a_parent_and_a_re_export() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    std::fs::create_dir(folder.path().join("b")).unwrap();
    write("lib.rs", "mod a; mod b; mod c; mod d;\npub use a::{First, Second};");
    write("a.rs", "use crate::{b::{self, inner::Inner}, d};");
    write("b/mod.rs", "mod inner;");
    write("b/inner.rs", "fn f() { super::super::c::g() }");
    write("c.rs", "use crate::Second;");
    write("d.rs", "// crate::a\n#[cfg(test)]\nmod tests { use crate::a; }");
    assert_eq!(Crate::read(folder.path()).circle_among_children_of(""), ["a", "b", "c"]);

    write("c.rs", "");
    assert_eq!(Crate::read(folder.path()).circle_among_children_of(""), [""; 0]);
}
