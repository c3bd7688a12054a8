//! Redoubt's part of the debug overlay.

use crate::data::Data;
use crate::rules::{Device, Shot, Treasury, field};
use serde_json::Value;
use tickwright::egui::{CollapsingHeader, DragValue, Grid, RichText, Ui};
use tickwright::{Canvas, Color, Tuning, View, World};

/// Each list, with what comes before an entry's name in Lua and the file that has it. Devices and
/// weapons have a file each.
const LISTS: [(&str, Option<(&str, &str)>); 4] = [
    ("Weapons", None),
    ("Projectiles", Some(("FindProjectile", "weapons/projectile_list.lua"))),
    ("Materials", Some(("FindMaterial", "materials/building_materials.lua"))),
    ("Devices", None),
];

pub fn draw_hitboxes(view: &View, canvas: &mut Canvas) {
    let data = view.data::<Data>();
    let width = 1.5 * canvas.pixel();
    let color = Color::hex(0xffe14d);
    for ([from, to], _) in field(view).terrain.edges() {
        canvas.line(from, to, width, Color::hex(0x5cff8a));
    }
    for device in &mut view.query::<&Device>() {
        if let Some(([from, to], radius)) =
            device.pose(view).map(|it| it.body(data.device(device.kind)))
        {
            canvas.line(from, to, 2.0 * radius, color).outline(width);
        }
    }
    for shot in &mut view.query::<&Shot>() {
        let radius = data.projectile(shot.kind).projectile_shoot_down_radius;
        canvas.circle(shot.flight.at, radius + 2.0 * width, color).outline(width);
    }
}

/// Each seat's stores and income.
pub fn gauges(world: &World) -> Vec<(String, f32)> {
    let of_seat = |seat: tickwright::Seat| {
        let Treasury { stock, income, .. } = Treasury::of(world, seat);
        [
            ("metal", stock.metal),
            ("energy", stock.energy),
            ("metal a second", income.metal),
            ("energy a second", income.energy),
        ]
        .map(|(name, value)| (format!("Seat {}: {name}", seat.0 + 1), value))
    };
    world.seats().flat_map(of_seat).collect()
}

/// Every number of every entry. An edit is one line of Lua in the file that defines it.
pub fn tune(data: &Data, ui: &mut Ui, tuning: &mut Tuning) {
    for (list, home) in LISTS {
        CollapsingHeader::new(list).show(ui, |ui| {
            for entry in data.entries(list) {
                let name = entry["SaveName"].as_str().unwrap_or_default();
                let (owner, path) = match home {
                    Some((find, path)) => (format!("{find}({name:?})."), path),
                    None => (String::new(), entry["FileName"].as_str().unwrap_or_default()),
                };
                CollapsingHeader::new(name).show(ui, |ui| match path.starts_with("mods/") {
                    true => _ = ui.label(format!("Edit {path}, which reloads as you save it.")),
                    false => {
                        _ = Grid::new(name)
                            .show(ui, |ui| tune_entry(ui, entry, &owner, path, tuning))
                    }
                });
            }
        });
    }
}

fn tune_entry(ui: &mut Ui, entry: &Value, owner: &str, path: &str, tuning: &mut Tuning) {
    let fields = entry.as_object().into_iter().flatten();
    let mut numbers: Vec<_> =
        fields.filter_map(|(field, value)| Some((field, value.as_f64()?))).collect();
    numbers.sort_by_key(|(field, _)| *field);
    for (field, loaded) in numbers {
        let start = format!("{owner}{field} = ");
        let text = tuning.get(path).map_or("", String::as_str);
        let edited: Option<f64> =
            text.lines().find_map(|line| line.strip_prefix(&start)?.parse().ok());
        let mut value = edited.unwrap_or(loaded);
        ui.label(edited.map_or(RichText::new(field), |_| {
            RichText::new(field).color(ui.visuals().hyperlink_color)
        }));
        let drag = DragValue::new(&mut value).speed(0.0001 + 0.005 * loaded.abs()).max_decimals(4);
        if ui.add(drag.update_while_editing(false)).changed() && value.is_finite() {
            let others = text.lines().filter(|line| !line.starts_with(&start));
            let text =
                others.chain([&*format!("{start}{value}"), ""]).collect::<Vec<_>>().join("\n");
            tuning.insert(path.into(), text);
        }
        ui.end_row();
    }
}
