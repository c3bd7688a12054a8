//! Drawing the forts: their beams and joints, and then their devices.

use super::devices::draw_device;
use super::interpolation::Interpolated;
use super::layer;
use crate::data::{Area, Data};
use crate::rules::{Beam, Condition, Device, field};
use tickwright::{Canvas, Color, Entity, Item, Name, Vec2, View, math};

/// What damaged and abandoned things darken towards.
pub const SOOT: Color = Color::hex(0x6b5f58);
/// How far towards [`SOOT`] something darkens when it belongs to nobody.
pub const ABANDONED_SOOT: f32 = 0.25;
/// The length of a beam's sprite.
const SPRITE_LENGTH: f32 = 100.0;
/// What is further than this outside the viewport is not drawn.
const CULLING_MARGIN: f32 = 300.0;
/// The stress from which a beam flashes, and the damage from which it shows cracks.
const WARNING_STRESS: f32 = 0.7;
const CRACKING_DAMAGE: f32 = 0.15;
/// The ticks that a door or a shield is seen to take to open or shut.
const OPENING_TICKS: f32 = 20.0;
/// How far a door swings, in radians.
const DOOR_SWING: f32 = 1.7;

pub fn draw(view: &View, canvas: &mut Canvas, showing_stress: bool) {
    let [min, max] = canvas.visible();
    let visible = Area { min, max };
    let painter = Painter { view, interpolated: Interpolated::new(view), visible, showing_stress };
    painter.draw_beams(canvas);
    painter.draw_joints(canvas);
    painter.draw_devices(canvas);
}

/// Stretches a beam's sprite between two points, lit from above whichever way it was built.
pub fn beam_sprite(canvas: &mut Canvas, sprite: impl Into<Name>, [a, b]: [Vec2; 2]) -> &mut Item {
    // A little off the horizontal, so that a wall's sprite does not flip as the wall sways.
    let runs_rightwards = (b - a).dot(Vec2::new(1.0, -0.2)) >= 0.0;
    let [start, end] = if runs_rightwards { [a, b] } else { [b, a] };
    let span = end - start;
    canvas
        .sprite(sprite, start)
        .stretch(span.length() / SPRITE_LENGTH, 1.0)
        .face(span.normalize_or(Vec2::X))
}

struct Painter<'a> {
    view: &'a View<'a>,
    interpolated: Interpolated<'a>,
    visible: Area,
    showing_stress: bool,
}

