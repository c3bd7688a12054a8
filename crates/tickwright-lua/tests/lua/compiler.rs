//! What Luau's compiler would cut or change if it were let.

use crate::{error_of, result_of};
use std::path::Path;

#[test]
fn a_nul_is_an_error_with_its_line_and_not_the_end_of_the_file() {
    for source in ["result = 'a'\n\0\nresult = 'b'", "result = 'a'\n-- \0\nresult = 'b'"] {
        let error = error_of(source);
        assert!(error.starts_with("test.lua:2: it has a NUL"), "{error}");
    }
}

/// A script that has `attribute` on two functions, and `@native` in each kind of string and comment.
fn script_with(attribute: &str) -> String {
    format!(
        "{attribute} local function power(x) return 7.11 ^ 3.041 + math.floor(x) end
        local text = '@native' .. \"\\\"@native\" .. [=[]]@native]=] -- it's @native
        --[[ ' ]] local inner = `\\u{{40}}@native {{({attribute} function() return #{{}} end)()}} @native`
        result = `{{power(0)}} {{text}} {{inner}} {{select(2, pcall(function() error('here') end))}}`"
    )
}

#[test]
fn an_attribute_changes_no_result() {
    let plain = result_of(&script_with(""));
    assert_eq!(plain.matches("@native").count(), 5, "{plain}");

    for attribute in ["@native", "@[native]", "@checked @[deprecated { use = 'é]' }, native]"] {
        assert_eq!(result_of(&script_with(attribute)), plain, "{attribute}");
    }
}

#[test]
fn an_attribute_that_is_unknown_or_out_of_place_is_an_error() {
    for source in ["\n@nativ function f() end", "\n@native x = 1"] {
        let error = error_of(source);
        assert!(error.starts_with("test.lua:2: "), "{error}");
    }
}

fn read_from_crate(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// An install with no lock file takes the newest version that the manifests allow.
#[test]
fn the_manifests_allow_only_the_compiler_whose_bytecode_is_tested() {
    let manifest = read_from_crate("Cargo.toml");
    assert!(manifest.lines().any(|line| line == "luau0-src.workspace = true"));

    // The line after the name is like `version = "1.2.3+luau456"`.
    let lock_file = read_from_crate("../../Cargo.lock");
    let mut package = lock_file.lines().skip_while(|line| *line != "name = \"luau0-src\"");
    let version_line = package.nth(1).unwrap();
    let version = version_line.split(['"', '+']).nth(1).unwrap();

    let pin = format!("luau0-src = \"={version}\"");
    let workspace_manifest = read_from_crate("../../Cargo.toml");
    assert!(workspace_manifest.lines().any(|line| line == pin), "{pin}");
}
