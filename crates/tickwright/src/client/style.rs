//! A game's [`Theme`] as egui's fonts and style, and the scale that suits the screen.

use egui::{Color32, FontData, FontDefinitions, FontFamily, FontId, Id, Stroke, TextStyle, Ui};
use std::sync::Arc;
use tickwright_media::{BOLD_FONT, FONT, SpriteLoader, Sprites};
use tickwright_sim::{Color, Theme, Vec2};

/// Menus and HUDs are laid out for at least this many points, and scaled to the window.
const LAYOUT_SIZE: Vec2 = Vec2::new(1100.0, 720.0);
/// On a phone the menus have at least this many.
const PHONE_MENU_SIZE: Vec2 = Vec2::splat(430.0);
const SMALLEST_SCALE: f32 = 0.1;
/// No phone's display has a smaller scale.
const PHONE_DISPLAY_SCALE: f32 = 1.5;
/// In pixels divided by the display's scale: what a phone on its side is lower than, and what an
/// upright phone or tablet is narrower than.
const PHONE_HEIGHT: f32 = 500.0;
const PHONE_WIDTH: f32 = 850.0;

pub fn pixels_per_point(viewport: Vec2) -> f32 {
    (viewport / LAYOUT_SIZE).min_element().max(SMALLEST_SCALE)
}

#[derive(Clone, Copy)]
pub struct Screen {
    /// In pixels.
    pub viewport: Vec2,
    pub display_scale: f32,
}

impl Screen {
    /// Whether the usual layout would be too small to read and to tap.
    fn is_phone(self) -> bool {
        let size = self.viewport / self.display_scale;
        let is_small = if size.x > size.y { size.y < PHONE_HEIGHT } else { size.x < PHONE_WIDTH };
        is_small && self.display_scale >= PHONE_DISPLAY_SCALE
    }

    /// The pixels to a point for what can do with `least_size` points on a phone.
    pub fn scale_for(self, least_size: Vec2) -> f32 {
        let usual = pixels_per_point(self.viewport);
        if !self.is_phone() {
            return usual;
        }
        let fitting = (self.viewport / least_size).min_element();
        fitting.min(self.display_scale).max(usual)
    }

    pub fn menu_scale(self) -> f32 {
        self.scale_for(PHONE_MENU_SIZE)
    }

    /// Sets what [`is_phone`] and [`enlargement`] say.
    pub fn tell_widgets(self, gui: &egui::Context) {
        gui.data_mut(|data| data.insert_temp(Id::unique("screen"), self));
    }
}

fn phone(gui: &egui::Context) -> Option<Screen> {
    let screen: Screen = gui.data(|data| data.get_temp(Id::unique("screen")))?;
    screen.is_phone().then_some(screen)
}

/// Whether the menus are to be laid out for a phone.
pub fn is_phone(gui: &egui::Context) -> bool {
    phone(gui).is_some()
}

/// By how much the engine's own parts of the HUD have to grow to be as large as in the menus.
pub fn enlargement(gui: &egui::Context) -> f32 {
    match phone(gui) {
        Some(screen) => (screen.menu_scale() / gui.pixels_per_point()).max(1.0),
        None => 1.0,
    }
}

/// Grows the text, and the space around it, of what `ui` shows from now on.
pub fn enlarge(ui: &mut Ui, factor: f32) {
    let style = ui.style_mut();
    for font in style.text_styles.values_mut() {
        font.size *= factor;
    }
    style.spacing.item_spacing *= factor;
    style.spacing.button_padding *= factor;
    style.spacing.interact_size *= factor;
    style.spacing.slider_rail_height *= factor;
}

pub fn set_touched(gui: &egui::Context, is_touched: bool) {
    gui.data_mut(|data| data.insert_temp(Id::unique("touched"), is_touched));
}

/// Whether the player has last used the touch screen.
pub fn is_touched(gui: &egui::Context) -> bool {
    gui.data(|data| data.get_temp(Id::unique("touched"))).unwrap_or(false)
}

/// What egui needs to know about a frame that no window shows.
#[cfg(not(target_family = "wasm"))]
pub fn offscreen_input(viewport: Vec2, seconds: f64) -> egui::RawInput {
    offscreen_input_at_scale(viewport, pixels_per_point(viewport), seconds)
}

