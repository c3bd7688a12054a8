//! One frame after another, with no window in sight: input goes in, and a canvas, an overlay and
//! sound come out.

use super::asset_cache::AssetCache;
use super::backdrop::Backdrop;
use super::debug::DebugContext;
use super::input::{InputMode, Offer, bindings};
use super::live_match::LiveMatch;
use super::session::{MenuMakers, MenuRunner, Screen};
use super::state::AppState;
use super::toasts::Toasts;
use super::widgets::StatusMessage;
use super::{IS_PAGE, style, views, widgets};
use crate::devtools::DevTools;
use crate::driver::Driver;
use std::collections::BTreeSet;
use std::sync::Arc;
use tickwright_media::{Mixer, Overlay, Sounds, Sprites};
use tickwright_net::Phase;
use tickwright_runtime::settings::Settings;
use tickwright_runtime::{Error, Launcher, tracy};
use tickwright_sim::{Actions, Program, Vec2};
use web_time::Instant;

/// The most seconds by which one frame moves a gamepad's cursor or ages a toast.
const LONGEST_UI_STEP: f32 = 0.1;
/// For how many seconds a screen that comes up by itself ignores presses. The player may still be
/// tapping fire.
const SETTLING_TIME: f64 = 1.0;

pub struct App {
    pub state: AppState,
    pub menus: MenuRunner,
    pub gui: egui::Context,
    /// The menus and the HUD of the last frame.
    pub overlay: Overlay,
    pub toasts: Toasts,
    /// `None` when nothing listens.
    pub mixer: Option<Mixer>,
    /// Whether the renderer has yet to take the state's sprites.
    pub has_new_sprites: bool,
    /// Whether to fill `texts`, which only tests read.
    pub keeps_texts: bool,
    pub texts: Vec<VisibleText>,
    assets: AssetCache,
    backdrop: Backdrop,
    last_frame_at: Instant,
    /// When the present screen came up, in egui's seconds.
    screen_began_at: f64,
    /// The settings as they were then.
    settings_before: Settings,
    /// The actions that the game has asked for but lacks, each of which is reported once.
    unknown_actions: BTreeSet<String>,
}

/// A text of the menus or the HUD in the last frame.
pub struct VisibleText {
    pub text: String,
    /// In egui's points.
    pub rect: egui::Rect,
}

impl App {
    /// Starts in the match of `driver`, or else at the main menu.
    pub fn new(
        launcher: Launcher,
        devtools: DevTools,
        driver: Option<Driver>,
        menus: MenuMakers,
    ) -> Result<Self, Error> {
        let assets = AssetCache::new(&launcher.mods);
        let mut state = AppState::new(launcher, devtools)?;
        let mut menus = MenuRunner::new(menus);
        if let Some(driver) = driver {
            menus.enter_match(Ok(driver), None, &mut state);
        }
        if let Some(notice) = state.launcher.settings.notice() {
            state.message = Some(StatusMessage::error(notice));
        }
        let gui = style::context(state.launcher.program.info().theme, &state.sprites);
        let mut toasts = Toasts::default();
        toasts.warn_of_each(state.sprites.warnings());
        toasts.warn_of_each(bindings::conflicts(&state.launcher, &state.input.bindings));
        toasts.warn_of_each(state.input.load_touch_layout(state.launcher.program.info()));

        let mut app = Self {
            settings_before: state.launcher.settings.current.clone(),
            screen_began_at: 0.0,
            state,
            menus,
            gui,
            overlay: Overlay::default(),
            toasts,
            mixer: None,
            has_new_sprites: false,
            keeps_texts: false,
            texts: Vec::new(),
            assets,
            backdrop: Backdrop::default(),
            last_frame_at: Instant::now(),
            unknown_actions: BTreeSet::new(),
        };
        app.follow_change_of_screen();
        Ok(app)
    }

    /// Enters the match that the page's address asks for, or shows why it was not launched. A link
    /// that fails leads to the join screen, where a password can be typed.
    #[cfg(target_family = "wasm")]
    pub fn enter_match(&mut self, launched: Result<Driver, Error>) {
        let joined = self.state.launcher.last_joined.clone();
        let is_link = joined.invite.code.is_some();
        self.menus.enter_match(launched, is_link.then_some(Screen::Join), &mut self.state);
        if is_link && let Some(game) = &mut self.state.game {
            game.attempt = Some(super::JoinAttempt {
                destination: joined.invite.to_string(),
                password: joined.password.unwrap_or_default(),
                spectate: joined.spectate,
                listed: None,
            });
        }
    }

    pub fn screen(&self) -> Screen {
        self.menus.screen()
    }

    /// Whether the screen has come up by itself a moment ago, and so takes no press yet.
    pub fn is_settling(&self) -> bool {
        let seconds = self.gui.input(|input| input.time) - self.screen_began_at;
        matches!(self.screen(), Screen::Results | Screen::Outage) && seconds < SETTLING_TIME
    }

