//! Running an edited script over the state of the old one.

use crate::{heap_after, run};
use tickwright_lua::{Heap, InitialHashes, Reload};

fn reload(heap: &mut Heap, old_hashes: &InitialHashes, source: &str) -> InitialHashes {
    let reload = Reload::begin(heap, old_hashes);
    run(heap, source).unwrap();
    reload.finish(heap, old_hashes)
}

/// A script that counts by `step`, and says `word`.
fn counter_script(step: u32, word: &str) -> String {
    format!(
        "local STEP, count = {step}, 0
        Total, Module = 0, {{ calls = 0 }}
        function Module.word() Module.calls += 1 return '{word}' end
        local function describe() return `{{count}} {{Total}} {{Module.word()}} {{Module.calls}}` end
        function tick() count += STEP Total += 1 Later = Later or function() result = describe() .. count end end
        "
    )
}

#[test]
fn a_reload_keeps_state_and_takes_edited_values_and_all_functions() {
    let mut heap = heap_after(&(counter_script(1, "old") + "function gone() end"));
    let hashes = heap.initial_hashes();
    assert_eq!(run(&mut heap, "tick() tick() Later()").unwrap(), "2 2 old 12");

    let tick_and_report = "tick() Later() result ..= tostring(gone)";
    let hashes = reload(&mut heap, &hashes, &counter_script(10, "new"));
    assert_eq!(run(&mut heap, tick_and_report).unwrap(), "12 3 new 212nil");

    reload(&mut heap, &hashes, &counter_script(10, "newer"));
    assert_eq!(run(&mut heap, tick_and_report).unwrap(), "22 4 newer 322nil");
}

#[test]
fn a_reload_does_not_merge_locals_that_share_a_name() {
    let script = "
        Counters = {}
        for i = 1, 2 do local n = 0 Counters[i] = function() n += i return n end end
        do local word = 'a' function A() return word end end
        do local word = 'b' function B() return word end end";
    let mut heap = heap_after(script);
    let hashes = heap.initial_hashes();

    reload(&mut heap, &hashes, script);

    let result = run(&mut heap, "result = Counters[1]() .. Counters[2]() .. A() .. B()").unwrap();
    assert_eq!(result, "12ab");
}
