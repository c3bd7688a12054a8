//! What is drawn over the world: the preview of what the pointer would do, and markers.

use super::devices::{self, Appearance};
use super::forts::beam_sprite;
use super::interpolation::Interpolated;
use super::palette::{ACCENT, BAD, GOOD};
use super::proposals::Preview;
use super::tool_state::ToolState;
use super::tools::Tool;
use super::{effects, land_tools, layer, player_name, sights, team_color};
use crate::data::{Area, Data, DeviceKind, Material};
use crate::rules::{
    Beam, BeamPlan, Capsule, Command, Condition, Device, Mount, Pose, Weapon, joint_at,
};
use tickwright::{Canvas, Color, Entity, LiveCue, Seat, Vec2, View, math};

/// The half-width of the highlight on a beam.
const BEAM_HIGHLIGHT_RADIUS: f32 = 11.0;
/// How long an arrow points at a blast that is out of sight.
const ALERT_SECONDS: f32 = 3.0;
/// A blast this close to one of the player's joints is on their fort.
const ALERT_RANGE: f32 = 200.0;
/// The most blasts that are tested for that in one rendered frame.
const MAX_ALERT_CANDIDATES: usize = 8;
/// Forts' labels fade in as the camera's height passes this, over this much more.
const LABEL_CAMERA_HEIGHT: f32 = 1900.0;
const LABEL_FADE: f32 = 300.0;
const MAX_LABEL_CHARS: usize = 12;

pub fn draw(view: &View, canvas: &mut Canvas, tools: &ToolState) {
    let interpolated = Interpolated::new(view);
    canvas.layer(layer::GUIDES);
    if let Some(blast) = unseen_blast_on_own_fort(view, canvas) {
        point_at_blast(canvas, blast);
    }
    label_forts(view, canvas, &interpolated);

    if let Tool::Land(tool) = tools.selected(view.data()) {
        let planned = match &tools.preview {
            Preview::Land(planned) => planned.as_deref(),
            _ => None,
        };
        land_tools::draw(view, canvas, tool, planned);
    }
    let color = if tools.is_refused() { BAD } else { GOOD };
    draw_preview(view, canvas, &interpolated, &tools.preview, color);
}

/// `color` says whether the rules would allow it.
fn draw_preview(
    view: &View,
    canvas: &mut Canvas,
    interpolated: &Interpolated,
    preview: &Preview,
    color: Color,
) {
    let data = view.data::<Data>();
    let pixel = canvas.pixel();
    match *preview {
        Preview::Nothing | Preview::JustPlaced | Preview::Land(_) => {}
        Preview::JointHandle(at) => {
            canvas.line(at, at, 34.0, ACCENT).outline(2.5 * pixel);
        }
        Preview::BeamHandle([a, b]) => {
            canvas.line(a, b, 24.0, ACCENT).outline(2.5 * pixel);
        }
        Preview::Beams { material, ref plan } => {
            draw_ghost_beams(canvas, data.material(material), plan, color);
        }
        Preview::Device { kind, mount, pointer } => {
            draw_ghost_device(view, canvas, data.device(kind), mount, pointer, color);
        }
        Preview::Weapon { weapon, aim } => sights::draw(view, canvas, interpolated, weapon, aim),
        Preview::Repair(at) => {
            canvas.circle(at, Command::REPAIR_RADIUS, GOOD.faded(0.15));
            canvas.circle(at, Command::REPAIR_RADIUS, GOOD).outline(2.0 * pixel);
        }
        Preview::Modify(target) => highlight(view, canvas, interpolated, target, color),
        Preview::Scrap(target) => highlight(view, canvas, interpolated, target, BAD),
    }
}

fn draw_ghost_beams(canvas: &mut Canvas, material: &Material, plan: &BeamPlan, color: Color) {
    let tint = Color::WHITE.mix(color, 0.5).faded(0.8);
    for [from, to] in &plan.beams {
        canvas.line(from.at, to.at, 2.0 * BEAM_HIGHLIGHT_RADIUS, color.faded(0.4));
        beam_sprite(canvas, &material.sprite, [from.at, to.at]).tint(tint);
    }
    for end in plan.ends().filter(|end| end.node.is_none()) {
        let sprite = if end.on_ground { "foundation" } else { "joint" };
        canvas.sprite(sprite, end.at).tint(color);
    }
}

/// With nothing to stand on, it floats at the pointer.
fn draw_ghost_device(
    view: &View,
    canvas: &mut Canvas,
    kind: &DeviceKind,
    mount: Option<Mount>,
    pointer: Vec2,
    color: Color,
) {
    let floating = Pose { foot: pointer + Vec2::Y * 20.0, up: Vec2::NEG_Y };
    let pose = mount.and_then(|mount| mount.pose(view)).unwrap_or(floating);
    let appearance = Appearance {
        tint: color.faded(0.75),
        team_color: team_color(view, view.seat),
        damage: 0.0,
        aim: kind.gun.as_ref().map(|gun| Weapon::new(gun, view.data(), pose).aim),
        recoil: 0.0,
        rotor_seconds: 0.0,
    };
    devices::draw_sprites(canvas, kind, pose, &appearance);
}

