//! What has to be built before something else can be.

use serde::Deserialize;
use serde_json::Value;

/// In Lua it is nil, a name, or a list of alternatives, each a name or a list of names.
#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
pub struct Prerequisite {
    /// Any one of these meets it. Each is a list of devices that are all needed.
    pub alternatives: Vec<Vec<String>>,
    /// What it is the prerequisite of, unless that is an upgrade.
    pub unlocks: Option<Unlockable>,
}

/// A material or a device, which scripts can enable and disable by its name.
pub struct Unlockable {
    pub save_name: String,
    /// Whether it is enabled unless a script says otherwise.
    pub enabled: bool,
}

impl Unlockable {
    pub(super) fn new(save_name: &str, enabled: bool) -> Self {
        Self { save_name: save_name.into(), enabled }
    }
}

impl TryFrom<Value> for Prerequisite {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let mut alternatives = Vec::new();
        for alternative in into_list(value) {
            let mut names = Vec::new();
            for name in into_list(alternative) {
                let Value::String(name) = name else {
                    return Err("expected a SaveName, or lists of them");
                };
                if !name.is_empty() {
                    names.push(name);
                }
            }
            alternatives.push(names);
        }
        Ok(Self { alternatives, unlocks: None })
    }
}

/// A single value counts as a list of one, and `false` as an empty list.
fn into_list(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        Value::Bool(false) => Vec::new(),
        single => vec![single],
    }
}
