//! Any text as a script, whose state then goes through bytes.
#![no_main]

use tickwright_lua::{Args, Budget, Chunk, Fault, Heap, Host, Machine};
use tickwright_sim::{pack, unpack};

struct NoHost;

impl Host for NoHost {
    fn call(&self, _: &mut Machine, _: &str, _: Args) -> Result<(), Fault> {
        Ok(())
    }
}

libfuzzer_sys::fuzz_target!(|source: &str| {
    let (Ok(chunk), mut heap) = (Chunk::compile("fuzz.lua", source), Heap::new(0)) else { return };
    let _ =
        Machine::new(&mut heap, &NoHost, Budget { steps: 100_000, bytes: 1 << 20 }).execute(&chunk);
    if heap.settle(1 << 20).is_ok() {
        let bytes = pack(&heap);
        assert!(pack(&unpack::<Heap>(&bytes).expect("it was just stored")) == bytes);
    }
});
