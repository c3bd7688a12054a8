//! What a script cannot do: see the machine, run for ever, or make the interpreter panic.

use crate::{error_of, library_names, result_of, run};
use tickwright_lua::Heap;

#[test]
fn nothing_of_the_machine_shows() {
    let source = "
        result = tostring(os or io or debug or require or loadstring or collectgarbage or gcinfo or getfenv or newproxy)
            .. tostring({}) .. tostring(next)
        for key in pairs({ z = 1, a = 2, [true] = 3, 4, m = 5 }) do result ..= tostring(key) end";
    assert_eq!(result_of(source), "niltable: 0x00000001function1zatruem");
}

#[test]
fn what_runs_away_is_stopped_and_errors_name_the_line_and_the_cause() {
    let deep_brackets = format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000));
    let long_sum = format!("x = 1{}", " + 1".repeat(100_000));
    let sources_and_messages = [
        (
            "while true do pcall(function() while true do end end) end",
            "test.lua:1: it runs for too long",
        ),
        ("local function f() pcall(f) pcall(f) end f()", "it runs for too long"),
        (
            "coroutine.resume(coroutine.create(function() repeat until false end))",
            "it runs for too long",
        ),
        ("local s = 'x' while true do s ..= s end", "too much memory"),
        ("string.rep('x', 1e18)", "too much memory"),
        ("table.create(1e12)", "too much memory"),
        ("table.move({}, 1, 1e9, 2)", "too much memory"),
        ("local s = ('x'):rep(1e6) table.concat(table.create(1e4, s))", "too much memory"),
        ("local s = ('x'):rep(1e4) s:gsub('.', s)", "test.lua:1: it"),
        ("string.find(('a'):rep(60), ('a*'):rep(30) .. 'b')", "a pattern takes too long"),
        ("string.find(('a'):rep(1e6), ('a'):rep(5e5) .. 'b', 1, true)", "it runs for too long"),
        ("string.find(('a'):rep(300), ('a?'):rep(300))", "too complex"),
        (
            "local t = table.create(1e5, 1) while true do table.insert(t, 1, 1) end",
            "it runs for too long",
        ),
        ("local function f() return 1 + f() end\nf()", "test.lua:1: stack overflow"),
        (
            "local t = setmetatable({}, { __index = function(t, k) return t[k] end }) return t.x",
            "stack overflow",
        ),
        ("local function f() return coroutine.wrap(f)() end f()", "stack overflow"),
        ("local function f() ('a'):gsub('.', f) end f()", "stack overflow"),
        ("local function f(...) f(1, 2, 3, 4, 5, 6, 7, 8, ...) end f()", "test.lua:1: "),
        (&deep_brackets, "test.lua:1: Exceeded allowed recursion depth"),
        (&long_sum, "test.lua:1: Exceeded allowed recursion depth"),
        ("\n\nMissing(1)", "test.lua:3: attempt to call a nil value ('Missing')"),
        ("Config.speed = 1", "attempt to index nil with 'speed' (in 'Config')"),
        ("math.floor({})", "invalid argument #1 to 'floor' (number expected, got table)"),
        ("local function f() error('no', 2) end\nf()", "test.lua:2: no"),
        ("x = = 1", "test.lua:1: Expected identifier"),
    ];

    for (source, message) in sources_and_messages {
        let error = error_of(source);
        assert!(error.contains(message), "{source:.90}: {error}");
    }
}

/// Calls `builtin` with many lists of awkward arguments, and sets `result` to whether it got to
/// over a hundred.
const CALL_WITH_AWKWARD_ARGUMENTS: &str = "
    local values = { 0, -1, 2.5, 1e300, -1e300, 0/0, 2^53, 2^31, '', 'a%', '%1[', '\\255', {}, { 3, 1, 2 }, true, next }
    local allocates = builtin == string.rep or builtin == table.create or builtin == table.move
    local count = 0
    for a = 0, #values do for b = 0, #values do for c = 0, #values, 3 do
        local small = math.abs(tonumber(values[a]) or 0) < 9 and math.abs(tonumber(values[b]) or 0) < 9 and c ~= 6
        if small or not allocates then
            pcall(builtin, values[a], values[b], values[c], values[a])
            count += 1
        end
    end end end
    result = tostring(count > 100)";

#[test]
fn no_builtin_panics_whatever_it_is_given() {
    let names = library_names();
    assert!(names.len() > 90);

    for name in names {
        let source = format!("local builtin = {name} {CALL_WITH_AWKWARD_ARGUMENTS}");
        match run(&mut Heap::new(0), &source) {
            Ok(result) => assert_eq!(result, "true", "{name}"),
            Err(error) => assert!(error.to_string().contains("too much memory"), "{name}: {error}"),
        }
    }
}

/// Each of these numbers would be a small one, if it were cut to the 32 bits of a page's `usize`.
#[test]
fn a_count_beyond_32_bits_is_not_cut_short() {
    let too_large = [
        "string.rep('a', 2 ^ 32 + 1)",
        "table.create(2 ^ 32 + 1)",
        "table.create(2 ^ 29 + 1)",
        "table.move({}, 1, 2 ^ 32 + 1, 1)",
    ];
    for source in too_large {
        assert_eq!(error_of(source), "test.lua:1: it needs too much memory", "{source}");
    }

    assert_eq!(error_of("error('plain', 2 ^ 32 + 1)"), "plain");
    assert_eq!(result_of("result = tostring(table.find({ 7 }, 7, 2 ^ 32 + 1))"), "nil");
    assert_eq!(result_of("result = tostring(select('#', select(2 ^ 32 + 1, 7)))"), "0");
}
