use crate::Rng;
use std::cell::{OnceCell, RefCell, RefMut};
use std::ops::{Deref, DerefMut, Range};

/// The world's random numbers, from [`WorldMut::rng`](crate::WorldMut::rng). Any number of these
/// draw from the one generator, in the order of the calls.
///
/// One that is passed on as a `&mut Rng` has the generator to itself until it is dropped.
pub struct WorldRng<'w> {
    generator: &'w RefCell<Rng>,
    /// The borrow behind any `&Rng` or `&mut Rng` that this has been dereferenced to.
    lent: OnceCell<RefMut<'w, Rng>>,
}

impl<'w> WorldRng<'w> {
    pub(crate) fn new(generator: &'w RefCell<Rng>) -> Self {
        Self { generator, lent: OnceCell::new() }
    }

    fn borrow_generator(&self) -> RefMut<'w, Rng> {
        self.generator.try_borrow_mut().unwrap_or_else(|_| {
            panic!(
                "an earlier `step.rng()` is still lent as a `&mut Rng`; keep it in a variable, and use that for both"
            )
        })
    }

    fn draw<R>(&mut self, draw: impl FnOnce(&mut Rng) -> R) -> R {
        match self.lent.get_mut() {
            Some(generator) => draw(generator),
            None => draw(&mut self.borrow_generator()),
        }
    }

    /// 32 random bits.
    pub fn bits(&mut self) -> u32 {
        self.draw(Rng::bits)
    }

    /// A whole number from 0 up to, not including, `bound`; 0 when `bound` is 0.
    pub fn below(&mut self, bound: u32) -> u32 {
        self.draw(|rng| rng.below(bound))
    }

    /// A number from 0 up to, not including, 1.
    pub fn unit(&mut self) -> f32 {
        self.draw(Rng::unit)
    }

    /// A number between the ends of `range`.
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        self.draw(|rng| rng.range(range))
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.draw(|rng| rng.chance(probability))
    }

    /// A normally distributed number with mean 0 and standard deviation 1.
    pub fn normal(&mut self) -> f32 {
        self.draw(Rng::normal)
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        self.draw(|rng| rng.shuffle(items));
    }
}

impl Deref for WorldRng<'_> {
    type Target = Rng;

    fn deref(&self) -> &Rng {
        self.lent.get_or_init(|| self.borrow_generator())
    }
}

impl DerefMut for WorldRng<'_> {
    fn deref_mut(&mut self) -> &mut Rng {
        self.lent.get_or_init(|| self.borrow_generator());
        self.lent.get_mut().expect("it has just been set")
    }
}
