//! A check that Lua gives the same bits on this platform as on others.

use super::LuaData;
use crate::Vfs;
use tickwright_sim::StateHasher;

const SOURCE: &str = "
    Results = {}
    for n = 1, 40 do
        local x = math.random() * 9 + 0.1
        Results[n] = { x ^ 1.7, x % 0.13, math.sin(x * 1e3), math.exp(x), math.log(x), x * x + x, tostring(x / 3) }
    end";

/// Feeds `hasher` what a short run of Lua gives, which is to be the same on every platform.
pub fn probe(hasher: &mut StateHasher) {
    let files =
        Vfs::new([("probe.lua", SOURCE.as_bytes())], &[]).expect("there are no mods to open");
    let results = LuaData::new(&files, None).run(&["probe.lua"]).expect("the probe is valid Lua");
    hasher.value(&results);
}
