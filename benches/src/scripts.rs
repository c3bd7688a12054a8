//! What ten script mods add to a battle of 2,000 beams.

use crate::battle::{Battle, REWIND, TICKS};
use crate::{Failure, race::Comparison};
use tickwright_lua::{Args, Budget, Chunk, Fault, Heap, Host, Machine};

const MODS: usize = 10;
const OPERATIONS: std::ops::Range<i64> = 2000..2200;

/// Each has 500 fields, and an update changes every table that they are in.
const SCRIPTS: [(&str, &str); 2] = [
    (
        "one table",
        "local fields, names = {}, {}
        for n = 1, 250 do names[n] = 'field' .. n fields[names[n]] = n end
        function Update(frame)
            for n = 1, 119 do
                local name = names[(frame + n) % 250 + 1]
                local value = fields[name] * 0.99 + n
                if value < 1e6 then fields[name] = value end
            end
        end",
    ),
    (
        "100 tables",
        "local units = {}
        for n = 1, 100 do units[n] = { x = n, speed = n % 7, limit = 1e6, age = 0, name = 'unit' .. n } end
        function Update(frame)
            for n = 1, #units do
                local unit = units[n]
                unit.x += unit.speed * 0.04 + frame % 2 - 0.5
                if unit.x < unit.limit then unit.age += 1 end
            end
        end",
    ),
];

struct NoHost;

impl Host for NoHost {
    fn call(&self, _: &mut Machine, _: &str, _: Args) -> Result<(), Fault> {
        Ok(())
    }
}

/// How many operations an update takes.
fn operations(source: &str) -> Result<i64, String> {
    let mut heap = Heap::new(0);
    let mut lua = Machine::new(&mut heap, &NoHost, Budget { steps: 1 << 30, bytes: 1 << 30 });
    lua.execute(&Chunk::compile("script.lua", source)?).map_err(|fault| lua.explain(&fault))?;
    let before = lua.budget.steps;
    let update = lua.heap.field(Heap::GLOBALS, "Update");
    lua.call(update, &[1.0.into()]).map_err(|fault| lua.explain(&fault))?;
    Ok(before - lua.budget.steps)
}

/// "Ours" is the battle with no mods, so the ratio is what the mods multiply its time by.
pub fn run() -> Result<Vec<Comparison>, Failure> {
    let folder = tempfile::tempdir()?;
    let mut results = Vec::new();
    let mods: Vec<_> = (0..MODS).map(|number| folder.path().join(format!("mod{number}"))).collect();
    for (shape, source) in SCRIPTS {
        let operations = operations(source)?;
        if !OPERATIONS.contains(&operations) {
            return Err(format!(
                "an update of {shape} takes {operations} operations, not {OPERATIONS:?}"
            )
            .into());
        }
        for path in &mods {
            std::fs::create_dir_all(path)?;
            std::fs::write(path.join("script.lua"), source)?;
        }
        let mut plain = Battle::new(&[])?;
        let mut modded = Battle::new(&mods)?;
        if plain.frames != modded.frames {
            return Err("the mods changed the battle".into());
        }
        for (mode, rewind) in [("lockstep", 1), ("rollback", REWIND)] {
            let name = format!("{mode}, state in {shape}");
            results.push(Comparison::measure(
                name,
                "ten mods",
                TICKS[1] as u32,
                || plain.tick(rewind),
                || modded.tick(rewind),
            ));
        }
    }
    Ok(results)
}
