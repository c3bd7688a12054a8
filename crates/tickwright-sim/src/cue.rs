use crate::{Entity, Name, Seat, Vec2};

/// Something to hear or see once: a shot, a burst, a shake. It leaves the simulation and never
/// affects it.
///
/// A cue is known by its tick, name and source. When a rollback simulates its tick again it is
/// not repeated, and if it no longer happens it is stopped.
///
/// ```
/// # use tickwright_sim::{fixture::*, *};
/// # #[derive(Clone, Serialize, Deserialize)]
/// # struct Bomb { at: Vec2 }
/// fn explode(step: &Step<MyGame>) {
///     for (entity, bomb) in &mut step.query::<(Entity, &Bomb)>() {
///         step.cue(Cue::new("blast", bomb.at).source(entity).strength(2.0));
///         step.despawn(entity);
///     }
/// }
/// # let mut game = Match::with_rules(|rules| {
/// #     rules.component::<Bomb>("bomb").system(explode);
/// # });
/// # game.world.edit(|world| world.spawn((Bomb { at: Vec2::ZERO },)));
/// # game.run(1);
/// # assert_eq!(game.world.cues()[0].name, Name::new("blast"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cue {
    /// What happened.
    pub name: Name,
    /// Whom it happened to.
    pub source: Option<Entity>,
    /// Where, in the world.
    pub at: Vec2,
    /// Which way it points; zero when it has no direction.
    pub direction: Vec2,
    /// How big it is, in whatever unit the game's view expects; 1 by default.
    pub strength: f32,
    /// The seat whose snapshot client predicts it, and so need not be sent it.
    #[doc(hidden)]
    pub predicted_by: Option<Seat>,
}

impl Cue {
    /// A cue with no source and no direction.
    pub fn new(name: impl Into<Name>, at: Vec2) -> Self {
        Self {
            name: name.into(),
            source: None,
            at,
            direction: Vec2::ZERO,
            strength: 1.0,
            predicted_by: None,
        }
    }

    /// Names the entity that it happened to, which tells it from cues of the same name and tick.
    pub fn source(self, source: Entity) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Gives it a direction.
    pub fn direction(self, direction: Vec2) -> Self {
        Self { direction, ..self }
    }

    /// Gives it a size.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }
}

/// A recent cue, as the view sees it. It stays in [`View::cues`](crate::View::cues) for four
/// seconds, so an effect is drawn from its age and needs no state of its own.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LiveCue {
    /// What happened.
    pub cue: Cue,
    /// Game seconds since it did.
    pub age: f32,
    /// Greater for each new cue of a match.
    pub id: u64,
}

impl LiveCue {
    /// A cue of the given age.
    pub fn new(cue: Cue, age: f32, id: u64) -> Self {
        Self { cue, age, id }
    }

    /// A number of its own, to vary its look.
    pub fn seed(&self) -> u32 {
        self.id as u32
    }
}
