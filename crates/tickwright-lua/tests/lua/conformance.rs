use crate::run;
use tickwright_lua::Heap;
use tickwright_sim::Rng;

/// Puts what `source` returns, or the fact that it fails, in `result`.
fn shown(source: &str) -> String {
    format!(
        "local all = table.pack(pcall(function(...) {source}\nend, 'va', nil, 3))
        for at = 1, all.n do
            local value = all[at]
            all[at] = type(value) == 'table' and '{{' .. table.concat(value, ';') .. '}}' or tostring(value)
        end
        result = all[1] == 'true' and table.concat(all, ' | ') or 'fails'"
    )
}

/// Returns what both gave.
fn agree(luau: &mlua::Lua, source: &str) -> String {
    luau.load(shown(source)).exec().unwrap();
    let theirs = luau.globals().get::<mlua::LuaString>("result").unwrap().to_string_lossy();
    assert_eq!(run(&mut Heap::new(0), &shown(source)), Ok(theirs.clone()), "{source}");
    theirs
}

#[test]
fn the_language_and_the_library_give_what_luau_gives() {
    let luau = mlua::Lua::new();
    for case in include_str!("cases.txt").lines().filter(|line| !line.is_empty()) {
        let (source, fails) =
            case.strip_prefix("fails: ").map_or((case, false), |source| (source, true));
        assert_eq!(agree(&luau, source) == "fails", fails, "{source}");
    }
}

#[test]
fn the_library_lacks_only_what_the_modding_guide_says() {
    let names = "local names = {}
        for _, library in { 'math', 'string', 'table', 'coroutine' } do
            for name in _G[library] do table.insert(names, library .. '.' .. name) end
        end
        table.sort(names) result = table.concat(names, ' ')";
    let luau = mlua::Lua::new();
    let ours = run(&mut Heap::new(0), names).unwrap();
    luau.load(names).exec().unwrap();
    let theirs: String = luau.globals().get("result").unwrap();
    let lacking: Vec<_> =
        theirs.split(' ').filter(|name| !ours.split(' ').any(|it| it == *name)).collect();
    assert_eq!(
        lacking.join(" "),
        "coroutine.close math.nan math.noise string.pack string.packsize string.unpack"
    );
}

#[test]
fn the_library_refuses_the_arguments_that_luau_refuses() {
    // A line for each list of up to three arguments: whether the call succeeds.
    let outcomes = |name: &str| {
        format!(
            "local makers = {{
                function() return nil end, function() return true end, function() return -1 end,
                function() return 2 end, function() return 'ab' end, function() return type end,
                function() return {{}} end, function() return table.freeze({{ 2, 1 }}) end,
                function() return setmetatable({{}}, {{ __metatable = 1 }}) end,
            }}
            local lines = {{}}
            local function try(...)
                local types = ''
                for at = 1, select('#', ...) do types ..= ' ' .. select(at, ...) end
                local args = table.pack(...)
                for at = 1, args.n do args[at] = makers[args[at]]() end
                table.insert(lines, types .. ': ' .. tostring((pcall({name}, table.unpack(args, 1, args.n)))))
            end
            try()
            for a = 1, #makers do try(a)
                for b = 1, #makers do try(a, b)
                    for c = 1, 6 do try(a, b, c) end
                end
            end
            result = table.concat(lines, '\\n')"
        )
    };
    let luau = mlua::Lua::new();
    let mut differences = Vec::new();
    for name in library_names().split_whitespace() {
        // Luau has dropped the first two. Our `next` takes any place in a list, since a list
        // shrinks when a loop clears its last item.
        if ["math.mod", "string.gfind", "next"].contains(&name) {
            continue;
        }
        luau.load(outcomes(name)).exec().unwrap();
        let theirs: String = luau.globals().get("result").unwrap();
        let ours = run(&mut Heap::new(0), &outcomes(name)).unwrap();
        if let Some((line, _)) = theirs.lines().zip(ours.lines()).find(|(a, b)| a != b) {
            differences.push(format!("{name}, in Luau{line}"));
        }
    }
    assert_eq!(differences, [""; 0]);
}

#[test]
fn a_format_shows_any_value_as_text() {
    let shown = run(&mut Heap::new(0), "result = string.format('%s and %s', true, nil)");
    assert_eq!(shown.unwrap(), "true and nil");
}

/// Every function of the library, with spaces between.
fn library_names() -> String {
    let list = "result = '' for name, value in _G do
        if type(value) == 'function' then result ..= name .. ' '
        elseif type(value) == 'table' and value ~= _G then
            for inner, it in value do if type(it) == 'function' then result ..= `{name}.{inner} ` end end
        end end";
    run(&mut Heap::new(0), list).unwrap()
}

