//! Redoubt's part of the debug overlay.

use crate::data::Data;
use crate::rules::{Capsule, Device, Shot, Treasury, field};
use serde_json::Value;
use tickwright::egui::{CollapsingHeader, DragValue, Grid, RichText, Ui};
use tickwright::{Canvas, Color, Tuning, View, World};

const TERRAIN_COLOR: Color = Color::hex(0x5cff8a);
const HITBOX_COLOR: Color = Color::hex(0xffe14d);

pub fn draw_hitboxes(view: &View, canvas: &mut Canvas) {
    let width = 1.5 * canvas.pixel();
    for ([from, to], _) in field(view).terrain.edges() {
        canvas.line(from, to, width, TERRAIN_COLOR);
    }
    for device in &mut view.query::<&Device>() {
        if let Some(Capsule { axis: [from, to], radius }) = device.capsule(view) {
            canvas.line(from, to, 2.0 * radius, HITBOX_COLOR).outline(width);
        }
    }
    for shot in &mut view.query::<&Shot>() {
        let radius = view.data::<Data>().projectile(shot.kind).projectile_shoot_down_radius;
        canvas.circle(shot.flight.at, radius + 2.0 * width, HITBOX_COLOR).outline(width);
    }
}

/// Each seat's stock and income.
pub fn gauges(world: &World) -> Vec<(String, f32)> {
    let mut gauges = Vec::new();
    for seat in world.seats() {
        let Treasury { stock, income, .. } = Treasury::of(world, seat);
        let label = |name: &str| format!("Seat {}: {name}", seat.0 + 1);
        gauges.push((label("metal"), stock.metal));
        gauges.push((label("energy"), stock.energy));
        gauges.push((label("metal a second"), income.metal));
        gauges.push((label("energy a second"), income.energy));
    }
    gauges
}

/// Where a line of Lua can set the fields of an entry.
struct EditTarget<'a> {
    path: &'a str,
    /// What comes before a field's name in that file.
    prefix: String,
}

impl<'a> EditTarget<'a> {
    fn of(list: &str, entry: &'a Value) -> Self {
        let name = entry["SaveName"].as_str().unwrap_or_default();
        match list {
            "Projectiles" => Self {
                path: "weapons/projectile_list.lua",
                prefix: format!("FindProjectile({name:?})."),
            },
            "Materials" => Self {
                path: "materials/building_materials.lua",
                prefix: format!("FindMaterial({name:?})."),
            },
            // Devices and weapons have a file each, in which their fields are globals.
            _ => {
                Self { path: entry["FileName"].as_str().unwrap_or_default(), prefix: String::new() }
            }
        }
    }
}

/// Shows every number of every entry. An edit is one line of Lua in the file that defines it.
pub fn tune(data: &Data, ui: &mut Ui, tuning: &mut Tuning) {
    for list in ["Weapons", "Projectiles", "Materials", "Devices"] {
        CollapsingHeader::new(list).show(ui, |ui| {
            for entry in data.entries(list) {
                tune_entry(ui, entry, &EditTarget::of(list, entry), tuning);
            }
        });
    }
}

fn tune_entry(ui: &mut Ui, entry: &Value, target: &EditTarget, tuning: &mut Tuning) {
    let name = entry["SaveName"].as_str().unwrap_or_default();
    CollapsingHeader::new(name).show(ui, |ui| {
        if target.path.starts_with("mods/") {
            ui.label(format!("Edit {}, which reloads as you save it.", target.path));
            return;
        }
        Grid::new(name).show(ui, |ui| {
            for (field, loaded) in numeric_fields(entry) {
                tune_field(ui, target, field, loaded, tuning);
                ui.end_row();
            }
        });
    });
}

/// Sorted by name.
fn numeric_fields(entry: &Value) -> Vec<(&str, f64)> {
    let Value::Object(fields) = entry else { return Vec::new() };
    let mut numbers = Vec::new();
    for (field, value) in fields {
        if let Some(number) = value.as_f64() {
            numbers.push((field.as_str(), number));
        }
    }
    numbers.sort_by_key(|&(field, _)| field);
    numbers
}

/// `loaded` is the field's value in the match's data.
fn tune_field(ui: &mut Ui, target: &EditTarget, field: &str, loaded: f64, tuning: &mut Tuning) {
    let line_start = format!("{}{field} = ", target.prefix);
    let lua = tuning.get(target.path).map_or("", String::as_str);
    let edited: Option<f64> =
        lua.lines().find_map(|line| line.strip_prefix(&line_start)?.parse().ok());

    let mut label = RichText::new(field);
    if edited.is_some() {
        label = label.color(ui.visuals().hyperlink_color);
    }
    ui.label(label);

    let mut value = edited.unwrap_or(loaded);
    let drag = DragValue::new(&mut value)
        .speed(0.0001 + 0.005 * loaded.abs())
        .max_decimals(4)
        .update_while_editing(false);
    if ui.add(drag).changed() && value.is_finite() {
        let new_line = format!("{line_start}{value}");
        let mut lines: Vec<&str> =
            lua.lines().filter(|line| !line.starts_with(&line_start)).collect();
        lines.push(&new_line);
        let lua = lines.join("\n") + "\n";
        tuning.insert(target.path.into(), lua);
    }
}
