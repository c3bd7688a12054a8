//! Panning, zooming and jumping the camera.

use crate::data::{Area, Data};
use crate::rules::{Beam, Condition, field};
use tickwright::physics::Truss;
use tickwright::{Actions, Camera, Seat, Vec2, View, World, math};

/// The fraction of the way to its target that the camera has left to go after a second.
const LAG: f32 = 0.0002;
/// This close to its target, in world units, the camera jumps the rest of the way.
const SETTLE_DISTANCE: f32 = 0.5;
/// In viewport heights a second.
const PAN_SPEED: f32 = 1.3;
/// What one notch of the wheel multiplies the camera's height by.
const ZOOM_PER_NOTCH: f32 = 0.86;
/// How fast a key or a button zooms.
const NOTCHES_PER_SECOND: f32 = 8.0;
/// Seconds for which a player is shown the whole battlefield, before their own fort.
const INTRO_SECONDS: f32 = 1.2;
/// The room to build that is shown beside a fort, above it and below it.
const SIDE_MARGIN: f32 = 620.0;
const TOP_MARGIN: f32 = 420.0;
const BOTTOM_MARGIN: f32 = 300.0;

/// The camera, under the player's control.
#[derive(Default)]
pub struct CameraRig {
    /// `None` while it shows everything, whatever the window's shape.
    glide: Option<Glide>,
    /// Seconds since the intro began.
    age: f32,
    /// The point of the world that the pointer is dragging.
    grabbed: Option<Vec2>,
    /// Whether it has yet to follow the player to another seat.
    seat_changed: bool,
}

/// Where the camera is, and where it is easing towards.
#[derive(Clone, Copy, PartialEq)]
struct Glide {
    current: Camera,
    target: Camera,
}

impl Glide {
    fn at_rest(camera: Camera) -> Self {
        Self { current: camera, target: camera }
    }

    fn advance(&mut self, seconds: f32) {
        let Self { current, target } = *self;
        let fraction = 1.0 - math::pow(LAG, seconds);
        let centre = current.centre.lerp(target.centre, fraction);
        let height = current.height + (target.height - current.height) * fraction;

        let remaining = centre.distance(target.centre) + (height - target.height).abs();
        self.current =
            if remaining < SETTLE_DISTANCE { target } else { Camera::new(centre, height) };
    }
}

/// A camera that shows the whole battlefield.
pub fn overview(world: &World, viewport: Vec2) -> Camera {
    let bounds = field(world).map.view;
    Camera::framing(bounds.min, bounds.max, viewport)
}

/// A camera that shows the forts of the seats that `is_wanted` accepts, if any still stand.
pub fn show_forts(view: &View, is_wanted: impl Fn(Seat) -> bool) -> Option<Camera> {
    let truss = view.resource::<Truss>();
    let mut beams = view.query::<(&Beam, &Condition)>();
    let wanted = beams.iter().filter(|(_, condition)| condition.owner.is_some_and(&is_wanted));
    let forts = Area::around(wanted.flat_map(|(beam, _)| truss.segment(beam.link)))?;

    let min = forts.min - Vec2::new(SIDE_MARGIN, TOP_MARGIN);
    let max = forts.max + Vec2::new(SIDE_MARGIN, BOTTOM_MARGIN);
    Some(Camera::framing(min, max, view.viewport))
}

impl CameraRig {
    pub fn current(&self, view: &View) -> Camera {
        match self.glide {
            Some(glide) => glide.current,
            None => overview(view, view.viewport),
        }
    }

    /// After a hot swap, goes on from where the old code was looking.
    pub fn inherit(&mut self, view: &View) {
        if let Some(camera) = view.inherited_camera {
            self.glide = Some(Glide::at_rest(camera));
            self.age = INTRO_SECONDS;
        }
    }

    /// Goes to the player's new fort, unless the intro is about to.
    pub fn change_seat(&mut self) {
        self.seat_changed = self.age >= INTRO_SECONDS;
    }

    /// `is_dragging` is whether the pointer has hold of the world, to pan it.
    pub fn control(&mut self, view: &View, actions: &Actions, is_dragging: bool) {
        let at_overview = Glide::at_rest(overview(view, view.viewport));
        let mut glide = self.glide.unwrap_or(at_overview);

        if let Some(target) = self.jump_target(view, actions) {
            glide.target = target;
        }
        pan(&mut glide.target, view, actions);
        zoom(&mut glide.target, view, actions);
        if is_dragging && let Some(pixel) = actions.pointer {
            self.drag(&mut glide, view, pixel);
        } else {
            self.grabbed = None;
        }

        let bounds = field(view).map.view;
        glide.target.centre = glide.target.centre.clamp(bounds.min, bounds.max);
        glide.advance(view.elapsed);
        self.glide = if glide == at_overview { None } else { Some(glide) };
    }

    /// Moves the camera at once, so that the grabbed point stays under the pointer.
    fn drag(&mut self, glide: &mut Glide, view: &View, pixel: Vec2) {
        let under_pointer = glide.current.to_world(pixel, view.viewport);
        let grabbed = *self.grabbed.get_or_insert(under_pointer);
        glide.current.centre += grabbed - under_pointer;
        glide.target.centre += grabbed - under_pointer;
    }

    /// Where a key, a change of seat or the end of the intro sends the camera.
    fn jump_target(&mut self, view: &View, actions: &Actions) -> Option<Camera> {
        let was_in_intro = self.age < INTRO_SECONDS;
        self.age += view.elapsed;
        // A player who has already moved the camera is left alone.
        let intro_ends = was_in_intro && self.age >= INTRO_SECONDS && self.glide.is_none();
        let seat_changed = std::mem::take(&mut self.seat_changed);

        let data = view.data::<Data>();
        let is_spectator = view.seat.is_none();
        let seat = view.seat.unwrap_or(Seat(0));
        if actions.pressed("show_everything") || (seat_changed && is_spectator) {
            self.age = INTRO_SECONDS;
            Some(overview(view, view.viewport))
        } else if actions.pressed("show_enemy_fort") {
            show_forts(view, |owner| data.team(owner) != data.team(seat))
        } else if actions.pressed("show_my_fort") || seat_changed || (intro_ends && !is_spectator) {
            show_forts(view, |owner| owner == seat)
        } else {
            None
        }
    }
}

fn pan(camera: &mut Camera, view: &View, actions: &Actions) {
    let across = actions.axis("pan_left", "pan_right");
    let down = actions.axis("pan_up", "pan_down");
    camera.centre += Vec2::new(across, down) * PAN_SPEED * camera.height * view.elapsed;
}

/// What is under the pointer stays there.
fn zoom(camera: &mut Camera, view: &View, actions: &Actions) {
    let from_keys = actions.axis("zoom_out", "zoom_in") * NOTCHES_PER_SECOND * view.elapsed;
    let notches = actions.scroll + from_keys;
    if notches == 0.0 {
        return;
    }

    let pixel = actions.pointer.unwrap_or(view.viewport / 2.0);
    let under_pointer = camera.to_world(pixel, view.viewport);
    let min_height = view.data::<Data>().constants.view.min_height;
    let max_height = overview(view, view.viewport).height;
    let height = camera.height * math::pow(ZOOM_PER_NOTCH, notches);
    camera.height = math::min(max_height, math::max(min_height, height));
    camera.centre += under_pointer - camera.to_world(pixel, view.viewport);
}