    /// Builds the next frame, `viewport` pixels in size.
    pub fn build_frame(
        &mut self,
        now: Instant,
        viewport: Vec2,
        gui_input: egui::RawInput,
    ) -> egui::PlatformOutput {
        let seconds = now.saturating_duration_since(self.last_frame_at).as_secs_f32();
        self.last_frame_at = now;
        self.state.viewport = viewport.max(Vec2::ONE);
        for game in self.state.game.iter_mut().chain(&mut self.backdrop.game) {
            game.begin_frame(seconds);
        }
        self.menus.begin_frame(seconds.min(LONGEST_UI_STEP));
        self.poll(now);
        self.reload_assets();

        let ui_seconds = seconds.min(LONGEST_UI_STEP);
        self.state.input.move_pad_cursor(&self.gui, viewport, ui_seconds);
        self.state.input.advance_touch(&self.gui, ui_seconds);
        self.toasts.age(ui_seconds);
        let actions = views::read_controls(&mut self.state);
        if actions.pressed("fullscreen") {
            let settings = &mut self.state.launcher.settings.current;
            settings.fullscreen = !settings.fullscreen;
        }
        let gui_output = self.run_gui(gui_input, &actions);

        let backdrop = self.menus.backdrop(&mut self.state);
        self.backdrop.update(&mut self.state, backdrop, now);
        self.draw_and_mix();
        tracy::mark_rendered_frame();

        self.report_unknown_actions(&actions);
        if self.keeps_texts {
            self.texts = texts(&gui_output);
        }
        self.overlay.update(&self.gui, gui_output)
    }

    /// Follows the match and the developer tools. It is called also while no frame is wanted.
    pub fn poll(&mut self, now: Instant) {
        self.state.devtools.update();
        if let Some(game) = &mut self.state.game {
            game.update(now);

            // A run with a last tick ends with its match, unless the player has yet to be asked
            // about the host's mods.
            if !IS_PAGE
                && self.state.launcher.config.last_tick.is_some()
                && let Some(summary) = &game.summary
                && summary.other_mods.is_none()
            {
                self.state.wants_to_quit = true;
            }
            if !Arc::ptr_eq(&self.state.launcher.program, &game.program) {
                let program = game.program.clone();
                self.adopt_program(program);
            }
        }
        self.menus.follow_match(&mut self.state, now);
        self.follow_change_of_screen();
    }

    /// Goes on with the code that the match has swapped in.
    fn adopt_program(&mut self, program: Arc<dyn Program>) {
        let state = &mut self.state;
        state.launcher.program = program;
        // egui knows the game's values by `TypeId`, which outlives a change of their fields.
        self.gui.data_mut(|data| data.clear());

        match bindings::load(&state.launcher) {
            Ok(loaded) => state.input.bindings = loaded,
            Err(error) => self.toasts.warn(error),
        }
        self.unknown_actions.clear();
        self.toasts.warn_of_each(bindings::conflicts(&state.launcher, &state.input.bindings));
        self.toasts.warn_of_each(state.input.load_touch_layout(state.launcher.program.info()));
    }

    fn follow_change_of_screen(&mut self) {
        if !self.menus.take_change_of_screen() {
            return;
        }
        self.screen_began_at = self.gui.input(|input| input.time);
        self.store_changed_settings();
        self.state.input.rebinding = None;
        self.state.input.begin_scene(self.input_mode());
        if let Some(focused) = self.gui.memory(|memory| memory.focused()) {
            self.gui.memory_mut(|memory| memory.surrender_focus(focused));
        }
        let is_between_matches = match &self.state.game {
            Some(game) => game.ended().is_none() && game.status().phase < Phase::Playing,
            None => true,
        };
        if is_between_matches && let Some(mixer) = &mut self.mixer {
            mixer.forget_cues();
        }
    }

    fn store_changed_settings(&mut self) {
        let settings = &mut self.state.launcher.settings;
        if settings.current == self.settings_before {
            return;
        }
        self.settings_before.clone_from(&settings.current);
        // As a toast, since the next screen may be brief.
        if let Err(error) = settings.save() {
            self.toasts.warn(format!("the settings were not saved: {error}"));
        }
    }

    fn input_mode(&self) -> InputMode {
        if self.screen() == Screen::Playing {
            InputMode::Game
        } else if self.state.input.rebinding.is_some() {
            InputMode::Capture
        } else {
            InputMode::Menus
        }
    }

    /// Takes up the sprites and sounds of the mods that are shown. Broken ones leave the old.
    fn reload_assets(&mut self) {
        let mut games = self.state.game.iter().chain(&self.backdrop.game);
        let content = games.find_map(LiveMatch::world).map(|world| world.content());
        let reloaded = self.assets.reload(&self.state.launcher.mods, content);

        match reloaded.sprites {
            Some(Ok(sprites)) => self.set_sprites(sprites),
            Some(Err(error)) => self.state.warn(&error),
            None => {}
        }
        match reloaded.sounds {
            Some(Ok(sounds)) => self.set_sounds(sounds),
            Some(Err(error)) => self.state.warn(&error),
            None => {}
        }
    }