#[test]
fn random_patterns_match_as_in_luau() {
    const PARTS: [&str; 22] = [
        "a", "b", ".", "%a", "%d", "%s", "[ab]", "[^a]", "[a-c1]", "*", "+", "-", "?", "(a*)",
        "(.-)", "()", "%b()", "%f[%w]", "(%w+)", "%.", "$", " ",
    ];
    let luau = mlua::Lua::new();
    let mut rng = Rng::new(1);
    let mut found = 0;
    for _ in 0..1500 {
        let pattern: String =
            (0..1 + rng.below(4)).map(|_| PARTS[rng.below(22) as usize]).collect();
        let text: String =
            (0..rng.below(12)).map(|_| char::from(b"aab c1.()"[rng.below(9) as usize])).collect();
        let pattern = if rng.chance(0.2) { format!("^{pattern}") } else { pattern };
        found += usize::from(
            !agree(&luau, &format!("return string.find('{text}', '{pattern}', {})", rng.below(4)))
                .contains("nil"),
        );
        agree(&luau, &format!("return string.gsub('{text}', '{pattern}', '<%0%1>')"));
    }
    assert!(found > 300, "{found}");
}

#[test]
fn random_changes_leave_a_table_with_what_luau_has() {
    let luau = mlua::Lua::new();
    for seed in 0..30 {
        agree(&luau, &format!(
            "local t, seed, head, sum, count = {{}}, {seed}, 0, 0, 0
            local function below(n) seed = (seed * 16807 + 1) % 2147483647 return seed % n end
            for round = 1, 3000 do
                local kind, key = below(10), below({seed} * 7 + 5)
                if kind < 4 then t[key] = round elseif kind < 7 then t[key] = nil
                elseif kind == 7 then t['k' .. key] = below(2) == 0 and round or nil
                else head += 1 t[head] = round t[head - {seed} * 3] = nil end
                assert(t[#t + 1] == nil and (#t == 0 or t[#t] ~= nil))
            end
            for key, value in t do sum += value * #tostring(key) count += 1 assert(t[key] == value) end
            local key = next(t)
            while key ~= nil do t[key] = nil count += 1 key = next(t, key) end
            return sum, count, next(t)"
        ));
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

#[test]
fn nothing_of_the_machine_shows() {
    let source = "result = tostring(os or io or debug or require or loadstring or collectgarbage or gcinfo or getfenv or newproxy)
        .. tostring({}) .. tostring(next)
        for key in pairs({ z = 1, a = 2, [true] = 3, 4, m = 5 }) do result ..= tostring(key) end";
    assert_eq!(run(&mut Heap::new(0), source).unwrap(), "niltable: 0x00000001function1zatruem");
}

#[test]
fn what_runs_away_is_stopped_and_errors_name_the_line_and_the_culprit() {
    for (source, message) in [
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
        (
            &format!("x = {}1{}", "(".repeat(5000), ")".repeat(5000)),
            "test.lua:1: Exceeded allowed recursion depth",
        ),
        (
            &format!("x = 1{}", " + 1".repeat(100_000)),
            "test.lua:1: Exceeded allowed recursion depth",
        ),
        ("\n\nMissing(1)", "test.lua:3: attempt to call a nil value ('Missing')"),
        ("Config.speed = 1", "attempt to index nil with 'speed' (in 'Config')"),
        ("math.floor({})", "invalid argument #1 to 'floor' (number expected, got table)"),
        ("local function f() error('no', 2) end\nf()", "test.lua:2: no"),
        ("x = = 1", "test.lua:1: Expected identifier"),
    ] {
        let error = run(&mut Heap::new(0), source).unwrap_err();
        assert!(error.contains(message), "{}: {error}", &source[..source.len().min(90)]);
    }
}

#[test]
fn no_builtin_panics_whatever_it_is_given() {
    let source = |name: &str| {
        format!(
        "local values = {{ 0, -1, 2.5, 1e300, -1e300, 0/0, 2^53, 2^31, '', 'a%', '%1[', '\\255', {{}}, {{ 3, 1, 2 }}, true, next }}
        local count = 0
        for a = 0, #values do for b = 0, #values do for c = 0, #values, 3 do
            local safe = math.abs(tonumber(values[a]) or 0) < 9 and math.abs(tonumber(values[b]) or 0) < 9 and c ~= 6
            if safe or not ({name} == string.rep or {name} == table.create or {name} == table.move) then
                pcall({name}, values[a], values[b], values[c], values[a]) count += 1
            end
        end end end result = tostring(count > 100)"
    )
    };
    let names = library_names();
    assert!(names.split_whitespace().count() > 90);
    for name in names.split_whitespace() {
        let ran = run(&mut Heap::new(0), &source(name));
        assert!(
            ran.as_ref().map_or_else(|why| why.contains("too much memory"), |done| done == "true"),
            "{name}: {ran:?}"
        );
    }
}
