//! What the pointer is about to do, drawn over the world.

use super::forts::{Frame, Look, beam_sprite, device_sprites};
use super::offers::Prospect;
use super::toolbox::Tool;
use super::tools::Hand;
use super::{layer, team_color};
use crate::data::{Data, Gun};
use crate::rules::Condition;
use crate::rules::{
    Aim, Beam, Command, Device, Flight, Pose, Weapon, beams_ahead, field, stops_shot, wind,
};
use tickwright::physics::Truss;
use tickwright::{Canvas, Color, Entity, Vec2, View};

const GOOD: Color = Color::hex(0x9dffb0);
const BAD: Color = Color::hex(0xff5a47);
const ACCENT: Color = Color::hex(0xffc24b);
/// How much of a lobbed shot's path is shown while aiming. The rest is the player's skill.
const FORESIGHT: f32 = 1100.0;

pub fn draw(view: &View, canvas: &mut Canvas, hand: &Hand) {
    let data = view.data::<Data>();
    let frame = Frame::new(view);
    let pixel = canvas.pixel();
    let verdict = if matches!(hand.note, Some((_, Err(_)))) { BAD } else { GOOD };
    canvas.layer(layer::GUIDES);
    point_at_damage(view, canvas);
    label_forts(view, canvas, &frame);
    if let Tool::Land(spade) = hand.tool(data) {
        let planned =
            if let Prospect::Land(planned) = &hand.prospect { planned.as_deref() } else { None };
        super::landscaping::draw(view, canvas, spade, planned);
    }
    match &hand.prospect {
        Prospect::Nothing | Prospect::Placed | Prospect::Land(_) => {}
        Prospect::Handle([a, b]) => {
            _ = canvas.line(*a, *b, if a == b { 34.0 } else { 24.0 }, ACCENT).outline(2.5 * pixel)
        }
        Prospect::Frame(material, plan) => {
            for ends in plan.beams.iter().map(|ends| ends.map(|end| end.at)) {
                canvas.line(ends[0], ends[1], 22.0, verdict.faded(0.4));
                beam_sprite(canvas, &data.material(*material).sprite, ends)
                    .tint(Color::WHITE.mix(verdict, 0.5).faded(0.8));
            }
            for end in plan.beams.iter().flatten().filter(|end| end.node.is_none()) {
                canvas
                    .sprite(if end.on_ground { "foundation" } else { "joint" }, end.at)
                    .tint(verdict);
            }
        }
        Prospect::Site(kind, site, at) => {
            let kind = data.device(*kind);
            let loose = Pose { foot: *at + Vec2::Y * 20.0, up: Vec2::NEG_Y };
            let pose = site.mount.and_then(|mount| mount.pose(view)).unwrap_or(loose);
            let aim = kind.gun.as_ref().map(|gun| Weapon::new(gun, data, pose).aim);
            let look = Look {
                tint: verdict.faded(0.75),
                team: team_color(view, view.seat),
                damage: 0.0,
                aim,
                recoil: 0.0,
                turns: 0.0,
            };
            device_sprites(canvas, kind, pose, &look);
        }
        Prospect::Weapon(weapon, aim) => _ = draw_sights(view, canvas, &frame, *weapon, *aim),
        Prospect::Repair(at) => {
            canvas.circle(*at, Command::REPAIR_RADIUS, GOOD.faded(0.15));
            canvas.circle(*at, Command::REPAIR_RADIUS, GOOD).outline(2.0 * pixel);
        }
        Prospect::Target(target, harms) => {
            let of_beam = view.get::<Beam>(*target).map(|beam| (frame.segment(beam.link), 11.0));
            let of_device = || {
                view.get::<Device>(*target)
                    .and_then(|device| Some(frame.pose(&device)?.body(data.device(device.kind))))
            };
            of_beam.or_else(of_device).into_iter().for_each(|([a, b], radius)| {
                _ = canvas.line(a, b, 2.0 * radius, if *harms { BAD } else { verdict }.faded(0.5))
            });
        }
    }
}

/// The path of a weapon's last shot, and while it is being aimed its arc of fire and the start of
/// the next one's.
fn draw_sights(
    view: &View,
    canvas: &mut Canvas,
    frame: &Frame,
    weapon: Entity,
    aim: Option<Aim>,
) -> Option<()> {
    let device = *view.get::<Device>(weapon)?;
    let pixel = canvas.pixel();
    let gun = view.data::<Data>().device(device.kind).gun.as_ref()?;
    let pivot = frame.pose(&device)?.above(gun.barrel.height);
    canvas.circle(pivot, 46.0, ACCENT).outline(2.5 * pixel);
    if let Some(last) = view.get::<Weapon>(weapon)?.ordered {
        dots(view, canvas, gun, pivot, last, f32::MAX, Color::WHITE.faded(0.7));
    }
    let aim = aim?;
    if view.data::<Data>().projectile(gun.shot).is_guided() {
        canvas.circle(aim.target, 14.0 * pixel, BAD).outline(3.0 * pixel);
    }
    let edge = |share: f32| {
        let degrees = gun.min_fire_angle + (gun.max_fire_angle - gun.min_fire_angle) * share;
        pivot
            + Aim::raised(degrees.to_radians(), aim.direction().x >= 0.0, 0.0).direction()
                * (0.22 * canvas.camera.height)
    };
    let fan: Vec<Vec2> = (0..=16).map(|step| edge(step as f32 / 16.0)).chain([pivot]).collect();
    canvas.polygon(&fan, None, ACCENT.faded(0.2));
    let data = view.data::<Data>();
    let truss = view.resource::<Truss>();
    let is_lobbed = gun.max_fire_speed > gun.min_fire_speed;
    dots(view, canvas, gun, pivot, aim, if is_lobbed { FORESIGHT } else { f32::MAX }, ACCENT);
    // Its own beams that the shot would hit. Doors open for it.
    for &link in &beams_ahead(view, gun, frame.pose(&device)?, aim) {
        let is_wall =
            Beam::of(view, &truss, link).is_some_and(|(_, it)| !data.material(it.material).is_door);
        if is_wall
            && stops_shot(view, &truss, link, data.projectile(gun.shot), data.team(view.seat?))
        {
            let [a, b] = frame.segment(link);
            canvas.line(a, b, 20.0, BAD.faded(0.7));
        }
    }
    Some(())
}

