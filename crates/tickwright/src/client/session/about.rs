//! What the game declares of itself.

use super::Session;
use tickwright_sim::{MatchOption, Mode, Theme};

/// The constants of a [`Game`](crate::Game), for menus that serve more than one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct About {
    /// [`Game::NAME`](crate::Game::NAME).
    pub name: &'static str,
    /// [`Game::VERSION`](crate::Game::VERSION).
    pub version: &'static str,
    /// [`Game::COOPERATIVE`](crate::Game::COOPERATIVE).
    pub is_cooperative: bool,
    /// [`Game::SHORTCUTS`](crate::Game::SHORTCUTS).
    pub shortcuts: &'static [(&'static str, &'static str)],
    /// [`Game::VARIANTS`](crate::Game::VARIANTS).
    pub variants: &'static [&'static str],
    /// [`Game::OPTIONS`](crate::Game::OPTIONS).
    pub options: &'static [MatchOption],
    /// [`Game::THEME`](crate::Game::THEME).
    pub theme: Theme,
    /// The net mode unless the host chooses another.
    pub net: Mode,
    /// The modes that it can run in online.
    pub net_modes: Vec<Mode>,
    /// Whether this build has join codes.
    pub has_codes: bool,
}

/// The game itself.
impl Session<'_> {
    /// What the game declares of itself.
    pub fn about(&self) -> About {
        let program = &*self.state.launcher.program;
        let info = program.info();
        let is_online = true;
        let mut net_modes = vec![Mode::Lockstep, Mode::Rollback, Mode::Snapshot];
        net_modes.retain(|&mode| tickwright_net::check_mode(program, mode, is_online).is_ok());
        About {
            name: info.name,
            version: info.version,
            is_cooperative: info.cooperative,
            shortcuts: info.shortcuts,
            variants: info.variants,
            options: info.options,
            theme: info.theme,
            net: info.net,
            net_modes,
            has_codes: crate::driver::HAS_CODES,
        }
    }

    /// Whether the game or a mod has a sprite of this name, which `sprite://NAME` would show.
    pub fn has_sprite(&self, name: &str) -> bool {
        self.state.sprites.names().any(|known| known == name)
    }
}
