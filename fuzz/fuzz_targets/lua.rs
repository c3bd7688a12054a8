//! Any text as a script, whose state then goes through bytes.
#![no_main]

use tickwright_lua::{Args, Budget, Chunk, Fault, Heap, Host, Machine};
use tickwright_sim::{pack, unpack};

const STEP_LIMIT: i64 = 100_000;

/// Offers a script no functions beyond Lua's own.
struct NoHost;

impl Host for NoHost {
    fn call(&self, _: &mut Machine, _: &str, _: Args) -> Result<(), Fault> {
        Ok(())
    }
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let Ok(chunk) = Chunk::compile("fuzz.lua", source) else { return };
    let mut heap = Heap::new(0);
    let budget = Budget { steps: STEP_LIMIT, bytes: 1 << 20 };
    // A script that fails leaves state too.
    let _ = Machine::new(&mut heap, &NoHost, budget).execute(&chunk);

    if heap.finish_tick(1 << 20).is_ok() {
        let bytes = pack(&heap);
        let restored = unpack::<Heap>(&bytes).expect("it was just stored");
        assert!(pack(&restored) == bytes, "the state has changed by being stored");
    }
});
