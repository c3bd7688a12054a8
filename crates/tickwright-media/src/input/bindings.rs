//! Which controls stand for which of a game's actions.

use super::{Control, UnknownControl};

/// The controls of each action, in the game's order of actions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bindings {
    actions: Vec<Binding>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Binding {
    action: &'static str,
    controls: Vec<Control>,
}

/// An action is bound to a name that is no control's.
#[derive(Debug, thiserror::Error)]
#[error("action `{action}`: {control}")]
pub struct BindingError {
    action: &'static str,
    control: UnknownControl,
}

impl Bindings {
    /// From each action's name and its controls, separated by spaces.
    pub fn parse(actions: &[(&'static str, &str)]) -> Result<Self, BindingError> {
        let mut bindings = Self::default();
        for &(action, names) in actions {
            let mut controls = Vec::new();
            for name in names.split_whitespace() {
                controls.push(name.parse().map_err(|control| BindingError { action, control })?);
            }
            bindings.actions.push(Binding { action, controls });
        }
        Ok(bindings)
    }

    /// Each action and its controls.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &[Control])> {
        self.actions.iter().map(|binding| (binding.action, binding.controls.as_slice()))
    }

    /// The controls of `action`; none if the game has no such action.
    pub fn controls(&self, action: &str) -> &[Control] {
        match self.actions.iter().find(|binding| binding.action == action) {
            Some(binding) => &binding.controls,
            None => &[],
        }
    }

    /// Whether any action has `control`.
    pub fn has(&self, control: Control) -> bool {
        self.actions.iter().any(|binding| binding.controls.contains(&control))
    }

    /// The controls of `action`, to change; `None` if the game has no such action.
    pub fn controls_mut(&mut self, action: &str) -> Option<&mut Vec<Control>> {
        let binding = self.actions.iter_mut().find(|binding| binding.action == action)?;
        Some(&mut binding.controls)
    }
}
