use crate::{Confirmed, Error, Observer};
use std::sync::Arc;
use tickwright_sim::{Frame, Program, World, diff, find_nan};

/// The deepest rewind tried.
const DEPTH: usize = 8;
/// Ticks between rebuilds from bytes.
const REBUILD_INTERVAL: u64 = 60;

/// Checks that a game keeps all its state in the world, by simulating every tick again from a
/// copy, and also in a second world that is rebuilt from bytes once a second.
pub struct SyncTest {
    program: Arc<dyn Program>,
    state: Option<Shadows>,
}

struct Shadows {
    /// The world a few ticks ago, and the frames since.
    base: World,
    frames: Vec<Frame>,
    again: World,
    rebuilt: World,
}

impl SyncTest {
    /// A test that begins with the first world that it observes.
    pub fn new(program: Arc<dyn Program>) -> Self {
        Self { program, state: None }
    }
}

fn rebuild(program: &dyn Program, world: &World) -> Result<World, Error> {
    let bytes = world.encode();
    if let Some(field) = find_nan(&bytes)? {
        return Err(Error::NotANumber { tick: world.tick(), field });
    }
    let rebuilt = program.decode(world.content(), &bytes)?;
    expect_equal(world, &rebuilt, "when rebuilt from its bytes")?;
    Ok(rebuilt)
}

fn expect_equal(first: &World, second: &World, how: &'static str) -> Result<(), Error> {
    if first.hash() == second.hash() {
        return Ok(());
    }
    Err(Error::NotRepeatable {
        tick: first.tick(),
        how,
        differences: diff(&first.encode(), &second.encode())?,
    })
}

impl Observer for SyncTest {
    fn anchored(&mut self, world: &World) -> Result<(), Error> {
        let rebuilt = rebuild(&*self.program, world)?;
        self.state = Some(Shadows {
            base: world.clone(),
            frames: Vec::new(),
            again: world.clone(),
            rebuilt,
        });
        Ok(())
    }

    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), Error> {
        let (Some(shadows), Some(world)) = (&mut self.state, confirmed.world) else {
            return Ok(());
        };
        shadows.frames.push(confirmed.frame.clone());
        shadows.again.clone_from(&shadows.base);
        for frame in &shadows.frames {
            self.program.step(&mut shadows.again, frame)?;
        }
        expect_equal(world, &shadows.again, "when simulated again from a copy")?;
        if shadows.frames.len() == DEPTH {
            shadows.base.clone_from(world);
            shadows.frames.clear();
        }
        self.program.step(&mut shadows.rebuilt, confirmed.frame)?;
        expect_equal(world, &shadows.rebuilt, "in a world that was rebuilt from its bytes")?;
        if confirmed.tick.0.is_multiple_of(REBUILD_INTERVAL) {
            shadows.rebuilt = rebuild(&*self.program, world)?;
        }
        Ok(())
    }
}
