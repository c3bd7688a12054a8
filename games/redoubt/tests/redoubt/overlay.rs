//! Redoubt's part of the debug overlay: hitboxes, gauges and the editor of its numbers.

use crate::*;
use tickwright::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use tickwright::{Canvas, Game, Tuning, View, egui};

const FONT: &[u8] = include_bytes!("../../../../crates/tickwright-media/assets/Play-Regular.ttf");

#[test]
fn devices_have_hitboxes_and_stores_have_gauges() {
    let table = modded(&[]);
    let view = View::new(&table.world, Vec2::ONE);
    let mut canvas = Canvas::new(Vec2::ONE);
    Redoubt::default().draw_hitboxes(&view, &mut canvas);

    let device_count = table.world.query::<&Device>().iter().count();
    let edge_count = field(&table.world).terrain.edges().count();
    assert_eq!(canvas.items().len(), device_count + edge_count);

    let metal = ("Seat 2: metal".into(), Treasury::of(&table.world, RIGHT).stock.metal);
    assert!(Redoubt::gauges(&table.world).contains(&metal));
}

/// The overlay's page for tuning, with no window.
struct Editor {
    world: World,
    context: egui::Context,
    tuning: Tuning,
}

impl Editor {
    fn new(world: World) -> Self {
        let context = egui::Context::default();
        context.all_styles_mut(|style| style.animation_time = 0.0);
        let family = InsertFontFamily {
            family: egui::FontFamily::Proportional,
            priority: FontPriority::Highest,
        };
        context.add_font(FontInsert::new("font", egui::FontData::from_static(FONT), vec![family]));
        Self { world, context, tuning: Tuning::new() }
    }

    /// Runs one frame of the interface, and returns each text that it shows, with its place.
    fn show(&mut self, events: Vec<egui::Event>) -> Vec<(String, egui::Rect)> {
        let input = egui::RawInput { events, ..Default::default() };
        let view = View::new(&self.world, Vec2::ONE);
        let mut output =
            self.context.run_ui(input, |ui| Redoubt::default().tune(&view, ui, &mut self.tuning));
        output.textures_delta.clear();
        tickwright_testkit::texts(&output)
    }

    /// Clicks the text that comes `offset` places after `label`.
    fn click(&mut self, label: &str, offset: usize) {
        // The layout takes a frame to settle.
        self.show(Vec::new());
        let texts = self.show(Vec::new());

        let index = texts.iter().position(|(text, _)| text == label).unwrap();
        let (_, area) = &texts[index + offset];
        for event in tickwright_testkit::click(area.center()) {
            self.show(vec![event]);
        }
    }

    fn type_number(&mut self, list: &str, entry: &str, field: &str, number: &str) {
        self.click(list, 0);
        self.click(entry, 0);
        // A field's value follows its name.
        self.click(field, 1);

        self.show(Vec::new());
        self.show(vec![egui::Event::Text(number.into())]);
        self.show(tickwright_testkit::tap(egui::Key::Enter).into());
    }
}

#[test]
fn numbers_that_are_typed_into_the_editor_make_a_mod() {
    let mut editor = Editor::new(modded(&[]).world);
    editor.type_number("Materials", "armour", "HitPoints", "77");
    editor.type_number("Weapons", "cannon", "ReloadTime", "2.5");

    let files: Vec<_> =
        editor.tuning.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
    let tuned = modded(&files);
    let data = tuned.world.data::<Data>();
    let armour = data.material(material_id(&tuned, "armour"));
    let cannon = data.device(device_id(&tuned, "cannon"));
    assert_eq!(armour.hit_points, 77.0);
    assert_eq!(cannon.gun.as_ref().unwrap().reload_time, 2.5);
}
