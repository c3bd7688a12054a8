//! Finding state that a game keeps outside its world, with no second machine.

use crate::{Confirmed, Error, Observer};
use std::sync::Arc;
use tickwright_sim::{Frame, Program, World, diff, find_nan};

/// The deepest rewind that is tried, in ticks.
const MAX_DEPTH: usize = 8;
/// Ticks between rebuilds from bytes.
const REBUILD_INTERVAL: u64 = 60;

/// Checks that a game keeps all its state in the world, by simulating every tick again from a
/// copy, and also in a second world that is rebuilt from bytes once a second.
pub struct SyncTest {
    program: Arc<dyn Program>,
    /// `None` until it has observed a world.
    copies: Option<Copies>,
}

/// The worlds that have to keep up with the real one.
struct Copies {
    /// The world a few ticks ago.
    base: World,
    /// The frames since `base`.
    frames: Vec<Frame>,
    /// Where `frames` are run again. It is kept for its memory.
    resimulated: World,
    /// A world that was decoded from the real one's bytes, and has been stepped beside it since.
    rebuilt: World,
}

impl SyncTest {
    /// A test that begins with the first world that it observes.
    pub fn new(program: Arc<dyn Program>) -> Self {
        Self { program, copies: None }
    }
}

impl Observer for SyncTest {
    fn anchored(&mut self, world: &World) -> Result<(), Error> {
        let rebuilt = rebuild(&*self.program, world)?;
        self.copies = Some(Copies {
            base: world.clone(),
            frames: Vec::new(),
            resimulated: world.clone(),
            rebuilt,
        });
        Ok(())
    }

    fn confirmed(&mut self, confirmed: &Confirmed) -> Result<(), Error> {
        if let Some(copies) = &mut self.copies
            && let Some(world) = confirmed.world
        {
            copies.check_resimulated(&*self.program, confirmed.frame, world)?;
            copies.check_rebuilt(&*self.program, confirmed.frame, world)?;
        }
        Ok(())
    }
}

impl Copies {
    /// `world` is what `frame` has led to.
    fn check_resimulated(
        &mut self,
        program: &dyn Program,
        frame: &Frame,
        world: &World,
    ) -> Result<(), Error> {
        self.frames.push(frame.clone());
        self.resimulated.clone_from(&self.base);
        for frame in &self.frames {
            program.step(&mut self.resimulated, frame)?;
        }
        expect_equal(world, &self.resimulated, "when simulated again from a copy")?;

        if self.frames.len() == MAX_DEPTH {
            self.base.clone_from(world);
            self.frames.clear();
        }
        Ok(())
    }

    /// `world` is what `frame` has led to.
    fn check_rebuilt(
        &mut self,
        program: &dyn Program,
        frame: &Frame,
        world: &World,
    ) -> Result<(), Error> {
        program.step(&mut self.rebuilt, frame)?;
        expect_equal(world, &self.rebuilt, "in a world that was rebuilt from its bytes")?;

        if world.tick().0.is_multiple_of(REBUILD_INTERVAL) {
            self.rebuilt = rebuild(program, world)?;
        }
        Ok(())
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
    let differences = diff(&first.encode(), &second.encode())?;
    Err(Error::NotRepeatable { tick: first.tick(), how, differences })
}
