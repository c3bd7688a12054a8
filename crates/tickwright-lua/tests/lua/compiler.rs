//! What Luau's compiler would cut or change if it were let.

use crate::run;
use tickwright_lua::Heap;

#[test]
fn a_nul_is_an_error_with_its_line_and_not_the_end_of_the_file() {
    for source in ["result = 'a'\n\0\nresult = 'b'", "result = 'a'\n-- \0\nresult = 'b'"] {
        let error = run(&mut Heap::new(0), source).unwrap_err();
        assert!(error.starts_with("test.lua:2: it has a NUL"), "{error}");
    }
}

#[test]
fn an_attribute_changes_no_result() {
    let with = |attribute: &str| {
        let source = format!(
            "{attribute} local function power(x) return 7.11 ^ 3.041 + math.floor(x) end
            local text = '@native' .. \"\\\"@native\" .. [=[]]@native]=] -- it's @native
            --[[ ' ]] local inner = `\\u{{40}}@native {{({attribute} function() return #{{}} end)()}} @native`
            result = `{{power(0)}} {{text}} {{inner}} {{select(2, pcall(function() error('here') end))}}`"
        );
        run(&mut Heap::new(0), &source)
    };
    let plain = with("").unwrap();
    assert_eq!(plain.matches("@native").count(), 5, "{plain}");
    for attribute in ["@native", "@[native]", "@checked @[deprecated { use = 'é]' }, native]"] {
        assert_eq!(with(attribute).as_ref(), Ok(&plain), "{attribute}");
    }
    for wrong in ["\n@nativ function f() end", "\n@native x = 1"] {
        assert!(run(&mut Heap::new(0), wrong).unwrap_err().starts_with("test.lua:2: "));
    }
}

/// An install with no lock file takes the newest version that the manifests allow.
#[test]
fn the_manifests_allow_only_the_compiler_whose_bytecode_is_tested() {
    let read = |path: &str| {
        std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
    };
    assert!(read("Cargo.toml").lines().any(|line| line == "luau0-src.workspace = true"));
    let lock = read("../../Cargo.lock");
    let mut locked = lock.lines().skip_while(|line| *line != "name = \"luau0-src\"");
    let version = locked.nth(1).unwrap().split(['"', '+']).nth(1).unwrap();
    let pin = format!("luau0-src = \"={version}\"");
    assert!(read("../../Cargo.toml").lines().any(|line| line == pin), "{pin}");
}
