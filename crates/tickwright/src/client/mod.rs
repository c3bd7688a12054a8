//! The window, its menus, and a match as the player sees and hears it.

mod app;
mod debug;
mod input;
mod link;
mod notices;
mod scenes;
mod screenshot;
mod shell;
mod stage;
mod style;
#[cfg(test)]
mod tests;
mod wardrobe;
mod widgets;
mod window;

pub use screenshot::screenshot;
pub use window::show;
