use crate::run;
use tickwright_lua::{Heap, Reload};
use tickwright_sim::{Rng, StateHasher, Value, pack, unpack};

const LIMIT: usize = 1 << 20;

/// Keeps state in every way that Lua has.
const BUSY: &str = "
    local count, shared, Class = 0, { seen = {} }, {}
    Class.__index = Class
    function Class:bump() self.n += 1 return self.n end
    A, B, things, counters, words = { shared = shared }, { shared = shared }, {}, {}, string.gmatch(('w '):rep(999), '%a')
    A.other, B.other, nan, cursor = B, A, 0 / 0, nil
    function step()
        count += 1
        A.shared.seen['k' .. math.random(40)] = math.random(3) > 1 and count or nil
        things[setmetatable({ n = count }, Class)] = ('long'):rep(20 + count % 3) .. '\\255'
        local n = 0
        counters[count % 7] = { function() n += 1 end, function() return n end, math.floor }
        counters[math.random(0, 6)] = nil
        result = tostring({}) .. #counters .. (words() or '')
        for thing in things do if thing:bump() % 11 == 0 then things[thing] = nil end result ..= thing.n end
        for key, value in pairs(B.shared.seen) do result ..= key .. value end
        for _, pair in counters do pair[1]() result ..= pair[3](pair[2]()) end
        local ok, key = pcall(next, B.other.shared.seen, cursor)
        cursor = ok and key or nil
        result ..= tostring(cursor) .. coroutine.wrap(function() coroutine.yield(count) end)()
    end";

fn hash(heap: &Heap) -> u64 {
    let mut hasher = StateHasher::default();
    heap.feed(&mut hasher);
    hasher.finish()
}

fn begun(source: &str) -> Heap {
    let mut heap = Heap::new(1);
    run(&mut heap, source).unwrap();
    heap.settle(LIMIT).unwrap();
    heap
}

#[test]
fn a_copy_and_a_heap_rebuilt_from_bytes_go_on_as_the_original_does() {
    // Without a coroutine, garbage is not collected at every step.
    for source in
        [BUSY.into(), BUSY.replace("coroutine.wrap(function() coroutine.yield(count) end)()", "''")]
    {
        let mut heap = begun(&source);
        for _ in 0..300 {
            let before = hash(&heap);
            let mut all = [heap.clone(), unpack(&pack(&heap)).unwrap(), heap.clone()];
            let after = all.each_mut().map(|heap| {
                assert_eq!(hash(heap), before);
                let result = run(heap, "step()").unwrap();
                heap.settle(LIMIT).unwrap();
                (result, hash(heap), pack(heap))
            });
            assert!(
                after[0] == after[1]
                    && after[0] == after[2]
                    && after[0].1 != before
                    && hash(&heap) == before
            );
            [heap, ..] = all;
        }
    }
}

#[test]
fn the_hash_sees_locals_order_and_sharing() {
    let pairs = [
        ["local n = 1 function f() n += 1 end f()", "local n = 1 function f() n += 1 end f() f()"],
        ["t = {} t.a = 1 t.b = 2", "t = {} t.b = 2 t.a = 1"],
        ["a = {} b = a", "a = {} b = {}"],
    ];
    for sources in pairs {
        // Padded to one length, since what is allocated counts too.
        let [first, second] = sources.map(|source| hash(&begun(&format!("{source:60}"))));
        assert_ne!(first, second, "{sources:?}");
    }
}

#[test]
fn a_kept_coroutine_is_named_and_memory_is_capped_but_garbage_is_free() {
    let fault = |source: &str| {
        let mut heap = Heap::new(1);
        (0..200)
            .find_map(|_| run(&mut heap, source).and_then(|_| heap.settle(LIMIT)).err())
            .unwrap_or_default()
    };
    assert!(
        fault("State = { jobs = { coroutine.create(next) } }")
            .starts_with("`State.jobs[1]` keeps a coroutine")
    );
    assert!(
        fault("local job = coroutine.create(next) function f() return job end")
            .starts_with("`local job` keeps")
    );
    assert!(fault("Walk = coroutine.wrap(next)").starts_with("`Walk"));
    assert_eq!(
        fault("T = T or {} T[#T + 1] = table.create(2000, 0)"),
        "it keeps more than 1 MiB of memory"
    );
    assert_eq!(fault("T = table.create(20000, 0)"), "");
    let queue = "Q, last = Q or { 1 }, last or 1 for _ = 1, 2000 do last += 1 Q[last] = 1 Q[last - 1] = nil end";
    assert_eq!(fault(queue), "");
}

