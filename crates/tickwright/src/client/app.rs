//! One picture after another, with no window in sight: input goes in, and a canvas, an overlay
//! and sound come out.

use super::input::{self, Input, Listener};
use super::notices::Notices;
use super::scenes::Scene;
use super::{shell::Shell, stage::Stage, style, wardrobe::Wardrobe, widgets};
use crate::Error;
use crate::run::{Launcher, Match};
use std::collections::BTreeSet;
use std::time::Instant;
use tickwright_media::{Mixer, Overlay, Sprites};
use tickwright_sim::{Actions, Canvas, Soundscape, Vec2};

pub struct App {
    pub shell: Shell,
    pub scene: Scene,
    pub ui: egui::Context,
    pub canvas: Canvas,
    pub overlay: Overlay,
    pub notices: Notices,
    /// `None` when nothing listens.
    pub mixer: Option<Mixer>,
    /// Whether the renderer has yet to take the shell's sprites.
    pub has_new_sprites: bool,
    wardrobe: Wardrobe,
    /// Bots playing behind the menus.
    backdrop: Option<Stage>,
    backdrop_failed: bool,
    last_picture: Instant,
    /// The actions that the game has asked for but lacks, each of which is reported once.
    unknown_actions: BTreeSet<String>,
    pub keeps_texts: bool,
    /// Each text in the last picture, and where, if they are kept.
    pub texts: Vec<(String, egui::Rect)>,
}

impl App {
    /// Starts in `game`, or else at the main menu.
    pub fn new(mut launcher: Launcher, game: Option<Match>) -> Result<Self, Error> {
        launcher.windowed = true;
        let sprites = Sprites::load(&launcher.shelf.files())?;
        let input = Input::new(&launcher)?;
        sprites.prepare();
        let ui = style::context(launcher.program.info().theme, &sprites);
        let stage = game.map(|game| Stage::new(&launcher.program, game)).transpose()?;
        let message = launcher.settings.notice().map(|text| (text, true));
        let mut app = Self {
            has_new_sprites: false,
            wardrobe: Wardrobe::new(&launcher.shelf),
            scene: if stage.is_some() { Scene::lobby() } else { Scene::Menu },
            shell: Shell {
                launcher,
                input,
                sprites,
                stage,
                summary: None,
                message,
                choices: Default::default(),
                debugger: Default::default(),
                viewport: Vec2::ONE,
                quit: false,
            },
            ui,
            canvas: Canvas::new(Vec2::ONE),
            overlay: Overlay::default(),
            mixer: None,
            backdrop: None,
            backdrop_failed: false,
            last_picture: Instant::now(),
            notices: Notices::default(),
            unknown_actions: BTreeSet::new(),
            keeps_texts: cfg!(test),
            texts: Vec::new(),
        };
        app.report_flaws(app.shell.sprites.clone().flaws());
        app.report_clashes();
        Ok(app)
    }

    /// Tells the player what is missing from the pictures or sounds.
    pub fn report_flaws(&mut self, flaws: &[tickwright_media::Error]) {
        for flaw in flaws {
            self.notices.warn(flaw);
        }
    }

    fn report_clashes(&mut self) {
        for clash in input::clashes(&self.shell.launcher, &self.shell.input.bindings) {
            self.notices.warn(clash);
        }
    }

    fn report_unknown_actions(&mut self, actions: &Actions) {
        let mut unknown = actions.take_unknown();
        for stage in self.shell.stage.iter().chain(&self.backdrop) {
            unknown.append(&mut stage.take_unknown_labels());
        }
        let known: Vec<&str> = self.shell.input.bindings.iter().map(|(name, _)| name).collect();
        for name in unknown {
            if !known.contains(&name.as_str()) && self.unknown_actions.insert(name.clone()) {
                let known = known.iter().copied();
                self.notices.warn(tickwright_mods::unknown_name("action", &name, known));
            }
        }
    }

