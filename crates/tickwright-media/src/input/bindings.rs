use super::Control;

/// The controls of each action, in the game's order of actions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bindings(Vec<(&'static str, Vec<Control>)>);

impl Bindings {
    /// From each action's name and its controls, separated by spaces.
    pub fn parse(actions: &[(&'static str, &str)]) -> Result<Self, String> {
        let parse = |&(action, controls): &(&'static str, &str)| {
            let controls =
                controls.split_whitespace().map(str::parse).collect::<Result<_, String>>();
            Ok((action, controls.map_err(|why| format!("action `{action}`: {why}"))?))
        };
        actions.iter().map(parse).collect::<Result<_, _>>().map(Self)
    }

    /// Each action and its controls.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &[Control])> {
        self.0.iter().map(|(action, controls)| (*action, &controls[..]))
    }

    /// The controls of `action`, to change; `None` if the game has no such action.
    pub fn controls_mut(&mut self, action: &str) -> Option<&mut Vec<Control>> {
        self.0.iter_mut().find(|(name, _)| *name == action).map(|(_, controls)| controls)
    }
}