#[test]
fn a_damaged_heap_is_refused_or_runs_without_a_panic() {
    fn damage(value: &mut Value, rng: &mut Rng) {
        match value {
            Value::Array(items) if !items.is_empty() && rng.chance(0.95) => {
                let at = rng.below(items.len() as u32) as usize;
                damage(&mut items[at], rng)
            }
            Value::Map(entries) if !entries.is_empty() && rng.chance(0.95) => {
                let at = rng.below(entries.len() as u32) as usize;
                damage(&mut entries[at].1, rng)
            }
            Value::Integer(_) => *value = (rng.bits() >> rng.below(32)).into(),
            _ => {
                *value = [Value::Null, f64::from_bits(0xfffb << 48 | 999).into(), "x".into()]
                    [rng.below(3) as usize]
                    .clone()
            }
        }
    }
    let mut heap = begun(BUSY);
    let mut rng = Rng::new(1);
    let mut opened = 0;
    (0..20).for_each(|_| _ = run(&mut heap, "step()").and_then(|_| heap.settle(LIMIT)));
    for _ in 0..1500 {
        let mut stored = Value::serialized(&heap).unwrap();
        damage(&mut stored, &mut rng);
        if let Ok(mut heap) = stored.deserialized::<Heap>() {
            let _ = run(&mut heap, "step() step()").and_then(|_| heap.settle(LIMIT));
            opened += 1;
        }
    }
    assert!((100..1400).contains(&opened), "{opened}");
}

#[test]
fn a_reload_keeps_state_and_takes_edited_values_and_all_functions() {
    let script = |step: u32, word: &str, extra: &str| {
        format!(
        "local STEP, count = {step}, 0
        Total, Module = 0, {{ calls = 0 }}
        function Module.word() Module.calls += 1 return '{word}' end
        local function describe() return `{{count}} {{Total}} {{Module.word()}} {{Module.calls}}` end
        function tick() count += STEP Total += 1 Later = Later or function() result = describe() .. count end end
        {extra}"
    )
    };
    let mut heap = begun(&script(1, "old", "function gone() end"));
    let mut beginnings = heap.beginnings();
    assert_eq!(run(&mut heap, "tick() tick() Later()").unwrap(), "2 2 old 12");
    for (step, word, expected) in
        [(10, "new", "12 3 new 212nil"), (10, "newer", "22 4 newer 322nil")]
    {
        let reload = Reload::begin(&mut heap, &beginnings);
        run(&mut heap, &script(step, word, "")).unwrap();
        beginnings = reload.finish(&mut heap, &beginnings);
        assert_eq!(run(&mut heap, "tick() Later() result ..= tostring(gone)").unwrap(), expected);
    }
}

#[test]
fn a_reload_does_not_merge_locals_that_share_a_name() {
    let script = "Counters = {} for i = 1, 2 do local n = 0 Counters[i] = function() n += i return n end end
        do local word = 'a' function A() return word end end do local word = 'b' function B() return word end end";
    let mut heap = begun(script);
    let beginnings = heap.beginnings();
    let reload = Reload::begin(&mut heap, &beginnings);
    run(&mut heap, script).unwrap();
    reload.finish(&mut heap, &beginnings);
    let told = run(&mut heap, "result = Counters[1]() .. Counters[2]() .. A() .. B()");
    assert_eq!(told.unwrap(), "12ab");
}

#[test]
fn a_coroutine_that_was_a_key_is_not_kept() {
    let mut heap =
        begun("T = { a = 1 } local job = coroutine.create(next) T[job] = 1 T[job] = nil");
    assert_eq!(hash(&unpack(&pack(&heap)).unwrap()), hash(&heap));
    assert_eq!(run(&mut heap, "result = next(T) .. tostring(next(T, 'a'))").unwrap(), "anil");
}
