//! What ten script mods add to a battle of 2,000 beams.

use crate::Failure;
use crate::comparison::Comparison;
use crate::format::Format;
use crate::rollback::{MEASURED_TICKS, ROLLBACK_TICKS, RecordedBattle};
use std::ops::Range;
use tickwright_lua::{Args, Budget, Chunk, Fault, Heap, Host, Machine};

const MODS: usize = 10;
/// How many operations of the interpreter a script's update must take.
const OPERATIONS: Range<i64> = 2000..2200;

/// A script with 500 fields of state, whose update changes every table that they are in.
struct Script {
    /// Where the fields are.
    shape: &'static str,
    source: &'static str,
}

const SCRIPTS: [Script; 2] = [
    Script {
        shape: "one table",
        source: "local fields, names = {}, {}
        for n = 1, 250 do names[n] = 'field' .. n fields[names[n]] = n end
        function Update(frame)
            for n = 1, 119 do
                local name = names[(frame + n) % 250 + 1]
                local value = fields[name] * 0.99 + n
                if value < 1e6 then fields[name] = value end
            end
        end",
    },
    Script {
        shape: "100 tables",
        source: "local units = {}
        for n = 1, 100 do units[n] = { x = n, speed = n % 7, limit = 1e6, age = 0, name = 'unit' .. n } end
        function Update(frame)
            for n = 1, #units do
                local unit = units[n]
                unit.x += unit.speed * 0.04 + frame % 2 - 0.5
                if unit.x < unit.limit then unit.age += 1 end
            end
        end",
    },
];

/// Offers a script no functions beyond Lua's own.
struct NoHost;

impl Host for NoHost {
    fn call(&self, _: &mut Machine, _: &str, _: Args) -> Result<(), Fault> {
        Ok(())
    }
}

/// How many operations an update takes.
fn count_operations(source: &str) -> Result<i64, Failure> {
    let chunk = Chunk::compile("script.lua", source)?;
    let mut heap = Heap::new(0);
    let mut lua = Machine::new(&mut heap, &NoHost, Budget { steps: 1 << 30, bytes: 1 << 30 });
    lua.execute(&chunk).map_err(|fault| lua.explain(&fault))?;

    let before = lua.budget.steps;
    let update = lua.heap.field(Heap::GLOBALS, "Update");
    lua.call(update, &[1.0.into()]).map_err(|fault| lua.explain(&fault))?;
    Ok(before - lua.budget.steps)
}

/// "Ours" is the battle with no mods, so the ratio is what the mods multiply its time by.
pub fn run(format: Format) -> Result<(), Failure> {
    let folder = tempfile::tempdir()?;
    let mods: Vec<_> = (0..MODS).map(|number| folder.path().join(format!("mod{number}"))).collect();

    for Script { shape, source } in SCRIPTS {
        let operations = count_operations(source)?;
        if !OPERATIONS.contains(&operations) {
            let message =
                format!("an update of {shape} takes {operations} operations, not {OPERATIONS:?}");
            return Err(message.into());
        }

        for path in &mods {
            std::fs::create_dir_all(path)?;
            std::fs::write(path.join("script.lua"), source)?;
        }
        let mut plain = RecordedBattle::new(&[])?;
        let mut modded = RecordedBattle::new(&mods)?;
        if plain.frames != modded.frames {
            return Err("the mods changed the battle".into());
        }

        for (mode, simulated_ticks) in [("lockstep", 1), ("rollback", ROLLBACK_TICKS)] {
            let comparison = Comparison::measure(
                format!("{mode}, state in {shape}"),
                "ten mods",
                MEASURED_TICKS as u32,
                || plain.advance(simulated_ticks),
                || modded.advance(simulated_ticks),
            );
            comparison.print(format);
        }
    }
    Ok(())
}
