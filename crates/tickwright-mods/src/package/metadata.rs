//! What a mod says about itself, in `mod.lua` and `displayname.lua`.

use super::Mod;
use super::listing::{DISPLAY_NAME_FILE, MOD_FILE};
use crate::messages::one_line;
use crate::{Error, Finding, LuaData};
use serde_json::Value;
use tickwright_sim::Layer;

impl Mod {
    /// A broken `mod.lua` is an error, but a broken `displayname.lua` is only a finding.
    pub(super) fn read_metadata(&mut self) -> Result<(), Error> {
        let lua = LuaData::new(&*self, None);
        let properties = lua.run(&[MOD_FILE])?;
        let display_names = lua.run(&[DISPLAY_NAME_FILE]);

        for (name, value) in &properties {
            self.set_property(name, value);
        }
        match display_names {
            Ok(globals) => {
                for (name, value) in &globals {
                    self.set_title(name, value);
                }
            }
            Err(error) => self.findings.push(Finding::Mistake(error.to_string())),
        }
        Ok(())
    }

    fn set_property(&mut self, name: &str, value: &Value) {
        match name {
            "Priority" => match as_number(value) {
                Some(priority) if !priority.is_nan() => self.priority = priority,
                _ => self.report_wrong_type(MOD_FILE, name, "a number"),
            },
            "Category" => match value.as_str() {
                Some(category) => self.category = Some(one_line(category)),
                None => self.report_wrong_type(MOD_FILE, name, "a string"),
            },
            "Selectable" => match value.as_bool() {
                Some(selectable) => self.selectable = selectable,
                None => self.report_wrong_type(MOD_FILE, name, "true or false"),
            },
            _ => {
                self.report_unknown_global(MOD_FILE, name, &["Priority", "Category", "Selectable"])
            }
        }
    }

    fn set_title(&mut self, name: &str, value: &Value) {
        if name != "DisplayName" {
            self.report_unknown_global(DISPLAY_NAME_FILE, name, &["DisplayName"]);
        } else if let Some(title) = value.as_str().or(value["English"].as_str()) {
            self.title = one_line(title);
        } else {
            self.report_wrong_type(DISPLAY_NAME_FILE, name, "a string, or a table with `English`");
        }
    }

    fn report_wrong_type(&mut self, file: &str, name: &str, expected: &str) {
        let text =
            format!("{}/{file}: `{name}` is ignored, since it is not {expected}", self.name());
        self.findings.push(Finding::Mistake(text));
    }

    fn report_unknown_global(&mut self, file: &str, name: &str, known: &[&str]) {
        let text = format!("{}/{file}: `{name}` is not supported, and is ignored", self.name());
        self.findings.push(Finding::unknown(&text, name, known.iter().copied()));
    }
}

/// A number, or a string that holds one.
fn as_number(value: &Value) -> Option<f64> {
    match value {
        Value::String(text) => text.parse().ok(),
        _ => value.as_f64(),
    }
}
