use crate::data::Data;
use crate::rules::{Beam, Condition, field};
use tickwright::physics::Truss;
use tickwright::{Actions, Camera, Seat, Vec2, View, World, math};

/// The share of the way to its goal that the camera has left to go after a second.
const LAG: f32 = 0.0002;
/// Picture heights a second.
const PAN_SPEED: f32 = 1.3;
const ZOOM_PER_NOTCH: f32 = 0.86;
const NOTCHES_PER_SECOND: f32 = 8.0;
/// Seconds for which a player is shown the whole battlefield, before their own fort.
const INTRODUCTION: f32 = 1.2;

/// The camera, and where it is gliding to.
#[derive(Default)]
pub struct Rig {
    /// `None` while it shows everything, whatever the window's shape.
    state: Option<[Camera; 2]>,
    age: f32,
    /// The point of the world that the pointer is dragging.
    held: Option<Vec2>,
    /// Whether it has yet to follow the player to another seat.
    is_behind: bool,
}

/// The whole battlefield.
pub fn overview(world: &World, viewport: Vec2) -> Camera {
    let area = field(world).map.view;
    Camera::framing(area.min, area.max, viewport)
}

/// The forts of the seats that are `wanted`, with room around them to build.
pub fn fort_camera(world: &World, viewport: Vec2, wanted: impl Fn(Seat) -> bool) -> Option<Camera> {
    let truss = world.resource::<Truss>();
    let mut beams = world.query::<(&Beam, &Condition)>();
    let points = beams
        .iter()
        .filter(|(_, it)| it.owner.is_some_and(&wanted))
        .flat_map(|(beam, _)| truss.segment(beam.link));
    let (min, max) = points.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(Camera::framing(min - Vec2::new(620.0, 420.0), max + Vec2::new(620.0, 300.0), viewport))
}

impl Rig {
    pub fn camera(&self, view: &View) -> Camera {
        self.state.map_or_else(|| overview(view, view.viewport), |[now, _]| now)
    }

    /// Goes on from where the code before a swap was looking.
    pub fn inherit(&mut self, view: &View) {
        if let Some(camera) = view.inherited_camera {
            self.state = Some([camera; 2]);
            self.age = INTRODUCTION;
        }
    }

    /// Goes to the player's new fort, unless the introduction is about to.
    pub fn change_seat(&mut self) {
        self.is_behind = self.age >= INTRODUCTION;
    }

    /// `may_drag` is whether the tools have no use for the pointer.
    pub fn control(&mut self, view: &View, actions: &Actions, may_drag: bool) {
        let whole = overview(view, view.viewport);
        let start = self.camera(view);
        let [mut now, mut goal] = self.state.unwrap_or([start; 2]);
        goal = self.jump(view, actions).unwrap_or(goal);

        let push =
            Vec2::new(actions.axis("pan_left", "pan_right"), actions.axis("pan_up", "pan_down"));
        goal.centre += push * PAN_SPEED * goal.height * view.elapsed;
        let notches = actions.scroll
            + actions.axis("zoom_out", "zoom_in") * NOTCHES_PER_SECOND * view.elapsed;
        if notches != 0.0 {
            // What is under the pointer stays there.
            let pixel = actions.pointer.unwrap_or(view.viewport / 2.0);
            let fixed = goal.to_world(pixel, view.viewport);
            let closest = view.data::<Data>().constants.view.min_height;
            goal.height = math::min(
                whole.height,
                math::max(closest, goal.height * math::pow(ZOOM_PER_NOTCH, notches)),
            );
            goal.centre += fixed - goal.to_world(pixel, view.viewport);
        }
        let dragging =
            actions.held("grab") || actions.held("cancel") || (may_drag && actions.held("use"));
        let under =
            actions.pointer.filter(|_| dragging).map(|pixel| now.to_world(pixel, view.viewport));
        self.held = under.map(|under| self.held.unwrap_or(under));
        if let Some(shift) = self.held.zip(under).map(|(held, under)| held - under) {
            now.centre = now.centre + shift;
            goal.centre = goal.centre + shift;
        }

        let area = field(view).map.view;
        goal.centre = goal.centre.clamp(area.min, area.max);
        let share = 1.0 - math::pow(LAG, view.elapsed);
        now = Camera::new(
            now.centre.lerp(goal.centre, share),
            now.height + (goal.height - now.height) * share,
        );
        if now.centre.distance(goal.centre) + (now.height - goal.height).abs() < 0.5 {
            now = goal;
        }
        self.state = Some([now, goal]).filter(|both| *both != [whole; 2]);
    }

    fn jump(&mut self, view: &View, actions: &Actions) -> Option<Camera> {
        let introduced = self.age < INTRODUCTION
            && self.age + view.elapsed >= INTRODUCTION
            && self.state.is_none();
        self.age += view.elapsed;
        let data = view.data::<Data>();
        let seat = view.seat.unwrap_or(Seat(0));
        let is_behind = std::mem::take(&mut self.is_behind);
        if actions.pressed("show_everything") || (is_behind && view.seat.is_none()) {
            self.age = INTRODUCTION;
            Some(overview(view, view.viewport))
        } else if actions.pressed("show_enemy_fort") {
            fort_camera(view, view.viewport, |owner| data.team(owner) != data.team(seat))
        } else if actions.pressed("show_my_fort")
            || is_behind
            || (introduced && view.seat.is_some())
        {
            fort_camera(view, view.viewport, |owner| owner == seat)
        } else {
            None
        }
    }
}