    /// Follows the match. It is called also while no picture is wanted.
    pub fn poll(&mut self, now: Instant) {
        if let Some(stage) = &mut self.shell.stage {
            stage.refresh(now);
            self.shell.quit |= stage.summary.as_ref().is_some_and(|it| it.other_mods.is_none())
                && self.shell.launcher.options.ticks.is_some();
            if !std::sync::Arc::ptr_eq(&self.shell.launcher.program, &stage.program) {
                self.shell.launcher.program = stage.program.clone();
                // egui knows the game's values by `TypeId`, which outlives a change of their fields.
                self.ui.data_mut(|data| data.clear());
                match input::bindings(&self.shell.launcher) {
                    Ok(bindings) => self.shell.input.bindings = bindings,
                    Err(error) => self.notices.warn(error),
                }
                self.unknown_actions.clear();
                self.report_clashes();
            }
        }
        if let Some(next) = self.scene.follow_match(&mut self.shell) {
            self.switch(next);
        }
    }

    /// Takes up the pictures and sounds of the mods that are shown. Broken ones leave the old.
    fn follow_mods(&mut self) {
        let world = self.shell.stage.iter().chain(&self.backdrop).find_map(Stage::world);
        let (sprites, sounds) =
            self.wardrobe.follow(&self.shell.launcher.shelf, world.map(|world| world.content()));
        if let Some(sprites) = sprites.and_then(|loaded| self.shell.warn(loaded)) {
            sprites.prepare();
            self.report_flaws(sprites.flaws());
            style::show_sprites(&self.ui, &sprites);
            self.shell.sprites = sprites;
            self.has_new_sprites = true;
        }
        if let Some(sounds) = sounds.and_then(|loaded| self.shell.warn(loaded)) {
            self.report_flaws(sounds.flaws());
            if let Some(mixer) = &mut self.mixer {
                mixer.set_sounds(sounds);
            }
        }
    }

    fn switch(&mut self, next: Scene) {
        self.scene.exit(&mut self.shell);
        // That the settings were not stored. The next scene may be brief, or show no messages.
        if let Some((failure, _)) = self.shell.message.take() {
            self.notices.repeat(failure);
        }
        self.scene = next;
        self.scene.enter(&mut self.shell);
        self.shell.input.begin_scene(self.scene.listener());
        if let Some(focused) = self.ui.memory(|memory| memory.focused()) {
            self.ui.memory_mut(|memory| memory.surrender_focus(focused));
        }
        if let Some(mixer) =
            self.mixer.as_mut().filter(|_| matches!(self.scene, Scene::Menu | Scene::Lobby(_)))
        {
            mixer.forget_cues();
        }
    }

    /// Makes the next picture, `viewport` pixels in size.
    pub fn frame(
        &mut self,
        now: Instant,
        viewport: Vec2,
        mut raw: egui::RawInput,
    ) -> egui::PlatformOutput {
        let seconds = now
            .saturating_duration_since(std::mem::replace(&mut self.last_picture, now))
            .as_secs_f32();
        self.canvas.reset(viewport);
        self.shell.viewport = viewport.max(Vec2::ONE);
        self.shell
            .stage
            .iter_mut()
            .chain(&mut self.backdrop)
            .for_each(|stage| stage.begin_picture(seconds));
        self.poll(now);
        self.follow_mods();
        self.shell.input.steer_cursor(&self.ui, viewport, seconds.min(0.1));
        self.notices.age(seconds.min(0.1));
        let actions = self.control();
        if actions.pressed("fullscreen") {
            self.shell.launcher.settings.current.fullscreen ^= true;
        }

        raw.events = self.shell.input.next_ui_events(std::mem::take(&mut raw.events));
        let mut next = None;
        let output = self.ui.clone().run_ui(raw, |ui| {
            next = next.take().or_else(|| self.scene.show(ui, &mut self.shell, &actions));
            self.notices.show(ui);
            self.shell
                .input
                .pad_cursor(ui.ctx())
                .into_iter()
                .for_each(|at| widgets::cursor(ui, at));
        });
        if let Some(next) = next {
            self.switch(next);
        }
        let listener = self.scene.listener();
        if std::mem::replace(&mut self.shell.input.listener, listener) == Listener::Game
            && listener != Listener::Game
        {
            self.shell.input.devices.release_all();
        }
        self.present(now);
        crate::instruments::tracy::picture_mark();
        self.report_unknown_actions(&actions);
        if self.keeps_texts {
            self.texts = texts(&output);
        }
        self.overlay.update(&self.ui, output)
    }

