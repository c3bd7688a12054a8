//! What passes between a game and the local player: actions in, a draw list out.

mod actions;
mod camera;
mod canvas;
mod color;
mod emitter;
mod item;
mod soundscape;
mod stamp;
mod theme;

use crate::{Entity, LiveCue, Plain, Seat, TICK_SECONDS, Vec2, World};
pub use actions::Actions;
pub use camera::Camera;
pub use canvas::{Canvas, triangulate};
pub use color::Color;
pub use emitter::Emitter;
pub use item::{Align, Item, Shape};
pub use soundscape::Soundscape;
pub use stamp::Stamp;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};
pub use theme::Theme;

/// The match at the moment of one rendered frame, which usually lies between two ticks. It derefs
/// to the later one's [`World`].
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Ship { at: Vec2 }
/// fn draw(view: &View, canvas: &mut Canvas) {
///     for (entity, ship) in &mut view.query::<(Entity, &Ship)>() {
///         let at = view.smooth(entity, ship, |ship| ship.at);
///         canvas.sprite("ship", at);
///     }
/// }
///
/// # let mut before = Match::with_rules(|rules| {
/// #     rules.component::<Ship>("ship");
/// # }).world;
/// # let ship = before.edit(|world| world.spawn((Ship { at: Vec2::ZERO },)));
/// # let mut world = before.clone();
/// # world.edit(|world| world.insert(ship, Ship { at: Vec2::new(8.0, 0.0) }));
/// # let mut view = View::new(&world, Vec2::new(1280.0, 720.0));
/// # view.before = &before;
/// # view.blend = 0.25;
/// // A quarter of the way through a tick in which the ship goes from x = 0 to x = 8:
/// let mut canvas = Canvas::new(view.viewport);
/// draw(&view, &mut canvas);
/// assert!(matches!(canvas.items()[0].shape, Shape::Sprite { at, .. } if at.x == 2.0));
/// ```
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct View<'a> {
    /// The newest tick.
    pub world: &'a World,
    /// The tick before it.
    pub before: &'a World,
    /// Where the rendered frame lies between them, from 0 to 1.
    pub blend: f32,
    /// The seat that this is the view of: a local player's, or the one that a spectator or a replay
    /// looks through. `None` for a spectator who has chosen none.
    pub seat: Option<Seat>,
    /// The seats of all players at this machine, in the order in which they joined.
    pub local_seats: &'a [Seat],
    /// Whether a spectator or a replay only looks through `seat`. Its orders are then dropped.
    pub is_watching: bool,
    /// The cues of the last few seconds, oldest first.
    pub cues: &'a [LiveCue],
    /// Real seconds since the last rendered frame; 0 for the first.
    pub elapsed: f32,
    /// The rendered frame's size in pixels, or on a split screen that of this player's part.
    pub viewport: Vec2,
    /// Each action, with what is printed on the first key or button that it is bound to.
    #[doc(hidden)]
    pub labels: &'a [(&'static str, String)],
    /// The same for each of `local_seats`, while there are several.
    #[doc(hidden)]
    pub local_labels: &'a [Vec<(&'static str, String)>],
    /// Where to note the actions that are asked for and have no label.
    #[doc(hidden)]
    pub unknown_labels: Option<&'a Mutex<BTreeSet<String>>>,
    /// The camera of the last rendered frame, if new code has been swapped in since. A swap starts
    /// the [`Game`](crate::Game) value afresh, and this lets its camera go on.
    pub inherited_camera: Option<Camera>,
}

impl<'a> View<'a> {
    /// A spectator's view of exactly one tick.
    pub fn new(world: &'a World, viewport: Vec2) -> Self {
        Self {
            world,
            before: world,
            blend: 1.0,
            seat: None,
            local_seats: &[],
            is_watching: false,
            cues: &[],
            elapsed: 0.0,
            viewport,
            labels: &[],
            local_labels: &[],
            unknown_labels: None,
            inherited_camera: None,
        }
    }

    /// What to tell the player to press for `action`; empty if it is not bound.
    pub fn label(&self, action: &str) -> &'a str {
        if let Some((_, label)) = self.labels.iter().find(|(name, _)| *name == action) {
            return label;
        }
        if let Some(unknown) = self.unknown_labels {
            unknown.lock().unwrap_or_else(PoisonError::into_inner).insert(action.into());
        }
        ""
    }

    /// What to tell the local player in `seat` to press for `action`. Empty if it is not bound, or
    /// if that seat is played elsewhere.
    pub fn label_for(&self, seat: Seat, action: &str) -> &'a str {
        if self.seat == Some(seat) {
            return self.label(action);
        }
        let player = self.local_seats.iter().position(|&local| local == seat);
        match player.and_then(|player| self.local_labels.get(player)) {
            Some(labels) => Self { labels, ..*self }.label(action),
            None => "",
        }
    }

    /// Whether `seat` is this view's, or that of another player at this machine.
    pub fn is_local(&self, seat: Seat) -> bool {
        self.seat == Some(seat) || self.local_seats.contains(&seat)
    }

    /// Game seconds since the match began, running smoothly.
    pub fn seconds(&self) -> f32 {
        self.world.tick().seconds() - (1.0 - self.blend) * TICK_SECONDS
    }

    /// A number or position of one entity, interpolated between the two ticks. `now` is its
    /// component in the newer one.
    pub fn smooth<T: Plain, V>(&self, entity: Entity, now: &T, read: impl Fn(&T) -> V) -> V
    where
        V: std::ops::Mul<f32, Output = V> + std::ops::Add<Output = V>,
    {
        match self.before.get::<T>(entity) {
            Some(before) => read(&before) * (1.0 - self.blend) + read(now) * self.blend,
            None => read(now),
        }
    }
}

impl std::ops::Deref for View<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.world
    }
}