    fn set_sprites(&mut self, sprites: Sprites) {
        sprites.prepare();
        self.toasts.warn_of_each(sprites.warnings());
        style::set_sprites(&self.gui, &sprites);
        self.state.sprites = sprites;
        self.has_new_sprites = true;
    }

    fn set_sounds(&mut self, sounds: Sounds) {
        self.toasts.warn_of_each(sounds.warnings());
        if let Some(mixer) = &mut self.mixer {
            mixer.set_sounds(sounds);
        }
    }

    /// Shows the screen, and goes to the next if the player has chosen one.
    fn run_gui(&mut self, mut gui_input: egui::RawInput, actions: &Actions) -> egui::FullOutput {
        let new_events = std::mem::take(&mut gui_input.events);
        gui_input.events = self.state.input.next_gui_events(new_events);
        if self.is_settling() {
            gui_input.events.retain(|event| !is_press(event));
        }

        let output = self.gui.clone().run_ui(gui_input, |ui| {
            // egui may make several passes, and a choice must be acted on only once.
            if !self.menus.is_changing_screen() {
                self.show_screen(ui, actions);
            }
            self.toasts.show(ui, self.menus.screen() == Screen::Playing);
            if let Some(position) = self.state.input.pad_cursor(ui.ctx()) {
                widgets::cursor(ui, position);
            }
        });

        self.follow_change_of_screen();
        self.state.input.set_mode(self.input_mode());
        output
    }

    /// Whichever menus there are, the match has its HUD, its touch controls and its tools.
    fn show_screen(&mut self, ui: &mut egui::Ui, actions: &Actions) {
        let screen = self.screen();
        let state = &mut self.state;
        // While the player types, a phone has the menus' scale, at which the HUD would not fit.
        if screen == Screen::Playing || (screen == Screen::Chat && !style::is_phone(ui.ctx())) {
            views::show_hud(ui, state);
        }
        self.menus.show(ui, state, actions, &mut self.toasts);

        let (Screen::Playing | Screen::Chat) = screen else { return };
        let Some(game) = &mut state.game else { return };
        let status = game.status();
        if let Some(world) = game.world() {
            widgets::banners(ui, world, status);
        }
        let offer = Offer { is_playing: status.seat.is_some(), has_chat: game.is_online() };
        state.input.show_touch_controls(ui, offer);

        let context = DebugContext {
            game,
            devtools: &mut state.devtools,
            home: &state.launcher.home,
            viewport: state.viewport,
        };
        state.debug_ui.show(ui, context, actions);
        if actions.pressed("menu") && !self.menus.is_changing_screen() {
            self.menus.open(Screen::Pause, state);
        }
    }

    /// Fills the canvas and updates the sound.
    fn draw_and_mix(&mut self) {
        let mut soundscape = views::draw(&mut self.state, self.backdrop.game.as_mut());
        if self.state.game.as_ref().and_then(LiveMatch::world).is_none() {
            self.menus.draw(&mut self.state);
        }
        self.menus.adjust_soundscape(&mut self.state, &mut soundscape);
        soundscape.play.extend(widgets::take_sounds(&self.gui));
        soundscape.play.append(&mut self.state.devtools.report.sounds);
        if let Some(mixer) = &mut self.mixer {
            views::mix(&self.state, mixer, &soundscape);
        }
    }

    /// Warns of each action that the game has asked about, but has not declared.
    fn report_unknown_actions(&mut self, actions: &Actions) {
        let mut asked_for = actions.take_unknown();
        for game in self.state.game.iter().chain(&self.backdrop.game) {
            asked_for.append(&mut game.take_unknown_labels());
        }

        let known: Vec<&str> = self.state.input.bindings.iter().map(|(name, _)| name).collect();
        for name in asked_for {
            if !known.contains(&name.as_str()) && self.unknown_actions.insert(name.clone()) {
                let warning = tickwright_mods::unknown_name("action", &name, known.iter().copied());
                self.toasts.warn(warning);
            }
        }
    }
}

fn is_press(event: &egui::Event) -> bool {
    use egui::Event::{Key, PointerButton};
    matches!(event, Key { pressed: true, .. } | PointerButton { pressed: true, .. })
}

fn texts(output: &egui::FullOutput) -> Vec<VisibleText> {
    let mut texts = Vec::new();
    for clipped in &output.shapes {
        let egui::Shape::Text(shape) = &clipped.shape else { continue };
        let rect = shape.visual_bounding_rect();
        if clipped.clip_rect.intersects(rect) {
            texts.push(VisibleText { text: shape.galley.text().into(), rect });
        }
    }
    texts
}
