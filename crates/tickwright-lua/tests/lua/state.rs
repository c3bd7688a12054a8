//! A heap as state: copied, hashed, stored and collected.

use crate::{MEMORY_LIMIT, heap_after, run};
use tickwright_lua::{CollectError, Heap};
use tickwright_sim::{Rng, StateHasher, Value, pack, unpack};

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
    heap.hash_into(&mut hasher);
    hasher.finish()
}

fn through_bytes(heap: &Heap) -> Heap {
    unpack(&pack(heap)).unwrap()
}

/// All that can be seen of one tick of [`BUSY`].
#[derive(Debug, PartialEq)]
struct Outcome {
    result: String,
    hash: u64,
    bytes: Vec<u8>,
}

fn step(heap: &mut Heap) -> Outcome {
    let result = run(heap, "step()").unwrap();
    heap.finish_tick(MEMORY_LIMIT).unwrap();
    Outcome { result, hash: hash(heap), bytes: pack(heap) }
}

#[test]
fn a_copy_and_a_heap_rebuilt_from_bytes_go_on_as_the_original_does() {
    // Without a coroutine, garbage is not collected at every step.
    let coroutine = "coroutine.wrap(function() coroutine.yield(count) end)()";
    let without_coroutine = BUSY.replace(coroutine, "''");

    for source in [BUSY, &without_coroutine] {
        let mut original = heap_after(source);
        for _ in 0..300 {
            let hash_before = hash(&original);
            let mut first_copy = original.clone();
            let mut rebuilt = through_bytes(&original);
            let mut second_copy = original.clone();

            assert_eq!(hash(&first_copy), hash_before);
            let outcome = step(&mut first_copy);
            assert_ne!(outcome.hash, hash_before);
            for other in [&mut rebuilt, &mut second_copy] {
                assert_eq!(hash(other), hash_before);
                assert_eq!(step(other), outcome);
            }

            assert_eq!(hash(&original), hash_before, "running a copy changed the original");
            original = first_copy;
        }
    }
}

#[test]
fn the_hash_sees_locals_order_and_sharing() {
    // Sources are padded to one length, since what is allocated counts too.
    let hash_after = |source: &str| hash(&heap_after(&format!("{source:60}")));

    assert_ne!(
        hash_after("local n = 1 function f() n += 1 end f()"),
        hash_after("local n = 1 function f() n += 1 end f() f()")
    );
    assert_ne!(hash_after("t = {} t.a = 1 t.b = 2"), hash_after("t = {} t.b = 2 t.a = 1"));
    assert_ne!(hash_after("a = {} b = a"), hash_after("a = {} b = {}"));
}

/// Runs a file once a tick for 200 ticks, unless the heap cannot be kept.
fn run_every_tick(source: &str) -> Result<(), CollectError> {
    let mut heap = Heap::new(1);
    for _ in 0..200 {
        run(&mut heap, source).unwrap();
        heap.finish_tick(MEMORY_LIMIT)?;
    }
    Ok(())
}

#[test]
fn a_kept_coroutine_is_named() {
    let sources_and_messages = [
        ("State = { jobs = { coroutine.create(next) } }", "`State.jobs[1]` keeps a coroutine"),
        ("local job = coroutine.create(next) function f() return job end", "`local job` keeps"),
        ("Walk = coroutine.wrap(next)", "`Walk"),
    ];
    for (source, message) in sources_and_messages {
        let error = run_every_tick(source).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn memory_is_capped_but_garbage_is_free() {
    let leak = "T = T or {} T[#T + 1] = table.create(2000, 0)";
    let error = run_every_tick(leak).unwrap_err();
    assert_eq!(error.to_string(), "it keeps more than 1 MiB of memory");

    let garbage = "T = table.create(20000, 0)";
    assert_eq!(run_every_tick(garbage), Ok(()));

    let queue = "Q, last = Q or { 1 }, last or 1 for _ = 1, 2000 do last += 1 Q[last] = 1 Q[last - 1] = nil end";
    assert_eq!(run_every_tick(queue), Ok(()));
}

/// Replaces one random part of a stored heap, usually a leaf.
fn damage(value: &mut Value, rng: &mut Rng) {
    /// A NaN whose bits a heap would take for its table 999.
    const FORGED_TABLE: f64 = f64::from_bits(0xfffb << 48 | 999);

    match value {
        Value::Array(items) if !items.is_empty() && rng.chance(0.95) => {
            let index = rng.below(items.len() as u32) as usize;
            damage(&mut items[index], rng);
        }
        Value::Map(entries) if !entries.is_empty() && rng.chance(0.95) => {
            let index = rng.below(entries.len() as u32) as usize;
            let (_, value) = &mut entries[index];
            damage(value, rng);
        }
        Value::Integer(_) => *value = (rng.bits() >> rng.below(32)).into(),
        _ => {
            *value = match rng.below(3) {
                0 => Value::Null,
                1 => FORGED_TABLE.into(),
                _ => "x".into(),
            };
        }
    }
}

#[test]
fn a_damaged_heap_is_refused_or_runs_without_a_panic() {
    let mut heap = heap_after(BUSY);
    for _ in 0..20 {
        step(&mut heap);
    }

    let mut rng = Rng::new(1);
    let mut opened = 0;
    for _ in 0..1500 {
        let mut stored = Value::serialized(&heap).unwrap();
        damage(&mut stored, &mut rng);
        let Ok(mut damaged) = stored.deserialized::<Heap>() else { continue };
        opened += 1;

        // Either may fail, as long as neither panics.
        if run(&mut damaged, "step() step()").is_ok() {
            let _ = damaged.finish_tick(MEMORY_LIMIT);
        }
    }
    assert!((100..1400).contains(&opened), "{opened}");
}

#[test]
fn a_coroutine_that_was_a_key_is_not_kept() {
    let mut heap =
        heap_after("T = { a = 1 } local job = coroutine.create(next) T[job] = 1 T[job] = nil");
    assert_eq!(hash(&through_bytes(&heap)), hash(&heap));

    let keys = run(&mut heap, "result = next(T) .. tostring(next(T, 'a'))").unwrap();
    assert_eq!(keys, "anil");
}
