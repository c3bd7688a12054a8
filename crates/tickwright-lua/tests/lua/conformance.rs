//! The same programs on our interpreter and on Luau's.

use crate::{library_names, result_of, run};
use tickwright_lua::Heap;
use tickwright_sim::Rng;

/// The `result` of a file on Luau's own interpreter.
fn luau_result_of(luau: &mlua::Lua, source: &str) -> String {
    luau.load(source).exec().unwrap();
    let result: mlua::LuaString = luau.globals().get("result").unwrap();
    result.to_string_lossy()
}

/// Checks that both interpreters return the same from the function body `body`, or that both fail.
/// Returns the values as text, or `fails`.
#[track_caller]
fn assert_same_as_luau(luau: &mlua::Lua, body: &str) -> String {
    let source = format!(
        "local all = table.pack(pcall(function(...) {body}\nend, 'va', nil, 3))
        for index = 1, all.n do
            local value = all[index]
            all[index] = type(value) == 'table' and '{{' .. table.concat(value, ';') .. '}}' or tostring(value)
        end
        result = all[1] == 'true' and table.concat(all, ' | ') or 'fails'"
    );
    let theirs = luau_result_of(luau, &source);
    assert_eq!(result_of(&source), theirs, "{body}");
    theirs
}

#[test]
fn the_language_and_the_library_give_what_luau_gives() {
    let luau = mlua::Lua::new();
    for case in include_str!("cases.txt").lines().filter(|line| !line.is_empty()) {
        match case.strip_prefix("fails: ") {
            Some(body) => assert_eq!(assert_same_as_luau(&luau, body), "fails", "{body}"),
            None => assert_ne!(assert_same_as_luau(&luau, case), "fails", "{case}"),
        }
    }
}

#[test]
fn the_library_lacks_only_what_the_modding_guide_says() {
    let list_names = "
        local names = {}
        for _, library in { 'math', 'string', 'table', 'coroutine' } do
            for name in _G[library] do table.insert(names, library .. '.' .. name) end
        end
        table.sort(names)
        result = table.concat(names, ' ')";
    let theirs = luau_result_of(&mlua::Lua::new(), list_names);
    let ours = result_of(list_names);

    let ours: Vec<&str> = ours.split(' ').collect();
    let lacking: Vec<&str> = theirs.split(' ').filter(|name| !ours.contains(name)).collect();
    assert_eq!(
        lacking.join(" "),
        "coroutine.close math.nan math.noise string.pack string.packsize string.unpack"
    );
}

/// Sets `result` to a line for each list of up to three arguments: whether `builtin` accepts it.
const TRY_ARGUMENT_LISTS: &str = "
    local makers = {
        function() return nil end, function() return true end, function() return -1 end,
        function() return 2 end, function() return 'ab' end, function() return type end,
        function() return {} end, function() return table.freeze({ 2, 1 }) end,
        function() return setmetatable({}, { __metatable = 1 }) end,
    }
    local lines = {}
    local function try(...)
        local types = ''
        for index = 1, select('#', ...) do types ..= ' ' .. select(index, ...) end
        local args = table.pack(...)
        for index = 1, args.n do args[index] = makers[args[index]]() end
        table.insert(lines, types .. ': ' .. tostring((pcall(builtin, table.unpack(args, 1, args.n)))))
    end
    try()
    for a = 1, #makers do
        try(a)
        for b = 1, #makers do
            try(a, b)
            for c = 1, 6 do try(a, b, c) end
        end
    end
    result = table.concat(lines, '\\n')";

