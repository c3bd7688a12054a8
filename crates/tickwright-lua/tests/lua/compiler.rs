//! The compiler against Luau's own, its limits, and what it would cut or change if it were let.

use crate::{error_of, result_of};
use std::path::Path;
use tickwright_lua::{Chunk, CompileError};
use tickwright_sim::Rng;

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

/// An install with no lock file takes the newest version that the manifests allow. This crate of
/// the compiler's holds the others to its own version.
#[test]
fn the_manifests_allow_only_the_compiler_whose_bytecode_is_tested() {
    let manifests = [include_str!("../../Cargo.toml"), include_str!("../../../../Cargo.toml")];
    let pin = "luau-compiler = \"=";
    assert!(manifests.iter().any(|manifest| manifest.contains(pin)));
}

/// Adds the text of each Lua file under `folder`, in the order of their paths.
fn add_lua_files(folder: &Path, sources: &mut Vec<String>) {
    let mut paths = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap() {
        paths.push(entry.unwrap().path());
    }
    paths.sort();

    for path in paths {
        if path.is_dir() && !path.ends_with("target") {
            add_lua_files(&path, sources);
        } else if path.extension().is_some_and(|extension| extension == "lua") {
            sources.push(String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned());
        }
    }
}

fn conformance_cases() -> Vec<String> {
    let mut cases = Vec::new();
    for line in include_str!("cases.txt").lines().filter(|line| !line.is_empty()) {
        cases.push(line.trim_start_matches("fails: ").to_string());
    }
    cases
}

fn luau_bytecode_of(source: &str) -> mlua::Result<Vec<u8>> {
    mlua::chunk::Compiler::new().set_optimization_level(0).set_debug_level(2).compile(source)
}

#[test]
fn the_games_scripts_and_the_conformance_cases_compile_to_luaus_own_bytecode() {
    let mut sources = Vec::new();
    add_lua_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games"), &mut sources);
    assert!(!sources.is_empty());
    sources.extend(conformance_cases());

    for source in sources {
        let options = luau_compiler::CompileOptions {
            optimization_level: 0,
            debug_level: 2,
            ..Default::default()
        };
        let ours = luau_compiler::compile(&source, options).ok();
        assert!(ours == luau_bytecode_of(&source).ok(), "{source}");
    }
}

/// The one form that compiles to other instructions than Luau's own compiler gives.
#[test]
fn an_if_expression_that_chooses_between_its_condition_and_a_constant_gives_the_right_one() {
    let result = result_of(
        "local function choose(x) return `{if x then x else 0} {if x then 'a' else x}` end
        result = `{choose(7)}, {choose(false)}, {choose(nil)}`",
    );
    assert_eq!(result, "7 a, 0 false, 0 nil");
}

/// `source` with a word or two dropped, repeated or put in.
fn mutate(source: &str, rng: &mut Rng) -> String {
    const INSERTIONS: &str = "( ) { } [ ] [[ ` ' \\ -- , ; : :: . ... = < > -> - ^ # ? += @ @[ é 0x \
        1e999 and not if then else end do until function local return break continue type nil a";
    let insertions: Vec<&str> = INSERTIONS.split(' ').collect();

    let mut words: Vec<&str> = source.split(' ').collect();
    for _ in 0..=rng.below(2) {
        let index = rng.below(words.len() as u32) as usize;
        match rng.below(3) {
            0 => words[index] = "",
            1 => words[index] = words[rng.below(words.len() as u32) as usize],
            _ => words.insert(index, insertions[rng.below(insertions.len() as u32) as usize]),
        }
    }
    words.join(" ")
}

#[test]
fn damaged_sources_are_accepted_and_refused_as_by_luau() {
    let mut rng = Rng::new(1);
    let mut accepted = 0;
    let mut refused = 0;
    for case in conformance_cases() {
        for _ in 0..10 {
            let source = mutate(&case, &mut rng);
            // A chunk is compiled after an empty statement, so it may start with `;`.
            let theirs = luau_bytecode_of(&format!("do end {source}"));
            match (Chunk::compile("test.lua", &source), theirs) {
                (Ok(_), Ok(_)) => accepted += 1,
                (Err(CompileError::Syntax { .. }), Err(_)) => refused += 1,
                (ours, theirs) => panic!("{:?} and {:?}, for {source}", ours.err(), theirs.err()),
            }
        }
    }
    assert!(accepted > 20 && refused > 20, "{accepted} accepted, {refused} refused");
}

/// Runs `test` on a thread whose stack is far too small for the compiler's deepest recursion.
fn on_a_small_stack(test: fn()) {
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn deep_nesting_of_any_kind_is_an_error_whatever_the_stack() {
    on_a_small_stack(|| {
        let starts_and_levels = [
            ("x = ", "("),
            ("x = ", "f{"),
            ("x = ", "{ a = function() return "),
            ("x = ", "`{"),
            ("x = ", "not "),
            ("x = ", "a .. "),
            ("x = a", ".b"),
            ("", "do "),
            ("", "local function f() "),
            ("if a then ", "elseif a then "),
            ("type T = ", "A<"),
        ];
        for (start, level) in starts_and_levels {
            let error = error_of(&format!("{start}{}", level.repeat(20_000)));
            assert!(
                error.starts_with("test.lua:1: Exceeded allowed recursion"),
                "{level}: {error}"
            );
        }
    });
}

#[test]
fn chains_within_chains_count_together() {
    let chain = format!("{})", " or a".repeat(90));
    let error = error_of(&format!("\nx = {}a{}", "(".repeat(90), chain.repeat(90)));
    assert!(error.starts_with("test.lua:2: Exceeded allowed recursion depth"), "{error}");
}

#[test]
fn attributes_within_attributes_are_an_error() {
    let error = error_of(&format!("x = {}", "@[deprecated { use = ".repeat(100_000)));
    assert_eq!(error, "test.lua:1: it has more than 1000 lists of attributes");
    assert_eq!(result_of(&format!("result = '{}'", "@[".repeat(2000))).len(), 4000);
}

#[test]
fn nesting_just_within_the_limit_compiles_whatever_the_stack() {
    on_a_small_stack(|| {
        let brackets = format!("result = {}'deep'{}", "(".repeat(990), ")".repeat(990));
        assert_eq!(result_of(&brackets), "deep");

        let branches = "elseif a then ".repeat(990);
        assert_eq!(result_of(&format!("if a then {branches} else result = 'last' end")), "last");
    });
}