/// The same, with `scale` pixels to a point.
#[cfg(not(target_family = "wasm"))]
pub fn offscreen_input_at_scale(viewport: Vec2, scale: f32, seconds: f64) -> egui::RawInput {
    let size_in_points = egui::vec2(viewport.x, viewport.y) / scale;
    let mut input = egui::RawInput {
        screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, size_in_points)),
        time: Some(seconds),
        ..Default::default()
    };
    let root = input.viewports.entry(egui::ViewportId::ROOT).or_default();
    root.native_pixels_per_point = Some(scale);
    input
}

/// The engine's bold font, this many points high.
pub fn bold(size: f32) -> FontId {
    FontId::new(size, bold_family())
}

fn bold_family() -> FontFamily {
    FontFamily::Name("bold".into())
}

/// The theme's accent colour.
pub fn accent(ui: &Ui) -> Color32 {
    ui.visuals().hyperlink_color
}

/// An egui context with the engine's fonts, the game's colours and its sprites.
pub fn context(theme: Theme, sprites: &Sprites) -> egui::Context {
    let gui = egui::Context::default();
    gui.set_fonts(fonts());
    set_sprites(&gui, sprites);
    gui.set_theme(egui::Theme::Dark);
    gui.options_mut(|options| {
        options.zoom_with_keyboard = false;
        // A slow tap is a tap, and so is one that a slow frame has drawn out.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    gui.all_styles_mut(|style| {
        set_layout(style);
        set_colors(&mut style.visuals, theme);
        set_widget_colors(&mut style.visuals.widgets, theme);
    });
    gui
}

/// Has `sprite://NAME` show these.
pub fn set_sprites(gui: &egui::Context, sprites: &Sprites) {
    gui.forget_all_images();
    gui.loaders().image.lock().clear();
    gui.add_image_loader(Arc::new(SpriteLoader(sprites.clone())));
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::empty();
    fonts.font_data.insert("regular".into(), Arc::new(FontData::from_static(FONT)));
    fonts.font_data.insert("bold".into(), Arc::new(FontData::from_static(BOLD_FONT)));
    fonts.families.insert(FontFamily::Proportional, vec!["regular".into()]);
    fonts.families.insert(FontFamily::Monospace, vec!["regular".into()]);
    fonts.families.insert(bold_family(), vec!["bold".into()]);
    fonts
}

fn set_layout(style: &mut egui::Style) {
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
}

fn set_colors(visuals: &mut egui::Visuals, theme: Theme) {
    visuals.window_fill = to_egui(theme.panel.faded(0.95));
    visuals.panel_fill = to_egui(theme.panel);
    visuals.window_stroke = Stroke::new(1.5, shade(theme, 0.2));
    visuals.window_corner_radius = 12.into();
    visuals.menu_corner_radius = 8.into();
    visuals.window_shadow =
        egui::Shadow { offset: [0, 4], blur: 14, spread: 0, color: Color32::from_black_alpha(80) };
    visuals.popup_shadow = visuals.window_shadow;

    visuals.extreme_bg_color = to_egui(theme.panel.mix(Color::BLACK, 0.4));
    visuals.hyperlink_color = to_egui(theme.accent);
    visuals.error_fg_color = Color32::from_rgb(255, 128, 112);
    visuals.selection.bg_fill = to_egui(theme.panel.mix(theme.accent, 0.45));
    visuals.selection.stroke = Stroke::new(2.0, to_egui(theme.accent));
    visuals.slider_trailing_fill = true;
}

fn set_widget_colors(widgets: &mut egui::style::Widgets, theme: Theme) {
    let set = |widget: &mut egui::style::WidgetVisuals, fill: Color32, edge: Stroke| {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.bg_stroke = edge;
        widget.fg_stroke = Stroke::new(1.5, to_egui(theme.text));
        widget.corner_radius = 8.into();
        widget.expansion = 0.0;
    };
    let accent_edge = Stroke::new(1.5, to_egui(theme.accent));

    set(&mut widgets.noninteractive, shade(theme, 0.0), Stroke::new(1.0, shade(theme, 0.15)));
    set(&mut widgets.inactive, shade(theme, 0.09), Stroke::new(1.5, shade(theme, 0.16)));
    set(&mut widgets.hovered, shade(theme, 0.18), Stroke::new(1.5, shade(theme, 0.5)));
    set(&mut widgets.active, to_egui(theme.panel.mix(theme.accent, 0.22)), accent_edge);
    set(&mut widgets.open, shade(theme, 0.18), accent_edge);
}

/// The colour that is this share of the way from the theme's panel to its text.
fn shade(theme: Theme, share: f32) -> Color32 {
    to_egui(theme.panel.mix(theme.text, share))
}

fn to_egui(Color([red, green, blue, alpha]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}
