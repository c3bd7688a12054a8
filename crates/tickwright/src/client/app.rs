//! One frame after another, with no window in sight: input goes in, and a canvas, an overlay and
//! sound come out.

use super::asset_cache::AssetCache;
use super::backdrop::Backdrop;
use super::input::bindings;
use super::live_match::LiveMatch;
use super::scenes::Scene;
use super::state::AppState;
use super::toasts::Toasts;
use super::{IS_PAGE, style, views, widgets};
use crate::devtools::DevTools;
use crate::driver::Driver;
use std::collections::BTreeSet;
use std::sync::Arc;
use tickwright_media::{Mixer, Overlay, Sounds, Sprites};
use tickwright_runtime::{Error, Launcher, tracy};
use tickwright_sim::{Actions, Program, Vec2};
use web_time::Instant;

/// The most seconds by which one frame moves a gamepad's cursor or ages a toast.
const LONGEST_UI_STEP: f32 = 0.1;

pub struct App {
    pub state: AppState,
    pub scene: Scene,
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
    ) -> Result<Self, Error> {
        let assets = AssetCache::new(&launcher.mods);
        let mut state = AppState::new(launcher, devtools, driver)?;
        let scene = if state.game.is_some() { Scene::lobby() } else { Scene::Menu };
        let gui = style::context(state.launcher.program.info().theme, &state.sprites);
        let mut toasts = Toasts::default();
        toasts.warn_of_each(state.sprites.warnings());
        toasts.warn_of_each(bindings::conflicts(&state.launcher, &state.input.bindings));
        toasts.warn_of_each(state.input.load_touch_layout(state.launcher.program.info()));

        Ok(Self {
            state,
            scene,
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
        })
    }

    /// Goes to the lobby of a match that was just launched, or shows why it was not.
    #[cfg(target_family = "wasm")]
    pub fn enter_match(&mut self, launched: Result<Driver, Error>) {
        self.state.enter_match(launched);
        if self.state.game.is_some() {
            self.switch_scene(Scene::lobby());
        }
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

        self.backdrop.update(&mut self.state, now);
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
        if let Some(next) = self.scene.follow_match(&self.state) {
            self.switch_scene(next);
        }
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

    fn switch_scene(&mut self, next: Scene) {
        self.state.message = None;
        if self.scene.edits_settings() {
            self.state.save_settings();
        }
        // That the settings were not stored. The next scene may be brief, or show no messages.
        if let Some(failure) = self.state.message.take() {
            self.toasts.warn_without_logging(failure.text);
        }

        self.scene = next;
        self.scene.enter(&mut self.state);
        self.state.input.begin_scene(self.scene.input_mode());
        if let Some(focused) = self.gui.memory(|memory| memory.focused()) {
            self.gui.memory_mut(|memory| memory.surrender_focus(focused));
        }
        if matches!(self.scene, Scene::Menu | Scene::Lobby(_))
            && let Some(mixer) = &mut self.mixer
        {
            mixer.forget_cues();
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

    /// Shows the scene, and goes to the next if the player has chosen one.
    fn run_gui(&mut self, mut gui_input: egui::RawInput, actions: &Actions) -> egui::FullOutput {
        let new_events = std::mem::take(&mut gui_input.events);
        gui_input.events = self.state.input.next_gui_events(new_events);

        let mut next_scene = None;
        let output = self.gui.run_ui(gui_input, |ui| {
            // egui may make several passes, and a choice must be acted on only once.
            if next_scene.is_none() {
                next_scene = self.scene.show(ui, &mut self.state, actions);
            }
            self.toasts.show(ui);
            if let Some(position) = self.state.input.pad_cursor(ui.ctx()) {
                widgets::cursor(ui, position);
            }
        });

        if let Some(next) = next_scene {
            self.switch_scene(next);
        }
        self.state.input.set_mode(self.scene.input_mode());
        output
    }

    /// Fills the canvas and updates the sound.
    fn draw_and_mix(&mut self) {
        let mut soundscape = views::draw(&mut self.state, self.backdrop.game.as_mut());
        self.scene.adjust_soundscape(&mut soundscape);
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
