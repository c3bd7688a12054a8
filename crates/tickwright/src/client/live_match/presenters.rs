//! The values of the game's type that show a match: one for each view.

use std::sync::Arc;
use tickwright_sim::{Camera, Presenter, Program, World};

/// One level of one match. A game's values last no longer than it does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stage {
    /// The session's [`round`](tickwright_net::Status::round).
    pub round: u32,
    level: u32,
}

impl Stage {
    pub fn of(world: &World, round: u32) -> Self {
        Self { round, level: world.level().number }
    }
}

#[derive(Default)]
pub struct Presenters {
    /// What they have been showing.
    stage: Option<Stage>,
    views: Vec<ViewState>,
}

pub struct ViewState {
    pub presenter: Box<dyn Presenter>,
    /// That of the last frame in which the game drew anything.
    last_camera: Option<Camera>,
    /// Whether new code has come since that frame, and so is offered its camera.
    is_new_code: bool,
}

impl Presenters {
    /// Starts them all afresh if `stage` is another than before.
    pub fn follow(&mut self, stage: Stage) {
        if self.stage.replace(stage) != Some(stage) {
            self.views.clear();
        }
    }

    pub fn swap_code(&mut self, program: &Arc<dyn Program>) {
        for view in &mut self.views {
            view.presenter = program.presenter();
            view.is_new_code = true;
        }
    }

    /// That of the view with this index, which is made when it is first wanted.
    pub fn get(&mut self, index: usize, program: &Arc<dyn Program>) -> &mut ViewState {
        while self.views.len() <= index {
            let presenter = program.presenter();
            self.views.push(ViewState { presenter, last_camera: None, is_new_code: false });
        }
        &mut self.views[index]
    }
}

impl ViewState {
    pub fn inherited_camera(&self) -> Option<Camera> {
        if self.is_new_code { self.last_camera } else { None }
    }

    pub fn remember_camera(&mut self, camera: Camera) {
        self.last_camera = Some(camera);
        self.is_new_code = false;
    }
}