#[test]
fn the_library_refuses_the_arguments_that_luau_refuses() {
    // Luau has dropped the first two. Our `next` takes any position in a list, since a list
    // shrinks when a loop clears its last item.
    let exceptions = ["math.mod", "string.gfind", "next"];

    let luau = mlua::Lua::new();
    let mut differences = Vec::new();
    for name in library_names() {
        if exceptions.contains(&name.as_str()) {
            continue;
        }
        let source = format!("local builtin = {name} {TRY_ARGUMENT_LISTS}");
        let theirs = luau_result_of(&luau, &source);
        let ours = result_of(&source);
        let mut lines = theirs.lines().zip(ours.lines());
        if let Some((their_line, _)) = lines.find(|(theirs, ours)| theirs != ours) {
            differences.push(format!("{name}, in Luau{their_line}"));
        }
    }
    assert!(differences.is_empty(), "{differences:#?}");
}

#[test]
fn a_format_shows_any_value_as_text() {
    assert_eq!(result_of("result = string.format('%s and %s', true, nil)"), "true and nil");
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len() as u32) as usize]
}

#[test]
fn random_patterns_match_as_in_luau() {
    const PATTERN_PARTS: &[&str] = &[
        "a", "b", ".", "%a", "%d", "%s", "[ab]", "[^a]", "[a-c1]", "*", "+", "-", "?", "(a*)",
        "(.-)", "()", "%b()", "%f[%w]", "(%w+)", "%.", "$", " ",
    ];
    const TEXT_BYTES: &[u8] = b"aab c1.()";

    let luau = mlua::Lua::new();
    let mut rng = Rng::new(1);
    let mut match_count = 0;
    for _ in 0..1500 {
        let part_count = 1 + rng.below(4);
        let mut pattern: String = (0..part_count).map(|_| pick(&mut rng, PATTERN_PARTS)).collect();
        let length = rng.below(12);
        let text: String = (0..length).map(|_| char::from(pick(&mut rng, TEXT_BYTES))).collect();
        if rng.chance(0.2) {
            pattern.insert(0, '^');
        }
        let start = rng.below(4);

        let find = format!("return string.find('{text}', '{pattern}', {start})");
        if !assert_same_as_luau(&luau, &find).contains("nil") {
            match_count += 1;
        }
        assert_same_as_luau(&luau, &format!("return string.gsub('{text}', '{pattern}', '<%0%1>')"));
    }
    assert!(match_count > 300, "{match_count}");
}

/// Sets and clears keys of a table at random, by `SEED`, and returns a summary of what is left.
const CHANGE_A_TABLE: &str = "
    local t, state, head, sum, count = {}, SEED, 0, 0, 0
    local function below(n) state = (state * 16807 + 1) % 2147483647 return state % n end
    for round = 1, 3000 do
        local kind, key = below(10), below(SEED * 7 + 5)
        if kind < 4 then t[key] = round
        elseif kind < 7 then t[key] = nil
        elseif kind == 7 then t['k' .. key] = below(2) == 0 and round or nil
        else head += 1 t[head] = round t[head - SEED * 3] = nil end
        assert(t[#t + 1] == nil and (#t == 0 or t[#t] ~= nil))
    end
    for key, value in t do sum += value * #tostring(key) count += 1 assert(t[key] == value) end
    local key = next(t)
    while key ~= nil do t[key] = nil count += 1 key = next(t, key) end
    return sum, count, next(t)";

#[test]
fn random_changes_leave_a_table_with_what_luau_has() {
    let luau = mlua::Lua::new();
    for seed in 0..30 {
        assert_same_as_luau(&luau, &format!("local SEED = {seed} {CHANGE_A_TABLE}"));
    }
}

#[test]
fn maths_gives_the_same_bits_on_every_platform_and_nothing_is_folded_by_the_compiler() {
    let source = "--!optimize 2\nresult = `{2.5 ^ 1.7} {7.3 % 0.11} {math.sin(1e5)} {math.exp(2.1)} {math.random(1e6)} {1 + 1}`";
    assert_eq!(
        run(&mut Heap::new(1), source).unwrap(),
        "4.747861205827337 0.040000000000000036 0.03574879797201651 8.16616991256765 883686 2"
    );
}
