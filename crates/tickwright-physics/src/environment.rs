use tickwright_sim::Vec2;

/// The conditions that a [`Truss`](crate::Truss) and [`Bodies`](crate::Bodies) are stepped in.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Environment {
    /// The acceleration of every node.
    pub gravity: Vec2,
    /// The share of its speed that a node loses in a second, for small values.
    pub drag: f32,
    /// How close a node comes to the ground.
    pub node_radius: f32,
    /// The coefficient of friction with the ground.
    pub friction: f32,
    /// No node begins a tick faster than this.
    pub speed_limit: f32,
    /// Whether links of different [groups](crate::Truss::set_group) collide.
    pub groups_collide: bool,
    /// Whether rigid bodies that have come to rest fall asleep, and cost nothing until disturbed.
    pub bodies_sleep: bool,
    /// Which instructions to use. The results are the same.
    #[doc(hidden)]
    pub path: VectorPath,
}

impl Environment {
    /// No drag, a friction of 0.6, and a speed limit of 1,000 node radii a second.
    pub fn new(gravity: Vec2, node_radius: f32) -> Self {
        Self {
            gravity,
            drag: 0.0,
            node_radius,
            friction: 0.6,
            speed_limit: 1000.0 * node_radius,
            groups_collide: false,
            bodies_sleep: true,
            path: VectorPath::Best,
        }
    }
}

/// The solver's choice of instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum VectorPath {
    /// AVX2 where the CPU has it.
    Best,
    /// What every CPU of the target has.
    Portable,
}
