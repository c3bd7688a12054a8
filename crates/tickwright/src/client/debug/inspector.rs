//! Entities and resources, field by field.

use super::run_command;
use crate::client::widgets;
use crate::devtools::DevTools;
use egui::{CollapsingHeader, DragValue, ScrollArea, TextEdit, TextWrapMode, Ui};
use tickwright_sim::reflect::Json;
use tickwright_sim::{Entity, World};

const LIST_HEIGHT: f32 = 104.0;
const NAME_WIDTH: f32 = 150.0;
const TEXT_FIELD_WIDTH: f32 = 150.0;
/// Of a value with more parts, the rest is left to `get`.
const PART_LIMIT: usize = 100;
/// An array of up to this many numbers, such as a position, fits on one line.
const INLINE_NUMBER_LIMIT: usize = 4;
/// A larger integer is typed and not dragged. A drag value is an `f64`, which would round a hash.
const LARGEST_DRAGGED_INTEGER: u64 = 1_000_000_000;

#[derive(Default)]
pub struct Inspector {
    /// Words that an entity's title must all contain for it to be listed.
    filter: String,
    selected: Option<Entity>,
}

impl Inspector {
    pub fn show_entities(&mut self, ui: &mut Ui, world: &World, devtools: &DevTools) {
        self.show_list(ui, world);
        ui.separator();

        let Some(entity) = self.selected else {
            ui.weak("Choose an entity");
            return;
        };
        if world.is_alive(entity) {
            show_entity(ui, world, entity, devtools);
        } else {
            ui.weak(format!("Entity {entity} is gone"));
        }
    }

    fn show_list(&mut self, ui: &mut Ui, world: &World) {
        let mut listed = world.living();
        for word in self.filter.split_whitespace() {
            listed.retain(|&entity| entity_title(world, entity).contains(word));
        }
        ui.horizontal(|ui| {
            ui.add(TextEdit::singleline(&mut self.filter).hint_text("Component or id"));
            ui.weak(format!("{} of {}", listed.len(), world.entity_count()));
        });

        let row_height = ui.spacing().interact_size.y;
        let area =
            ScrollArea::vertical().id_salt("entities").auto_shrink(false).max_height(LIST_HEIGHT);
        area.show_rows(ui, row_height, listed.len(), |ui, visible_rows| {
            ui.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
            for &entity in &listed[visible_rows] {
                let title = entity_title(world, entity);
                ui.push_id(entity.index(), |ui| {
                    ui.selectable_value(&mut self.selected, Some(entity), title);
                });
            }
        });
    }
}

/// Its id, and the names of its components.
fn entity_title(world: &World, entity: Entity) -> String {
    let names: Vec<_> = world.components_of(entity).map(|(name, _)| name).collect();
    format!("{entity}  {}", names.join(" "))
}

fn show_entity(ui: &mut Ui, world: &World, entity: Entity, devtools: &DevTools) {
    ui.horizontal(|ui| {
        ui.strong(format!("Entity {entity}"));
        if ui.button("Kill").clicked() {
            run_command(devtools, format!("kill {entity}"));
        }
    });
    for (name, component) in world.components_of(entity) {
        let value = component.to_json();
        let path = format!("{entity} {name}");
        Field { name: name.into(), path, value: &value, starts_open: true }.show(ui, devtools);
    }
}

pub fn show_resources(ui: &mut Ui, world: &World, devtools: &DevTools) {
    for name in world.plain_resource_names() {
        let value = world.plain_resource(name).unwrap_or_default();
        let path = name.into();
        Field { name: name.into(), path, value: &value, starts_open: false }.show(ui, devtools);
    }
}

/// A component, a resource, or a part of one.
struct Field<'a> {
    name: String,
    /// What `set` calls it.
    path: String,
    value: &'a Json,
    /// Whether its parts show until the player folds them away.
    starts_open: bool,
}

impl<'a> Field<'a> {
    fn show(&self, ui: &mut Ui, devtools: &DevTools) {
        let parts = self.parts();
        let is_short_row = self.value.is_array()
            && parts.len() <= INLINE_NUMBER_LIMIT
            && parts.iter().all(|part| part.value.is_number());

        if parts.is_empty() {
            self.show_row(ui, std::slice::from_ref(self), devtools);
        } else if is_short_row {
            self.show_row(ui, &parts, devtools);
        } else {
            let header = CollapsingHeader::new(self.name.as_str()).default_open(self.starts_open);
            header.show(ui, |ui| {
                for part in &parts {
                    part.show(ui, devtools);
                }
            });
        }
    }

    /// The fields of an object, or the items of an array.
    fn parts(&self) -> Vec<Field<'a>> {
        let mut parts = Vec::new();
        match self.value {
            Json::Object(fields) => {
                for (key, value) in fields.iter().take(PART_LIMIT) {
                    parts.push(self.part(key.clone(), value));
                }
            }
            Json::Array(items) => {
                for (index, value) in items.iter().take(PART_LIMIT).enumerate() {
                    parts.push(self.part(index.to_string(), value));
                }
            }
            _ => {}
        }
        parts
    }

    fn part(&self, name: String, value: &'a Json) -> Field<'a> {
        let path = format!("{}.{name}", self.path);
        Field { name, path, value, starts_open: true }
    }

    /// Its name, and beside that an editor for each of `fields`.
    fn show_row(&self, ui: &mut Ui, fields: &[Field], devtools: &DevTools) {
        ui.horizontal(|ui| {
            ui.label(self.name.as_str());
            ui.add_space((NAME_WIDTH - ui.min_rect().width()).max(0.0));
            for field in fields {
                if let Some(new_value) = edit_value(ui, field.value) {
                    run_command(devtools, format!("set {} {new_value}", field.path));
                }
            }
        });
    }
}

/// Shows the editor that suits a value. Returns the new value if the player has changed it.
fn edit_value(ui: &mut Ui, value: &Json) -> Option<Json> {
    if let Some(mut integer) = value.as_i64()
        && integer.unsigned_abs() <= LARGEST_DRAGGED_INTEGER
    {
        let response = ui.add(DragValue::new(&mut integer).update_while_editing(false));
        response.changed().then(|| Json::from(integer))
    } else if value.is_f64()
        && let Some(mut number) = value.as_f64()
    {
        // A large number moves faster.
        let speed = 0.01 + 0.002 * number.abs();
        let drag = DragValue::new(&mut number).speed(speed).max_decimals(4);
        let response = ui.add(drag.update_while_editing(false));
        response.changed().then(|| Json::from(number))
    } else if let Some(mut flag) = value.as_bool() {
        let response = ui.checkbox(&mut flag, "");
        response.changed().then_some(Json::Bool(flag))
    } else {
        edit_as_text(ui, value)
    }
}

/// The value is typed as JSON, or as a bare word, and given with Enter.
fn edit_as_text(ui: &mut Ui, value: &Json) -> Option<Json> {
    let id = ui.next_auto_id();
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut text = match (draft, value) {
        (Some(draft), _) => draft,
        (None, Json::String(word)) => word.clone(),
        (None, other) => other.to_string(),
    };

    let field = ui.add(TextEdit::singleline(&mut text).desired_width(TEXT_FIELD_WIDTH));
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    if !widgets::submitted(&field) {
        return None;
    }
    match serde_json::from_str::<Json>(&text) {
        Ok(json) => Some(json),
        Err(_) => Some(Json::String(text)),
    }
}