    /// Reads the devices, and lets the game turn them into orders.
    fn control(&mut self) -> Actions {
        let Shell { input, stage, viewport, .. } = &mut self.shell;
        // A tap waits for a tick only if one is coming to take it.
        let used = stage
            .as_mut()
            .filter(|stage| stage.takes_orders())
            .map_or(u64::MAX, |stage| stage.used_reading());
        let (actions, reading) = input.devices.read(&input.bindings, used);
        if let Some(stage) = stage {
            let labels = input.labels();
            let orders = stage
                .view(*viewport, &labels)
                .map(|(view, presenter)| presenter.control(&view, &actions));
            orders.into_iter().for_each(|orders| stage.order(orders, reading));
        }
        actions
    }

    /// Fills the canvas and updates the sound.
    fn present(&mut self, now: Instant) {
        self.tend_backdrop(now);
        let labels = self.shell.input.labels();
        let volumes = self.shell.volumes();
        let viewport = self.shell.viewport;
        let mut soundscape = Soundscape::default();
        let mut cues = &[][..];
        let desk = self.shell.launcher.desk.clone();
        let shows_shapes =
            desk.board().hitbox && self.shell.stage.as_mut().is_some_and(Stage::inspect);
        if let Some((view, presenter)) =
            self.shell.stage.as_mut().and_then(|stage| stage.view(viewport, &labels))
        {
            presenter.draw(&view, &mut self.canvas);
            presenter.sound(&view, &mut soundscape);
            if shows_shapes {
                super::debug::draw_shapes(&view, presenter, &mut self.canvas);
            }
            presenter
                .take_fault()
                .into_iter()
                .for_each(|why| desk.board().picture_fault = Some(why));
            cues = view.cues;
        } else if let Some((view, presenter)) =
            self.backdrop.as_mut().and_then(|stage| stage.view(viewport, &labels))
        {
            presenter.draw(&view, &mut self.canvas);
        }
        if !self.scene.is_in_play() {
            soundscape = Soundscape::default();
            soundscape.music = Some("menu".into());
        } else if !matches!(self.scene, Scene::Play(_)) {
            soundscape.muffle = 1.0;
        }
        soundscape.play.extend(widgets::take_sounds(&self.ui));
        soundscape.play.append(&mut desk.board().sounds);
        if let Some(mixer) = &mut self.mixer {
            mixer.set_volumes(volumes);
            mixer.update(&soundscape, cues, &self.canvas);
        }
        if let Some(stage) = self.shell.stage.as_mut().filter(|_| !self.canvas.items().is_empty()) {
            stage.camera = Some(self.canvas.camera);
            stage.is_swapped = false;
        }
    }

    fn tend_backdrop(&mut self, now: Instant) {
        if self.shell.stage.as_ref().is_some_and(|stage| stage.world().is_some()) {
            self.backdrop = None;
            return;
        }
        if let Some(summary) = self.backdrop.as_ref().and_then(|stage| stage.summary.as_ref()) {
            self.backdrop_failed = !summary.failures.is_empty();
            self.backdrop = None;
        }
        if self.backdrop.is_none() && !self.backdrop_failed {
            let launcher = &self.shell.launcher;
            self.backdrop = self
                .shell
                .report(launcher.backdrop().and_then(|game| Stage::new(&launcher.program, game)));
            self.backdrop_failed = self.backdrop.is_none();
        }
        self.backdrop.iter_mut().for_each(|stage| stage.refresh(now));
    }
}

/// Each text that can be seen, and where.
fn texts(output: &egui::FullOutput) -> Vec<(String, egui::Rect)> {
    let mut texts = Vec::new();
    for clipped in &output.shapes {
        if let egui::Shape::Text(text) = &clipped.shape
            && clipped.clip_rect.intersects(text.visual_bounding_rect())
        {
            texts.push((text.galley.text().into(), text.visual_bounding_rect()));
        }
    }
    texts
}