fn dots(
    view: &View,
    canvas: &mut Canvas,
    gun: &Gun,
    pivot: Vec2,
    aim: Aim,
    length: f32,
    color: Color,
) {
    let data = view.data::<Data>();
    let field = field(view);
    let pixel = canvas.pixel();
    let kind = data.projectile(gun.shot);
    let mut flight = Flight::leaving(gun, pivot, aim);
    let mut travelled = 0.0;
    let mut next = 0.0;
    for _ in 0..(kind.max_age.clamp(0.0, 15.0) * tickwright::TICK_RATE as f32) as u32 {
        let [from, to] = flight.advance(kind, wind(view));
        let ground = field.terrain.cast(from, to);
        let step = from.distance(to);
        while next < travelled + step * ground.map_or(1.0, |hit| hit.fraction) && next < length {
            let at = from.lerp(to, (next - travelled) / step);
            canvas.circle(at, 3.6 * pixel, Color::hex(0x1b2433).faded(0.45));
            canvas.circle(at, 2.4 * pixel, color);
            next += 14.0 * pixel;
        }
        travelled += step;
        if ground.is_some()
            || (kind.is_guided() && to.distance(aim.target) < step)
            || travelled > length
            || travelled > 8.0 * canvas.camera.height
        {
            break;
        }
    }
}

/// Puts a pointer at the edge of the picture towards the latest blast on the player's fort, if
/// that is out of sight.
fn point_at_damage(view: &View, canvas: &mut Canvas) -> Option<()> {
    let seat = view.seat?;
    let [min, max] = canvas.visible();
    let pixel = canvas.pixel();
    let blasts =
        view.cues.iter().rev().filter(|live| live.age < 3.0 && super::effects::is_explosion(live));
    let mut unseen = blasts
        .map(|live| (live.cue.at, live.age))
        .filter(|(at, _)| at.clamp(min, max) != *at)
        .take(8);
    let (at, age) =
        unseen.find(|(at, _)| crate::rules::joint_at(view, seat, *at, 200.0).is_some())?;
    let inset = (Vec2::new(60.0, 170.0) * pixel).min((max - min) / 2.1);
    let place = at.clamp(min + inset, max - inset);
    let tint = Color::WHITE.faded(3.0 - age);
    let towards = (at - place).normalize_or(Vec2::X) * pixel;
    let tip = [
        towards * 46.0,
        towards * 28.0 + towards.perp() * 13.0,
        towards * 28.0 - towards.perp() * 13.0,
    ];
    canvas.triangle(tip.map(|corner| place + corner), None, BAD.faded(3.0 - age));
    canvas
        .sprite("icon_alert", place)
        .scale(pixel * (0.75 + 0.08 * tickwright::math::sin(12.0 * age)))
        .tint(tint);
    Some(())
}

/// From afar, says whose each fort is.
fn label_forts(view: &View, canvas: &mut Canvas, frame: &Frame) {
    let pixel = canvas.pixel() * view.viewport.y / 720.0;
    let mut tops = vec![None::<[Vec2; 2]>; view.seats().len()];
    let opacity = (canvas.camera.height - 1900.0) / 300.0;
    for (beam, condition) in view.query::<(&Beam, &Condition)>().iter().filter(|_| opacity > 0.0) {
        let [at, _] = frame.segment(beam.link);
        if let Some(span) = condition.owner.map(|seat| &mut tops[seat.index()]) {
            *span = Some(span.map_or([at; 2], |[min, max]| [min.min(at), max.max(at)]));
        }
    }
    for (seat, [min, max]) in view.seats().zip(tops).filter_map(|(seat, span)| Some((seat, span?)))
    {
        let name: String = if view.seat == Some(seat) {
            "You".into()
        } else {
            view.occupant(seat).to_string().chars().take(12).collect()
        };
        let at = Vec2::new(min.x.midpoint(max.x), min.y - 170.0 - 20.0 * pixel);
        let color = team_color(view, Some(seat)).faded(opacity);
        canvas
            .rect(at, Vec2::new(16.0 + 8.0 * name.chars().count() as f32, 19.0) * pixel, color)
            .round(10.0 * pixel);
        canvas.triangle(
            [[-5.0, 9.0], [5.0, 9.0], [0.0, 15.0]].map(|it| at + Vec2::from(it) * pixel),
            None,
            color,
        );
        canvas.text(name, at, 14.0 * pixel, Color::WHITE.faded(opacity));
    }
}
