//! A game's [`Theme`] as egui's fonts and style.

use egui::{Color32, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle};
use std::sync::Arc;
use tickwright_media::{BOLD_FONT, FONT, SpriteLoader, Sprites};
use tickwright_sim::{Color, Theme, Vec2};

/// Menus and HUDs are laid out for at least this many points, and scaled to the window.
const LAYOUT: Vec2 = Vec2::new(1100.0, 720.0);

pub fn pixels_per_point(viewport: Vec2) -> f32 {
    (viewport / LAYOUT).min_element().max(0.1)
}

/// What egui needs to know about a picture that no window shows.
pub fn offscreen_input(viewport: Vec2, seconds: f64) -> egui::RawInput {
    let scale = pixels_per_point(viewport);
    let screen_rect = Some(egui::Rect::from_min_size(
        egui::Pos2::ZERO,
        egui::vec2(viewport.x, viewport.y) / scale,
    ));
    let mut input = egui::RawInput { screen_rect, time: Some(seconds), ..Default::default() };
    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point =
        Some(scale);
    input
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn context(theme: Theme, sprites: &Sprites) -> egui::Context {
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [("regular", FONT), ("bold", BOLD_FONT)] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
    }
    for (family, font) in [
        (FontFamily::Proportional, "regular"),
        (FontFamily::Monospace, "regular"),
        (bold(1.0).family, "bold"),
    ] {
        fonts.families.insert(family, vec![font.into()]);
    }
    let context = egui::Context::default();
    context.set_fonts(fonts);
    show_sprites(&context, sprites);
    context.set_theme(egui::Theme::Dark);
    context.options_mut(|options| options.zoom_with_keyboard = false);
    context.all_styles_mut(|style| apply(theme, style));
    context
}

/// Has `sprite://NAME` show these.
pub fn show_sprites(context: &egui::Context, sprites: &Sprites) {
    context.forget_all_images();
    context.loaders().image.lock().clear();
    context.add_image_loader(Arc::new(SpriteLoader(sprites.clone())));
}

fn apply(theme: Theme, style: &mut egui::Style) {
    let color = |Color([r, g, b, a]): Color| Color32::from_rgba_unmultiplied(r, g, b, a);
    let shade = |share: f32| color(theme.panel.mix(theme.text, share));
    let accent = color(theme.accent);
    let text = color(theme.text);
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(13.0)),
        (TextStyle::Body, FontId::proportional(17.0)),
        (TextStyle::Button, bold(18.0)),
        (TextStyle::Heading, bold(28.0)),
    ]);
    style.spacing.item_spacing = egui::vec2(8.0, 7.0);
    style.spacing.button_padding = egui::vec2(12.0, 6.0);
    style.spacing.window_margin = 12.into();
    style.spacing.menu_margin = 10.into();
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.15;
    style.interaction.show_tooltips_only_when_still = false;

    let visuals = &mut style.visuals;
    visuals.window_fill = color(theme.panel.faded(0.95));
    visuals.panel_fill = color(theme.panel);
    visuals.window_stroke = Stroke::new(1.5, shade(0.2));
    visuals.window_corner_radius = 12.into();
    visuals.menu_corner_radius = 8.into();
    visuals.window_shadow =
        egui::Shadow { offset: [0, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(80) };
    visuals.popup_shadow = visuals.window_shadow;
    visuals.extreme_bg_color = color(theme.panel.mix(Color::BLACK, 0.4));
    visuals.hyperlink_color = accent;
    visuals.error_fg_color = Color32::from_rgb(255, 128, 112);
    visuals.selection.bg_fill = color(theme.panel.mix(theme.accent, 0.45));
    visuals.selection.stroke = Stroke::new(2.0, accent);
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    for (widget, fill, edge) in [
        (&mut widgets.noninteractive, shade(0.0), Stroke::new(1.0, shade(0.15))),
        (&mut widgets.inactive, shade(0.09), Stroke::new(1.5, shade(0.16))),
        (&mut widgets.hovered, shade(0.18), Stroke::new(1.5, shade(0.5))),
        (&mut widgets.active, color(theme.panel.mix(theme.accent, 0.22)), Stroke::new(1.5, accent)),
        (&mut widgets.open, shade(0.18), Stroke::new(1.5, accent)),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = edge;
        widget.fg_stroke = Stroke::new(1.5, text);
        widget.corner_radius = 8.into();
        widget.expansion = 0.0;
    }
}