impl Painter<'_> {
    fn is_in_sight(&self, at: Vec2) -> bool {
        let nearest_visible = at.clamp(self.visible.min, self.visible.max);
        nearest_visible.distance_squared(at) < CULLING_MARGIN * CULLING_MARGIN
    }

    fn draw_beams(&self, canvas: &mut Canvas) {
        canvas.layer(layer::BEAMS);
        // What shots pass through is behind, and the rest goes in the order of the list.
        let mut materials: Vec<_> = self.view.data::<Data>().each_material().collect();
        materials.sort_by_key(|(_, material)| material.collides_with_enemy_projectiles);

        for (material, _) in materials {
            for (entity, beam, condition) in &mut self.view.query::<(Entity, &Beam, &Condition)>() {
                if beam.material == material {
                    self.draw_beam(canvas, entity, beam, condition);
                }
            }
        }
    }

    fn draw_beam(&self, canvas: &mut Canvas, entity: Entity, beam: &Beam, condition: &Condition) {
        let segment = self.interpolated.segment(beam.link);
        if !self.is_in_sight(segment[0]) {
            return;
        }
        let material = self.view.data::<Data>().material(beam.material);
        let tint = beam_tint(entity, condition);
        let openness = self.openness(beam);

        if !condition.is_finished() {
            beam_sprite(canvas, "scaffold", segment);
        }
        if material.is_door && openness > 0.0 {
            // The scaffold serves as the door's frame.
            beam_sprite(canvas, "scaffold", segment);
            beam_sprite(canvas, &material.sprite, self.swing_door(segment, openness)).tint(tint);
            return;
        }

        beam_sprite(canvas, &material.sprite, segment).tint(tint.faded(1.0 - 0.7 * openness));
        if condition.damage() > CRACKING_DAMAGE {
            let cracks = Color::WHITE.faded(1.6 * condition.damage());
            beam_sprite(canvas, "beam_cracks", segment).tint(cracks);
        }
        self.highlight_beam(canvas, beam, condition, segment);
    }

    /// From 0 for a shut door or a raised shield to 1 for one that is fully open.
    fn openness(&self, beam: &Beam) -> f32 {
        let [opens, closes] = beam.open;
        let now = self.view.tick();
        let since_opening = now.since(opens) as f32 + self.view.blend;
        let until_closing = closes.since(now) as f32;
        (math::min(since_opening, until_closing) / OPENING_TICKS).clamp(0.0, 1.0)
    }

    /// A door swings up and out about its higher end.
    fn swing_door(&self, [a, b]: [Vec2; 2], openness: f32) -> [Vec2; 2] {
        let [hinge, free_end] = if a.y < b.y { [a, b] } else { [b, a] };
        let is_on_the_left = self.view.data::<Data>().field.map.is_on_the_left(hinge);
        let outwards = if is_on_the_left { -1.0 } else { 1.0 };
        let rotation = Vec2::from_angle(DOOR_SWING * outwards * openness);
        [hinge, hinge + rotation.rotate(free_end - hinge)]
    }

    /// Shows a beam's stress, or that it is being repaired.
    fn highlight_beam(
        &self,
        canvas: &mut Canvas,
        beam: &Beam,
        condition: &Condition,
        [a, b]: [Vec2; 2],
    ) {
        let stress = self.interpolated.truss.stress(beam.link).abs();
        let pulse = 0.5 + 0.5 * math::sin(self.view.seconds() * 14.0);
        if self.showing_stress {
            canvas.line(a, b, 11.0, stress_color(stress).faded(0.9));
        } else if stress > WARNING_STRESS {
            canvas.line(a, b, 14.0, Color::hex(0xff3020).faded(0.55 * pulse));
        } else if condition.repairing {
            canvas.line(a, b, 14.0, Color::hex(0x50ff90).faded(0.12 + 0.12 * pulse)).additive();
        }
    }

    fn draw_joints(&self, canvas: &mut Canvas) {
        canvas.layer(layer::JOINTS);
        let truss = &self.interpolated.truss;
        let field = field(self.view);
        for joint in truss.nodes() {
            let at = self.interpolated.position(joint);
            if !self.is_in_sight(at) {
                continue;
            }
            if truss.is_pinned(joint)
                && let Some(ground) = field.terrain.nearest(at, 30.0)
            {
                canvas.sprite("foundation", at).face(ground.normal.perp());
            } else {
                canvas.sprite("joint", at);
            }
        }
    }

    fn draw_devices(&self, canvas: &mut Canvas) {
        canvas.layer(layer::DEVICES);
        for (entity, device, condition) in &mut self.view.query::<(Entity, &Device, &Condition)>() {
            if let Some(pose) = self.interpolated.pose(device)
                && self.is_in_sight(pose.foot)
            {
                draw_device(self.view, canvas, entity, device, condition, pose);
            }
        }
    }
}

fn beam_tint(entity: Entity, condition: &Condition) -> Color {
    // No two neighbours are quite the same shade.
    let shade = Color::WHITE.mix(SOOT, (entity.index() * 5 % 7) as f32 * 0.025);
    let abandoned = if condition.owner.is_none() { ABANDONED_SOOT } else { 0.0 };
    let opacity = if condition.is_finished() { 1.0 } else { 0.85 * condition.built };
    shade.mix(SOOT, 0.8 * condition.damage() + abandoned).faded(opacity)
}

/// From blue for none, through yellow, to red at the breaking point.
fn stress_color(stress: f32) -> Color {
    let blue = Color::hex(0x2f7bff);
    let yellow = Color::hex(0xffe14b);
    let red = Color::hex(0xff2a1a);
    let heat = 2.0 * stress.sqrt();
    blue.mix(yellow, heat).mix(red, heat - 1.0)
}
