//! Entities and resources, field by field.

use super::give;
use crate::console::Desk;
use egui::{CollapsingHeader, DragValue, ScrollArea, TextEdit, Ui};
use tickwright_sim::reflect::Json;
use tickwright_sim::{Entity, World};

const LIST_HEIGHT: f32 = 104.0;
/// Of a longer list, the rest is left to `get`.
const ITEMS: usize = 100;

#[derive(Default)]
pub struct Inspector {
    filter: String,
    chosen: Option<Entity>,
}

impl Inspector {
    pub fn show_entities(&mut self, ui: &mut Ui, world: &World, desk: &Desk) {
        let title = |entity| {
            let names: Vec<_> = world.components_of(entity).map(|(name, _)| name).collect();
            format!("{entity}  {}", names.join(" "))
        };
        let mut listed = world.living();
        listed.retain(|&entity| {
            self.filter.split_whitespace().all(|word| title(entity).contains(word))
        });
        ui.horizontal(|ui| {
            ui.add(TextEdit::singleline(&mut self.filter).hint_text("Component or id"));
            ui.weak(format!("{} of {}", listed.len(), world.entity_count()));
        });
        let scroll =
            ScrollArea::vertical().id_salt("entities").auto_shrink(false).max_height(LIST_HEIGHT);
        scroll.show_rows(ui, ui.spacing().interact_size.y, listed.len(), |ui, rows| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
            for &entity in &listed[rows] {
                ui.push_id(entity.index(), |ui| {
                    ui.selectable_value(&mut self.chosen, Some(entity), title(entity))
                });
            }
        });
        ui.separator();
        match self.chosen {
            Some(entity) if world.is_alive(entity) => {
                ui.horizontal(|ui| {
                    ui.strong(format!("Entity {entity}"));
                    if ui.button("Kill").clicked() {
                        give(desk, format!("kill {entity}"));
                    }
                });
                for (name, component) in world.components_of(entity) {
                    show_field(
                        ui,
                        desk,
                        name,
                        &format!("{entity} {name}"),
                        &component.to_json(),
                        true,
                    );
                }
            }
            Some(entity) => _ = ui.weak(format!("Entity {entity} is gone")),
            None => _ = ui.weak("Choose an entity"),
        }
    }
}

pub fn show_resources(ui: &mut Ui, world: &World, desk: &Desk) {
    for name in world.plain_resource_names() {
        show_field(ui, desk, name, name, &world.plain_resource(name).unwrap_or_default(), false);
    }
}

/// `target` is what `set` calls it.
fn show_field(ui: &mut Ui, desk: &Desk, name: &str, target: &str, value: &Json, starts_open: bool) {
    let parts: Vec<(String, &Json)> = match value {
        Json::Object(fields) => {
            fields.iter().take(ITEMS).map(|(key, it)| (key.clone(), it)).collect()
        }
        Json::Array(items) => {
            items.iter().take(ITEMS).enumerate().map(|(at, it)| (at.to_string(), it)).collect()
        }
        _ => Vec::new(),
    };
    let is_short_row =
        value.is_array() && parts.len() <= 4 && parts.iter().all(|(_, it)| it.is_number());
    if !parts.is_empty() && !is_short_row {
        CollapsingHeader::new(name).default_open(starts_open).show(ui, |ui| {
            parts.iter().for_each(|(key, part)| {
                show_field(ui, desk, key, &format!("{target}.{key}"), part, true)
            });
        });
        return;
    }
    ui.horizontal(|ui| {
        ui.label(name);
        ui.add_space((150.0 - ui.min_rect().width()).max(0.0));
        parts.iter().for_each(|(key, part)| edit(ui, desk, &format!("{target}.{key}"), part));
        if parts.is_empty() {
            edit(ui, desk, target, value);
        }
    });
}

fn edit(ui: &mut Ui, desk: &Desk, target: &str, value: &Json) {
    let edited: Option<Json> = match (value.clone(), value.as_i64(), value.as_f64()) {
        // A drag value is an `f64`, which would round a hash.
        (_, Some(mut whole), _) if whole.unsigned_abs() <= 1_000_000_000 => ui
            .add(DragValue::new(&mut whole).update_while_editing(false))
            .changed()
            .then(|| whole.into()),
        (_, _, Some(mut number)) if value.is_f64() => {
            let drag = DragValue::new(&mut number)
                .speed(0.01 + 0.002 * value.as_f64().unwrap_or(0.0).abs());
            ui.add(drag.max_decimals(4).update_while_editing(false))
                .changed()
                .then(|| number.into())
        }
        (Json::Bool(mut flag), ..) => ui.checkbox(&mut flag, "").changed().then(|| flag.into()),
        _ => edit_text(ui, value),
    };
    edited.into_iter().for_each(|value| give(desk, format!("set {target} {value}")));
}

/// Any other value is typed as JSON, or as a bare word, and given with Enter.
fn edit_text(ui: &mut Ui, value: &Json) -> Option<Json> {
    let id = ui.next_auto_id();
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut text =
        draft.unwrap_or_else(|| value.as_str().map_or_else(|| value.to_string(), Into::into));
    let field = ui.add(TextEdit::singleline(&mut text).desired_width(150.0));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    crate::client::widgets::submitted(&field)
        .then(|| serde_json::from_str(&text).unwrap_or(text.into()))
}