/// Covers a beam or a device in `color`.
fn highlight(
    view: &View,
    canvas: &mut Canvas,
    interpolated: &Interpolated,
    target: Entity,
    color: Color,
) {
    let capsule = if let Some(beam) = view.get::<Beam>(target) {
        Capsule { axis: interpolated.segment(beam.link), radius: BEAM_HIGHLIGHT_RADIUS }
    } else if let Some(device) = view.get::<Device>(target)
        && let Some(pose) = interpolated.pose(&device)
    {
        pose.capsule(view.data::<Data>().device(device.kind))
    } else {
        return;
    };
    let [a, b] = capsule.axis;
    canvas.line(a, b, 2.0 * capsule.radius, color.faded(0.5));
}

/// The latest blast on the player's fort that is out of sight.
fn unseen_blast_on_own_fort<'a>(view: &'a View, canvas: &Canvas) -> Option<&'a LiveCue> {
    let seat = view.seat?;
    let [min, max] = canvas.visible();
    let visible = Area { min, max };
    let unseen_blasts = view.cues.iter().rev().filter(|live| {
        live.age < ALERT_SECONDS && effects::is_explosion(live) && !visible.contains(live.cue.at)
    });
    unseen_blasts
        .take(MAX_ALERT_CANDIDATES)
        .find(|live| joint_at(view, seat, live.cue.at, ALERT_RANGE).is_some())
}

/// Puts an arrow near the edge of the viewport, clear of the HUD.
fn point_at_blast(canvas: &mut Canvas, blast: &LiveCue) {
    let [min, max] = canvas.visible();
    let pixel = canvas.pixel();
    let inset = (Vec2::new(60.0, 170.0) * pixel).min((max - min) / 2.1);
    let icon_at = blast.cue.at.clamp(min + inset, max - inset);
    let opacity = ALERT_SECONDS - blast.age;

    let forwards = (blast.cue.at - icon_at).normalize_or(Vec2::X) * pixel;
    let tip = icon_at + forwards * 46.0;
    let base = icon_at + forwards * 28.0;
    let half_width = forwards.perp() * 13.0;
    canvas.triangle([tip, base + half_width, base - half_width], None, BAD.faded(opacity));

    let pulse = 0.75 + 0.08 * math::sin(12.0 * blast.age);
    canvas.sprite("icon_alert", icon_at).scale(pixel * pulse).tint(Color::WHITE.faded(opacity));
}

/// From afar, says whose each fort is.
fn label_forts(view: &View, canvas: &mut Canvas, interpolated: &Interpolated) {
    let opacity = (canvas.camera.height - LABEL_CAMERA_HEIGHT) / LABEL_FADE;
    if opacity <= 0.0 {
        return;
    }

    let mut bounds_by_seat: Vec<Option<Area>> = vec![None; view.seats().len()];
    for (beam, condition) in &mut view.query::<(&Beam, &Condition)>() {
        let Some(seat) = condition.owner else { continue };
        let [at, _] = interpolated.segment(beam.link);
        let bounds = bounds_by_seat[seat.index()].get_or_insert(Area::between(at, at));
        *bounds = bounds.including(at);
    }

    for (seat, bounds) in view.seats().zip(bounds_by_seat) {
        // In a lobby's world nobody has sat down yet.
        if let Some(bounds) = bounds
            && (view.tick().0 > 0 || view.seat == Some(seat))
        {
            draw_label(view, canvas, seat, bounds, opacity);
        }
    }
}

fn draw_label(view: &View, canvas: &mut Canvas, seat: Seat, fort: Area, opacity: f32) {
    // A pixel of a viewport 720 high, so that labels scale with the window.
    let unit = canvas.pixel() * view.viewport.y / 720.0;
    let at = Vec2::new(fort.centre().x, fort.min.y - 170.0 - 20.0 * unit);
    let color = team_color(view, Some(seat)).faded(opacity);
    let is_own = view.seat == Some(seat) && !view.is_watching;
    let name = if is_own { "You".into() } else { player_name(view, seat, MAX_LABEL_CHARS) };

    let size = Vec2::new(16.0 + 8.0 * name.chars().count() as f32, 19.0);
    canvas.rect(at, size * unit, color).round(10.0 * unit);
    let tail = [Vec2::new(-5.0, 9.0), Vec2::new(5.0, 9.0), Vec2::new(0.0, 15.0)];
    canvas.triangle(tail.map(|corner| at + corner * unit), None, color);
    canvas.text(name, at, 14.0 * unit, Color::WHITE.faded(opacity));
}
